//! What a ragdoll asks of the engine on each tick.

use anim_physics::{AnchorCommand, BodyAction, BodyCommand, Commands};

use super::bodies::check_room;
use crate::boundary::{AnimStatus, call};
use crate::{AnimFrame, AnimQuat, AnimRagdoll, AnimVec3};

/// What to do with a ragdoll's bodies.
pub type AnimBodyAction = u32;
/// Take the bodies out of the world, if they are in it. The other commands mean nothing.
pub const ANIM_BODIES_REMOVE: AnimBodyAction = 0;
/// Put them in the world as anim_ragdoll_get_bodies has them, then obey the rest.
pub const ANIM_BODIES_PLACE: AnimBodyAction = 1;
/// Leave them where the last step put them, and obey the rest.
pub const ANIM_BODIES_KEEP: AnimBodyAction = 2;

/// One body's orders for one step: the motor of the joint to its parent, and any hit.
///
/// q is as in AnimBodyInfo. Velocities are the body's relative to its parent, about the axes of
/// parent * parent_frame; for motors that use the child's axes, as Jolt's do, rotate them by q^-1.
/// The torque asked for is stiffness * error + damping * (target_velocity - velocity), which is
/// also damping * (motor_velocity - velocity), cut to max_torque on each axis.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AnimBodyCommand {
    /// The q to reach by the end of the step, within the joint's limits.
    pub target_rotation: AnimQuat,
    /// How fast the target turns: the feed-forward.
    pub target_velocity: AnimVec3,
    /// For a velocity motor: the feed-forward plus a share of the error.
    pub motor_velocity: AnimVec3,
    /// In N m/rad.
    pub stiffness: f32,
    /// In N m s/rad.
    pub damping: f32,
    /// In N m on each axis. It is 0 when limp, and for the pelvis, which the anchor holds.
    pub max_torque: f32,
    /// To apply once at the centre of mass, in N s, in the world.
    pub impulse: AnimVec3,
    /// To apply once, in N m s, in the world.
    pub angular_impulse: AnimVec3,
}

/// Orders for the joint without limits that holds the pelvis to the world. All is in world axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AnimAnchorCommand {
    /// Where the pelvis should be, at most 0.5 m and 1 rad from where it is. While the pelvis is
    /// limp, exactly where it is.
    pub frame: AnimFrame,
    /// For velocity motors at the pelvis's origin.
    pub motor_velocity: AnimVec3,
    /// For velocity motors.
    pub motor_angular_velocity: AnimVec3,
    /// Force per unit of missing velocity, in N s/m.
    pub damping: f32,
    /// Torque per unit of missing angular velocity, in N m s/rad.
    pub angular_damping: f32,
    /// In N along each axis; 0 when limp.
    pub max_force: AnimVec3,
    /// In N m about each axis; 0 when limp.
    pub max_torque: f32,
}

/// A ragdoll's orders for one physics step, besides those of its bodies.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AnimRagdollCommand {
    /// An ANIM_BODIES_.
    pub action: AnimBodyAction,
    /// The hold on the pelvis.
    pub anchor: AnimAnchorCommand,
    /// For every shape. It is 0 on a character that stands, whose feet would otherwise drag.
    pub friction: f32,
    /// For every body, in 1/s. Give them no linear damping.
    pub angular_damping: f32,
    /// Where the character must be put, if `has_placement`. A crowd does that itself.
    pub placement: AnimFrame,
    /// 1 if a stagger or a get-up moves the character.
    pub has_placement: u32,
    /// 1 if no motor pulls. Only then may the bodies sleep, or collide with each other.
    pub is_limp: u32,
}

impl From<&BodyCommand> for AnimBodyCommand {
    fn from(command: &BodyCommand) -> Self {
        Self {
            target_rotation: command.target_rotation.into(),
            target_velocity: command.target_velocity.into(),
            motor_velocity: command.motor_velocity.into(),
            stiffness: command.stiffness,
            damping: command.damping,
            max_torque: command.max_torque,
            impulse: command.impulse.into(),
            angular_impulse: command.angular_impulse.into(),
        }
    }
}

impl From<AnchorCommand> for AnimAnchorCommand {
    fn from(anchor: AnchorCommand) -> Self {
        Self {
            frame: anchor.frame.into(),
            motor_velocity: anchor.motor_velocity.into(),
            motor_angular_velocity: anchor.motor_angular_velocity.into(),
            damping: anchor.damping,
            angular_damping: anchor.angular_damping,
            max_force: anchor.max_force.into(),
            max_torque: anchor.max_torque,
        }
    }
}

impl From<&Commands> for AnimRagdollCommand {
    fn from(commands: &Commands) -> Self {
        Self {
            action: match commands.action {
                BodyAction::Place => ANIM_BODIES_PLACE,
                BodyAction::Keep => ANIM_BODIES_KEEP,
                _ => ANIM_BODIES_REMOVE,
            },
            anchor: commands.anchor.into(),
            friction: commands.friction,
            angular_damping: commands.angular_damping,
            placement: commands.placement.unwrap_or_default().into(),
            has_placement: commands.placement.is_some().into(),
            is_limp: commands.is_limp.into(),
        }
    }
}

/// Copies one command for each ragdoll.
///
/// Ownership: none. Threads: reads `ragdolls`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_ragdoll_get_commands(
    ragdolls: *const *const AnimRagdoll,
    count: u32,
    commands: *mut AnimRagdollCommand,
    stride: usize,
) -> AnimStatus {
    call(|| {
        let (ragdolls, places) =
            (handles!(ragdolls, count), strided_outputs!(commands, count, stride));
        ragdolls.iter().try_for_each(|&ragdoll| ragdoll.read(|_| Ok(())))?;
        for (&ragdoll, place) in ragdolls.iter().zip(places) {
            place.write(ragdoll.read(|ragdoll| Ok(ragdoll.commands().into()))?);
        }
        Ok(())
    })
}

/// Copies one command for each body, one ragdoll's bodies after another's.
///
/// Ownership: none. Threads: reads `ragdolls`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_ragdoll_get_body_commands(
    ragdolls: *const *const AnimRagdoll,
    count: u32,
    commands: *mut AnimBodyCommand,
    capacity: u32,
    stride: usize,
) -> AnimStatus {
    call(|| {
        let (ragdolls, mut places) =
            (handles!(ragdolls, count), strided_outputs!(commands, capacity, stride));
        check_room(ragdolls, capacity)?;
        ragdolls.iter().try_for_each(|&ragdoll| {
            ragdoll.read(|ragdoll| {
                for (command, place) in ragdoll.commands().bodies.iter().zip(&mut places) {
                    place.write(command.into());
                }
                Ok(())
            })
        })
    })
}
