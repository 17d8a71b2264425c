//! The difference between two poses, added to a third.

use super::for_channels;
use super::input::{Input, Kind, Morphs, Rotations, Scales, Translations, output};
use crate::lanes::{self, Lanes, Select, SimdBase, SimdMask, Wide, f32x8};
use crate::{BoneMask, BonePose, Simd, each};

/// With `[base, layer, reference]` and w = `weight` times the mask, `out` becomes:
///
/// - rotation: `base * nlerp(identity, reference⁻¹ * layer, w)`;
/// - translation and morph weights: `base + w * (layer - reference)`;
/// - scale: `base * (1 + w * (layer / reference - 1))`.
pub fn add(
    simd: Simd,
    out: &mut BonePose,
    inputs: [Input<'_>; 3],
    weight: f32,
    mask: Option<&BoneMask>,
) {
    for_channels!(simd, out, &inputs, l, K => channel::<_, K, _>(l, out, &inputs, weight, mask));
}

trait Additive<const N: usize>: Kind<N> {
    #[inline(always)]
    fn add<L: Lanes>(
        _: L,
        [base, layer, reference]: [Wide<L, N>; 3],
        weight: f32x8<L>,
    ) -> Wide<L, N> {
        each!(N, c => base[c] + (layer[c] - reference[c]) * weight)
    }
}

impl Additive<3> for Translations {}

impl Additive<1> for Morphs {}

impl Additive<3> for Scales {
    #[inline(always)]
    fn add<L: Lanes>(
        l: L,
        [base, layer, reference]: [Wide<L, 3>; 3],
        weight: f32x8<L>,
    ) -> Wide<L, 3> {
        let one = lanes::splat(l, 1.0);
        each!(3, c => {
            // A collapsed reference gives no ratio.
            let ratio = reference[c].abs().simd_gt(lanes::splat(l, 1e-12)).select(layer[c] / reference[c], one);
            base[c] * (one + (ratio - one) * weight)
        })
    }
}

impl Additive<4> for Rotations {
    #[inline(always)]
    fn add<L: Lanes>(
        l: L,
        [base, layer, reference]: [Wide<L, 4>; 3],
        weight: f32x8<L>,
    ) -> Wide<L, 4> {
        let difference = lanes::quat_mul(lanes::conjugate(reference), layer);
        let mut part =
            lanes::scale(difference, lanes::negate_if_negative(l, weight, difference[3]));
        part[3] += lanes::splat(l, 1.0) - weight;
        lanes::normalize_or(l, lanes::quat_mul(base, part), base)
    }
}

#[inline(always)]
fn channel<L: Lanes, K: Additive<N>, const N: usize>(
    l: L,
    out: &mut BonePose,
    inputs: &[Input<'_>; 3],
    weight: f32,
    mask: Option<&BoneMask>,
) {
    let changed = inputs[1].extent::<K, N>().max(inputs[2].extent::<K, N>());
    let groups = output::<K, N>(out, changed.max(inputs[0].extent::<K, N>()));
    if groups.is_empty() {
        return;
    }
    let [base, layer, reference] = each!(3, i => inputs[i].reader::<K, N>());
    for (group, rows) in groups.iter_mut().enumerate() {
        let weights = K::weights(l, weight, mask, group);
        let keeps_base = weights.simd_eq(lanes::splat(l, 0.0));
        let from = base.read(l, group);
        if group >= changed || keeps_base.all_true() {
            lanes::store(from, rows);
            continue;
        }
        let mut value = K::add(l, [from, layer.read(l, group), reference.read(l, group)], weights);
        if keeps_base.any_true() {
            value = lanes::select(keeps_base, from, value);
        }
        lanes::store(value, rows);
    }
}
