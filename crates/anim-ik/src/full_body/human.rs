//! A human's joint limits, and which joints it would rather move.

use anim_core::glam::Vec3;
use anim_core::{Humanoid, JointId, Limb, Result, Rig, Skeleton};

use super::{FullBody, bone};
use crate::JointLimit;

/// The least and the greatest bend of a knee or an elbow, in radians. A straight one would lock.
const BEND: [f32; 2] = [0.1, 2.6];

/// Limbs reach first, then collarbones and the spine, and the pelvis last.
pub(super) fn equip(mut solver: FullBody, rig: &Rig, body: &Humanoid) -> Result<FullBody> {
    let (skeleton, axes) = (rig.skeleton(), body.axes);
    let cone = |swing, twist| JointLimit::Cone { swing, twist };
    let mut settings: Vec<(JointId, JointLimit, f32)> = vec![(body.hips, JointLimit::Free, 0.97)];
    let share = 1.0 / body.spine.len().max(2) as f32;
    settings.extend(
        body.spine.iter().map(|&id| (id, cone(1.3 * share, 0.9 * share), 1.0 - 0.15 * share)),
    );
    let share = 1.0 / (body.neck.len() + 1) as f32;
    let neck = body.neck.iter().chain([&body.head]);
    settings.extend(neck.map(|&id| (id, cone(share, 1.3 * share), 0.7)));

    for (side, out) in [axes.left, -axes.left].into_iter().enumerate() {
        let (arm, leg) = (body.arms[side], body.legs[side]);
        let toward = |joint: JointId, [outward, up, forward]: [f32; 3], swing, twist| {
            let center = out * outward + axes.up * up + axes.forward * forward;
            let parent = skeleton.joint(joint).parent.unwrap_or(joint);
            let center = body.stance.to_rest(skeleton, parent, center);
            JointLimit::OffsetCone { center, swing, twist }
        };
        settings.extend(arm.shoulder.map(|id| (id, cone(0.4, 0.1), 0.9)));
        settings.extend([
            (arm.upper, toward(arm.upper, [0.75, -0.2, 0.6], 1.95, 1.7), 0.0),
            (arm.lower, hinge(skeleton, body, arm), 0.0),
            (arm.end, cone(1.3, 1.6), 0.0),
            (leg.upper, toward(leg.upper, [0.2, -0.7, 0.7], 1.4, 0.8), 0.5),
            (leg.lower, hinge(skeleton, body, leg), 0.0),
            (leg.end, cone(0.8, 0.6), 0.0),
        ]);
        // Twist joints ride on their bones.
        for Limb { upper, lower, end, .. } in [arm, leg] {
            let inside = skeleton.ancestors(end).chain(skeleton.ancestors(lower));
            let inside = inside.filter(|id| skeleton.subtree(upper).contains(&id.index()));
            let twists = inside.filter(|&id| id != upper && id != lower);
            settings.extend(twists.map(|id| (id, JointLimit::Free, 1.0)));
        }
    }
    // What lies between the pelvis and a limb is bone.
    for leg in body.legs {
        let between = skeleton.ancestors(leg.upper).take_while(|&id| id != body.hips);
        let own: Vec<_> = between.filter(|id| !body.spine.contains(id)).collect();
        settings.extend(own.into_iter().map(|id| (id, JointLimit::Free, 1.0)));
    }
    for (joint, limit, stiffness) in settings {
        if solver.find(joint).is_ok() {
            let limit = centered(skeleton, body, joint, limit);
            solver = solver.with_limit(joint, limit)?.with_stiffness(joint, stiffness)?;
        }
    }
    Ok(solver)
}

/// Moves a cone to where its bone points in the stance, for a file that was saved in another pose.
fn centered(skeleton: &Skeleton, body: &Humanoid, joint: JointId, limit: JointLimit) -> JointLimit {
    let own = skeleton.joint(joint);
    let is_turned = body.stance.locals()[joint.index()].rotation != own.rest.rotation;
    match (limit, own.parent) {
        (JointLimit::Cone { swing, twist }, Some(parent)) if is_turned => {
            let along = body.stance.model(joint).matrix3 * bone(skeleton, joint);
            let center = body.stance.to_rest(skeleton, parent, along);
            JointLimit::OffsetCone { center, swing, twist }
        }
        _ => limit,
    }
}

/// A limb's knee or elbow.
fn hinge(skeleton: &Skeleton, body: &Humanoid, limb: Limb) -> JointLimit {
    let model = |joint: JointId| skeleton.joint(joint).rest_model;
    let [hip, knee, end] = [limb.upper, limb.lower, limb.end].map(|id| model(id).translation);
    let bend = body.bend(skeleton, &limb).unwrap_or(body.axes.forward);
    let (thigh, shin) =
        ((knee - hip).normalize_or(Vec3::NEG_Y), (end - knee).normalize_or(Vec3::NEG_Y));
    let axis = bend.cross(thigh).normalize_or(thigh.any_orthonormal_vector());
    let at_rest = libm::atan2f(thigh.cross(shin).dot(axis), thigh.dot(shin)).clamp(-0.5, BEND[1]);
    JointLimit::Hinge { axis, min: BEND[0] - at_rest, max: BEND[1] - at_rest }
}
