//! What is left of a graph in its program.

use serde_json::{Value, json};

use crate::compile;

fn instructions(root: Value) -> Vec<String> {
    let graph = json!({"version": 2, "parameters": {"p": 0}, "nodes": {
        "root": root,
        "a": {"type": "animation", "animation": "a"},
        "b": {"type": "animation", "animation": "b"},
        "there": {"type": "to_global", "input": "a"},
        "unused": {"type": "animation", "animation": "not in the rig"},
    }});
    let text = compile(&graph).unwrap().program_text();
    let kind = |line: &str| Some(line.split_once(" = ")?.1.split(' ').next()?.to_owned());
    text.lines().filter_map(kind).collect()
}

#[test]
fn constant_weights_fold_and_conversions_cost_nothing() {
    let blend =
        |weight: &str| json!({"type": "blend", "base": "a", "input": "b", "weight": weight});
    assert_eq!(instructions(blend("p")), ["sample", "sample", "blend"]);
    assert_eq!(instructions(blend("2 * 0.5")), ["sample"]);
    assert_eq!(instructions(blend("min(0, 1)")), ["sample"]);
    assert_eq!(instructions(json!({"type": "to_bone", "input": "there"})), ["sample"]);
}

#[test]
fn a_node_without_state_is_compiled_once_for_all_its_uses() {
    let twice =
        instructions(json!({"type": "additive", "base": "a", "additive": "b", "reference": "b"}));
    assert_eq!(twice.iter().filter(|kind| *kind == "sample").count(), 2);
}
