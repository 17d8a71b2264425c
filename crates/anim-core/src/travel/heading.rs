//! Which way a joint or a body faces through a clip.

use glam::{Affine3, Mat3, Quat, Vec3};

use super::Trunk;
use crate::matching::wrap_angle;
use crate::portable::PortableQuat;
use crate::{Clip, JointId, Transform, rotation};

/// The cosine of the tilt past which a joint's twist about Y says nothing of its heading. A body
/// that goes over with a little lean twists by a whole turn, and faces as it did.
const UPRIGHT: f32 = 0.5;

/// One joint's model matrix in one stored frame.
pub(super) fn model(clip: &Clip, joint: JointId, frame: usize) -> Affine3 {
    let local = |joint| clip.joint_at_frame(joint, frame).to_matrix();
    clip.skeleton.ancestors(joint).fold(local(joint), |below, above| local(above) * below)
}

/// A joint's heading in one frame against its stance, unless it has tipped over.
pub(super) fn at_frame(clip: &Clip, trunk: &Trunk, joint: JointId, frame: usize) -> Option<f32> {
    let rest = trunk.standing(&clip.skeleton, joint).matrix3;
    upright_yaw(model(clip, joint, frame).matrix3 * rest.inverse())
}

/// By frame: how far a joint has turned about Y since the clip's start, whole turns included. While
/// it is tipped over it turns evenly, by the least that leads to its next upright heading.
pub(super) fn turns(clip: &Clip, trunk: &Trunk, joint: JointId) -> Vec<f32> {
    let count = clip.timeline.frame_count();
    // A crawl or a swim is upright in its own way.
    let stands =
        [0, count - 1].into_iter().any(|frame| at_frame(clip, trunk, joint, frame).is_some());
    let reference =
        if stands { trunk.standing(&clip.skeleton, joint) } else { model(clip, joint, 0) };
    let from_reference = reference.matrix3.inverse();

    let mut turns = vec![0.0; count];
    let (mut first, mut last) = (None, None::<usize>);
    for frame in 0..count {
        let Some(yaw) = upright_yaw(model(clip, joint, frame).matrix3 * from_reference) else {
            turns[frame] = last.map_or(0.0, |last| turns[last]);
            continue;
        };
        let yaw = yaw - *first.get_or_insert(yaw);
        if let Some(last) = last {
            let (before, step) = (turns[last], wrap_angle(yaw - turns[last]));
            for (turn, part) in turns[last + 1..=frame].iter_mut().zip(1..) {
                *turn = before + step * part as f32 / (frame - last) as f32;
            }
        }
        last = Some(frame);
    }
    turns
}

/// By frame: how far several joints have all turned. It stays as it is while it lies between their
/// turns, so hips that swing against the chest, or a head that looks round, do not steer.
pub(super) fn common_turns(parts: &[Vec<f32>]) -> Vec<f32> {
    let mut common = 0.0;
    let at = |frame: usize| {
        let (least, most) = span(parts.iter().map(|turns| turns[frame]));
        common = if common < least { least } else { most.min(common) };
        common
    };
    (0..parts[0].len()).map(at).collect()
}

/// The least and the greatest.
pub(super) fn span(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(least, most), value| (least.min(value), most.max(value)))
}

fn upright_yaw(change: Mat3) -> Option<f32> {
    let rotation: Quat = Transform::from_matrix(&Affine3::from_mat3(change)).rotation;
    (change.is_finite() && rotation.rotate(Vec3::Y).y > UPRIGHT).then(|| rotation::yaw(rotation))
}
