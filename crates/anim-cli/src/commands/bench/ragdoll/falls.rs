//! Knock-downs and a corpse.

use std::sync::Arc;

use anim_core::{Clip, Result};
use anim_physics::{Facing, Impact, RagdollRig, RagdollState};
use glam::Vec3;
use serde::Serialize;

use super::trial::Trial;
use crate::console;

/// Seconds in which a character must be up.
const PATIENCE: usize = 12;
/// Half a second later, every body must be within this many degrees of the animation, and the
/// pelvis within this many metres.
const UPRIGHT: (f32, f32) = (5.0, 0.02);
/// A joint that is then this many degrees past a limit is stuck.
const STUCK: f32 = 1.0;
/// A corpse rests once no body is faster than this again, in m/s.
const RESTING: f32 = 0.02;

#[derive(Default, Serialize)]
pub struct KnockDowns {
    pub count: u32,
    pub face_up: u32,
    pub upright: u32,
    pub stuck: u32,
    /// The longest time from the blow to standing, in seconds.
    pub slowest: f32,
}

#[derive(Serialize)]
pub struct Corpse {
    /// Of its centre of mass in a fall, in m/s².
    pub acceleration: f32,
    /// Seconds from its death on its feet; none if it still moves after ten.
    pub rests_after: Option<f32>,
}

/// Each has a seed of its own, which picks the moment, the body, and a level impulse of up to
/// 200 N·s.
pub fn knock_downs(rig: &Arc<RagdollRig>, idle: &Clip, count: u32) -> Result<KnockDowns> {
    let mut tally = KnockDowns { count, ..KnockDowns::default() };
    for seed in console::progress("Falling", count as usize).wrap_iter(0..count) {
        let (mut trial, mut random) =
            (Trial::new(rig, idle, 60.0)?, fastrand::Rng::with_seed(seed.into()));
        trial.run(0.1 + 0.4 * random.f32())?;
        let (sin, cos) = libm::sincosf(std::f32::consts::TAU * random.f32());
        let impulse = Vec3::new(sin, 0.0, cos) * 200.0 * random.f32();
        trial.ragdoll.knock_down();
        trial.hit(random.u32(..rig.bodies().len() as u32) as usize, impulse, Impact::SHOVE)?;
        let mut ticks = 0;
        while trial.ragdoll.state() != RagdollState::Normal && ticks < PATIENCE * 60 {
            trial.tick()?;
            ticks += 1;
        }
        trial.run(0.5)?;
        let row = trial.tick()?;
        let is_upright = row.state == RagdollState::Normal
            && row.bodies.iter().all(|body| body.error.to_degrees() < UPRIGHT.0)
            && row.pelvis.distance(row.pelvis_target) < UPRIGHT.1
            && trial.place.translation.y.abs() < UPRIGHT.1;
        tally.face_up += u32::from(trial.ragdoll.facing() == Facing::Up);
        tally.upright += u32::from(is_upright);
        tally.stuck +=
            u32::from(row.bodies.iter().any(|body| body.past_limit.to_degrees() > STUCK));
        tally.slowest = tally.slowest.max(ticks as f32 / 60.0);
    }
    Ok(tally)
}

pub fn corpse(rig: &Arc<RagdollRig>, idle: &Clip) -> Result<Corpse> {
    let die_at = |height: f32| -> Result<Trial> {
        let mut trial = Trial::new(rig, idle, 60.0)?;
        trial.place.translation.y = height;
        trial.run(0.5)?;
        trial.ragdoll.kill();
        Ok(trial)
    };
    // The second difference of three heights, half a second apart.
    let heights: Vec<f32> =
        die_at(20.0)?.run(1.1)?.iter().map(|row| row.centre_of_mass.y).collect();
    let acceleration = (2.0 * heights[30] - heights[0] - heights[60]) / 0.25;

    let (mut trial, mut moving) = (die_at(0.0)?, 0);
    for tick in 1..=600 {
        trial.tick()?;
        if trial.ragdoll.bodies().iter().any(|body| body.velocity.length() > RESTING) {
            moving = tick;
        }
    }
    Ok(Corpse { acceleration, rests_after: (moving < 540).then_some(moving as f32 / 60.0) })
}
