//! What a graph tells its host about its machines and its slots.

use anim_core::{ClipId, index_type};

use crate::SlotId;

index_type! {
    /// A `state_machine`, `select` or `random` node. It is that node's number, as in `Graph::node_name`.
    MachineId
}

index_type! {
    /// A state's name in a graph, which the states of that name in all its machines share.
    StateId
}

/// One playing of a clip in one slot of one character. They count up from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShotId(pub u32);

/// Something that a machine or a slot did during an update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is named for its type")]
pub enum Notice {
    /// A state began to play. A machine's comes before those of the machines inside it.
    Entered { machine: MachineId, state: StateId },
    /// A state stopped being the current one; it may still fade out. A machine's comes after those
    /// of the machines inside it.
    Left { machine: MachineId, state: StateId },
    /// A shot has played up to its own fade-out.
    BlendingOut { slot: SlotId, clip: ClipId, shot: ShotId },
    /// It shows no more, after `BlendingOut`. Each shot gives this or `Interrupted`, once.
    Finished { slot: SlotId, clip: ClipId, shot: ShotId },
    /// It was stopped, replaced or despawned before its fade-out, or its slot does not play.
    Interrupted { slot: SlotId, clip: ClipId, shot: ShotId },
}

impl Notice {
    /// Its kind's name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Entered { .. } => "entered",
            Self::Left { .. } => "left",
            Self::BlendingOut { .. } => "blending_out",
            Self::Finished { .. } => "finished",
            Self::Interrupted { .. } => "interrupted",
        }
    }

    /// The state that it is about, if it is a machine's.
    pub fn state(self) -> Option<(MachineId, StateId)> {
        match self {
            Self::Entered { machine, state } | Self::Left { machine, state } => {
                Some((machine, state))
            }
            _ => None,
        }
    }

    /// The shot that it is about, if it is a slot's.
    pub fn shot(self) -> Option<(SlotId, ClipId, ShotId)> {
        match self {
            Self::BlendingOut { slot, clip, shot }
            | Self::Finished { slot, clip, shot }
            | Self::Interrupted { slot, clip, shot } => Some((slot, clip, shot)),
            _ => None,
        }
    }
}
