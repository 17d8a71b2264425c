//! Each rule of the format, and the path that its error starts with.

use serde_json::{Value, json};

use crate::read;

#[track_caller]
fn refuse(graph: &Value, path: &str) -> String {
    let message = read(graph).expect_err(path).to_string();
    assert!(message.starts_with(&format!("{path}: ")), "{message} is not at {path}");
    message
}

/// The node `m`, which the output does not reach, beside a pose `root` and a velocity `v`.
fn beside(version: u32, node: Value) -> Value {
    json!({"version": version, "nodes": {
        "m": node,
        "root": {"type": "animation", "animation": "a"},
        "v": {"type": "velocity_input", "key": "k"},
    }})
}

#[test]
fn a_fault_of_the_document_has_its_path() {
    let nodes = json!({"root": {"type": "animation", "animation": "a"}, "v": {"type": "velocity_input", "key": "k"}});
    for (graph, path) in [
        (json!([]), "$"),
        (json!({"version": "1", "nodes": nodes}), "$.version"),
        (json!({"version": 4, "nodes": nodes}), "$.version"),
        (json!({"parameters": [], "nodes": nodes}), "$.parameters"),
        (json!({"parameters": {" ": 1}, "nodes": nodes}), "$.parameters. "),
        (json!({"parameters": {"p": null}, "nodes": nodes}), "$.parameters.p"),
        (json!({"parameters": {"p": "1"}, "nodes": nodes}), "$.parameters.p"),
        (json!({"parameters": {"p": true}, "nodes": nodes}), "$.parameters.p"),
        (json!({"output": 1, "nodes": nodes}), "$.output"),
        (json!({"output": "Root", "nodes": nodes}), "$.output"),
        (json!({"output": "v", "nodes": nodes}), "$.output"),
        (json!({}), "$.nodes"),
        (json!({"nodes": {}}), "$.nodes"),
        (json!({"nodes": {"root": 1}}), "$.nodes.root"),
        (json!({"nodes": {"": nodes["root"]}}), "$.nodes."),
    ] {
        refuse(&graph, path);
    }
    let message = anim_graph::GraphDef::from_json("{\n\"nodes\" {}}").unwrap_err().to_string();
    assert!(message.starts_with("$: ") && message.contains("line 2"), "{message}");
}

#[test]
fn a_fault_of_a_version_1_node_has_its_path() {
    let line = |entries: Value| json!({"type": "blend1d", "parameter": "p", "entries": entries});
    let at = |position: f64| json!({"position": position, "node": "root"});
    let point = json!({"x": 1, "y": 2, "node": "root"});
    for (node, field) in [
        (json!({}), ".type"),
        (json!({"type": "nothing"}), ".type"),
        (json!({"type": "clip", "clip": "a"}), ".type"),
        (json!({"type": "animation"}), ".animation"),
        (json!({"type": "animation", "animation": null}), ".animation"),
        (json!({"type": "animation", "animation": " "}), ".animation"),
        (json!({"type": "animation", "animation": "a", "time": "later"}), ".time"),
        (json!({"type": "animation", "animation": "a", "speed": "2"}), ".speed"),
        (json!({"type": "animation", "animation": "a", "offset": "2"}), ".offset"),
        (json!({"type": "animation", "animation": "a", "loop": 1}), ".loop"),
        (json!({"type": "animation", "animation": "a", "duration": -1}), ".duration"),
        (line(json!([])), ".entries"),
        (line(json!([at(0.0), {"position": 1, "node": "none"}])), ".entries[1].node"),
        (line(json!([at(0.0), {"position": 1, "node": "v"}])), ".entries[1].node"),
        (line(json!([{"node": "root"}])), ".entries[0].position"),
        (line(json!([at(1e39)])), ".entries[0].position"),
        (line(json!([at(0.0), at(-0.0)])), ".entries[1].position"),
        (line(json!([at(1.0), at(2.0), at(1.000_000_01)])), ".entries[2].position"),
        (json!({"type": "blend2d", "parameterX": "x", "entries": [point]}), ".parameterY"),
        (
            json!({"type": "blend2d", "parameterX": "x", "parameterY": "y", "entries": [point, point]}),
            ".entries[1]",
        ),
        (json!({"type": "blend", "base": "root"}), ".input"),
        (json!({"type": "blend", "base": "root", "input": "v"}), ".input"),
        (json!({"type": "blend", "base": "root", "input": "root", "weight": true}), ".weight"),
        (json!({"type": "blend", "base": "root", "input": "root", "weightParameter": " "}), ""),
        (json!({"type": "additive", "base": "v", "additive": "root"}), ".base"),
        (json!({"type": "mask", "node": "root", "names": []}), ""),
        (json!({"type": "mask", "node": "root", "names": [""]}), ".names[0]"),
        (json!({"type": "mask", "node": "root", "names": ["a"], "weight": 1.5}), ".weight"),
        (json!({"type": "mask", "node": "root", "indices": [1, 2.5]}), ".indices[1]"),
        (json!({"type": "mask", "node": "root", "indices": [2_147_483_648_u32]}), ".indices[0]"),
        (
            json!({"type": "hermite", "from": "root", "to": "root", "toVelocity": "root"}),
            ".toVelocity",
        ),
        (json!({"type": "hermite", "from": "v", "to": "root"}), ".from"),
        (json!({"type": "transition", "from": "root", "to": "root", "duration": -1}), ".duration"),
        (json!({"type": "hermite", "from": "root", "to": "root", "phaseParameter": ""}), ""),
        (json!({"type": "velocity_input"}), ".input"),
        (json!({"type": "velocity_input", "input": "a", "key": "a"}), ""),
    ] {
        refuse(&beside(1, node), &format!("$.nodes.m{field}"));
    }
}

#[test]
fn a_fault_of_a_version_2_node_has_its_path() {
    let machine = |transition: Value| json!({"type": "state_machine", "states": {"s": "root"}, "transitions": [transition]});
    for (node, field) in [
        (json!({"type": "clip", "clip": "a", "sped": 2}), ".sped"),
        (json!({"type": "clip", "clip": "a", "mode": "twice"}), ".mode"),
        (json!({"type": "clip", "clip": "a", "start": 2, "end": 1}), ".end"),
        (json!({"type": "clip", "clip": "a", "speed": "undeclared"}), ".speed"),
        (json!({"type": "state_machine"}), ".states"),
        (json!({"type": "state_machine", "states": {"s": "none"}}), ".states.s"),
        (json!({"type": "state_machine", "states": {"s": "root"}, "initial": "t"}), ".initial"),
        (machine(json!({"from": "t", "to": "s"})), ".transitions[0].from"),
        (machine(json!({"from": "s"})), ".transitions[0].to"),
        (machine(json!({"from": "s", "to": "s", "wen": "1"})), ".transitions[0].wen"),
        (
            machine(json!({"from": "s", "to": "s", "duration": 1, "half_life": 1})),
            ".transitions[0].half_life",
        ),
        (
            json!({"type": "layer", "base": "root", "input": "root", "mask": {"joints": {"j": 2}}}),
            ".mask.joints.j",
        ),
        (json!({"type": "rotate", "input": "root", "joint": "j", "rotation": [0, 1]}), ".rotation"),
        (json!({"type": "graph", "graph": "none"}), ".graph"),
    ] {
        refuse(&beside(2, node), &format!("$.nodes.m{field}"));
    }
}

#[test]
fn the_first_fault_is_reported_in_the_formats_order() {
    let mut graph = json!({"version": 0, "parameters": {"p": null}, "output": 1, "nodes": {
        "cycle": {"type": "mask", "node": "cycle", "names": ["j"]},
        "kind": {"type": "mask", "node": "v", "names": ["j"]},
        "reference": {"type": "mask", "node": "none", "names": ["j"]},
        "field": {"type": "animation"},
        "v": {"type": "velocity_input", "key": "k"},
    }});
    let sound = json!({"type": "animation", "animation": "a"});
    for (path, place, mended) in [
        ("$.version", "/version", json!(1.0)),
        ("$.parameters.p", "/parameters", Value::Null),
        ("$.output", "/output", json!("none")),
        ("$.nodes.reference.node", "/nodes/reference", sound.clone()),
        ("$.nodes.field.animation", "/nodes/field", sound.clone()),
        ("$.output", "/output", json!("field")),
        ("$.nodes.kind.node", "/nodes/kind", sound.clone()),
        ("$.nodes.cycle", "/nodes/cycle", sound),
    ] {
        refuse(&graph, path);
        *graph.pointer_mut(place).unwrap() = mended;
    }
    read(&graph).unwrap();
}

#[test]
fn a_cycle_is_reported_at_the_first_node_met_twice_with_its_chain() {
    let to = |node: &str| json!({"type": "mask", "node": node, "names": ["j"]});
    let graph = json!({"nodes": {"root": to("c"), "a": to("b"), "b": to("c"), "c": to("a")}});
    assert!(refuse(&graph, "$.nodes.c").ends_with("c -> a -> b -> c"));
}

#[test]
fn a_pose_in_the_wrong_space_names_both_nodes_and_the_fix() {
    let mut graph = json!({"version": 2, "nodes": {
        "walk": {"type": "clip", "clip": "a"},
        "world": {"type": "to_global", "input": "walk"},
        "flipped": {"type": "mirror", "input": "world"},
        "root": {"type": "additive", "base": "walk", "additive": "flipped"},
    }});
    assert_eq!(
        refuse(&graph, "$.nodes.root.additive"),
        "$.nodes.root.additive: node \"root\" needs a bone pose, but node \"flipped\" gives a global \
         pose; put a `to_bone` node between them"
    );
    graph["nodes"]["root"] = json!({"type": "blend", "base": "flipped", "input": "walk"});
    graph["output"] = json!("walk");
    assert!(refuse(&graph, "$.nodes.root.input").contains("`to_global`"));
    graph["output"] = json!("world");
    refuse(&graph, "$.output");
}
