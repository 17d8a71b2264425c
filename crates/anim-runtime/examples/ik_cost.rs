//! Prints what foot placement and the IK nodes add to the update of a character, in crowds of
//! 10,000 on one thread. The crowds take turns, so that a busy machine slows them alike.
//!
//! `cargo run --release -p anim-runtime --example ik_cost [FILE CLIP]`; the mannequin's walk by default.

use std::sync::Arc;
use std::time::Instant;

use anim_runtime::core::glam::Vec3;
use anim_runtime::core::{MatrixFormat, MatrixLayout, Result};
use anim_runtime::graph::nodes::{HumanLimb, LookAt, TwoBoneIk};
use anim_runtime::graph::{Graph, GraphDef};
use anim_runtime::{Crowd, CrowdOptions, FootConfig, GroundHit, GroundRay, Outputs};

const CHARACTERS: usize = 10_000;
const FRAMES: usize = 100;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (rig, clip) = match &arguments[..] {
        [file, clip] => (Arc::new(anim_import::load(&[file])?), clip.as_str()),
        _ => (Arc::new(anim_import::mannequin()), "walk"),
    };
    let crowd = |graph: GraphDef| -> Result<Crowd> {
        let mut crowd = Crowd::new(&Graph::compile(&graph, &rig)?, CrowdOptions::default())?;
        for index in 0..CHARACTERS {
            let id = crowd.spawn()?;
            crowd.seek(id, index as f64 * 0.37)?;
        }
        Ok(crowd)
    };
    let (walk, target) = (|| GraphDef::looping(clip), [0.3, 1.3, 0.4]);
    let arm = TwoBoneIk::new("root", target).limb(HumanLimb::LeftArm);
    let mut placed = crowd(walk())?;
    placed.set_foot_placement(Some(&FootConfig::default()))?;
    placed.set_ground(Some(Arc::new(slope)));
    let mut crowds = [
        ("the clip alone", crowd(walk())?),
        ("foot placement, with a plane as the ground", placed),
        ("look_at", crowd(walk().node("ik", LookAt::new("root", target)).output("ik"))?),
        ("two_bone_ik", crowd(walk().node("ik", arm).output("ik"))?),
    ];

    let layout = MatrixLayout::model(rig.skeleton(), MatrixFormat::Rows3x4);
    let mut matrices = vec![0.0; CHARACTERS * layout.floats()];
    let mut times = vec![Vec::new(); crowds.len()];
    for _ in 0..FRAMES {
        for ((_, crowd), times) in crowds.iter_mut().zip(&mut times) {
            let start = Instant::now();
            crowd.update(1.0 / 60.0, Outputs::new().matrices(&layout, &mut matrices))?;
            times.push(start.elapsed().as_secs_f64() * 1e9 / CHARACTERS as f64);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let alone = times[0][FRAMES / 2];
    println!("{}: {alone:.0} ns in the median frame", crowds[0].0);
    for ((name, _), times) in crowds.iter().zip(&times).skip(1) {
        println!("{name}: {:.0} ns more", times[FRAMES / 2] - alone);
    }
    Ok(())
}

fn slope(rays: &[GroundRay], hits: &mut [GroundHit]) {
    for (ray, hit) in rays.iter().zip(hits) {
        *hit = GroundHit::new(ray.origin.with_y(0.2 * ray.origin.z), Vec3::new(0.0, 1.0, -0.2));
    }
}
