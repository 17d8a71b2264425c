//! Sampling, masks, blending and matrices without a graph.

use std::ptr::{null, null_mut};

use anim::*;

use crate::host::{Owned, assert_near, at, dot, joints, model_layout, pole, rest_pose};

fn sampled(rig: &Owned<AnimRig>, clip: u32, time: f64) -> Owned<AnimPose> {
    let pose = rest_pose(rig);
    ok!(anim_pose_sample(pose.0, rig.0, clip, time));
    pose
}

#[test]
fn a_pose_can_be_its_own_input() {
    let rig = pole();
    let (pose, lift) = (sampled(&rig, 0, 1.0), sampled(&rig, 1, 0.0));
    ok!(anim_pose_mix(pose.0, [pose.0.cast_const(), lift.0].as_ptr(), [3.0, 1.0].as_ptr(), 2));
    assert_near(joints(&pose)[0].translation.x, 1.5);
    assert_near(joints(&pose)[1].translation.y, 1.5);
    ok!(anim_pose_add(pose.0, pose.0, lift.0, null(), 0.5, null()));
    assert_near(joints(&pose)[1].translation.y, 2.5);
    ok!(anim_pose_copy(pose.0, pose.0));
    assert_near(joints(&pose)[1].translation.y, 2.5);
    ok!(anim_pose_reset(pose.0));
    assert_eq!(joints(&pose), [at(0.0, 1.0, 0.0); 3]);
}

#[test]
fn a_mask_limits_a_blend() {
    let rig = pole();
    let (pose, lift) = (sampled(&rig, 0, 1.0), sampled(&rig, 1, 0.0));
    let mask = Owned(get!(anim_mask_create(rig.0, 0.0)), anim_mask_release);
    ok!(anim_mask_set_subtree(mask.0, 1, 0.25));
    ok!(anim_mask_add_subtree(mask.0, 1, 0.25));
    ok!(anim_mask_set(mask.0, 2, 0.75));
    ok!(anim_mask_add(mask.0, 2, 0.75));
    refused!(anim_mask_set(mask.0, 1, f32::NAN), ANIM_INVALID_ARGUMENT, "NaN");
    refused!(anim_mask_set(mask.0, 3, 1.0), ANIM_NOT_FOUND, "#3");
    assert_eq!([0, 1, 2].map(|joint| get!(anim_mask_get(mask.0, joint))), [0.0, 0.5, 1.0]);
    ok!(anim_pose_blend(pose.0, pose.0, lift.0, 1.0, mask.0));
    assert_near(joints(&pose)[0].translation.x, 2.0);
    assert_near(joints(&pose)[1].translation.y, 2.0);
    assert_eq!(morph(&pose), 0.25);
}

fn morph(pose: &Owned<AnimPose>) -> f32 {
    let mut weight = 0.0;
    ok!(anim_pose_get_morphs(pose.0, &mut weight, 1));
    weight
}

#[test]
fn matrices_come_in_the_layouts_order_at_the_hosts_stride() {
    let rig = pole();
    let poses: Vec<_> = (0..11).map(|index| sampled(&rig, 0, f64::from(index) / 10.0)).collect();
    let pointers: Vec<_> = poses.iter().map(|pose| pose.0.cast_const()).collect();
    let skin = Owned(get!(anim_layout_create_skin(rig.0, 0, ANIM_MATRIX_4X4)), anim_layout_release);
    let tip = get!(anim_layout_create_joints(rig.0, &2, null(), 1, ANIM_MATRIX_3X4));
    let tip = Owned(tip, anim_layout_release);
    drop(rig);
    assert_eq!([get!(anim_layout_get_size(skin.0)), get!(anim_layout_get_size(tip.0))], [192, 48]);

    let mut rows = [[-1.0_f32; 50]; 11];
    let (buffer, size) = (rows.as_mut_ptr().cast(), 10 * 200 + 192);
    refused!(
        anim_layout_write(skin.0, pointers.as_ptr(), 11, buffer, size - 1, 200),
        ANIM_BUFFER_TOO_SMALL,
        "2192"
    );
    refused!(
        anim_layout_write(skin.0, pointers.as_ptr(), 11, buffer, size, 100),
        ANIM_INVALID_ARGUMENT,
        "stride"
    );
    assert_eq!(rows, [[-1.0; 50]; 11]);
    ok!(anim_layout_write(skin.0, pointers.as_ptr(), 11, rows.as_mut_ptr().cast(), size, 200));
    for (index, row) in rows.iter().enumerate() {
        assert_near(row[12], index as f32 * 0.2);
        assert_eq!([row[13], row[48], row[49]], [0.0, -1.0, -1.0]);
    }
    ok!(anim_layout_write(tip.0, pointers.as_ptr(), 1, rows.as_mut_ptr().cast(), 48, 0));
    assert_near(rows[0][7], 3.0);
}

#[test]
fn a_host_sets_a_pose_in_bone_or_model_space() {
    let (rig, given) = (pole(), [at(1.0, 0.0, 0.0), at(0.0, 0.0, 2.0)]);
    let pose = rest_pose(&rig);
    ok!(anim_pose_set_joints(pose.0, 1, 2, given.as_ptr(), 0));
    ok!(anim_pose_set_morphs(pose.0, &0.5, 1));
    assert_eq!(joints(&pose), [at(0.0, 1.0, 0.0), given[0], given[1]]);
    let models = [1.0, 3.0, 7.0]
        .map(|x| anim_core::glam::Affine3::from_translation([x, 0.0, 0.0].into()).into());
    ok!(anim_pose_set_model(pose.0, models.as_ptr(), 3));
    assert_eq!((joints(&pose), morph(&pose)), ([1.0, 2.0, 4.0].map(|x| at(x, 0.0, 0.0)), 0.5));
}

#[test]
fn a_refused_call_leaves_the_pose_alone() {
    let (rig, other) = (pole(), dot());
    let (pose, foreign) = (sampled(&rig, 0, 0.5), rest_pose(&other));
    let (before, bad) = (joints(&pose), [at(5.0, 0.0, 0.0), at(f32::NAN, 0.0, 0.0)]);
    refused!(
        anim_pose_sample(pose.0, rig.0, 1, f64::NAN),
        ANIM_INVALID_ARGUMENT,
        "\"lift\" at time NaN"
    );
    refused!(anim_pose_sample(pose.0, rig.0, 3, 0.0), ANIM_NOT_FOUND, "#3");
    refused!(
        anim_pose_set_joints(pose.0, 0, 2, bad.as_ptr(), 0),
        ANIM_INVALID_ARGUMENT,
        "joint #1"
    );
    refused!(
        anim_pose_set_joints(pose.0, u32::MAX, 1, bad.as_ptr(), 0),
        ANIM_NOT_FOUND,
        "no joint"
    );
    refused!(anim_pose_set_joints(pose.0, 0, 1, bad.as_ptr(), 8), ANIM_INVALID_ARGUMENT, "stride");
    refused!(anim_pose_set_morphs(pose.0, &f32::INFINITY, 1), ANIM_INVALID_ARGUMENT, "inf");
    refused!(
        anim_pose_set_model(pose.0, [AnimMatrix::default(); 3].as_ptr(), 3),
        ANIM_INVALID_ARGUMENT,
        "affine"
    );
    refused!(
        anim_pose_blend(pose.0, pose.0, foreign.0, 0.5, null()),
        ANIM_INVALID_ARGUMENT,
        "\"dot\""
    );
    refused!(
        anim_pose_blend(pose.0, null(), pose.0, 0.5, null()),
        ANIM_INVALID_ARGUMENT,
        "`base` is NULL"
    );
    refused!(
        anim_pose_mix(pose.0, &pose.0.cast_const(), null(), 1),
        ANIM_INVALID_ARGUMENT,
        "`weights`"
    );
    refused!(anim_pose_get_morphs(pose.0, null_mut(), 0), ANIM_BUFFER_TOO_SMALL, "1 are");
    let mut floats = [0.0; 36];
    let (layout, poses) = (model_layout(&rig), [foreign.0.cast_const()]);
    refused!(
        anim_layout_write(layout.0, poses.as_ptr(), 1, floats.as_mut_ptr(), 144, 0),
        ANIM_INVALID_ARGUMENT,
        "\"dot\""
    );
    assert_eq!((joints(&pose), morph(&pose)), (before, 0.25));
}
