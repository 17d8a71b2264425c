//! What a ragdoll and a physics engine tell each other every tick.

use glam::{Quat, Vec3};

use crate::Frame;
use crate::stored::declared;

/// Where a body is and how it moves, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub struct BodyState {
    /// The body's origin, which is its joint and not its centre of mass.
    pub frame: Frame,
    /// Of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// In rad/s.
    pub angular_velocity: Vec3,
}

declared!(BodyState { frame, velocity, angular_velocity });

/// What the engine does with a ragdoll's bodies before its step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyAction {
    /// Take them out of the world, if they are in it. The other commands mean nothing.
    #[default]
    Remove,
    /// Put them in the world with the states of [`crate::Ragdoll::bodies`], then obey the rest.
    Place,
    /// Leave them where the last step put them, and obey the rest.
    Keep,
}

/// One body's orders for one step: the motor of the joint to its parent, and any hit.
///
/// The joint's rotation is `q = (parent · parent_frame)⁻¹ · (body · frame)`, with the frames of
/// [`crate::Body`]. Velocities are the body's relative to its parent, about the axes of
/// `parent · parent_frame`; for an engine whose motors use the child's axes, rotate them by `q⁻¹`.
///
/// The torque asked for is `stiffness · error + damping · (target_velocity − velocity)`, which is
/// also `damping · (motor_velocity − velocity)`, cut to `max_torque` on each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyCommand {
    /// The `q` to reach by the end of the step, within the joint's limits.
    pub target_rotation: Quat,
    /// How fast the target turns, in rad/s: the feed-forward.
    pub target_velocity: Vec3,
    /// For a velocity motor: the feed-forward plus a share of the error, in rad/s.
    pub motor_velocity: Vec3,
    /// In N·m/rad.
    pub stiffness: f32,
    /// In N·m·s/rad.
    pub damping: f32,
    /// In N·m on each axis. It is 0 when limp, and for the pelvis, which the anchor holds.
    pub max_torque: f32,
    /// To apply once at the centre of mass, in N·s, in the world.
    pub impulse: Vec3,
    /// To apply once, in N·m·s, in the world.
    pub angular_impulse: Vec3,
}

/// Orders for the joint without limits that holds the pelvis to the world. All is in world axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AnchorCommand {
    /// Where the pelvis should be, but at most 0.5 m and 1 rad from where it is. While the pelvis
    /// is limp, exactly where it is.
    pub frame: Frame,
    /// For velocity motors at the pelvis's origin, in m/s.
    pub motor_velocity: Vec3,
    /// For velocity motors, in rad/s.
    pub motor_angular_velocity: Vec3,
    /// Force per unit of missing velocity, in N·s/m.
    pub damping: f32,
    /// Torque per unit of missing angular velocity, in N·m·s/rad.
    pub angular_damping: f32,
    /// In N along each world axis; 0 when limp.
    pub max_force: Vec3,
    /// In N·m about each axis; 0 when limp.
    pub max_torque: f32,
}

/// A ragdoll's orders for one physics step.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Commands {
    /// Whether the bodies are in the world.
    pub action: BodyAction,
    /// One per body of the rig.
    pub bodies: Vec<BodyCommand>,
    /// The hold on the pelvis.
    pub anchor: AnchorCommand,
    /// No motor pulls. Bodies of a limp ragdoll may collide with each other, and may sleep; those
    /// of a powered one must not, since animations pass through themselves.
    pub is_limp: bool,
    /// For every shape. It is 0 on a character that stands, whose feet would otherwise drag.
    pub friction: f32,
    /// For every body, in 1/s. There is no linear damping, so a fall is a true free fall.
    pub angular_damping: f32,
    /// Where the character must be put, while its bodies move it: from a stagger or a fall until
    /// it is back at the speed at which it is being moved.
    pub placement: Option<Frame>,
}
