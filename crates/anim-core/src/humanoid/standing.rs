//! Chooses the pose in which a body stands, and stands it on the ground, facing its way.

use std::sync::Arc;

use glam::{Affine3, Mat3, Vec3};

use super::bind_pose::BindPose;
use super::evidence::Evidence;
use super::facing::{self, level, nearest_axis, snap};
use super::survey::highest;
use super::{BodyAxes, Humanoid, Limb, Stance, StanceHint, StanceSource, mean};
use crate::rotation::angle_between;
use crate::{JointId, Result, Skeleton, ensure, error};

/// In leg lengths: how far from its twin's mirror image a joint of the legs may be in a stance, and
/// one of the arms. Captured skeletons are measured on people, whose sides differ.
const UNEVEN_LEGS: f32 = 0.15;
const UNEVEN_ARMS: f32 = 0.25;
/// The cosine of the furthest that an upright body leans.
const UPRIGHT: f32 = 0.7;
/// The bind pose takes the rest pose's place only if it has this much less of [`Shape::flaw`].
const MARGIN: f32 = 0.02;
/// In leg lengths: the heights that the lowest joint of a foot may have on the ground.
pub(crate) const ON_GROUND: std::ops::Range<f32> = -0.03..0.35;

/// A pose that may become the stance.
struct Choice {
    pose: Stance,
    /// The body's up in that pose.
    up: Vec3,
    /// Whether it is where it belongs already, facing its way.
    is_placed: bool,
    /// A point on the ground that it stands on, if one is known.
    ground: Option<Vec3>,
}

/// Gives a body its stance and its axes.
pub(super) fn settle(
    evidence: &Evidence,
    mut body: Humanoid,
    has_sides: bool,
    bind: Option<BindPose>,
) -> Result<Humanoid> {
    let skeleton = evidence.skeleton;
    let bind = bind.and_then(|bind| bind.fitted(skeleton, &body));
    let poses: Vec<&Stance> =
        [&*body.stance].into_iter().chain(bind.as_ref().map(|b| &b.pose)).collect();
    let mut handedness = facing::handedness(evidence, &body, &poses, has_sides);
    let Choice { mut pose, up: own_up, is_placed, ground } = choose(evidence, &body, bind)?;

    let own_left = level(body.across(&pose), own_up);
    let front = own_left.cross(own_up) * handedness;
    let up = if is_placed { own_up } else { Vec3::Y };
    let mut forward =
        if is_placed { snap(front) } else { facing::of_poses(evidence, &body, &pose, front) };
    let mut must_turn = !is_placed;
    if let Some(given) = evidence.hints.facing {
        let is_level = given.normalize().cross(up).length() > 0.1;
        ensure!(is_level, InvalidArgument, "it cannot face {given}, since {up} is its up");
        let agreement = level(given, up).dot(forward);
        // Front and back are told apart by guessing. Any other facing is a turn of the whole body.
        handedness *= if agreement < -UPRIGHT { -1.0 } else { 1.0 };
        must_turn |= agreement.abs() < 0.999;
        forward = level(given, up);
    }
    let left = up.cross(forward) * handedness;
    if must_turn {
        let frame = |left: Vec3, up: Vec3| Mat3::from_cols(left, up, left.cross(up));
        let turn = Affine3::from_mat3(frame(left, up) * frame(own_left, own_up).transpose());
        let pivot = Affine3::from_translation(body.pelvis(&pose));
        let turn = pivot * turn * pivot.inverse();
        carry(skeleton, &body, &mut pose, turn);
        if !is_placed {
            put_down(
                evidence,
                &body,
                &mut pose,
                ground.map(|point| turn.transform_point3(point).y),
            );
        }
    }

    body.axes = BodyAxes { up, forward: forward + 0.0, left: left + 0.0 };
    if handedness < 0.0 && !has_sides {
        body.arms.reverse();
        body.legs.reverse();
        body.fingers.reverse();
        body.axes.left = 0.0 - left;
    }
    body.stance = Arc::new(Stance::checked(skeleton, pose.source, pose.locals().to_vec())?);
    Ok(body)
}

/// The user's choice; else the better of the rest pose and the bind pose, if that is a stance; else
/// one that is made from the clips, or from the rest pose.
fn choose(evidence: &Evidence, body: &Humanoid, bind: Option<BindPose>) -> Result<Choice> {
    let (skeleton, rest) = (evidence.skeleton, &*body.stance);
    let shape = |pose: &Stance| Shape::new(skeleton, body, pose);
    let choice = |pose: Stance, is_placed: bool, ground: Option<Vec3>| Choice {
        up: nearest_axis(shape(&pose).up),
        pose,
        is_placed,
        ground,
    };
    let bound = |bind: BindPose| choice(bind.pose, false, Some(bind.origin));
    match &evidence.hints.stance {
        Some(StanceHint::Rest) => return Ok(choice(rest.clone(), true, None)),
        Some(StanceHint::Pose(local)) => {
            return Ok(choice(
                Stance::new(skeleton, StanceSource::Given, local.clone()),
                true,
                None,
            ));
        }
        Some(StanceHint::Bind) => {
            return bind.map(bound).ok_or_else(|| error!(NotFound, "no skin gives it a bind pose"));
        }
        None => {}
    }

    let at_rest = shape(rest);
    let bind = bind.map(|bind| (shape(&bind.pose), bind)).filter(|(shape, _)| shape.stands());
    // A mesh may be modelled with unlike arms. Without one, unlike arms are a pose.
    let mut is_sound = at_rest.stands() && at_rest.arms < UNEVEN_ARMS;
    if let Some((in_bind, bind)) = bind {
        // The places of joints do not show a bowed back or a turned head.
        let trunk = body.spine.iter().chain(&body.neck).chain([&body.head]).map(|joint| {
            let [a, b] = [rest, &bind.pose].map(|pose| pose.locals()[joint.index()].rotation);
            angle_between(a, b)
        });
        let flaw = at_rest.flaw() + 0.2 * trunk.fold(0.0, f32::max);
        if !at_rest.stands() || in_bind.flaw() + MARGIN < flaw {
            return Ok(bound(bind));
        }
        is_sound = true;
    } else if is_sound
        && let Some(pose) = added_t_pose(evidence, body)
        && shape(&pose).flaw() + MARGIN < at_rest.flaw()
    {
        return Ok(Choice { pose, up: Vec3::Y, is_placed: false, ground: None });
    }
    let is_upright = |pose: &Stance| shape(pose).up.y > UPRIGHT;
    if is_sound {
        // A rig may be built along another axis, and be stood up by its clips.
        if is_upright(rest) || !evidence.samples(4).flatten().any(|pose| is_upright(&pose)) {
            return Ok(choice(rest.clone(), true, None));
        }
        let mut pose = rest.clone();
        pose.source = StanceSource::Straightened;
        return Ok(choice(pose, false, None));
    }
    let pose = from_clips(evidence, body).unwrap_or_else(|| from_rest(skeleton, body));
    Ok(Choice { pose, up: Vec3::Y, is_placed: false, ground: None })
}

/// The first frame of the first clip, if it is a T pose. Captures get one where the skeleton at
/// zero angles has its legs spread or its head thrown back.
fn added_t_pose(evidence: &Evidence, body: &Humanoid) -> Option<Stance> {
    let pose = evidence.samples(1).next()?.pop()?;
    let is_level =
        |arm: &Limb| pose.direction(arm.upper, arm.end).dot(body.across(&pose)).abs() > 0.95;
    let is_upright = Shape::new(evidence.skeleton, body, &pose).up.y > 0.98;
    (is_upright && body.arms.iter().all(is_level)).then_some(pose)
}

/// The plainest of the clips' first frames, where captures keep a T pose, and of their mean poses.
fn from_clips(evidence: &Evidence, body: &Humanoid) -> Option<Stance> {
    let skeleton = evidence.skeleton;
    let mut poses = Vec::new();
    for samples in evidence.samples(mean::SAMPLES) {
        let first = Shape::new(skeleton, body, &samples[0]);
        if first.flaw() < UNEVEN_LEGS && first.up.y > 0.98 {
            return samples.into_iter().next();
        }
        let pose = mean::mean_pose(skeleton, body, samples);
        let lean = pose.direction(body.hips, body.head).y;
        // The less it has to be straightened, the better.
        let flaw = Shape::new(skeleton, body, &pose).flaw() + 10.0 * (1.0 - lean);
        poses.extend((lean > UPRIGHT).then_some((flaw, pose)));
    }
    let best = highest(0..poses.len(), |index| -poses[index].0)?;
    let mut pose = poses.swap_remove(best).1;
    mean::straighten(skeleton, body, &mut pose, true);
    Some(pose)
}

fn from_rest(skeleton: &Skeleton, body: &Humanoid) -> Stance {
    let mut pose = Stance::clone(&body.stance);
    pose.source = StanceSource::Straightened;
    mean::straighten(skeleton, body, &mut pose, false);
    pose
}

/// Moves a body over its armature's origin, and onto the ground. `ground` is the height in `pose` of
/// what it may be standing on.
fn put_down(evidence: &Evidence, body: &Humanoid, pose: &mut Stance, ground: Option<f32>) {
    let (skeleton, leg) = (evidence.skeleton, body.leg_length(evidence.skeleton));
    let lowest = |pose: &Stance| {
        let feet = body.legs.iter().flat_map(|leg| [leg.end, leg.toes.unwrap_or(leg.end)]);
        feet.map(|joint| pose.position(joint).y).fold(f32::INFINITY, f32::min)
    };
    let modelled = ground.map(|y| lowest(pose) - y).filter(|h| ON_GROUND.contains(&(h / leg)));
    let mut played: Vec<f32> = evidence.samples(8).flatten().map(|pose| lowest(&pose)).collect();
    played.sort_by(f32::total_cmp);
    let height = match (modelled, played.get(played.len() / 4)) {
        // Clips may all be in the air, but they are not under the ground.
        (Some(modelled), Some(&played)) if played < modelled - 0.15 * leg => played,
        (Some(height), _) | (None, Some(&height)) => height,
        (None, None) => leg * if body.legs[0].toes.is_some() { 0.03 } else { 0.1 },
    };
    let armature = skeleton.ancestors(body.hips).last();
    let place = armature.map_or(Vec3::ZERO, |joint| pose.position(joint));
    let shift = (place - body.pelvis(pose)).with_y(height - lowest(pose));
    carry(skeleton, body, pose, Affine3::from_translation(shift));
}

/// Moves the hips, and any hands and feet that do not hang from them.
fn carry(skeleton: &Skeleton, body: &Humanoid, pose: &mut Stance, by: Affine3) {
    let before = pose.clone();
    pose.place(skeleton, body.hips, by * before.model(body.hips));
    mean::attach_ends(skeleton, body, pose, &before);
}

/// How far a pose is from a plain stance, whichever way it lies.
struct Shape {
    /// From between the ankles to the head.
    up: Vec3,
    /// In leg lengths: the furthest that a joint of the legs is from its twin's mirror image, or the
    /// head from the middle. Then the same for the arms.
    legs: f32,
    arms: f32,
    /// The least cosine between a leg and the line down the body.
    hang: f32,
    /// 0 with straight knees, and 1 with one at a right angle.
    crouch: f32,
}

impl Shape {
    fn new(skeleton: &Skeleton, body: &Humanoid, pose: &Stance) -> Self {
        let (left, pelvis, length) =
            (body.across(pose), body.pelvis(pose), body.leg_length(skeleton));
        let at = |joint: JointId| (pose.position(joint) - pelvis) / length;
        let uneven = |[a, b]: [Limb; 2]| {
            let pairs = [(a.upper, b.upper), (a.lower, b.lower), (a.end, b.end)];
            let gaps = pairs.map(|(a, b)| (at(a) - left * (2.0 * at(a).dot(left))).distance(at(b)));
            gaps.into_iter().fold(0.0, f32::max)
        };
        let [ankle, other] = body.legs.map(|leg| at(leg.end));
        let trunk = at(body.head).normalize_or(Vec3::Y);
        let [hang, other_hang] = body.legs.map(|leg| pose.direction(leg.end, leg.upper).dot(trunk));
        let [knee, other_knee] = body.legs.map(|leg| {
            pose.direction(leg.upper, leg.lower).dot(pose.direction(leg.lower, leg.end))
        });
        Self {
            up: (at(body.head) - ankle.midpoint(other)).normalize_or(Vec3::Y),
            legs: uneven(body.legs).max(at(body.head).dot(left).abs()),
            arms: uneven(body.arms),
            hang: hang.min(other_hang),
            crouch: 1.0 - knee.min(other_knee),
        }
    }

    /// Hunched backs and bent legs pass, since some bodies are built so.
    fn stands(&self) -> bool {
        self.legs < UNEVEN_LEGS && self.hang > 0.3
    }

    fn flaw(&self) -> f32 {
        self.legs.max(self.arms) + 0.5 * self.crouch + (1.0 - self.hang)
    }
}
