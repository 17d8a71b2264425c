//! A character's state machines: where they are, sending them elsewhere, and why they do what they do.

use anim_core::Result;
use anim_program::eval::Buffer;
use anim_program::{MachineId, MachineStatus, StateId, TakenTransition, TransitionCheck};

use super::Crowd;
use crate::CharacterId;

impl Crowd {
    /// Where a machine is, as of the last update; `None` before that, and while the state around
    /// it is not current. It allocates nothing.
    #[inline]
    pub fn machine_status(
        &self,
        id: CharacterId,
        machine: MachineId,
    ) -> Result<Option<MachineStatus>> {
        self.graph().machine_status(self.state(id)?.0, machine)
    }

    /// Cross-fades to a state in the next update, over `duration` seconds, whatever the transitions
    /// say. The current state starts again. Nothing happens if the machine does not play then.
    pub fn force_state(
        &mut self,
        id: CharacterId,
        machine: MachineId,
        state: StateId,
        duration: f64,
    ) -> Result<()> {
        self.request_state(id, (machine, state), Some(duration))
    }

    /// Goes to a state by the fewest transitions, from the next update on. They keep their blends
    /// and exit times, and their conditions are not read. If none lead there, it fades there at once.
    pub fn travel_to_state(
        &mut self,
        id: CharacterId,
        machine: MachineId,
        state: StateId,
    ) -> Result<()> {
        self.request_state(id, (machine, state), None)
    }

    /// Whether a character records its machines' switches, for [`Crowd::taken_transitions`]. Off
    /// at first. Recording allocates, and turning it off forgets them.
    pub fn set_recording(&mut self, id: CharacterId, is_recording: bool) -> Result<()> {
        let (block, row) = self.find(id)?;
        let buffers = self.blocks[block].states.row_mut(row).1;
        self.pipeline.graph.set_recording(buffers, &self.pipeline.buffers, is_recording);
        Ok(())
    }

    /// A character's switches while it was recording, oldest first, with the values that their
    /// conditions read. The last [`anim_program::limits::MAX_RECORDED_TRANSITIONS`] are kept.
    pub fn taken_transitions(&self, id: CharacterId) -> Result<Vec<TakenTransition>> {
        Ok(self.graph().taken_transitions(self.state(id)?.1))
    }

    /// For each of a machine's transitions, in the order of its definition, whether it is open or
    /// why not, on the values that the last update read. None while the machine does not play.
    pub fn check_transitions(
        &self,
        id: CharacterId,
        machine: MachineId,
    ) -> Result<Vec<TransitionCheck>> {
        self.graph().check_transitions(self.state(id)?, machine)
    }

    fn request_state(
        &mut self,
        id: CharacterId,
        goal: (MachineId, StateId),
        duration: Option<f64>,
    ) -> Result<()> {
        let (block, row) = self.find(id)?;
        let buffers = self.blocks[block].states.row_mut(row).1;
        self.pipeline.graph.request_state(buffers, &self.pipeline.buffers, goal, duration)
    }

    #[inline]
    fn state(&self, id: CharacterId) -> Result<(&[f64], &[Buffer])> {
        self.find(id).map(|(block, row)| self.blocks[block].states.row(row))
    }
}
