//! Bodies that were held together by constraints, which no file keeps. Rigify exports its deform
//! bones so: the spine beside the limbs and the face, and not above them.

use super::figure::Figure;
use crate::JointId;

impl Figure {
    /// The joint that turns as the pelvis does, and the spine above it. Where only an armature
    /// carries both the legs and the spine, that is the spine's first joint.
    pub fn pelvis_and_spine(&self) -> (JointId, &[JointId]) {
        let is_low = self.height(self.body.hips) < self.height(self.body.legs[0].lower);
        match self.body.spine.split_first() {
            Some((&first, rest)) if is_low => (first, rest),
            _ => (self.body.hips, &self.body.spine),
        }
    }

    /// Each joint that belongs on a joint of the trunk and does not hang from it, with that joint.
    pub fn loose_pieces(&self) -> Vec<(JointId, JointId)> {
        let (skeleton, body) = (&self.skeleton, &self.body);
        let (pelvis, spine) = self.pelvis_and_spine();
        let trunk = [&[pelvis], spine, &body.neck, &[body.head]].concat();
        let carries = |top: JointId, joint: JointId| skeleton.subtree(top).contains(&joint.index());
        let is_named = |joint: JointId, start: &str| skeleton.joint(joint).name.starts_with(start);
        let neck = self.height(body.neck.first().copied().unwrap_or(body.head));
        let host = |joint: JointId| {
            let is_back = is_named(joint, "DEF-spine");
            let parent = skeleton.joint(joint).parent?;
            let is_held = !is_back && is_named(parent, "DEF-")
                || trunk.get(1).is_some_and(|&above_hips| carries(above_hips, joint));
            let is_leg = body.legs.iter().any(|leg| carries(leg.upper, joint) || leg.end == joint);
            if !is_named(joint, "DEF-") || is_held || is_leg || carries(joint, body.head) {
                return None;
            }
            let height = self.height(joint) + 1e-3 * self.leg_length;
            let level = trunk.iter().copied().rfind(|&own| self.height(own) <= height);
            // A chin hangs lower than the joint of its head.
            let host = if !is_back && height > neck { body.head } else { level.unwrap_or(pelvis) };
            let is_arm = body.arms.iter().any(|arm| carries(joint, arm.upper));
            let host = if is_arm { spine.last().copied().unwrap_or(pelvis) } else { host };
            (!carries(host, joint)).then_some((joint, host))
        };
        skeleton.joint_ids().filter_map(host).collect()
    }

    fn height(&self, joint: JointId) -> f32 {
        self.stance().position(joint).dot(self.body.axes.up)
    }
}
