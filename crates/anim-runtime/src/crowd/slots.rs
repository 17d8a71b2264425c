//! The clips that a host plays into slots.

use anim_core::Result;
use anim_program::code::SlotOrder;
use anim_program::{EventId, Shot, ShotId, SlotId};

use super::Crowd;
use crate::CharacterId;

impl Crowd {
    /// Plays a clip in a slot, fading from whatever plays there. If the slot is in a state that is
    /// not active in the next update, it is interrupted at once.
    pub fn play(&mut self, id: CharacterId, slot: SlotId, shot: &Shot) -> Result<()> {
        self.play_shot(id, slot, shot).map(drop)
    }

    /// Like [`Crowd::play`], and gives the handle under which [`Crowd::notices`] tells of its end.
    pub fn play_shot(&mut self, id: CharacterId, slot: SlotId, shot: &Shot) -> Result<ShotId> {
        self.order_slot(id, slot, SlotOrder::Play(shot))
    }

    /// Fades out whatever plays in a slot, over `fade_out` seconds.
    pub fn stop(&mut self, id: CharacterId, slot: SlotId, fade_out: f64) -> Result<()> {
        self.order_slot(id, slot, SlotOrder::Stop(fade_out)).map(drop)
    }

    /// Moves whatever plays in a slot to a section, and blends for `fade` seconds. A section is any
    /// event or span of the clip. Events in between do not fire.
    pub fn jump_to_section(
        &mut self,
        id: CharacterId,
        slot: SlotId,
        section: EventId,
        fade: f64,
    ) -> Result<()> {
        self.order_slot(id, slot, SlotOrder::Jump(section, fade)).map(drop)
    }

    /// Loops a span of whatever plays in a slot, once it is reached. With `None` it plays on.
    pub fn loop_section(
        &mut self,
        id: CharacterId,
        slot: SlotId,
        section: Option<EventId>,
    ) -> Result<()> {
        self.order_slot(id, slot, SlotOrder::Repeat(section)).map(drop)
    }

    /// An error unless `order_slot` would take it, so that a batch can fail before it changes anything.
    #[doc(hidden)]
    pub fn check_slot_order(
        &self,
        id: CharacterId,
        slot: SlotId,
        order: SlotOrder<'_>,
    ) -> Result<()> {
        let (block, row) = self.find(id)?;
        self.graph_of(id)?.check_slot_order(self.blocks[block].states.row(row).1, slot, order)
    }

    #[doc(hidden)]
    pub fn order_slot(
        &mut self,
        id: CharacterId,
        slot: SlotId,
        order: SlotOrder<'_>,
    ) -> Result<ShotId> {
        let (block, row) = self.find(id).map(|(block, row)| (&mut self.blocks[block], row))?;
        let graph = block.packs.graph(row).unwrap_or(&self.pipeline.graph);
        graph.order_slot(block.states.row_mut(row), &self.pipeline.buffers, slot, order)
    }
}
