//! Places and steps on the ground plane. A `Vec2` here is (x, z).

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

/// A turn about +Y, then a move along the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GroundPose {
    /// (x, z).
    pub position: Vec2,
    /// Radians; whole turns are kept.
    pub yaw: f32,
}

/// A ground vector turned about +Y.
#[inline]
pub fn turn(vector: Vec2, yaw: f32) -> Vec2 {
    if yaw == 0.0 {
        return vector;
    }
    let (sin, cos) = libm::sincosf(yaw);
    Vec2::new(vector.x * cos + vector.y * sin, vector.y * cos - vector.x * sin)
}

/// The yaw that turns +Z towards a ground vector.
#[inline]
pub fn heading(vector: Vec2) -> f32 {
    libm::atan2f(vector.x, vector.y)
}

/// The same direction, in -π..=π.
#[inline]
pub fn wrap_angle(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { libm::remainderf(angle, TAU) }
}

impl GroundPose {
    /// This, followed by a step given in its own frame.
    #[inline]
    #[must_use]
    pub fn then(self, step: Self) -> Self {
        Self { position: self.position + turn(step.position, self.yaw), yaw: self.yaw + step.yaw }
    }

    /// The step from this to `other`, in this one's frame.
    #[inline]
    #[must_use]
    pub fn step_to(self, other: Self) -> Self {
        Self {
            position: turn(other.position - self.position, -self.yaw),
            yaw: other.yaw - self.yaw,
        }
    }

    /// This step taken `count` times.
    pub(super) fn repeated(mut self, mut count: u64) -> Self {
        let mut total = Self::default();
        while count > 0 {
            if count & 1 == 1 {
                total = total.then(self);
            }
            (self, count) = (self.then(self), count >> 1);
        }
        total
    }

    /// Part of the way to another place.
    #[inline]
    #[must_use]
    pub fn lerp(self, to: Self, weight: f32) -> Self {
        Self {
            position: self.position + (to.position - self.position) * weight,
            yaw: self.yaw + (to.yaw - self.yaw) * weight,
        }
    }

    /// A point of the outer space as this frame sees it.
    pub(super) fn localize(self, point: Vec3) -> Vec3 {
        let flat = turn(Vec2::new(point.x, point.z) - self.position, -self.yaw);
        Vec3::new(flat.x, point.y, flat.y)
    }

    /// The inverse of [`GroundPose::localize`].
    pub(super) fn place(self, point: Vec3) -> Vec3 {
        let flat = self.position + turn(Vec2::new(point.x, point.z), self.yaw);
        Vec3::new(flat.x, point.y, flat.y)
    }
}
