//! The poses that a crowd and any physics engine hand each other.

use anim_core::glam::Affine3;
use anim_core::lanes::FloatMode;
use anim_core::{BonePose, Result, ensure};
use anim_physics::{Frame, PhysicsPose};

use super::{Blend, Fade, Physical};
use crate::{CharacterId, Crowd};

impl Crowd {
    /// Makes `pose` what a character showed in the last update or, before any, the rest pose.
    /// Start a ragdoll's bodies from it.
    pub fn read_displayed_pose(&self, id: CharacterId, pose: &mut BonePose) -> Result<()> {
        let (block, row) = self.find(id)?;
        self.read_pose(id, pose)?;
        if !self.graph().has_run(self.blocks[block].states.row(row).0) {
            pose.reset();
        }
        Ok(())
    }

    /// Like [`Crowd::read_displayed_pose`], but from before the physics blend. Aim motors at it.
    pub fn read_animated_pose(&self, id: CharacterId, pose: &mut BonePose) -> Result<()> {
        let (block, row) = self.find(id)?;
        let blend = self.blocks[block].physics.get(row).and_then(|row| row.blend.as_ref());
        let Some(blend) = blend else { return self.read_displayed_pose(id, pose) };
        self.graph().skeleton().check_same(pose.skeleton(), "the pose")?;
        let _mode = FloatMode::standard();
        blend.animated(self.options.simd, pose);
        Ok(())
    }

    /// Sets one model matrix and one weight per joint, which every update blends in, after foot
    /// placement, until they are cleared. [`PhysicsPose::blend_into`] has the rules. A paused
    /// character keeps what it shows.
    pub fn set_physics_pose(
        &mut self,
        id: CharacterId,
        model: &[Affine3],
        weights: &[f32],
    ) -> Result<()> {
        self.change_physics_pose(id, |pose| pose.set_matrices(model, weights))
    }

    /// Like [`Crowd::set_physics_pose`], from positions and rotations in model space.
    pub fn set_physics_frames(
        &mut self,
        id: CharacterId,
        frames: &[Frame],
        weights: &[f32],
    ) -> Result<()> {
        self.change_physics_pose(id, |pose| pose.set_frames(frames, weights))
    }

    /// [`Crowd::set_physics_pose`] for each of these characters, one's joints after another's.
    pub fn set_physics_poses(
        &mut self,
        ids: &[CharacterId],
        model: &[Affine3],
        weights: &[f32],
    ) -> Result<()> {
        let skeleton = self.graph().skeleton();
        let (count, joints) = (ids.len(), skeleton.joint_count());
        ensure!(
            model.len() == count * joints && weights.len() == model.len(),
            InvalidArgument,
            "{count} characters of {joints} joints are given {} transforms and {} weights",
            model.len(),
            weights.len()
        );
        let rows = model.chunks(joints.max(1)).zip(weights.chunks(joints.max(1)));
        for (index, (&id, (model, weights))) in ids.iter().zip(rows.clone()).enumerate() {
            self.find(id)
                .and_then(|_| PhysicsPose::check_matrices(skeleton, model, weights))
                .map_err(|e| e.at(format_args!("entry {index}")))?;
        }
        let mut entries = ids.iter().zip(rows);
        entries.try_for_each(|(&id, (model, weights))| self.set_physics_pose(id, model, weights))
    }

    /// Blends back to the animation over half a second or, if the next update begins a transition,
    /// as that does.
    pub fn clear_physics_pose(&mut self, id: CharacterId) -> Result<()> {
        self.clear_physics_pose_over(id, Fade::USUAL)
    }

    /// Like [`Crowd::clear_physics_pose`], over this many seconds of the character's own time. With
    /// 0 it goes back at once, also from a blend that is under way, as a respawn needs.
    pub fn clear_physics_pose_over(&mut self, id: CharacterId, seconds: f32) -> Result<()> {
        let (block, row) = self.find(id)?;
        ensure!(
            seconds >= 0.0 && seconds.is_finite(),
            InvalidArgument,
            "a physics pose cannot be cleared over {seconds} s"
        );
        if let Some(physical) = self.blocks[block].physics.get_mut(row) {
            let is_shown =
                !std::mem::take(&mut physical.is_pose_unseen) && physical.blend.is_some();
            match physical.pose.take().filter(|_| is_shown) {
                Some(pose) => physical.fade = Fade::new(pose, seconds),
                None if seconds == 0.0 => physical.fade = None,
                None => {}
            }
        }
        Ok(())
    }

    /// Whether a character has a physics pose from the host.
    pub fn has_physics_pose(&self, id: CharacterId) -> Result<bool> {
        let (block, row) = self.find(id)?;
        Ok(self.blocks[block].physics.get(row).is_some_and(|physical| physical.pose.is_some()))
    }

    /// Whether a transition starts from the pose with physics in it. Default true. Turn it off
    /// while your own motors follow the animation, or the bodies drag their own target.
    pub fn set_physics_history(&mut self, id: CharacterId, feeds_history: bool) -> Result<()> {
        let physical = self.physical(id)?;
        physical.skips_history = !feeds_history;
        if let Some(blend) = &mut physical.blend {
            blend.last.is_history = feeds_history
                && (blend.last.is_history
                    || (physical.pose.is_some() && physical.ragdoll.is_none()));
        }
        Ok(())
    }

    pub(super) fn physical(&mut self, id: CharacterId) -> Result<&mut Physical> {
        let (block, row) = self.find(id)?;
        Ok(self.blocks[block].physics.place(row).get_or_insert_default())
    }

    fn change_physics_pose(
        &mut self,
        id: CharacterId,
        change: impl FnOnce(&mut PhysicsPose) -> Result<()>,
    ) -> Result<()> {
        let (_mode, (block, row)) = (FloatMode::standard(), self.find(id)?);
        match self.blocks[block].physics.get_mut(row).and_then(|row| row.pose.as_mut()) {
            Some(pose) => change(pose)?,
            None => {
                let mut pose = PhysicsPose::new(self.graph().skeleton());
                change(&mut pose)?;
                let physical = self.physical(id)?;
                (physical.pose, physical.is_pose_unseen) = (Some(pose), true);
            }
        }
        let block = &self.blocks[block];
        if block.controls[row].is_paused || !self.graph().has_run(block.states.row(row).0) {
            return Ok(());
        }
        // The first half of an update may have taken it for a character without physics.
        if block.physics.shown(row).is_none() {
            let mut pose = BonePose::rest(self.graph().skeleton());
            self.pipeline.with_worker(|worker| {
                worker.replay(&self.pipeline.stages, (block, row), Some("physics"), &mut pose)
            });
            self.physical(id)?.blend = Some(Blend::new(&pose));
        }
        self.physical(id)?.blend.iter_mut().for_each(|blend| blend.is_waiting = true);
        Ok(())
    }
}
