//! Bends a limb's targets to put its end somewhere. The knee or elbow turns only about its hinge,
//! so that the result is one that the engine's joint can take.

use anim_core::portable::{PortableQuat, rotation_arc};
use glam::{Quat, Vec3};

use super::data::Target;
use crate::Frame;
use crate::rig::Limb;

/// The nearest that a limb's end comes to its top, as a share of its length.
const FOLDED: f32 = 0.45;

pub(super) fn reach(limb: &Limb, targets: &mut [Target], goal: Frame) {
    let [top, middle, end] = [limb.upper, limb.lower, limb.end].map(|body| targets[body].frame);
    let axis = top.rotation.rotate(limb.hinge);
    let (upper, lower) = (middle.position - top.position, end.position - middle.position);
    let wanted = goal.position - top.position;

    // |upper + turned lower| = |wanted| comes to a·cos + b·sin = c. Of its two roots, the one past
    // the straight limb is the one that folds the right way.
    let along = upper.dot(axis) * lower.dot(axis);
    let (a, b) = (upper.dot(lower) - along, upper.dot(axis.cross(lower)));
    let c =
        0.5 * (wanted.length_squared() - upper.length_squared() - lower.length_squared()) - along;
    let cosine = c / libm::hypotf(a, b).max(f32::MIN_POSITIVE);
    let bend =
        Quat::from_axis_angle(axis, libm::atan2f(b, a) + libm::acosf(cosine.clamp(-1.0, 1.0)));

    let reached = upper + bend.rotate(lower);
    let (Some(from), Some(to)) = (reached.try_normalize(), wanted.try_normalize()) else { return };
    let swing = rotation_arc(from, to);
    targets[limb.upper].frame.rotation = swing.compose(top.rotation);
    targets[limb.lower].frame = Frame::new(
        top.position + swing.rotate(upper),
        swing.compose(bend).compose(middle.rotation),
    );
    targets[limb.end].frame = Frame::new(top.position + swing.rotate(reached), goal.rotation);
}

/// `goal`, moved along the unit vector `away` until the limb can fold that far.
pub(super) fn leave_room(limb: &Limb, targets: &[Target], goal: Vec3, away: Vec3) -> Vec3 {
    let (span, least) = (goal - targets[limb.upper].frame.position, FOLDED * limb.length);
    let needed = (least * least - span.reject_from_normalized(away).length_squared()).max(0.0);
    let missing = needed.sqrt() - span.dot(away);
    if needed > 0.0 && missing > 0.0 { goal + away * missing } else { goal }
}
