//! A tree of spring joints that hangs from one animated joint.

use anim_core::glam::{Affine3, Mat3, Vec3};
use anim_core::portable::PortableQuat;
use anim_core::{BonePose, JointId, SpringCollider, SpringJoint, Transform};
use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::RATE;
use super::group::Sweep;
use crate::geometry::Quaternion;
use crate::limits::MAX_CHAIN;

#[derive(Clone, Debug)]
pub(super) struct SpringChain {
    pub parent: Option<JointId>,
    /// In the skeleton's order.
    pub links: Box<[Link]>,
}

#[derive(Clone, Debug)]
pub(super) struct Link {
    pub joint: JointId,
    /// Below the chain's first joint.
    pub depth: usize,
    /// Its colliders index those of the group.
    pub spring: Option<SpringJoint>,
}

/// A joint's tail at the last step, and at the one before.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Particle {
    now: Vec3,
    before: Vec3,
}

/// What carries and stops the masses, at some share of the way through an update.
pub(super) struct Substep<'a> {
    pub anchor: Affine3,
    pub colliders: &'a [SpringCollider],
    pub sweeps: &'a [Sweep],
    pub share: f32,
    pub from_world: Mat3,
    /// Of the character, which its radii and pulls grow with.
    pub scale: f32,
}

/// A joint as the animation and the springs above it leave it.
struct Bone {
    head: Vec3,
    /// From the head to the tail.
    span: Vec3,
}

impl SpringChain {
    /// Puts the masses at rest on the animated pose.
    pub fn restart(&self, pose: &mut BonePose, masses: &mut [Particle], substep: &Substep) {
        self.walk(pose, masses, substep.anchor, false, |_, bone, mass| {
            *mass = Particle { now: bone.head + bone.span, before: bone.head + bone.span };
            mass.now
        });
    }

    pub fn step(&self, pose: &mut BonePose, masses: &mut [Particle], substep: &Substep) {
        self.walk(pose, masses, substep.anchor, false, |spring, bone, mass| {
            let pull = bone.span.normalize_or_zero() * spring.stiffness
                + substep.from_world * spring.gravity;
            let coasted = mass.now + (mass.now - mass.before) * (1.0 - spring.drag);
            let next = substep.constrain(spring, bone, coasted + pull * (substep.scale / RATE));
            *mass =
                Particle { now: next, before: if mass.now.is_finite() { mass.now } else { next } };
            next
        });
    }

    /// Turns the joints to where the masses are, `after` steps past their last.
    pub fn show(&self, pose: &mut BonePose, masses: &[Particle], substep: &Substep, after: f32) {
        self.walk(pose, masses, substep.anchor, true, |spring, bone, mass| {
            substep.constrain(spring, bone, mass.now + (mass.now - mass.before) * after)
        });
    }

    /// Goes down the chain, turning each joint to the place that `tail` gives it.
    fn walk<M>(
        &self,
        pose: &mut BonePose,
        masses: impl IntoIterator<Item = M>,
        anchor: Affine3,
        writes: bool,
        mut tail: impl FnMut(&SpringJoint, &Bone, M) -> Vec3,
    ) {
        let mut stack = ArrayVec::<Affine3, MAX_CHAIN>::new();
        for (Link { joint, depth, spring }, mass) in self.links.iter().zip(masses) {
            stack.truncate(*depth);
            let (parent, mut local) = (*stack.last().unwrap_or(&anchor), pose.joint(*joint));
            if let Some(spring) = spring {
                let Transform { translation, rotation, scale } = local;
                let animated = rotation.rotate(scale * spring.tail);
                let bone = Bone {
                    head: parent.transform_point3(translation),
                    span: parent.matrix3 * animated,
                };
                let wanted = parent.matrix3.inverse() * (tail(spring, &bone, mass) - bone.head);
                if let (Some(from), Some(to)) = (animated.try_normalize(), wanted.try_normalize()) {
                    local.rotation = (Quaternion::arc(from.into(), to.into()) * rotation.into())
                        .normalize()
                        .into();
                    if writes {
                        pose.set_rotation(*joint, local.rotation);
                    }
                }
            }
            stack.push(parent * local.to_matrix());
        }
    }
}

impl Substep<'_> {
    /// `place` at the bone's length from its head, and out of the colliders.
    fn constrain(&self, spring: &SpringJoint, bone: &Bone, place: Vec3) -> Vec3 {
        let length = bone.span.length();
        let on_bone = |place: Vec3| {
            bone.head + (place - bone.head).try_normalize().map_or(bone.span, |unit| unit * length)
        };
        let mut place = on_bone(place);
        for &index in &spring.colliders {
            let Sweep([was, now]) = self.sweeps[index as usize];
            let [start, end] = match self.share < 1.0 {
                true => [0, 1].map(|end| was[end].lerp(now[end], self.share)),
                false => now,
            };
            let along = (place - start).dot(end - start) / start.distance_squared(end);
            let nearest = if along > 0.0 { start.lerp(end, along.min(1.0)) } else { start };
            let radius = (self.colliders[index as usize].radius + spring.radius) * self.scale;
            if place.distance_squared(nearest) < radius * radius {
                place = slide_out(bone.head, length, place, nearest, radius);
            }
        }
        place
    }
}

/// The nearest point to `place` that is `length` from `head` and outside a ball: on the circle
/// where the two spheres meet or, if the ball swallows the bone, as far from its centre as it gets.
fn slide_out(head: Vec3, length: f32, place: Vec3, center: Vec3, radius: f32) -> Vec3 {
    let Some(axis) = (center - head).try_normalize() else { return place };
    let apart = center.distance(head);
    let along = (length * length + apart * apart - radius * radius) / (2.0 * apart);
    let along = along.clamp(-length, length);
    let side =
        (place - head).reject_from_normalized(axis).normalize_or(axis.any_orthonormal_vector());
    head + axis * along + side * (length * length - along * along).sqrt()
}
