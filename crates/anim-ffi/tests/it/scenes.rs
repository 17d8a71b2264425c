//! Scenes of poles.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use anim::*;

use crate::host::{Owned, assert_near};
use crate::troupe::{ROW, SLIDING, Troupe, output};

/// Crowds 0 and 1 have one pole and two.
pub fn scene() -> (Owned<AnimScene>, [Troupe; 2]) {
    let scene = Owned(get!(anim_scene_create(null())), anim_scene_release);
    let troupes = [(c"one", 1), (c"two", 2)].map(|(name, count)| {
        let troupe = Troupe::new(SLIDING, count);
        assert_eq!(get!(anim_scene_add(scene.0, name.as_ptr(), troupe.crowd.0)), count as u32 - 1);
        troupe
    });
    (scene, troupes)
}

pub fn outputs(troupes: &[Troupe; 2], floats: &mut [f32; 3 * ROW]) -> [AnimSceneOutput; 2] {
    let (one, two) = floats.split_at_mut(ROW);
    [(1, two), (0, one)].map(|(crowd, own)| AnimSceneOutput {
        crowd,
        output: output(ANIM_OUTPUT_MATRICES, troupes[crowd as usize].layout.0, own),
    })
}

#[test]
fn one_update_writes_every_crowd_and_lists_all_events_and_a_snapshot_takes_it_back() {
    let ((scene, troupes), mut floats, mut bytes) = (scene(), [0.0; 3 * ROW], [0_u8; 8192]);
    let size = get!(anim_scene_save(scene.0, bytes.as_mut_ptr().cast(), bytes.len()));
    for _ in 0..2 {
        ok!(anim_scene_update(scene.0, 0.75, outputs(&troupes, &mut floats).as_ptr(), 2));
        floats.chunks(ROW).for_each(|row| assert_near(row[3], 1.5));
        let found = get!(anim_scene_get_events(scene.0));
        let events = status!(std::slice::from_raw_parts(found.events, found.count as usize));
        let owners: Vec<_> = events.iter().map(|own| (own.crowd, own.event.character)).collect();
        assert_eq!(
            owners,
            [(0, troupes[0].ids[0]), (1, troupes[1].ids[0]), (1, troupes[1].ids[1])]
        );
        ok!(anim_scene_restore(scene.0, bytes.as_ptr().cast(), size));
    }
    assert_eq!(get!(anim_scene_find_character(scene.0, troupes[1].ids[1])), 1);
    let found =
        get!(anim_scene_get_crowd(scene.0, get!(anim_scene_find(scene.0, c"two".as_ptr()))));
    assert_eq!(Owned(found, anim_crowd_release).0, troupes[1].crowd.0);
}

#[test]
fn crowds_that_are_given_the_same_memory_are_refused() {
    let ((scene, troupes), mut floats) = (scene(), [0.0; 3 * ROW]);
    let mut given = outputs(&troupes, &mut floats);
    given[1].output.data = given[0].output.data.wrapping_add(ROW);
    refused!(anim_scene_update(scene.0, 0.1, given.as_ptr(), 2), ANIM_INVALID_ARGUMENT, "overlap");
}

#[test]
fn a_scene_and_its_crowds_keep_out_of_each_others_updates() {
    let (scene, troupes) = scene();
    let [first, second] = troupes.each_ref().map(|troupe| troupe.crowd.0);
    assert_eq!(get!(anim_scene_begin(scene.0, 0.1, null(), 0)), 2);
    refused!(anim_crowd_update(first, 0.1, null(), 0), ANIM_WRONG_STATE, "its scene");
    refused!(anim_scene_remove(scene.0, 0), ANIM_WRONG_STATE, "anim_scene_end");
    ok!(anim_scene_run_jobs(scene.0, 1));
    ok!(anim_scene_end(scene.0));
    refused!(anim_scene_end(scene.0), ANIM_WRONG_STATE, "anim_scene_begin");

    get!(anim_crowd_begin(second, 0.1, null(), 0));
    refused!(anim_scene_update(scene.0, 0.1, null(), 0), ANIM_WRONG_STATE, "anim_crowd_end");
    assert_eq!(get!(anim_crowd_get_clock(first, troupes[0].ids[0])).time, 0.1);
    ok!(anim_crowd_end(second));
    ok!(anim_scene_update(scene.0, 0.1, null(), 0));
}

#[test]
fn a_crowd_is_in_one_scene_at_a_time_and_outlives_one_that_is_released_in_an_update() {
    let ((scene, troupes), mut floats) = (scene(), [0.0; 3 * ROW]);
    let (other, crowd) =
        (Owned(get!(anim_scene_create(null())), anim_scene_release), troupes[0].crowd.0);
    for target in [&scene, &other] {
        refused!(
            anim_scene_add(target.0, c"again".as_ptr(), crowd, &mut 0),
            ANIM_WRONG_STATE,
            "already"
        );
    }
    get!(anim_scene_begin(scene.0, 0.1, outputs(&troupes, &mut floats).as_ptr(), 2));
    drop(scene);
    assert_eq!(floats, [0.0; 3 * ROW]);
    get!(anim_scene_add(other.0, c"again".as_ptr(), crowd));
    drop(troupes);
    ok!(anim_scene_update(other.0, 0.1, null(), 0));
}

#[test]
fn a_profiler_hears_of_zones_until_it_is_taken_away() {
    unsafe extern "C" fn note(user: *mut c_void, zone: *const c_char) {
        status!((*user.cast::<Vec<&CStr>>()).push(CStr::from_ptr(zone)));
    }
    let (troupe, mut heard) = (Troupe::new(SLIDING, 1), Vec::<&CStr>::new());
    let size = size_of::<AnimProfiler>() as u32;
    let mut profiler =
        AnimProfiler { size, is_detailed: 0, begin: Some(note), end: None, user: null_mut() };
    profiler.user = (&raw mut heard).cast();
    for given in [&raw const profiler, null()] {
        ok!(anim_crowd_set_profiler(troupe.crowd.0, given));
        ok!(anim_crowd_update(troupe.crowd.0, 0.1, null(), 0));
    }
    assert_eq!(heard, [c"plan", c"job"]);
}
