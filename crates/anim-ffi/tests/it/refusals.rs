//! Bad input to a crowd gives a status and a message, and changes nothing. In a batch the bad entry
//! comes last, after one that would have changed something.

use std::ptr::{null, null_mut};

use anim::*;

use crate::host::{dot, model_layout, rest_pose};
use crate::troupe::{CONTROLLER, ROW, SLIDING, Troupe, output, snapshot};

/// Runs `calls` on two living characters and the id of a third that is gone.
fn changing_nothing(calls: impl FnOnce(&Troupe, *mut AnimCrowd, *const AnimCharacter)) {
    let troupe = Troupe::new(CONTROLLER, 3);
    troupe.set(0, c"go", 1.0);
    (0..2).for_each(|_| drop(troupe.update(0.3)));
    ok!(anim_crowd_despawn(troupe.crowd.0, &troupe.ids[2], 1));
    let before = (snapshot(troupe.crowd.0), troupe.events());
    assert!(!before.1.is_empty());
    calls(&troupe, troupe.crowd.0, troupe.ids.as_ptr());
    assert!((snapshot(troupe.crowd.0), troupe.events()) == before);
}

const PLACE: AnimPlacement = AnimPlacement {
    position: AnimDVec3 { x: 1.0, y: 2.0, z: 3.0 },
    rotation: AnimQuat { x: 0.0, y: 0.0, z: 0.0, w: 1.0 },
    scale: 1.0,
};

#[test]
fn a_stale_id_fails_its_whole_batch() {
    changing_nothing(|troupe, crowd, ids| {
        let (pose, velocities) = (rest_pose(&troupe.rig), [AnimVelocity::default(); 9]);
        let (mut places, mut floats) = ([PLACE; 3], [0.5; 3]);
        macro_rules! stale {
            ($($function:ident($($argument:expr),*);)*) => {
                $(refused!($function(crowd, ids, 3 $(, $argument)*), ANIM_STALE_ID, "entry 2: character 0x100000002");)*
            };
        }
        stale! {
            anim_crowd_despawn();
            anim_crowd_reset_parameters();
            anim_crowd_set_parameters(1, floats.as_ptr(), 1, 0);
            anim_crowd_set_parameters_f64(1, [0.5; 3].as_ptr(), 1, 0);
            anim_crowd_seek([0.5; 3].as_ptr(), 0);
            anim_crowd_set_speeds(floats.as_ptr(), 0);
            anim_crowd_set_paused(1);
            anim_crowd_set_seeds([7; 3].as_ptr(), 0);
            anim_crowd_play(0, 0, null());
            anim_crowd_stop(0, 0.1);
            anim_crowd_set_placements(places.as_ptr(), 0);
            anim_crowd_set_applies_root_motion(1);
            anim_crowd_set_velocities(0, velocities.as_ptr(), 3, 0);
            anim_crowd_set_host_poses(0, [pose.0.cast_const(); 3].as_ptr());
            anim_crowd_get_placements(places.as_mut_ptr(), 0);
            anim_crowd_get_curves(0, floats.as_mut_ptr(), 0);
        }
        assert_eq!((places, floats), ([PLACE; 3], [0.5; 3]));
        refused!(anim_crowd_set_parameter(crowd, 0, 1, 0.5), ANIM_STALE_ID, "character 0x0");
        refused!(
            anim_crowd_despawn(crowd, [troupe.ids[0]; 2].as_ptr(), 2),
            ANIM_INVALID_ARGUMENT,
            "twice"
        );
    });
}

#[test]
fn a_number_that_is_not_finite_fails_its_whole_batch() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        changing_nothing(|_, crowd, ids| {
            let (floats, doubles) = ([0.5, bad], [0.5, bad.into()]);
            let mut velocities = [AnimVelocity::default(); 6];
            velocities[5].angular.z = bad;
            let far =
                AnimPlacement { position: AnimDVec3 { y: bad.into(), ..PLACE.position }, ..PLACE };
            let turned = AnimPlacement { rotation: AnimQuat { x: bad, ..PLACE.rotation }, ..PLACE };
            let refusal = ANIM_INVALID_ARGUMENT;
            refused!(
                anim_crowd_set_parameters(crowd, ids, 2, 1, floats.as_ptr(), 1, 0),
                refusal,
                "entry 1: parameter \"bend\""
            );
            refused!(anim_crowd_seek(crowd, ids, 2, doubles.as_ptr(), 0), refusal, "entry 1: time");
            refused!(
                anim_crowd_set_speeds(crowd, ids, 2, floats.as_ptr(), 0),
                refusal,
                "entry 1: speed"
            );
            refused!(
                anim_crowd_set_velocities(crowd, ids, 2, 0, velocities.as_ptr(), 3, 0),
                refusal,
                "entry 1: joint #2"
            );
            for (place, words) in [
                (far, "position"),
                (turned, "rotation"),
                (AnimPlacement { scale: bad, ..PLACE }, "scale"),
            ] {
                refused!(
                    anim_crowd_set_placements(crowd, ids, 2, [PLACE, place].as_ptr(), 0),
                    refusal,
                    words
                );
            }
            refused!(anim_crowd_stop(crowd, ids, 2, 0, bad.into()), refusal, "fade_out");
            refused!(anim_crowd_update(crowd, bad.into(), null(), 0), refusal, "dt");
            refused!(anim_crowd_begin(crowd, bad.into(), null(), 0, &mut 0), refusal, "dt");
        });
    }
}

#[test]
fn a_null_pointer_is_named() {
    changing_nothing(|troupe, crowd, ids| {
        let (refusal, mut floats) = (ANIM_INVALID_ARGUMENT, [0.0; 2 * ROW]);
        refused!(
            anim_crowd_create(null(), null(), &mut null_mut()),
            refusal,
            "anim_crowd_create: `graph` is NULL"
        );
        refused!(anim_crowd_update(null_mut(), 0.1, null(), 0), refusal, "`crowd`");
        refused!(anim_crowd_update(crowd, 0.1, null(), 1), refusal, "`outputs`");
        refused!(anim_crowd_begin(crowd, 0.1, null(), 0, null_mut()), refusal, "`job_count`");
        refused!(anim_crowd_spawn(crowd, null_mut(), 1), refusal, "`characters`");
        refused!(anim_crowd_set_parameters(crowd, ids, 2, 1, null(), 1, 0), refusal, "`values`");
        refused!(anim_crowd_set_graph(crowd, null()), refusal, "`graph`");
        refused!(anim_crowd_restore(crowd, null(), 100), refusal, "`bytes`");
        let good = output(ANIM_OUTPUT_MATRICES, troupe.layout.0, &mut floats);
        refused!(
            anim_crowd_update(crowd, 0.1, &AnimOutput { layout: null(), ..good }, 1),
            refusal,
            "output 0: `layout`"
        );
        refused!(
            anim_crowd_update(crowd, 0.1, &AnimOutput { data: null_mut(), ..good }, 1),
            refusal,
            "output 0: `data`"
        );
    });
}

#[test]
fn a_short_or_ill_shaped_buffer_is_left_untouched() {
    changing_nothing(|troupe, crowd, ids| {
        let (mut floats, mut morphs, mut bytes, mut size) =
            ([7.0; 2 * ROW], [7.0; 2], [7_u8; 64], 7);
        let (good, morphs_out) = (
            output(ANIM_OUTPUT_MATRICES, troupe.layout.0, &mut floats),
            output(ANIM_OUTPUT_MORPHS, null(), &mut morphs),
        );
        let foreign = model_layout(&dot());
        for (bad, status, words) in [
            (AnimOutput { size: good.size - 1, ..good }, ANIM_BUFFER_TOO_SMALL, "output 1"),
            (AnimOutput { stride: 4 * ROW + 4, ..good }, ANIM_BUFFER_TOO_SMALL, "output 1"),
            (AnimOutput { stride: 4 * ROW - 4, ..good }, ANIM_INVALID_ARGUMENT, "stride"),
            (AnimOutput { stride: 4 * ROW + 1, ..good }, ANIM_INVALID_ARGUMENT, "stride"),
            (AnimOutput { kind: 99, ..good }, ANIM_INVALID_ARGUMENT, "99 is no AnimOutputKind"),
            (AnimOutput { layout: foreign.0, ..good }, ANIM_INVALID_ARGUMENT, "\"dot\""),
            (morphs_out, ANIM_INVALID_ARGUMENT, "outputs 0 and 1 overlap"),
        ] {
            refused!(anim_crowd_update(crowd, 0.1, [morphs_out, bad].as_ptr(), 2), status, words);
        }
        refused!(
            anim_crowd_update(crowd, 0.1, [good; 9].as_ptr(), 9),
            ANIM_LIMIT_EXCEEDED,
            "the limit is 8"
        );
        refused!(
            anim_crowd_save(crowd, bytes.as_mut_ptr().cast(), 64, &mut size),
            ANIM_BUFFER_TOO_SMALL,
            "64 bytes"
        );
        refused!(
            anim_crowd_get_characters(crowd, &mut 0, 1),
            ANIM_BUFFER_TOO_SMALL,
            "2 are needed"
        );
        refused!(
            anim_crowd_set_parameters(crowd, ids, 2, 4, morphs.as_ptr(), 1, 0),
            ANIM_INVALID_ARGUMENT,
            "\"target\" is a vector"
        );
        assert_eq!((floats, morphs, bytes, size), ([7.0; 2 * ROW], [7.0; 2], [7; 64], 7));
    });
}

#[test]
fn a_damaged_or_foreign_snapshot_is_refused() {
    changing_nothing(|_, crowd, _| {
        let mut bytes = snapshot(Troupe::new(CONTROLLER, 1).crowd.0);
        for index in 0..bytes.len() {
            refused!(
                anim_crowd_restore(crowd, bytes.as_ptr().cast(), index),
                ANIM_BAD_DATA,
                "snapshot"
            );
            bytes[index] ^= 0x10;
            refused!(
                anim_crowd_restore(crowd, bytes.as_ptr().cast(), bytes.len()),
                ANIM_BAD_DATA,
                "snapshot"
            );
            bytes[index] ^= 0x10;
        }
        let (other, mut foreign) = (Troupe::new(SLIDING, 1), [0_u8; 1024]);
        let size = get!(anim_crowd_save_lean(other.crowd.0, foreign.as_mut_ptr().cast(), 1024));
        refused!(
            anim_crowd_restore(crowd, foreign.as_ptr().cast(), size),
            ANIM_INVALID_ARGUMENT,
            "another graph"
        );
    });
}

#[test]
fn an_id_of_another_graph_and_a_count_past_a_limit_are_refused() {
    changing_nothing(|troupe, crowd, ids| {
        let poses = [rest_pose(&troupe.rig), rest_pose(&dot())];
        let poses = poses.each_ref().map(|pose| pose.0.cast_const());
        refused!(anim_crowd_set_parameter(crowd, *ids, 6, 1.0), ANIM_NOT_FOUND, "parameter #6");
        refused!(anim_crowd_play(crowd, ids, 2, 1, 0, null()), ANIM_NOT_FOUND, "slot #1");
        refused!(anim_crowd_play(crowd, ids, 2, 0, 3, null()), ANIM_NOT_FOUND, "clip #3");
        refused!(
            anim_crowd_set_host_poses(crowd, ids, 2, 0, poses.as_ptr()),
            ANIM_INVALID_ARGUMENT,
            "entry 1"
        );
        refused!(
            anim_crowd_spawn_from(crowd, crowd, *ids, &mut 0),
            ANIM_INVALID_ARGUMENT,
            "`source`"
        );
        let mut room = vec![0; (1 << 24) - 1];
        refused!(
            anim_crowd_spawn(crowd, room.as_mut_ptr(), room.len() as u32),
            ANIM_LIMIT_EXCEEDED,
            "16777216"
        );
    });
}
