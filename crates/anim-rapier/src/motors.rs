//! Commands as Rapier's motors.
//!
//! Each is a force-based velocity motor. Rapier's position motors measure an angle as
//! `2·asin(q[i])` and push about the parent's axes, which do not match far from the rest pose.

use anim_physics::{AnchorCommand, Body, BodyCommand, BodyState, JointRange};
use glam::Vec3;
use rapier3d::prelude::{GenericJoint, JointAxesMask, JointMotor, MotorModel};

const LINEAR: usize = 0;
const ANGULAR: usize = 3;
/// A limit is in force within this many radians, plus the way that its joint goes in this many steps.
const LIMIT_MARGIN: f32 = 0.1;
const LIMIT_STEPS: f32 = 3.0;

pub(crate) fn set_muscle(joint: &mut GenericJoint, command: &BodyCommand) {
    set(joint, ANGULAR, command.motor_velocity, command.damping, Vec3::splat(command.max_torque));
}

/// Leaves out the limits that a powered joint cannot reach in a step of `dt` seconds. Rapier solves
/// a joint with motors row by row on one thread, and each limit is a row, reached or not.
pub(crate) fn set_near_limits(
    joint: &mut GenericJoint,
    (body, command): (&Body, &BodyCommand),
    [parent, own]: [&BodyState; 2],
    dt: f32,
) {
    let angles = JointRange::angles(body.joint_rotation(parent.frame.rotation, own.frame.rotation));
    let room = (angles - body.range.min()).min(body.range.max() - angles);
    let speed =
        own.angular_velocity.distance(parent.angular_velocity) + command.motor_velocity.length();
    // An angle changes faster than its joint turns when that is bent far about the other axes.
    let reach = LIMIT_MARGIN + LIMIT_STEPS * dt * speed * (1.0 + 0.25 * angles.length_squared());
    let near = room.cmplt(Vec3::splat(reach)).bitmask() as u8;
    joint.limit_axes = JointAxesMask::from_bits_retain(near << ANGULAR);
}

/// The anchor's other body is fixed and unturned, so its motors' axes are the world's.
pub(crate) fn set_anchor(joint: &mut GenericJoint, command: &AnchorCommand) {
    set(joint, LINEAR, command.motor_velocity, command.damping, command.max_force);
    set(
        joint,
        ANGULAR,
        command.motor_angular_velocity,
        command.angular_damping,
        Vec3::splat(command.max_torque),
    );
}

/// The torque on the child in the last substep, which lasted `substep` seconds.
pub(crate) fn applied_torque(joint: &GenericJoint, substep: f32) -> Vec3 {
    // Rapier keeps the impulse on the parent.
    -Vec3::from(std::array::from_fn(|axis| joint.motors[ANGULAR + axis].impulse)) / substep
}

fn set(joint: &mut GenericJoint, first: usize, velocity: Vec3, damping: f32, cap: Vec3) {
    joint.motor_axes.set(JointAxesMask::from_bits_retain(0b111 << first), damping > 0.0);
    for (axis, motor) in joint.motors[first..][..3].iter_mut().enumerate() {
        *motor = JointMotor {
            target_vel: velocity[axis],
            damping,
            max_force: cap[axis],
            model: MotorModel::ForceBased,
            ..JointMotor::default()
        };
    }
}
