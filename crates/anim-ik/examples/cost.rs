//! Prints what each solver costs a character, on one thread.
//!
//! `cargo run --release -p anim-ik --example cost [FILE CLIP]`; the mannequin's walk by default.

use std::time::Instant;

use anim_core::glam::{Affine3, Vec3};
use anim_core::{BonePose, Result, Simd};
use anim_ik::{
    Aiming, FootConfig, FootPlacement, Ground, GroundHit, GroundRay, LookAt, Target, TwoBone,
    Walker,
};
use arrayvec::ArrayVec;

const CHARACTERS: usize = 2048;
/// As in a crowd, a tile's poses are made just before they are solved, and so are in the cache.
const TILE: usize = 8;
const FRAMES: usize = 120;
const DT: f32 = 1.0 / 60.0;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (rig, clip) = match &arguments[..] {
        [file, clip] => (anim_import::load(&[file])?, clip.as_str()),
        _ => (anim_import::mannequin(), "walk"),
    };
    let (skeleton, clip, body) = (rig.skeleton(), rig.clip(rig.find_clip(clip)?)?, rig.humanoid()?);
    let mut poses = vec![BonePose::rest(skeleton); TILE];
    let mut measure =
        |name: &str, solve: &mut dyn FnMut(&mut [BonePose], usize, f32) -> Result<()>| {
            let mut times = Vec::new();
            for time in (0..FRAMES).map(|frame| frame as f32 * DT) {
                for first in (0..CHARACTERS).step_by(TILE) {
                    for (lane, pose) in poses.iter_mut().enumerate() {
                        pose.sample(
                            clip,
                            f64::from(time + (first + lane) as f32 * 0.37) % clip.duration(),
                        )?;
                    }
                    let start = Instant::now();
                    solve(&mut poses, first, time)?;
                    times.push(start.elapsed());
                }
            }
            times.sort();
            println!(
                "{name}: {} ns, the median tile",
                times[times.len() / 2].as_nanos() / TILE as u128
            );
            Ok(())
        };

    let feet = FootPlacement::new(&rig, &FootConfig::default())?;
    let mut states = vec![0.0; CHARACTERS * feet.state_len()];
    measure("foot placement, with a plane as the ground", &mut |poses, first, time| {
        let world = Affine3::from_translation(Vec3::new(0.0, 0.28 * time, 1.4 * time));
        let states = states[first * feet.state_len()..].chunks_mut(feet.state_len());
        let walkers =
            poses.iter_mut().zip(states).map(|(pose, state)| Walker::new(pose, state, world, DT));
        let mut slope = |rays: &[GroundRay], hits: &mut [GroundHit]| {
            for (ray, hit) in rays.iter().zip(hits) {
                *hit = GroundHit::new(
                    ray.origin.with_y(0.2 * ray.origin.z),
                    Vec3::new(0.0, 1.0, -0.2),
                );
            }
        };
        feet.place(&mut walkers.collect::<ArrayVec<_, TILE>>(), Ground::Now(&mut slope))
    })?;

    let (look, arm) = (LookAt::for_head(skeleton, &body)?, TwoBone::new(skeleton, body.arms[0])?);
    let target = |time: f32| Target::new(Vec3::new(0.3, 1.3, 0.2 + 0.1 * time));
    measure("look-at over three joints", &mut |poses, _, time| {
        poses.iter_mut().try_for_each(|pose| look.solve(pose, target(time)).map(drop))
    })?;
    measure("the same in lanes", &mut |poses, _, time| {
        look.solve_many(Simd::auto(), &mut aiming(poses, target(time)));
        Ok(())
    })?;
    measure("two-bone on an arm", &mut |poses, _, time| {
        poses.iter_mut().try_for_each(|pose| arm.solve(pose, target(time)).map(drop))
    })?;
    measure("the same in lanes", &mut |poses, _, time| {
        arm.solve_many(Simd::auto(), &mut aiming(poses, target(time)));
        Ok(())
    })
}

fn aiming(poses: &mut [BonePose], target: Target) -> ArrayVec<Aiming<'_>, TILE> {
    poses.iter_mut().map(|pose| (pose, target)).collect()
}
