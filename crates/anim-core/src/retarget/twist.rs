//! Spreads a limb's roll over its twist joints, so that the skin does not pinch at a wrist or a shoulder.

use glam::{Quat, Vec3};

use super::figure::Figure;
use crate::portable::PortableQuat;
use crate::{JointId, rotation};

/// A joint that rolls about the bone that it lies on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Twist {
    pub joint: JointId,
    bone: JointId,
    /// In the stance's model space.
    axis: Vec3,
    /// The joint at the end of the bone where the roll comes in: the hand, or what carries the limb.
    other: JointId,
    /// The share of that joint's roll against the bone that it takes.
    share: f32,
}

impl Twist {
    /// Its turn from the stance, in model space, given those of the body's joints.
    pub fn turn(&self, turns: &[Option<Quat>]) -> Option<Quat> {
        let (bone, other) = (turns[self.bone.index()]?, turns[self.other.index()]?);
        let roll = rotation::twist(bone.conjugate().compose(other), self.axis);
        Some(bone.compose(Quat::from_axis_angle(self.axis, roll * self.share)))
    }
}

/// The joints along a limb's bones that are named for twist or roll, or that the limb runs through.
pub(super) fn find(figure: &Figure) -> Vec<Twist> {
    let (skeleton, body, stance) = (&figure.skeleton, &figure.body, figure.stance());
    let mut twists = Vec::new();
    for limb in body.limbs() {
        let is_arm = body.arms.contains(&limb);
        let trunk = body.spine.last().copied().filter(|_| is_arm).unwrap_or(body.hips);
        let top = limb.shoulder.unwrap_or(trunk);
        for (bone, next, other) in [(limb.upper, limb.lower, top), (limb.lower, limb.end, limb.end)]
        {
            let (start, span) =
                (stance.position(bone), stance.position(next) - stance.position(bone));
            let Some(axis) = span.try_normalize() else { continue };
            for joint in skeleton.subtree(bone).skip(1).map(JointId::new) {
                let (offset, name) =
                    (stance.position(joint) - start, skeleton.joint(joint).name.to_lowercase());
                let is_twist = skeleton.subtree(joint).contains(&next.index())
                    || name.contains("twist")
                    || name.contains("roll");
                let is_on_bone =
                    offset.reject_from_normalized(axis).length() < 0.05 * span.length();
                if is_twist && is_on_bone && !skeleton.subtree(next).contains(&joint.index()) {
                    let along = (offset.dot(axis) / span.length()).clamp(0.0, 1.0);
                    let share = if other == next { along } else { 1.0 - along };
                    twists.push(Twist { joint, bone, axis, other, share });
                }
            }
        }
    }
    twists
}
