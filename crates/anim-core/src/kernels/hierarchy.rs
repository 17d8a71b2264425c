//! From bone poses to matrices in the host's buffer, with one character in each lane.
#![allow(unsafe_code)]

use std::sync::Arc;

use glam::Vec3;

use crate::lanes::{self, LANES, Lanes, Row, SimdBase, Wide};
use crate::layout::Entry;
use crate::pose::Channel;
use crate::{BonePose, JointId, MatrixFormat, MatrixLayout, Simd, Skeleton, each, with_lanes};

/// A 3x4 matrix, column by column.
type Matrix<L> = Wide<L, 12>;

/// Part of a host's buffer: character `i` gets `layout.floats()` floats at `i * stride`.
pub struct MatrixRows<'a> {
    /// What to write.
    pub layout: &'a MatrixLayout,
    /// Where to write it.
    pub buffer: &'a mut [f32],
    /// Floats from one character to the next.
    pub stride: usize,
}

/// One joint of the walk.
struct Step {
    slot: usize,
    /// Where its matrix stays while its descendants need it.
    depth: usize,
    has_children: bool,
    has_rest_scale: bool,
    rest_translation: Vec3,
    rest_scale: Vec3,
}

/// A worker's memory for the hierarchy walk.
pub struct Hierarchy {
    skeleton: Arc<Skeleton>,
    steps: Box<[Step]>,
    rotations: Box<[[Row; 4]]>,
    translations: Box<[[Row; 3]]>,
    scales: Box<[[Row; 3]]>,
    /// The model matrices of the current joint's ancestors.
    ancestors: Box<[[Row; 12]]>,
}

impl Hierarchy {
    /// Memory for poses of this skeleton.
    pub fn new(skeleton: &Arc<Skeleton>) -> Self {
        let step = |id: JointId| {
            let joint = skeleton.joint(id);
            Step {
                slot: skeleton.slot(id),
                depth: joint.depth as usize,
                has_children: skeleton.subtree(id).len() > 1,
                has_rest_scale: joint.rest.scale != Vec3::ONE,
                rest_translation: joint.rest.translation,
                rest_scale: joint.rest.scale,
            }
        };
        let steps: Box<[Step]> = skeleton.joint_ids().map(step).collect();
        let slots = steps.len().next_multiple_of(LANES);
        let depth = steps.iter().map(|step| step.depth).max().unwrap_or(0);
        Self {
            skeleton: Arc::clone(skeleton),
            steps,
            rotations: vec![[Row::ZERO; 4]; slots].into(),
            translations: vec![[Row::ZERO; 3]; slots].into(),
            scales: vec![[Row::ZERO; 3]; slots].into(),
            ancestors: vec![[Row::ZERO; 12]; depth + 1].into(),
        }
    }

    /// Writes the matrices of one to eight poses, `poses[i]` into row `rows[i]` of the output.
    ///
    /// # Panics
    /// If a pose or the layout is of another skeleton, or a row lies outside the buffer.
    pub fn write(
        &mut self,
        simd: Simd,
        poses: &[BonePose],
        rows: &[usize],
        output: &mut MatrixRows<'_>,
    ) {
        let (count, floats) = (poses.len(), output.layout.floats());
        assert!((1..=LANES).contains(&count) && rows.len() == count);
        assert_eq!(output.layout.skeleton().fingerprint(), self.skeleton.fingerprint());
        // Spare lanes repeat the last character, and write the same values to the same place.
        let poses = each!(LANES, lane => &poses[lane.min(count - 1)]);
        let starts = each!(LANES, lane => rows[lane.min(count - 1)].saturating_mul(output.stride));
        assert!(starts.iter().all(|start| start.saturating_add(floats) <= output.buffer.len()));

        let base = output.buffer.as_mut_ptr();
        let sink = Sink {
            rows: each!(LANES, lane => base.wrapping_add(starts[lane])),
            next_tile: LANES * output.stride,
        };
        let entries = &output.layout.entries;
        match output.layout.format() {
            MatrixFormat::Rows3x4 => {
                with_lanes!(simd, l => self.walk::<_, 12>(l, poses, entries, &sink))
            }
            MatrixFormat::Columns4x4 => {
                with_lanes!(simd, l => self.walk::<_, 16>(l, poses, entries, &sink))
            }
        }
    }

    #[inline(always)]
    fn walk<L: Lanes, const FLOATS: usize>(
        &mut self,
        l: L,
        poses: [&BonePose; LANES],
        mut entries: &[Entry],
        sink: &Sink,
    ) {
        let all = self.rotations.len() / LANES;
        transpose(l, each!(LANES, i => &poses[i].channels.rotations), all, &mut self.rotations);
        let translated = transpose(
            l,
            each!(LANES, i => &poses[i].channels.translations),
            0,
            &mut self.translations,
        );
        let scaled =
            transpose(l, each!(LANES, i => &poses[i].channels.scales), 0, &mut self.scales);

        for (index, step) in self.steps.iter().enumerate() {
            let translation = if step.slot < translated {
                lanes::load(l, &self.translations[step.slot])
            } else {
                each!(3, c => lanes::splat(l, step.rest_translation[c]))
            };
            let mut model = compose(l, lanes::load(l, &self.rotations[step.slot]), translation);
            // Skipping a scale of 1 changes no bit.
            if step.slot < scaled || step.has_rest_scale {
                let scale = if step.slot < scaled {
                    lanes::load(l, &self.scales[step.slot])
                } else {
                    each!(3, c => lanes::splat(l, step.rest_scale[c]))
                };
                model = each!(12, i => if i < 9 { model[i] * scale[i / 3] } else { model[i] });
            }
            if step.depth > 0 {
                model = multiply(lanes::load(l, &self.ancestors[step.depth - 1]), model);
            }
            if step.has_children {
                lanes::store(model, &mut self.ancestors[step.depth]);
            }
            while let [entry, later @ ..] = entries
                && entry.joint.index() == index
            {
                let matrix = match &entry.inverse_bind {
                    Some(bind) => multiply(model, each!(12, i => lanes::splat(l, bind[i]))),
                    None => model,
                };
                // SAFETY: `write` checked that each row holds all of the layout's entries.
                unsafe { sink.write::<L, FLOATS>(l, matrix, entry.offset) };
                entries = later;
            }
        }
    }
}

/// Puts one character in each lane, for at least `least` groups and all that any pose moves.
/// Returns the number of slots filled.
#[inline(always)]
fn transpose<L: Lanes, const N: usize>(
    l: L,
    channels: [&Channel<N>; LANES],
    least: usize,
    slots: &mut [[Row; N]],
) -> usize {
    let extent = channels.iter().fold(least, |extent, channel| extent.max(channel.extent));
    for (group, slots) in slots.as_chunks_mut::<LANES>().0[..extent].iter_mut().enumerate() {
        let groups = each!(LANES, i => &channels[i].groups[group]);
        for component in 0..N {
            let by_slot = lanes::gather_rows(l, each!(LANES, i => &groups[i][component]));
            for (slot, value) in slots.iter_mut().zip(by_slot) {
                value.store_array(&mut slot[component].0);
            }
        }
    }
    extent * LANES
}

#[inline(always)]
fn compose<L: Lanes>(l: L, [x, y, z, w]: Wide<L, 4>, [tx, ty, tz]: Wide<L, 3>) -> Matrix<L> {
    let (x2, y2, z2, one) = (x + x, y + y, z + z, lanes::splat(l, 1.0));
    let (xx, yy, zz) = (x * x2, y * y2, z * z2);
    let (xy, xz, yz) = (x * y2, x * z2, y * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [
        one - (yy + zz),
        xy + wz,
        xz - wy,
        xy - wz,
        one - (xx + zz),
        yz + wx,
        xz + wy,
        yz - wx,
        one - (xx + yy),
        tx,
        ty,
        tz,
    ]
}

#[inline(always)]
fn multiply<L: Lanes>(a: Matrix<L>, b: Matrix<L>) -> Matrix<L> {
    #[inline(always)]
    fn turn<L: Lanes>(a: &Matrix<L>, b: &Matrix<L>, column: usize) -> Wide<L, 3> {
        each!(3, row => a[row] * b[3 * column] + a[3 + row] * b[3 * column + 1] + a[6 + row] * b[3 * column + 2])
    }
    let (x, y, z, t) = (turn(&a, &b, 0), turn(&a, &b, 1), turn(&a, &b, 2), turn(&a, &b, 3));
    [x[0], x[1], x[2], y[0], y[1], y[2], z[0], z[1], z[2], t[0] + a[9], t[1] + a[10], t[2] + a[11]]
}

/// Where each lane's matrices go.
struct Sink {
    rows: [*mut f32; LANES],
    /// Floats from a row to the one that this lane is likely to write next.
    next_tile: usize,
}

impl Sink {
    /// # Safety
    /// Each row must be writable for `FLOATS` floats from `offset`.
    #[inline(always)]
    unsafe fn write<L: Lanes, const FLOATS: usize>(&self, l: L, m: Matrix<L>, offset: usize) {
        // The buffer is too large to stay cached, and fetching it here overlaps the arithmetic.
        for row in self.rows {
            lanes::prefetch(row.wrapping_add(offset + self.next_tile));
        }
        let (zero, one) = (lanes::splat(l, 0.0), lanes::splat(l, 1.0));
        // SAFETY: these cover `FLOATS` floats from `offset`, which the caller vouches for.
        unsafe {
            if FLOATS == 12 {
                self.write_four(l, [m[0], m[3], m[6], m[9]], offset);
                self.write_four(l, [m[1], m[4], m[7], m[10]], offset + 4);
                self.write_four(l, [m[2], m[5], m[8], m[11]], offset + 8);
            } else {
                self.write_four(l, [m[0], m[1], m[2], zero], offset);
                self.write_four(l, [m[3], m[4], m[5], zero], offset + 4);
                self.write_four(l, [m[6], m[7], m[8], zero], offset + 8);
                self.write_four(l, [m[9], m[10], m[11], one], offset + 12);
            }
        }
    }

    /// # Safety
    /// Each row must be writable for four floats from `offset`.
    #[inline(always)]
    unsafe fn write_four<L: Lanes>(&self, l: L, values: Wide<L, 4>, offset: usize) {
        let pairs = lanes::transpose_halves(l, values);
        for (lane, pair) in pairs.into_iter().enumerate() {
            let (low, high) = l.split_f32x8(pair);
            // SAFETY: the caller vouches for these four floats of each row.
            unsafe {
                self.rows[lane].add(offset).cast::<[f32; 4]>().write(low.to_array());
                self.rows[lane + 4].add(offset).cast::<[f32; 4]>().write(high.to_array());
            }
        }
    }
}
