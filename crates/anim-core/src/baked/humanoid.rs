//! The `body` section: the user's corrections, and the humanoid as it was found, so that a game
//! detects nothing and a later release guesses no differently.

use std::sync::{Arc, OnceLock};

use glam::{Quat, Vec3};

use super::bits::{Reader, Writer};
use super::model::vector;
use crate::humanoid::RigBody;
use crate::{
    BodyAxes, BodyHints, Error, ErrorKind, HumanBone, Humanoid, JointId, Limb, Result, Rig,
    Skeleton, Stance, StanceHint, StanceSource, Transform, ensure, error,
};

pub(super) fn write(out: &mut Writer, rig: &Rig) {
    let BodyHints { is_no_humanoid, cleared, facing, stance } = rig.body_hints();
    out.flag(*is_no_humanoid);
    out.list(cleared, |out, bone| out.text(bone.name()));
    out.option(*facing, Writer::floats);
    out.option(stance.as_ref(), |out, stance| match stance {
        StanceHint::Rest => out.index(0),
        StanceHint::Bind => out.index(1),
        StanceHint::Pose(local) => {
            out.index(2);
            write_pose(out, rig.skeleton(), local);
        }
    });
    let found = rig.humanoid();
    out.flag(found.is_ok());
    match found {
        Ok(body) => write_body(out, rig.skeleton(), &body),
        Err(reason) => {
            out.flag(reason.kind() == ErrorKind::NotFound);
            out.text(reason.message());
        }
    }
}

pub(super) fn read(input: &mut Reader, skeleton: &Skeleton) -> Result<RigBody> {
    let stance = |input: &mut Reader| match input.index()? {
        0 => Ok(StanceHint::Rest),
        1 => Ok(StanceHint::Bind),
        2 => read_pose(input, skeleton).map(StanceHint::Pose),
        kind => Err(error!(BadData, "there is no stance of kind {kind}")),
    };
    let hints = BodyHints {
        is_no_humanoid: input.flag()?,
        cleared: input.list(|input| HumanBone::from_name(&input.text()?))?,
        facing: input.option(vector)?,
        stance: input.option(stance)?,
    };
    hints.check(skeleton)?;
    let found = if input.flag()? {
        Ok(read_body(input, skeleton)?)
    } else {
        let kind = if input.flag()? { ErrorKind::NotFound } else { ErrorKind::BadData };
        Err(Error::new(kind, input.text()?))
    };
    Ok(RigBody { hints, found: OnceLock::from(found) })
}

fn write_body(out: &mut Writer, skeleton: &Skeleton, body: &Humanoid) {
    let joint = |out: &mut Writer, joint: JointId| out.index(joint.index());
    joint(out, body.hips);
    out.list(&body.spine, |out, &id| joint(out, id));
    out.list(&body.neck, |out, &id| joint(out, id));
    joint(out, body.head);
    for Limb { shoulder, upper, lower, end, toes } in body.limbs() {
        out.option(shoulder, joint);
        [upper, lower, end].into_iter().for_each(|id| joint(out, id));
        out.option(toes, joint);
    }
    let fingers = body.fingers.as_flattened().as_flattened();
    fingers.iter().chain(&body.back).for_each(|&id| out.option(id, joint));
    [body.axes.up, body.axes.forward, body.axes.left].into_iter().for_each(|axis| out.floats(axis));
    out.index(body.stance.source() as usize);
    write_pose(out, skeleton, body.stance.locals());
}

fn read_body(input: &mut Reader, skeleton: &Skeleton) -> Result<Humanoid> {
    let joint = |input: &mut Reader| skeleton.joint_at(input.index()? as usize);
    let limb = |input: &mut Reader| -> Result<Limb> {
        Ok(Limb {
            shoulder: input.option(joint)?,
            upper: joint(input)?,
            lower: joint(input)?,
            end: joint(input)?,
            toes: input.option(joint)?,
        })
    };
    let (hips, spine, neck) = (joint(input)?, input.list(joint)?, input.list(joint)?);
    let head = joint(input)?;
    let (arms, legs) = ([limb(input)?, limb(input)?], [limb(input)?, limb(input)?]);
    let (mut fingers, mut back) = ([[[None; 3]; 5]; 2], [None; 3]);
    for role in fingers.as_flattened_mut().as_flattened_mut().iter_mut().chain(&mut back) {
        *role = input.option(joint)?;
    }
    let [up, forward, left] = [vector(input)?, vector(input)?, vector(input)?];
    let are_axes = [up, forward, left].into_iter().all(Vec3::is_normalized)
        && left.cross(up).dot(forward).abs() > 0.99;
    ensure!(are_axes, BadData, "{up}, {forward} and {left} are no axes");
    let source = StanceSource::ALL.get(input.index()? as usize);
    let source = *source.ok_or_else(|| error!(BadData, "its stance has an unknown source"))?;
    let stance = Arc::new(Stance::checked(skeleton, source, read_pose(input, skeleton)?)?);
    let axes = BodyAxes { up, forward, left };
    let body = Humanoid { hips, spine, neck, head, arms, legs, fingers, axes, stance, back };
    body.check(skeleton).map(|()| body)
}

/// A channel that is at rest takes one bit.
fn write_pose(out: &mut Writer, skeleton: &Skeleton, local: &[Transform]) {
    for (joint, own) in skeleton.joints().iter().zip(local) {
        out.option(Some(own.translation).filter(|t| *t != joint.rest.translation), Writer::floats);
        out.option(Some(own.rotation).filter(|r| *r != joint.rest.rotation), Writer::floats);
        out.option(Some(own.scale).filter(|s| *s != joint.rest.scale), Writer::floats);
    }
}

fn read_pose(input: &mut Reader, skeleton: &Skeleton) -> Result<Vec<Transform>> {
    let local = |joint: &crate::Joint| {
        Ok(Transform {
            translation: input.option(vector)?.unwrap_or(joint.rest.translation),
            rotation: input.option(Reader::floats)?.map_or(joint.rest.rotation, Quat::from_array),
            scale: input.option(vector)?.unwrap_or(joint.rest.scale),
        })
    };
    skeleton.joints().iter().map(local).collect()
}
