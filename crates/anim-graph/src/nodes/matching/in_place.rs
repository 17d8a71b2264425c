//! A database's clips as they are played: with the path taken out, and mirrored ahead of time.

use std::sync::Arc;

use anim_core::glam::{Affine3, Quat, Vec3};
use anim_core::matching::{GroundPose, MotionDatabase, Segment};
use anim_core::source::{Keys, SourceClip, Track};
use anim_core::{BonePose, Clip, JointId, Mirror, MorphId, Result, Rig, Transform};

/// The poses of a segment, in the character's frame.
pub(super) fn clip(rig: &Rig, database: &MotionDatabase, segment: &Segment) -> Result<Arc<Clip>> {
    let (clip, path) = (rig.clip(segment.clip)?, database.path(segment));
    if path.is_none() && !segment.mirrored {
        return Ok(Arc::clone(clip));
    }
    let (skeleton, hips) = (rig.skeleton(), rig.humanoid()?.hips);
    let travels = |joint: &JointId| clip.moving_channels(*joint).translation();
    let carrier = skeleton.ancestors(hips).filter(travels).last().unwrap_or(hips);
    let side = Quat::from_rotation_y(database.rest_heading()) * Vec3::X;
    let mirror = segment.mirrored.then(|| Mirror::new(skeleton, side, &[]));

    let mut pose = BonePose::rest(skeleton);
    let mut frames = Frames::default();
    for (frame, time) in clip.frame_times().enumerate() {
        pose.sample(clip, time)?;
        // Unlike a time, a frame tells the two sides of a jump apart.
        skeleton.joint_ids().for_each(|id| pose.set_joint(id, clip.joint_at_frame(id, frame)));
        if let Some(path) = &path {
            let GroundPose { position, yaw } = place_at(path, time);
            let place = Affine3::from_rotation_translation(
                Quat::from_rotation_y(yaw),
                Vec3::new(position.x, 0.0, position.y),
            );
            move_joint(&mut pose, carrier, place.inverse());
        }
        if let Some(mirror) = &mirror {
            // It mirrors about the rest pose, which need not stand on the origin.
            let wanted = pose.model_matrix(hips).translation.reflect(side);
            mirror.apply(&mut pose);
            let shift = wanted - pose.model_matrix(hips).translation;
            move_joint(&mut pose, carrier, Affine3::from_translation(shift));
        }
        frames.push(time, &pose);
    }
    Clip::compile(skeleton, &frames.to_source(clip, carrier, mirror.as_ref())).map(Arc::new)
}

/// The path has at least two places, by rising time.
fn place_at(path: &[(f64, GroundPose)], time: f64) -> GroundPose {
    let next = path.partition_point(|(key, _)| *key <= time).clamp(1, path.len() - 1);
    let [(start, from), (end, to)] = [path[next - 1], path[next]];
    from.lerp(to, ((time - start) / (end - start)).clamp(0.0, 1.0) as f32)
}

/// Applies a turn and a translation of model space to a joint.
fn move_joint(pose: &mut BonePose, joint: JointId, by: Affine3) {
    let parent = pose.skeleton().joint(joint).parent;
    let above = parent.map_or(Affine3::IDENTITY, |parent| pose.model_matrix(parent));
    let local = pose.joint(joint);
    let moved = above.inverse() * by * above * local.to_matrix();
    if moved.is_finite() {
        let moved = Transform::from_matrix_like(&moved, local.scale);
        pose.set_joint(joint, Transform { scale: local.scale, ..moved });
    }
}

/// Poses, one after another.
#[derive(Default)]
struct Frames {
    times: Vec<f32>,
    joints: Vec<Transform>,
    morphs: Vec<f32>,
}

impl Frames {
    fn push(&mut self, time: f64, pose: &BonePose) {
        self.times.push(time as f32);
        self.joints.extend(pose.skeleton().joint_ids().map(|joint| pose.joint(joint)));
        self.morphs.extend(pose.morphs());
    }

    /// With keys for the channels that the original has keys for.
    fn to_source(&self, original: &Clip, carrier: JointId, mirror: Option<&Mirror>) -> SourceClip {
        let (skeleton, mut tracks) = (original.skeleton(), Vec::new());
        let times = || self.times.iter().copied();
        for joint in skeleton.joint_ids() {
            let keyed = original.channels(mirror.map_or(joint, |mirror| mirror.joint(joint)));
            let column = || self.joints[joint.index()..].iter().step_by(skeleton.joint_count());
            if keyed.translation() || joint == carrier {
                let keys = Keys::linear(times().zip(column().map(|at| at.translation)));
                tracks.push(Track::Translation(joint, keys));
            }
            if keyed.rotation() || joint == carrier {
                let keys = Keys::linear(times().zip(column().map(|at| at.rotation)));
                tracks.push(Track::Rotation(joint, keys));
            }
            if keyed.scale() {
                let keys = Keys::linear(times().zip(column().map(|at| at.scale)));
                tracks.push(Track::Scale(joint, keys));
            }
        }
        for morph in (0..skeleton.morphs().len()).map(MorphId::new) {
            if original.has_morph(mirror.map_or(morph, |mirror| mirror.morph(morph))) {
                let column = self.morphs[morph.index()..].iter().step_by(skeleton.morphs().len());
                tracks.push(Track::Morph(morph, Keys::linear(times().zip(column.copied()))));
            }
        }
        let mut source = SourceClip::new(original.name(), tracks);
        source.duration = original.duration();
        source.max_distance_error = Some(original.tolerance().distance);
        source.max_angle_error = Some(original.tolerance().angle);
        source
    }
}
