//! A worker's steps for a crowd with levels of detail.

use super::Outputs;
use super::worker::Worker;
use crate::LodOutcome;
use crate::block::Block;
use crate::ik::IkStages;

impl Worker {
    /// Adds the decided pose to the tile if it is the character's turn.
    #[inline]
    pub(super) fn pose_if_due(&mut self, block: &mut Block, row: usize) {
        let (buffers, placement) = (block.states.row_mut(row).1, &block.placements[row]);
        let pose = &mut self.poses[self.rows.len()];
        match block.lod.rows[row].outcome {
            LodOutcome::Posed => {
                self.evaluator.defer_solves(placement, self.rows.len());
                self.evaluator.pose_subset(buffers, placement, block.lod.subset(row), pose);
                self.rows.push(row);
            }
            LodOutcome::Culled => {
                self.evaluator.drop_pose(buffers, placement, pose);
                // It may be anywhere when it shows again.
                if std::mem::take(&mut block.lod.rows[row].is_shown) {
                    block.ik.restart(row);
                }
            }
            _ => self.evaluator.skip_pose(buffers, placement, pose),
        }
    }

    /// Writes the characters that got no new pose, and yet need their rows written.
    pub(super) fn write_between_poses(
        &mut self,
        ik: &IkStages,
        block: &mut Block,
        outputs: &mut Outputs<'_>,
    ) {
        for row in 0..block.lod.rows.len() {
            let (lod, lane) = (&mut block.lod.rows[row], self.rows.len());
            match lod.outcome {
                LodOutcome::Interpolated => lod.interpolate(self.simd, &mut self.poses[lane]),
                // Its turn must not move, or a restored crowd would part from the original.
                LodOutcome::Held if !lod.is_written && !outputs.is_empty() => {
                    lod.outcome = LodOutcome::Posed;
                    self.replay_into_tile(ik, block, row);
                }
                _ => continue,
            }
            block.lod.rows[row].is_written = !outputs.is_empty();
            self.rows.push(row);
            if self.rows.is_full() {
                self.write_tile(outputs);
            }
        }
        self.write_tile(outputs);
    }

    #[cold]
    fn replay_into_tile(&mut self, ik: &IkStages, block: &Block, row: usize) {
        let ((words, buffers), placement) = (block.states.row(row), &block.placements[row]);
        let pose = &mut self.poses[self.rows.len()];
        self.evaluator.replay(words, placement);
        self.evaluator.pose_again(buffers, placement, pose);
        ik.replay(self.simd, block, row, pose);
    }
}
