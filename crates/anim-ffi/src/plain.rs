//! The plain values that cross the boundary.

use std::ffi::c_char;

use anim_core::glam::{Affine3, Mat4, Quat, Vec3};
use anim_core::{Result, Transform, ensure};

/// An index that stands for no joint, clip or the like.
pub const ANIM_NONE: u32 = 0xffff_ffff;

/// A point or a direction.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct AnimVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation. One that you pass may have any length but zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct AnimQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Scale, then rotation, then translation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct AnimTransform {
    pub translation: AnimVec3,
    pub rotation: AnimQuat,
    pub scale: AnimVec3,
}

/// An affine matrix.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AnimMatrix {
    /// Column by column, as in glTF: the translation is `m[12]`, `m[13]`, `m[14]`.
    pub m: [f32; 16],
}

/// UTF-8 text that a handle owns. It does NOT end in NUL: print it with "%.*s".
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimString {
    /// Never NULL.
    pub data: *const c_char,
    /// In bytes.
    pub length: usize,
}

impl From<&str> for AnimString {
    fn from(text: &str) -> Self {
        let data = if text.is_empty() { c"".as_ptr() } else { text.as_ptr().cast() };
        Self { data, length: text.len() }
    }
}

impl From<Vec3> for AnimVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<AnimVec3> for Vec3 {
    fn from(AnimVec3 { x, y, z }: AnimVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Quat> for AnimQuat {
    fn from(rotation: Quat) -> Self {
        let [x, y, z, w] = rotation.to_array();
        Self { x, y, z, w }
    }
}

impl From<AnimQuat> for Quat {
    fn from(AnimQuat { x, y, z, w }: AnimQuat) -> Self {
        Self::from_xyzw(x, y, z, w)
    }
}

impl From<Transform> for AnimTransform {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation: translation.into(), rotation: rotation.into(), scale: scale.into() }
    }
}

impl From<AnimTransform> for Transform {
    fn from(AnimTransform { translation, rotation, scale }: AnimTransform) -> Self {
        Self { translation: translation.into(), rotation: rotation.into(), scale: scale.into() }
    }
}

impl From<Affine3> for AnimMatrix {
    fn from(matrix: Affine3) -> Self {
        Self { m: Mat4::from(matrix).to_cols_array() }
    }
}

impl AnimMatrix {
    /// An error unless it is finite and affine, which catches most matrices given row by row.
    pub(crate) fn checked(&self) -> Result<Affine3> {
        let matrix = Mat4::from_cols_array(&self.m);
        ensure!(
            matrix.is_finite() && matrix.row(3).abs_diff_eq(Mat4::IDENTITY.row(3), 1e-4),
            InvalidArgument,
            "the matrix {:?} is not finite, or not affine when read column by column",
            self.m
        );
        Ok(Affine3::from_mat4(matrix))
    }
}

/// Converts and checks an array of matrices.
pub(crate) fn checked_matrices(matrices: &[AnimMatrix]) -> Result<Vec<Affine3>> {
    let checked = matrices.iter().map(AnimMatrix::checked).enumerate();
    checked
        .map(|(index, matrix)| matrix.map_err(|e| e.at(format_args!("matrix #{index}"))))
        .collect()
}

/// The entry of `choices` that one of the header's numbered constants stands for.
pub(crate) fn choice<T: Copy>(choices: &[T], value: u32, what: &str) -> Result<T> {
    ensure!((value as usize) < choices.len(), InvalidArgument, "{value} is no {what}");
    Ok(choices[value as usize])
}
