//! Takes a root joint's travel out of a clip, and keeps it as a track of its own.

use std::f64::consts::TAU;
use std::sync::Arc;

use anim_core::glam::{Affine3, DVec3, Quat, Vec3};
use anim_core::source::{Keys, Track};
use anim_core::{Clip, JointId, Result, Transform, rotation};

use super::RootMotion;

/// Travel below this share of the rig's size, and turns below this many radians, are rounding.
const STILL: f64 = 1e-5;

/// What to take, and from which joint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extraction {
    pub joint: JointId,
    /// 1 on the axes whose travel is taken, and 0 on the others.
    pub axes: DVec3,
    pub yaw: bool,
}

/// Where the character's frame is in the clip's model space, at each of the clip's frames.
#[derive(Debug)]
pub(crate) struct RootTrack {
    times: Box<[f64]>,
    frames: Box<[RootMotion]>,
}

impl Extraction {
    /// The clip in place, and its travel; the same clip and no track if there is nothing to take.
    pub fn apply(&self, clip: &Arc<Clip>) -> Result<(Arc<Clip>, Option<RootTrack>)> {
        let skeleton = clip.skeleton();
        let chain: Vec<JointId> = skeleton.ancestors(self.joint).collect();
        let rest_rotation = chain.iter().fold(skeleton.joint(self.joint).rest.rotation, |q, &j| {
            skeleton.joint(j).rest.rotation * q
        });
        let times: Vec<f64> = clip.frame_times().collect();

        let mut frames: Vec<RootMotion> = Vec::with_capacity(times.len());
        let (mut translations, mut rotations) = (Vec::new(), Vec::new());
        let mut first_height = None;
        for (frame, &time) in times.iter().enumerate() {
            let at = |joint: JointId| clip.joint_at_frame(joint, frame);
            let (above, above_rotation) =
                chain.iter().fold((Affine3::IDENTITY, Quat::IDENTITY), |(m, q), &joint| {
                    (at(joint).to_matrix() * m, at(joint).rotation * q)
                });
            let Transform { translation, rotation: local, .. } = at(self.joint);
            let position = above.transform_point3(translation).as_dvec3();
            let height = *first_height.get_or_insert(position.y);
            let travel = (position - DVec3::Y * height) * self.axes;
            let heading = if self.yaw {
                rotation::yaw(above_rotation * local * rest_rotation.conjugate())
            } else {
                0.0
            };
            let previous = frames.last().map_or(0.0, |frame| frame.yaw);
            let yaw = f64::from(heading) + TAU * ((previous - f64::from(heading)) / TAU).round();
            frames.push(RootMotion { translation: travel, yaw });

            let unturn = Quat::from_rotation_y(-heading);
            let in_place = above.inverse().transform_point3(unturn * (position - travel).as_vec3());
            translations.push((
                time as f32,
                Some(in_place).filter(|t: &Vec3| t.is_finite()).unwrap_or(translation),
            ));
            rotations.push((
                time as f32,
                (above_rotation.conjugate() * unturn * above_rotation * local).normalize(),
            ));
        }

        let size = f64::from(skeleton.size());
        if frames
            .iter()
            .all(|frame| frame.translation.length() <= STILL * size && frame.yaw.abs() <= STILL)
        {
            return Ok((Arc::clone(clip), None));
        }
        let mut source = clip.to_source();
        source.tracks.retain(|track| !matches!(track, Track::Translation(joint, _) | Track::Rotation(joint, _) if *joint == self.joint));
        source.tracks.push(Track::Translation(self.joint, Keys::linear(translations)));
        source.tracks.push(Track::Rotation(self.joint, Keys::linear(rotations)));
        let in_place = Clip::compile(skeleton, &source)?;
        Ok((Arc::new(in_place), Some(RootTrack { times: times.into(), frames: frames.into() })))
    }
}

impl RootTrack {
    /// The character's frame at a time, which is clamped to the clip.
    pub fn at(&self, time: f64) -> RootMotion {
        let next = self.times.partition_point(|&key| key <= time);
        let from = self.frames[next.saturating_sub(1)];
        let Some(to) = self.frames.get(next).filter(|_| next > 0) else { return from };
        let alpha = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        RootMotion {
            translation: from.translation + (to.translation - from.translation) * alpha,
            yaw: from.yaw + (to.yaw - from.yaw) * alpha,
        }
    }

    /// The motion from one time to another, in the frame of the first.
    pub fn between(&self, from: f64, to: f64) -> RootMotion {
        self.at(from).to(self.at(to))
    }

    pub fn turns(&self) -> bool {
        self.frames.iter().any(|frame| (frame.yaw - self.frames[0].yaw).abs() > STILL)
    }
}
