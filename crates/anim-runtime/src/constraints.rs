//! A rig's constraints, expressions and gaze, as a stage.

use anim_core::glam::{DVec3, Vec3};
use anim_core::schema::Record;
use anim_core::{BonePose, Result, Simd, ensure, fields};
use anim_ik::{Constraints, Target};
use anim_program::eval::Evaluator;
use anim_program::{CurveId, Graph};
use bytemuck::{Pod, Zeroable};

use crate::block::Block;
use crate::stage::{Column, ColumnSpec, Stage, Step, Tile};
use crate::{CharacterId, Crowd};

/// Its columns: a [`GazeRow`] if the rig has a gaze, and each expression's value as the host set it
/// and as the last update had it.
const GAZES: usize = 0;
const GIVEN: usize = 1;
const SHOWN: usize = 2;

#[derive(Clone)]
pub(crate) struct ConstraintStage {
    constraints: Constraints,
    has_gaze: bool,
    /// By expression: its name, and the graph's curve of that name.
    expressions: Vec<(String, Option<CurveId>)>,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct GazeRow {
    /// As the host set them; the target is in the world.
    target: [f64; 3],
    weight: f64,
    /// As the last update had them; the target is in character space.
    shown_target: [f32; 3],
    shown_weight: f32,
}
fields!(GazeRow { target, weight, shown_target, shown_weight });

impl ConstraintStage {
    /// `None` if the graph's rig has no constraints.
    pub fn of(graph: &Graph) -> Result<Option<Self>> {
        (!graph.rig().constraints().is_empty()).then(|| Self::new(graph)).transpose()
    }

    fn new(graph: &Graph) -> Result<Self> {
        let set = graph.rig().constraints();
        let expressions =
            set.expressions.iter().map(|it| (it.name.clone(), graph.find_curve(&it.name).ok()));
        Ok(Self {
            constraints: Constraints::new(graph.skeleton(), set)?,
            has_gaze: set.gaze.is_some(),
            expressions: expressions.collect(),
        })
    }
}

impl Stage for ConstraintStage {
    const NEEDS_POSES: bool = false;

    fn columns(&self) -> Vec<ColumnSpec> {
        let values = |kind: &str| {
            let names = self.expressions.iter().zip(0..);
            let records =
                names.map(|((name, _), at)| Record::new(kind, name).with::<f32>("value", 4 * at));
            ColumnSpec::new(&vec![0.0_f32; self.expressions.len()], records.collect())
                .checked(check_values)
        };
        let gaze =
            Vec::from_iter(self.has_gaze.then(|| Record::new("gaze", "").with::<GazeRow>("", 0)));
        let gazes = ColumnSpec::new(&vec![GazeRow::zeroed(); gaze.len()], gaze).checked(check_gaze);
        vec![gazes, values("expression"), values("shown expression")]
    }

    fn rebind(&self, _old: &Graph, new: &Graph) -> Result<Self> {
        Self::new(new)
    }

    fn begin_row(&self, evaluator: &Evaluator, block: &mut Block, row: usize, _dt: f64) {
        let [gazes, given, shown] = &mut block.columns.constraints[..] else { return };
        if block.controls[row].is_paused {
            return;
        }
        if self.has_gaze {
            let gaze: &mut GazeRow = gazes.get_mut(row);
            let target = block.placements[row].to_character(gaze.target.into());
            (gaze.shown_target, gaze.shown_weight) = (target.into(), gaze.weight as f32);
        }
        if !self.expressions.is_empty() {
            let (graph, words) = (evaluator.graph(), block.states.row(row).0);
            let values = shown.row_mut::<f32>(row).iter_mut().zip(given.row::<f32>(row));
            for ((shown, given), (_, curve)) in values.zip(&self.expressions) {
                let curve = curve.and_then(|curve| graph.curve(words, curve).ok()).unwrap_or(0.0);
                *shown =
                    if curve.is_finite() { (given + curve as f32).clamp(0.0, 1.0) } else { *given };
            }
        }
    }

    fn run(&self, block: &mut Block, tile: &mut Tile, step: Step<'_>) {
        tile.iter_mut().for_each(|(row, pose)| self.replay(step.simd, block, row, pose));
    }

    fn replay(&self, _: Simd, block: &Block, row: usize, pose: &mut BonePose) {
        let columns = &block.columns.constraints;
        let gaze = self.has_gaze.then(|| columns[GAZES].get::<GazeRow>(row));
        let gaze =
            gaze.map(|it| Target::new(Vec3::from(it.shown_target)).with_weight(it.shown_weight));
        self.constraints.apply_unchecked(pose, columns[SHOWN].row(row), gaze);
    }
}

fn check_values(column: &Column, row: usize) -> Result<()> {
    let is_sound = column.row::<f32>(row).iter().all(|value| (0.0..=1.0).contains(value));
    ensure!(is_sound, BadData, "an expression's value is outside 0 to 1");
    Ok(())
}

fn check_gaze(column: &Column, row: usize) -> Result<()> {
    let is_sound =
        |it: &GazeRow| [it.weight, it.shown_weight.into()].iter().all(|x| (0.0..=1.0).contains(x));
    ensure!(column.row(row).iter().all(is_sound), BadData, "the gaze's weight is outside 0 to 1");
    Ok(())
}

impl Crowd {
    /// Sets the value of one of the rig's expressions, in 0..=1; by default 0. A curve of the graph
    /// that has the expression's name adds to it.
    pub fn set_expression(&mut self, id: CharacterId, expression: usize, value: f32) -> Result<()> {
        let ((block, row), count) =
            (self.find(id)?, self.graph().rig().constraints().expressions.len());
        ensure!(
            expression < count,
            NotFound,
            "no expression #{expression} in the rig, which has {count}"
        );
        ensure!(
            (0.0..=1.0).contains(&value),
            InvalidArgument,
            "an expression's value of {value} is outside 0 to 1"
        );
        self.blocks[block].columns.constraints[GIVEN].row_mut(row)[expression] = value;
        Ok(())
    }

    /// Sets the point of the world that a character's eyes follow, and how much, in 0..=1; by default
    /// 0. The head is a `look_at` node's to turn.
    pub fn set_gaze(&mut self, id: CharacterId, target: DVec3, weight: f32) -> Result<()> {
        let (block, row) = self.find(id)?;
        ensure!(self.graph().rig().constraints().gaze.is_some(), WrongState, "the rig has no gaze");
        ensure!(target.as_vec3().is_finite(), InvalidArgument, "the gaze's target is at {target}");
        ensure!(
            (0.0..=1.0).contains(&weight),
            InvalidArgument,
            "the gaze's weight of {weight} is outside 0 to 1"
        );
        let gaze: &mut GazeRow = self.blocks[block].columns.constraints[GAZES].get_mut(row);
        (gaze.target, gaze.weight) = (target.into(), weight.into());
        Ok(())
    }
}
