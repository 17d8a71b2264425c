//! What a hit does: an impulse, a loss of strength, and perhaps a stagger or a fall.

use anim_core::Result;
use glam::Vec3;

use super::data::{Lod, PendingImpulse};
use super::ground::Footing;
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
        let pending = &mut self.data.impulses[body];
        pending.impulse += hit.impulse;
        if let Some(point) = hit.point {
            pending.off_centre += hit.impulse;
            pending.moment += point.cross(hit.impulse);
        }
        self.data.needs_bodies = true;
        if self.data.state.is_limp() {
            self.enter(self.data.state);
        } else {
            let damage = self.add_fatigue_and_pain(&hit.impact);
            self.weaken(body, damage, &hit.impact);
            self.react(damage, hit);
        }
        Ok(())
    }

    /// Adds to fatigue and pain, and gives the weakening with the streak's bonus.
    fn add_fatigue_and_pain(&mut self, impact: &Impact) -> f32 {
        let (condition, tuning) = (&mut self.data.condition, &self.data.tuning);
        let is_streak = condition.since_hit < tuning.streak_time;
        condition.streak = if is_streak { condition.streak + 1.0 } else { 0.0 };
        condition.since_hit = 0.0;
        let damage = impact.weakening * (1.0 + STREAK_BONUS * condition.streak);
        condition.fatigue = (condition.fatigue + tuning.fatigue_gain * impact.weakening).min(1.0);
        condition.pain = (condition.pain + tuning.pain_gain * damage).min(1.0);
        damage
    }

    fn weaken(&mut self, struck: usize, damage: f32, impact: &Impact) {
        let bodies = self.rig.bodies();
        if damage == 0.0 || bodies[struck].min_strength == 1.0 {
            return;
        }
        for (index, (body, muscle)) in bodies.iter().zip(&mut self.data.muscles).enumerate() {
            let joints = self.rig.distance(struck, index);
            if joints <= impact.spread {
                let loss = damage * (1.0 - joints as f32 / (impact.spread as f32 + 1.0));
                let left = muscle.health * (1.0 - loss);
                muscle.health = if left > body.min_strength { left } else { body.min_strength };
                muscle.recovery = impact.recovery;
            }
        }
    }

    fn react(&mut self, damage: f32, hit: &Hit) {
        let (state, tuning, pain) = (self.data.state, self.data.tuning, self.pain());
        let velocity = self.push_velocity();
        let push = velocity.length() / self.pendulum_rate(self.standing_height()) / self.rig.size;
        let odds = if state == RagdollState::Stagger { OFF_BALANCE } else { 1.0 };
        let falls = self.roll() < hit.impact.knock_down_chance * odds
            || (damage > 0.0 && pain >= tuning.fall_pain)
            || push > tuning.fall_distance
            || (state == RagdollState::GettingUp && damage >= INTERRUPTION);
        let staggers = push > tuning.stagger_distance
            || (damage > 0.0
                && (pain >= tuning.stagger_pain || self.weakness() > tuning.stagger_weakness));

        if falls && tuning.can_fall {
            self.knock_down();
        } else if (falls || staggers) && state != RagdollState::GettingUp {
            if state == RagdollState::Normal && !self.is_catching_up() {
                let floor = self.data.place.position.with_y(self.floor());
                self.data.footings.fill(Footing::at(floor));
                self.data.ground = None;
            }
            self.enter(RagdollState::Stagger);
        } else {
            return;
        }
        // A bullet cannot move a body, but a body that is hit throws itself.
        let missing = tuning.stumble_speed * self.rig.size - velocity.length();
        if missing > 0.0 && damage > 0.0 {
            let stumble = horizontal(hit.impulse).normalize_or_zero() * missing * self.rig.mass();
            self.data.impulses[0].impulse += stumble * 0.5;
            self.data.impulses[self.rig.chest].impulse += stumble * 0.5;
        }
    }

    /// The level velocity that hits have given the whole body, and that it has not yet caught.
    fn push_velocity(&self) -> Vec3 {
        let data = &self.data;
        let pending =
            data.impulses.iter().map(|pending| pending.impulse).sum::<Vec3>() / self.rig.mass();
        let is_moving = data.state == RagdollState::Stagger && data.lod == Lod::Simulated;
        horizontal(if is_moving { pending + self.slip() } else { pending })
    }

    fn roll(&mut self) -> f32 {
        let mut random = fastrand::Rng::with_seed(self.data.random);
        let roll = random.u32(..1 << 24) as f32 / (1 << 24) as f32;
        self.data.random = random.get_seed();
        roll
    }

    pub(super) fn command_impulses(&mut self) {
        let data = &mut self.data;
        // Children first: what a light body cannot take without tearing loose goes to its parent.
        for (index, body) in self.rig.bodies().iter().enumerate().rev() {
            let PendingImpulse { impulse, off_centre, moment } =
                std::mem::take(&mut data.impulses[index]);
            if impulse == Vec3::ZERO && off_centre == Vec3::ZERO {
                continue;
            }
            let taken =
                impulse.clamp_length_max(body.mass * data.tuning.max_hit_speed * self.rig.size);
            if let Some(parent) = body.parent {
                data.impulses[parent].impulse += impulse - taken;
            }
            let spin = moment - body.centre(&data.bodies[index].frame).cross(off_centre);
            let command = &mut self.commands.bodies[index];
            command.impulse = taken;
            command.angular_impulse =
                spin.clamp_length_max(taken.length() * body.shape.half_extents().length());
        }
    }
}
