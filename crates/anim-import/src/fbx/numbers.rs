//! From ufbx's doubles to our floats.

use anim_core::Transform;
use glam::{Affine3, DQuat, DVec3, Quat, Vec3};

pub(super) fn vector(v: ufbx::Vec3) -> Vec3 {
    DVec3::new(v.x, v.y, v.z).as_vec3()
}

pub(super) fn quaternion(q: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(q.x, q.y, q.z, q.w).as_quat()
}

pub(super) fn transform(t: &ufbx::Transform) -> Transform {
    let (translation, scale) = (vector(t.translation), vector(t.scale));
    Transform { translation, rotation: quaternion(t.rotation), scale }
}

pub(super) fn matrix(m: &ufbx::Matrix) -> Affine3 {
    let &ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = m;
    let columns = [m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23];
    Affine3::from_cols_array(&columns.map(|value| value as f32))
}
