//! `anim demo`: times a large crowd of mannequins, and draws a small one.

mod parade;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anim_core::{MatrixFormat, MatrixLayout, Result, Simd};
use anim_graph::{Graph, GraphDef};
use anim_runtime::{Crowd, CrowdOptions, Outputs};

use crate::console::{self, out};
use crate::output::{self, Kind};

const GRAPH: &str = include_str!("graph.json");
/// Metres a second: those of `walk` and of `sprint`.
const SPEEDS: (f64, f64) = (1.4, 6.0);
const WARM_UP: usize = 5;
const UPDATES: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write demo.gif in
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// How many to time
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    characters: u32,
    /// Height of the picture in pixels
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u32).range(16..=2048))]
    size: u32,
}

pub fn run(args: Args) -> Result<()> {
    let path = args.out.join("demo.gif");
    output::check(&path, Kind::Gif)?;
    let graph = Graph::compile(&GraphDef::from_json(GRAPH)?, &Arc::new(anim_import::mannequin()))?;
    let (count, joints) = (args.characters as usize, graph.skeleton().joint_count());
    out!(
        "{count} mannequins of {joints} joints, each at its own speed between a walk and a sprint,"
    );
    out!("with root motion, footstep events and every skinning matrix ({}):", Simd::auto().name());
    let mut thread_counts = vec![1, super::bench::cores()];
    thread_counts.dedup();
    for threads in thread_counts {
        let seconds = time_update(&graph, count, threads)?;
        let (whole, each) = (seconds * 1e3, seconds * 1e9 / count as f64);
        let plural = if threads == 1 { " " } else { "s" };
        out!("  {threads:3} thread{plural}  {whole:7.2} ms an update  {each:6.0} ns a character");
    }
    console::warn_if_unoptimised();
    parade::write(&graph, args.size, &path)?;
    out!("Wrote a picture of {} of them to {}", parade::COUNT, path.display());
    Ok(())
}

/// The median seconds of an update.
fn time_update(graph: &Arc<Graph>, count: usize, threads: usize) -> Result<f64> {
    let options = CrowdOptions::default().threads(threads).applies_root_motion(true);
    let (mut crowd, speed) = (Crowd::new(graph, options)?, graph.find_parameter("speed")?);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..count {
        let id = crowd.spawn()?;
        crowd.set(id, speed, &[SPEEDS.0 + (SPEEDS.1 - SPEEDS.0) * random.f64()])?;
        crowd.seek(id, random.f64())?;
    }
    let layout =
        MatrixLayout::skinning(graph.skeleton(), &graph.rig().skins()[0], MatrixFormat::Rows3x4)?;
    let mut matrices = vec![0.0; count * layout.floats()];
    let mut times = Vec::new();
    for _ in console::progress("Timing", WARM_UP + UPDATES).wrap_iter(0..WARM_UP + UPDATES) {
        let start = Instant::now();
        crowd.update(1.0 / 60.0, Outputs::new().matrices(&layout, &mut matrices))?;
        times.push(start.elapsed());
    }
    times[WARM_UP..].sort();
    Ok(times[WARM_UP + UPDATES / 2].as_secs_f64())
}
