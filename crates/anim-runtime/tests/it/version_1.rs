//! What the nodes of version 1 give, by the format's own test vectors and rules.

use anim_runtime::core::glam::Vec3;
use anim_runtime::core::source::{Keys, SourceClip, SourceJoint, Track};
use anim_runtime::core::{BonePose, ChannelSet, PoseDelta, Transform};
use serde_json::{Value, json};

use crate::actor::*;

fn timed(seconds: f32, node: Value) -> Actor {
    Actor::new([ramp("a", seconds)], json!({"nodes": {"root": node}}))
}

#[test]
fn phase_time_counts_cycles() {
    let node =
        json!({"type": "animation", "animation": "a", "time": "PHASE", "speed": 2, "offset": 0.25});
    near(timed(2.0, node).step(1.3).x(), 1.7);
}

#[test]
fn loop_time_wraps_a_negative_speed_into_the_clip() {
    near(
        timed(1.0, json!({"type": "Animation", "animation": "a", "speed": -1})).step(0.25).x(),
        0.75,
    );
}

#[test]
fn a_loops_duration_cuts_the_cycle_and_does_not_stretch_the_clip() {
    for (duration, looping, seconds, expected) in [
        (0.4, true, 1.0, 0.2),
        (2.5, true, 4.2, 0.7),
        (2.5, false, 4.2, 1.0),
        (2.5, false, 5.5, 0.5),
    ] {
        let node =
            json!({"type": "animation", "animation": "a", "duration": duration, "loop": looping});
        near(timed(1.0, node).step(seconds).x(), expected);
    }
}

#[test]
fn absolute_time_is_clamped_unless_the_node_loops() {
    let node = |looping: Value| json!({"type": "animation", "animation": "a", "time": "absolute", "offset": -0.5, "loop": looping});
    near(timed(1.0, node(Value::Null)).step(0.25).x(), 0.0);
    near(timed(1.0, node(Value::Null)).step(1.75).x(), 1.0);
    near(timed(1.0, node(json!(true))).step(1.75).x(), 0.25);
}

#[test]
fn blend_turns_by_nlerp_and_its_parameter_replaces_the_constant() {
    let graph = json!({"nodes": {
        "root": {"type": "blend", "base": "a", "input": "b", "weight": 0.9, "weightParameter": "w"},
        "a": animation("a"), "b": animation("b"),
    }});
    let mut actor =
        Actor::new([turned("a", BODY, Vec3::Y, 0.0), turned("b", BODY, Vec3::Y, 90.0)], graph);
    near_turn(actor.step(0.1).pose().rotation(BODY), turn(Vec3::Y, 0.0));
    near_turn(actor.set("w", 0.25).step(0.1).pose().rotation(BODY), turn(Vec3::Y, 21.598));
    near_turn(actor.set("w", 7.0).step(0.1).pose().rotation(BODY), turn(Vec3::Y, 90.0));
}

#[test]
fn additive_adds_the_layers_difference_from_the_bind_pose() {
    let bind = Transform { rotation: turn(Vec3::Y, 10.0), ..Transform::IDENTITY };
    let posed = |name: &str, degrees: f32, scale: f32| {
        let rotation = Track::Rotation(ROOT, Keys::constant(turn(Vec3::Y, degrees)));
        SourceClip::new(
            name,
            vec![rotation, Track::Scale(ROOT, Keys::constant(Vec3::splat(scale)))],
        )
    };
    let rig = rig_of(
        &[SourceJoint::new("root", None, bind)],
        [posed("a", 30.0, 2.0), posed("b", 50.0, 3.0)],
    );
    let graph = json!({"nodes": {
        "root": {"type": "additive", "base": "a", "additive": "b", "weight": 0.5},
        "a": animation("a"), "b": animation("b"),
    }});
    let pose = Actor::on(&rig, &graph).step(0.0).pose();
    near_turn(pose.rotation(ROOT), turn(Vec3::Y, 50.0));
    near(pose.scale(ROOT).x, 4.0);
}

#[test]
fn an_additive_weight_is_not_clamped() {
    let graph = json!({"nodes": {
        "root": {"type": "additive", "base": "a", "additive": "b", "weightParameter": "w"},
        "a": animation("a"), "b": animation("b"),
    }});
    let mut actor = Actor::new([still("a", 1.0), still("b", 2.0)], graph);
    near(actor.set("w", 3.0).step(0.0).x(), 7.0);
    near(actor.set("w", -1.0).step(0.0).x(), -1.0);
}

fn hermite(kind: &str, duration: Value) -> Actor {
    let end = |name: &str, x: f32, degrees: f32| {
        let mut clip = still(name, x);
        clip.tracks.extend(turned("", BODY, Vec3::Y, degrees).tracks);
        clip
    };
    let graph = json!({"parameters": {"t": 0.25}, "nodes": {
        "root": {"type": kind, "from": "a", "to": "b", "fromVelocity": "v0", "toVelocity": "v1",
                 "duration": duration, "phaseParameter": "t"},
        "v0": {"type": "velocity_input", "input": "start"},
        "v1": {"type": "velocity_input", "key": "end"},
        "a": animation("a"), "b": animation("b"),
    }});
    Actor::new([end("a", 0.0, 0.0), end("b", 10.0, 90.0)], graph)
}

fn set_velocity(actor: &mut Actor, key: &str, linear: Vec3, angular: Vec3) {
    let mut velocity = PoseDelta::zero(actor.graph().skeleton());
    velocity.set_joint(BODY, linear, angular, Vec3::ZERO);
    let input = actor.graph().find_velocity(key).unwrap();
    actor.crowd.set_velocity(actor.id, input, Some(&velocity)).unwrap();
}

#[test]
fn hermite_follows_its_velocities_until_they_are_cleared() {
    for kind in ["hermite", "transition"] {
        let mut actor = hermite(kind, json!(0.25));
        near_turn(actor.step(0.1).pose().rotation(BODY), turn(Vec3::Y, 13.2091));

        set_velocity(&mut actor, "start", Vec3::X * 8.0, Vec3::Y * 1.5);
        near(actor.step(0.1).seek(5.0).step(0.1).x(), 1.84375);
        near_turn(actor.pose().rotation(BODY), turn(Vec3::Y, 16.3230));

        // h11 is -3/64 at a quarter.
        set_velocity(&mut actor, "end", Vec3::X * 64.0, Vec3::ZERO);
        near(actor.step(0.1).x(), 1.84375 - 0.75);

        actor.crowd.clear_velocities(actor.id).unwrap();
        near(actor.step(0.1).x(), 1.5625);
        assert_eq!(actor.set("t", -1.0).step(0.1).x(), 0.0);
        assert_eq!(actor.set("t", 2.0).step(0.1).x(), 10.0);
    }
}

#[test]
fn a_hermite_without_a_duration_gives_its_end() {
    assert_eq!(hermite("hermite", Value::Null).step(0.1).x(), 10.0);
}

#[test]
fn a_velocity_belongs_to_one_character() {
    let mut actor = hermite("hermite", json!(0.25));
    set_velocity(&mut actor, "start", Vec3::X * 8.0, Vec3::ZERO);
    actor.crowd.despawn(actor.id).unwrap();
    actor.id = actor.crowd.spawn().unwrap();
    near(actor.step(0.1).x(), 1.5625);
}

fn masked(root: Value, mask: Value) -> Actor {
    let both = |name: &str, y: f32| {
        let mut clip = moved(name, LEFT, Vec3::new(1.0, y, 0.0));
        clip.tracks.extend(moved("", RIGHT, Vec3::new(-1.0, y, 0.0)).tracks);
        clip
    };
    let graph = json!({"nodes": {
        "root": root, "m": mask, "a": animation("a"), "b": animation("b"), "c": animation("c"),
    }});
    let mut actor = Actor::new([both("a", 2.0), both("b", 6.0), still("c", 1.0)], graph);
    actor.step(0.0);
    actor
}

fn heights(actor: &Actor) -> [f32; 2] {
    [LEFT, RIGHT].map(|joint| actor.pose().translation(joint).y)
}

#[test]
fn a_mask_named_by_a_blend_or_an_additive_scales_its_weight() {
    let mask =
        json!({"type": "mask", "node": "b", "weight": 0.5, "names": ["hand.L"], "indices": [2.0]});
    let blend = json!({"type": "blend", "base": "a", "input": "m", "weight": 0.5});
    assert_eq!(heights(&masked(blend, mask.clone())), [3.0, 2.0]);
    assert_eq!(
        heights(&masked(json!({"type": "additive", "base": "a", "additive": "m"}), mask)),
        [5.0, 2.0]
    );
}

#[test]
fn a_mask_anywhere_else_fades_to_the_bind_pose() {
    let mask = json!({"type": "mask", "node": "b", "weight": 0.5, "subtrees": ["hand.L"]});
    let actor = masked(json!({"type": "blend", "base": "m", "input": "a", "weight": 0}), mask);
    assert_eq!(heights(&actor), [3.0, 0.0]);
    let owned = actor.crowd.ownership(actor.id).unwrap().joints;
    assert_eq!(
        owned,
        [ChannelSet::NONE, ChannelSet::NONE, ChannelSet::TRANSLATION, ChannelSet::NONE]
    );
}

#[test]
fn a_selected_joint_that_the_input_lacks_is_unowned_and_the_host_keeps_it() {
    let mask = json!({"type": "mask", "node": "c", "names": ["hand.L"]});
    let actor = masked(json!({"type": "blend", "base": "a", "input": "m"}), mask);
    assert_eq!(heights(&actor), [0.0, 2.0]);

    let mut own = BonePose::rest(actor.graph().skeleton());
    for joint in [LEFT, RIGHT] {
        own.set_translation(joint, Vec3::splat(9.0));
        own.set_scale(joint, Vec3::splat(3.0));
    }
    actor.crowd.overlay_pose(actor.id, &mut own).unwrap();
    assert_eq!(own.translation(LEFT), Vec3::splat(9.0));
    assert_eq!(own.translation(RIGHT), Vec3::new(-1.0, 2.0, 0.0));
    assert_eq!(own.scale(RIGHT), Vec3::splat(3.0));
}

#[test]
fn case_07_a_missing_channel_takes_the_rest_pose_whatever_played_last() {
    let graph = json!({"nodes": {
        "root": {"type": "blend", "base": "a", "input": "b", "weightParameter": "w"},
        "a": animation("a"), "b": animation("b"),
    }});
    let mut actor = Actor::new([still("a", 5.0), moved("b", LEFT, Vec3::X * 3.0)], graph);
    for (weight, expected) in [(1.0, 3.0), (0.0, 1.0), (0.5, 2.0), (1.0, 3.0), (0.5, 2.0)] {
        assert_eq!(actor.set("w", weight).step(0.1).pose().translation(LEFT).x, expected);
    }
}

#[test]
fn a_node_that_is_used_twice_at_each_of_forty_levels_runs_once() {
    let mut nodes = json!({"n0": animation("a"), "b": animation("b")});
    for level in 1..=40 {
        let below = format!("n{}", level - 1);
        nodes[format!("n{level}")] =
            json!({"type": "blend", "base": below, "input": below, "weight": 0.5});
    }
    nodes["root"] = json!({"type": "additive", "base": "n40", "additive": "b"});
    let clips = [with_events(ramp("a", 1.0), &[("tick", 0.2)]), still("b", 2.0)];
    let mut actor = Actor::new(clips, json!({"nodes": nodes}));
    near(actor.step(0.3).x(), 2.3);
    assert_eq!(actor.events(), ["tick"]);
    near(actor.crowd.events()[0].event.weight, 1.0);
}

#[test]
fn what_the_rig_lacks_is_reported_when_the_graph_is_bound() {
    let rig = rig([still("walk", 0.0)]);
    let mask = |field: &str, target: Value| json!({"type": "mask", "node": "a", field: [target]});
    for (node, place, cause) in [
        (animation("wlak"), "$.nodes.root.animation", "walk"),
        (mask("names", json!("hand.l")), "$.nodes.root.names[0]", "hand.L"),
        (mask("subtrees", json!("bdy")), "$.nodes.root.subtrees[0]", "body"),
        (mask("indices", json!(4)), "$.nodes.root.indices[0]", "4"),
    ] {
        let graph = json!({"nodes": {"root": node, "a": animation("walk")}});
        let message = compile(&rig, &graph).unwrap_err().to_string();
        assert!(message.starts_with(place) && message.contains(cause), "{message}");
    }
}
