//! A bone's cubes, as triangles that are rigid on it.

use anim_core::bedrock::euler::angles;
use anim_core::portable::PortableQuat;
use anim_core::{Influence, JointId, Mesh, Result};
use glam::{BVec3, Quat, Vec3};

use super::json::{self, Object, field};
use super::uv;

/// Each face's name and corners, counter-clockwise from outside and from its texture's top right.
/// Bits 0 to 2 of a corner say whether it lies on the high side of X, Y and Z.
const FACES: [(&str, [u32; 4]); 6] = [
    ("east", [3, 7, 5, 1]),
    ("west", [6, 2, 0, 4]),
    ("up", [6, 7, 3, 2]),
    ("down", [0, 1, 5, 4]),
    ("south", [7, 6, 4, 5]),
    ("north", [2, 3, 1, 0]),
];

/// `pivot` is the bone's. Vertices are in model space with every bone's rotation at zero, and
/// their texture coordinates in pixels.
pub(super) fn add(bone: &Object, pivot: Vec3, joint: JointId, mesh: &mut Mesh) -> Result<()> {
    if bone.get("neverRender").is_some_and(|hidden| hidden == true) {
        return Ok(());
    }
    // In legacy files it turns a bone's cubes, but not its children.
    let bind = rotation(bone, "bind_pose_rotation")?;
    let inflate = field(bone, "inflate", json::number)?.unwrap_or(0.0);
    for (index, cube) in field(bone, "cubes", json::list)?.unwrap_or_default().iter().enumerate() {
        let corners = json::object(cube).and_then(|cube| corners(cube, inflate));
        let corners = corners.map_err(|e| e.at(format!("cube #{index}")))?;
        let is_mirrored = cube.get("mirror").or(bone.get("mirror")).is_some_and(|it| it == true);
        for (name, face) in FACES {
            let face @ [a, b, c, _] = face.map(|corner| corners[corner as usize]);
            // A cube with a texture for each face lacks the faces that it leaves out.
            let is_left_out = cube["uv"].as_object().is_some_and(|faces| !faces.contains_key(name));
            if a != b && b != c && !is_left_out {
                // Faces share no vertex, so that they are shaded flat.
                let vertices @ [a, b, c, d] = [0, 1, 2, 3].map(|i| mesh.positions.len() as u32 + i);
                mesh.positions.extend(face.map(|corner| pivot + bind.rotate(corner - pivot)));
                mesh.uvs[0].extend(uv::corners(cube, name, is_mirrored).map(<[f32; 2]>::from));
                mesh.influences.extend(vertices.map(|vertex| Influence {
                    vertex,
                    joint: joint.0,
                    weight: 1.0,
                }));
                mesh.triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
    }
    Ok(())
}

fn corners(cube: &Object, bone_inflate: f64) -> Result<[Vec3; 8]> {
    let point = |name: &str| field(cube, name, |value| json::vector(value).map(angles::position));
    let origin = point("origin")?.unwrap_or_default();
    let opposite = origin + point("size")?.unwrap_or_default();
    let inflate = field(cube, "inflate", json::number)?.unwrap_or(bone_inflate) as f32;
    let (middle, half) = (0.5 * (origin + opposite), 0.5 * (opposite - origin).abs());
    let half = half + inflate / angles::PIXELS_PER_BLOCK;
    let (pivot, turn) = (point("pivot")?.unwrap_or_default(), rotation(cube, "rotation")?);
    Ok(std::array::from_fn(|corner| {
        let is_high = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        pivot + turn.rotate(middle + Vec3::select(is_high, half, -half) - pivot)
    }))
}

fn rotation(object: &Object, name: &str) -> Result<Quat> {
    let degrees = field(object, name, json::vector)?.unwrap_or_default();
    Ok(angles::to_rotation(angles::radians(degrees.as_dvec3())))
}
