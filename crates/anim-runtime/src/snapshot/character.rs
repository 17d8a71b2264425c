//! One character in a snapshot: its controls, placement and last root motion; its graph's state; its
//! row of each stage's columns; and then tagged sections, up to a zero.

use std::collections::BTreeSet;
use std::sync::Arc;

use anim_core::glam::{DVec3, Quat};
use anim_core::schema::{Schema, Transfer};
use anim_core::{Result, Skeleton, ensure, error};
use anim_program::eval::StateTransfer;
use anim_program::{Placement, RootMotion};

use super::{Layout, SnapshotForm, take, take_each, take_slice};
use crate::block::{Block, Control};
use crate::limits::MAX_SPEED;
use crate::lod::{PosePool, Scheduler};
use crate::stage::Columns;
use crate::update::Pipeline;

/// The tag after a character's last section.
pub(super) const END: u8 = 0;
/// Before its graph's state.
pub(super) const CONTROL_BYTES: usize = 2 + 8 * size_of::<f64>() + 5 * size_of::<f32>();

pub(super) fn write_character(
    pipeline: &Pipeline,
    block: &Block,
    row: usize,
    form: SnapshotForm,
    bytes: &mut Vec<u8>,
) {
    let (control, Placement { position, rotation, scale }, motion) =
        (block.controls[row], block.placements[row], block.motions[row]);
    let [[x, y, z], [a, b, c]] = [position, motion.translation].map(|vector| vector.to_array());
    let doubles = [control.speed, x, y, z, a, b, c, motion.yaw];
    bytes.extend_from_slice(&[control.is_paused.into(), control.applies_root_motion.into()]);
    bytes.extend_from_slice(bytemuck::bytes_of(&doubles));
    bytes.extend_from_slice(bytemuck::bytes_of(&[
        rotation.x, rotation.y, rotation.z, rotation.w, scale,
    ]));
    let (words, buffers) = block.states.row(row);
    pipeline.graph.write_state(words, buffers, bytes);
    block.columns.write(row, bytes);
    pipeline.stages.write_sections(block, row, form, bytes);
    block.lod.write(row, bytes);
    bytes.push(END);
}

/// Where characters come from: a snapshot, another crowd, or the same one under another graph.
pub(crate) struct Source<'a> {
    /// That of its poses.
    pub skeleton: &'a Arc<Skeleton>,
    /// Whether the crowd that takes them has that skeleton too.
    pub is_same_skeleton: bool,
    dropped: BTreeSet<String>,
}

impl<'a> Source<'a> {
    pub fn new(skeleton: &'a Arc<Skeleton>, own: &Skeleton) -> Self {
        let is_same_skeleton = skeleton.fingerprint() == own.fingerprint();
        Self { skeleton, is_same_skeleton, dropped: BTreeSet::new() }
    }

    /// Notes state that has no place, for [`crate::Crowd::dropped_state`].
    pub fn drop_state(&mut self, what: &str) {
        if !self.dropped.contains(what) {
            self.dropped.insert(what.to_owned());
        }
    }

    /// Those notes, and what the transfers dropped.
    pub fn dropped<'b>(mut self, others: impl IntoIterator<Item = &'b str>) -> Vec<String> {
        others.into_iter().for_each(|what| self.drop_state(what));
        self.dropped.into_iter().collect()
    }
}

/// Carries rows of the stages' columns from one schema to another.
pub(crate) struct ColumnTransfer<'a> {
    /// Unless the schemas are the same.
    transfer: Option<Transfer<'a>>,
    old_bytes: usize,
    old: Vec<u8>,
    new: Vec<u8>,
}

impl<'a> ColumnTransfer<'a> {
    pub fn new(from: &'a Schema, to: &'a Schema) -> Self {
        let transfer = (!std::ptr::eq(from, to) && from != to).then(|| Transfer::new(from, to));
        Self { transfer, old_bytes: from.size().bytes as usize, old: Vec::new(), new: Vec::new() }
    }

    /// Fills a row from the front of `bytes`.
    #[inline]
    pub fn read(&mut self, columns: &mut Columns, row: usize, bytes: &mut &[u8]) -> Result<()> {
        let Some(transfer) = &mut self.transfer else { return columns.read(row, bytes) };
        columns.reset(row);
        self.new.clear();
        columns.write(row, &mut self.new);
        transfer.apply(take_slice(bytes, self.old_bytes)?, &mut self.new, |_, _| {});
        columns.read(row, &mut &self.new[..])
    }

    /// Fills a row from a living character's.
    pub fn copy(&mut self, from: (&Columns, usize), to: (&mut Columns, usize)) -> Result<()> {
        let mut old = std::mem::take(&mut self.old);
        old.clear();
        from.0.write(from.1, &mut old);
        let copied = self.read(to.0, to.1, &mut &old[..]);
        self.old = old;
        copied
    }

    pub fn dropped(&self) -> impl Iterator<Item = &str> {
        self.transfer.iter().flat_map(Transfer::dropped)
    }
}

/// Reads any number of a snapshot's characters.
pub(super) struct Reader<'a> {
    pipeline: &'a Pipeline,
    source: Source<'a>,
    /// Unless the snapshot has the crowd's own layout.
    states: Option<StateTransfer<'a>>,
    columns: ColumnTransfer<'a>,
    pub has_met_lod: bool,
}

impl<'a> Reader<'a> {
    /// Without a layout they have the pipeline's own.
    pub fn new(pipeline: &'a Pipeline, layout: Option<&'a Layout>) -> Self {
        let own = &*pipeline.layout().layout;
        let states = layout
            .map(|it| StateTransfer::new((&it.graph, &it.skeleton), (&own.graph, &pipeline.graph)));
        let layout = layout.unwrap_or(own);
        Self {
            pipeline,
            source: Source::new(&layout.skeleton, &own.skeleton),
            states,
            columns: ColumnTransfer::new(&layout.stages, &own.stages),
            has_met_lod: false,
        }
    }

    /// Puts a character in a crowd's row, in place of any that is there.
    #[inline]
    pub fn replace(
        &mut self,
        block: &mut Block,
        row: usize,
        generation: u32,
        lod: Option<&mut Scheduler>,
        bytes: &mut &[u8],
    ) -> Result<()> {
        let (before, is_rewritten) =
            (block.controls[row], lod.as_ref().is_some_and(|lod| lod.writes_held_rows()));
        let was_written = block.lod.rows.get(row).is_some_and(|row| row.is_written);
        self.read(block, row, lod.map(|lod| &mut lod.poses), bytes)?;
        block.controls[row].generation = generation;
        if let Some(lod) = block.lod.rows.get_mut(row) {
            // A row that updates leave alone would go on showing the abandoned future.
            lod.is_written = was_written && is_rewritten && before.generation == generation;
        }
        Ok(())
    }

    /// Overwrites all of a row but its generation. After an error the row can only be vacated.
    pub fn read(
        &mut self,
        block: &mut Block,
        row: usize,
        poses: Option<&mut PosePool>,
        bytes: &mut &[u8],
    ) -> Result<()> {
        read_controls(block, row, bytes)?;
        let Pipeline { graph, buffers, .. } = self.pipeline;
        match &mut self.states {
            Some(states) => block.states.replace(row, states.read(bytes)?),
            None => graph.read_state_into(bytes, block.states.row_mut(row), buffers)?,
        }
        self.columns.read(&mut block.columns, row, bytes)?;
        self.pipeline.stages.read_sections(&mut self.source, block, row, bytes)?;
        if let Some(poses) = poses {
            self.has_met_lod |= block.lod.read(row, &self.source, poses, bytes)?;
        }
        let [tag] = take(bytes)?;
        ensure!(tag == END, BadData, "it has a section {tag} that this release does not know");
        Ok(())
    }

    pub fn dropped(self) -> Vec<String> {
        self.source.dropped(
            self.columns.dropped().chain(self.states.iter().flat_map(StateTransfer::dropped)),
        )
    }
}

#[inline]
fn read_controls(block: &mut Block, row: usize, bytes: &mut &[u8]) -> Result<()> {
    let [is_paused, applies_root_motion] = take(bytes)?.map(|flag| flag != 0);
    let [speed, x, y, z, a, b, c, yaw] = take_each(bytes, f64::from_le_bytes)?;
    let [rotation @ .., scale] = take_each::<_, 4, 5>(bytes, f32::from_le_bytes)?;
    let placement =
        Placement { position: DVec3::new(x, y, z), rotation: Quat::from_array(rotation), scale };
    placement.check().map_err(|e| error!(BadData, "{e}"))?;
    ensure!(
        speed.abs() <= MAX_SPEED && [a, b, c, yaw].iter().all(|x| x.is_finite()),
        BadData,
        "a speed or a root motion is out of range"
    );
    let control = &mut block.controls[row];
    *control = Control { speed, is_alive: true, is_paused, applies_root_motion, ..*control };
    block.placements[row] = placement;
    block.motions[row] = RootMotion { translation: DVec3::new(a, b, c), yaw };
    Ok(())
}
