//! How a command is given a scenario.

use std::path::PathBuf;

use anim_core::Result;

use super::Scenario;

#[derive(clap::Args)]
pub struct ScenarioArgs {
    /// A scenario file
    scenario: PathBuf,
    /// In place of the scenario's rig. The first gives the skeleton and the others add clips
    #[arg(long, value_name = "FILE")]
    rig: Vec<PathBuf>,
    /// In place of the scenario's clip set
    #[arg(long, value_name = "NAME")]
    clip_set: Option<String>,
}

impl ScenarioArgs {
    pub fn load(&self) -> Result<Scenario> {
        let mut scenario = Scenario::load(&self.scenario)?;
        scenario.given_rig.clone_from(&self.rig);
        scenario.clip_set = self.clip_set.clone().or(scenario.clip_set);
        // Later steps read theirs only once the run is under way.
        scenario.rig_files().for_each(|file| crate::output::protect(&file));
        Ok(scenario)
    }
}
