//! `anim bake`: source files to the runtime's own format.

use std::path::PathBuf;
use std::time::Instant;

use anim_core::{BakeOptions, Result, Rig};
use serde::Serialize;

use crate::console::{self, out};
use crate::files;
use crate::output::{self, Kind};

#[derive(clap::Args)]
pub struct Args {
    /// The first gives the skeleton and the others add clips; `mannequin` is the built-in one
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The file to write
    #[arg(short, long, value_name = "X.anim")]
    output: PathBuf,
    /// Keep the meshes, which only `render` and `export` need
    #[arg(long)]
    meshes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    bytes: usize,
    /// Of the clips, once loaded.
    memory_bytes: usize,
    source_load_seconds: f64,
    baked_load_seconds: f64,
    clips: Vec<ClipReport<'a>>,
}

#[derive(Serialize)]
struct ClipReport<'a> {
    name: &'a str,
    frames: usize,
    bytes: usize,
    memory_bytes: usize,
    /// In model-space units.
    max_distance_error: f32,
    /// In radians.
    max_angle_error: f32,
    /// Whether it plays from its Bedrock curves, which have no error.
    live: bool,
}

pub fn run(args: Args) -> Result<()> {
    let path = &args.output;
    output::check(path, Kind::Baked)?;
    let started = Instant::now();
    let rig = files::rig(&args.files)?;
    let source_load_seconds = started.elapsed().as_secs_f64();

    let mut options = BakeOptions::default();
    options.meshes = args.meshes;
    let baked = rig.bake(&options);
    // A file that a game would refuse must fail here, before it replaces a good one.
    let started = Instant::now();
    let loaded = Rig::from_baked(baked.bytes()).map_err(|e| e.at(args.files[0].display()))?;
    let baked_load_seconds = started.elapsed().as_secs_f64();
    output::write(path, Kind::Baked, baked.bytes())?;

    let clips = loaded.clips().iter().zip(baked.clip_sizes()).map(|(clip, &bytes)| ClipReport {
        name: clip.name(),
        frames: clip.frame_times().len(),
        bytes,
        memory_bytes: clip.size_in_bytes(),
        max_distance_error: clip.error().distance,
        max_angle_error: clip.error().angle,
        live: clip.is_live(),
    });
    let report = Report {
        bytes: baked.bytes().len(),
        memory_bytes: clips.clone().map(|clip| clip.memory_bytes).sum(),
        source_load_seconds,
        baked_load_seconds,
        clips: clips.collect(),
    };
    if args.json {
        console::json(&report);
    } else {
        print(&report, &path.to_string_lossy());
    }
    Ok(())
}

fn print(report: &Report, path: &str) {
    let rows = report.clips.iter().map(|clip| {
        let (distance, degrees) = (clip.max_distance_error, clip.max_angle_error.to_degrees());
        let error = match clip.live {
            true => "none: it plays from its curves".to_owned(),
            false => format!("{distance:.6} units, {degrees:.3} degrees"),
        };
        let [frames, bytes, memory] = [clip.frames, clip.bytes, clip.memory_bytes];
        [clip.name.to_owned(), frames.to_string(), bytes.to_string(), memory.to_string(), error]
    });
    console::table(["clip", "frames", "bytes", "in memory", "worst error in model space"], rows);
    let Report { bytes, memory_bytes, .. } = report;
    out!(
        "{}: {bytes} bytes; its {} clips take {memory_bytes} bytes in memory",
        console::printable(path),
        report.clips.len()
    );
    out!(
        "It loads in {:.1} ms; its sources took {:.1} ms",
        report.baked_load_seconds * 1e3,
        report.source_load_seconds * 1e3
    );
}
