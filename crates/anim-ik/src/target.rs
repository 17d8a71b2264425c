//! A point to reach or look at, in the space that the caller has it in.

use anim_core::glam::{Affine3, Quat, Vec3};
use anim_core::limits::MAX_MAGNITUDE;
use anim_core::{Result, Transform, ensure};

/// What a solver aims for, in character space. [`Target::from_global`] converts one from the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// In metres.
    pub position: Vec3,
    /// How far the pose goes from the animation to the target. Clamped to 0..=1.
    pub weight: f32,
    /// For two-bone IK: the rotation that the end joint gets, as [`Transform::from_matrix`] reads
    /// it from the joint's model matrix. If absent, the end rides on the lower bone.
    pub rotation: Option<Quat>,
    /// For two-bone IK: a point that the knee or elbow turns towards. If absent, the limb keeps
    /// the plane that it is animated in.
    pub pole: Option<Vec3>,
}

impl Target {
    /// A point at full weight.
    pub fn new(position: Vec3) -> Self {
        Self { position, weight: 1.0, rotation: None, pole: None }
    }

    /// The same target with another weight.
    #[must_use]
    pub fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// The same target with a rotation for the end joint.
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation: Some(rotation), ..self }
    }

    /// The same target with a pole.
    #[must_use]
    pub fn with_pole(self, pole: Vec3) -> Self {
        Self { pole: Some(pole), ..self }
    }

    /// Takes a target that was given in global space to the space of a character placed by `world`.
    pub fn from_global(global: Self, world: &Affine3) -> Result<Self> {
        let inverse = world.matrix3.inverse();
        ensure!(
            inverse.is_finite(),
            InvalidArgument,
            "the character's world matrix has no inverse"
        );
        let point = |point: Vec3| inverse * (point - world.translation);
        let turn = |rotation: Quat| {
            let axes = Affine3::from_mat3(inverse) * Affine3::from_quat(rotation);
            Transform::from_matrix(&axes).rotation
        };
        let Self { position, weight, rotation, pole } = global.checked()?;
        let (position, pole) = (point(position), pole.map(point));
        Ok(Self { position, weight, rotation: rotation.map(turn), pole })
    }

    /// With its weight clamped and its rotation of unit length.
    #[inline]
    pub(crate) fn checked(self) -> Result<Self> {
        let Self { position, weight, rotation, pole } = self;
        let is_sound = |point: Vec3| point.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all();
        ensure!(is_sound(position), InvalidArgument, "the target is at {position}");
        ensure!(pole.is_none_or(is_sound), InvalidArgument, "the pole is at {pole:?}");
        ensure!(!weight.is_nan(), InvalidArgument, "the target's weight is {weight}");
        let rotation = rotation.map(|q| Transform::from_rotation(q).checked()).transpose()?;
        Ok(Self { weight: weight.clamp(0.0, 1.0), rotation: rotation.map(|t| t.rotation), ..self })
    }
}

/// How a solve ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether the end is on the target, to a thousandth of the chain's length; or for a look-at,
    /// whether the target is within the limits and the weight is full.
    pub reached: bool,
}

/// A direction of a solver's settings, at unit length.
pub(crate) fn direction(name: &str, value: Vec3) -> Result<Vec3> {
    let unit = value.try_normalize();
    unit.ok_or_else(|| anim_core::error!(InvalidArgument, "{name} {value} is no direction"))
}

/// An error unless a frame's time step is usable.
pub(crate) fn check_dt(dt: f32) -> Result<()> {
    ensure!(dt >= 0.0 && dt.is_finite(), InvalidArgument, "the time step is {dt}");
    Ok(())
}
