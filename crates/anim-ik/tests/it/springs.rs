use anim_core::glam::{Affine3, Vec3};
use anim_core::{BonePose, JointId, SpringCollider, SpringJoint, SpringSet, Transform};
use anim_ik::Springs;
use fastrand::Rng;

use crate::rigs::*;

/// Three bones of 0.1 m along +X below a fixed root.
fn tail(colliders: Vec<SpringCollider>, change: impl Fn(&mut SpringJoint)) -> (Springs, BonePose) {
    let bone = Transform::from_translation(Vec3::X * 0.1);
    let skeleton = line(&[Transform::IDENTITY, Transform::IDENTITY, bone, bone, bone]);
    let mut joints = SpringJoint::subtree(&skeleton, JointId(1), 0.07);
    joints.iter_mut().for_each(|joint| joint.colliders = (0..colliders.len() as u32).collect());
    joints.iter_mut().for_each(change);
    (
        Springs::new(&skeleton, &SpringSet::new(joints, colliders)).unwrap(),
        BonePose::rest(&skeleton),
    )
}

/// The pose after `seconds` of being carried along `path`.
fn swing(
    (springs, rest): &(Springs, BonePose),
    rate: f32,
    seconds: f32,
    path: impl Fn(f32) -> Vec3,
) -> BonePose {
    let (mut pose, mut state) = (rest.clone(), vec![0.0; springs.state_len()]);
    for frame in 0..=(seconds * rate).round() as usize {
        pose.copy_from(rest).unwrap();
        let world = Affine3::from_translation(path(frame as f32 / rate));
        springs.solve(&mut pose, &mut state, &world, 1.0 / rate).unwrap();
    }
    pose
}

#[test]
fn bone_settles_where_stiffness_and_gravity_balance() {
    let set = tail(vec![], |joint| (joint.stiffness, joint.gravity) = (0.4, Vec3::NEG_Y * 0.3));
    assert_near(
        place(&swing(&set, 60.0, 5.0, |_| Vec3::ZERO), 2),
        Vec3::new(0.08, -0.06, 0.0),
        1e-5,
    );
}

#[test]
fn swing_is_the_same_at_any_frame_rate() {
    let set = tail(vec![], |joint| (joint.drag, joint.gravity) = (0.1, Vec3::NEG_Y * 0.3));
    let path = |time: f32| Vec3::Z * 1.5 * time;
    let expected = place(&swing(&set, 60.0, 0.2, path), 4);
    assert!(expected.z < -0.02, "{expected}");
    for rate in [10.0, 25.0, 30.0, 90.0, 145.0, 1000.0] {
        assert_near(place(&swing(&set, rate, 0.2, path), 4), expected, 1e-4);
    }
}

#[test]
fn tail_rests_on_a_sphere_and_on_a_capsule() {
    let center = Vec3::new(0.1, -0.1, 0.0);
    let ends = [center - Vec3::Z, center + Vec3::Z];
    for collider in [
        SpringCollider::sphere(JointId(0), center, 0.06),
        SpringCollider::capsule(JointId(0), ends, 0.06),
    ] {
        let set =
            tail(vec![collider], |joint| (joint.radius, joint.gravity) = (0.02, Vec3::NEG_Y * 3.0));
        let pose = swing(&set, 50.0, 2.0, |_| Vec3::ZERO);
        assert!((place(&pose, 2).distance(center) - 0.08).abs() < 1e-4);
        assert!(place(&pose, 3).distance(center) > 0.0799);
    }
}

#[test]
fn motion_of_the_center_and_a_teleport_cause_no_swing() {
    let centered = tail(vec![], |joint| joint.center = Some(JointId(0)));
    assert_near(place(&swing(&centered, 60.0, 0.2, |time| Vec3::Z * time), 4), Vec3::X * 0.3, 1e-5);
    let jump = |time: f32| Vec3::Z * if time > 0.17 { 50.0 } else { 0.0 };
    assert_near(place(&swing(&tail(vec![], |_| ()), 60.0, 0.2, jump), 4), Vec3::X * 0.3, 1e-4);
}

#[test]
fn any_motion_stays_finite_and_keeps_bone_lengths_on_scaled_and_mirrored_rigs() {
    let mut rng = Rng::with_seed(9);
    for round in 0..70 {
        let scale = *SCALES.get(round % 7).unwrap_or(&Vec3::ZERO);
        let skeleton = random_line(&mut rng, 5, round % 5, scale);
        let mut joints = SpringJoint::subtree(&skeleton, JointId(1), rng.f32().round());
        joints.remove(1);
        joints.iter_mut().for_each(|joint| joint.colliders = vec![0]);
        let ball = SpringCollider::sphere(JointId(rng.u32(..5)), Vec3::ZERO, rng.f32() * 3.0);
        let springs = Springs::new(&skeleton, &SpringSet::new(joints, vec![ball])).unwrap();
        let mut state = vec![0.0; springs.state_len()];
        for _ in 0..20 {
            let (mut pose, dt) = (BonePose::rest(&skeleton), [0.0, 0.01, 0.1, 1e9][rng.usize(..4)]);
            let world = Affine3::from_rotation_translation(rotation(&mut rng), vector(&mut rng));
            springs.solve(&mut pose, &mut state, &world, dt).unwrap();
            assert_only_turned(&pose);
        }
    }
}
