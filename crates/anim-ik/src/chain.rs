//! Long chains, by cyclic coordinate descent (Wang and Chen, 1991), with joint limits.

use std::sync::Arc;

use anim_core::glam::{Quat, Vec3};
use anim_core::{BonePose, JointId, Result, Skeleton, ensure, error, rotation};
use arrayvec::ArrayVec;

use crate::geometry::{Local, Path, Poses, Quaternion, Real, Vector};
use crate::joint_limit::{Range, Shape};
use crate::limits::{MAX_CHAIN, MAX_ITERATIONS};
use crate::{JointLimit, Outcome, Target};

/// The curl, in radians over the whole chain, that takes it off a line which has the target on it.
const CURL: f32 = 0.8;
/// How far past its own best angle each joint turns; under 2, or the passes would diverge.
const OVERSHOOT: f32 = 1.5;

#[derive(Clone, Debug)]
struct Link {
    joint: JointId,
    /// Towards the next joint, in its own frame.
    bone: Vec3,
    range: Range,
}

/// Bends every joint from a root to a tip so that the tip lands on a target: a tail, a tentacle or
/// a crane. It starts from the animated pose and keeps no state.
#[derive(Clone, Debug)]
pub struct Chain {
    skeleton: Arc<Skeleton>,
    above: Path,
    links: Box<[Link]>,
    tip: JointId,
    iterations: u32,
}

impl Chain {
    /// The most passes that a solve takes by default. It stops when the tip is on the target.
    pub const DEFAULT_ITERATIONS: u32 = 64;

    /// A chain without limits. The tip itself does not turn.
    pub fn new(skeleton: &Arc<Skeleton>, root: JointId, tip: JointId) -> Result<Self> {
        let name = |id: JointId| skeleton.joint_at(id.index()).map(|id| &skeleton.joint(id).name);
        let (root_name, tip_name) = (name(root)?, name(tip)?);
        let between = Path::between(skeleton, root, tip).ok_or_else(|| {
            error!(InvalidArgument, "joint {tip_name:?} is not below joint {root_name:?}")
        })?;
        let count = between.len() + 2;
        ensure!(
            count <= MAX_CHAIN,
            LimitExceeded,
            "{count} joints in a chain; the limit is {MAX_CHAIN}"
        );
        let joints = [&[root], &between[..], &[tip]].concat();
        let link = |pair: &[JointId]| {
            let (joint, bone) = (pair[0], skeleton.joint(pair[1]).rest.translation);
            Range::new(skeleton, joint, bone, JointLimit::Free).map(|range| Link {
                joint,
                bone,
                range,
            })
        };
        Ok(Self {
            skeleton: Arc::clone(skeleton),
            above: Path::above(skeleton, root),
            links: joints.windows(2).map(link).collect::<Result<_>>()?,
            tip,
            iterations: Self::DEFAULT_ITERATIONS,
        })
    }

    /// Sets the limit of one of [`Chain::joints`].
    pub fn with_limit(mut self, joint: JointId, limit: JointLimit) -> Result<Self> {
        let name = &self.skeleton.joint(self.skeleton.joint_at(joint.index())?).name;
        let link = self.links.iter_mut().find(|link| link.joint == joint);
        let link =
            link.ok_or_else(|| error!(NotFound, "the chain does not turn joint {name:?}"))?;
        link.range = Range::new(&self.skeleton, joint, link.bone, limit)?;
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

    /// The joints that it turns, from the root down.
    pub fn joints(&self) -> impl Iterator<Item = JointId> + '_ {
        self.links.iter().map(|link| link.joint)
    }

    /// Solves in place. The weight blends each joint's rotation.
    pub fn solve(&self, pose: &mut BonePose, target: Target) -> Result<Outcome> {
        self.skeleton.check_same(pose.skeleton(), "the pose")?;
        Ok(self.solve_unchecked(pose, target.checked()?))
    }

    /// [`Chain::solve`] for a caller that made the pose and the target itself.
    #[doc(hidden)]
    pub fn solve_unchecked(&self, pose: &mut BonePose, target: Target) -> Outcome {
        let Target { position, weight, .. } = target;
        let down = |point, &joint| pose.local(joint).point_from_parent(point);
        let goal = self.above.iter().fold(Vector::from(position), down);
        if weight == 0.0 || !goal.is_finite() {
            return Outcome { reached: false };
        }
        let mut locals: ArrayVec<Local, MAX_CHAIN> =
            self.joints().map(|id| pose.local(id)).collect();
        let tip = pose.local(self.tip).translation;
        let length = length_of(&locals, tip);
        let gap = |locals: &[Local]| (end_of(locals, tip) - goal).length();

        if gap(&locals) > 1e-4 * length {
            self.curl_if_in_line(&mut locals, tip, goal, length);
        }
        for pass in 0..self.iterations {
            // Small first steps share the bend among the joints, where full ones would curl the
            // tip. Later ones overshoot, which converges far sooner on a nearly straight chain.
            let ramp = locals.len().min(self.iterations as usize / 2 + 1) as f32;
            let most = if pass + 1 == self.iterations { 1.0 } else { OVERSHOOT };
            let share = ((pass + 1) as f32 / ramp).at_most(most);
            if (self.pass(&mut locals, tip, goal, share) - goal).length() <= 1e-4 * length {
                break;
            }
        }
        for (joint, local) in self.joints().zip(&locals) {
            if local.rotation.is_finite() {
                let blended = rotation::nlerp(pose.rotation(joint), local.rotation.into(), weight);
                pose.set_rotation(joint, blended);
            }
        }
        Outcome { reached: weight == 1.0 && gap(&locals) <= 1e-3 * length }
    }

    /// Turns each joint from the tip up, in its parent's frame. Returns where the tip is then.
    fn pass(&self, locals: &mut [Local], mut tip: Vector, goal: Vector, share: f32) -> Vector {
        let step = |goal: &mut Vector, local: &Local| {
            Some(std::mem::replace(goal, local.point_from_parent(*goal)))
        };
        let goals: ArrayVec<Vector, MAX_CHAIN> = locals.iter().scan(goal, step).collect();
        for ((link, local), goal) in self.links.iter().zip(locals).zip(goals).rev() {
            let (mut from, mut to) = (local.direction(tip), goal - local.translation);
            if let Shape::Hinge { axis, .. } = link.range.shape {
                (from, to) = (from.across(axis.into()), to.across(axis.into()));
            }
            let from = from.normalize_or(to.normalize_or(link.range.bone.into()));
            let turn = Quaternion::arc(from, to.normalize_or(from)).part(share);
            if turn.is_finite() {
                local.rotation = link.range.clamp(turn * local.rotation);
            }
            tip = local.point(tip);
        }
        tip
    }

    /// No joint of a straight chain gains by turning towards a target on its own line.
    fn curl_if_in_line(&self, locals: &mut [Local], tip: Vector, goal: Vector, length: f32) {
        let root = locals[0].translation;
        let (span, goal) = (end_of(locals, tip) - root, goal - root);
        let line = span.normalize_or(span);
        let is_in_line = goal.across(line).length() < 1e-2 * length;
        if !(is_in_line && span.length() > 0.999 * length && goal.length() < span.length()) {
            return;
        }
        let (mut axis, angle) = (line.perpendicular(), CURL / locals.len() as f32);
        for (link, local) in self.links.iter().zip(locals) {
            let about = match link.range.shape {
                Shape::Hinge { axis, min, max } => axis * (min + max).signum(),
                _ => Vec3::from(axis).normalize_or(Vec3::X),
            };
            axis = local.direction_from_parent(axis);
            local.rotation = link
                .range
                .clamp(Quaternion::from(Quat::from_axis_angle(about, angle)) * local.rotation);
        }
    }
}

fn end_of(locals: &[Local], tip: Vector) -> Vector {
    locals.iter().rev().fold(tip, |point, local| local.point(point))
}

/// In the frame of the root's parent; under non-uniform scale, roughly.
fn length_of(locals: &[Local], tip: Vector) -> f32 {
    let add = |(length, bone): (f32, Vector), local: &Local| {
        let stretch = local.scale.length() / 3.0_f32.sqrt();
        (length * stretch + bone.times(local.scale).length(), local.translation)
    };
    locals.iter().rev().fold((0.0, tip), add).0
}
