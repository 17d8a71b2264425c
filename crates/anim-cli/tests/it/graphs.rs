//! `check`.

use serde_json::json;

use crate::sandbox::{Sandbox, example};

#[test]
fn clips_are_checked_only_against_a_rig() {
    let sandbox = Sandbox::new();
    let nodes = json!({"root": {"type": "clip", "clip": "wlak"}});
    sandbox.write("g.json", json!({"version": 2, "nodes": nodes}).to_string());
    assert!(sandbox.ok(&["check", "g.json"]).contains("not checked"));
    sandbox
        .refuses(&["check", "g.json", "--rig", "mannequin"], &["g.json", "nodes.root", "\"walk\""]);
}

#[test]
fn a_faulty_graph_is_refused_with_its_file_and_json_path() {
    let sandbox = Sandbox::new();
    let nodes = json!({"root": {"type": "mirror", "input": "nobody"}});
    sandbox.write("g.json", json!({"version": 2, "nodes": nodes}).to_string());
    sandbox.refuses(&["check", "g.json"], &["g.json", "$.nodes.root.input", "nobody"]);
    sandbox.write("g.json", "{\n\"version\": ?");
    sandbox.refuses(&["check", "g.json"], &["g.json", "line 2"]);
}

#[test]
fn the_report_lists_what_a_host_sets_and_hears() {
    let graph = example("graphs/wave.json");
    let report = Sandbox::new().json(&["check", &graph, "--rig", "mannequin", "--json"]);
    assert_eq!(report["parameters"], json!({"forward": "float", "left": "float"}));
    assert_eq!(json!([report["slots"], report["events"]]), json!([["gesture"], ["footstep"]]));
}

#[test]
fn the_program_names_the_clips_and_the_diagram_the_transitions() {
    let (sandbox, graph) = (Sandbox::new(), example("graphs/jump.json"));
    assert!(sandbox.ok(&["check", &graph, "--program"]).contains("jump_land"));
    let diagram = sandbox.ok(&["check", &graph, "--diagram"]);
    assert!(diagram.starts_with("flowchart") && diagram.contains("grounded"), "{diagram}");
}
