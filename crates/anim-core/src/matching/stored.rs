//! What a database keeps of its clips, and its bytes in a baked file. Mirrored rows, scaling and
//! the search tree follow from it, and are made again on loading. Mirrored poses are stored.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::features::{Body, FEATURES, Trajectory};
use super::ground_pose::GroundPose;
use super::source::check_horizons;
use super::{MatchingWeights, MotionDatabase};
use crate::lanes::FloatMode;
use crate::limits::{MAX_CLIP_SECONDS, MAX_MAGNITUDE, MAX_MATCHING_ROWS, MAX_MATCHING_TAGS};
use crate::{Clip, ClipId, Result, Rig, ensure, error};

/// Version 1 ends before the mirrored poses.
const VERSION: u32 = 2;

/// One row, unscaled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub body: Body,
    pub trajectory: Trajectory,
    /// The character's frame, in the clip's space.
    pub place: GroundPose,
    pub tags: u32,
    /// Bit 0: the left foot is down. Bit 1: the right one.
    pub contacts: u8,
}

/// The rows of one clip: at least two, evenly spread from its start to its end.
#[derive(Clone, Debug)]
pub(super) struct Take {
    pub clip: ClipId,
    pub looped: bool,
    /// The clip does not follow the places of its moments: they only say how it would travel.
    pub in_place: bool,
    pub duration: f64,
    pub moments: Vec<Moment>,
}

#[derive(Clone, Debug)]
pub(super) struct Recording {
    pub name: String,
    pub rate: f32,
    pub smoothing: f32,
    pub horizons: [f32; 3],
    pub weights: MatchingWeights,
    pub mirror: bool,
    pub leg_length: f32,
    /// The way that the rig faces at rest, as a yaw from +Z.
    pub rest_heading: f32,
    pub tags: Vec<String>,
    pub takes: Vec<Take>,
}

impl MotionDatabase {
    /// The database as bytes, for a baked file. It names the rig's clips by id.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.write(&self.poses[self.recording.takes.len()..])
    }

    /// Without the mirrored poses, for a rig whose clips may change before it is read again.
    pub(crate) fn rows_to_bytes(&self) -> Vec<u8> {
        self.write(&[])
    }

    fn write(&self, mirrors: &[Arc<Clip>]) -> Vec<u8> {
        let _mode = FloatMode::standard();
        let (recording, mut out) = (&self.recording, Writer(Vec::new()));
        out.word(VERSION);
        out.text(&recording.name);
        out.floats(&recording.horizons);
        out.floats(&recording.weights.to_array());
        out.floats(&[
            recording.rate,
            recording.smoothing,
            recording.leg_length,
            recording.rest_heading,
        ]);
        out.word(recording.mirror.into());
        out.word(recording.tags.len() as u32);
        recording.tags.iter().for_each(|tag| out.text(tag));
        out.word(recording.takes.len() as u32);
        for take in &recording.takes {
            out.word(take.clip.0);
            out.word(u32::from(take.looped) | u32::from(take.in_place) << 1);
            out.0.extend(take.duration.to_le_bytes());
            out.word(take.moments.len() as u32);
            for Moment { body, trajectory, place, tags, contacts } in &take.moments {
                let mut row = [0.0; FEATURES];
                body.write(&mut row);
                trajectory.write(&mut row);
                out.floats(&row);
                out.floats(&[place.position.x, place.position.y, place.yaw]);
                out.word(*tags);
                out.0.push(*contacts);
            }
        }
        out.word(mirrors.len() as u32);
        mirrors.iter().for_each(|clip| out.bytes(&clip.to_bytes()));
        out.0
    }

    /// Reads what [`MotionDatabase::to_bytes`] gave for the same rig.
    pub fn from_bytes(rig: &Rig, bytes: &[u8]) -> Result<Self> {
        let _mode = FloatMode::standard();
        Reader(bytes).database(rig).map_err(|e| e.at("stored motion database"))
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn word(&mut self, word: u32) {
        self.0.extend(word.to_le_bytes());
    }

    fn floats(&mut self, values: &[f32]) {
        values.iter().for_each(|value| self.word(value.to_bits()));
    }

    fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.word(bytes.len() as u32);
        self.0.extend(bytes);
    }
}

/// Lists grow as their items are read, so no count can claim more memory than the bytes back.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn database(&mut self, rig: &Rig) -> Result<MotionDatabase> {
        let version = self.word()?;
        ensure!(
            (1..=VERSION).contains(&version),
            BadData,
            "its version is {version}; this build reads 1 to {VERSION}"
        );
        let recording = self.recording()?;
        let count = if version == 1 { 0 } else { self.word()? as usize };
        ensure!(
            count == 0 || recording.mirror && count == recording.takes.len(),
            BadData,
            "it has {count} mirrored clips"
        );
        let mirror = |_| {
            let length = self.word()? as usize;
            let bytes =
                self.0.split_off(..length).ok_or_else(|| error!(BadData, "it is cut short"));
            Clip::from_bytes(bytes?, rig.skeleton()).map(Arc::new)
        };
        let mirrors = (0..count).map(mirror).collect::<Result<_>>()?;
        ensure!(self.0.is_empty(), BadData, "{} bytes follow its end", self.0.len());
        MotionDatabase::assemble(rig, recording, mirrors)
    }

    fn recording(&mut self) -> Result<Recording> {
        let (name, horizons) = (self.text()?, self.floats()?);
        check_horizons(horizons)?;
        let weights = MatchingWeights::from_array(self.floats()?)?;
        let [rate, smoothing, leg_length, rest_heading] = self.floats()?;
        let mirror = self.word()? != 0;
        let tags = self.list(MAX_MATCHING_TAGS, Self::text)?;
        let takes = self.list(MAX_MATCHING_ROWS, Self::take)?;
        let rows: usize = takes.iter().map(|take| take.moments.len()).sum();
        ensure!((1..=MAX_MATCHING_ROWS).contains(&rows), BadData, "it has {rows} rows");
        Ok(Recording {
            name,
            rate,
            smoothing,
            horizons,
            weights,
            mirror,
            leg_length,
            rest_heading,
            tags,
            takes,
        })
    }

    fn take(&mut self) -> Result<Take> {
        let (clip, flags) = (ClipId(self.word()?), self.word()?);
        let duration = f64::from_le_bytes(self.bytes()?);
        ensure!(
            (1e-4..=MAX_CLIP_SECONDS).contains(&duration),
            BadData,
            "a clip lasts {duration} s"
        );
        let moments = self.list(MAX_MATCHING_ROWS, Self::moment)?;
        ensure!(moments.len() >= 2, BadData, "a clip has {} rows", moments.len());
        Ok(Take { clip, looped: flags & 1 != 0, in_place: flags & 2 != 0, duration, moments })
    }

    fn moment(&mut self) -> Result<Moment> {
        let [a, b, c, d, hips_velocity]: [Vec3; 5] = bytemuck::cast(self.floats::<15>()?);
        let [positions, facings]: [[Vec2; 3]; 2] = bytemuck::cast(self.floats::<12>()?);
        let [x, z, yaw] = self.floats()?;
        Ok(Moment {
            body: Body { feet: [a, b], foot_velocities: [c, d], hips_velocity },
            trajectory: Trajectory { positions, facings },
            place: GroundPose { position: Vec2::new(x, z), yaw },
            tags: self.word()?,
            contacts: self.bytes::<1>()?[0],
        })
    }

    fn list<T>(&mut self, limit: usize, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.word()? as usize;
        ensure!(count <= limit, LimitExceeded, "a list of {count}; the limit is {limit}");
        (0..count).map(|_| item(self)).collect()
    }

    fn text(&mut self) -> Result<String> {
        let length = self.word()? as usize;
        let text = self.0.split_off(..length).and_then(|bytes| str::from_utf8(bytes).ok());
        text.map(str::to_owned).ok_or_else(|| error!(BadData, "a name is broken"))
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut values = [0.0; N];
        for value in &mut values {
            *value = f32::from_bits(self.word()?);
            ensure!(value.abs() <= MAX_MAGNITUDE, BadData, "it holds the number {value}");
        }
        Ok(values)
    }

    fn word(&mut self) -> Result<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let bytes = self.0.split_off(..N).and_then(|bytes| bytes.try_into().ok());
        bytes.ok_or_else(|| error!(BadData, "it is cut short"))
    }
}
