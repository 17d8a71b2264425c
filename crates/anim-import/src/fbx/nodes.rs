//! From the node tree to a skeleton.

use std::sync::Arc;

use anim_core::source::SourceJoint;
use anim_core::{JointId, Morph, Result, Skeleton, ensure};
use glam::Affine3;
use ufbx::{ElementType, Node, Scene};

use super::names;
use super::numbers::{matrix, transform};

pub(super) struct Nodes {
    pub skeleton: Arc<Skeleton>,
    /// By node: its joint, if it is one.
    pub joints: Vec<Option<JointId>>,
    /// By node: the nearest joint at or above it, and its place in that joint's frame.
    pub carriers: Vec<Option<(JointId, Affine3)>>,
}

/// A node's place in the scene's list, where parents come first.
pub(super) fn index(node: &Node) -> usize {
    node.element.typed_id as usize
}

fn parent(node: &Node) -> Option<usize> {
    node.parent.as_deref().map(index)
}

impl Nodes {
    pub fn new(scene: &Scene, name: &str, morphs: Vec<Morph>) -> Result<Self> {
        ensure!(scene.nodes.len() > 1, BadData, "it has no nodes");
        let is_joint = joints(scene);
        let (mut places, mut listed) = (vec![None; scene.nodes.len()], Vec::new());
        for node in scene.nodes.into_iter().filter(|node| is_joint[index(node)]) {
            // ufbx adds a child that holds the scale where a node's other children must not get it.
            let name = match node.parent.as_deref().filter(|_| node.is_scale_helper) {
                Some(parent) => format!("{}_Scale", names::of(&parent.element)),
                None => names::of(&node.element).into_owned(),
            };
            places[index(node)] = Some(listed.len());
            let parent = parent(node).and_then(|parent| places[parent]);
            listed.push(SourceJoint::new(name, parent, transform(&node.local_transform)));
        }
        let (skeleton, ids) = Skeleton::new(name, &listed, morphs)?;
        let joints: Vec<_> = places.iter().map(|place| place.map(|place| ids[place])).collect();

        let mut carriers: Vec<Option<(JointId, Affine3)>> = vec![None; joints.len()];
        for node in &scene.nodes {
            let own = joints[index(node)].map(|joint| (joint, Affine3::IDENTITY));
            carriers[index(node)] = own.or_else(|| {
                let (joint, above) = carriers[parent(node)?]?;
                Some((joint, above * matrix(&node.node_to_parent)))
            });
        }
        Ok(Self { skeleton, joints, carriers })
    }
}

/// By node: whether the skeleton keeps it.
fn joints(scene: &Scene) -> Vec<bool> {
    let mut is_joint: Vec<bool> = scene.nodes.iter().map(|node| node.bone.is_some()).collect();
    let bound = scene.skin_clusters.into_iter().filter_map(|cluster| cluster.bone_node.as_deref());
    bound.for_each(|node| is_joint[index(node)] = true);
    let keyed = scene.anim_layers.into_iter().flat_map(|layer| layer.anim_props.iter());
    for property in keyed.filter(|property| property.element.type_ == ElementType::Node) {
        is_joint[property.element.typed_id as usize] = true;
    }
    let is_still = !is_joint.contains(&true);

    // Empty nodes below a joint are its tips and sockets.
    for node in scene.nodes.into_iter().filter(|node| !node.is_root) {
        let is_empty = matches!(node.attrib_type, ElementType::Unknown | ElementType::Empty);
        is_joint[index(node)] |= is_still || is_empty && parent(node).is_some_and(|p| is_joint[p]);
    }
    let mut is_needed = is_joint.clone();
    for node in scene.nodes.iter().rev() {
        let Some(above) = node.parent.as_deref() else { continue };
        is_needed[index(node)] |= node.mesh.as_deref().is_some_and(has_loose_vertices);
        is_needed[index(above)] |= is_needed[index(node)];
        if above.is_root {
            is_joint[index(node)] |= is_needed[index(node)];
        } else {
            is_joint[index(above)] |= is_joint[index(node)];
        }
    }
    is_joint
}

/// Whether any vertex follows the mesh's own node, for want of weights.
pub(super) fn has_loose_vertices(mesh: &ufbx::Mesh) -> bool {
    mesh.skin_deformers.first().is_none_or(|skin| {
        let weighted = skin.vertices.iter().take_while(|vertex| vertex.num_weights > 0);
        weighted.count() < mesh.num_vertices
    })
}
