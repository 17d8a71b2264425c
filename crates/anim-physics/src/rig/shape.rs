//! The collision shapes of bodies.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Frame;

/// A shape about its own centre, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Shape {
    /// A ball.
    Sphere {
        /// Above 0.
        radius: f32,
    },
    /// Two half balls and a cylinder, along Y.
    Capsule {
        /// Above 0.
        radius: f32,
        /// Half the length of the cylinder alone; above 0.
        half_height: f32,
    },
    /// A box.
    Box {
        /// Half of each side; above 0.
        half_extents: Vec3,
    },
}

impl Shape {
    /// Half of each side of the box around it.
    pub fn half_extents(&self) -> Vec3 {
        let (core, radius) = self.core_and_radius();
        core + radius
    }

    /// The height of its lowest point, when it is placed at `frame`.
    pub fn lowest(&self, frame: &Frame) -> f32 {
        let (core, radius) = self.core_and_radius();
        frame.position.y - (frame.rotation.conjugate() * Vec3::Y).abs().dot(core) - radius
    }

    /// The numbers that must be above 0.
    pub(crate) fn sizes(&self) -> Vec3 {
        match *self {
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Capsule { radius, half_height } => Vec3::new(radius, half_height, radius),
            Self::Box { half_extents } => half_extents,
        }
    }

    /// Each shape is a box, which may be flat, grown by a radius.
    fn core_and_radius(&self) -> (Vec3, f32) {
        match *self {
            Self::Sphere { radius } => (Vec3::ZERO, radius),
            Self::Capsule { radius, half_height } => (Vec3::Y * half_height, radius),
            Self::Box { half_extents } => (half_extents, 0.0),
        }
    }
}
