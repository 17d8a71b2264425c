//! Two-bone IK for an arm or a leg.

use std::sync::Arc;

use anim_core::glam::{Quat, Vec3};
use anim_core::{BonePose, JointId, Limb, Result, Skeleton, ensure, error};

use crate::geometry::{Frame, Path, Poses, Real, Rotor, Vector};
use crate::hinge::{Bent, Hinge};
use crate::target::direction;
use crate::{Outcome, Target};

/// Turns an upper and a lower joint so that an end joint lands on a target.
///
/// Twist joints may lie between the three; they ride on their bones. An end that is not below the
/// lower joint, like the foot of a rig that was animated with IK, is moved along as if it were.
#[derive(Clone, Debug)]
pub struct TwoBone {
    skeleton: Arc<Skeleton>,
    pub(crate) limb: Limb,
    above: Path,
    thigh: Path,
    pub(crate) end: End,
    /// Where a straight limb's knee goes, in the frame of the lower joint's parent.
    pub(crate) hint: Vec3,
    softness: f32,
    max_reach: f32,
}

#[derive(Clone, Debug)]
pub(crate) enum End {
    /// Below the lower joint, with these in between.
    Attached(Path),
    /// Elsewhere, under these ancestors.
    Loose(Path),
}

impl TwoBone {
    /// A solver for a limb. When straight, it bends the way that it does at rest or, if it is
    /// straight there too, an upright limb to +Z and a level one to -Z.
    pub fn new(skeleton: &Arc<Skeleton>, limb: Limb) -> Result<Self> {
        let Limb { upper, lower, end, .. } = limb;
        for joint in [upper, lower, end] {
            skeleton.joint_at(joint.index())?;
        }
        let name = |joint: JointId| &skeleton.joint(joint).name;
        let not_below = |bottom, top| {
            error!(InvalidArgument, "joint {:?} is not below joint {:?}", name(bottom), name(top))
        };
        let thigh = Path::between(skeleton, upper, lower).ok_or_else(|| not_below(lower, upper))?;
        let tail = match Path::between(skeleton, lower, end) {
            Some(path) => End::Attached(path),
            None if skeleton.subtree(end).contains(&lower.index()) => {
                return Err(not_below(end, lower));
            }
            None => End::Loose(Path::above(skeleton, end)),
        };
        let [hip, knee, foot] =
            [upper, lower, end].map(|id| skeleton.joint(id).rest_model.translation);
        let line = (foot - hip).normalize_or(Vec3::NEG_Y);
        let offset = (knee - hip).reject_from_normalized(line);
        let usual = if line.y.abs() > 0.9 { Vec3::Z } else { Vec3::NEG_Z };
        let is_bent = offset.length() > 0.01 * hip.distance(foot);
        let (skeleton, above) = (Arc::clone(skeleton), Path::above(skeleton, upper));
        let (hint, softness, max_reach) = (Vec3::Z, 0.0, 1.0);
        Self { skeleton, limb, above, thigh, end: tail, hint, softness, max_reach }
            .with_bend(if is_bent { offset.normalize_or(usual) } else { usual })
    }

    /// Sets the way that the knee or elbow goes when the limb is straight, in the rest pose's
    /// model space.
    pub fn with_bend(self, bend: Vec3) -> Result<Self> {
        let parent = self.thigh.last().unwrap_or(&self.limb.upper);
        let inverse = self.skeleton.joint(*parent).rest_model.matrix3.inverse();
        Ok(Self { hint: (inverse * direction("bend", bend)?).normalize_or(Vec3::Z), ..self })
    }

    /// Sets the share of the limb's length, in 0..=1, over which the end falls behind a receding
    /// target, so that the limb does not snap straight. 0 by default.
    pub fn with_softness(self, softness: f32) -> Result<Self> {
        let is_share = (0.0..=1.0).contains(&softness);
        ensure!(is_share, InvalidArgument, "softness {softness} is outside 0 to 1");
        Ok(Self { softness, ..self })
    }

    /// Sets the share of its length, in 0.05..=1, that the limb stretches to. 1 by default.
    pub fn with_max_reach(self, max_reach: f32) -> Result<Self> {
        let is_share = (0.05..=1.0).contains(&max_reach);
        ensure!(is_share, InvalidArgument, "reach {max_reach} is outside 0.05 to 1");
        Ok(Self { max_reach, ..self })
    }

    /// The joints that it moves.
    pub fn limb(&self) -> Limb {
        self.limb
    }

    /// Solves in place. A limb under a scale of zero is left as it is.
    pub fn solve(&self, pose: &mut BonePose, target: Target) -> Result<Outcome> {
        self.skeleton.check_same(pose.skeleton(), "the pose")?;
        let Target { position, weight, rotation, pole } = target.checked()?;
        if weight == 0.0 {
            return Ok(Outcome { reached: false });
        }
        let parent = Frame::along(0.0, pose, &self.above);
        let hinge = self.hinge(pose, &parent, pose.translation(self.limb.end).into());
        let from_hip = |point: Vec3| parent.point_within(point.into()) - hinge.upper.translation;
        let (goal, span, reach) = (from_hip(position), hinge.span(), hinge.reach());

        // Direction and distance blend apart, or the end would cut a corner through the hip.
        let line = span.unit_or(goal.unit_or(Vec3::NEG_Y.into()));
        let (mut toward, mut distance) = (goal.unit_or(line), self.soften(goal.length(), reach));
        if weight < 1.0 {
            toward = Rotor::arc(line, toward).part(weight).apply(line);
            distance = span.length() + (distance - span.length()) * weight;
        }
        let mut bent = hinge.solve(toward, distance, self.hint);
        if let Some(pole) = pole {
            bent.upper = (swivel(&bent, toward, from_hip(pole)).part(weight) * bent.upper).unit();
        }
        if !(goal.is_finite() && bent.upper.is_finite() && bent.lower.is_finite()) {
            return Ok(Outcome { reached: false });
        }
        pose.set_rotation(self.limb.upper, bent.upper.into());
        pose.set_rotation(self.limb.lower, bent.lower.into());

        if let End::Loose(above) = &self.end {
            let before = hinge.lower_rotation(hinge.upper.rotation, hinge.lower.rotation);
            let turn = hinge.lower_rotation(bent.upper, bent.lower) * before.inverse();
            let place = parent.point(hinge.upper.translation + bent.span);
            carry(pose, above, self.limb.end, place, turn.seen_from(parent.rotation.inverse()));
        }
        if let Some(rotation) = rotation {
            self.turn_end(pose, &parent, rotation, weight);
        }
        Ok(Outcome { reached: (bent.span - goal).length() <= 1e-3 * reach })
    }

    /// The limb as it is posed under `parent`, the model frame of the upper joint's parent.
    /// `point` is the end joint's translation.
    #[inline(always)]
    pub(crate) fn hinge<T: Real>(
        &self,
        poses: &impl Poses<T>,
        parent: &Frame<T>,
        mut point: Vector<T>,
    ) -> Hinge<T> {
        let Limb { upper, lower, .. } = self.limb;
        match &self.end {
            End::Attached(between) => {
                for &joint in between.iter().rev() {
                    point = poses.local(joint).point(point);
                }
            }
            End::Loose(above) => {
                let model = Frame::along(point.x, poses, above).point(point);
                point = poses.local(upper).point_from_parent(parent.point_within(model));
                for &joint in self.thigh.iter().chain([&lower]) {
                    point = poses.local(joint).point_from_parent(point);
                }
            }
        }
        Hinge::read(poses, (upper, &self.thigh, lower), point)
    }

    /// Of both bones, in model space.
    pub(crate) fn rest_length(&self) -> f32 {
        let Limb { upper, lower, end, .. } = self.limb;
        let place = |joint| self.skeleton.joint(joint).rest_model.translation;
        place(upper).distance(place(lower)) + place(lower).distance(place(end))
    }

    fn soften(&self, distance: f32, reach: f32) -> f32 {
        let most = reach * self.max_reach;
        let range = most * self.softness;
        let past = (distance - (most - range)) / range;
        if range > 0.0 && past > 0.0 {
            let past = past.at_most(1e4);
            most - range + range * past / (1.0 + past * past).sqrt()
        } else {
            distance.at_most(most)
        }
    }

    fn turn_end(&self, pose: &mut BonePose, parent: &Frame, wanted: Quat, weight: f32) {
        let Limb { upper, lower, end, .. } = self.limb;
        let above = match &self.end {
            End::Attached(shin) => {
                let thigh = parent.down(pose, &[upper]).down(pose, &self.thigh);
                thigh.down(pose, &[lower]).down(pose, shin)
            }
            End::Loose(above) => Frame::along(0.0, pose, above),
        };
        let local = pose.local(end);
        let now = above.child(&local);
        // `Transform::from_matrix` puts a mirror into X, and a frame puts it into all three axes.
        let is_mirrored = now.basis.determinant() < 0.0;
        let wanted =
            if is_mirrored { wanted * Quat::from_xyzw(1.0, 0.0, 0.0, 0.0) } else { wanted };
        let turn = (Rotor::from(wanted) * now.rotation.inverse()).part(weight);
        pose.set_rotation(end, (turn.seen_from(above.rotation) * local.rotation).unit().into());
    }
}

/// The turn about the limb's line that brings the knee round to the pole.
fn swivel(bent: &Bent, line: Vector, pole: Vector) -> Rotor {
    let (knee, side) = (bent.knee.across(line), pole.across(line));
    if side.square() <= 1e-10 * pole.square() {
        return Rotor::identity(0.0);
    }
    let side = side.unit_or(side);
    let knee = knee.unit_or(side);
    Rotor::about(line, knee.dot(side), knee.cross(side).dot(line))
}

/// Moves a joint to a place in model space, and turns it there.
pub(crate) fn carry(
    pose: &mut BonePose,
    above: &[JointId],
    joint: JointId,
    place: Vector,
    turn: Rotor,
) {
    let parent = Frame::along(0.0, pose, above);
    let translation = parent.point_within(place);
    let rotation = (turn.seen_from(parent.rotation) * pose.rotation(joint).into()).unit();
    if translation.is_finite() && rotation.is_finite() {
        pose.set_translation(joint, translation.into());
        pose.set_rotation(joint, rotation.into());
    }
}
