//! A crowd, and who is in it.

mod control;
mod pool;
mod read;
mod replace;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use anim_core::{Result, Simd, ensure};
use anim_graph::{Graph, Placement, RootMotion};

use self::pool::Pool;
use crate::block::{BLOCK, Block, Control};
use crate::limits::{MAX_CHARACTERS, MAX_THREADS};
use crate::lod::{LodRow, Scheduler};
use crate::update::Workshop;
use crate::{CharacterEvent, CharacterId};

/// How a crowd runs. Nothing here but `applies_root_motion` changes a result.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CrowdOptions {
    /// Threads of the crowd's own pool, or 0 for one per core. Default 1: an update runs on the
    /// thread that calls it, and no pool is made.
    pub threads: usize,
    /// Default: the fastest.
    pub simd: Simd,
    /// Whether new characters are moved by their root motion. Default false: it is only reported.
    pub applies_root_motion: bool,
}

impl Default for CrowdOptions {
    fn default() -> Self {
        Self { threads: 1, simd: Simd::auto(), applies_root_motion: false }
    }
}

impl CrowdOptions {
    /// Sets `threads`.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets `simd`.
    #[must_use]
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// Sets `applies_root_motion`.
    #[must_use]
    pub fn applies_root_motion(self, applies_root_motion: bool) -> Self {
        Self { applies_root_motion, ..self }
    }
}

/// Characters that share one graph, and so one rig.
pub struct Crowd {
    pub(crate) workshop: Workshop,
    pub(crate) options: CrowdOptions,
    pub(crate) threads: Option<Pool>,
    pub(crate) blocks: Vec<Block>,
    pub(crate) lod: Option<Scheduler>,
    pub(crate) physics: crate::physics::Shared,
    /// Empty slots, lowest first, so that the next id follows from who is alive.
    free: BinaryHeap<Reverse<u32>>,
    count: usize,
    slot_count: usize,
    pub(crate) events: Vec<CharacterEvent>,
    pub(crate) has_dropped_events: bool,
}

impl Crowd {
    /// An empty crowd.
    pub fn new(graph: &Arc<Graph>, options: CrowdOptions) -> Result<Self> {
        let count = options.threads;
        ensure!(
            count <= MAX_THREADS,
            LimitExceeded,
            "{count} threads are more than the limit of {MAX_THREADS}"
        );
        let threads = (count != 1).then(|| Pool::new(count)).transpose()?;
        Ok(Self {
            workshop: Workshop::new(
                graph,
                options.simd,
                threads.as_ref().map_or(1, |pool| pool.rayon.current_num_threads()),
            ),
            options,
            threads,
            blocks: Vec::new(),
            lod: None,
            physics: Default::default(),
            free: BinaryHeap::new(),
            count: 0,
            slot_count: 0,
            events: Vec::new(),
            has_dropped_events: false,
        })
    }

    /// The graph that every character runs.
    #[inline]
    pub fn graph(&self) -> &Arc<Graph> {
        &self.workshop.graph
    }

    /// How many characters live.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether none does.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The rows that an output buffer needs: one more than the highest slot in use.
    #[inline]
    pub fn slot_count(&self) -> usize {
        self.slot_count
    }

    /// Every character, by slot.
    pub fn ids(&self) -> impl Iterator<Item = CharacterId> + '_ {
        self.blocks.iter().flat_map(|block| block.live_rows().map(|row| block.id(row)))
    }

    /// Whether the character lives.
    #[inline]
    pub fn contains(&self, id: CharacterId) -> bool {
        self.control_at(id.slot())
            .is_some_and(|control| control.is_alive && control.generation == id.generation())
    }

    /// The bytes that each character takes, without the pose-sized buffers that it holds during a
    /// transition and for what the host supplies.
    pub fn state_bytes_per_character(&self) -> usize {
        Block::ROW_BYTES
            + self.graph().state_bytes()
            + self.workshop.ik.row_bytes()
            + self.lod.as_ref().map_or(0, |_| size_of::<LodRow>())
    }

    /// Adds a character in the lowest empty slot, at the origin, with its clock at 0.
    pub fn spawn(&mut self) -> Result<CharacterId> {
        ensure!(
            self.count < MAX_CHARACTERS,
            LimitExceeded,
            "the crowd has reached the limit of {MAX_CHARACTERS} characters"
        );
        let slot = self.free.pop().map_or(self.count, |Reverse(slot)| slot as usize);
        self.grow(slot + 1);
        (self.count, self.slot_count) = (self.count + 1, self.slot_count.max(slot + 1));
        let (block, row) = (&mut self.blocks[slot / BLOCK], slot % BLOCK);
        let (generation, applies_root_motion) = (
            block.controls[row].generation.wrapping_add(1).max(1),
            self.options.applies_root_motion,
        );
        block.controls[row] =
            Control { generation, is_alive: true, applies_root_motion, ..Control::EMPTY };
        (block.placements[row], block.motions[row]) = (Placement::IDENTITY, RootMotion::NONE);
        self.workshop.graph.start(block.states.row_mut(row).0, slot as u32);
        Ok(block.id(row))
    }

    /// Removes a character. Updates leave its row of the outputs as it is.
    pub fn despawn(&mut self, id: CharacterId) -> Result<()> {
        let (block, row) = self.find(id)?;
        self.vacate(block, row);
        self.free.push(Reverse(id.slot() as u32));
        self.count -= 1;
        while self.slot_count > 0
            && self.control_at(self.slot_count - 1).is_some_and(|control| !control.is_alive)
        {
            self.slot_count -= 1;
        }
        Ok(())
    }

    /// Makes buffers for this many transitions at once. Otherwise they are made when first needed,
    /// and kept.
    pub fn reserve_transitions(&mut self, count: usize) -> Result<()> {
        ensure!(
            count <= MAX_CHARACTERS,
            LimitExceeded,
            "{count} transitions are more than the limit of {MAX_CHARACTERS}"
        );
        self.workshop.buffers.reserve(count);
        Ok(())
    }

    /// A living character's block and row.
    #[inline]
    pub(crate) fn find(&self, id: CharacterId) -> Result<(usize, usize)> {
        ensure!(
            self.contains(id),
            StaleId,
            "character {:#x} was despawned, or is not of this crowd",
            id.0
        );
        Ok((id.slot() / BLOCK, id.slot() % BLOCK))
    }

    /// Lets go of all that a row holds.
    pub(crate) fn vacate(&mut self, block: usize, row: usize) {
        let block = &mut self.blocks[block];
        block.controls[row].is_alive = false;
        block.ik.reset(row);
        block.lod.rows.get_mut(row).map(std::mem::take);
        block.physics.put(row, None);
        block
            .states
            .row_mut(row)
            .1
            .iter_mut()
            .for_each(|buffer| self.workshop.buffers.release(buffer));
    }

    /// Adds empty rows until there are this many slots.
    pub(crate) fn grow(&mut self, slots: usize) {
        for index in self.blocks.len().saturating_sub(1)..slots.div_ceil(BLOCK) {
            if index == self.blocks.len() {
                self.blocks.push(Block::new(index * BLOCK, &self.workshop.graph));
                self.events.reserve(self.blocks.len() * self.blocks[index].events.capacity());
            }
            self.blocks[index].grow((slots - index * BLOCK).min(BLOCK));
            self.workshop.ik.grow(&mut self.blocks[index]);
            let block = &mut self.blocks[index];
            self.lod.iter().for_each(|scheduler| block.lod.fit(scheduler, block.controls.len()));
        }
    }

    /// Works out the counts and the empty slots from the blocks.
    pub(crate) fn recount(&mut self) {
        let controls = || self.blocks.iter().flat_map(|block| &block.controls).zip(0_u32..);
        self.free = controls()
            .filter(|(control, _)| !control.is_alive)
            .map(|(_, slot)| Reverse(slot))
            .collect();
        self.count = controls().count() - self.free.len();
        self.slot_count = self.ids().last().map_or(0, |id| id.slot() + 1);
    }

    #[inline]
    fn control_at(&self, slot: usize) -> Option<&Control> {
        self.blocks.get(slot / BLOCK)?.controls.get(slot % BLOCK)
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Crowd")
            .field("len", &self.count)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
