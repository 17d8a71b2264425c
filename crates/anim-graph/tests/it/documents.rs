//! Files as people save them, and the builder.

use anim_graph::nodes::{Animation, Blend, ClipPlayer, StateMachine, Transition};
use anim_graph::{GraphDef, ParameterType, RootMotionDef};
use serde_json::json;

use crate::read;

const PLAIN: &str =
    "{\n\"nodes\": {\"root\": {\"type\": \"animation\", \"animation\": \"gå\"}}\n}\n";

#[test]
fn a_file_reads_the_same_however_an_editor_saved_it() {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        "\u{feff}".encode_utf16().chain(PLAIN.encode_utf16()).flat_map(order).collect()
    };
    let variants: [Vec<u8>; 6] = [
        format!("\u{feff}{PLAIN}").into(),
        PLAIN.replace('\n', "\r\n").into(),
        PLAIN.replace("}}\n", "},}, // the end\n").into(),
        format!("/* a note */ {PLAIN}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in variants {
        assert_eq!(GraphDef::from_json(bytes).unwrap().nodes["root"], Animation::new("gå").into());
    }
    let latin: Vec<u8> = PLAIN.chars().map(|c| c as u8).collect();
    assert!(GraphDef::from_json(latin).unwrap_err().to_string().contains("UTF-8"));
}

#[test]
fn version_1_ignores_nulls_and_unknown_fields() {
    let text = r#"{"version": 1.0, "output": null, "root_motion": 7, "nodes": {
        "root": {"type": "BLEND",  "base": "a", "input": "a", "weight": null, "sync": 3, "note": []},
        "a": {"type": "animation", "animation": "a"}}}"#;
    let graph = GraphDef::from_json(text).unwrap();
    assert_eq!((graph.kltyton_rules, &graph.nodes["root"]), (true, &Blend::new("a", "a").into()));
}

#[test]
fn a_graph_is_found_inside_a_model() {
    let graph =
        json!({"parameters": {"p": 2}, "nodes": {"root": {"type": "animation", "animation": "a"}}});
    let mut model = json!({"format_version": "1.12.0", "minecraft:geometry": []});
    assert!(read(&model).unwrap_err().to_string().contains("kltyton_bedrock_runtime.graph"));
    model["kltyton_bedrock_runtime"] = json!({"format_version": 1, "graph": graph});
    let inline = read(&model).unwrap();
    assert_eq!(inline, read(&graph).unwrap());
    assert_eq!(GraphDef::from_json(inline.to_json()).unwrap(), inline);
}

#[test]
fn the_builder_makes_what_the_json_says() {
    let machine = StateMachine::new()
        .state("s", "a")
        .transition(Transition::new("*", "s").when("go").half_life(0.2));
    let built = GraphDef::new()
        .parameter("go", ParameterType::Trigger)
        .root_motion(RootMotionDef::new())
        .node("a", ClipPlayer::new("a").speed(2.0))
        .node("root", machine);
    let written = json!({"version": 2, "root_motion": true, "parameters": {"go": {"type": "trigger"}}, "nodes": {
        "a": {"type": "clip", "clip": "a", "speed": 2, "comment": "twice as fast"},
        "root": {"type": "state_machine", "states": {"s": "a"}, "transitions": [{"from": "*", "to": "s", "when": "go", "half_life": 0.2}]},
    }});
    assert_eq!(read(&written).unwrap(), built);
    assert_eq!(GraphDef::from_json(built.to_json()).unwrap(), built);
    let message =
        built.node("a", ClipPlayer::new("a").speed(f64::NAN)).check().unwrap_err().to_string();
    assert!(message.starts_with("$.nodes.a.speed: "), "{message}");
}

#[test]
fn a_sub_graph_is_read_from_beside_its_user_and_may_not_include_itself() {
    let folder = tempfile::tempdir().unwrap();
    let user = |path: &str| {
        json!({"version": 2, "graphs": {"g": path}, "nodes": {"root": {"type": "graph", "graph": "g"}}}).to_string()
    };
    std::fs::create_dir(folder.path().join("parts")).unwrap();
    for (path, text) in [
        ("top.json", user("parts/legs.json")),
        ("parts/legs.json", PLAIN.into()),
        ("own.json", user("own.json")),
        ("lost.json", user("gone.json")),
    ] {
        std::fs::write(folder.path().join(path), text).unwrap();
    }
    let load = |path: &str| GraphDef::load(folder.path().join(path));
    assert_eq!(load("top.json").unwrap().graphs["g"], GraphDef::from_json(PLAIN).unwrap());
    assert!(load("own.json").unwrap_err().to_string().contains("include itself"));
    let message = load("lost.json").unwrap_err().to_string();
    assert!(message.contains("$.graphs.g") && message.contains("gone.json"), "{message}");
}

#[test]
fn names_stay_text_in_a_diagram() {
    let name = "x\"]; click n0 <script>`%%\nend";
    let machine = StateMachine::new()
        .state(name, name)
        .transition(Transition::new(name, name).when("1 < 2 || 0"));
    let diagram = GraphDef::new()
        .node(name, ClipPlayer::new(name))
        .node("root", machine)
        .to_mermaid()
        .unwrap();
    assert!(diagram.starts_with("flowchart") && diagram.contains("click n0"), "{diagram}");
    for raw in ["x\"]", "<script", "`", "%%", "\nend", "1 < 2", "||"] {
        assert!(!diagram.contains(raw), "{raw:?} in {diagram}");
    }
}
