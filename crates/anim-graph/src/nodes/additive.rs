//! `additive`: one pose's difference from a reference, added to another.

use anim_core::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::mask::unwrap_mask;
use super::{Define, Run, Visit};
use crate::Value;
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Share, Step};
use crate::def::{Checker, Expect, definition};
use crate::expr::Scalar;
use crate::pose::{Amount, Make, Operand};

/// How the rotations of an additive layer go on those of its base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Rotations {
    /// A product, in each joint's own frame.
    Quaternion,
    /// A sum of Euler angles, axis by axis, as Bedrock stacks its clips.
    Euler,
}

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
        /// Default `euler` on a Bedrock rig, and `quaternion` on others. Version 2.
        rotations: Rotations,
    }
}

impl Define for Additive {
    const VERSION_2_FIELDS: &[&str] = &["reference", "rotations"];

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
        Add::compile(
            c,
            [&self.base, layer],
            self.reference.as_deref(),
            weight,
            mask,
            self.rotations,
        )
    }
}

pub(crate) struct Add {
    base: NodeIndex,
    layer: NodeIndex,
    reference: Option<NodeIndex>,
    weight: Scalar,
    mask: Option<u32>,
    adds_angles: bool,
}

impl Add {
    pub(super) fn compile(
        c: &mut Compiler<'_>,
        [base, layer]: [&str; 2],
        reference: Option<&str>,
        weight: Scalar,
        mask: Option<u32>,
        rotations: Option<Rotations>,
    ) -> Result<NodeIndex> {
        if weight.constant() == Some(0.0) {
            return c.input(base);
        }
        let adds_angles =
            rotations.map_or(c.graph.skeleton().is_euler(), |rule| rule == Rotations::Euler);
        let outer = c.setting;
        c.graph.uses_euler |= adds_angles;
        c.setting.feeds_angles |= adds_angles;
        let base = c.input(base)?;
        c.setting.is_additive = true;
        let (layer, reference) = (c.input(layer)?, reference.map(|id| c.input(id)).transpose()?);
        c.setting = outer;
        Ok(c.emit(Self { base, layer, reference, weight, mask, adds_angles }))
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
        let (inputs, amount) = ([base, layer, reference], Amount { weight, mask: self.mask });
        cx.ops.make(if self.adds_angles {
            Make::AddAngles(inputs, amount)
        } else {
            Make::Add(inputs, amount)
        })
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.base, base, 1.0);
    }
}
