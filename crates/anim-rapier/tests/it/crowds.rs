use std::sync::Arc;

use anim_physics::{Hit, Impact, RagdollState, Tuning};
use anim_rapier::CrowdBodies;
use anim_runtime::graph::{Graph, GraphDef, Placement};
use anim_runtime::{Crowd, CrowdOptions, Outputs};
use glam::{DVec3, Vec3};

use crate::stage::{RAGDOLL, floor};

#[test]
fn world_holds_only_the_bodies_of_characters_that_were_hit_and_still_live() {
    let rig = Arc::new(anim_import::mannequin());
    let graph = Graph::compile(&GraphDef::looping("idle"), &rig).unwrap();
    let mut crowd = Crowd::new(&graph, CrowdOptions::default()).unwrap();
    let [_, felled, doomed] = [0.0, 3.0, 6.0].map(|x| {
        let id = crowd.spawn().unwrap();
        crowd.set_placement(id, Placement::at(DVec3::X * x)).unwrap();
        crowd.attach_ragdoll(id, &RAGDOLL, Tuning::default()).unwrap();
        id
    });
    let (mut world, mut bodies) = (floor(), CrowdBodies::default());
    let mut run = |crowd: &mut Crowd, updates: usize, dt: f64| {
        (0..updates).for_each(|_| bodies.update(&mut world, crowd, dt, Outputs::new()).unwrap());
        world.bodies.len()
    };
    assert_eq!(run(&mut crowd, 3, 0.02), 0);
    let shove = Hit::new(RAGDOLL.bodies()[2].bone, Vec3::Z * 400.0, Impact::SHOVE);
    crowd.ragdoll_mut(felled).unwrap().hit(&shove).unwrap();
    crowd.ragdoll_mut(doomed).unwrap().kill();
    assert_eq!(run(&mut crowd, 3, 0.02), 34);
    crowd.despawn(doomed).unwrap();
    assert_eq!(run(&mut crowd, 1, 0.0), 17);

    // Steps this long are cut up for the engine.
    assert_eq!(run(&mut crowd, 100, 0.1), 0);
    let at = crowd.placement(felled).unwrap().position;
    assert!(at.z > 1.0 && at.y.abs() < 1e-3, "{at}");
    assert_eq!(crowd.ragdoll(felled).unwrap().state(), RagdollState::Normal);
}
