//! Spring bones, as a stage.

use anim_core::glam::Affine3;
use anim_core::lanes::FloatMode;
use anim_core::schema::Record;
use anim_core::{BonePose, Result, Simd, SpringSet, ensure, fields};
use anim_ik::Springs;
use anim_program::Graph;
use anim_program::eval::Evaluator;
use bytemuck::{Pod, Zeroable};

use crate::block::Block;
use crate::stage::{Column, ColumnSpec, Stage, Stages, Step, Tile};
use crate::{CharacterId, Crowd};

/// Its columns: a [`SpringRow`], and the solver's floats.
const ROWS: usize = 0;
const STATES: usize = 1;

#[derive(Clone)]
pub(crate) struct SpringStage {
    pub set: SpringSet,
    springs: Springs,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct SpringRow {
    is_on: u32,
    /// Seconds since its springs last moved.
    waited: f32,
    /// Where it was then, as a matrix.
    world: [f32; 12],
}
fields!(SpringRow { is_on, waited, world });

impl SpringStage {
    fn new(graph: &Graph, set: &SpringSet) -> Result<Self> {
        Ok(Self { set: set.clone(), springs: Springs::new(graph.skeleton(), set)? })
    }
}

impl Stage for SpringStage {
    fn columns(&self) -> Vec<ColumnSpec> {
        let fresh = SpringRow { is_on: 1, waited: 0.0, world: Affine3::IDENTITY.to_cols_array() };
        let row = Record::new("springs' switch", "").with::<SpringRow>("", 0);
        vec![
            ColumnSpec::new(&[fresh], vec![row]).checked(check_row),
            ColumnSpec::new(&self.springs.fresh_state(), self.springs.state_records()).history(),
        ]
    }

    /// A rig's own springs give way to the new rig's. Any others find their joints by name.
    fn rebind(&self, old: &Graph, new: &Graph) -> Result<Self> {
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

    #[inline]
    fn begin_row(&self, _: &Evaluator, block: &mut Block, row: usize, dt: f64) {
        let control = block.controls[row];
        if !control.is_paused {
            let own: &mut SpringRow = block.columns.springs[ROWS].get_mut(row);
            own.waited += (dt * control.speed).abs() as f32;
        }
    }

    fn run(&self, block: &mut Block, tile: &mut Tile, step: Step<'_>) {
        for (row, pose) in tile.iter_mut() {
            if block.controls[row].is_paused {
                self.replay(step.simd, block, row, pose);
                continue;
            }
            let [rows, states] = &mut block.columns.springs[..] else { return };
            let own: &mut SpringRow = rows.get_mut(row);
            let dt = std::mem::take(&mut own.waited);
            if own.is_on != 0 {
                let world = block.placements[row].to_matrix();
                own.world = world.to_cols_array();
                let place = (world.matrix3, block.placements[row].position);
                self.springs.solve_unchecked(pose, states.row_mut(row), place, dt);
            }
        }
    }

    fn replay(&self, _: Simd, block: &Block, row: usize, pose: &mut BonePose) {
        let columns = &block.columns.springs;
        let world = Affine3::from_cols_array(&columns[ROWS].get::<SpringRow>(row).world);
        self.springs.replay(pose, columns[STATES].row(row), &world);
    }
}

fn check_row(column: &Column, row: usize) -> Result<()> {
    let SpringRow { waited, world, .. } = column.get(row);
    let is_sound = *waited >= 0.0 && world.iter().all(|x| x.is_finite());
    ensure!(is_sound, BadData, "the springs' time or place is out of range");
    Ok(())
}

impl Crowd {
    /// Turns spring bones on for every character, or with `None` off. [`anim_core::Rig::springs`]
    /// has those of a VRM file.
    pub fn set_springs(&mut self, set: Option<&SpringSet>) -> Result<()> {
        let _mode = FloatMode::standard();
        let springs = set.map(|set| SpringStage::new(self.graph(), set)).transpose()?;
        self.set_stages(Stages { springs, ..self.pipeline.stages.clone() })
    }

    /// Whether a character's springs swing, as by default. They start again from the animated pose.
    pub fn set_springs_enabled(&mut self, id: CharacterId, enabled: bool) -> Result<()> {
        let (block, row) = self.find(id)?;
        ensure!(self.pipeline.stages.springs.is_some(), WrongState, "the crowd has no springs");
        let columns = &mut self.blocks[block].columns.springs;
        let own: &mut SpringRow = columns[ROWS].get_mut(row);
        if (std::mem::replace(&mut own.is_on, enabled.into()) != 0) != enabled {
            columns[STATES].reset(row);
        }
        Ok(())
    }
}
