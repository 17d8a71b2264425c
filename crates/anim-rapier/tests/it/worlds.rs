use anim_physics::Impact;
use anim_rapier::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use glam::Vec3;

use crate::stage::{Stage, worst_error};

#[test]
fn teleported_character_takes_its_bodies_along() {
    let mut stage = Stage::playing("walk");
    stage.run(0.5);
    stage.place.translation.x = 30.0;
    let rows = stage.run(0.5);
    assert!(rows.iter().all(|row| row.pelvis.distance(row.pelvis_target) < 0.02));
    assert_eq!(stage.world.bodies.len(), 17);
}

#[test]
fn hosts_own_ball_bounces_off_a_ragdoll_and_moves_it() {
    let mut stage = Stage::playing("idle");
    stage.run(0.3);
    let from = stage.ragdoll.bodies()[3].frame.position + Vec3::new(0.0, 0.1, 0.6);
    let ball = RigidBodyBuilder::dynamic().translation(from).linvel(Vec3::NEG_Z * 10.0);
    let (ball, _) = stage.world.insert(ball, ColliderBuilder::ball(0.1).mass(3.0));
    assert!(worst_error(&stage.run(0.2)) > 5.0);
    assert!(stage.world.bodies[ball].linvel().z > -6.0);
}

#[test]
fn body_that_the_host_removed_comes_back() {
    let mut stage = Stage::playing("idle");
    stage.run(0.2);
    stage.world.remove_body(stage.bodies.handles().nth(5).unwrap());
    assert!(worst_error(&stage.run(0.2)) < 2.5);
    assert_eq!(stage.world.bodies.len(), 17);
}

#[test]
fn restored_ragdoll_puts_its_bodies_back_in_mid_fall() {
    let mut stage = Stage::playing("idle");
    // Clear of the floor, since a save does not hold the engine's contacts.
    stage.place.translation.y = 3.0;
    stage.run(0.2);
    stage.hit("chest", Vec3::X * 400.0, Impact::SHOVE);
    stage.run(0.2);
    let mut saved = Vec::new();
    stage.ragdoll.save(&mut saved);
    let (place, time) = (stage.place, stage.time);
    let first = stage.run(0.1).pop().unwrap();
    stage.run(1.0);
    stage.ragdoll.restore(&saved).unwrap();
    (stage.place, stage.time) = (place, time);
    let second = stage.run(0.1).pop().unwrap();
    assert!(first.centre_of_mass.distance(second.centre_of_mass) < 0.005);
}
