//! `anim play`: runs a scenario, and prints each update or a summary of each step.

mod lines;
mod summary;

use anim_core::Result;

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
}

pub fn run(args: Args) -> Result<()> {
    let scenario = args.scenario.load()?;
    let run = Run::new(&scenario)?;
    if args.json { lines::print(run, args.activity) } else { summary::print(run, &scenario) }
}
