//! Graphs as documents: what is read, what is refused, and what they compile to.

mod compiling;
mod documents;
mod faults;
mod limits;
mod reviews;
mod schema;

use std::sync::Arc;

use anim_core::glam::Vec3;
use anim_core::source::{Keys, SourceClip, SourceJoint, SourceRig, Track};
use anim_core::{Result, Rig, Skeleton, Transform};
use anim_graph::{Graph, GraphDef};
use serde_json::Value;

fn read(graph: &Value) -> Result<GraphDef> {
    GraphDef::from_json(graph.to_string())
}

/// For a rig with the joint `root` and the clips `a` and `b`.
fn compile(graph: &Value) -> Result<Arc<Graph>> {
    let joints = [SourceJoint::new("root", None, Transform::IDENTITY)];
    let (skeleton, ids) = Skeleton::new("stick", &joints, Vec::new())?;
    let track = Track::Translation(ids[0], Keys::linear([(0.0, Vec3::ZERO), (1.0, Vec3::X)]));
    let mut source = SourceRig::new(skeleton);
    source.clips.extend(["a", "b"].map(|name| SourceClip::new(name, vec![track.clone()])));
    Graph::compile(&read(graph)?, &Arc::new(Rig::compile(source)?))
}
