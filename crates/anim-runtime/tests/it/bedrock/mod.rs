//! Graphs on Bedrock rigs.

mod euler;
mod molang;
mod oracle;

use std::sync::Arc;

use anim_import::{File, load_files};
use anim_runtime::core::glam::Quat;
use anim_runtime::core::{BonePose, JointId, Rig, rotation};
use anim_runtime::graph::{Graph, GraphDef};
use anim_runtime::{CharacterId, Crowd, CrowdOptions, Outputs};
use serde_json::{Value, json};

const BODY: JointId = JointId(0);
const ARM: JointId = JointId(1);

/// Both pivots are at the origin, and the arm rests at 10 degrees about Z.
fn model() -> Value {
    let arm = json!({"name": "arm", "parent": "body", "rotation": [0, 0, 10]});
    json!({"minecraft:geometry": [{"bones": [{"name": "body"}, arm]}]})
}

fn rig(model: &Value, clips: &Value) -> Arc<Rig> {
    let [model, clips] = [model.to_string(), json!({"animations": clips}).to_string()];
    let files = [
        File::from_memory("doll.geo.json", model.as_bytes()),
        File::from_memory("doll.animation.json", clips.as_bytes()),
    ];
    Arc::new(load_files(&files).unwrap())
}

fn compile(rig: &Arc<Rig>, graph: &Value) -> Arc<Graph> {
    Graph::compile(&GraphDef::from_json(graph.to_string()).unwrap(), rig).unwrap()
}

/// A clip that holds the body at these angles of a file.
fn turned(angles: Value) -> Value {
    json!({"bones": {"body": {"rotation": angles}}})
}

/// A version-1 node that plays a clip.
fn play(clip: &str) -> Value {
    json!({"type": "animation", "animation": clip})
}

/// A crowd of one.
struct Doll {
    crowd: Crowd,
    id: CharacterId,
}

impl Doll {
    fn new(clips: &Value, graph: &Value) -> Self {
        Self::of(&compile(&rig(&model(), clips), graph))
    }

    fn of(graph: &Arc<Graph>) -> Self {
        let mut crowd = Crowd::new(graph, CrowdOptions::default()).unwrap();
        let id = crowd.spawn().unwrap();
        Self { crowd, id }
    }

    fn set(&mut self, name: &str, value: f64) -> &mut Self {
        let parameter = self.crowd.graph().find_parameter(name).unwrap();
        self.crowd.set(self.id, parameter, &[value]).unwrap();
        self
    }

    fn get(&self, name: &str) -> f64 {
        let parameter = self.crowd.graph().find_parameter(name).unwrap();
        self.crowd.parameter(self.id, parameter).unwrap()[0]
    }

    /// The pose that the update wrote, which reading it again must give too.
    #[track_caller]
    fn update(&mut self, dt: f64) -> BonePose {
        let mut pose = BonePose::rest(self.crowd.graph().skeleton());
        let mut written = vec![[0.0; 10]; pose.skeleton().joint_count()];
        self.crowd.update(dt, Outputs::new().transforms(written.as_flattened_mut())).unwrap();
        self.crowd.read_pose(self.id, &mut pose).unwrap();
        for (id, written) in pose.skeleton().joint_ids().zip(written) {
            let joint = pose.joint(id);
            let read =
                [joint.translation.as_ref(), &joint.rotation.to_array()[..], joint.scale.as_ref()];
            assert_eq!(read.concat(), written);
        }
        pose
    }
}

/// From a file's degrees.
fn turn([x, y, z]: [f32; 3]) -> Quat {
    let [x, y, z] = [-x, -y, z].map(f32::to_radians);
    Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x)
}

#[track_caller]
fn assert_turn(pose: &BonePose, joint: JointId, angles: [f32; 3]) {
    let apart = rotation::angle_between(pose.rotation(joint), turn(angles)).to_degrees();
    assert!(apart < 0.01, "{} is {apart} degrees from {angles:?}", pose.rotation(joint));
}
