//! `additive`: one pose's difference from a reference, added to another.

use anim_core::Result;

use super::mask::unwrap_mask;
use super::{Define, Run, Visit};
use crate::Value;
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Share, Step};
use crate::def::{Checker, Expect, definition};
use crate::expr::Scalar;
use crate::pose::{Amount, Make, Operand};

definition! {
    /// `base` plus the difference from `reference` to `additive`, in each joint's own frame.
    Additive {
        /// The pose that is added to.
        base: String,
        /// The layer. If it is a `mask` node, that mask scales the weight by joint.
        additive: String,
    } optional {
        /// Not clamped. Default 1.
        weight: Value,
        /// A parameter in place of `weight`.
        #[serde(rename = "weightParameter")]
        weight_parameter: String,
        /// The node whose pose adds nothing. By default the rest pose. Version 2.
        reference: String,
    }
}

impl Define for Additive {
    const VERSION_2_FIELDS: &[&str] = &["reference"];

    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("base", &self.base, Expect::Bone)?;
        c.input("additive", &self.additive, Expect::Bone)?;
        self.reference.iter().try_for_each(|id| c.input("reference", id, Expect::Bone))?;
        c.value("weight", self.weight.as_ref())?;
        c.parameter("weightParameter", self.weight_parameter.as_ref(), "")
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let weight =
            c.scalar_or_named(self.weight.as_ref(), self.weight_parameter.as_ref(), 1.0)?;
        let (layer, mask) = unwrap_mask(c, &self.additive)?;
        Add::compile(c, [&self.base, layer], self.reference.as_deref(), weight, mask)
    }
}

pub(crate) struct Add {
    base: NodeIndex,
    layer: NodeIndex,
    reference: Option<NodeIndex>,
    weight: Scalar,
    mask: Option<u32>,
}

impl Add {
    pub(super) fn compile(
        c: &mut Compiler<'_>,
        [base, layer]: [&str; 2],
        reference: Option<&str>,
        weight: Scalar,
        mask: Option<u32>,
    ) -> Result<NodeIndex> {
        let base = c.input(base)?;
        if weight.constant() == Some(0.0) {
            return Ok(base);
        }
        let was_additive = std::mem::replace(&mut c.setting.is_additive, true);
        let (layer, reference) = (c.input(layer)?, reference.map(|id| c.input(id)).transpose()?);
        c.setting.is_additive = was_additive;
        Ok(c.emit(Self { base, layer, reference, weight, mask }))
    }
}

impl Run for Add {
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
        cx.ops.make(Make::Add([base, layer, reference], Amount { weight, mask: self.mask }))
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.base, base, 1.0);
    }
}
