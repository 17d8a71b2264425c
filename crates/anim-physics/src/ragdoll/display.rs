//! From bodies back to a pose of the whole skeleton.

use anim_core::{Result, rotation};

use super::memory::Activity;
use super::{Ragdoll, RagdollState, ease, toward};
use crate::rig::Role;
use crate::{Frame, PhysicsPose};

/// Seconds in which joints without a body stop following the animation, or start again.
const SLACK_TIME: f32 = 0.3;

impl Ragdoll {
    /// How much of the physics is shown, in 0..=1.
    pub fn display_weight(&self) -> f32 {
        match self.memory.activity {
            Activity::Animated | Activity::Starting => 0.0,
            _ => ease(0.0, 1.0, self.memory.shown) * self.memory.tuning.display_weight,
        }
    }

    /// Whether a transition in the graph should start from the displayed pose. While muscles
    /// follow the animation it must not, or the bodies would drag their own target.
    pub fn feeds_history(&self) -> bool {
        self.memory.state == RagdollState::GettingUp
    }

    /// Writes the bodies into a physics pose, for the character as the last tick placed it. Every
    /// joint under a body gets the same weight, so that only the pelvis moves and no bone
    /// stretches.
    pub fn write_pose(&self, pose: &mut PhysicsPose) -> Result<()> {
        let skeleton = self.rig.skeleton();
        skeleton.check_same(pose.skeleton(), "the physics pose")?;
        let (memory, weight) = (&self.memory, self.display_weight());
        let (into_model, scale) = (memory.place.inverse(), self.rig.definition().scale);
        for (index, (joint, role)) in skeleton.joints().iter().zip(&self.rig.roles).enumerate() {
            (pose.frames[index], pose.weights[index]) = match (role, joint.parent) {
                (&Role::Body(body), _) => {
                    let frame = into_model * memory.bodies[body].frame;
                    (Frame::new(frame.position / scale, frame.rotation), weight)
                }
                (Role::Link(_) | Role::Tip(_), Some(parent)) => {
                    let mut local = self.locals[index];
                    if memory.slack > 0.0 {
                        local = rotation::nlerp(local, memory.held[index], memory.slack);
                    }
                    // The blend reads no position below the head of a subtree.
                    let parent = pose.frames[parent.index()];
                    (Frame::new(parent.position, parent.rotation * local), weight)
                }
                _ => (Frame::IDENTITY, 0.0),
            };
        }
        Ok(())
    }

    /// On a limp character, fingers stop where they were. Necks and collar bones go to rest, which
    /// is where the engine has the pivots that they carry.
    pub(super) fn relax_passive_joints(&mut self, dt: f32) {
        let memory = &mut self.memory;
        let is_limp = memory.state.is_limp();
        if is_limp && memory.slack == 0.0 {
            for (index, role) in self.rig.roles.iter().enumerate() {
                if let Role::Tip(_) = role {
                    memory.held[index] = self.locals[index];
                }
            }
        }
        memory.slack = toward(memory.slack, f32::from(is_limp), dt / SLACK_TIME);
    }
}
