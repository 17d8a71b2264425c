use anim_core::glam::{Affine3, Quat, Vec3};
use anim_core::source::SourceJoint;
use anim_core::{BonePose, JointId, Limb, Skeleton, Transform, rotation::angle_between};
use anim_ik::{EasedTarget, Reach, Target, TwoBone};
use fastrand::Rng;

use crate::rigs::*;

fn limb(upper: u32, lower: u32, end: u32) -> Limb {
    Limb::new(JointId(upper), JointId(lower), JointId(end))
}

fn unit_arm(along: Vec3) -> (BonePose, TwoBone) {
    let skeleton = straight(2, along);
    (BonePose::rest(&skeleton), TwoBone::new(&skeleton, limb(0, 1, 2)).unwrap())
}

#[test]
fn elbow_follows_a_swept_pole_round_a_smooth_circle() {
    let radius = (1.0_f32 - 0.75 * 0.75).sqrt();
    for along in [Vec3::Y, Vec3::Z] {
        for axis in [Vec3::X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z, Vec3::ONE.normalize()] {
            let (mut pose, arm) = unit_arm(along);
            for step in 0..3600 {
                let turn = Quat::from_axis_angle(axis, (step as f32 * 0.1).to_radians());
                let pole = turn * axis.any_orthonormal_vector();
                pose.reset();
                assert!(
                    arm.solve(&mut pose, Target::new(axis * 1.5).with_pole(pole)).unwrap().reached
                );
                assert_near(place(&pose, 1), axis * 0.75 + pole * radius, 2e-5);
                assert_near(place(&pose, 2), axis * 1.5, 2e-5);
            }
        }
    }
}

#[test]
fn straight_limb_with_the_pole_on_its_line_stops_at_its_length() {
    for toward in [Vec3::Y, Vec3::NEG_Y, Vec3::X] {
        for (distance, gets_to) in [(0.0, 0.0), (1.0, 1.0), (2.0, 2.0), (3.0, 2.0), (1e9, 2.0)] {
            let (mut pose, arm) = unit_arm(Vec3::Y);
            let outcome = arm.solve(&mut pose, Target::new(toward * distance).with_pole(toward));
            assert_eq!(outcome.unwrap().reached, distance <= 2.0);
            assert_near(place(&pose, 2), toward * gets_to, 1e-5);
            assert_only_turned(&pose);
        }
    }
}

#[test]
fn reachable_target_is_reached_wherever_scale_mirror_and_twist_joints_are() {
    let mut rng = Rng::with_seed(1);
    for round in 0..2000 {
        let (scaled, scale) = (round % 5, SCALES[round / 5 % 6]);
        let skeleton = random_line(&mut rng, 6, scaled, scale);
        let arm = TwoBone::new(&skeleton, limb(1, 3, 5)).unwrap();
        // Reachable, since another pose of the same two joints is there.
        let mut pose = BonePose::rest(&skeleton);
        [1, 3].into_iter().for_each(|id| pose.set_rotation(JointId(id), rotation(&mut rng)));
        let (hip, knee, goal) = (place(&pose, 1), place(&pose, 3), place(&pose, 5));
        pose.reset();
        let reached =
            arm.solve(&mut pose, Target::new(goal).with_pole(vector(&mut rng))).unwrap().reached;
        assert_only_turned(&pose);
        // Non-uniform scale inside the limb gives other bend planes other reaches.
        let is_stretched = scale == SCALES[5] && matches!(scaled, 1 | 2);
        assert!(reached || is_stretched, "round {round}");
        let tolerance =
            if reached { 2e-3 } else { 0.3 } * (hip.distance(knee) + knee.distance(goal));
        assert_near(place(&pose, 5), goal, tolerance);
    }
}

#[test]
fn degenerate_input_stays_finite_and_keeps_bone_lengths() {
    let mut rng = Rng::with_seed(2);
    let bones = [Vec3::ZERO, Vec3::Y, Vec3::NEG_Y, Vec3::X * 1e-20, Vec3::Z * 1e6];
    let scales = [&SCALES[..], &[Vec3::ZERO, Vec3::new(1.0, 0.0, 1.0)]].concat();
    for _ in 0..5000 {
        let local = |_| Transform {
            translation: bones[rng.usize(..5)],
            rotation: if rng.bool() { Quat::IDENTITY } else { rotation(&mut rng) },
            scale: if rng.bool() { Vec3::ONE } else { scales[rng.usize(..8)] },
        };
        let skeleton = line(&[0; 4].map(local));
        let mut pose = BonePose::rest(&skeleton);
        let points = [0, 1, 2, 3].map(|id| place(&pose, id).clamp_length_max(1e11));
        let target = Target::new(points[rng.usize(..4)] * [1.0, -1.0, 2.0][rng.usize(..3)])
            .with_pole(points[rng.usize(..4)])
            .with_rotation(rotation(&mut rng))
            .with_weight([1.0, 0.5][rng.usize(..2)]);
        let arm = TwoBone::new(&skeleton, limb(1, 2, 3)).unwrap();
        arm.with_softness(rng.f32().round()).unwrap().solve(&mut pose, target).unwrap();
        assert_only_turned(&pose);
        let look = anim_ik::LookAt::new(&skeleton, &[(JointId(1), 1.0), (JointId(3), 1.0)]);
        look.unwrap().solve(&mut pose, target).unwrap();
        assert_only_turned(&pose);
        let chain = anim_ik::Chain::new(&skeleton, JointId(1), JointId(3)).unwrap();
        chain.solve(&mut pose, target).unwrap();
        assert_only_turned(&pose);
    }
}

#[test]
fn without_a_pole_the_bend_plane_swings_with_the_limb() {
    let (mut pose, arm) = unit_arm(Vec3::NEG_Y);
    pose.set_rotation(JointId(0), Quat::from_rotation_z(0.5));
    pose.set_rotation(JointId(1), Quat::from_rotation_z(-1.0));
    let toward = Vec3::new(0.0, -0.6, 0.8);
    arm.solve(&mut pose, Target::new(toward * 1.2)).unwrap();
    assert_near(place(&pose, 1), toward * 0.6 + Vec3::X * 0.8, 1e-5);
}

#[test]
fn straight_limb_bends_the_way_it_was_told() {
    let (mut pose, leg) = unit_arm(Vec3::NEG_Y);
    leg.with_bend(Vec3::NEG_X).unwrap().solve(&mut pose, Target::new(Vec3::Y * -1.2)).unwrap();
    assert_near(place(&pose, 1), Vec3::new(-0.8, -0.6, 0.0), 1e-5);
}

#[test]
fn end_takes_the_rotation_on_scaled_and_mirrored_rigs() {
    let mut rng = Rng::with_seed(3);
    for round in 0..200 {
        let skeleton = random_line(&mut rng, 4, round % 4, SCALES[round % 5]);
        let (mut pose, wanted) = (BonePose::rest(&skeleton), rotation(&mut rng));
        let target = Target::new(vector(&mut rng)).with_rotation(wanted);
        TwoBone::new(&skeleton, limb(1, 2, 3)).unwrap().solve(&mut pose, target).unwrap();
        let found = Transform::from_matrix(&pose.model_matrix(JointId(3))).rotation;
        assert!(angle_between(found, wanted) < 1e-4, "round {round}");
    }
}

#[test]
fn half_weight_goes_half_the_angle_and_half_the_distance() {
    let (mut pose, arm) = unit_arm(Vec3::Y);
    assert!(!arm.solve(&mut pose, Target::new(Vec3::X).with_weight(0.5)).unwrap().reached);
    assert_near(place(&pose, 2), Vec3::new(1.0, 1.0, 0.0).normalize() * 1.5, 1e-5);
}

#[test]
fn soft_limb_slows_before_it_straightens() {
    let (mut pose, arm) = unit_arm(Vec3::Y);
    let arm = arm.with_softness(0.1).unwrap();
    for (distance, gets_to) in [(1.8, 1.8), (2.0, 1.8 + 0.2 / 2.0_f32.sqrt()), (1e3, 2.0)] {
        pose.reset();
        arm.solve(&mut pose, Target::new(Vec3::X * distance)).unwrap();
        assert_near(place(&pose, 2), Vec3::X * gets_to, 1e-5);
    }
}

#[test]
fn global_target_is_reached_in_the_world() {
    let (mut pose, arm) = unit_arm(Vec3::Y);
    let (scale, turn) = (Vec3::new(-2.0, 2.0, 2.0), Quat::from_rotation_y(1.0));
    let world = Affine3::from_scale_rotation_translation(scale, turn, Vec3::X * 10.0);
    let target = Target::new(Vec3::new(11.0, 2.0, 1.0)).with_rotation(Quat::from_rotation_x(0.4));
    arm.solve(&mut pose, Target::from_global(target, &world).unwrap()).unwrap();
    let hand = Transform::from_matrix(&(world * pose.model_matrix(JointId(2))));
    assert_near(hand.translation, target.position, 1e-5);
    assert!(angle_between(hand.rotation, Quat::from_rotation_x(0.4)) < 1e-4);
}

#[test]
fn foot_outside_the_leg_is_carried_along() {
    let joints = [
        ("root", None, 0.0),
        ("thigh", Some(0), 2.0),
        ("shin", Some(1), -1.0),
        ("foot", Some(0), 0.0),
    ];
    let joints = joints.map(|(name, parent, y)| {
        SourceJoint::new(name, parent, Transform::from_translation(Vec3::Y * y))
    });
    let skeleton = Skeleton::new("robot", &joints, Vec::new()).unwrap().0;
    let mut pose = BonePose::rest(&skeleton);
    TwoBone::new(&skeleton, limb(1, 2, 3))
        .unwrap()
        .solve(&mut pose, Target::new(Vec3::Y * 0.8))
        .unwrap();
    assert_near(place(&pose, 3), Vec3::Y * 0.8, 1e-5);
    assert_near(place(&pose, 2), Vec3::new(0.0, 1.4, 0.8), 1e-5);
}

#[test]
fn bad_target_is_refused_and_changes_nothing() {
    let (mut pose, arm) = unit_arm(Vec3::Y);
    let good = Target::new(Vec3::X);
    for bad in [
        Target::new(Vec3::NAN),
        good.with_weight(f32::NAN),
        good.with_pole(Vec3::INFINITY),
        good.with_rotation(Quat::NAN),
    ] {
        assert!(arm.solve(&mut pose, bad).is_err());
        assert_eq!(place(&pose, 2), Vec3::Y * 2.0);
    }
    let error = TwoBone::new(pose.skeleton(), limb(1, 0, 2)).unwrap_err();
    assert_eq!(error.message(), r#"joint "j0" is not below joint "j1""#);
}

#[test]
fn reach_eases_by_half_lives_at_any_frame_rate_and_holds_while_it_fades() {
    for frames in [1, 5, 60] {
        let skeleton = straight(2, Vec3::Y);
        let reach = Reach::new(&skeleton, limb(0, 1, 2)).unwrap();
        let mut state = EasedTarget::default();
        let mut run = |target: Target, seconds: f32| {
            let mut pose = BonePose::rest(&skeleton);
            for _ in 0..frames {
                pose.reset();
                reach.solve(&mut pose, &mut state, target, seconds / frames as f32).unwrap();
            }
            place(&pose, 2)
        };
        assert_near(run(Target::new(Vec3::Y), 0.25), Vec3::Y * 1.5, 1e-4);
        assert_near(run(Target::new(Vec3::X * 9.0), 5.0), Vec3::X * 1.9, 1e-4);
        run(Target::new(Vec3::Y * 1.4), 5.0);
        assert_near(run(Target::new(Vec3::Y), 0.08), Vec3::Y * 1.2, 1e-4);
        assert_near(run(Target::new(Vec3::X).with_weight(0.0), 0.25), Vec3::Y * 1.6, 1e-4);
    }
}
