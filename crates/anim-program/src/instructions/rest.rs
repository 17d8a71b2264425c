//! The rest pose, alone or under the channels that a pose lacks.

use crate::bake::baked;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::instructions::{Run, Visit};
use crate::tape::{Change, Operand};

baked! {
    pub struct Fill {
        pub input: NodeIndex,
    }
}

impl Run for Fill {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let pose = cx.update(self.input, step);
        cx.tape.change(pose, Change::Fill)
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }
}

baked! {
    pub struct Rest {}
}

impl Run for Rest {
    fn update(&self, _: &mut Context<'_>, _: &Step) -> Operand {
        Operand::Rest
    }
}
