//! Steps of a world by an update's `dt`.

use crate::limits::MAX_STEP_SECONDS;
use anim_core::{Result, ensure};
use rapier3d::prelude::PhysicsWorld;

/// Contacts are found once a step, and in a longer one a falling body passes through the floor.
const LONGEST_PART: f64 = 1.0 / 29.0;
/// A ragdoll ignores a shorter tick, and so must its bodies.
const SHORTEST_STEP: f64 = 1e-5;

/// An error unless [`step`] would take this `dt`.
pub fn check_step(dt: f64) -> Result<()> {
    ensure!(
        (0.0..=MAX_STEP_SECONDS).contains(&dt),
        InvalidArgument,
        "physics cannot step by {dt} s; dt must be from 0 to {MAX_STEP_SECONDS}"
    );
    Ok(())
}

/// Lets `dt` seconds pass in a world: in one step at 30 Hz or faster, and in several otherwise.
pub fn step(world: &mut PhysicsWorld, dt: f64) -> Result<()> {
    check_step(dt)?;
    if dt >= SHORTEST_STEP {
        let parts = (dt / LONGEST_PART).ceil();
        world.integration_parameters.dt = (dt / parts) as f32;
        (0..parts as usize).for_each(|_| world.step());
    }
    Ok(())
}
