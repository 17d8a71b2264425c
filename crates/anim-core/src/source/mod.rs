//! Editable rigs and clips, as importers and hosts make them. [`crate::Rig::compile`] turns them
//! into the form that plays.

mod edit;
mod keys;

use std::sync::Arc;

use glam::{Quat, Vec3};

pub(crate) use self::keys::Side;
pub use self::keys::{Interpolation, KeyValue, Keys};
use crate::limits::MAX_CLIP_SECONDS;
use crate::matching::MatchingSource;
pub use crate::skeleton::SourceJoint;
use crate::{
    BodyHints, BonePose, HumanBone, Image, JointBox, JointId, Material, Mesh, MorphId, Result,
    Skeleton, Skin, Socket, SpringSet, TravelSettings, ensure,
};

/// A rig whose clips are still keys.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceRig {
    /// The joints.
    pub skeleton: Arc<Skeleton>,
    /// The file's skins in its order, then any made for rigid meshes.
    pub skins: Vec<Skin>,
    /// For a host's renderer, and for the rig's bounds.
    pub meshes: Vec<Mesh>,
    /// Those of the meshes.
    pub materials: Vec<Material>,
    /// Those of the materials.
    pub images: Vec<Image>,
    /// Named places on joints.
    pub sockets: Vec<Socket>,
    /// What the rig's bounds hold beside its meshes.
    pub bounds: Vec<JointBox>,
    /// In the order of the files.
    pub clips: Vec<SourceClip>,
    /// Roles that the file or the user gave to joints; detection fills in the others.
    pub humanoid: Vec<(HumanBone, JointId)>,
    /// The user's other corrections to its body.
    pub body_hints: BodyHints,
    /// The file's spring bones.
    pub springs: SpringSet,
    /// See [`crate::Rig::with_get_up_clips`].
    pub get_up_clips: [Option<(String, f32)>; 2],
    /// Its constraints, expressions and gaze.
    pub constraints: crate::ConstraintSet,
    /// The motion-matching databases to build.
    pub databases: Vec<MatchingSource>,
    /// Those of a compiled rig, as it bakes them. They are kept unless `databases` names others.
    pub(crate) stored_databases: Vec<Vec<u8>>,
    /// What was skipped or approximated.
    pub warnings: Vec<String>,
}

impl SourceRig {
    /// A bare skeleton.
    pub fn new(skeleton: Arc<Skeleton>) -> Self {
        Self {
            skeleton,
            skins: vec![],
            meshes: vec![],
            materials: vec![],
            images: vec![],
            sockets: vec![],
            bounds: vec![],
            clips: vec![],
            humanoid: vec![],
            body_hints: BodyHints::default(),
            springs: SpringSet::default(),
            get_up_clips: [None, None],
            constraints: Default::default(),
            stored_databases: vec![],
            databases: vec![],
            warnings: vec![],
        }
    }
}

/// The keys of one channel. They replace the rest value; they do not add to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Track {
    /// A joint's translation in its parent's frame.
    Translation(JointId, Keys<Vec3>),
    /// A joint's rotation in its parent's frame.
    Rotation(JointId, Keys<Quat>),
    /// A joint's scale.
    Scale(JointId, Keys<Vec3>),
    /// A morph target's weight.
    Morph(MorphId, Keys<f32>),
}

/// Evaluates `$body` with `$keys` bound to a track's keys, whatever their type.
macro_rules! with_keys {
    ($track:expr, $keys:ident => $body:expr) => {
        match $track {
            Track::Translation(_, $keys) | Track::Scale(_, $keys) => $body,
            Track::Rotation(_, $keys) => $body,
            Track::Morph(_, $keys) => $body,
        }
    };
}
pub(crate) use with_keys;

impl Track {
    /// The times of its keys.
    pub fn times(&self) -> &[f32] {
        with_keys!(self, keys => &keys.times)
    }

    pub(crate) fn apply(&self, time: f64, side: Side, pose: &mut BonePose) {
        match self {
            Self::Translation(joint, keys) => pose.set_translation(*joint, keys.at(time, side)),
            Self::Rotation(joint, keys) => pose.set_rotation(*joint, keys.at(time, side)),
            Self::Scale(joint, keys) => pose.set_scale(*joint, keys.at(time, side)),
            Self::Morph(morph, keys) => pose.set_morph(*morph, keys.at(time, side)),
        }
    }

    fn check(&self, skeleton: &Skeleton) -> Result<()> {
        let joint_name =
            |id: &JointId| skeleton.joint_at(id.index()).map(|id| &skeleton.joint(id).name);
        let (channel, name) = match self {
            Self::Translation(joint, _) => ("translation of joint", joint_name(joint)?),
            Self::Rotation(joint, _) => ("rotation of joint", joint_name(joint)?),
            Self::Scale(joint, _) => ("scale of joint", joint_name(joint)?),
            Self::Morph(MorphId(index), _) => {
                let morphs = skeleton.morphs();
                ensure!((*index as usize) < morphs.len(), NotFound, "no morph target #{index}");
                ("weight of morph target", &morphs[*index as usize].name)
            }
        };
        with_keys!(self, keys => keys.check()).map_err(|e| e.at(format!("{channel} {name:?}")))
    }
}

/// Something that happens at a point of a clip, or during a span of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipEvent {
    /// What the host listens for.
    pub name: String,
    /// Seconds from the clip's start.
    pub time: f64,
    /// Seconds; 0 for a point.
    pub duration: f64,
    /// Free text for the host, such as a sound's name.
    pub payload: String,
}

impl ClipEvent {
    /// A point event.
    pub fn new(name: impl Into<String>, time: f64) -> Self {
        Self::span(name, time, 0.0)
    }

    /// An event that begins and ends.
    pub fn span(name: impl Into<String>, time: f64, duration: f64) -> Self {
        Self { name: name.into(), time, duration, payload: String::new() }
    }
}

/// A moment that synced clips reach together, such as `left` for the left foot's landing.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// Markers of one name line up.
    pub name: String,
    /// Seconds from the clip's start.
    pub time: f64,
}

/// A named number that changes over a clip and blends with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// What the host and expressions read it by.
    pub name: String,
    /// Its values.
    pub keys: Keys<f32>,
}

/// What a clip carries beside its poses.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Annotations {
    /// In any order; a compiled clip has them by time.
    pub events: Vec<ClipEvent>,
    /// In any order; a compiled clip has them by time.
    pub markers: Vec<Marker>,
    /// Named float curves.
    pub curves: Vec<Curve>,
    /// How the file says that the clip ends, if it says.
    pub ending: Option<Ending>,
}

/// What a clip does at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// Starts again.
    Loop,
    /// Gives way to the rest pose.
    Once,
    /// Keeps its last frame.
    Hold,
}

impl Annotations {
    /// An error unless everything lies within a clip of this length.
    pub fn check(&self, duration: f64) -> Result<()> {
        // Key times are `f32`, so a time typed as the clip's length may lie just past it.
        let within = |time: f64| (0.0..=duration * (1.0 + 1e-6)).contains(&time);
        for ClipEvent { name, time, duration: length, .. } in &self.events {
            ensure!(
                within(*time) && *length >= 0.0 && within(time + length),
                BadData,
                "event {name:?} at {time} s, lasting {length} s, is outside the clip's {duration} s"
            );
        }
        for Marker { name, time } in &self.markers {
            ensure!(
                within(*time),
                BadData,
                "marker {name:?} at {time} s is outside the clip's {duration} s"
            );
        }
        for Curve { name, keys } in &self.curves {
            keys.check().map_err(|e| e.at(format!("curve {name:?}")))?;
        }
        Ok(())
    }

    /// Sorts events and markers by time, and pulls those just past the end onto it.
    pub fn sort(&mut self, duration: f64) {
        for event in &mut self.events {
            event.time = event.time.min(duration);
            event.duration = event.duration.min(duration - event.time);
        }
        self.markers.iter_mut().for_each(|marker| marker.time = marker.time.min(duration));
        self.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        self.markers.sort_by(|a, b| a.time.total_cmp(&b.time));
    }
}

/// A clip as keys.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SourceClip {
    /// May be empty, and need not be unique.
    pub name: String,
    /// Seconds. Before its first key and after its last, a track holds that key.
    pub duration: f64,
    /// Of two tracks for one channel, the later counts.
    pub tracks: Vec<Track>,
    /// Events, markers and curves.
    pub annotations: Annotations,
    /// How far a joint may stray in the compiled clip, in model-space units. By default 1/2000 of
    /// the rig's size.
    pub max_distance_error: Option<f32>,
    /// How far a joint's axes may turn in the compiled clip, in radians. By default 0.3 degrees.
    pub max_angle_error: Option<f32>,
    /// Corrections to what is guessed of its travel.
    pub travel: TravelSettings,
    /// The Bedrock curves that `tracks` follow. Where the two differ, the curves count.
    #[doc(hidden)]
    pub euler: Option<Arc<crate::bedrock::euler::EulerClip>>,
}

impl SourceClip {
    /// A clip that lasts until its last key.
    pub fn new(name: impl Into<String>, tracks: Vec<Track>) -> Self {
        let last_keys = tracks.iter().filter_map(|track| track.times().last());
        Self {
            name: name.into(),
            duration: last_keys.fold(0.0, |end: f64, &time| end.max(f64::from(time))),
            tracks,
            annotations: Annotations::default(),
            max_distance_error: None,
            max_angle_error: None,
            travel: TravelSettings::default(),
            euler: None,
        }
    }

    /// An error that names the first fault, if the clip has one or does not fit the skeleton.
    pub fn check(&self, skeleton: &Skeleton) -> Result<()> {
        let check = || {
            self.tracks.iter().try_for_each(|track| track.check(skeleton))?;
            let duration = self.duration;
            ensure!(duration >= 0.0, BadData, "its length is {duration} s");
            ensure!(
                duration <= MAX_CLIP_SECONDS,
                LimitExceeded,
                "it lasts {duration} s; the limit is {MAX_CLIP_SECONDS} s"
            );
            for limit in [self.max_distance_error, self.max_angle_error].into_iter().flatten() {
                ensure!(
                    limit > 0.0 && limit.is_finite(),
                    InvalidArgument,
                    "tolerance {limit} is not positive"
                );
            }
            self.travel.check(skeleton)?;
            self.annotations.check(duration)
        };
        check().map_err(|e: crate::Error| e.at(format!("clip {:?}", self.name)))
    }

    /// The exact pose at a time, straight from the keys, which is slow. The clip must pass
    /// [`SourceClip::check`] for the pose's skeleton.
    pub fn sample(&self, time: f64, pose: &mut BonePose) {
        pose.reset();
        self.tracks.iter().for_each(|track| track.apply(time, Side::After, pose));
    }
}
