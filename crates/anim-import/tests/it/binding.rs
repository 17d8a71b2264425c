//! Clips of later files on the first file's skeleton.

use anim_import::load_files;
use serde_json::json;

use crate::bvh::WAVE;
use crate::gltf_file::Gltf;
use crate::posing::{assert_at, clip_names, text};

/// The skeleton of [`WAVE`] as Blender exports it: centimetres with Z up, under a node that undoes both.
fn character() -> Gltf {
    let half_root = std::f32::consts::FRAC_1_SQRT_2;
    let mut file = Gltf::new(json!([
        {"name": "Armature", "children": [1], "scale": [0.01, 0.01, 0.01], "rotation": [half_root, 0, 0, half_root]},
        {"name": "rig:Hips", "children": [2], "translation": [0, 0, -100], "rotation": [-half_root, 0, 0, half_root]},
        {"name": "rig:Left Arm", "children": [3], "translation": [100, 0, 0]},
        {"name": "rig:Left Hand", "translation": [100, 0, 0]},
    ]));
    file.json["skins"] = json!([{"joints": [1, 2, 3]}]);
    file
}

#[test]
fn the_nodes_above_two_skeletons_need_not_agree() {
    let rig = load_files(&[character().glb("hero.glb"), text("wave.bvh", WAVE)]).unwrap();
    assert_at(&rig, "wave", 0.5, "rig:Left Hand", [1.5, 2.0, 0.0]);
    assert!(rig.warnings().is_empty(), "{:?}", rig.warnings());
}

#[test]
fn keys_that_only_hold_the_node_above_a_skeleton_are_not_carried_over() {
    let mut metres = Gltf::new(json!([
        {"name": "Armature", "children": [1]},
        {"name": "Hips", "children": [2], "translation": [0, 1, 0]},
        {"name": "Left Arm", "translation": [1, 0, 0]},
    ]));
    metres.linear(0, "scale", &[(0.0, [1.0; 3]), (1.0, [1.0; 3])]);
    metres.linear(1, "translation", &[(0.0, [0.0, 1.0, 0.0]), (1.0, [0.0, 1.0, 2.0])]);
    let rig = load_files(&[character().glb("hero.glb"), metres.glb("step.glb")]).unwrap();
    assert_at(&rig, "#1", 1.0, "rig:Left Hand", [2.0, 1.0, 2.0]);
    assert!(rig.warnings().is_empty(), "{:?}", rig.warnings());
}

#[test]
fn an_only_clip_takes_the_name_of_its_file_if_its_own_is_taken() {
    let rig = load_files(&[character().glb("hero.glb"), character().glb("run.glb")]).unwrap();
    assert_eq!(clip_names(&rig), ["clip", "run"]);
}

#[test]
fn a_capture_in_centimetres_fits_a_character_in_metres() {
    let centimetres = WAVE.replace("OFFSET 1", "OFFSET 100").replace("2.5 1 0", "250 100 0");
    let rig = load_files(&[character().glb("hero.glb"), text("wave.bvh", centimetres)]).unwrap();
    assert_at(&rig, "wave", 0.5, "rig:Left Hand", [1.5, 2.0, 0.0]);
    assert!(rig.warnings()[0].contains("multiplied by 0.0100"), "{:?}", rig.warnings());
}
