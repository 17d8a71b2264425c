//! The `CLIP` section: one clip's times, tracks and annotations.

use std::sync::Arc;

use super::bits::{Reader, Writer};
use super::{channel, euler, series, validate};
use crate::clip::Timeline;
use crate::limits::{MAX_CLIP_SAMPLES, MAX_CLIP_SECONDS};
use crate::source::{Annotations, ClipEvent, Curve, Ending, Interpolation, Keys, Marker};
use crate::{ChannelSet, Clip, Error, Result, Skeleton, Tolerance, ensure, error};

const ENDINGS: [Option<Ending>; 4] =
    [None, Some(Ending::Loop), Some(Ending::Once), Some(Ending::Hold)];
const INTERPOLATIONS: [Interpolation; 3] =
    [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic];

pub(super) fn write(out: &mut Writer, clip: &Clip) {
    // Every field by name, so that a new one cannot be left out of the file unnoticed.
    let Clip {
        name,
        skeleton,
        timeline,
        rotations,
        translations,
        scales,
        morphs,
        keyed,
        moving,
        keyed_morphs,
        annotations,
        tolerance,
        error,
        euler,
        is_live,
    } = clip;
    let (rest, frames) = (&skeleton.rest, timeline.frame_count());
    out.text(name);
    out.floats([tolerance.distance, tolerance.angle, error.distance, error.angle]);
    write_timeline(out, timeline);
    keyed.iter().chain(moving).for_each(|set| out.bits(set.bits().into(), 3));
    keyed_morphs.iter().for_each(|&keyed| out.bits(keyed.into(), 1));
    channel::write(out, rotations, &rest.rotations, frames);
    channel::write(out, translations, &rest.translations, frames);
    channel::write(out, scales, &rest.scales, frames);
    channel::write(out, morphs, &rest.morphs, frames);
    write_annotations(out, annotations);
    out.option(euler.as_deref(), euler::write);
    out.flag(*is_live);
}

pub(super) fn read(input: &mut Reader, skeleton: &Arc<Skeleton>) -> Result<Clip> {
    let name = input.text()?;
    let mut read = || {
        let [tolerance, error] = [input.floats()?, input.floats()?]
            .map(|[distance, angle]: [f32; 2]| Tolerance { distance, angle });
        let timeline = read_timeline(input)?;
        let (rest, frames) = (&skeleton.rest, timeline.frame_count());
        let mut sets = || -> Result<Box<[ChannelSet]>> {
            skeleton.joint_ids().map(|_| Ok(ChannelSet::from_bits(input.bits(3)? as u8))).collect()
        };
        let clip = Clip {
            name: name.clone(),
            skeleton: Arc::clone(skeleton),
            keyed: sets()?,
            moving: sets()?,
            keyed_morphs: skeleton.morphs().iter().map(|_| input.flag()).collect::<Result<_>>()?,
            rotations: channel::read(input, &rest.rotations, frames)?,
            translations: channel::read(input, &rest.translations, frames)?,
            scales: channel::read(input, &rest.scales, frames)?,
            morphs: channel::read(input, &rest.morphs, frames)?,
            annotations: read_annotations(input, timeline.duration())?,
            euler: input.option(|input| euler::read(input, skeleton).map(Arc::new))?,
            is_live: input.flag()?,
            timeline,
            tolerance,
            error,
        };
        ensure!(clip.euler.is_some() || !clip.is_live, BadData, "its Euler curves are missing");
        validate::check(&clip).map(|()| clip)
    };
    read().map_err(|e: Error| e.at(format!("clip {name:?}")))
}

fn write_timeline(out: &mut Writer, timeline: &Timeline) {
    out.f64(timeline.duration());
    out.index(timeline.frame_count());
    let times: Vec<i32> = timeline.table().iter().map(|time| time.to_bits() as i32).collect();
    if out.flag(!times.is_empty()) {
        series::write(out, &times);
    }
}

fn read_timeline(input: &mut Reader) -> Result<Timeline> {
    let (duration, frames) = (input.f64()?, input.count(1)?);
    ensure!((0.0..=MAX_CLIP_SECONDS).contains(&duration), BadData, "it lasts {duration:e} s");
    ensure!(
        frames == 1 || (duration as f32 > 0.0 && (2..=MAX_CLIP_SAMPLES).contains(&frames)),
        BadData,
        "it has {frames} frames in {duration:e} s"
    );
    if !input.flag()? {
        return Ok(Timeline::even(frames, duration));
    }
    let mut bits = vec![0; frames];
    series::read(input, &mut bits)?;
    let times: &[f32] = bytemuck::cast_slice(&bits);
    ensure!(
        times[0] == 0.0 && times.is_sorted() && times[frames - 1] == duration as f32,
        BadData,
        "its frame times do not rise from 0 to its length"
    );
    Ok(Timeline::new(times, duration))
}

fn write_annotations(out: &mut Writer, annotations: &Annotations) {
    let Annotations { events, markers, curves, ending } = annotations;
    out.list(events, |out, ClipEvent { name, time, duration, payload }| {
        out.text(name);
        out.f64(*time);
        out.f64(*duration);
        out.text(payload);
    });
    out.list(markers, |out, Marker { name, time }| {
        out.text(name);
        out.f64(*time);
    });
    out.list(curves, |out, Curve { name, keys }| {
        out.text(name);
        out.list(&keys.times, |out, time| out.f32(*time));
        out.list(&keys.values, |out, value| out.f32(*value));
        out.index(INTERPOLATIONS.iter().take_while(|&&mode| mode != keys.interpolation).count());
    });
    out.index(ENDINGS.iter().take_while(|&other| other != ending).count());
}

fn read_annotations(input: &mut Reader, duration: f64) -> Result<Annotations> {
    let annotations = Annotations {
        events: input.list(|input| {
            let (name, time, duration) = (input.text()?, input.f64()?, input.f64()?);
            Ok(ClipEvent { name, time, duration, payload: input.text()? })
        })?,
        markers: input.list(|input| Ok(Marker { name: input.text()?, time: input.f64()? }))?,
        curves: input.list(|input| {
            let name = input.text()?;
            let (times, values) = (input.list(Reader::f32)?, input.list(Reader::f32)?);
            let interpolation = choice(input, &INTERPOLATIONS, "interpolation")?;
            Ok(Curve { name, keys: Keys { times, values, interpolation } })
        })?,
        ending: choice(input, &ENDINGS, "ending")?,
    };
    annotations.check(duration)?;
    let events = annotations.events.iter().map(|event| event.time).chain([duration]);
    let markers = annotations.markers.iter().map(|marker| marker.time).chain([duration]);
    ensure!(events.is_sorted() && markers.is_sorted(), BadData, "its events are out of order");
    Ok(annotations)
}

/// One of `choices`, by its position.
pub(super) fn choice<T: Copy>(input: &mut Reader, choices: &[T], what: &str) -> Result<T> {
    let index = input.index()?;
    choices.get(index as usize).copied().ok_or_else(|| error!(BadData, "unknown {what} {index}"))
}
