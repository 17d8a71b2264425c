//! The feet of a character that staggers or gathers speed. One that stood steps to catch itself,
//! and one that was under way keeps its gait.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::{Ragdoll, RagdollState, ease, limb, toward};
use crate::Frame;
use crate::frame::horizontal;
use crate::limits::MAX_LIMBS;
use crate::stored::declared;

/// Lengths in metres on a human. A foot this close to where it belongs stays put.
const HOME: f32 = 0.04;
/// While the capture point is over the feet, one must be this far off to be worth a hasty step.
const STRAY: f32 = 0.15;
/// The furthest that a foot lands ahead of its animated place.
const MAX_LEAD: f32 = 0.35;
/// The pelvis sinks this much to brace, and at most this much to keep the feet down.
const CROUCH: f32 = 0.04;
const MAX_CROUCH: f32 = 0.25;
/// How fast it sinks, in m/s.
const CROUCH_SPEED: f32 = 0.7;
/// Seconds: the shortest stagger, and the time in which the feet go back to the animation.
const SHORTEST: f32 = 0.4;
const RELEASE_TIME: f32 = 0.25;
/// A character that has stopped has the time of this many steps to bring its feet home.
const LAST_STEPS: f32 = 2.0;

pub(super) type Feet = ArrayVec<Frame, MAX_LIMBS>;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stance {
    /// How much the feet are held apart from the animation, in 0..=1.
    pub weight: f32,
    /// How far the pelvis is lowered at full weight, in metres.
    pub crouch: f32,
    pub swing: Option<Swing>,
    /// Every foot stands where the animation has it.
    pub is_home: bool,
    pub steps: u32,
}

declared!(Stance { weight, crouch, swing, is_home, steps });

/// The leg in the air, and the share of its step that is done.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Swing {
    pub leg: u32,
    pub done: f32,
}

declared!(Swing { leg, done });

impl Ragdoll {
    /// The recovery steps that it has taken since it was made.
    pub fn steps_taken(&self) -> u32 {
        self.data.stance.steps
    }

    pub(super) fn has_caught_itself(&self) -> bool {
        let (stance, time) = (&self.data.stance, self.data.time);
        let is_placed = stance.is_home || stance.weight == 0.0;
        let is_steady = self.has_matched_travel() && is_placed && time > SHORTEST;
        stance.swing.is_none() && (is_steady || self.is_overdue())
    }

    /// Under a clip that walks on the spot, the feet never stand where the animation has them.
    fn is_overdue(&self) -> bool {
        let (data, tuning) = (&self.data, &self.data.tuning);
        data.time > tuning.stagger_time || data.still_time > LAST_STEPS * tuning.step_time
    }

    /// A gait can take up a push that is slower than itself.
    fn needs_steps(&self) -> bool {
        !self.is_in_gait() || self.slip().length() > self.data.travel.velocity.length()
    }

    pub(super) fn aim_steps(&mut self, dt: f32) {
        let is_staggering = self.data.state == RagdollState::Stagger;
        let is_slipping = is_staggering || self.is_catching_up();
        if self.data.state.is_down() || !(is_slipping || self.data.stance.weight > 0.0) {
            return;
        }
        self.follow_ground(dt);
        let gait_foot = |leg: usize| {
            if !(is_slipping && self.is_in_gait()) {
                return self.data.targets[self.rig.legs[leg].end].frame;
            }
            let foot = self.warp_stride(leg, self.slip());
            self.stand_on_ground(leg, &foot).mix(&foot, self.pace())
        };
        let mut feet: Feet = (0..self.rig.legs.len()).map(gait_foot).collect();

        if is_staggering && (self.needs_steps() || self.data.stance.swing.is_some()) {
            // From wherever the last release had got to.
            let held = ease(0.0, 1.0, std::mem::replace(&mut self.data.stance.weight, 1.0));
            for (planted, foot) in self.data.planted.iter_mut().zip(&feet) {
                *planted = foot.mix(planted, held);
            }
            self.advance_step(dt);
        } else {
            let stance = &mut self.data.stance;
            (stance.weight, stance.swing) = (toward(stance.weight, 0.0, dt / RELEASE_TIME), None);
        }
        let weight = ease(0.0, 1.0, self.data.stance.weight);
        for (leg, foot) in feet.iter_mut().enumerate() {
            *foot = foot.mix(&self.stepping_foot(leg), weight);
        }
        self.crouch_to_reach(&feet, if is_staggering { CROUCH } else { 0.0 }, dt);
        let drop = Vec3::Y * self.data.stance.crouch * weight;
        self.data.targets.iter_mut().for_each(|target| target.frame.position -= drop);
        for (leg, foot) in self.rig.legs.iter().zip(feet) {
            limb::reach(leg, &mut self.data.targets, foot);
        }
        if weight == 0.0 {
            self.data.stance.crouch = 0.0;
        }
    }

    /// Where a foot should land: where it would stand, led towards the capture point.
    fn landing(&self, leg: usize) -> Frame {
        let mut home = self.warp_stride(leg, -self.data.travel.velocity);
        let lead = horizontal(self.centre_velocity()) / self.pendulum_rate(self.standing_height());
        home.position += lead.clamp_length_max(MAX_LEAD * self.rig.size);
        home
    }

    fn advance_step(&mut self, dt: f32) {
        if let Some(Swing { leg, done }) = self.data.stance.swing {
            let (done, index) = (done + dt / self.data.tuning.step_time, leg as usize);
            if done < 1.0 {
                self.data.stance.swing = Some(Swing { leg, done });
                return;
            }
            self.data.planted[index] = self.stand_on_ground(index, &self.landing(index));
        }
        let distances = (0..self.rig.legs.len()).map(|leg| {
            let way = self.landing(leg).position - self.data.planted[leg].position;
            (horizontal(way).length() / self.rig.size, leg as u32)
        });
        let (distance, leg) = distances.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let is_tipping = self.balance().margin.is_none_or(|margin| margin < 0.0);
        let must_step =
            distance > if is_tipping || self.has_matched_travel() { HOME } else { STRAY };
        let may_step = self.needs_steps() && !self.is_overdue();
        let stance = &mut self.data.stance;
        stance.is_home = distance <= HOME;
        stance.swing = (must_step && may_step).then_some(Swing { leg, done: 0.0 });
        stance.steps = stance.steps.wrapping_add(stance.swing.is_some().into());
    }

    fn stepping_foot(&self, leg: usize) -> Frame {
        let planted = self.data.planted[leg];
        let swing = self.data.stance.swing.filter(|swing| swing.leg as usize == leg);
        let Some(Swing { done, .. }) = swing else { return planted };
        let over = planted.mix(&self.landing(leg), ease(0.0, 1.0, done));
        let mut foot = over.mix(&self.stand_on_ground(leg, &over), ease(0.0, 0.5, done));
        let lift = self.data.tuning.step_height * self.rig.size;
        foot.position.y += lift * libm::sinf(std::f32::consts::PI * done);
        foot
    }

    /// Moves the crouch towards what the targets' legs need to reach these feet, or to `least`.
    pub(super) fn crouch_to_reach(&mut self, feet: &[Frame], least: f32, dt: f32) {
        let (data, size) = (&mut self.data, self.rig.size);
        let needs = self.rig.legs.iter().zip(feet).map(|(leg, foot)| {
            let span = data.targets[leg.upper].frame.position - foot.position;
            let room = 0.98 * leg.length * leg.length - horizontal(span).length_squared();
            span.y - room.max(0.0).sqrt()
        });
        let wanted = needs.fold(least * size, f32::max).min(MAX_CROUCH * size);
        data.stance.crouch = toward(data.stance.crouch, wanted, CROUCH_SPEED * size * dt);
    }
}
