//! Trimming a clip, and closing its loop.

use std::sync::Arc;

use anim_core::source::{Interpolation, Keys, SourceClip, Track};
use anim_core::{BonePose, JointId, Result, Skeleton};
use serde::Deserialize;

use super::root_motion::topmost_mover;

/// A loop that ends further than this share of the rig's size from its start travels.
const TRAVEL_SHARE: f32 = 0.1;
/// Tools print lengths to a few digits, so an end this far past the clip's, in seconds, is the end.
const END_SLACK: f64 = 0.005;

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected \"first_key\", or [start, end] in seconds or null")]
pub(super) enum Trim {
    Span(Option<f64>, Option<f64>),
    To(Landmark),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Landmark {
    FirstKey,
}

impl Trim {
    pub fn apply(self, clip: &mut SourceClip) -> Result<()> {
        let (start, end) = match self {
            Self::Span(start, end) => (start.unwrap_or(0.0), end),
            Self::To(Landmark::FirstKey) => (clip.first_key_time(), None),
        };
        let whole = clip.duration;
        let end = end.filter(|end| !(whole..whole + END_SLACK).contains(end));
        clip.trim(start, end.unwrap_or(whole))?;
        let end = clip.duration as f32;
        for track in &mut clip.tracks {
            match track {
                Track::Translation(_, keys) | Track::Scale(_, keys) => crop(keys, end),
                Track::Rotation(_, keys) => crop(keys, end),
                Track::Morph(_, keys) => crop(keys, end),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Drops the keys that do not shape `0..=end`, as one long take may be cut into many clips.
fn crop<T: Copy>(keys: &mut Keys<T>, end: f32) {
    let first = keys.times.partition_point(|&time| time < 0.0).saturating_sub(1);
    let past = keys.times.len().min(keys.times.partition_point(|&time| time <= end) + 1);
    let per_key = if keys.interpolation == Interpolation::Cubic { 3 } else { 1 };
    keys.times = keys.times[first..past].to_vec();
    keys.values = keys.values[first * per_key..past * per_key].to_vec();
}

/// Adds one frame that leads back to the first pose.
pub(super) fn close_loop(
    clip: &mut SourceClip,
    skeleton: &Arc<Skeleton>,
    trunk: &[JointId],
) -> Result<()> {
    let densest = clip.tracks.iter().map(Track::times).max_by_key(|times| times.len());
    let steps = densest.unwrap_or_default().windows(2).map(|pair| pair[1] - pair[0]);
    let mut steps: Vec<f32> = steps.filter(|&step| step > 0.0).collect();
    steps.sort_by(f32::total_cmp);
    // A clip that holds one pose is closed already.
    let Some(&frame) = steps.get(steps.len() / 2) else { return Ok(()) };

    let mut pose = BonePose::rest(skeleton);
    let travelling = topmost_mover(clip, skeleton, trunk).filter(|&joint| {
        let [start, end] = [0.0, clip.duration].map(|time| {
            clip.sample(time, &mut pose);
            pose.model_matrix(joint).translation
        });
        start.distance(end) > TRAVEL_SHARE * skeleton.size()
    });
    clip.close_loop(frame.into(), travelling)
}
