//! The `HUMN` and `SPRG` sections: the roles of joints, and spring bones.

use super::bits::{Reader, Writer};
use super::model::vector;
use crate::{HumanBone, JointId, Result, SpringCollider, SpringJoint, SpringSet};

pub(super) fn write_humanoid(out: &mut Writer, roles: &[(HumanBone, JointId)]) {
    out.list(roles, |out, (bone, joint)| {
        out.text(bone.name());
        out.index(joint.index());
    });
}

pub(super) fn read_humanoid(input: &mut Reader) -> Result<Vec<(HumanBone, JointId)>> {
    input.list(|input| Ok((HumanBone::from_name(&input.text()?)?, joint(input)?)))
}

pub(super) fn write_springs(out: &mut Writer, SpringSet { joints, colliders }: &SpringSet) {
    out.list(joints, |out, spring| {
        let SpringJoint { joint, tail, stiffness, drag, gravity, radius, colliders, center } =
            spring;
        out.index(joint.index());
        out.floats(*tail);
        out.floats([*stiffness, *drag]);
        out.floats(*gravity);
        out.f32(*radius);
        out.list(colliders, |out, &collider| out.index(collider as usize));
        out.option(center.map(JointId::index), Writer::index);
    });
    out.list(colliders, |out, &SpringCollider { joint, ends, radius }| {
        out.index(joint.index());
        ends.into_iter().for_each(|end| out.floats(end));
        out.f32(radius);
    });
}

pub(super) fn read_springs(input: &mut Reader) -> Result<SpringSet> {
    let joints = input.list(|input| {
        Ok(SpringJoint {
            joint: joint(input)?,
            tail: vector(input)?,
            stiffness: input.f32()?,
            drag: input.f32()?,
            gravity: vector(input)?,
            radius: input.f32()?,
            colliders: input.list(Reader::index)?,
            center: input.option(joint)?,
        })
    })?;
    let colliders = input.list(|input| {
        let (joint, ends) = (joint(input)?, [vector(input)?, vector(input)?]);
        Ok(SpringCollider { joint, ends, radius: input.f32()? })
    })?;
    Ok(SpringSet { joints, colliders })
}

fn joint(input: &mut Reader) -> Result<JointId> {
    input.index().map(JointId)
}

pub(super) fn write_get_up_clips(out: &mut Writer, clips: &[Option<(String, f32)>; 2]) {
    for clip in clips {
        out.option(clip.as_ref(), |out, (name, speed)| {
            out.text(name);
            out.floats([*speed]);
        });
    }
}

pub(super) fn read_get_up_clips(input: &mut Reader) -> Result<[Option<(String, f32)>; 2]> {
    let mut clip = || input.option(|input| Ok((input.text()?, input.floats::<1>()?[0])));
    Ok([clip()?, clip()?])
}
