//! A clip's travel: what root motion takes out of its poses.
//!
//! Turning root motion on moves no joint in the world. It only moves travel from the pose into the
//! character's placement. Which joint carries a clip's travel, and its heading in each frame, are
//! settled once, when the clip is put in a rig, and are baked with it. The in-place poses share the
//! clip's frames.

mod guess;
mod heading;
mod in_place;
mod rig;
mod root_motion;
mod track;
mod trunk;
mod velocity;

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;

pub use self::root_motion::{RootMotion, turn};
pub use self::track::RootTrack;
pub(crate) use self::trunk::Trunk;
use crate::lanes::FloatMode;
use crate::limits::MAX_MAGNITUDE;
use crate::{Clip, JointId, Result, Skeleton, ensure};

/// Corrects what is guessed of a clip's travel. `None` leaves the guess.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TravelSettings {
    /// Whether root motion takes the clip's movement over the ground out of its poses.
    pub travels: Option<bool>,
    /// The joint that carries the travel. Naming one implies that the clip travels.
    pub joint: Option<JointId>,
    /// The way that the clip starts facing, in radians about +Y from the rest pose's. Root motion
    /// turns it back by this; 0 leaves it as it is.
    pub heading: Option<f32>,
    /// Whether root motion brings the clip's start to the origin.
    pub to_origin: Option<bool>,
    /// What [`Clip::velocity`] gives while the clip stays in place: (x, z) per second.
    pub velocity: Option<Vec2>,
}

impl TravelSettings {
    pub(crate) fn check(&self, skeleton: &Skeleton) -> Result<()> {
        self.joint.map(|joint| skeleton.joint_at(joint.index())).transpose()?;
        let (heading, velocity) = (self.heading.unwrap_or(0.0), self.velocity.unwrap_or_default());
        ensure!(
            heading.abs() <= std::f32::consts::TAU,
            InvalidArgument,
            "its heading of {heading} rad is not within a whole turn"
        );
        ensure!(
            velocity.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all(),
            InvalidArgument,
            "its velocity {velocity} is not finite, or is past {MAX_MAGNITUDE:e}"
        );
        Ok(())
    }
}

/// How a clip gets about. [`Clip::travel`] gives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Travel {
    /// The joint that root motion comes from: the hips, or a joint above them.
    pub joint: JointId,
    /// False for a clip that stays in place, whose sway stays in its poses.
    pub travels: bool,
    /// The way that its whole body starts facing, if that is plainly not the rest pose's way, and
    /// otherwise 0. In radians about +Y. Root motion turns the clip back by this.
    pub heading: f32,
    /// Whether it starts far from the origin, so that root motion brings it there.
    pub to_origin: bool,
    /// By frame: radians turned since the start, whole turns included. Empty if it never turns.
    pub(crate) turns: Box<[f32]>,
}

/// What root motion takes out of a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RootMotionOptions {
    /// Takes all the movement of this joint, in place of the clip's own [`Travel`].
    pub joint: Option<JointId>,
    /// Whether travel along X, Y and Z is taken. Default: X and Z.
    pub axes: [bool; 3],
    /// Whether turning about Y is taken. Default: true.
    pub yaw: bool,
}

impl Default for RootMotionOptions {
    fn default() -> Self {
        Self { joint: None, axes: [true, false, true], yaw: true }
    }
}

/// A clip's poses without their travel, if they differ from its own, and that travel.
type Variant = (Option<Arc<Clip>>, Option<Arc<RootTrack>>);

/// What a clip in a rig keeps of its travel.
#[derive(Debug)]
pub(crate) struct Split {
    pub trunk: Arc<Trunk>,
    pub travel: Travel,
    /// Made on first use, and shared by every graph that asks for the same.
    variants: Mutex<Vec<(RootMotionOptions, Variant)>>,
}

impl Split {
    pub fn new(trunk: Arc<Trunk>, travel: Travel) -> Arc<Self> {
        Arc::new(Self { trunk, travel, variants: Mutex::default() })
    }
}

impl Clip {
    /// How it gets about. `None` until it is in a rig or a pack.
    pub fn travel(&self) -> Option<&Travel> {
        self.split.as_ref().map(|split| &split.travel)
    }

    /// The poses in place, and the travel that was taken out of them, if there is any. The poses
    /// share this clip's frames. The first call with some options reads one joint's path, and
    /// later ones return what it made. It fails only for a joint of another skeleton.
    pub fn in_place(
        self: &Arc<Self>,
        options: RootMotionOptions,
    ) -> Result<(Arc<Self>, Option<Arc<RootTrack>>)> {
        let _mode = FloatMode::standard();
        options.joint.map(|joint| self.skeleton.joint_at(joint.index())).transpose()?;
        let split = self.split_or_guess();
        let mut variants = split.variants.lock().unwrap_or_else(PoisonError::into_inner);
        let index = variants.iter().position(|(made, _)| *made == options).unwrap_or_else(|| {
            let named = options.joint.map(|joint| guess::on_joint(self, &split.trunk, joint));
            let travel = named.as_ref().unwrap_or(&split.travel);
            variants.push((options, in_place::split(self, &split.trunk, travel, options)));
            variants.len() - 1
        });
        let (poses, track) = variants[index].1.clone();
        Ok((poses.unwrap_or_else(|| Arc::clone(self)), track))
    }

    /// A clip outside any rig has only its skeleton to go by.
    fn split_or_guess(&self) -> Arc<Split> {
        self.split.clone().unwrap_or_else(|| {
            let translates = |joint| self.moving_channels(joint).translation();
            let trunk = Arc::new(Trunk::find(&self.skeleton, None, &[], &[], translates));
            let travel = guess::travel(self, &trunk, trunk.joints[0]);
            Split::new(trunk, travel)
        })
    }
}
