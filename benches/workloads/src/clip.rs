//! `clip`: everybody walks.

use anim_core::{Result, Rig};
use serde_json::{Value as Json, json};

use crate::Play;
use crate::cast::clip_name;
use crate::run::Troupe;

pub const PLAY: Play = Play { graph, direct: |cast| Troupe::new(cast, None) };

fn graph(rig: &Rig) -> Result<Json> {
    let walk = json!({"type": "clip", "clip": clip_name(rig, "Walk_Loop", "walk"), "mode": "loop"});
    Ok(json!({"version": 2, "nodes": {"root": walk}}))
}
