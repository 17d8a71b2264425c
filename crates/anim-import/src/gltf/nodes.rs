//! From the node trees to a skeleton with morph targets.

use std::ops::Range;
use std::sync::Arc;

use anim_core::limits::MAX_MORPHS;
use anim_core::source::SourceJoint;
use anim_core::{JointId, Result, Skeleton, Transform, ensure};
use glam::{Affine3, Mat4, Quat, Vec3};

use super::animation::{Property, target};
use super::document::{Document, Node, item};
use super::vrm;
use crate::morph_names::MorphNames;

pub(super) struct Nodes {
    pub skeleton: Arc<Skeleton>,
    /// By node: its joint, if it is one.
    pub joints: Vec<Option<JointId>>,
    /// By node: its morph targets in the skeleton.
    pub morphs: Vec<Range<usize>>,
    /// By node: the nearest joint at or above it, and its place in that joint's frame.
    pub carriers: Vec<Option<(JointId, Affine3)>>,
    /// By node: whether the file's scene shows it.
    pub is_shown: Vec<bool>,
}

struct Tree {
    parents: Vec<Option<usize>>,
    /// Every node, depth first.
    order: Vec<usize>,
}

impl Nodes {
    pub fn new(document: &Document, name: &str, warnings: &mut Vec<String>) -> Result<Self> {
        let nodes = &document.nodes;
        ensure!(!nodes.is_empty(), BadData, "it has no nodes");
        let tree = Tree::new(nodes)?;
        let is_shown = tree.shown(document);
        let is_joint = tree.joints(document, &is_shown)?;

        let mut places = vec![None; nodes.len()];
        let mut listed = Vec::new();
        for &node in tree.order.iter().filter(|&&node| is_joint[node]) {
            let name = nodes[node].name.clone().unwrap_or_default();
            let rest = rest(&nodes[node]).checked();
            let rest = rest.map_err(|e| e.at(format!("nodes[{node}] {name:?}")))?;
            if shears(&nodes[node], &rest) {
                warnings.push(format!("the shear in the matrix of node {name:?} was dropped"));
            }
            let mut joint =
                SourceJoint::new(name, tree.parents[node].and_then(|p| places[p]), rest);
            joint.node = Some(node as u32);
            places[node] = Some(listed.len());
            listed.push(joint);
        }
        let (names, morphs) = morph_targets(document)?;
        let (skeleton, ids) = Skeleton::new(name, &listed, names.finish())?;
        let joints: Vec<_> = places.iter().map(|place| place.map(|place| ids[place])).collect();

        let mut carriers: Vec<Option<(JointId, Affine3)>> = vec![None; nodes.len()];
        for &node in &tree.order {
            carriers[node] = joints[node].map(|joint| (joint, Affine3::IDENTITY)).or_else(|| {
                let (joint, above) = carriers[tree.parents[node]?]?;
                Some((joint, above * matrix(&nodes[node])))
            });
        }
        Ok(Self { skeleton, joints, morphs, carriers, is_shown })
    }
}

impl Tree {
    fn new(nodes: &[Node]) -> Result<Self> {
        let mut parents = vec![None; nodes.len()];
        for (parent, node) in nodes.iter().enumerate() {
            for &child in &node.children {
                item(nodes, child, "nodes")
                    .map_err(|e| e.at(format!("nodes[{parent}].children")))?;
                let is_first = parents[child].replace(parent).is_none();
                ensure!(is_first, BadData, "nodes[{child}] is listed as a child twice");
            }
        }
        let mut pending: Vec<usize> =
            (0..nodes.len()).rev().filter(|&n| parents[n].is_none()).collect();
        let (mut order, mut is_reached) = (Vec::new(), vec![false; nodes.len()]);
        while let Some(node) = pending.pop() {
            order.push(node);
            is_reached[node] = true;
            pending.extend(nodes[node].children.iter().rev());
        }
        match is_reached.iter().position(|reached| !reached) {
            None => Ok(Self { parents, order }),
            Some(lost) => {
                Err(anim_core::error!(BadData, "the parents of nodes[{lost}] form a cycle"))
            }
        }
    }

    fn marks(&self, nodes: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut marks = vec![false; self.parents.len()];
        nodes.filter(|&node| node < self.parents.len()).for_each(|node| marks[node] = true);
        marks
    }

    fn with_descendants(&self, mut marks: Vec<bool>) -> Vec<bool> {
        for &node in &self.order {
            marks[node] |= self.parents[node].is_some_and(|parent| marks[parent]);
        }
        marks
    }

    fn with_ancestors(&self, mut marks: Vec<bool>) -> Vec<bool> {
        for &node in self.order.iter().rev() {
            if let Some(parent) = self.parents[node] {
                marks[parent] |= marks[node];
            }
        }
        marks
    }

    fn shown(&self, document: &Document) -> Vec<bool> {
        match document.scenes.get(document.scene.unwrap_or(0)) {
            Some(scene) => self.with_descendants(self.marks(scene.nodes.iter().copied())),
            None => vec![true; self.parents.len()],
        }
    }

    /// By node: whether the skeleton keeps it.
    fn joints(&self, document: &Document, is_shown: &[bool]) -> Result<Vec<bool>> {
        let nodes = &document.nodes;
        let (mut bound, mut animated) = (Vec::new(), Vec::new());
        for (index, skin) in document.skins.iter().enumerate() {
            for &node in &skin.joints {
                item(nodes, node, "nodes").map_err(|e| e.at(format!("skins[{index}].joints")))?;
                bound.push(node);
            }
        }
        let channels = document.animations.iter().flat_map(|animation| &animation.channels);
        for (node, property) in channels.filter_map(|channel| target(&channel.target)) {
            if property == Property::Weights { &mut bound } else { &mut animated }.push(node);
        }
        if bound.is_empty() && animated.is_empty() {
            return Ok(vec![true; nodes.len()]);
        }
        // With no skin to say where a limb ends, whatever an animated node carries counts.
        let carrying = animated.iter().copied().filter(|_| document.skins.is_empty());
        let subtrees =
            self.with_descendants(self.marks(carrying.chain(vrm::spring_roots(document))));
        let in_subtrees = (0..nodes.len()).filter(|&node| subtrees[node]);
        let named = bound.into_iter().chain(animated).chain(vrm::named_nodes(document));
        let named = named.chain(super::constraints::named_nodes(document));
        let mut is_joint = self.with_ancestors(self.marks(named.chain(in_subtrees)));

        // A rigid mesh needs a joint above it.
        let is_rigid =
            |&n: &usize| is_shown[n] && nodes[n].mesh.is_some() && nodes[n].skin.is_none();
        let has_mesh = self.with_ancestors(self.marks((0..nodes.len()).filter(is_rigid)));
        for root in (0..nodes.len()).filter(|&node| self.parents[node].is_none()) {
            is_joint[root] |= has_mesh[root];
        }
        Ok(is_joint)
    }
}

fn rest(node: &Node) -> Transform {
    match node.matrix {
        // Some exporters write an identity matrix beside the real transform.
        Some(columns) if columns != Mat4::IDENTITY.to_cols_array() => {
            Transform::from_matrix(&Affine3::from_mat4(Mat4::from_cols_array(&columns)))
        }
        _ => Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        },
    }
}

fn matrix(node: &Node) -> Affine3 {
    match node.matrix.map(|columns| Mat4::from_cols_array(&columns)) {
        Some(matrix) if matrix != Mat4::IDENTITY => Affine3::from_mat4(matrix),
        _ => rest(node).checked().map_or(Affine3::NAN, |rest| rest.to_matrix()),
    }
}

fn shears(node: &Node, rest: &Transform) -> bool {
    let slack = 1e-3 * rest.scale.abs().max_element();
    !matrix(node).matrix3.abs_diff_eq(rest.to_matrix().matrix3, slack)
}

fn morph_targets(document: &Document) -> Result<(MorphNames, Vec<Range<usize>>)> {
    let counts: Vec<usize> = (document.meshes.iter())
        .map(|mesh| mesh.primitives.iter().map(|p| p.targets.len()).max().unwrap_or(0))
        .collect();
    let mut names = MorphNames::default();
    let mut ranges = vec![0..0; document.nodes.len()];
    for (index, node) in document.nodes.iter().enumerate() {
        let Some(mesh) = node.mesh.filter(|&mesh| counts.get(mesh) > Some(&0)) else { continue };
        let (range, mesh) = (names.len()..names.len() + counts[mesh], &document.meshes[mesh]);
        ensure!(range.end <= MAX_MORPHS, LimitExceeded, "it has over {MAX_MORPHS} morph targets");
        let owner = node.name.clone().or_else(|| mesh.name.clone());
        let owner = owner.unwrap_or_else(|| format!("node{index}"));
        let weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        for target in 0..range.len() {
            let lists = [&mesh.extras, &mesh.primitives[0].extras];
            let name = lists.iter().find_map(|extras| extras["targetNames"][target].as_str());
            names.push(&owner, name, target, weights.get(target).copied().unwrap_or(0.0));
        }
        ranges[index] = range;
    }
    Ok((names, ranges))
}
