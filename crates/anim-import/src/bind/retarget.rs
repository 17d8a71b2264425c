//! Clips of a later file that holds another humanoid.

use anim_core::portable::PortableQuat;
use anim_core::source::{SourceClip, SourceRig, Track};
use anim_core::{JointId, KeyChange, Result, Retargeter, Skeleton};
use glam::Quat;

use super::{joint_of, leaves_rest, names, unit};
use crate::listing::quoted;
use crate::remap::{remap, remap_affine};

/// How the clips of a later file reach the first file's skeleton.
pub(crate) enum Route {
    /// Keys are copied by name.
    ByName,
    /// The same between two exports of one humanoid rig, with the turn from the one's facing to the
    /// other's. Either may have been saved in any pose.
    OneRig(Quat),
    Retarget(Box<Retargeter>),
}

impl Route {
    /// Sharing joint names does not make two humanoids one rig.
    pub fn between(from: &SourceRig, to: &SourceRig) -> Self {
        let Ok(retargeter) = Retargeter::new(from, to) else { return Self::ByName };
        let matches = names::match_joints(&from.skeleton, &to.skeleton);
        let unit = unit::ratio(&from.skeleton, &to.skeleton, &matches).unwrap_or(1.0);
        retargeter.one_rig(&matches, unit).map_or(Self::Retarget(retargeter.into()), Self::OneRig)
    }
}

/// Adds the clips of `other` to `rig`, retargeted.
pub(crate) fn retarget_clips(
    other: SourceRig,
    rig: &mut SourceRig,
    retargeter: &Retargeter,
) -> Result<()> {
    let from = &other.skeleton;
    let mut is_carried = vec![false; from.joint_count()];
    retargeter.carried_joints().for_each(|joint| is_carried[joint.index()] = true);
    let extras = extra_joints(from, &rig.skeleton, retargeter, &is_carried);
    for clip in &other.clips {
        let mut moved = retargeter.retarget(clip)?;
        moved.tracks.extend(extra_tracks(clip, &extras));
        rig.clips.push(moved);
    }

    let mut is_lost = vec![false; from.joint_count()];
    for track in other.clips.iter().flat_map(|clip| &clip.tracks) {
        let is_left =
            |joint: &JointId| !is_carried[joint.index()] && extras[joint.index()].is_none();
        if let Some(joint) = joint_of(track).filter(is_left) {
            is_lost[joint.index()] |= leaves_rest(track, from.joint(joint).rest);
        }
    }
    let joints = from.joints().iter().zip(is_lost);
    let lost: Vec<&String> = joints.filter(|(_, is_lost)| *is_lost).map(|(j, _)| &j.name).collect();
    if !lost.is_empty() {
        rig.warnings.push(format!(
            "its clips were retargeted; these joints have no match in {}, so their keys were \
             dropped: {}",
            rig.skeleton,
            quoted(&lost)
        ));
    }
    rig.warnings.extend(other.warnings);
    Ok(())
}

/// By joint of `from` outside its body: the joint of the same name on the same parent in `to`.
fn extra_joints(
    from: &Skeleton,
    to: &Skeleton,
    retargeter: &Retargeter,
    is_carried: &[bool],
) -> Vec<Option<(JointId, KeyChange)>> {
    let matches = names::match_joints(from, to);
    let extra = |joint: JointId| {
        let other = matches[joint.index()].filter(|_| !is_carried[joint.index()])?;
        let parent = matches[from.joint(joint).parent?.index()]?;
        let change = retargeter.key_change(joint, other)?;
        (to.joint(other).parent == Some(parent)).then_some((other, change))
    };
    from.joint_ids().map(extra).collect()
}

fn extra_tracks(clip: &SourceClip, extras: &[Option<(JointId, KeyChange)>]) -> Vec<Track> {
    let carry = |track: &Track| {
        let (joint, KeyChange { before, after, translation, scale }) =
            extras[joint_of(track)?.index()]?;
        Some(match track.clone() {
            Track::Rotation(_, keys) => {
                Track::Rotation(joint, remap(keys, |q| before.compose(q).compose(after)))
            }
            Track::Translation(_, keys) => {
                let keys = remap_affine(keys, |t| translation.matrix3 * t, translation.translation);
                Track::Translation(joint, keys)
            }
            Track::Scale(_, keys) => Track::Scale(joint, remap(keys, |s| scale * s)),
            _ => return None,
        })
    };
    clip.tracks.iter().filter_map(carry).collect()
}
