//! The `CLIP` section: one clip's times, tracks and annotations.

use std::sync::Arc;

use super::bits::{Reader, Writer};
use super::container::{Sections, Tag};
use super::{CLIP, TRAVEL, channel, section, series, travel, validate};
use crate::bedrock::Curves;
use crate::clip::Timeline;
use crate::limits::{MAX_CLIP_SAMPLES, MAX_CLIP_SECONDS};
use crate::source::{Annotations, ClipEvent, Curve, Ending, Interpolation, Keys, Marker};
use crate::{ChannelSet, Clip, Error, Result, Skeleton, Tolerance, TravelSettings, ensure, error};

const ENDINGS: [Option<Ending>; 4] =
    [None, Some(Ending::Loop), Some(Ending::Once), Some(Ending::Hold)];
const INTERPOLATIONS: [Interpolation; 3] =
    [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic];

/// Adds a clip's sections to a file, and returns their size.
pub(super) fn add(file: &mut Sections, clip: &Clip) -> usize {
    let size = file.add(CLIP, |out| write(out, clip));
    let add_travel = |split| file.add(TRAVEL, |out| travel::write(out, clip, split));
    size + clip.split.as_deref().map_or(0, add_travel)
}

/// Every clip among a file's sections.
pub(super) fn read_all(sections: &[(Tag, &[u8])], skeleton: &Arc<Skeleton>) -> Result<Vec<Clip>> {
    let (mut clips, mut trunk) = (Vec::new(), None);
    for &(tag, content) in sections {
        if tag == CLIP {
            clips.push(section(tag, content, |input| read(input, skeleton))?);
        } else if tag == TRAVEL {
            let clip = clips.last_mut().filter(|clip| clip.split.is_none());
            let clip = clip.ok_or_else(|| error!(BadData, "it has travel without a clip"))?;
            section(tag, content, |input| travel::read(input, clip, trunk.take()))?;
            trunk = clip.split.as_ref().map(|split| Arc::clone(&split.trunk));
        }
    }
    Ok(clips)
}

impl Clip {
    /// The content of its `CLIP` section, for a motion database to keep.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        write(&mut out, self);
        out.finish()
    }

    pub(crate) fn from_bytes(bytes: &[u8], skeleton: &Arc<Skeleton>) -> Result<Self> {
        section(CLIP, bytes, |input| read(input, skeleton))
    }
}

fn write(out: &mut Writer, clip: &Clip) {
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
        curves,
        // These two have a section of their own.
        travel_settings: _,
        split: _,
        overridden: _,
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
    curves.write(out);
}

fn read(input: &mut Reader, skeleton: &Arc<Skeleton>) -> Result<Clip> {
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
            curves: Curves::read(input, skeleton)?,
            timeline,
            tolerance,
            error,
            travel_settings: TravelSettings::default(),
            split: None,
            overridden: Vec::new(),
        };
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
pub(crate) fn choice<T: Copy>(input: &mut Reader, choices: &[T], what: &str) -> Result<T> {
    let index = input.index()?;
    choices.get(index as usize).copied().ok_or_else(|| error!(BadData, "unknown {what} {index}"))
}
