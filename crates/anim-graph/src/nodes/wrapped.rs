//! Version 1's blend spaces pass every rotation through a quaternion, even with one entry in play.
//! That shows only in a sum of Euler angles above them.

use super::{Run, Visit};
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::pose::{Change, Operand};

pub(crate) struct Wrapped {
    input: NodeIndex,
}

impl Wrapped {
    /// Goes after a blend space where it matters.
    pub(super) fn after(c: &mut Compiler<'_>, input: NodeIndex) -> NodeIndex {
        if c.setting.feeds_angles && c.graph.definition.version == 1 {
            c.emit(Self { input })
        } else {
            input
        }
    }
}

impl Run for Wrapped {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let pose = cx.update(self.input, step);
        cx.ops.change(pose, Change::WrapAngles)
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }
}
