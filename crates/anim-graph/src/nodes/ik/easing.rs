//! A target that is followed smoothly and fades in and out, like `anim_ik::Easing` but in `f64`,
//! since a global target may be far from the origin.

use anim_core::glam::DVec3;

use crate::compile::Compiler;
use crate::decide::{Context, Step};

/// A weight this close to its goal is there, so that a faded solver stops costing.
const WEIGHT_SNAP: f64 = 1e-3;

pub(super) struct Eased {
    /// Of the target and of the weight, in seconds.
    half_lives: [f64; 2],
    /// The target, and then the weight.
    state: u32,
    node: u32,
}

impl Eased {
    pub fn new(c: &mut Compiler<'_>, half_lives: [f64; 2]) -> Self {
        Self { half_lives, state: c.state::<[f64; 4]>(), node: c.node_name() }
    }

    /// A target that appears is taken as it is; one of weight 0 is held in place while it fades.
    pub fn advance(
        &self,
        cx: &mut Context<'_>,
        step: &Step,
        wanted: DVec3,
        wanted_weight: f64,
    ) -> (DVec3, f64) {
        let [x, y, z, weight]: [f64; 4] = cx.load(step.base, self.state);
        let recalled = cx.recall(self.node, "reach").map(|memory| (wanted, memory.numbers[0]));
        let (mut point, mut weight) = recalled.unwrap_or((DVec3::new(x, y, z), weight));
        let [point_share, weight_share] = self.half_lives.map(|half_life| match half_life > 0.0 {
            true => 1.0 - libm::exp2(-step.dt.abs() / half_life),
            false => 1.0,
        });
        if wanted_weight > 0.0 {
            let is_eased = weight > 0.0 && point_share < 1.0;
            point = if is_eased { point + (wanted - point) * point_share } else { wanted };
        }
        weight = (weight + (wanted_weight - weight) * weight_share).clamp(0.0, 1.0);
        if (wanted_weight - weight).abs() < WEIGHT_SNAP {
            weight = wanted_weight;
        }
        cx.store(step.base, self.state, [point.x, point.y, point.z, weight]);
        cx.remember(step, self.node, "reach", "", [weight, 0.0]);
        (point, weight)
    }
}
