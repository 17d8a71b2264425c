//! What a ragdoll is doing, and when that changes.

use anim_core::BonePose;
use serde::{Deserialize, Serialize};

use super::Ragdoll;
use super::memory::Activity;

/// A character that falls faster than this, in m/s, does not get up, however long it has been down.
const FALLING_SPEED: f32 = 1.0;

/// What a ragdoll is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RagdollState {
    /// It follows the animation, and flinches where it is hit.
    Normal,
    /// It gives way to a hit, and steps to catch itself.
    Stagger,
    /// It is limp, and will get up once it lies still.
    Ragdoll,
    /// It is rising where it fell.
    GettingUp,
    /// It is limp until it is revived.
    Dead,
}

impl RagdollState {
    /// As JSON spells it, such as `getting_up`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Stagger => "stagger",
            Self::Ragdoll => "ragdoll",
            Self::GettingUp => "getting_up",
            Self::Dead => "dead",
        }
    }

    /// Whether no muscle pulls.
    pub fn is_limp(self) -> bool {
        matches!(self, Self::Ragdoll | Self::Dead)
    }
}

impl Ragdoll {
    /// Goes limp, settles and gets up. The dead stay dead.
    pub fn knock_down(&mut self) {
        if self.memory.state != RagdollState::Dead {
            self.go_limp(RagdollState::Ragdoll);
        }
    }

    /// Goes limp and stays so.
    pub fn kill(&mut self) {
        if self.memory.state != RagdollState::Dead {
            self.go_limp(RagdollState::Dead);
        }
    }

    /// Lets a dead character get up.
    pub fn revive(&mut self) {
        if self.memory.state == RagdollState::Dead {
            self.go_limp(RagdollState::Ragdoll);
        }
    }

    fn go_limp(&mut self, state: RagdollState) {
        self.enter(state);
        self.memory.is_summoned = true;
    }

    pub(super) fn enter(&mut self, state: RagdollState) {
        (self.memory.state, self.memory.time, self.memory.still_time) = (state, 0.0, 0.0);
    }

    pub(super) fn advance_state(&mut self, dt: f32, animated: &BonePose) {
        if self.memory.activity != Activity::Simulated {
            return;
        }
        self.memory.time += dt;
        match self.memory.state {
            RagdollState::Normal => {}
            RagdollState::Stagger if self.has_caught_itself() => self.enter(RagdollState::Normal),
            RagdollState::Stagger => self.follow_pelvis(dt),
            RagdollState::Ragdoll | RagdollState::Dead => {
                self.memory.still_time =
                    if self.is_still() { self.memory.still_time + dt } else { 0.0 };
                if self.memory.state == RagdollState::Ragdoll && self.has_settled() {
                    self.enter(RagdollState::GettingUp);
                    self.begin_get_up(animated);
                }
            }
            RagdollState::GettingUp if self.is_up() => self.enter(RagdollState::Normal),
            RagdollState::GettingUp => {}
        }
    }

    fn is_still(&self) -> bool {
        let limit = self.memory.tuning.settle_speed * self.rig.size;
        self.rig.bodies().iter().zip(&self.memory.bodies).all(|(body, state)| {
            let rim = state.angular_velocity.length() * body.shape.half_extents().min_element();
            state.velocity.length() + rim <= limit
        })
    }

    fn has_settled(&self) -> bool {
        let memory = &self.memory;
        let is_falling = memory.bodies[0].velocity.y.abs() > FALLING_SPEED * self.rig.size;
        memory.still_time > memory.tuning.settle_time
            || (memory.time > memory.tuning.max_down_time && !is_falling)
    }
}
