//! Where a character stands.

use std::f64::consts::TAU;

use anim_core::glam::{Affine3, DVec3, Quat, Vec3};
use anim_core::portable::{Portable, PortableQuat};
use anim_core::{Result, ensure};

use crate::RootMotion;

/// From a character's space to the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// In metres. It is `f64`, so that small steps still count far from the origin.
    pub position: DVec3,
    /// Of unit length.
    pub rotation: Quat,
    /// The same on every axis, and above zero.
    pub scale: f32,
}

impl Placement {
    /// At the origin.
    pub const IDENTITY: Self = Self { position: DVec3::ZERO, rotation: Quat::IDENTITY, scale: 1.0 };

    /// At a position, not turned and not scaled.
    pub fn at(position: DVec3) -> Self {
        Self { position, ..Self::IDENTITY }
    }

    /// The same as a matrix.
    #[inline]
    pub fn to_matrix(&self) -> Affine3 {
        Affine3::from_scale_rotation_translation(
            Vec3::splat(self.scale),
            self.rotation,
            self.position.as_vec3(),
        )
    }

    /// A point of the world, in the character's space.
    #[inline]
    pub fn to_character(&self, point: DVec3) -> Vec3 {
        self.rotation.conjugate().rotate((point - self.position).as_vec3()) / self.scale
    }

    /// Where the character is after a root motion.
    #[must_use]
    #[inline]
    pub fn moved(mut self, motion: RootMotion) -> Self {
        self.position += self.rotation.as_dquat() * (motion.translation * f64::from(self.scale));
        if motion.yaw != 0.0 {
            let yaw = match motion.yaw {
                yaw if yaw.abs() < TAU => yaw,
                yaw => libm::remainder(yaw, 2.0 * TAU),
            };
            self.rotation = self.rotation.compose(Quat::from_rotation_y(yaw as f32)).normalized();
        }
        self
    }

    /// An error unless every field is in its range.
    #[doc(hidden)]
    #[inline]
    pub fn check(&self) -> Result<()> {
        let Self { position, rotation, scale } = *self;
        ensure!(
            position.is_finite() && position.abs().max_element() <= 1e12,
            InvalidArgument,
            "position {position} is not within 1e12 of the origin"
        );
        ensure!(
            (rotation.norm_squared() - 1.0).abs() <= 2e-3,
            InvalidArgument,
            "rotation {rotation} is not of unit length"
        );
        ensure!(
            (1e-6..=1e6).contains(&scale),
            InvalidArgument,
            "scale {scale} is outside 1e-6..1e6"
        );
        Ok(())
    }
}

impl Default for Placement {
    fn default() -> Self {
        Self::IDENTITY
    }
}
