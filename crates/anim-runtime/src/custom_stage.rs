//! A host's own stages, with state that the crowd keeps and saves.

use std::sync::Arc;

use anim_core::lanes::LANES;
use anim_core::schema::{Record, Type};
use anim_core::{BonePose, Result, Simd, ensure, error, fields};
use anim_program::eval::Evaluator;
use anim_program::{Graph, Placement};
use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use crate::block::Block;
use crate::limits::{MAX_CUSTOM_STAGES, MAX_STAGE_STATE_BYTES};
use crate::stage::{Column, ColumnSpec, Stage, Stages, Step, Tile};
use crate::{CharacterId, Crowd};

/// Changes the poses of one to eight characters, on any of the threads that run an update. For the
/// same bits everywhere, what it does to one character must depend on that character alone.
pub type StageFn = dyn Fn(&mut [StageCharacter<'_>]) + Send + Sync;

/// Where a stage runs among the crowd's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StagePlace {
    /// On the graph's pose.
    BeforeFeet,
    /// Ragdolls aim their muscles at what it makes.
    BeforePhysics,
    /// After physics and springs, on the pose that is drawn.
    Last,
}

/// The type of a [`StateField`]'s numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum StateType {
    F32,
    F64,
    U8,
    U32,
    U64,
}

/// A member of a stage's state. After a patch a saved game keeps the members whose names are still there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StateField {
    /// No other field of the stage has it.
    pub name: String,
    /// Of its numbers.
    pub kind: StateType,
    /// How many numbers it has; at least 1.
    pub count: usize,
    /// In bytes, as `offset_of!` gives it.
    pub offset: usize,
}

/// A function that every pose goes through, and the state that it keeps for each character.
#[derive(Clone)]
pub struct CustomStage {
    name: String,
    place: StagePlace,
    run: Arc<StageFn>,
    fresh: Vec<u8>,
    fields: Vec<StateField>,
}

/// One character's part in a call of a [`StageFn`].
#[derive(Debug)]
#[non_exhaustive]
pub struct StageCharacter<'a> {
    /// Whose it is.
    pub id: CharacterId,
    /// Change it in place. It must stay finite, with rotations of unit length.
    pub pose: &'a mut BonePose,
    /// Its state, which starts on a multiple of 8 bytes. `bytemuck::from_bytes_mut` gives the struct.
    pub state: &'a mut [u8],
    /// Where it is, after this update's root motion.
    pub placement: Placement,
    /// Seconds of its own clock since the stage last ran for it, which a level of detail makes
    /// longer than an update's. Negative in reverse.
    pub dt: f64,
    /// It was spawned, culled or teleported since then, so there is no motion to go on from.
    pub is_first: bool,
    /// It is paused, or its pose is being read: make the last pose again. `dt` is 0, and changes to
    /// `state` are not kept.
    pub is_replay: bool,
}

impl StateField {
    /// `count` numbers, from `offset` bytes into the state.
    pub fn new(name: impl Into<String>, kind: StateType, count: usize, offset: usize) -> Self {
        Self { name: name.into(), kind, count, offset }
    }

    fn stored_type(&self) -> Type {
        match self.kind {
            StateType::F32 => Type::F32,
            StateType::F64 => Type::F64,
            StateType::U8 => Type::U8,
            StateType::U32 => Type::U32,
            StateType::U64 => Type::U64,
        }
    }
}

impl CustomStage {
    /// A stage without state. Saved games know it by its name.
    pub fn new(
        name: impl Into<String>,
        place: StagePlace,
        run: impl Fn(&mut [StageCharacter<'_>]) + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), place, run: Arc::new(run), fresh: Vec::new(), fields: Vec::new() }
    }

    /// Gives each character state, which starts as `fresh`. Bytes that no field names are saved too,
    /// but start afresh whenever a stage's fields have changed.
    #[must_use]
    pub fn state(self, fresh: &[u8], fields: impl IntoIterator<Item = StateField>) -> Self {
        Self { fresh: fresh.into(), fields: fields.into_iter().collect(), ..self }
    }

    fn check(&self) -> Result<()> {
        let size = self.fresh.len();
        ensure!(
            size <= MAX_STAGE_STATE_BYTES,
            LimitExceeded,
            "a state of {size} bytes is more than the limit of {MAX_STAGE_STATE_BYTES}"
        );
        let mut is_taken = vec![false; size];
        for (index, field @ StateField { name, count, offset, .. }) in
            self.fields.iter().enumerate()
        {
            let length = count.saturating_mul(field.stored_type().size() as usize);
            let bytes = is_taken.get_mut(*offset..offset.saturating_add(length));
            let bytes = bytes.filter(|bytes| !bytes.is_empty()).ok_or_else(|| {
                error!(InvalidArgument, "field {name:?} is empty, or ends past {size} bytes")
            })?;
            ensure!(!bytes.contains(&true), InvalidArgument, "field {name:?} overlaps another");
            bytes.fill(true);
            let is_new = self.fields[..index].iter().all(|other| other.name != *name);
            ensure!(is_new, InvalidArgument, "two fields are named {name:?}");
        }
        Ok(())
    }

    fn columns(&self) -> [ColumnSpec; 2] {
        let clock = Record::new("clock of stage", &self.name).with::<Clock>("", 0);
        let record = self.fields.iter().fold(Record::new("stage", &self.name), |record, field| {
            let (count, offset) = (field.count as u32, field.offset as u32);
            record.with_field(&field.name, field.stored_type(), count, offset)
        });
        let mut fresh = self.fresh.clone();
        fresh.resize(fresh.len().next_multiple_of(size_of::<u64>()), 0);
        [
            ColumnSpec::new(&[Clock::zeroed()], vec![clock]).history().checked(check_clock),
            ColumnSpec::new(&fresh, Vec::from_iter((!self.fields.is_empty()).then_some(record))),
        ]
    }

    fn run(&self, rows: Rows<'_>, [clocks, states]: &mut [Column; 2], tile: &mut Tile) {
        let mut characters = ArrayVec::<_, LANES>::new();
        for ((&row, pose), state) in
            tile.rows.iter().zip(&mut tile.poses).zip(states.rows_mut(&tile.rows))
        {
            let clock: &mut Clock = clocks.get_mut(row);
            if rows.controls[row].is_paused {
                self.replay(rows.character(row, pose, &mut [], *clock), state);
            } else {
                characters.push(rows.character(row, pose, &mut state[..self.fresh.len()], *clock));
                *clock = Clock { waited: 0.0, has_run: 1 };
            }
        }
        if !characters.is_empty() {
            (self.run)(&mut characters);
        }
    }

    #[inline(never)]
    fn replay(&self, character: StageCharacter<'_>, state: &[u8]) {
        let mut copy = [0_u64; MAX_STAGE_STATE_BYTES / size_of::<u64>()];
        let copy = &mut bytemuck::cast_slice_mut(&mut copy)[..self.fresh.len()];
        copy.copy_from_slice(&state[..self.fresh.len()]);
        (self.run)(&mut [StageCharacter { state: copy, dt: 0.0, is_replay: true, ..character }]);
    }
}

impl std::fmt::Debug for CustomStage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CustomStage").field("name", &self.name).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Clock {
    /// Seconds since the stage last ran for the character.
    waited: f64,
    has_run: u64,
}
fields!(Clock { waited, has_run });

fn check_clock(column: &Column, row: usize) -> Result<()> {
    ensure!(column.get::<Clock>(row).waited.is_finite(), BadData, "a stage's time is not finite");
    Ok(())
}

/// What a stage reads of a block, apart from its columns.
#[derive(Clone, Copy)]
struct Rows<'a> {
    first_slot: usize,
    controls: &'a [crate::block::Control],
    placements: &'a [Placement],
}

impl Rows<'_> {
    fn character<'a>(
        &self,
        row: usize,
        pose: &'a mut BonePose,
        state: &'a mut [u8],
        clock: Clock,
    ) -> StageCharacter<'a> {
        let id = CharacterId::new(self.first_slot + row, self.controls[row].generation);
        let (placement, dt, is_first) = (self.placements[row], clock.waited, clock.has_run == 0);
        StageCharacter { id, pose, state, placement, dt, is_first, is_replay: false }
    }
}

/// Those of one [`StagePlace`]. Each has two columns: its [`Clock`] and its state.
#[derive(Clone)]
pub(crate) struct CustomStages<const PLACE: u8>(Vec<CustomStage>);

impl<const PLACE: u8> CustomStages<PLACE> {
    fn new(all: &[CustomStage]) -> Option<Self> {
        let own: Vec<_> = all.iter().filter(|stage| stage.place as u8 == PLACE).cloned().collect();
        (!own.is_empty()).then_some(Self(own))
    }
}

impl crate::stage::Columns {
    fn custom(&self, place: u8) -> &[[Column; 2]] {
        [&self.custom_first, &self.custom_before_physics, &self.custom_last][usize::from(place)]
            .as_chunks()
            .0
    }

    fn custom_mut(&mut self, place: u8) -> &mut [[Column; 2]] {
        let columns = match place {
            0 => &mut self.custom_first,
            1 => &mut self.custom_before_physics,
            _ => &mut self.custom_last,
        };
        columns.as_chunks_mut().0
    }
}

impl<const PLACE: u8> Stage for CustomStages<PLACE> {
    fn columns(&self) -> Vec<ColumnSpec> {
        self.0.iter().flat_map(CustomStage::columns).collect()
    }

    fn rebind(&self, _old: &Graph, _new: &Graph) -> Result<Self> {
        Ok(self.clone())
    }

    #[inline(never)]
    fn begin_row(&self, _: &Evaluator, block: &mut Block, row: usize, dt: f64) {
        let control = block.controls[row];
        for [clocks, _] in block.columns.custom_mut(PLACE).iter_mut().filter(|_| !control.is_paused)
        {
            clocks.get_mut::<Clock>(row).waited += dt * control.speed;
        }
    }

    #[inline(never)]
    fn run(&self, block: &mut Block, tile: &mut Tile, _: Step<'_>) {
        let Block { first_slot, controls, placements, columns, .. } = block;
        let rows = Rows { first_slot: *first_slot, controls, placements };
        for (stage, columns) in self.0.iter().zip(columns.custom_mut(PLACE)) {
            stage.run(rows, columns, tile);
        }
    }

    fn replay(&self, _: Simd, block: &Block, row: usize, pose: &mut BonePose) {
        let Block { first_slot, controls, placements, columns, .. } = block;
        let rows = Rows { first_slot: *first_slot, controls, placements };
        for (stage, [clocks, states]) in self.0.iter().zip(columns.custom(PLACE)) {
            stage.replay(rows.character(row, pose, &mut [], *clocks.get(row)), states.row(row));
        }
    }
}

/// Where the state of one of the host's stages lies.
#[derive(Clone, Copy)]
pub(crate) struct StatePlace {
    place: u8,
    index: usize,
    bytes: usize,
}

impl Crowd {
    /// Replaces the host's own stages. Those of one place run in this order. Characters keep their
    /// state by the names of stages and fields.
    pub fn set_custom_stages(&mut self, stages: &[CustomStage]) -> Result<()> {
        let count = stages.len();
        ensure!(
            count <= MAX_CUSTOM_STAGES,
            LimitExceeded,
            "{count} stages are more than the limit of {MAX_CUSTOM_STAGES}"
        );
        let mut places = Vec::new();
        for (index, stage @ CustomStage { name, place, .. }) in stages.iter().enumerate() {
            stage.check().map_err(|e| e.at(format_args!("stage {name:?}")))?;
            let earlier = &stages[..index];
            let is_new = earlier.iter().all(|other| other.name != *name);
            ensure!(is_new, InvalidArgument, "two stages are named {name:?}");
            let index = earlier.iter().filter(|other| other.place == *place).count();
            places.push(StatePlace { place: *place as u8, index, bytes: stage.fresh.len() });
        }
        self.set_stages(Stages {
            custom_first: CustomStages::new(stages),
            custom_before_physics: CustomStages::new(stages),
            custom_last: CustomStages::new(stages),
            ..self.pipeline.stages.clone()
        })?;
        self.custom_states = places;
        Ok(())
    }

    /// A character's state in the stage at this index of [`Crowd::set_custom_stages`].
    pub fn stage_state(&self, id: CharacterId, stage: usize) -> Result<&[u8]> {
        let ((block, row), StatePlace { place, index, bytes }) =
            (self.find(id)?, self.state_place(stage)?);
        Ok(&self.blocks[block].columns.custom(place)[index][1].row(row)[..bytes])
    }

    /// Like [`Crowd::stage_state`], to hand the stage a character's inputs.
    pub fn stage_state_mut(&mut self, id: CharacterId, stage: usize) -> Result<&mut [u8]> {
        let ((block, row), StatePlace { place, index, bytes }) =
            (self.find(id)?, self.state_place(stage)?);
        Ok(&mut self.blocks[block].columns.custom_mut(place)[index][1].row_mut(row)[..bytes])
    }

    fn state_place(&self, stage: usize) -> Result<StatePlace> {
        let count = self.custom_states.len();
        let found = self.custom_states.get(stage).copied();
        found.ok_or_else(|| error!(NotFound, "there is no stage #{stage}; the crowd has {count}"))
    }
}
