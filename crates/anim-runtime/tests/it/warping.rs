//! The `stride_warp`, `orientation_warp` and `motion_warp` nodes.

use std::sync::{Arc, LazyLock};

use anim_runtime::core::glam::{DVec3, Quat, Vec3};
use anim_runtime::core::source::ClipEvent;
use anim_runtime::core::{Rig, Transform, rotation};
use anim_runtime::graph::{Placement, Shot};
use anim_testkit::asset;
use serde_json::{Value, json};

use crate::actor::{Actor, clip, compile, cuts, near_vector, rig, travel, within};

const DT: f64 = 1.0 / 60.0;

static MANNEQUIN: LazyLock<Arc<Rig>> = LazyLock::new(|| Arc::new(anim_import::mannequin()));

fn over(input: Value, mut warp: Value) -> Value {
    warp["input"] = json!("input");
    json!({"version": 2, "root_motion": {}, "nodes": {"input": input, "root": warp}})
}

fn hold(name: &str) -> Value {
    json!({"type": "clip", "clip": name, "mode": "hold"})
}

fn yaw(actor: &Actor) -> f32 {
    rotation::yaw(actor.crowd.placement(actor.id).unwrap().rotation)
}

/// Over three seconds: the velocity, and the furthest that the ball of a foot strays while it is
/// within 2 mm of its height at rest.
fn walk(actor: &mut Actor) -> (DVec3, f32) {
    let toes = MANNEQUIN.humanoid().unwrap().legs[0].toes.unwrap();
    let floor = MANNEQUIN.skeleton().joint(toes).rest_model.translation.y;
    let start = actor.steps(30, DT).position();
    let at = |_| {
        let local = actor.step(DT).pose().model_matrix(toes).translation;
        actor.crowd.placement(actor.id).unwrap().to_matrix().transform_point3(local)
    };
    let track: Vec<Vec3> = (0..180).map(at).collect();
    let stances = || track.split(|at| (at.y - floor).abs() > 0.002);
    assert!(stances().flatten().count() > 20);
    let strays = stances().flat_map(|stance| stance.iter().map(|at| at.distance(stance[0])));
    ((actor.position() - start) / 3.0, strays.fold(0.0, f32::max))
}

#[test]
fn a_warped_stride_reaches_its_speed_on_planted_feet() {
    for scale in [0.7, 1.0, 1.3] {
        for (field, value) in [("speed", 1.4 * scale), ("scale", scale)] {
            let graph = over(clip("walk_travel"), json!({"type": "stride_warp", field: value}));
            let (velocity, slide) = walk(&mut Actor::on(&MANNEQUIN, &graph));
            near_vector(velocity, [0.0, 0.0, 1.4 * scale]);
            assert!(slide < 0.01, "{field} {value}: {slide} m");
        }
    }
}

#[test]
fn a_stride_stays_within_its_range_and_an_input_that_stands_is_left_alone() {
    let warp = json!({"type": "stride_warp", "speed": 9, "max_scale": 1.25});
    let (velocity, _) = walk(&mut Actor::on(&MANNEQUIN, &over(clip("walk_travel"), warp.clone())));
    near_vector(velocity, [0.0, 0.0, 1.75]);
    let [warped, plain] = [warp, json!({"type": "stride_warp", "scale": 1})]
        .map(|warp| Actor::on(&MANNEQUIN, &over(clip("idle"), warp)).steps(20, DT).pose());
    assert!(MANNEQUIN.skeleton().joint_ids().all(|id| warped.joint(id) == plain.joint(id)));
}

#[test]
fn warped_legs_go_the_way_asked_under_a_head_that_keeps_its_facing() {
    let head = MANNEQUIN.humanoid().unwrap().head;
    let [mut warped, mut plain] = [1, 0].map(|weight| {
        let warp = json!({"type": "orientation_warp", "direction": [4, 0, 3], "weight": weight});
        Actor::on(&MANNEQUIN, &over(clip("walk_travel"), warp))
    });
    let ((velocity, slide), (straight, _)) = (walk(&mut warped), walk(&mut plain));
    near_vector(velocity, [1.4 * 0.8, 0.0, 1.4 * 0.6]);
    near_vector(straight, [0.0, 0.0, 1.4]);
    assert!(slide < 0.01, "{slide} m");
    let facing = |actor: &Actor| {
        rotation::yaw(Transform::from_matrix(&actor.pose().model_matrix(head)).rotation)
    };
    within(facing(&warped), facing(&plain).into(), 0.01);
}

#[test]
fn a_span_ends_on_its_target_however_time_is_cut_and_the_rest_is_left_alone() {
    let rig = rig([travel("leap", 2.0, Vec3::Z * 4.0)]);
    let warp = json!({"type": "motion_warp", "target": [13, 2, 5], "facing": [1, 0, 0],
        "span": "flight", "vertical": true});
    let mut graph = over(hold("leap"), warp);
    graph["clips"] = json!({"leap": {"events": [{"name": "flight", "time": 0.5, "duration": 1}]}});
    for seed in 0..20 {
        let mut actor = Actor::on(&rig, &graph);
        let rotation = Quat::from_rotation_y(seed as f32);
        let start = Placement { position: DVec3::X * 10.0, rotation, scale: 2.0 };
        actor.crowd.set_placement(actor.id, start).unwrap();
        let run_up = start.position + (rotation * Vec3::Z).as_dvec3();
        near_vector(actor.step(0.25).position(), run_up.to_array());
        cuts(seed, 2.0).into_iter().for_each(|dt| _ = actor.step(dt));
        // After the span the clip has 1 m left, which is 2 m at this scale.
        near_vector(actor.position(), [15.0, 2.0, 5.0]);
        within(yaw(&actor), std::f64::consts::FRAC_PI_2, 1e-4);
    }
}

#[test]
fn a_mirrored_clip_in_a_slot_reaches_a_target_that_moves() {
    let mut dodge = travel("dodge", 1.0, Vec3::new(2.0, 0.0, 1.0));
    // It stands while it fades out.
    dodge.duration = 1.2;
    dodge.annotations.events.push(ClipEvent::span("dash", 0.0, 1.0));
    let rig = rig([dodge]);
    let graph = json!({"version": 2, "root_motion": {}, "parameters": {"x": 0}, "nodes": {
        "rest": {"type": "rest"},
        "action": {"type": "slot", "input": "rest"},
        "flipped": {"type": "mirror", "input": "action"},
        "root": {"type": "motion_warp", "input": "flipped", "target": ["x", 9, 3], "span": "dash"},
    }});
    let mut actor = Actor::on(&rig, &graph);
    let shot = Shot::new(rig.find_clip("dodge").unwrap());
    actor.crowd.play(actor.id, actor.graph().find_slot("action").unwrap(), &shot).unwrap();
    (0..80).for_each(|frame| _ = actor.set("x", -f64::from(frame.min(40)) / 10.0).step(DT));
    near_vector(actor.position(), [-4.0, 0.0, 3.0]);
}

#[anim_testkit::corpus_test]
fn an_authored_roll_ends_on_its_target() {
    let Some(path) = asset("humanoid/quaternius-ual/AnimationLibrary_Godot_Standard.gltf") else {
        return;
    };
    let rig = Arc::new(anim_import::load(&[path]).unwrap());
    for (target, degrees) in [([2.0, 0.0, 3.0], 60.0_f32), ([-1.5, 0.0, 7.0], -30.0)] {
        let facing = Quat::from_rotation_y(degrees.to_radians()) * Vec3::Z;
        let warp = json!({"type": "motion_warp", "target": target, "facing": facing.to_array()});
        let mut actor = Actor::on(&rig, &over(hold("Roll_RM"), warp));
        let miss = actor.steps(180, DT).position().distance(target.into());
        let turn = (yaw(&actor).to_degrees() - degrees).abs();
        println!("Roll_RM ends {:.4} cm and {turn:.4} degrees from {target:?}", miss * 100.0);
        assert!(miss < 0.01 && turn < 1.0);
    }
}

#[test]
fn mistakes_are_refused_by_their_place() {
    for (warp, words) in [
        (json!({"type": "stride_warp"}), "either `scale` or `speed`"),
        (json!({"type": "stride_warp", "scale": 1, "min_scale": 2}), "root.min_scale"),
        (json!({"type": "orientation_warp", "direction": [1, 0]}), "root.direction"),
        (json!({"type": "motion_warp"}), "`target`"),
        (json!({"type": "motion_warp", "target": [0, 0, 0], "span": "leap"}), "root.span"),
        (json!({"type": "motion_warp", "target": [0, 0, 0], "span": "footstep"}), "no duration"),
    ] {
        let message = compile(&MANNEQUIN, &over(clip("walk"), warp)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    let legless = over(clip("a"), json!({"type": "stride_warp", "scale": 1}));
    let message = compile(&rig([travel("a", 1.0, Vec3::Z)]), &legless).unwrap_err().to_string();
    assert!(message.contains("nodes.root") && message.contains("legs"), "{message}");
}
