//! Blend shapes as morph targets. A channel with in-between shapes gets a target for each, and its
//! one weight is shared out among them.

use std::collections::BTreeMap;

use anim_core::limits::MAX_MORPHS;
use anim_core::source::{Keys, Track};
use anim_core::{Morph, MorphId, Result, ensure};
use ufbx::{BlendChannel, BlendShape, ElementType, Scene};

use crate::budget::Budget;
use crate::morph_names::MorphNames;

pub(super) struct BlendShapes<'a> {
    /// By the element id of a mesh.
    by_mesh: BTreeMap<u32, Vec<(MorphId, &'a BlendShape)>>,
    /// By the element and the property that hold a weight: each channel, and its first target.
    by_weight: BTreeMap<(u32, &'a str), Vec<(usize, &'a BlendChannel)>>,
}

impl<'a> BlendShapes<'a> {
    pub fn new(scene: &'a Scene) -> Result<(Self, Vec<Morph>)> {
        let mut shapes = Self { by_mesh: BTreeMap::new(), by_weight: BTreeMap::new() };
        let mut names = MorphNames::default();
        for mesh in &scene.meshes {
            let Some(node) = mesh.element.instances.first() else { continue };
            let own = shapes.by_mesh.entry(mesh.element.element_id).or_default();
            let channels = mesh.blend_deformers.into_iter().flat_map(|blend| &blend.channels);
            for channel in channels.filter(|channel| !channel.keyframes.is_empty()) {
                let fits = names.len() + channel.keyframes.len() <= MAX_MORPHS;
                ensure!(fits, LimitExceeded, "it has over {MAX_MORPHS} morph targets");
                let uses = shapes.by_weight.entry(weight_of(channel)).or_default();
                uses.push((names.len(), channel));
                for (place, key) in channel.keyframes.iter().enumerate() {
                    let mut name = super::names::of(&channel.element).into_owned();
                    if place + 1 < channel.keyframes.len() {
                        name += &format!("@{:.0}", key.target_weight * 100.0);
                    }
                    let id = MorphId::new(names.len());
                    names.push(
                        &super::names::of(&node.element),
                        Some(&name),
                        own.len(),
                        key.effective_weight as f32,
                    );
                    own.push((id, &key.shape));
                }
            }
        }
        Ok((shapes, names.finish()))
    }

    pub fn of_mesh(&self, mesh: &ufbx::Mesh) -> &[(MorphId, &'a BlendShape)] {
        self.by_mesh.get(&mesh.element.element_id).map_or(&[], Vec::as_slice)
    }

    pub fn is_weight(&self, id: u32, property: &str) -> bool {
        self.by_weight.contains_key(&(id, property))
    }

    /// The tracks for a property that follows `weights`, from 0 to 1.
    pub fn tracks(
        &self,
        id: u32,
        property: &str,
        weights: &Keys<f32>,
        budget: &mut Budget,
    ) -> Result<Vec<Track>> {
        let mut tracks = Vec::new();
        for &(first, channel) in self.by_weight.get(&(id, property)).into_iter().flatten() {
            let peaks = || channel.keyframes.iter().map(|key| key.target_weight as f32);
            let mut knots: Vec<f32> = peaks().chain([0.0]).collect();
            knots.sort_by(f32::total_cmp);
            knots.dedup();
            budget.spend(weights.times.len().saturating_mul(knots.len() * knots.len()))?;
            let keys = with_crossings(weights, &knots);
            for (place, peak) in peaks().enumerate() {
                let shares = keys.iter().map(|&(time, weight)| (time, share(weight, peak, &knots)));
                tracks.push(Track::Morph(MorphId::new(first + place), Keys::linear(shares)));
            }
        }
        Ok(tracks)
    }
}

/// Where a channel's weight is keyed. Before FBX 7.2 that is a property of the mesh.
fn weight_of(channel: &BlendChannel) -> (u32, &str) {
    const WEIGHT: &str = "DeformPercent";
    let mut links = channel.element.connections_dst.iter();
    match links.find(|link| &*link.dst_prop == WEIGHT && link.src.type_ == ElementType::Mesh) {
        Some(link) => (link.src.element_id, &link.src_prop),
        None => (channel.element.element_id, WEIGHT),
    }
}

/// The keys, and one more wherever the weight passes from one shape to the next.
fn with_crossings(weights: &Keys<f32>, knots: &[f32]) -> Vec<(f32, f32)> {
    let inner = knots.get(1..knots.len() - 1).unwrap_or_default();
    let mut keys: Vec<(f32, f32)> = Vec::new();
    for (&end, &to) in weights.times.iter().zip(&weights.values) {
        if let Some(&(start, from)) = keys.last() {
            let parts = inner.iter().map(|&knot| ((knot - from) / (to - from), knot));
            let mut parts: Vec<_> = parts.filter(|&(part, _)| 0.0 < part && part < 1.0).collect();
            parts.sort_by(|a, b| a.0.total_cmp(&b.0));
            let time = |part: f32| (start + (end - start) * part).min(end);
            keys.extend(parts.into_iter().map(|(part, knot)| (time(part), knot)));
        }
        keys.push((end, to));
    }
    keys
}

/// How much of the shape that is whole at `peak` shows. Past the outer knots the line carries on.
fn share(weight: f32, peak: f32, knots: &[f32]) -> f32 {
    if knots.len() < 2 {
        return 0.0;
    }
    let next = knots.partition_point(|&knot| knot <= weight).clamp(1, knots.len() - 1);
    let (low, high) = (knots[next - 1], knots[next]);
    let part = (weight - low) / (high - low);
    if peak == high {
        part
    } else if peak == low {
        1.0 - part
    } else {
        0.0
    }
}
