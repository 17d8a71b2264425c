//! Blended speeds, turning on the spot, distance matching, and IK on a weapon.

use std::f32::consts::PI;
use std::sync::Arc;

use anim_runtime::core::glam::{DVec3, Quat, Vec3};
use anim_runtime::core::source::{Keys, SourceClip, Track};
use anim_runtime::core::{Socket, Transform};
use anim_runtime::graph::Placement;
use serde_json::{Value, json};

use crate::actor::*;

const DT: f64 = 1.0 / 60.0;

impl Actor {
    fn place(&mut self, position: DVec3, yaw: f32) -> &mut Self {
        let placement = Placement { position, rotation: Quat::from_rotation_y(yaw), scale: 1.0 };
        self.crowd.set_placement(self.id, placement).unwrap();
        self
    }

    fn world(&self, joint: &str) -> Vec3 {
        let (pose, place) = (self.pose(), self.crowd.placement(self.id).unwrap().to_matrix());
        place.transform_point3(
            pose.model_matrix(pose.skeleton().find_joint(joint).unwrap()).translation,
        )
    }
}

#[test]
fn a_synced_blend_of_measured_clips_goes_at_the_speed_that_is_asked_for() {
    let clips = || {
        [
            travel("idle", 4.0, Vec3::ZERO),
            travel("walk", 1.0, Vec3::Z * 1.4),
            travel("run", 0.6, Vec3::Z * 2.4),
        ]
    };
    let entries = ["run", "idle", "walk"].map(|node| json!({"node": node}));
    let graph = json!({"version": 3, "root_motion": true, "parameters": {"speed": 0}, "nodes": {
        "root": {"type": "blend1d", "parameter": "speed", "sync": "time", "entries": entries},
        "idle": clip("idle"), "walk": clip("walk"), "run": clip("run"),
    }});
    for speed in [0.2, 0.7, 1.4, 2.0, 3.3, 4.0] {
        within(
            Actor::new(clips(), graph.clone()).set("speed", speed).steps(120, DT).position().z,
            2.0 * speed,
            2e-3,
        );
    }
}

#[test]
fn a_plane_places_clips_and_their_mirrors_by_their_velocities() {
    let entries = ["idle", "ahead", "left", "right"].map(|node| json!({"node": node}));
    let graph = json!({"version": 3, "root_motion": true, "parameters": {"x": -0.5, "z": 0.8}, "nodes": {
        "root": {"type": "blend2d", "parameterX": "x", "parameterY": "z", "entries": entries},
        "idle": clip("idle"), "ahead": clip("ahead"), "left": clip("left"), "right": {"type": "mirror", "input": "left"},
    }});
    let clips = [
        still("idle", 0.0),
        travel("ahead", 1.0, Vec3::Z * 2.0),
        travel("left", 2.0, Vec3::X * 3.0),
    ];
    near_vector(Actor::new(clips, graph).steps(60, DT).position(), [-0.5, 0.0, 0.8]);
}

#[test]
fn a_planted_foot_stays_while_the_host_turns_the_character_half_round() {
    let graph = json!({"version": 3, "nodes": {"root": {"type": "turn_in_place", "input": "idle"}, "idle": clip("idle")}});
    let rig = Arc::new(anim_import::mannequin());
    for (seconds, sign) in [(0.001, 1.0), (0.4, -1.0), (1.0, 1.0), (3.0, -1.0)] {
        let mut actor = Actor::on(&rig, &graph);
        let feet = |actor: &Actor| ["foot.L", "foot.R"].map(|foot| actor.world(foot));
        let start = feet(actor.step(DT));
        let (mut last, mut planted, mut slide) = (start, start, 0.0_f32);
        for frame in 1..330 {
            let yaw = sign * (PI - 1e-3) * (frame as f32 / 60.0 / seconds).min(1.0);
            let now = feet(actor.place(DVec3::ZERO, yaw).step(DT));
            let is_down = [0, 1].map(|side| now[side].y < start[side].y + 0.01);
            assert!(is_down.contains(&true), "both feet are up");
            for side in 0..2 {
                planted[side] = if is_down[side] && last[side].y < start[side].y + 0.01 {
                    planted[side]
                } else {
                    now[side]
                };
                slide = slide.max((now[side] - planted[side]).with_y(0.0).length());
            }
            last = now;
        }
        assert!(slide < 0.01, "a foot slid {slide} m in a turn of {seconds} s");
        (0..2).for_each(|side| {
            assert!(last[side].distance(start[side] * Vec3::new(-1.0, 1.0, -1.0)) < 0.01)
        });
    }
}

/// It brakes evenly from 3 m/s over 1 s and 1.5 m, and stands for 0.2 s.
fn braking(root_motion: bool, node: Value) -> Actor {
    let times = (0..=72).map(|key| key as f32 / 60.0);
    let keys = Keys::linear(
        times.map(|time| (time, Vec3::Z * (1.5 - 1.5 * (1.0 - time).max(0.0) * (1.0 - time)))),
    );
    let tracks = vec![Track::Translation(ROOT, keys)];
    let parameters = json!({"mark": {"type": "vector"}, "left": 0});
    Actor::new(
        [SourceClip::new("stop", tracks)],
        json!({"version": 3, "root_motion": root_motion, "parameters": parameters, "nodes": {"root": node}}),
    )
}

#[test]
fn a_stop_ends_on_its_mark() {
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (yaw, distance, dt) =
            (6.0 * random.f32(), 0.2 + 2.0 * random.f32(), 0.005 + 0.05 * random.f64());
        let start = DVec3::new(100.0, 2.0, -40.0);
        let mark = start + (Quat::from_rotation_y(yaw + 0.1) * Vec3::Z * distance).as_dvec3();
        let mut actor = braking(
            true,
            json!({"type": "distance_match", "clip": "stop", "kind": "stop", "mark": "mark"}),
        );
        actor.place(start, yaw).set_all("mark", &mark.to_array()).steps((1.3 / dt) as usize, dt);
        assert!(
            actor.position().distance(mark) < 0.002,
            "seed {seed}: {} is not {mark}",
            actor.position()
        );
    }
}

#[test]
fn a_stop_and_a_start_follow_a_host_that_moves_the_character() {
    let mut actor = braking(
        false,
        json!({"type": "distance_match", "clip": "stop", "kind": "stop", "distance": "left"}),
    );
    // 1.5 (1 - t)² is left at time t.
    for time in [0.2, 0.25, 0.4, 0.41, 0.6_f64] {
        within(
            actor.set("left", 1.5 * (1.0 - time) * (1.0 - time)).step(0.05).playing("root").1,
            time,
            3e-3,
        );
        near(actor.pose().translation(ROOT).z, 0.0);
    }
    let mut actor =
        braking(false, json!({"type": "distance_match", "clip": "stop", "kind": "start"}));
    for time in [0.0, 0.1, 0.15, 0.3_f64] {
        within(
            actor
                .place(DVec3::Z * (6.5 - 1.5 * (1.0 - time) * (1.0 - time)), 0.0)
                .step(0.05)
                .playing("root")
                .1,
            time,
            3e-3,
        );
    }
}

#[test]
fn a_stop_plays_out_where_the_character_halts_short_of_its_mark() {
    let mut actor = braking(
        false,
        json!({"type": "distance_match", "clip": "stop", "kind": "stop", "distance": "left"}),
    );
    within(actor.set("left", 0.1).steps(40, DT).playing("root").1, 1.2, 1e-3);
}

#[test]
fn a_cycle_in_place_plays_evenly_by_distance() {
    let graph = only(json!({"type": "distance_match", "clip": "jog", "kind": "start"}));
    let mut actor = Actor::on(&Arc::new(anim_import::mannequin()), &graph);
    for time in (0..30).map(|frame| f64::from(frame) * DT) {
        within(actor.place(DVec3::Z * 3.0 * time, 0.0).step(DT).playing("root").1, time, 5e-3);
    }
}

#[test]
fn a_clip_that_goes_backwards_lies_below_zero_on_a_line() {
    for back in [clip("back"), json!({"type": "clip", "clip": "walk", "speed": -0.5})] {
        let entries = ["back", "idle", "walk"].map(|node| json!({"node": node}));
        let graph = json!({"version": 3, "root_motion": true, "parameters": {"speed": 0}, "nodes": {
            "root": {"type": "blend1d", "parameter": "speed", "sync": "time", "entries": entries},
            "back": back, "idle": clip("idle"), "walk": clip("walk"),
        }});
        for speed in [-0.6, 1.0] {
            let clips = [
                travel("back", 1.0, -Vec3::Z),
                still("idle", 0.0),
                travel("walk", 1.0, Vec3::Z * 1.4),
            ];
            within(
                Actor::new(clips, graph.clone()).set("speed", speed).steps(60, DT).position().z,
                speed,
                2e-3,
            );
        }
    }
}

#[test]
fn the_hips_follow_a_spin_all_the_way_round() {
    let graph = json!({"version": 3, "nodes": {"root": {"type": "turn_in_place", "input": "idle"}, "idle": clip("idle")}});
    let mut actor = Actor::on(&Arc::new(anim_import::mannequin()), &graph);
    let across =
        |actor: &Actor| (actor.world("thigh.L") - actor.world("thigh.R")).with_y(0.0).normalize();
    let (mut last, mut turned) = (across(actor.step(DT)), 0.0);
    for frame in 1..200 {
        let now = across(actor.place(DVec3::ZERO, frame.min(60) as f32 * 0.2).step(DT));
        turned += libm::atan2f(last.cross(now).y, last.dot(now));
        last = now;
    }
    within(turned, 12.0, 0.1);
}

#[test]
fn a_hand_holds_a_socket_of_the_other_and_says_whether_it_reached() {
    let rig = anim_import::mannequin();
    let hand = rig.skeleton().find_joint("hand.R").unwrap();
    let rig = Arc::new(
        rig.with_sockets([Socket::new("grip", hand, Transform::from_translation(Vec3::Y * 0.05))])
            .unwrap(),
    );
    let graph = json!({"version": 3, "parameters": {"along": 0, "w": 1}, "nodes": {
        "root": {"type": "two_bone_ik", "input": "right", "limb": "left_arm", "relative_to": "grip", "target": [0, "along", 0], "weight": "w"},
        "right": {"type": "two_bone_ik", "input": "walk", "limb": "right_arm", "target": [0, 1.25, 0.25]},
        "walk": clip("walk"),
    }});
    let mut actor = Actor::on(&rig, &graph);
    let reached = |actor: &Actor| {
        actor.crowd.has_reached(actor.id, actor.graph().find_node("root").unwrap()).unwrap()
    };
    for _ in 0..10 {
        let pose = actor.place(DVec3::X * 7.0, 1.0).set("along", 0.03).step(0.1).pose();
        let left = pose.model_matrix(rig.skeleton().find_joint("hand.L").unwrap()).translation;
        near_vector(
            left,
            pose.model_matrix(hand).transform_point3(Vec3::Y * 0.08).as_dvec3().to_array(),
        );
        assert_eq!(reached(&actor), Some(true));
    }
    assert_eq!(reached(actor.set("along", 3.0).step(0.1)), Some(false));
    assert_eq!(reached(actor.set("w", 0.0).step(0.1)), None);
}
