//! Inertialization: the offset at a switch decays as a critically damped spring.

use std::f64::consts::LN_2;

use bytemuck::{Pod, Zeroable};

use crate::playback::Twist;

/// Spring rate times seconds at which an offset counts as gone: 8e-5 of it is left.
const GONE: f64 = 12.0;

/// The spring is solved from the switch, so its buffer is only read, and steps do not matter.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Inertia {
    /// 0 if there are no offsets.
    pub half_life: f64,
    elapsed: f64,
    /// The root's velocity at the switch.
    velocity: Twist,
}

impl Inertia {
    pub fn new(half_life: f64, velocity: Twist) -> Self {
        Self { half_life: half_life.max(1e-5), elapsed: 0.0, velocity }
    }

    /// Moves on by `dt`, and blends the root's old velocity into `motion`. Gives the factors of the
    /// offsets and of their velocities, while any are left.
    #[inline]
    pub fn advance(&mut self, dt: f64, motion: Option<&mut Twist>) -> Option<[f32; 2]> {
        if self.half_life <= 0.0 {
            return None;
        }
        let (before, rate) = (self.elapsed, 2.0 * LN_2 / self.half_life);
        self.elapsed += dt.abs();
        let root = libm::exp(-0.5 * rate * self.elapsed);
        if let Some(motion) = motion.filter(|_| dt != 0.0) {
            // The old velocity's weight halves with each half-life; this is its mean over the step.
            let old = (libm::exp(-0.5 * rate * before) - root) / (0.5 * rate * dt.abs());
            *motion = motion.scaled(1.0 - old);
            motion.add_scaled(self.velocity, old * dt);
        }
        if rate * self.elapsed >= GONE {
            *self = Self::default();
            return None;
        }
        Some([1.0 + rate * self.elapsed, self.elapsed].map(|factor| (factor * root * root) as f32))
    }
}
