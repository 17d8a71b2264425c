//! Full-body IK. `--nocapture` shows the figures.

use anim_core::glam::{Quat, Vec3};
use anim_core::{BonePose, JointId, Rig, rotation};
use anim_ik::{FullBody, JointLimit, Target, TwoBone};
use fastrand::Rng;

use crate::rigs::{assert_near, vector};
use crate::stage::{MANNEQUIN, scaled};

fn standing(rig: &Rig, clip: &str) -> BonePose {
    let mut pose = BonePose::rest(rig.skeleton());
    pose.sample(rig.clip(rig.find_clip(clip).unwrap()).unwrap(), 0.3).unwrap();
    pose
}

fn place(pose: &BonePose, joint: JointId) -> Vec3 {
    pose.model_matrix(joint).translation
}

/// How far a joint is past its limit in radians, worked out in the rest pose's model space.
fn excess(solver: &FullBody, pose: &BonePose, joint: JointId) -> f32 {
    let skeleton = pose.skeleton();
    let own = skeleton.joint(joint);
    let parent = own.parent.map(|id| skeleton.joint(id).rest_model).unwrap_or_default().matrix3;
    let turn = Quat::from_mat3(
        &(parent
            * anim_core::glam::Mat3::from_quat(
                pose.rotation(joint) * own.rest.rotation.conjugate(),
            )
            * parent.inverse()),
    );
    let children = skeleton
        .children(joint)
        .map(|id| skeleton.joint(id).rest_model.translation - own.rest_model.translation);
    let bone = children.sum::<Vec3>().normalize_or(Vec3::Y);
    let cone = |center: Vec3, swing: f32, twist: f32| {
        let turn = turn * Quat::from_rotation_arc(center, bone);
        let roll = rotation::angle_between(Quat::from_rotation_arc(center, turn * center), turn);
        ((turn * center).angle_between(center) - swing).max(roll - twist)
    };
    match solver.limit(joint).unwrap() {
        JointLimit::Cone { swing, twist } => cone(bone, swing, twist),
        JointLimit::OffsetCone { center, swing, twist } => cone(center.normalize(), swing, twist),
        JointLimit::Hinge { axis, min, max } => {
            let angle = 2.0 * libm::atanf(turn.xyz().dot(axis) / turn.w);
            (min - angle).max(angle - max)
        }
        _ => 0.0,
    }
    .max(0.0)
}

/// Where the hands are in a random pose that has the feet planted and passes no limit. The pelvis
/// is moved and turned, the legs follow by two-bone IK, and the joints above turn at random.
fn reachable(rig: &Rig, solver: &FullBody, start: &BonePose, rng: &mut Rng) -> [Vec3; 2] {
    let (body, skeleton) = (rig.humanoid().unwrap(), rig.skeleton());
    let size = place(start, body.legs[0].upper).y;
    let is_within =
        |pose: &BonePose, id| excess(solver, pose, id) <= excess(solver, start, id) + 1e-4;
    loop {
        let mut pose = start.clone();
        let above =
            skeleton.joint(body.hips).parent.map(|id| start.model_matrix(id)).unwrap_or_default();
        let shift = (vector(rng) * Vec3::new(0.2, 0.25, 0.2) - Vec3::Y * 0.25) * size;
        pose.set_translation(
            body.hips,
            above.inverse().transform_point3(place(start, body.hips) + shift),
        );
        pose.set_rotation(
            body.hips,
            rotation::from_vector(vector(rng) * 0.4) * start.rotation(body.hips),
        );
        let stands = body.legs.iter().all(|&leg| {
            let foot = anim_core::Transform::from_matrix(&start.model_matrix(leg.end));
            let target = Target::new(foot.translation).with_rotation(foot.rotation);
            TwoBone::new(skeleton, leg).unwrap().solve(&mut pose, target).unwrap().reached
                && [leg.upper, leg.lower].into_iter().all(|id| is_within(&pose, id))
                && (solver.limit(leg.end).is_err() || is_within(&pose, leg.end))
        });
        if !stands {
            continue;
        }
        let arms =
            body.arms.iter().flat_map(|arm| [arm.shoulder, Some(arm.upper), Some(arm.lower)]);
        for joint in body.spine.iter().copied().chain(arms.flatten()) {
            let parent = skeleton.joint(skeleton.joint(joint).parent.unwrap()).rest_model.matrix3;
            let mut reach = 2.0;
            loop {
                let turn = match solver.limit(joint).unwrap() {
                    JointLimit::Hinge { axis, .. } => {
                        (parent.inverse() * axis).normalize() * (2.0 * rng.f32() - 1.0)
                    }
                    _ => vector(rng),
                };
                pose.set_rotation(
                    joint,
                    rotation::from_vector(turn * reach) * start.rotation(joint),
                );
                if is_within(&pose, joint) {
                    break;
                }
                reach *= 0.9;
            }
        }
        return body.arms.map(|arm| place(&pose, arm.end));
    }
}

/// The worst miss of a hand over `count` pairs of targets, with everything else checked.
fn worst_miss(rig: &Rig, clip: &str, count: usize) -> f32 {
    let (solver, start) = (FullBody::for_rig(rig, &[]).unwrap(), standing(rig, clip));
    let (body, mut rng) = (rig.humanoid().unwrap(), Rng::with_seed(14));
    let size = place(&start, body.head).y;
    let mut worst = 0.0_f32;
    for _ in 0..count {
        let (targets, mut pose) = (reachable(rig, &solver, &start, &mut rng), start.clone());
        solver.solve(&mut pose, &targets.map(Target::new)).unwrap();
        for (side, target) in targets.into_iter().enumerate() {
            worst = worst.max(place(&pose, body.arms[side].end).distance(target));
            for foot in [Some(body.legs[side].end), body.legs[side].toes].into_iter().flatten() {
                assert_near(place(&pose, foot), place(&start, foot), 3e-3 * size);
            }
        }
        for joint in solver.joints() {
            assert!(
                excess(&solver, &pose, joint) <= excess(&solver, &start, joint) + 2e-3,
                "{joint:?}"
            );
            assert!(joint == body.hips || pose.translation(joint) == start.translation(joint));
            assert_eq!(pose.scale(joint), start.scale(joint));
        }
    }
    worst
}

#[test]
fn both_hands_reach_with_the_feet_planted_and_no_limit_passed() {
    let worst = worst_miss(&MANNEQUIN, "idle", 1000);
    println!("mannequin: worst of 1,000 is {:.2} mm", worst * 1e3);
    assert!(worst < 0.01);
    for scale in [Vec3::splat(0.01), Vec3::new(-1.0, 1.0, 1.0)] {
        let rig = scaled(&anim_import::mannequin_source(), "idle", scale);
        assert!(worst_miss(&rig, "idle", 30) < 0.01 * scale.y, "{scale}");
    }
}

#[anim_testkit::corpus_test]
fn real_characters_reach_too() {
    for (file, clip) in [
        ("humanoid/quaternius-ual/AnimationLibrary_Godot_Standard.gltf", "Idle_Loop"),
        ("humanoid/kaykit-Knight.glb", "Idle"),
        ("humanoid/mannequiny-0.3.0.glb", "idle"),
    ] {
        let Some(source) = crate::feet_corpus::source(file, clip) else { return };
        let worst = worst_miss(&Rig::compile(source).unwrap(), clip, 200);
        println!("{file}: worst of 200 is {:.2} mm", worst * 1e3);
        assert!(worst < 0.01);
    }
}

#[anim_testkit::corpus_test]
fn a_body_that_was_saved_in_a_jump_has_its_cones_around_its_stance() {
    let file = "humanoid/mannequiny-0.3.0.glb";
    let Some(source) = crate::feet_corpus::source(file, "idle") else { return };
    let rig = Rig::compile(source).unwrap();
    let (body, skeleton) = (rig.humanoid().unwrap(), rig.skeleton());
    let solver = FullBody::for_rig(&rig, &[]).unwrap();
    let mut furthest = 0.0_f32;
    for joint in body.spine.iter().copied().chain(body.legs.map(|leg| leg.end)) {
        let own = skeleton.joint(joint);
        let parent = skeleton.joint(own.parent.unwrap()).rest_model.matrix3;
        let bone: Vec3 =
            skeleton.children(joint).map(|id| skeleton.joint(id).rest.translation).sum();
        let [at_rest, standing] = [own.rest, body.stance.locals()[joint.index()]]
            .map(|local| parent * (local.rotation * bone));
        let center = match solver.limit(joint).unwrap() {
            JointLimit::OffsetCone { center, .. } => center,
            _ => at_rest,
        };
        assert!(center.angle_between(standing) < 0.01, "{}", own.name);
        furthest = furthest.max(at_rest.angle_between(standing));
    }
    assert!(furthest > 0.1, "the file's rest pose is not its stance");
}

#[test]
fn pose_is_smooth_as_targets_move_in_and_out_of_reach_and_fade() {
    let (solver, start) =
        (FullBody::for_rig(&MANNEQUIN, &[]).unwrap(), standing(&MANNEQUIN, "idle"));
    let feet = MANNEQUIN.humanoid().unwrap().legs.map(|leg| leg.end);
    let (mut last, mut worst) = (None::<Vec<Vec3>>, 0.0_f32);
    const STEPS: usize = 1500;
    for step in 0..=STEPS {
        // The hands circle from the floor to over the head and out to 1.5 m, by under 4 mm a step.
        let (sine, cosine) = libm::sincosf(step as f32 / STEPS as f32 * std::f32::consts::TAU);
        let middle = Vec3::new(0.3 * sine, 1.1 - 0.85 * cosine, 0.9 + 0.55 * sine);
        let weight = (step.min(STEPS - step) as f32 / 400.0).min(1.0);
        let targets = [0.2, -0.2].map(|x| Target::new(middle + Vec3::X * x).with_weight(weight));
        let mut pose = start.clone();
        solver.solve(&mut pose, &targets).unwrap();
        feet.iter().for_each(|&foot| assert_near(place(&pose, foot), place(&start, foot), 2e-3));
        let places: Vec<_> = solver.joints().map(|joint| place(&pose, joint)).collect();
        for (now, was) in places.iter().zip(last.iter().flatten()) {
            worst = worst.max(now.distance(*was));
        }
        last = Some(places);
    }
    println!("the furthest that a joint moves in a step: {:.1} mm", worst * 1e3);
    assert!(worst < 0.02);
}

#[test]
fn rotation_is_met_and_priority_decides_between_targets_that_conflict() {
    let (solver, start) =
        (FullBody::for_rig(&MANNEQUIN, &[]).unwrap(), standing(&MANNEQUIN, "idle"));
    let hands: Vec<_> = solver.effectors().collect();
    let wanted = Quat::from_rotation_x(-1.2)
        * anim_core::Transform::from_matrix(&start.model_matrix(hands[0])).rotation;
    let (mut pose, free) = (start.clone(), Target::new(Vec3::ZERO).with_weight(0.0));
    let cup = Target::new(Vec3::new(0.2, 1.1, 0.5)).with_rotation(wanted);
    assert!(solver.solve(&mut pose, &[cup, free]).unwrap().reached);
    let found = anim_core::Transform::from_matrix(&pose.model_matrix(hands[0])).rotation;
    assert!(rotation::angle_between(found, wanted) < 0.01);

    let apart = [1.1, -1.1].map(|x| Target::new(Vec3::new(x, 1.3, 0.0)));
    let misses = |solver: &FullBody| {
        let mut pose = start.clone();
        assert!(!solver.solve(&mut pose, &apart).unwrap().reached);
        [0, 1].map(|side| place(&pose, hands[side]).distance(apart[side].position))
    };
    let ([left, right], [favoured, other]) =
        (misses(&solver), misses(&solver.clone().with_priority(0, 30.0).unwrap()));
    assert!(
        (left - right).abs() < 0.1 && favoured < 0.5 * left && other > right,
        "{left} {right} {favoured} {other}"
    );
}

#[test]
fn bad_setups_and_targets_are_named() {
    let skeleton = MANNEQUIN.skeleton();
    let [hips, head, hand] =
        ["hips", "head", "hand.L"].map(|name| skeleton.find_joint(name).unwrap());
    let message = |result: anim_core::Result<FullBody>| result.unwrap_err().to_string();
    assert!(
        message(FullBody::new(skeleton, head, &[hand]))
            .contains("\"hand.L\" is not below joint \"head\"")
    );
    assert!(message(FullBody::new(skeleton, hips, &[hand, hand])).contains("twice"));
    let solver = FullBody::new(skeleton, hips, &[hand]).unwrap();
    assert!(
        message(solver.clone().with_stiffness(head, 0.5)).contains("does not turn joint \"head\"")
    );
    let mut pose = BonePose::rest(skeleton);
    assert!(solver.solve(&mut pose, &[]).unwrap_err().to_string().contains("0 targets for 1"));
    assert!(solver.solve(&mut pose, &[Target::new(Vec3::NAN)]).is_err());
}
