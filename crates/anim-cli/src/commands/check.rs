//! `anim check`: whether a graph is sound, and what it compiles to.

use std::path::PathBuf;
use std::sync::Arc;

use anim_core::{Result, ensure};
use anim_graph::{Graph, GraphDef, ParameterType};
use indexmap::IndexMap;
use serde::Serialize;

use crate::baked_graph::BakedGraph;
use crate::console::{self, out, printable};
use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// A graph file, a .geo.json with a graph inside, or a baked one as X.anim#NAME
    graph: PathBuf,
    /// Check its clips and joints too. The first gives the skeleton and the others add clips;
    /// `mannequin` is the built-in one
    #[arg(long, value_name = "FILE")]
    rig: Vec<PathBuf>,
    /// The clip set to use, in place of the graph's own choice
    #[arg(long, value_name = "NAME")]
    clip_set: Option<String>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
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
    /// Of its source; null for a baked graph.
    version: Option<u32>,
    nodes: Option<usize>,
    parameters: IndexMap<&'a str, ParameterType>,
    warnings: Vec<String>,
    #[serde(flatten)]
    compiled: Option<Compiled<'a>>,
}

/// What is known only with a rig.
#[derive(Serialize)]
struct Compiled<'a> {
    machines: Vec<&'a str>,
    slots: Vec<&'a str>,
    velocities: Vec<&'a str>,
    host_poses: Vec<&'a str>,
    events: Vec<&'a str>,
    curves: Vec<&'a str>,
}

pub fn run(args: Args) -> Result<()> {
    let mut warnings = Vec::new();
    let (definition, graph) = if let Some(baked) = BakedGraph::at(&args.graph) {
        ensure!(
            args.clip_set.is_none() && !args.diagram,
            InvalidArgument,
            "{}: --clip-set and --diagram need the graph's source, which is not baked",
            args.graph.display()
        );
        let rig = if args.rig.is_empty() { std::slice::from_ref(&baked.file) } else { &args.rig };
        (None, Some(baked.load(&Arc::new(files::rig(rig)?))?))
    } else {
        let rig =
            (args.program || !args.rig.is_empty()).then(|| files::rig(&args.rig).map(Arc::new));
        let mut review =
            GraphDef::review_file(&args.graph, rig.transpose()?.as_ref(), args.clip_set.as_deref());
        warnings = review.warnings;
        for warning in &warnings {
            console::complain("warning", format_args!("{}: {warning}", args.graph.display()));
        }
        if let Some(last) = review.errors.pop() {
            review.errors.iter().for_each(|error| console::complain("error", error));
            return Err(last);
        }
        let (path, count) = (args.graph.display(), warnings.len());
        ensure!(
            !args.strict || count == 0,
            BadGraph,
            "{path}: --strict refuses its warnings: {count}"
        );
        (review.definition, review.graph)
    };

    let print = |text: &str| text.lines().for_each(|line| out!("{}", printable(line)));
    let definition = definition.as_ref();
    if let Some(definition) = definition.filter(|_| args.diagram) {
        print(&definition.to_mermaid()?);
        return Ok(());
    }
    match graph.as_deref() {
        Some(graph) if args.program => print(&graph.program_text()),
        graph if args.json => console::json(&Report { warnings, ..Report::new(definition, graph) }),
        graph => Report::new(definition, graph).print(&args.graph.display().to_string()),
    }
    Ok(())
}

impl<'a> Report<'a> {
    fn new(definition: Option<&'a GraphDef>, graph: Option<&'a Graph>) -> Self {
        let declared = definition.into_iter().flat_map(|definition| &definition.parameters);
        let declared = declared.map(|(name, own)| (name.as_str(), own.kind));
        Self {
            version: definition.map(|definition| definition.version),
            nodes: definition.map(|definition| definition.nodes.len()),
            parameters: declared.chain(graph.into_iter().flat_map(Graph::parameters)).collect(),
            warnings: Vec::new(),
            compiled: graph.map(|graph| Compiled {
                machines: graph.machines().map(|(_, name)| name).collect(),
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
        match self.version.zip(self.nodes) {
            Some((version, nodes)) => {
                out!("{}: ok (version {version}, nodes: {nodes})", printable(path))
            }
            None => out!("{}: ok (baked)", printable(path)),
        }
        let typed = self.parameters.iter().map(|(name, kind)| format!("{name} ({})", kind.name()));
        list(
            "parameters",
            &typed.collect::<Vec<_>>().iter().map(String::as_str).collect::<Vec<_>>(),
        );
        let Some(Compiled { machines, slots, velocities, host_poses, events, curves }) =
            &self.compiled
        else {
            return out!(
                "Its clips, joints, curves and events were not checked; for that, add --rig FILE."
            );
        };
        list("machines", machines);
        list("slots", slots);
        list("velocities", velocities);
        list("host poses", host_poses);
        list("events", events);
        list("curves", curves);
    }
}
