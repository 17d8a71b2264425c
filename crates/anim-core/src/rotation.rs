//! Quaternion operations that stay accurate at small angles, where `acos` does not.

use crate::portable::{Portable, PortableQuat, rotation_arc};
use glam::{Quat, Vec3};

/// Axis times angle, the short way round.
pub fn to_vector(rotation: Quat) -> Vec3 {
    let q = if rotation.w < 0.0 { -rotation } else { rotation };
    let sine = q.xyz().length();
    if sine < 1e-4 { q.xyz() * 2.0 } else { q.xyz() * (2.0 * libm::atan2f(sine, q.w) / sine) }
}

/// The inverse of [`to_vector`].
pub fn from_vector(vector: Vec3) -> Quat {
    Quat::from_scaled_axis(vector)
}

/// The angle between two rotations, in radians.
pub fn angle_between(a: Quat, b: Quat) -> f32 {
    to_vector(a.conjugate().compose(b)).length()
}

/// Normalised linear blend, the short way round.
#[inline]
pub fn nlerp(from: Quat, to: Quat, weight: f32) -> Quat {
    let to = if from.dot4(to) < 0.0 { -to } else { to };
    (from * (1.0 - weight) + to * weight).normalized()
}

/// Blend at constant angular speed, the short way round.
pub fn slerp(from: Quat, to: Quat, weight: f32) -> Quat {
    from.compose(from_vector(to_vector(from.conjugate().compose(to)) * weight)).normalized()
}

/// The twist about an axis of unit length, in -π..=π, that is left when the shortest swing of that
/// axis is taken out.
pub fn twist(rotation: Quat, axis: Vec3) -> f32 {
    let q = if rotation.w < 0.0 { -rotation } else { rotation };
    2.0 * libm::atan2f(q.xyz().dot(axis), q.w)
}

/// The twist about +Y, in -π..=π; 0 when the rotation turns Y upside down.
pub fn yaw(rotation: Quat) -> f32 {
    let q = if rotation.w < 0.0 { -rotation } else { rotation };
    if q.y * q.y + q.w * q.w < 1e-12 { 0.0 } else { 2.0 * libm::atan2f(q.y, q.w) }
}

/// The shortest turn between unit vectors. glam's takes angles under 0.04 degrees as none.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    match from.dot(to) {
        cosine if cosine > -0.999 => {
            Quat::from_vec4(from.cross(to).extend(1.0 + cosine)).normalized()
        }
        _ => rotation_arc(from, to),
    }
}
