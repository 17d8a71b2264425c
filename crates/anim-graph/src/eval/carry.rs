//! Moves a character from one graph to another, keeping what has the same name in both.

use super::state::Stage;
use super::{Buffer, Evaluator, Pass, StoredState};
use crate::Placement;
use crate::decide::Mode;

impl Evaluator {
    /// The state, under this evaluator's graph, of a character of `old`'s. It keeps the clock,
    /// parameters, states and play positions. A running transition ends at once, and what the host
    /// supplied is kept if the skeleton is the same.
    pub fn carry_over(
        &mut self,
        old: &mut Evaluator,
        words: &[f64],
        buffers: &[Buffer],
        placement: &Placement,
    ) -> StoredState {
        let activity = old.activity(words, placement);
        let (mut old_words, mut new_words) = (words.to_vec(), vec![0.0; self.graph.state_words()]);
        let (from, graph) = (&old.graph, std::sync::Arc::clone(&self.graph));
        graph.start(&mut new_words, 0);
        let (before, mut after) = (from.split(&mut old_words), graph.split(&mut new_words));
        after.take_header(&before);
        after.values.copy_from_slice(after.inputs);
        for (name, bound) in &graph.values.parameters {
            if let Some(old) = from.values.parameters.get(name).filter(|old| old.kind == bound.kind)
            {
                let (source, width) = (old.slot as usize, bound.kind.width());
                after.inputs[bound.slot as usize..][..width]
                    .copy_from_slice(&before.inputs[source..][..width]);
                after.values[bound.slot as usize..][..width]
                    .copy_from_slice(&before.values[source..][..width]);
            }
        }
        graph.values.derive(after.values);
        if after.stage() != Stage::Fresh {
            self.stand_in(
                &mut after,
                placement,
                0.0,
                Pass { carried: Some(&activity), ..Pass::new(Mode::Seek) },
            );
        }

        let mut new_buffers = vec![Buffer::default(); graph.state_buffers()];
        if graph.skeleton().fingerprint() == from.skeleton().fingerprint() {
            for (new, old) in
                [(&graph.velocities, &from.velocities), (&graph.host_poses, &from.host_poses)]
            {
                for (index, old) in
                    new.iter().filter_map(|(name, index)| Some((index, old.get(name)?)))
                {
                    new_buffers[(graph.size.buffers + index) as usize] =
                        buffers[(from.size.buffers + old) as usize].clone();
                }
            }
        }
        StoredState { words: new_words, buffers: new_buffers }
    }
}
