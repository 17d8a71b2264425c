//! A target that is followed smoothly and fades in and out, like `anim_ik::Easing` but in `f64`,
//! since a global target may be far from the origin.

use anim_core::fields;
use anim_core::glam::DVec3;
use bytemuck::{Pod, Zeroable};

use crate::decide::{Context, Step};
use crate::link::Linker;

/// A weight this close to its goal is there, so that a faded solver stops costing.
const WEIGHT_SNAP: f64 = 1e-3;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Followed {
    target: DVec3,
    weight: f64,
}
fields!(Followed { target, weight });

#[derive(Clone, Debug)]
pub(super) struct Eased {
    /// Of the target and of the weight, in seconds.
    half_lives: [f64; 2],
    state: u32,
}

impl Eased {
    pub fn new(l: &mut Linker<'_>, half_lives: [f64; 2]) -> Self {
        l.begin_state("reach");
        Self { half_lives, state: l.take::<Followed>("") }
    }

    /// A target that appears is taken as it is; one of weight 0 is held in place while it fades.
    pub fn advance(
        &self,
        cx: &mut Context<'_>,
        step: &Step,
        wanted: DVec3,
        wanted_weight: f64,
    ) -> (DVec3, f64) {
        let Followed { target: mut point, mut weight } = cx.load(step.base, self.state);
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
        cx.store(step.base, self.state, Followed { target: point, weight });
        (point, weight)
    }
}
