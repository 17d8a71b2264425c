//! Warnings for the extensions, and the parts of them, that are not read.

use std::collections::BTreeSet;

use serde_json::Value;

use super::document::Document;

const READ: &[&str] = &[
    "KHR_mesh_quantization",
    "KHR_animation_pointer",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
    "VRMC_springBone",
    "VRMC_node_constraint",
];

/// Of those that change nothing in a skeleton, a clip or a shape, or that warn where they are used.
const HARMLESS_PREFIXES: &[&str] = &[
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "KHR_draco_mesh_compression",
    "VRMC_materials_",
];

/// What moves a VRM in other players and not here, and where it is among the extensions.
const SKIPPED_VRM_PARTS: [(&str, &[&str]); 1] = [("look-at", &["/VRMC_vrm_animation/lookAt"])];

pub(super) fn warnings(document: &Document) -> Vec<String> {
    let is_skipped = |name: &&String| {
        !READ.contains(&name.as_str()) && !HARMLESS_PREFIXES.iter().any(|p| name.starts_with(p))
    };
    let listed = document.extensions_used.iter().chain(&document.extensions_required);
    let present = document.extensions.as_object().into_iter().flat_map(|all| all.keys());
    let skipped: BTreeSet<&String> = listed.chain(present).filter(is_skipped).collect();
    let whole =
        skipped.iter().map(|name| format!("extension {name:?} is not read, and was skipped"));

    let is_there = |place: &&str| document.extensions.pointer(place).is_some_and(has_content);
    let parts = SKIPPED_VRM_PARTS.iter().filter(|(_, places)| places.iter().any(is_there));
    whole.chain(parts.map(|(part, _)| format!("its VRM {part} data was skipped"))).collect()
}

fn has_content(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Array(_) | Value::Object(_) => super::vrm::entries(value).any(has_content),
        _ => true,
    }
}
