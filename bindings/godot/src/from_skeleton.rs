//! A rig from a `Skeleton3D` and an `AnimationLibrary`. Godot samples its own tracks.

use std::collections::BTreeSet;

use anim_core::source::{
    ClipEvent, Ending, Interpolation, Keys, Marker, SourceClip, SourceJoint, SourceRig, Track,
};
use anim_core::{JointId, Morph, Result, Rig, Skeleton, Transform};
use godot::classes::animation::{InterpolationType, LoopMode, TrackType};
use godot::classes::{Animation, AnimationLibrary, Skeleton3D};
use godot::prelude::*;

use crate::plain::key_times::sample_times;
use crate::plain::space::{affine, quat, vec3};

/// The skeleton's bones, in its order.
pub fn bones(skeleton: &Skeleton3D) -> Vec<SourceJoint> {
    let bone = |index| {
        let rest = Transform::from_matrix(&affine(skeleton.get_bone_rest(index)));
        let parent = usize::try_from(skeleton.get_bone_parent(index)).ok();
        SourceJoint::new(skeleton.get_bone_name(index).to_string(), parent, rest)
    };
    (0..skeleton.get_bone_count()).map(bone).collect()
}

pub fn build(skeleton: &Skeleton3D, library: &AnimationLibrary) -> Result<Rig> {
    let named = |name: StringName| Some((name.to_string(), library.get_animation(&name)?));
    let animations: Vec<_> = library.get_animation_list().iter_shared().filter_map(named).collect();
    let shapes = animations.iter().flat_map(|(_, animation)| blend_shapes(animation));
    let morphs = shapes.collect::<BTreeSet<_>>().into_iter().map(|name| Morph::new(name, 0.0));
    let (joints, ids) =
        Skeleton::new(skeleton.get_name().to_string(), &bones(skeleton), morphs.collect())?;

    let mut reader = Reader { skeleton, ids, rig: SourceRig::new(joints) };
    for (name, animation) in &animations {
        reader.add_clip(name, animation).map_err(|e| e.at(format!("animation {name:?}")))?;
    }
    Rig::compile(reader.rig)
}

fn blend_shapes(animation: &Animation) -> impl Iterator<Item = String> {
    let tracks = 0..animation.get_track_count();
    let shapes = tracks.filter(|&track| animation.track_get_type(track) == TrackType::BLEND_SHAPE);
    shapes.map(|track| subname(&animation.track_get_path(track)))
}

/// The bone in `Skeleton3D:Hips`; empty for a node's own track.
fn subname(path: &NodePath) -> String {
    if path.get_subname_count() > 0 { path.get_subname(0).to_string() } else { String::new() }
}

struct Reader<'a> {
    skeleton: &'a Skeleton3D,
    /// By bone.
    ids: Vec<JointId>,
    rig: SourceRig,
}

impl Reader<'_> {
    fn add_clip(&mut self, name: &str, animation: &Animation) -> Result<()> {
        let mut clip = SourceClip::new(name, Vec::new());
        clip.duration = animation.get_length().into();
        let within = 0.0..=clip.duration;
        let loops = animation.get_loop_mode() != LoopMode::NONE;
        clip.annotations.ending = Some(if loops { Ending::Loop } else { Ending::Hold });
        for marker in animation.get_marker_names().as_slice() {
            let time = animation.get_marker_time(&StringName::from(marker));
            let marker = Marker { name: marker.to_string(), time };
            clip.annotations.markers.extend(within.contains(&time).then_some(marker));
        }
        for track in 0..animation.get_track_count() {
            if !animation.track_is_enabled(track) || animation.track_get_key_count(track) == 0 {
                continue;
            }
            if animation.track_get_type(track) == TrackType::METHOD {
                let events = events(animation, track).filter(|event| within.contains(&event.time));
                clip.annotations.events.extend(events);
            } else if let Some(track) = self.track(animation, track)? {
                clip.tracks.push(track);
            } else {
                let path = animation.track_get_path(track).to_string();
                let warning = format!("animation {name:?}: track {path:?} moves no bone; skipped");
                self.rig.warnings.push(warning);
            }
        }
        self.rig.clips.push(clip);
        Ok(())
    }

    fn track(&self, animation: &Animation, track: i32) -> Result<Option<Track>> {
        let target = subname(&animation.track_get_path(track));
        let joint =
            usize::try_from(self.skeleton.find_bone(&target)).ok().map(|bone| self.ids[bone]);
        // An imported humanoid stores its positions divided by this.
        let scale = self.skeleton.get_motion_scale();
        Ok(Some(match (animation.track_get_type(track), joint) {
            (TrackType::POSITION_3D, Some(joint)) => {
                let at = |time| vec3(animation.position_track_interpolate(track, time)) * scale;
                Track::Translation(joint, keys(animation, track, at)?)
            }
            (TrackType::ROTATION_3D, Some(joint)) => {
                let at = |time| quat(animation.rotation_track_interpolate(track, time));
                Track::Rotation(joint, keys(animation, track, at)?)
            }
            (TrackType::SCALE_3D, Some(joint)) => {
                let at = |time| vec3(animation.scale_track_interpolate(track, time));
                Track::Scale(joint, keys(animation, track, at)?)
            }
            (TrackType::BLEND_SHAPE, _) => {
                let at = |time| animation.blend_shape_track_interpolate(track, time);
                Track::Morph(self.rig.skeleton.find_morph(&target)?, keys(animation, track, at)?)
            }
            _ => return Ok(None),
        }))
    }
}

fn keys<T>(animation: &Animation, track: i32, at: impl Fn(f64) -> T) -> Result<Keys<T>> {
    let indices = 0..animation.track_get_key_count(track);
    let keys: Vec<_> =
        indices.clone().map(|key| animation.track_get_key_time(track, key)).collect();
    let is_eased =
        indices.into_iter().any(|key| animation.track_get_key_transition(track, key) != 1.0);
    let (interpolation, is_curved) = match animation.track_get_interpolation_type(track) {
        InterpolationType::NEAREST => (Interpolation::Step, false),
        InterpolationType::LINEAR | InterpolationType::LINEAR_ANGLE => {
            (Interpolation::Linear, is_eased)
        }
        _ => (Interpolation::Linear, true),
    };
    let times = sample_times(&keys, animation.get_length().into(), is_curved)?;
    let values = times.iter().map(|&time| at(time)).collect();
    Ok(Keys { times: times.iter().map(|&time| time as f32).collect(), values, interpolation })
}

/// A call of a method is an event of that name, and its first argument the payload.
fn events(animation: &Animation, track: i32) -> impl Iterator<Item = ClipEvent> {
    (0..animation.track_get_key_count(track)).map(move |key| {
        let name = animation.method_track_get_name(track, key).to_string();
        let mut event = ClipEvent::new(name, animation.track_get_key_time(track, key));
        let first = animation.method_track_get_params(track, key).front();
        event.payload = first.map(|argument| argument.to_string()).unwrap_or_default();
        event
    })
}
