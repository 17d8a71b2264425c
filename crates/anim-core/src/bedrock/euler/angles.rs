//! Bedrock's angles and units, and ours. Its files mirror X, and count in degrees and pixels.

use glam::{DVec3, Quat, Vec3};

/// Pixels in a block, which is a metre.
pub const PIXELS_PER_BLOCK: f32 = 16.0;

/// A file's point or offset, in blocks and right-handed.
pub fn position(pixels: Vec3) -> Vec3 {
    // Not a negation, which would make -0.
    Vec3::new(0.0 - pixels.x, pixels.y, pixels.z) / PIXELS_PER_BLOCK
}

/// A file's angles, in radians and right-handed. The signs are not those of a plain mirror.
pub fn radians(degrees: DVec3) -> Vec3 {
    DVec3::new(0.0 - degrees.x, 0.0 - degrees.y, degrees.z).map(f64::to_radians).as_vec3()
}

/// The inverse of [`radians`].
pub fn degrees(radians: Vec3) -> DVec3 {
    (radians.as_dvec3() * DVec3::new(-1.0, -1.0, 1.0)).map(f64::to_degrees)
}

/// A turn about X, then about Y, then about Z.
pub fn to_rotation(angles: Vec3) -> Quat {
    let [(sx, cx), (sy, cy), (sz, cz)] = (angles * 0.5).to_array().map(libm::sincosf);
    Quat::from_xyzw(
        cz * cy * sx - sz * sy * cx,
        cz * sy * cx + sz * cy * sx,
        sz * cy * cx - cz * sy * sx,
        cz * cy * cx + sz * sy * sx,
    )
}

/// The angles of [`to_rotation`] with Y within a quarter turn, and X and Z within a half turn.
/// Where Y is a quarter turn, X and Z share an axis and Z is 0.
pub fn from_rotation(rotation: Quat) -> Vec3 {
    use std::f64::consts::{FRAC_PI_2, PI, TAU};
    // Bernardes and Viollet (2022). Unlike an arcsine, it stays accurate near the poles.
    let [x, y, z, w] = rotation.to_array().map(f64::from);
    let (of_sum, of_difference) = (libm::hypot(w - y, x + z), libm::hypot(w + y, x - z));
    let (half_sum, half_difference) = (libm::atan2(x + z, w - y), libm::atan2(x - z, w + y));
    let half_sum = if of_sum < 1e-4 { half_difference } else { half_sum };
    let half_difference = if of_difference < 1e-4 { half_sum } else { half_difference };
    let wrap = |angle: f64| if angle.abs() > PI { angle - TAU.copysign(angle) } else { angle };
    let pitch = 2.0 * libm::atan2(of_difference, of_sum) - FRAC_PI_2;
    DVec3::new(wrap(half_sum + half_difference), pitch, wrap(half_sum - half_difference)).as_vec3()
}
