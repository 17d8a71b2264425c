//! One pose's difference from a reference, added to another.

use anim_core::Result;

use crate::bake::baked;
use crate::decide::{Base, Context, NodeIndex, Share, Step};
use crate::expr::Scalar;
use crate::instructions::{Run, Visit};
use crate::link::Linker;
use crate::program::MaskIndex;
use crate::tape::{Amount, Make, Operand};

baked! {
    pub struct Add {
        pub base: NodeIndex,
        pub layer: NodeIndex,
        pub reference: Option<NodeIndex>,
        pub weight: Scalar,
        pub mask: Option<MaskIndex>,
        pub adds_angles: bool,
    }
}

impl Run for Add {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        l.graph.needs.euler |= self.adds_angles;
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let (base, weight) = (cx.update(self.base, step), self.weight.get(cx.values) as f32);
        if weight == 0.0 {
            [Some(self.layer), self.reference]
                .into_iter()
                .flatten()
                .for_each(|input| cx.idle(input, step));
            return base;
        }
        let layer = cx.update(self.layer, &step.shared(Share::layer(weight.abs().min(1.0), 0.0)));
        let reference =
            self.reference.map_or(Operand::Rest, |node| cx.update(node, &step.scaled(0.0)));
        let (inputs, amount) = ([base, layer, reference], Amount { weight, mask: self.mask });
        cx.tape.make(if self.adds_angles {
            Make::AddAngles(inputs, amount)
        } else {
            Make::Add(inputs, amount)
        })
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.base, base, 1.0);
    }
}
