//! `anim check`: whether a graph is sound, and what it compiles to.

use std::path::PathBuf;
use std::sync::Arc;

use anim_core::Result;
use anim_graph::{Graph, GraphDef, ParameterType};
use indexmap::IndexMap;
use serde::Serialize;

use crate::console::{self, out, printable};
use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// A graph file, or a .geo.json with a graph inside
    graph: PathBuf,
    /// Check its clips and joints too. The first gives the skeleton and the others add clips;
    /// `mannequin` is the built-in one
    #[arg(long, value_name = "FILE")]
    rig: Vec<PathBuf>,
    /// The clip set to use, in place of the graph's own choice
    #[arg(long, value_name = "NAME")]
    clip_set: Option<String>,
    /// Print the program that it compiles to, for the mannequin if there is no rig
    #[arg(long, group = "output")]
    program: bool,
    /// Print a Mermaid diagram
    #[arg(long, visible_alias = "mermaid", group = "output")]
    diagram: bool,
    /// Print JSON
    #[arg(long, group = "output")]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    nodes: usize,
    parameters: IndexMap<&'a str, ParameterType>,
    #[serde(flatten)]
    compiled: Option<Compiled<'a>>,
}

/// What is known only with a rig.
#[derive(Serialize)]
struct Compiled<'a> {
    slots: Vec<&'a str>,
    velocities: Vec<&'a str>,
    host_poses: Vec<&'a str>,
    events: Vec<&'a str>,
    curves: Vec<&'a str>,
}

pub fn run(args: Args) -> Result<()> {
    let in_file = |error: anim_core::Error| error.at(args.graph.display());
    let mut definition = GraphDef::load(&args.graph)?;
    if let Some(name) = &args.clip_set {
        definition = definition.use_clip_set(name);
        definition.check().map_err(in_file)?;
    }
    let compile =
        || Graph::compile(&definition, &Arc::new(files::rig(&args.rig)?)).map_err(in_file);
    let graph = (args.program || !args.rig.is_empty()).then(compile).transpose()?;

    let print = |text: &str| text.lines().for_each(|line| out!("{}", printable(line)));
    match graph.as_deref() {
        _ if args.diagram => print(&definition.to_mermaid()?),
        Some(graph) if args.program => print(&graph.program_text()),
        graph if args.json => console::json(&Report::new(&definition, graph)),
        graph => Report::new(&definition, graph).print(&args.graph.display().to_string()),
    }
    Ok(())
}

impl<'a> Report<'a> {
    fn new(definition: &'a GraphDef, graph: Option<&'a Graph>) -> Self {
        let declared = definition.parameters.iter().map(|(name, own)| (name.as_str(), own.kind));
        Self {
            version: definition.version,
            nodes: definition.nodes.len(),
            parameters: declared.chain(graph.into_iter().flat_map(Graph::parameters)).collect(),
            compiled: graph.map(|graph| Compiled {
                slots: graph.slots().collect(),
                velocities: graph.velocities().collect(),
                host_poses: graph.host_poses().collect(),
                events: graph.events().collect(),
                curves: graph.curves().collect(),
            }),
        }
    }

    fn print(&self, path: &str) {
        let list = |title: &str, names: &[&str]| {
            if !names.is_empty() {
                out!("  {title}: {}", printable(&names.join(", ")));
            }
        };
        out!("{}: ok (version {}, nodes: {})", printable(path), self.version, self.nodes);
        let typed = self.parameters.iter().map(|(name, kind)| format!("{name} ({})", kind.name()));
        list(
            "parameters",
            &typed.collect::<Vec<_>>().iter().map(String::as_str).collect::<Vec<_>>(),
        );
        let Some(Compiled { slots, velocities, host_poses, events, curves }) = &self.compiled
        else {
            return out!("Its clips and joints were not checked; for that, add --rig FILE.");
        };
        list("slots", slots);
        list("velocities", velocities);
        list("host poses", host_poses);
        list("events", events);
        list("curves", curves);
    }
}
