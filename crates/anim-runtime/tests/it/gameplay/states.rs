//! What a host learns of its machines, and how it steers them.

use anim_runtime::core::glam::Vec3;
use anim_runtime::core::source::{Keys, SourceClip, Track};
use anim_runtime::graph::{Cause, MachineId, StateId, Verdict};
use serde_json::{Value, json};

use super::with_spans;
use crate::actor::*;

/// `a`, `b` and `c` are ramps of 1 s, and `inner` goes through `x` and `y`, of 0.5 s each, to `z`.
fn machine(transitions: Value) -> Actor {
    let once = |name: &str| json!({"type": "clip", "clip": name, "mode": "hold"});
    let next =
        |from: &str, to: &str| json!({"from": from, "to": to, "exit_time": 1, "duration": 0});
    let graph = json!({"version": 3, "parameters": {"p": 0, "go": false}, "nodes": {
        "root": {"type": "state_machine", "states": {"a": "a", "b": "b", "c": "b", "inner": "inner"}, "transitions": transitions},
        "inner": {"type": "state_machine", "states": {"x": "short", "y": "short", "z": "short"}, "transitions": [next("x", "y"), next("y", "z")]},
        "a": clip("a"), "b": clip("b"), "short": once("short"),
    }});
    Actor::new(
        [with_spans(ramp("a", 1.0), &[("combo", 0.4, 0.2)]), ramp("b", 1.0), ramp("short", 0.5)],
        graph,
    )
}

fn goal(actor: &Actor, machine: &str, state: &str) -> (MachineId, StateId) {
    let machine = actor.graph().find_machine(machine).unwrap();
    (machine, actor.graph().find_machine_state(machine, state).unwrap())
}

#[test]
fn states_are_entered_outside_in_and_left_inside_out() {
    let mut actor = machine(
        json!([{"from": "a", "to": "inner", "when": "go"}, {"from": "inner", "to": "b", "when": "!go"}]),
    );
    assert_eq!(actor.step(0.1).notices(), ["entered a"]);
    assert!(actor.step(0.1).notices().is_empty());
    assert_eq!(actor.set("go", 1.0).step(0.1).notices(), ["left a", "entered inner", "entered x"]);
    assert_eq!(actor.set("go", 0.0).step(0.1).notices(), ["left x", "left inner", "entered b"]);
    assert!(actor.log(20, 0.1, Actor::notices).is_empty());
}

#[test]
fn a_status_gives_the_state_its_time_and_its_transition() {
    let mut actor = machine(
        json!([{"from": "c", "to": "a"}, {"from": "a", "to": "b", "when": "go", "duration": 0.5, "priority": 1}]),
    );
    let ((root, a), (_, b), (inner, _)) =
        (goal(&actor, "root", "a"), goal(&actor, "root", "b"), goal(&actor, "inner", "x"));
    assert_eq!(actor.crowd.machine_status(actor.id, root).unwrap(), None);
    actor.step(0.1).set("go", 1.0).steps(3, 0.125);
    let status = actor.crowd.machine_status(actor.id, root).unwrap().unwrap();
    assert_eq!((status.state, status.time, status.from), (b, 0.375, Some(a)));
    assert_eq!((status.transition, status.seconds_left), (Some(1), 0.125));
    actor.step(0.125);
    let status = actor.crowd.machine_status(actor.id, root).unwrap().unwrap();
    assert_eq!((status.from, status.transition, status.seconds_left), (None, None, 0.0));
    assert_eq!(actor.crowd.machine_status(actor.id, inner).unwrap(), None);
}

#[test]
fn a_host_forces_a_state_or_travels_to_it() {
    let mut actor = machine(json!([
        {"from": "a", "to": "b", "when": "go", "duration": 0},
        {"from": "b", "to": "c", "when": "go", "exit_time": 0.5, "duration": 0},
    ]));
    let ((root, a), (_, c), (_, inner), (nested, z)) = (
        goal(&actor, "root", "a"),
        goal(&actor, "root", "c"),
        goal(&actor, "root", "inner"),
        goal(&actor, "inner", "z"),
    );
    let id = actor.step(0.1).id;
    actor.crowd.travel_to_state(id, root, c).unwrap();
    assert_eq!(
        actor.log(9, 0.125, Actor::notices),
        ["1 left a", "1 entered b", "5 left b", "5 entered c"]
    );
    actor.crowd.force_state(id, root, a, 0.0).unwrap();
    near(actor.step(0.25).x(), 0.25);
    actor.crowd.force_state(id, nested, z, 0.0).unwrap();
    actor.crowd.force_state(id, root, inner, 0.0).unwrap();
    assert_eq!(actor.step(0.1).state(), "inner/z");
    let error = actor.crowd.force_state(id, root, z, 0.0).unwrap_err().to_string();
    assert!(error.contains("\"z\"") && error.contains("\"root\""), "{error}");
}

#[test]
fn a_journey_lets_each_transition_run() {
    let hop = |from, to| json!({"from": from, "to": to, "when": "go", "duration": 0.5});
    let mut actor = machine(json!([hop("a", "b"), hop("b", "c")]));
    let (root, c) = goal(actor.step(0.1), "root", "c");
    actor.crowd.travel_to_state(actor.id, root, c).unwrap();
    assert_eq!(
        actor.log(9, 0.125, Actor::notices),
        ["1 left a", "1 entered b", "5 left b", "5 entered c"]
    );
}

#[test]
fn a_condition_reads_a_span() {
    for (presses_at, state) in [(3, "a"), (5, "b"), (8, "a")] {
        let mut actor = machine(json!([{"from": "a", "to": "b", "when": "go && event('combo')"}]));
        actor.steps(presses_at, 0.1).set("go", 1.0).step(0.01).set("go", 0.0).step(0.01);
        assert_eq!(actor.state(), state, "at update {presses_at}");
    }
}

#[test]
fn an_exit_time_waits_for_the_end_of_a_nested_machine() {
    let mut actor = machine(
        json!([{"from": "a", "to": "inner", "when": "go", "duration": 0}, {"from": "inner", "to": "b", "exit_time": 1}]),
    );
    actor.step(0.1).set("go", 1.0);
    assert_eq!(actor.steps(12, 0.125).state(), "inner/z");
    assert_eq!(actor.step(0.125).state(), "b");
}

#[test]
fn a_character_says_why_it_switched_and_why_it_does_not() {
    let mut actor = machine(json!([
        {"from": "a", "to": "b", "when": "p > 2 && go", "interrupt": "never", "duration": 0.25},
        {"from": "b", "to": "a", "when": "p < 1"},
        {"from": "b", "to": "c", "exit_time": 0.9},
    ]));
    let ((root, a), (_, b), id) = (goal(&actor, "root", "a"), goal(&actor, "root", "b"), actor.id);
    let verdicts = |actor: &Actor| -> Vec<Verdict> {
        actor.crowd.check_transitions(id, root).unwrap().iter().map(|it| it.verdict).collect()
    };
    actor.crowd.set_recording(id, true).unwrap();
    actor.step(0.5).set("p", 3.0).set("go", 1.0).step(0.125);
    assert_eq!(
        verdicts(&actor),
        [Verdict::OtherState, Verdict::Uninterruptible, Verdict::Uninterruptible]
    );
    assert_eq!(
        verdicts(actor.step(0.25)),
        [Verdict::OtherState, Verdict::ConditionFalse, Verdict::BeforeExitTime]
    );
    let closed = &actor.crowd.check_transitions(id, root).unwrap()[1];
    assert_eq!(
        (closed.condition.as_str(), &closed.values[..]),
        ("p < 1", &[("p".to_owned(), 3.0)][..])
    );

    let mut saved = Vec::new();
    actor.crowd.save(&mut saved);
    actor.crowd.set_recording(id, false).unwrap();
    assert!(actor.crowd.taken_transitions(id).unwrap().is_empty());
    actor.crowd.restore(&saved).unwrap();
    let [taken] = &actor.crowd.taken_transitions(id).unwrap()[..] else { panic!("one was taken") };
    assert_eq!(
        (taken.time, taken.from, taken.to, taken.transition, taken.cause),
        (0.5, a, b, Some(0), Cause::Condition)
    );
    assert_eq!(taken.values, [("p".to_owned(), 3.0), ("go".to_owned(), 1.0)]);
}

#[test]
fn joints_take_their_own_share_of_a_transition() {
    let hands = |name, y| {
        SourceClip::new(
            name,
            [LEFT, RIGHT].map(|hand| Track::Translation(hand, Keys::constant(Vec3::Y * y))).into(),
        )
    };
    let heights = |blend: Value, dt| {
        let mut transition = json!({"from": "a", "to": "b", "when": "go", "joint_times": {"subtrees": {"hand.L": 0.5}}});
        transition.as_object_mut().unwrap().extend(blend.as_object().unwrap().clone());
        let graph = json!({"version": 3, "parameters": {"go": false}, "nodes": {
            "root": {"type": "state_machine", "states": {"a": "a", "b": "b"}, "transitions": [transition]},
            "a": clip("a"), "b": clip("b"),
        }});
        let pose = Actor::new([hands("a", 0.0), hands("b", 1.0)], graph)
            .steps(2, 0.1)
            .set("go", 1.0)
            .step(dt)
            .pose();
        [LEFT, RIGHT].map(|hand| f64::from(pose.translation(hand).y))
    };
    for (dt, expected) in [(0.25, [0.5, 0.25]), (0.75, [1.0, 0.75])] {
        let found = heights(json!({"duration": 1, "easing": "linear"}), dt);
        (0..2).for_each(|side| near(found[side], expected[side]));
    }
    // With half the half-life, a hand is as far as the other is after twice the time.
    near(heights(json!({"half_life": 0.2}), 0.1)[0], heights(json!({"half_life": 0.2}), 0.2)[1]);
}
