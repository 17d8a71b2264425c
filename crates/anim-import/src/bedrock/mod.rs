//! Bedrock and GeckoLib models (`.geo.json`) and animations (`.animation.json`). Where the game,
//! GeckoLib and Blockbench disagree, this follows Blockbench's preview: it is what the artist saw.

mod animation;
mod cubes;
mod events;
mod geometry;
mod json;
mod keys;
mod uv;

pub(crate) use self::animation::add_clips;
pub(crate) use self::geometry::read_model;
use crate::File;

/// Whether the file begins as a model does.
pub(crate) fn is_model(file: &File) -> bool {
    let opening = file.opening();
    let is_legacy = opening.contains("\"geometry.") && opening.contains("\"bones\"");
    is_json(&opening) && (opening.contains("\"minecraft:geometry\"") || is_legacy)
}

/// Whether the file begins as one of animations does. In glTF 2, `animations` is a list.
pub(crate) fn is_animation(file: &File) -> bool {
    let opening: String = file.opening().split_whitespace().collect();
    is_json(&opening) && opening.contains("\"animations\":{") && !file.name_ends_with(".gltf")
}

fn is_json(opening: &str) -> bool {
    opening.starts_with(['{', '/'])
}
