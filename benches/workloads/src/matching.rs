//! `matching`: everybody wanders by motion matching, and changes their mind every two seconds.

use std::sync::Arc;

use anim::anim_crowd_set_applies_root_motion;
use anim_core::glam::{Quat, Vec3};
use anim_core::{Result, Rig};
use serde_json::json;

use crate::run::{Cast, scatter};
use crate::{Run, Settings};

/// Frames for which a character keeps its velocity.
const WHIM: u64 = 120;

/// In metres per second.
const TOP_SPEED: f64 = 2.0;

pub fn start(rig: &Arc<Rig>, settings: &Settings) -> Result<Run> {
    let mut node =
        json!({"type": "motion_matching", "velocity": "velocity", "search_interval": 0.1});
    if rig.databases().is_empty() {
        node["clips"] = (0..rig.clips().len()).map(|clip| format!("#{clip}")).collect();
    }
    let graph = json!({
        "version": 2,
        "root_motion": {},
        "parameters": {"velocity": {"type": "vector"}},
        "nodes": {"root": node},
    });
    let cast = Cast::spawn(rig, &graph, settings)?;
    let (ids, parameter) = (&cast.characters, cast.parameter(c"velocity")?);
    call!(anim_crowd_set_applies_root_motion(cast.crowd.0, ids.as_ptr(), ids.len() as u32, 1))?;
    let mut velocities: Vec<_> = (0..ids.len()).map(|index| velocity(index, 0)).collect();
    Ok(Run::new(cast, None)?.steered(move |cast, frame| {
        for (index, own) in
            velocities.iter_mut().enumerate().skip((frame % WHIM) as usize).step_by(WHIM as usize)
        {
            *own = velocity(index, (1 + frame / WHIM) as u32);
        }
        cast.set(parameter, &velocities)
    }))
}

/// In any direction. One in five is a stop.
fn velocity(character: usize, whim: u32) -> [f32; 3] {
    let [speed, turn] = [1, 2].map(|purpose| scatter(character, whim.wrapping_mul(2) + purpose));
    let speed = if speed < 0.2 { 0.0 } else { TOP_SPEED * speed };
    (Quat::from_rotation_y((std::f64::consts::TAU * turn) as f32) * Vec3::Z * speed as f32).into()
}
