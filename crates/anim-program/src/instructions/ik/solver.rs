//! A solver of `anim-ik`, and the plain settings that it is built from.

use anim_core::glam::Vec3;
use anim_core::{BonePose, JointId, Limb, Result};
use anim_ik::{Chain, JointLimit, LookAt, Target, TwoBone};

use crate::bake::{baked, baked_enum};
use crate::link::Linker;

#[derive(Clone, Debug)]
pub enum SolverSetup {
    TwoBone(TwoBoneSetup),
    LookAt(LookAtSetup),
    Chain(ChainSetup),
}
baked_enum!(SolverSetup { TwoBone(setup), LookAt(setup), Chain(setup) });

baked! {
    pub struct TwoBoneSetup {
        pub joints: [JointId; 3],
        /// Whether the node named a humanoid's limb, and not the joints.
        pub is_human: bool,
        pub bend: Option<Vec3>,
        pub softness: f32,
        pub max_reach: f32,
    }
}

baked! {
    pub struct LookAtSetup {
        /// Each with its share. With none, a humanoid's.
        pub joints: Vec<(JointId, f32)>,
        pub forward: Option<Vec3>,
        pub up: Option<Vec3>,
        pub offset: Option<Vec3>,
        pub max_yaw: f32,
        pub max_pitch: f32,
    }
}

baked! {
    pub struct ChainSetup {
        pub root: JointId,
        pub tip: JointId,
        pub iterations: Option<u32>,
        pub limits: Vec<ChainLimit>,
    }
}

baked! {
    pub struct ChainLimit {
        /// The graph's name for the joint.
        pub name: String,
        pub joint: JointId,
        /// That of a hinge; a cone has none.
        pub axis: Option<Vec3>,
        /// A hinge's least and greatest, or a cone's swing and twist.
        pub angles: [f32; 2],
    }
}

impl ChainLimit {
    pub(super) fn limit(&self) -> JointLimit {
        let [first, second] = self.angles;
        let hinge = self.axis.map(|axis| JointLimit::Hinge { axis, min: first, max: second });
        hinge.unwrap_or(JointLimit::Cone { swing: first, twist: second })
    }
}

#[derive(Clone, Debug)]
pub(super) enum Solver {
    TwoBone(TwoBone),
    LookAt(LookAt),
    Chain(Chain),
}

impl Solver {
    /// Gives whether it reached the target.
    pub fn solve(&self, pose: &mut BonePose, target: Target) -> bool {
        match self {
            Self::TwoBone(solver) => solver.solve_unchecked(pose, target).reached,
            Self::LookAt(solver) => solver.solve_unchecked(pose, target).reached,
            Self::Chain(solver) => solver.solve_unchecked(pose, target).reached,
        }
    }
}

impl SolverSetup {
    /// An error names the node's field.
    pub(super) fn build(&self, l: &Linker<'_>) -> Result<Solver> {
        let skeleton = l.graph.skeleton();
        Ok(match self {
            &Self::TwoBone(TwoBoneSetup {
                joints: [upper, lower, end],
                is_human,
                bend,
                softness,
                max_reach,
            }) => {
                let limb = TwoBone::for_rig(&l.graph.rig, Limb::new(upper, lower, end));
                let limb = limb.map_err(|e| l.at(if is_human { "limb" } else { "joints" }, e))?;
                let limb = with(l, limb, ("bend", bend), TwoBone::with_bend)?;
                Solver::TwoBone(limb.with_softness(softness)?.with_max_reach(max_reach)?)
            }
            Self::LookAt(setup) => {
                let gaze = LookAt::for_rig(&l.graph.rig, &setup.joints, setup.forward, setup.up);
                let gaze =
                    gaze.map_err(|e| l.at("", e))?.with_limits(setup.max_yaw, setup.max_pitch)?;
                Solver::LookAt(with(l, gaze, ("offset", setup.offset), LookAt::with_offset)?)
            }
            Self::Chain(setup) => {
                let chain =
                    Chain::new(skeleton, setup.root, setup.tip).map_err(|e| l.at("tip", e))?;
                let mut chain =
                    with(l, chain, ("iterations", setup.iterations), Chain::with_iterations)?;
                for limit in &setup.limits {
                    let place = |e| l.at(&format!("limits.{}", limit.name), e);
                    chain = chain.with_limit(limit.joint, limit.limit()).map_err(place)?;
                }
                Solver::Chain(chain)
            }
        })
    }
}

/// Applies a solver's setting if its field is there. An error names the field.
fn with<S, T>(
    l: &Linker<'_>,
    solver: S,
    (field, value): (&str, Option<T>),
    apply: impl FnOnce(S, T) -> Result<S>,
) -> Result<S> {
    match value {
        Some(value) => apply(solver, value).map_err(|e| l.at(field, e)),
        None => Ok(solver),
    }
}
