//! All that a rig says of its body.

use glam::Vec3;

use super::{HumanBone, Stance, StanceSource};
use crate::{JointId, Result, Skeleton, Skin, Transform, ensure};

/// More clips than this add time and no knowledge.
const MOST_CLIPS: usize = 24;

/// Corrections to what detection guesses, beside the roles that are given to joints.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyHints {
    /// The rig is no humanoid, whatever it looks like.
    pub is_no_humanoid: bool,
    /// Roles that no joint has. None of them is [required](HumanBone::is_required).
    pub cleared: Vec<HumanBone>,
    /// The way that the body faces, in model space. Only its level part counts.
    pub facing: Option<Vec3>,
    /// The pose in which the body stands.
    pub stance: Option<StanceHint>,
}

/// A pose to take as a body's [`Stance`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum StanceHint {
    /// The rest pose.
    Rest,
    /// The pose that the skin was bound in.
    Bind,
    /// Each joint's transform in its parent's frame.
    Pose(Vec<Transform>),
}

impl BodyHints {
    /// An error that names the first hint that no body of this skeleton could follow.
    pub fn check(&self, skeleton: &Skeleton) -> Result<()> {
        for bone in &self.cleared {
            let name = bone.name();
            ensure!(!bone.is_required(), InvalidArgument, "no humanoid can do without `{name}`");
        }
        if let Some(facing) = self.facing {
            ensure!(facing.try_normalize().is_some(), InvalidArgument, "{facing} is no direction");
        }
        if let Some(StanceHint::Pose(local)) = &self.stance {
            Stance::checked(skeleton, StanceSource::Given, local.clone())?;
        }
        Ok(())
    }
}

/// A clip, compiled or not.
pub(super) trait Motion {
    /// Each joint's transform, at this share of the clip's length.
    fn locals(&self, skeleton: &Skeleton, share: f64) -> Vec<Transform>;
}

pub(super) struct Evidence<'a> {
    pub skeleton: &'a Skeleton,
    pub skins: &'a [Skin],
    /// Those that have keys.
    pub clips: Vec<&'a dyn Motion>,
    pub roles: &'a [(HumanBone, JointId)],
    pub hints: &'a BodyHints,
}

impl Evidence<'_> {
    pub fn given(&self, bone: HumanBone) -> Option<JointId> {
        self.roles.iter().rfind(|(role, _)| *role == bone).map(|(_, joint)| *joint)
    }

    pub fn is_cleared(&self, bone: HumanBone) -> bool {
        self.hints.cleared.contains(&bone) && self.given(bone).is_none()
    }

    /// For each clip, `count` poses at even steps from its start.
    pub fn samples(&self, count: usize) -> impl Iterator<Item = Vec<Stance>> {
        self.clips.iter().step_by(self.clips.len().div_ceil(MOST_CLIPS).max(1)).map(move |clip| {
            let at = |index: usize| clip.locals(self.skeleton, index as f64 / count as f64);
            (0..count).map(|i| Stance::new(self.skeleton, StanceSource::Clips, at(i))).collect()
        })
    }
}
