//! The `TRVL` section: the travel of the clip before it.

use std::sync::Arc;

use glam::Affine3;

use super::bits::{Reader, Writer};
use super::series;
use crate::limits::MAX_MAGNITUDE;
use crate::travel::{Split, Trunk};
use crate::{Clip, JointId, Limb, Result, Skeleton, Travel, TravelSettings, ensure};

pub(super) fn write(out: &mut Writer, clip: &Clip, Split { trunk, travel, .. }: &Split) {
    let TravelSettings { travels, joint, heading, to_origin, velocity } = clip.travel_settings;
    for flag in [travels, to_origin] {
        out.option(flag, |out, flag| _ = out.flag(flag));
    }
    out.option(joint.map(JointId::index), Writer::index);
    out.option(heading, Writer::f32);
    out.option(velocity, Writer::floats);

    let Trunk { roots, upper_body, legs, stance, .. } = &**trunk;
    out.index(trunk.hips().index());
    out.index(*roots);
    out.list(upper_body, |out, joint| out.index(joint.index()));
    out.list(legs, |out, leg| {
        [leg.upper, leg.lower, leg.end].into_iter().for_each(|joint| out.index(joint.index()));
        out.option(leg.toes.map(JointId::index), Writer::index);
    });
    out.list(stance, |out, (joint, model)| {
        out.index(joint.index());
        out.floats(model.to_cols_array());
    });

    let Travel { joint, travels, heading, to_origin, turns } = travel;
    out.index(joint.index());
    out.flag(*travels);
    out.flag(*to_origin);
    out.f32(*heading);
    if out.flag(!turns.is_empty()) {
        series::write(out, bytemuck::cast_slice(turns));
    }
}

/// `previous` is the trunk of an earlier clip, which is shared if it is the same.
pub(super) fn read(
    input: &mut Reader,
    clip: &mut Clip,
    previous: Option<Arc<Trunk>>,
) -> Result<()> {
    let skeleton = &*clip.skeleton;
    let joint = |input: &mut Reader| skeleton.joint_at(input.index()? as usize);
    let settings = TravelSettings {
        travels: input.option(Reader::flag)?,
        to_origin: input.option(Reader::flag)?,
        joint: input.option(joint)?,
        heading: input.option(Reader::f32)?,
        velocity: input.option(Reader::floats)?.map(Into::into),
    };
    settings.check(skeleton)?;
    let trunk = read_trunk(input, skeleton)?;
    let trunk = previous.filter(|previous| **previous == trunk).unwrap_or_else(|| trunk.into());

    let (joint, travels, to_origin) = (joint(input)?, input.flag()?, input.flag()?);
    let (heading, mut turns) = (input.f32()?, Vec::new());
    if input.flag()? {
        let frames = clip.timeline.frame_count();
        ensure!(frames as u64 <= input.bits_left(), BadData, "it ends too soon to hold its turns");
        turns.resize(frames, 0.0_f32);
        series::read(input, bytemuck::cast_slice_mut(&mut turns))?;
    }
    for angle in turns.iter().chain([&heading]) {
        ensure!(angle.abs() <= MAX_MAGNITUDE, BadData, "it holds the angle {angle}");
    }
    let travel = Travel { joint, travels, heading, to_origin, turns: turns.into() };
    (clip.travel_settings, clip.split) = (settings, Some(Split::new(trunk, travel)));
    Ok(())
}

fn read_trunk(input: &mut Reader, skeleton: &Skeleton) -> Result<Trunk> {
    let joint = |input: &mut Reader| skeleton.joint_at(input.index()? as usize);
    let (hips, roots) = (joint(input)?, input.index()? as usize);
    let mut joints: Vec<JointId> = [hips].into_iter().chain(skeleton.ancestors(hips)).collect();
    joints.reverse();
    ensure!(roots <= joints.len(), BadData, "it has {roots} roots among {} joints", joints.len());
    let upper_body = input.list(joint)?;
    let legs = input.list(|input| {
        let leg = Limb::new(joint(input)?, joint(input)?, joint(input)?);
        Ok(Limb { toes: input.option(joint)?, ..leg })
    })?;
    let stance =
        input.list(|input| Ok((joint(input)?, Affine3::from_cols_array(&input.floats()?))))?;
    let is_sound =
        |(_, at): &(JointId, Affine3)| at.to_cols_array().iter().all(|x| x.abs() <= MAX_MAGNITUDE);
    ensure!(stance.iter().all(is_sound), BadData, "its stance is too large");
    ensure!(
        upper_body.len() <= 2
            && stance.len() <= joints.len() + 4
            && legs.len() <= skeleton.joint_count(),
        BadData,
        "its body has too many parts"
    );
    Ok(Trunk { joints, roots, upper_body, legs, stance })
}
