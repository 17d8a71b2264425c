//! What a hit does: an impulse, a loss of strength, and perhaps a stagger or a fall.

use anim_core::Result;
use glam::Vec3;

use super::memory::{Activity, Blow};
use super::{Ragdoll, RagdollState};
use crate::frame::horizontal;
use crate::{Hit, Impact};

/// What each hit of a streak adds to the weakening of the next.
const STREAK_BONUS: f32 = 0.3;
/// A character that is getting up falls again at this much weakening.
const INTERRUPTION: f32 = 0.5;
/// A staggering character is this much likelier to be knocked down.
const OFF_BALANCE: f32 = 1.5;

impl Ragdoll {
    /// Takes a hit. The state changes at once, and the impulse goes out with the next commands.
    pub fn hit(&mut self, hit: &Hit) -> Result<()> {
        hit.check()?;
        let body = self.rig.carrier(hit.joint)?;
        let blow = &mut self.memory.blows[body];
        blow.impulse += hit.impulse;
        if let Some(point) = hit.point {
            blow.pointed += hit.impulse;
            blow.moment += point.cross(hit.impulse);
        }
        self.memory.is_summoned = true;
        if self.memory.state.is_limp() {
            self.enter(self.memory.state);
        } else {
            let harm = self.suffer(&hit.impact);
            self.weaken(body, harm, &hit.impact);
            self.react(harm, hit);
        }
        Ok(())
    }

    /// Adds to fatigue and pain, and gives the weakening with the streak's bonus.
    fn suffer(&mut self, impact: &Impact) -> f32 {
        let (condition, tuning) = (&mut self.memory.condition, &self.memory.tuning);
        let is_streak = condition.since_hit < tuning.streak_time;
        condition.streak = if is_streak { condition.streak + 1.0 } else { 0.0 };
        condition.since_hit = 0.0;
        let harm = impact.weakening * (1.0 + STREAK_BONUS * condition.streak);
        condition.fatigue = (condition.fatigue + tuning.fatigue_gain * impact.weakening).min(1.0);
        condition.pain = (condition.pain + tuning.pain_gain * harm).min(1.0);
        harm
    }

    fn weaken(&mut self, struck: usize, harm: f32, impact: &Impact) {
        let bodies = self.rig.bodies();
        if harm == 0.0 || bodies[struck].min_strength == 1.0 {
            return;
        }
        for (index, (body, muscle)) in bodies.iter().zip(&mut self.memory.muscles).enumerate() {
            let joints = self.rig.distance(struck, index);
            if joints <= impact.spread {
                let loss = harm * (1.0 - joints as f32 / (impact.spread as f32 + 1.0));
                let left = muscle.vigour * (1.0 - loss);
                muscle.vigour = if left > body.min_strength { left } else { body.min_strength };
                muscle.recovery = impact.recovery;
            }
        }
    }

    fn react(&mut self, harm: f32, hit: &Hit) {
        let (state, tuning, pain) = (self.memory.state, self.memory.tuning, self.pain());
        let velocity = self.upset_velocity();
        let upset = velocity.length() / self.pendulum_rate(self.standing_height()) / self.rig.size;
        let odds = if state == RagdollState::Stagger { OFF_BALANCE } else { 1.0 };
        let falls = self.roll() < hit.impact.knock_down_chance * odds
            || (harm > 0.0 && pain >= tuning.fall_pain)
            || upset > tuning.fall_distance
            || (state == RagdollState::GettingUp && harm >= INTERRUPTION);
        let staggers = upset > tuning.stagger_distance
            || (harm > 0.0
                && (pain >= tuning.stagger_pain || self.weakness() > tuning.stagger_weakness));

        if falls && tuning.can_fall {
            self.knock_down();
        } else if (falls || staggers) && state != RagdollState::GettingUp {
            self.enter(RagdollState::Stagger);
        } else {
            return;
        }
        // A bullet cannot move a body, but a body that is hit throws itself.
        let missing = tuning.stumble_speed * self.rig.size - velocity.length();
        if missing > 0.0 && harm > 0.0 {
            let stumble = horizontal(hit.impulse).normalize_or_zero() * missing * self.rig.mass();
            self.memory.blows[0].impulse += stumble * 0.5;
            self.memory.blows[self.rig.chest].impulse += stumble * 0.5;
        }
    }

    /// The level velocity that hits have given the whole body, and that it has not yet caught.
    fn upset_velocity(&self) -> Vec3 {
        let memory = &self.memory;
        let pending = memory.blows.iter().map(|blow| blow.impulse).sum::<Vec3>() / self.rig.mass();
        let is_moving =
            memory.state == RagdollState::Stagger && memory.activity == Activity::Simulated;
        horizontal(if is_moving { pending + self.centre_velocity() } else { pending })
    }

    fn roll(&mut self) -> f32 {
        let mut random = fastrand::Rng::with_seed(self.memory.random);
        let roll = random.u32(..1 << 24) as f32 / (1 << 24) as f32;
        self.memory.random = random.get_seed();
        roll
    }

    pub(super) fn command_blows(&mut self) {
        let memory = &mut self.memory;
        // Children first: what a light body cannot take without tearing loose goes to its parent.
        for (index, body) in self.rig.bodies().iter().enumerate().rev() {
            let Blow { impulse, pointed, moment } = std::mem::take(&mut memory.blows[index]);
            if impulse == Vec3::ZERO && pointed == Vec3::ZERO {
                continue;
            }
            let taken =
                impulse.clamp_length_max(body.mass * memory.tuning.max_hit_speed * self.rig.size);
            if let Some(parent) = body.parent {
                memory.blows[parent].impulse += impulse - taken;
            }
            let spin = moment - body.centre(&memory.bodies[index].frame).cross(pointed);
            let command = &mut self.commands.bodies[index];
            command.impulse = taken;
            command.angular_impulse =
                spin.clamp_length_max(taken.length() * body.shape.half_extents().length());
        }
    }
}
