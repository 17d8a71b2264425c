//! Takes a block of characters through every stage, a tile of eight at a time, so that poses stay
//! in the worker's cache and only state and output cross main memory.

use std::sync::{Arc, Mutex, PoisonError};

use anim_core::kernels::{self, Hierarchy, Input};
use anim_core::lanes::{FloatMode, LANES};
use anim_core::{BonePose, Simd};
use anim_graph::eval::{BufferPool, Evaluator};
use anim_graph::{Graph, RootMotion};
use arrayvec::ArrayVec;

use super::Outputs;
use crate::block::Block;
use crate::ik::IkStages;
use crate::{CharacterEvent, LodOutcome, physics};

/// What all of a crowd's jobs share.
pub(crate) struct Workshop {
    pub graph: Arc<Graph>,
    pub buffers: Arc<BufferPool>,
    pub threads: usize,
    pub ik: IkStages,
    simd: Simd,
    /// Those that no thread is using. More are made if the host runs more jobs at once.
    #[allow(clippy::vec_box, reason = "a worker is large, and changes hands")]
    workers: Mutex<Vec<Box<Worker>>>,
}

impl Workshop {
    pub fn new(graph: &Arc<Graph>, simd: Simd, threads: usize) -> Self {
        let buffers = Arc::new(BufferPool::new(graph.skeleton()));
        let workshop = Self {
            graph: Arc::clone(graph),
            buffers,
            threads,
            ik: IkStages::default(),
            simd,
            workers: Mutex::default(),
        };
        Self {
            workers: Mutex::new((0..threads).map(|_| Worker::new(&workshop)).collect()),
            ..workshop
        }
    }

    /// Lends a worker, with the thread's floating-point settings at their standard.
    #[inline]
    pub fn with_worker<T>(&self, body: impl FnOnce(&mut Worker) -> T) -> T {
        let _mode = FloatMode::standard();
        let idle = || self.workers.lock().unwrap_or_else(PoisonError::into_inner);
        let worker = idle().pop();
        let mut worker = worker.unwrap_or_else(|| Worker::new(self));
        let result = body(&mut worker);
        idle().push(worker);
        result
    }
}

/// One thread's scratch memory.
pub(crate) struct Worker {
    pub evaluator: Evaluator,
    pub(super) simd: Simd,
    has_root_motion: bool,
    hierarchy: Hierarchy,
    /// The tile: a pose for each of `rows`.
    pub(super) poses: [BonePose; LANES],
    pub(super) rows: ArrayVec<usize, LANES>,
}

impl Worker {
    fn new(Workshop { graph, buffers, simd, .. }: &Workshop) -> Box<Self> {
        Box::new(Self {
            evaluator: Evaluator::new(graph, *simd, buffers),
            simd: *simd,
            has_root_motion: graph.has_root_motion(),
            hierarchy: Hierarchy::new(graph.skeleton()),
            poses: std::array::from_fn(|_| BonePose::rest(graph.skeleton())),
            rows: ArrayVec::new(),
        })
    }

    /// Updates a block. `outputs` starts at its first row.
    pub fn run(&mut self, ik: &IkStages, block: &mut Block, outputs: &mut Outputs<'_>, dt: f64) {
        block.events.clear();
        block.has_dropped_events = false;
        let wants_poses = !outputs.is_empty() || ik.is_on();
        for row in 0..block.controls.len() {
            if !block.controls[row].is_alive {
                continue;
            }
            let outcome = block.lod.rows.get(row).map(|row| row.outcome);
            let may_pose = outcome.map_or(wants_poses || !block.physics.is_empty(), |outcome| {
                outcome == LodOutcome::Posed
            });
            block.states.prefetch_ahead(row);
            if may_pose {
                block.states.prefetch_buffers(row);
                block.ik.prefetch(row);
            }
            self.decide(block, row, dt, may_pose);
            ik.begin_row(&self.evaluator, block, row, dt);
            physics::begin_row(block, row, dt, &self.evaluator);
            if outcome.is_none() {
                self.pose(block, row, wants_poses || block.physics.needs_pose(row));
            } else {
                self.pose_if_due(block, row);
            }
            if self.rows.is_full() {
                self.finish_tile(ik, block, outputs, dt);
            }
        }
        self.finish_tile(ik, block, outputs, dt);
        self.write_between_poses(ik, block, outputs);
    }

    /// Makes a character's last pose again, and changes nothing.
    pub fn replay(&mut self, ik: &IkStages, block: &Block, row: usize, pose: &mut BonePose) {
        if let Some(shown) = block.physics.shown(row) {
            return kernels::copy(self.simd, pose, Input::pose(shown));
        }
        let ((words, buffers), placement) = (block.states.row(row), &block.placements[row]);
        self.evaluator.replay(words, placement);
        self.evaluator.pose_again(buffers, placement, pose);
        ik.replay(self.simd, block, row, pose);
    }

    #[inline]
    fn decide(&mut self, block: &mut Block, row: usize, dt: f64, may_pose: bool) {
        let (control, words) = (block.controls[row], block.states.row_mut(row).0);
        let placement = &mut block.placements[row];
        if control.is_paused {
            block.motions[row] = RootMotion::NONE;
            return self.evaluator.replay(words, placement);
        }
        let motion = self.evaluator.advance(words, placement, dt * control.speed, may_pose);
        if self.has_root_motion {
            block.motions[row] = motion;
            let moves = control.applies_root_motion && motion != RootMotion::NONE;
            if moves && !block.physics.moves_character(row) {
                *placement = placement.moved(motion);
            }
        }
        if !self.evaluator.events().is_empty() {
            let character = block.id(row);
            block.events.extend(
                self.evaluator.events().iter().map(|&event| CharacterEvent { character, event }),
            );
            block.has_dropped_events |= self.evaluator.has_dropped_events();
        }
    }

    /// Adds the decided pose to the tile, if it is wanted.
    #[inline]
    fn pose(&mut self, block: &mut Block, row: usize, is_wanted: bool) {
        let (buffers, placement) = (block.states.row_mut(row).1, &block.placements[row]);
        let pose = &mut self.poses[self.rows.len()];
        if is_wanted {
            self.evaluator.defer_solves(placement, self.rows.len());
            self.evaluator.pose(buffers, placement, pose);
            self.rows.push(row);
        } else {
            self.evaluator.skip_pose(buffers, placement, pose);
        }
    }

    /// The stages that work on a whole tile.
    fn finish_tile(
        &mut self,
        ik: &IkStages,
        block: &mut Block,
        outputs: &mut Outputs<'_>,
        dt: f64,
    ) {
        if self.rows.is_empty() {
            return;
        }
        let poses = &mut self.poses[..self.rows.len()];
        self.evaluator.solve_tile(poses);
        ik.run_tile(self.simd, block, &self.rows, poses);
        block.lod.accept(self.simd, &self.rows, poses, !outputs.is_empty());
        if !block.physics.is_empty() {
            let tile = (&mut self.poses, &mut self.rows);
            physics::run_tile(block, tile, self.simd, dt, outputs.is_before_physics);
        }
        self.write_tile(outputs);
    }

    /// Adds the finished pose that `make` gives, and writes the tile if that fills it.
    pub fn add_to_tile(
        &mut self,
        row: usize,
        outputs: &mut Outputs<'_>,
        make: impl FnOnce(Simd, &mut BonePose),
    ) {
        make(self.simd, &mut self.poses[self.rows.len()]);
        self.rows.push(row);
        if self.rows.is_full() {
            self.write_tile(outputs);
        }
    }

    #[inline]
    pub fn write_tile(&mut self, outputs: &mut Outputs<'_>) {
        if !self.rows.is_empty() {
            outputs.write(
                self.simd,
                &mut self.hierarchy,
                &self.poses[..self.rows.len()],
                &self.rows,
            );
            self.rows.clear();
        }
    }
}
