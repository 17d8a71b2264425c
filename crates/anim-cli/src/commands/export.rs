//! `anim export`: a scenario's run as a skinned, animated GLB.

use std::path::PathBuf;
use std::sync::Arc;

use anim_core::{Result, Rig, Transform, ensure, error};

use crate::console::{self, out};
use crate::glb;
use crate::limits::MAX_EXPORT_KEYS;
use crate::output::{self, Kind};
use crate::scenario::{Run, Scenario, ScenarioArgs};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// The file to write
    #[arg(short, long, value_name = "X.glb", value_parser = glb_path)]
    output: PathBuf,
}

pub fn run(Args { scenario, output: path }: Args) -> Result<()> {
    let scenario = scenario.load()?;
    output::check(&path, Kind::Export)?;
    let (rig, frames) = record(&scenario)?;
    let name = scenario.path.file_stem().unwrap_or_default().to_string_lossy();
    output::write(&path, Kind::Export, &glb::write(&rig, &name, &frames)?)?;
    out!("Wrote {}: {} frames", path.display(), frames.len());
    Ok(())
}

/// Every update, with the rig of the first.
fn record(scenario: &Scenario) -> Result<(Arc<Rig>, Vec<glb::Frame>)> {
    let (place, updates) = (scenario.path.display(), scenario.times().count());
    let mut run = Run::new(scenario)?;
    let first = run.next_frame()?;
    let Some(rig) = first.as_ref().map(|frame| Arc::clone(frame.rig())) else {
        return Err(error!(BadData, "{place}: steps: there is no update to export"));
    };
    let keys = updates * (rig.skeleton().joint_count() + rig.skeleton().morphs().len());
    ensure!(
        keys <= MAX_EXPORT_KEYS,
        LimitExceeded,
        "{place}: {updates} updates of this rig make {keys} keys; the limit is {MAX_EXPORT_KEYS}"
    );
    let bar = console::progress("Playing", updates);
    let (mut next, mut frames) = (first, Vec::with_capacity(updates));
    while let Some(frame) = next {
        ensure!(
            frame.rig().skeleton().fingerprint() == rig.skeleton().fingerprint(),
            BadData,
            "{place}: steps[{}]: the skeleton has changed, and a GLB holds one",
            frame.step
        );
        let world = Transform::from_matrix(&frame.world);
        frames.push(glb::Frame { time: frame.time, world, pose: frame.local });
        bar.inc(1);
        next = run.next_frame()?;
    }
    Ok((rig, frames))
}

fn glb_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_glb = path.extension().is_some_and(|found| found.eq_ignore_ascii_case("glb"));
    if is_glb { Ok(path) } else { Err("the name must end in .glb") }
}
