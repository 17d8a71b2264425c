//! A plain stance for a rig whose rest pose is none, as when a file was saved in mid-stride.

use glam::{Affine3, Quat, Vec3, Vec3Swizzles, Vec4};

use crate::matching::heading;
use crate::source::{SourceClip, SourceRig};
use crate::{BonePose, CharacterPose, Humanoid, JointId, Transform};

/// Poses that are taken from a clip.
const SAMPLES: usize = 48;

/// In leg lengths: the most that one ankle is above the other in a stance, and ahead of it.
const STAGGER: [f32; 2] = [0.1, 0.3];

pub(super) fn has_feet_together(body: &Humanoid, pose: &CharacterPose, leg_length: f32) -> bool {
    let gap = pose[body.legs[0].end].translation - pose[body.legs[1].end].translation;
    let ahead = across(body, |joint| pose[joint].translation).cross(Vec3::Y).normalize_or_zero();
    gap.y.abs() < STAGGER[0] * leg_length && gap.dot(ahead).abs() < STAGGER[1] * leg_length
}

/// The mean pose of the most upright clip, in which a gait's swings cancel, with each foot as it is
/// while it bears weight. `None` if no clip is upright.
pub(super) fn mean_stance(rig: &SourceRig, body: &Humanoid) -> Option<BonePose> {
    let rated = rig.clips.iter().map(|clip| (uprightness(body, &sample(rig, clip)), clip));
    let (_, clip) = rated.filter(|(rating, _)| *rating > 0.7).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let mut poses = sample(rig, clip);
    let mut stance = poses[0].clone();
    for joint in rig.skeleton.subtree(body.hips).skip(1).map(JointId::new) {
        stance.set_rotation(joint, mean(poses.iter().map(|pose| pose.rotation(joint))));
    }
    turn_as_in(&mut stance, body, body.hips, &poses);
    for leg in &body.legs {
        let height = |pose: &BonePose| pose.model_matrix(leg.end).translation.y;
        poses.sort_by(|a, b| height(a).total_cmp(&height(b)));
        for joint in [leg.end].into_iter().chain(leg.toes) {
            turn_as_in(&mut stance, body, joint, &poses[..SAMPLES / 8]);
        }
    }
    Some(stance)
}

fn sample(rig: &SourceRig, clip: &SourceClip) -> Vec<BonePose> {
    let at = |index: usize| {
        let mut pose = BonePose::rest(&rig.skeleton);
        clip.sample(clip.duration * (index as f64 + 0.5) / SAMPLES as f64, &mut pose);
        pose
    };
    (0..SAMPLES).map(at).collect()
}

/// The mean cosine of the trunk's lean.
fn uprightness(body: &Humanoid, poses: &[BonePose]) -> f32 {
    let up = |pose: &BonePose| {
        let [hips, head] = [body.hips, body.head].map(|joint| pose.model_matrix(joint).translation);
        (head - hips).normalize_or_zero().y
    };
    poses.iter().map(up).sum::<f32>() / poses.len() as f32
}

/// From the top of the right leg to that of the left.
fn across(body: &Humanoid, at: impl Fn(JointId) -> Vec3) -> Vec3 {
    at(body.legs[0].upper) - at(body.legs[1].upper)
}

/// Gives a joint its mean rotation in model space, whichever way each of the poses faces.
fn turn_as_in(stance: &mut BonePose, body: &Humanoid, joint: JointId, poses: &[BonePose]) {
    let yaw = |pose: &BonePose| heading(across(body, |at| pose.model_matrix(at).translation).xz());
    let rotation = |pose: &BonePose| Transform::from_matrix(&pose.model_matrix(joint)).rotation;
    let facing = yaw(stance);
    let wanted =
        mean(poses.iter().map(|pose| Quat::from_rotation_y(facing - yaw(pose)) * rotation(pose)));
    let turn = Affine3::from_quat((wanted * rotation(stance).conjugate()).normalize());
    let parent = stance.skeleton().joint(joint).parent;
    let above = parent.map_or(Affine3::IDENTITY, |parent| stance.model_matrix(parent));
    let turned = above.inverse() * turn * stance.model_matrix(joint);
    if turned.is_finite() {
        stance.set_rotation(
            joint,
            Transform::from_matrix_like(&turned, stance.scale(joint)).rotation,
        );
    }
}

fn mean(rotations: impl Iterator<Item = Quat>) -> Quat {
    let add = |sum: Vec4, next: Vec4| if sum.dot(next) < 0.0 { sum - next } else { sum + next };
    Quat::from_vec4(rotations.map(Vec4::from).fold(Vec4::ZERO, add).normalize_or(Vec4::W))
}
