//! From clips to rows.

use std::sync::Arc;

use glam::Vec3Swizzles;

use super::capture::{Capture, facing, leg_length};
use super::features::{Body, Trajectory};
use super::ground_pose::heading;
use super::stored::{Moment, Recording, Take};
use super::{MatchingClip, MatchingSource, MatchingTag, MotionDatabase};
use crate::lanes::FloatMode;
use crate::limits::{MAX_MATCHING_ROWS, MAX_MATCHING_TAGS};
use crate::{Clip, Humanoid, Result, Rig, ensure};

impl MotionDatabase {
    /// Samples the clips of a humanoid rig.
    pub fn build(rig: &Rig, source: &MatchingSource) -> Result<Self> {
        let _mode = FloatMode::standard();
        let built =
            record(rig, source).and_then(|recording| Self::assemble(rig, recording, Vec::new()));
        built.map_err(|e| e.at(format_args!("motion database {:?}", source.name)))
    }

    /// A description that builds this database again.
    pub fn to_source(&self) -> MatchingSource {
        let Recording { rate, smoothing, horizons, weights, mirror, .. } = self.recording;
        let clips = self.recording.takes.iter().map(|take| describe(take, self.tags())).collect();
        MatchingSource {
            name: self.name().to_owned(),
            clips,
            rate,
            horizons,
            weights,
            mirror,
            smoothing,
        }
    }
}

fn record(rig: &Rig, source: &MatchingSource) -> Result<Recording> {
    source.check()?;
    let body = rig.humanoid()?;
    let clips = source.clips.iter().map(|entry| rig.clip(entry.clip));
    let clips: Vec<&Arc<Clip>> = clips.collect::<Result<_>>()?;
    let rows: usize = clips.iter().map(|clip| timing(clip, source.rate).1 + 1).sum();
    ensure!(
        rows <= MAX_MATCHING_ROWS,
        LimitExceeded,
        "{rows} rows; the limit is {MAX_MATCHING_ROWS}"
    );
    let mut tags: Vec<String> = Vec::new();
    for tag in source.clips.iter().flat_map(|entry| &entry.tags) {
        if !tags.contains(&tag.name) {
            tags.push(tag.name.clone());
        }
        ensure!(
            tags.len() <= MAX_MATCHING_TAGS,
            LimitExceeded,
            "more than {MAX_MATCHING_TAGS} tags"
        );
    }
    let takes = source.clips.iter().zip(clips);
    Ok(Recording {
        name: source.name.clone(),
        rate: source.rate,
        smoothing: source.smoothing,
        horizons: source.horizons,
        weights: source.weights,
        mirror: source.mirror,
        leg_length: leg_length(rig.skeleton(), &body.legs[0]),
        rest_heading: heading(body.axes.forward.xz()),
        takes: takes.map(|(entry, clip)| take(clip, entry, &body, source, &tags)).collect(),
        tags,
    })
}

/// The length that rows cover, and the steps between them. A single pose lasts one step.
fn timing(clip: &Clip, rate: f32) -> (f64, usize) {
    let duration = if clip.duration() > 1e-4 { clip.duration() } else { 1.0 / f64::from(rate) };
    (duration, ((duration * f64::from(rate)).round() as usize).max(1))
}

fn take(
    clip: &Clip,
    entry: &MatchingClip,
    body: &Humanoid,
    source: &MatchingSource,
    tags: &[String],
) -> Take {
    let (duration, steps) = timing(clip, source.rate);
    let capture = Capture::new(clip, entry, body, (duration, steps), source.smoothing);
    let contacts = capture.contacts(leg_length(clip.skeleton(), &body.legs[0]));
    let moment = |sample: usize| {
        let (place, time) = (capture.path[sample], duration * sample as f64 / steps as f64);
        let [_, left, right, ..] = capture.positions(sample);
        let [hips_velocity, left_velocity, right_velocity, ..] = capture.velocities(sample);
        let future = |horizon: f32| capture.place_at(sample as f32 + horizon / capture.step);
        let future = source.horizons.map(|horizon| place.step_to(future(horizon)));
        let present = entry.tags.iter().filter(|tag| (tag.start..=tag.end).contains(&time));
        let bits = present.filter_map(|tag| tags.iter().position(|name| *name == tag.name));
        Moment {
            body: Body {
                feet: [left, right],
                foot_velocities: [left_velocity, right_velocity],
                hips_velocity,
            },
            trajectory: Trajectory {
                positions: future.map(|step| step.position),
                facings: future.map(|step| facing(step.yaw)),
            },
            place,
            tags: bits.fold(0, |tags, bit| tags | 1 << bit),
            contacts: contacts[sample],
        }
    };
    Take {
        clip: entry.clip,
        looped: capture.looped,
        in_place: capture.in_place,
        duration,
        moments: (0..=steps).map(moment).collect(),
    }
}

fn describe(take: &Take, names: &[String]) -> MatchingClip {
    let steps = take.moments.len() - 1;
    let time = |row: usize| take.duration * row as f64 / steps as f64;
    let mut tags = Vec::new();
    for (bit, name) in names.iter().enumerate() {
        let mut first = 0;
        for run in take.moments.chunk_by(|a, b| (a.tags ^ b.tags) >> bit & 1 == 0) {
            if run[0].tags >> bit & 1 != 0 {
                tags.push(MatchingTag::new(name, time(first), time(first + run.len() - 1)));
            }
            first += run.len();
        }
    }
    let velocity = take.moments[steps].place.position / take.duration as f32;
    let velocity = take.in_place.then_some(velocity.into());
    MatchingClip { clip: take.clip, looped: Some(take.looped), velocity, tags }
}
