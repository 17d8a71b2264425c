//! One pose laid over another, joint by joint.

use super::for_channels;
use super::input::{Input, Kind, output};
use crate::lanes::{self, Lanes, SimdBase, SimdMask};
use crate::{BoneMask, BonePose, Simd, each};

/// `out` becomes `base` moved towards `input` by `weight`, in 0..=1, times the mask. At 0 and at 1
/// a joint is an exact copy.
pub fn blend(
    simd: Simd,
    out: &mut BonePose,
    base: Input<'_>,
    input: Input<'_>,
    weight: f32,
    mask: Option<&BoneMask>,
) {
    let inputs = [&base, &input];
    for_channels!(simd, out, inputs, l, K => channel::<_, K, _>(l, out, inputs, weight, mask));
}

#[inline(always)]
fn channel<L: Lanes, K: Kind<N>, const N: usize>(
    l: L,
    out: &mut BonePose,
    [base, input]: [&Input<'_>; 2],
    weight: f32,
    mask: Option<&BoneMask>,
) {
    let groups = output::<K, N>(out, base.extent::<K, N>().max(input.extent::<K, N>()));
    if groups.is_empty() {
        return;
    }
    let (base, input) = (base.reader::<K, N>(), input.reader::<K, N>());
    let (zero, one) = (lanes::splat(l, 0.0), lanes::splat(l, 1.0));
    for (group, rows) in groups.iter_mut().enumerate() {
        let weights = K::weights(l, weight, mask, group);
        let (keeps_base, takes_input) = (weights.simd_eq(zero), weights.simd_eq(one));
        let from = base.read(l, group);
        if keeps_base.all_true() {
            lanes::store(from, rows);
            continue;
        }
        let to = input.read(l, group);
        let mut value = if N == 4 {
            let (from, to) = (each!(4, c => from[c % N]), each!(4, c => to[c % N]));
            let signed = lanes::negate_if_negative(l, weights, lanes::dot4(from, to));
            let unit = lanes::normalize(
                l,
                lanes::add_scaled(lanes::scale(from, one - weights), to, signed),
            );
            each!(N, c => unit[c % 4])
        } else {
            each!(N, c => from[c] + (to[c] - from[c]) * weights)
        };
        if (keeps_base | takes_input).any_true() {
            value = lanes::select(keeps_base, from, lanes::select(takes_input, to, value));
        }
        lanes::store(value, rows);
    }
}
