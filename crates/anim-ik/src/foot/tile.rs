//! Up to eight characters, one in each lane. Spare lanes repeat the last character.

use anim_core::JointId;
use anim_core::glam::{Quat, Vec3};
use anim_core::lanes::{self, LANES, Lanes, Row, f32x8};

use super::Walker;
use super::state::Packed;
use crate::geometry::{Local, Poses, Real, Rotor, Vector};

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
            write(walker, anim_core::each!(N, component => rows[component].0[lane]));
        }
    }

    #[inline(always)]
    pub fn gather_state<const N: usize>(&self, at: usize) -> [f32x8<L>; N] {
        self.gather(
            #[inline(always)]
            |_, walker| walker.state[at..].first_chunk().copied().unwrap_or([0.0; N]),
        )
    }

    #[inline(always)]
    pub fn store<const N: usize, S: Packed<f32x8<L>>>(&mut self, at: usize, state: &S) {
        let mut numbers = [self.zero(); N];
        state.pack(&mut numbers);
        self.scatter(
            numbers,
            #[inline(always)]
            |walker, numbers| walker.state[at..at + N].copy_from_slice(&numbers),
        );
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
}

impl<L: Lanes> Poses<f32x8<L>> for Tile<'_, '_, '_, L> {
    #[inline(always)]
    fn local(&self, joint: JointId) -> Local<f32x8<L>> {
        let mut rows = [Row::ZERO; 10];
        gather_joint(self.walkers, joint, &mut rows);
        let [tx, ty, tz, x, y, z, w, sx, sy, sz] = lanes::load(self.lanes, &rows);
        let rotation = Rotor { v: Vector::new(x, y, z), w };
        Local { translation: Vector::new(tx, ty, tz), rotation, scale: Vector::new(sx, sy, sz) }
    }
}

/// Out of line: it only moves numbers, and is called from many places.
#[inline(never)]
fn gather_joint(walkers: &[&mut Walker], joint: JointId, rows: &mut [Row; 10]) {
    for lane in 0..LANES {
        let local = walkers[lane.min(walkers.len() - 1)].pose.joint(joint);
        let (t, r, s) = (local.translation, local.rotation, local.scale);
        for (row, value) in rows.iter_mut().zip([t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z])
        {
            row.0[lane] = value;
        }
    }
}
