//! Rapier's bodies, colliders and joints for a ragdoll rig.

use anim_physics::{Body, BodyState, Frame, Shape};
use glam::Vec3;
use rapier3d::prelude::*;

pub(crate) fn pose(frame: Frame) -> Pose {
    Pose::from_parts(frame.position, frame.rotation)
}

pub(crate) fn rigid_body(state: &BodyState) -> RigidBodyBuilder {
    // Inertia is the same about every axis, so there is no gyroscopic force to work out.
    RigidBodyBuilder::dynamic()
        .pose(pose(state.frame))
        .linvel(state.velocity)
        .angvel(state.angular_velocity)
        .gyroscopic_forces_enabled(false)
}

pub(crate) fn collider(body: &Body) -> ColliderBuilder {
    let shape = match body.shape {
        Shape::Sphere { radius } => ColliderBuilder::ball(radius),
        Shape::Capsule { radius, half_height } => ColliderBuilder::capsule_y(half_height, radius),
        other => {
            let Vec3 { x, y, z } = other.half_extents();
            ColliderBuilder::cuboid(x, y, z)
        }
    };
    shape
        .position(pose(body.shape_frame))
        .mass_properties(MassProperties::new(Vec3::ZERO, body.mass, Vec3::splat(body.inertia)))
        .friction_combine_rule(CoefficientCombineRule::Min)
}

/// Limits are per axis, because Rapier drops the motors of a joint with a cone limit.
pub(crate) fn joint(body: &Body) -> GenericJoint {
    let mut joint = GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
    joint.set_local_frame1(pose(body.parent_frame));
    joint.set_local_frame2(Pose::from_rotation(body.frame));
    joint.set_contacts_enabled(false);
    for (index, axis) in [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ].into_iter().enumerate()
    {
        joint.set_limits(axis, [body.range.min()[index], body.range.max()[index]]);
    }
    joint
}

/// Keeps two bodies from colliding with each other, and does nothing else. Unlike a collision group
/// it works for any number of pairs, and unlike a hook it needs nothing of whoever steps the world.
pub(crate) fn contact_filter() -> GenericJoint {
    let mut joint = GenericJoint::default();
    joint.set_contacts_enabled(false);
    joint.set_enabled(false);
    joint
}

/// Rapier's rigid limits switch on and off in each substep, which keeps a body that lies against
/// one shivering.
pub(crate) fn softness(is_limp: bool) -> SpringCoefficients<f32> {
    if is_limp {
        SpringCoefficients { natural_frequency: 60.0, damping_ratio: 5.0 }
    } else {
        SpringCoefficients::joint_defaults()
    }
}
