//! Travel that is taken out of clips.

use std::f64::consts::{FRAC_PI_2, PI};

use anim_runtime::core::glam::{DVec3, Quat, Vec3};
use anim_runtime::core::source::{Keys, SourceClip, SourceJoint, Track};
use anim_runtime::core::{BonePose, Transform};
use anim_runtime::graph::Placement;
use serde_json::{Value, json};

use crate::actor::*;

fn moving(node: Value) -> Value {
    json!({"version": 2, "root_motion": true, "nodes": {"root": node}})
}

fn stride(mode: &str) -> Actor {
    let node = json!({"type": "clip", "clip": "a", "mode": mode, "offset": 0.9});
    Actor::new([travel("a", 1.0, Vec3::Z * 2.0)], moving(node))
}

/// A quarter of a circle in a second, from facing +Z to facing +X.
fn arc(name: &str, radius: f32) -> SourceClip {
    let times = || (0..=60).map(|i| (i as f32 / 60.0, i as f32 / 60.0 * FRAC_PI_2 as f32));
    let place = |angle: f32| Vec3::new(1.0 - libm::cosf(angle), 0.0, libm::sinf(angle)) * radius;
    SourceClip::new(
        name,
        vec![
            Track::Translation(ROOT, Keys::linear(times().map(|(t, angle)| (t, place(angle))))),
            Track::Rotation(
                ROOT,
                Keys::linear(times().map(|(t, angle)| (t, Quat::from_rotation_y(angle)))),
            ),
        ],
    )
}

#[test]
fn case_13_travel_is_right_across_wraps_and_at_the_end() {
    for (dt, metres) in [(0.2, 0.4), (2.5, 5.0), (0.0, 0.0), (-3.25, -6.5), (1e6, 2e6)] {
        within(stride("loop").step(dt).motion().translation.z, metres, 1e-6 * metres.abs());
    }
    let mut actor = stride("hold");
    near(actor.step(0.2).motion().translation.z, 0.2);
    assert_eq!(actor.step(0.2).motion().translation, DVec3::ZERO);
}

#[test]
fn case_14_clips_that_face_different_ways_blend_straight_ahead() {
    let mut sideways = travel("a", 1.0, -Vec3::X);
    sideways.tracks.extend(turned("", ROOT, Vec3::Y, -90.0).tracks);
    let graph = json!({"version": 2, "root_motion": true, "nodes": {
        "root": {"type": "state_machine", "states": {"a": "a", "b": "b"},
                 "transitions": [{"from": "a", "to": "b", "when": "state_time > 0.25", "duration": 1}]},
        "a": clip("a"), "b": clip("b"),
    }});
    let mut actor = Actor::new([sideways, travel("b", 1.0, Vec3::Z)], graph);
    for _ in 0..20 {
        near_vector(actor.step(0.1).motion().translation * 10.0, [0.0, 0.0, 1.0]);
        near_turn(actor.pose().rotation(ROOT), Quat::IDENTITY);
    }
    assert_eq!(actor.state(), "b");
}

#[test]
fn case_15_a_seek_is_no_movement() {
    let start = |node| Actor::new([travel("a", 1.0, Vec3::Z * 2.0)], moving(node));
    let mut entered = start(json!({"type": "clip", "clip": "a", "offset": 0.5}));
    near_vector(entered.step(0.1).position(), [0.0, 0.0, 0.2]);
    for node in [clip("a"), animation("a")] {
        near_vector(start(node).seek(0.5).step(0.1).position(), [0.0, 0.0, 0.2]);
    }
}

#[test]
fn a_clip_that_turns_as_it_travels_goes_round_its_circle() {
    for (seconds, expected, yaw) in [
        (2.0, [4.0, 0.0, 0.0], PI),
        (-1.0, [2.0, 0.0, -2.0], -FRAC_PI_2),
        (9.0, [2.0, 0.0, 2.0], 4.5 * PI),
    ] {
        let mut actor = Actor::new([arc("a", 2.0)], moving(clip("a")));
        near_vector(actor.step(seconds).position(), expected);
        within(actor.motion().yaw, yaw, 1e-3);
        near_vector(actor.pose().translation(ROOT), [0.0; 3]);
        near_turn(actor.pose().rotation(ROOT), Quat::IDENTITY);
    }
}

#[test]
fn axes_that_are_not_taken_stay_in_the_pose() {
    let start = |axes: Value| {
        let graph = json!({"version": 2, "root_motion": axes, "nodes": {"root": clip("a")}});
        Actor::new([travel("a", 1.0, Vec3::new(2.0, 4.0, 6.0))], graph)
    };
    for (axes, travelled, left) in [
        (json!(true), [1.0, 0.0, 3.0], [0.0, 2.0, 0.0]),
        (json!({"x": false, "y": true}), [0.0, 2.0, 3.0], [1.0, 0.0, 0.0]),
        (json!(false), [0.0; 3], [1.0, 2.0, 3.0]),
    ] {
        let mut actor = start(axes);
        near_vector(actor.step(0.5).position(), travelled);
        near_vector(actor.pose().translation(ROOT), left);
    }
}

/// As exporters make them: Z up, in centimetres, under a node that turns and scales.
#[test]
fn travel_is_measured_in_model_space_and_a_turned_root_does_not_roll() {
    let armature = Transform {
        rotation: turn(Vec3::X, -90.0),
        scale: Vec3::splat(0.01),
        ..Transform::IDENTITY
    };
    let hips = Transform {
        translation: Vec3::Z * 100.0,
        rotation: turn(Vec3::X, 70.0),
        ..Transform::IDENTITY
    };
    let joints =
        [SourceJoint::new("armature", None, armature), SourceJoint::new("hips", Some(0), hips)];
    let tracks = vec![
        Track::Translation(
            BODY,
            Keys::linear([(0.0, hips.translation), (1.0, hips.translation - Vec3::Y * 300.0)]),
        ),
        Track::Rotation(
            BODY,
            Keys::linear([(0.0, hips.rotation), (1.0, turn(Vec3::Z, 40.0) * hips.rotation)]),
        ),
    ];
    let mut actor = Actor::on(&rig_of(&joints, [SourceClip::new("a", tracks)]), &moving(clip("a")));
    near_vector(actor.step(0.5).position(), [0.0, 0.0, 1.5]);
    within(actor.motion().yaw, 20_f64.to_radians(), 1e-3);
    near_vector(actor.pose().model_matrix(BODY).translation, [0.0, 1.0, 0.0]);
    near_turn(actor.pose().rotation(BODY), hips.rotation);
}

#[test]
fn motion_is_applied_in_the_characters_frame_and_only_on_request() {
    let mut actor = Actor::new([travel("a", 1.0, Vec3::Z)], moving(clip("a")));
    let placement = Placement { position: DVec3::Y, rotation: turn(Vec3::Y, 90.0), scale: 2.0 };
    actor.crowd.set_placement(actor.id, placement).unwrap();
    near_vector(actor.step(0.5).position(), [1.0, 1.0, 0.0]);
    actor.crowd.set_applies_root_motion(actor.id, false).unwrap();
    near_vector(actor.step(0.5).position(), [1.0, 1.0, 0.0]);
    near_vector(actor.motion().translation, [0.0, 0.0, 0.5]);
}

#[test]
fn a_blend_travels_at_the_mean_speed_and_a_layer_off_the_root_adds_none() {
    let start = |root: Value| {
        let graph = json!({"version": 2, "root_motion": true, "nodes": {"root": root, "a": clip("a"), "b": clip("b")}});
        Actor::new([travel("a", 1.0, Vec3::Z), travel("b", 0.5, Vec3::X * 2.0)], graph)
    };
    let blend = json!({"type": "blend", "base": "a", "input": "b", "weight": 0.25});
    near_vector(start(blend).step(2.0).position(), [2.0, 0.0, 1.5]);
    let layer =
        json!({"type": "layer", "base": "a", "input": "b", "mask": {"subtrees": {"body": 1}}});
    near_vector(start(layer).step(2.0).position(), [0.0, 0.0, 2.0]);
}

#[test]
fn distance_and_events_do_not_depend_on_how_time_is_cut() {
    let rig = rig([
        with_events(travel("a", 1.0, Vec3::Z), &[("a0", 0.0), ("a1", 0.37)]),
        with_events(travel("b", 0.7, Vec3::new(1.0, 0.0, 3.0)), &[("b0", 0.2), ("b1", 0.7)]),
        with_events(arc("c", 2.0), &[("c0", 0.5)]),
    ]);
    let blend = |other: &str, sync: Value| json!({"type": "blend", "base": "a", "input": other, "weight": 0.3, "sync": sync});
    for root in [
        clip("c"),
        animation("b"),
        json!({"type": "clip", "clip": "c", "mode": "ping_pong", "speed": 1.3}),
        json!({"type": "clip", "clip": "b", "reverse": true, "start": 0.1}),
        json!({"type": "mirror", "input": "c"}),
        json!({"type": "state_machine", "states": {"only": "c"}}),
        blend("b", Value::Null),
        blend("b", json!("time")),
        blend("c", Value::Null),
        blend("c", json!("markers")),
    ] {
        let graph = json!({"version": 2, "root_motion": true,
            "nodes": {"root": root, "a": clip("a"), "b": clip("b"), "c": clip("c")}});
        for total in [3.31, -2.17] {
            let run = |steps: &[f64]| {
                let mut actor = Actor::on(&rig, &graph);
                let mut events: Vec<String> =
                    steps.iter().flat_map(|&dt| actor.step(dt).events()).collect();
                events.sort();
                (actor.position(), events)
            };
            let (position, events) = run(&[total]);
            assert!(position.length() > 0.1 && events.len() >= 2, "{root}");
            for seed in 0..8 {
                let (cut_position, cut_events) = run(&cuts(seed, total));
                assert!(
                    cut_position.distance(position) < 1e-4,
                    "{root}: {cut_position} and {position}"
                );
                assert_eq!(cut_events, events, "{root}");
            }
        }
    }
}

/// Hips at `start` that walk a metre along `way`, and swing 20 degrees to each side of `facing`.
fn swinging_hips(start: Vec3, way: Vec3, facing: f32) -> Actor {
    let joints = [
        SourceJoint::new("hips", None, Transform::from_translation(Vec3::new(0.0, 1.0, -0.3))),
        SourceJoint::new("head", Some(0), Transform::from_translation(Vec3::Y)),
    ];
    let swing =
        [(0.0, 20.0), (0.5, -20.0), (1.0, 20.0)].map(|(t, by)| (t, turn(Vec3::Y, facing + by)));
    let tracks = vec![
        Track::Translation(ROOT, Keys::linear([(0.0, start), (1.0, start + way)])),
        Track::Rotation(ROOT, Keys::linear(swing)),
    ];
    Actor::on(&rig_of(&joints, [SourceClip::new("a", tracks)]), &moving(clip("a")))
}

#[test]
fn hips_that_swing_go_the_way_of_their_clip_and_show_where_it_has_them() {
    let mut actor = swinging_hips(Vec3::new(0.05, 0.9, -0.25), Vec3::Z, 0.0);
    let hips = actor.step(0.5).pose().model_matrix(ROOT);
    let shown = actor.crowd.placement(actor.id).unwrap().to_matrix() * hips;
    near_vector(shown.translation, [0.05, 0.9, 0.25]);
    near_turn(Quat::from_mat3(&shown.matrix3), turn(Vec3::Y, -20.0));
    near_vector(actor.step(9.5).position(), [0.0, 0.0, 10.0]);
}

#[test]
fn hips_that_start_far_off_along_another_axis_go_ahead_from_their_rest() {
    let mut actor = swinging_hips(Vec3::new(7.0, 0.9, 4.0), -Vec3::X, -90.0);
    near_vector(actor.step(3.0).position(), [0.0, 0.0, 3.0]);
    near_vector(actor.pose().translation(ROOT), [0.0, 0.9, -0.3]);
}

#[anim_testkit::corpus_test]
fn a_captured_walk_travels_as_its_hips_do() {
    let Some(path) = anim_testkit::asset("fbx/ozz_pab_locomotions.fbx") else { return };
    let rig = std::sync::Arc::new(anim_import::load(&[path]).unwrap());
    let (walk, hips) =
        (rig.clip(rig.find_clip("walk").unwrap()).unwrap(), rig.motion_root().unwrap());
    let [start, end] = [0.0, walk.duration()].map(|time| {
        let mut pose = BonePose::rest(rig.skeleton());
        pose.sample(walk, time).unwrap();
        pose.model_matrix(hips).translation.with_y(0.0).as_dvec3()
    });
    let travelled = Actor::on(&rig, &moving(clip("walk"))).step(walk.duration()).position();
    assert!(travelled.length() > 1.0 && travelled.distance(end - start) < 0.01, "{travelled}");
}
