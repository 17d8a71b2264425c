//! A stance for a rig that has none, as when a file without a skin was saved in mid-stride.

use glam::{Affine3, Quat, Vec3, Vec4};

use super::facing::level;
use super::{Humanoid, Stance, StanceSource};
use crate::portable::{Portable, PortableQuat};
use crate::rotation::arc;
use crate::{JointId, Skeleton};

/// Poses that are taken from a clip.
pub(super) const SAMPLES: usize = 48;

/// The mean of a clip's poses, in which a gait's swings cancel, with each foot as it is while it
/// bears weight. Up is Y.
pub(super) fn mean_pose(skeleton: &Skeleton, body: &Humanoid, mut poses: Vec<Stance>) -> Stance {
    let mut local = poses[0].locals().to_vec();
    for index in skeleton.subtree(body.hips).skip(1) {
        local[index].rotation = mean(poses.iter().map(|pose| pose.locals()[index].rotation));
    }
    let mut stance = Stance::new(skeleton, StanceSource::Clips, local);
    turn_as_in(skeleton, &mut stance, body, body.hips, &poses);
    attach_ends(skeleton, body, &mut stance, &poses[0]);
    for leg in &body.legs {
        // A foot is flat when neither its heel nor its toes are raised.
        let joints = [leg.end, leg.toes.unwrap_or(leg.end)];
        let height = |pose: &Stance| joints.map(|j| pose.position(j).y).iter().sum::<f32>();
        poses.sort_by(|a, b| height(a).total_cmp(&height(b)));
        for joint in joints {
            turn_as_in(skeleton, &mut stance, body, joint, &poses[..SAMPLES / 8]);
        }
    }
    stance
}

/// Stands the trunk up along Y, squares the shoulders to the hips, and puts the arms straight out and
/// the legs straight down. With `is_level`, the feet are flat and the gaze is level, and they stay so.
pub(super) fn straighten(skeleton: &Skeleton, body: &Humanoid, pose: &mut Stance, is_level: bool) {
    let before = pose.clone();
    let trunk = (pose.position(body.head) - body.pelvis(pose)).normalize_or(Vec3::Y);
    let rise = arc(trunk, Vec3::Y);
    pose.turn(skeleton, body.hips, rise);
    if is_level {
        pose.turn(skeleton, body.head, rise.conjugate());
    }
    let left = level(body.across(pose), Vec3::Y);
    pose.turn(skeleton, body.hips, arc(body.across(pose), left));
    let carries_legs = skeleton.subtree(body.chest()).contains(&body.legs[0].upper.index());
    let shoulders = pose.direction(body.arms[1].upper, body.arms[0].upper);
    if !carries_legs && shoulders != Vec3::ZERO {
        pose.turn(skeleton, body.chest(), arc(shoulders, left));
    }
    attach_ends(skeleton, body, pose, &before);
    for (limb, wanted) in body.limbs().into_iter().zip([left, -left, Vec3::NEG_Y, Vec3::NEG_Y]) {
        for (joint, next) in [(limb.upper, limb.lower), (limb.lower, limb.end)] {
            pose.turn(
                skeleton,
                joint,
                arc(pose.direction(joint, next).normalize_or(wanted), wanted),
            );
            attach_ends(skeleton, body, pose, &before);
        }
    }
    for leg in body.legs.iter().filter(|_| is_level) {
        pose.turn(
            skeleton,
            leg.end,
            before.rotation(leg.end).compose(pose.rotation(leg.end).conjugate()),
        );
    }
}

/// Puts each hand and foot that does not hang from its limb back on it, as it is in `like`.
pub(super) fn attach_ends(skeleton: &Skeleton, body: &Humanoid, pose: &mut Stance, like: &Stance) {
    for limb in body.limbs() {
        if !skeleton.subtree(limb.lower).contains(&limb.end.index()) {
            let held: Affine3 = like.model(limb.lower).inverse() * like.model(limb.end);
            pose.place(skeleton, limb.end, pose.model(limb.lower) * held);
        }
    }
}

/// Gives a joint its mean rotation in model space, whichever way each of the poses faces.
fn turn_as_in(
    skeleton: &Skeleton,
    stance: &mut Stance,
    body: &Humanoid,
    joint: JointId,
    poses: &[Stance],
) {
    let yaw = |pose: &Stance| {
        let across = body.across(pose);
        libm::atan2f(across.x, across.z)
    };
    let unturned = |pose: &Stance| {
        Quat::from_rotation_y(yaw(stance) - yaw(pose)).compose(pose.rotation(joint))
    };
    let wanted = mean(poses.iter().map(unturned));
    stance.turn(skeleton, joint, wanted.compose(stance.rotation(joint).conjugate()));
}

fn mean(rotations: impl Iterator<Item = Quat>) -> Quat {
    let add = |sum: Vec4, next: Vec4| if sum.dot4(next) < 0.0 { sum - next } else { sum + next };
    Quat::from_vec4(rotations.map(Vec4::from).fold(Vec4::ZERO, add).normalized_or(Vec4::W))
}
