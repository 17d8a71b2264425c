//! Moves characters to a graph from another, or from a snapshot, keeping what has the same name.

use std::sync::Arc;

use anim_core::schema::{PoseTransfer, Schema, Transfer};
use anim_core::{Result, Skeleton};

use super::state::read_state;
use super::{Buffer, StoredState};
use crate::Graph;

/// Gives any number of characters the state of one graph. Between equal schemas it changes no bit.
pub struct StateTransfer<'a> {
    from: &'a Schema,
    skeleton: &'a Arc<Skeleton>,
    graph: &'a Graph,
    transfer: Transfer<'a>,
    poses: PoseTransfer,
}

impl<'a> StateTransfer<'a> {
    /// From state of this schema and skeleton, to that of a graph, whose [`Graph::schema`] is `to`.
    pub fn new(
        (from, skeleton): (&'a Schema, &'a Arc<Skeleton>),
        (to, graph): (&'a Schema, &'a Graph),
    ) -> Self {
        let poses = PoseTransfer::new(skeleton, graph.skeleton());
        Self { from, skeleton, graph, transfer: Transfer::new(from, to), poses }
    }

    /// The new state of a character that has these words and buffers.
    pub fn carry(&mut self, words: &[f64], buffers: &[Buffer]) -> StoredState {
        let graph = self.graph;
        let mut state = StoredState {
            words: vec![0.0; graph.state_words()],
            buffers: vec![Buffer::default(); graph.state_buffers()],
        };
        graph.start(&mut state.words, 0);
        let parts = graph.split(&mut state.words);
        parts.values.copy_from_slice(parts.inputs);
        let (old, new) = (bytemuck::cast_slice(words), bytemuck::cast_slice_mut(&mut state.words));
        self.transfer.apply(old, new, |old, new| {
            state.buffers[new] = buffers[old].carried(&self.poses, graph);
        });
        if graph.has_run(&state.words) {
            graph.program.values.derive(graph.split(&mut state.words).values);
        }
        state
    }

    /// Takes what [`Graph::write_state`] gave under the old schema off the front of `bytes`.
    pub fn read(&mut self, bytes: &mut &[u8]) -> Result<StoredState> {
        let old = read_state(self.from.size(), self.skeleton, self.graph, bytes)?;
        Ok(self.carry(&old.words, &old.buffers))
    }

    /// What those characters had that the graph has no place for, in words.
    pub fn dropped(&self) -> impl Iterator<Item = &str> {
        self.transfer.dropped()
    }
}
