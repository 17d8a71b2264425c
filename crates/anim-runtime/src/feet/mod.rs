//! Foot placement, as a stage.

mod calls;
mod gate;

use std::sync::Arc;

use anim_core::glam::{Affine3, DVec3};
use anim_core::lanes::LANES;
use anim_core::schema::Record;
use anim_core::{BonePose, Result, Simd, ensure, fields};
use anim_ik::limits::MAX_LEGS;
use anim_ik::{FootConfig, FootPlacement, Ground, GroundHit, GroundRay, Walker};
use anim_program::Graph;
use anim_program::eval::Evaluator;
use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use self::gate::{Gate, GraphInputs};
use crate::CharacterId;
use crate::block::Block;
use crate::stage::{Column, ColumnSpec, Stage, Step, Tile};

/// Answers rays, on any of the threads that run an update. The hits start as misses.
pub type GroundFn = dyn Fn(&[GroundRay], &mut [GroundHit]) + Send + Sync;

/// Its columns: a [`FootRow`], the solver's floats, and a [`Query`] for each leg unless a function
/// answers at once.
const ROWS: usize = 0;
const STATES: usize = 1;
const QUERIES: usize = 2;

#[derive(Clone)]
pub(crate) struct FootStage {
    config: FootConfig,
    pub placement: FootPlacement,
    inputs: GraphInputs,
    /// Without one, rays wait for the host's answers.
    ground: Option<Arc<GroundFn>>,
    /// What rays and hits are measured from.
    ground_origin: DVec3,
    /// By leg: the name of its foot.
    names: Vec<String>,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct FootRow {
    gate: Gate,
    /// Seconds since its feet were last placed.
    waited: f32,
}
fields!(FootRow { gate, waited });

/// A ray that waits for the host, and its answer. A ray of length 0 was not cast.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct Query {
    /// Without its character and its leg, which follow from where it lies.
    ray: GroundRay,
    hit: GroundHit,
}
fields!(Query { ray, hit });

impl Query {
    fn is_open(&self) -> bool {
        self.ray.length > 0.0
    }
}

impl FootStage {
    fn new(
        graph: &Graph,
        config: &FootConfig,
        ground: Option<Arc<GroundFn>>,
        ground_origin: DVec3,
    ) -> Result<Self> {
        let placement = FootPlacement::new(graph.rig(), config)?;
        let inputs = GraphInputs::new(graph, config, placement.legs().len())
            .map_err(|e| e.at("foot placement"))?;
        let names = placement.legs().map(|leg| graph.skeleton().joint(leg.end).name.clone());
        Ok(Self {
            config: config.clone(),
            names: names.collect(),
            placement,
            inputs,
            ground,
            ground_origin,
        })
    }
}

impl Stage for FootStage {
    fn columns(&self) -> Vec<ColumnSpec> {
        let fresh = FootRow { gate: Gate::OPEN, waited: 0.0 };
        let row = Record::new("foot weight", "").with::<FootRow>("", 0);
        let late = self.names.iter().filter(|_| self.ground.is_none()).zip(0..);
        let queries: Vec<_> = late
            .map(|(name, leg)| {
                Record::new("ground ray", name).with::<Query>("", leg * size_of::<Query>() as u32)
            })
            .collect();
        let state = vec![0.0_f32; self.placement.state_len()];
        vec![
            ColumnSpec::new(&[fresh], vec![row]).checked(check_row),
            ColumnSpec::new(&state, self.placement.state_records()).history(),
            ColumnSpec::new(&vec![Query::default(); queries.len()], queries).history(),
        ]
    }

    fn rebind(&self, _old: &Graph, new: &Graph) -> Result<Self> {
        Self::new(new, &self.config, self.ground.clone(), self.ground_origin)
    }

    #[inline]
    fn prefetch(&self, block: &Block, row: usize) {
        block.columns.feet[STATES]
            .prefetch(row, size_of::<f32>() * self.placement.usual_state_len());
    }

    #[inline]
    fn begin_row(&self, evaluator: &Evaluator, block: &mut Block, row: usize, dt: f64) {
        if block.controls[row].is_paused {
            return;
        }
        // The ground does not slow down with the character's clock.
        let (dt, words) = (dt.abs() as f32, block.states.row(row).0);
        let own: &mut FootRow = block.columns.feet[ROWS].get_mut(row);
        let weight = self.inputs.weight(evaluator, words);
        own.gate.advance(weight, evaluator.transition_time() as f32, dt);
        own.waited += dt;
    }

    fn run(&self, block: &mut Block, tile: &mut Tile, Step { simd, graph, .. }: Step<'_>) {
        let [rows, states, queries] = &mut block.columns.feet[..] else { return };
        let (first_slot, curves) = (block.first_slot, &self.inputs.contacts);
        let mut contacts = ArrayVec::<f32, { LANES * MAX_LEGS }>::new();
        for &row in tile.rows.iter().filter(|_| !curves.is_empty()) {
            let words = block.states.row(row).0;
            contacts.extend(curves.iter().map(|&curve| gate::contact(graph, words, curve)));
        }
        let (mut moving, mut paused) = (ArrayVec::<_, LANES>::new(), ArrayVec::<_, LANES>::new());
        let lanes = tile.rows.iter().zip(&mut tile.poses).zip(states.rows_mut(&tile.rows));
        for (lane, ((&row, pose), state)) in lanes.enumerate() {
            let (control, FootRow { gate, waited }) = (&block.controls[row], rows.get_mut(row));
            let world = block.placements[row].to_matrix();
            let mut walker = Walker::new(pose, state, world, std::mem::take(waited));
            if control.is_paused {
                paused.push(walker);
                continue;
            }
            walker.set_position(block.placements[row].position);
            walker.ground_origin = self.ground_origin;
            (walker.weight, walker.transition_time) = (gate.switch * gate.animated, gate.ramp[0]);
            walker.contacts = &contacts[lane * curves.len()..][..curves.len()];
            walker.id = CharacterId::new(first_slot + row, control.generation).0;
            moving.push(walker);
            if self.ground.is_none() {
                for query in queries.row_mut::<Query>(row) {
                    let hit = if query.is_open() { query.hit } else { GroundHit::MISS };
                    *query = Query { hit, ..Query::default() };
                }
            }
        }
        let mut cast = |rays: &[GroundRay], hits: &mut [GroundHit]| {
            if let Some(ground) = &self.ground {
                return ground(rays, hits);
            }
            for (&ray, hit) in rays.iter().zip(hits) {
                let row = CharacterId(ray.character).slot() - first_slot;
                let query = &mut queries.row_mut::<Query>(row)[ray.leg as usize];
                let ray = GroundRay { character: 0, leg: 0, ..ray };
                *hit = std::mem::replace(query, Query { ray, hit: GroundHit::MISS }).hit;
            }
        };
        let ground =
            if self.ground.is_some() { Ground::Now(&mut cast) } else { Ground::Late(&mut cast) };
        self.placement.place_unchecked(simd, &mut moving, ground);
        if !paused.is_empty() {
            self.placement.replay(simd, &mut paused);
        }
    }

    fn replay(&self, simd: Simd, block: &Block, row: usize, pose: &mut BonePose) {
        let mut state: ArrayVec<f32, { FootPlacement::MAX_REPLAY_LEN }> = block.columns.feet
            [STATES]
            .row(row)
            .iter()
            .take(FootPlacement::MAX_REPLAY_LEN)
            .copied()
            .collect();
        self.placement.replay(simd, &mut [Walker::new(pose, &mut state, Affine3::IDENTITY, 0.0)]);
    }
}

fn check_row(column: &Column, row: usize) -> Result<()> {
    let FootRow { gate: Gate { switch, animated, ramp: [time, left] }, waited } = *column.get(row);
    let is_sound = [switch, animated].iter().all(|weight| (0.0..=1.0).contains(weight))
        && [time, left, waited].iter().all(|seconds| seconds.is_finite())
        && waited >= 0.0;
    ensure!(is_sound, BadData, "a foot weight or its time is out of range");
    Ok(())
}
