//! Bends a leg's targets to put its foot somewhere. The knee turns only about its joint's axis of
//! flexion, so that the result is one that the engine's joint can take.

use glam::{Quat, Vec3};

use super::memory::Target;
use crate::rig::Leg;
use crate::{Frame, RagdollRig};

pub(super) fn reach(rig: &RagdollRig, leg: &Leg, targets: &mut [Target], goal: Frame) {
    let [thigh, shin, foot] = [leg.thigh, leg.shin, leg.foot].map(|body| targets[body].frame);
    let axis = thigh.rotation * rig.bodies()[leg.shin].parent_frame.rotation * Vec3::X;
    let (upper, lower) = (shin.position - thigh.position, foot.position - shin.position);
    let wanted = goal.position - thigh.position;

    // |upper + turned lower| = |wanted| comes to a·cos + b·sin = c. Of its two roots, the one past
    // the straight leg is the one that folds forwards.
    let along = upper.dot(axis) * lower.dot(axis);
    let (a, b) = (upper.dot(lower) - along, upper.dot(axis.cross(lower)));
    let c =
        0.5 * (wanted.length_squared() - upper.length_squared() - lower.length_squared()) - along;
    let cosine = c / libm::hypotf(a, b).max(f32::MIN_POSITIVE);
    let bend =
        Quat::from_axis_angle(axis, libm::atan2f(b, a) + libm::acosf(cosine.clamp(-1.0, 1.0)));

    let reached = upper + bend * lower;
    let (Some(from), Some(to)) = (reached.try_normalize(), wanted.try_normalize()) else { return };
    let swing = Quat::from_rotation_arc(from, to);
    targets[leg.thigh].frame.rotation = swing * thigh.rotation;
    targets[leg.shin].frame =
        Frame::new(thigh.position + swing * upper, swing * bend * shin.rotation);
    targets[leg.foot].frame = Frame::new(thigh.position + swing * reached, goal.rotation);
}
