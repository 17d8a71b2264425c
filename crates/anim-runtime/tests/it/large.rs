//! Rigs, clips and graphs that are far larger than usual.

use std::f32::consts::TAU;

use anim_runtime::core::glam::{Quat, Vec3};
use anim_runtime::core::source::{Keys, SourceClip, SourceJoint, Track};
use anim_runtime::core::{JointId, MatrixFormat, MatrixLayout, Transform};
use anim_runtime::graph::limits::MAX_DEPTH;
use anim_runtime::{CrowdOptions, Outputs};
use serde_json::{Value, json};

use crate::actor::*;
use crate::controller::{Frame, crowd};

#[test]
fn a_chain_of_2000_joints_curls_into_a_circle() {
    const JOINTS: usize = 2000;
    let link = Transform::from_translation(Vec3::X * 0.001);
    let joints: Vec<_> =
        (0..JOINTS).map(|i| SourceJoint::new(format!("j{i}"), i.checked_sub(1), link)).collect();
    let curl = Keys::linear([
        (0.0, Quat::IDENTITY),
        (1.0, Quat::from_rotation_z(2.0 * TAU / JOINTS as f32)),
    ]);
    let tracks = (0..JOINTS).map(|i| Track::Rotation(JointId::new(i), curl.clone())).collect();
    let Actor { mut crowd, .. } =
        Actor::on(&rig_of(&joints, [SourceClip::new("a", tracks)]), &only(clip("a")));
    (1..9).for_each(|_| assert!(crowd.spawn().is_ok()));

    let layout = MatrixLayout::model(crowd.graph().skeleton(), MatrixFormat::Rows3x4);
    let mut matrices = vec![0.0; 9 * layout.floats()];
    crowd.update(0.5, Outputs::new().matrices(&layout, &mut matrices)).unwrap();
    // Two metres long, so half way round it is a diameter of 2/π above the end of its first link.
    for character in matrices.chunks(layout.floats()) {
        let place = |joint: usize| Vec3::from([3, 7, 11].map(|at| character[12 * joint + at]));
        near_vector(place(JOINTS / 2 - 1), [0.001, 2.0 / std::f64::consts::PI, 0.0]);
        near_vector(place(JOINTS - 1), [0.0; 3]);
    }
}

#[test]
fn a_clip_of_an_hour_plays_and_travels_at_any_point() {
    let times = || (0..=3600 * 30).map(|frame| frame as f32 / 30.0);
    let clip_of_an_hour = SourceClip::new(
        "a",
        vec![
            Track::Translation(
                BODY,
                Keys::linear(times().map(|t| (t, Vec3::X * libm::sinf(t * 0.1)))),
            ),
            Track::Translation(ROOT, Keys::linear(times().map(|t| (t, Vec3::Z * t)))),
        ],
    );
    let mut actor = Actor::new(
        [clip_of_an_hour],
        json!({"version": 2, "root_motion": true, "nodes": {"root": clip("a")}}),
    );
    for time in [0.3, 1799.71, 3599.0] {
        within(actor.seek(time).step(0.5).x(), libm::sin((time + 0.5) * 0.1), 1e-3);
        within(actor.motion().translation.z, 0.5, 1e-3);
    }
}

#[test]
fn a_tree_of_5000_nodes_gives_the_mean_of_its_leaves() {
    // Node `i` blends `2i` and `2i + 1` by their numbers of leaves, as in a heap.
    const LEAVES: usize = 2501;
    let mut leaves = vec![1.0; 2 * LEAVES];
    let mut nodes = serde_json::Map::new();
    for i in (1..2 * LEAVES).rev() {
        let node = if i < LEAVES {
            leaves[i] = leaves[2 * i] + leaves[2 * i + 1];
            json!({"type": "blend", "base": (2 * i).to_string(), "input": (2 * i + 1).to_string(), "weight": leaves[2 * i + 1] / leaves[i]})
        } else {
            json!({"type": "clip", "clip": "a", "offset": (i - LEAVES) as f64 / (LEAVES - 1) as f64})
        };
        nodes.insert(i.to_string(), node);
    }
    let mut actor =
        Actor::new([ramp("a", 2.0)], json!({"version": 2, "output": "1", "nodes": nodes}));
    near(actor.step(0.25).x(), 0.75);
}

#[test]
fn the_deepest_graph_updates_on_a_stack_of_256_kilobytes() {
    let kinds: [fn(String) -> Value; 3] = [
        |below| json!({"type": "slot", "input": below}),
        |below| json!({"type": "layer", "base": below, "input": "zero", "mode": "additive"}),
        |below| json!({"type": "blend1d", "parameter": "0", "sync": "time", "entries": [{"position": 0, "node": below}, {"position": 1, "node": "zero"}]}),
    ];
    for kind in kinds {
        let mut nodes = json!({"1": clip("a"), "zero": {"type": "rest"}});
        (2..=MAX_DEPTH).for_each(|level| nodes[level.to_string()] = kind((level - 1).to_string()));
        let mut actor = Actor::new(
            [ramp("a", 1.0)],
            json!({"version": 2, "output": MAX_DEPTH.to_string(), "nodes": nodes}),
        );
        let thread =
            std::thread::Builder::new().stack_size(256 << 10).spawn(move || actor.step(0.25).x());
        near(thread.unwrap().join().unwrap(), 0.25);
    }
}

#[test]
fn two_crowds_on_two_threads_do_not_disturb_each_other() {
    let run = |count: usize| {
        let mut crowd = crowd(count, CrowdOptions::default().threads(2));
        (0..40).map(|number| Frame::run(&mut crowd, number)).collect::<Vec<_>>()
    };
    let together = std::thread::scope(|scope| {
        [70, 130].map(|count| scope.spawn(move || run(count))).map(|thread| thread.join().unwrap())
    });
    assert!(together == [run(70), run(130)]);
}
