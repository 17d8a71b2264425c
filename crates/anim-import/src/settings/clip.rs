//! The settings of one clip.

use std::sync::Arc;

use anim_core::source::{ClipEvent, Curve, Ending, Keys, Marker, SourceClip};
use anim_core::{JointId, Result, Skeleton};
use indexmap::IndexMap;
use serde::Deserialize;

use super::additive::Reference;
use super::root_motion::RootMotion;
use super::timing::{self, Trim};
use super::travel::Travel;

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ClipSettings {
    pub clip: Option<String>,
    pub name: Option<String>,
    pub skip: Option<bool>,
    trim: Option<Trim>,
    #[serde(rename = "loop")]
    loops: Option<bool>,
    close_loop: Option<bool>,
    root_motion: Option<RootMotion>,
    travel: Option<Travel>,
    pub additive_reference: Option<Reference>,
    events: Option<Vec<Event>>,
    markers: Option<Vec<Moment>>,
    /// Pairs of time and value.
    curves: Option<IndexMap<String, Vec<(f32, f32)>>>,
    tolerance: Option<Tolerance>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Event {
    name: String,
    time: f64,
    #[serde(default)]
    duration: f64,
    #[serde(default)]
    payload: String,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Moment {
    name: String,
    time: f64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tolerance {
    distance: Option<f32>,
    degrees: Option<f32>,
}

impl ClipSettings {
    pub fn or(&self, defaults: &Self) -> Self {
        macro_rules! merged {
            ($($field:ident)*) => {
                Self { $($field: self.$field.as_ref().or(defaults.$field.as_ref()).cloned()),* }
            };
        }
        merged!(clip name skip trim loops close_loop root_motion travel additive_reference events
            markers curves tolerance)
    }

    /// Whether it may have to find the joint that travels.
    pub fn needs_trunk(&self) -> bool {
        self.close_loop.is_some() || self.root_motion.is_some()
    }

    /// Does all but the additive reference, which may lie in another clip.
    pub fn apply(
        &self,
        clip: &mut SourceClip,
        skeleton: &Arc<Skeleton>,
        trunk: &[JointId],
    ) -> Result<()> {
        if let Some(name) = &self.name {
            clip.name.clone_from(name);
        }
        if let Some(trim) = self.trim {
            trim.apply(clip).map_err(|e| e.at("trim"))?;
        }
        if self.close_loop == Some(true) {
            timing::close_loop(clip, skeleton, trunk).map_err(|e| e.at("close_loop"))?;
        }
        if let Some(root_motion) = &self.root_motion {
            root_motion.apply(clip, skeleton, trunk).map_err(|e| e.at("root_motion"))?;
        }
        if let Some(travel) = &self.travel {
            clip.travel = travel.resolve(skeleton).map_err(|e| e.at("travel"))?;
        }
        if let Some(Tolerance { distance, degrees }) = self.tolerance {
            clip.max_distance_error = distance.or(clip.max_distance_error);
            clip.max_angle_error = degrees.map(f32::to_radians).or(clip.max_angle_error);
        }
        self.annotate(clip);
        clip.check(skeleton)
    }

    fn annotate(&self, clip: &mut SourceClip) {
        let notes = &mut clip.annotations;
        if let Some(loops) = self.loops.or(self.close_loop.filter(|&closes| closes)) {
            notes.ending = Some(if loops { Ending::Loop } else { Ending::Hold });
        }
        for Event { name, time, duration, payload } in self.events.iter().flatten() {
            let mut event = ClipEvent::span(name, *time, *duration);
            event.payload.clone_from(payload);
            notes.events.push(event);
        }
        let markers = self.markers.iter().flatten().cloned();
        notes.markers.extend(markers.map(|Moment { name, time }| Marker { name, time }));
        for (name, keys) in self.curves.iter().flatten() {
            notes
                .curves
                .push(Curve { name: name.clone(), keys: Keys::linear(keys.iter().copied()) });
        }
    }
}
