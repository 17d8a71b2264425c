//! Another graph, or another rig, for characters that live.

use anim_runtime::core::Transform;
use anim_runtime::core::glam::Vec3;
use anim_runtime::core::source::SourceJoint;
use serde_json::{Value, json};

use crate::actor::*;

fn machine(parameters: Value, states: Value) -> Value {
    json!({"version": 2, "parameters": parameters, "nodes": {
        "root": {"type": "state_machine", "states": states,
                 "transitions": [{"from": "idle", "to": "walk", "when": "go", "duration": 0}]},
        "idle": clip("idle"), "walk": {"type": "clip", "clip": "walk", "speed": "rate"},
    }})
}

fn walking() -> Actor {
    let graph = machine(
        json!({"rate": 1, "go": {"type": "trigger"}}),
        json!({"idle": "idle", "walk": "walk"}),
    );
    let mut actor = Actor::new([still("idle", -1.0), ramp("walk", 4.0)], graph);
    near(actor.step(1.0).set("go", 1.0).set("rate", 2.0).step(0.25).x(), 0.5);
    actor
}

#[test]
fn a_new_graph_keeps_parameters_states_and_positions_by_name() {
    let mut actor = walking();
    let edited = machine(
        json!({"new": 5, "go": false, "rate": 9}),
        json!({"extra": "idle", "walk": "walk", "idle": "idle"}),
    );
    actor.crowd.set_graph(&compile(actor.graph().rig(), &edited).unwrap()).unwrap();
    assert_eq!(actor.state(), "walk");
    near(actor.step(0.25).x(), 1.0);
    near(actor.crowd.time(actor.id).unwrap(), 1.5);
    assert_eq!(
        actor.crowd.parameter(actor.id, actor.graph().find_parameter("new").unwrap()).unwrap(),
        [5.0]
    );
}

#[test]
fn a_state_that_is_gone_gives_way_to_the_initial_one() {
    let mut actor = walking();
    let edited = json!({"version": 2, "nodes": {"root": {"type": "state_machine", "states": {"idle": "idle"}}, "idle": clip("idle")}});
    actor.crowd.set_graph(&compile(actor.graph().rig(), &edited).unwrap()).unwrap();
    assert_eq!(actor.step(0.1).x(), -1.0);
}

#[test]
fn a_new_rig_binds_masks_again_and_one_that_lacks_a_clip_changes_nothing() {
    let graph = json!({"version": 2, "nodes": {"root": {"type": "mask", "node": "a", "names": ["body"]}, "a": clip("a")}});
    let mut actor = Actor::new([ramp("a", 1.0)], graph);
    actor.step(0.25);
    let message = actor.crowd.set_rig(&rig([ramp("b", 1.0)])).unwrap_err().to_string();
    assert!(message.contains("$.nodes.a.clip"), "{message}");
    near(actor.x(), 0.25);

    let joints = ["root", "tail", "body"]
        .map(|name| SourceJoint::new(name, (name != "root").then_some(0), Transform::IDENTITY));
    let mut both = ramp("a", 1.0);
    both.tracks.extend(moved("", LEFT, Vec3::Y).tracks);
    actor.crowd.set_rig(&rig_of(&joints, [both])).unwrap();
    assert_eq!((actor.step(0.25).x(), actor.pose().translation(LEFT)), (0.0, Vec3::Y));
    near(actor.playing("a").1, 0.5);
}

#[test]
fn one_character_moves_to_a_crowd_of_another_rig() {
    let (original, mut other) = (walking(), walking());
    other.crowd.despawn(other.id).unwrap();
    other.crowd.set_rig(&rig([ramp("walk", 2.0), still("idle", 0.0)])).unwrap();
    other.id = other.crowd.spawn_from(&original.crowd, original.id).unwrap();
    near(other.step(0.25).x(), 1.0);
}
