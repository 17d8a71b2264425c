//! Look-at and aim: a turn towards a target, spread over a chain.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use anim_core::glam::Vec3;
use anim_core::{BonePose, Humanoid, JointId, Result, Rig, Skeleton, ensure, error};
use arrayvec::ArrayVec;

use crate::geometry::{Local, Path, Poses, Real, Rotor, Vector};
use crate::limits::MAX_CHAIN;
use crate::target::direction;
use crate::{Outcome, Target};

/// From this far past the yaw limit the turn fades, to nothing straight behind, where a clamp
/// alone would whip the head from one side to the other.
const RELEASE_MARGIN: f32 = 40.0 * PI / 180.0;

/// Points a ray that is fixed to a joint, such as a gaze or a gun's barrel, at a target.
///
/// The turn is yaw and then pitch, measured from the animated ray, so it adds no roll.
#[derive(Clone, Debug)]
pub struct LookAt {
    skeleton: Arc<Skeleton>,
    above: Path,
    /// Every joint from the first to the last, with its share of the turn.
    chain: Box<[(JointId, f32)]>,
    /// In the last joint's frame.
    eye: Vec3,
    forward: Vec3,
    up: Vec3,
    /// The cosine and sine of each limit.
    yaw: [f32; 2],
    pitch: [f32; 2],
    release_cosine: f32,
}

impl LookAt {
    /// The default limit to either side: 70 degrees.
    pub const DEFAULT_YAW: f32 = 70.0 * PI / 180.0;
    /// The default limit up and down: 50 degrees.
    pub const DEFAULT_PITCH: f32 = 50.0 * PI / 180.0;

    /// Each joint lies below the one before, and has a share of the turn; the shares need not sum
    /// to 1. The last joint carries the ray, which by default points along +Z in the rest pose.
    pub fn new(skeleton: &Arc<Skeleton>, joints: &[(JointId, f32)]) -> Result<Self> {
        let mut chain: Vec<(JointId, f32)> = Vec::new();
        let total: f32 = joints.iter().map(|(_, share)| share).sum();
        for &(joint, share) in joints {
            let name = &skeleton.joint(skeleton.joint_at(joint.index())?).name;
            ensure!(share >= 0.0, InvalidArgument, "joint {name:?} has share {share}");
            if let Some(&(top, _)) = chain.last() {
                let between = Path::between(skeleton, top, joint).ok_or_else(|| {
                    let top = &skeleton.joint(top).name;
                    error!(InvalidArgument, "joint {name:?} is not below joint {top:?}")
                })?;
                chain.extend(between.iter().map(|&joint| (joint, 0.0)));
            }
            chain.push((joint, share / total));
        }
        ensure!(!chain.is_empty(), InvalidArgument, "a look-at needs a joint");
        ensure!(total > 0.0 && total.is_finite(), InvalidArgument, "the shares sum to {total}");
        let count = chain.len();
        ensure!(
            count <= MAX_CHAIN,
            LimitExceeded,
            "{count} joints in a chain; the limit is {MAX_CHAIN}"
        );
        let look = Self {
            skeleton: Arc::clone(skeleton),
            above: Path::above(skeleton, chain[0].0),
            chain: chain.into(),
            eye: Vec3::ZERO,
            forward: Vec3::Z,
            up: Vec3::Y,
            yaw: [1.0, 0.0],
            pitch: [1.0, 0.0],
            release_cosine: -1.0,
        };
        look.with_axes(Vec3::Z, Vec3::Y)?.with_limits(Self::DEFAULT_YAW, Self::DEFAULT_PITCH)
    }

    /// A gaze over the top of the spine, the neck and the head.
    pub fn for_head(skeleton: &Arc<Skeleton>, body: &Humanoid) -> Result<Self> {
        let below = body.spine.last().into_iter().chain(body.neck.first()).map(|&id| (id, 0.3));
        let joints: Vec<_> = below.chain([(body.head, 0.4)]).collect();
        Self::new(skeleton, &joints)?.with_axes(body.axes.forward, body.axes.up)
    }

    /// [`LookAt::new`], or without joints [`LookAt::for_head`]. An axis that is not given is the
    /// humanoid's, if the rig is one.
    pub fn for_rig(
        rig: &Rig,
        joints: &[(JointId, f32)],
        forward: Option<Vec3>,
        up: Option<Vec3>,
    ) -> Result<Self> {
        let (skeleton, body) = (rig.skeleton(), rig.humanoid());
        let usual =
            body.as_ref().map_or([Vec3::Z, Vec3::Y], |body| [body.axes.forward, body.axes.up]);
        let look = if joints.is_empty() {
            Self::for_head(skeleton, &body?)
        } else {
            Self::new(skeleton, joints)
        };
        look?.with_axes(forward.unwrap_or(usual[0]), up.unwrap_or(usual[1]))
    }

    /// Sets the ray's direction and the axis of yaw, as they are in the rest pose's model space.
    pub fn with_axes(self, forward: Vec3, up: Vec3) -> Result<Self> {
        let (forward, up) = (direction("forward", forward)?, direction("up", up)?);
        let is_apart = forward.cross(up).length() > 1e-3;
        ensure!(is_apart, InvalidArgument, "forward {forward} and up {up} are parallel");
        let local = |axis: Vec3| self.to_last(axis).normalize_or(axis);
        Ok(Self { forward: local(forward), up: local(up), ..self })
    }

    /// Sets where the ray starts: metres from the last joint, in the rest pose's model space.
    pub fn with_offset(self, offset: Vec3) -> Result<Self> {
        ensure!(offset.is_finite(), InvalidArgument, "the offset is {offset}");
        Ok(Self { eye: self.to_last(offset), ..self })
    }

    /// Sets the furthest turn to either side, up to π, and up or down, up to π/2, in radians.
    pub fn with_limits(self, yaw: f32, pitch: f32) -> Result<Self> {
        for (name, angle) in [("yaw", yaw), ("pitch", pitch)] {
            ensure!(angle >= 0.0, InvalidArgument, "the {name} limit is {angle} rad");
        }
        let pair = |angle: f32| [libm::cosf(angle), libm::sinf(angle)];
        let release_cosine = libm::cosf((yaw + RELEASE_MARGIN).at_most(PI));
        let (yaw, pitch) = (pair(yaw.at_most(PI)), pair(pitch.at_most(FRAC_PI_2)));
        Ok(Self { yaw, pitch, release_cosine, ..self })
    }

    /// The joints that it may turn.
    pub fn joints(&self) -> impl Iterator<Item = JointId> + '_ {
        self.chain.iter().map(|&(joint, _)| joint)
    }

    /// Solves in place. A target on the ray's start leaves the pose as it is.
    pub fn solve(&self, pose: &mut BonePose, target: Target) -> Result<Outcome> {
        self.skeleton.check_same(pose.skeleton(), "the pose")?;
        let Target { position, weight, .. } = target.checked()?;
        if weight == 0.0 {
            return Ok(Outcome { reached: false });
        }
        // The target comes down and the ray goes up, to the frame of the chain's parent. That is
        // exact under any scale, and needs no matrix.
        let down = |point, &joint| pose.local(joint).point_from_parent(point);
        let goal = self.above.iter().fold(Vector::from(position), down);
        let locals: ArrayVec<Local, MAX_CHAIN> = self.joints().map(|id| pose.local(id)).collect();
        let [mut eye, mut forward, mut up] = [self.eye, self.forward, self.up].map(Vector::from);
        for local in locals.iter().rev() {
            (eye, forward, up) = (local.point(eye), local.direction(forward), local.direction(up));
        }
        let (forward, distance) = (forward.unit_or(forward), (goal - eye).length());
        let up = up.across(forward).unit_or(up);
        let (turn, release, reached) = self.limit((goal - eye) * (1.0 / distance), forward, up);
        let weight = weight * release;
        let mut turn = if weight < 1.0 { turn.part(weight) } else { turn };
        let mut goal = eye + turn.apply(forward) * distance;
        if !(goal.is_finite() && distance > 1e-6 * eye.length()) {
            return Ok(Outcome { reached: false });
        }

        for (index, (&(joint, share), mut local)) in self.chain.iter().zip(locals).enumerate() {
            if share > 0.0 {
                local.rotation = turn.part(share) * local.rotation;
            }
            if index + 1 == self.chain.len() {
                local.rotation = self.close_gap(&local, goal, weight);
            } else {
                goal = local.point_from_parent(goal);
                turn = turn.seen_from(local.with_signs(local.rotation));
            }
            if local.rotation.is_finite() {
                pose.set_rotation(joint, local.rotation.into());
            }
        }
        Ok(Outcome { reached: reached && weight == 1.0 })
    }

    /// The turn towards a unit vector within the limits, the share of it that applies, and
    /// whether it gets there.
    fn limit(&self, toward: Vector, forward: Vector, up: Vector) -> (Rotor, f32, bool) {
        let left = up.cross(forward);
        let (ahead, aside, rise) = (toward.dot(forward), toward.dot(left), toward.dot(up));
        let level = (ahead * ahead + aside * aside).sqrt();
        let yaw = if level > 1e-6 { [ahead / level, aside / level] } else { [1.0, 0.0] };
        let clamp = |[cosine, sine]: [f32; 2], limit: [f32; 2]| match cosine < limit[0] {
            true => [limit[0], limit[1].copysign(sine)],
            false => [cosine, sine],
        };
        let ([yaw_cos, yaw_sin], [pitch_cos, pitch_sin]) =
            (clamp(yaw, self.yaw), clamp([level, rise], self.pitch));
        let turn = Rotor::about(up, yaw_cos, yaw_sin) * Rotor::about(-left, pitch_cos, pitch_sin);
        let is_released = yaw[0] < self.release_cosine && self.release_cosine > -1.0;
        let release = if is_released { (yaw[0] + 1.0) / (self.release_cosine + 1.0) } else { 1.0 };
        (turn, release.positive_part(), yaw_cos == yaw[0] && pitch_cos == level)
    }

    /// The joints before have moved the ray's start; the last one makes up for that. Its pivot is
    /// as far from the goal as from one point of the ray, and it turns that point onto the goal.
    fn close_gap(&self, last: &Local, goal: Vector, weight: f32) -> Rotor {
        let (eye, forward) = (last.direction(self.eye.into()), last.direction(self.forward.into()));
        let (forward, goal) = (forward.unit_or(forward), goal - last.translation);
        let ahead = eye.dot(forward);
        let depth = (goal.square() - eye.square() + ahead * ahead).positive_part().sqrt();
        let point = (eye + forward * (depth - ahead)).unit_or(forward);
        let turn = Rotor::arc(point, goal.unit_or(point));
        ((if weight < 1.0 { turn.part(weight) } else { turn }) * last.rotation).unit()
    }

    fn to_last(&self, vector: Vec3) -> Vec3 {
        let (last, _) = self.chain[self.chain.len() - 1];
        self.skeleton.joint(last).rest_model.matrix3.inverse() * vector
    }
}
