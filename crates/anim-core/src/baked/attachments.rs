//! The `sock` and `bnds` sections: what rides on joints.

use glam::Quat;

use super::bits::{Reader, Writer};
use super::model::vector;
use crate::{Aabb, JointBox, JointId, MorphId, Result, Socket, Transform};

pub(super) fn write_sockets(out: &mut Writer, sockets: &[Socket]) {
    out.list(sockets, |out, Socket { name, joint, offset }| {
        out.text(name);
        out.index(joint.index());
        out.floats(offset.translation);
        out.floats(offset.rotation);
        out.floats(offset.scale);
    });
}

pub(super) fn read_sockets(input: &mut Reader) -> Result<Vec<Socket>> {
    input.list(|input| {
        let (name, joint) = (input.text()?, JointId(input.index()?));
        let (translation, rotation) = (vector(input)?, Quat::from_array(input.floats()?));
        Ok(Socket::new(name, joint, Transform { translation, rotation, scale: vector(input)? }))
    })
}

pub(super) fn write_bounds(out: &mut Writer, boxes: &[JointBox]) {
    let corners =
        |out: &mut Writer, own: &Aabb| [own.min, own.max].into_iter().for_each(|at| out.floats(at));
    out.list(boxes, |out, JointBox { joint, bounds, morphs, is_weak }| {
        out.flag(*is_weak);
        out.index(joint.index());
        corners(out, bounds);
        out.list(morphs, |out, (morph, moves)| {
            out.index(morph.index());
            corners(out, moves);
        });
    });
}

pub(super) fn read_bounds(input: &mut Reader) -> Result<Vec<JointBox>> {
    let corners = |input: &mut Reader| Ok(Aabb { min: vector(input)?, max: vector(input)? });
    input.list(|input| {
        Ok(JointBox {
            is_weak: input.flag()?,
            joint: JointId(input.index()?),
            bounds: corners(input)?,
            morphs: input.list(|input| Ok((MorphId(input.index()?), corners(input)?)))?,
        })
    })
}
