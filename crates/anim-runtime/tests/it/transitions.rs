//! What shows while a machine goes from one state to the next.

use std::f64::consts::LN_2;

use anim_runtime::Outputs;
use anim_runtime::core::glam::Vec3;
use anim_runtime::core::source::SourceClip;
use serde_json::{Value, json};

use crate::actor::*;

/// Goes to clip `p` of three in this way.
fn graph(way: &Value) -> Value {
    let transitions = ["a", "b", "c"].iter().enumerate().map(|(index, to)| {
        let mut transition = way.clone();
        (transition["from"], transition["to"]) = (json!("*"), json!(to));
        transition["when"] = json!(format!("p == {index}"));
        transition
    });
    json!({"version": 2, "parameters": {"p": {"type": "int"}}, "root_motion": {"joint": "root"}, "nodes": {
        "root": {"type": "state_machine", "states": {"a": "a", "b": "b", "c": "c"}, "transitions": transitions.collect::<Vec<_>>()},
        "a": clip("a"), "b": clip("b"), "c": clip("c"),
    }})
}

fn from(first: SourceClip, way: Value) -> Actor {
    let mut actor = Actor::new([first, still("b", 10.0), still("c", -10.0)], graph(&way));
    actor.step(0.5);
    actor
}

#[test]
fn a_cross_fade_follows_its_easing() {
    for (easing, x) in [("linear", 2.5), ("smooth", 1.5625), ("in", 0.625), ("out", 4.375)] {
        let mut actor = from(still("a", 0.0), json!({"duration": 1, "easing": easing}));
        near(actor.set("p", 1.0).step(0.25).x(), x);
        assert_eq!(actor.step(0.75).x(), 10.0);
    }
}

#[test]
fn the_old_state_plays_on_in_a_cross_fade_and_its_events_say_that_it_fades() {
    let mut actor = from(
        with_events(ramp("a", 1.0), &[("e", 0.7)]),
        json!({"duration": 1, "easing": "linear"}),
    );
    near(actor.set("p", 1.0).step(0.25).x(), 0.75 * 0.75 + 2.5);
    let event = actor.crowd.events()[0].event;
    assert_eq!((event.weight, event.fading), (0.75, true));
}

#[test]
fn case_19_an_interrupted_fade_goes_on_from_the_pose_that_showed() {
    let mut actor = from(still("a", 0.0), json!({"duration": 1, "easing": "linear"}));
    near(actor.set("p", 1.0).step(0.5).x(), 5.0);
    near(actor.set("p", 2.0).step(0.0).x(), 5.0);
    near(actor.step(0.2).x(), 2.0);
    assert_eq!(actor.step(0.8).x(), -10.0);
}

#[test]
fn case_19_interrupting_every_frame_neither_pops_nor_grows() {
    for way in [
        json!({"duration": 1, "easing": "linear"}),
        json!({"half_life": 0.3}),
        json!({"blend": "dead_blend", "duration": 1}),
    ] {
        let (mut actor, mut random, mut bytes) =
            (from(still("a", 0.0), way), fastrand::Rng::with_seed(19), Vec::new());
        let (mut last, mut state, mut sizes) = (actor.x(), 0, Vec::new());
        for _ in 0..500 {
            state = (state + random.u8(1..3)) % 3;
            let x = actor.set("p", state.into()).step(0.01).x();
            // The 20 between the furthest states takes about a second.
            assert!((x - last).abs() <= 0.4 && x.abs() <= 10.0, "from {last} to {x}");
            actor.crowd.save(&mut bytes);
            (last, _) = (x, sizes.push(bytes.len()));
        }
        assert!(sizes[20..].iter().max() <= sizes[..20].iter().max());
    }
}

#[test]
fn an_inertialized_offset_decays_as_a_critically_damped_spring() {
    for parts in [1, 7] {
        let mut first = still("a", 11.0);
        first.tracks.extend(turned("", LEFT, Vec3::Z, 100.0).tracks);
        let mut actor = from(first, json!({"half_life": 0.1}));
        actor.set("p", 1.0);
        for (dt, share) in [(0.1, 0.5966), (0.1, 0.2358), (0.1, 0.0806), (0.2, 0.0077)] {
            within(actor.steps(parts, dt / parts as f64).x(), 10.0 + share, 1e-4);
            near_turn(actor.pose().rotation(LEFT), turn(Vec3::Z, 100.0 * share as f32));
        }
        assert_eq!(actor.step(1.0).x(), 10.0);
    }
}

#[test]
fn an_inertialization_keeps_the_old_velocity() {
    let mut actor = from(ramp("a", 1.0), json!({"half_life": 0.1}));
    let (offset, rate) = (0.5 - 10.0, 2.0 * LN_2 / 0.1);
    let expected = 10.0 + libm::exp(-rate * 0.1) * (offset + (1.0 + offset * rate) * 0.1);
    near(actor.set("p", 1.0).step(0.1).x(), expected);
}

#[test]
fn a_half_life_of_zero_is_a_cut_and_so_is_a_switch_before_any_pose() {
    assert_eq!(from(still("a", 0.0), json!({"half_life": 0})).set("p", 1.0).step(0.01).x(), 10.0);
    let clips = [still("a", 0.0), still("b", 10.0), still("c", -10.0)];
    assert_eq!(
        Actor::new(clips, graph(&json!({"half_life": 1}))).set("p", 2.0).step(0.01).x(),
        -10.0
    );
}

#[test]
fn a_dead_blend_lets_the_old_pose_drift_to_a_stop() {
    let way = json!({"blend": "dead_blend", "duration": 0.4, "half_life": 0.1, "easing": "linear"});
    let drifted = 0.5 + 0.5 * 0.1 / LN_2;
    near(from(ramp("a", 1.0), way).set("p", 1.0).step(0.1).x(), 0.75 * drifted + 2.5);
}

#[test]
fn an_inertialization_lets_the_roots_speed_halve_with_each_half_life() {
    let mut actor = from(travel("a", 1.0, Vec3::Z * 2.0), json!({"half_life": 0.1}));
    near(actor.set("p", 1.0).step(0.1).motion().translation.z, 2.0 * 0.5 * 0.1 / LN_2);
}

#[test]
fn a_layer_above_the_machine_does_not_count_twice_at_a_switch() {
    let mut graph = graph(&json!({"half_life": 0.1}));
    graph["nodes"]["top"] = json!({"type": "additive", "base": "root", "additive": "b"});
    graph["output"] = json!("top");
    let mut actor = Actor::new([still("a", 1.0), still("b", 10.0), still("c", 0.0)], graph);
    near(actor.step(0.1).set("p", 2.0).step(0.1).x(), 10.5966);
}

#[test]
fn the_offset_is_from_the_pose_that_showed_although_parameters_changed_with_the_switch() {
    let mut graph = graph(&json!({"half_life": 0.1}));
    graph["nodes"]["root"]["states"]["a"] = json!("mix");
    graph["nodes"]["mix"] = json!({"type": "blend", "base": "a", "input": "b", "weight": "p"});
    let mut actor = Actor::new([still("a", 1.0), still("b", 10.0), still("c", 0.0)], graph);
    near(actor.step(0.1).set("p", 2.0).step(0.1).x(), 0.5966);
}

#[test]
fn a_switch_in_an_update_without_outputs_is_inertialized_all_the_same() {
    let mut actor = from(still("a", 11.0), json!({"half_life": 0.1}));
    actor.set("p", 1.0).crowd.update(0.1, Outputs::new()).unwrap();
    near(actor.step(0.1).x(), 10.2358);
}
