//! Joints that switch faster than the rest.

use super::Inertia;
use crate::bake::baked;
use crate::decide::Context;
use crate::program::MaskIndex;
use crate::tape::{Amount, Change, Make, Operand};

baked! {
    /// Joints that take the same share of a transition's time.
    pub struct JointTime {
        /// From 0, a cut, to 1.
        pub share: f64,
        /// 1 on those joints, and 0 on the others.
        pub mask: MaskIndex,
    }
}

/// A fade, whose new side has `weight(share)` on the joints that take that share of its time.
#[inline(never)]
pub(super) fn fade(
    cx: &mut Context<'_>,
    [from, to]: [Operand; 2],
    times: &[JointTime],
    weight: impl Fn(f64) -> f64,
) -> Operand {
    let (kept, slowest) = (to.kept(), weight(1.0));
    let mut pose = cx.tape.make(Make::Blend([from, kept], (slowest as f32).into()));
    for time in times.iter().filter(|_| slowest < 1.0) {
        let further = ((weight(time.share) - slowest) / (1.0 - slowest)).clamp(0.0, 1.0) as f32;
        pose = cx
            .tape
            .make(Make::Blend([pose, kept], Amount { weight: further, mask: Some(time.mask) }));
    }
    cx.tape.discard(to);
    pose
}

/// Adds a buffer's offsets, which decay faster on some joints. `factors` are those of the others.
#[inline(never)]
pub(super) fn displace(
    cx: &mut Context<'_>,
    pose: Operand,
    times: &[JointTime],
    (buffer, factors): (u32, [f32; 2]),
    inertia: Inertia,
) -> Operand {
    let mut result = cx.tape.change(pose.kept(), Change::Displace { buffer, factors });
    for time in times {
        let faster =
            match (Inertia { half_life: inertia.half_life * time.share, ..inertia }).advance(0.0) {
                Some(factors) => cx.tape.change(pose.kept(), Change::Displace { buffer, factors }),
                None => pose.kept(),
            };
        result = cx
            .tape
            .make(Make::Blend([result, faster], Amount { weight: 1.0, mask: Some(time.mask) }));
    }
    cx.tape.discard(pose);
    result
}
