//! A scenario's physics pose, `anim ragdoll` and `anim trace`, none of which needs an engine.

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, pole, translation};

#[test]
fn physics_pose_shows_beside_the_animated_one_until_null_clears_it() {
    let model = [Mat4::from_translation(Vec3::X * 4.0).to_cols_array(); 2];
    let steps = json!([
        {"dt": 0.25, "physics_pose": {"model": model, "weights": [0.5, 0]}},
        {"dt": 0.25},
        {"dt": 0.25, "physics_pose": null},
        {"dt": 0.25},
    ]);
    let sandbox = Sandbox::new();
    let lines = sandbox
        .write("pole.gltf", pole())
        .play(json!({"rig": "pole.gltf", "clip": "rise", "steps": steps}));
    let is_at = |matrix: &Value, x, y| translation(matrix).abs_diff_eq(Vec3::new(x, y, 0.0), 1e-3);
    assert!(is_at(&lines[1]["model"][1], 3.0, 0.5) && is_at(&lines[1]["animated"][1], 1.0, 1.0));
    // Half-way through the blend back, the weight is a half of a half.
    assert!(is_at(&lines[2]["model"][1], 2.0, 1.125) && lines[2].get("animated").is_none());
    assert!((translation(&lines[3]["model"][1]).x - 1.0).abs() < 1e-3);
}

#[test]
fn faulty_physics_command_is_refused_with_its_place() {
    for (step, words) in [
        (json!({"physics_pose": {"model": [], "weights": [1]}}), ["steps[0]", "0 transforms"]),
        (json!({"knock_down": true}), ["knock_down", "\"ragdoll\": {}"]),
        (json!({"hit": {"joint": "hnad.L", "impulse": [1, 0, 0]}}), ["hit", "hand.L"]),
        (json!({"hit": {"joint": "hand.L"}}), ["hit", "impulse"]),
    ] {
        let scenario = json!({"clip": "idle", "steps": [step]}).to_string();
        Sandbox::new().write("s.json", scenario).refuses(&["play", "s.json"], &words);
    }
}

#[test]
fn ragdoll_command_takes_any_skeleton() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&["ragdoll", "--json"])["bodies"].as_array().unwrap().len(), 16);
    sandbox.write("pole.gltf", pole()).ok(&["ragdoll", "pole.gltf", "-o", "pole.ragdoll"]);
    let bytes = std::fs::read(sandbox.path("pole.ragdoll")).unwrap();
    assert_eq!(anim_physics::RagdollDefinition::from_bytes(&bytes).unwrap().bodies.len(), 1);
}

/// Two seconds at 50 Hz of a pelvis that sags 10 mm and rings 3 mm at 5 Hz. On row 40 its error is
/// 0.5 rad, it is 3 cm in the ground and its frame is slow. Its motor is at the cap on every fourth.
fn trace() -> String {
    let row = |index: u32| {
        let (time, is_bad) = (f64::from(index) / 50.0, index == 40);
        let sag = 0.01 + 0.003 * libm::cos(std::f64::consts::TAU * 5.0 * time);
        let torque = if index.is_multiple_of(4) { -10 } else { 5 };
        json!({
            "time": time, "dt": 0.02, "frame_time": if is_bad { 0.1 } else { 0.02 }, "state": "normal",
            "simulated": true, "pelvis": [0, 1.0 - sag, 0], "pelvis_target": [0, 1, 0],
            "lowest": if is_bad { -0.03 } else { 0.0 }, "lowest_body": 0, "centre_of_mass": [0, 1, 0],
            "capture_point": [0, 0, 0], "support": [], "fatigue": 0, "pain": 0,
            "bodies": [{"error": if is_bad { 0.5 } else { 0.0 }, "past_limit": 0, "strength": 1,
                        "torque": [0, torque, 0], "max_torque": 10}],
        })
    };
    let header = json!({"anim_trace": 1, "engine": "none", "bodies": ["hips"]});
    [header].into_iter().chain((0..100).map(row)).map(|line| format!("{line}\r\n")).collect()
}

#[test]
fn trace_reports_the_faults_that_were_put_in_it() {
    let sandbox = Sandbox::new();
    let report =
        sandbox.write("t.jsonl", trace()).json(&["trace", "t.jsonl", "--json", "-o", "t.png"]);
    for (field, expected) in [
        ("/sag/mean", 0.01),
        ("/bounce/hertz", 5.0),
        ("/bounce/amplitude", 0.003),
        ("/spikes/0/time", 0.8),
        ("/spikes/0/value", 0.5_f64.to_degrees()),
        ("/deepest/value", 0.03),
        ("/saturation/hips", 0.25),
        ("/hitch_share", 0.01),
    ] {
        let found = report.pointer(field).and_then(Value::as_f64).unwrap();
        assert!((found / expected - 1.0).abs() < 1e-2, "{field} is {found}");
    }
    assert!(std::fs::read(sandbox.path("t.png")).unwrap().starts_with(b"\x89PNG"));
    sandbox
        .write("t.jsonl", trace() + "{\"time\": 2")
        .refuses(&["trace", "t.jsonl"], &["line 102"]);
}
