//! From bodies back to a pose of the whole skeleton.

use anim_core::portable::PortableQuat;
use anim_core::{Result, rotation};

use super::data::Lod;
use super::{Ragdoll, RagdollState, ease, toward};
use crate::rig::Role;
use crate::{Frame, PhysicsPose};

/// Seconds in which joints without a body stop following the animation, or start again.
const FREEZE_TIME: f32 = 0.3;

impl Ragdoll {
    /// How much of the physics is shown, in 0..=1.
    pub fn display_weight(&self) -> f32 {
        match self.data.lod {
            Lod::Animated | Lod::Starting => 0.0,
            _ => ease(0.0, 1.0, self.data.blend_weight) * self.data.tuning.display_weight,
        }
    }

    /// Whether a transition in the graph should start from the displayed pose. While muscles
    /// follow the animation it must not, or the bodies would drag their own target.
    pub fn feeds_history(&self) -> bool {
        self.data.state == RagdollState::GettingUp
    }

    /// Writes the bodies into a physics pose, for the character as the last tick placed it. Every
    /// joint under a body gets the same weight, so that only the pelvis moves and no bone
    /// stretches.
    pub fn write_pose(&self, pose: &mut PhysicsPose) -> Result<()> {
        let skeleton = self.rig.skeleton();
        skeleton.check_same(pose.skeleton(), "the physics pose")?;
        let (data, weight) = (&self.data, self.display_weight());
        let (into_model, scale) = (data.place.inverse(), self.rig.definition().scale);
        for (index, (joint, role)) in skeleton.joints().iter().zip(&self.rig.roles).enumerate() {
            (pose.frames[index], pose.weights[index]) = match (role, joint.parent) {
                (&Role::Body(body), _) => {
                    let frame = into_model * data.bodies[body].frame;
                    (Frame::new(frame.position / scale, frame.rotation), weight)
                }
                (Role::Link(_) | Role::Tip(_), Some(parent)) => {
                    // The blend reads no position below the head of a subtree.
                    let parent = pose.frames[parent.index()];
                    (
                        Frame::new(parent.position, parent.rotation.compose(data.passive[index])),
                        weight,
                    )
                }
                _ => (Frame::IDENTITY, 0.0),
            };
        }
        Ok(())
    }

    /// On a limp character, fingers stop where they were. Necks and collar bones go to rest, which
    /// is where the engine has the pivots that they carry.
    pub(super) fn relax_passive_joints(&mut self, dt: f32) {
        let data = &mut self.data;
        if data.lod == Lod::Animated {
            data.passive.copy_from_slice(&self.locals);
        }
        let (is_limp, before) = (data.state.is_limp(), data.freeze_weight);
        data.freeze_weight = toward(before, f32::from(is_limp), dt / FREEZE_TIME);
        if !is_limp && data.freeze_weight == 0.0 {
            return data.passive.copy_from_slice(&self.locals);
        }
        // The share of the way that was left, so that each joint arrives together with the weight.
        let left = if is_limp { 1.0 - before } else { before };
        let share = (dt / FREEZE_TIME / left.max(f32::MIN_POSITIVE)).min(1.0);
        for (index, (role, shown)) in self.rig.roles.iter().zip(&mut data.passive).enumerate() {
            match role {
                Role::Link(_) if is_limp => {
                    *shown = rotation::nlerp(*shown, self.rig.stance[index], share);
                }
                _ if is_limp => {}
                _ => *shown = rotation::nlerp(*shown, self.locals[index], share),
            }
        }
    }
}
