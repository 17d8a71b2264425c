use std::f32::consts::PI;

use anim_core::glam::{Quat, Vec3};
use anim_core::{BonePose, JointId, rotation::yaw};
use anim_ik::{LookAt, Target};
use fastrand::Rng;

use crate::rigs::*;

/// Looks from a neck of three joints up Y, at a far point. Returns the pose and whether it got there.
fn look(yaw: f32, pitch: f32, weight: f32) -> (BonePose, bool) {
    let skeleton = straight(2, Vec3::Y * 0.1);
    let look = LookAt::new(&skeleton, &[(JointId(0), 1.0), (JointId(1), 1.0), (JointId(2), 2.0)]);
    let mut pose = BonePose::rest(&skeleton);
    let target = Target::new(toward(yaw, pitch) * 1e5).with_weight(weight);
    let reached = look.unwrap().solve(&mut pose, target).unwrap().reached;
    (pose, reached)
}

fn toward(yaw: f32, pitch: f32) -> Vec3 {
    Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians()) * Vec3::Z
}

fn gaze(pose: &BonePose) -> Vec3 {
    pose.model_matrix(JointId(2)).matrix3.z_axis
}

#[test]
fn turn_is_spread_by_the_shares() {
    let (pose, reached) = look(40.0, 0.0, 1.0);
    assert!(reached);
    for (joint, degrees) in [(0, 10.0), (1, 10.0), (2, 20.0)] {
        assert!((yaw(pose.rotation(JointId(joint))).to_degrees() - degrees).abs() < 0.2);
    }
    assert_near(gaze(&look(40.0, 0.0, 0.5).0), toward(20.0, 0.0), 1e-3);
}

#[test]
fn limits_hold_and_the_head_does_not_roll() {
    let (pose, reached) = look(-100.0, 60.0, 1.0);
    assert!(!reached);
    assert_near(gaze(&pose), toward(-70.0, 50.0), 1e-4);
    assert!(pose.model_matrix(JointId(2)).matrix3.x_axis.y.abs() < 0.02);
}

#[test]
fn target_that_passes_behind_never_whips_the_head_round() {
    let gazes: Vec<Vec3> = (0..=360).map(|yaw| gaze(&look(yaw as f32, 10.0, 1.0).0)).collect();
    assert!(gazes.windows(2).all(|pair| pair[0].angle_between(pair[1]) < 2.0_f32.to_radians()));
    assert_near(gazes[180], Vec3::Z, 1e-3);
}

#[test]
fn offset_ray_passes_through_the_target_on_scaled_and_mirrored_rigs() {
    let mut rng = Rng::with_seed(4);
    for round in 0..600 {
        let skeleton = random_line(&mut rng, 5, round % 5, SCALES[round % 6]);
        let (rest, size) = (skeleton.joint(JointId(4)).rest_model, skeleton.size());
        let offset = vector(&mut rng) * 0.1 * size;
        let aim =
            LookAt::new(&skeleton, &[(JointId(1), 1.0), (JointId(3), 1.0), (JointId(4), 1.0)]);
        let aim = aim.unwrap().with_offset(offset).unwrap().with_limits(PI, PI).unwrap();
        let goal = rest.translation + vector(&mut rng).normalize() * 6.0 * size;
        let mut pose = BonePose::rest(&skeleton);
        assert!(aim.solve(&mut pose, Target::new(goal)).unwrap().reached);
        let moved = pose.model_matrix(JointId(4)) * rest.inverse();
        let eye = moved.transform_point3(rest.translation + offset);
        assert_near(moved.transform_vector3(Vec3::Z).normalize(), (goal - eye).normalize(), 1e-3);
        assert_only_turned(&pose);
    }
}
