//! The refusal just past each limit of a step, the scenery and a hit.

use anim_core::JointId;
use anim_physics::limits::MAX_QUANTITY;
use anim_physics::{Hit, Impact};
use anim_rapier::limits::{MAX_EXTENT, MAX_STEP_SECONDS};
use anim_rapier::rapier3d::prelude::PhysicsWorld;
use anim_rapier::{check_step, scenery};
use glam::Vec3;

#[test]
fn seconds_of_a_step() {
    check_step(MAX_STEP_SECONDS).unwrap();
    let error = check_step(MAX_STEP_SECONDS.next_up()).unwrap_err();
    assert!(error.to_string().contains("from 0 to 10"), "{error}");
}

#[test]
fn extent_of_the_scenery() {
    let mut world = PhysicsWorld::new();
    scenery::add_floor(&mut world, -MAX_EXTENT).unwrap();
    let error = scenery::add_floor(&mut world, -MAX_EXTENT.next_up()).unwrap_err();
    assert!(error.to_string().contains("past 1e6"), "{error}");
    assert_eq!(world.colliders.len(), 1);
}

#[test]
fn impulse_of_a_hit() {
    let check = |impulse: f32| Hit::new(JointId(0), Vec3::X * impulse, Impact::BULLET).check();
    check(MAX_QUANTITY).unwrap();
    let error = check(MAX_QUANTITY.next_up()).unwrap_err();
    assert!(error.to_string().contains("past 1e15"), "{error}");
}
