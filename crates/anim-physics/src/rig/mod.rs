//! The bodies and joints of a ragdoll, bound to a skeleton.

mod bytes;
mod compile;
mod creature;
mod definition;
mod fit;
mod humanoid;
pub(crate) mod range;
mod shape;
mod widen;

use std::sync::{Arc, OnceLock};

use anim_core::portable::{Portable, PortableQuat};
use anim_core::schema::Schema;
use anim_core::{Clip, JointId, Result, Rig, Skeleton, ensure, names};
use glam::{Quat, Vec3};

pub use self::definition::{BodyDefinition, GetUpClip, JointDefinition, RagdollDefinition};
pub use self::range::JointRange;
pub use self::shape::Shape;
use crate::Frame;

/// From a shoulder to a hip.
const NEARBY_JOINTS: u32 = 4;

/// What an engine needs to make one rigid body, and the ball joint to its parent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Body {
    /// As the definition spells it.
    pub name: String,
    /// The skeleton's joint that it drives.
    pub bone: JointId,
    /// An earlier body; `None` for body 0, the pelvis, whose joint fields mean nothing.
    pub parent: Option<usize>,
    /// In kg.
    pub mass: f32,
    /// About every axis through the centre of mass, in kg·m².
    pub inertia: f32,
    /// What it collides with.
    pub shape: Shape,
    /// The shape in the body's frame. Its position is the centre of mass.
    pub shape_frame: Frame,
    /// The joint's axes in the body's frame. The joint is at the body's origin.
    pub frame: Quat,
    /// The joint in the parent's frame.
    pub parent_frame: Frame,
    /// The joint's limits.
    pub range: JointRange,
    /// The muscle's cap at full strength, in N·m on each axis.
    pub torque: f32,
    /// The body in the rest pose, for a character at the origin.
    pub rest: Frame,
    /// A hand, a foot, the head, or the body before one in an unbranched limb, if it is clear of the
    /// others at rest. These can collide with the rest of a limp ragdoll without being wedged in it.
    pub is_extremity: bool,
    /// The bodies branch at it, or further down.
    pub(crate) is_trunk: bool,
    pub(crate) min_strength: f32,
    /// The inertia of the body and all that hangs from it, about its joint, at rest.
    pub(crate) load: f32,
}

impl Body {
    /// The joint's rotation, given the rotations of the parent and of this body.
    #[inline]
    pub fn joint_rotation(&self, parent: Quat, body: Quat) -> Quat {
        range::upper_half(
            parent
                .compose(self.parent_frame.rotation)
                .conjugate()
                .compose(body)
                .compose(self.frame),
        )
    }

    /// Where the body is when its joint has this rotation.
    #[inline]
    pub(crate) fn hang_from(&self, parent: &Frame, joint_rotation: Quat) -> Frame {
        let joint = *parent * self.parent_frame;
        let rotation = joint.rotation.compose(joint_rotation).compose(self.frame.conjugate());
        Frame::new(joint.position, rotation.normalized())
    }

    #[inline]
    pub(crate) fn centre(&self, frame: &Frame) -> Vec3 {
        frame.transform_point(self.shape_frame.position)
    }

    pub(crate) fn overlaps_at_rest(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|body| body.rest * body.shape_frame);
        self.shape.overlaps(&other.shape, &(own.inverse() * others))
    }
}

/// The three bodies of a leg or an arm.
#[derive(Clone, Debug)]
pub(crate) struct Limb {
    pub upper: usize,
    pub lower: usize,
    pub end: usize,
    /// From the first joint to the last, when straight.
    pub length: f32,
    /// The axis of the knee or elbow, in the upper body's frame.
    pub hinge: Vec3,
    /// The lowest corners of the end at rest, in its frame.
    pub sole: [Vec3; 4],
    /// Just past two opposite corners of that sole, so that one is over any stair that it meets.
    pub ends: [Vec3; 2],
    /// How far its origin is above the ground when it stands on it.
    pub height: f32,
}

/// What a skeleton's joint is to the ragdoll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Above or beside all bodies: only animated.
    Free,
    /// The bone of this body.
    Body(usize),
    /// Between two bodies, such as a neck. It rides on this one.
    Link(usize),
    /// Below the last body, such as a finger. It rides on this one.
    Tip(usize),
}

/// A checked ragdoll. Immutable; characters of one kind share it in an `Arc`.
#[derive(Clone, Debug)]
pub struct RagdollRig {
    definition: RagdollDefinition,
    skeleton: Arc<Skeleton>,
    bodies: Vec<Body>,
    pub(crate) roles: Vec<Role>,
    /// By joint: its rotation in the pose that the pivots were taken from.
    pub(crate) stance: Vec<Quat>,
    pub(crate) legs: Vec<Limb>,
    pub(crate) arms: Vec<Limb>,
    pub(crate) chest: usize,
    /// Level and of unit length, in model space.
    pub(crate) forward: Vec3,
    /// Face up, then face down, each with its speed.
    pub(crate) get_up_clips: [Option<(Arc<Clip>, f32)>; 2],
    /// The rig's size over a human's.
    pub(crate) size: f32,
    /// Whether it stands with its trunk upright, as a human does and a fox does not.
    pub(crate) is_upright: bool,
    /// The height of the ground in model space, in metres: 0 unless the rig rests far from it.
    pub(crate) floor: f32,
    /// Of a ragdoll's state, and the same as bytes.
    pub(crate) schema: OnceLock<(Schema, Vec<u8>)>,
    mass: f32,
    fingerprint: u64,
}

impl RagdollRig {
    /// What it was compiled from.
    pub fn definition(&self) -> &RagdollDefinition {
        &self.definition
    }

    /// The skeleton that it drives.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// The pelvis first, and each parent before its children.
    #[inline]
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// Of all bodies, in kg.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// An error unless a character of this scale has the size of the bodies.
    pub fn check_scale(&self, given: f32) -> Result<()> {
        let scale = self.definition.scale;
        ensure!(
            (given - scale).abs() <= scale * 0.01,
            InvalidArgument,
            "the character has scale {given}, but its ragdoll was made for scale {scale}"
        );
        Ok(())
    }

    /// Its size over a human's, by the length of its legs.
    pub fn size(&self) -> f32 {
        self.size
    }

    /// The same for any two that were compiled from one definition for one skeleton.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The same ragdoll with other clips to get up with, from the back and from the front. `rig` is
    /// the one that has them. For `None` the rig's own serves, if its import settings name one.
    pub fn with_get_up_clips(
        &self,
        rig: &Rig,
        face_up: Option<GetUpClip>,
        face_down: Option<GetUpClip>,
    ) -> Result<Self> {
        self.skeleton.check_same(rig.skeleton(), "the rig")?;
        let mut definition = self.definition.clone();
        (definition.get_up_face_up, definition.get_up_face_down) = (face_up, face_down);
        Self::compile(rig, &definition)
    }

    /// What [`Self::fingerprint`] was when snapshots had version 1.
    #[cfg(feature = "json")]
    #[doc(hidden)]
    pub fn version_1_fingerprint(&self) -> Option<u64> {
        let json = serde_json::to_vec_pretty(&self.definition).ok()?;
        Some(xxhash_rust::xxh3::xxh3_64_with_seed(&json, self.skeleton.fingerprint()))
    }

    /// It was a hash of JSON.
    #[cfg(not(feature = "json"))]
    #[doc(hidden)]
    pub fn version_1_fingerprint(&self) -> Option<u64> {
        None
    }

    /// The index of the body with this name.
    pub fn find_body(&self, name: &str) -> Result<usize> {
        names::find(self.bodies.iter().map(|body| body.name.as_str()), name, "body", "the ragdoll")
    }

    /// The index of the body that carries a joint; the pelvis for a joint that none carries.
    pub fn carrier(&self, joint: JointId) -> Result<usize> {
        Ok(match self.roles[self.skeleton.joint_at(joint.index())?.index()] {
            Role::Body(body) | Role::Link(body) | Role::Tip(body) => body,
            Role::Free => 0,
        })
    }

    /// Whether two bodies of one limp ragdoll collide. Those that share a joint do not, nor do two
    /// of the trunk that lie close together, which overlap by design.
    pub fn collides(&self, a: usize, b: usize) -> bool {
        let (Some(first), Some(second)) = (self.bodies.get(a), self.bodies.get(b)) else {
            return false;
        };
        let joints = self.distance(a, b);
        let is_trunk = !first.is_extremity && !second.is_extremity;
        joints > 1 && !(is_trunk && (joints <= NEARBY_JOINTS || first.overlaps_at_rest(second)))
    }

    /// The legs, and then the arms.
    pub(crate) fn limbs(&self) -> impl Iterator<Item = &Limb> {
        self.legs.iter().chain(&self.arms)
    }

    /// How many times longer than a human a giant takes to fall over.
    pub(crate) fn fall_time_scale(&self) -> f32 {
        self.size.max(1.0).sqrt()
    }

    /// The number of joints between two bodies.
    pub(crate) fn distance(&self, mut a: usize, mut b: usize) -> u32 {
        let mut joints = 0;
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.bodies[*later].parent.unwrap_or(0);
            joints += 1;
        }
        joints
    }

    pub(crate) fn is_leg(&self, body: usize) -> bool {
        self.legs.iter().any(|leg| [leg.upper, leg.lower, leg.end].contains(&body))
    }
}
