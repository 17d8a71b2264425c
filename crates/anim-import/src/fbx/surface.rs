//! From FBX's faces, whose corners have their own normals and texture coordinates, to a mesh for
//! each material, whose vertices do.

use std::collections::BTreeMap;

use anim_core::{Influence, Mesh, Result};
use glam::Vec3;
use indexmap::IndexMap;
use ufbx::Node;

use super::material;
use super::numbers::vector;
use crate::budget::{Budget, VALUES_PER_OBJECT};

/// Sets of texture coordinates that are read.
const UV_SETS: usize = 2;

/// The bits of what a corner has: 3 of a normal, 4 of a colour, and 2 of each set of coordinates.
type Attributes = [u32; 7 + 2 * UV_SETS];

/// The triangles of one material.
#[derive(Default)]
struct Part {
    /// The file's vertex and the attributes of each of ours, with a corner that has them.
    vertices: IndexMap<(u32, Attributes), usize>,
    triangles: Vec<[u32; 3]>,
}

/// `shape` has the file's own vertices, with their weights and morph targets.
pub(super) fn split(
    node: &Node,
    source: &ufbx::Mesh,
    shape: &Mesh,
    budget: &mut Budget,
) -> Result<Vec<Mesh>> {
    budget.spend(3 * source.num_triangles)?;
    let mut parts = BTreeMap::<u32, Part>::new();
    let mut corners = vec![0; 3 * source.max_face_triangles];
    for (index, &face) in source.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3)
    {
        let part = parts.entry(source.face_material.get(index).copied().unwrap_or(0)).or_default();
        let count = ufbx::triangulate_face(&mut corners, source, face) as usize;
        for triangle in &corners.as_chunks::<3>().0[..count] {
            part.triangles.push(triangle.map(|corner| {
                let corner = corner as usize;
                let key = (source.vertex_indices[corner], attributes(source, corner));
                let entry = part.vertices.entry(key);
                let vertex = entry.index() as u32;
                entry.or_insert(corner);
                vertex
            }));
        }
    }
    let mut shares = vec![Vec::new(); shape.positions.len()];
    shape.influences.iter().for_each(|share| shares[share.vertex as usize].push(*share));

    let mut meshes = Vec::new();
    for (slot, part) in parts {
        let weights = part.vertices.keys().map(|&(vertex, _)| shares[vertex as usize].len());
        let each = size_of::<Attributes>() / 4 + 7 + 3 * shape.morph_targets.len();
        let values = part.vertices.len().saturating_mul(each);
        budget.spend(values.saturating_add(VALUES_PER_OBJECT + 3 * weights.sum::<usize>()))?;
        let mut mesh = part.into_mesh(source, shape, &shares);
        if let Some(own) = node.materials.get(slot as usize) {
            let base = &own.pbr.base_color;
            mesh.material = Some(own.element.typed_id as usize);
            mesh.color = material::color(base).filter(|_| base.texture.is_none());
        }
        meshes.push(mesh);
    }
    Ok(meshes)
}

impl Part {
    fn into_mesh(self, source: &ufbx::Mesh, shape: &Mesh, shares: &[Vec<Influence>]) -> Mesh {
        let originals = || self.vertices.keys().map(|&(vertex, _)| vertex as usize);
        let pick = |values: &[Vec3]| originals().map(|vertex| values[vertex]).collect();
        let corners = || self.vertices.values().copied();
        let mut mesh = Mesh::default();
        mesh.positions = pick(&shape.positions);
        mesh.morph_targets = shape.morph_targets.iter().map(|(id, by)| (*id, pick(by))).collect();
        for (original, vertex) in originals().zip(0..) {
            mesh.influences.extend(shares[original].iter().map(|&own| Influence { vertex, ..own }));
        }
        mesh.normals = corners().map_while(|corner| normal(source, corner)).collect();
        mesh.tangents = corners().map_while(|corner| tangent(source, corner)).collect();
        mesh.colors = corners().map_while(|corner| color(source, corner)).collect();
        let uvs = |set| corners().map_while(|corner| uv(source, set, corner)).collect();
        mesh.uvs = (0..source.uv_sets.len().min(UV_SETS)).map(uvs).collect();
        mesh.triangles = self.triangles;
        mesh
    }
}

fn attributes(source: &ufbx::Mesh, corner: usize) -> Attributes {
    let uvs = (0..UV_SETS).flat_map(|set| uv(source, set, corner).unwrap_or_default());
    let normal = normal(source, corner).unwrap_or_default().to_array();
    let mut all = normal.into_iter().chain(color(source, corner).unwrap_or_default()).chain(uvs);
    std::array::from_fn(|_| all.next().unwrap_or_default().to_bits())
}

fn normal(source: &ufbx::Mesh, corner: usize) -> Option<Vec3> {
    direction(&source.vertex_normal, corner)
}

fn tangent(source: &ufbx::Mesh, corner: usize) -> Option<[f32; 4]> {
    let tangent = direction(&source.vertex_tangent, corner)?;
    let bitangent = direction(&source.vertex_bitangent, corner)?;
    let side = normal(source, corner)?.cross(tangent).dot(bitangent);
    Some([tangent.x, tangent.y, tangent.z, if side < 0.0 { -1.0 } else { 1.0 }])
}

fn direction(values: &ufbx::VertexVec3, corner: usize) -> Option<Vec3> {
    values.exists.then(|| vector(at(&values.values, &values.indices, corner)).normalize_or(Vec3::Y))
}

fn color(source: &ufbx::Mesh, corner: usize) -> Option<[f32; 4]> {
    let colors = &source.vertex_color;
    let color = colors.exists.then(|| at(&colors.values, &colors.indices, corner))?;
    Some([color.x, color.y, color.z, color.w].map(finite))
}

/// FBX counts V upwards.
fn uv(source: &ufbx::Mesh, set: usize, corner: usize) -> Option<[f32; 2]> {
    let uvs = &source.uv_sets.get(set)?.vertex_uv;
    let uv = uvs.exists.then(|| at(&uvs.values, &uvs.indices, corner))?;
    Some([uv.x, 1.0 - uv.y].map(finite))
}

/// Zero for a corner that has no value.
fn at<T: Copy + Default>(values: &[T], indices: &[u32], corner: usize) -> T {
    indices.get(corner).and_then(|&index| values.get(index as usize)).copied().unwrap_or_default()
}

fn finite(value: f64) -> f32 {
    if (value as f32).is_finite() { value as f32 } else { 0.0 }
}
