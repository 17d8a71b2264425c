//! A stagger: the character follows its pelvis, and its feet step under it.

use anim_core::rotation;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Ragdoll, RagdollState, ease, limb, toward};
use crate::Frame;
use crate::frame::horizontal;

/// Lengths in metres on a human. A foot this close to where it belongs stays put.
const HOME: f32 = 0.04;
/// While the capture point is over the feet, one must be this far off to be worth a hasty step.
const STRAY: f32 = 0.15;
/// The furthest that a foot lands ahead of its animated place.
const MAX_LEAD: f32 = 0.35;
/// The pelvis sinks this much to brace, and at most this much to keep the feet down.
const CROUCH: f32 = 0.04;
const MAX_CROUCH: f32 = 0.2;
/// In m/s: how fast it sinks, and the speed below which the character has stopped.
const CROUCH_SPEED: f32 = 0.7;
const STOPPED: f32 = 0.12;
/// Seconds: the shortest stagger, and the time in which the feet go back to the animation.
const SHORTEST: f32 = 0.4;
const RELEASE_TIME: f32 = 0.25;
/// A character that has stopped has the time of this many steps to bring its feet home.
const LAST_STEPS: f32 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Stance {
    /// How much the feet are held apart from the animation, in 0..=1.
    weight: f32,
    crouch: f32,
    /// By leg: where its foot stands, or stood when its step began.
    planted: Vec<Frame>,
    /// The leg in the air, and the share of its step that is done.
    swing: Option<(usize, f32)>,
    /// Every foot stands where the animation has it.
    is_home: bool,
    steps: u32,
}

impl Stance {
    pub fn new(legs: usize) -> Self {
        let planted = vec![Frame::IDENTITY; legs];
        Self { weight: 0.0, crouch: 0.0, planted, swing: None, is_home: true, steps: 0 }
    }

    pub fn fits(&self, legs: usize) -> bool {
        self.planted.len() == legs && self.swing.is_none_or(|(leg, _)| leg < legs)
    }

    pub fn carry(&mut self, jump: &Frame) {
        self.planted.iter_mut().for_each(|foot| *foot = *jump * *foot);
    }
}

impl Ragdoll {
    /// The recovery steps that it has taken since it was made.
    pub fn steps_taken(&self) -> u32 {
        self.memory.stance.steps
    }

    /// Moves the character by as much as its pelvis was pushed off the last target.
    pub(super) fn follow_pelvis(&mut self, dt: f32) {
        if self.has_stopped() {
            self.memory.still_time += dt;
        }
        let memory = &mut self.memory;
        let shift = horizontal(memory.bodies[0].frame.position - memory.targets[0].frame.position);
        memory.place.position += shift;
    }

    pub(super) fn has_caught_itself(&self) -> bool {
        let (stance, time) = (&self.memory.stance, self.memory.time);
        let is_steady = self.has_stopped() && stance.is_home && time > SHORTEST;
        stance.swing.is_none() && (is_steady || self.is_overdue())
    }

    /// Under a clip that walks, the feet never stand where the animation has them.
    fn is_overdue(&self) -> bool {
        let (memory, tuning) = (&self.memory, &self.memory.tuning);
        memory.time > tuning.stagger_time || memory.still_time > LAST_STEPS * tuning.step_time
    }

    fn has_stopped(&self) -> bool {
        horizontal(self.centre_velocity()).length() < STOPPED * self.rig.size
    }

    pub(super) fn aim_steps(&mut self, dt: f32) {
        let memory = &mut self.memory;
        let stance = &mut memory.stance;
        if memory.state == RagdollState::Stagger {
            // From wherever the last release had got to.
            for (planted, leg) in stance.planted.iter_mut().zip(&self.rig.legs) {
                *planted =
                    mix(&memory.targets[leg.end].frame, planted, ease(0.0, 1.0, stance.weight));
            }
            stance.weight = 1.0;
            self.advance_step(dt);
        } else {
            stance.weight = toward(stance.weight, 0.0, dt / RELEASE_TIME);
            stance.swing = None;
        }
        if self.memory.stance.weight == 0.0 {
            self.memory.stance.crouch = 0.0;
            return;
        }
        let goals: arrayvec::ArrayVec<Frame, { crate::limits::MAX_LIMBS }> =
            (0..self.rig.legs.len()).map(|leg| self.foot_goal(leg)).collect();
        self.crouch_to_reach(&goals, dt);
        for (leg, goal) in self.rig.legs.iter().zip(goals) {
            limb::reach(leg, &mut self.memory.targets, goal);
        }
    }

    /// Where a foot should land: its animated place, led towards the capture point.
    fn landing(&self, leg: usize) -> Frame {
        let home = self.memory.targets[self.rig.legs[leg].end].frame;
        let lead = horizontal(self.centre_velocity()) / self.pendulum_rate(self.standing_height());
        Frame::new(home.position + lead.clamp_length_max(MAX_LEAD * self.rig.size), home.rotation)
    }

    fn advance_step(&mut self, dt: f32) {
        if let Some((leg, done)) = self.memory.stance.swing {
            let done = done + dt / self.memory.tuning.step_time;
            if done < 1.0 {
                self.memory.stance.swing = Some((leg, done));
                return;
            }
            self.memory.stance.planted[leg] = self.landing(leg);
        }
        let distances = (0..self.rig.legs.len()).map(|leg| {
            let way = self.landing(leg).position - self.memory.stance.planted[leg].position;
            (horizontal(way).length() / self.rig.size, leg)
        });
        let (distance, leg) = distances.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let is_tipping = self.balance().margin.is_none_or(|margin| margin < 0.0);
        let must_step = distance > if is_tipping || self.has_stopped() { HOME } else { STRAY };
        let is_overdue = self.is_overdue();
        let stance = &mut self.memory.stance;
        stance.is_home = distance <= HOME;
        stance.swing = (must_step && !is_overdue).then_some((leg, 0.0));
        stance.steps = stance.steps.wrapping_add(stance.swing.is_some().into());
    }

    fn foot_goal(&self, leg: usize) -> Frame {
        let stance = &self.memory.stance;
        let mut goal = stance.planted[leg];
        if let Some((_, done)) = stance.swing.filter(|&(swinging, _)| swinging == leg) {
            goal = mix(&goal, &self.landing(leg), ease(0.0, 1.0, done));
            let lift = self.memory.tuning.step_height * self.rig.size;
            goal.position.y += lift * libm::sinf(std::f32::consts::PI * done);
        }
        mix(
            &self.memory.targets[self.rig.legs[leg].end].frame,
            &goal,
            ease(0.0, 1.0, stance.weight),
        )
    }

    fn crouch_to_reach(&mut self, goals: &[Frame], dt: f32) {
        let (memory, size) = (&mut self.memory, self.rig.size);
        let needs = self.rig.legs.iter().zip(goals).map(|(leg, goal)| {
            let span = memory.targets[leg.upper].frame.position - goal.position;
            let room = 0.96 * leg.length * leg.length - horizontal(span).length_squared();
            span.y - room.max(0.0).sqrt()
        });
        let wanted = needs.fold(CROUCH * size, f32::max).min(MAX_CROUCH * size);
        let stance = &mut memory.stance;
        stance.crouch = toward(stance.crouch, wanted, CROUCH_SPEED * size * dt);
        let drop = Vec3::Y * stance.crouch * ease(0.0, 1.0, stance.weight);
        memory.targets.iter_mut().for_each(|target| target.frame.position -= drop);
    }
}

pub(super) fn mix(from: &Frame, to: &Frame, share: f32) -> Frame {
    Frame::new(
        from.position.lerp(to.position, share),
        rotation::nlerp(from.rotation, to.rotation, share),
    )
}
