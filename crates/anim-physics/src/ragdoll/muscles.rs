//! The motor command of each joint.

use anim_core::rotation;
use glam::{Quat, Vec3};

use super::Ragdoll;
use crate::Tuning;

/// The share of its rate that a muscle with no strength left keeps, so that a weak limb drifts
/// back rather than snaps.
const WEAKEST_RATE: f32 = 0.2;
/// Below this strength a muscle is off.
const LIMP: f32 = 1e-3;
/// Soft muscles: their fastest turn in rad/s, their rate in 1/s, and their feed-forward.
const SOFT_SPEED: f32 = 4.0;
const SOFT_RATE: f32 = 12.0;
const SOFT_FEED_FORWARD: f32 = 0.3;

impl Ragdoll {
    pub(super) fn command_muscles(&mut self, dt: f32) {
        let tuning = softened(self.data.tuning, self.softness());
        for (index, body) in self.rig.bodies().iter().enumerate().skip(1) {
            let (from, to) = (self.previous[index].joint, self.data.targets[index].joint);
            let strength = self.data.muscles[index].strength;
            let max_torque = body.torque * tuning.torque_scale * self.torque_share(index);
            // The body is still at the start of the step, so its error is against the last target.
            let aim = self.aim_past_parent(index, tuning.world_aim * strength);
            let error = turn_within_limits(self.joint_rotation(index), aim);
            let rate = tuning.muscle_rate * (WEAKEST_RATE + (1.0 - WEAKEST_RATE) * strength);
            let rate =
                closing_rate(rate, error.length(), tuning.braking * max_torque / body.load, dt);
            let feed_forward = turn_within_limits(from, to) * (tuning.feed_forward / dt);

            let command = &mut self.commands.bodies[index];
            command.target_rotation = body.range.clamp(to * from.conjugate() * aim);
            command.max_torque = max_torque;
            command.damping = max_torque * strength / tuning.yield_speed;
            command.stiffness = command.damping * rate;
            let speed = if max_torque > 0.0 { tuning.max_motor_speed } else { 0.0 };
            command.target_velocity = feed_forward.clamp_length_max(speed);
            command.motor_velocity = (feed_forward + error * rate).clamp_length_max(speed);
        }
    }

    /// The last target of a joint, moved by `share` towards the rotation that would put its body
    /// right in the world, given where its parent really is.
    fn aim_past_parent(&self, index: usize, share: f32) -> Quat {
        let (body, target) = (&self.rig.bodies()[index], &self.previous[index]);
        let parent = self.data.bodies[body.parent.unwrap_or(0)].frame.rotation;
        let right = body.range.clamp(body.joint_rotation(parent, target.frame.rotation));
        (target.joint * (1.0 - share) + right * share).normalize()
    }

    /// The share of its torque that a body's strength leaves it.
    pub(super) fn torque_share(&self, body: usize) -> f32 {
        match self.data.muscles[body].strength {
            strength if strength < LIMP => 0.0,
            1.0 => 1.0,
            strength => libm::powf(strength, self.data.tuning.strength_curve),
        }
    }
}

fn softened(mut tuning: Tuning, softness: f32) -> Tuning {
    let soften = |value: &mut f32, most: f32| *value += (value.min(most) - *value) * softness;
    soften(&mut tuning.max_motor_speed, SOFT_SPEED);
    soften(&mut tuning.muscle_rate, SOFT_RATE);
    soften(&mut tuning.feed_forward, SOFT_FEED_FORWARD);
    soften(&mut tuning.world_aim, 0.0);
    tuning
}

/// The speed to ask for per unit of error, in 1/s. It never closes more than the error in one
/// step, and never asks for a speed that `acceleration` could not brake in time: a capped motor
/// that does so overshoots for ever.
pub(super) fn closing_rate(rate: f32, error: f32, acceleration: f32, dt: f32) -> f32 {
    let rate = -libm::expm1f(-rate * dt) / dt;
    if rate * rate * error > acceleration { (acceleration / error).sqrt() } else { rate }
}

/// The rotation vector from one joint rotation to another, in the parent's axes. Both have
/// `w ≥ 0`; the shorter way round could lead through a limit.
fn turn_within_limits(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.conjugate();
    let short = rotation::to_vector(turn);
    if turn.w >= 0.0 { short } else { short - short.normalize_or_zero() * std::f32::consts::TAU }
}
