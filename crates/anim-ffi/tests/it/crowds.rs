//! Crowds of poles. In "slide" a pole's tip is at x = 2t and y = 3.

use std::ptr::{null, null_mut};

use anim::*;

use crate::host::{Owned, assert_near, at, dot, joints, pole, rest_pose, text};
use crate::troupe::{CONTROLLER, ROW, SLIDING, Troupe, assert_tips, output, snapshot};

#[test]
fn each_character_has_its_own_clock_speed_and_pause() {
    let troupe = Troupe::new(SLIDING, 3);
    let (crowd, ids) = (troupe.crowd.0, &troupe.ids);
    troupe.stagger(0.1);
    ok!(anim_crowd_set_speeds(crowd, &ids[1], 1, &2.0, 0));
    ok!(anim_crowd_set_paused(crowd, &ids[2], 1, 1));
    assert_tips(&troupe.tips(0.125), &[[0.25, 3.0], [0.7, 3.0], [0.4, 3.0]]);
    assert_eq!(
        get!(anim_crowd_get_clock(crowd, ids[1])),
        AnimClock { time: 0.35, speed: 2.0, is_paused: 0 }
    );
}

#[test]
fn a_despawned_row_is_left_alone_and_then_reused_under_a_new_id() {
    let troupe = Troupe::new(SLIDING, 3);
    let (crowd, ids, mut listed) = (troupe.crowd.0, &troupe.ids, [0; 2]);
    ok!(anim_crowd_despawn(crowd, &ids[1], 1));
    assert_tips(&troupe.tips(0.25), &[[0.5, 3.0], [f32::NAN; 2], [0.5, 3.0]]);
    let info = get!(anim_crowd_get_info(crowd));
    assert_eq!((info.character_count, info.row_count), (2, 3));
    ok!(anim_crowd_get_characters(crowd, listed.as_mut_ptr(), 2));
    assert_eq!(listed, [ids[0], ids[2]]);

    let mut new = 0;
    ok!(anim_crowd_spawn(crowd, &mut new, 1));
    assert_eq!(new as u32, 1);
    assert_eq!([new, ids[1], 0].map(|id| get!(anim_crowd_contains(crowd, id))), [1, 0, 0]);
}

#[test]
fn a_batch_reads_its_values_through_a_stride() {
    let troupe = Troupe::new(CONTROLLER, 2);
    let (crowd, ids, target) =
        (troupe.crowd.0, troupe.ids.as_ptr(), troupe.find(ANIM_NAME_PARAMETER, c"target"));
    let read = |index: usize| {
        let mut value = [0.0; 3];
        ok!(anim_crowd_get_parameter(crowd, troupe.ids[index], target, value.as_mut_ptr(), 3));
        value
    };
    let floats = [1.0, 2.0, 3.0, f32::NAN, 4.0, 5.0, 6.0];
    ok!(anim_crowd_set_parameters(crowd, ids, 2, target, floats.as_ptr(), 3, 16));
    assert_eq!([read(0), read(1)], [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    let doubles = [0.1, 0.2, 0.3, 1e9 + 0.5, 0.5, 0.6];
    ok!(anim_crowd_set_parameters_f64(crowd, ids, 2, target, doubles.as_ptr(), 3, 0));
    ok!(anim_crowd_reset_parameters(crowd, ids, 1));
    assert_eq!([read(0), read(1)], [[0.0; 3], [1e9 + 0.5, 0.5, 0.6]]);
}

#[test]
fn one_update_writes_transforms_and_morphs_with_their_strides() {
    let troupe = Troupe::new(&SLIDING.replace("slide", "lift"), 2);
    let (mut transforms, mut morphs) = ([0.0; 2 * 30], [-1.0; 3]);
    let outputs = [
        output(ANIM_OUTPUT_TRANSFORMS, null(), &mut transforms),
        AnimOutput { stride: 8, ..output(ANIM_OUTPUT_MORPHS, null(), &mut morphs) },
    ];
    ok!(anim_crowd_update(troupe.crowd.0, 0.1, outputs.as_ptr(), 2));
    assert_eq!(morphs, [1.0, -1.0, 1.0]);
    assert_eq!(
        status!(transforms.as_ptr().cast::<AnimTransform>().add(4).read()),
        at(0.0, 3.0, 0.0)
    );
}

#[test]
fn events_curves_and_activity_follow_the_state() {
    let troupe = Troupe::new(CONTROLLER, 2);
    let (crowd, ids, mut efforts) = (troupe.crowd.0, &troupe.ids, [f32::NAN; 2]);
    troupe.update(0.0);
    troupe.set(1, c"go", 1.0);
    assert_tips(&troupe.tips(0.75), &[[0.0, 3.0], [1.5, 3.0]]);
    let step = AnimEvent {
        character: ids[1],
        name: troupe.find(ANIM_NAME_EVENT, c"step"),
        payload: troupe.find(ANIM_NAME_PAYLOAD, c"gravel"),
        node: troupe.find(ANIM_NAME_NODE, c"slide"),
        clip: 0,
        kind: ANIM_EVENT_POINT,
        is_fading: 0,

        weight: 1.0,
        time: 0.5,
    };
    assert_eq!(troupe.events(), [step]);
    let effort = troupe.find(ANIM_NAME_CURVE, c"effort");
    ok!(anim_crowd_get_curves(crowd, ids.as_ptr(), 2, effort, efforts.as_mut_ptr(), 0));
    assert_eq!(efforts, [0.0, 7.5]);

    let activity = get!(anim_crowd_get_activity(crowd, ids[1]));
    let (state, clip) = status!((*activity.states, *activity.clips));
    assert_eq!(
        (text(state.machine), text(state.state), state.time),
        ("machine".into(), "sliding".into(), 0.75)
    );
    assert_eq!((text(clip.node), clip.clip, clip.time), ("slide".into(), 0, 0.75));
}

#[test]
fn root_motion_is_reported_for_all_and_moves_those_who_ask() {
    let troupe = Troupe::new(&SLIDING.replace(r#""nodes""#, r#""root_motion": true, "nodes""#), 2);
    let (crowd, ids) = (troupe.crowd.0, troupe.ids.as_ptr());
    // A quarter turn about Y, not yet normalised, takes +X to -Z.
    let rotation = AnimQuat { x: 0.0, y: 1.0, z: 0.0, w: 1.0 };
    let start =
        AnimPlacement { position: AnimDVec3 { x: 5.0, y: 0.0, z: 0.0 }, rotation, scale: 2.0 };
    ok!(anim_crowd_set_placements(crowd, ids, 2, [start; 2].as_ptr(), 0));
    ok!(anim_crowd_set_applies_root_motion(crowd, ids, 1, 1));
    assert_tips(&troupe.tips(2.25), &[[0.0, 3.0]; 2]);

    let (mut motions, mut ends, mut world) =
        ([AnimRootMotion::default(); 2], [start; 2], AnimMatrix::default());
    ok!(anim_crowd_get_root_motions(crowd, ids, 2, motions.as_mut_ptr(), 0));
    ok!(anim_crowd_get_placements(crowd, ids, 2, ends.as_mut_ptr(), 0));
    ok!(anim_crowd_get_world_matrices(crowd, ids, 1, &mut world, 0));
    motions.iter().for_each(|motion| assert_near(motion.translation.x as f32, 4.5));
    assert_near(ends[0].position.z as f32, -9.0);
    assert_eq!(ends[1].position, start.position);
    [(2, -2.0), (12, 5.0), (14, -9.0)]
        .into_iter()
        .for_each(|(at, value)| assert_near(world.m[at], value));
}

#[test]
fn a_slot_plays_a_clip_until_it_is_stopped() {
    let troupe = Troupe::new(CONTROLLER, 2);
    let (crowd, ids, slot) =
        (troupe.crowd.0, troupe.ids.as_ptr(), troupe.find(ANIM_NAME_SLOT, c"action"));
    let mut options = std::mem::MaybeUninit::<AnimPlayOptions>::uninit();
    ok!(anim_play_options_init(options.as_mut_ptr(), size_of::<AnimPlayOptions>()));
    let options = AnimPlayOptions {
        looping: 1,
        fade_in: 0.0,
        speed: 2.0,
        offset: 0.125,
        ..status!(options.assume_init())
    };
    ok!(anim_crowd_play(crowd, ids, 1, slot, 0, &options));
    assert_tips(&troupe.tips(0.625), &[[0.75, 3.0], [0.0, 3.0]]);
    ok!(anim_crowd_stop(crowd, ids, 2, slot, 0.0));
    assert_tips(&troupe.tips(0.1), &[[0.0, 3.0]; 2]);
}

#[test]
fn host_poses_and_velocities_last_until_they_are_cleared() {
    let troupe = Troupe::new(CONTROLLER, 2);
    let (crowd, ids, pose) = (troupe.crowd.0, troupe.ids.as_ptr(), rest_pose(&troupe.rig));
    ok!(anim_pose_set_joints(pose.0, 0, 1, &at(7.0, 1.0, 0.0), 0));
    ok!(anim_crowd_set_host_poses(crowd, ids, 2, 0, [pose.0.cast_const(), null()].as_ptr()));
    // Halfway, the first velocity counts for t³ - 2t² + t, an eighth.
    let mut velocities = [AnimVelocity::default(); 8];
    (velocities[0].linear.x, velocities[5].linear.y) = (8.0, 16.0);
    ok!(anim_crowd_set_velocities(
        crowd,
        ids,
        2,
        0,
        velocities.as_ptr(),
        3,
        4 * size_of::<AnimVelocity>()
    ));
    (0..2).for_each(|index| troupe.set(index, c"bend", 0.5));
    (0..2).for_each(|_| assert_tips(&troupe.tips(0.1), &[[8.0, 3.0], [0.0, 5.0]]));

    ok!(anim_crowd_clear_velocities(crowd, ids, 1, 0));
    assert_tips(&troupe.tips(0.1), &[[7.0, 3.0], [0.0, 5.0]]);
    ok!(anim_crowd_clear_velocities(crowd, ids, 2, ANIM_NONE));
    ok!(anim_crowd_set_host_poses(crowd, ids, 1, 0, &null()));
    assert_tips(&troupe.tips(0.1), &[[0.0, 3.0]; 2]);
}

#[test]
fn an_overlay_changes_only_the_channels_that_the_graph_owns() {
    let troupe = Troupe::new(SLIDING, 1);
    let (crowd, id, pose) = (troupe.crowd.0, troupe.ids[0], rest_pose(&troupe.rig));
    troupe.update(0.5);
    let (mut channels, mut morph) = ([9; 3], 9);
    ok!(anim_crowd_get_ownership(crowd, id, channels.as_mut_ptr(), 3, &mut morph, 1));
    assert_eq!((channels, morph), ([ANIM_CHANNEL_TRANSLATION, 0, 0], 0));

    ok!(anim_pose_set_joints(pose.0, 0, 3, [at(4.0, 4.0, 4.0); 3].as_ptr(), 0));
    ok!(anim_crowd_overlay_pose(crowd, id, pose.0));
    assert_near(joints(&pose)[0].translation.x, 1.0);
    assert_eq!(joints(&pose)[1], at(4.0, 4.0, 4.0));
    ok!(anim_crowd_get_pose(crowd, id, pose.0));
    assert_eq!(joints(&pose)[1], at(0.0, 1.0, 0.0));
}

#[test]
fn a_restored_crowd_or_character_replays_the_same_frames() {
    let troupe = Troupe::new(CONTROLLER, 3);
    let (crowd, ids) = (troupe.crowd.0, &troupe.ids);
    (0..2).for_each(|index| troupe.set(index, c"go", 1.0));
    (0..2).for_each(|_| drop(troupe.update(0.2)));
    troupe.set(0, c"hop", 1.0);
    troupe.update(0.05);
    let (saved, mut one) = (snapshot(crowd), [0_u8; 4096]);
    let size =
        get!(anim_crowd_save_character_lean(crowd, ids[0], one.as_mut_ptr().cast(), one.len()));

    let replay = || (0..20).map(|_| (troupe.update(0.05), troupe.events())).collect::<Vec<_>>();
    let first = replay();
    ok!(anim_crowd_despawn(crowd, &ids[1], 1));
    ok!(anim_crowd_restore(crowd, saved.as_ptr().cast(), saved.len()));
    assert_eq!(replay(), first);
    ok!(anim_crowd_restore_character(crowd, ids[2], one.as_ptr().cast(), size));
    assert_eq!(troupe.update(0.05)[2 * ROW..], first[0].0[..ROW]);
}

#[test]
fn a_character_plays_on_in_another_rig_or_crowd() {
    let (mut troupe, other) = (Troupe::new(CONTROLLER, 1), Troupe::new(CONTROLLER, 1));
    troupe.set(0, c"go", 1.0);
    troupe.update(0.0);
    troupe.update(0.25);
    refused!(anim_crowd_set_rig(troupe.crowd.0, dot().0), ANIM_NOT_FOUND, "still");
    troupe.rig = pole();
    ok!(anim_crowd_set_rig(troupe.crowd.0, troupe.rig.0));
    troupe.graph = Owned(get!(anim_crowd_get_graph(troupe.crowd.0)), anim_graph_release);
    troupe.layout = crate::host::model_layout(&troupe.rig);
    assert_tips(&troupe.tips(0.25), &[[1.0, 3.0]]);

    ok!(anim_crowd_despawn(other.crowd.0, &other.ids[0], 1));
    get!(anim_crowd_spawn_from(other.crowd.0, troupe.crowd.0, troupe.ids[0]));
    assert_tips(&other.tips(0.25), &[[1.5, 3.0]]);
}

#[test]
fn the_hosts_jobs_and_the_crowds_pool_give_what_one_thread_does() {
    let [alone, pooled, hosted] =
        [1, 3, 1].map(|threads| Troupe::with_threads(SLIDING, 300, threads));
    [&alone, &pooled, &hosted].iter().for_each(|troupe| troupe.stagger(0.01));
    let expected = (alone.update(0.3), alone.events());
    assert_eq!((pooled.update(0.3), pooled.events()), expected);

    let (mut matrices, layout) = (vec![0.0; 300 * ROW], crate::host::model_layout(&hosted.rig));
    let output = output(ANIM_OUTPUT_MATRICES, layout.0, &mut matrices);
    assert_eq!(get!(anim_crowd_begin(hosted.crowd.0, 0.3, &output, 1)), 5);
    drop(layout);
    let crowd = status!(&*hosted.crowd.0);
    std::thread::scope(|scope| {
        // The fifth job is left for the end.
        for _ in 0..2 {
            scope.spawn(|| ok!(anim_crowd_run_jobs(std::ptr::from_ref(crowd).cast_mut(), 2)));
        }
    });
    ok!(anim_crowd_end(hosted.crowd.0));
    assert_eq!((matrices, hosted.events()), expected);
}

#[test]
fn an_update_that_has_begun_keeps_other_calls_out_and_dies_with_its_crowd() {
    let (troupe, mut matrices) = (Troupe::new(SLIDING, 1), [7.0; ROW]);
    let (crowd, output) =
        (troupe.crowd.0, output(ANIM_OUTPUT_MATRICES, troupe.layout.0, &mut matrices));
    refused!(anim_crowd_run_jobs(crowd, 1), ANIM_WRONG_STATE, "anim_crowd_begin");
    refused!(anim_crowd_end(crowd), ANIM_WRONG_STATE, "anim_crowd_begin");
    get!(anim_crowd_begin(crowd, 0.1, &output, 1));
    refused!(anim_crowd_begin(crowd, 0.1, null(), 0, &mut 0), ANIM_WRONG_STATE, "anim_crowd_end");
    refused!(anim_crowd_spawn(crowd, null_mut(), 0), ANIM_WRONG_STATE, "anim_crowd_end");
    refused!(anim_crowd_contains(crowd, 0, &mut 0), ANIM_WRONG_STATE, "anim_crowd_end");
    drop(troupe);
    assert_eq!(matrices, [7.0; ROW]);
}

#[test]
fn two_crowds_of_one_graph_run_on_two_threads() {
    let troupe = Troupe::new(SLIDING, 100);
    let (graph, layout) = status!((&*troupe.graph.0, &*troupe.layout.0));
    let run = || {
        let crowd = Owned(get!(anim_crowd_create(graph, null())), anim_crowd_release);
        ok!(anim_crowd_spawn(crowd.0, [0; 100].as_mut_ptr(), 100));
        let mut matrices = vec![0.0; 100 * ROW];
        let output = output(ANIM_OUTPUT_MATRICES, layout, &mut matrices);
        (0..205).for_each(|_| ok!(anim_crowd_update(crowd.0, 1.0 / 64.0, &output, 1)));
        matrices
    };
    let both = std::thread::scope(|scope| {
        [scope.spawn(run), scope.spawn(run)].map(|thread| thread.join().unwrap())
    });
    let expected = troupe.update(205.0 / 64.0);
    assert!(both.iter().all(|matrices| *matrices == expected));
}

#[test]
fn a_spawn_past_the_limit_adds_nobody() {
    let troupe = Troupe::new(SLIDING, 3);
    let mut ids = vec![0; (1 << 24) - 2];
    let (crowd, count) = (troupe.crowd.0, ids.len() as u32);
    refused!(anim_crowd_spawn(crowd, ids.as_mut_ptr(), count), ANIM_LIMIT_EXCEEDED, "16777216");
    assert_eq!(get!(anim_crowd_get_info(crowd)).character_count, 3);
}
