//! Additive layers are measured from the rest pose. This rewrites a clip that was made against
//! another pose, so that it adds the same from there.

use anim_core::portable::PortableQuat;
use anim_core::source::{SourceClip, SourceRig, Track};
use anim_core::{BonePose, Result, ensure, names};
use glam::Vec3;
use serde::Deserialize;

use crate::remap::{remap, remap_affine};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reference {
    clip: Option<String>,
    #[serde(default)]
    time: f64,
}

impl Reference {
    /// The pose, which by default is in clip `own` itself.
    pub fn pose(&self, rig: &SourceRig, own: usize) -> Result<BonePose> {
        ensure!(
            !rig.skeleton.is_euler(),
            BadData,
            "the keys of a Bedrock clip cannot be rewritten"
        );
        let all = rig.clips.iter().map(|clip| clip.name.as_str());
        let find = |name| names::find_or_index(all, name, "clip", "this file or an earlier one");
        let clip = &rig.clips[self.clip.as_deref().map_or(Ok(own), find)?];
        let (name, time, duration) = (&clip.name, self.time, clip.duration);
        ensure!(
            (0.0..=duration * (1.0 + 1e-6)).contains(&time),
            BadData,
            "{time} s is outside the {duration} s of clip {name:?}"
        );
        let mut pose = BonePose::rest(&rig.skeleton);
        clip.sample(time, &mut pose);
        Ok(pose)
    }
}

/// A channel without keys still adds nothing.
pub(super) fn rebase(clip: &mut SourceClip, reference: &BonePose) {
    let skeleton = reference.skeleton();
    let rebased = std::mem::take(&mut clip.tracks).into_iter().map(|track| match track {
        Track::Translation(joint, keys) => {
            let shift = skeleton.joint(joint).rest.translation - reference.translation(joint);
            Track::Translation(joint, remap_affine(keys, |t| t, shift))
        }
        Track::Rotation(joint, keys) => {
            let turn =
                skeleton.joint(joint).rest.rotation.compose(reference.rotation(joint).conjugate());
            Track::Rotation(joint, remap(keys, |q| turn.compose(q)))
        }
        Track::Scale(joint, keys) => {
            let ratio = skeleton.joint(joint).rest.scale / reference.scale(joint);
            let ratio = Vec3::select(ratio.is_finite_mask(), ratio, Vec3::ONE);
            Track::Scale(joint, remap(keys, |s| s * ratio))
        }
        Track::Morph(morph, keys) => {
            let shift = skeleton.morphs()[morph.index()].rest - reference.morph(morph);
            Track::Morph(morph, remap_affine(keys, |w| w, shift))
        }
        other => other,
    });
    clip.tracks = rebased.collect();
}
