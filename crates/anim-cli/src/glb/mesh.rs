//! Skins and meshes in glTF's terms.

use anim_core::{Influence, Mesh, Skeleton, Skin};
use glam::{Affine3, Mat4, Vec3};
use serde_json::{Value, json};

use super::document::{Document, Role, push};

/// Linear RGB of a mesh that has no colour.
const PLAIN: [f32; 3] = [0.6, 0.6, 0.6];

/// Joint `i` is node `i`.
pub fn add_skin(document: &mut Document, skin: &Skin, joint_count: usize) -> usize {
    let mut is_used = vec![false; joint_count];
    let mut nodes = Vec::with_capacity(skin.joints.len());
    for joint in skin.joints.iter().map(|joint| joint.index()) {
        // glTF lets a skin name a node once, so a joint's second binding goes to a child of it.
        if std::mem::replace(&mut is_used[joint], true) {
            let twin = document.add("nodes", json!({"name": "binding"}));
            push(&mut document.json["nodes"][joint]["children"], twin.into());
            nodes.push(twin);
        } else {
            nodes.push(joint);
        }
    }
    let binds: Vec<_> = skin.inverse_binds.iter().map(|&m| Mat4::from(m).to_cols_array()).collect();
    let binds = document.floats(&binds, Role::Other);
    document.add("skins", json!({"name": skin.name, "joints": nodes, "inverseBindMatrices": binds}))
}

/// The mesh has a triangle.
pub fn add_mesh(document: &mut Document, mesh: &Mesh, skeleton: &Skeleton) -> usize {
    let arrays =
        |vectors: &[Vec3]| -> Vec<[f32; 3]> { vectors.iter().map(Vec3::to_array).collect() };
    let positions = document.floats(&arrays(&mesh.positions), Role::Positions);
    let normals = mesh.normals_or_smooth().into_iter().map(|n| n.normalize_or(Vec3::Y).to_array());
    let normals = document.floats(&normals.collect::<Vec<_>>(), Role::Attribute);
    let mut attributes = json!({"POSITION": positions, "NORMAL": normals});
    let shares = shares(mesh);
    for set in 0..shares.iter().map(Vec::len).fold(1, usize::max).div_ceil(4) {
        let four = |all: &Vec<(u16, f32)>| -> [(u16, f32); 4] {
            std::array::from_fn(|index| all.get(4 * set + index).copied().unwrap_or_default())
        };
        let (joints, weights): (Vec<_>, Vec<_>) =
            shares.iter().map(four).map(|four| (four.map(|s| s.0), four.map(|s| s.1))).unzip();
        attributes[format!("JOINTS_{set}")] = document.joints(&joints).into();
        attributes[format!("WEIGHTS_{set}")] = document.floats(&weights, Role::Attribute).into();
    }
    let [red, green, blue] = mesh.color.unwrap_or(PLAIN).map(|share| share.clamp(0.0, 1.0));
    let surface = json!({"baseColorFactor": [red, green, blue, 1], "metallicFactor": 0});
    let material = document.add("materials", json!({"pbrMetallicRoughness": surface}));
    let indices = document.indices(mesh.triangles.as_flattened());
    let primitive = json!({"attributes": attributes, "indices": indices, "material": material});

    let mut entry: Value = json!({"name": mesh.name, "primitives": [primitive]});
    for (morph, displacements) in &mesh.morph_targets {
        let displacements = document.floats(&arrays(displacements), Role::Positions);
        let morph = &skeleton.morphs()[morph.index()];
        push(&mut entry["primitives"][0]["targets"], json!({"POSITION": displacements}));
        push(&mut entry["weights"], morph.rest.into());
        push(&mut entry["extras"]["targetNames"], morph.name.as_str().into());
    }
    document.add("meshes", entry)
}

/// For a rig without meshes: a thin pyramid from each joint to each of its children.
pub fn stick_figure(skeleton: &Skeleton) -> (Skin, Mesh) {
    let mut skin = Skin::at_rest("skeleton", skeleton);
    for bind in skin.inverse_binds.iter_mut().filter(|bind| !bind.is_finite()) {
        *bind = Affine3::IDENTITY;
    }
    let mut mesh = Mesh::default();
    mesh.name = "bones".to_owned();
    let least = 0.01 * if skeleton.size() > 0.0 { skeleton.size() } else { 1.0 };
    for (id, joint) in skeleton.joint_ids().zip(skeleton.joints()) {
        let parent = joint.parent.unwrap_or(id);
        let (base, tip) =
            (skeleton.joint(parent).rest_model.translation, joint.rest_model.translation);
        let tip = if base.distance(tip) > 0.1 * least { tip } else { base + Vec3::Y * least };
        let (across, along) = (tip - base).normalize_or(Vec3::Y).any_orthonormal_pair();
        let width = (0.1 * base.distance(tip)).min(2.0 * least);
        let first = mesh.positions.len() as u32;
        mesh.positions.extend([across, along, -across, -along].map(|side| base + side * width));
        mesh.positions.push(tip);
        let faces = [[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4], [0, 2, 1], [0, 3, 2]];
        mesh.triangles.extend(faces.map(|face| face.map(|corner| first + corner)));
        let owners = (first..).zip([parent, parent, parent, parent, id]);
        mesh.influences.extend(owners.map(|(vertex, by)| Influence {
            vertex,
            joint: by.0,
            weight: 1.0,
        }));
    }
    (skin, mesh)
}

/// By vertex: each joint once, the heaviest first, with positive weights that sum to 1.
fn shares(mesh: &Mesh) -> Vec<Vec<(u16, f32)>> {
    let mut shares = vec![Vec::<(u16, f32)>::new(); mesh.positions.len()];
    for &Influence { vertex, joint, weight } in mesh.influences.iter().filter(|i| i.weight > 0.0) {
        let shares = &mut shares[vertex as usize];
        match shares.iter_mut().find(|share| share.0 == joint as u16) {
            Some(share) => share.1 += weight,
            None => shares.push((joint as u16, weight)),
        }
    }
    for shares in &mut shares {
        if shares.is_empty() {
            shares.push((0, 1.0));
        }
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f64 = shares.iter().map(|share| f64::from(share.1)).sum();
        shares.iter_mut().for_each(|share| share.1 = (f64::from(share.1) / total) as f32);
    }
    shares
}
