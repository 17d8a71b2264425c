//! Real glTF files against the poses that three.js gives them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anim_core::glam::{Affine3, Mat4, Vec3};
use anim_core::{BonePose, CharacterPose, Rig};
use anim_testkit::asset;
use serde::Deserialize;

pub fn pose(rig: &Rig, clip: &str, time: f64) -> (BonePose, CharacterPose) {
    let mut pose = BonePose::rest(rig.skeleton());
    pose.sample(rig.clip(rig.find_clip(clip).unwrap()).unwrap(), time).unwrap();
    let model = pose.to_character();
    (pose, model)
}

/// Every vertex of every mesh, in model space.
pub fn vertices(rig: &Rig, clip: &str, time: f64) -> Vec<Vec3> {
    let (pose, model) = pose(rig, clip, time);
    let deformed = rig.meshes().iter().flat_map(|mesh| {
        let skinning: Vec<Affine3> = rig.skins()[mesh.skin].matrices(&model).collect();
        mesh.deform(&skinning, pose.morphs())
    });
    deformed.collect()
}

pub fn bounds(points: &[Vec3]) -> (Vec3, Vec3) {
    let corner = |pick: fn(Vec3, Vec3) -> Vec3| points.iter().copied().reduce(pick).unwrap();
    (corner(Vec3::min), corner(Vec3::max))
}

/// The longest side of the box around the points.
pub fn size(points: &[Vec3]) -> f32 {
    let (low, high) = bounds(points);
    (high - low).max_element()
}

pub fn files_under(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files_under(&path, extensions));
        } else if extensions.iter().any(|extension| path.extension() == Some(extension.as_ref())) {
            found.push(path);
        }
    }
    found.sort();
    found
}

#[anim_testkit::corpus_test]
fn compiled_clips_pose_every_node_as_three_js_does() {
    #[derive(Deserialize)]
    struct Expected {
        cases: Vec<Case>,
    }
    #[derive(Deserialize)]
    struct Case {
        file: String,
        clip: String,
        time: f64,
        nodes: BTreeMap<u32, [f32; 16]>,
    }
    let Some(path) = asset("expected/gltf.json") else { return };
    let expected: Expected = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let mut rigs = BTreeMap::new();
    let (mut worst_share, mut worst_degrees) = (0.0_f32, 0.0_f32);
    for Case { file, clip, time, nodes } in &expected.cases {
        let rig =
            rigs.entry(file).or_insert_with(|| anim_import::load(&[asset(file).unwrap()]).unwrap());
        let (_, model) = pose(rig, clip, *time);
        let wanted: Vec<Affine3> =
            nodes.values().map(|m| Affine3::from_mat4(Mat4::from_cols_array(m))).collect();
        let size = size(&wanted.iter().map(|m| m.translation).collect::<Vec<_>>());
        // A pose of one point has no size of its own; these are unit cubes.
        let size = if size > 1e-3 { size } else { 1.0 };
        for (&node, wanted) in nodes.keys().zip(wanted) {
            let joint = rig.skeleton().joints().iter().position(|joint| joint.node == Some(node));
            let found = model.matrices()[joint.unwrap()];
            let share = found.translation.distance(wanted.translation) / size;
            let apart = |axis: usize| {
                let (found, wanted) = (found.matrix3.col(axis), wanted.matrix3.col(axis));
                (found.distance(wanted) / wanted.length().max(1e-3)).to_degrees()
            };
            let degrees = apart(0).max(apart(1)).max(apart(2));
            assert!(
                share <= 1e-3 && degrees <= 0.5,
                "{file} {clip} {time} node {node}: {share} {degrees}"
            );
            (worst_share, worst_degrees) = (worst_share.max(share), worst_degrees.max(degrees));
        }
    }
    let (cases, percent) = (expected.cases.len(), worst_share * 100.0);
    println!(
        "{cases} glTF cases: worst {percent:.4}% of the pose's size, {worst_degrees:.3} degrees"
    );
}

#[anim_testkit::corpus_test]
fn every_gltf_file_loads_and_warns_only_of_what_it_skips() {
    let Some(root) = asset("") else { return };
    for path in files_under(&root, &["gltf", "glb", "vrm", "vrma"]) {
        let rig = anim_import::load(&[&path]).unwrap();
        let name = path.to_string_lossy();
        if name.contains("Draco") {
            assert!(rig.warnings()[0].contains("Draco") && rig.clips().len() == 1);
        } else if name.ends_with("NodeMisc_08.gltf") {
            assert!(rig.warnings()[0].contains("skipped channels"), "one channel has no node");
        } else {
            let is_of_vrm =
                |warning: &String| name.contains(".vrm") && warning.starts_with("its VRM");
            assert!(rig.warnings().iter().all(is_of_vrm), "{name}: {:?}", rig.warnings());
            assert!(!rig.meshes().is_empty() || name.ends_with("vrma"), "{name}");
        }
    }
}

#[anim_testkit::corpus_test]
fn compressed_and_quantized_meshes_keep_the_shape_of_their_sources() {
    let pairs = [
        ("humanoid/RobotExpressive.glb", "gltf/RobotExpressive-meshopt.glb", "Dance"),
        (
            "gltf/AnimatedMorphCube.glb",
            "gltf/AnimatedMorphCube-glTF-Quantized/AnimatedMorphCube.gltf",
            "#0",
        ),
    ];
    for (plain, packed, clip) in pairs {
        let (Some(plain), Some(packed)) = (asset(plain), asset(packed)) else { return };
        let [plain, packed] =
            [plain, packed].map(|path| vertices(&anim_import::load(&[path]).unwrap(), clip, 1.0));
        let (wanted, found, slack) = (bounds(&plain), bounds(&packed), 0.005 * size(&plain));
        assert!(
            found.0.abs_diff_eq(wanted.0, slack) && found.1.abs_diff_eq(wanted.1, slack),
            "{found:?} {wanted:?}"
        );
    }
}
