//! What the VRM 0.x, VRM 1.0 and VRMA extensions say about nodes.

use anim_core::{HumanBone, JointId};
use serde_json::Value;

use super::document::Document;
use super::nodes::Nodes;

/// The entries of a JSON array or object.
pub(super) fn entries(value: &Value) -> impl Iterator<Item = &Value> {
    value
        .as_array()
        .into_iter()
        .flatten()
        .chain(value.as_object().into_iter().flat_map(|o| o.values()))
}

pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_u64().and_then(|index| index.try_into().ok())
}

/// The joint of a node index, if the value is one.
pub(super) fn joint(node: &Value, nodes: &Nodes) -> Option<JointId> {
    *nodes.joints.get(index(node)?)?
}

/// The roles that the file gives to joints. VRM 0.x has a list, and later versions an object.
pub(super) fn humanoid(document: &Document, nodes: &Nodes) -> Vec<(HumanBone, JointId)> {
    let bones = |extension: &str| &document.extensions[extension]["humanoid"]["humanBones"];
    let role = |&bone: &HumanBone| {
        // VRM 0.x calls a thumb's joints proximal, intermediate and distal, as it does a finger's.
        let old_name = bone.name().replace("ThumbProximal", "ThumbIntermediate");
        let old_name = old_name.replace("ThumbMetacarpal", "ThumbProximal");
        let listed = entries(bones("VRM")).find(|entry| entry["bone"] == old_name);
        let keyed = ["VRMC_vrm", "VRMC_vrm_animation"].map(|name| bones(name).get(bone.name()));
        Some((bone, joint(&keyed[0].or(keyed[1]).or(listed)?["node"], nodes)?))
    };
    HumanBone::ALL.iter().filter_map(role).collect()
}

/// The nodes of the humanoid map, the springs and their colliders. They need not exist.
pub(super) fn named_nodes(document: &Document) -> impl Iterator<Item = usize> {
    let all = &document.extensions;
    let springs = &all["VRMC_springBone"];
    let lists = [
        &all["VRM"]["humanoid"]["humanBones"],
        &all["VRM"]["secondaryAnimation"]["colliderGroups"],
        &all["VRMC_vrm"]["humanoid"]["humanBones"],
        &all["VRMC_vrm_animation"]["humanoid"]["humanBones"],
        &springs["colliders"],
    ];
    let chains = entries(&springs["springs"]).map(|spring| &spring["joints"]);
    let groups = entries(&all["VRM"]["secondaryAnimation"]["boneGroups"]);
    let centers = groups.chain(entries(&springs["springs"])).map(|group| &group["center"]);
    let listed = lists.into_iter().chain(chains).flat_map(entries).map(|entry| &entry["node"]);
    listed.chain(centers).filter_map(index)
}

/// The nodes whose whole subtrees are springs, as VRM 0.x has them. They need not exist.
pub(super) fn spring_roots(document: &Document) -> impl Iterator<Item = usize> {
    let groups = entries(&document.extensions["VRM"]["secondaryAnimation"]["boneGroups"]);
    groups.flat_map(|group| entries(&group["bones"])).filter_map(index)
}
