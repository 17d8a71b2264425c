//! How strong each muscle is. Hits, fatigue, the state and the host each have their say, and one
//! function turns them into the strength that commands use.

use anim_core::{Result, ensure};

use super::{Ragdoll, RagdollState, ease, toward};
use crate::stored::declared;

/// Legs keep this much in a stagger, to take its steps.
const STEPPING_STRENGTH: f32 = 0.8;
/// Seconds over which strength returns at the start of a get-up, and after a stagger.
const RECOVERY_TIME: f32 = 0.4;
/// Seconds after a hit before a character counts as recovered.
const SHORTEST_REACTION: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Muscle {
    /// What hits have left of it, in 0..=1.
    pub health: f32,
    /// Health regained per second.
    pub recovery: f32,
    /// The host's factor.
    pub scale: f32,
    /// The result. Only [`Ragdoll::write_strength`] sets it.
    pub strength: f32,
}

declared!(Muscle { health, recovery, scale, strength });

impl Muscle {
    pub const FRESH: Self = Self { health: 1.0, recovery: 1.0, scale: 1.0, strength: 1.0 };
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Condition {
    pub fatigue: f32,
    pub pain: f32,
    /// Hits in quick succession before the last one.
    pub streak: f32,
    /// In seconds.
    pub since_hit: f32,
    /// How much a stagger holds strength down, in 0..=1.
    pub stun: f32,
}

declared!(Condition { fatigue, pain, streak, since_hit, stun });

impl Default for Condition {
    fn default() -> Self {
        Self { fatigue: 0.0, pain: 0.0, streak: 0.0, since_hit: f32::MAX, stun: 0.0 }
    }
}

impl Ragdoll {
    /// Each body's strength on the last tick, in 0..=1.
    pub fn strengths(&self) -> impl ExactSizeIterator<Item = f32> + '_ {
        self.data.muscles.iter().map(|muscle| muscle.strength)
    }

    /// Multiplies one body's strength from now on, as for a wounded arm. At 0 it hangs limp.
    pub fn set_strength_scale(&mut self, body: usize, scale: f32) -> Result<()> {
        let count = self.data.muscles.len();
        ensure!(body < count, NotFound, "no body #{body} in a ragdoll of {count}");
        ensure!((0.0..=1.0).contains(&scale), InvalidArgument, "strength {scale} is outside 0..=1");
        self.data.muscles[body].scale = scale;
        self.data.needs_bodies |= scale < 1.0;
        Ok(())
    }

    /// In 0..=1. It builds with each hit, fades slowly, and at 1 halves all strength.
    pub fn fatigue(&self) -> f32 {
        self.data.condition.fatigue
    }

    /// In 0..=1. It builds with each hit, until one staggers or fells the character.
    pub fn pain(&self) -> f32 {
        self.data.condition.pain
    }

    pub(super) fn recover(&mut self, dt: f32) {
        let data = &mut self.data;
        let (condition, tuning) = (&mut data.condition, &data.tuning);
        condition.since_hit += dt;
        let is_stunned = data.state == RagdollState::Stagger;
        condition.stun =
            if is_stunned { 1.0 } else { toward(condition.stun, 0.0, dt / RECOVERY_TIME) };
        if data.state.is_limp() {
            return;
        }
        condition.fatigue = toward(condition.fatigue, 0.0, tuning.fatigue_decay * dt);
        condition.pain = toward(condition.pain, 0.0, tuning.pain_decay * dt);
        for muscle in &mut data.muscles {
            muscle.health = toward(muscle.health, 1.0, muscle.recovery * dt);
        }
    }

    pub(super) fn write_strength(&mut self) {
        let data = &mut self.data;
        let Condition { fatigue, stun, .. } = data.condition;
        let effort = match data.state {
            RagdollState::Ragdoll | RagdollState::Dead => 0.0,
            RagdollState::GettingUp => ease(0.0, RECOVERY_TIME, data.time),
            RagdollState::Normal | RagdollState::Stagger => 1.0,
        };
        for (index, muscle) in data.muscles.iter_mut().enumerate() {
            let mut health = muscle.health;
            if stun > 0.0 {
                let staggering = if self.rig.is_leg(index) {
                    health.max(STEPPING_STRENGTH)
                } else {
                    health.min(data.tuning.stagger_strength)
                };
                health += (staggering - health) * stun;
            }
            muscle.strength = health * effort * (1.0 - 0.5 * fatigue) * muscle.scale;
        }
    }

    /// The share of their strength that the bodies have lost to hits, by mass.
    pub(super) fn weakness(&self) -> f32 {
        let muscles = self.rig.bodies().iter().zip(&self.data.muscles);
        muscles.map(|(body, muscle)| body.mass * (1.0 - muscle.health)).sum::<f32>()
            / self.rig.mass()
    }

    /// Whether physics has nothing left to add to the animation.
    pub(super) fn has_recovered(&self) -> bool {
        let data = &self.data;
        data.state == RagdollState::Normal
            && data.condition.since_hit > SHORTEST_REACTION
            && data.condition.stun == 0.0
            && !self.is_catching_up()
            && data.gait.upper_damping == 0.0
            && data.muscles.iter().all(|muscle| muscle.health > 0.8 && muscle.scale == 1.0)
    }
}
