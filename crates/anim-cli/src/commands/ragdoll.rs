//! `anim ragdoll`: the ragdoll of a rig, to read or to edit.

use std::path::PathBuf;

use anim_core::Result;
use anim_physics::{Body, RagdollDefinition, RagdollRig};

use crate::console::{self, out};
use crate::files;
use crate::output::{self, Kind};

#[derive(clap::Args)]
pub struct Args {
    /// The first gives the skeleton, and the others add clips [default: the mannequin]
    files: Vec<PathBuf>,
    /// Write the definition here: as JSON or, to X.ragdoll, as bytes that need no JSON reader
    #[arg(short, long, value_name = "X.json")]
    output: Option<PathBuf>,
    /// The characters' scale in the world
    #[arg(long, default_value_t = 1.0)]
    scale: f32,
    /// Keep a human's joint limits, even where the clips pass them
    #[arg(long)]
    human_limits: bool,
    /// Give a humanoid an ordinary person's torque caps, in place of an athlete's
    #[arg(long)]
    human_torques: bool,
    /// Print the definition
    #[arg(long, conflicts_with = "output")]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let rig = files::rig(&args.files)?;
    let make =
        if args.human_limits { RagdollDefinition::detect } else { RagdollDefinition::fitted };
    let mut definition = make(&rig, args.scale)?;
    if args.human_torques {
        definition = definition.with_human_torques();
    }
    let ragdoll = RagdollRig::compile(&rig, &definition)?;
    if args.json {
        console::json(&definition);
    } else if let Some(path) = &args.output {
        let is_binary = path.extension().is_some_and(|ending| ending == "ragdoll");
        let bytes = if is_binary { definition.to_bytes() } else { definition.to_json().into() };
        output::write(path, Kind::Ragdoll, &bytes)?;
        out!(
            "Wrote {}: {} bodies, {:.1} kg",
            path.display(),
            ragdoll.bodies().len(),
            ragdoll.mass()
        );
    } else {
        let row = |body: &Body| {
            let of_joint = |text: String| if body.parent.is_some() { text } else { String::new() };
            let [min, max] = [body.range.min(), body.range.max()].map(|at| at.map(f32::to_degrees));
            [
                body.name.clone(),
                rig.skeleton().joint(body.bone).name.clone(),
                format!("{:.1}", body.mass),
                of_joint(format!("{:.0}", body.torque)),
                of_joint(format!("{min:.0} to {max:.0}")),
            ]
        };
        let heading = ["body", "joint", "kg", "N·m", "flexion, twist and side, in degrees"];
        console::table(heading, ragdoll.bodies().iter().map(row));
    }
    Ok(())
}
