//! The poses that go through the stages together.

use std::sync::Arc;

use anim_core::lanes::LANES;
use anim_core::{BonePose, Skeleton};
use arrayvec::ArrayVec;

/// Up to eight characters of one block.
pub(crate) struct Tile {
    /// One for each of `rows`. The others are spare.
    pub poses: [BonePose; LANES],
    /// They ascend.
    pub rows: ArrayVec<usize, LANES>,
}

impl Tile {
    pub fn new(skeleton: &Arc<Skeleton>) -> Self {
        Self { poses: std::array::from_fn(|_| BonePose::rest(skeleton)), rows: ArrayVec::new() }
    }

    /// The pose of the row that is added next.
    #[inline]
    pub fn spare(&mut self) -> &mut BonePose {
        &mut self.poses[self.rows.len()]
    }

    /// Each row, with its pose.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (usize, &mut BonePose)> {
        self.rows.iter().copied().zip(&mut self.poses)
    }

    /// Visits each row with its pose, and takes out those for which `keep` says false.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(usize, &mut BonePose) -> bool) {
        for (index, row) in std::mem::take(&mut self.rows).into_iter().enumerate() {
            if keep(row, &mut self.poses[index]) {
                self.poses.swap(index, self.rows.len());
                self.rows.push(row);
            }
        }
    }
}
