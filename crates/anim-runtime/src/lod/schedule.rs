//! Chooses, before an update's jobs start, which characters it poses.
//!
//! Each pose books the character's next one. A level's bookings are kept even over its interval,
//! whichever slots are on it and however they come and go.

use std::sync::Arc;

use anim_core::kernels::JointSubset;
use anim_core::lanes::FloatMode;
use anim_core::{Result, Skeleton};

use super::row::Glide;
use super::{LodLevel, LodOutcome, LodRow, LodSettings};
use crate::block::Block;
use crate::limits::MAX_LOD_INTERVAL;

/// The first of a scheduler's levels, which are there without settings.
const UNIMPORTANT: u8 = 0;
/// Physics needs every pose, so these pass any cap.
const PHYSICAL: u8 = 1;
const FULL: u8 = 2;

struct Level {
    distance: f32,
    interval: u8,
    interpolates: bool,
    /// The characters on it.
    count: u32,
    /// Their poses, by updates from now.
    booked: [u32; MAX_LOD_INTERVAL as usize + 1],
}

pub(crate) struct Scheduler {
    settings: LodSettings,
    levels: Vec<Level>,
    /// By level.
    pub(super) subsets: Arc<[Option<JointSubset>]>,
    /// Under a cap, the rank of each character that is due.
    ranks: Vec<u64>,
    #[allow(clippy::vec_box, reason = "they change hands")]
    spare_glides: Vec<Box<Glide>>,
}

impl Scheduler {
    pub fn full_rate() -> Self {
        let levels = [LodLevel::culled(0.0), LodLevel::new(0.0, 1), LodLevel::new(0.0, 1)];
        Self {
            settings: LodSettings::default(),
            levels: levels.iter().map(Level::new).collect(),
            subsets: [None, None, None].into(),
            ranks: Vec::new(),
            spare_glides: Vec::new(),
        }
    }

    pub fn new(skeleton: &Skeleton, settings: &LodSettings) -> Result<Self> {
        settings.check()?;
        let mut scheduler = Self::full_rate();
        let mut subsets = scheduler.subsets.to_vec();
        for (index, level) in settings.levels.iter().enumerate() {
            let subset =
                (!level.joints.is_empty()).then(|| JointSubset::new(skeleton, &level.joints));
            subsets.push(subset.transpose().map_err(|e| e.at(format!("levels[{index}].joints")))?);
            scheduler.levels.push(Level::new(level));
        }
        Ok(Self { settings: settings.clone(), subsets: subsets.into(), ..scheduler })
    }

    /// The same levels, for another skeleton.
    pub fn rebound(&self, from: &Skeleton, to: &Skeleton) -> Result<Self> {
        Self::new(to, &self.settings.rebound(from, to))
    }

    /// Sets every character's level and outcome. None is posed unless poses are wanted.
    pub fn plan(&mut self, skeleton: &Arc<Skeleton>, blocks: &mut [Block], wants_poses: bool) {
        let _mode = FloatMode::standard();
        let cap = if wants_poses { self.settings.max_poses } else { Some(0) };
        self.ranks.clear();
        self.ranks
            .reserve(cap.map_or(0, |_| blocks.iter().map(|block| block.controls.len()).sum()));
        for level in &mut self.levels {
            (level.count, level.booked) = (0, [0; _]);
        }
        for_each_row(blocks, |slot, row, is_physical| {
            self.survey(slot, row, is_physical, cap.is_some())
        });

        let physical = self.levels[usize::from(PHYSICAL)].count as usize;
        let first_refused = match cap.map(|cap| cap.saturating_sub(physical)) {
            Some(cap) if cap < self.ranks.len() => *self.ranks.select_nth_unstable(cap).1,
            _ => u64::MAX,
        };
        for_each_row(blocks, |slot, row, _| self.settle(skeleton, slot, row, first_refused));
    }

    /// Finds a character's level, and counts it there.
    #[inline]
    fn survey(&mut self, slot: usize, row: &mut LodRow, is_physical: bool, is_capped: bool) {
        row.level = if is_physical {
            PHYSICAL
        } else if row.importance > 0.0 {
            let distance = row.distance / row.importance;
            let further = &self.levels[usize::from(FULL) + 1..];
            FULL + further.iter().filter(|level| level.distance <= distance).count() as u8
        } else {
            UNIMPORTANT
        };
        let level = &mut self.levels[usize::from(row.level)];
        if !level.interpolates && row.glide.is_some() {
            self.spare_glides.extend(row.glide.take());
        }
        if level.interval == 0 {
            (row.wait, row.late) = (0, 0);
            return;
        }
        if row.wait >= level.interval {
            row.wait %= level.interval;
        }
        level.count += 1;
        level.booked[usize::from(row.wait)] += 1;
        if is_capped && row.wait == 0 && !is_physical {
            self.ranks.push(level.rank(slot, row));
        }
    }

    #[inline]
    fn settle(&mut self, skeleton: &Arc<Skeleton>, slot: usize, row: &mut LodRow, refused: u64) {
        let level = &mut self.levels[usize::from(row.level)];
        row.outcome = if level.interval == 0 {
            LodOutcome::Culled
        } else if row.wait > 0 {
            row.wait -= 1;
            if row.glide.is_some() { LodOutcome::Interpolated } else { LodOutcome::Held }
        } else if refused != u64::MAX && row.level != PHYSICAL && level.rank(slot, row) >= refused {
            row.late = row.late.saturating_add(1);
            if row.is_shown { LodOutcome::Held } else { LodOutcome::Culled }
        } else {
            (row.wait, row.late) = (level.book() - 1, 0);
            if level.interpolates && row.glide.is_none() {
                let mut glide = self.spare_glides.pop().unwrap_or_else(|| Glide::new(skeleton));
                glide.has_started = false;
                row.glide = Some(glide);
            }
            LodOutcome::Posed
        };
    }
}

impl Level {
    fn new(level: &LodLevel) -> Self {
        Self {
            distance: level.distance,
            interval: level.interval as u8,
            interpolates: level.interpolates && level.interval > 1,
            count: 0,
            booked: [0; _],
        }
    }

    /// The updates until a character's next pose: the interval, unless that update has its share.
    #[inline]
    fn book(&mut self) -> u8 {
        let mut ahead = usize::from(self.interval);
        if self.booked[ahead] * u32::from(self.interval) >= self.count {
            ahead = (1..=ahead).rev().min_by_key(|&ahead| self.booked[ahead]).unwrap_or(ahead);
        }
        self.booked[ahead] += 1;
        ahead as u8
    }

    /// Lower goes first, and no two are equal. One that has no pose to show is the most urgent.
    #[inline]
    fn rank(&self, slot: usize, row: &LodRow) -> u64 {
        let lateness = 1.0 + row.late as f32 / f32::from(self.interval);
        let urgency = row.importance * lateness;
        // The bits of floats that are not negative rise with their values.
        let order = u32::from(row.is_shown) << 31 | (f32::INFINITY.to_bits() - urgency.to_bits());
        u64::from(order) << 32 | u64::from(row.level) << 24 | slot as u64
    }
}

/// Visits each character with its slot, and whether physics needs its pose.
#[inline]
fn for_each_row(blocks: &mut [Block], mut visit: impl FnMut(usize, &mut LodRow, bool)) {
    for block in blocks {
        for (index, (row, control)) in block.lod.rows.iter_mut().zip(&block.controls).enumerate() {
            if control.is_alive {
                visit(block.first_slot + index, row, block.physics.needs_pose(index));
            }
        }
    }
}
