//! Compiled clips: whole frames, 16 bits a component, with no state between samples.

mod compile;
mod measure;
mod overrides;
mod packed;
mod timeline;

use std::sync::Arc;

use glam::{Quat, Vec3};

pub(crate) use self::compile::{PROBES, default_tolerance};
pub(crate) use self::measure::Gauge;
pub use self::measure::Tolerance;
pub(crate) use self::overrides::Override;
pub(crate) use self::packed::{Group, PackedChannel, PackedRow};
pub(crate) use self::timeline::{Cursor, Timeline};
use crate::bedrock::Curves;
use crate::source::{Annotations, KeyValue, Keys, SourceClip, Track};
use crate::travel::Split;
use crate::{ChannelSet, JointId, MorphId, Skeleton, Transform, TravelSettings};

/// An immutable animation of one skeleton. Sampling reads two neighbouring frames, so a seek or
/// reverse play costs no more than forward play.
#[derive(Clone, Debug)]
pub struct Clip {
    pub(crate) name: String,
    pub(crate) skeleton: Arc<Skeleton>,
    pub(crate) timeline: Timeline,
    pub(crate) rotations: PackedChannel<4>,
    pub(crate) translations: PackedChannel<3>,
    pub(crate) scales: PackedChannel<3>,
    pub(crate) morphs: PackedChannel<1>,
    /// By joint: the channels that have keys.
    pub(crate) keyed: Box<[ChannelSet]>,
    /// By joint: the channels that change.
    pub(crate) moving: Box<[ChannelSet]>,
    pub(crate) keyed_morphs: Box<[bool]>,
    pub(crate) annotations: Annotations,
    pub(crate) tolerance: Tolerance,
    pub(crate) error: Tolerance,
    /// What it was made from, if that was not keys.
    pub(crate) curves: Curves,
    pub(crate) travel_settings: TravelSettings,
    /// Its travel, once it is in a rig.
    pub(crate) split: Option<Arc<Split>>,
    /// Of an in-place clip: the joints that differ from the clip whose frames it shares.
    pub(crate) overridden: Vec<JointId>,
}

impl Clip {
    /// As the file spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The skeleton that it animates.
    #[inline]
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// In seconds; 0 for a single pose.
    #[inline]
    pub fn duration(&self) -> f64 {
        self.timeline.duration()
    }

    /// The time of each stored frame. A jump has two frames at one time.
    pub fn frame_times(&self) -> impl ExactSizeIterator<Item = f64> + Clone + '_ {
        (0..self.timeline.frame_count()).map(|frame| self.timeline.time(frame))
    }

    /// Its events and markers, by time, and its curves.
    pub fn annotations(&self) -> &Annotations {
        &self.annotations
    }

    /// The channels of a joint that have keys. The others take the rest pose.
    pub fn channels(&self, joint: JointId) -> ChannelSet {
        self.keyed[joint.index()]
    }

    /// The channels of a joint that change over the clip.
    pub fn moving_channels(&self, joint: JointId) -> ChannelSet {
        self.moving[joint.index()]
    }

    /// Whether a morph target has keys.
    pub fn has_morph(&self, morph: MorphId) -> bool {
        self.keyed_morphs[morph.index()]
    }

    /// The error that it was compiled to stay within.
    pub fn tolerance(&self) -> Tolerance {
        self.tolerance
    }

    /// Its worst error against the source, measured at every frame and three times between frames.
    pub fn error(&self) -> Tolerance {
        self.error
    }

    /// The size of its poses in memory.
    pub fn size_in_bytes(&self) -> usize {
        let channels = self.rotations.bytes()
            + self.translations.bytes()
            + self.scales.bytes()
            + self.morphs.bytes();
        size_of::<Self>()
            + self.timeline.bytes()
            + channels
            + 2 * self.keyed.len()
            + self.keyed_morphs.len()
    }

    /// One joint's transform at a time, with the bits that sampling the whole pose gives it.
    pub fn sample_joint(&self, joint: JointId, time: f64) -> Transform {
        let from_frames = || self.joint_between(joint, self.timeline.locate(time));
        self.live_joint(joint, time).unwrap_or_else(from_frames)
    }

    /// One joint's transform in a stored frame; unlike a time, it tells the two sides of a jump apart.
    #[doc(hidden)]
    pub fn joint_at_frame(&self, joint: JointId, frame: usize) -> Transform {
        self.joint_between(joint, Cursor::on(frame))
    }

    /// The clip as linear keys, one per frame, to be changed and compiled again.
    pub fn to_source(&self) -> SourceClip {
        let mut tracks = Vec::new();
        for joint in self.skeleton.joint_ids() {
            let (keyed, moving) = (self.channels(joint), self.moving_channels(joint));
            let at = |cursor: Cursor| self.joint_between(joint, cursor);
            if keyed.translation() {
                tracks.push(Track::Translation(
                    joint,
                    self.keys(moving.translation(), |c| at(c).translation),
                ));
            }
            if keyed.rotation() {
                tracks
                    .push(Track::Rotation(joint, self.keys(moving.rotation(), |c| at(c).rotation)));
            }
            if keyed.scale() {
                tracks.push(Track::Scale(joint, self.keys(moving.scale(), |c| at(c).scale)));
            }
        }
        for morph in (0..self.keyed_morphs.len()).filter(|&morph| self.keyed_morphs[morph]) {
            let weight =
                |cursor: Cursor| self.morphs.value(morph, cursor, &self.skeleton.rest.morphs)[0];
            tracks.push(Track::Morph(MorphId::new(morph), self.keys(true, weight)));
        }
        SourceClip {
            duration: self.duration(),
            annotations: self.annotations.clone(),
            max_distance_error: Some(self.tolerance.distance),
            max_angle_error: Some(self.tolerance.angle),
            travel: self.travel_settings,
            ..SourceClip::new(self.name.clone(), tracks)
        }
    }

    fn keys<T: KeyValue>(&self, moves: bool, value: impl Fn(Cursor) -> T) -> Keys<T> {
        let frames = if moves { self.timeline.frame_count() } else { 1 };
        Keys::linear(
            (0..frames).map(|frame| (self.timeline.time(frame) as f32, value(Cursor::on(frame)))),
        )
    }

    pub(crate) fn joint_between(&self, joint: JointId, cursor: Cursor) -> Transform {
        let (slot, rest) = (self.skeleton.slot(joint), &self.skeleton.rest);
        Transform {
            translation: Vec3::from(self.translations.value(slot, cursor, &rest.translations)),
            rotation: Quat::from_array(self.rotations.value(slot, cursor, &rest.rotations)),
            scale: Vec3::from(self.scales.value(slot, cursor, &rest.scales)),
        }
    }
}
