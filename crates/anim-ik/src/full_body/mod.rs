//! Full-body IK: several targets at once, with joint limits and a pelvis that moves.

mod human;
mod joint;
mod linear;
mod solve;

use std::sync::Arc;

use anim_core::glam::Vec3;
use anim_core::portable::PortableQuat;
use anim_core::{BonePose, JointId, Result, Rig, Skeleton, ensure, error};
use arrayvec::ArrayVec;

use crate::geometry::Path;
use crate::joint_limit::Range;
use crate::limits::{MAX_BODY_JOINTS, MAX_EFFECTORS, MAX_ITERATIONS};
use crate::{JointLimit, Outcome, Target};

/// Turns every joint between a pelvis and some effectors, and moves the pelvis, so that each
/// effector is on its target and each pinned joint stays where it is animated.
///
/// It starts from the animated pose and keeps no state. It changes no bone's length, and takes no
/// joint past its limit, or further past it than the animation has it.
#[derive(Clone, Debug)]
pub struct FullBody {
    skeleton: Arc<Skeleton>,
    above: Path,
    /// The pelvis first, and every joint after its parent.
    links: Vec<Link>,
    /// Those that have targets come before the pins.
    effectors: Vec<Effector>,
    target_count: usize,
    /// Of the longest way from the pelvis to an effector, at rest.
    size: f32,
    iterations: u32,
}

#[derive(Clone, Debug)]
struct Link {
    joint: JointId,
    parent: Option<usize>,
    limit: JointLimit,
    range: Range,
    /// In 0..=1: 1 less its stiffness.
    mobility: f32,
    /// A bit for each effector that it moves.
    moves: u32,
}

#[derive(Clone, Debug)]
struct Effector {
    joint: JointId,
    /// The link that carries it: itself, or the shin of a foot that is not below that.
    link: usize,
    priority: f32,
}

impl FullBody {
    /// The most passes that a solve takes by default. It stops when every target is reached.
    pub const DEFAULT_ITERATIONS: u32 = 48;

    /// A solver with no limits and no pins. Each effector is the pelvis or lies below it.
    pub fn new(skeleton: &Arc<Skeleton>, pelvis: JointId, effectors: &[JointId]) -> Result<Self> {
        let pelvis = skeleton.joint_at(pelvis.index())?;
        ensure!(!effectors.is_empty(), InvalidArgument, "full-body IK needs an effector");
        let mut solver = Self {
            skeleton: Arc::clone(skeleton),
            above: Path::above(skeleton, pelvis),
            links: Vec::new(),
            effectors: Vec::new(),
            target_count: effectors.len(),
            size: 0.0,
            iterations: Self::DEFAULT_ITERATIONS,
        };
        solver.add_link(pelvis, None)?;
        effectors.iter().try_for_each(|&joint| solver.add_effector(joint, joint))?;
        Ok(solver)
    }

    /// A solver whose feet stay planted, but for those that are effectors. A humanoid gets a human's
    /// limits and stiffness, and with no `effectors` its left and right hand.
    pub fn for_rig(rig: &Rig, effectors: &[JointId]) -> Result<Self> {
        let (skeleton, body) = (rig.skeleton(), rig.humanoid());
        let effectors = match effectors {
            [] => body.clone()?.arms.map(|arm| arm.end).into(),
            given => {
                given.iter().map(|id| skeleton.joint_at(id.index())).collect::<Result<Vec<_>>>()?
            }
        };
        let legs = rig.legs();
        let carries_all = |joint: &JointId| {
            let mut all = legs.iter().map(|leg| &leg.upper).chain(&effectors);
            all.all(|below| skeleton.subtree(*joint).contains(&below.index()))
        };
        let first = legs.first().map_or(effectors[0], |leg| leg.upper);
        let hips = body.as_ref().ok().map(|body| body.hips);
        let pelvis = hips.into_iter().chain(skeleton.ancestors(first)).find(carries_all);
        let pelvis = pelvis.ok_or_else(|| {
            error!(NotFound, "no joint of {skeleton} carries its legs and the effectors")
        })?;
        let mut solver = Self::new(skeleton, pelvis, &effectors)?;
        for leg in &legs {
            if !effectors.iter().any(|it| skeleton.subtree(leg.upper).contains(&it.index())) {
                let is_attached = skeleton.subtree(leg.lower).contains(&leg.end.index());
                solver.add_effector(leg.end, if is_attached { leg.end } else { leg.lower })?;
            }
        }
        match body {
            Ok(body) => human::equip(solver, rig, &body),
            Err(_) => Ok(solver),
        }
    }

    /// Keeps a joint at the place and rotation that the animation gives it, before any target.
    pub fn with_pin(mut self, joint: JointId) -> Result<Self> {
        self.add_effector(joint, joint).map(|()| self)
    }

    /// Lets go of every pin, as for a body that hangs from its hands.
    #[must_use]
    pub fn without_pins(mut self) -> Self {
        self.effectors.truncate(self.target_count);
        self.links.iter_mut().for_each(|link| link.moves &= (1 << self.target_count) - 1);
        self
    }

    /// Sets the limit of one of [`FullBody::joints`]. A bone points to the middle of its children.
    pub fn with_limit(mut self, joint: JointId, limit: JointLimit) -> Result<Self> {
        let index = self.find(joint)?;
        let range = Range::new(&self.skeleton, joint, bone(&self.skeleton, joint), limit)?;
        (self.links[index].limit, self.links[index].range) = (limit, range);
        Ok(self)
    }

    /// Sets how much one of [`FullBody::joints`] leaves the work to others, in 0..=1. At 1 it keeps
    /// its animation. Default: 0.
    pub fn with_stiffness(mut self, joint: JointId, stiffness: f32) -> Result<Self> {
        let index = self.find(joint)?;
        ensure!(
            (0.0..=1.0).contains(&stiffness),
            InvalidArgument,
            "stiffness {stiffness} is outside 0 to 1"
        );
        self.links[index].mobility = 1.0 - stiffness;
        Ok(self)
    }

    /// Sets how much an effector counts where not all can reach, in 0.01..=100. Default: 1.
    pub fn with_priority(mut self, effector: usize, priority: f32) -> Result<Self> {
        let count = self.target_count;
        ensure!(effector < count, NotFound, "there is no effector #{effector} among {count}");
        ensure!(
            (0.01..=100.0).contains(&priority),
            InvalidArgument,
            "priority {priority} is outside 0.01 to 100"
        );
        self.effectors[effector].priority = priority;
        Ok(self)
    }

    /// Sets the most passes that a solve takes.
    pub fn with_iterations(self, iterations: u32) -> Result<Self> {
        ensure!(
            (1..=MAX_ITERATIONS).contains(&iterations),
            LimitExceeded,
            "{iterations} iterations; give 1 to {MAX_ITERATIONS}"
        );
        Ok(Self { iterations, ..self })
    }

    /// The joints that it turns. The first is the pelvis, which it moves too.
    pub fn joints(&self) -> impl Iterator<Item = JointId> + '_ {
        self.links.iter().map(|link| link.joint)
    }

    /// The pinned feet that are not below their shins, and that it moves back to their places.
    #[doc(hidden)]
    pub fn loose_joints(&self) -> impl Iterator<Item = JointId> + '_ {
        let loose = self.effectors.iter().filter(|it| self.links[it.link].joint != it.joint);
        loose.map(|effector| effector.joint)
    }

    /// The joints that have targets, in the order of those.
    pub fn effectors(&self) -> impl ExactSizeIterator<Item = JointId> + '_ {
        self.effectors[..self.target_count].iter().map(|effector| effector.joint)
    }

    /// The limit of one of [`FullBody::joints`].
    pub fn limit(&self, joint: JointId) -> Result<JointLimit> {
        self.find(joint).map(|index| self.links[index].limit)
    }

    /// Solves in place, with a target for each effector; their poles are not used. It has reached
    /// when every target of some weight is met, and every pin holds.
    pub fn solve(&self, pose: &mut BonePose, targets: &[Target]) -> Result<Outcome> {
        self.skeleton.check_same(pose.skeleton(), "the pose")?;
        let (found, needed) = (targets.len(), self.target_count);
        ensure!(found == needed, InvalidArgument, "{found} targets for {needed} effectors");
        let checked = targets.iter().enumerate().map(|(index, target)| {
            target.checked().map_err(|e| e.at(format_args!("target #{index}")))
        });
        let targets = checked.collect::<Result<ArrayVec<_, MAX_EFFECTORS>>>()?;
        let _mode = anim_core::lanes::FloatMode::standard();
        Ok(self.solve_unchecked(pose, &targets))
    }

    /// [`FullBody::solve`] for a caller that made the pose and the targets itself.
    #[doc(hidden)]
    pub fn solve_unchecked(&self, pose: &mut BonePose, targets: &[Target]) -> Outcome {
        Outcome { reached: solve::run(self, pose, targets) }
    }

    fn find(&self, joint: JointId) -> Result<usize> {
        let name = &self.skeleton.joint(self.skeleton.joint_at(joint.index())?).name;
        let index = self.links.iter().position(|link| link.joint == joint);
        index.ok_or_else(|| error!(NotFound, "full-body IK does not turn joint {name:?}"))
    }

    fn add_link(&mut self, joint: JointId, parent: Option<usize>) -> Result<usize> {
        let limit = MAX_BODY_JOINTS;
        ensure!(
            self.links.len() < limit,
            LimitExceeded,
            "over {limit} joints lead to the effectors"
        );
        let range =
            Range::new(&self.skeleton, joint, bone(&self.skeleton, joint), JointLimit::Free)?;
        self.links.push(Link {
            joint,
            parent,
            limit: JointLimit::Free,
            range,
            mobility: 1.0,
            moves: 0,
        });
        Ok(self.links.len() - 1)
    }

    fn add_effector(&mut self, joint: JointId, carrier: JointId) -> Result<()> {
        let (skeleton, pelvis) = (Arc::clone(&self.skeleton), self.links[0].joint);
        let name = &skeleton.joint(skeleton.joint_at(joint.index())?).name;
        let (count, limit) = (self.effectors.len(), MAX_EFFECTORS);
        ensure!(count < limit, LimitExceeded, "over {limit} effectors and pins");
        let is_new = self.effectors.iter().all(|effector| effector.joint != joint);
        ensure!(is_new, InvalidArgument, "joint {name:?} is an effector or a pin twice");
        let mut path = Vec::new();
        if carrier != pelvis {
            let between = Path::between(&skeleton, pelvis, carrier).ok_or_else(|| {
                let pelvis = &skeleton.joint(pelvis).name;
                error!(InvalidArgument, "joint {name:?} is not below joint {pelvis:?}")
            })?;
            path.extend(between.iter().chain([&carrier]));
        }
        let place = |joint: JointId| skeleton.joint(joint).rest_model.translation;
        let (mut link, mut length) = (0, 0.0);
        self.links[0].moves |= 1 << count;
        for next in path {
            length += place(next).distance(place(self.links[link].joint));
            link = self.find(next).or_else(|_| self.add_link(next, Some(link)))?;
            self.links[link].moves |= 1 << count;
        }
        self.size = self.size.max(length).max(0.1 * skeleton.size());
        self.effectors.push(Effector { joint, link, priority: 1.0 });
        Ok(())
    }
}

/// The way that a joint's bone points in its own frame: to its children, or on from its parent.
fn bone(skeleton: &Skeleton, joint: JointId) -> Vec3 {
    let rest = skeleton.joint(joint).rest;
    let children: Vec3 =
        skeleton.children(joint).map(|id| skeleton.joint(id).rest.translation).sum();
    children
        .try_normalize()
        .unwrap_or(rest.rotation.conjugate().rotate(rest.translation) / rest.scale)
}
