//! `anim play`: runs a scenario, and prints each update or a summary of each step.

mod gait;
mod lines;
mod summary;
mod why;

use std::path::PathBuf;

use anim_core::{Result, error};

use self::gait::Gait;
use crate::console;
use crate::output::{self, Kind};
use crate::scenario::{Run, ScenarioArgs};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// Print a header line of JSON, and then a line for each update
    #[arg(long)]
    json: bool,
    /// Add to each line the active states and clips, and the channels that the graph sets
    #[arg(long, requires = "json")]
    activity: bool,
    /// Print only the measures of the pelvis, the feet and the knees
    #[arg(long, conflicts_with_all = ["activity", "trace"])]
    gait: bool,
    /// Record the ragdoll, for `anim trace`
    #[arg(long, value_name = "X.jsonl")]
    trace: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let scenario = args.scenario.load()?;
    if args.gait {
        let lacks = || error!(NotFound, "it has no legs to measure, or lasts under a second");
        let gait = Gait::measure(&scenario)?.ok_or_else(|| lacks().at(scenario.path.display()))?;
        if args.json {
            console::json(&gait)
        } else {
            gait.print()
        }
        return Ok(());
    }
    let mut run = Run::new(&scenario)?;
    let print = |run| {
        if args.json { lines::print(run, args.activity) } else { summary::print(run, &scenario) }
    };
    match &args.trace {
        Some(path) => output::write_with(path, Kind::Trace, |pending| {
            run.record_trace(pending)?;
            print(run)
        }),
        None => print(run),
    }?;
    if !args.json
        && let Some(gait) = Gait::measure(&scenario)?
    {
        console::line(format_args!(""));
        gait.print();
    }
    Ok(())
}
