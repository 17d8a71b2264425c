use std::sync::Arc;

use anim_physics::{Impact, PhysicsPose, RagdollRig, RagdollState};
use anim_rapier::{Drive, RagdollBodies, Settings};
use glam::Vec3;

use crate::stage::{DT, RAGDOLL, RIG, Stage, worst_error};

/// The torque with which gravity pulls a body and those after it about the first one's joint.
fn weight_of(names: &[&str]) -> f32 {
    let bodies = names.iter().map(|name| &RAGDOLL.bodies()[RAGDOLL.find_body(name).unwrap()]);
    let pivot = bodies.clone().next().unwrap().rest.position;
    let moments = bodies.map(|body| ((body.rest * body.shape_frame).position - pivot) * body.mass);
    moments.sum::<Vec3>().cross(Vec3::Y * 9.81).length()
}

#[test]
fn reported_torque_is_the_weight_of_an_outstretched_arm() {
    let row = Stage::new(&RAGDOLL, None).run(1.0).pop().unwrap();
    let applied = row.bodies[RAGDOLL.find_body("left_upper_arm").unwrap()].torque.length();
    let weight = weight_of(&["left_upper_arm", "left_lower_arm", "left_hand"]);
    assert!((applied / weight - 1.0).abs() < 0.1, "{applied} against {weight}");
}

#[test]
fn cap_just_above_a_forearms_weight_holds_it_and_one_below_gives_way() {
    let elbow = RAGDOLL.find_body("left_lower_arm").unwrap();
    for (share, holds) in [(2.0, true), (0.5, false)] {
        let mut definition = RAGDOLL.definition().clone();
        let cap = share * weight_of(&["left_lower_arm", "left_hand"]);
        definition.bodies[elbow].joint.as_mut().unwrap().torque = cap;
        let rig = Arc::new(RagdollRig::compile(&RIG, &definition).unwrap());
        let rows = Stage::new(&rig, None).run(1.5);
        assert!(rows.iter().all(|row| row.bodies[elbow].torque.abs().max_element() <= cap * 1.001));
        let error = rows.last().unwrap().bodies[elbow].error.to_degrees();
        assert!(if holds { error < 3.0 } else { error > 15.0 }, "{error} at {share}");
    }
}

#[test]
fn overwritten_velocities_follow_a_walk_and_get_up() {
    let (mut stage, mut settings) = (Stage::playing("walk"), Settings::default());
    settings.drive = Drive::Velocities;
    stage.bodies = RagdollBodies::new(settings);
    let error = worst_error(&stage.run(2.0));
    assert!(error < 6.0, "{error}");
    stage.ragdoll.knock_down();
    assert!(stage.run_until(RagdollState::Normal).iter().any(|row| row.pelvis.y < 0.5));
    assert!(worst_error(&stage.run(1.0)[30..]) < 6.0);
}

#[test]
fn shoved_character_steps_the_way_that_it_was_pushed_and_stands_again() {
    for direction in [Vec3::X, Vec3::NEG_Z] {
        let mut stage = Stage::playing("idle");
        stage.run(0.2);
        stage.hit("chest", direction * 150.0, Impact::SHOVE);
        let rows = stage.run_until(RagdollState::Normal);
        assert!(rows.iter().all(|row| !row.state.is_limp() && row.pelvis.y > 0.6));
        assert!(stage.ragdoll.steps_taken() >= 2);
        let travel = stage.place.translation;
        assert!(
            travel.dot(direction) > 0.3 && travel.reject_from(direction).length() < 0.2,
            "{travel}"
        );
        assert!(worst_error(&stage.run(1.5)[60..]) < 2.5);
    }
}

#[test]
fn stagger_under_a_walk_ends_once_the_push_is_spent() {
    let mut stage = Stage::playing("walk");
    stage.run(0.2);
    stage.hit("chest", Vec3::X * 100.0, Impact::SHOVE);
    let seconds = stage.run_until(RagdollState::Normal).len() as f32 * DT;
    assert!((0.4..2.0).contains(&seconds), "{seconds}");
}

#[test]
fn bodies_come_with_a_hit_and_go_again_without_a_pop() {
    let mut stage = Stage::playing("walk");
    stage.tune(r#"{"always_simulated": false}"#);
    stage.run(0.3);
    assert_eq!(stage.world.bodies.len(), 0);
    stage.hit("head", Vec3::Z * 0.01, Impact::SHOVE);
    let (mut physics, mut last) =
        (PhysicsPose::new(RIG.skeleton()), vec![Vec3::ZERO; RIG.skeleton().joint_count()]);
    let mut most_bodies = 0;
    for _ in 0..(1.5 / DT) as usize {
        stage.tick();
        most_bodies = most_bodies.max(stage.bodies.handles().len());
        let mut shown = stage.pose.clone();
        stage.ragdoll.write_pose(&mut physics).unwrap();
        physics.blend_into(&mut shown).unwrap();
        let (shown, animated) = (shown.to_character(), stage.pose.to_character());
        for ((shown, animated), last) in
            shown.matrices().iter().zip(animated.matrices()).zip(&mut last)
        {
            let offset = shown.translation - animated.translation;
            assert!(offset.distance(std::mem::replace(last, offset)) < 0.015);
        }
    }
    assert_eq!(
        (most_bodies, stage.world.bodies.len(), stage.world.impulse_joints.len()),
        (16, 0, 0)
    );
}
