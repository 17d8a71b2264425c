use std::sync::Arc;

use anim_core::glam::{Quat, Vec3};
use anim_core::source::SourceJoint;
use anim_core::{
    BonePose, Constraint, ConstraintKind, ConstraintSet, Expression, ExpressionOverride, Gaze,
    JointId, Morph, MorphId, Skeleton, Transform, rotation,
};
use anim_ik::{Constraints, Target};
use fastrand::Rng;

use crate::rigs::{assert_near, vector};

/// A root, and three joints under it with these rest rotations.
fn skeleton(rests: [Quat; 4]) -> Arc<Skeleton> {
    let joint = |index: usize| {
        let rest = Transform {
            translation: Vec3::X * index as f32,
            rotation: rests[index],
            ..Transform::IDENTITY
        };
        SourceJoint::new(format!("j{index}"), (index > 0).then_some(0), rest)
    };
    let morphs = (0..4).map(|index| Morph::new(format!("m{index}"), 0.0)).collect();
    Skeleton::new("test", &[0, 1, 2, 3].map(joint), morphs).unwrap().0
}

fn set_of(joints: &[(u32, u32, ConstraintKind, f32)]) -> ConstraintSet {
    let mut set = ConstraintSet::default();
    set.joints.extend(joints.iter().map(|&(joint, source, kind, weight)| {
        Constraint::new(JointId(joint), JointId(source), kind, weight)
    }));
    set
}

#[test]
fn twist_aim_and_copy_give_what_the_formulas_of_vrm_do() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..200 {
        let rests = [(); 4].map(|()| rotation::from_vector(vector(&mut rng) * 1.5));
        let (skeleton, weight) = (skeleton(rests), rng.f32());
        let mut start = BonePose::rest(&skeleton);
        let (source, axis) =
            (rotation::from_vector(vector(&mut rng)) * rests[1], Vec3::AXES[rng.usize(..3)]);
        start.set_rotation(JointId(1), source);
        start.set_translation(JointId(1), vector(&mut rng));
        let (rest, delta) = (rests[2], rests[1].inverse() * source);
        let in_own = rest.inverse() * rests[1] * delta * rests[1].inverse() * rest;
        let way =
            start.model_matrix(JointId(1)).translation - start.model_matrix(JointId(2)).translation;
        let aim = Quat::from_rotation_arc(rests[0] * rest * axis, way.normalize());
        for (kind, full) in [
            (ConstraintKind::Copy, rest * delta),
            (
                ConstraintKind::Twist(axis),
                rest * Quat::from_rotation_arc(axis, in_own * axis).inverse() * in_own,
            ),
            (ConstraintKind::Aim(axis), rests[0].inverse() * aim * rests[0] * rest),
        ] {
            let mut pose = start.clone();
            Constraints::new(&skeleton, &set_of(&[(2, 1, kind, weight)]))
                .unwrap()
                .apply(&mut pose, &[], None)
                .unwrap();
            assert!(
                rotation::angle_between(pose.rotation(JointId(2)), rest.slerp(full, weight)) < 2e-3,
                "{kind:?}"
            );
        }
    }
}

#[test]
fn constraints_run_after_their_sources_and_a_circle_is_refused() {
    let (skeleton, copy) = (skeleton([Quat::IDENTITY; 4]), ConstraintKind::Copy);
    let mut pose = BonePose::rest(&skeleton);
    pose.set_rotation(JointId(1), Quat::from_rotation_z(1.0));
    let chained = Constraints::new(&skeleton, &set_of(&[(3, 2, copy, -0.5), (2, 1, copy, 0.5)]));
    chained.unwrap().apply(&mut pose, &[], None).unwrap();
    assert_near(rotation::to_vector(pose.rotation(JointId(3))), Vec3::Z * -0.25, 1e-5);
    for (joints, words) in [
        (&[(3, 2, copy, 1.0), (2, 3, copy, 1.0)][..], "depends on itself"),
        (&[(0, 1, ConstraintKind::Aim(Vec3::X), 1.0)], "depends on itself"),
        (&[(1, 1, copy, 1.0)], "its own source"),
        (&[(1, 2, copy, 1.0), (1, 3, copy, 1.0)], "two constraints"),
    ] {
        assert!(
            Constraints::new(&skeleton, &set_of(joints)).unwrap_err().to_string().contains(words)
        );
    }
}

#[test]
fn expressions_add_up_and_override_blinks_and_the_mouth() {
    let (skeleton, mut set) = (skeleton([Quat::IDENTITY; 4]), ConstraintSet::default());
    let names = ["happy", "aa", "blink"].into_iter().zip(0..);
    set.expressions.extend(
        names.map(|(name, at)| Expression::new(name, vec![(MorphId(at), 1.0), (MorphId(3), 0.5)])),
    );
    set.expressions[0].overrides = [ExpressionOverride::Blend; 3];
    set.expressions[2].is_binary = true;
    let constraints = Constraints::new(&skeleton, &set).unwrap();
    for (values, expected) in [
        ([0.0, 2.0, 0.6], [0.0, 1.0, 1.0, 1.0]),
        ([0.0, 0.5, 0.5], [0.0, 0.5, 0.0, 0.25]),
        ([0.25, 1.0, 1.0], [0.25, 0.75, 0.0, 0.5]),
    ] {
        let mut pose = BonePose::rest(&skeleton);
        constraints.apply(&mut pose, &values, None).unwrap();
        assert_eq!(pose.morphs()[..4], expected);
    }
}

#[test]
fn eyes_turn_by_their_inner_and_outer_ranges_whatever_their_axes() {
    let eye = Quat::from_rotation_z(0.7);
    let (skeleton, mut set) = (skeleton([Quat::IDENTITY, eye, eye, eye]), ConstraintSet::default());
    let mut gaze = Gaze::new(JointId(0), [Some(JointId(1)), Some(JointId(2))]);
    gaze.ranges = [[1.0, 0.1], [1.0, 0.4], [1.0, 0.2], [0.5, 0.3]];
    set.gaze = Some(gaze);
    for (target, turns) in [
        (Quat::from_rotation_y(0.5) * Vec3::Z, [Vec3::Y * 0.2, Vec3::Y * 0.05]),
        (Quat::from_rotation_x(-1.0) * Vec3::Z, [Vec3::X * -0.3; 2]),
    ] {
        let mut pose = BonePose::rest(&skeleton);
        Constraints::new(&skeleton, &set)
            .unwrap()
            .apply(&mut pose, &[], Some(Target::new(target)))
            .unwrap();
        for (joint, turn) in [1, 2].into_iter().zip(turns) {
            assert_near(
                rotation::to_vector(pose.rotation(JointId(joint)) * eye.inverse()),
                turn,
                1e-5,
            );
        }
    }
}
