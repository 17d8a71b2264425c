//! `chain_ik`: a tail, a tentacle or a crane.

use std::f64::consts::PI;

use anim_core::Result;
use anim_ik::limits::MAX_ITERATIONS;
use anim_ik::{Chain, JointLimit};
use indexmap::IndexMap;

use super::{Solver, aim, vector, with};
use crate::compile::Compiler;
use crate::decide::NodeIndex;
use crate::def::{Checker, Produces, definition};
use crate::nodes::Define;
use crate::{Space, Value, VectorValue};

definition! {
    /// Bends every joint from `root` to `tip` so that the tip is on a target.
    ChainIk {
        /// A pose in any space.
        input: String,
        /// In metres.
        target: VectorValue,
        /// The first joint that turns.
        root: String,
        /// The joint that goes to the target. It does not turn.
        tip: String,
    } optional {
        /// Of `target`. Default `character`, or `global` if the input is.
        space: Space,
        /// Clamped to 0..1. Default 1.
        weight: Value,
        /// By joint. The others turn freely.
        limits: IndexMap<String, ChainLimit>,
        /// The most passes that a solve takes. Default 64.
        iterations: u32,
    }
}

definition! {
    /// How far a joint may turn from its rest rotation, in radians: a hinge if it has an `axis`,
    /// and else a cone.
    ChainLimit {} optional {
        /// The furthest that a cone's bone leans. Default π.
        swing: f64,
        /// The furthest that it turns about itself, either way. Default π.
        twist: f64,
        /// A hinge's axis, in the rest pose's model space.
        axis: [f64; 3],
        /// The least angle about it, by the right-hand rule. Default -π.
        min: f64,
        /// The greatest. Default π.
        max: f64,
    }
}

impl Define for ChainIk {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        aim!(self).check(c)?;
        c.name("root", &self.root)?;
        c.name("tip", &self.tip)?;
        c.number("iterations", self.iterations.map(f64::from), 1.0..=MAX_ITERATIONS.into())?;
        for (joint, limit) in self.limits.iter().flatten() {
            let is_one_kind = match limit.axis {
                Some(_) => limit.swing.or(limit.twist).is_none(),
                None => limit.min.or(limit.max).is_none(),
            };
            let message = "give `swing` and `twist`, or else `axis`, `min` and `max`";
            c.require(is_one_kind, &format!("limits.{joint}"), message)?;
        }
        Ok(())
    }

    fn produces(&self) -> Produces {
        Produces::AsInput
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let (root, tip) = (c.joint("root", &self.root)?, c.joint("tip", &self.tip)?);
        let chain = Chain::new(c.graph.skeleton(), root, tip).map_err(|e| c.at("tip", e))?;
        let mut chain = with(c, chain, ("iterations", self.iterations), Chain::with_iterations)?;
        for (name, limit) in self.limits.iter().flatten() {
            let field = format!("limits.{name}");
            let limited = chain.with_limit(c.joint(&field, name)?, limit.to_solver());
            chain = limited.map_err(|e| c.at(&field, e))?;
        }
        aim!(self).compile(c, Solver::Chain(chain)).map(|solve| c.emit(solve))
    }
}

impl ChainLimit {
    fn to_solver(&self) -> JointLimit {
        let [swing, twist, max] =
            [self.swing, self.twist, self.max].map(|angle| angle.unwrap_or(PI) as f32);
        match vector(self.axis) {
            Some(axis) => JointLimit::Hinge { axis, min: self.min.unwrap_or(-PI) as f32, max },
            None => JointLimit::Cone { swing, twist },
        }
    }
}
