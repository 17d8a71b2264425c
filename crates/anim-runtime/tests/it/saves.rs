//! State outlives a change of graph or rig, in a saved game and in a crowd that lives.

use anim_runtime::core::Transform;
use anim_runtime::core::glam::Vec3;
use anim_runtime::core::source::SourceJoint;
use anim_runtime::graph::Shot;
use anim_runtime::limits::MAX_EARLIER_LAYOUTS;
use anim_runtime::{CrowdOptions, SnapshotForm};
use serde_json::{Value, json};

use crate::actor::*;
use crate::controller::{self, Frame, MANNEQUIN};

fn machine(way: Value) -> Value {
    let mut transition = way;
    (transition["from"], transition["to"], transition["when"]) =
        (json!("a"), json!("b"), json!("go>0"));
    json!({"version": 2, "parameters": {"go": 0}, "nodes": {
        "a": clip("low"), "b": clip("ramp"),
        "machine": {"type": "state_machine", "states": {"a": "a", "b": "b"}, "transitions": [transition]},
        "root": {"type": "slot", "input": "machine", "clips": ["high"]},
    }})
}

fn actor(graph: Value) -> Actor {
    Actor::new([still("low", -1.0), ramp("ramp", 4.0), still("high", 9.0)], graph)
}

/// A quarter of the way through a linear fade of 1 s, from -1 to the clip's time.
fn fading() -> Actor {
    let mut actor = actor(machine(json!({"duration": 1, "easing": "linear"})));
    near(actor.step(0.5).set("go", 1.0).step(0.25).x(), -0.75 + 0.25 * 0.25);
    actor
}

/// The character under another graph: out of a saved game, after a reload, and in another crowd.
fn carried(original: fn() -> Actor, make: impl Fn() -> Actor) -> [Actor; 3] {
    let (mut reloaded, [mut opened, mut joined], mut bytes) =
        (original(), [make(), make()], Vec::new());
    reloaded.crowd.save(&mut bytes);
    opened.crowd.restore(&bytes).unwrap();
    opened.id = reloaded.id;
    joined.crowd.despawn(joined.id).unwrap();
    joined.id = joined.crowd.spawn_from(&reloaded.crowd, reloaded.id).unwrap();
    reloaded.crowd.set_graph(&opened.graph()).unwrap();
    [opened, reloaded, joined]
}

#[test]
fn a_fade_goes_on_after_edits_of_text_durations_parameters_and_states() {
    let mut edited = machine(json!({"duration": 5}));
    edited["parameters"] = json!({"new": 3, "go": 0});
    edited["nodes"]["machine"]["transitions"][0]["when"] = "go > 0".into();
    edited["nodes"]["machine"]["states"] = json!({"first": "c", "b": "b", "a": "a"});
    edited["nodes"]["c"] = clip("high");
    for mut actor in carried(fading, || actor(edited.clone())) {
        assert_eq!(actor.crowd.dropped_state(), [""; 0]);
        near(actor.step(0.25).x(), -0.5 + 0.5 * 0.5);
        near(actor.step(0.75).x(), 1.25);
    }
}

#[test]
fn what_is_gone_is_dropped_and_named() {
    let edited =
        json!({"version": 2, "nodes": {"b": clip("ramp"), "root": {"type": "slot", "input": "b"}}});
    for mut actor in carried(fading, || actor(edited.clone())) {
        let dropped = actor.crowd.dropped_state().join("; ");
        assert!(
            ["\"go\"", "\"machine\"", "\"a\""].iter().all(|it| dropped.contains(it)),
            "{dropped}"
        );
        assert!(!dropped.contains("\"b\""), "{dropped}");
        near(actor.step(0.25).x(), 0.5);
    }
}

#[test]
fn a_slot_plays_on_when_the_rigs_clips_are_in_another_order() {
    let playing = || {
        let mut actor = actor(machine(json!({})));
        let (graph, mut shot) =
            (actor.graph(), Shot::new(actor.graph().rig().find_clip("high").unwrap()));
        shot.looping = true;
        actor.crowd.play(actor.id, graph.find_slot("root").unwrap(), &shot).unwrap();
        near(actor.steps(2, 0.25).x(), 9.0);
        actor
    };
    let reordered = || {
        Actor::new([still("high", 7.0), still("low", -1.0), ramp("ramp", 4.0)], machine(json!({})))
    };
    for mut actor in carried(playing, reordered) {
        near(actor.step(0.25).x(), 7.0);
    }
}

#[test]
fn an_inertialization_goes_on_in_a_skeleton_that_has_gained_a_joint() {
    fn switched() -> Actor {
        let mut actor = actor(machine(json!({"half_life": 0.5})));
        actor.step(0.5).set("go", 1.0).step(0.1);
        actor
    }
    let joints = [("root", None), ("body", Some(0)), ("tail", Some(1))];
    let joints = joints.map(|(name, parent)| SourceJoint::new(name, parent, Transform::IDENTITY));
    let rig = rig_of(&joints, [still("low", -1.0), ramp("ramp", 4.0), still("high", 9.0)]);
    let expected = switched().step(0.1).x();
    assert!(expected < -0.5);
    for mut actor in carried(switched, || Actor::on(&rig, &machine(json!({"half_life": 0.5})))) {
        near(actor.step(0.1).x(), expected.into());
        assert_eq!(actor.pose().translation(LEFT), Vec3::ZERO);
    }
}

#[test]
fn motion_matching_stays_in_its_clip_when_the_database_is_in_another_order() {
    fn matching(clips: [&str; 3]) -> Actor {
        let root = json!({"type": "motion_matching", "clips": clips, "velocity": [0, 0, 1.4]});
        Actor::on(&MANNEQUIN, &json!({"version": 2, "root_motion": true, "nodes": {"root": root}}))
    }
    fn walking() -> Actor {
        let mut actor = matching(["idle", "walk_travel", "jog_travel"]);
        actor.steps(50, 0.02);
        actor
    }
    let foot = MANNEQUIN.skeleton().find_joint("foot.L").unwrap();
    let expected = walking().step(0.02).pose().model_matrix(foot);
    for mut actor in carried(walking, || matching(["jog_travel", "idle", "walk_travel"])) {
        assert!(actor.step(0.02).pose().model_matrix(foot).abs_diff_eq(expected, 1e-5));
    }
}

#[test]
fn a_graph_that_replaces_itself_in_every_frame_changes_no_bit() {
    let [mut left, mut reloaded] = [(); 2].map(|()| controller::crowd(12, CrowdOptions::default()));
    let graphs = [(); 2].map(|()| controller::graph());
    for number in 0..150 {
        let expected = Frame::run(&mut left, number);
        assert!(Frame::run(&mut reloaded, number) == expected, "frame {number}");
        reloaded.set_graph(&graphs[number as usize % 2]).unwrap();
        assert_eq!(reloaded.events(), left.events());
        assert!(left.ids().all(|id| reloaded.root_motion(id) == left.root_motion(id)));
    }
}

#[test]
fn a_lean_snapshot_is_no_larger_than_the_state_and_outlasts_a_few_reloads_of_its_crowd() {
    let (mut original, mut lean) = (fading(), Vec::new());
    original.crowd.save_as(SnapshotForm::Lean, &mut lean).unwrap();
    assert!(lean.len() <= original.crowd.state_bytes_per_character() + 64);
    for edit in 0..=MAX_EARLIER_LAYOUTS {
        let edited =
            compile(original.graph().rig(), &machine(json!({"duration": 2 + edit}))).unwrap();
        original.crowd.set_graph(&edited).unwrap();
        original.crowd.save_as(SnapshotForm::Lean, &mut Vec::new()).unwrap();
        match original.crowd.restore(&lean) {
            Ok(()) => near(original.step(0.25).x(), -0.5 + 0.5 * 0.5),
            Err(error) => {
                return assert!(edit == MAX_EARLIER_LAYOUTS && error.to_string().contains("lean"));
            }
        }
    }
    panic!("the crowd keeps every layout that it has had");
}
