//! Corrections to the humanoid that is found in a file: its roles, its facing and its stance.

use anim_core::source::SourceRig;
use anim_core::{BonePose, HumanBone, Result, StanceHint, ensure, error, names};
use glam::Vec3;
use indexmap::IndexMap;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected `false`, or an object with a joint or `null` for each role"
)]
pub(super) enum Roles {
    Whether(bool),
    Joints(IndexMap<String, Option<String>>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected an axis such as \"-z\", or three numbers")]
pub(super) enum Facing {
    Axis(String),
    Direction([f32; 3]),
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected \"rest\", \"bind\", or an object with `clip` and perhaps `time`")]
pub(super) enum Stance {
    Named(String),
    Frame {
        clip: String,
        #[serde(default)]
        time: f64,
    },
}

impl Roles {
    pub fn apply(&self, rig: &mut SourceRig) -> Result<()> {
        let roles = match self {
            Self::Joints(roles) => roles,
            Self::Whether(is_humanoid) => {
                rig.body_hints.is_no_humanoid = !is_humanoid;
                return Ok(());
            }
        };
        for (role, joint) in roles {
            let bone = HumanBone::from_name(role)?;
            rig.humanoid.retain(|(given, _)| *given != bone);
            match joint {
                Some(joint) => rig.humanoid.push((bone, rig.skeleton.find_joint(joint)?)),
                // What a humanoid cannot do without is detected again, in place of the file's.
                None if bone.is_required() => {}
                None => rig.body_hints.cleared.push(bone),
            }
        }
        // A joint that gets a role here loses the one that its file gave it.
        let is_own = |bone: &HumanBone| roles.contains_key(bone.name());
        let own = rig.humanoid.iter().filter(|(bone, _)| is_own(bone));
        let taken: Vec<_> = own.map(|(_, joint)| *joint).collect();
        rig.humanoid.retain(|(bone, joint)| is_own(bone) || !taken.contains(joint));
        Ok(())
    }
}

impl Facing {
    pub fn apply(&self, rig: &mut SourceRig) -> Result<()> {
        rig.body_hints.facing = Some(match self {
            Self::Direction(direction) => Vec3::from(*direction),
            Self::Axis(text) => match text.to_ascii_lowercase().trim_start_matches('+') {
                "x" => Vec3::X,
                "y" => Vec3::Y,
                "z" => Vec3::Z,
                "-x" => Vec3::NEG_X,
                "-y" => Vec3::NEG_Y,
                "-z" => Vec3::NEG_Z,
                _ => {
                    return Err(error!(
                        BadData,
                        "{text:?} is no axis; write one as \"+z\" or \"-x\""
                    ));
                }
            },
        });
        rig.body_hints.check(&rig.skeleton)
    }
}

impl Stance {
    pub fn apply(&self, rig: &mut SourceRig) -> Result<()> {
        rig.body_hints.stance = Some(match self {
            Self::Named(name) => {
                let index = names::find(["rest", "bind"].into_iter(), name, "pose", "a rig")?;
                [StanceHint::Rest, StanceHint::Bind][index].clone()
            }
            Self::Frame { clip, time } => {
                let all = rig.clips.iter().map(|clip| clip.name.as_str());
                let clip = &rig.clips[names::find_or_index(all, clip, "clip", "the file")?];
                clip.check(&rig.skeleton)?;
                let (name, duration) = (&clip.name, clip.duration);
                ensure!(
                    (0.0..=duration * (1.0 + 1e-6)).contains(time),
                    BadData,
                    "{time} s is outside the {duration} s of clip {name:?}"
                );
                let mut pose = BonePose::rest(&rig.skeleton);
                clip.sample(*time, &mut pose);
                StanceHint::Pose(rig.skeleton.joint_ids().map(|joint| pose.joint(joint)).collect())
            }
        });
        Ok(())
    }
}
