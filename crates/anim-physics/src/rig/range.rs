//! How far a joint may turn.

use anim_core::portable::Portable;
use glam::{Quat, Vec3};

/// The widest limit, in radians. At a half turn the three angles lose their meaning.
pub(crate) const MAX_ANGLE: f32 = 2.8;

/// A joint's limits. The angle of its rotation `q` about axis `i` is `2·atan2(q[i], q.w)`, with
/// `q.w ≥ 0`. The rotations within such limits are a convex set, so a muscle that pulls straight
/// from one to another never meets a limit on the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointRange {
    min: Vec3,
    max: Vec3,
    /// The tangents of half of `min` and `max`, which bound `q.xyz / q.w`.
    tangents: [Vec3; 2],
}

impl JointRange {
    pub(crate) fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max, tangents: [min, max].map(|angles| (angles * 0.5).map(libm::tanf)) }
    }

    /// The lowest angle about each axis, in radians.
    pub fn min(&self) -> Vec3 {
        self.min
    }

    /// The highest angle about each axis, in radians.
    pub fn max(&self) -> Vec3 {
        self.max
    }

    /// The three angles of a rotation that limits apply to.
    pub fn angles(rotation: Quat) -> Vec3 {
        angles(rotation)
    }

    /// How far a rotation is past its worst limit, in radians; 0 within them.
    pub fn excess(&self, rotation: Quat) -> f32 {
        let angles = angles(rotation);
        let worst = (self.min - angles).max(angles - self.max).max_element();
        if worst > 0.0 { worst } else { 0.0 }
    }

    /// The rotation with each angle brought within its limits, and `w ≥ 0`.
    pub fn clamp(&self, rotation: Quat) -> Quat {
        let q = upper_half(rotation);
        let w = q.w.max(1e-4);
        let clamped = q.xyz().clamp(self.tangents[0] * w, self.tangents[1] * w);
        if clamped == q.xyz() { q } else { Quat::from_vec4((clamped / w).extend(1.0)).normalized() }
    }
}

/// The three angles that limits apply to.
pub(crate) fn angles(rotation: Quat) -> Vec3 {
    let q = upper_half(rotation);
    q.xyz().map(|sine| 2.0 * libm::atan2f(sine, q.w))
}

pub(crate) fn upper_half(rotation: Quat) -> Quat {
    if rotation.w < 0.0 { -rotation } else { rotation }
}
