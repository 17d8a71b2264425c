//! One character's level of detail.

use std::sync::Arc;

use anim_core::kernels::{self, Input, JointSubset};
use anim_core::{BonePose, Result, Simd, Skeleton, ensure, error};

use super::Scheduler;
use crate::limits::MAX_LOD_INTERVAL;
use crate::snapshot::{take, take_each};

/// What an update did with a character's pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LodOutcome {
    /// It was made and written.
    Posed,
    /// It was moved towards the last one that was made, and written.
    Interpolated,
    /// It was skipped, and the character's rows hold an earlier one.
    Held,
    /// It was skipped, and the character is not to be drawn: it is culled or, under a cap, still
    /// waits for its first pose.
    Culled,
}

/// A block's column. It is empty in a crowd without levels of detail.
#[derive(Default)]
pub(crate) struct LodColumn {
    pub rows: Vec<LodRow>,
    /// By level.
    subsets: Arc<[Option<JointSubset>]>,
}

impl LodColumn {
    pub fn fit(&mut self, scheduler: &Scheduler, rows: usize) {
        self.rows.resize_with(rows, LodRow::default);
        self.subsets = Arc::clone(&scheduler.subsets);
    }

    /// Takes in a tile's new poses, and changes them to the ones to show.
    #[inline]
    pub fn accept(&mut self, simd: Simd, rows: &[usize], poses: &mut [BonePose], is_written: bool) {
        if !self.rows.is_empty() {
            for (&row, pose) in rows.iter().zip(poses) {
                self.rows[row].accept(simd, pose);
                self.rows[row].is_written = is_written;
            }
        }
    }

    /// The joints that move, if not all do.
    #[inline]
    pub fn subset(&self, row: usize) -> Option<&JointSubset> {
        self.subsets[usize::from(self.rows[row].level)].as_ref()
    }
}

#[derive(Clone)]
pub(crate) struct LodRow {
    pub distance: f32,
    pub importance: f32,
    /// Updates that it has waited for under the cap.
    pub late: u32,
    /// Updates to skip before its next pose.
    pub wait: u8,
    /// Index of the scheduler's levels, in the last update.
    pub level: u8,
    pub outcome: LodOutcome,
    /// Whether it has been posed since it was spawned or culled.
    pub is_shown: bool,
    /// Whether the host's buffers have had a pose of it. That is not so after a snapshot brought it
    /// into a slot, which is why a snapshot leaves this out.
    pub is_written: bool,
    /// On a level that interpolates, from its first pose on.
    pub glide: Option<Box<Glide>>,
}

/// The two ends of an interpolation.
#[derive(Clone)]
pub(crate) struct Glide {
    shown: BonePose,
    target: BonePose,
    /// False only within the update that gives it its first pose.
    pub has_started: bool,
}

impl Glide {
    pub fn new(skeleton: &Arc<Skeleton>) -> Box<Self> {
        let rest = || BonePose::rest(skeleton);
        Box::new(Self { shown: rest(), target: rest(), has_started: false })
    }
}

impl Default for LodRow {
    fn default() -> Self {
        Self {
            distance: 0.0,
            importance: 1.0,
            late: 0,
            wait: 0,
            level: 0,
            outcome: LodOutcome::Culled,
            is_shown: false,
            is_written: false,
            glide: None,
        }
    }
}

impl LodRow {
    #[inline]
    fn accept(&mut self, simd: Simd, pose: &mut BonePose) {
        self.is_shown = true;
        let Some(glide) = &mut self.glide else { return };
        kernels::copy(simd, &mut glide.target, Input::pose(pose));
        if std::mem::replace(&mut glide.has_started, true) {
            self.interpolate(simd, pose);
        } else {
            kernels::copy(simd, &mut glide.shown, Input::pose(pose));
        }
    }

    /// Goes one update's share of the way, so as to arrive in the last one before the next pose.
    #[inline]
    pub fn interpolate(&mut self, simd: Simd, out: &mut BonePose) {
        let Some(Glide { shown, target, .. }) = self.glide.as_deref_mut() else { return };
        let weight = 1.0 / f32::from(self.wait + 1);
        kernels::blend(simd, out, Input::pose(shown), Input::pose(target), weight, None);
        kernels::copy(simd, shown, Input::pose(out));
    }

    /// For a character whose graph or crowd changes: it is posed at once.
    pub fn restarted(&self) -> Self {
        Self { distance: self.distance, importance: self.importance, ..Self::default() }
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        let numbers = [self.distance, self.importance];
        bytes.extend(numbers.map(f32::to_le_bytes).as_flattened());
        bytes.extend(self.late.to_le_bytes());
        bytes.extend([self.wait, self.is_shown.into(), self.glide.is_some().into()]);
        if let Some(glide) = &self.glide {
            glide.shown.write(bytes);
            glide.target.write(bytes);
        }
    }

    pub fn read(skeleton: &Arc<Skeleton>, bytes: &mut &[u8]) -> Result<Self> {
        let [distance, importance] = take_each(bytes, f32::from_le_bytes)?;
        let (late, [wait, is_shown, glides]) = (u32::from_le_bytes(take(bytes)?), take(bytes)?);
        super::check_distance(distance)
            .and(super::check_importance(importance))
            .map_err(|e| error!(BadData, "{e}"))?;
        ensure!(u32::from(wait) < MAX_LOD_INTERVAL, BadData, "a level of detail is out of range");
        let mut pose = || BonePose::read(skeleton, bytes);
        let glide = match glides {
            0 => None,
            _ => Some(Box::new(Glide { shown: pose()?, target: pose()?, has_started: true })),
        };
        let is_shown = is_shown != 0;
        let outcome = if is_shown { LodOutcome::Held } else { LodOutcome::Culled };
        let row = Self { distance, importance, late, wait, ..Self::default() };
        Ok(Self { outcome, is_shown, glide, ..row })
    }
}
