//! From channels and samplers to tracks.

use anim_core::source::{Interpolation, Keys, SourceClip, Track};
use anim_core::{MorphId, Result, ensure, error};
use glam::{Quat, Vec3};

use super::accessor::Accessors;
use super::document::{Animation, Document, Sampler, Target, item};
use super::nodes::Nodes;
use crate::listing::quoted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

/// The node and property that a channel drives, if it drives a pose. The node need not exist.
pub(super) fn target(target: &Target) -> Option<(usize, Property)> {
    let (node, path) = match pointer(target) {
        Some(pointer) => {
            let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
            (node.parse().ok()?, path)
        }
        None => (target.node?, target.path.as_str()),
    };
    let property = match path {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" => Property::Weights,
        _ => return None,
    };
    Some((node, property))
}

fn pointer(target: &Target) -> Option<&str> {
    target.extensions["KHR_animation_pointer"]["pointer"].as_str()
}

pub(super) fn read_all(
    document: &Document,
    nodes: &Nodes,
    accessors: &mut Accessors,
    warnings: &mut Vec<String>,
) -> Result<Vec<SourceClip>> {
    let mut clips = Vec::new();
    for (index, animation) in document.animations.iter().enumerate() {
        let name = animation.name.as_deref().unwrap_or_default();
        let (clip, skipped) = read(animation, name, nodes, accessors)
            .map_err(|e| e.at(format!("animations[{index}] {name:?}")))?;
        if !skipped.is_empty() {
            let skipped = quoted(&skipped);
            warnings.push(format!("clip #{index} {name:?}: skipped channels that drive no joint and no morph target: {skipped}"));
        }
        clips.push(clip);
    }
    Ok(clips)
}

/// The clip, and the targets of the channels that were skipped.
fn read(
    animation: &Animation,
    name: &str,
    nodes: &Nodes,
    accessors: &mut Accessors,
) -> Result<(SourceClip, Vec<String>)> {
    let (mut tracks, mut skipped, mut skipped_end) = (Vec::new(), Vec::new(), 0.0);
    for (index, channel) in animation.channels.iter().enumerate() {
        let sampler = item(&animation.samplers, channel.sampler, "samplers");
        let lacks_morphs = |node: usize| nodes.morphs.get(node).is_some_and(|m| m.is_empty());
        match target(&channel.target) {
            Some((node, property)) if !(property == Property::Weights && lacks_morphs(node)) => {
                let read = sampler.and_then(|s| read_channel(s, node, property, nodes, accessors));
                tracks.extend(read.map_err(|e| e.at(format!("channels[{index}]")))?);
            }
            _ => {
                skipped.push(match pointer(&channel.target) {
                    Some(pointer) => format!("KHR_animation_pointer {pointer}"),
                    None => channel.target.path.clone(),
                });
                // The clip still lasts as long as it does in a viewer.
                let times = sampler.and_then(|s| accessors.floats::<1>(s.input));
                let last = times.unwrap_or_default().pop().map(|[time]| f64::from(time));
                skipped_end =
                    last.filter(|t| t.is_finite() && *t > skipped_end).unwrap_or(skipped_end);
            }
        }
    }
    let mut clip = SourceClip::new(name, tracks);
    if skipped_end > clip.duration {
        clip.duration = skipped_end;
    }
    Ok((clip, skipped))
}

fn read_channel(
    sampler: &Sampler,
    node: usize,
    property: Property,
    nodes: &Nodes,
    accessors: &mut Accessors,
) -> Result<Vec<Track>> {
    let joint = item(&nodes.joints, node, "nodes")?;
    let joint = joint.ok_or_else(|| error!(BadData, "nodes[{node}] is no joint"))?;
    let interpolation = match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => Interpolation::Linear,
        Some("STEP") => Interpolation::Step,
        Some("CUBICSPLINE") => Interpolation::Cubic,
        Some(other) => return Err(error!(BadData, "interpolation {other:?} is not known")),
    };
    let times = accessors.floats::<1>(sampler.input)?.into_flattened();
    let mut vectors = |times| -> Result<_> {
        let values = accessors.floats(sampler.output)?.into_iter().map(Vec3::from).collect();
        Ok(Keys { times, values, interpolation })
    };
    Ok(match property {
        Property::Translation => vec![Track::Translation(joint, vectors(times)?)],
        Property::Scale => vec![Track::Scale(joint, vectors(times)?)],
        Property::Rotation => {
            let values = accessors.floats(sampler.output)?.into_iter().map(Quat::from_array);
            vec![Track::Rotation(joint, Keys { times, values: values.collect(), interpolation })]
        }
        Property::Weights => {
            let morphs = nodes.morphs[node].clone();
            let weights = accessors.floats::<1>(sampler.output)?.into_flattened();
            let (keys, count, found) = (times.len(), morphs.len(), weights.len());
            let per_key = if interpolation == Interpolation::Cubic { 3 } else { 1 };
            ensure!(
                keys > 0 && found == keys.saturating_mul(count * per_key),
                BadData,
                "{found} weights do not fit {keys} keys of {count} morph targets"
            );
            let track = |(place, morph): (usize, usize)| {
                let values = weights[place..].iter().copied().step_by(count).collect();
                Track::Morph(
                    MorphId::new(morph),
                    Keys { times: times.clone(), values, interpolation },
                )
            };
            morphs.enumerate().map(track).collect()
        }
    })
}
