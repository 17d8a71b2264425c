//! IK nodes, foot placement and spring bones, in a crowd of mannequins.

mod constraints;
mod feet;
mod nodes;
mod springs;

use std::sync::{Arc, LazyLock};

use anim_runtime::core::glam::{Affine3, DVec3, Vec3};
use anim_runtime::core::{BonePose, JointId, Result, Rig};
use anim_runtime::graph::{Graph, GraphDef, Placement};
use anim_runtime::{CharacterId, Crowd, CrowdOptions, Outputs, TRANSFORM_FLOATS};
use serde_json::Value as Json;

const DT: f64 = 1.0 / 60.0;

static RIG: LazyLock<Arc<Rig>> = LazyLock::new(|| Arc::new(anim_import::mannequin()));

fn compile(mut graph: Json) -> Result<Arc<Graph>> {
    graph["version"] = 2.into();
    Graph::compile(&GraphDef::from_json(graph.to_string())?, &RIG)
}

fn crowd_of(graph: &Arc<Graph>, count: usize, options: CrowdOptions) -> (Crowd, Vec<CharacterId>) {
    let mut crowd = Crowd::new(graph, options.applies_root_motion(true).id_space(1)).unwrap();
    let ids = (0..count).map(|_| crowd.spawn().unwrap()).collect();
    (crowd, ids)
}

fn alone(graph: Json) -> (Crowd, CharacterId) {
    let (crowd, ids) = crowd_of(&compile(graph).unwrap(), 1, CrowdOptions::default());
    (crowd, ids[0])
}

fn joint(name: &str) -> JointId {
    RIG.skeleton().find_joint(name).unwrap()
}

fn set(crowd: &mut Crowd, id: CharacterId, name: &str, value: &[f64]) {
    crowd.set(id, crowd.graph().find_parameter(name).unwrap(), value).unwrap();
}

fn put(crowd: &mut Crowd, id: CharacterId, position: [f64; 3]) {
    let placement = Placement { position: DVec3::from(position), ..crowd.placement(id).unwrap() };
    crowd.set_placement(id, placement).unwrap();
}

/// Updates, and gives the bits of every slot's transforms. Those of `read_pose` must be the same.
fn update(crowd: &mut Crowd) -> Vec<Vec<u32>> {
    let row = TRANSFORM_FLOATS * crowd.graph().skeleton().joint_count();
    let mut floats = vec![0.0; row * crowd.slot_count()];
    crowd.update(DT, Outputs::new().transforms(&mut floats)).unwrap();
    let bits = |floats: &[f32]| floats.iter().map(|x| x.to_bits()).collect::<Vec<_>>();
    for id in crowd.ids() {
        let pose = pose(crowd, id);
        let joints = pose.skeleton().joint_ids().map(|joint| pose.joint(joint));
        let read = joints.flat_map(|t| {
            [&t.translation.to_array()[..], &t.rotation.to_array(), &t.scale.to_array()].concat()
        });
        let written = &floats[id.slot() * row..][..row];
        assert!(
            bits(&read.collect::<Vec<_>>()) == bits(written),
            "slot {} reads another pose",
            id.slot()
        );
    }
    floats.chunks(row).map(bits).collect()
}

fn run(crowd: &mut Crowd, frames: usize) {
    (0..frames).for_each(|_| drop(update(crowd)));
}

fn pose(crowd: &Crowd, id: CharacterId) -> BonePose {
    let mut pose = BonePose::rest(crowd.graph().skeleton());
    crowd.read_pose(id, &mut pose).unwrap();
    pose
}

/// In model space.
fn matrix(crowd: &Crowd, id: CharacterId, name: &str) -> Affine3 {
    pose(crowd, id).model_matrix(crowd.graph().skeleton().find_joint(name).unwrap())
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, within: f32) {
    assert!(found.distance(expected) <= within, "{found} is not {expected}");
}
