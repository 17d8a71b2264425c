//! What rides on joints, in the world: sockets and bounds. Each character is in a lane.

use glam::{Affine3, DVec3, Mat3, Vec3};

use super::Hierarchy;
use super::tile::bound;
use crate::bounds::WEAK_SHARE;
use crate::lanes::{self, LANES, Lanes, Row, Select, SimdBase, Wide, f32x8};
use crate::layout::Entry;
use crate::{Aabb, BonePose, JointBox, MatrixFormat, Rig, Simd, SocketId, each, with_lanes};

/// Bounds grow by this share of their reach, which covers the rounding of a host's own skinning.
const ROUNDING: f32 = 1e-5;

/// From a character's model space to the world. The position is added last, in `f64`, so that the
/// walk is as exact far from the origin as at it.
#[derive(Clone, Copy, Debug)]
pub struct WorldFrame {
    /// Rotation and scale.
    pub axes: Mat3,
    /// In metres.
    pub position: DVec3,
}

impl WorldFrame {
    /// A box around the character's position, along the world's axes, as one in the world that is
    /// rounded outwards.
    pub fn place(&self, Aabb { min, max }: Aabb) -> Aabb {
        let margin = ROUNDING * min.abs().max(max.abs()).max_element();
        let at = |corner: Vec3| (self.position + corner.as_dvec3()).as_vec3();
        Aabb { min: at(min - margin).map(f32::next_down), max: at(max + margin).map(f32::next_up) }
    }
}

impl Hierarchy {
    /// Gives `emit` every socket of one to eight poses, with the pose's index.
    pub fn sockets(
        &mut self,
        simd: Simd,
        rig: &Rig,
        poses: &[BonePose],
        frames: &[WorldFrame],
        mut emit: impl FnMut(usize, SocketId, Affine3),
    ) {
        let Some(layout) = rig.socket_layout() else { return };
        let world = self.enter(simd, rig, poses, frames);
        with_lanes!(simd, l => self.tile.visit(l, layout, &world, #[inline(always)] |entry, joint| {
            let rows = each!(3, row => bound(l, joint[row], entry).map(|lanes| lanes.to_array()));
            for (lane, frame) in frames.iter().enumerate() {
                let column = |column: usize| Vec3::from(rows.map(|row| row[column][lane]));
                let position = (frame.position + column(3).as_dvec3()).as_vec3();
                let matrix = Affine3::from_cols(column(0), column(1), column(2), position);
                emit(lane, SocketId::new(index(entry)), matrix);
            }
        }));
    }

    /// Gives `emit` the box around [`Rig::bounds`] in each of one to eight poses, with its index.
    pub fn bounds(
        &mut self,
        simd: Simd,
        rig: &Rig,
        poses: &[BonePose],
        frames: &[WorldFrame],
        mut emit: impl FnMut(usize, Aabb),
    ) {
        let (boxes, layout) = (rig.bounds(), rig.bounds_layout());
        let world = self.enter(simd, rig, poses, frames);
        let (mut low, mut high) = ([Row::ZERO; 3], [Row::ZERO; 3]);
        with_lanes!(simd, l => {
            // Of the strong boxes, and of the weak ones.
            let mut mins = [[lanes::splat(l, f32::INFINITY); 3]; 2];
            let mut maxs = [[lanes::splat(l, f32::NEG_INFINITY); 3]; 2];
            self.tile.visit(l, layout, &world, #[inline(always)] |entry, joint| {
                let own = &boxes[index(entry)];
                let ((center, half), kind) = (morphed(l, own, poses), usize::from(own.is_weak));
                let (min, max) = (&mut mins[kind], &mut maxs[kind]);
                for (axis, [x, y, z, moved]) in joint.into_iter().enumerate() {
                    let middle = x * center[0] + y * center[1] + z * center[2] + moved;
                    let reach = x.abs() * half[0] + y.abs() * half[1] + z.abs() * half[2];
                    let (from, to) = (middle - reach, middle + reach);
                    min[axis] = from.simd_lt(min[axis]).select(from, min[axis]);
                    max[axis] = to.simd_gt(max[axis]).select(to, max[axis]);
                }
            });
            lanes::store(each!(3, axis => -pulled(-mins[0][axis], -mins[1][axis])), &mut low);
            lanes::store(each!(3, axis => pulled(maxs[0][axis], maxs[1][axis])), &mut high);
        });
        for (lane, frame) in frames.iter().enumerate() {
            let [min, max] = [low, high].map(|rows| Vec3::from(rows.map(|row| row.0[lane])));
            emit(lane, frame.place(Aabb { min, max }));
        }
    }

    /// Takes in the poses, and gives the frames' axes as the matrix that the walk starts from.
    fn enter(
        &mut self,
        simd: Simd,
        rig: &Rig,
        poses: &[BonePose],
        frames: &[WorldFrame],
    ) -> [[Row; 4]; 3] {
        assert!((1..=LANES).contains(&poses.len()) && frames.len() == poses.len());
        assert_eq!(rig.skeleton().fingerprint(), self.fingerprint);
        let last = poses.len() - 1;
        self.tile.fill(simd, each!(LANES, lane => &poses[lane.min(last)]));
        let mut world = [[Row::ZERO; 4]; 3];
        for (lane, frame) in frames.iter().enumerate() {
            for (index, value) in frame.axes.to_cols_array().into_iter().enumerate() {
                world[index % 3][index / 3].0[lane] = value;
            }
        }
        world
    }
}

/// Which of the layout's matrices it is.
#[inline(always)]
fn index(entry: &Entry) -> usize {
    entry.offset / MatrixFormat::Rows3x4.floats()
}

/// The highest that a vertex can be, given the highest of the strong and of the weak boxes.
#[inline(always)]
fn pulled<L: Lanes>(strong: f32x8<L>, weak: f32x8<L>) -> f32x8<L> {
    weak.simd_gt(strong).select(strong + (weak - strong) * WEAK_SHARE, strong)
}

/// A box's centre and half its size, under each pose's morph weights.
#[inline(always)]
fn morphed<L: Lanes>(l: L, own: &JointBox, poses: &[BonePose]) -> (Wide<L, 3>, Wide<L, 3>) {
    let (center, half) = (own.bounds.center(), 0.5 * own.bounds.size());
    let mut center = each!(3, axis => lanes::splat(l, center[axis]));
    let mut half = each!(3, axis => lanes::splat(l, half[axis]));
    for (morph, moves) in &own.morphs {
        let weights = Row(each!(LANES, lane => poses[lane.min(poses.len() - 1)].morph(*morph)));
        let ([weight], middle, spread) = (lanes::load(l, &[weights]), moves.center(), moves.size());
        center = each!(3, axis => center[axis] + weight * middle[axis]);
        half = each!(3, axis => half[axis] + weight.abs() * (0.5 * spread[axis]));
    }
    (center, half)
}
