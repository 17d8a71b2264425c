//! The workloads do the work that they are said to do.

use std::collections::HashSet;
use std::sync::Arc;

use anim_core::Rig;
use anim_workloads::{Settings, Workload};

/// Each character's matrices after some frames, as bits.
fn rows(workload: &str, rig: &Arc<Rig>, frames: usize) -> Vec<Vec<u32>> {
    let settings = Settings { characters: 70, ..Settings::default() };
    let mut run = Workload::find(workload).unwrap().start(rig, &settings).unwrap();
    let mut matrices = vec![f32::NAN; settings.characters * run.floats_per_character()];
    (0..frames).for_each(|_| run.frame(&mut matrices).unwrap());
    assert!(matrices.iter().all(|x| x.is_finite()), "{workload} leaves matrices unwritten");
    matrices
        .chunks(run.floats_per_character())
        .map(|row| bytemuck::cast_slice(row).to_vec())
        .collect()
}

fn assert_no_pose_is_shared(rig: Rig) {
    let rig = Arc::new(rig);
    let all = [("clip", 1), ("clip", 2), ("blend3", 1), ("blend3", 2)];
    let poses: HashSet<_> =
        all.iter().flat_map(|&(name, frames)| rows(name, &rig, frames)).collect();
    assert_eq!(poses.len(), 4 * 70);
    assert!(poses.iter().all(|row| row.len() == 12 * rig.skeleton().joint_count()));
}

#[test]
fn no_two_mannequins_or_frames_share_a_pose() {
    assert_no_pose_is_shared(anim_import::mannequin());
}

#[anim_testkit::corpus_test]
fn no_two_quaternius_characters_or_frames_share_a_pose() {
    let file = "humanoid/quaternius-ual/AnimationLibrary_Godot_Standard.gltf";
    let Some(path) = anim_testkit::asset(file) else { return };
    assert_no_pose_is_shared(anim_import::load(&[path]).unwrap());
}

#[test]
fn a_character_of_blend3_takes_at_most_256_bytes() {
    let (rig, settings) = (anim_import::mannequin().into(), Settings::default());
    let run = Workload::find("blend3").unwrap().start(&rig, &settings).unwrap();
    assert!(run.state_bytes_per_character() <= 256, "{}", run.state_bytes_per_character());
}

#[test]
fn game_changes_every_pose_in_every_frame() {
    let file = "humanoid/quaternius-ual/AnimationLibrary_Godot_Standard.gltf";
    let quaternius = anim_testkit::asset(file).map(|path| anim_import::load(&[path]).unwrap());
    for rig in [anim_import::mannequin()].into_iter().chain(quaternius).map(Arc::new) {
        let poses: HashSet<_> =
            [1, 2, 130].into_iter().flat_map(|frames| rows("game", &rig, frames)).collect();
        assert_eq!(poses.len(), 3 * 70);
    }
}

#[test]
fn the_server_reports_root_motion_and_footsteps() {
    let (rig, settings) =
        (anim_import::mannequin().into(), Settings { characters: 70, ..Settings::default() });
    let mut run = Workload::find("server").unwrap().start(&rig, &settings).unwrap();
    let (mut rows, mut events) = (vec![[f32::NAN; 5]; 70], 0.0);
    for _ in 0..120 {
        run.frame(rows.as_flattened_mut()).unwrap();
        assert!(rows.as_flattened().iter().all(|number| number.is_finite()));
        events += rows.iter().map(|row| row[4]).sum::<f32>();
    }
    // People take 1 to 4 steps a second, each of which two blended clips report.
    assert!((1.0..8.0).contains(&(events / 70.0 / 2.0)), "{events}");
}

#[test]
fn the_town_writes_a_pose_of_its_own_for_everyone_after_all_were_replaced() {
    let poses: HashSet<_> =
        rows("town", &anim_import::mannequin().into(), 110).into_iter().collect();
    assert_eq!(poses.len(), 70);
}
