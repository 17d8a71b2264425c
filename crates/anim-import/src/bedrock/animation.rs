//! The clips of an `.animation.json` file, bound to a model by bone name.

use std::sync::Arc;

use anim_core::bedrock::euler::{self, Channel, Curve, EulerClip, Source};
use anim_core::limits::MAX_CLIP_SECONDS;
use anim_core::source::{Ending, SourceClip, SourceRig};
use anim_core::{JointId, Result, Skeleton, ensure};
use serde_json::Value;

use super::events;
use super::geometry::BoneNames;
use super::json::{self, Object, field, required};
use super::keys::KeyReader;
use crate::File;
use crate::budget::Budget;
use crate::listing::{first_of, quoted};

/// In the order in which Blockbench runs their expressions.
const CHANNELS: [(&str, Channel); 3] =
    [("rotation", Channel::Rotation), ("position", Channel::Position), ("scale", Channel::Scale)];

/// Fields that say when to play a clip or what to play it over, which is for a graph to decide.
const LEFT_TO_THE_GRAPH: [&str; 3] = ["start_delay", "loop_delay", "override_previous_animation"];

pub(crate) fn add_clips(file: &File, rig: &mut SourceRig) -> Result<()> {
    let skeleton = &rig.skeleton;
    ensure!(
        skeleton.is_euler(),
        BadData,
        "Bedrock clips need a .geo.json model as the first file, which {skeleton} is not"
    );
    let document = json::parse(file)?;
    let mut reader = ClipReader {
        skeleton,
        bones: BoneNames::new(skeleton.joints().iter().map(|joint| joint.name.as_str())),
        work: euler::Budget::default(),
        skipped: Vec::new(),
        typos: Vec::new(),
    };
    let mut size = Budget::new(file.bytes().len());
    let clips = required(&document, "animations", json::object)?;
    rig.warnings.extend(crate::text::warning(clips.keys().map(String::as_str)));
    for (name, clip) in clips {
        size.spend(10 * skeleton.joint_count())?;
        let clip = json::object(clip).and_then(|clip| reader.read(name, clip));
        rig.clips.push(clip.map_err(|e| e.at(format!("clip {name:?}")))?);
    }
    rig.warnings.extend(first_of(reader.typos));
    reader.skipped.sort();
    reader.skipped.dedup();
    for group in reader.skipped.chunk_by(|a, b| a.0 == b.0) {
        let names: Vec<&String> = group.iter().map(|(_, name)| name).collect();
        rig.warnings.push(format!("{}: {}", group[0].0, quoted(&names)));
    }
    Ok(())
}

struct ClipReader<'a> {
    skeleton: &'a Arc<Skeleton>,
    bones: BoneNames<'a>,
    work: euler::Budget,
    /// A warning, and one name that it is about.
    skipped: Vec<(String, String)>,
    typos: Vec<String>,
}

impl ClipReader<'_> {
    fn read(&mut self, name: &str, clip: &Object) -> Result<SourceClip> {
        let (mut source, mut keys) = (Source::default(), KeyReader::default());
        for (bone, channels) in field(clip, "bones", json::object)?.into_iter().flatten() {
            let Some(joint) = self.bones.find(bone).map(JointId::new) else {
                self.skip("the model lacks these bones, so their keys were dropped", bone);
                continue;
            };
            keys.at(format_args!("bone {bone:?}"), |keys| {
                self.read_bone(json::object(channels)?, joint, keys, &mut source)
            })?;
        }
        // Blockbench goes through the model's bones, whatever order the clip lists them in.
        source.curves.sort_by_key(|curve| curve.joint);
        source.entity_relative.sort();
        source.entity_relative.dedup();
        let given = |name: &str| clip.get(name).is_some_and(|value| value != "");
        let mut value = |name: &str| -> Result<_> {
            let Some(value) = clip.get(name).filter(|v| given(name) && !v.is_null()) else {
                return Ok(None);
            };
            let typos = keys.typos.len();
            let value = keys.at(name, |keys| keys.value(value))?;
            Ok((keys.typos.len() == typos).then_some(value))
        };
        (source.weight, source.time_update) = (value("blend_weight")?, value("anim_time_update")?);
        source.program = keys.program;
        let skipped = |typo| format!("an expression was skipped: clip {name:?}: {typo}");
        self.typos.extend(keys.typos.into_iter().map(skipped));
        for easing in keys.unknown_easings {
            self.skip("these easings are unknown, and play as straight lines", &easing);
        }
        for unused in LEFT_TO_THE_GRAPH.into_iter().filter(|f| given(f) && clip[*f] != false) {
            self.skip(&format!("{unused} is left to the graph, and ignored in these clips"), name);
        }

        let length = length(clip)?;
        source.is_endless = length.is_none();
        let mut events = events::read(clip)?;
        let duration = length.unwrap_or(events.iter().map(|event| event.time).fold(0.0, f64::max));
        ensure!(
            duration <= MAX_CLIP_SECONDS,
            LimitExceeded,
            "it lasts {duration} s; the limit is {MAX_CLIP_SECONDS} s"
        );
        let count = events.len();
        events.retain(|event| (0.0..=duration).contains(&event.time));
        if events.len() < count {
            self.skip("events outside the length of these clips were dropped", name);
        }

        let ending = ending(clip.get("loop").unwrap_or(&Value::Null));
        let curves = EulerClip::new(self.skeleton, source, ending == Ending::Loop)?;
        let mut clip = curves.into_source(name, self.skeleton, duration, &mut self.work);
        clip.annotations.events = events;
        clip.annotations.ending = Some(ending);
        Ok(clip)
    }

    fn read_bone(
        &mut self,
        channels: &Object,
        joint: JointId,
        reader: &mut KeyReader,
        source: &mut Source,
    ) -> Result<()> {
        for (name, channel) in CHANNELS {
            let Some(keys) = channels.get(name).filter(|keys| !keys.is_null()) else { continue };
            reader.neutral = if channel == Channel::Scale { 1.0 } else { 0.0 };
            let keys = reader.at(name, |reader| reader.channel(keys))?;
            if !keys.is_empty() {
                source.curves.push(Curve { joint, channel, keys });
            }
        }
        if channels.get("relative_to").is_some_and(|to| to["rotation"] == "entity") {
            source.entity_relative.push(joint);
        }
        let is_known = |name: &str| name == "relative_to" || CHANNELS.iter().any(|c| c.0 == name);
        for name in channels.keys().filter(|name| !is_known(name)) {
            self.skip("these channels are unknown, and were dropped", name);
        }
        Ok(())
    }

    fn skip(&mut self, warning: &str, name: &str) {
        self.skipped.push((warning.to_owned(), name.to_owned()));
    }
}

/// The stated length, or the time of the last key, even of a bone that the model lacks. `None` if
/// the clip is endless.
fn length(clip: &Object) -> Result<Option<f64>> {
    let stated = field(clip, "animation_length", json::number)?.unwrap_or(0.0);
    ensure!(stated >= 0.0, BadData, "animation_length: {stated} is negative");
    let objects = |value| Value::as_object(value).into_iter().flatten();
    let channels = clip.get("bones").into_iter().flat_map(objects).flat_map(|(_, b)| objects(b));
    let times = channels.flat_map(|(_, keys)| objects(keys)).flat_map(|(t, _)| json::time(t));
    Ok([stated, times.fold(0.0, f64::max)].into_iter().find(|&length| length > 0.0))
}

fn ending(mode: &Value) -> Ending {
    match mode.as_str().map(str::to_ascii_lowercase).as_deref() {
        Some("hold_on_last_frame") => Ending::Hold,
        Some("loop" | "true") => Ending::Loop,
        _ if mode == true => Ending::Loop,
        _ => Ending::Once,
    }
}
