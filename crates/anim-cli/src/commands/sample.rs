//! `anim sample`: one pose of a clip.

use std::path::PathBuf;

use anim_core::{BonePose, Result, Transform};
use indexmap::IndexMap;
use serde::Serialize;

use crate::{console, files, report};

#[derive(clap::Args)]
pub struct Args {
    /// The first gives the skeleton and the others add clips; `mannequin` is the built-in one
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A clip's name, or `#3` for its index
    #[arg(long, required_unless_present = "rest")]
    clip: Option<String>,
    /// Seconds from the clip's start, clamped to the clip
    #[arg(long, default_value_t = 0.0, allow_negative_numbers = true)]
    time: f64,
    /// The rest pose, in place of a clip
    #[arg(long, conflicts_with_all = ["clip", "time"])]
    rest: bool,
    /// Print JSON, with each joint's model matrix
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    joints: Vec<report::Joint<'a>>,
    morphs: IndexMap<String, f32>,
}

pub fn run(args: Args) -> Result<()> {
    let rig = files::rig(&args.files)?;
    let skeleton = rig.skeleton();
    let mut pose = BonePose::rest(skeleton);
    if let Some(clip) = &args.clip {
        let clip = rig.find_clip(clip).map_err(|e| e.at(args.files[0].display()))?;
        pose.sample(rig.clip(clip)?, args.time)?;
    }
    let (model, morphs) = (pose.to_character(), report::morphs(skeleton, pose.morphs()));
    if args.json {
        console::json(&Report { joints: report::joints(skeleton, model.matrices()), morphs });
        return Ok(());
    }
    let numbers = |values: &[f32]| values.iter().map(|v| format!("{v:8.4} ")).collect::<String>();
    let rows = skeleton.joints().iter().zip(model.matrices()).map(|(joint, matrix)| {
        let Transform { translation, rotation, scale } = Transform::from_matrix(matrix);
        let (position, scale) = (numbers(translation.as_ref()), numbers(scale.as_ref()));
        [joint.name.clone(), position, numbers(rotation.as_ref()), scale]
    });
    console::table(["joint", "position in model space", "rotation (x y z w)", "scale"], rows);
    if !morphs.is_empty() {
        let rows = morphs.into_iter().map(|(name, weight)| [name, numbers(&[weight])]);
        console::table(["morph target", "weight"], rows);
    }
    Ok(())
}
