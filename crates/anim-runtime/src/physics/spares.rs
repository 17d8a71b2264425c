//! Memory that a restore uses again, so that a steady rollback allocates nothing.

use std::sync::Arc;

use anim_physics::{PhysicsPose, Ragdoll, RagdollRig};

use super::{Blend, Physical};

/// The parts of one character, with a ragdoll for each rig. It keeps no more, or what updates make
/// between restores would pile up here.
#[derive(Debug, Default)]
pub(super) struct Spares {
    /// Without its parts.
    pub physical: Option<Box<Physical>>,
    pub pose: Option<PhysicsPose>,
    pub fading_pose: Option<PhysicsPose>,
    pub blend: Option<Box<Blend>>,
    ragdolls: Vec<Ragdoll>,
}

impl Spares {
    /// Takes apart what a row held.
    pub fn recycle(&mut self, mut old: Box<Physical>) {
        self.pose = old.pose.take().or(self.pose.take());
        self.fading_pose = old.fade.take().map(|fade| fade.pose).or(self.fading_pose.take());
        self.blend = old.blend.take().or(self.blend.take());
        if let Some(ragdoll) = old.ragdoll.take() {
            self.take_ragdoll(ragdoll.rig());
            self.ragdolls.push(ragdoll);
        }
        self.physical = Some(old);
    }

    pub fn take_ragdoll(&mut self, rig: &Arc<RagdollRig>) -> Option<Ragdoll> {
        let is_of_rig = |ragdoll: &Ragdoll| ragdoll.rig().fingerprint() == rig.fingerprint();
        self.ragdolls.iter().position(is_of_rig).map(|index| self.ragdolls.swap_remove(index))
    }
}
