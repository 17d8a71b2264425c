//! The IK nodes. Each binds a solver of `anim-ik` to the rig, and all compile to one instruction.

mod chain;
mod easing;
mod limb;
mod look_at;
mod tile;

use anim_core::glam::{DVec3, DVec4, Quat, Vec3};
use anim_core::limits::MAX_MAGNITUDE;
use anim_core::{BonePose, ChannelSet, Result};
use anim_ik::Target;

pub use self::chain::{ChainIk, ChainLimit};
use self::easing::Eased;
pub use self::limb::{HumanLimb, Reach, TwoBoneIk};
pub use self::look_at::LookAt;
pub(crate) use self::tile::TileSolves;
use super::{Run, Visit};
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::def::{Checker, Expect};
use crate::expr::Scalar;
use crate::pose::{Operand, Ownership, Workbench};
use crate::{ParameterType, Placement, Space, Value, VectorValue};

/// The fields that every IK node has.
struct Aim<'a> {
    input: &'a str,
    target: &'a VectorValue,
    weight: Option<&'a Value>,
    space: Option<Space>,
}

macro_rules! aim {
    ($node:expr) => {
        super::Aim {
            input: &$node.input,
            target: &$node.target,
            weight: $node.weight.as_ref(),
            space: $node.space,
        }
    };
}
use aim;

impl Aim<'_> {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("input", self.input, Expect::AnyPose)?;
        c.vector("target", Some(self.target), ParameterType::Vector)?;
        c.value("weight", self.weight)?;
        let message = "a target is in `character` or `global` space";
        c.require(self.space != Some(Space::Bone), "space", message)
    }

    fn compile(&self, c: &mut Compiler<'_>, solver: Solver) -> Result<Solve> {
        Ok(Solve {
            input: c.input(self.input)?,
            solver,
            target: c.vector(Some(self.target), [0.0; 3])?,
            weight: c.scalar(self.weight, 1.0)?,
            is_global: self.space.unwrap_or(c.space(self.input)) == Space::Global,
            pole: None,
            rotation: None,
            eased: None,
            index: c.next_index(),
        })
    }
}

enum Solver {
    TwoBone(anim_ik::TwoBone),
    LookAt(anim_ik::LookAt),
    Chain(anim_ik::Chain),
}

impl Solver {
    fn solve(&self, pose: &mut BonePose, target: Target) {
        match self {
            Self::TwoBone(solver) => solver.solve_unchecked(pose, target),
            Self::LookAt(solver) => solver.solve_unchecked(pose, target),
            Self::Chain(solver) => solver.solve_unchecked(pose, target),
        };
    }
}

/// It records the target and the weight, and then the pole and the rotation if it has them.
pub(crate) struct Solve {
    input: NodeIndex,
    solver: Solver,
    target: [Scalar; 3],
    weight: Scalar,
    is_global: bool,
    pole: Option<[Scalar; 3]>,
    rotation: Option<[Scalar; 4]>,
    eased: Option<Eased>,
    index: NodeIndex,
}

impl Run for Solve {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let (pose, values) = (cx.update(self.input, step), cx.values);
        if self.eased.is_none() && !cx.ops.is_recording() {
            return pose;
        }
        let [x, y, z] = &self.target;
        let mut point = DVec3::new(x.get(values), y.get(values), z.get(values));
        let mut weight = self.weight.get(values).clamp(0.0, 1.0);
        if let Some(eased) = &self.eased {
            (point, weight) = eased.advance(cx, step, point, weight);
        }
        if weight <= 0.0 {
            return pose;
        }
        if let Some(activity) = cx.activity.as_deref_mut().filter(|_| !cx.ops.is_muted) {
            let Placement { position, rotation, scale } = *cx.placement;
            let placed = position + rotation.as_dquat() * point * f64::from(scale);
            activity.targets.push(if self.is_global { point } else { placed });
        }
        if self.pole.is_none() && self.rotation.is_none() {
            return cx.ops.modify(pose, self.index, &[point.x, point.y, point.z, weight]);
        }
        let mut arguments = [0.0; Self::ARGUMENTS];
        arguments[..4].copy_from_slice(&[point.x, point.y, point.z, weight]);
        let extras = self.pole.iter().flatten().chain(self.rotation.iter().flatten());
        let mut count = 4;
        for scalar in extras {
            arguments[count] = scalar.get(values);
            count += 1;
        }
        cx.ops.modify(pose, self.index, &arguments[..count])
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }

    fn modify(&self, pose: &mut BonePose, arguments: &[f64], bench: &mut Workbench) {
        self.solver.solve(pose, self.target(arguments, &bench.placement));
    }

    fn own(&self, channels: &mut Ownership) {
        let mut turn = |joint: anim_core::JointId| {
            channels.joints[joint.index()] |= ChannelSet::ROTATION;
        };
        match &self.solver {
            Solver::LookAt(solver) => solver.joints().for_each(turn),
            Solver::Chain(solver) => solver.joints().for_each(turn),
            Solver::TwoBone(solver) => {
                let (limb, is_loose) = (solver.limb(), solver.has_loose_end());
                let end = (is_loose || self.rotation.is_some()).then_some(limb.end);
                [limb.upper, limb.lower].into_iter().chain(end).for_each(&mut turn);
                if is_loose {
                    channels.joints[limb.end.index()] |= ChannelSet::TRANSLATION;
                }
            }
        }
    }
}

impl Solve {
    const ARGUMENTS: usize = 11;

    /// What was recorded, in character space and within the solvers' ranges.
    #[inline]
    fn target(&self, arguments: &[f64], placement: &Placement) -> Target {
        let point = |at: usize| {
            let given = DVec3::from_slice(&arguments[at..]);
            let point =
                if self.is_global { placement.to_character(given) } else { given.as_vec3() };
            match point.abs().max_element() {
                size if size <= MAX_MAGNITUDE => point,
                _ => point.normalize_or(Vec3::Z) * (0.5 * MAX_MAGNITUDE),
            }
        };
        let mut target = Target::new(point(0)).with_weight(arguments[3] as f32);
        target.pole = self.pole.as_ref().map(|_| point(4));
        if self.rotation.is_some() {
            let given = DVec4::from_slice(&arguments[arguments.len() - 4..]).try_normalize();
            let turn = if self.is_global { placement.rotation.conjugate() } else { Quat::IDENTITY };
            target.rotation =
                given.map(|given| (turn * Quat::from_vec4(given.as_vec4())).normalize());
        }
        target
    }
}

/// Applies a solver's setting if its field is there. An error names the field.
fn with<S, T>(
    c: &Compiler<'_>,
    solver: S,
    (field, value): (&str, Option<T>),
    apply: impl FnOnce(S, T) -> Result<S>,
) -> Result<S> {
    match value {
        Some(value) => apply(solver, value).map_err(|e| c.at(field, e)),
        None => Ok(solver),
    }
}

fn vector(numbers: Option<[f64; 3]>) -> Option<Vec3> {
    numbers.map(|numbers| DVec3::from(numbers).as_vec3())
}
