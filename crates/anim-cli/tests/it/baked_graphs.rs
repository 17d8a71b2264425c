//! Graphs in a baked file, through `bake`, `inspect`, `check` and scenarios.

use serde_json::json;

use crate::sandbox::{Sandbox, example, pole};

#[test]
fn a_baked_graph_plays_to_the_bits_of_its_source() {
    let (sandbox, game) = (Sandbox::new(), example("graphs/game.json"));
    sandbox.ok(&["bake", "mannequin", "--graph", &game, "-o", "hero.anim"]);
    let steps = json!([{"frames": 5}, {"set": {"crouching": true}, "frames": 5}]);
    let from_source = sandbox.play(json!({"graph": game, "steps": steps}));
    assert!(from_source == sandbox.play(json!({"graph": "hero.anim", "steps": steps})));
    let [baked, source] =
        ["hero.anim", &game].map(|graph| sandbox.ok(&["check", graph, "--program"]));
    assert_eq!(baked, source);
}

#[test]
fn graphs_are_found_by_name_and_outlive_another_bake() {
    let sandbox = Sandbox::new();
    let graph = |parameter: &str| {
        let nodes = json!({"root": {"type": "clip", "clip": "rise"}});
        json!({"version": 2, "parameters": {parameter: 0}, "nodes": nodes}).to_string()
    };
    sandbox.write("pole.gltf", pole()).write("up.json", graph("a")).write("other.json", graph("b"));
    sandbox.ok(&[
        "bake",
        "pole.gltf",
        "--graph",
        "up.json",
        "--graph",
        "two=up.json",
        "-o",
        "a.anim",
    ]);
    sandbox.ok(&["bake", "a.anim", "--graph", "two=other.json", "-o", "b.anim"]);
    assert_eq!(sandbox.json(&["inspect", "b.anim", "--json"])["graphs"], json!(["up", "two"]));
    for (graph, parameters) in [("up", json!({"a": "float"})), ("two", json!({"b": "float"}))] {
        let report = sandbox.json(&["check", &format!("b.anim#{graph}"), "--json"]);
        assert_eq!(report["parameters"], parameters);
    }
    assert_eq!(sandbox.play(json!({"graph": "b.anim#two", "steps": [{}]})).len(), 1);

    sandbox.refuses(&["check", "b.anim"], &["\"up\"", "\"two\""]);
    sandbox.refuses(&["check", "b.anim#tow"], &["nearest"]);
    sandbox.refuses(&["check", "b.anim#up", "--rig", "mannequin"], &["another skeleton"]);
    sandbox.refuses(&["check", "b.anim#up", "--diagram"], &["source"]);
    let twice = ["bake", "pole.gltf", "--graph", "up.json", "--graph", "up.json", "-o", "c.anim"];
    sandbox.refuses(&twice, &["already has"]);
    sandbox.write("s.json", r#"{"graph": "b.anim#up", "root_motion": true}"#);
    sandbox.refuses(&["play", "s.json"], &["root_motion", "baked"]);
}
