//! One pose moved towards another.

use crate::bake::baked;
use crate::decide::{Base, Context, NodeIndex, Share, Step};
use crate::expr::Scalar;
use crate::instructions::{Run, Visit};
use crate::program::MaskIndex;
use crate::tape::{Amount, Make, Operand};

baked! {
    /// How a second pose goes over a first.
    #[derive(Copy)]
    pub struct Overlay {
        pub mask: Option<MaskIndex>,
        /// The mask's weight at the root joint.
        pub motion: f32,
        pub is_in_character: bool,
        /// Whether the first pose alone sets the pace and a state's progress.
        pub is_layer: bool,
    }
}

impl Overlay {
    /// Updates `base`, and lays what `over` plays on it by `weight`, which is above 0.
    #[inline]
    pub(crate) fn apply(
        &self,
        cx: &mut Context<'_>,
        step: &Step,
        base: NodeIndex,
        weight: f32,
        over: impl FnOnce(&mut Context<'_>, &Step) -> Operand,
    ) -> Operand {
        let (left, motion) =
            (if self.mask.is_some() { 1.0 } else { 1.0 - weight }, weight * self.motion);
        let progress = if self.is_layer { 0.0 } else { weight };
        let under = step.shared(Share {
            weight: left,
            events: left,
            motion: 1.0 - motion,
            progress: 1.0 - progress,
        });
        let above = step.shared(Share { progress, ..Share::layer(weight, motion) });
        if left == 0.0 {
            if self.is_layer {
                cx.without_pose(|cx| cx.update(base, &under));
            } else {
                cx.idle(base, step);
            }
            return over(cx, &above);
        }
        let (poses, amount) =
            ([cx.update(base, &under), over(cx, &above)], Amount { weight, mask: self.mask });
        cx.tape.make(if self.is_in_character {
            Make::BlendInCharacter(poses, amount)
        } else {
            Make::Blend(poses, amount)
        })
    }
}

baked! {
    pub struct Blend {
        pub inputs: [NodeIndex; 2],
        pub weight: Scalar,
        pub overlay: Overlay,
    }
}

impl Run for Blend {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let ([base, input], weight) =
            (self.inputs, self.weight.get(cx.values).clamp(0.0, 1.0) as f32);
        if weight == 0.0 {
            cx.idle(input, step);
            return cx.update(base, step);
        }
        self.overlay.apply(cx, step, base, weight, |cx, step| cx.update(input, step))
    }

    fn leaders(&self, cx: &Context<'_>, base: Base, visit: Visit<'_>) {
        let weight =
            if self.overlay.is_layer { 0.0 } else { self.weight.get(cx.values).clamp(0.0, 1.0) };
        visit(self.inputs[0], base, 1.0 - weight);
        visit(self.inputs[1], base, weight);
    }
}
