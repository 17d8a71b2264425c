//! Under Kltyton's rules, blend spaces pass every rotation through a quaternion, even with one entry in play.
//! That shows only in a sum of Euler angles above them.

use crate::bake::baked;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::instructions::{Run, Visit};
use crate::tape::{Change, Operand};

baked! {
    pub struct WrapAngles {
        pub input: NodeIndex,
    }
}

impl Run for WrapAngles {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let pose = cx.update(self.input, step);
        cx.tape.change(pose, Change::WrapAngles)
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }
}
