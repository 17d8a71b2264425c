//! Root motion that ends on a target.

use std::f64::consts::TAU;

use anim_core::glam::DVec3;

/// In metres per second. Time counts as this much travel, so a clip that stands still is warped too.
const CREEP: f64 = 1e-3;

/// A translation, then a turn about +Y, in the character's frame before it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Displacement {
    /// In metres.
    pub translation: DVec3,
    /// In radians.
    pub yaw: f64,
}

/// One update within the span of a clip that is warped.
///
/// Each update takes its share of the gap between where the clip would end and the target, and the
/// last takes all that is left. Nothing is remembered, so the target may move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MotionWarp {
    /// The clip's motion in this update, as far as it lies within the span.
    pub step: Displacement,
    /// The clip's motion from the start of `step` to the end of the span.
    pub remaining: Displacement,
    /// Clip time that `step` covers.
    pub seconds: f64,
    /// Clip time that `remaining` covers.
    pub seconds_left: f64,
}

impl MotionWarp {
    /// The step's translation, bent towards a point in the character's frame. The gap is shared out
    /// by distance, so that the character does not glide where the clip stands still.
    pub fn translation_to(&self, target: DVec3) -> DVec3 {
        let (step, remaining) = (self.step.translation, self.remaining.translation);
        let now = step.length() + CREEP * self.seconds;
        let later = step.distance(remaining) + CREEP * (self.seconds_left - self.seconds);
        step + (target - remaining) * share(now, now + later)
    }

    /// The step's turn, bent the short way round towards a yaw in the character's frame.
    pub fn yaw_to(&self, target: f64) -> f64 {
        let gap = libm::remainder(target - self.remaining.yaw, TAU);
        self.step.yaw + gap * share(self.seconds, self.seconds_left)
    }
}

fn share(part: f64, whole: f64) -> f64 {
    if part < whole { part / whole } else { 1.0 }
}
