//! From a take's layers of curves to tracks. ufbx folds pivots, pre-rotations and rotation orders
//! into plain keys.

use std::collections::BTreeSet;

use anim_core::Result;
use anim_core::source::{KeyValue, Keys, SourceClip, Track};
use glam::Vec3;
use ufbx::{AnimStack, BakeOpts, BakedVec3, Scene};

use super::blend_shapes::BlendShapes;
use super::cycles;
use super::nodes::Nodes;
use super::numbers::{quaternion, transform, vector};
use super::scene::{allocator, fault};
use crate::budget::{Budget, VALUES_PER_OBJECT};

/// Between two keys of a curve. A longer span is sampled more coarsely.
const MOST_SAMPLES: usize = 512;
/// Keys within this many frames of each other are samples, as in thinned motion capture. They are
/// joined by straight lines, as Blender and three.js join them; wider spans follow their tangents.
const DENSE_FRAMES: f64 = 2.5;

/// The part of the file's time line that a take plays, in seconds.
#[derive(Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
}

pub(super) fn read(
    scene: &Scene,
    take: &AnimStack,
    nodes: &Nodes,
    shapes: &BlendShapes,
    budget: &mut Budget,
) -> Result<SourceClip> {
    // Baking a take costs this much even where it has no curves.
    budget.spend(VALUES_PER_OBJECT + scene.nodes.len())?;
    let resample_rate = sample_rate(scene.settings.frames_per_second);
    let options = BakeOpts {
        temp_allocator: allocator(budget),
        result_allocator: allocator(budget),
        resample_rate,
        minimum_sample_rate: resample_rate / DENSE_FRAMES,
        max_keyframe_segments: MOST_SAMPLES,
        step_handling: ufbx::BakeStepHandling::IdenticalTime,
        ..BakeOpts::default()
    };
    let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(|e| fault(&e))?;
    let span = match take.time_begin < take.time_end {
        true => Span { start: take.time_begin, end: take.time_end },
        false => Span { start: baked.key_time_min, end: baked.key_time_max },
    };

    let cycled = cycles::driven_elements(take, span.start, span.end);
    let keyed = keyed_properties(take);

    let mut tracks = Vec::new();
    for node in &baked.nodes {
        let (moves, turns, scales) =
            (&node.translation_keys, &node.rotation_keys, &node.scale_keys);
        budget.spend(4 * (moves.len() + turns.len() + scales.len()))?;
        let Some(joint) = nodes.joints[node.typed_id as usize] else { continue };
        let (moves, turns, scales) = if cycled.contains(&node.element_id) {
            let node = &scene.nodes[node.typed_id as usize];
            let at = |time| transform(&ufbx::evaluate_transform(&take.anim, node, time));
            let frames = span.frames(resample_rate, budget, at)?;
            (
                span.keys(&frames, |(time, at)| (*time, at.translation)),
                span.keys(&frames, |(time, at)| (*time, at.rotation)),
                span.keys(&frames, |(time, at)| (*time, at.scale)),
            )
        } else {
            let vectors = |keys: &[BakedVec3]| span.keys(keys, |key| (key.time, vector(key.value)));
            let turns = span.keys(turns, |key| (key.time, quaternion(key.value)));
            (vectors(moves), turns, vectors(scales))
        };
        // ufbx fills in the channels that have no curve. On another character, those would force
        // this one's bone lengths. A topmost joint's place is part of the pose.
        let own = nodes.skeleton.joint(joint);
        let says_more = |property: &str, keys: &Keys<Vec3>, rest: Vec3| {
            keyed.contains(&(node.element_id, property))
                || keys.values.iter().any(|value| value.distance(rest) > 1e-6 * rest.length())
        };
        let parent = scene.nodes[node.typed_id as usize].parent.as_deref();
        let is_top = parent.is_none_or(|parent| parent.bone.is_none());
        let moves =
            moves.filter(|keys| is_top || says_more("Lcl Translation", keys, own.rest.translation));
        let scales = scales.filter(|keys| says_more("Lcl Scaling", keys, own.rest.scale));
        tracks.extend(moves.map(|keys| Track::Translation(joint, keys)));
        tracks.extend(turns.map(|keys| Track::Rotation(joint, keys)));
        tracks.extend(scales.map(|keys| Track::Scale(joint, keys)));
    }
    for &ufbx::BakedElement { element_id: id, ref props } in &baked.elements {
        for percent in props.iter().filter(|prop| shapes.is_weight(id, &prop.name)) {
            let weights = if cycled.contains(&id) {
                let element = &scene.elements[id as usize];
                let at = |time| ufbx::evaluate_prop(&take.anim, element, &percent.name, time);
                let frames = span.frames(resample_rate, budget, |time| at(time).value_vec4.x)?;
                span.keys(&frames, |&(time, percent)| (time, (percent / 100.0) as f32))
            } else {
                span.keys(&percent.keys, |key| (key.time, (key.value.x / 100.0) as f32))
            };
            if let Some(weights) = weights {
                tracks.extend(shapes.tracks(id, &percent.name, &weights, budget)?);
            }
        }
    }
    let mut clip = SourceClip::new(super::names::of(&take.element), tracks);
    clip.duration = f64::from((span.end - span.start) as f32);
    Ok(clip)
}

/// The element and the name of each property that has a curve.
fn keyed_properties(take: &AnimStack) -> BTreeSet<(u32, &str)> {
    let properties = take.layers.into_iter().flat_map(|layer| layer.anim_props.iter());
    let keyed = properties.filter(|p| p.anim_value.curves.iter().any(Option::is_some));
    keyed.map(|property| (property.element.element_id, &*property.prop_name)).collect()
}

/// Curves are sampled on every frame that the artist saw, and at least 23 times a second.
fn sample_rate(frames_per_second: f64) -> f64 {
    match (1.0..=240.0).contains(&frames_per_second) {
        true => frames_per_second * (23.0 / frames_per_second).ceil(),
        false => 60.0,
    }
}

impl Span {
    /// A value on each frame, with its time.
    fn frames<T>(
        self,
        rate: f64,
        budget: &mut Budget,
        at: impl Fn(f64) -> T,
    ) -> Result<Vec<(f64, T)>> {
        let last = ((self.end - self.start) * rate).ceil() as usize;
        budget.spend(last.saturating_mul(size_of::<(f64, T)>() / size_of::<f32>()))?;
        let times = (0..=last).map(|frame| self.start + frame as f64 / rate);
        Ok(times.map(|time| (time, at(time))).collect())
    }

    /// The keys that shape this span, timed from its start; just one if they all agree.
    fn keys<K, T: KeyValue>(self, keys: &[K], read: impl Fn(&K) -> (f64, T)) -> Option<Keys<T>> {
        let first = keys.partition_point(|key| read(key).0 <= self.start).saturating_sub(1);
        let end = keys.partition_point(|key| read(key).0 < self.end) + 1;
        let keys = keys.get(first..end.clamp(first + 1, keys.len().max(first + 1)))?;
        let (_, value) = read(&keys[0]);
        if keys.iter().all(|key| read(key).1 == value) {
            return Some(Keys::constant(value));
        }
        Some(Keys::linear(
            keys.iter().map(read).map(|(at, value)| ((at - self.start) as f32, value)),
        ))
    }
}
