//! Steering machines and slots from a scenario, and what `play` and `check` say of them.

use glam::Vec3;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, matrix, translation};

fn graph() -> Value {
    json!({"version": 3,
        "parameters": {"gait": {"type": "enum", "values": ["stand", "go"]}},
        "clips": {"wave": {"events": [{"name": "hold", "time": 1, "duration": 0.5}, {"name": "down", "time": 2}]}},
        "nodes": {
            "idle": {"type": "clip", "clip": "idle"}, "walk": {"type": "clip", "clip": "walk"},
            "legs": {"type": "state_machine", "states": {"stand": "idle", "go": "walk"},
                     "transitions": [{"from": "stand", "to": "go", "when": "gait == 'go'"}]},
            "root": {"type": "slot", "input": "legs"},
    }})
}

#[test]
fn a_scenario_steers_a_machine_and_hears_why_it_switched() {
    let force = json!({"machine": "legs", "state": "stand"});
    let steps = json!([{}, {"set": {"gait": "go"}}, {"set": {"gait": "stand"}, "force": force}, {"travel": {"machine": "legs", "state": "go"}}]);
    let lines = Sandbox::new().play(json!({"graph": graph(), "steps": steps}));
    assert_eq!(lines[0]["transitions"]["exits"][0]["verdict"], "condition_false");
    assert_eq!(
        lines[1]["notices"][1],
        json!({"kind": "entered", "machine": "legs", "state": "go"})
    );
    assert_eq!(lines[1]["transitions"]["taken"][0]["values"], json!({"gait": 1.0}));
    let causes: Vec<_> =
        lines[1..].iter().map(|line| &line["transitions"]["taken"][0]["cause"]).collect();
    assert_eq!(causes, ["condition", "forced", "travel"]);
}

#[test]
fn a_scenario_loops_a_section_and_jumps_out_of_it() {
    let steps = json!([
        {"play": {"slot": "root", "clip": "wave", "section": "hold", "repeat": "hold"}, "dt": 5.2},
        {"repeat": {"slot": "root"}, "jump": {"slot": "root", "section": "down"}},
        {"dt": 1},
    ]);
    let lines = Sandbox::new().play(json!({"graph": graph(), "steps": steps}));
    assert!(
        (lines[0]["clips"][0]["time"].as_f64().unwrap() - 1.2).abs() < 1e-6,
        "{}",
        lines[0]["clips"]
    );
    assert_eq!(
        (&lines[1]["events"][0]["name"], &lines[1]["events"][0]["interrupted"]),
        (&json!("hold"), &json!(true))
    );
    assert_eq!(
        lines[2]["notices"][1],
        json!({"kind": "finished", "slot": "root", "clip": "wave", "shot": 1})
    );
}

#[test]
fn check_lists_every_error_and_fails_on_a_warning_only_if_strict() {
    let (sandbox, mut graph) = (Sandbox::new(), graph());
    graph["nodes"]["legs"]["transitions"][0]["when"] = "event('hodl')".into();
    sandbox.write("g.json", graph.to_string()).ok(&["check", "g.json", "--rig", "mannequin"]);
    sandbox
        .refuses(&["check", "g.json", "--rig", "mannequin", "--strict"], &["$.nodes.legs", "hodl"]);
    (graph["nodes"]["idle"]["clip"], graph["nodes"]["walk"]["speed"]) =
        ("idel".into(), "pace".into());
    sandbox
        .write("g.json", graph.to_string())
        .refuses(&["check", "g.json", "--rig", "mannequin"], &["idel", "pace"]);
}

#[anim_testkit::corpus_test]
fn real_characters_turn_on_the_spot_and_stop_on_their_marks() {
    for (file, idle, feet) in [
        (
            "quaternius-ual/AnimationLibrary_Godot_Standard.gltf",
            "Idle_Loop",
            ["DEF-foot.L", "DEF-foot.R"],
        ),
        ("kaykit-Knight.glb", "Idle", ["foot.l", "foot.r"]),
    ] {
        let Some(path) = anim_testkit::asset(&format!("humanoid/{file}")) else { return };
        let sandbox = Sandbox::new();
        let play = |root: Value, root_motion: bool, steps: Value| {
            let graph = json!({"version": 3, "root_motion": root_motion, "nodes": {"root": root, "idle": {"type": "clip", "clip": idle}}});
            let scenario =
                json!({"rig": [path, "mannequin_moves"], "graph": graph, "steps": steps});
            sandbox.write("s.json", scenario.to_string()).lines(&["play", "s.json", "--json"])
        };

        let steps =
            json!([{}, {"turn": std::f64::consts::PI, "frames": 60}, {"turn": 0, "frames": 120}]);
        let lines = play(json!({"type": "turn_in_place", "input": "idle"}), false, steps);
        for foot in feet {
            let joint = lines[0]["joints"]
                .as_array()
                .unwrap()
                .iter()
                .position(|it| it["name"] == foot)
                .unwrap();
            let place = |line: &Value| {
                matrix(&line["world"]).transform_point3(translation(&line["model"][joint]))
            };
            let path: Vec<Vec3> = lines[1..].iter().map(place).collect();
            for planted in path.split(|at| at.y > path[0].y + 0.005).filter(|run| !run.is_empty()) {
                let slide = planted
                    .iter()
                    .map(|at| (*at - planted[0]).with_y(0.0).length())
                    .fold(0.0, f32::max);
                assert!(slide < 0.01, "{file}: {foot} slid {slide} m");
            }
            assert!(
                path[path.len() - 1].distance(path[0] * Vec3::new(-1.0, 1.0, -1.0)) < 0.01,
                "{file}: {foot}"
            );
        }

        let stop = json!({"type": "distance_match", "clip": "stop", "kind": "stop", "mark": [0.03, 0, 0.25]});
        let end = translation(&play(stop, true, json!([{"frames": 80}]))[80]["world"]);
        assert!(end.distance(Vec3::new(0.03, 0.0, 0.25)) < 0.002, "{file}: it stopped at {end}");
    }
}
