//! How closely the bodies follow a clip, and how they take a hit. An error is the angle between a
//! body and its animated bone in the world, in degrees.

use std::sync::Arc;

use anim_core::{Clip, Result};
use anim_physics::{Impact, RagdollRig, TraceRow};
use serde::Serialize;

use super::trial::Trial;
use crate::trace::Measures;

/// A hand has recovered once it stays within this many degrees.
pub const RECOVERED: f32 = 3.0;

#[derive(Serialize)]
pub struct Tracking {
    pub clip: String,
    pub hertz: f32,
    /// Over all bodies and steps.
    pub mean: f32,
    pub worst: f32,
    /// The furthest that the pelvis is below its target, and the amplitude of its bounce, in metres.
    pub sag: f32,
    pub bounce: f32,
}

#[derive(Serialize)]
pub struct Flinch {
    /// In N·s.
    pub impulse: f32,
    pub peak: f32,
    /// Seconds from the hit.
    pub recovery: f32,
}

/// One second of `idle`, then three that are measured.
pub fn hold(rig: &Arc<RagdollRig>, idle: &Clip, hertz: f32) -> Result<Tracking> {
    let mut trial = Trial::new(rig, idle, hertz)?;
    trial.run(1.0)?;
    Ok(measure(rig, idle, hertz, &trial.run(3.0)?))
}

/// One second of `idle`, then a cut to `clip`, all of which is measured.
pub fn follow(rig: &Arc<RagdollRig>, idle: &Clip, clip: &Clip) -> Result<Tracking> {
    let mut trial = Trial::new(rig, idle, 60.0)?;
    trial.run(1.0)?;
    trial.cut_to(clip);
    Ok(measure(rig, clip, 60.0, &trial.run((clip.duration() as f32).min(10.0))?))
}

/// A bullet's weakening, with this impulse, on the left hand, or else the last body, from the front.
pub fn flinch(rig: &Arc<RagdollRig>, idle: &Clip, impulse: f32) -> Result<Flinch> {
    let (mut trial, hand) = (
        Trial::new(rig, idle, 60.0)?,
        rig.find_body("left_hand").unwrap_or(rig.bodies().len() - 1),
    );
    trial.run(1.0)?;
    trial.hit(hand, rig.definition().forward * -impulse, Impact::BULLET)?;
    let errors: Vec<f32> =
        trial.run(3.0)?.iter().map(|row| row.bodies[hand].error.to_degrees()).collect();
    let steps = errors.iter().rposition(|&error| error >= RECOVERED).map_or(0, |last| last + 2);
    Ok(Flinch {
        impulse,
        peak: errors.into_iter().fold(0.0, f32::max),
        recovery: steps as f32 / 60.0,
    })
}

fn measure(rig: &RagdollRig, clip: &Clip, hertz: f32, rows: &[TraceRow]) -> Tracking {
    let names: Vec<String> = rig.bodies().iter().map(|body| body.name.clone()).collect();
    let Measures { error, sag, bounce, .. } = Measures::new(&names, rows);
    Tracking {
        clip: clip.name().into(),
        hertz,
        mean: error.map_or(0.0, |error| error.mean),
        worst: error.map_or(0.0, |error| error.max),
        sag: sag.map_or(0.0, |sag| sag.max),
        bounce: bounce.map_or(0.0, |bounce| bounce.amplitude),
    }
}
