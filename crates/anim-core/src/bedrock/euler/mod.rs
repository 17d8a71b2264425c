//! Clips as Bedrock and GeckoLib define them: Euler angles, eased keys and Molang. They become
//! ordinary frames where the clip's time alone decides the pose, and play as they are otherwise.

pub mod angles;
mod bake;
mod curve;
mod easing;

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

pub use self::bake::Budget;
pub(crate) use self::bake::stands_for;
pub use self::curve::{Channel, Curve, Key, Value};
pub use self::easing::{Easing, Family, Shape};
use crate::bedrock::molang::{Machine, Moment, Name, Program};
use crate::limits::MAX_CLIP_SECONDS;
use crate::portable::{Portable, PortableQuat};
use crate::source::Side;
use crate::{BonePose, Joint, JointId, Result, Skeleton, Transform, ensure};

/// Of one step easing.
pub const MAX_STEPS: u32 = 1024;
/// Where a position in pixels and an angle in degrees are cut off.
const MAX_VALUE: f64 = 1e9;
/// Powers of ten that the scales along one chain of joints may reach together.
const MAX_SCALE_DECADES: f64 = 20.0;

/// The parts of an [`EulerClip`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    /// Every expression of the other fields.
    pub program: Program,
    /// In the order in which their expressions run.
    pub curves: Vec<Curve>,
    /// Joints that turn in the character's frame and not in their parent's, by rising id.
    pub entity_relative: Vec<JointId>,
    /// `blend_weight`: it scales every channel's distance from rest.
    pub weight: Option<Value>,
    /// `anim_time_update`: the clip's next time.
    pub time_update: Option<Value>,
    /// It has no length, and its time is neither wrapped nor clamped.
    pub is_endless: bool,
    /// The curves' time at the clip's time 0: how much was trimmed off.
    pub start: f64,
}

/// Checked curves for one skeleton. Every pose that they give is finite.
#[derive(Clone, Debug, PartialEq)]
pub struct EulerClip {
    source: Source,
    /// The fingerprint of its skeleton.
    skeleton: u64,
    wraps_splines: bool,
    max_scale: f64,
    reads_this: bool,
    /// The instructions and keys that one pose may cost, loops aside.
    cost: usize,
}

impl EulerClip {
    /// `wraps_splines` is for a looping clip: its splines take neighbours from across the seam.
    pub fn new(skeleton: &Skeleton, source: Source, wraps_splines: bool) -> Result<Self> {
        ensure!(skeleton.is_euler(), BadData, "{skeleton} is no Bedrock model");
        ensure!((0.0..=MAX_CLIP_SECONDS).contains(&source.start), BadData, "its start is broken");
        ensure!(
            source.entity_relative.is_sorted_by(|a, b| a < b),
            BadData,
            "its joints are out of order"
        );
        source.entity_relative.iter().try_for_each(|id| skeleton.joint_at(id.index()).map(drop))?;
        let mut scaled = vec![0_u32; skeleton.joint_count()];
        for Curve { joint, channel, keys } in &source.curves {
            let name = &skeleton.joint(skeleton.joint_at(joint.index())?).name;
            ensure!(
                !keys.is_empty() && keys.is_sorted_by_key(|key| key.time),
                BadData,
                "the keys of bone {name:?} are missing or out of order"
            );
            for key in keys {
                if let Easing::Steps(count) = key.easing {
                    ensure!(
                        (2..=MAX_STEPS).contains(&count),
                        BadData,
                        "bone {name:?} eases in {count} steps; 2 to {MAX_STEPS} are possible"
                    );
                }
            }
            scaled[joint.index()] |= u32::from(*channel == Channel::Scale);
        }
        for (index, joint) in skeleton.joints().iter().enumerate() {
            scaled[index] += joint.parent.map_or(0, |parent| scaled[parent.index()]);
        }
        let longest_chain = scaled.into_iter().fold(3, u32::max);
        Ok(Self {
            skeleton: skeleton.fingerprint(),
            wraps_splines,
            max_scale: libm::exp10(MAX_SCALE_DECADES / f64::from(longest_chain)),
            reads_this: source.program.reads_this(),
            cost: bake::cost_of_pose(skeleton, &source),
            source,
        })
    }

    /// What it was made from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The queries and variables whose values a [`Machine`] must hold, in their order.
    pub fn names(&self) -> &[Name] {
        self.source.program.names()
    }

    /// Whether its pose depends on the pose that it is added to.
    pub fn reads_this(&self) -> bool {
        self.reads_this
    }

    pub(crate) fn fits(&self, skeleton: &Skeleton) -> bool {
        self.skeleton == skeleton.fingerprint() && skeleton.is_euler()
    }

    pub(crate) fn wraps_splines(&self) -> bool {
        self.wraps_splines
    }

    /// The same curves with their first `seconds` cut off.
    pub(crate) fn trimmed(&self, seconds: f64) -> Self {
        let start = self.source.start + seconds;
        Self { source: Source { start, is_endless: false, ..self.source.clone() }, ..*self }
    }

    /// The time that `anim_time_update` asks for, if the clip has one.
    pub fn next_time(&self, machine: &mut Machine) -> Option<f64> {
        Some(self.source.time_update?.evaluate(&self.source.program, machine))
    }

    /// Runs every curve at the machine's `anim_time`. `this` gives a channel's value under this
    /// clip, and `found` takes its value in this clip, both in the file's units and signs.
    pub fn evaluate(
        &self,
        machine: &mut Machine,
        this: impl Fn(JointId, Channel) -> DVec3,
        found: impl FnMut(JointId, Channel, DVec3),
    ) {
        self.evaluate_side(machine, Side::After, this, found);
    }

    /// Sets a pose of the clip's skeleton to the clip's, with nothing under it.
    pub fn pose(&self, machine: &mut Machine, pose: &mut BonePose) {
        self.pose_side(machine, Side::After, pose);
    }

    /// Takes the ancestors' rotation out of the joints that turn in the character's frame.
    pub fn detach_from_parents(&self, pose: &mut BonePose) {
        for &joint in &self.source.entity_relative {
            let ancestors = pose.skeleton().ancestors(joint);
            let above =
                ancestors.fold(Quat::IDENTITY, |below, id| pose.rotation(id).compose(below));
            pose.set_rotation(joint, above.conjugate().compose(pose.rotation(joint)).normalized());
        }
    }

    /// One joint of [`EulerClip::pose`], with no name set.
    pub(crate) fn joint(&self, skeleton: &Arc<Skeleton>, moment: Moment, id: JointId) -> Transform {
        let joint = skeleton.joint(id);
        if self.source.entity_relative.contains(&id) {
            // It depends on all its ancestors.
            let mut pose = BonePose::rest(skeleton);
            self.pose(&mut Machine::new(moment), &mut pose);
            return pose.joint(id);
        }
        let mut transform = joint.rest;
        let found = |other, channel, value| {
            if other == id {
                set_channel(&mut transform, joint, channel, value);
            }
        };
        self.evaluate(&mut Machine::new(moment), |_, channel| channel.neutral(), found);
        transform
    }

    fn pose_side(&self, machine: &mut Machine, side: Side, pose: &mut BonePose) {
        pose.reset();
        let found = |joint, channel, value| {
            let mut transform = pose.joint(joint);
            set_channel(&mut transform, pose.skeleton().joint(joint), channel, value);
            pose.set_joint(joint, transform);
        };
        self.evaluate_side(machine, side, |_, channel| channel.neutral(), found);
        self.detach_from_parents(pose);
    }

    fn evaluate_side(
        &self,
        machine: &mut Machine,
        side: Side,
        this: impl Fn(JointId, Channel) -> DVec3,
        mut found: impl FnMut(JointId, Channel, DVec3),
    ) {
        let Source { program, curves, weight, start, .. } = &self.source;
        let clip_time = machine.moment.anim_time;
        machine.moment.anim_time += start;
        let weight = weight.map(|weight| weight.evaluate(program, machine));
        for curve @ Curve { joint, channel, .. } in curves {
            let neutral = channel.neutral();
            let under = if self.reads_this { this(*joint, *channel) } else { neutral };
            let value = curve.sample(program, machine, under, (side, self.wraps_splines));
            let value = weight.map_or(value, |weight| neutral + (value - neutral) * weight);
            let limit = if *channel == Channel::Scale { self.max_scale } else { MAX_VALUE };
            let bounded = value.map(|v| if v.is_nan() { 0.0 } else { v.clamp(-limit, limit) });
            found(*joint, *channel, bounded);
        }
        machine.moment.anim_time = clip_time;
    }
}

/// Sets a channel of a joint's transform from a value in the file's units and signs.
pub fn set_channel(transform: &mut Transform, joint: &Joint, channel: Channel, value: DVec3) {
    match channel {
        Channel::Rotation => transform.rotation = angles::to_rotation(total_angles(joint, value)),
        Channel::Position => {
            transform.translation = joint.rest.translation + angles::position(value.as_vec3());
        }
        Channel::Scale => transform.scale = value.as_vec3(),
    }
}

/// A joint's rest angles plus a clip's degrees, in radians.
pub fn total_angles(joint: &Joint, degrees: DVec3) -> Vec3 {
    joint.rest_euler.unwrap_or_default() + angles::radians(degrees)
}
