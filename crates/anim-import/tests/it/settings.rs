//! The settings file.

use anim_core::glam::{Quat, Vec3};
use anim_core::source::Ending;
use anim_core::{BonePose, HumanBone, Result, Rig, Transform};
use anim_import::load_files;
use serde_json::{Value, json};

use crate::bvh::WAVE;
use crate::gltf_corpus::{pose, vertices};
use crate::gltf_file::Gltf;
use crate::posing::{assert_at, assert_near, assert_refused, clip_names, model, text};

/// Hips under a root: for 4 s they go along Z at 1 m/s, sway along X and turn 30 degrees a second.
fn walk(mut settings: Value) -> Result<Rig> {
    let mut file = Gltf::new(json!([
        {"name": "root", "children": [1, 3]},
        {"name": "hips", "translation": [0, 1, 0], "children": [2]},
        {"name": "nose", "translation": [0, 0, 1]},
        {"name": "prop", "translation": [5, 0, 0]},
    ]));
    file.json["skins"] = json!([{"joints": [0, 1, 2, 3]}]);
    let times = [0.0_f32, 1.0, 2.0, 3.0, 4.0];
    file.linear(1, "translation", &times.map(|t| (t, [t % 2.0 * 0.25, 1.0, t])));
    let turn = |t: f32| Quat::from_rotation_y((30.0 * t).to_radians()).to_array();
    file.linear(1, "rotation", &times.map(|t| (t, turn(t))));
    settings["version"] = 1.into();
    load_files(&[text("walk.glb.import.json", settings), file.glb("walk.glb")])
}

fn walk_with(entry: Value) -> Rig {
    walk(json!({"clips": [entry]})).unwrap()
}

#[test]
fn one_take_is_cut_into_named_clips() {
    let rig = walk(json!({"every_clip": {"loop": true}, "clips": [
        {"clip": "clip", "name": "start", "trim": [0, 1.5], "loop": false},
        {"clip": "#0", "name": "rest", "trim": [1.5, null]},
    ]}));
    let rig = rig.unwrap();
    assert_eq!(clip_names(&rig), ["start", "rest"]);
    let facts =
        |clip: usize| (rig.clips()[clip].duration(), rig.clips()[clip].annotations().ending);
    assert_eq!([facts(0), facts(1)], [(1.5, Some(Ending::Hold)), (2.5, Some(Ending::Loop))]);
    assert_at(&rig, "start", 1.5, "hips", [0.125, 1.0, 1.5]);
    assert_at(&rig, "rest", 0.0, "hips", [0.125, 1.0, 1.5]);
    assert!(walk_with(json!({"skip": true})).clips().is_empty());
}

#[test]
fn events_markers_and_curves_count_from_the_trimmed_start() {
    let rig = walk_with(json!({
        "trim": [1, 3],
        "events": [{"name": "step", "time": 1.5, "payload": "gravel"}, {"name": "dust", "time": 0, "duration": 2}],
        "markers": [{"name": "left", "time": 0.5}],
        "curves": {"effort": [[0, 0], [2, 1]]},
    }));
    let notes = rig.clips()[0].annotations();
    let events: Vec<_> =
        notes.events.iter().map(|e| (&*e.name, e.time, e.duration, &*e.payload)).collect();
    assert_eq!(events, [("dust", 0.0, 2.0, ""), ("step", 1.5, 0.0, "gravel")]);
    assert_eq!((&*notes.markers[0].name, notes.markers[0].time), ("left", 0.5));
    assert_eq!(notes.curves[0].keys.sample(1.0), 0.5);
}

#[test]
fn a_closed_loop_gains_a_frame_and_keeps_travelling() {
    let rig = walk_with(json!({"trim": [0, 3], "close_loop": true}));
    assert_eq!(rig.clips()[0].duration(), 4.0);
    assert_near(model(&rig, "clip", 4.0, "hips").matrix3.z_axis, [0.0, 0.0, 1.0]);
    assert_near(model(&rig, "clip", 4.0, "hips").translation * Vec3::Z, [0.0, 0.0, 4.0]);
}

#[test]
fn root_motion_with_nowhere_to_go_leaves_the_clip_in_place() {
    let nose_at_three_seconds = [
        (json!({}), [1.0, 1.0, 0.0]),
        (json!({"yaw": true}), [0.0, 1.0, 1.0]),
        (json!({"axes": "x"}), [1.0, 1.0, 3.0]),
        (json!({"from": "hips", "steady": true}), [1.25, 1.0, 0.0]),
    ];
    for (root_motion, nose) in nose_at_three_seconds {
        assert_at(&walk_with(json!({"root_motion": root_motion})), "clip", 3.0, "nose", nose);
    }
}

#[test]
fn root_motion_given_to_a_root_moves_no_other_joint() {
    let rig = walk_with(json!({"root_motion": {"to": "root", "yaw": true}}));
    assert_at(&rig, "clip", 3.0, "root", [0.25, 0.0, 3.0]);
    assert_near(model(&rig, "clip", 3.0, "root").matrix3.z_axis, [1.0, 0.0, 0.0]);
    assert_at(&rig, "clip", 3.0, "nose", [1.25, 1.0, 3.0]);
    assert_at(&rig, "clip", 3.0, "prop", [5.0, 0.0, 0.0]);
    assert_eq!(rig.motion_root(), rig.skeleton().find_joint("root").ok());
}

#[test]
fn an_additive_clip_adds_only_its_difference_from_the_reference() {
    let rig = walk(json!({"clips": [
        {"name": "layer", "additive_reference": {"clip": "plain", "time": 1}},
        {"name": "plain"},
    ]}));
    let rig = rig.unwrap();
    let hips = rig.skeleton().find_joint("hips").unwrap();
    let Transform { translation, rotation, .. } = pose(&rig, "layer", 4.0).0.joint(hips);
    assert_near(translation - BonePose::rest(rig.skeleton()).translation(hips), [-0.25, 0.0, 3.0]);
    assert_near(rotation * Vec3::Z, [1.0, 0.0, 0.0]);
}

#[test]
fn tolerances_and_roles_reach_the_rig() {
    let tolerance = json!({"tolerance": {"distance": 0.25, "degrees": 2}});
    let rig = walk(json!({"every_clip": tolerance, "humanoid": {"head": "nose"}})).unwrap();
    let tolerance = rig.clips()[0].tolerance();
    assert_eq!((tolerance.distance, tolerance.angle), (0.25, 2.0_f32.to_radians()));
    assert_eq!(
        rig.humanoid_overrides(),
        [(HumanBone::Head, rig.skeleton().find_joint("nose").unwrap())]
    );
}

#[test]
fn scale_multiplies_offsets_keys_and_meshes() {
    let settings = |name: &str| text(name, json!({"version": 1, "scale": 0.5}));
    let rig = load_files(&[text("wave.bvh", WAVE), settings("wave.bvh.import.json")]).unwrap();
    assert_at(&rig, "wave", 0.5, "Left Arm_End", [0.75, 1.0, 0.0]);

    let mut file = Gltf::new(json!([{"children": [1]}, {"mesh": 0, "translation": [0, 4, 0]}, {}]));
    let points = file.floats(&[[2.0, 0.0, 0.0]; 3]);
    file.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": points}}]}]);
    file.json["skins"] = json!([{"joints": [2]}]);
    let rig = load_files(&[file.glb("a.glb"), settings("a.glb.import.json")]).unwrap();
    assert_near(vertices(&rig, "clip", 0.0)[0], [1.0, 2.0, 0.0]);
}

#[test]
fn files_on_disk_find_their_settings_and_later_ones_bind_by_the_new_names() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, content: &str| {
        std::fs::write(folder.path().join(name), content).unwrap();
        folder.path().join(name)
    };
    let paths = [write("wave.bvh", WAVE), write("take.bvh", &WAVE.replace("Left Arm", "Wing"))];
    let settings =
        json!({"version": 1, "joint_names": {"Wing": "Left Arm"}, "clips": [{"name": "flap"}]});
    write("take.bvh.import.json", &format!("\u{feff}{settings:#}\r\n"));
    let rig = anim_import::load(&paths).unwrap();
    assert_eq!(clip_names(&rig), ["wave", "flap"]);
    assert_at(&rig, "flap", 0.5, "Left Arm_End", [1.5, 2.0, 0.0]);
}

#[test]
fn a_fault_is_named_with_its_place() {
    let faults = [
        (json!({"scael": 2}), ["walk.glb.import.json", "`scael`"]),
        (json!({"scale": 0}), ["scale", "between"]),
        (json!({"humanoid": {"hed": "nose"}}), ["humanoid", "\"head\""]),
        (json!({"clips": [{"clip": "clap"}]}), ["clips[0]", "nearest: \"clip\""]),
        (json!({"clips": [{"trim": 3}]}), ["clips[0].trim", "[start, end]"]),
        (json!({"clips": [{"trim": [1, 9]}]}), ["clips[0]: trim", "lasts 4 s"]),
        (json!({"clips": [{"events": [{"name": "late", "time": 5}]}]}), ["clips[0]", "\"late\""]),
        (json!({"clips": [{"root_motion": {"to": "prop"}}]}), ["root_motion", "not above"]),
        (json!({"clips": [{"additive_reference": {"time": 9}}]}), ["additive_reference", "9 s"]),
        (json!({"every_clip": {"tolerance": {"distance": -1}}}), ["every_clip", "not positive"]),
    ];
    for (settings, parts) in faults {
        assert_refused(walk(settings), &parts);
    }
    let beside =
        |name: &str, content: &str| load_files(&[text("a.bvh", WAVE), text(name, content)]);
    assert_refused(beside("a.bvh.import.json", r#"{"version": 3, "new": 1}"#), &["version 3"]);
    assert_refused(beside("a.bvh.import.json", "{}"), &["`version`"]);
    assert_refused(
        beside("b.bvh.import.json", r#"{"version": 1}"#),
        &["b.bvh.import.json", "not among"],
    );
}

#[test]
fn the_manuals_example_cuts_up_a_capture() {
    let manual = include_str!("../../../../docs/assets.md");
    let example = manual.split("```json").nth(1).unwrap().split("```").next().unwrap();
    let capture = WAVE.replace("Hips", "Bip01").replace("Time: 0.5", "Time: 3");
    let rig = load_files(&[text("a.bvh", capture), text("a.bvh.import.json", example)]).unwrap();
    assert_eq!(clip_names(&rig), ["walk", "flinch"]);
    assert_at(&rig, "walk", 1.0, "Hips", [0.0, 0.01, 0.0]);
}

#[test]
fn sockets_come_from_the_settings_and_survive_baking() {
    let sockets = json!({"hat": {"joint": "snout", "translation": [0, 0.25, 0]}});
    let rig = walk(json!({"joint_names": {"nose": "snout"}, "sockets": sockets})).unwrap();
    let rig = Rig::from_baked(rig.bake(&Default::default()).bytes()).unwrap();
    let hat = rig.socket(rig.find_socket("hat").unwrap()).unwrap();
    let at_rest = rig.skeleton().joint(hat.joint).rest_model * hat.to_joint(rig.skeleton());
    assert_eq!(at_rest.translation, Vec3::new(0.0, 1.25, 1.0));

    let error = walk(json!({"sockets": {"hat": {"joint": "noes"}}})).unwrap_err().to_string();
    assert!(error.contains("sockets.hat") && error.contains("nearest: \"nose\""), "{error}");
}
