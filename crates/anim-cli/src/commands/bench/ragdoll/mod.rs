//! `anim bench ragdoll`: how well powered ragdolls follow, flinch and get up on Rapier, and how
//! many of them fit in a frame.

mod crowd;
mod falls;
mod terrain;
mod tracking;
mod trial;

use std::sync::Arc;

use anim_core::{Clip, Result, Rig, error};
use anim_physics::{RagdollDefinition, RagdollRig};
use serde::Serialize;

use self::crowd::{Cost, Load};
use self::falls::{Corpse, KnockDowns};
use self::terrain::Terrain;
use self::tracking::{Flinch, RECOVERED, Tracking};
use super::Args;
use crate::console::{self, out};
use crate::files;

/// The clips to stand in and to follow, as the Quaternius library and the mannequin name them.
const IDLE: [&str; 4] = ["Idle_Loop", "idle", "Idle", "#0"];
const VIOLENT: [&str; 3] = ["Hit_Chest", "Sword_Attack", "sprint"];
const RATES: [f32; 3] = [30.0, 60.0, 120.0];
/// In N·s.
const IMPULSES: [f32; 3] = [2.0, 4.0, 8.0];
/// As many knock-downs as on level ground are shared out among these.
const UNEVEN: [Terrain; 3] = [Terrain::Stairs, Terrain::Slope(25.0), Terrain::Slope(12.0)];
const USUAL_CROWD: usize = 200;

#[derive(Serialize)]
struct Report {
    bodies: usize,
    idle: Vec<Tracking>,
    violent: Vec<Tracking>,
    /// Idle at 60 Hz and the violent clips again, with an ordinary person's torque caps.
    human_torques: Vec<Tracking>,
    hits: Vec<Flinch>,
    knock_downs: KnockDowns,
    uneven_ground: Vec<KnockDowns>,
    corpse: Corpse,
    threads: usize,
    cost: Cost,
    /// Of the largest crowd that was seen to hold 60 Hz; not looked for with `--characters`.
    most_at_60_hz: Option<Cost>,
}

pub fn run(args: &Args) -> Result<()> {
    let rig = Arc::new(files::rig(&args.rig)?);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads as usize).build();
    let pool = pool.map_err(|cause| error!(Io, "cannot start the threads: {cause}"))?;
    let report = pool.install(|| measure(args, &rig))?;
    if args.json {
        console::json(&report)
    } else {
        report.print()
    }
    console::warn_if_unoptimised();
    Ok(())
}

fn measure(args: &Args, rig: &Arc<Rig>) -> Result<Report> {
    let ragdoll = &Arc::new(RagdollRig::compile(rig, &RagdollDefinition::fitted(rig, 1.0)?)?);
    let clip = |name: &str| rig.find_clip(name).and_then(|id| rig.clip(id)).ok();
    let (name, idle): (&str, &Clip) = IDLE
        .iter()
        .find_map(|&name| Some((name, &**clip(name)?)))
        .ok_or_else(|| error!(NotFound, "{} has no clip to stand in", rig.skeleton()))?;
    let violent = VIOLENT.into_iter().filter_map(clip);
    let weaker = ragdoll.definition().clone().with_human_torques();
    let weaker = &Arc::new(RagdollRig::compile(rig, &weaker)?);
    let mut human_torques = each(violent.clone(), |clip| tracking::follow(weaker, idle, clip))?;
    human_torques.insert(0, tracking::hold(weaker, idle, 60.0)?);
    // Half of them are on the stairs.
    let seeds = [0, 2, 3, 4].map(|quarters| (u64::from(args.falls) * quarters).div_ceil(4) as u32);
    let threads = rayon::current_num_threads();
    let load = Load { rig, ragdoll, clip: name, threads, simd: args.simd, frames: args.frames };
    let cost = load.time(args.characters.map_or(USUAL_CROWD, |count| count as usize))?;
    Ok(Report {
        most_at_60_hz: if args.characters.is_none() { load.most_at_60_hz(cost)? } else { None },
        cost,
        threads,
        bodies: ragdoll.bodies().len(),
        idle: each(RATES, |hertz| tracking::hold(ragdoll, idle, hertz))?,
        violent: each(violent, |clip| tracking::follow(ragdoll, idle, clip))?,
        hits: each(IMPULSES, |impulse| tracking::flinch(ragdoll, idle, impulse))?,
        human_torques,
        knock_downs: falls::knock_downs(ragdoll, idle, Terrain::Level, 0..args.falls)?,
        uneven_ground: each(UNEVEN.into_iter().zip(seeds.windows(2)), |(terrain, seeds)| {
            falls::knock_downs(ragdoll, idle, terrain, seeds[0]..seeds[1])
        })?,
        corpse: falls::corpse(ragdoll, idle)?,
    })
}

fn each<T, U>(all: impl IntoIterator<Item = T>, run: impl Fn(T) -> Result<U>) -> Result<Vec<U>> {
    all.into_iter().map(run).collect()
}

impl Report {
    fn print(&self) {
        out!("Angle between each of {} bodies and its animated bone", self.bodies);
        let row = |run: &Tracking| {
            [
                run.clip.clone(),
                format!("{:3}", run.hertz),
                format!("{:5.2}°", run.mean),
                format!("{:6.2}°", run.worst),
                format!("{:4.1} mm", run.sag * 1e3),
                format!("{:.2} mm", run.bounce * 1e3),
            ]
        };
        let rows = self.idle.iter().chain(&self.violent).map(row);
        console::table(["clip", "Hz", "mean", "worst", "sag", "bounce"], rows);
        out!("\nWith an ordinary person's torque caps");
        let rows = self.human_torques.iter().map(row);
        console::table(["clip", "Hz", "mean", "worst", "sag", "bounce"], rows);

        out!("\nA hit on the left hand");
        let row = |hit: &Flinch| {
            [
                format!("{}", hit.impulse),
                format!("{:.1}°", hit.peak),
                format!("{:.2} s", hit.recovery),
            ]
        };
        let recovered = format!("under {RECOVERED}° after");
        console::table(["N·s", "peak", &recovered], self.hits.iter().map(row));

        out!("\nKnock-downs, with the longest move of any joint in one update");
        let row = |falls: &KnockDowns| {
            let [count, face_up, upright, stuck] =
                [falls.count, falls.face_up, falls.upright, falls.stuck].map(|n| n.to_string());
            let [sole, falling, rising] =
                [falls.worst_sole, falls.longest_move_falling, falls.longest_move_rising]
                    .map(|metres| format!("{:.1} cm", metres * 100.0));
            let (ground, slowest) = (falls.ground.clone(), format!("{:.1} s", falls.slowest));
            [ground, count, face_up, upright, stuck, slowest, sole, falling, rising]
        };
        let heading = [
            "ground", "falls", "face up", "stand", "stuck", "slowest", "sole", "falling", "rising",
        ];
        console::table(
            heading,
            [&self.knock_downs].into_iter().chain(&self.uneven_ground).map(row),
        );
        let Corpse { acceleration, rests_after } = self.corpse;
        let rest =
            rests_after.map_or("does not rest".into(), |at| format!("rests after {at:.1} s"));
        out!("A corpse falls at {acceleration:.3} m/s², and {rest}");

        out!("\nMilliseconds an update, all awake; threads: {}", self.threads);
        let row = |(title, cost): (&str, Cost)| {
            let parts = [cost.anim_ms, cost.exchange_ms, cost.solver_ms, cost.total_ms()];
            let [anim, exchange, solver, total] = parts.map(|ms| format!("{ms:.2}"));
            [format!("{}{title}", cost.characters), anim, exchange, solver, total]
        };
        let most = self.most_at_60_hz.map(|cost| (", the most at 60 Hz", cost));
        let rows = [("", self.cost)].into_iter().chain(most).map(row);
        console::table(["ragdolls", "anim", "to and from Rapier", "solver", "in all"], rows);
    }
}
