//! Skeletons made in code, and seeded random ones.

use std::sync::Arc;

use anim_core::glam::{Quat, Vec3};
use anim_core::source::SourceJoint;
use anim_core::{BonePose, JointId, Skeleton, Transform};
use fastrand::Rng;

/// Plain, centimetres, huge, mirrored, mirrored twice, and non-uniform.
pub const SCALES: [Vec3; 6] = [
    Vec3::ONE,
    Vec3::splat(0.01),
    Vec3::splat(100.0),
    Vec3::new(-1.0, 1.0, 1.0),
    Vec3::new(2.0, -2.0, -2.0),
    Vec3::new(1.0, 1.3, -0.8),
];

/// Joints in a line, each the child of the one before.
pub fn line(locals: &[Transform]) -> Arc<Skeleton> {
    let joint = |(i, local): (usize, &Transform)| {
        SourceJoint::new(format!("j{i}"), i.checked_sub(1), *local)
    };
    let joints: Vec<_> = locals.iter().enumerate().map(joint).collect();
    Skeleton::new("line", &joints, Vec::new()).unwrap().0
}

/// A root at the origin, and `bones` bones after it.
pub fn straight(bones: usize, bone: Vec3) -> Arc<Skeleton> {
    let mut locals = vec![Transform::from_translation(bone); bones + 1];
    locals[0] = Transform::IDENTITY;
    line(&locals)
}

/// A line of joints with random bones and rotations, and one joint scaled.
pub fn random_line(rng: &mut Rng, joints: usize, scaled: usize, scale: Vec3) -> Arc<Skeleton> {
    let local = |index| Transform {
        translation: vector(rng).normalize() * (0.5 + rng.f32()),
        rotation: rotation(rng),
        scale: if index == scaled { scale } else { Vec3::ONE },
    };
    line(&(0..joints).map(local).collect::<Vec<_>>())
}

pub fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

pub fn rotation(rng: &mut Rng) -> Quat {
    Quat::from_scaled_axis(vector(rng) * 2.0)
}

pub fn place(pose: &BonePose, joint: u32) -> Vec3 {
    pose.model_matrix(JointId(joint)).translation
}

/// Bones keep their lengths if only rotations change, and those stay of unit length.
#[track_caller]
pub fn assert_only_turned(pose: &BonePose) {
    for (id, joint) in pose.skeleton().joint_ids().zip(pose.skeleton().joints()) {
        let local = pose.joint(id);
        assert!((local.rotation.length() - 1.0).abs() < 1e-5, "{}: {local:?}", joint.name);
        assert_eq!((local.translation, local.scale), (joint.rest.translation, joint.rest.scale));
    }
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found}, expected {expected}");
}
