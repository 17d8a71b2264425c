//! Foot placement, a tile at a time.

use anim_core::glam::Affine3;
use anim_core::lanes::{self, LANES};
use anim_core::{BonePose, Result, Simd};
use anim_graph::Graph;
use anim_graph::eval::Evaluator;
use anim_ik::{FootConfig, FootPlacement, Ground, GroundHit, GroundRay, Walker};
use arrayvec::ArrayVec;

use super::gate::{self, Gate, Ties};
use super::{GroundFn, run_of, run_of_mut};
use crate::CharacterId;
use crate::block::Block;

/// In a cache line.
const LINE_FLOATS: usize = 16;

#[derive(Clone)]
pub(super) struct FootStage {
    pub config: FootConfig,
    pub placement: FootPlacement,
    pub key: u64,
    ties: Ties,
}

#[derive(Default)]
pub(super) struct FootColumn {
    pub rows: Vec<FootRow>,
    pub states: Vec<f32>,
    /// For each leg, if the graph tells.
    contacts: Vec<f32>,
    /// For each leg, unless a function answers at once.
    pub exchanges: Vec<Exchange>,
    pub state_len: usize,
    pub legs: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct FootRow {
    pub gate: Gate,
    /// Seconds since its feet were last placed.
    pub waited: f32,
}

/// A ray that waits for the host, and its answer. A ray of length 0 was not cast.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Exchange {
    pub ray: GroundRay,
    pub hit: GroundHit,
}

impl FootRow {
    pub const NEW: Self = Self { gate: Gate::OPEN, waited: 0.0 };
}

impl Exchange {
    pub fn is_open(&self) -> bool {
        self.ray.length > 0.0
    }
}

impl FootStage {
    pub fn new(graph: &Graph, config: &FootConfig) -> Result<Self> {
        let placement = FootPlacement::new(graph.rig(), config)?;
        let ties =
            Ties::new(graph, config, placement.legs().len()).map_err(|e| e.at("foot placement"))?;
        let key = super::key(graph, placement.state_len(), placement.joints());
        Ok(Self { config: config.clone(), placement, key, ties })
    }

    pub fn row_bytes(&self, is_late: bool) -> usize {
        size_of::<FootRow>()
            + size_of::<f32>() * (self.placement.state_len() + self.ties.contacts.len())
            + size_of::<Exchange>() * self.placement.legs().len() * usize::from(is_late)
    }

    #[inline]
    pub fn begin_row(&self, evaluator: &Evaluator, block: &mut Block, row: usize, dt: f32) {
        let (column, words) = (&mut block.ik.feet, block.states.row(row).0);
        let own = &mut column.rows[row];
        own.gate.advance(
            self.ties.weight(evaluator, words),
            evaluator.transition_time() as f32,
            dt,
        );
        own.waited += dt;
        let contacts = run_of_mut(&mut column.contacts, row, self.ties.contacts.len());
        for (contact, &curve) in contacts.iter_mut().zip(&self.ties.contacts) {
            *contact = gate::contact(evaluator.graph(), words, curve);
        }
    }

    pub fn run_tile(
        &self,
        simd: Simd,
        ground: Option<&GroundFn>,
        block: &mut Block,
        rows: &[usize],
        poses: &mut [BonePose],
    ) {
        let (column, first_slot) = (&mut block.ik.feet, block.first_slot);
        let (legs, len) = (column.legs, column.state_len);
        let (mut moving, mut paused) = (ArrayVec::<_, LANES>::new(), ArrayVec::<_, LANES>::new());
        let (mut states, mut next_row) = (&mut column.states[..], 0);
        for (&row, pose) in rows.iter().zip(poses) {
            let state;
            (state, states) =
                std::mem::take(&mut states)[(row - next_row) * len..].split_at_mut(len);
            next_row = row + 1;
            let (control, FootRow { gate, waited }) = (&block.controls[row], &mut column.rows[row]);
            let world = block.placements[row].to_matrix();
            let mut walker = Walker::new(pose, state, world, std::mem::take(waited));
            if control.is_paused {
                paused.push(walker);
                continue;
            }
            (walker.weight, walker.transition_time) = (gate.switch * gate.animated, gate.ramp[0]);
            walker.contacts = run_of(&column.contacts, row, self.ties.contacts.len());
            walker.id = CharacterId::new(first_slot + row, control.generation).0;
            moving.push(walker);
            for exchange in run_of_mut(&mut column.exchanges, row, legs) {
                let hit = if exchange.is_open() { exchange.hit } else { GroundHit::MISS };
                *exchange = Exchange { hit, ..Exchange::default() };
            }
        }
        let mut cast = |rays: &[GroundRay], hits: &mut [GroundHit]| {
            if let Some(ground) = ground {
                return ground(rays, hits);
            }
            for (&ray, hit) in rays.iter().zip(hits) {
                let row = CharacterId(ray.character).slot() - first_slot;
                let exchange = &mut column.exchanges[row * legs + ray.leg as usize];
                *hit = std::mem::replace(exchange, Exchange { ray, hit: GroundHit::MISS }).hit;
            }
        };
        let ground =
            if ground.is_some() { Ground::Now(&mut cast) } else { Ground::Late(&mut cast) };
        self.placement.place_unchecked(simd, &mut moving, ground);
        if !paused.is_empty() {
            self.placement.replay(simd, &mut paused);
        }
    }

    pub fn replay(&self, simd: Simd, column: &FootColumn, row: usize, pose: &mut BonePose) {
        let mut state: ArrayVec<f32, { FootPlacement::MAX_STATE_LEN }> =
            run_of(&column.states, row, column.state_len).iter().copied().collect();
        self.placement.replay(simd, &mut [Walker::new(pose, &mut state, Affine3::IDENTITY, 0.0)]);
    }
}

impl FootColumn {
    pub fn resize(&mut self, stage: &FootStage, rows: usize, is_late: bool) {
        (self.state_len, self.legs) = (stage.placement.state_len(), stage.placement.legs().len());
        self.rows.resize(rows, FootRow::NEW);
        self.states.resize(rows * self.state_len, 0.0);
        self.contacts.resize(rows * stage.ties.contacts.len(), -1.0);
        self.exchanges.resize(rows * self.legs * usize::from(is_late), Exchange::default());
    }

    #[inline]
    pub fn prefetch(&self, row: usize) {
        let state = run_of(&self.states, row, self.state_len);
        state.chunks(LINE_FLOATS).for_each(|line| lanes::prefetch(line.as_ptr()));
    }

    pub fn reset(&mut self, row: usize) {
        run_of_mut(&mut self.rows, row, 1).fill(FootRow::NEW);
        self.restart(row);
    }

    /// Forgets the ground, so that the feet snap to it in the next update.
    pub fn restart(&mut self, row: usize) {
        run_of_mut(&mut self.states, row, self.state_len).fill(0.0);
        run_of_mut(&mut self.exchanges, row, self.legs).fill(Exchange::default());
    }

    pub fn copy_row(&mut self, row: usize, source: &Self, source_row: usize, is_same: bool) {
        self.rows[row] = source.rows[source_row];
        if is_same {
            let (len, legs) = (self.state_len, self.legs);
            run_of_mut(&mut self.states, row, len).copy_from_slice(run_of(
                &source.states,
                source_row,
                len,
            ));
            let exchanges = run_of_mut(&mut self.exchanges, row, legs).iter_mut();
            exchanges
                .zip(run_of(&source.exchanges, source_row, legs))
                .for_each(|(to, from)| *to = *from);
        }
    }
}
