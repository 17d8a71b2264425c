//! Ids, batches, outputs, and calls that are refused.

use anim_runtime::core::glam::{DVec3, Quat};
use anim_runtime::core::{ErrorKind, MatrixFormat, MatrixLayout, Result};
use anim_runtime::graph::{ParamId, Placement};
use anim_runtime::limits::{MAX_OUTPUTS, MAX_THREADS};
use anim_runtime::{CharacterId, Crowd, CrowdOptions, LodLevel, LodSettings, Outputs};
use serde_json::json;

use crate::actor::*;
use crate::controller::MANNEQUIN;

fn three() -> (Crowd, [CharacterId; 3], ParamId) {
    let graph = json!({"version": 2, "parameters": {"rate": 1}, "nodes": {"root": {"type": "clip", "clip": "a", "speed": "rate"}}});
    let Actor { mut crowd, id } = Actor::new([ramp("a", 4.0)], graph);
    let (ids, rate) = (
        [id, crowd.spawn().unwrap(), crowd.spawn().unwrap()],
        crowd.graph().find_parameter("rate").unwrap(),
    );
    (crowd, ids, rate)
}

/// The body's x in each row of a padded buffer that was filled with -1.
fn update(crowd: &mut Crowd, dt: f64) -> [f64; 3] {
    let layout =
        MatrixLayout::joints(crowd.graph().skeleton(), &[BODY], MatrixFormat::Columns4x4).unwrap();
    let mut buffer = [-1.0; 2 * 19 + 16];
    crowd.update(dt, Outputs::new().matrices(&layout, &mut buffer).stride(19)).unwrap();
    assert_eq!(buffer[16..19], [-1.0; 3]);
    [0, 1, 2].map(|row| buffer[19 * row + 12].into())
}

#[test]
fn each_character_has_its_own_parameters_speed_and_pause() {
    let (mut crowd, ids, rate) = three();
    crowd.set_batch(&[ids[2], ids[0]], rate, &[3.0, 2.0]).unwrap();
    near_vector(update(&mut crowd, 0.5), [1.0, 0.5, 1.5]);
    crowd.set_speed(ids[0], 0.5).unwrap();
    crowd.set_paused(ids[2], true).unwrap();
    near_vector(update(&mut crowd, 0.5), [1.5, 1.0, 1.5]);
    crowd.set_paused(ids[2], false).unwrap();
    near_vector(update(&mut crowd, 0.5), [2.0, 1.5, 3.0]);
}

#[test]
fn a_slot_is_used_again_afresh_under_a_new_id() {
    let (mut crowd, ids, rate) = three();
    crowd.set(ids[1], rate, &[2.0]).unwrap();
    update(&mut crowd, 1.0);
    crowd.despawn(ids[1]).unwrap();
    near_vector(update(&mut crowd, 0.5), [1.5, -1.0, 1.5]);

    let new = crowd.spawn().unwrap();
    assert!(new.slot() == 1 && new != ids[1] && !crowd.contains(ids[1]));
    near_vector(update(&mut crowd, 0.5), [2.0, 0.5, 2.0]);
    for id in [ids[2], new] {
        crowd.despawn(id).unwrap();
    }
    assert_eq!((crowd.len(), crowd.slot_count()), (1, 1));
}

#[test]
fn a_refused_call_says_why_and_changes_nothing() {
    use ErrorKind::{BufferTooSmall, InvalidArgument, LimitExceeded, NotFound, StaleId};
    let (mut crowd, [id, gone, _], rate) = three();
    crowd.despawn(gone).unwrap();
    let (mut before, mut after, mut short) = (Vec::new(), Vec::new(), [0.0; 119]);
    crowd.save(&mut before);
    let foreign = MatrixLayout::model(MANNEQUIN.skeleton(), MatrixFormat::Rows3x4);
    let too_many = (0..=MAX_OUTPUTS).fold(Outputs::new(), |outputs, _| outputs.morphs(&mut []));
    let tilted = Placement { rotation: Quat::from_xyzw(1.0, 1.0, 0.0, 0.0), ..Placement::IDENTITY };
    let calls: [(Result<()>, ErrorKind, &str); 15] = [
        (crowd.despawn(gone), StaleId, "despawned"),
        (crowd.set_paused(CharacterId(0), true), StaleId, "0x0"),
        (crowd.seek(CharacterId(u64::MAX), 0.0), StaleId, "not of this crowd"),
        (crowd.set_batch(&[id, gone], rate, &[5.0, 5.0]), StaleId, "entry 1"),
        (
            crowd.set_batch(&[id, id], rate, &[5.0, f64::NAN]),
            InvalidArgument,
            "entry 1: parameter \"rate\"",
        ),
        (crowd.set_batch(&[id], rate, &[]), InvalidArgument, "need 1"),
        (crowd.set(id, ParamId(9), &[1.0]), NotFound, "#9"),
        (crowd.set_speed(id, f64::NAN), InvalidArgument, "speed"),
        (crowd.seek(id, f64::INFINITY), InvalidArgument, "seek"),
        (crowd.set_placement(id, Placement::at(DVec3::NAN)), InvalidArgument, "position"),
        (crowd.set_placement(id, tilted), InvalidArgument, "unit length"),
        (crowd.update(f64::NAN, Outputs::new()), InvalidArgument, "dt"),
        (crowd.update(0.1, Outputs::new().transforms(&mut short)), BufferTooSmall, "need 120"),
        (crowd.update(0.1, Outputs::new().matrices(&foreign, &mut [])), InvalidArgument, "layout"),
        (crowd.update(0.1, too_many), LimitExceeded, "outputs"),
    ];
    for (result, kind, cause) in calls {
        let error = result.unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
    }
    crowd.save(&mut after);
    assert!(before == after && short == [0.0; 119]);
    let too_wide = Crowd::new(crowd.graph(), CrowdOptions::default().threads(MAX_THREADS + 1));
    assert_eq!(too_wide.unwrap_err().kind(), LimitExceeded);
}

#[test]
fn a_blend_of_three_clips_keeps_at_most_256_bytes_a_character() {
    let entries = [(0, 0, "walk"), (1, 0, "jog"), (0, 1, "sprint")]
        .map(|(x, y, node)| json!({"x": x, "y": y, "node": node}));
    let graph = json!({"version": 2, "parameters": {"x": 0, "y": 0}, "nodes": {
        "root": {"type": "blend2d", "parameterX": "x", "parameterY": "y", "entries": entries},
        "walk": clip("walk"), "jog": clip("jog"), "sprint": clip("sprint"),
    }});
    assert!(Actor::on(&MANNEQUIN, &graph).crowd.state_bytes_per_character() <= 256);
}

#[test]
fn a_new_character_is_not_at_the_distance_of_the_last_one_in_its_row() {
    let (mut crowd, [far, ..], _) = three();
    crowd.set_lod(&LodSettings::new([LodLevel::culled(100.0)])).unwrap();
    crowd.set_placement(far, Placement::at(DVec3::X * 200.0)).unwrap();
    crowd.despawn(far).unwrap();
    crowd.measure_distances([DVec3::ZERO]).unwrap();
    crowd.spawn().unwrap();
    near_vector(update(&mut crowd, 0.5), [0.5; 3]);
}

#[test]
fn every_crowd_refuses_the_ids_of_the_others_however_often_a_row_is_used() {
    let graph = std::sync::Arc::clone(three().0.graph());
    let mut crowds = [(); 40].map(|()| Crowd::new(&graph, CrowdOptions::default()).unwrap());
    let mut seen = std::collections::HashSet::new();
    for crowd in &mut crowds {
        for _ in 0..500 {
            let id = crowd.spawn().unwrap();
            assert!(id.slot() == 0 && id.0 as i64 > 0 && seen.insert(id));
            crowd.despawn(id).unwrap();
        }
    }
    let ids = crowds.each_mut().map(|crowd| crowd.spawn().unwrap());
    assert_eq!(crowds[1].despawn(ids[0]).unwrap_err().kind(), ErrorKind::StaleId);
}

#[test]
fn a_snapshot_brings_its_ids_to_a_new_crowd_and_peers_can_choose_the_same_ids() {
    let ((mut original, ids, _), (mut other, own, _), mut bytes) = (three(), three(), Vec::new());
    original.save(&mut bytes);
    other.restore(&bytes).unwrap();
    assert!(ids.iter().all(|&id| other.contains(id)) && !other.contains(own[0]));
    assert_eq!(original.spawn(), other.spawn());

    let first =
        |space| Crowd::new(original.graph(), CrowdOptions::default().id_space(space))?.spawn();
    assert!(first(7) == first(7) && first(7) != first(8));
    assert_eq!(first(1), Ok(CharacterId(1 << 32)));
}
