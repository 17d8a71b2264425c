//! The collision shapes of bodies.

use anim_core::portable::PortableQuat;
use glam::Vec3;

use crate::Frame;

/// A shape about its own centre, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "json", serde(rename_all = "snake_case", deny_unknown_fields))]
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
        frame.position.y - frame.rotation.conjugate().rotate(Vec3::Y).abs().dot(core) - radius
    }

    /// Whether it meets `other`, which has this frame in its own.
    pub(crate) fn overlaps(&self, other: &Self, frame: &Frame) -> bool {
        let ((core, radius), (other_core, other_radius)) =
            (self.core_and_radius(), other.core_and_radius());
        let (inverse, reach) = (frame.inverse(), radius + other_radius + 1e-3 * core.length());
        if frame.position.length() > core.length() + other_core.length() + reach {
            return false;
        }
        // Going back and forth between two convex sets leads to their nearest points.
        let nearest = |point: Vec3, half: Vec3| point.min(half).max(-half);
        let theirs = (0..32).fold(frame.position, |point, _| {
            frame
                .transform_point(nearest(inverse.transform_point(nearest(point, core)), other_core))
        });
        theirs.distance(nearest(theirs, core)) <= reach
    }

    /// The moment of inertia of each kg, about the axis where that is largest, as if it were a box.
    pub(crate) fn largest_inertia(&self) -> f32 {
        let extents = self.half_extents();
        (extents.length_squared() - extents.min_element() * extents.min_element()) / 3.0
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
