//! `blend3`: a walk, a jog and a sprint at the corners of a blend space, and everybody inside it.

use anim_core::{Result, Rig};
use serde_json::{Value as Json, json};

use crate::Play;
use crate::cast::{Cast, clip_name, scatter};
use crate::run::Troupe;

pub const PLAY: Play = Play { graph, direct };

fn graph(rig: &Rig) -> Result<Json> {
    let player = |quaternius, mannequin| json!({"type": "clip", "clip": clip_name(rig, quaternius, mannequin), "mode": "loop"});
    Ok(json!({
        "version": 2,
        "parameters": {"x": 0, "y": 0},
        "nodes": {
            "walk": player("Walk_Loop", "walk"),
            "jog": player("Jog_Fwd_Loop", "jog"),
            "sprint": player("Sprint_Loop", "sprint"),
            "root": {"type": "blend2d", "parameterX": "x", "parameterY": "y", "entries": [
                {"x": 0, "y": 0, "node": "walk"},
                {"x": 1, "y": 0, "node": "jog"},
                {"x": 0, "y": 1, "node": "sprint"},
            ]},
        },
    }))
}

fn direct(cast: Cast) -> Result<Troupe> {
    for (name, purpose) in [(c"x", 1), (c"y", 2)] {
        // Both lie in 0.05..0.45, so each of the three weights is at least 0.05.
        let value = |index| [(0.05 + 0.4 * scatter(index, purpose)) as f32];
        let values: Vec<_> = cast.numbers().map(value).collect();
        cast.set(cast.parameter(name)?, &values)?;
    }
    Troupe::new(cast, None)
}
