//! Powered ragdolls on a crowd's characters.

use std::sync::Arc;

use anim_core::{Result, error};
use anim_physics::{Budget, PhysicsPose, Ragdoll, RagdollRig, Tuning};
use anim_program::Placement;

use super::{Column, Fade, Physical};
use crate::block::Block;
use crate::{CharacterId, Crowd};

impl Crowd {
    /// Gives a character a ragdoll, in place of any that it has. Updates then drive it with the
    /// animated pose, move the character where it staggers or falls, and show its bodies. The rig
    /// must have been made for the character's scale.
    pub fn attach_ragdoll(
        &mut self,
        id: CharacterId,
        rig: &Arc<RagdollRig>,
        tuning: Tuning,
    ) -> Result<&mut Ragdoll> {
        let (block, row) = self.find(id)?;
        let seed = self.graph().seed(self.blocks[block].states.row(row).0);
        let ragdoll = Ragdoll::new(rig, tuning, seed.into())?;
        rig.check_scale(self.placement(id)?.scale)?;
        self.add_ragdoll_rig(rig)?;
        Ok(self.physical(id)?.ragdoll.insert(ragdoll))
    }

    /// Takes away any ragdoll that a character has. What its bodies showed blends back to the
    /// animation, as after [`Crowd::clear_physics_pose`].
    pub fn detach_ragdoll(&mut self, id: CharacterId) -> Result<()> {
        let _mode = anim_core::lanes::FloatMode::standard();
        let physical = self.physical(id)?;
        let is_shown =
            |ragdoll: &Ragdoll| ragdoll.display_weight() > 0.0 && physical.blend.is_some();
        if let Some(ragdoll) = physical.ragdoll.take().filter(is_shown) {
            let mut pose = PhysicsPose::new(ragdoll.rig().skeleton());
            ragdoll.write_pose(&mut pose)?;
            physical.fade = Fade::new(pose, Fade::USUAL);
        }
        Ok(())
    }

    /// Lets snapshots with ragdolls of this rig be restored. [`Crowd::attach_ragdoll`] does so too.
    /// A saved ragdoll whose own rig is gone, as after a patch, takes the one that is most like it.
    pub fn add_ragdoll_rig(&mut self, rig: &Arc<RagdollRig>) -> Result<()> {
        self.graph().skeleton().check_same(rig.skeleton(), "the ragdoll")?;
        if self
            .pipeline
            .stages
            .physics
            .rigs
            .iter()
            .all(|known| known.fingerprint() != rig.fingerprint())
        {
            self.pipeline.stages.physics.rigs.push(Arc::clone(rig));
        }
        Ok(())
    }

    /// A character's ragdoll: its state, its commands and its bodies.
    #[inline]
    pub fn ragdoll(&self, id: CharacterId) -> Result<&Ragdoll> {
        let (block, row) = self.find(id)?;
        self.blocks[block].physics.ragdoll(row).ok_or_else(|| no_ragdoll(id))
    }

    /// A character's ragdoll, to hit it, tune it, or tell it where its bodies went.
    #[inline]
    pub fn ragdoll_mut(&mut self, id: CharacterId) -> Result<&mut Ragdoll> {
        let (block, row) = self.find(id)?;
        let physical = self.blocks[block].physics.get_mut(row);
        physical.and_then(|physical| physical.ragdoll.as_mut()).ok_or_else(|| no_ragdoll(id))
    }

    /// Every ragdoll, by slot.
    pub fn ragdolls(&self) -> impl Iterator<Item = (CharacterId, &Ragdoll)> {
        self.blocks.iter().flat_map(|block| {
            let rows = 0..block.physics.0.len();
            rows.filter_map(|row| Some((block.id(row), block.physics.ragdoll(row)?)))
        })
    }

    /// The most ragdolls that have bodies at once; by default there is no limit. Past it a flinch
    /// is dropped and a fall waits, lowest slots first.
    pub fn set_ragdoll_budget(&mut self, max_active: Option<usize>) {
        self.pipeline.stages.physics.budget = max_active;
    }

    /// Lets snapshots name the rig of a ragdoll that came with a character from another crowd.
    pub(crate) fn adopt_ragdoll_rig(&mut self, id: CharacterId) {
        if let Ok(rig) = self.ragdoll(id).map(|ragdoll| Arc::clone(ragdoll.rig())) {
            self.add_ragdoll_rig(&rig).expect("it was copied for having this skeleton");
        }
    }
}

/// Shares out the budget, before an update.
pub(super) fn admit(max_active: usize, blocks: &mut [Block]) {
    let all = blocks.iter().flat_map(|block| block.physics.0.iter().flatten());
    let mut budget = Budget::new(max_active, all.filter_map(|physical| physical.ragdoll.as_ref()));
    for block in blocks {
        let rows = block.physics.0.iter_mut().zip(&block.controls);
        let awake = rows.filter(|(_, control)| !control.is_paused);
        let ragdolls = awake.filter_map(|(physical, _)| physical.as_mut()?.ragdoll.as_mut());
        ragdolls.for_each(|ragdoll| budget.offer(ragdoll));
    }
}

impl Column {
    /// An error if the row has a ragdoll of another size.
    #[inline]
    pub fn check_placement(&self, row: usize, placement: &Placement) -> Result<()> {
        self.get(row).map_or(Ok(()), |physical| physical.check_placement(placement))
    }
}

impl Physical {
    pub(super) fn check_placement(&self, placement: &Placement) -> Result<()> {
        self.ragdoll.iter().try_for_each(|ragdoll| ragdoll.rig().check_scale(placement.scale))
    }
}

#[cold]
fn no_ragdoll(id: CharacterId) -> anim_core::Error {
    error!(WrongState, "character {:#x} has no ragdoll", id.0)
}
