//! The walk for one character, with a row of a matrix in each vector.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::{rotation_rows, scaled};
use crate::lanes::{self, LANES, Lanes};
use crate::{BonePose, MatrixFormat, MatrixLayout, Simd, Skeleton, each, with_lanes};

/// A 3x4 matrix, row by row.
type Matrix = [[f32; 4]; 3];

pub(super) struct Single {
    /// The identity, and then each slot's matrix: first in its parent's frame, then in the model's.
    matrices: Box<[Matrix]>,
    /// By slot, the index of its parent's matrix, which comes before its own.
    parents: Box<[u32]>,
}

impl Single {
    pub fn new(skeleton: &Skeleton) -> Self {
        let identity = each!(3, row => each!(4, column => f32::from(row == column)));
        let parents = skeleton.joints_by_slot().iter().map(|&joint| skeleton.joint(joint).parent);
        Self {
            matrices: vec![identity; 1 + skeleton.joint_count().next_multiple_of(LANES)].into(),
            parents: parents
                .map(|parent| parent.map_or(0, |id| skeleton.slot(id) as u32 + 1))
                .collect(),
        }
    }

    /// `out` has the layout's floats.
    pub fn write(&mut self, simd: Simd, pose: &BonePose, layout: &MatrixLayout, out: &mut [f32]) {
        with_lanes!(simd, l => {
            self.compose(l, pose);
            self.walk(l);
            self.emit(l, layout, out);
        });
    }

    #[inline(always)]
    fn compose<L: Lanes>(&mut self, l: L, BonePose { channels, .. }: &BonePose) {
        for (group, slots) in self.matrices[1..].as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let turn = rotation_rows(l, lanes::load(l, &channels.rotations.groups[group]));
            let turn = scaled(turn, lanes::load(l, &channels.scales.groups[group]));
            let moved = lanes::load(l, &channels.translations.groups[group]);
            for (row, [x, y, z]) in turn.into_iter().enumerate() {
                let pairs = lanes::transpose_halves(l, [x, y, z, moved[row]]);
                for (lane, pair) in pairs.into_iter().enumerate() {
                    let (low, high) = l.split_f32x8(pair);
                    (slots[lane][row], slots[lane + 4][row]) = (low.to_array(), high.to_array());
                }
            }
        }
    }

    #[inline(always)]
    fn walk<L: Lanes>(&mut self, l: L) {
        for (slot, &parent) in self.parents.iter().enumerate() {
            let model = multiply(l, &self.matrices[parent as usize], &self.matrices[slot + 1]);
            self.matrices[slot + 1] = each!(3, row => model[row].to_array());
        }
    }

    #[inline(always)]
    fn emit<L: Lanes>(&self, l: L, layout: &MatrixLayout, out: &mut [f32]) {
        let (models, is_skinning, format) =
            (&self.matrices[1..], layout.is_skinning, layout.format());
        for entry in &layout.entries {
            let model = &models[entry.slot as usize];
            let [x, y, z] = if is_skinning {
                multiply(l, model, &entry.inverse_bind)
            } else {
                each!(3, row => f32x4::load_array_ref(l, &model[row]))
            };
            if format == MatrixFormat::Rows3x4 {
                store([x, y, z], &mut out[entry.offset..]);
            } else {
                let last = f32x4::load_array(l, [0.0, 0.0, 0.0, 1.0]);
                store(lanes::transpose([x, y, z, last]), &mut out[entry.offset..]);
            }
        }
    }
}

#[inline(always)]
fn multiply<L: Lanes>(l: L, a: &Matrix, b: &Matrix) -> [f32x4<L>; 3] {
    let b = each!(3, row => f32x4::load_array_ref(l, &b[row]));
    each!(3, row => {
        let [x, y, z, moved] = a[row];
        // Adding -0 changes no bit of any number.
        b[0] * x + b[1] * y + b[2] * z + f32x4::load_array(l, [-0.0, -0.0, -0.0, moved])
    })
}

#[inline(always)]
fn store<L: Lanes, const N: usize>(vectors: [f32x4<L>; N], out: &mut [f32]) {
    for (vector, four) in vectors.into_iter().zip(out[..4 * N].as_chunks_mut().0) {
        *four = vector.to_array();
    }
}
