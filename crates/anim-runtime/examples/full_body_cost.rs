//! Prints what a solve of full-body IK costs, for two hands with the feet planted.
//!
//! `cargo run --release -p anim-runtime --example full_body_cost [FILE CLIP]`; the mannequin by default.

use std::time::Instant;

use anim_ik::{FullBody, Target};
use anim_runtime::core::glam::Vec3;
use anim_runtime::core::{BonePose, Result};

const SOLVES: usize = 1000;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (rig, clip) = match &arguments[..] {
        [file, clip] => (anim_import::load(&[file])?, clip.as_str()),
        _ => (anim_import::mannequin(), "idle"),
    };
    let (solver, mut start) = (FullBody::for_rig(&rig, &[])?, BonePose::rest(rig.skeleton()));
    start.sample(rig.clip(rig.find_clip(clip)?)?, 0.0)?;
    let hands: Vec<_> =
        solver.effectors().map(|hand| start.model_matrix(hand).translation).collect();
    let mut pose = start.clone();
    for (name, distance) in [("near", 0.1), ("far", 0.7), ("out of reach", 3.0)] {
        let (clock, mut reached) = (Instant::now(), 0);
        for index in 0..SOLVES {
            let (sine, cosine) = libm::sincosf(index as f32 / SOLVES as f32 * 2.0 - 0.8);
            let targets = [0, 1]
                .map(|side| Target::new(hands[side] + Vec3::new(0.0, sine, cosine) * distance));
            pose.copy_from(&start)?;
            reached += usize::from(solver.solve(&mut pose, &targets)?.reached);
        }
        let each = clock.elapsed().as_secs_f64() * 1e6 / SOLVES as f64;
        println!(
            "{name}, {distance} m from the hands: {each:.0} µs a solve; {reached} of {SOLVES} reached"
        );
    }
    Ok(())
}
