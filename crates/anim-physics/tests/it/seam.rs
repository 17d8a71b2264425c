use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};
use std::sync::Arc;

use anim_core::glam::{Affine3, Quat, Vec3};
use anim_core::source::SourceJoint;
use anim_core::{BonePose, ErrorKind, JointId, Skeleton, Transform, rotation};
use anim_physics::{Frame, PhysicsPose};

/// Three joints, each 1 above its parent.
fn chain(root_scale: Vec3) -> Arc<Skeleton> {
    let up = Transform::from_translation(Vec3::Y);
    let root = SourceJoint::new("root", None, Transform { scale: root_scale, ..up });
    let joints = [root, SourceJoint::new("mid", Some(0), up), SourceJoint::new("tip", Some(1), up)];
    Skeleton::new("chain", &joints, Vec::new()).unwrap().0
}

fn blended(skeleton: &Arc<Skeleton>, matrices: &[Affine3], weights: &[f32]) -> Vec<Affine3> {
    let (mut physics, mut pose) = (PhysicsPose::new(skeleton), BonePose::rest(skeleton));
    physics.set_matrices(matrices, weights).unwrap();
    physics.blend_into(&mut pose).unwrap();
    pose.to_character().matrices().to_vec()
}

/// Turned about Z, so that +Y points along -X at a quarter turn.
fn turned(angle: f32, x: f32, y: f32) -> Affine3 {
    Affine3::from_rotation_translation(Quat::from_rotation_z(angle), Vec3::new(x, y, 0.0))
}

#[track_caller]
fn assert_close(actual: &[Affine3], expected: &[Affine3]) {
    for (joint, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!(actual.abs_diff_eq(*expected, 1e-4), "joint {joint}: {actual} is not {expected}");
    }
}

#[test]
fn full_weight_leaf_takes_its_transform_and_leaves_its_ancestors() {
    let result = blended(&chain(Vec3::ONE), &[turned(1.0, 5.0, 6.0); 3], &[0.0, 0.0, 1.0]);
    assert_close(&result, &[turned(0.0, 0.0, 1.0), turned(0.0, 0.0, 2.0), turned(1.0, 5.0, 6.0)]);
}

#[test]
fn partial_weight_turns_at_constant_speed_and_moves_in_a_line() {
    for weight in [0.25, 0.5] {
        let result = blended(&chain(Vec3::ONE), &[turned(2.8, 4.0, 3.0); 3], &[0.0, 0.0, weight]);
        assert_close(&result[2..], &[turned(2.8 * weight, 4.0 * weight, 3.0)]);
    }
}

#[test]
fn weight_zero_child_rides_on_its_driven_parent() {
    let result = blended(&chain(Vec3::ONE), &[turned(FRAC_PI_2, 3.0, 2.0); 3], &[0.0, 1.0, 0.0]);
    assert_close(&result[2..], &[turned(FRAC_PI_2, 2.0, 2.0)]);
}

#[test]
fn only_the_head_of_a_driven_subtree_moves() {
    let matrices = [turned(0.0, 7.0, 0.0), turned(FRAC_PI_2, 50.0, 0.0), turned(0.0, 0.0, 50.0)];
    let result = blended(&chain(Vec3::ONE), &matrices, &[1.0; 3]);
    assert_close(
        &result,
        &[turned(0.0, 7.0, 0.0), turned(FRAC_PI_2, 7.0, 1.0), turned(0.0, 6.0, 1.0)],
    );
}

#[test]
fn bone_below_a_gap_does_not_stretch_to_a_position_out_of_reach() {
    let matrices = [turned(0.0, 7.0, 0.0), Affine3::NAN, turned(0.0, 0.0, 50.0)];
    let result = blended(&chain(Vec3::ONE), &matrices, &[1.0, 0.0, 1.0]);
    assert_close(&result[1..], &[turned(0.0, 7.0, 1.0), turned(0.0, 7.0, 2.0)]);
}

#[test]
fn child_blends_in_its_parents_blended_frame() {
    // The root turns by 45 of 90 degrees. The next joint goes half of the 45 that are left.
    let result = blended(&chain(Vec3::ONE), &[turned(FRAC_PI_2, 0.0, 1.0); 3], &[0.5, 0.5, 0.0]);
    assert_close(&result[1..2], &[turned(0.75 * FRAC_PI_2, -FRAC_1_SQRT_2, 1.0 + FRAC_1_SQRT_2)]);
}

#[test]
fn weights_are_clamped() {
    let (skeleton, matrices) = (chain(Vec3::ONE), [turned(1.0, 2.0, 3.0); 3]);
    let clamped = blended(&skeleton, &matrices, &[0.0, 1.0, 1.0]);
    assert_eq!(blended(&skeleton, &matrices, &[-2.0, 7.0, f32::INFINITY]), clamped);
}

#[test]
fn scale_of_a_physics_transform_is_dropped() {
    let scaled = turned(1.0, 5.0, 6.0) * Affine3::from_scale(Vec3::new(2.0, 3.0, 4.0));
    let result = blended(&chain(Vec3::ONE), &[scaled; 3], &[0.0, 0.0, 1.0]);
    assert_close(&result[2..], &[turned(1.0, 5.0, 6.0)]);
}

#[test]
fn position_under_a_scaled_root_is_met_in_model_space() {
    let result = blended(&chain(Vec3::splat(0.01)), &[turned(0.0, 0.5, 0.25); 3], &[0.0, 1.0, 1.0]);
    assert!(result[1].translation.abs_diff_eq(Vec3::new(0.5, 0.25, 0.0), 1e-6));
    assert!(result[2].translation.abs_diff_eq(Vec3::new(0.5, 0.26, 0.0), 1e-6));
}

#[test]
fn pose_of_a_scaled_or_mirrored_rig_round_trips() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut vector = || Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0));
    for scale in [0.01, 1.0, 2.5, -1.0].repeat(25) {
        let skeleton = chain(Vec3::splat(scale));
        let mut pose = BonePose::rest(&skeleton);
        skeleton
            .joint_ids()
            .for_each(|id| pose.set_rotation(id, rotation::from_vector(vector() * 3.0)));
        pose.set_translation(JointId(0), vector());
        let model = pose.to_character();
        assert_close(&blended(&skeleton, model.matrices(), &[1.0; 3]), model.matrices());
    }
}

#[test]
fn collapsed_parent_gives_a_finite_pose() {
    let result = blended(&chain(Vec3::ZERO), &[turned(1.0, 2.0, 3.0); 3], &[0.0, 1.0, 1.0]);
    assert!(result.iter().all(|matrix| matrix.translation == Vec3::Y));
}

#[test]
fn refused_pose_names_its_fault_and_changes_nothing() {
    let mut physics = PhysicsPose::new(&chain(Vec3::ONE));
    let good = [turned(1.0, 2.0, 3.0); 3];
    physics.set_matrices(&good, &[0.5; 3]).unwrap();
    let before = (physics.frames().to_vec(), physics.weights().to_vec());
    for (matrices, weights, fault) in [
        (&good[..2], &[1.0; 3][..], "2 transforms and 3 weights"),
        (&good, &[1.0; 4], "has 3 joints"),
        (&good, &[1.0, f32::NAN, 1.0], "\"mid\""),
        (&[good[0], good[0], Affine3::NAN], &[1.0; 3], "\"tip\""),
    ] {
        let error = physics.set_matrices(matrices, weights).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidArgument && error.message().contains(fault),
            "{error}"
        );
    }
    let no_rotation = Frame::new(Vec3::ZERO, Quat::from_array([0.0; 4]));
    assert!(physics.set_frames(&[no_rotation; 3], &[1.0; 3]).is_err());
    assert_eq!((physics.frames().to_vec(), physics.weights().to_vec()), before);
}

#[test]
fn joints_without_a_body_between_driven_ones_leave_the_animation_too() {
    use crate::puppet::{RAGDOLL, RIG, joint};
    let mut fallen = BonePose::rest(RIG.skeleton());
    fallen.set_rotation(joint("hips"), Quat::from_rotation_x(1.5));
    fallen.set_rotation(joint("neck"), Quat::from_rotation_z(0.5));
    let (fallen, mut shown) = (fallen.to_character(), BonePose::rest(RIG.skeleton()));
    let mut model = vec![Affine3::NAN; fallen.matrices().len()];
    let mut weights = vec![0.0; model.len()];
    for bone in RAGDOLL.bodies().iter().map(|body| body.bone) {
        (model[bone.index()], weights[bone.index()]) = (fallen[bone], 1.0);
    }
    let mut physics = PhysicsPose::new(RIG.skeleton());
    physics.set_matrices(&model, &weights).unwrap();
    shown.set_rotation(joint("neck"), Quat::from_rotation_x(-0.8));
    physics.blend_into(&mut shown).unwrap();
    for bone in RAGDOLL.bodies().iter().map(|body| body.bone) {
        assert!(shown.model_matrix(bone).abs_diff_eq(fallen[bone], 1e-3), "{bone:?}");
    }
    assert_eq!(
        shown.translation(joint("head")),
        RIG.skeleton().joint(joint("head")).rest.translation
    );
}
