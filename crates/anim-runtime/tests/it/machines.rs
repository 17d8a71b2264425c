//! Which state a machine is in, and when.

use serde_json::{Value, json};

use crate::actor::*;

/// The states `a`, `b`, `c` and `d` each loop a ramp of a second, but `d` plays it once.
fn machine(transitions: Value) -> Actor {
    let graph = json!({"version": 2, "parameters": {"p": 0, "go": {"type": "trigger"}}, "nodes": {
        "root": {"type": "state_machine", "states": {"a": "ramp", "b": "ramp", "c": "ramp", "d": "once"},
                 "transitions": transitions},
        "ramp": clip("ramp"), "once": {"type": "clip", "clip": "ramp", "mode": "once"},
    }});
    let mut actor = Actor::new([ramp("ramp", 1.0)], graph);
    actor.step(0.0);
    actor
}

fn visited(actor: &mut Actor, updates: usize, dt: f64) -> String {
    (0..updates).map(|_| actor.step(dt).state()).collect()
}

#[test]
fn case_18_a_cycle_of_open_transitions_takes_one_in_each_update() {
    let mut actor = machine(json!([
        {"from": "a", "to": "b", "duration": 0}, {"from": "b", "to": "c", "duration": 0},
        {"from": "c", "to": "d", "duration": 0}, {"from": "d", "to": "c", "duration": 0}]));
    assert_eq!(actor.state(), "b");
    assert_eq!(visited(&mut actor, 5, 0.1), "cdcdc");
}

#[test]
fn case_18_exit_at_the_end_works_on_a_looping_state() {
    let mut actor = machine(json!([
        {"from": "a", "to": "d", "exit_time": 1, "duration": 0}, {"from": "d", "to": "a", "exit_time": 1, "duration": 0}]));
    assert_eq!(visited(&mut actor, 10, 0.25), "aaaaddddaa");
    assert_eq!(
        visited(&mut machine(json!([{"from": "a", "to": "b", "exit_time": 1}])), 12, 0.1),
        "aaaaaaaaaabb"
    );
}

#[test]
fn an_exit_time_within_a_loop_opens_once_in_each_lap() {
    let mut actor = machine(json!([{"from": "a", "to": "b", "exit_time": 0.5, "when": "p"}]));
    assert_eq!(visited(&mut actor, 3, 0.25), "aaa");
    assert_eq!(visited(actor.set("p", 1.0), 4, 0.25), "aaab");
}

#[test]
fn a_trigger_lasts_one_update_and_a_state_starts_afresh() {
    let mut actor = machine(json!([
        {"from": "a", "to": "b", "when": "go", "duration": 0}, {"from": "b", "to": "a", "when": "go", "duration": 0}]));
    assert_eq!(visited(actor.step(0.4).set("go", 1.0), 3, 0.1), "bbb");
    near(actor.x(), 0.3);
    near(actor.set("go", 1.0).step(0.1).x(), 0.1);
}

#[test]
fn the_highest_priority_wins_and_then_the_first() {
    let mut actor = machine(json!([
        {"from": "a", "to": "b", "when": "p >= 1"}, {"from": "*", "to": "c", "when": "p >= 1"},
        {"from": ["a", "b"], "to": "d", "when": "p >= 2", "priority": 1}]));
    let mut bytes = Vec::new();
    actor.crowd.save(&mut bytes);
    assert_eq!(visited(actor.set("p", 1.0), 3, 0.1), "bcc");
    actor.crowd.restore(&bytes).unwrap();
    assert_eq!(visited(actor.set("p", 2.0), 1, 0.1), "d");
}

#[test]
fn an_edge_from_any_state_leaves_its_own_target_only_to_restart() {
    for (restart, x) in [(false, 0.5), (true, 0.1)] {
        let mut actor = machine(
            json!([{"from": "*", "to": "a", "when": "go", "duration": 0, "restart": restart}]),
        );
        near(actor.step(0.4).set("go", 1.0).step(0.1).x(), x);
    }
}

#[test]
fn a_running_transition_yields_by_its_rule() {
    for (rule, priority, expected) in
        [("any", 0, "bcccc"), ("higher", 0, "bbbcc"), ("higher", 1, "bcccc"), ("never", 1, "bbbcc")]
    {
        for from in ["b", "*"] {
            let mut actor = machine(json!([
                {"from": "a", "to": "b", "when": "p == 1", "duration": 0.3, "interrupt": rule},
                {"from": from, "to": "c", "when": "p == 2", "priority": priority}]));
            let first = visited(actor.set("p", 1.0), 1, 0.1);
            assert_eq!(
                first + &visited(actor.set("p", 2.0), 4, 0.1),
                expected,
                "{rule} from {from}"
            );
        }
    }
}

#[test]
fn a_condition_reads_the_states_time() {
    let mut actor = machine(json!([{"from": "*", "to": "b", "when": "state_time > 0.25"}]));
    assert_eq!(visited(&mut actor, 4, 0.1), "aaab");
}

#[test]
fn a_nested_machine_starts_again_each_time_that_it_is_entered() {
    let graph = json!({"version": 2, "parameters": {"air": false}, "nodes": {
        "root": {"type": "state_machine", "states": {"ground": "x0", "air": {"node": "air", "curves": {"flying": 1}}},
            "transitions": [{"from": "ground", "to": "air", "when": "air", "duration": 0.2, "easing": "linear"},
                            {"from": "air", "to": "ground", "when": "!air", "duration": 0}]},
        "air": {"type": "state_machine", "initial": "rise", "states": {"fall": "x2", "rise": "x1"},
            "transitions": [{"from": "rise", "to": "fall", "when": "state_time > 0.25", "duration": 0}]},
        "x0": clip("x0"), "x1": clip("x1"), "x2": clip("x2"),
    }});
    let mut actor = Actor::new([still("x0", 0.0), still("x1", 1.0), still("x2", 2.0)], graph);
    for _ in 0..2 {
        assert_eq!(actor.set("air", 0.0).step(0.1).state(), "ground");
        assert_eq!(actor.set("air", 1.0).step(0.1).state(), "air/rise");
        near(actor.x(), 0.5);
        near(actor.curve("flying"), 0.5);
        assert_eq!(actor.steps(3, 0.1).state(), "air/fall");
        near(actor.x(), 2.0);
    }
}

#[test]
fn state_does_not_grow_with_the_states_that_are_not_active() {
    let size = |count: usize| {
        let states: serde_json::Map<_, _> =
            (0..count).map(|i| (format!("s{i}"), json!("a"))).collect();
        let graph = json!({"version": 2, "nodes": {"root": {"type": "state_machine", "states": states}, "a": clip("a")}});
        Actor::new([ramp("a", 1.0)], graph).crowd.state_bytes_per_character()
    };
    assert_eq!(size(200), size(5));
}
