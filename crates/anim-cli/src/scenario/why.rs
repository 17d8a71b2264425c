//! What a character's machines and solvers say of their last update.

use anim_core::Result;
use anim_graph::{MachineId, TakenTransition, TransitionCheck, Verdict};
use anim_runtime::{CharacterId, Crowd};

#[derive(Default)]
pub struct Why {
    pub taken: Vec<TakenTransition>,
    /// The transitions that leave the current states, each with its place in its machine.
    pub exits: Vec<(MachineId, usize, TransitionCheck)>,
    /// The IK nodes that had any weight, each with whether it reached its target.
    pub reached: Vec<(String, bool)>,
}

impl Why {
    /// Takes what was recorded, and starts a fresh record.
    pub(super) fn take(crowd: &mut Crowd, id: CharacterId) -> Result<Self> {
        let mut why = Self { taken: crowd.taken_transitions(id)?, ..Self::default() };
        for (machine, _) in crowd.graph().machines() {
            let checks = crowd.check_transitions(id, machine)?.into_iter().enumerate();
            let exits = checks.filter(|(_, check)| check.verdict != Verdict::OtherState);
            why.exits.extend(exits.map(|(index, check)| (machine, index, check)));
        }
        for (node, name) in crowd.graph().solvers() {
            why.reached.extend(crowd.has_reached(id, node)?.map(|has| (name.to_owned(), has)));
        }
        crowd.set_recording(id, false).map(|()| why)
    }
}
