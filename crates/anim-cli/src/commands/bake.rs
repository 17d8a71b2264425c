//! `anim bake`: source files to the runtime's own format.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anim_core::{BakeOptions, Baked, ClipPack, Result, Rig, names};
use anim_graph::{Graph, GraphDef};
use serde::Serialize;

use crate::baked_graph::BakedGraph;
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
    /// A graph to compile into it, under its file's name or as NAME=FILE
    #[arg(long = "graph", value_name = "GRAPH")]
    graphs: Vec<PathBuf>,
    /// The clip set of those graphs, in place of their own choice
    #[arg(long, value_name = "NAME", requires = "graphs")]
    clip_set: Option<String>,
    /// Write a pack with this name: the clips of the later files, or of the only one
    #[arg(long, value_name = "NAME", conflicts_with_all = ["graphs", "meshes"])]
    pack: Option<String>,
    /// One of those clips, to leave the others out of the pack
    #[arg(long = "clip", value_name = "CLIP", requires = "pack")]
    clips: Vec<String>,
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
    graphs: Vec<String>,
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
    let mut baked = match &args.pack {
        Some(name) => pack(&args, name, &rig)?.bake(),
        None => rig.bake(&options),
    };
    // A file that a game would refuse must fail here, before it replaces a good one.
    let started = Instant::now();
    let loaded = Rig::from_baked(baked.bytes()).map_err(|e| e.at(args.files[0].display()))?;
    let baked_load_seconds = started.elapsed().as_secs_f64();
    let loaded = Arc::new(loaded);
    let graphs = if args.pack.is_some() { vec![] } else { add_graphs(&args, &loaded, &mut baked)? };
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
        graphs,
    };
    if args.json {
        console::json(&report);
    } else {
        print(&report, &path.to_string_lossy());
    }
    Ok(())
}

/// Adds the graphs that were given, and those of baked sources that they do not replace. Gives
/// their names.
fn add_graphs(args: &Args, rig: &Arc<Rig>, baked: &mut Baked) -> Result<Vec<String>> {
    let given: Vec<(String, &Path)> =
        args.graphs.iter().map(|graph| name_and_path(graph)).collect();
    for kept in BakedGraph::all_in(&args.files)? {
        if given.iter().all(|(name, _)| name != kept.name()) {
            kept.load(rig)?.bake(kept.name(), baked).map_err(|e| e.at(kept.file.display()))?;
        }
    }
    for (name, path) in given {
        let mut definition = GraphDef::load(path)?;
        definition.clip_set = args.clip_set.clone().or(definition.clip_set);
        Graph::compile(&definition, rig)
            .and_then(|graph| graph.bake(&name, baked))
            .and_then(|()| Graph::from_baked(baked.bytes(), Some(&name), rig))
            .map_err(|e| e.at(path.display()))?;
    }
    Graph::baked_names(baked.bytes())
}

fn name_and_path(given: &Path) -> (String, &Path) {
    match given.to_str().and_then(|text| text.split_once('=')).filter(|_| !given.exists()) {
        Some((name, path)) => (name.to_owned(), Path::new(path)),
        None => (given.file_stem().unwrap_or_default().to_string_lossy().into_owned(), given),
    }
}

fn pack(args: &Args, name: &str, rig: &Rig) -> Result<ClipPack> {
    let own = match &args.files[..] {
        [_] => 0,
        all => files::rig_quietly(&all[..1])?.clips().len(),
    };
    let offered = &rig.clips()[own..];
    let named = |wanted: &String| {
        let all = offered.iter().map(|clip| clip.name());
        names::find_or_index(all, wanted, "clip", "the pack's files").map(|at| offered[at].clone())
    };
    let chosen = args.clips.iter().map(named).collect::<Result<Vec<_>>>()?;
    ClipPack::new(name, rig, if chosen.is_empty() { offered.to_vec() } else { chosen })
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
    if !report.graphs.is_empty() {
        out!("Its graphs: {}", console::printable(&report.graphs.join(", ")));
    }
    out!(
        "It loads in {:.1} ms; its sources took {:.1} ms",
        report.baked_load_seconds * 1e3,
        report.source_load_seconds * 1e3
    );
}
