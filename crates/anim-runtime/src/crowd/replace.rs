//! Gives living characters another graph or another rig.

use std::sync::Arc;

use anim_core::{Result, Rig};
use anim_graph::eval::StoredState;
use anim_graph::{Graph, RootMotion};

use super::Crowd;
use crate::CharacterId;
use crate::block::{Block, Control, States};
use crate::lod::LodRow;
use crate::update::Workshop;

impl Crowd {
    /// Replaces the graph, which may be for another rig. Characters keep their ids, clocks and
    /// placements, and by name their parameters, states and play positions. A running transition
    /// ends at once. Ids of the old graph's parameters and the like must be found again.
    /// Transitions must be reserved again, and another skeleton ends ragdolls and physics poses.
    pub fn set_graph(&mut self, graph: &Arc<Graph>) -> Result<()> {
        let mut workshop = Workshop::new(graph, self.options.simd, self.workshop.threads);
        workshop.ik = self.workshop.ik.rebind(self.graph(), graph)?;
        let lod = self
            .lod
            .as_ref()
            .map(|lod| lod.rebound(self.graph().skeleton(), graph.skeleton()))
            .transpose()?;
        for block in &mut self.blocks {
            let mut states = States::new(graph, block.controls.len());
            for row in block.live_rows() {
                states.replace(row, carry_over(&self.workshop, block, row, &workshop));
            }
            block.states = states;
            workshop.ik.take_over(&self.workshop.ik, block);
            block.physics.rebind(graph.skeleton());
            block.motions.fill(RootMotion::NONE);
            block.lod.rows.iter_mut().for_each(|row| *row = row.restarted());
        }
        lod.into_iter().for_each(|scheduler| self.install_lod(scheduler));
        self.workshop = workshop;
        self.events.clear();
        Ok(())
    }

    /// Compiles the same graph for another rig, binding its clips, masks and joints again, and
    /// then does as [`Crowd::set_graph`].
    pub fn set_rig(&mut self, rig: &Arc<Rig>) -> Result<()> {
        self.set_graph(&Graph::compile(self.graph().definition(), rig)?)
    }

    /// Spawns a copy of another crowd's character, kept as by [`Crowd::set_graph`]. To give one
    /// character another rig, copy it to a crowd of that rig and despawn the original.
    pub fn spawn_from(&mut self, other: &Self, original: CharacterId) -> Result<CharacterId> {
        let (source, source_row) =
            other.find(original).map(|(block, row)| (&other.blocks[block], row))?;
        let state = carry_over(&other.workshop, source, source_row, &self.workshop);
        let id = self.spawn()?;
        let (block, row) = self.find(id).map(|(block, row)| (&mut self.blocks[block], row))?;
        block.controls[row] =
            Control { generation: id.generation(), ..source.controls[source_row] };
        block.placements[row] = source.placements[source_row];
        block.states.replace(row, state);
        self.workshop.ik.copy_row(&mut block.ik, row, (&other.workshop.ik, &source.ik, source_row));
        self.put_lod(id.slot(), source.lod.rows.get(source_row).map(LodRow::restarted));
        self.copy_physics(id, &source.physics, source_row)?;
        Ok(id)
    }
}

fn carry_over(from: &Workshop, block: &Block, row: usize, to: &Workshop) -> StoredState {
    let (words, buffers) = block.states.row(row);
    from.with_worker(|old| {
        to.with_worker(|new| {
            new.evaluator.carry_over(&mut old.evaluator, words, buffers, &block.placements[row])
        })
    })
}
