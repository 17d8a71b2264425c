//! Graphs that are baked, and the poses of single nodes.

use std::sync::Arc;

use anim_runtime::core::{BakeOptions, Baked, BonePose};
use anim_runtime::graph::{Graph, ParamId};
use anim_runtime::{Crowd, CrowdOptions, Outputs};
use serde_json::json;

use crate::actor::*;

fn empty() -> Baked {
    rig([]).bake(&BakeOptions::default())
}

/// The mannequin, and a file's bytes with a graph that has nearly every kind of node.
fn baked() -> (Arc<Graph>, Baked) {
    let rig = Arc::new(anim_import::mannequin());
    let stored = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../tests/compat/v1/graph.json"
    ));
    let graph = json!({"version": 3, "root_motion": true, "graphs": {"stored": serde_json::from_str::<serde_json::Value>(&stored.unwrap()).unwrap()},
        "parameters": {"gait": {"type": "enum", "values": ["old", "new"]}}, "nodes": {
        "root": {"type": "two_bone_ik", "input": "turn", "limb": "left_arm", "relative_to": "head", "target": [0.2, 0, 0.2]},
        "turn": {"type": "turn_in_place", "input": "mix", "when": "!ragdoll('dead') && !event('left')"},
        "mix": {"type": "blend", "base": "gait", "input": "chance", "weight": 0.3},
        "gait": {"type": "select", "parameter": "gait", "cases": {"old": "stored", "new": "walk"}},
        "chance": {"type": "random", "choices": ["walk", "start"], "again": true},
        "stored": {"type": "graph", "graph": "stored"},
        "start": {"type": "distance_match", "clip": "walk_travel", "kind": "start"},
        "walk": clip("walk_travel"),
    }});
    let (graph, mut file) = (compile(&rig, &graph).unwrap(), empty());
    graph.bake("hero", &mut file).unwrap();
    (graph, file)
}

/// The bits of some updates, with every scalar parameter changed half way.
fn played(graph: &Arc<Graph>, updates: usize) -> Vec<u32> {
    let mut crowd = Crowd::new(graph, CrowdOptions::default()).unwrap();
    let (id, mut all) = (crowd.spawn().unwrap(), Vec::new());
    let mut pose = vec![0.0; 10 * graph.skeleton().joint_count()];
    for update in 0..updates {
        for parameter in (0..graph.parameters().len()).filter(|_| update == updates / 2) {
            let _ = crowd.set(id, ParamId::new(parameter), &[1.0]);
        }
        crowd.update(0.07, Outputs::new().transforms(&mut pose)).unwrap();
        all.extend(pose.iter().map(|number| number.to_bits()));
    }
    all
}

#[test]
fn a_baked_graph_plays_the_same_bits_and_takes_the_same_snapshots() {
    let (compiled, file) = baked();
    let loaded = Graph::from_baked(file.bytes(), None, compiled.rig()).unwrap();
    assert!(played(&loaded, 40) == played(&compiled, 40));
    assert_eq!(loaded.fingerprint(), compiled.fingerprint());
}

#[test]
fn a_damaged_program_is_refused_or_runs() {
    let (compiled, file) = baked();
    let (section, mut random) =
        (Baked::sections(file.bytes(), *b"grph").unwrap()[0], fastrand::Rng::with_seed(1));
    let mut refused = 0;
    for _ in 0..300 {
        let (mut damaged, mut file) = (section.to_vec(), empty());
        // Its middle is the rows of a motion database.
        let place = (section.len() + random.usize(..3000) - 1500) % section.len();
        damaged[place] ^= 1 << random.u8(0..8);
        file.add_section(*b"grph", &damaged);
        match Graph::from_baked(file.bytes(), None, compiled.rig()) {
            Ok(graph) => drop(played(&graph, 4)),
            Err(_) => refused += 1,
        }
    }
    assert!((50..300).contains(&refused), "{refused} were refused");
}

#[test]
fn a_node_gives_its_own_pose_while_it_has_a_part() {
    let graph = json!({"version": 3, "parameters": {"w": 0.25}, "nodes": {
        "root": {"type": "additive", "base": "mix", "additive": "c"},
        "mix": {"type": "blend", "base": "a", "input": "b", "weight": "w"},
        "a": clip("a"), "b": clip("b"), "c": clip("c"),
    }});
    let mut actor = Actor::new([still("a", 1.0), still("b", 5.0), still("c", 10.0)], graph);
    let x = |actor: &Actor, node| {
        let mut pose = BonePose::rest(actor.graph().skeleton());
        actor
            .crowd
            .read_node_pose(actor.id, node, &mut pose)
            .unwrap()
            .then(|| pose.translation(BODY).x)
    };
    for (node, expected) in [("a", 1.0), ("b", 5.0), ("mix", 2.0), ("root", 12.0)] {
        near(x(actor.step(0.1), node).unwrap(), expected);
    }
    assert_eq!(x(actor.set("w", 0.0).step(0.1), "b"), None);
}

#[test]
fn a_tower_of_machines_takes_state_in_proportion_to_its_height() {
    let bytes = |height: usize| {
        let mut nodes = json!({"m0": clip("a"), "a": clip("a")});
        for level in 1..=height {
            nodes[format!("m{level}")] = json!({"type": "state_machine", "states": {"in": format!("m{}", level - 1), "out": "a"},
                "transitions": [{"from": "*", "to": "in", "when": "go", "restart": true}, {"from": "in", "to": "out", "when": "!go"}]});
        }
        let graph = json!({"version": 3, "parameters": {"go": true}, "output": format!("m{height}"), "nodes": nodes});
        Actor::new([ramp("a", 1.0)], graph).step(0.1).crowd.state_bytes_per_character()
    };
    assert!(bytes(24) < 3 * bytes(12), "{} and {} bytes", bytes(12), bytes(24));
}
