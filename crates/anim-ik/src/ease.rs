//! A target that is followed smoothly, and fades in and out.

use anim_core::glam::Vec3;
use anim_core::{Result, ensure};
use bytemuck::{Pod, Zeroable};

use crate::Target;
use crate::target::check_dt;

/// A weight this close to its goal is there, so that a faded solver stops costing.
const WEIGHT_SNAP: f32 = 1e-3;

/// How quickly an eased target follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Easing {
    target_half_life: f32,
    weight_half_life: f32,
}

/// One character's eased target. All zeros is faded out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct EasedTarget {
    position: Vec3,
    weight: f32,
}

impl Easing {
    /// The seconds in which the position, and the weight, close half of their gap; 0 for at once.
    pub fn new(target_half_life: f32, weight_half_life: f32) -> Result<Self> {
        for half_life in [target_half_life, weight_half_life] {
            let is_time = half_life >= 0.0 && half_life.is_finite();
            ensure!(is_time, InvalidArgument, "a half-life of {half_life} s is no time");
        }
        Ok(Self { target_half_life, weight_half_life })
    }

    /// Moves `state` towards `wanted` for `dt` seconds, and returns the target to solve for. A
    /// target that appears is taken as it is; one of weight 0 is held in place while it fades.
    pub fn advance(&self, state: &mut EasedTarget, wanted: Target, dt: f32) -> Result<Target> {
        let wanted = wanted.checked()?;
        check_dt(dt)?;
        let kept =
            |half_life: f32| if half_life > 0.0 { libm::exp2f(-dt / half_life) } else { 0.0 };
        if wanted.weight > 0.0 {
            let gap = state.position - wanted.position;
            let is_eased = state.weight > 0.0 && gap.is_finite();
            let lag = if is_eased { gap * kept(self.target_half_life) } else { Vec3::ZERO };
            state.position = wanted.position + lag.map(|v| if v.abs() < 1e-12 { 0.0 } else { v });
        }
        if state.weight != wanted.weight {
            let gap = (state.weight - wanted.weight) * kept(self.weight_half_life);
            state.weight = wanted.weight + if gap.abs() >= WEIGHT_SNAP { gap } else { 0.0 };
        }
        Ok(Target { position: state.position, weight: state.weight, ..wanted })
    }
}

impl Default for Easing {
    /// 0.08 s for the position and 0.25 s for the weight.
    fn default() -> Self {
        Self { target_half_life: 0.08, weight_half_life: 0.25 }
    }
}
