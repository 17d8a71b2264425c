//! The stages that follow the graph and know the world: foot placement, and then spring bones.

mod calls;
mod feet;
mod gate;
mod springs;
mod stored;

use std::sync::Arc;

use anim_core::{BonePose, Result, Simd};
use anim_graph::Graph;
use anim_graph::eval::Evaluator;
use anim_ik::{GroundHit, GroundRay};

use self::feet::{FootColumn, FootStage};
use self::springs::{SpringColumn, SpringStage};
pub(crate) use self::stored::StoredIk;
use crate::block::Block;

/// Answers rays, on any of the threads that run an update. The hits start as misses.
pub type GroundFn = dyn Fn(&[GroundRay], &mut [GroundHit]) + Send + Sync;

/// What a crowd's characters share.
#[derive(Clone, Default)]
pub(crate) struct IkStages {
    feet: Option<FootStage>,
    /// Without one, rays wait for the host's answers.
    ground: Option<Arc<GroundFn>>,
    springs: Option<SpringStage>,
}

/// A block's columns. Those of a stage that is off are empty.
#[derive(Default)]
pub(crate) struct IkColumns {
    feet: FootColumn,
    springs: SpringColumn,
}

impl IkStages {
    /// Whether a stage is on. Its state depends on every pose, so those are made without outputs too.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.feet.is_some() || self.springs.is_some()
    }

    /// The same settings for another graph, and its rig.
    pub fn rebind(&self, old: &Graph, new: &Graph) -> Result<Self> {
        Ok(Self {
            feet: self.feet.as_ref().map(|feet| FootStage::new(new, &feet.config)).transpose()?,
            ground: self.ground.clone(),
            springs: self.springs.as_ref().map(|springs| springs.rebind(old, new)).transpose()?,
        })
    }

    pub fn row_bytes(&self) -> usize {
        self.feet.as_ref().map_or(0, |feet| feet.row_bytes(self.ground.is_none()))
            + self.springs.as_ref().map_or(0, SpringStage::row_bytes)
    }

    /// Takes note of what a character's graph has just decided, in an update of `dt` seconds.
    #[inline]
    pub fn begin_row(&self, evaluator: &Evaluator, block: &mut Block, row: usize, dt: f64) {
        let control = block.controls[row];
        if let Some(feet) = self.feet.as_ref().filter(|_| !control.is_paused) {
            // The ground does not slow down with the character's clock.
            feet.begin_row(evaluator, block, row, dt.abs() as f32);
        }
        if self.springs.is_some() && !control.is_paused {
            block.ik.springs.wait(row, (dt * control.speed).abs() as f32);
        }
    }

    /// Changes a tile's poses, one for each of `rows`, which ascend.
    #[inline]
    pub fn run_tile(&self, simd: Simd, block: &mut Block, rows: &[usize], poses: &mut [BonePose]) {
        if let Some(feet) = &self.feet {
            feet.run_tile(simd, self.ground.as_deref(), block, rows, poses);
        }
        if let Some(springs) = &self.springs {
            rows.iter().zip(poses).for_each(|(&row, pose)| springs.run(block, row, pose));
        }
    }

    /// Does to a pose what the last update did.
    pub fn replay(&self, simd: Simd, block: &Block, row: usize, pose: &mut BonePose) {
        if let Some(feet) = &self.feet {
            feet.replay(simd, &block.ik.feet, row, pose);
        }
        if let Some(springs) = &self.springs {
            springs.replay(&block.ik.springs, row, pose);
        }
    }

    /// Fits a block's columns to its rows.
    pub fn grow(&self, block: &mut Block) {
        let rows = block.controls.len();
        if let Some(feet) = &self.feet {
            block.ik.feet.resize(feet, rows, self.ground.is_none());
        }
        if let Some(springs) = &self.springs {
            block.ik.springs.resize(springs, rows);
        }
    }

    /// Gives a block the columns of these stages in place of those of `old`. Each character keeps
    /// its switches, and the state of a solver that is still the same.
    pub fn take_over(&self, old: &Self, block: &mut Block) {
        let before = std::mem::take(&mut block.ik);
        self.grow(block);
        for row in 0..block.controls.len() {
            self.copy_row(&mut block.ik, row, (old, &before, row));
        }
    }

    /// As [`IkStages::take_over`], for one new row.
    pub fn copy_row(&self, to: &mut IkColumns, row: usize, from: (&Self, &IkColumns, usize)) {
        let (old, source, source_row) = from;
        if let (Some(new), Some(old)) = (&self.feet, &old.feet) {
            to.feet.copy_row(row, &source.feet, source_row, new.key == old.key);
        }
        if let (Some(new), Some(old)) = (&self.springs, &old.springs) {
            to.springs.copy_row(row, &source.springs, source_row, new.key == old.key);
        }
    }
}

impl IkColumns {
    /// Asks for a row's state. The tile's poses are made in the time that it takes to arrive.
    #[inline]
    pub fn prefetch(&self, row: usize) {
        self.feet.prefetch(row);
    }

    /// Makes a row that of a new character.
    pub fn reset(&mut self, row: usize) {
        self.feet.reset(row);
        self.springs.reset(row);
    }

    /// Makes a row forget its past, but not its switches.
    pub fn restart(&mut self, row: usize) {
        self.feet.restart(row);
        self.springs.restart(row);
    }
}

/// Tells apart solvers whose states do not fit one another.
fn key(graph: &Graph, state_len: usize, joints: impl Iterator<Item = anim_core::JointId>) -> u64 {
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    hash.update(&graph.skeleton().fingerprint().to_le_bytes());
    hash.update(&(state_len as u64).to_le_bytes());
    joints.for_each(|joint| hash.update(&joint.0.to_le_bytes()));
    hash.digest()
}

/// A row's run of a column that has `len` entries for each, or nothing if the column is empty.
#[inline]
fn run_of<T>(column: &[T], row: usize, len: usize) -> &[T] {
    column.get(row * len..(row + 1) * len).unwrap_or_default()
}

#[inline]
fn run_of_mut<T>(column: &mut [T], row: usize, len: usize) -> &mut [T] {
    column.get_mut(row * len..(row + 1) * len).unwrap_or_default()
}
