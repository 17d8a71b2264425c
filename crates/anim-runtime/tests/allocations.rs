//! A steady update allocates nothing. The count covers the whole process, so this is a program of
//! its own, with one test.

use std::alloc::System;
use std::sync::Arc;

use anim_runtime::core::{MatrixFormat, MatrixLayout};
use anim_runtime::graph::{Graph, GraphDef};
use anim_runtime::{Crowd, CrowdOptions, Outputs};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const CHARACTERS: usize = 150;
const FRAMES: usize = 250;

/// The allocations of `FRAMES` updates in which characters walk, switch states and fire events.
fn allocations(graph: &Arc<Graph>, threads: usize) -> usize {
    let mut crowd = Crowd::new(graph, CrowdOptions::default().threads(threads)).unwrap();
    let ids: Vec<_> = (0..CHARACTERS).map(|_| crowd.spawn().unwrap()).collect();
    crowd.reserve_transitions(4 * CHARACTERS).unwrap();
    let [speed, crouch, jump] =
        ["speed", "crouch", "jump"].map(|name| graph.find_parameter(name).unwrap());
    let layout = MatrixLayout::model(graph.skeleton(), MatrixFormat::Rows3x4);
    let (mut matrices, mut random, mut events) =
        (vec![0.0; CHARACTERS * layout.floats()], fastrand::Rng::with_seed(1), 0);
    let mut frame = || {
        for parameter in [speed, speed, speed, speed, crouch, jump] {
            crowd
                .set(ids[random.usize(..CHARACTERS)], parameter, &[random.u8(0..4).into()])
                .unwrap();
        }
        crowd.update(1.0 / 60.0, Outputs::new().matrices(&layout, &mut matrices)).unwrap();
        events += crowd.events().len();
    };
    (0..20).for_each(|_| frame());
    let region = Region::new(ALLOCATOR);
    (0..FRAMES).for_each(|_| frame());
    let change = region.change();
    assert!(events > 100);
    change.allocations + change.reallocations
}

#[test]
fn a_steady_update_allocates_nothing() {
    let definition = GraphDef::from_json(include_str!("it/controller.json")).unwrap();
    let region = Region::new(ALLOCATOR);
    let graph = Graph::compile(&definition, &Arc::new(anim_import::mannequin())).unwrap();
    assert!(region.change().allocations > 0, "the counter counts");

    assert_eq!(allocations(&graph, 1), 0);
    // Rayon's queue of jobs from outside its pool takes a new block for every 63.
    assert!(allocations(&graph, 2) <= FRAMES.div_ceil(63));
}
