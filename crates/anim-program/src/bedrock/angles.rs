//! What is known of a joint's Euler angles, beside its quaternion. A quaternion cannot tell 270
//! degrees from -90, and half of each differs.

use std::f32::consts::{PI, TAU};

use anim_core::bedrock::euler::angles::from_rotation;
use anim_core::glam::{Quat, Vec3};

/// Radians, with the rest angles in them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Angles {
    pub value: Vec3,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// Nothing has turned the joint.
    Rest,
    /// A clip's curves, or a sum of such.
    Exact,
    /// The rotation was worked on as a quaternion, and the value only lies near its angles.
    Near,
}

impl Angles {
    pub fn exact(value: Vec3) -> Self {
        Self { value, origin: Origin::Exact }
    }

    pub fn loosened(self) -> Self {
        Self { origin: Origin::Near, ..self }
    }

    /// Those of a weighted mean of rotations.
    pub fn mixed(parts: impl Iterator<Item = (Self, f32)> + Clone) -> Self {
        match parts.clone().next() {
            Some((first, _)) if parts.clone().all(|(part, _)| part.origin == Origin::Rest) => first,
            _ => Self {
                value: parts.map(|(part, weight)| part.value * weight).sum(),
                origin: Origin::Near,
            },
        }
    }

    /// The angles of the joint, whose rotation is given. Version 1 `wraps` them into fixed ranges;
    /// otherwise they stay near those that were blended, so that a sum on them does not jump.
    pub fn resolve(self, rotation: Quat, wraps: bool) -> Vec3 {
        if self.origin != Origin::Near {
            return self.value;
        }
        let first = from_rotation(rotation);
        if wraps {
            return first;
        }
        let second = Vec3::new(first.x + PI, PI - first.y, first.z + PI);
        let [first, second] = [first, second]
            .map(|angles| angles + ((self.value - angles) / TAU).map(libm::roundf) * TAU);
        if second.distance_squared(self.value) < first.distance_squared(self.value) {
            second
        } else {
            first
        }
    }
}
