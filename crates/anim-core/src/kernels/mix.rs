//! The weighted mean of poses, as blend spaces need it.

use super::input::{Input, Kind, Rotations, output};
use super::{for_channels, for_linear_channels};
use crate::lanes::{self, Lanes};
use crate::{BonePose, Simd, each, with_lanes};

/// `out` becomes the input.
pub fn copy(simd: Simd, out: &mut BonePose, input: Input<'_>) {
    #[inline(always)]
    fn channel<L: Lanes, K: Kind<N>, const N: usize>(l: L, out: &mut BonePose, input: &Input<'_>) {
        let groups = output::<K, N>(out, input.extent::<K, N>());
        if !groups.is_empty() {
            let reader = input.reader::<K, N>();
            for (group, rows) in groups.iter_mut().enumerate() {
                lanes::store(reader.read(l, group), rows);
            }
        }
    }
    for_channels!(simd, out, [&input], l, K => channel::<_, K, _>(l, out, &input));
}

/// `out` becomes the mean of at least one input, by positive weights that sum to 1. Each rotation
/// is first turned into the hemisphere of the first input's.
pub fn mix(simd: Simd, out: &mut BonePose, inputs: &[(Input<'_>, f32)]) {
    match *inputs {
        [(only, _)] => copy(simd, out, only),
        [_, _] => mix_few::<2>(simd, out, inputs),
        [_, _, _] => mix_few::<3>(simd, out, inputs),
        _ => mix_any(simd, out, inputs.iter().copied()),
    }
}

fn mix_few<const COUNT: usize>(simd: Simd, out: &mut BonePose, inputs: &[(Input<'_>, f32)]) {
    let Some(inputs) = inputs.first_chunk::<COUNT>() else { return };
    let all = inputs.iter().map(|(input, _)| input);
    for_channels!(simd, out, all, l, K => few::<_, K, _, COUNT>(l, out, inputs));
}

/// With the count known, the sum stays in registers and each input has branches of its own.
#[inline(always)]
fn few<L: Lanes, K: Kind<N>, const N: usize, const COUNT: usize>(
    l: L,
    out: &mut BonePose,
    inputs: &[(Input<'_>, f32); COUNT],
) {
    let mut extent = 0;
    for (input, _) in inputs {
        extent = input.extent::<K, N>().max(extent);
    }
    let groups = output::<K, N>(out, extent);
    if groups.is_empty() {
        return;
    }
    let readers = each!(COUNT, i => inputs[i].0.reader::<K, N>());
    for (group, rows) in groups.iter_mut().enumerate() {
        let first = readers[0].read(l, group);
        let mut sum = lanes::scale(first, lanes::splat(l, inputs[0].1));
        sum = accumulate(l, sum, first, readers[1].read(l, group), inputs[1].1);
        if COUNT > 2 {
            sum = accumulate(l, sum, first, readers[COUNT - 1].read(l, group), inputs[COUNT - 1].1);
        }
        lanes::store(sum, rows);
    }
    finish(l, groups);
}

/// Like [`mix`], for any number of inputs.
pub fn mix_any<'a>(
    simd: Simd,
    out: &mut BonePose,
    inputs: impl Iterator<Item = (Input<'a>, f32)> + Clone,
) {
    #[inline(always)]
    fn channel<'a, L: Lanes, K: Kind<N>, const N: usize>(
        l: L,
        out: &mut BonePose,
        mut inputs: impl Iterator<Item = (Input<'a>, f32)> + Clone,
    ) {
        let extent = inputs.clone().map(|(input, _)| input.extent::<K, N>()).max().unwrap_or(0);
        let groups = output::<K, N>(out, extent);
        let Some((leader, weight)) = inputs.next() else { return };
        for (group, rows) in groups.iter_mut().enumerate() {
            let first = leader.reader::<K, N>().read(l, group);
            let mut sum = lanes::scale(first, lanes::splat(l, weight));
            for (input, weight) in inputs.clone() {
                sum = accumulate(l, sum, first, input.reader::<K, N>().read(l, group), weight);
            }
            lanes::store(sum, rows);
        }
        finish(l, groups);
    }
    with_lanes!(simd, l => {
        channel::<_, Rotations, 4>(l, out, inputs.clone());
        for_linear_channels!(K => channel::<_, K, _>(l, out, inputs.clone()));
    });
}

#[inline(always)]
fn accumulate<L: Lanes, const N: usize>(
    l: L,
    sum: lanes::Wide<L, N>,
    first: lanes::Wide<L, N>,
    value: lanes::Wide<L, N>,
    weight: f32,
) -> lanes::Wide<L, N> {
    let mut weight = lanes::splat(l, weight);
    if N == 4 {
        let alignment = lanes::dot4(each!(4, c => first[c % N]), each!(4, c => value[c % N]));
        weight = lanes::negate_if_negative(l, weight, alignment);
    }
    lanes::add_scaled(sum, value, weight)
}

/// Normalises rotations, in a loop of its own so that the slow square roots overlap.
#[inline(always)]
fn finish<L: Lanes, const N: usize>(l: L, groups: &mut [[lanes::Row; N]]) {
    if N != 4 {
        return;
    }
    for rows in groups {
        let sum = lanes::load(l, rows);
        // Two opposite inputs at right angles to a negligible first one cancel.
        let identity = each!(4, c => lanes::splat(l, if c == 3 { 1.0 } else { 0.0 }));
        let unit = lanes::normalize_or(l, each!(4, c => sum[c % N]), identity);
        lanes::store(each!(N, c => unit[c % 4]), rows);
    }
}
