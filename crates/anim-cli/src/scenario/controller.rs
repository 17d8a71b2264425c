//! Moves a scenario's character as a host's controller does.

use anim_core::{Result, ensure};
use anim_graph::RootMotion;
use anim_physics::RagdollState;
use glam::DVec3;

use super::Run;
use super::step::Step;
use crate::limits::MAX_COORDINATE;

/// What the last `move` and `turn` asked for.
#[derive(Clone, Copy, Default)]
pub struct Controller {
    /// In the world, in metres per second.
    velocity: DVec3,
    /// About +Y, in radians per second.
    turn: f64,
}

impl Run<'_> {
    pub(super) fn apply_controller(&mut self, step: &Step) -> Result<()> {
        let velocity = step.movement.unwrap_or(self.controller.velocity);
        let turn = step.turn.unwrap_or(self.controller.turn);
        for (field, rate) in [("move", velocity.abs().max_element()), ("turn", turn.abs())] {
            let is_within = rate <= f64::from(MAX_COORDINATE);
            ensure!(
                is_within,
                LimitExceeded,
                "{field}: it is past the limit of {MAX_COORDINATE:e}"
            );
        }
        self.controller = Controller { velocity, turn };
        Ok(())
    }

    /// Takes the character to where it is at the end of an update, at the height above the ground
    /// that it had. One that has fallen is physics's to move.
    pub(super) fn run_controller(&mut self, dt: f64) -> Result<()> {
        let Controller { velocity, turn } = self.controller;
        let stands = |state| matches!(state, RagdollState::Normal | RagdollState::Stagger);
        if (velocity, turn) == (DVec3::ZERO, 0.0)
            || self.ragdoll().is_some_and(|it| !stands(it.state()))
        {
            return Ok(());
        }
        let start = self.crowd.placement(self.id)?;
        let mut end = start.moved(RootMotion { yaw: turn * dt, ..RootMotion::NONE });
        end.position += velocity * dt;
        let height = |at: DVec3| f64::from(self.scenario.ground.height(at.x as f32));
        end.position.y += height(end.position) - height(start.position);
        self.crowd.set_placement(self.id, end).map_err(|e| e.at("move"))
    }
}
