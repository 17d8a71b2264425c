use anim_core::glam::{Quat, Vec3};
use anim_core::{Transform, rotation};
use anim_physics::{BodyAction, Impact, PhysicsPose};

use crate::puppet::{DT, Puppet, RAGDOLL, RIG, body, joint};

#[test]
fn torque_cap_is_torque_times_scale_times_strength_to_the_curve() {
    let (mut puppet, hand) = (Puppet::simulated(), body("left_hand"));
    puppet.tune(r#"{"torque_scale": 3, "strength_curve": 2}"#);
    puppet.ragdoll.set_strength_scale(hand, 0.5).unwrap();
    puppet.drive(DT);
    let expected = RAGDOLL.bodies()[hand].torque * 3.0 * 0.25;
    assert!((puppet.ragdoll.commands().bodies[hand].max_torque - expected).abs() < 1e-4);
}

#[test]
fn limp_is_zero_torque_with_the_anchor_on_the_pelvis() {
    let mut puppet = Puppet::simulated();
    puppet.ragdoll.kill();
    puppet.change_bodies(|_, state| state.frame.position.x += 3.0);
    puppet.drive(DT);
    let commands = puppet.ragdoll.commands();
    assert!(commands.bodies.iter().all(|body| body.max_torque == 0.0 && body.damping == 0.0));
    assert_eq!((commands.anchor.max_force, commands.anchor.max_torque), (Vec3::ZERO, 0.0));
    assert_eq!(commands.anchor.frame, puppet.ragdoll.bodies()[0].frame);
}

#[test]
fn anchor_leads_by_at_most_half_a_metre_and_one_radian() {
    let mut puppet = Puppet::simulated();
    puppet.change_bodies(|_, state| {
        state.frame.position.x += 3.0;
        state.frame.rotation = Quat::from_rotation_y(2.5);
    });
    puppet.drive(DT);
    let (anchor, pelvis) =
        (puppet.ragdoll.commands().anchor.frame, puppet.ragdoll.bodies()[0].frame);
    assert!((anchor.position - pelvis.position).abs_diff_eq(Vec3::X * -0.5, 1e-5));
    assert!(rotation::angle_between(anchor.rotation, Quat::from_rotation_y(1.5)) < 1e-4);
}

#[test]
fn feed_forward_is_the_animations_velocity_in_the_parents_joint_axes() {
    let (mut puppet, shin) = (Puppet::simulated(), body("left_lower_leg"));
    puppet.pose.set_rotation(joint("shin.L"), Quat::from_rotation_x(3.0 * DT));
    puppet.drive(DT);
    let command = puppet.ragdoll.commands().bodies[shin];
    assert!(
        command.target_velocity.abs_diff_eq(Vec3::X * 3.0, 0.02),
        "{}",
        command.target_velocity
    );
    assert!(command.motor_velocity.abs_diff_eq(command.target_velocity, 1e-3));
}

#[test]
fn error_closes_at_the_same_rate_at_any_flexion_and_tick_rate() {
    let (index, bone) = (body("left_lower_arm"), joint("forearm.L"));
    let axes = RAGDOLL.bodies()[index].parent_frame.rotation;
    for (flexion, ticks) in [(0.0, 6), (1.6, 6), (2.1, 6), (2.1, 3), (2.1, 12)] {
        let (mut puppet, target) = (Puppet::simulated(), Quat::from_rotation_y(-flexion));
        puppet.tune(r#"{"muscle_rate": 30}"#);
        puppet.pose.set_rotation(bone, target);
        puppet.run(2.0 * DT);
        let (mut turn, dt) = (Quat::from_rotation_z(0.05) * target, 0.1 / ticks as f32);
        for _ in 0..ticks {
            puppet.change_bodies(|body, state| {
                state.frame.rotation = if body == index { turn } else { Quat::IDENTITY }
            });
            puppet.drive(dt);
            turn = rotation::from_vector(
                axes * puppet.ragdoll.commands().bodies[index].motor_velocity * dt,
            ) * turn;
        }
        // 0.05 rad times e^(-30/s × 0.1 s).
        let left = rotation::angle_between(turn, target);
        assert!((left - 0.002_489).abs() < 5e-5, "{left} at {flexion} rad in {ticks} ticks");
    }
}

#[test]
fn bodies_start_at_the_animated_pose_and_velocity() {
    let mut puppet = Puppet::dormant();
    puppet.tune(r#"{"always_simulated": true}"#);
    puppet.drive(DT);
    assert_eq!(puppet.ragdoll.commands().action, BodyAction::Remove);
    puppet.world.translation.z = 2.0 * DT;
    puppet.drive(DT);
    assert_eq!(puppet.ragdoll.commands().action, BodyAction::Place);
    for (state, body) in puppet.ragdoll.bodies().iter().zip(RAGDOLL.bodies()) {
        assert!(
            state
                .frame
                .position
                .abs_diff_eq(RIG.skeleton().joint(body.bone).rest_model.translation, 1e-5)
        );
        assert!(state.velocity.abs_diff_eq(Vec3::Z * 2.0, 1e-3));
    }
}

#[test]
fn pose_that_jumps_takes_the_bodies_along() {
    let mut puppet = Puppet::simulated();
    puppet.pose.set_translation(joint("root"), Vec3::X * -3.0);
    puppet.drive(DT);
    assert!((puppet.ragdoll.bodies()[0].frame.position.x + 3.0).abs() < 1e-4);
    assert!(puppet.ragdoll.commands().anchor.motor_velocity.length() < 1e-2);
}

#[test]
fn teleported_character_takes_its_bodies_along() {
    let mut puppet = Puppet::simulated();
    puppet.world.translation.x = 40.0;
    puppet.drive(DT);
    assert_eq!(puppet.ragdoll.commands().action, BodyAction::Place);
    assert!((puppet.ragdoll.bodies()[0].frame.position.x - 40.0).abs() < 1e-4);
    assert!(puppet.ragdoll.commands().anchor.motor_velocity.length() < 1e-2);
}

#[test]
fn no_bone_stretches_however_far_bodies_drift_apart() {
    let mut puppet = Puppet::simulated();
    puppet.change_bodies(|index, state| {
        state.frame.position += Vec3::splat(0.1 * (index + 1) as f32);
        state.frame.rotation = Quat::from_rotation_x(0.3 * index as f32);
    });
    let (mut physics, mut shown) = (PhysicsPose::new(RIG.skeleton()), puppet.pose.clone());
    puppet.ragdoll.write_pose(&mut physics).unwrap();
    physics.blend_into(&mut shown).unwrap();
    for id in RIG.skeleton().joint_ids().filter(|&id| id != joint("hips")) {
        assert_eq!(shown.translation(id), puppet.pose.translation(id));
    }
    let head = Transform::from_matrix(&shown.model_matrix(joint("head"))).rotation;
    assert!(rotation::angle_between(head, Quat::from_rotation_x(0.3 * body("head") as f32)) < 1e-4);
}

#[test]
fn overwritten_velocities_carry_the_whole_body_and_leave_a_limp_one() {
    let mut puppet = Puppet::simulated();
    puppet.world.translation.z = 0.25 * DT;
    puppet.drive(DT);
    let mut states = puppet.ragdoll.bodies().to_vec();
    puppet.ragdoll.overwrite_velocities(DT, &mut states).unwrap();
    assert!(states.iter().all(|state| state.velocity.abs_diff_eq(Vec3::Z * 0.25, 1e-3)));
    puppet.ragdoll.kill();
    puppet.drive(DT);
    puppet.ragdoll.overwrite_velocities(DT, &mut states).unwrap();
    assert_eq!(states, puppet.ragdoll.bodies());
}

#[test]
fn restored_ragdoll_gives_the_same_commands() {
    let mut puppet = Puppet::simulated();
    puppet.hit("upper_chest", Vec3::Z * 9.0, Impact::MELEE);
    puppet.run(0.2);
    let (mut saved, mut twin) = (Vec::new(), Puppet { world: puppet.world, ..Puppet::dormant() });
    puppet.ragdoll.save(&mut saved);
    assert!(
        (0..saved.len()).step_by(97).all(|length| twin.ragdoll.restore(&saved[..length]).is_err())
    );
    twin.ragdoll.restore(&saved).unwrap();
    puppet.drive(DT);
    twin.drive(DT);
    assert_eq!(twin.ragdoll.commands().action, BodyAction::Place);
    assert_eq!(twin.ragdoll.commands().bodies, puppet.ragdoll.commands().bodies);
    assert_eq!(twin.ragdoll.commands().anchor, puppet.ragdoll.commands().anchor);
}
