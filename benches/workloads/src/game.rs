//! `game`: what a character of a real game does. A state machine over synced blends, two layers, a
//! look-at, foot placement on rolling ground, and a host that steers everybody in every frame.
//! `server` is the same without outputs and without foot placement.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use anim::*;
use anim_core::{Result, Rig};
use serde_json::{Value as Json, json};

use crate::cast::{Cast, clip_name, scatter};
use crate::host::Owned;
use crate::run::Troupe;
use crate::{DT, Play};

/// Frames that a character stays in a state: 2 s.
const STAY: usize = 120;
/// Characters stand in rows of this many, this many metres apart.
const ROW: usize = 100;
const SPACING: f32 = 1.7;
/// The wavelength and the height of the ground's waves along X and along Z, in metres.
const WAVES: [[f32; 2]; 2] = [[9.0, 0.25], [13.0, 0.3]];

pub const PLAY: Play = Play {
    graph,
    direct: |cast| place_feet(&cast).and_then(|()| steer(Troupe::new(cast, Some(0))?)),
};
pub const SERVER: Play = Play { graph, direct: |cast| steer(Troupe::unseen(cast)) };

fn steer(mut troupe: Troupe) -> Result<Troupe> {
    let cast = &mut troupe.cast;
    let places: Vec<_> = cast.numbers().map(place).collect();
    put_on_the_ground(cast, &places)?;
    // Offsets last for 0.87 s of each stay, so this many is never reached.
    let transitions = (places.len() / 2 + 100).min(places.len());
    call!(anim_crowd_reserve_transitions(cast.crowd.0, transitions as u32))?;

    // In a cycle of two stays, each character crouches at its own frame and rises one stay later.
    let (mut due, mut crouches) = (vec![Vec::new(); 2 * STAY], Vec::new());
    for (row, number) in cast.numbers().enumerate() {
        let frame = (scatter(number, 1) * due.len() as f64) as usize;
        due[frame].push(row);
        crouches.push([f32::from(frame >= STAY)]);
    }
    let (speed, target) = (cast.parameter(c"speed")?, cast.parameter(c"target")?);
    let crouching = cast.parameter(c"crouching")?;
    cast.set(crouching, &crouches)?;

    let phases: Vec<_> = cast.numbers().map(|number| scatter(number, 2) as f32).collect();
    let (mut speeds, mut targets) = (vec![[0.0]; places.len()], vec![[0.0; 3]; places.len()]);
    let values =
        [0.0, 1.0].map(|value: f32| vec![value; due.iter().map(Vec::len).max().unwrap_or(0)]);
    let mut group = Vec::with_capacity(values[0].len());
    let steer = move |cast: &mut Cast, frame: u64| {
        let cycles = (frame as f64 * DT / 5.0 % 1.0) as f32;
        for (((&[x, y, z], phase), speed), target) in
            places.iter().zip(&phases).zip(&mut speeds).zip(&mut targets)
        {
            let sway = wave(cycles + phase).0;
            *speed = [0.5 + 0.4 * sway];
            *target = [x + 2.0 * sway, y + 1.5 + 0.5 * sway, z + 3.0];
        }
        cast.set(speed, &speeds)?;
        cast.set(target, &targets)?;
        for (values, offset) in values.iter().zip([STAY, 0]) {
            group.clear();
            group.extend(
                due[(frame as usize + offset) % due.len()].iter().map(|&row| cast.characters[row]),
            );
            let (characters, count) = (group.as_ptr(), group.len() as u32);
            call!(anim_crowd_set_parameters(
                cast.crowd.0,
                characters,
                count,
                crouching,
                values.as_ptr(),
                1,
                0
            ))?;
        }
        Ok(())
    };
    Ok(troupe.steered(steer))
}

fn graph(rig: &Rig) -> Result<Json> {
    let name = |quaternius, mannequin| clip_name(rig, quaternius, mannequin);
    // A clip that has no footsteps of its own gets one where each foot lands.
    let gait = |quaternius, mannequin| -> Result<Json> {
        let clip = name(quaternius, mannequin);
        Ok(
            json!({"clip": clip, "marker_events": rig.clip(rig.find_clip(clip)?)?.annotations().events.is_empty()}),
        )
    };
    let player = |clip: &str| json!({"type": "clip", "clip": clip, "mode": "loop"});
    let pair = |slow: &str, fast: &str| {
        json!({"type": "blend1d", "parameter": "speed", "sync": "markers",
               "entries": [{"position": 0, "node": slow}, {"position": 1, "node": fast}]})
    };
    let has_rigify_spine = rig.skeleton().find_joint("DEF-spine.002").is_ok();
    let chest = if has_rigify_spine { "DEF-spine.002" } else { "chest" };
    Ok(json!({
        "version": 2,
        "parameters": {"speed": 0.5, "crouching": false, "target": {"type": "vector"}},
        "root_motion": true,
        "clips": {
            "slow": gait("Walk_Loop", "walk")?,
            "fast": gait("Jog_Fwd_Loop", "jog")?,
            "low": gait("Crouch_Fwd_Loop", "crouch_walk")?,
            "formal": gait("Walk_Formal_Loop", "walk_formal")?,
        },
        "nodes": {
            "slow": player("slow"),
            "fast": player("fast"),
            "low": player("low"),
            "formal": player("formal"),
            "upright": pair("slow", "fast"),
            "crouched": pair("low", "formal"),
            "legs": {
                "type": "state_machine",
                "states": {"upright": "upright", "crouched": "crouched"},
                "transitions": [
                    {"from": "upright", "to": "crouched", "when": "crouching", "half_life": 0.1},
                    {"from": "crouched", "to": "upright", "when": "!crouching", "half_life": 0.1},
                ],
            },
            "pistol": player(name("Pistol_Idle_Loop", "aim")),
            "armed": {"type": "layer", "base": "legs", "input": "pistol", "weight": 0.8, "mask": {"subtrees": {chest: 1}}},
            "talk": player(name("Idle_Talking_Loop", "talk")),
            "talking": {"type": "layer", "base": "armed", "input": "talk", "mode": "additive", "weight": 0.3},
            "root": {"type": "look_at", "input": "talking", "target": "target", "space": "global"},
        },
    }))
}

fn put_on_the_ground(cast: &mut Cast, places: &[[f32; 3]]) -> Result<()> {
    let placement = |(index, &[x, y, z]): (usize, &[f32; 3])| {
        let yaw = anim_core::glam::Quat::from_rotation_y(scatter(index, 3) as f32 - 0.5);
        let position = AnimDVec3 { x: x.into(), y: y.into(), z: z.into() };
        AnimPlacement { position, rotation: yaw.into(), scale: 1.0 }
    };
    let placements: Vec<_> = cast.numbers().zip(places).map(placement).collect();
    let (crowd, characters, count) = (cast.crowd.0, cast.characters.as_ptr(), places.len() as u32);
    call!(anim_crowd_set_placements(crowd, characters, count, placements.as_ptr(), 0))?;
    cast.apply_root_motion()
}

fn place_feet(cast: &Cast) -> Result<()> {
    let (crowd, rig) = (cast.crowd.0, cast.compiled.rig.0);
    let feet = Owned(get!(anim_feet_create(rig, null(), 0, null()))?, anim_feet_release);
    call!(anim_crowd_set_ground(crowd, Some(cast_rays), null_mut()))?;
    call!(anim_crowd_set_feet(crowd, feet.0, null()))
}

fn place(index: usize) -> [f32; 3] {
    let [x, z] = [index % ROW, index / ROW].map(|cell| (cell + 1) as f32 * SPACING);
    [x, ground(x, z).0, z]
}

unsafe extern "C" fn cast_rays(
    _: *mut c_void,
    rays: *const AnimGroundRay,
    hits: *mut AnimGroundHit,
    count: u32,
) {
    // SAFETY: the library passes `count` of each.
    let (rays, hits) = unsafe {
        (
            std::slice::from_raw_parts(rays, count as usize),
            std::slice::from_raw_parts_mut(hits, count as usize),
        )
    };
    for (AnimGroundRay { origin, length, .. }, hit) in rays.iter().zip(hits) {
        let (y, normal) = ground(origin.x, origin.z);
        hit.is_hit = (0.0..*length).contains(&(origin.y - y)).into();
        (hit.point, hit.normal) = (AnimVec3 { y, ..*origin }, normal);
    }
}

/// The height, and a normal. Its slopes reach 8 degrees.
#[inline]
fn ground(x: f32, z: f32) -> (f32, AnimVec3) {
    let along = |at: f32, [length, height]: [f32; 2]| {
        let (value, slope) = wave(at * (1.0 / length));
        (value * (0.5 * height), slope * (0.5 * height / length))
    };
    let ((height_x, slope_x), (height_z, slope_z)) = (along(x, WAVES[0]), along(z, WAVES[1]));
    (height_x + height_z, AnimVec3 { x: -slope_x, y: 1.0, z: -slope_z })
}

/// Like a sine of period 1, but made of parabolas, and its slope. `cycles` is not negative.
#[inline]
fn wave(cycles: f32) -> (f32, f32) {
    let t = 2.0 * (cycles - cycles as i32 as f32) - 1.0;
    (4.0 * t * (1.0 - t.abs()), 8.0 - 16.0 * t.abs())
}
