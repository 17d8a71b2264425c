//! The refusal just past each limit of the command, and of the files that it reads.

use serde_json::json;

use crate::sandbox::{Sandbox, pole};

#[test]
fn bytes_of_files() {
    let sandbox = Sandbox::new();
    for (command, name, limit) in [
        ("play", "run.json", 1_u64 << 26),
        ("trace", "run.jsonl", 1 << 30),
        ("inspect", "rig.glb", 1 << 31),
    ] {
        std::fs::File::create(sandbox.path(name)).unwrap().set_len(limit + 1).unwrap();
        sandbox.refuses(&[command, name], &[name, "limit"]);
    }
}

#[test]
fn coordinates() {
    let sandbox = Sandbox::new();
    let reaching = |x: f32| json!({"clip": "walk", "ground": {"profile": [[0, 0], [x, 0]]}});
    sandbox.write("run.json", reaching(1e9).to_string()).ok(&["play", "run.json"]);
    sandbox.write("run.json", reaching(1e9_f32.next_up()).to_string());
    sandbox.refuses(&["play", "run.json"], &["profile[1]", "limit of 1e9"]);
}

#[test]
fn entries_of_a_settings_file() {
    let sandbox = Sandbox::new();
    let copies = |count: usize| {
        let copy = |index| json!({"clip": "rise", "name": format!("copy{index}")});
        json!({"version": 1, "clips": (0..count).map(copy).collect::<Vec<_>>()}).to_string()
    };
    sandbox.write("pole.gltf", pole());
    sandbox.write("pole.gltf.import.json", copies(1024)).ok(&["inspect", "pole.gltf"]);
    sandbox.write("pole.gltf.import.json", copies(1025));
    sandbox.refuses(&["inspect", "pole.gltf"], &["1025 clips", "limit is 1024"]);
}

#[test]
fn pixels_of_a_sheet() {
    let sandbox = Sandbox::new();
    sandbox.write("run.json", json!({"clip": "walk", "steps": [{"frames": 500}]}).to_string());
    // 400 pictures of 500 by 500 are the limit.
    let args = ["render", "run.json", "-o", "run.png", "--shots", "400", "--size", "501"];
    sandbox.refuses(&args, &["limit of 100000000 pixels"]);
    assert!(!sandbox.path("run.png").exists());
}

#[test]
fn sizes_of_benchmarks() {
    let sandbox = Sandbox::new();
    // The mannequin's 55 matrices of 48 bytes fit 4 GiB 1,626,881 times.
    sandbox.refuses(&["bench", "clip", "--characters", "1626882"], &["limit is 4294967296"]);
    if cfg!(feature = "rapier") {
        sandbox.refuses(&["bench", "ragdoll", "--characters", "20001"], &["limit of 20000"]);
    }
}
