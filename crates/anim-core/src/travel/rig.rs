//! Splits the travel off the clips of a rig.

use std::sync::Arc;

use super::{Split, Trunk, guess};
use crate::lanes::FloatMode;
use crate::source::SourceRig;
use crate::{Clip, JointId, Rig};

impl Rig {
    /// The joint that most root motion comes from: the topmost that carries any clip's
    /// [travel](Clip::travel). It is the hips or above them, and on other creatures above what
    /// carries the skin. `None` if no clip travels, and none has keys to move such a joint.
    pub fn motion_root(&self) -> Option<JointId> {
        let travels = self.clips.iter().filter_map(|clip| clip.travel());
        let carriers = travels.filter(|travel| travel.travels).map(|travel| travel.joint);
        carriers.min_by_key(|&joint| self.skeleton.joint(joint).depth).or_else(|| {
            let split = self.clips.iter().find_map(|clip| clip.split.as_ref())?;
            self.topmost_keyed(&split.trunk)
        })
    }

    /// The same rig with the travel split off each clip that still lacks it.
    pub(crate) fn with_travel(self) -> Self {
        let mut clips = self.clips.clone();
        self.split_travel(&mut clips);
        Self { clips, ..self }
    }

    /// Splits the travel off each of these clips of the rig's skeleton that still lacks it.
    pub(crate) fn split_travel(&self, clips: &mut [Arc<Clip>]) {
        if clips.iter().all(|clip| clip.split.is_some()) {
            return;
        }
        let _mode = FloatMode::standard();
        let translates = |joint| {
            self.clips.iter().chain(&*clips).any(|clip| clip.moving_channels(joint).translation())
        };
        let humanoid = self.humanoid().ok();
        let (skins, meshes) = (&self.skins, &self.meshes);
        let trunk = Trunk::find(&self.skeleton, humanoid.as_ref(), skins, meshes, translates);
        let usual = self.topmost_keyed(&trunk).unwrap_or(trunk.joints[0]);
        let trunk = Arc::new(trunk);
        for clip in clips.iter_mut().filter(|clip| clip.split.is_none()) {
            let travel = guess::travel(clip, &trunk, usual);
            Arc::make_mut(clip).split = Some(Split::new(Arc::clone(&trunk), travel));
        }
    }

    /// The same rig with every clip's travel split off again, after its body has changed.
    pub(crate) fn with_new_travel(mut self) -> Self {
        self.clips.iter_mut().for_each(|clip| Arc::make_mut(clip).split = None);
        self.with_travel()
    }

    /// The topmost joint of the trunk whose translation moves in any clip, or else has keys in any.
    fn topmost_keyed(&self, trunk: &Trunk) -> Option<JointId> {
        let topmost = |test: fn(&Clip, JointId) -> bool| {
            let mut joints = trunk.joints.iter().copied();
            joints.find(|&joint| self.clips.iter().any(|clip| test(clip, joint)))
        };
        topmost(|clip, joint| clip.moving_channels(joint).translation())
            .or_else(|| topmost(|clip, joint| clip.channels(joint).translation()))
    }
}

impl SourceRig {
    /// The joints that can carry a clip's travel, from the top down to the hips.
    #[doc(hidden)]
    pub fn trunk(&self) -> Vec<JointId> {
        let humanoid = self.body().ok();
        Trunk::find(&self.skeleton, humanoid.as_ref(), &self.skins, &[], |_| true).joints
    }
}
