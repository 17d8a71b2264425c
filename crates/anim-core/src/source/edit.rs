//! Changes to a clip's timing, for sources that cannot be exported again.

use glam::Vec3;

use super::{Interpolation, KeyValue, Keys, SourceClip, Track, with_keys};
use crate::limits::MAX_CLIP_SAMPLES;
use crate::portable::Portable;
use crate::{JointId, Result, ensure};

/// Seconds between the times of `subdivide`.
const LONGEST_STEP: f32 = 1.0 / 20.0;

impl SourceClip {
    /// The times to sample it at for `tracks` new tracks: these keys, its ends, and enough between.
    #[doc(hidden)]
    pub fn subdivide(&self, keys: impl Iterator<Item = f32>, tracks: usize) -> Result<Vec<f32>> {
        let end = self.duration as f32;
        let mut keys: Vec<f32> =
            keys.filter(|&time| 0.0 < time && time < end).chain([0.0, end]).collect();
        keys.sort_by(f32::total_cmp);
        keys.dedup();
        let most = keys.len() + (end / LONGEST_STEP) as usize;
        ensure!(
            most.saturating_mul(tracks) <= MAX_CLIP_SAMPLES,
            LimitExceeded,
            "clip {:?} needs {most} frames of {tracks} tracks; the limit is {MAX_CLIP_SAMPLES} samples",
            self.name
        );
        let between = keys.windows(2).flat_map(|pair| {
            let (start, length) = (pair[0], pair[1] - pair[0]);
            let parts = (length / LONGEST_STEP).ceil().max(1.0);
            (0..parts as usize).map(move |part| start + length * part as f32 / parts)
        });
        let mut times: Vec<f32> = between.chain([end]).collect();
        times.sort_by(f32::total_cmp);
        Ok(times)
    }

    /// The time of the earliest key of any track. A loop pauses until then unless it is trimmed.
    pub fn first_key_time(&self) -> f64 {
        let firsts = self.tracks.iter().filter_map(|track| track.times().first());
        firsts
            .map(|&time| f64::from(time))
            .reduce(f64::min)
            .unwrap_or(0.0)
            .clamp(0.0, self.duration.max(0.0))
    }

    /// Keeps `start..=end`, in seconds, and shifts everything by the same amount to begin at 0.
    pub fn trim(&mut self, start: f64, end: f64) -> Result<()> {
        let (name, duration) =
            (&self.name, if self.is_endless() { f64::MAX } else { self.duration });
        ensure!(
            0.0 <= start && start <= end && end <= duration * (1.0 + 1e-6),
            InvalidArgument,
            "clip {name:?} lasts {duration} s, so it cannot be trimmed to {start}..{end} s"
        );
        // Keys outside the range stay, as they shape the curve at its ends.
        let shift = |times: &mut Vec<f32>| {
            times.iter_mut().for_each(|time| *time = (f64::from(*time) - start) as f32);
        };
        self.tracks.iter_mut().for_each(|track| with_keys!(track, keys => shift(&mut keys.times)));
        let notes = &mut self.annotations;
        notes.curves.iter_mut().for_each(|curve| shift(&mut curve.keys.times));
        notes.markers.retain(|marker| (start..=end).contains(&marker.time));
        notes.markers.iter_mut().for_each(|marker| marker.time -= start);
        notes.events.retain(|event| event.time <= end && event.time + event.duration >= start);
        for event in &mut notes.events {
            let event_end = (event.time + event.duration).min(end) - start;
            event.time = (event.time - start).max(0.0);
            event.duration = (event_end - event.time).max(0.0);
        }
        self.trim_curves(start);
        self.duration = end - start;
        Ok(())
    }

    /// Adds `seconds` at the end that lead back to the first pose, for a loop saved without its
    /// closing frame. The translation of `travelling` carries on instead of going back. The clip
    /// must pass [`SourceClip::check`].
    pub fn close_loop(&mut self, seconds: f64, travelling: Option<JointId>) -> Result<()> {
        ensure!(
            seconds > 0.0 && seconds.is_finite(),
            InvalidArgument,
            "clip {:?} cannot close its loop in {seconds} s",
            self.name
        );
        self.drop_curves()?;
        let (end, closed) = (self.duration, self.duration + seconds);
        for track in &mut self.tracks {
            match track {
                Track::Translation(joint, keys) if Some(*joint) == travelling => {
                    let target = carried_on(keys, end, seconds);
                    lead_to(keys, end, closed, target);
                }
                track => with_keys!(track, keys => {
                    let first = keys.sample(0.0);
                    lead_to(keys, end, closed, first);
                }),
            }
        }
        for curve in &mut self.annotations.curves {
            let first = curve.keys.sample(0.0);
            lead_to(&mut curve.keys, end, closed, first);
        }
        self.duration = closed;
        Ok(())
    }
}

/// Where a travelling joint is `seconds` after `end`, at its mean velocity across the seam.
fn carried_on(keys: &Keys<Vec3>, end: f64, seconds: f64) -> Vec3 {
    let before_seam = keys.sample(end) - keys.sample(end - seconds);
    let after_seam = keys.sample(seconds) - keys.sample(0.0);
    keys.sample(end) + (before_seam + after_seam) * 0.5
}

fn lead_to<T: KeyValue>(keys: &mut Keys<T>, end: f64, closed: f64, target: T) {
    let last = keys.sample(end);
    let kept = keys.times.partition_point(|&time| time <= end as f32);
    keys.times.truncate(kept);
    keys.values.truncate(kept * keys.values_per_key());
    let is_cubic = keys.interpolation == Interpolation::Cubic;
    // A cubic has no shortest-arc rule, so the target must lie in the last key's hemisphere.
    let is_opposite = T::IS_ROTATION && last.to_vec4().dot4(target.to_vec4()) < 0.0;
    let target = if is_opposite { target * -1.0 } else { target };
    let slope = (target + last * -1.0) * (1.0 / (closed - end) as f32);
    for (time, arriving, value) in [(end, slope * 0.0, last), (closed, slope, target)] {
        keys.times.push(time as f32);
        if is_cubic {
            keys.values.extend([arriving, value, slope])
        } else {
            keys.values.push(value)
        }
    }
}
