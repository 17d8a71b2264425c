//! Clips that are kept in step.

use std::sync::Arc;

use anim_runtime::core::source::Marker;
use serde_json::{Value, json};

use crate::actor::*;

fn marked() -> Value {
    let markers = |left: f64, right: f64| json!({"markers": [{"name": "left", "time": left}, {"name": "right", "time": right}], "marker_events": true});
    json!({"a": markers(0.0, 0.5), "b": markers(1.5, 0.25)})
}

fn pair(root: Value) -> Actor {
    let graph = json!({"version": 2, "parameters": {"w": 0.5}, "clips": marked(),
        "nodes": {"root": root, "a": clip("a"), "b": clip("b")}});
    Actor::new([ramp("a", 1.0), ramp("b", 2.0)], graph)
}

fn space(sync: &str) -> Actor {
    pair(json!({"type": "blend1d", "parameter": "w", "sync": sync,
        "entries": [{"position": 0, "node": "a"}, {"position": 1, "node": "b"}]}))
}

fn times(actor: &Actor) -> [f64; 3] {
    [actor.playing("a").1, actor.playing("b").1, 0.0]
}

#[test]
fn by_time_clips_share_a_phase_at_the_mean_of_their_lengths() {
    let mut actor = space("time");
    near_vector(times(actor.step(0.3)), [0.2, 0.4, 0.0]);
    near_vector(times(actor.set("w", 0.25).step(0.25)), [0.4, 0.8, 0.0]);
    near(actor.set("w", 1.0).step(0.2).playing("b").1, 1.0);
    near(actor.set("w", 0.0).step(0.1).playing("a").1, 0.6);
}

/// From left to right takes 0.5 s and 0.75 s, and from right to left 0.5 s and 1.25 s.
#[test]
fn by_markers_clips_reach_each_marker_together() {
    let mut actor = space("markers");
    near_vector(times(actor.step(0.0)), [0.0, 1.5, 0.0]);
    assert_eq!(actor.events(), ["left"]);
    near_vector(times(actor.step(0.625 * 0.8)), [0.4, 0.1, 0.0]);
    near_vector(times(actor.step(0.625 * 0.2 + 0.875 * 0.5)), [0.75, 0.875, 0.0]);
    assert_eq!(actor.events(), ["right"]);
}

#[test]
fn a_group_fires_each_footstep_once_however_its_weights_move() {
    let (mut actor, mut random, mut fired) =
        (space("markers"), fastrand::Rng::with_seed(3), Vec::new());
    for _ in 0..600 {
        fired.extend(actor.set("w", 1.2 * random.f64() - 0.1).step(0.05).events());
    }
    assert!(fired.len() > 30);
    assert!(
        fired.iter().zip(["left", "right"].iter().cycle()).all(|(found, side)| found == side),
        "{fired:?}"
    );
}

#[test]
fn a_synced_transition_enters_at_the_old_phase_and_stays_in_step() {
    let machine = |duration: f64| {
        pair(json!({"type": "state_machine", "states": {"a": "a", "b": "b"},
        "transitions": [{"from": "a", "to": "b", "when": "w > 1", "duration": duration, "sync": "markers"}]}))
    };
    let mut cut = machine(0.0);
    near(cut.step(0.75).set("w", 2.0).step(0.1).playing("b").1, 0.875 + 0.1);
    near(cut.step(0.1).playing("b").1, 0.875 + 0.2);

    let mut faded = machine(1.0);
    faded.step(0.55).set("w", 2.0);
    for _ in 0..8 {
        let [a, b, _] = times(faded.step(0.05));
        near((b - 0.25) / 1.25, (a - 0.5) / 0.5);
    }
    let before = faded.steps(14, 0.05).playing("b").1;
    near(faded.step(0.05).playing("b").1, (before + 0.05) % 2.0);
}

/// The mannequin's cycles are made with the left foot landing at the start and the right halfway.
#[test]
fn foot_markers_are_detected_where_a_clip_has_none() {
    let mut source = anim_import::mannequin_source();
    source
        .clips
        .retain(|clip| ["walk", "jog", "walk_travel", "crouch_walk"].contains(&clip.name.as_str()));
    let known: Vec<(String, f64, Vec<Marker>)> = (source.clips.iter_mut())
        .map(|clip| {
            (clip.name.clone(), clip.duration, std::mem::take(&mut clip.annotations).markers)
        })
        .collect();
    let rig = Arc::new(anim_runtime::core::Rig::compile(source).unwrap());
    for (name, duration, markers) in known {
        let graph = json!({"version": 2, "clips": {&name: {"marker_events": true}}, "nodes": {"root": clip(&name)}});
        let mut actor = Actor::on(&rig, &graph);
        let names = actor.step(duration * 0.9999).events();
        assert_eq!(names.len(), 2, "{name}");
        for (side, fired) in names.iter().zip(actor.crowd.events()) {
            let made = markers.iter().find(|marker| marker.name == *side).unwrap().time;
            let apart = (f64::from(fired.event.time) - made) / duration;
            assert!((apart - apart.round()).abs() < 0.1, "{name}, {side}: {apart} of a cycle off");
        }
    }
}

#[test]
fn sync_over_nothing_that_can_follow_is_refused() {
    let graph = json!({"version": 2, "nodes": {"root": {"type": "sync", "input": "a"}, "a": animation("a")}});
    let message = compile(&rig([ramp("a", 1.0)]), &graph).unwrap_err().to_string();
    assert!(message.starts_with("$.nodes.root.input: nothing below it"), "{message}");
}

#[anim_testkit::corpus_test]
fn real_cycles_get_one_marker_for_each_foot_half_a_cycle_apart() {
    let Some(path) =
        anim_testkit::asset("humanoid/quaternius-ual/AnimationLibrary_Godot_Standard.gltf")
    else {
        return;
    };
    let rig = Arc::new(anim_import::load(&[path]).unwrap());
    for name in ["Walk_Loop", "Walk_Formal_Loop", "Jog_Fwd_Loop", "Sprint_Loop", "Crouch_Fwd_Loop"]
    {
        let duration = rig.clip(rig.find_clip(name).unwrap()).unwrap().duration();
        let graph = json!({"version": 2, "clips": {name: {"marker_events": true}}, "nodes": {"root": clip(name)}});
        let mut actor = Actor::on(&rig, &graph);
        let mut sides = actor.step(duration * 0.9999).events();
        sides.sort();
        assert_eq!(sides, ["left", "right"], "{name}");
        let [first, second] = [0, 1].map(|index| f64::from(actor.crowd.events()[index].event.time));
        assert!(((second - first) / duration - 0.5).abs() < 0.08, "{name}: {first} and {second} s");
    }
}
