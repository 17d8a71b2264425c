//! Everything in examples/graphs and examples/scenarios.

use glam::Vec3;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, example, translation};

const QUATERNIUS: &str = "AnimationLibrary_Godot_Standard.gltf";

fn quaternius() -> Option<String> {
    let path = anim_testkit::asset(&format!("humanoid/quaternius-ual/{QUATERNIUS}"))?;
    Some(path.display().to_string())
}

fn files(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(example(folder)).unwrap().map(|entry| entry.unwrap().path());
    let names = entries.map(|path| path.display().to_string());
    let names = names.filter(|name| name.ends_with(".json") && !name.ends_with(".import.json"));
    let names: Vec<String> = names.collect();
    assert!(!names.is_empty());
    names
}

/// The updates of an example scenario.
fn play(name: &str, options: &[&str]) -> Vec<Value> {
    let scenario = example(&format!("scenarios/{name}.json"));
    let call = [&["play", &scenario, "--json", "--activity"], options].concat();
    Sandbox::new().lines(&call).split_off(1)
}

fn positions(line: &Value) -> Vec<Vec3> {
    line["model"].as_array().unwrap().iter().map(translation).collect()
}

/// The largest acceleration of any joint over updates at 60 Hz, in m/s².
fn peak_acceleration(lines: &[Value]) -> f32 {
    let poses: Vec<Vec<Vec3>> = lines.iter().map(positions).collect();
    let bends =
        poses.windows(3).flat_map(|p| (0..p[0].len()).map(|j| p[0][j] - 2.0 * p[1][j] + p[2][j]));
    bends.map(Vec3::length).fold(0.0, f32::max) * 3600.0
}

/// The states of the outermost machine, in the order in which they were entered.
fn states(lines: &[Value]) -> Vec<&str> {
    let all = lines.iter().map(|line| line["states"].as_array().unwrap());
    let current = all.map(|states| states.iter().find(|state| state["fading"] == false).unwrap());
    let mut names: Vec<&str> = current.map(|state| state["state"].as_str().unwrap()).collect();
    names.dedup();
    names
}

#[test]
fn every_example_graph_is_sound() {
    for graph in files("graphs") {
        Sandbox::new().ok(&["check", &graph]);
    }
}

#[test]
fn every_example_scenario_plays() {
    for scenario in files("scenarios") {
        if !cfg!(feature = "rapier") && scenario.ends_with("ragdoll.json") {
            continue;
        }
        let mut call = vec!["play", &scenario];
        let text = std::fs::read_to_string(&scenario).unwrap();
        if text.contains("\"ragdoll\":") && !cfg!(feature = "rapier") {
            Sandbox::new().refuses(&call, &["`rapier` feature"]);
            continue;
        }
        let rig = text.contains(QUATERNIUS).then(quaternius);
        match &rig {
            Some(Some(rig)) => call.extend(["--rig", rig]),
            Some(None) => continue,
            None => {}
        }
        assert!(Sandbox::new().ok(&call).lines().count() > 1, "{scenario}");
    }
}

#[test]
fn locomotion_travels_at_the_velocity_that_is_set() {
    let lines = play("locomotion", &[]);
    let ends = [
        (150, 0.0, 1.4),
        (240, 0.0, 3.0),
        (330, 0.0, 6.0),
        (450, 0.75, 0.0),
        (540, -0.75, 0.0),
        (660, 0.0, -1.0),
    ];
    for (end, left, forward) in ends {
        let moved = translation(&lines[end - 1]["world"]) - translation(&lines[end - 2]["world"]);
        assert!((moved * 60.0).abs_diff_eq(Vec3::new(left, 0.0, forward), 0.02), "{end}: {moved}");
    }
}

#[test]
fn locomotion_keeps_to_a_speed_between_its_idle_and_its_walk() {
    let steps = json!([{"set": {"forward": 0.7}, "frames": 60}]);
    let lines =
        Sandbox::new().play(json!({"graph": example("graphs/locomotion.json"), "steps": steps}));
    let place = translation(&lines[59]["world"]);
    assert!((place.z - 0.7).abs() < 0.02, "{place}");
}

#[test]
fn the_jump_passes_through_each_state_once() {
    assert_eq!(states(&play("jump", &[])), ["move", "take_off", "fall", "land", "move"]);
}

#[test]
fn aiming_and_waving_raise_the_hand_and_leave_the_legs_alone() {
    let rig = Sandbox::new().json(&["inspect", "mannequin", "--json"]);
    let at = |line: &Value, role: &str| {
        positions(line)[rig["humanoid"][role].as_u64().unwrap() as usize]
    };
    let steps = json!([{"set": {"forward": 1.4}, "frames": 120}]);
    let plain =
        Sandbox::new().play(json!({"graph": example("graphs/locomotion.json"), "steps": steps}));
    for name in ["aim", "wave"] {
        let (plain, layered) = (&plain[119], &play(name, &[])[119]);
        assert!(at(layered, "rightHand").y > at(plain, "rightHand").y + 0.5, "{name}");
        assert!(at(layered, "leftFoot").abs_diff_eq(at(plain, "leftFoot"), 1e-5), "{name}");
    }
}

fn assert_only_the_cut_pops(options: &[&str]) {
    let lines = play("switches", options);
    let peaks: Vec<f32> = lines[100..].chunks(32).map(peak_acceleration).collect();
    let walk = peak_acceleration(&lines[..100]);
    println!("walk: {walk:.0}; cut, cross-fade, inertialization, dead blend: {peaks:.0?}");
    assert!(peaks.len() == 4 && peaks[0] > 10.0 * walk, "{peaks:?}");
    assert!(peaks[1..].iter().all(|&peak| peak < 2.0 * walk), "{peaks:?} against {walk}");
}

#[test]
fn of_the_ways_to_switch_only_the_cut_pops() {
    assert_only_the_cut_pops(&[]);
}

#[anim_testkit::corpus_test]
fn of_the_ways_to_switch_only_the_cut_pops_in_the_corpus() {
    let Some(rig) = quaternius() else { return };
    assert_only_the_cut_pops(&["--rig", &rig, "--clip-set", "quaternius"]);
}

#[anim_testkit::corpus_test]
fn the_controller_is_no_sharper_than_its_sprint_cycle_in_the_corpus() {
    let Some(rig) = quaternius() else { return };
    let lines = play("quaternius", &["--rig", &rig]);
    assert_eq!(states(&lines), ["move", "air", "land", "move", "roll", "move"]);
    let sprint = Sandbox::new().play(json!({"rig": rig, "clip": "Sprint_Loop"}));
    let (controller, sprint) = (peak_acceleration(&lines), peak_acceleration(&sprint));
    println!("controller: {controller:.0}; Sprint_Loop alone: {sprint:.0}");
    assert!(controller < 1.05 * sprint);
}
