//! Up to eight characters, one in each lane. Spare lanes repeat the last character.

use anim_core::glam::{Quat, Vec3};
use anim_core::lanes::{self, LANES, Lanes, Row, f32x8};
use anim_core::{JointId, each};

use super::Walker;
use super::state::Packed;
use crate::geometry::{Real, Rotor, Vector, WidePose};

pub(super) type Mask<L> = <f32x8<L> as Real>::Mask;

pub(super) struct Tile<'t, 'w, 'a, L> {
    pub lanes: L,
    pub walkers: &'t mut [&'w mut Walker<'a>],
}

impl<'a, L: Lanes> Tile<'_, '_, 'a, L> {
    #[inline(always)]
    pub fn zero(&self) -> f32x8<L> {
        lanes::splat(self.lanes, 0.0)
    }

    /// `N` numbers of each character; `read` also gets its lane.
    #[inline(always)]
    pub fn gather<const N: usize>(
        &self,
        read: impl Fn(usize, &Walker<'a>) -> [f32; N],
    ) -> [f32x8<L>; N] {
        let mut rows = [Row::ZERO; N];
        for lane in 0..LANES {
            let index = lane.min(self.walkers.len() - 1);
            let numbers = read(index, self.walkers[index]);
            for component in 0..N {
                rows[component].0[lane] = numbers[component];
            }
        }
        lanes::load(self.lanes, &rows)
    }

    /// Hands each character its `N` numbers.
    #[inline(always)]
    pub fn scatter<const N: usize>(
        &mut self,
        values: [f32x8<L>; N],
        mut write: impl FnMut(&mut Walker<'a>, [f32; N]),
    ) {
        let mut rows = [Row::ZERO; N];
        lanes::store(values, &mut rows);
        for (lane, walker) in self.walkers.iter_mut().take(LANES).enumerate() {
            write(walker, each!(N, component => rows[component].0[lane]));
        }
    }

    /// `N` floats of each state, from `at` on; `N` is a multiple of eight.
    #[inline(always)]
    pub fn gather_state<const N: usize>(&self, at: usize) -> [f32x8<L>; N] {
        let last = self.walkers.len() - 1;
        let states = each!(LANES, lane => &self.walkers[lane.min(last)].state[at..][..N]);
        let mut numbers = [self.zero(); N];
        for (block, numbers) in numbers.as_chunks_mut().0.iter_mut().enumerate() {
            let rows = each!(LANES, lane => Row(states[lane].as_chunks().0[block]));
            *numbers = lanes::gather_rows(self.lanes, rows.each_ref());
        }
        numbers
    }

    #[inline(always)]
    pub fn store<const N: usize, S: Packed<f32x8<L>>>(&mut self, at: usize, state: &S) {
        let (mut numbers, mut rows) = ([self.zero(); N], [Row::ZERO; N]);
        state.pack(&mut numbers);
        for (numbers, rows) in numbers.as_chunks::<LANES>().0.iter().zip(rows.as_chunks_mut().0) {
            lanes::store(*numbers, rows);
            lanes::store(lanes::gather_rows(self.lanes, rows.each_ref()), rows);
        }
        for (lane, walker) in self.walkers.iter_mut().take(LANES).enumerate() {
            for (block, floats) in walker.state[at..][..N].as_chunks_mut().0.iter_mut().enumerate()
            {
                *floats = rows[block * LANES + lane].0;
            }
        }
    }

    /// In the lanes of `mask`, where it is finite.
    #[inline(always)]
    pub fn set_rotation(&mut self, joint: JointId, rotation: Rotor<f32x8<L>>, mask: Mask<L>) {
        let Rotor { v, w } = rotation;
        let flag = w.constant(1.0).zero_unless(mask & rotation.is_finite());
        self.scatter(
            [v.x, v.y, v.z, w, flag],
            #[inline(always)]
            |walker, [x, y, z, w, flag]| {
                if flag > 0.0 {
                    walker.pose.set_rotation(joint, Quat::from_xyzw(x, y, z, w));
                }
            },
        );
    }

    /// In the lanes of `mask`, where it is finite.
    #[inline(always)]
    pub fn set_translation(&mut self, joint: JointId, v: Vector<f32x8<L>>, mask: Mask<L>) {
        let flag = v.x.constant(1.0).zero_unless(mask & v.is_finite());
        self.scatter([v.x, v.y, v.z, flag], |walker, [x, y, z, flag]| {
            if flag > 0.0 {
                walker.pose.set_translation(joint, Vec3::new(x, y, z));
            }
        });
    }

    /// The poses, to read joints from.
    #[inline(always)]
    pub fn poses(&self) -> WidePose<'_, L> {
        let last = self.walkers.len() - 1;
        WidePose {
            lanes: self.lanes,
            poses: each!(LANES, lane => &*self.walkers[lane.min(last)].pose),
        }
    }
}
