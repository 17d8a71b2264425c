//! Takes a path out of a clip, by new values for a few joints over the same frames.

use std::sync::Arc;

use glam::{Affine3, BVec3, Quat, Vec3};

use super::heading::model;
use super::track::STILL;
use super::{RootMotion, RootMotionOptions, RootTrack, Travel, Trunk, Variant};
use crate::{ChannelSet, Clip, JointId, Transform};

/// A clip's poses and its travel.
pub(super) fn split(
    clip: &Clip,
    trunk: &Trunk,
    travel: &Travel,
    options: RootMotionOptions,
) -> Variant {
    let frames = path(clip, trunk, travel, options);
    let reach = STILL * f64::from(clip.skeleton.size());
    let stays_at = |place: RootMotion| {
        frames.iter().all(|frame| {
            frame.translation.distance(place.translation) <= reach
                && (frame.yaw - place.yaw).abs() <= STILL
        })
    };
    if stays_at(RootMotion::NONE) {
        return (None, None);
    }
    let feet: Vec<JointId> = trunk.feet().collect();
    let poses = clip.seen_from(travel.joint, &feet, |frame| frames[frame]);
    let track = (!stays_at(frames[0]))
        .then(|| Arc::new(RootTrack { timeline: clip.timeline.clone(), frames: frames.into() }));
    (Some(Arc::new(poses)), track)
}

/// By frame: where the character's frame is in the clip's model space.
pub(super) fn path(
    clip: &Clip,
    trunk: &Trunk,
    travel: &Travel,
    options: RootMotionOptions,
) -> Vec<RootMotion> {
    let Travel { joint, travels, .. } = *travel;
    let heading = if options.yaw { travel.heading } else { 0.0 };
    let start = model(clip, joint, 0).translation;
    // Where the joint stays, in the character's frame.
    let place = match travel.to_origin {
        true => trunk.standing(&clip.skeleton, joint).translation.with_y(start.y),
        false => start.rotate_y(-heading),
    };
    let at = |frame: usize| {
        let turned = travel.turns.get(frame).filter(|_| options.yaw);
        let yaw = heading + turned.copied().unwrap_or(0.0);
        let now =
            if travels || options.axes[1] { model(clip, joint, frame).translation } else { start };
        let position = if travels { now } else { start.with_y(now.y) };
        let translation = position.as_dvec3() - place.rotate_y(yaw).as_dvec3();
        let axes = Vec3::from(BVec3::from(options.axes)).as_dvec3();
        RootMotion { translation: translation * axes, yaw: yaw.into() }
    };
    (0..clip.timeline.frame_count()).map(at).collect()
}

impl Clip {
    /// The poses as seen from a frame that moves through the clip, sharing this clip's frames.
    ///
    /// `carrier` keeps its place in the world. So does each branch beside it that is animated or
    /// holds one of the `feet`, as on rigs whose feet hang from the root. The joints above it, and
    /// helpers that stand still, ride along with the character.
    pub(crate) fn seen_from(
        &self,
        carrier: JointId,
        feet: &[JointId],
        place: impl Fn(usize) -> RootMotion,
    ) -> Self {
        let skeleton = &*self.skeleton;
        let count = self.timeline.frame_count();
        let moves = |joint: usize| self.moving[joint] != ChannelSet::NONE;
        let is_held = |joint: JointId| {
            let mut branch = skeleton.subtree(joint);
            joint == carrier
                || feet.iter().any(|foot| branch.contains(&foot.index()))
                || branch.any(moves)
        };

        let mut poses = Self { curves: Default::default(), split: None, ..self.clone() };
        // Down the carrier's ancestors: the parent's model matrix by frame, and in the new poses.
        let (mut was, mut stays) = (vec![Affine3::IDENTITY; count], vec![Affine3::IDENTITY; count]);
        let mut level: Vec<JointId> =
            skeleton.joint_ids().filter(|&joint| skeleton.joint(joint).parent.is_none()).collect();
        loop {
            let is_above = |joint: &JointId| {
                *joint != carrier && skeleton.subtree(*joint).contains(&carrier.index())
            };
            for &joint in level.iter().filter(|joint| !is_above(joint) && is_held(**joint)) {
                let local = |frame: usize| {
                    let own = self.joint_at_frame(joint, frame);
                    relative(own, was[frame], place(frame), stays[frame])
                };
                poses.override_joint(joint, &(0..count).map(local).collect::<Vec<_>>());
            }
            let Some(above) = level.iter().copied().find(is_above) else { return poses };
            if moves(above.index()) {
                poses.override_joint(above, &vec![self.joint_at_frame(above, 0); count]);
            }
            for frame in 0..count {
                was[frame] *= self.joint_at_frame(above, frame).to_matrix();
                stays[frame] *= poses.joint_at_frame(above, frame).to_matrix();
            }
            level = skeleton.children(above).collect();
        }
    }
}

/// A joint's transform under a new parent, in a space that stands at `place`, such that it is where
/// it was under the old one.
fn relative(own: Transform, old: Affine3, place: RootMotion, new: Affine3) -> Transform {
    let unturn = Affine3::from_quat(Quat::from_rotation_y(-place.yaw as f32));
    let back = Affine3::from_translation(-place.translation.as_vec3());
    // Without its scale, which may be zero.
    let rigid = Affine3::from_rotation_translation(own.rotation, own.translation);
    let local = new.inverse() * (unturn * (back * (old * rigid)));
    let moved = Transform { scale: own.scale, ..Transform::from_matrix(&local) };
    moved.checked().ok().filter(|_| local.is_finite()).unwrap_or(own)
}
