//! Evaluates a stateless node once, however many others use it.

use anim_core::Result;

use super::{Instruction, Run, Visit};
use crate::bake::{Linked, baked};
use crate::decide::{Base, Context, NodeIndex, Share, Step};
use crate::link::Linker;
use crate::tape::Operand;

baked! {
    /// Stands before a node with several users.
    pub struct Shared {
        pub input: NodeIndex,
        /// Its place in a worker's notes.
        pub index: Linked<usize>,
    }
}

/// What is known of a shared node in the current step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SharedUse {
    pose: Option<Operand>,
    /// Whether the register of `pose` is this node's to free.
    owns_register: bool,
    /// Of all its users so far.
    share: Share,
}

impl Run for Shared {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        *self.index = l.graph.needs.shared;
        l.graph.needs.shared += 1;
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let used = &mut cx.notes.shared[*self.index];
        used.share = used.share.plus(step.share);
        if used.pose.is_some() || !cx.tape.is_recording() {
            return used.pose.unwrap_or(Operand::Rest);
        }
        let (pose, owns_register) =
            match cx.update(self.input, &Step { share: Share::default(), ..*step }) {
                Operand::Register(register) => (Operand::Kept(register), true),
                pose => (pose, false),
            };
        let used = &mut cx.notes.shared[*self.index];
        (used.pose, used.owns_register) = (Some(pose), owns_register);
        pose
    }
}

baked! {
    /// A part of the graph whose shared nodes all get one step.
    pub struct Scope {
        pub input: NodeIndex,
        /// A node comes before its users.
        pub shared: Vec<NodeIndex>,
        pub linked: Linked<Vec<Shared>>,
    }
}

impl Run for Scope {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        let shared = self.shared.iter().filter_map(|index| {
            match &l.graph.program.instructions[index.index()] {
                Instruction::Shared(shared) => Some(shared.clone()),
                _ => None,
            }
        });
        *self.linked = shared.collect();
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        self.linked.iter().for_each(|shared| cx.notes.shared[*shared.index] = SharedUse::default());
        let mut result = cx.update(self.input, step);
        let reports = cx.graph.needs.reports || cx.graph.needs.progress || cx.activity.is_some();
        for shared in self.linked.iter().rev() {
            // Only now is its whole share known, so only now can it fire and travel.
            let SharedUse { pose, owns_register, share } = cx.notes.shared[*shared.index];
            if reports && share != Share::default() {
                cx.without_pose(|cx| cx.update(shared.input, &Step { share, ..*step }));
            }
            match pose {
                Some(Operand::Kept(register)) if owns_register && pose == Some(result) => {
                    result = Operand::Register(register)
                }
                Some(Operand::Kept(register)) if owns_register => {
                    cx.tape.discard(Operand::Register(register))
                }
                _ => {}
            }
        }
        result
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }
}
