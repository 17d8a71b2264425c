//! `anim export`, read back by the importer. CI also gives its files to gltf-validator and three.js.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, matrix, pole};

#[test]
fn an_export_holds_the_poses_and_the_travel_that_play_shows() {
    let sandbox = Sandbox::new();
    let steps = json!([{"position": [2, 0, -1], "yaw": 1, "frames": 20}, {"dt": 0}]);
    let scenario = json!({"clip": "jog_travel", "root_motion": true, "steps": steps});
    sandbox.write("jog.json", scenario.to_string()).ok(&[
        "export",
        "jog.json",
        "-o",
        "out/jog.glb",
    ]);
    let played = sandbox.ok(&["play", "jog.json", "--json"]);
    let lines: Vec<Value> = played.lines().map(|line| line.parse().unwrap()).collect();
    for line in [&lines[1], &lines[21]] {
        let time = line["time"].to_string();
        let read =
            sandbox.json(&["sample", "out/jog.glb", "--clip", "jog", "--time", &time, "--json"]);
        let read = read["joints"].as_array().unwrap();
        for (index, joint) in lines[0]["joints"].as_array().unwrap().iter().enumerate() {
            let found = read.iter().find(|found| found["name"] == joint["name"]).unwrap();
            let expected = matrix(&line["world"]) * matrix(&line["model"][index]);
            // The importer's default tolerance is 0.3 degrees.
            assert!(matrix(&found["model"]).abs_diff_eq(expected, 6e-3), "{joint} at {time} s");
        }
    }
}

#[test]
fn an_export_never_replaces_its_own_rig() {
    let sandbox = Sandbox::new();
    sandbox.write("first.json", r#"{"clip": "wave", "steps": [{"frames": 2}]}"#);
    sandbox.ok(&["export", "first.json", "-o", "rig.glb"]);
    let before = std::fs::read(sandbox.path("rig.glb")).unwrap();
    sandbox.write("second.json", r#"{"rig": "rig.glb", "clip": "first"}"#);
    sandbox.refuses(&["export", "second.json", "-o", "./rig.glb"], &["an input"]);
    assert_eq!(std::fs::read(sandbox.path("rig.glb")).unwrap(), before);
}

#[test]
fn a_run_that_no_glb_can_hold_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("pole.gltf", pole());
    for (steps, words) in [
        (json!([]), "no update"),
        (json!([{"frames": 1_000_000}]), "the limit is"),
        (json!([{}, {"rig": "pole.gltf", "clip": "rise"}]), "steps[1]: the skeleton has changed"),
    ] {
        sandbox.write("run.json", json!({"clip": "walk", "steps": steps}).to_string());
        sandbox.refuses(&["export", "run.json", "-o", "run.glb"], &["run.json", words]);
        assert!(!sandbox.path("run.glb").exists());
    }
    sandbox.exit(&["export", "run.json", "-o", "run.gltf"], 2);
}
