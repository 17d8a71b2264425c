//! Muscles for an engine without joint motors.

use anim_core::Result;
use anim_core::portable::PortableQuat;

use super::Ragdoll;
use crate::BodyState;

impl Ragdoll {
    /// The commands as velocities to write into the bodies before a step of `dt` seconds, in place
    /// of motors and the anchor. Apply the commands' impulses afterwards.
    ///
    /// Each body takes on the commanded motion as far as its strength goes, and a limp one keeps
    /// its own. Mass plays no part, so hits look lighter than with motors.
    pub fn overwrite_velocities(&self, dt: f32, states: &mut [BodyState]) -> Result<()> {
        self.check_count(states.len(), "body states")?;
        anim_core::ensure!(dt >= 0.0 && dt.is_finite(), InvalidArgument, "cannot step by {dt} s");
        let (bodies, anchor) = (self.rig.bodies(), &self.commands.anchor);
        for (index, body) in bodies.iter().enumerate() {
            let mut state = self.data.bodies[index];
            let strength = self.data.muscles[index].strength;
            // The square of the strength is the share that is taken on in 1/60 s.
            let share = 1.0 - libm::powf(1.0 - strength * strength, 60.0 * dt);
            let arm = state.frame.rotation.rotate(body.shape_frame.position);
            let (pivot_velocity, spin) = match body.parent {
                Some(parent) => {
                    let above = &states[parent];
                    let axes = above.frame.rotation.compose(body.parent_frame.rotation);
                    let lever = state.frame.position - bodies[parent].centre(&above.frame);
                    let spin = axes.rotate(self.commands.bodies[index].motor_velocity);
                    (
                        above.velocity + above.angular_velocity.cross(lever),
                        above.angular_velocity + spin,
                    )
                }
                None => {
                    let own = state.velocity - state.angular_velocity.cross(arm);
                    let most = anchor.max_force * (dt / self.rig.mass());
                    (
                        own + (anchor.motor_velocity - own).min(most).max(-most),
                        anchor.motor_angular_velocity,
                    )
                }
            };
            if strength > 0.0 {
                state.angular_velocity = state.angular_velocity.lerp(spin, share);
                let carried = pivot_velocity + state.angular_velocity.cross(arm);
                // Joints keep bodies together anyway, so this may be firmer than the turn.
                state.velocity = state.velocity.lerp(carried, self.torque_share(index));
            }
            states[index] = state;
        }
        Ok(())
    }
}
