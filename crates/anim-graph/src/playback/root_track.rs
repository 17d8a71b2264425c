//! Takes a root joint's travel out of a clip, and keeps it as a track of its own.

use std::f32::consts::FRAC_PI_2;
use std::f64::consts::TAU;
use std::sync::Arc;

use anim_core::glam::{Affine3, DVec3, Quat, Vec3};
use anim_core::source::{Keys, Track};
use anim_core::{Clip, JointId, Result, Skeleton, Transform, rotation};

use super::RootMotion;

/// Travel below this share of the rig's size, and turns below this many radians, are rounding.
const STILL: f64 = 1e-5;

/// A root that rests above this share of the rig's size is part of the body, as hips are.
const OFF_THE_GROUND: f32 = 0.1;
/// Radians by which hips may be turned from the way that their clip faces.
const MAX_TWIST: f32 = 0.6;
/// A root that starts further than this share of the rig's size from its rest starts elsewhere.
const MAX_SHIFT: f32 = 0.25;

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

/// What the root has at a clip's start that is no travel, and so stays in the pose.
#[derive(Clone, Copy)]
struct Stance {
    /// In the character's frame.
    place: Vec3,
    twist: f32,
}

impl Extraction {
    fn stance(&self, skeleton: &Skeleton, position: Vec3, heading: f32) -> Stance {
        let (rest, size) = (skeleton.joint(self.joint).rest_model.translation, skeleton.size());
        // A clip is made facing along an axis, but its hips swing with the stride.
        let twist = heading - FRAC_PI_2 * (heading / FRAC_PI_2).round();
        let swings = rest.y > OFF_THE_GROUND * size && twist.abs() < MAX_TWIST;
        let twist = if swings { twist } else { 0.0 };
        let (place, rest) =
            (Quat::from_rotation_y(twist - heading) * position, rest.with_y(position.y));
        Stance { place: if place.distance(rest) <= MAX_SHIFT * size { place } else { rest }, twist }
    }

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
        let mut stance = None;
        for (frame, &time) in times.iter().enumerate() {
            let at = |joint: JointId| clip.joint_at_frame(joint, frame);
            let (above, above_rotation) =
                chain.iter().fold((Affine3::IDENTITY, Quat::IDENTITY), |(m, q), &joint| {
                    (at(joint).to_matrix() * m, at(joint).rotation * q)
                });
            let Transform { translation, rotation: local, .. } = at(self.joint);
            let position = above.transform_point3(translation);
            let heading = if self.yaw {
                rotation::yaw(above_rotation * local * rest_rotation.conjugate())
            } else {
                0.0
            };
            let Stance { place, twist } =
                *stance.get_or_insert_with(|| self.stance(skeleton, position, heading));
            let (position, heading) = (position.as_dvec3(), heading - twist);
            let travel =
                (position - (Quat::from_rotation_y(heading) * place).as_dvec3()) * self.axes;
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
