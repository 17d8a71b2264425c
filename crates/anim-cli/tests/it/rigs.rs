//! `inspect` and `sample`.

use glam::{Mat4, Vec3};
use serde_json::json;

use crate::sandbox::{Sandbox, matrix, pole, translation};

#[test]
fn a_baked_pack_gives_a_character_other_clips_in_a_scenario() {
    let sandbox = Sandbox::new();
    let rig = anim_import::mannequin_source();
    let mut source = anim_core::source::SourceRig::new(rig.skeleton.clone());
    source.clips.extend(rig.clips.into_iter().filter(|clip| clip.name == "jog_travel"));
    source.clips[0].name = "walk_travel".into();
    let fast = anim_core::Rig::compile(source).unwrap().bake(&Default::default());
    sandbox.write("source.anim", fast.bytes());
    sandbox.ok(&["bake", "source.anim", "--pack", "fast", "-o", "fast.anim"]);
    let clip = &sandbox.json(&["inspect", "fast.anim", "--json"])["clips"][0];
    assert!((clip["speed"].as_f64().unwrap() - 3.0).abs() < 0.01 && clip["motion_root"] == 0);

    let steps = serde_json::json!([
        {"add_packs": ["fast.anim"]}, {"use_packs": ["fast"]}, {"drop_packs": ["fast"]},
    ]);
    let lines = sandbox
        .play(serde_json::json!({"clip": "walk_travel", "root_motion": true, "steps": steps}));
    for (line, speed) in lines.iter().zip([1.4, 3.0, 1.4]) {
        let step = line["root_motion"]["translation"][2].as_f64().unwrap();
        assert!((step * 60.0 - speed).abs() < 0.02, "{step}");
    }
    sandbox.refuses(
        &["bake", "mannequin", "--pack", "a", "--clip", "wlak", "-o", "a.anim"],
        &["walk"],
    );
}

#[test]
fn sample_lists_parents_first_with_their_nodes_and_column_major_matrices() {
    let sandbox = Sandbox::new();
    sandbox.write("pole.gltf", pole());
    let pose = sandbox.json(&["sample", "pole.gltf", "--clip", "rise", "--time", "0.25", "--json"]);
    let joints = pose["joints"].as_array().unwrap();
    let links: Vec<_> = joints.iter().map(|j| json!([j["name"], j["node"], j["parent"]])).collect();
    assert_eq!(links, [json!(["base", 1, null]), json!(["tip", 0, 0])]);
    let expected = Mat4::from_translation(Vec3::new(1.0, 0.5, 0.0));
    assert!(matrix(&joints[1]["model"]).abs_diff_eq(expected, 1e-3));
    assert_eq!(pose["morphs"], json!({}));
}

#[test]
fn sample_takes_a_clip_by_index_and_clamps_the_time() {
    let sandbox = Sandbox::new();
    sandbox.write("pole.gltf", pole());
    for (time, height) in [("-3", 0.0), ("7.5", 2.0)] {
        let pose = sandbox.json(&["sample", "pole.gltf", "--clip", "#0", "--time", time, "--json"]);
        assert!((translation(&pose["joints"][0]["model"]).y - height).abs() < 1e-3);
    }
}

#[test]
fn inspect_lists_the_joints_the_humanoid_and_the_clips() {
    let sandbox = Sandbox::new();
    let rig = sandbox.json(&["inspect", "mannequin", "--json"]);
    let hand = rig["humanoid"]["leftHand"].as_u64().unwrap() as usize;
    assert_eq!(rig["joints"][hand]["name"], "hand.L");
    assert_eq!(json!([rig["clips"][1]["name"], rig["clips"][1]["duration"]]), json!(["walk", 1.0]));
    let text = sandbox.ok(&["inspect", "mannequin"]);
    assert!(
        ["Joints: 55", "leftHand", "Skins: 1", "sprint"].iter().all(|word| text.contains(word))
    );
}

#[test]
fn a_name_cannot_send_commands_to_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("pole.gltf", pole().replace("\"tip\"", r#""\u001b[2Jtip""#));
    let text = sandbox.ok(&["inspect", "pole.gltf"]);
    assert!(text.contains(r"\u{1b}[2Jtip") && !text.contains('\u{1b}'), "{text}");
}
