//! A database's clips as they are played: with the path taken out, and mirrored ahead of time.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use super::ground_pose::GroundPose;
use super::stored::{Recording, Take};
use crate::portable::PortableQuat;
use crate::source::{Keys, SourceClip, Track};
use crate::{
    BonePose, Clip, Humanoid, JointId, Mirror, MorphId, Result, Rig, RootMotion, Transform,
};

/// The poses of every take, then of every mirrored copy. `mirrors` are those, if they were stored.
pub(super) fn by_segment(
    rig: &Rig,
    recording: &Recording,
    mut mirrors: Vec<Arc<Clip>>,
) -> Result<Vec<Arc<Clip>>> {
    let (body, heading) = (rig.humanoid()?, recording.rest_heading);
    let mut poses = Vec::new();
    for (index, take) in recording.takes.iter().enumerate() {
        let clip = rig.clip(take.clip)?;
        poses.push(in_place(clip, take, &body, heading));
        if recording.mirror && mirrors.len() == index {
            mirrors.push(mirrored(rig, &poses[index], carrier(clip, &body), &body, heading)?);
        }
    }
    poses.append(&mut mirrors);
    Ok(poses)
}

/// A take's clip in the character's frame. It shares the clip's frames.
fn in_place(clip: &Arc<Clip>, take: &Take, body: &Humanoid, rest_heading: f32) -> Arc<Clip> {
    if take.in_place {
        return Arc::clone(clip);
    }
    let steps = take.moments.len() - 1;
    let place = |frame: usize| {
        let row = (clip.timeline.time(frame) / take.duration).min(1.0) * steps as f64;
        let index = (row as usize).min(steps - 1);
        let [from, to] = [index, index + 1].map(|row| take.moments[row].place);
        let GroundPose { position, yaw } = from.lerp(to, (row - index as f64) as f32);
        let translation = DVec3::new(position.x.into(), 0.0, position.y.into());
        RootMotion { translation, yaw: (yaw - rest_heading).into() }
    };
    Arc::new(clip.seen_from(carrier(clip, body), &body.legs.map(|leg| leg.end), place))
}

/// A clip that is in place, with its left and right swapped.
fn mirrored(
    rig: &Rig,
    clip: &Clip,
    carrier: JointId,
    body: &Humanoid,
    rest_heading: f32,
) -> Result<Arc<Clip>> {
    let skeleton = clip.skeleton();
    let side = Quat::from_rotation_y(rest_heading).rotate(Vec3::X);
    let mirror = Mirror::new(rig, side, &[]);
    let mut pose = BonePose::rest(skeleton);
    let mut frames = Frames::default();
    for (frame, time) in clip.frame_times().enumerate() {
        pose.sample(clip, time)?;
        // Unlike a time, a frame tells the two sides of a jump apart.
        skeleton.joint_ids().for_each(|id| pose.set_joint(id, clip.joint_at_frame(id, frame)));
        // It mirrors about the stance, which need not stand on the origin.
        let wanted = pose.model_matrix(body.hips).translation.reflect(side);
        mirror.apply(&mut pose);
        let shift = wanted - pose.model_matrix(body.hips).translation;
        let above = skeleton.joint(carrier).parent.map(|parent| pose.model_matrix(parent));
        let shift = above.unwrap_or_default().matrix3.inverse() * shift;
        if shift.is_finite() {
            pose.set_translation(carrier, pose.translation(carrier) + shift);
        }
        frames.push(time, &pose);
    }
    Clip::compile(skeleton, &frames.to_source(clip, carrier, &mirror)).map(Arc::new)
}

fn carrier(clip: &Clip, body: &Humanoid) -> JointId {
    clip.travel().filter(|travel| travel.travels).map_or(body.hips, |travel| travel.joint)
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
    fn to_source(&self, original: &Clip, carrier: JointId, mirror: &Mirror) -> SourceClip {
        let (skeleton, mut tracks) = (original.skeleton(), Vec::new());
        let times = || self.times.iter().copied();
        for joint in skeleton.joint_ids() {
            let keyed = original.channels(mirror.joint(joint));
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
            if original.has_morph(mirror.morph(morph)) {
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
