//! Where a body's front is, and which way that points.

use glam::Vec3;

use super::evidence::Evidence;
use super::{Humanoid, Stance};
use crate::portable::PortableQuat;
use crate::{JointId, Skeleton};

/// Stances are turned a little. An axis within about 20 degrees of a model axis becomes that axis.
const SNAP_COSINE: f32 = 0.94;

/// The most that each sign counts for. Any one of toes and knees outweighs the names, and the names
/// with either outweigh the other: a bird's knees bend backwards, and a "toe" may be a heel.
const NAMES: f32 = 1.0;
const KNEES: f32 = 1.25;
const TOES: f32 = 1.5;
/// The same for sides that are a mere guess.
const GUESS: f32 = 0.2;
/// The sine of a joint's bend at which it counts in full.
const CLEAR_BEND: f32 = 0.3;

/// 1 if the body's front is `left × up`, else -1. `has_sides` says that left and right were named.
///
/// Knees fold backwards and feet stick out forwards in any pose, a jump included, if each is
/// measured against the bone above it.
pub(super) fn handedness(
    evidence: &Evidence,
    body: &Humanoid,
    poses: &[&Stance],
    has_sides: bool,
) -> f32 {
    let mirror = poses[0].model(body.hips).matrix3.determinant().signum();
    let prior = if has_sides { NAMES * mirror } else { GUESS };
    let mut all: Vec<[f32; 2]> =
        poses.iter().map(|pose| bends(evidence.skeleton, body, pose)).collect();
    let score = |all: &[[f32; 2]]| {
        [0, 1].map(|part| {
            let mean = all.iter().map(|bends| bends[part]).sum::<f32>() / all.len() as f32;
            (mean / CLEAR_BEND).clamp(-1.0, 1.0) * [KNEES, TOES][part]
        })
    };
    if (prior + score(&all)[1]).abs() <= KNEES {
        all.extend(evidence.samples(4).flatten().map(|pose| bends(evidence.skeleton, body, &pose)));
    }
    let [knees, toes] = score(&all);
    if prior + knees + toes < 0.0 { -1.0 } else { 1.0 }
}

/// The sines of the bends at the knees and at the ankles: positive if the front is `left × up`.
fn bends(skeleton: &Skeleton, body: &Humanoid, pose: &Stance) -> [f32; 2] {
    let (left, mut sums) = (body.across(pose), [0.0; 2]);
    for leg in &body.legs {
        let shin = pose.direction(leg.lower, leg.end);
        let toes = leg.toes.or_else(|| skeleton.children(leg.end).next()).unwrap_or(leg.end);
        sums[0] += pose.direction(leg.upper, leg.lower).cross(shin).dot(left) / 2.0;
        sums[1] += pose.direction(leg.end, toes).cross(shin).dot(left) / 2.0;
    }
    sums
}

/// The way that a body faces in its rest pose and as its clips start, to the nearest axis of the
/// model or of its armature. `front` is where it faces in `stance`, and up is Y.
pub(super) fn of_poses(evidence: &Evidence, body: &Humanoid, stance: &Stance, front: Vec3) -> Vec3 {
    // A fighter's hips are side on, but the chest is less so and the head not at all.
    let heading = |pose: &Stance| {
        let ahead =
            |j: JointId| pose.rotation(j).rotate(stance.rotation(j).conjugate().rotate(front));
        let sum = ahead(body.hips) + ahead(body.chest()) + ahead(body.head) * 2.0;
        sum.with_y(0.0) * pose.direction(body.hips, body.head).y.max(0.0)
    };
    let starts: Vec<Vec3> = evidence.samples(1).map(|poses| heading(&poses[0])).collect();
    let rest = Stance::rest(evidence.skeleton);
    let sum = heading(&rest) + starts.iter().sum::<Vec3>() * (2.0 / starts.len().max(1) as f32);
    let Some(facing) = sum.try_normalize() else { return Vec3::Z };

    let in_model = nearest_axis(facing);
    let Some(armature) = evidence.skeleton.ancestors(body.hips).last() else { return in_model };
    let turn = rest.rotation(armature);
    let in_armature = turn.rotate(nearest_axis(turn.conjugate().rotate(facing)));
    let is_square = nearest_axis(turn.conjugate().rotate(Vec3::Y))
        .dot(turn.conjugate().rotate(Vec3::Y))
        > 0.9999;
    match is_square && in_armature.dot(facing) > in_model.dot(facing) {
        true => snap(level(in_armature, Vec3::Y)),
        false => in_model,
    }
}

/// The part of a direction at right angles to `up`, of unit length.
pub(super) fn level(direction: Vec3, up: Vec3) -> Vec3 {
    direction.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector())
}

pub(super) fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * if direction[axis] < 0.0 { -1.0 } else { 1.0 } + 0.0
}

pub(super) fn snap(direction: Vec3) -> Vec3 {
    let axis = nearest_axis(direction);
    if axis.dot(direction) >= SNAP_COSINE { axis } else { direction }
}
