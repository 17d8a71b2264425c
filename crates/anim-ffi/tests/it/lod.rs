//! Levels of detail and motion databases.

use std::ptr::{null, null_mut};

use anim::*;

use crate::host::{Owned, model_layout, pole};

fn crowd_of(rig: &Owned<AnimRig>, json: &str) -> Owned<AnimCrowd> {
    let graph = get!(anim_graph_compile(rig.0, json.as_ptr().cast(), json.len(), null()));
    let graph = Owned(graph, anim_graph_release);
    Owned(get!(anim_crowd_create(graph.0, null())), anim_crowd_release)
}

fn level(distance: f32, interval: u32) -> AnimLodLevel {
    AnimLodLevel { distance, interval, interpolates: 0, joint_count: 0, joints: null() }
}

#[test]
fn distance_and_importance_choose_who_is_written() {
    let rig = pole();
    let crowd = crowd_of(&rig, r#"{"version":2,"nodes":{"root":{"type":"clip","clip":"slide"}}}"#);
    let mut ids = [0; 4];
    ok!(anim_crowd_spawn(crowd.0, ids.as_mut_ptr(), 4));
    let smooth = AnimLodLevel { interpolates: 1, joint_count: 1, joints: &0, ..level(20.0, 2) };
    ok!(anim_crowd_set_lod(crowd.0, [level(10.0, 4), smooth].as_ptr(), 2, null()));
    ok!(anim_crowd_set_distances(crowd.0, ids.as_ptr(), 3, [0.0, 10.0, 20.0].as_ptr(), 0));
    ok!(anim_crowd_set_importances(crowd.0, &ids[3], 1, &0.0, 0));
    refused!(anim_crowd_set_lod(crowd.0, &level(1.0, 65), 1, null()), ANIM_LIMIT_EXCEEDED, "64");
    refused!(anim_crowd_measure_distances(crowd.0, null(), 0), ANIM_INVALID_ARGUMENT, "viewer");

    let (layout, mut rows) = (model_layout(&rig), [[-1.0; 36]; 4]);
    let (data, size) = (rows.as_mut_ptr().cast(), size_of_val(&rows));
    let output = AnimOutput { kind: ANIM_OUTPUT_MATRICES, layout: layout.0, data, size, stride: 0 };
    (0..2).for_each(|_| ok!(anim_crowd_update(crowd.0, 0.25, &output, 1)));
    let mut outcomes = [ANIM_NONE; 4];
    ok!(anim_crowd_get_lod_outcomes(crowd.0, ids.as_ptr(), 4, outcomes.as_mut_ptr(), 0));
    assert_eq!(outcomes, [ANIM_LOD_POSED, ANIM_LOD_HELD, ANIM_LOD_INTERPOLATED, ANIM_LOD_CULLED]);
    // The root slides at 2 m/s.
    assert_eq!(rows.map(|row: [f32; 36]| (row[3] * 100.0).round()), [100.0, 50.0, 50.0, -100.0]);
}

#[test]
#[cfg(feature = "import")]
fn a_database_made_from_a_rigs_clips_drives_a_graph() {
    let plain = Owned(get!(anim_rig_create_mannequin()), anim_rig_release);
    let clips = [c"idle", c"walk", c"crouch_walk"]
        .map(|name| get!(anim_rig_find_clip(plain.0, name.as_ptr())));
    let tag = AnimMatchingTag { name: c"low".as_ptr(), clip: clips[2], start: 0.0, end: 99.0 };
    let (name, clips) = (c"gaits".as_ptr(), clips.as_ptr());
    refused!(
        anim_rig_with_database(plain.0, name, clips, 2, &tag, 1, null(), &mut null_mut()),
        ANIM_NOT_FOUND,
        "tag 0"
    );
    let rig = get!(anim_rig_with_database(plain.0, name, clips, 3, &tag, 1, null()));
    let graph = r#"{"version": 2, "root_motion": {}, "nodes": {"root": {"type": "motion_matching",
        "velocity": [0, 0, 1.4], "tags": {"low": true}, "steering": 0}}}"#;
    let crowd = crowd_of(&Owned(rig, anim_rig_release), graph);
    let (mut id, mut motion) = (0, AnimRootMotion::default());
    ok!(anim_crowd_spawn(crowd.0, &mut id, 1));
    ok!(anim_crowd_update(crowd.0, 1.0, null(), 0));
    ok!(anim_crowd_get_root_motions(crowd.0, &id, 1, &mut motion, 0));
    // The crouched walk is authored at 0.8 m/s.
    assert!((motion.translation.z - 0.8).abs() < 0.02, "{motion:?}");
}
