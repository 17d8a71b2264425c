//! Knock-downs and a corpse.

use std::sync::Arc;

use anim_core::{Clip, Result};
use anim_physics::{Facing, Impact, RagdollRig, RagdollState, TraceRow};
use glam::{Quat, Vec3};
use serde::Serialize;

use super::terrain::Terrain;
use super::trial::Trial;
use crate::console;

/// Seconds in which a character must be up.
const TIMEOUT: usize = 20;
/// Then every body must be within this many degrees of its target. Its place and each of its soles
/// must be within this many metres of the ground, on a human.
const UPRIGHT: f32 = 20.0;
const ON_THE_GROUND: f32 = 0.03;
/// A joint that is half a second later this many degrees past a limit is stuck.
const STUCK: f32 = 1.0;
/// A corpse rests once no body is faster than this again, in m/s.
const RESTING: f32 = 0.02;

#[derive(Default, Serialize)]
pub struct KnockDowns {
    pub ground: String,
    pub count: u32,
    pub face_up: u32,
    pub upright: u32,
    pub stuck: u32,
    /// The longest time from the hit to standing, in seconds.
    pub slowest: f32,
    /// The furthest that any joint goes in the world in one update, in metres: in the fall, and
    /// from then until half a second after it is up.
    pub longest_move_falling: f32,
    pub longest_move_rising: f32,
    /// The furthest that a sole is from the ground once it is up, in metres.
    pub worst_sole: f32,
}

#[derive(Serialize)]
pub struct Corpse {
    /// Of its centre of mass in a fall, in m/s².
    pub acceleration: f32,
    /// Seconds from its death on its feet; none if it still moves after ten.
    pub rests_after: Option<f32>,
}

/// Each has a seed of its own, which picks the moment, the heading, the body, and a level impulse
/// of up to 2.5 N·s for each kg of a human, and in proportion to its speeds for another size.
pub fn knock_downs(
    rig: &Arc<RagdollRig>,
    idle: &Clip,
    terrain: Terrain,
    seeds: std::ops::Range<u32>,
) -> Result<KnockDowns> {
    let (count, size) = (seeds.len(), rig.size());
    let mut tally =
        KnockDowns { ground: terrain.name(), count: count as u32, ..Default::default() };
    let feet: Vec<_> =
        rig.definition().feet.iter().map(|name| rig.find_body(name)).collect::<Result<_>>()?;
    for seed in console::progress("Falling", count).wrap_iter(seeds) {
        let (mut trial, mut random) =
            (Trial::on(terrain, rig, idle, 60.0)?, fastrand::Rng::with_seed(seed.into()));
        let mut turn = || Quat::from_rotation_y(std::f32::consts::TAU * random.f32());
        let (heading, direction) = (turn(), turn() * Vec3::Z);
        // Clear of the ground under either foot, since nothing here places them.
        trial.place.translation.y = terrain.height(0.4 * size, size);
        trial.place.rotation = heading;
        trial.run(0.1 + 0.4 * random.f32())?;
        let impulse = direction * 2.5 * rig.mass() * size.sqrt() * random.f32();
        trial.ragdoll.knock_down();
        trial.hit(random.u32(..rig.bodies().len() as u32) as usize, impulse, Impact::SHOVE)?;

        let mut joints = trial.joints()?;
        let mut tick = |trial: &mut Trial| -> Result<TraceRow> {
            let row = trial.tick()?;
            let before = std::mem::replace(&mut joints, trial.joints()?);
            let longest = match row.state.is_limp() {
                true => &mut tally.longest_move_falling,
                false => &mut tally.longest_move_rising,
            };
            *longest =
                before.iter().zip(&joints).fold(*longest, |most, (a, b)| most.max(a.distance(*b)));
            Ok(row)
        };
        let (mut row, mut ticks) = (tick(&mut trial)?, 1);
        while row.state != RagdollState::Normal
            && (ticks as f32) < (TIMEOUT * 60) as f32 * size.max(1.0).sqrt()
        {
            (row, ticks) = (tick(&mut trial)?, ticks + 1);
        }
        let soles = feet.iter().map(|&foot| trial.clearance(foot, size).abs()).fold(0.0, f32::max);
        let at = trial.place.translation;
        let is_upright = row.state == RagdollState::Normal
            && row.bodies.iter().all(|body| body.error.to_degrees() < UPRIGHT)
            && soles.max((at.y - terrain.height(at.x, size)).abs()) < ON_THE_GROUND * size;
        for _ in 0..30 {
            row = tick(&mut trial)?;
        }
        tally.face_up += u32::from(trial.ragdoll.facing() == Facing::Up);
        tally.upright += u32::from(is_upright);
        tally.stuck +=
            u32::from(row.bodies.iter().any(|body| body.past_limit.to_degrees() > STUCK));
        tally.slowest = tally.slowest.max(ticks as f32 / 60.0);
        tally.worst_sole = tally.worst_sole.max(soles);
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
    let heights: Vec<f32> = die_at(20.0 * rig.size().max(1.0))?
        .run(1.1)?
        .iter()
        .map(|row| row.centre_of_mass.y)
        .collect();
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
