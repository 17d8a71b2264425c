//! Full-body IK, which has several targets.

use anim_core::glam::{DVec3, Vec3};
use anim_core::{BonePose, ChannelSet, JointId, Result};
use anim_ik::limits::MAX_EFFECTORS;
use anim_ik::{FullBody, Target};

use super::{ChainLimit, local_point, local_rotation, show_target};
use crate::bake::{Linked, baked};
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::expr::Scalar;
use crate::instructions::{Run, Visit};
use crate::link::Linker;
use crate::tape::{Operand, Ownership, Scratch};

/// The numbers that it records for each effector: the target, the weight, and the rotation or zeros.
const ARGUMENTS: usize = 8;

baked! {
    pub struct SolveBody {
        pub input: NodeIndex,
        pub effectors: Vec<Effector>,
        pub is_global: bool,
        pub plants_feet: bool,
        pub iterations: Option<u32>,
        pub limits: Vec<ChainLimit>,
        pub stiffness: Vec<(JointId, f32)>,
        /// With its node.
        pub linked: Linked<Option<(FullBody, u32)>>,
    }
}

baked! {
    pub struct Effector {
        pub joint: JointId,
        pub target: [Scalar; 3],
        pub weight: Scalar,
        pub rotation: Option<[Scalar; 4]>,
        pub priority: f32,
    }
}

impl Run for SolveBody {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        let joints: Vec<_> = self.effectors.iter().map(|effector| effector.joint).collect();
        let mut solver =
            FullBody::for_rig(&l.graph.rig, &joints).map_err(|e| l.at("targets", e))?;
        anim_core::ensure!(!joints.is_empty(), BadData, "full-body IK has no targets");
        if !self.plants_feet {
            solver = solver.without_pins();
        }
        for (index, effector) in self.effectors.iter().enumerate() {
            solver =
                solver.with_priority(index, effector.priority).map_err(|e| l.at("targets", e))?;
        }
        for limit in &self.limits {
            let place = |e| l.at(&format!("limits.{}", limit.name), e);
            solver = solver.with_limit(limit.joint, limit.limit()).map_err(place)?;
        }
        for &(joint, stiffness) in &self.stiffness {
            solver = solver.with_stiffness(joint, stiffness).map_err(|e| l.at("stiffness", e))?;
        }
        let iterations = self.iterations.unwrap_or(FullBody::DEFAULT_ITERATIONS);
        let solver = solver.with_iterations(iterations).map_err(|e| l.at("iterations", e))?;
        *self.linked = Some((solver, l.node()));
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let (pose, values) = (cx.update(self.input, step), cx.values);
        if !cx.tape.is_recording() {
            return pose;
        }
        let (mut all, mut is_wanted) = ([[0.0; ARGUMENTS]; MAX_EFFECTORS], false);
        for (effector, numbers) in self.effectors.iter().zip(&mut all) {
            let scalars = effector
                .target
                .iter()
                .chain([&effector.weight])
                .chain(effector.rotation.iter().flatten());
            numbers
                .iter_mut()
                .zip(scalars)
                .for_each(|(number, scalar)| *number = scalar.get(values));
            numbers[3] = if numbers[3] > 0.0 { numbers[3].min(1.0) } else { 0.0 };
            if numbers[3] > 0.0 {
                is_wanted = true;
                show_target(cx, DVec3::from_slice(numbers), self.is_global);
            }
        }
        if is_wanted {
            cx.tape.modify(pose, all[..self.effectors.len()].as_flattened())
        } else {
            pose
        }
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }

    fn modify(&self, pose: &mut BonePose, arguments: &[f64], scratch: &mut Scratch) {
        let Some((solver, node)) = &*self.linked else { return };
        let placement = self.is_global.then_some(&scratch.placement);
        let mut targets = [Target::new(Vec3::ZERO); MAX_EFFECTORS];
        for (target, numbers) in targets.iter_mut().zip(arguments.chunks(ARGUMENTS)) {
            *target = Target::new(local_point(numbers, placement)).with_weight(numbers[3] as f32);
            target.rotation = local_rotation(&numbers[4..], placement);
        }
        let outcome = solver.solve_unchecked(pose, &targets[..self.effectors.len()]);
        scratch.outcomes.iter_mut().for_each(|all| all.push((*node, outcome.reached)));
    }

    fn own(&self, channels: &mut Ownership) {
        let Some((solver, _)) = &*self.linked else { return };
        let turned = solver.joints().chain(solver.loose_joints());
        turned.for_each(|joint| channels.joints[joint.index()] |= ChannelSet::ROTATION);
        let moved = solver.joints().take(1).chain(solver.loose_joints());
        moved.for_each(|joint| channels.joints[joint.index()] |= ChannelSet::TRANSLATION);
    }
}
