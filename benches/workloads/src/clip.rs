//! `clip`: everybody walks.

use std::sync::Arc;

use anim_core::{Result, Rig};
use serde_json::json;

use crate::run::{Cast, clip_name};
use crate::{Run, Settings};

pub fn start(rig: &Arc<Rig>, settings: &Settings) -> Result<Run> {
    let walk = json!({"type": "clip", "clip": clip_name(rig, "Walk_Loop", "walk"), "mode": "loop"});
    Run::new(Cast::spawn(rig, &json!({"version": 2, "nodes": {"root": walk}}), settings)?, None)
}
