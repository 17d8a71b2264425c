//! Real FBX and BVH files against Blender's joints and the authoring tools' own meshes.

use std::collections::BTreeMap;

use anim_core::Rig;
use anim_core::glam::Vec3;
use anim_testkit::asset;
use serde::Deserialize;

use crate::gltf_corpus::{files_under, pose, size, vertices};

#[derive(Deserialize)]
struct Case {
    file: String,
    clip: String,
    time: f64,
    joints: BTreeMap<String, Vec3>,
}

fn cases() -> Vec<Case> {
    #[derive(Deserialize)]
    struct Expected {
        cases: Vec<Case>,
    }
    let Some(path) = asset("expected/fbx-bvh.json") else { return Vec::new() };
    serde_json::from_slice::<Expected>(&std::fs::read(path).unwrap()).unwrap().cases
}

/// The worst distance from the expected joints, as a share of the pose's size.
fn miss(rig: &Rig, case: &Case) -> f32 {
    let (_, model) = pose(rig, &case.clip, case.time);
    let apart = case.joints.iter().map(|(name, wanted)| {
        model[rig.skeleton().find_joint(name).unwrap()].translation.distance(*wanted)
    });
    apart.fold(0.0, f32::max) / size(&case.joints.values().copied().collect::<Vec<_>>())
}

#[anim_testkit::corpus_test]
fn compiled_clips_place_every_joint_as_blender_does() {
    let (mut rigs, mut worst) = (BTreeMap::new(), 0.0_f32);
    let cases = cases();
    for case @ Case { file, clip, time, .. } in &cases {
        let load = || anim_import::load(&[asset(file).unwrap()]).unwrap();
        let share = miss(rigs.entry(file).or_insert_with(load), case);
        assert!(share <= 1e-3, "{file} {clip} {time}: {share}");
        worst = worst.max(share);
    }
    println!("{} FBX and BVH cases: worst {:.4}% of the pose's size", cases.len(), worst * 100.0);
}

#[anim_testkit::corpus_test]
fn takes_of_a_later_file_move_the_character_of_the_first() {
    let Some(character) = asset("fbx/ozz_pab_arnaud.fbx") else { return };
    let takes = asset("fbx/ozz_pab_locomotions.fbx").unwrap();
    let rig = anim_import::load(&[character, takes]).unwrap();
    for mut case in cases().into_iter().filter(|case| case.file.contains("ozz_pab")) {
        case.joints.retain(|name, _| rig.skeleton().find_joint(name).is_ok());
        assert!(case.joints.len() > 50 && miss(&rig, &case) <= 1e-3, "{}", case.clip);
    }
}

#[anim_testkit::corpus_test]
fn skinning_reproduces_the_meshes_of_the_authoring_tools() {
    // File, mesh, take, seconds, and metres in a unit of the mesh. Take "wiggle" starts at frame 1.
    let frames = [
        (
            "blender_279_sausage_7400_binary",
            "blender_279_sausage_base_0",
            "Skeleton|Base",
            0.0,
            1.0,
        ),
        (
            "blender_279_sausage_7400_binary",
            "blender_279_sausage_spin_15",
            "Skeleton|Spin",
            15.0 / 24.0,
            1.0,
        ),
        (
            "blender_279_sausage_7400_binary",
            "blender_279_sausage_wiggle_20",
            "Skeleton|Wiggle",
            20.0 / 24.0,
            1.0,
        ),
        (
            "maya_game_sausage_7500_ascii_combined",
            "maya_game_sausage_wiggle_10",
            "wiggle",
            9.0 / 24.0,
            0.01,
        ),
        (
            "maya_game_sausage_7500_ascii_combined",
            "maya_game_sausage_spin_7",
            "spin",
            7.0 / 24.0,
            0.01,
        ),
        (
            "maya_game_sausage_7500_ascii_combined",
            "maya_game_sausage_deform_8",
            "deform",
            8.0 / 24.0,
            0.01,
        ),
        ("maya_kenney_character_7700_binary", "maya_kenney_character_4", "#0", 4.0 / 24.0, 0.01),
        ("maya_kenney_character_7700_binary", "maya_kenney_character_9", "#0", 9.0 / 24.0, 0.01),
        ("max_transformed_skin_7500_binary", "max_transformed_skin_5", "#0", 5.0 / 30.0, 0.01),
        ("max_transformed_skin_7500_binary", "max_transformed_skin_15", "#0", 15.0 / 30.0, 0.01),
    ];
    for (file, mesh, take, time, unit) in frames {
        let Some(path) = asset(&format!("fbx/{file}.fbx")) else { return };
        let rig = anim_import::load(&[path]).unwrap();
        let obj = std::fs::read_to_string(asset(&format!("fbx/reference/{mesh}.obj")).unwrap());
        let point = |line: &str| {
            let numbers: Vec<f32> = line.split_whitespace().map(|n| n.parse().unwrap()).collect();
            let [x, y, z] = numbers[..] else { panic!("{line}") };
            // 3ds Max has Z up.
            unit * if file.starts_with("max") { Vec3::new(x, z, -y) } else { Vec3::new(x, y, z) }
        };
        let obj = obj.unwrap();
        let wanted: Vec<Vec3> =
            obj.lines().filter_map(|l| l.strip_prefix("v ")).map(point).collect();
        let found = vertices(&rig, take, time);
        let share = gap(&found, &wanted).max(gap(&wanted, &found)) / size(&wanted);
        println!("{mesh}: worst {:.4}% of its size", share * 100.0);
        assert!(found.len() >= wanted.len() && share <= 1e-3, "{mesh}: {share}");
    }
}

/// The furthest that any point is from the nearest of `others`. Exporters reorder vertices.
fn gap(points: &[Vec3], others: &[Vec3]) -> f32 {
    let nearest = |p: &Vec3| others.iter().map(|o| o.distance_squared(*p)).fold(f32::MAX, f32::min);
    points.iter().map(nearest).fold(0.0, f32::max).sqrt()
}

#[anim_testkit::corpus_test]
fn every_file_loads_and_warns_only_of_dual_quaternions() {
    let Some(root) = asset("fbx") else { return };
    for path in files_under(&root, &["fbx"]) {
        let rig = anim_import::load(&[&path]).unwrap();
        let is_skinning = |warning: &String| warning.contains("dual quaternions");
        assert!(rig.warnings().iter().all(is_skinning), "{path:?}: {:?}", rig.warnings());
    }
}
