//! `play`, mostly on the pole, whose clip lifts it by twice the clip's time.

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, matrix, pole, translation};

fn with_pole() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pole.gltf", pole());
    sandbox
}

/// A graph whose `root` may use `rise`, which plays that clip, and `rest`.
fn graph(root: Value) -> Value {
    let nodes =
        json!({"rise": {"type": "clip", "clip": "rise"}, "rest": {"type": "rest"}, "root": root});
    json!({"version": 2, "parameters": {"amount": 1}, "nodes": nodes})
}

#[track_caller]
fn assert_heights(graph: Value, steps: Value, expected: &[f32]) {
    let lines = with_pole().play(json!({"rig": "pole.gltf", "graph": graph, "steps": steps}));
    let heights: Vec<f32> = lines.iter().map(|line| translation(&line["model"][0]).y).collect();
    let is_near = heights.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(is_near && heights.len() == expected.len(), "{heights:?} is not {expected:?}");
}

fn rising() -> Value {
    graph(json!({"type": "layer", "base": "rest", "input": "rise", "weight": "amount"}))
}

#[test]
fn a_header_comes_first_and_an_update_advances_the_clock_before_it_poses() {
    let sandbox = Sandbox::new();
    let steps = json!([{}, {"frames": 2, "dt": 0.75}]);
    let scenario = json!({"rig": ["../pole.gltf"], "clip": "#0", "steps": steps});
    sandbox.write("pole.gltf", pole()).write("runs/a.json", scenario.to_string());
    let lines = sandbox.lines(&["play", "runs/a.json", "--json"]);
    let joints = json!([{"name": "base", "node": 1, "parent": null}, {"name": "tip", "node": 0, "parent": 0}]);
    assert_eq!((&lines[0], lines.len()), (&json!({"joints": joints}), 4));
    for (line, time) in lines[1..].iter().zip([0.0, 0.75, 1.5].map(|time| time + 1.0 / 60.0)) {
        assert!((line["time"].as_f64().unwrap() - time).abs() < 1e-9);
        let tip = Vec3::new(1.0, 2.0 * time.fract() as f32, 0.0);
        assert!(translation(&line["model"][1]).abs_diff_eq(tip, 1e-3));
        assert_eq!((matrix(&line["world"]), &line["events"]), (Mat4::IDENTITY, &json!([])));
    }
}

#[test]
fn a_parameter_lasts_until_it_is_set_again_or_reset() {
    let steps =
        json!([{"set": {"amount": 0.5}, "dt": 0.2}, {"dt": 0.2}, {"reset": true, "dt": 0.2}]);
    assert_heights(rising(), steps, &[0.2, 0.4, 1.2]);
}

#[test]
fn seek_pause_and_speed_steer_the_clock() {
    let steps = json!([
        {"seek": 0.5, "dt": 0.1},
        {"pause": true, "dt": 0.1},
        {"pause": false, "speed": -2, "dt": 0.1},
    ]);
    assert_heights(rising(), steps, &[1.2, 1.2, 0.8]);
}

#[test]
fn restore_returns_to_the_saved_time_and_parameters() {
    let steps = json!([
        {"dt": 0.25},
        {"save": "early", "frames": 0},
        {"set": {"amount": 0.5}, "dt": 0.5},
        {"restore": "early", "dt": 0.125},
    ]);
    assert_heights(rising(), steps, &[0.5, 0.75, 0.75]);
}

#[test]
fn a_slot_plays_a_clip_until_it_is_stopped() {
    let play = json!({"slot": "root", "clip": "rise", "fade_in": 0, "speed": 2, "offset": 0.1});
    let steps = json!([{}, {"play": play, "dt": 0.2}, {"stop": {"slot": "root", "fade_out": 0}}]);
    assert_heights(graph(json!({"type": "slot", "input": "rest"})), steps, &[0.0, 1.0, 0.0]);
}

#[test]
fn a_host_pose_shows_until_it_is_cleared() {
    let steps = json!([
        {"host_pose": {"root": {"clip": "rise", "time": 0.75}}, "frames": 2, "dt": 0.1},
        {"host_pose": {"root": {"joints": {"base": {"translation": [0, 7, 0]}}}}, "dt": 0.1},
        {"host_pose": {"root": null}, "dt": 0.1},
    ]);
    let graph = graph(json!({"type": "host_pose", "fallback": "rise"}));
    assert_heights(graph, steps, &[1.5, 1.5, 7.0, 0.8]);
}

#[test]
fn a_velocity_bends_a_hermite_curve_until_it_is_cleared() {
    let mut graph = graph(json!({
        "type": "hermite", "from": "rest", "to": "rest", "fromVelocity": "push",
        "duration": 2, "phase": 0.5,
    }));
    graph["nodes"]["push"] = json!({"type": "velocity_input", "input": "push"});
    let push = json!({"base": {"translation": [0, 4, 0]}});
    let steps = json!([{"velocity": {"push": push}}, {"velocity": {"push": null}}]);
    // Halfway, the first tangent counts for an eighth.
    assert_heights(graph, steps, &[4.0 * 2.0 / 8.0, 0.0]);
}

#[test]
fn a_base_pose_shows_in_the_channels_that_the_graph_does_not_own() {
    let joints = json!({"base": {"translation": [0, 9, 0]}, "tip": {"translation": [5, 0, 0]}});
    let steps =
        json!([{"base_pose": {"joints": joints}, "dt": 0.25}, {"base_pose": null, "dt": 0.25}]);
    let lines = with_pole().play(json!({"rig": "pole.gltf", "clip": "rise", "steps": steps}));
    assert_eq!(lines[0]["owned"], json!(["t", ""]));
    assert!(translation(&lines[0]["model"][1]).abs_diff_eq(Vec3::new(5.0, 0.5, 0.0), 1e-3));
    assert!(translation(&lines[1]["model"][1]).abs_diff_eq(Vec3::new(1.0, 1.0, 0.0), 1e-3));
}

#[test]
fn a_new_graph_keeps_parameters_and_play_positions_by_name() {
    let halved =
        graph(json!({"type": "layer", "base": "rest", "input": "rise", "weight": "amount / 2"}));
    let steps = json!([{"set": {"amount": 0.5}, "dt": 0.4}, {"graph": halved, "dt": 0.4}]);
    assert_heights(rising(), steps, &[0.4, 0.4]);
}

#[test]
fn a_new_rig_prints_a_new_header_and_plays_its_clip_of_the_same_name() {
    let sandbox = with_pole();
    let mut other: Value = serde_json::from_str(&pole().replace("\"tip\"", "\"flag\"")).unwrap();
    let clips = other["animations"].as_array_mut().unwrap();
    clips.push(clips[0].clone());
    (clips[0]["name"], clips[0]["channels"][0]["target"]["node"]) = ("hoist".into(), 0.into());
    sandbox.write("other.gltf", other.to_string());
    let steps = json!([{"dt": 0.25}, {"rig": "other.gltf", "dt": 0.25}]);
    let lines = sandbox.play(json!({"rig": "pole.gltf", "clip": "rise", "steps": steps}));
    assert_eq!(lines[1]["joints"][1]["name"], "flag");
    assert!((translation(&lines[2]["model"][0]).y - 1.0).abs() < 1e-3);
}

#[test]
fn root_motion_moves_the_character_the_way_that_it_faces() {
    let yaw = std::f32::consts::FRAC_PI_2;
    let steps = json!([{"position": [1, 2, 3], "yaw": yaw, "frames": 3, "dt": 0.5}]);
    let run = |root_motion: bool| {
        let scenario = json!({"clip": "walk_travel", "root_motion": root_motion, "steps": steps});
        let last = Sandbox::new().play(scenario).pop().unwrap();
        (matrix(&last["world"]), translation(&last["model"][0]))
    };
    let placed =
        |x| Mat4::from_rotation_translation(Quat::from_rotation_y(yaw), Vec3::new(x, 2.0, 3.0));
    // The cycle takes 1 s at 1.4 m/s.
    let (world, root) = run(true);
    assert!(world.abs_diff_eq(placed(1.0 + 1.5 * 1.4), 1e-3) && root.length() < 1e-3, "{world}");
    let (world, root) = run(false);
    assert!(world.abs_diff_eq(placed(1.0), 1e-6) && root.abs_diff_eq(Vec3::Z * 0.7, 1e-3));
}

#[test]
fn a_line_reports_events_curves_states_and_clips() {
    let mut graph = graph(json!({"type": "state_machine", "states": {"up": "rise"}}));
    let events = json!([{"name": "ping", "time": 0.3, "payload": "loud"}]);
    graph["clips"] = json!({"rise": {"events": events, "curves": {"effort": [[0, 0], [1, 8]]}}});
    let steps = json!([{"frames": 2, "dt": 0.25}]);
    let lines = with_pole().play(json!({"rig": "pole.gltf", "graph": graph, "steps": steps}));
    assert_eq!(lines[0]["events"], json!([]));
    let (event, clip) = (&lines[1]["events"][0], &lines[1]["clips"][0]);
    assert_eq!(
        json!([event["name"], event["payload"], event["weight"]]),
        json!(["ping", "loud", 1.0])
    );
    assert_eq!(
        json!([clip["clip"], clip["time"], lines[1]["states"][0]["state"]]),
        json!(["rise", 0.5, "up"])
    );
    assert_eq!(lines[1]["curves"], json!({"effort": 4.0}));
}

#[test]
fn the_rig_and_the_clip_set_can_be_given_in_the_call() {
    let sandbox = with_pole();
    let nodes = json!({"root": {"type": "clip", "clip": "walk"}});
    let graph =
        json!({"version": 2, "clip_sets": {"pole": {"clips": {"walk": "rise"}}}, "nodes": nodes});
    sandbox.write("runs/a.json", json!({"graph": graph}).to_string());
    assert!(sandbox.ok(&["play", "runs/a.json"]).contains("walk 100%"));
    let call = ["play", "runs/a.json", "--rig", "pole.gltf", "--clip-set", "pole"];
    assert!(sandbox.ok(&call).contains("rise 100%"));
}

#[test]
fn a_scenario_is_read_as_editors_save_it() {
    let text = "{\r\n// a walk\r\n\"clip\": \"walk\", \"steps\": [{\"frames\": 2.0,},],\r\n}\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sandbox = Sandbox::new();
    sandbox.write("plain.json", r#"{"clip": "walk", "steps": [{"frames": 2}]}"#);
    let expected = sandbox.ok(&["play", "plain.json", "--json"]);
    for bytes in [text.into(), format!("\u{feff}{text}").into_bytes(), utf16] {
        assert_eq!(sandbox.write("a.json", bytes).ok(&["play", "a.json", "--json"]), expected);
    }
}

#[test]
fn a_faulty_scenario_is_refused_with_the_place_of_its_fault() {
    let walk = |step: Value| json!({"clip": "walk", "steps": [{}, step]});
    let cases: [(Value, &[&str]); 14] = [
        (json!([1, 2]), &["scenario object"]),
        (json!({}), &["\"graph\"", "\"clip\""]),
        (json!({"version": 3, "new": 1}), &["version", "only 1"]),
        (json!({"clip": "wlak"}), &["clip:", "\"walk\""]),
        (json!({"clip": "walk", "stpes": []}), &["stpes"]),
        (json!({"clip": "walk", "rig": "absent.glb"}), &["rig:", "absent.glb"]),
        (
            json!({"graph": {"version": 2, "nodes": {"root": {"type": "clip"}}}}),
            &["nodes.root", "clip"],
        ),
        (
            json!({"clip": "walk", "ground": {"profile": [[1, 0], [0, 0]]}}),
            &["ground", "profile[1]"],
        ),
        (walk(json!({"frames": 1.5})), &["steps[1]", "frames"]),
        (walk(json!({"frames": 1_000_000})), &["1000001 updates", "limit"]),
        (walk(json!({"dt": -1})), &["steps[1]", "dt", "speed"]),
        (walk(json!({"position": [1, 2]})), &["steps[1].position"]),
        (walk(json!({"set": {"sped": 1}})), &["steps[1]", "set.sped"]),
        (walk(json!({"restore": "never"})), &["steps[1]", "\"never\""]),
    ];
    let sandbox = Sandbox::new();
    for (scenario, words) in cases {
        sandbox.write("a.json", scenario.to_string());
        sandbox.refuses(&["play", "a.json"], &[&["a.json"], words].concat());
    }
}

#[test]
fn a_version_1_graph_lets_a_parameter_be_set_that_no_node_reads() {
    let graph = json!({"nodes": {"root": {"type": "animation", "animation": "walk"}}});
    let play = |set| Sandbox::new().play(json!({"graph": graph, "steps": [{"set": set}]}));
    assert_eq!(play(json!({"unread": 1})), play(json!({})));
}

#[test]
fn a_controller_moves_and_turns_the_character_over_the_ground_until_it_is_stopped() {
    let steps = json!([
        {"position": [0, 0.25, 0], "move": [2, 0, 1], "turn": 1, "frames": 2, "dt": 0.25},
        {"turn": 0, "dt": 0.5},
        {"move": [0, 0, 0], "dt": 0.5},
    ]);
    let ground = json!({"profile": [[0, 0], [4, 2]]});
    let lines = with_pole()
        .play(json!({"rig": "pole.gltf", "clip": "rise", "ground": ground, "steps": steps}));
    assert_eq!(lines.len(), 4);
    for (line, (x, yaw)) in lines.iter().zip([(0.5, 0.25), (1.0, 0.5), (2.0, 0.5), (2.0, 0.5)]) {
        let place = Vec3::new(x, 0.25 + x / 2.0, x / 2.0);
        let expected = Mat4::from_rotation_translation(Quat::from_rotation_y(yaw), place);
        assert!(matrix(&line["world"]).abs_diff_eq(expected, 1e-5), "{}", line["world"]);
    }
}

#[test]
fn a_scenario_prints_its_sockets_and_its_bounds_in_the_world() {
    let sockets = json!({"hat": {"joint": "head", "translation": [0, 0.25, 0]}});
    let steps = json!([{"position": [10, 0, 0]}, {"importance": 0}]);
    let graph = json!({"version": 2, "nodes": {"root": {"type": "rest"}}});
    let lines = Sandbox::new()
        .play(json!({"graph": graph, "sockets": sockets, "bounds": true, "steps": steps}));
    let rig = anim_import::mannequin();
    let head = rig.skeleton().joint(rig.skeleton().find_joint("head").unwrap()).rest_model;
    for line in &lines {
        let hat = translation(&line["sockets"]["hat"]);
        assert!(hat.abs_diff_eq(head.translation + Vec3::new(10.0, 0.25, 0.0), 1e-5), "{hat}");
    }
    // The mannequin is 1.8 m tall, and once it is culled its bounds allow for any pose.
    let [shown, culled] = [0, 1].map(|line| lines[line]["bounds"]["max"][1].as_f64().unwrap());
    assert!((shown - 1.8).abs() < 1e-3 && (2.0..3.0).contains(&culled), "{shown} {culled}");
}
