//! A pose on some joints only.

use crate::bake::baked;
use crate::decide::{Base, Context, NodeIndex, Share, Step};
use crate::instructions::{Run, Visit};
use crate::program::MaskIndex;
use crate::tape::{Amount, Make, Operand};

baked! {
    pub struct Masked {
        pub input: NodeIndex,
        pub mask: MaskIndex,
        /// The mask's weight at the root joint.
        pub motion: f32,
    }
}

impl Run for Masked {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let pose = cx.update(self.input, &step.shared(Share { motion: self.motion, ..Share::ALL }));
        cx.tape
            .make(Make::Blend([Operand::Rest, pose], Amount { weight: 1.0, mask: Some(self.mask) }))
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }
}
