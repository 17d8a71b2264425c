//! One joint's translation, rotation and scale.

use glam::{Affine3, Mat3, Quat, Vec3};

use crate::limits::MAX_MAGNITUDE;
use crate::portable::{Portable, rotation_arc};
use crate::{Result, ensure};

/// Scale, then rotation, then translation. Transforms compose as matrices do, which may shear, so
/// there is no product of two: multiply their [`Transform::to_matrix`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In metres, in the parent's frame.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Per axis; it may be negative.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// A pure translation.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// A pure rotation.
    pub const fn from_rotation(rotation: Quat) -> Self {
        Self { rotation, ..Self::IDENTITY }
    }

    /// Splits a matrix, dropping any shear. A mirror goes into the X scale, and a collapsed axis
    /// gets scale 0 and a direction that completes the others.
    pub fn from_matrix(matrix: &Affine3) -> Self {
        Self::from_matrix_like(matrix, Vec3::ONE)
    }

    /// Like [`Transform::from_matrix`], but keeps the signs of `like` in the scale where the
    /// matrix allows it. A matrix alone cannot tell a scale of (-1, -1, 1) from a half turn.
    pub fn from_matrix_like(matrix: &Affine3, like: Vec3) -> Self {
        let m = matrix.matrix3;
        let mut signs = like.signum();
        if m.determinant() * signs.element_product() < 0.0 {
            signs.x = -signs.x;
        }
        let scale = Vec3::new(m.x_axis.length(), m.y_axis.length(), m.z_axis.length()) * signs;
        let axes = [m.x_axis * signs.x, m.y_axis * signs.y, m.z_axis * signs.z];
        Self { translation: matrix.translation, rotation: rotation_of_axes(axes), scale }
    }

    /// The same transform as a matrix.
    #[inline]
    pub fn to_matrix(&self) -> Affine3 {
        Affine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// This transform with a unit rotation, or an error if it is not finite, is absurdly large or
    /// has a zero rotation.
    pub fn checked(&self) -> Result<Self> {
        for (name, value) in [("translation", self.translation), ("scale", self.scale)] {
            ensure!(
                value.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all(),
                InvalidArgument,
                "{name} {value} is not finite, or is past {MAX_MAGNITUDE:e}"
            );
        }
        let length = self.rotation.norm();
        ensure!(
            length.is_finite() && length > 1e-6,
            InvalidArgument,
            "rotation {} is zero or not finite",
            self.rotation
        );
        let is_unit = (length - 1.0).abs() <= 2.0 * f32::EPSILON;
        Ok(Self { rotation: if is_unit { self.rotation } else { self.rotation / length }, ..*self })
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

fn rotation_of_axes(axes: [Vec3; 3]) -> Quat {
    let [x, y, z] = axes.map(Vec3::normalize_or_zero);
    let or_cross =
        |axis: Vec3, a: Vec3, b: Vec3| if axis == Vec3::ZERO { a.cross(b) } else { axis };
    let [x, y, z] = [or_cross(x, y, z), or_cross(y, z, x), or_cross(z, x, y)];
    if x.cross(y).length_squared() > 1e-12 {
        let x = x.normalize();
        let z = x.cross(y).normalize();
        return Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalized();
    }
    [(Vec3::X, x), (Vec3::Y, y), (Vec3::Z, z)]
        .into_iter()
        .find_map(|(from, to)| Some(rotation_arc(from, to.try_normalize()?)))
        .unwrap_or(Quat::IDENTITY)
}
