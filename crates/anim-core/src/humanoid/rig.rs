//! The body of a rig, compiled or not.

use std::sync::OnceLock;

use super::evidence::{Evidence, Motion};
use super::survey::Survey;
use super::{BodyHints, HumanBone, Humanoid, Limb, Stance, by_shape};
use crate::source::{SourceClip, SourceRig, Track};
use crate::{ChannelSet, Clip, JointId, Result, Rig, Skeleton, Transform};

/// What a [`Rig`] keeps of its body.
#[derive(Clone, Debug, Default)]
pub(crate) struct RigBody {
    pub hints: BodyHints,
    /// Read from a baked file, or detected when it is first asked for.
    pub found: OnceLock<Result<Humanoid>>,
}

impl RigBody {
    pub fn new(hints: BodyHints) -> Self {
        Self { hints, found: OnceLock::new() }
    }
}

impl Rig {
    /// The same rig with these roles given to joints, in place of any that it had.
    pub fn with_humanoid(self, humanoid: Vec<(HumanBone, JointId)>) -> Result<Self> {
        let body = RigBody::new(self.body.hints.clone());
        self.with_roles(humanoid, body).map(Self::with_new_travel)
    }

    /// The same rig with these corrections to its body, in place of any that it had.
    pub fn with_body_hints(self, hints: BodyHints) -> Result<Self> {
        let humanoid = self.humanoid.clone();
        self.with_roles(humanoid, RigBody::new(hints)).map(Self::with_new_travel)
    }

    /// Leaves the clips' travel as it is.
    pub(crate) fn with_roles(
        self,
        humanoid: Vec<(HumanBone, JointId)>,
        body: RigBody,
    ) -> Result<Self> {
        for (bone, joint) in &humanoid {
            self.skeleton.joint_at(joint.index()).map_err(|e| e.at(bone.name()))?;
        }
        body.hints.check(&self.skeleton)?;
        Ok(Self { humanoid, body, ..self })
    }

    /// The roles that the file or the user gave to joints.
    pub fn humanoid_overrides(&self) -> &[(HumanBone, JointId)] {
        &self.humanoid
    }

    /// The user's other corrections to its body.
    pub fn body_hints(&self) -> &BodyHints {
        &self.body.hints
    }

    /// The human body, or an error that says which part is missing. It is found once, from the
    /// joints, the skins and the clips, and is baked with the rig.
    pub fn humanoid(&self) -> Result<Humanoid> {
        let find = || {
            let Self { skeleton, skins, humanoid: roles, .. } = self;
            let is_keyed = |clip: &Clip| {
                skeleton.joint_ids().any(|joint| clip.channels(joint) != ChannelSet::default())
            };
            let keyed = self.clips().iter().filter(|clip| is_keyed(clip));
            let clips = keyed.map(|clip| &**clip as &dyn Motion).collect();
            Humanoid::find(&Evidence { skeleton, skins, clips, roles, hints: &self.body.hints })
        };
        self.body.found.get_or_init(find).clone()
    }

    /// The legs of any creature: a humanoid's left and right, or else the paired chains that reach
    /// the ground in the rest pose. Empty if it has none.
    pub fn legs(&self) -> Vec<Limb> {
        let by_shape = |_| {
            by_shape::legs(&Survey::new(&self.skeleton, &self.skins, &Stance::rest(&self.skeleton)))
        };
        self.humanoid().map_or_else(by_shape, |body| body.legs.into())
    }
}

impl SourceRig {
    /// Detects the human body, as [`Rig::humanoid`] does. It does so anew each time.
    pub fn body(&self) -> Result<Humanoid> {
        let Self { skeleton, skins, humanoid: roles, body_hints: hints, .. } = self;
        hints.check(skeleton)?;
        skins.iter().try_for_each(|skin| skin.check(skeleton))?;
        self.clips.iter().try_for_each(|clip| clip.check(skeleton))?;
        let is_keyed =
            |clip: &&SourceClip| clip.tracks.iter().any(|t| !matches!(t, Track::Morph(..)));
        let clips = self.clips.iter().filter(is_keyed).map(|clip| clip as &dyn Motion).collect();
        Humanoid::find(&Evidence { skeleton, skins, clips, roles, hints })
    }
}

impl Motion for Clip {
    fn locals(&self, skeleton: &Skeleton, share: f64) -> Vec<Transform> {
        skeleton
            .joint_ids()
            .map(|joint| self.sample_joint(joint, self.duration() * share))
            .collect()
    }
}

impl Motion for SourceClip {
    fn locals(&self, skeleton: &Skeleton, share: f64) -> Vec<Transform> {
        let mut locals: Vec<Transform> = skeleton.joints().iter().map(|joint| joint.rest).collect();
        let time = self.duration * share;
        for track in &self.tracks {
            match track {
                Track::Translation(j, keys) => locals[j.index()].translation = keys.sample(time),
                Track::Rotation(j, keys) => locals[j.index()].rotation = keys.sample(time),
                Track::Scale(j, keys) => locals[j.index()].scale = keys.sample(time),
                Track::Morph(..) => {}
            }
        }
        locals
    }
}
