//! What the VRM 0.x, VRM 1.0 and VRMA extensions say about nodes.

use serde_json::Value;

use super::document::Document;

/// The entries of a JSON array or object.
fn entries(value: &Value) -> impl Iterator<Item = &Value> {
    value
        .as_array()
        .into_iter()
        .flatten()
        .chain(value.as_object().into_iter().flat_map(|o| o.values()))
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64().and_then(|index| index.try_into().ok())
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
    lists.into_iter().chain(chains).flat_map(entries).filter_map(|entry| index(&entry["node"]))
}

/// The nodes whose whole subtrees are springs, as VRM 0.x has them. They need not exist.
pub(super) fn spring_roots(document: &Document) -> impl Iterator<Item = usize> {
    let groups = entries(&document.extensions["VRM"]["secondaryAnimation"]["boneGroups"]);
    groups.flat_map(|group| entries(&group["bones"])).filter_map(index)
}
