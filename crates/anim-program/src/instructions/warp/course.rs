//! The velocity of a node's input over the ground, without the surge and sway within a step.

use anim_core::glam::{DVec2, Vec3Swizzles};
use bytemuck::{Pod, Zeroable};

use crate::playback::Twist;

/// In seconds.
const HALF_LIFE: f64 = 0.1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Course {
    has_started: f64,
    /// (x, z) per second, in forward play.
    pub velocity: DVec2,
}

anim_core::fields!(Course { has_started, velocity });

impl Course {
    /// Takes in the root motion of a step. Gives whether it is the first.
    pub fn follow(&mut self, motion: Twist, dt: f64) -> bool {
        let (now, is_first) = (motion.travel.xz() / dt, self.has_started == 0.0);
        if now.abs().element_sum() < 1e12 {
            let share = if is_first { 1.0 } else { eased_share(dt, HALF_LIFE) };
            (self.has_started, self.velocity) = (1.0, self.velocity.lerp(now, share));
        }
        is_first
    }

    /// How far it counts as moving, 0 to 1, on a rig of this size.
    pub fn movement(&self, size: f64) -> f64 {
        (self.velocity.length() / (0.1 * size).max(1e-12)).min(1.0)
    }
}

/// The share of a gap that closes in a step.
pub(super) fn eased_share(dt: f64, half_life: f64) -> f64 {
    if half_life > 0.0 { 1.0 - libm::exp2(-dt.abs() / half_life) } else { 1.0 }
}
