//! One mesh for each primitive that the scene shows. None of them can fail a load.

use std::ops::Range;

use anim_core::source::SourceRig;
use anim_core::{Influence, Mesh, MorphId, Result, Skin, ensure, error};
use glam::Vec3;
use indexmap::IndexMap;

use super::accessor::Accessors;
use super::document::{Document, Primitive, item};
use super::nodes::Nodes;
use crate::budget::VALUES_PER_OBJECT;
use crate::listing::quoted;
use crate::weights;

pub(super) fn read_all(
    document: &Document,
    nodes: &Nodes,
    accessors: &mut Accessors,
    rig: &mut SourceRig,
) {
    // By fault, as one cause such as Draco often holds for every mesh.
    let mut skipped = IndexMap::<String, Vec<String>>::new();
    let mut unshaded = skipped.clone();
    'nodes: for (index, node) in document.nodes.iter().enumerate() {
        let Some(mesh) = node.mesh.filter(|_| nodes.is_shown[index]) else { continue };
        let own_name = document.meshes.get(mesh).and_then(|mesh| mesh.name.as_deref());
        let name = own_name.or(node.name.as_deref()).unwrap_or_default();
        let primitives = item(&document.meshes, mesh, "meshes").map(|mesh| &mesh.primitives[..]);
        let mut fault = primitives.clone().err();
        let mut rigid_skin = None;
        for primitive in primitives.unwrap_or_default() {
            if let Err(e) = accessors.buffers.budget.spend(VALUES_PER_OBJECT + name.len()) {
                rig.warnings.push(format!("meshes from nodes[{index}] on were skipped: {e}"));
                break 'nodes;
            }
            let skin = node.skin.filter(|_| primitive.attributes.contains_key("JOINTS_0"));
            let mut read = || {
                let mut mesh = shape(primitive, nodes.morphs[index].clone(), accessors)?;
                if let Some(skin) = skin {
                    let joints = item(&document.skins, skin, "skins")?.joints.len();
                    mesh.influences =
                        influences(primitive, mesh.positions.len(), joints, accessors)?;
                    mesh.skin = skin;
                    return Ok(mesh);
                }
                let carrier = nodes.carriers[index].filter(|(_, place)| place.is_finite());
                let (joint, place) =
                    carrier.ok_or_else(|| error!(BadData, "no joint carries it"))?;
                mesh.influences = weights::rigid(mesh.positions.len());
                mesh.skin = *rigid_skin.get_or_insert_with(|| {
                    rig.skins.push(Skin::new(name, vec![joint], vec![place]));
                    rig.skins.len() - 1
                });
                Ok(mesh)
            };
            match read() {
                Ok(mut mesh) => {
                    mesh.name = name.to_owned();
                    mesh.color = color(document, primitive);
                    let material = primitive.material.and_then(|index| index.try_into().ok());
                    mesh.material = material.filter(|&index| index < document.materials.len());
                    let morphs = nodes.morphs[index].clone();
                    if let Err(e) = surface(primitive, morphs, accessors, &mut mesh) {
                        unshaded.entry(e.to_string()).or_default().push(name.to_owned());
                    }
                    rig.meshes.push(mesh);
                }
                Err(e) => fault = fault.or(Some(e)),
            }
        }
        if let Some(fault) = fault {
            let name = if name.is_empty() { format!("#{mesh}") } else { name.to_owned() };
            skipped.entry(fault.to_string()).or_default().push(name);
        }
    }
    for (fault, names) in skipped {
        rig.warnings.push(format!("{fault}, so these meshes were skipped: {}", quoted(&names)));
    }
    for (fault, names) in unshaded {
        rig.warnings.push(format!("{fault}, so these meshes lack attributes: {}", quoted(&names)));
    }
}

fn attribute(primitive: &Primitive, name: &str) -> Option<usize> {
    primitive.attributes.get(name).and_then(|&accessor| accessor.try_into().ok())
}

fn points(accessor: usize, accessors: &mut Accessors) -> Result<Vec<Vec3>> {
    let points: Vec<Vec3> = accessors.floats(accessor)?.into_iter().map(Vec3::from).collect();
    let is_finite = points.iter().all(|point| point.is_finite());
    ensure!(is_finite, BadData, "accessors[{accessor}] has a value that is not finite");
    Ok(points)
}

fn shape(primitive: &Primitive, morphs: Range<usize>, accessors: &mut Accessors) -> Result<Mesh> {
    let positions = attribute(primitive, "POSITION");
    let positions = positions.ok_or_else(|| error!(BadData, "it has no positions"))?;
    let is_draco = primitive.extensions.get("KHR_draco_mesh_compression").is_some();
    ensure!(
        !is_draco || accessors.has_data(positions),
        BadData,
        "Draco compression (KHR_draco_mesh_compression) is not supported"
    );
    let mut mesh = Mesh::default();
    mesh.positions = points(positions, accessors)?;
    let count = mesh.positions.len();
    let indices = match primitive.indices {
        Some(indices) => accessors.integers::<1>(indices)?.into_flattened(),
        None => (0..count as u32).collect(),
    };
    let is_within = indices.iter().all(|&index| (index as usize) < count);
    ensure!(is_within, BadData, "an index is past its {count} vertices");
    mesh.triangles = triangles(&indices, primitive.mode.unwrap_or(4))?;
    for (morph, target) in morphs.zip(&primitive.targets) {
        let Some(accessor) = target.position.and_then(|a| a.try_into().ok()) else { continue };
        let displacements = points(accessor, accessors)?;
        ensure!(displacements.len() == count, BadData, "a morph target has another vertex count");
        mesh.morph_targets.push((MorphId::new(morph), displacements));
    }
    Ok(mesh)
}

/// Adds what only a renderer reads, as far as the first fault.
fn surface(
    primitive: &Primitive,
    morphs: Range<usize>,
    accessors: &mut Accessors,
    mesh: &mut Mesh,
) -> Result<()> {
    let count = mesh.positions.len();
    let vectors = |all: Vec<[f32; 3]>| all.into_iter().map(Vec3::from).collect();
    let named = |name: &str| attribute(primitive, name);
    for accessor in (0..).map_while(|set| named(&format!("TEXCOORD_{set}"))) {
        mesh.uvs.push(per_vertex(accessor, count, accessors)?);
    }
    if let Some(accessor) = named("NORMAL") {
        mesh.normals = vectors(per_vertex(accessor, count, accessors)?);
    }
    if let Some(accessor) = named("TANGENT") {
        mesh.tangents = per_vertex(accessor, count, accessors)?;
    }
    if let Some(accessor) = named("COLOR_0") {
        let opaque = |all: Vec<[f32; 3]>| all.iter().map(|&[r, g, b]| [r, g, b, 1.0]).collect();
        let colors = per_vertex(accessor, count, accessors).map(opaque);
        mesh.colors = colors.or_else(|_| per_vertex(accessor, count, accessors))?;
    }
    for (morph, target) in morphs.zip(&primitive.targets) {
        let Some(accessor) = target.normal.and_then(|a| a.try_into().ok()) else { continue };
        let changes = vectors(per_vertex(accessor, count, accessors)?);
        mesh.morph_normals.push((MorphId::new(morph), changes));
    }
    Ok(())
}

/// Exporters leave NaN in the normals and tangents of degenerate triangles, which is read as 0.
fn per_vertex<const N: usize>(
    accessor: usize,
    vertices: usize,
    accessors: &mut Accessors,
) -> Result<Vec<[f32; N]>> {
    let mut values = accessors.floats(accessor)?;
    let count = values.len();
    ensure!(count == vertices, BadData, "accessors[{accessor}] has {count} of {vertices} values");
    values.as_flattened_mut().iter_mut().filter(|x| !x.is_finite()).for_each(|x| *x = 0.0);
    Ok(values)
}

fn triangles(indices: &[u32], mode: u32) -> Result<Vec<[u32; 3]>> {
    let runs = indices.windows(3);
    Ok(match mode {
        4 => indices.as_chunks().0.to_vec(),
        5 => runs.enumerate().map(|(n, run)| [run[0], run[1 + n % 2], run[2 - n % 2]]).collect(),
        6 => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => return Err(error!(BadData, "its mode, {mode}, makes no triangles")),
    })
}

fn influences(
    primitive: &Primitive,
    vertices: usize,
    skin_joints: usize,
    accessors: &mut Accessors,
) -> Result<Vec<Influence>> {
    ensure!(skin_joints > 0, BadData, "its skin has no joints");
    let set = |set: usize| {
        let named = |name: &str| attribute(primitive, &format!("{name}_{set}"));
        named("JOINTS").zip(named("WEIGHTS"))
    };
    let mut influences = Vec::new();
    for (joints, weights) in (0..).map_while(set) {
        let (joints, weights) = (accessors.integers::<4>(joints)?, accessors.floats::<4>(weights)?);
        let fits = joints.len() == vertices && weights.len() == vertices;
        ensure!(fits, BadData, "its joints and weights do not match its {vertices} vertices");
        let shares = joints.into_flattened().into_iter().zip(weights.into_flattened());
        for (slot, (joint, weight)) in shares.enumerate().filter(|(_, (_, weight))| *weight > 0.0) {
            let vertex = (slot / 4) as u32;
            ensure!(
                (joint as usize) < skin_joints && weight.is_finite(),
                BadData,
                "vertex #{vertex} has weight {weight} on joint #{joint} of a skin of {skin_joints}"
            );
            influences.push(Influence { vertex, joint, weight });
        }
    }
    weights::normalize(&mut influences, vertices, 0);
    Ok(influences)
}

fn color(document: &Document, primitive: &Primitive) -> Option<[f32; 3]> {
    let material = document.materials.get(usize::try_from(primitive.material?).ok()?)?;
    let surface = &material["pbrMetallicRoughness"];
    let [r, g, b] = [0, 1, 2].map(|c| surface["baseColorFactor"][c].as_f64());
    let is_plain = surface.get("baseColorTexture").is_none();
    is_plain.then_some([r?, g?, b?].map(|channel| channel.clamp(0.0, 1.0) as f32))
}
