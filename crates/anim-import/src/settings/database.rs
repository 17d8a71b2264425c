//! A motion-matching database, by the names of its clips.

use std::ops::Range;

use anim_core::matching::{MatchingClip, MatchingSource, MatchingTag};
use anim_core::source::SourceClip;
use anim_core::{ClipId, Result, names};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DatabaseSettings {
    clips: Option<Vec<Entry>>,
    mirror: Option<bool>,
    rate: Option<f32>,
    horizons: Option<[f32; 3]>,
    smoothing: Option<f32>,
    #[serde(default)]
    weights: Weights,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a `clip`")]
struct Entry {
    clip: String,
    #[serde(rename = "loop")]
    looped: Option<bool>,
    velocity: Option<[f32; 2]>,
    #[serde(default)]
    tags: Vec<Tag>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tag {
    name: String,
    start: Option<f64>,
    end: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Weights {
    foot_position: Option<f32>,
    foot_velocity: Option<f32>,
    hips_velocity: Option<f32>,
    trajectory_position: Option<f32>,
    trajectory_facing: Option<f32>,
}

impl DatabaseSettings {
    /// `own` are the clips, among `all`, of the file that the settings are for.
    pub fn resolve(
        &self,
        name: &str,
        all: &[SourceClip],
        own: Range<usize>,
    ) -> Result<MatchingSource> {
        let mut source = MatchingSource::new(name, own.map(ClipId::new));
        if let Some(entries) = &self.clips {
            let resolve = |(index, entry): (usize, &Entry)| {
                entry.resolve(all).map_err(|e| e.at(format_args!("clips[{index}]")))
            };
            source.clips = entries.iter().enumerate().map(resolve).collect::<Result<_>>()?;
        }
        macro_rules! set {
            ($to:expr, $from:expr, $($field:ident)*) => {
                $($to.$field = $from.$field.unwrap_or($to.$field);)*
            };
        }
        set!(source, self, mirror rate horizons smoothing);
        set!(source.weights, self.weights,
            foot_position foot_velocity hips_velocity trajectory_position trajectory_facing);
        Ok(source)
    }
}

impl Entry {
    fn resolve(&self, all: &[SourceClip]) -> Result<MatchingClip> {
        let names = all.iter().map(|clip| clip.name.as_str());
        let id = names::find_or_index(names, &self.clip, "clip", "the files").map(ClipId::new)?;
        let tag = |Tag { name, start, end }: &Tag| {
            MatchingTag::new(name, start.unwrap_or(0.0), end.unwrap_or(f64::INFINITY))
        };
        let mut clip = MatchingClip::new(id);
        (clip.looped, clip.velocity) = (self.looped, self.velocity);
        clip.tags = self.tags.iter().map(tag).collect();
        Ok(clip)
    }
}
