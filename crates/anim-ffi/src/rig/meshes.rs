//! A rig's meshes, for the host's renderer.

use anim_core::{Mesh, Result, ensure, error};

use super::AnimRig;
use crate::boundary::pointer::{entry, fill};
use crate::boundary::{AnimStatus, call};
use crate::{AnimString, AnimVec3};

/// The most joints for each vertex that can be asked for.
const MAX_INFLUENCES: u32 = 256;

/// Triangles of one material. Draw them with the matrices of anim_layout_create_skin for their
/// skin; a rigid mesh has a skin of one joint.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimMeshInfo {
    /// As the file spells it. The parts of one object share it.
    pub name: AnimString,
    /// Three vertices for each triangle, counter-clockwise from outside.
    pub indices: *const u32,
    /// The length of `indices`.
    pub index_count: u32,
    /// Of each attribute.
    pub vertex_count: u32,
    /// The rig's skin.
    pub skin: u32,
    /// The most joints that move one vertex.
    pub max_influences: u32,
    /// The morph targets that move it.
    pub morph_count: u32,
    /// Its sets of texture coordinates.
    pub uv_set_count: u32,
    /// 1 if the file gives normals; or 0.
    pub has_normals: u32,
    /// 1 if it has tangents; or 0.
    pub has_tangents: u32,
    /// 1 if it has vertex colours; or 0.
    pub has_colors: u32,
}

/// Some floats for each vertex, with the meaning that they have in glTF.
pub type AnimVertexAttribute = u32;
/// 3, in mesh space.
pub const ANIM_VERTEX_POSITION: AnimVertexAttribute = 0;
/// 3. If the file gives none, they are the means of the triangles around each vertex.
pub const ANIM_VERTEX_NORMAL: AnimVertexAttribute = 1;
/// 4: a direction, and the sign of the bitangent.
pub const ANIM_VERTEX_TANGENT: AnimVertexAttribute = 2;
/// 4: linear RGBA.
pub const ANIM_VERTEX_COLOR: AnimVertexAttribute = 3;
/// 2, with (0, 0) at an image's top left. Add 1 for the second set, and so on.
pub const ANIM_VERTEX_UV: AnimVertexAttribute = 4;

/// What a morph target adds to each vertex of a mesh at weight 1, before skinning.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimMeshMorph {
    /// One for each vertex.
    pub positions: *const AnimVec3,
    /// One for each vertex, or NULL.
    pub normals: *const AnimVec3,
    /// The rig's morph target, whose weight ANIM_OUTPUT_MORPHS gives.
    pub morph: u32,
}

pub(super) fn mesh_of(rig: &AnimRig, mesh: u32) -> Result<&Mesh> {
    entry(rig.0.meshes(), mesh, "mesh", "the rig")
}

/// Gives the number of a rig's meshes. A baked file has them only if it was baked with them.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_count_meshes(rig: *const AnimRig, count: *mut u32) -> AnimStatus {
    call(|| {
        output!(count).write(borrow!(rig).0.meshes().len() as u32);
        Ok(())
    })
}

/// Describes a mesh, and gives its triangles.
///
/// Ownership: the name and the indices last as long as `rig`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_get_mesh(
    rig: *const AnimRig,
    mesh: u32,
    info: *mut AnimMeshInfo,
) -> AnimStatus {
    call(|| {
        let mesh = mesh_of(borrow!(rig), mesh)?;
        output!(info).write(AnimMeshInfo {
            name: mesh.name.as_str().into(),
            indices: mesh.triangles.as_ptr().cast(),
            index_count: 3 * mesh.triangles.len() as u32,
            vertex_count: mesh.positions.len() as u32,
            skin: mesh.skin as u32,
            max_influences: mesh.max_influences() as u32,
            morph_count: mesh.morph_targets.len() as u32,
            uv_set_count: mesh.uvs.len() as u32,
            has_normals: (!mesh.normals.is_empty()).into(),
            has_tangents: (!mesh.tangents.is_empty()).into(),
            has_colors: (!mesh.colors.is_empty()).into(),
        });
        Ok(())
    })
}

/// Copies one attribute of every vertex of a mesh, into room for `capacity` vertices that lie
/// `stride` bytes apart. It gives ANIM_NOT_FOUND if the mesh lacks the attribute.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_get_vertices(
    rig: *const AnimRig,
    mesh: u32,
    attribute: AnimVertexAttribute,
    values: *mut f32,
    capacity: u32,
    stride: usize,
) -> AnimStatus {
    call(|| {
        let (mesh, normals) = (mesh_of(borrow!(rig), mesh)?, &mut Vec::new());
        let (floats, width): (&[f32], usize) = match attribute {
            ANIM_VERTEX_POSITION => (bytemuck::cast_slice(&mesh.positions), 3),
            ANIM_VERTEX_NORMAL => {
                *normals = mesh.normals_or_smooth();
                (bytemuck::cast_slice(normals), 3)
            }
            ANIM_VERTEX_TANGENT => (mesh.tangents.as_flattened(), 4),
            ANIM_VERTEX_COLOR => (mesh.colors.as_flattened(), 4),
            uv => (
                mesh.uvs.get((uv - ANIM_VERTEX_UV) as usize).map_or(&[], |set| set.as_flattened()),
                2,
            ),
        };
        let count = vertices_within(mesh, capacity)?;
        if floats.len() != count * width {
            return Err(error!(NotFound, "mesh {:?} has no attribute {attribute}", mesh.name));
        }
        let rows = argument!(output_rows, values, count, width, stride);
        rows.zip(floats.chunks(width)).try_for_each(|(row, own)| fill(row, own.iter().copied()))
    })
}

/// Copies `per_vertex` joints of the mesh's skin, and their weights, for every vertex: the strongest
/// first, scaled to sum to 1, and then zeros. Both arrays have room for `capacity` vertices, which
/// lie `stride` bytes apart.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_get_weights(
    rig: *const AnimRig,
    mesh: u32,
    per_vertex: u32,
    joints: *mut u32,
    weights: *mut f32,
    capacity: u32,
    stride: usize,
) -> AnimStatus {
    call(|| {
        let (mesh, width) = (mesh_of(borrow!(rig), mesh)?, per_vertex as usize);
        ensure!(
            (1..=MAX_INFLUENCES).contains(&per_vertex),
            InvalidArgument,
            "{per_vertex} joints for each vertex are not 1 to {MAX_INFLUENCES}"
        );
        let count = vertices_within(mesh, capacity)?;
        let joints = argument!(output_rows, joints, count, width, stride);
        let rows = joints.zip(argument!(output_rows, weights, count, width, stride));
        for ((joints, weights), own) in rows.zip(mesh.strongest_influences(width).chunks(width)) {
            fill(joints, own.iter().map(|&(joint, _)| joint))?;
            fill(weights, own.iter().map(|&(_, weight)| weight))?;
        }
        Ok(())
    })
}

/// Gives one of the `morph_count` morph targets of a mesh.
///
/// Ownership: the arrays last as long as `rig`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_get_mesh_morph(
    rig: *const AnimRig,
    mesh: u32,
    index: u32,
    morph: *mut AnimMeshMorph,
) -> AnimStatus {
    call(|| {
        let mesh = mesh_of(borrow!(rig), mesh)?;
        let (id, positions) = entry(&mesh.morph_targets, index, "morph target", "the mesh")?;
        let normals = mesh.morph_normals.iter().find(|(other, _)| other == id);
        output!(morph).write(AnimMeshMorph {
            positions: positions.as_ptr().cast(),
            normals: normals.map_or(std::ptr::null(), |(_, changes)| changes.as_ptr().cast()),
            morph: id.0,
        });
        Ok(())
    })
}

fn vertices_within(mesh: &Mesh, capacity: u32) -> Result<usize> {
    let count = mesh.positions.len();
    ensure!(
        count <= capacity as usize,
        BufferTooSmall,
        "there is room for {capacity} vertices, and the mesh has {count}"
    );
    Ok(count)
}
