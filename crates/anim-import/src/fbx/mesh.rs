//! A skin for each node that shows geometry, and a mesh for each of its materials. None of them can
//! fail a load.

use anim_core::source::SourceRig;
use anim_core::{Influence, Mesh, Result, Skin, ensure, error};
use glam::Vec3;
use ufbx::{BlendShape, Node, Scene, SkinningMethod};

use super::blend_shapes::BlendShapes;
use super::nodes::{Nodes, has_loose_vertices, index};
use super::numbers::{matrix, vector};
use super::surface;
use crate::budget::Budget;
use crate::weights;

pub(super) fn read_all(
    scene: &Scene,
    nodes: &Nodes,
    shapes: &BlendShapes,
    budget: &mut Budget,
    rig: &mut SourceRig,
) {
    let shown = scene.nodes.into_iter().filter_map(|node| Some((node, node.mesh.as_deref()?)));
    let mut shown: Vec<_> = shown.filter(|(_, source)| source.num_triangles > 0).collect();
    // The file's own skins come first.
    shown.sort_by_key(|(_, source)| source.skin_deformers.is_empty());
    for (node, source) in shown {
        let name = &*super::names::of(&node.element);
        let mut read = || -> Result<_> {
            let mut mesh = shape(source, shapes, budget)?;
            let skin = bind(node, source, nodes, &mut mesh, budget)?;
            Ok((surface::split(node, source, &mesh, budget)?, skin))
        };
        let method = source.skin_deformers.first().map(|skin| skin.skinning_method);
        if method == Some(SkinningMethod::DualQuaternion)
            || method == Some(SkinningMethod::BlendedDqLinear)
        {
            rig.warnings
                .push(format!("mesh {name:?} asks for dual quaternions, and is skinned linearly"));
        }
        match read() {
            Ok((meshes, skin)) => {
                for mut mesh in meshes {
                    (mesh.name, mesh.skin) = (name.to_owned(), rig.skins.len());
                    rig.meshes.push(mesh);
                }
                rig.skins.push(skin);
            }
            Err(e) => rig.warnings.push(format!("mesh {name:?} was skipped: {e}")),
        }
    }
}

fn shape(source: &ufbx::Mesh, shapes: &BlendShapes, budget: &mut Budget) -> Result<Mesh> {
    let (count, shapes) = (source.num_vertices, shapes.of_mesh(source));
    budget.spend(count.saturating_mul(3 * (shapes.len() + 2)))?;
    let mut mesh = Mesh::default();
    mesh.positions = source.vertices.iter().copied().map(vector).collect();
    mesh.morph_targets = shapes.iter().map(|&(id, shape)| (id, offsets(shape, count))).collect();

    let mut points = mesh.morph_targets.iter().flat_map(|(_, by)| by).chain(&mesh.positions);
    ensure!(points.all(|point| point.is_finite()), BadData, "a vertex is not finite");
    Ok(mesh)
}

fn offsets(shape: &BlendShape, vertices: usize) -> Vec<Vec3> {
    let mut offsets = vec![Vec3::ZERO; vertices];
    let moved = shape.offset_vertices.iter().zip(&shape.position_offsets);
    for (place, (&vertex, &offset)) in moved.enumerate() {
        let weight = shape.offset_weights.get(place).map_or(1.0, |&weight| weight as f32);
        if let Some(sum) = offsets.get_mut(vertex as usize) {
            *sum += vector(offset) * weight;
        }
    }
    offsets
}

/// Fills in the mesh's influences. Vertices without weights ride on the mesh's node.
fn bind(
    node: &Node,
    source: &ufbx::Mesh,
    nodes: &Nodes,
    mesh: &mut Mesh,
    budget: &mut Budget,
) -> Result<Skin> {
    let mut bones = Vec::new();
    if let Some(skin) = source.skin_deformers.first() {
        budget.spend(3 * skin.weights.len() + 13 * skin.clusters.len())?;
        for cluster in &skin.clusters {
            let joint = cluster.bone_node.as_deref().and_then(|bone| nodes.joints[index(bone)]);
            bones.push(joint.map(|joint| (joint, matrix(&cluster.geometry_to_bone))));
        }
        for (vertex, own) in (0..source.num_vertices as u32).zip(&skin.vertices) {
            let shares = &(*skin.weights)[own.weight_begin as usize..][..own.num_weights as usize];
            let influences = shares.iter().map(|share| Influence {
                vertex,
                joint: share.cluster_index,
                weight: share.weight as f32,
            });
            mesh.influences.extend(influences.filter(|i| i.weight > 0.0 && i.weight.is_finite()));
        }
    }
    if has_loose_vertices(source) {
        let carrier = nodes.carriers[index(node)];
        bones.push(carrier.map(|(joint, at)| (joint, at * matrix(&node.geometry_to_node))));
    }
    weights::normalize(&mut mesh.influences, source.num_vertices, bones.len().max(1) as u32 - 1);

    let bones = bones.into_iter().map(|bone| bone.filter(|(_, bind)| bind.is_finite()));
    let bones: Option<(Vec<_>, Vec<_>)> = bones.collect();
    let (joints, binds) = bones.ok_or_else(|| error!(BadData, "its bind pose is broken"))?;
    Ok(Skin::new(super::names::of(&node.element), joints, binds))
}
