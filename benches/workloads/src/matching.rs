//! `matching`: everybody wanders by motion matching, and changes their mind every two seconds.

use anim_core::glam::{Quat, Vec3};
use anim_core::portable::PortableQuat;
use anim_core::{Result, Rig};
use serde_json::{Value as Json, json};

use crate::Play;
use crate::cast::{Cast, scatter};
use crate::run::Troupe;

/// Frames for which a character keeps its velocity.
const WHIM: u64 = 120;

/// In metres per second.
const TOP_SPEED: f64 = 2.0;

pub const PLAY: Play = Play { graph, direct };

fn graph(rig: &Rig) -> Result<Json> {
    let mut node =
        json!({"type": "motion_matching", "velocity": "velocity", "search_interval": 0.1});
    if rig.databases().is_empty() {
        node["clips"] = (0..rig.clips().len()).map(|clip| format!("#{clip}")).collect();
    }
    Ok(json!({
        "version": 2,
        "root_motion": {},
        "parameters": {"velocity": {"type": "vector"}},
        "nodes": {"root": node},
    }))
}

fn direct(mut cast: Cast) -> Result<Troupe> {
    cast.apply_root_motion()?;
    let parameter = cast.parameter(c"velocity")?;
    let mut velocities: Vec<_> = cast.numbers().map(|number| velocity(number, 0)).collect();
    Ok(Troupe::new(cast, None)?.steered(move |cast, frame| {
        let start = (frame % WHIM + WHIM - cast.first as u64 % WHIM) % WHIM;
        for (row, own) in
            velocities.iter_mut().enumerate().skip(start as usize).step_by(WHIM as usize)
        {
            *own = velocity(cast.first + row, (1 + frame / WHIM) as u32);
        }
        cast.set(parameter, &velocities)
    }))
}

/// In any direction. One in five is a stop.
fn velocity(character: usize, whim: u32) -> [f32; 3] {
    let [speed, turn] = [1, 2].map(|purpose| scatter(character, whim.wrapping_mul(2) + purpose));
    let speed = if speed < 0.2 { 0.0 } else { TOP_SPEED * speed };
    ((Quat::from_rotation_y((std::f64::consts::TAU * turn) as f32)).rotate(Vec3::Z) * speed as f32)
        .into()
}
