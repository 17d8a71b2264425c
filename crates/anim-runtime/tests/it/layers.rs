//! Layers, slots, mirrors, spaces, sub-graphs, clip sets and host poses.

use anim_runtime::core::glam::{Quat, Vec3};
use anim_runtime::core::source::{SourceClip, SourceJoint};
use anim_runtime::core::{BonePose, ChannelSet, ClipId, Transform};
use anim_runtime::graph::{Placement, Shot};
use serde_json::{Value, json};

use crate::actor::*;

fn over(root: Value, clips: [SourceClip; 2]) -> Actor {
    let graph = json!({"version": 2, "nodes": {"root": root, "a": clip("a"), "b": clip("b")}});
    let mut actor = Actor::new(clips, graph);
    actor.step(0.0);
    actor
}

fn all_at(name: &str, y: f32) -> SourceClip {
    let tracks =
        [BODY, LEFT, RIGHT].into_iter().flat_map(|joint| moved("", joint, Vec3::Y * y).tracks);
    SourceClip::new(name, tracks.collect())
}

fn model_turn(actor: &Actor, joint: anim_runtime::core::JointId) -> Quat {
    Quat::from_mat3(&actor.pose().model_matrix(joint).matrix3)
}

#[test]
fn a_layers_weight_and_its_masks_multiply() {
    let layer = json!({"type": "layer", "base": "a", "input": "b", "weight": 0.5,
        "mask": {"subtrees": {"hand.L": 1, "body": 0.5}, "joints": {"hand.R": 0}}});
    let pose = over(layer, [all_at("a", 1.0), all_at("b", 9.0)]).pose();
    assert_eq!([BODY, LEFT, RIGHT].map(|joint| pose.translation(joint).y), [3.0, 5.0, 1.0]);
}

#[test]
fn an_additive_layer_adds_its_difference_from_the_reference() {
    let graph = json!({"version": 2, "nodes": {
        "root": {"type": "layer", "mode": "additive", "base": "a", "input": "b", "reference": "first", "weight": 2},
        "first": {"type": "clip", "clip": "b", "speed": 0, "offset": 0.25}, "a": clip("a"), "b": clip("b"),
    }});
    near(Actor::new([still("a", 5.0), ramp("b", 1.0)], graph).step(0.75).x(), 6.0);
}

#[test]
fn a_layer_in_character_space_keeps_its_direction_whatever_the_base_does_above_it() {
    let clips = || [turned("a", BODY, Vec3::Y, 40.0), turned("b", LEFT, Vec3::Z, 30.0)];
    let layer = |space: &str| json!({"type": "layer", "base": "a", "input": "b", "space": space, "mask": {"joints": {"hand.L": 1}}});
    near_turn(model_turn(&over(layer("character"), clips()), LEFT), turn(Vec3::Z, 30.0));
    near_turn(
        model_turn(&over(layer("bone"), clips()), LEFT),
        turn(Vec3::Y, 40.0) * turn(Vec3::Z, 30.0),
    );
}

#[test]
fn a_rotation_is_about_the_axes_of_its_inputs_space() {
    let (body, world, by) = (turn(Vec3::Y, 40.0), turn(Vec3::X, 70.0), turn(Vec3::Z, 30.0));
    for (space, expected) in [
        ("to_bone", body * by),
        ("to_character", by * body),
        ("to_global", world.inverse() * by * world * body),
    ] {
        let graph = json!({"version": 2, "nodes": {
            "a": clip("a"), "there": {"type": space, "input": "a"},
            "turned": {"type": "rotate", "input": "there", "joint": "hand.L", "rotation": by.to_array()},
            "root": {"type": "to_bone", "input": "turned"},
        }});
        let mut actor = Actor::new([turned("a", BODY, Vec3::Y, 40.0)], graph);
        actor
            .crowd
            .set_placement(actor.id, Placement { rotation: world, ..Placement::IDENTITY })
            .unwrap();
        near_turn(model_turn(actor.step(0.0), LEFT), expected);
    }
}

#[test]
fn extend_skeleton_owns_what_its_input_lacks() {
    let clips = || [still("a", 1.0), still("b", 0.0)];
    let owned = |actor: Actor| actor.crowd.ownership(actor.id).unwrap().joints;
    assert_eq!(
        owned(over(json!({"type": "to_bone", "input": "a"}), clips()))[LEFT.index()],
        ChannelSet::NONE
    );
    assert_eq!(
        owned(over(json!({"type": "extend_skeleton", "input": "a"}), clips())),
        [ChannelSet::ALL; 4]
    );
}

#[test]
fn a_mirror_swaps_the_pose_the_travel_and_the_events() {
    let mut reach = with_events(
        travel("a", 1.0, Vec3::new(2.0, 0.0, 4.0)),
        &[("step_left", 0.1), ("step_right", 0.9)],
    );
    reach.tracks.extend(moved("", LEFT, Vec3::new(1.0, 2.0, 3.0)).tracks);
    reach.tracks.extend(turned("", BODY, Vec3::Z, 30.0).tracks);
    let graph = json!({"version": 2, "root_motion": true, "parameters": {"flip": true},
        "nodes": {"root": {"type": "mirror", "input": "a", "when": "flip"}, "a": clip("a")}});
    let mut actor = Actor::new([reach], graph);
    near_vector(actor.step(0.5).position(), [-1.0, 0.0, 2.0]);
    assert_eq!(actor.events(), ["step_right"]);
    near_vector(actor.pose().translation(RIGHT), [-1.0, 2.0, 3.0]);
    near_vector(actor.pose().translation(LEFT), [1.0, 0.0, 0.0]);
    near_turn(actor.pose().rotation(BODY), turn(Vec3::Z, -30.0));
    near_vector(actor.set("flip", 0.0).step(0.1).pose().translation(LEFT), [1.0, 2.0, 3.0]);
}

fn slot() -> Actor {
    let mut shot = with_events(still("b", 8.0), &[("start", 0.0), ("end", 1.0)]);
    shot.duration = 1.0;
    let graph = json!({"version": 2, "nodes": {"root": {"type": "slot", "input": "a", "name": "top"}, "a": clip("a")}});
    let mut actor = Actor::new([still("a", 0.0), shot, still("c", -8.0)], graph);
    actor.step(0.1);
    actor
}

fn play(actor: &mut Actor, clip: u32, looping: bool) -> &mut Actor {
    let mut shot = Shot::new(ClipId(clip));
    (shot.fade_in, shot.fade_out, shot.looping) = (0.2, 0.4, looping);
    actor.crowd.play(actor.id, actor.graph().find_slot("top").unwrap(), &shot).unwrap();
    actor
}

#[test]
fn a_shot_fades_in_plays_once_and_fades_out_by_its_end() {
    let mut actor = slot();
    play(&mut actor, 1, false);
    let mut fired = Vec::new();
    for (dt, x) in [(0.1, 4.0), (0.4, 8.0), (0.3, 4.0), (0.3, 0.0), (1.0, 0.0)] {
        near(actor.step(dt).x(), x);
        fired.extend(actor.events());
    }
    assert_eq!(fired, ["start", "end"]);
}

#[test]
fn a_shot_fades_from_the_one_before_and_a_loop_lasts_until_it_is_stopped() {
    let mut actor = slot();
    near(play(&mut actor, 1, true).step(5.0).x(), 8.0);
    near(play(&mut actor, 2, true).step(0.1).x(), 0.0);
    near(actor.step(5.0).x(), -8.0);
    actor.crowd.stop(actor.id, actor.graph().find_slot("top").unwrap(), 1.0).unwrap();
    near(actor.step(0.5).x(), -4.0);
    assert_eq!(actor.step(0.5).x(), 0.0);
}

#[test]
fn each_use_of_a_sub_graph_has_its_own_inputs_parameters_and_state() {
    let graph = json!({"version": 2, "parameters": {"fast": 3},
        "graphs": {"plus": {"version": 2, "parameters": {"rate": 1}, "nodes": {
            "root": {"type": "additive", "base": "below", "additive": "own"},
            "below": {"type": "input"}, "own": {"type": "clip", "clip": "ramp", "speed": "rate"}}}},
        "nodes": {
            "root": {"type": "graph", "graph": "plus", "inputs": {"below": "inner"}, "parameters": {"rate": "fast * 2"}},
            "inner": {"type": "graph", "graph": "plus", "inputs": {"below": "a"}},
            "a": clip("a"),
    }});
    let mut actor = Actor::new([still("a", 5.0), ramp("ramp", 4.0)], graph);
    near(actor.step(0.1).x(), 5.0 + 0.1 + 0.6);
    near(actor.set("rate", 2.0).set("fast", 0.0).step(0.1).x(), 5.0 + 0.3 + 0.6);
    near(actor.playing("inner/own").1, 0.3);
}

#[test]
fn a_clip_set_binds_one_graph_to_a_rig_with_other_names() {
    let graph = json!({"version": 2, "clips": {"go": "walk"}, "clip_set": "robot",
        "clip_sets": {"robot": {"clips": {"go": "roll"}, "joints": {"body": "chassis"}}},
        "nodes": {"root": {"type": "mask", "node": "go", "names": ["body"], "weight": 0.5}, "go": clip("go")}});
    let joints = [
        SourceJoint::new("base", None, Transform::IDENTITY),
        SourceJoint::new("chassis", Some(0), Transform::IDENTITY),
    ];
    near(
        Actor::on(&rig_of(&joints, [still("walk", 1.0), still("roll", 6.0)]), &graph).step(0.0).x(),
        3.0,
    );
}

#[test]
fn a_host_pose_shows_from_when_it_is_set_until_it_is_cleared() {
    let mut actor = over(
        json!({"type": "host_pose", "name": "vr", "fallback": "a"}),
        [still("a", 1.0), still("b", 0.0)],
    );
    let (input, mut pose) =
        (actor.graph().find_host_pose("vr").unwrap(), BonePose::rest(actor.graph().skeleton()));
    pose.set_translation(BODY, Vec3::X * 7.0);
    actor.crowd.set_host_pose(actor.id, input, Some(&pose)).unwrap();
    assert_eq!(actor.steps(3, 0.1).x(), 7.0);

    pose.set_translation(LEFT, Vec3::NAN);
    let message = actor.crowd.set_host_pose(actor.id, input, Some(&pose)).unwrap_err().to_string();
    assert!(message.contains("hand.L"), "{message}");
    assert_eq!(actor.step(0.1).x(), 7.0);

    actor.crowd.set_host_pose(actor.id, input, None).unwrap();
    assert_eq!(actor.step(0.1).x(), 1.0);
}
