//! Where a cube's faces lie in its model's texture, as GeckoLib and Blockbench draw them.

use glam::{Vec2, Vec3};
use serde_json::Value;

use super::json;

/// For a model that states none, in pixels.
const USUAL_SIZE: f32 = 16.0;

/// The size of a model's texture in pixels, from either version of the format.
pub(super) fn texture_size(model: &Value) -> Vec2 {
    let side = |new: &str, old: &str| {
        let stated = json::number(&model["description"][new]).or(json::number(&model[old]));
        stated.ok().filter(|&pixels| pixels >= 1.0).map_or(USUAL_SIZE, |pixels| pixels as f32)
    };
    Vec2::new(side("texture_width", "texturewidth"), side("texture_height", "textureheight"))
}

/// The pixels at a face's corners, counter-clockwise from its top right.
pub(super) fn corners(cube: &Value, face: &str, is_mirrored: bool) -> [Vec2; 4] {
    let size = json::vector(&cube["size"]).unwrap_or_default().floor();
    let own = &cube["uv"][face];
    let (start, extent) = if cube["uv"].is_object() {
        (
            pair(&own["uv"]).unwrap_or_default(),
            pair(&own["uv_size"]).unwrap_or(unfolded(face, size).1.abs()),
        )
    } else {
        let face = match face {
            "east" if is_mirrored => "west",
            "west" if is_mirrored => "east",
            _ => face,
        };
        let (offset, extent) = unfolded(face, size);
        let start = pair(&cube["uv"]).unwrap_or_default() + offset;
        if is_mirrored {
            (start + extent.with_y(0.0), extent.with_x(-extent.x))
        } else {
            (start, extent)
        }
    };
    let mut corners = [Vec2::X, Vec2::ZERO, Vec2::Y, Vec2::ONE].map(|at| start + at * extent);
    let turns = json::number(&own["uv_rotation"]).unwrap_or(0.0) / 90.0;
    corners.rotate_left(turns.rem_euclid(4.0) as usize % 4);
    corners
}

/// A face's corner and extent in the box layout: the lid and the base over the four sides.
fn unfolded(face: &str, Vec3 { x, y, z }: Vec3) -> (Vec2, Vec2) {
    let [u, v, width, height] = match face {
        "east" => [0.0, z, z, y],
        "north" => [z, z, x, y],
        "west" => [z + x, z, z, y],
        "south" => [z + x + z, z, x, y],
        "up" => [z, 0.0, x, z],
        _ => [z + x, z, x, -z],
    };
    (Vec2::new(u, v), Vec2::new(width, height))
}

fn pair(value: &Value) -> Option<Vec2> {
    Some(Vec2::new(json::number(&value[0]).ok()? as f32, json::number(&value[1]).ok()? as f32))
}
