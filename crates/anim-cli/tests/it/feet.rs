//! Foot placement as a scenario shows it. `--nocapture` prints the figures.

use glam::Vec3;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, matrix, translation};

/// Some joints in the world, and the character's height, after each update.
fn play(scenario: &Value, joints: &[&str]) -> Vec<(Vec<Vec3>, f32)> {
    let sandbox = Sandbox::new();
    let lines = sandbox.write("s.json", scenario.to_string()).lines(&["play", "s.json", "--json"]);
    let all = lines[0]["joints"].as_array().unwrap();
    let index = |name: &&str| all.iter().position(|joint| joint["name"] == *name).unwrap();
    let indices: Vec<usize> = joints.iter().map(index).collect();
    let places = |line: &Value| {
        let world = matrix(&line["world"]);
        let place = |&joint: &usize| world.transform_point3(translation(&line["model"][joint]));
        (indices.iter().map(place).collect(), world.w_axis.y)
    };
    lines[1..].iter().map(places).collect()
}

/// Stairs of 0.15 by 0.3 m from X = 0.6 on, up or down.
fn stairs(rise: f32) -> Value {
    let corners = |step: u8| {
        [step, step + 1].map(|level| [0.6 + 0.3 * f32::from(step), rise * f32::from(level)])
    };
    json!({"profile": (0..40).flat_map(corners).collect::<Vec<_>>()})
}

fn stair_height(rise: f32, x: f32) -> f32 {
    (((x - 0.6) / 0.3).floor() + 1.0).max(0.0) * rise
}

/// The worst slide and sink, in metres, of the joints that are slower than 0.15 m/s on flat ground.
/// `ground` gives the height at an X, and the cosine of the slope.
fn faults(
    flat: &[(Vec<Vec3>, f32)],
    run: &[(Vec<Vec3>, f32)],
    ground: impl Fn(f32) -> (f32, f32),
) -> [f32; 2] {
    let (mut slide, mut sink, mut plants) = (0.0_f32, 0.0_f32, 0);
    for joint in 0..flat[0].0.len() {
        let mut anchor = None;
        for (pair, (places, _)) in flat.windows(2).zip(&run[1..]) {
            let (level, place) = (pair[1].0[joint], places[joint]);
            if level.distance(pair[0].0[joint]) > 0.15 / 60.0 {
                anchor = None;
                continue;
            }
            plants += usize::from(anchor.is_none());
            slide = slide.max((place - *anchor.get_or_insert(place)).with_y(0.0).length());
            let (height, cosine) = ground(place.x);
            sink = sink.max(level.y - (place.y - height) * cosine);
        }
    }
    assert!(plants > 10);
    [slide, sink]
}

fn assert_feet_hold(mut walk: Value, feet: &[&str]) {
    (walk["root_motion"], walk["steps"]) =
        (true.into(), json!([{"yaw": std::f64::consts::FRAC_PI_2, "frames": 360}]));
    let flat = play(&walk, feet);
    let (rise, cosine) = (libm::tanf(25_f32.to_radians()), libm::cosf(25_f32.to_radians()));
    type Height<'a> = &'a dyn Fn(f32) -> (f32, f32);
    let grounds: [(_, _, Height); 2] = [
        ("25 degrees", json!({"profile": [[-20.0, -20.0 * rise], [20.0, 20.0 * rise]]}), &|x| {
            (x * rise, cosine)
        }),
        ("stairs", stairs(0.15), &|x| (stair_height(0.15, x), 1.0)),
    ];
    for (name, ground, surface) in grounds {
        walk["ground"] = ground;
        let [off, on] = [Value::Null, json!({})].map(|placement| {
            walk["foot_placement"] = placement;
            let run = play(&walk, feet);
            assert!(run.last().unwrap().1 > 2.0, "it did not climb");
            faults(&flat, &run, surface).map(|metres| metres * 1e3)
        });
        println!("{name}: slide and sink {on:.1?} mm, and with placement off {off:.1?}");
        assert!(on[0] < 10.0 && on[1] < 10.0 && off[1] > 50.0);
    }
}

#[test]
fn mannequin_s_planted_feet_neither_slide_nor_sink_up_a_slope_or_stairs() {
    assert_feet_hold(json!({"clip": "walk_travel"}), &["foot.L", "foot.R", "toe.L", "toe.R"]);
}

#[anim_testkit::corpus_test]
fn captured_walk_s_planted_feet_neither_slide_nor_sink_up_a_slope_or_stairs() {
    let Some(rig) = anim_testkit::asset("fbx/ozz_pab_locomotions.fbx") else { return };
    let feet = ["LeftFoot", "RightFoot", "LeftFootThumb1", "RightFootThumb1"];
    assert_feet_hold(json!({"rig": rig, "clip": "walk"}), &feet);
}

#[test]
fn foot_weight_lets_go_of_a_step_and_bad_settings_are_named() {
    let mut stand = json!({
        "clip": "idle", "foot_placement": {}, "ground": {"profile": [[0, 0], [0, -0.2]]},
        "steps": [{"frames": 10}, {"foot_weight": 0, "frames": 30}],
    });
    let placed = play(&stand, &["foot.L"]);
    let bare = play(&json!({"clip": "idle"}), &["foot.L"]);
    for (frame, drop) in [(9, 0.2), (39, 0.0)] {
        assert!((bare[frame].0[0].y - placed[frame].0[0].y - drop).abs() < 1e-3);
    }
    for (settings, words) in [
        (json!({"max_tilt": 30}), "max_tilt is 30"),
        (json!({"max_tlit": 0.3}), "foot_placement.max_tlit"),
        (json!({"states": ["idle"]}), "states: no state \"idle\""),
    ] {
        stand["foot_placement"] = settings;
        Sandbox::new()
            .write("s.json", stand.to_string())
            .refuses(&["play", "s.json"], &["s.json", words]);
    }
}
