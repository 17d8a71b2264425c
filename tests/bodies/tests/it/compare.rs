//! Plays rigs, and measures how far apart two poses of the reference are.

use std::sync::Arc;

use anim_bodies::REFERENCE;
use anim_core::glam::Affine3;
use anim_core::source::SourceRig;
use anim_core::{BakeOptions, BonePose, CharacterPose, Rig, Transform, rotation};
use anim_import::File;
use anim_runtime::graph::{Graph, GraphDef};
use anim_runtime::{CharacterId, Crowd, CrowdOptions, Outputs};
use serde_json::{Value, json};

/// In metres and degrees.
#[derive(Clone, Copy, Debug)]
pub struct Slack(pub f32, pub f32);

/// Clips are compiled to within a millimetre and 0.3 degrees, and solvers make more of that.
pub const EXACT: Slack = Slack(0.005, 1.5);

/// Names the worst joint, if any but the root is further off than `slack`.
pub fn compare(found: &CharacterPose, wanted: &CharacterPose, slack: Slack) -> Result<(), String> {
    let gaps = REFERENCE.skeleton.joint_ids().skip(1).map(|joint| {
        let [a, b] = [found, wanted].map(|pose| Transform::from_matrix(&pose[joint]));
        let angle = rotation::angle_between(a.rotation, b.rotation).to_degrees();
        (joint, a.translation.distance(b.translation), angle)
    });
    let excess = |&(_, metres, degrees): &(_, f32, f32)| (metres / slack.0).max(degrees / slack.1);
    match gaps.max_by(|a, b| excess(a).total_cmp(&excess(b))).unwrap() {
        worst if excess(&worst) <= 1.0 => Ok(()),
        (joint, metres, degrees) => {
            let name = &REFERENCE.skeleton.joint(joint).name;
            Err(format!("{name} is off by {metres:.4} m and {degrees:.1} degrees"))
        }
    }
}

/// Straight from a clip's keys.
pub fn keyed_pose(rig: &SourceRig, clip: &str, time: f64) -> CharacterPose {
    let mut pose = BonePose::rest(&rig.skeleton);
    rig.clips.iter().rfind(|own| own.name == clip).expect(clip).sample(time, &mut pose);
    pose.to_character()
}

pub fn baked(name: &str, rig: &Rig) -> File<'static> {
    File::from_memory(name, rig.bake(&BakeOptions::default()).bytes().to_vec())
}

/// One character with root motion.
pub struct Actor {
    pub crowd: Crowd,
    id: CharacterId,
}

impl Actor {
    /// Plays a clip, through a node if one is given.
    pub fn new(rig: &Arc<Rig>, clip: &str, node: Option<Value>) -> Self {
        let clip = json!({"type": "clip", "clip": clip});
        let nodes = match node {
            None => json!({"root": clip}),
            Some(mut node) => {
                node["input"] = "clip".into();
                json!({"clip": clip, "root": node})
            }
        };
        let graph = json!({"version": 2, "root_motion": {}, "nodes": nodes});
        let graph = Graph::compile(&GraphDef::from_json(graph.to_string()).unwrap(), rig).unwrap();
        let mut crowd =
            Crowd::new(&graph, CrowdOptions::default().applies_root_motion(true)).unwrap();
        Self { id: crowd.spawn().unwrap(), crowd }
    }

    /// Its pose and its placement after some updates.
    pub fn run(&mut self, updates: usize, dt: f64) -> (CharacterPose, Affine3) {
        let mut pose = BonePose::rest(self.crowd.graph().skeleton());
        let mut floats = vec![0.0; anim_runtime::TRANSFORM_FLOATS * pose.skeleton().joint_count()];
        for _ in 0..updates {
            self.crowd.update(dt, Outputs::new().transforms(&mut floats)).unwrap();
        }
        self.crowd.read_pose(self.id, &mut pose).unwrap();
        (pose.to_character(), self.crowd.placement(self.id).unwrap().to_matrix())
    }
}
