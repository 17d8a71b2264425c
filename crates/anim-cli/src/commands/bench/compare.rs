//! `anim bench --compare`: a workload against itself on two threads and, for a scene, against the
//! same characters in large crowds.

use std::sync::Arc;
use std::time::Instant;

use anim_core::{Result, Rig};
use anim_workloads::{Settings, Workload};
use serde::Serialize;

use super::WARM_UP;
use super::output::Output;
use super::times::Times;
use crate::console::{self, out};

/// The runs take turns, so that a change in the machine's speed meets them all.
const ROUNDS: usize = 9;

/// Each is the median of the ratios within a round, of the median frames.
#[derive(Serialize)]
pub struct Ratios {
    /// On one thread.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost_against_large_crowds: Option<f64>,
    speed_on_two_threads: f64,
}

pub fn measure(
    workload: &Workload,
    rig: &Arc<Rig>,
    settings: &Settings,
    frames: u32,
    lod: bool,
) -> Result<Ratios> {
    let kinds =
        [(*workload, 1), (*workload, 2)].into_iter().chain(workload.merged().map(|it| (it, 1)));
    let mut runs = Vec::new();
    for (workload, threads) in kinds {
        let mut run = workload.start(rig, &Settings { threads, ..*settings })?;
        lod.then(|| run.use_lod()).transpose()?;
        let output = Output::new(settings.characters, run.floats_per_character())?;
        runs.push((run, output, Vec::new()));
    }
    for _ in console::progress("Comparing", ROUNDS).wrap_iter(0..ROUNDS) {
        for (run, output, medians) in &mut runs {
            (0..WARM_UP).try_for_each(|_| run.frame(output.floats()))?;
            let mut times = Times::new(frames);
            for _ in 0..frames {
                let start = Instant::now();
                run.frame(output.floats())?;
                times.add(start.elapsed());
            }
            medians.push(times.median());
        }
    }
    let ratio_to = |other: usize| {
        let rounds = runs[0].2.iter().zip(&runs.get(other)?.2);
        let mut ratios: Vec<f64> =
            rounds.map(|(own, other)| own.div_duration_f64(*other)).collect();
        ratios.sort_by(f64::total_cmp);
        Some(ratios[ROUNDS / 2])
    };
    let speed_on_two_threads = ratio_to(1).unwrap_or_default();
    Ok(Ratios { cost_against_large_crowds: ratio_to(2), speed_on_two_threads })
}

impl Ratios {
    pub fn print(&self) {
        if let Some(cost) = self.cost_against_large_crowds {
            out!("Cost against the same characters in large crowds: {cost:.2} times");
        }
        out!("Speed on two threads, against one: {:.2} times", self.speed_on_two_threads);
    }
}
