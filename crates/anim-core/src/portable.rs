//! Quaternion and four-vector arithmetic that gives the same bits on every platform.
//!
//! glam's own differs between its scalar, SSE2, NEON and WebAssembly back ends: they add the terms
//! of a dot product and of a quaternion product in different orders, normalise by a division or by
//! a reciprocal, fuse the cross product in `Quat * Vec3`, and have their own sines in `slerp`. Its
//! `scalar-math` feature would end that, but also SIMD in a Rust host's own glam.
//! `.ci/steps/10-portable-math` refuses those operations; `Vec3`, `Mat3` and `Affine3` are scalar.

use glam::{Quat, Vec3, Vec4};

/// What quaternions and four-vectors have in common.
pub trait Portable: Copy + Into<[f32; 4]> + std::ops::Mul<f32, Output = Self> {
    /// In place of `dot`.
    #[inline]
    fn dot4(self, other: Self) -> f32 {
        let (a, b): ([f32; 4], [f32; 4]) = (self.into(), other.into());
        a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
    }

    /// In place of `length_squared`.
    #[inline]
    fn norm_squared(self) -> f32 {
        self.dot4(self)
    }

    /// In place of `length`.
    #[inline]
    fn norm(self) -> f32 {
        self.norm_squared().sqrt()
    }

    /// In place of `is_normalized`.
    #[inline]
    fn is_unit(self) -> bool {
        (self.norm_squared() - 1.0).abs() <= 2e-4
    }

    /// In place of `normalize`.
    #[inline]
    fn normalized(self) -> Self {
        self * (1.0 / self.norm())
    }

    /// In place of `normalize_or`.
    #[inline]
    fn normalized_or(self, fallback: Self) -> Self {
        let scale = 1.0 / self.norm();
        if scale.is_finite() && scale > 0.0 { self * scale } else { fallback }
    }
}

impl Portable for Vec4 {}
impl Portable for Quat {}

/// A quaternion's products.
pub trait PortableQuat {
    /// In place of `self * vector`.
    fn rotate(self, vector: Vec3) -> Vec3;

    /// In place of `self * first`: the rotation by `first` and then by `self`.
    fn compose(self, first: Quat) -> Quat;
}

impl PortableQuat for Quat {
    #[inline]
    fn rotate(self, vector: Vec3) -> Vec3 {
        let (w, axis) = (self.w, self.xyz());
        vector * (w * w - axis.dot(axis))
            + axis * (vector.dot(axis) * 2.0)
            + axis.cross(vector) * (w * 2.0)
    }

    #[inline]
    fn compose(self, first: Quat) -> Quat {
        let ([x0, y0, z0, w0], [x1, y1, z1, w1]) = (self.to_array(), first.to_array());
        Quat::from_xyzw(
            w0 * x1 + x0 * w1 + y0 * z1 - z0 * y1,
            w0 * y1 - x0 * z1 + y0 * w1 + z0 * x1,
            w0 * z1 + x0 * y1 - y0 * x1 + z0 * w1,
            w0 * w1 - x0 * x1 - y0 * y1 - z0 * z1,
        )
    }
}

/// In place of `Quat::from_rotation_arc`: the shortest turn from one unit vector to another.
pub fn rotation_arc(from: Vec3, to: Vec3) -> Quat {
    const PARALLEL: f32 = 1.0 - 2.0 * f32::EPSILON;
    match from.dot(to) {
        cosine if cosine > PARALLEL => Quat::IDENTITY,
        cosine if cosine < -PARALLEL => {
            Quat::from_axis_angle(from.any_orthonormal_vector(), std::f32::consts::PI)
        }
        cosine => Quat::from_vec4(from.cross(to).extend(1.0 + cosine)).normalized(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_results_are_those_of_doubles_to_within_rounding() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut any = || Vec4::from_array([(); 4].map(|()| random.f32() * 2.0 - 1.0));
        for _ in 0..1000 {
            let [a, b] = [any(), any()].map(|four| Quat::from_vec4(four).normalized());
            let [from, to] = [any(), any()].map(|four| four.truncate().normalize());
            let (wide_a, wide_b) = (a.as_dquat(), b.as_dquat());
            assert!(wide_a.is_normalized() && (a.dot4(b) - wide_a.dot(wide_b) as f32).abs() < 1e-6);
            assert!(a.compose(b).as_dquat().abs_diff_eq(wide_a * wide_b, 1e-6));
            assert!(a.rotate(from).as_dvec3().abs_diff_eq(wide_a * from.as_dvec3(), 1e-5));
            assert!(rotation_arc(from, to).rotate(from).abs_diff_eq(to, 1e-3));
        }
    }
}
