//! Spring bones, a character at a time.

use anim_core::glam::Affine3;
use anim_core::{BonePose, Result, SpringSet};
use anim_graph::Graph;
use anim_ik::Springs;

use super::{run_of, run_of_mut};
use crate::block::Block;

#[derive(Clone)]
pub(super) struct SpringStage {
    set: SpringSet,
    pub springs: Springs,
    pub key: u64,
}

#[derive(Default)]
pub(super) struct SpringColumn {
    pub rows: Vec<SpringRow>,
    pub states: Vec<f32>,
    pub state_len: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SpringRow {
    pub is_on: bool,
    /// Seconds since its springs last moved.
    pub waited: f32,
    /// Where it was then.
    pub world: Affine3,
}

impl SpringRow {
    pub const NEW: Self = Self { is_on: true, waited: 0.0, world: Affine3::IDENTITY };
}

impl SpringStage {
    pub fn new(graph: &Graph, set: &SpringSet) -> Result<Self> {
        let springs = Springs::new(graph.skeleton(), set)?;
        let key = super::key(graph, springs.state_len(), springs.joints());
        Ok(Self { set: set.clone(), springs, key })
    }

    /// A rig's own springs give way to the new rig's. Any others find their joints by name.
    pub fn rebind(&self, old: &Graph, new: &Graph) -> Result<Self> {
        if self.set == *old.rig().springs() {
            return Self::new(new, new.rig().springs());
        }
        let (mut set, old, skeleton) = (self.set.clone(), old.skeleton(), new.skeleton());
        if old.fingerprint() != skeleton.fingerprint() {
            let springs = set.joints.iter_mut();
            let joints = springs
                .flat_map(|spring| [&mut spring.joint].into_iter().chain(&mut spring.center));
            for joint in joints.chain(set.colliders.iter_mut().map(|collider| &mut collider.joint))
            {
                let found = skeleton.find_joint(&old.joint(*joint).name);
                *joint = found.map_err(|e| e.at("springs"))?;
            }
        }
        Self::new(new, &set)
    }

    pub fn row_bytes(&self) -> usize {
        size_of::<SpringRow>() + size_of::<f32>() * self.springs.state_len()
    }

    pub fn run(&self, block: &mut Block, row: usize, pose: &mut BonePose) {
        let column = &mut block.ik.springs;
        if block.controls[row].is_paused {
            return self.replay(column, row, pose);
        }
        let own = &mut column.rows[row];
        let dt = std::mem::take(&mut own.waited);
        if own.is_on {
            own.world = block.placements[row].to_matrix();
            let state = run_of_mut(&mut column.states, row, column.state_len);
            self.springs.solve_unchecked(pose, state, &own.world, dt);
        }
    }

    pub fn replay(&self, column: &SpringColumn, row: usize, pose: &mut BonePose) {
        let state = run_of(&column.states, row, column.state_len);
        self.springs.replay(pose, state, &column.rows[row].world);
    }
}

impl SpringColumn {
    pub fn resize(&mut self, stage: &SpringStage, rows: usize) {
        self.state_len = stage.springs.state_len();
        self.rows.resize(rows, SpringRow::NEW);
        self.states.resize(rows * self.state_len, 0.0);
    }

    #[inline]
    pub fn wait(&mut self, row: usize, dt: f32) {
        self.rows[row].waited += dt;
    }

    pub fn reset(&mut self, row: usize) {
        run_of_mut(&mut self.rows, row, 1).fill(SpringRow::NEW);
        self.restart(row);
    }

    /// The springs start again from the animated pose.
    pub fn restart(&mut self, row: usize) {
        run_of_mut(&mut self.states, row, self.state_len).fill(0.0);
    }

    pub fn copy_row(&mut self, row: usize, source: &Self, source_row: usize, is_same: bool) {
        self.rows[row] = source.rows[source_row];
        if is_same {
            let len = self.state_len;
            run_of_mut(&mut self.states, row, len).copy_from_slice(run_of(
                &source.states,
                source_row,
                len,
            ));
        }
    }
}
