//! Level of detail: who is posed in an update, and with which joints. Every character decides in
//! every update, so its events, root motion and curves are those of the full rate.

mod row;
mod schedule;
mod settings;

use anim_core::glam::DVec3;
use anim_core::lanes::FloatMode;
use anim_core::{Result, ensure};

pub use self::row::LodOutcome;
pub(crate) use self::row::{LodColumn, LodRow, PosePool};
pub(crate) use self::schedule::Scheduler;
pub use self::settings::{LodLevel, LodSettings};
use crate::block::BLOCK;
use crate::limits::MAX_IMPORTANCE;
use crate::{CharacterId, Crowd};

impl Crowd {
    /// Sets the levels of detail.
    pub fn set_lod(&mut self, settings: &LodSettings) -> Result<()> {
        self.install_lod(Scheduler::new(self.graph().skeleton(), settings)?)
    }

    /// Sets how far a character is from the viewer, in the units of [`LodLevel::distance`]. Default 0.
    pub fn set_distance(&mut self, id: CharacterId, distance: f32) -> Result<()> {
        self.set_distances(1, |_| (id, distance))
    }

    /// Like [`Crowd::set_distance`], for `count` characters. All are checked before any is set.
    pub fn set_distances(
        &mut self,
        count: usize,
        entry: impl Fn(usize) -> (CharacterId, f32),
    ) -> Result<()> {
        self.set_lod_numbers(count, entry, check_distance, |row| &mut row.distance)
    }

    /// Sets every character's distance to that of its placement from the nearest viewer.
    pub fn measure_distances(
        &mut self,
        viewers: impl IntoIterator<Item = DVec3, IntoIter: Clone>,
    ) -> Result<()> {
        let viewers = viewers.into_iter();
        ensure!(viewers.clone().count() > 0, InvalidArgument, "there is no viewer to measure from");
        for (index, viewer) in viewers.clone().enumerate() {
            ensure!(viewer.is_finite(), InvalidArgument, "viewer {index} is at {viewer}");
        }
        let _mode = FloatMode::standard();
        self.use_lod()?;
        for block in &mut self.blocks {
            let rows = block.lod.rows.iter_mut().zip(&block.placements).zip(&block.controls);
            for ((row, placement), _) in rows.filter(|(_, control)| control.is_alive) {
                let squares = viewers.clone().map(|at| at.distance_squared(placement.position));
                row.distance = squares.fold(f64::INFINITY, f64::min).sqrt() as f32;
            }
        }
        Ok(())
    }

    /// Sets what a character's distance is divided by, and its rank under
    /// [`LodSettings::max_poses`]. Default 1. At 0 it is culled, with or without levels.
    pub fn set_importance(&mut self, id: CharacterId, importance: f32) -> Result<()> {
        self.set_importances(1, |_| (id, importance))
    }

    /// Like [`Crowd::set_importance`], for `count` characters. All are checked before any is set.
    pub fn set_importances(
        &mut self,
        count: usize,
        entry: impl Fn(usize) -> (CharacterId, f32),
    ) -> Result<()> {
        self.set_lod_numbers(count, entry, check_importance, |row| &mut row.importance)
    }

    /// What the last update did with a character's pose.
    #[inline]
    pub fn lod_outcome(&self, id: CharacterId) -> Result<LodOutcome> {
        let (block, row) = self.find(id)?;
        Ok(self.blocks[block].lod.rows.get(row).map_or(LodOutcome::Posed, |row| row.outcome))
    }

    /// Gives each character its row, if the crowd had no level of detail so far.
    #[inline]
    pub(crate) fn use_lod(&mut self) -> Result<()> {
        if self.lod.is_some() { Ok(()) } else { self.install_lod(Scheduler::full_rate()) }
    }

    fn install_lod(&mut self, mut scheduler: Scheduler) -> Result<()> {
        self.blocks.iter_mut().try_for_each(|block| block.lod.reserve(block.controls.len()))?;
        for block in &mut self.blocks {
            block.lod.fit(&scheduler, block.controls.len());
        }
        scheduler.poses = self.lod.take().map(|old| old.poses).unwrap_or_default();
        self.lod = Some(scheduler);
        Ok(())
    }

    #[inline]
    fn set_lod_numbers(
        &mut self,
        count: usize,
        entry: impl Fn(usize) -> (CharacterId, f32),
        check: impl Fn(f32) -> Result<()>,
        field: impl Fn(&mut LodRow) -> &mut f32,
    ) -> Result<()> {
        let _mode = FloatMode::standard();
        for index in 0..count {
            let (id, value) = entry(index);
            let checked = self.find(id).and_then(|_| check(value));
            checked.map_err(|e| if count > 1 { e.at(format_args!("entry {index}")) } else { e })?;
        }
        self.use_lod()?;
        for (id, value) in (0..count).map(entry) {
            *field(&mut self.blocks[id.slot() / BLOCK].lod.rows[id.slot() % BLOCK]) = value;
        }
        Ok(())
    }
}

#[inline]
fn check_distance(distance: f32) -> Result<()> {
    ensure!(distance >= 0.0, InvalidArgument, "distance {distance} is not 0 or more");
    Ok(())
}

#[inline]
fn check_importance(importance: f32) -> Result<()> {
    ensure!(
        (0.0..=MAX_IMPORTANCE).contains(&importance),
        InvalidArgument,
        "importance {importance} is outside 0..{MAX_IMPORTANCE}"
    );
    Ok(())
}
