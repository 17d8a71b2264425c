//! Every problem of a graph in one run.

use std::sync::Arc;

use anim_core::source::{SourceClip, SourceJoint, SourceRig};
use anim_core::{Rig, Skeleton, Transform};
use anim_graph::{GraphDef, Review};
use serde_json::{Value, json};

fn review(graph: &Value) -> Review {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, graph.to_string()).unwrap();
    let joints = [SourceJoint::new("head", None, Transform::IDENTITY)];
    let mut source = SourceRig::new(Skeleton::new("bust", &joints, Vec::new()).unwrap().0);
    source.clips.push(SourceClip::new("walk", Vec::new()));
    GraphDef::review_file(&file, Some(&Arc::new(Rig::compile(source).unwrap())), None)
}

fn clip(name: &str) -> Value {
    json!({"type": "clip", "clip": name})
}

#[test]
fn errors_of_the_file_and_of_the_rig_come_together() {
    let found = review(
        &json!({"version": 3, "colour": 1, "parameters": {"p": {"type": "int", "default": 0.5}}, "nodes": {
            "root": {"type": "state_machine", "states": {"a": "a", "b": "nowhere", "c": "ik"},
                     "transitions": [{"from": "a", "to": "z", "when": "q > 1"}, {"from": "y", "to": "a"}]},
            "ik": {"type": "chain_ik", "input": "b", "target": [0, 0, 0], "root": "tail", "tip": "head"},
            "a": clip("wlak"), "b": clip("jgo"), "c": {"type": "clip", "clpi": "walk"},
        }}),
    );
    let places: Vec<_> =
        found.errors.iter().map(|e| e.to_string().split(": ").nth(1).unwrap().to_owned()).collect();
    let expected = [
        "$.parameters.p",
        "$.colour",
        "$.nodes.root.states.b",
        "$.nodes.root.transitions[0].to",
        "$.nodes.root.transitions[0].when",
        "$.nodes.root.transitions[1].from",
        "$.nodes.c.clpi",
        "$.nodes.ik.root",
        "$.nodes.b.clip",
        "$.nodes.a.clip",
    ];
    assert_eq!(places, expected);
    assert!(found.graph.is_none() && found.definition.is_none());
}

fn warnings(transitions: Value) -> Vec<String> {
    let parameters = json!({"x": 0, "n": {"type": "int"}, "go": false, "arm": {"type": "enum", "values": ["l", "r"]}});
    let found = review(&json!({"version": 3, "parameters": parameters,
        "clips": {"walk": {"events": [{"name": "step", "time": 0}], "curves": {"lift": [[0, 1]]}}},
        "nodes": {"root": {"type": "state_machine", "states": {"a": "a", "b": "a"}, "transitions": transitions}, "a": clip("walk")}}));
    assert!(found.errors.is_empty() && found.graph.is_some(), "{:?}", found.errors);
    found.warnings
}

#[test]
fn a_transition_is_shadowed_only_if_earlier_ones_always_win() {
    for (earlier, when, is_shadowed) in [
        (&["x > 1"][..], "x > 2 && go", true),
        (&["x > 2"], "x > 1", false),
        (&["x > 1"], "x >= 1", false),
        (&["n >= 2"], "n > 1", true),
        (&["x < 0", "x >= 0"], "go", true),
        (&["x < 0", "x > 0"], "go", false),
        (&["arm == 'l'"], "arm != 'r'", true),
        (&["x * 2 > 7.2"], "x * 2 > 7", false),
        (&["abs(x) > 1 || go"], "abs(x) > 3", true),
        (&["state_time > 1"], "state_time > 2", true),
    ] {
        let all =
            earlier.iter().chain([&when]).map(|when| json!({"from": "a", "to": "b", "when": when}));
        let found = warnings(all.collect());
        assert_eq!(found.len(), usize::from(is_shadowed), "{earlier:?} before {when}: {found:?}");
        assert!(
            found
                .iter()
                .all(|it| it.contains(&format!("transitions[{}]: it is shadowed", earlier.len())))
        );
    }
    let late =
        json!([{"from": "*", "to": "b", "exit_time": 1}, {"from": "a", "to": "b", "when": "go"}]);
    assert!(warnings(late).is_empty());
}

#[test]
fn unknown_curves_and_events_and_unreachable_states_are_found() {
    let found = warnings(json!([
        {"from": "a", "to": "b", "when": "x > 1 && x < 0"},
        {"from": "b", "to": "a", "when": "event('step') + event('stpe') + curve('lift') + curve('lfit')"},
    ]));
    let expected = [
        "states.b: it is unreachable",
        "transitions[0]: its condition is never true",
        "\"lfit\"",
        "\"stpe\"",
    ];
    assert_eq!(found.len(), expected.len(), "{found:?}");
    found.iter().zip(expected).for_each(|(found, part)| assert!(found.contains(part), "{found}"));
}

#[test]
fn a_fault_of_an_enum_or_a_select_names_its_cause() {
    let arm = json!({"type": "enum", "values": ["left", "right"]});
    let select = |cases: Value| json!({"type": "select", "parameter": "arm", "cases": cases});
    for (parameter, node, cause) in [
        (json!({"type": "enum"}), clip("walk"), "needs `values`"),
        (json!({"type": "enum", "values": ["a", "a"]}), clip("walk"), "twice"),
        (json!({"type": "enum", "values": ["a"], "default": "b"}), clip("walk"), "\"b\""),
        (arm.clone(), select(json!({"left": "a"})), "none for \"right\""),
        (arm.clone(), select(json!({"left": "a", "rihgt": "a"})), "\"rihgt\""),
        (json!(0), select(json!({"left": "a"})), "whole number"),
        (arm, json!({"type": "clip", "clip": "walk", "speed": "arm == 'lfet'"}), "value \"lfet\""),
    ] {
        let found = review(
            &json!({"version": 3, "parameters": {"arm": parameter}, "nodes": {"root": node, "a": clip("walk")}}),
        );
        assert!(
            matches!(&found.errors[..], [only] if only.to_string().contains(cause)),
            "{:?}",
            found.errors
        );
    }
}
