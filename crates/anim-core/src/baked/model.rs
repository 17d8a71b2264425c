//! The `SKEL`, `SKIN` and `mesh` sections.

use std::sync::Arc;

use glam::{Affine3, Quat, Vec3};

use super::bits::{Reader, Writer};
use crate::source::SourceJoint;
use crate::{Influence, JointId, Mesh, Morph, MorphId, Result, Skeleton, Skin, Transform, ensure};

pub(crate) fn write_skeleton(out: &mut Writer, skeleton: &Skeleton) {
    out.text(skeleton.name());
    out.list(skeleton.joints(), |out, joint| {
        out.text(&joint.name);
        out.option(joint.parent.map(JointId::index), Writer::index);
        out.floats(joint.rest.translation);
        out.floats(joint.rest.rotation);
        out.floats(joint.rest.scale);
        out.option(joint.node, |out, node| out.index(node as usize));
        out.option(joint.rest_euler, Writer::floats);
    });
    out.list(skeleton.morphs(), |out, Morph { name, rest }| {
        out.text(name);
        out.f32(*rest);
    });
}

pub(crate) fn read_skeleton(input: &mut Reader) -> Result<Arc<Skeleton>> {
    let name = input.text()?;
    let joints = input.list(|input| {
        Ok(SourceJoint {
            name: input.text()?,
            parent: input.option(Reader::index)?.map(|parent| parent as usize),
            rest: Transform {
                translation: vector(input)?,
                rotation: Quat::from_array(input.floats()?),
                scale: vector(input)?,
            },
            node: input.option(Reader::index)?,
            rest_euler: input.option(vector)?,
        })
    })?;
    let morphs = input.list(|input| Ok(Morph::new(input.text()?, input.f32()?)))?;
    let (skeleton, ids) = Skeleton::new(name, &joints, morphs)?;
    ensure!(ids.is_sorted(), BadData, "its joints are not in depth-first order");
    Ok(skeleton)
}

pub(super) fn write_skin(out: &mut Writer, Skin { name, joints, inverse_binds }: &Skin) {
    out.text(name);
    out.list(joints, |out, joint| out.index(joint.index()));
    out.list(inverse_binds, |out, bind| out.floats(bind.to_cols_array()));
}

pub(super) fn read_skin(input: &mut Reader) -> Result<Skin> {
    Ok(Skin {
        name: input.text()?,
        joints: input.list(|input| input.index().map(JointId))?,
        inverse_binds: input.list(|input| Ok(Affine3::from_cols_array(&input.floats()?)))?,
    })
}

pub(super) fn write_mesh(out: &mut Writer, mesh: &Mesh) {
    let Mesh { name, skin, positions, triangles, influences, morph_targets, color, .. } = mesh;
    out.text(name);
    out.index(*skin);
    out.list(positions, |out, position| out.floats(*position));
    out.list(triangles, |out, corners| corners.iter().for_each(|&at| out.index(at as usize)));
    out.list(influences, |out, &Influence { vertex, joint, weight }| {
        out.index(vertex as usize);
        out.index(joint as usize);
        out.f32(weight);
    });
    out.list(morph_targets, |out, (morph, displacements)| {
        out.index(morph.index());
        out.list(displacements, |out, displacement| out.floats(*displacement));
    });
    out.option(*color, Writer::floats);
}

pub(super) fn read_mesh(input: &mut Reader) -> Result<Mesh> {
    Ok(Mesh {
        name: input.text()?,
        skin: input.index()? as usize,
        positions: input.list(vector)?,
        triangles: input.list(|input| Ok([input.index()?, input.index()?, input.index()?]))?,
        influences: input.list(|input| {
            Ok(Influence { vertex: input.index()?, joint: input.index()?, weight: input.f32()? })
        })?,
        morph_targets: input.list(|input| Ok((MorphId(input.index()?), input.list(vector)?)))?,
        color: input.option(Reader::floats)?,
        ..Mesh::default()
    })
}

pub(super) fn vector(input: &mut Reader) -> Result<Vec3> {
    input.floats().map(Vec3::from_array)
}
