//! What a host reads after an update.

use anim_core::{BonePose, Result};
use anim_program::{Activity, CurveId, Ownership, ParamId, Placement, RootMotion};

use super::Crowd;
use crate::block::Control;
use crate::{CharacterEvent, CharacterId, CharacterNotice};

impl Crowd {
    /// The last update's events, by slot, and for each character in the order that its graph met them.
    pub fn events(&self) -> &[CharacterEvent] {
        &self.reports.events
    }

    /// What the machines and slots did in the last update, in the same order.
    pub fn notices(&self) -> &[CharacterNotice] {
        &self.reports.notices
    }

    /// Whether a character had more than [`anim_program::limits::MAX_EVENTS`] in the last update.
    pub fn has_dropped_events(&self) -> bool {
        self.reports.has_dropped_events
    }

    /// How far a character's clips took it in the last update.
    #[inline]
    pub fn root_motion(&self, id: CharacterId) -> Result<RootMotion> {
        self.find(id).map(|(block, row)| self.blocks[block].motions[row])
    }

    /// Where a character is.
    #[inline]
    pub fn placement(&self, id: CharacterId) -> Result<Placement> {
        self.find(id).map(|(block, row)| self.blocks[block].placements[row])
    }

    /// A character's clock, in seconds.
    pub fn time(&self, id: CharacterId) -> Result<f64> {
        self.words(id).map(|words| self.graph().clock(words))
    }

    /// A parameter as it was last set, before any smoothing.
    pub fn parameter(&self, id: CharacterId, parameter: ParamId) -> Result<&[f64]> {
        self.graph().parameter(self.words(id)?, parameter)
    }

    /// A curve's value in the last update; 0 if no clip or state that played has it.
    #[inline]
    pub fn curve(&self, id: CharacterId, curve: CurveId) -> Result<f64> {
        self.graph().curve(self.words(id)?, curve)
    }

    /// Whether a character is paused.
    pub fn is_paused(&self, id: CharacterId) -> Result<bool> {
        self.read_control(id).map(|control| control.is_paused)
    }

    /// A character's speed.
    pub fn speed(&self, id: CharacterId) -> Result<f64> {
        self.read_control(id).map(|control| control.speed)
    }

    /// Makes `pose` a character's pose in the last update or, before any, the pose that it starts
    /// in. It is worked out again, so for many characters ask the update for [`crate::Outputs`].
    pub fn read_pose(&self, id: CharacterId, pose: &mut BonePose) -> Result<()> {
        let (block, row) = self.find(id)?;
        self.graph().skeleton().check_same(pose.skeleton(), "the pose")?;
        self.pipeline.with_worker(|worker| {
            worker.replay(&self.pipeline.stages, (&self.blocks[block], row), None, pose)
        });
        Ok(())
    }

    /// Makes `pose` the one that a node gave in the last update, for debugging. `node` is its id, as
    /// in [`anim_program::Graph::node_name`]. Gives false, and leaves `pose`, if it had no part then.
    pub fn read_node_pose(&self, id: CharacterId, node: &str, pose: &mut BonePose) -> Result<bool> {
        let (block, row) = self.find(id).map(|(block, row)| (&self.blocks[block], row))?;
        self.graph().skeleton().check_same(pose.skeleton(), "the pose")?;
        self.graph().find_node(node)?;
        let ((words, buffers), placement) = (block.states.row(row), &block.placements[row]);
        Ok(self.pipeline.with_worker(|worker| {
            worker.use_clips_of(block, row);
            worker.evaluator.replay(words, placement);
            worker.evaluator.pose_at(node, buffers, placement, pose)
        }))
    }

    /// Whether an IK node reached its target in the last update, or `None` if it had no weight.
    /// `node` is from [`anim_program::Graph::find_node`]. The pose is worked out again for it.
    pub fn has_reached(&self, id: CharacterId, node: u32) -> Result<Option<bool>> {
        let (block, row) = self.find(id).map(|(block, row)| (&self.blocks[block], row))?;
        self.graph().check_solver(node)?;
        let ((words, buffers), placement) = (block.states.row(row), &block.placements[row]);
        Ok(self.pipeline.with_worker(|worker| {
            worker.use_clips_of(block, row);
            worker.evaluator.replay(words, placement);
            worker.evaluator.has_reached(node, buffers, placement, worker.tile.spare())
        }))
    }

    /// The channels of a character's pose which the graph sets.
    pub fn ownership(&self, id: CharacterId) -> Result<Ownership> {
        let (block, row) = self.find(id)?;
        let (block, (words, buffers)) = (&self.blocks[block], self.blocks[block].states.row(row));
        Ok(self.pipeline.with_worker(|worker| {
            worker.use_clips_of(block, row);
            worker.evaluator.replay(words, &block.placements[row]);
            worker.evaluator.ownership(buffers)
        }))
    }

    /// Lays a character's pose over the host's: channels that the graph does not set stay as they are.
    pub fn overlay_pose(&self, id: CharacterId, pose: &mut BonePose) -> Result<()> {
        let mut own = BonePose::rest(self.graph().skeleton());
        self.read_pose(id, &mut own)?;
        self.ownership(id)?.overlay(&own, pose)
    }

    /// A character's active states and clips, with their weights.
    pub fn activity(&self, id: CharacterId) -> Result<Activity> {
        let (words, placement) = (self.words(id)?, self.placement(id)?);
        let (block, row) = self.find(id)?;
        Ok(self.pipeline.with_worker(|worker| {
            worker.use_clips_of(&self.blocks[block], row);
            worker.evaluator.activity(words, &placement)
        }))
    }

    #[inline]
    fn words(&self, id: CharacterId) -> Result<&[f64]> {
        self.find(id).map(|(block, row)| self.blocks[block].states.row(row).0)
    }

    fn read_control(&self, id: CharacterId) -> Result<Control> {
        self.find(id).map(|(block, row)| self.blocks[block].controls[row])
    }
}
