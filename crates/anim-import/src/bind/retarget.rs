//! Clips of a later file that holds another humanoid.

use anim_core::source::SourceRig;
use anim_core::{Humanoid, JointId, Result, Retargeter, Skeleton};

use super::{joint_of, names};
use crate::listing::quoted;

/// Bones that lie more than about 20 degrees apart in their own joints' axes follow two conventions.
const SAME_AXIS_COSINE: f32 = 0.94;

/// Whether both are humanoids whose keys would mean nothing on each other: their limbs have other
/// names, or the same names and other axes, as with a CMU capture and a Mixamo character.
pub(crate) fn is_another_body(from: &SourceRig, to: &SourceRig) -> bool {
    let body = |rig: &SourceRig| Humanoid::with_overrides(&rig.skeleton, &rig.humanoid);
    let (Ok(source), Ok(_)) = (body(from), body(to)) else { return false };
    let matches = names::match_joints(&from.skeleton, &to.skeleton);
    let bone = |skeleton: &Skeleton, end: JointId| skeleton.joint(end).rest.translation;
    source.arms.iter().chain(&source.legs).any(|limb| {
        let (Some(_), Some(lower)) = (matches[limb.upper.index()], matches[limb.lower.index()])
        else {
            return true;
        };
        let (a, b) = (bone(&from.skeleton, limb.lower), bone(&to.skeleton, lower));
        a.dot(b) < SAME_AXIS_COSINE * a.length() * b.length()
    })
}

/// Adds the clips of `other` to `rig`, retargeted.
pub(crate) fn retarget_clips(other: SourceRig, rig: &mut SourceRig, keep_feet: bool) -> Result<()> {
    let retargeter = Retargeter::new(&other, rig)?.keep_feet(keep_feet);
    for clip in &other.clips {
        rig.clips.push(retargeter.retarget(clip)?);
    }
    let mut is_lost = vec![false; other.skeleton.joint_count()];
    for joint in other.clips.iter().flat_map(|clip| &clip.tracks).filter_map(joint_of) {
        is_lost[joint.index()] = true;
    }
    retargeter.carried_joints().for_each(|joint| is_lost[joint.index()] = false);
    let joints = other.skeleton.joints().iter().zip(is_lost);
    let lost: Vec<&String> = joints.filter(|(_, is_lost)| *is_lost).map(|(j, _)| &j.name).collect();
    rig.warnings.extend(other.warnings);
    if !lost.is_empty() {
        rig.warnings.push(format!(
            "its clips were retargeted; these joints have no match in {}, so their keys were \
             dropped: {}",
            rig.skeleton,
            quoted(&lost)
        ));
    }
    Ok(())
}
