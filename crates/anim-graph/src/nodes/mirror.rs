//! `mirror`: swaps left and right, in the pose, the root motion, the events and the curves.

use anim_core::glam::Vec3;
use anim_core::{BonePose, JointId, MorphId, Result};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Define, Run, Visit};
use crate::Value;
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::def::{Checker, Expect, Produces, definition};
use crate::expr::Scalar;
use crate::playback::Twist;
use crate::pose::{Operand, Ownership, Workbench};

/// A level axis of the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Axis {
    /// X.
    X,
    /// Z.
    Z,
}

definition! {
    /// The input with its sides swapped. Joints, morph targets, events and curves pair by name, as
    /// in `hand.L`, `LeftArm` and `foot_r`.
    Mirror {
        /// A pose in any space.
        input: String,
    } optional {
        /// It mirrors while this is not 0. Default true.
        when: Value,
        /// The axis from one side of the body to the other. Default `x`.
        axis: Axis,
        /// Joints that pair although their names do not say so.
        pairs: IndexMap<String, String>,
    }
}

impl Define for Mirror {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("input", &self.input, Expect::AnyPose)?;
        c.value("when", self.when.as_ref())
    }

    fn produces(&self) -> Produces {
        Produces::AsInput
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let when = c.scalar(self.when.as_ref(), 1.0)?;
        if when.constant() == Some(0.0) {
            return c.input(&self.input);
        }
        let pair = |(a, b): (&String, &String)| {
            Ok((c.joint(&format!("pairs.{a}"), a)?, c.joint(&format!("pairs.{a}"), b)?))
        };
        let pairs: Vec<(JointId, JointId)> =
            self.pairs.iter().flatten().map(pair).collect::<Result<_>>()?;
        let normal = if self.axis == Some(Axis::Z) { Vec3::Z } else { Vec3::X };
        let mirror = anim_core::Mirror::new(c.graph.skeleton(), normal, &pairs);
        let input = c.scope(|c| {
            c.setting.is_mirrored ^= when.constant().is_some();
            c.input(&self.input)
        })?;
        Ok(c.emit(Flip { input, when, normal, mirror, index: c.next_index() }))
    }
}

pub(crate) struct Flip {
    input: NodeIndex,
    when: Scalar,
    normal: Vec3,
    mirror: anim_core::Mirror,
    index: NodeIndex,
}

impl Run for Flip {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        if self.when.get(cx.values) == 0.0 {
            return cx.update(self.input, step);
        }
        let warp = cx.notes.warp;
        cx.notes.warp = warp.map(|target| target.reflected(self.normal.as_dvec3()));
        let mirrored = Step { mirrored: !step.mirrored, ..*step };
        let (pose, Twist { travel, yaw }) =
            cx.measure_motion(&mirrored, |cx, step| cx.update(self.input, step));
        cx.notes.warp = warp;
        cx.add_motion(step, Twist { travel: travel.reflect(self.normal.as_dvec3()), yaw: -yaw });
        cx.ops.modify(pose, self.index, &[])
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }

    fn modify(&self, pose: &mut BonePose, _: &[f64], _: &mut Workbench) {
        self.mirror.apply(pose);
    }

    fn own(&self, channels: &mut Ownership) {
        let Ownership { joints, morphs } = channels;
        *joints = (0..joints.len())
            .map(|joint| joints[self.mirror.joint(JointId::new(joint)).index()])
            .collect();
        *morphs = (0..morphs.len())
            .map(|morph| morphs[self.mirror.morph(MorphId::new(morph)).index()])
            .collect();
    }
}
