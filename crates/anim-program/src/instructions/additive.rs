//! One pose's difference from a reference, added to another.

use anim_core::Result;

use super::{Run, Visit};
use crate::bake::baked;
use crate::decide::{Base, Context, NodeIndex, Share, Step};
use crate::expr::Scalar;
use crate::link::Linker;
use crate::program::MaskIndex;
use crate::tape::{Amount, Make, Operand};

baked! {
    /// How a layer is added to a base.
    pub struct Addition {
        pub reference: Option<NodeIndex>,
        pub mask: Option<MaskIndex>,
        pub adds_angles: bool,
    }
}

impl Addition {
    pub(crate) fn link(&self, l: &mut Linker<'_>) {
        l.graph.needs.euler |= self.adds_angles;
    }

    /// Updates `base`, and adds what `layer` plays to it by `weight`, which is not 0.
    #[inline]
    pub(crate) fn apply(
        &self,
        cx: &mut Context<'_>,
        step: &Step,
        base: NodeIndex,
        weight: f32,
        layer: impl FnOnce(&mut Context<'_>, &Step) -> Operand,
    ) -> Operand {
        let base = cx.update(base, step);
        let layer = layer(cx, &step.shared(Share::layer(weight.abs().min(1.0), 0.0)));
        let reference =
            self.reference.map_or(Operand::Rest, |node| cx.update(node, &step.scaled(0.0)));
        let (inputs, amount) = ([base, layer, reference], Amount { weight, mask: self.mask });
        cx.tape.make(if self.adds_angles {
            Make::AddAngles(inputs, amount)
        } else {
            Make::Add(inputs, amount)
        })
    }

    /// Lets the reference keep time while nothing is added.
    #[inline]
    pub(crate) fn idle(&self, cx: &mut Context<'_>, step: &Step) {
        self.reference.into_iter().for_each(|node| cx.idle(node, step));
    }
}

baked! {
    pub struct Add {
        pub base: NodeIndex,
        pub layer: NodeIndex,
        pub weight: Scalar,
        pub addition: Addition,
    }
}

impl Run for Add {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        self.addition.link(l);
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let weight = self.weight.get(cx.values) as f32;
        if weight != 0.0 {
            return self
                .addition
                .apply(cx, step, self.base, weight, |cx, step| cx.update(self.layer, step));
        }
        let base = cx.update(self.base, step);
        cx.idle(self.layer, step);
        self.addition.idle(cx, step);
        base
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.base, base, 1.0);
    }
}
