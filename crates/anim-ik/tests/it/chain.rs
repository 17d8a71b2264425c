use anim_core::glam::Vec3;
use anim_core::{BonePose, JointId, rotation::to_vector};
use anim_ik::{Chain, JointLimit, Target};
use fastrand::Rng;

use crate::rigs::*;

#[test]
fn tip_reaches_a_reachable_target_on_scaled_and_mirrored_rigs() {
    let mut rng = Rng::with_seed(5);
    let mut misses = 0;
    for round in 0..300 {
        let scale = SCALES[round % 6];
        let scaled = if scale.x.abs() == 1.0 { round % 5 } else { 0 };
        let skeleton = random_line(&mut rng, 9, scaled, scale);
        let mut pose = BonePose::rest(&skeleton);
        (1..8).for_each(|id| pose.set_rotation(JointId(id), rotation(&mut rng)));
        let goal = place(&pose, 8);
        pose.reset();
        let chain = Chain::new(&skeleton, JointId(1), JointId(8)).unwrap();
        let by_default = chain.solve(&mut pose.clone(), Target::new(goal)).unwrap();
        misses += usize::from(!by_default.reached);
        let chain = chain.with_iterations(1024).unwrap();
        assert!(chain.solve(&mut pose, Target::new(goal)).unwrap().reached, "round {round}");
        assert_near(place(&pose, 8), goal, 0.01 * scale.abs().max_element());
        assert_only_turned(&pose);
    }
    assert!(misses <= 6, "{misses} of 300 need more than the default passes");
}

#[test]
fn straight_chain_reaches_along_its_own_line_and_points_at_what_is_too_far() {
    let skeleton = straight(6, Vec3::Y);
    let chain = Chain::new(&skeleton, JointId(0), JointId(6)).unwrap();
    for (goal, gets_to) in [(Vec3::Y * 3.5, Vec3::Y * 3.5), (Vec3::X * 50.0, Vec3::X * 6.0)] {
        let mut pose = BonePose::rest(&skeleton);
        assert_eq!(chain.solve(&mut pose, Target::new(goal)).unwrap().reached, goal == gets_to);
        assert_near(place(&pose, 6), gets_to, 0.01);
    }
}

#[test]
fn cones_and_hinges_are_never_passed() {
    let mut rng = Rng::with_seed(6);
    let skeleton = straight(4, Vec3::Y);
    let cone = JointLimit::Cone { swing: 0.4, twist: 0.1 };
    let hinge = JointLimit::Hinge { axis: Vec3::X, min: -0.2, max: 0.9 };
    let chain = Chain::new(&skeleton, JointId(0), JointId(4)).unwrap();
    let chain = chain.with_limit(JointId(1), cone).unwrap().with_limit(JointId(2), hinge).unwrap();
    for _ in 0..100 {
        let mut pose = BonePose::rest(&skeleton);
        chain.solve(&mut pose, Target::new(vector(&mut rng) * 3.0)).unwrap();
        let ball = pose.rotation(JointId(1));
        assert!((ball * Vec3::Y).angle_between(Vec3::Y) < 0.401);
        assert!(anim_core::rotation::yaw(ball).abs() < 0.101);
        let turn = to_vector(pose.rotation(JointId(2)));
        assert!((-0.201..0.901).contains(&turn.x) && turn.with_x(0.0).length() < 1e-5, "{turn}");
    }
}
