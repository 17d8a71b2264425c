//! A scenario's levels of detail, on the pole, whose clip lifts it by twice the clip's time.

use serde_json::json;

use crate::sandbox::{Sandbox, pole, translation};

#[test]
fn a_far_character_keeps_its_pose_between_turns_and_a_culled_one_throughout() {
    let sandbox = Sandbox::new();
    sandbox.write("pole.gltf", pole());
    let steps = json!([
        {"distance": 10, "frames": 4, "dt": 0.1},
        {"importance": 0, "frames": 2, "dt": 0.1},
        {"importance": 2, "frames": 2, "dt": 0.1},
    ]);
    let lod = json!([{"distance": 8, "interval": 3}]);
    let lines =
        sandbox.play(json!({"rig": "pole.gltf", "clip": "rise", "lod": lod, "steps": steps}));
    let updates = lines.iter().map(|line| (translation(&line["model"][0]).y / 0.2).round() as u32);
    assert_eq!(updates.collect::<Vec<_>>(), [1, 1, 1, 4, 4, 4, 7, 8]);
}

#[test]
fn an_unknown_joint_is_refused_by_its_place() {
    let (sandbox, lod) =
        (Sandbox::new(), json!([{"distance": 1, "interval": 2, "joints": ["hed"]}]));
    sandbox.write("far.json", json!({"clip": "walk", "lod": lod}).to_string());
    sandbox.refuses(&["play", "far.json"], &["lod: levels[0]: joints", "\"head\""]);
}
