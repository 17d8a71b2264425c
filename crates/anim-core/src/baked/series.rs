//! Lossless coding of one component over a clip's frames: a polynomial through the frames before
//! predicts each value, and the misses are Rice codes (Robinson, "SHORTEN", 1994).

use super::bits::{Reader, Writer};
use crate::Result;

/// Misses that share a Rice parameter.
const BLOCK: usize = 16;
/// This many zeros announce a miss in plain 32 bits.
const ESCAPE: u32 = 20;
/// Predictors go through up to this many earlier values.
const MAX_ORDER: usize = 3;

/// Takes at least one bit a value. `values` is not empty, and its length is not stored.
pub(super) fn write(out: &mut Writer, values: &[i32]) {
    let misses = |order: usize| -> Vec<u32> {
        let miss = |at: usize| fold(values[at].wrapping_sub(predict(&values[..at], order)));
        (0..values.len()).map(miss).collect()
    };
    let cost = |order: &usize| -> u64 {
        misses(*order)[1..].chunks(BLOCK).map(|block| best_shift(block).0).sum()
    };
    let order = (0..=MAX_ORDER).min_by_key(cost).unwrap_or(0);
    let misses = misses(order);
    out.bits(order as u32, 2);
    out.index(misses[0] as usize);
    for block in misses[1..].chunks(BLOCK) {
        let shift = best_shift(block).1;
        out.bits(shift, 5);
        for &miss in block {
            let zeros = (miss >> shift).min(ESCAPE);
            out.bits(1 << zeros, zeros + 1);
            out.bits(miss, if zeros == ESCAPE { 32 } else { shift });
        }
    }
}

/// Fills `values`, which is not empty.
pub(super) fn read(input: &mut Reader, values: &mut [i32]) -> Result<()> {
    let order = input.bits(2)? as usize;
    values[0] = unfold(input.index()?);
    for start in (1..values.len()).step_by(BLOCK) {
        let shift = input.bits(5)?;
        for at in start..values.len().min(start + BLOCK) {
            let word = input.peek();
            let zeros = word.trailing_zeros().min(ESCAPE);
            let (high, width) = if zeros == ESCAPE { (0, 32) } else { (zeros << shift, shift) };
            let low = (word >> (zeros + 1) & ((1 << width) - 1)) as u32;
            input.skip(zeros + 1 + width)?;
            values[at] = predict(&values[..at], order).wrapping_add(unfold(high | low));
        }
    }
    Ok(())
}

#[inline]
fn predict(before: &[i32], order: usize) -> i32 {
    match before[before.len().saturating_sub(order)..] {
        [] => 0,
        [last] => last,
        [a, last] => last.wrapping_mul(2).wrapping_sub(a),
        [.., a, b, last] => last.wrapping_sub(b).wrapping_mul(3).wrapping_add(a),
    }
}

/// The fewest bits that a block can take, and the Rice parameter that gives them.
fn best_shift(block: &[u32]) -> (u64, u32) {
    let bits = |miss: u32, shift: u32| match miss >> shift {
        zeros if zeros < ESCAPE => u64::from(zeros + 1 + shift),
        _ => u64::from(ESCAPE + 1 + 32),
    };
    let widest = block.iter().fold(1, |all, miss| all | miss).ilog2();
    let costs = (0..=widest).map(|shift| (block.iter().map(|&m| bits(m, shift)).sum(), shift));
    costs.min().unwrap_or_default()
}

/// 0, -1, 1, -2... become 0, 1, 2, 3...
fn fold(value: i32) -> u32 {
    (value << 1 ^ value >> 31) as u32
}

#[inline]
fn unfold(value: u32) -> i32 {
    (value >> 1) as i32 ^ -((value & 1) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_series_comes_back_exactly() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (shift, mut value) = (random.u32(..32), random.i32(..));
            let mut next = || {
                let shift = if random.u8(..20) == 0 { 0 } else { shift };
                value = value.wrapping_add(random.i32(..) >> shift);
                value
            };
            let values: Vec<i32> = (0..1 + shift * 2).map(|_| next()).collect();
            let mut out = Writer::default();
            write(&mut out, &values);
            let (bytes, mut found) = (out.finish(), vec![0; values.len()]);
            read(&mut Reader::new(&bytes), &mut found).unwrap();
            assert_eq!(found, values);
        }
    }
}
