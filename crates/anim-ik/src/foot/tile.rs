//! Moves the state of a tile's walkers to and from lanes.

use anim_core::lanes::{self, LANES, Lanes, Row, f32x8};
use anim_core::{BonePose, each};

use super::Walker;
use super::profile::{Profile, Sample};
use super::state::{SAMPLE_ROWS, samples_offset};
use crate::geometry::{Posed, Real, Tile};

pub(super) type Walkers<'t, 'w, 'a, L> = Tile<'t, L, &'w mut Walker<'a>>;

impl Posed for &mut Walker<'_> {
    #[inline(always)]
    fn pose(&self) -> &BonePose {
        self.pose
    }

    #[inline(always)]
    fn pose_mut(&mut self) -> &mut BonePose {
        self.pose
    }
}

impl<L: Lanes> Walkers<'_, '_, '_, L> {
    /// `N` floats of each state, from `at` on; `N` is a multiple of eight.
    #[inline(always)]
    pub(super) fn gather_state<const N: usize>(&self, at: usize) -> [f32x8<L>; N] {
        let last = self.members.len() - 1;
        let states = each!(LANES, lane => &self.members[lane.min(last)].state[at..][..N]);
        let mut numbers = [self.zero(); N];
        for (block, numbers) in numbers.as_chunks_mut().0.iter_mut().enumerate() {
            let rows = each!(LANES, lane => Row(states[lane].as_chunks().0[block]));
            *numbers = lanes::gather_rows(self.lanes, rows.each_ref());
        }
        numbers
    }

    #[inline(always)]
    pub(super) fn store<const N: usize>(&mut self, at: usize, numbers: &[f32x8<L>; N]) {
        let mut rows = [Row::ZERO; N];
        for (numbers, rows) in numbers.as_chunks::<LANES>().0.iter().zip(rows.as_chunks_mut().0) {
            lanes::store(*numbers, rows);
            lanes::store(lanes::gather_rows(self.lanes, rows.each_ref()), rows);
        }
        for (lane, walker) in self.members.iter_mut().take(LANES).enumerate() {
            for (block, floats) in walker.state[at..][..N].as_chunks_mut().0.iter_mut().enumerate()
            {
                *floats = rows[block * LANES + lane].0;
            }
        }
    }

    /// Fills an empty profile with the first `count` samples of one of `legs` legs.
    #[inline(always)]
    pub(super) fn gather_profile(
        &self,
        profile: &mut Profile<f32x8<L>>,
        [legs, leg]: [usize; 2],
        count: f32x8<L>,
    ) {
        for row in 0..SAMPLE_ROWS {
            if !f32x8::<L>::any(count.above(2.0 * row as f32)) {
                break;
            }
            let numbers = self.gather_state::<8>(samples_offset(legs, leg, row));
            for (half, &[along, height, slope, camber]) in numbers.as_chunks().0.iter().enumerate()
            {
                let is_used = count.above((2 * row + half) as f32);
                if f32x8::<L>::any(is_used) {
                    let sample = Sample { along, height, slope, camber };
                    profile.samples.push(Sample::select(is_used, &sample, &Sample::unused(count)));
                }
            }
        }
    }

    /// Stores a profile over one that had `old_len` samples, and counts each lane's. Those that a
    /// lane does not use are zeros, whatever its neighbours.
    #[inline(always)]
    pub(super) fn store_profile(
        &mut self,
        profile: &Profile<f32x8<L>>,
        [legs, leg]: [usize; 2],
        old_len: usize,
    ) -> f32x8<L> {
        let mut count = self.zero();
        for row in 0..profile.samples.len().max(old_len).div_ceil(2) {
            let mut numbers = [self.zero(); 8];
            for (sample, to) in profile.samples.iter().skip(2 * row).zip(numbers.as_chunks_mut().0)
            {
                let is_used = sample.is_used();
                let [along, height, slope, camber]: &mut [_; 4] = to;
                *along = sample.along.zero_unless(is_used);
                *height = sample.height.zero_unless(is_used);
                *slope = sample.slope.zero_unless(is_used);
                *camber = sample.camber.zero_unless(is_used);
                count += count.constant(1.0).zero_unless(is_used);
            }
            self.store(samples_offset(legs, leg, row), &numbers);
        }
        count
    }
}
