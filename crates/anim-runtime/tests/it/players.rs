//! `clip` nodes and their clocks.

use anim_runtime::core::glam::{DVec3, Vec3};
use anim_runtime::core::source::{Keys, SourceClip, Track};
use serde_json::{Value, json};

use crate::actor::*;

fn player(fields: Value) -> Actor {
    let mut node = clip("a");
    node.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let graph = json!({"version": 2, "parameters": {"speed": 1}, "nodes": {"root": node}});
    Actor::new([ramp("a", 1.0)], graph)
}

#[test]
fn each_mode_treats_the_end_in_its_own_way() {
    for (mode, expected) in [("loop", 0.25), ("hold", 1.0), ("once", 0.0), ("ping_pong", 0.75)] {
        let mut actor = player(json!({"mode": mode}));
        near(actor.step(0.5).x(), 0.5);
        near(actor.step(0.75).x(), expected);
    }
}

#[test]
fn a_trimmed_range_loops_within_itself_in_both_directions() {
    near(player(json!({"start": 0.2, "end": 0.6})).step(0.5).x(), 0.3);
    near(player(json!({"start": 0.2, "end": 0.6, "reverse": true})).step(0.5).x(), 0.5);
    near(player(json!({"start": 0.2, "end": 0.6, "offset": 0.1})).step(0.0).x(), 0.3);
}

#[test]
fn a_change_of_speed_does_not_jump() {
    let mut actor = player(json!({"speed": "speed"}));
    near(actor.step(0.4).set("speed", 3.0).step(0.1).x(), 0.7);
    near(actor.set("speed", 0.0).step(5.0).x(), 0.7);
}

#[test]
fn a_held_clip_comes_back_from_its_end_at_once() {
    let mut actor = player(json!({"mode": "hold", "speed": "speed"}));
    near(actor.step(9.0).set("speed", -1.0).step(0.25).x(), 0.75);
}

#[test]
fn a_seek_goes_back_into_a_clip_that_has_ended() {
    near(player(json!({"mode": "hold"})).step(9.0).seek(0.3).step(0.1).x(), 0.4);
}

#[test]
fn a_player_at_weight_zero_keeps_time() {
    let graph = json!({"version": 2, "parameters": {"w": 0}, "nodes": {
        "root": {"type": "blend", "base": "b", "input": "a", "weight": "w"}, "a": clip("a"), "b": clip("b"),
    }});
    let mut actor =
        Actor::new([with_events(ramp("a", 1.0), &[("e", 0.1)]), still("b", 0.0)], graph);
    assert!(actor.step(0.5).events().is_empty());
    near(actor.set("w", 1.0).step(0.1).x(), 0.6);
}

#[test]
fn a_clock_at_ten_days_still_steps_evenly() {
    for node in [clip("a"), animation("a")] {
        let mut actor = Actor::new([ramp("a", 1.0)], only(node));
        actor.step(864_000.0);
        (1..30).for_each(|frame| near(actor.step(1.0 / 60.0).x(), f64::from(frame) / 60.0));
    }
}

#[test]
fn case_08_a_loop_turns_three_degrees_at_each_step_across_its_seam() {
    let keys = Keys::linear((0..=30).map(|i| (i as f32 / 30.0, turn(Vec3::Y, 12.0 * i as f32))));
    let spin = SourceClip::new("a", vec![Track::Rotation(BODY, keys)]);
    let mut actor = Actor::new([spin], only(clip("a")));
    for frame in 1..=250 {
        let rotation = actor.step(1.0 / 120.0).pose().rotation(BODY);
        near_turn(rotation, turn(Vec3::Y, 3.0 * frame as f32));
    }
}

#[test]
fn case_10_a_clip_of_no_length_holds_its_pose_alone_and_in_a_synced_blend() {
    let synced = |mode: &str| json!({"type": "blend", "base": "a", "input": "b", "weight": 0.5, "sync": mode});
    let phased = json!({"type": "animation", "animation": "a", "time": "phase"});
    for (root, x) in
        [(clip("a"), 4.0), (phased, 4.0), (synced("time"), 2.25), (synced("markers"), 2.25)]
    {
        let graph = json!({"version": 2, "root_motion": {"joint": "root"},
            "nodes": {"root": root, "a": clip("a"), "b": clip("b")}});
        let mut actor = Actor::new([still("a", 4.0), ramp("b", 1.0)], graph);
        near(actor.steps(30, 1.0 / 60.0).x(), x);
        near(actor.crowd.time(actor.id).unwrap(), 0.5);
        assert_eq!(actor.position(), DVec3::ZERO);
    }
}

#[test]
fn case_11_a_negative_speed_wraps_backwards_and_fires_in_that_order() {
    let clips = || [with_events(ramp("a", 1.0), &[("early", 0.05), ("late", 0.9)])];
    let mut by_node =
        Actor::new(clips(), only(json!({"type": "clip", "clip": "a", "offset": 0.1, "speed": -1})));
    let mut by_character = Actor::new(clips(), only(clip("a")));
    by_character.crowd.set_speed(by_character.id, -1.0).unwrap();
    by_character.seek(0.1);
    for actor in [&mut by_node, &mut by_character] {
        near(actor.step(0.3).x(), 0.8);
        assert_eq!(actor.events(), ["early", "late"]);
    }
}

#[test]
fn case_12_ping_pong_keeps_its_direction() {
    let graph = json!({"version": 2, "root_motion": true, "parameters": {"speed": 1},
        "nodes": {"root": {"type": "clip", "clip": "a", "mode": "ping_pong", "speed": "speed"}}});
    let start = || Actor::new([travel("a", 1.0, Vec3::Z)], graph.clone());
    let mut actor = start();
    near(actor.step(1.5).playing("root").1, 0.5);
    near_vector(actor.position(), [0.0, 0.0, 0.5]);
    near(actor.step(0.1).playing("root").1, 0.4);

    let mut actor = start();
    near(actor.step(0.3).set("speed", -1.0).step(0.1).playing("root").1, 0.2);
    near_vector(actor.motion().translation, [0.0, 0.0, -0.1]);
}

#[test]
fn a_range_past_the_clip_is_refused() {
    let graph = only(json!({"type": "clip", "clip": "a", "end": 1.5}));
    let message = compile(&rig([ramp("a", 1.0)]), &graph).unwrap_err().to_string();
    assert!(message.starts_with("$.nodes.root.end: 1.5 s is past"), "{message}");
}
