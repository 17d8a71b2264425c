//! The `CNST` section: joints' constraints, expressions and the gaze.

use glam::{Quat, Vec3};

use super::bits::{Reader, Writer};
use super::model::vector;
use crate::{
    Constraint, ConstraintKind, ConstraintSet, Expression, ExpressionOverride, Gaze, JointId,
    MorphId, Result, error,
};

const OVERRIDES: [ExpressionOverride; 3] =
    [ExpressionOverride::None, ExpressionOverride::Block, ExpressionOverride::Blend];

pub(super) fn write(out: &mut Writer, ConstraintSet { joints, expressions, gaze }: &ConstraintSet) {
    out.list(joints, |out, &Constraint { joint, source, kind, weight }| {
        let (kind, axis) = match kind {
            ConstraintKind::Twist(axis) => (0, axis),
            ConstraintKind::Aim(axis) => (1, axis),
            ConstraintKind::Copy => (2, Vec3::ZERO),
        };
        [joint.index(), source.index(), kind].into_iter().for_each(|index| out.index(index));
        out.floats(axis);
        out.f32(weight);
    });
    out.list(expressions, |out, Expression { name, morphs, is_binary, overrides }| {
        out.text(name);
        out.list(morphs, |out, &(morph, weight)| {
            out.index(morph.index());
            out.f32(weight);
        });
        out.flag(*is_binary);
        overrides.iter().for_each(|&kind| out.index(kind as usize));
    });
    out.option(*gaze, |out, Gaze { head, offset, axes, eyes, ranges }| {
        out.index(head.index());
        out.floats(offset);
        out.floats(axes);
        eyes.into_iter().for_each(|eye| out.option(eye.map(JointId::index), Writer::index));
        ranges.into_iter().for_each(|range| out.floats(range));
    });
}

pub(super) fn read(input: &mut Reader) -> Result<ConstraintSet> {
    let joints = input.list(|input| {
        let (joint, source) = (joint(input)?, joint(input)?);
        let kind = match (input.index()?, vector(input)?) {
            (0, axis) => ConstraintKind::Twist(axis),
            (1, axis) => ConstraintKind::Aim(axis),
            (2, _) => ConstraintKind::Copy,
            (kind, _) => return Err(error!(BadData, "there is no constraint of kind {kind}")),
        };
        Ok(Constraint { joint, source, kind, weight: input.f32()? })
    })?;
    let expressions = input.list(|input| {
        Ok(Expression {
            name: input.text()?,
            morphs: input.list(|input| Ok((MorphId(input.index()?), input.f32()?)))?,
            is_binary: input.flag()?,
            overrides: [overriding(input)?, overriding(input)?, overriding(input)?],
        })
    })?;
    let gaze = input.option(|input| {
        Ok(Gaze {
            head: joint(input)?,
            offset: vector(input)?,
            axes: Quat::from_array(input.floats()?),
            eyes: [input.option(joint)?, input.option(joint)?],
            ranges: [input.floats()?, input.floats()?, input.floats()?, input.floats()?],
        })
    })?;
    Ok(ConstraintSet { joints, expressions, gaze })
}

fn joint(input: &mut Reader) -> Result<JointId> {
    input.index().map(JointId)
}

fn overriding(input: &mut Reader) -> Result<ExpressionOverride> {
    let kind = input.index()?;
    OVERRIDES
        .get(kind as usize)
        .copied()
        .ok_or_else(|| error!(BadData, "there is no override of kind {kind}"))
}
