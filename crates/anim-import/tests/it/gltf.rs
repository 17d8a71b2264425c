//! glTF files made in code, against arithmetic.

use std::f32::consts::FRAC_1_SQRT_2 as HALF_ROOT;

use anim_core::glam::{Affine3, Mat4, Quat, Vec3};
use anim_core::{ErrorKind, Rig};
use anim_import::load_files;
use serde_json::{Value, json};

use crate::gltf_corpus::{pose, vertices};
use crate::gltf_file::Gltf;
use crate::posing::{assert_at, assert_near, assert_refused, model, text};

const IDENTITY: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
const Z90: [f32; 4] = [0.0, 0.0, HALF_ROOT, HALF_ROOT];

fn arm() -> Gltf {
    Gltf::new(json!([{"name": "arm", "children": [1]}, {"name": "tip", "translation": [1, 0, 0]}]))
}

fn slide() -> Gltf {
    let mut file = arm();
    file.linear(0, "translation", &[(0.0, [0.0; 3]), (1.0, [2.0, 0.0, 0.0])]);
    file
}

fn skinning(rig: &Rig, skin: usize, time: f64) -> Vec<Affine3> {
    rig.skins()[skin].matrices(&pose(rig, "clip", time).1).collect()
}

fn lowered(by: f32) -> [f32; 16] {
    Mat4::from_translation(Vec3::NEG_Y * by).to_cols_array()
}

#[test]
fn case_01_keys_in_opposite_hemispheres_take_the_short_way() {
    let mut file = arm();
    file.linear(0, "rotation", &[(0.0, [0.0, 0.0, HALF_ROOT, -HALF_ROOT]), (1.0, IDENTITY)]);
    assert_at(&file.load().unwrap(), "clip", 0.5, "tip", [HALF_ROOT, -HALF_ROOT, 0.0]);

    let mut file = arm();
    file.linear(0, "rotation", &[(0.0, Z90), (1.0, Z90.map(|part| -part))]);
    let rig = file.load().unwrap();
    [0.0, 0.3, 0.5, 1.0]
        .into_iter()
        .for_each(|t| assert_at(&rig, "clip", t, "tip", [0.0, 1.0, 0.0]));
}

#[test]
fn case_03_cubic_rotations_are_normalised() {
    let mut file = arm();
    let output = file.floats(&[[0.0; 4], IDENTITY, [0.0; 4], [0.0; 4], Z90, [0.0; 4]]);
    file.channel(json!({"node": 0, "path": "rotation"}), "CUBICSPLINE", &[0.0, 1.0], output);
    assert_at(&file.load().unwrap(), "clip", 0.5, "tip", [HALF_ROOT, HALF_ROOT, 0.0]);
}

#[test]
fn case_03_cubic_tangents_are_scaled_by_the_interval() {
    let mut file = arm();
    let output = file.floats(&[0.0, 0.0, 3.0, -1.0, 1.0, 0.0].map(|y| [0.0, y, 0.0]));
    file.channel(json!({"node": 0, "path": "translation"}), "CUBICSPLINE", &[0.0, 2.0], output);
    // (0 + 1) / 2 + 2 * (3 - -1) / 8
    assert_at(&file.load().unwrap(), "clip", 1.0, "arm", [0.0, 1.5, 0.0]);
}

#[test]
fn step_keys_hold_until_the_next() {
    let mut file = arm();
    let output = file.floats(&[[1.0, 0.0, 0.0], [5.0, 0.0, 0.0], [9.0, 0.0, 0.0]]);
    file.channel(json!({"node": 0, "path": "translation"}), "STEP", &[0.0, 0.5, 1.0], output);
    let rig = file.load().unwrap();
    for (time, x) in [(0.499, 1.0), (0.5, 5.0), (0.999, 5.0), (1.0, 9.0)] {
        assert_at(&rig, "clip", time, "arm", [x, 0.0, 0.0]);
    }
}

#[test]
fn case_09_a_late_first_key_holds_unless_the_clip_is_trimmed() {
    let mut file = arm();
    file.linear(0, "translation", &[(1.5, [1.0, 0.0, 0.0]), (2.5, [2.0, 0.0, 0.0])]);
    file.linear(1, "translation", &[(2.0, [0.0; 3]), (2.5, [0.0, 1.0, 0.0])]);
    let rig = file.load().unwrap();
    assert_eq!(rig.clips()[0].duration(), 2.5);
    assert_at(&rig, "clip", 0.0, "arm", [1.0, 0.0, 0.0]);

    let settings =
        text("a.glb.import.json", json!({"version": 1, "every_clip": {"trim": "first_key"}}));
    let rig = load_files(&[file.glb("a.glb"), settings]).unwrap();
    assert_eq!(rig.clips()[0].duration(), 1.0);
    assert_at(&rig, "clip", 0.75, "tip", [1.75, 0.5, 0.0]);
}

#[test]
fn case_20_channels_bind_by_node_whatever_the_names() {
    let root = json!({"name": "root", "children": [1, 2, 3]});
    let mut file = Gltf::new(json!([root, {"name": "hand"}, {"name": "hand"}, {}]));
    file.json["skins"] = json!([{"joints": [0, 1, 2, 3]}]);
    file.linear(2, "translation", &[(0.0, [0.0; 3]), (1.0, [0.0, 1.0, 0.0])]);
    let rig = file.load().unwrap();
    for (joint, y) in [("root", 0.0), ("#1", 0.0), ("#2", 1.0), ("#3", 0.0)] {
        assert_at(&rig, "clip", 1.0, joint, [0.0, y, 0.0]);
    }
    assert_eq!(rig.skeleton().find_joint("hand").unwrap_err().kind(), ErrorKind::Ambiguous);
}

#[test]
fn case_21_skins_keep_their_own_order_when_children_come_first() {
    let joint = |children: Value| json!({"translation": [0, 1, 0], "children": children});
    let mut file = Gltf::new(json!([joint(json!([])), joint(json!([2])), joint(json!([0]))]));
    let binds = [file.floats(&[3.0, 1.0, 2.0].map(lowered)), file.floats(&[2.0].map(lowered))];
    file.json["skins"] = json!([
        {"joints": [0, 1, 2], "inverseBindMatrices": binds[0]},
        {"joints": [2], "inverseBindMatrices": binds[1]},
    ]);
    let rig = file.load().unwrap();
    let (_, posed) = pose(&rig, "clip", 0.0);
    let heights: Vec<f32> = rig.skins()[0].joints.iter().map(|&j| posed[j].translation.y).collect();
    assert_eq!(heights, [3.0, 1.0, 2.0]);
    assert_eq!(skinning(&rig, 0, 0.0), [Affine3::IDENTITY; 3]);
    assert_eq!(skinning(&rig, 1, 0.0), [Affine3::IDENTITY]);
}

#[test]
fn case_22_plain_nodes_between_and_above_joints_count() {
    let mut file = Gltf::new(json!([
        {"name": "holder", "children": [1, 4]},
        {"name": "a", "children": [2]},
        {"name": "plain", "translation": [0, 2, 0], "children": [3]},
        {"name": "b", "translation": [0, 1, 0]},
        {"name": "second root", "translation": [0, 5, 0]},
    ]));
    let binds = file.floats(&[0.0, 3.0, 5.0].map(lowered));
    file.json["skins"] = json!([{"joints": [1, 3, 4], "inverseBindMatrices": binds}]);
    let rig = file.load().unwrap();
    assert_at(&rig, "clip", 0.0, "b", [0.0, 3.0, 0.0]);
    assert_eq!(skinning(&rig, 0, 0.0), [Affine3::IDENTITY; 3]);

    file.linear(2, "translation", &[(0.0, [0.0, 2.0, 0.0]), (1.0, [4.0, 2.0, 0.0])]);
    assert_at(&file.load().unwrap(), "clip", 0.5, "b", [2.0, 3.0, 0.0]);
}

#[test]
fn case_23_uneven_and_negative_scales_compose_as_matrices() {
    let mirror = Mat4::from_scale(Vec3::NEG_ONE).to_cols_array();
    let file = Gltf::new(json!([
        {"scale": [2, 1, 1], "children": [1]},
        {"rotation": Z90, "children": [2]},
        {"name": "tip", "translation": [1, 0, 0]},
        {"scale": [-1, -1, -1], "children": [4]},
        {"name": "mirrored", "translation": [1, 0, 0]},
        {"matrix": mirror, "children": [6]},
        {"name": "by matrix", "translation": [1, 2, 3]},
    ]));
    let rig = file.load().unwrap();
    assert_at(&rig, "clip", 0.0, "tip", [0.0, 1.0, 0.0]);
    assert_near(model(&rig, "clip", 0.0, "tip").matrix3.y_axis, [-2.0, 0.0, 0.0]);
    assert_at(&rig, "clip", 0.0, "mirrored", [-1.0, 0.0, 0.0]);
    assert_at(&rig, "clip", 0.0, "by matrix", [-1.0, -2.0, -3.0]);
}

#[test]
fn case_25_a_small_turn_of_a_huge_root_meets_the_tolerance_at_its_child() {
    let mut file = Gltf::new(json!([
        {"scale": [8000, 8000, 8000], "children": [1]},
        {"name": "child", "translation": [20_000, 0, 0]},
    ]));
    let turn = |degrees: f32| Quat::from_rotation_z(degrees.to_radians()).to_array();
    file.linear(0, "rotation", &[(0.0, turn(179.5)), (1.0, turn(180.5))]);
    let (rig, reach) = (file.load().unwrap(), 8000.0 * 20_000.0);
    for time in (0..=10).map(|step| step as f32 / 10.0) {
        let wanted = Quat::from_array(turn(179.5 + time)) * Vec3::X * reach;
        let found = model(&rig, "clip", time.into(), "child").translation;
        assert!(found.distance(wanted) <= reach / 2000.0, "{found} at {time} s");
    }
}

#[test]
fn sparse_and_normalised_accessors_are_read() {
    let mut file = arm();
    let words: Vec<u8> = [0_i16, 0, 23170, 23170].iter().flat_map(|w| w.to_le_bytes()).collect();
    let view = file.view(&words);
    let output = file.accessor(
        json!({"bufferView": view, "componentType": 5122, "normalized": true, "count": 1, "type": "VEC4"}),
    );
    file.channel(json!({"node": 0, "path": "rotation"}), "LINEAR", &[0.0], output);
    let (indices, values) = (file.view(&[1]), file.view(&[3.0_f32.to_le_bytes(); 3].concat()));
    let indices = json!({"bufferView": indices, "componentType": 5121});
    let sparse = json!({"count": 1, "indices": indices, "values": {"bufferView": values}});
    let output =
        file.accessor(json!({"componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse}));
    file.channel(json!({"node": 0, "path": "translation"}), "LINEAR", &[0.0, 1.0, 2.0], output);
    let rig = file.load().unwrap();
    assert_at(&rig, "clip", 1.0, "tip", [3.0, 4.0, 3.0]);
    assert_at(&rig, "clip", 2.0, "tip", [0.0, 1.0, 0.0]);
}

#[test]
fn integers_may_have_a_decimal_point_and_absent_fields_may_be_null() {
    let mut file = slide();
    file.json["accessors"][0]["count"] = json!(2.0);
    file.json["nodes"][0]["children"] = json!([1.0]);
    file.json["nodes"][1]["children"] = Value::Null;
    assert_at(&file.load().unwrap(), "clip", 0.5, "arm", [1.0, 0.0, 0.0]);

    file.json["nodes"][0]["children"] = json!([1.5]);
    assert_refused(file.load(), &["nodes[0].children[0]", "1.5"]);
}

#[test]
fn morph_weights_move_the_mesh_by_their_names() {
    let mut file = Gltf::new(json!([{"name": "face", "mesh": 0}]));
    let points = file.floats(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let targets =
        [[0.0, 0.0, 2.0], [4.0, 0.0, 0.0]].map(|by| json!({"POSITION": file.floats(&[by; 3])}));
    let primitive = json!({"attributes": {"POSITION": points}, "targets": targets});
    file.json["meshes"] =
        json!([{"primitives": [primitive], "extras": {"targetNames": ["a", "b"]}}]);
    let output = file.floats(&[[0.0], [1.0], [1.0], [0.0]]);
    file.channel(json!({"node": 0, "path": "weights"}), "LINEAR", &[0.0, 1.0], output);
    let rig = file.load().unwrap();
    assert_eq!(rig.skeleton().find_morph("b").unwrap().index(), 1);
    assert_near(vertices(&rig, "clip", 0.25)[0], [3.0, 0.0, 0.5]);
}

#[test]
fn what_cannot_be_read_is_a_warning_and_the_clip_still_plays() {
    let mut file = slide();
    let output = file.floats(&[[0.0], [1.0]]);
    let pointer = json!({"KHR_animation_pointer": {"pointer": "/materials/0/alphaCutoff"}});
    file.channel(json!({"path": "pointer", "extensions": pointer}), "LINEAR", &[0.0, 1.0], output);
    file.json["extensionsRequired"] = json!(["ACME_sparkles"]);
    file.json["images"] = json!([{"uri": "absent.png"}]);
    let rig = load_files(&[file.gltf()]).unwrap();
    assert_at(&rig, "clip", 0.5, "arm", [1.0, 0.0, 0.0]);
    let [extension, channel] = rig.warnings() else { panic!("{:?}", rig.warnings()) };
    assert!(extension.contains("ACME_sparkles") && channel.contains("alphaCutoff"));
}

#[test]
fn a_fault_is_named_with_its_place() {
    let faults: [(&str, Value, &[&str]); 6] = [
        ("/asset/version", json!("1.0"), &["made.glb", "only version 2"]),
        ("/nodes/1/translation", json!("up"), &["nodes[1].translation"]),
        ("/nodes/0/children", json!([1, 0]), &["nodes[0]", "cycle"]),
        ("/nodes/0/children", json!([7]), &["nodes[0].children", "nodes[7]"]),
        ("/accessors/0/count", json!(1_u64 << 31), &["channels[0]", "accessors[0]", "run past"]),
        (
            "/accessors/0",
            json!({"componentType": 5126, "count": 1_u64 << 31, "type": "VEC3"}),
            &["can back"],
        ),
    ];
    for (place, value, parts) in faults {
        let mut file = slide();
        *file.json.pointer_mut(place).unwrap() = value;
        assert_refused(file.load(), parts);
    }
}
