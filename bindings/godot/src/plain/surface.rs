//! A rig's own mesh as the arrays of an `ArrayMesh` surface.

use anim_core::Mesh;
use anim_core::glam::Vec3;

/// Influences on one vertex that the shader reads.
pub const INFLUENCES: usize = 4;

/// One entry per vertex, but for `indices`.
pub struct Surface {
    /// Averaged over the triangles at the vertex, by area.
    pub normals: Vec<Vec3>,
    /// The strongest of the skin's joints.
    pub bones: Vec<[i32; INFLUENCES]>,
    /// They sum to 1.
    pub weights: Vec<[f32; INFLUENCES]>,
    /// Clockwise from outside, which is Godot's front.
    pub indices: Vec<i32>,
}

impl Surface {
    /// The mesh must belong to a rig, which has checked it.
    pub fn new(mesh: &Mesh) -> Self {
        let count = mesh.positions.len();
        let mut normals = vec![Vec3::ZERO; count];
        for corners in &mesh.triangles {
            let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
            corners.iter().for_each(|&corner| normals[corner as usize] += (b - a).cross(c - a));
        }
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));

        let (mut bones, mut weights) =
            (vec![[0; INFLUENCES]; count], vec![[0.0; INFLUENCES]; count]);
        let mut strongest_first = mesh.influences.clone();
        strongest_first.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        for influence in strongest_first {
            let vertex = influence.vertex as usize;
            if let Some(free) = weights[vertex].iter().position(|&weight| weight == 0.0) {
                bones[vertex][free] = influence.joint as i32;
                weights[vertex][free] = influence.weight;
            }
        }
        for shares in &mut weights {
            let sum = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            *shares = shares.map(|share| share / sum);
        }

        let clockwise = mesh.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]);
        Self { normals, bones, weights, indices: clockwise.map(|index| index as i32).collect() }
    }
}
