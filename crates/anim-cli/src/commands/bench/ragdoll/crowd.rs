//! The cost of many powered ragdolls in one world.

use std::sync::Arc;
use std::time::Instant;

use anim_core::{MatrixFormat, MatrixLayout, Result, Rig, Simd, ensure};
use anim_graph::{Graph, GraphDef, Placement};
use anim_physics::RagdollRig;
use anim_rapier::CrowdBodies;
use anim_runtime::{Crowd, CrowdOptions, Outputs};
use glam::DVec3;
use serde::Serialize;

use super::terrain::Terrain;
use super::trial::always_simulated;
use crate::commands::bench::WARM_UP;
use crate::console;
use crate::limits::MAX_BENCH_RAGDOLLS;

const DT: f64 = 1.0 / 60.0;
/// Crowds that are timed in the search for the largest.
const ROUNDS: usize = 5;

/// The mean time of an update on the wall clock, in milliseconds.
#[derive(Clone, Copy, Serialize)]
pub struct Cost {
    pub characters: usize,
    /// The graph, the muscles, the blend and the matrices.
    pub anim_ms: f64,
    /// Setting Rapier's motors, and reading its bodies.
    pub exchange_ms: f64,
    pub solver_ms: f64,
}

impl Cost {
    pub fn total_ms(&self) -> f64 {
        self.anim_ms + self.exchange_ms + self.solver_ms
    }
}

/// Characters that loop one clip, each at its own phase, with the settings of every other measure.
pub struct Load<'a> {
    pub rig: &'a Arc<Rig>,
    pub ragdoll: &'a Arc<RagdollRig>,
    pub clip: &'a str,
    pub threads: usize,
    pub simd: Simd,
    pub frames: u32,
}

impl Load<'_> {
    pub fn time(&self, characters: usize) -> Result<Cost> {
        let mut crowd = self.spawn(characters)?;
        let (mut world, mut bodies) =
            (Terrain::Level.world(self.ragdoll, DT as f32)?, CrowdBodies::default());
        let layout = MatrixLayout::model(self.rig.skeleton(), MatrixFormat::Rows3x4);
        let mut matrices = vec![0.0; characters * layout.floats()];
        let mut cost = Cost { characters, anim_ms: 0.0, exchange_ms: 0.0, solver_ms: 0.0 };
        let frames = u64::from(WARM_UP) + u64::from(self.frames);
        for frame in console::progress("Timing", frames as usize).wrap_iter(0..frames) {
            let share = if frame < WARM_UP.into() { 0.0 } else { 1e3 / f64::from(self.frames) };
            let mut last = Instant::now();
            let mut lap = || {
                let start = std::mem::replace(&mut last, Instant::now());
                (last - start).as_secs_f64() * share
            };
            let mut outputs = Outputs::new().matrices(&layout, &mut matrices);
            crowd.animate(DT, outputs.reborrow())?;
            cost.anim_ms += lap();
            bodies.apply(&mut world, &crowd, DT)?;
            cost.exchange_ms += lap();
            anim_rapier::step(&mut world, DT)?;
            cost.solver_ms += lap();
            bodies.read(&world, &mut crowd)?;
            cost.exchange_ms += lap();
            crowd.finish(outputs)?;
            cost.anim_ms += lap();
        }
        Ok(cost)
    }

    /// The largest of a few crowds whose mean update fits in 1/60 s. Each is sized by the cost of
    /// the one before, to fill 98% of that.
    pub fn most_at_60_hz(&self, mut cost: Cost) -> Result<Option<Cost>> {
        let mut tried = vec![cost];
        for _ in 0..ROUNDS {
            let next = cost.characters as f64 * 0.98 * DT * 1e3 / cost.total_ms();
            cost = self.time((next as usize).clamp(1, MAX_BENCH_RAGDOLLS))?;
            tried.push(cost);
        }
        tried.retain(|cost| cost.total_ms() <= DT * 1e3);
        Ok(tried.into_iter().max_by_key(|cost| cost.characters))
    }

    fn spawn(&self, characters: usize) -> Result<Crowd> {
        ensure!(
            characters <= MAX_BENCH_RAGDOLLS,
            LimitExceeded,
            "{characters} ragdolls are more than the limit of {MAX_BENCH_RAGDOLLS}"
        );
        let graph = Graph::compile(&GraphDef::looping(self.clip), self.rig)?;
        let options = CrowdOptions::default().threads(self.threads).simd(self.simd);
        let (mut crowd, columns) = (Crowd::new(&graph, options)?, characters.isqrt().max(1));
        let spacing = 2.0 * f64::from(self.ragdoll.size());
        for index in 0..characters {
            let (id, [x, z]) = (crowd.spawn()?, [index % columns, index / columns]);
            crowd.seek(id, index as f64 * 0.137)?;
            crowd
                .set_placement(id, Placement::at(DVec3::new(x as f64, 0.0, z as f64) * spacing))?;
            crowd.attach_ragdoll(id, self.ragdoll, always_simulated())?;
        }
        Ok(crowd)
    }
}
