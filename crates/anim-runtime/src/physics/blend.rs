//! A character's poses on both sides of the physics blend, and transitions that start from it.
//!
//! The graph makes its own switches smooth. What is inertialized here is only what physics had
//! added to the graph's pose, so nothing counts twice.

use anim_core::kernels::{self, Input};
use anim_core::{BonePose, PoseDelta, Simd};
use anim_physics::PhysicsPose;
use anim_program::eval::Inertia;

/// A velocity taken over fewer seconds than this is rounding noise.
const SHORTEST_STEP: f64 = 1e-5;

/// A physics pose on its way back to the animation.
#[derive(Clone, Debug)]
pub(super) struct Fade {
    pub pose: PhysicsPose,
    /// Of the whole fade, and what is left of it. Both are above 0.
    pub seconds: f32,
    pub left: f32,
}

impl Fade {
    /// In seconds. A fallen body's head then moves at under 6 m/s.
    pub const USUAL: f32 = 0.5;

    pub fn new(pose: PhysicsPose, seconds: f32) -> Option<Self> {
        (seconds >= f32::MIN_POSITIVE).then_some(Self { pose, seconds, left: seconds })
    }

    pub fn weight(&self) -> f32 {
        let share = self.left / self.seconds;
        share * share * (3.0 - 2.0 * share)
    }
}

/// One update's poses.
#[derive(Clone, Debug)]
pub(super) struct Moment {
    /// From the graph and the stages before this one.
    pub given: BonePose,
    pub shown: BonePose,
    /// Whether a transition may start from `shown`.
    pub is_history: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Blend {
    pub last: Moment,
    pub earlier: Moment,
    /// Seconds from `earlier` to `last`.
    pub step: f64,
    pub inertia: Inertia,
    /// From the graph's pose to the one that was shown at a switch, and the velocity of that.
    pub offsets: [PoseDelta; 2],
    /// Where a ragdoll writes its bodies.
    pub bodies: PhysicsPose,
    /// The second half of a split update has yet to blend it.
    pub is_waiting: bool,
}

impl Blend {
    /// For a character that shows `pose`, with no physics in it.
    pub fn new(pose: &BonePose) -> Box<Self> {
        let last = Moment { given: pose.clone(), shown: pose.clone(), is_history: false };
        let zero = PoseDelta::zero(pose.skeleton());
        Box::new(Self {
            earlier: last.clone(),
            last,
            step: 0.0,
            inertia: Inertia::default(),
            offsets: [zero.clone(), zero],
            bodies: PhysicsPose::new(pose.skeleton()),
            is_waiting: false,
        })
    }

    pub fn shown(&self) -> &BonePose {
        &self.last.shown
    }

    pub fn is_fading(&self) -> bool {
        self.inertia.is_running()
    }

    /// The graph has switched: the animation goes on from what was last shown.
    pub fn switch(&mut self, simd: Simd, half_life: f64) {
        let Self { last, earlier, inertia, offsets: [offset, velocity], step, .. } = self;
        if !last.is_history {
            return;
        }
        *inertia = Inertia::new(half_life);
        offset.clear();
        velocity.clear();
        kernels::add_difference(simd, offset, [&last.given, &last.shown], 1.0);
        if earlier.is_history && *step >= SHORTEST_STEP {
            let rate = step.recip() as f32;
            kernels::add_difference(simd, velocity, [&earlier.shown, &last.shown], rate);
            kernels::add_difference(simd, velocity, [&earlier.given, &last.given], -rate);
        }
    }

    /// Lets `dt` seconds of the character's own time pass.
    pub fn advance(&mut self, dt: f64) {
        self.step = dt.abs();
        self.inertia.advance(dt);
    }

    /// Takes a new update's pose, and makes it the animated one.
    pub fn record(&mut self, simd: Simd, pose: &mut BonePose) {
        std::mem::swap(&mut self.earlier, &mut self.last);
        kernels::copy(simd, &mut self.last.given, Input::pose(pose));
        self.displace(simd, pose);
        kernels::copy(simd, &mut self.last.shown, Input::pose(pose));
        self.last.is_history = false;
    }

    /// Makes `pose` the last update's, from before the blend.
    pub fn animated(&self, simd: Simd, pose: &mut BonePose) {
        kernels::copy(simd, pose, Input::pose(&self.last.given));
        self.displace(simd, pose);
    }

    fn displace(&self, simd: Simd, pose: &mut BonePose) {
        if let Some(factors) = { self.inertia }.advance(0.0) {
            kernels::displace(simd, pose, self.offsets.each_ref(), factors);
        }
    }
}
