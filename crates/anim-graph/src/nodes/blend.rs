//! `blend`: one pose moved towards another.

use anim_core::Result;

use super::mask::unwrap_mask;
use super::sync::synced;
use super::{Define, Run, Visit};
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Share, Step};
use crate::def::{Checker, Expect, Produces, definition};
use crate::expr::Scalar;
use crate::pose::{Amount, Make, Operand};
use crate::{Space, SyncMode, Value};

definition! {
    /// `base` moved towards `input`. Rotations blend in the space that both are in.
    Blend {
        /// The pose at weight 0.
        base: String,
        /// The pose at weight 1. If it is a `mask` node, that mask scales the weight by joint.
        input: String,
    } optional {
        /// Clamped to 0..1. Default 1.
        weight: Value,
        /// A parameter in place of `weight`.
        #[serde(rename = "weightParameter")]
        weight_parameter: String,
        /// Keeps the clips below in step. Version 2.
        sync: SyncMode,
    }
}

impl Define for Blend {
    const VERSION_2_FIELDS: &[&str] = &["sync"];

    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("base", &self.base, Expect::AnyPose)?;
        c.input("input", &self.input, Expect::AnyPose)?;
        c.value("weight", self.weight.as_ref())?;
        c.parameter("weightParameter", self.weight_parameter.as_ref(), "")
    }

    fn produces(&self) -> Produces {
        Produces::AsInput
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let weight =
            c.scalar_or_named(self.weight.as_ref(), self.weight_parameter.as_ref(), 1.0)?;
        let (input, mask) = unwrap_mask(c, &self.input)?;
        let space = c.space(&self.base);
        synced(c, self.sync, |c| match weight.constant() {
            Some(..=0.0) => c.input(&self.base),
            Some(1.0..) if mask.is_none() => c.input(input),
            _ => {
                let inputs = [c.input(&self.base)?, c.input(input)?];
                let cover = Cover::new(c, mask, space, mask.is_some());
                Ok(c.emit(Lerp { inputs, weight, cover }))
            }
        })
    }
}

/// How a second pose goes over a first.
#[derive(Clone, Copy)]
pub(super) struct Cover {
    mask: Option<u32>,
    /// The mask's weight at the root joint.
    motion: f32,
    is_in_character: bool,
    /// Whether the first pose alone sets the pace and a state's progress.
    is_overlay: bool,
}

impl Cover {
    pub fn new(c: &Compiler<'_>, mask: Option<u32>, space: Space, is_overlay: bool) -> Self {
        Self {
            mask,
            motion: c.motion_share(mask),
            is_in_character: space != Space::Bone,
            is_overlay,
        }
    }

    /// Updates `base`, and lays what `over` plays on it by `weight`, which is above 0.
    #[inline]
    pub fn apply(
        &self,
        cx: &mut Context<'_>,
        step: &Step,
        base: NodeIndex,
        weight: f32,
        over: impl FnOnce(&mut Context<'_>, &Step) -> Operand,
    ) -> Operand {
        let (left, motion) =
            (if self.mask.is_some() { 1.0 } else { 1.0 - weight }, weight * self.motion);
        let progress = if self.is_overlay { 0.0 } else { weight };
        let under = step.shared(Share {
            weight: left,
            events: left,
            motion: 1.0 - motion,
            progress: 1.0 - progress,
        });
        let above = step.shared(Share { progress, ..Share::layer(weight, motion) });
        if left == 0.0 {
            if self.is_overlay {
                cx.without_pose(|cx| cx.update(base, &under));
            } else {
                cx.idle(base, step);
            }
            return over(cx, &above);
        }
        let (poses, amount) =
            ([cx.update(base, &under), over(cx, &above)], Amount { weight, mask: self.mask });
        cx.ops.make(if self.is_in_character {
            Make::BlendInCharacter(poses, amount)
        } else {
            Make::Blend(poses, amount)
        })
    }
}

pub(crate) struct Lerp {
    pub(super) inputs: [NodeIndex; 2],
    pub(super) weight: Scalar,
    pub(super) cover: Cover,
}

impl Run for Lerp {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let ([base, input], weight) =
            (self.inputs, self.weight.get(cx.values).clamp(0.0, 1.0) as f32);
        if weight == 0.0 {
            cx.idle(input, step);
            return cx.update(base, step);
        }
        self.cover.apply(cx, step, base, weight, |cx, step| cx.update(input, step))
    }

    fn leaders(&self, cx: &Context<'_>, base: Base, visit: Visit<'_>) {
        let weight =
            if self.cover.is_overlay { 0.0 } else { self.weight.get(cx.values).clamp(0.0, 1.0) };
        visit(self.inputs[0], base, 1.0 - weight);
        visit(self.inputs[1], base, weight);
    }
}
