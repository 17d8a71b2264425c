//! An arm that reaches for things.

use std::sync::Arc;

use anim_core::{BonePose, Limb, Result, Skeleton};

use crate::{EasedTarget, Easing, Outcome, Target, TwoBone};

/// Two-bone IK behind an eased target and weight.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reach {
    /// Solves for the eased target.
    pub arm: TwoBone,
    /// How quickly the hand follows and lets go.
    pub easing: Easing,
}

impl Reach {
    /// The share of its length that an arm stretches to by default, so that the elbow never locks.
    pub const DEFAULT_REACH: f32 = 0.95;

    /// A reach with the default easing.
    pub fn new(skeleton: &Arc<Skeleton>, arm: Limb) -> Result<Self> {
        let arm = TwoBone::new(skeleton, arm)?.with_max_reach(Self::DEFAULT_REACH)?;
        Ok(Self { arm, easing: Easing::default() })
    }

    /// Advances `state` by `dt` seconds and solves in place. Give a weight of 0 to let go.
    pub fn solve(
        &self,
        pose: &mut BonePose,
        state: &mut EasedTarget,
        target: Target,
        dt: f32,
    ) -> Result<Outcome> {
        let mut next = *state;
        let eased = self.easing.advance(&mut next, target, dt)?;
        let reached = self.arm.solve(pose, eased)?.reached;
        *state = next;
        let lag = eased.position.distance(target.position);
        Ok(Outcome { reached: reached && lag <= 1e-3 * self.arm.rest_length() })
    }
}
