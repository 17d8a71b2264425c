//! Moves clips from one humanoid to another.
//!
//! Both bodies are first brought into one T pose. Each bone of the target then turns away from that
//! pose as its counterpart does, in model space, so names, joint axes, rest poses and joint counts
//! do not matter. The hips travel in proportion to the legs, and the feet keep their height.

mod figure;
mod floor;
mod footing;
mod links;
mod namesakes;
mod pieces;
mod rig;
mod transfer;
mod twist;

use std::sync::Arc;

use glam::{Affine3, Quat, Vec3};

use self::figure::Figure;
use self::floor::Floor;
use self::links::Link;
pub use self::namesakes::KeyChange;
use self::transfer::Transfer;
use crate::rotation::angle_between;
use crate::source::{Keys, SourceClip, SourceRig, Track};
use crate::{HumanBone, JointId, MorphId, Result, Skeleton};

/// Turns clips of one humanoid rig into clips of another.
///
/// ```
/// # use anim_core::{Retargeter, source::SourceRig};
/// fn borrow_clips(from: &SourceRig, to: &mut SourceRig) -> anim_core::Result<()> {
///     let retargeter = Retargeter::new(from, to)?;
///     for clip in &from.clips {
///         to.clips.push(retargeter.retarget(clip)?);
///     }
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct Retargeter {
    source: Figure,
    target: Figure,
    /// By joint of the target.
    links: Vec<Option<Link>>,
    twists: Vec<twist::Twist>,
    scale: f32,
    keeps_feet: bool,
}

impl Retargeter {
    /// Pairs the two bodies. The rigs' clips say which joint carries root motion and, where a stance
    /// does not stand on the ground, as in most BVH files, where the ground is.
    pub fn new(source: &SourceRig, target: &SourceRig) -> Result<Self> {
        Ok(Self::pair(Figure::new(source, source.body()?)?, Figure::new(target, target.body()?)?))
    }

    fn pair(source: Figure, target: Figure) -> Self {
        let (links, scale) = (links::link(&source, &target), target.leg_length / source.leg_length);
        let mut twists = twist::find(&target);
        twists.retain(|twist| links[twist.joint.index()].is_none());
        Self { source, target, links, twists, scale, keeps_feet: true }
    }

    /// Whether the hips and, by up to 4 degrees, the legs give way so that the feet stay as high
    /// above the ground as the source's. It is on by default.
    #[must_use]
    pub fn keep_feet(self, keeps_feet: bool) -> Self {
        Self { keeps_feet, ..self }
    }

    /// The length of the target's legs over that of the source's. Travel is scaled by it.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The source's joints whose keys move something on the target.
    pub fn carried_joints(&self) -> impl Iterator<Item = JointId> {
        let skeleton = &self.source.skeleton;
        let mut is_carried = vec![self.has_one_body(); skeleton.joint_count()];
        for link in self.links.iter().flatten() {
            (is_carried[link.from.index()], is_carried[link.to.index()]) = (true, true);
        }
        for joint in skeleton.joint_ids().rev() {
            if let Some(parent) = skeleton.joint(joint).parent {
                is_carried[parent.index()] |= is_carried[joint.index()];
            }
        }
        skeleton.joint_ids().filter(move |joint| is_carried[joint.index()])
    }

    /// The same motion on the target. Events, markers and curves carry over, and so do morph
    /// weights where the names agree.
    pub fn retarget(&self, clip: &SourceClip) -> Result<SourceClip> {
        let (from, to) = (&self.source.skeleton, &self.target.skeleton);
        clip.check(from)?;
        // With nothing to adapt, props and other joints outside the body keep their keys too.
        if self.has_one_body() {
            return Ok(clip.clone());
        }
        let mut transfer = Transfer::new(self);
        let (turned, moved) = transfer.driven_joints();
        // Bones turn in model space, so keys far apart need others between them.
        let keys = clip.tracks.iter().flat_map(Track::times).copied();
        let times = clip.subdivide(keys, turned.len() + moved.len())?;
        let mut rotations: Vec<Vec<Quat>> = vec![Vec::new(); turned.len()];
        let mut translations: Vec<Vec<Vec3>> = vec![Vec::new(); moved.len()];
        let floor = self.keeps_feet.then(|| Floor::new(&self.source, clip));
        for &time in &times {
            let pose = transfer.pose(clip, time.into(), floor.as_ref());
            rotations.iter_mut().zip(&turned).for_each(|(keys, &j)| keys.push(pose.rotation(j)));
            translations
                .iter_mut()
                .zip(&moved)
                .for_each(|(keys, &j)| keys.push(pose.translation(j)));
        }

        let rotation = |(joint, values): (JointId, Vec<Quat>)| {
            Track::Rotation(joint, Keys::linear(times.iter().copied().zip(values)))
        };
        let translation = |(joint, values): (JointId, Vec<Vec3>)| {
            Track::Translation(joint, Keys::linear(times.iter().copied().zip(values)))
        };
        let mut is_keyed = vec![false; from.joint_count()];
        for track in &clip.tracks {
            if let Track::Rotation(joint, _) | Track::Translation(joint, _) = track {
                is_keyed[joint.index()] = true;
            }
        }
        let tracks = (turned.into_iter().zip(rotations).map(rotation))
            .chain(moved.into_iter().zip(translations).map(translation))
            .filter(|track| !self.is_idle(track, &is_keyed))
            .chain(clip.tracks.iter().filter_map(|track| morph_track(track, from, to)));
        let mut result = SourceClip::new(clip.name.clone(), tracks.collect());
        (result.duration, result.annotations) = (clip.duration, clip.annotations.clone());
        result.max_angle_error = clip.max_angle_error;
        result.max_distance_error = clip.max_distance_error.map(|distance| distance * self.scale);
        result.check(to).map(|()| result)
    }

    fn has_one_body(&self) -> bool {
        let Self { source, target, .. } = self;
        let is_same = |&bone: &HumanBone| source.body.joint(bone) == target.body.joint(bone);
        source.skeleton.fingerprint() == target.skeleton.fingerprint()
            && HumanBone::ALL.iter().all(is_same)
            && source.body.axes == target.body.axes
    }

    /// -1 if just one of the rigs is mirrored, else 1.
    fn flip(&self) -> f32 {
        self.source.body.axes.handedness() * self.target.body.axes.handedness()
    }

    /// Whether a track of the result does nothing, and the clip has no keys for it either. A clip
    /// for the arms alone then leaves the legs to the layers below it.
    fn is_idle(&self, track: &Track, is_keyed: &[bool]) -> bool {
        let follows_keys = |joint: JointId| {
            let link = self.links[joint.index()];
            link.map_or(is_keyed[self.source.body.hips.index()], |link| {
                is_keyed[link.from.index()] || is_keyed[link.to.index()]
            })
        };
        let rest = |joint: &JointId| self.target.skeleton.joint(*joint).rest;
        match track {
            Track::Rotation(joint, keys) if !follows_keys(*joint) => {
                keys.values.iter().all(|&key| angle_between(key, rest(joint).rotation) < 1e-3)
            }
            Track::Translation(joint, keys) if !follows_keys(*joint) => {
                let (rest, parent) =
                    (rest(joint).translation, self.target.skeleton.joint(*joint).parent);
                let above = parent.map_or(Affine3::IDENTITY, |p| self.target.stance().model(p));
                let strays = |key: &Vec3| above.transform_vector3(*key - rest).length();
                keys.values.iter().all(|key| strays(key) < 1e-3 * self.target.leg_length)
            }
            _ => false,
        }
    }
}

fn morph_track(track: &Track, from: &Arc<Skeleton>, to: &Arc<Skeleton>) -> Option<Track> {
    let Track::Morph(morph, keys) = track else { return None };
    let name = &from.morphs()[morph.index()].name;
    let same = to.morphs().iter().position(|other| other.name == *name)?;
    Some(Track::Morph(MorphId::new(same), keys.clone()))
}
