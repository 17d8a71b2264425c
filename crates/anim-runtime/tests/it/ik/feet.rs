use std::sync::atomic::{AtomicUsize, Ordering};

use anim_runtime::core::source::{SourceJoint, SourceRig};
use anim_runtime::core::{ErrorKind, Simd, Skeleton, SpringJoint, SpringSet};
use anim_runtime::{FootConfig, GroundHit, GroundRay};
use serde_json::json;

use super::*;

/// A step of 0.2 m up at X = 0, which is under a mannequin's left foot.
fn step(ray: &GroundRay) -> GroundHit {
    GroundHit::new(ray.origin.with_y(if ray.origin.x > 0.0 { 0.2 } else { 0.0 }), Vec3::Y)
}

fn slope(ray: &GroundRay) -> GroundHit {
    GroundHit::new(ray.origin.with_y(0.1 * ray.origin.z), Vec3::new(0.0, 1.0, -0.1))
}

/// Gives the count of the rays that are cast.
fn stand_on(
    crowd: &mut Crowd,
    ground: fn(&GroundRay) -> GroundHit,
    config: &FootConfig,
) -> Arc<AtomicUsize> {
    let count = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&count);
    crowd.set_foot_placement(Some(config)).unwrap();
    crowd.set_ground(Some(Arc::new(move |rays: &[GroundRay], hits: &mut [GroundHit]| {
        counted.fetch_add(rays.len(), Ordering::Relaxed);
        rays.iter().zip(hits).for_each(|(ray, hit)| *hit = ground(ray));
    })));
    count
}

fn answer(crowd: &mut Crowd, ground: fn(&GroundRay) -> GroundHit) {
    let rays: Vec<_> = crowd.ground_rays().collect();
    crowd.answer_ground(&rays, &rays.iter().map(ground).collect::<Vec<_>>()).unwrap();
}

/// How far the left ankle is above its place at rest.
#[track_caller]
fn assert_rise(crowd: &Crowd, id: CharacterId, expected: f32) {
    let at_rest = RIG.skeleton().joint(joint("foot.L")).rest_model.translation;
    assert_near(matrix(crowd, id, "foot.L").translation, at_rest + Vec3::Y * expected, 2e-3);
}

fn still() -> Json {
    json!({"nodes": {"root": {"type": "rest"}}})
}

/// Two states that both hold the rest pose. The first has the curve `grip` at a half.
fn two_states(transition: Json) -> Json {
    let edge = |from: &str, to: &str, when: &str| {
        let mut edge = transition.clone();
        (edge["from"], edge["to"], edge["when"]) = (from.into(), to.into(), when.into());
        edge
    };
    json!({"parameters": {"go": false}, "nodes": {"rest": {"type": "rest"}, "root": {
        "type": "state_machine",
        "states": {"idle": {"node": "rest", "curves": {"grip": 0.5}}, "busy": "rest"},
        "transitions": [edge("idle", "busy", "go"), edge("busy", "idle", "!go")],
    }}})
}

#[test]
fn feet_snap_to_ground_that_is_answered_at_once_or_one_update_late() {
    let (mut crowd, id) = alone(still());
    stand_on(&mut crowd, step, &FootConfig::default());
    run(&mut crowd, 1);
    assert_rise(&crowd, id, 0.2);
    assert_eq!(crowd.ground_rays().count(), 0);

    crowd.set_ground(None);
    crowd.restart_ik(id).unwrap();
    run(&mut crowd, 1);
    assert_rise(&crowd, id, 0.0);
    let asked: Vec<_> = crowd.ground_rays().map(|ray| (ray.character, ray.leg)).collect();
    assert_eq!(asked, [(id.0, 0), (id.0, 1)]);
    answer(&mut crowd, step);
    run(&mut crowd, 1);
    assert_rise(&crowd, id, 0.2);
    // Rays that get no answer have missed, and the foot lets go in half a second.
    run(&mut crowd, 32);
    assert_rise(&crowd, id, 0.0);
}

#[test]
fn weight_that_is_tied_to_a_state_ramps_over_the_transition_and_then_casts_no_rays() {
    // An inertialization runs for three half-lives.
    for transition in [json!({"duration": 0.6}), json!({"half_life": 0.2})] {
        let (mut crowd, id) = alone(two_states(transition));
        let mut config = FootConfig::default();
        config.states = vec!["idle".into()];
        let rays = stand_on(&mut crowd, step, &config);
        run(&mut crowd, 5);
        set(&mut crowd, id, "go", &[1.0]);
        run(&mut crowd, 27);
        assert_rise(&crowd, id, 0.05);
        run(&mut crowd, 10);
        assert_rise(&crowd, id, 0.0);
        let cast = rays.load(Ordering::Relaxed);
        run(&mut crowd, 10);
        assert_eq!(rays.load(Ordering::Relaxed), cast);
        set(&mut crowd, id, "go", &[0.0]);
        run(&mut crowd, 18);
        assert_rise(&crowd, id, 0.1);
    }
}

#[test]
fn weight_follows_a_curve_times_the_switch_of_each_character() {
    let graph = compile(two_states(json!({}))).unwrap();
    let (mut crowd, ids) = crowd_of(&graph, 3, CrowdOptions::default());
    let mut config = FootConfig::default();
    config.weight_curve = Some("grip".into());
    let rays = stand_on(&mut crowd, step, &config);
    crowd.set_foot_weight(ids[1], 0.0, 0.0).unwrap();
    run(&mut crowd, 5);
    assert_eq!(rays.load(Ordering::Relaxed), 5 * 2 * 2);
    crowd.set_foot_weight(ids[2], 0.0, 1.0).unwrap();
    run(&mut crowd, 15);
    ids.iter().zip([0.1, 0.0, 0.05]).for_each(|(&id, rise)| assert_rise(&crowd, id, rise));

    crowd.despawn(ids[1]).unwrap();
    let newcomer = crowd.spawn().unwrap();
    run(&mut crowd, 1);
    assert_rise(&crowd, newcomer, 0.1);
}

#[test]
fn contact_curve_pins_a_foot_that_the_character_moves_away_from() {
    let curves = json!({"left_foot_contact": [[0, 1]], "right_foot_contact": [[0, -1]]});
    let graph = json!({"clips": {"idle": {"curves": curves}}, "nodes": {"root": {"type": "clip", "clip": "idle"}}});
    let (mut crowd, id) = alone(graph);
    stand_on(
        &mut crowd,
        |ray| GroundHit::new(ray.origin.with_y(0.0), Vec3::Y),
        &FootConfig::default(),
    );
    run(&mut crowd, 2);
    let feet = |crowd: &Crowd| ["foot.L", "foot.R"].map(|name| matrix(crowd, id, name).translation);
    let before = feet(&crowd);
    put(&mut crowd, id, [0.0, 0.0, 0.1]);
    // The pelvis sinks smoothly to where the pinned leg reaches.
    run(&mut crowd, 60);
    assert_near(feet(&crowd)[0], before[0] - Vec3::Z * 0.1, 2e-3);
    assert_near(feet(&crowd)[1], before[1], 2e-3);
}

#[test]
fn paused_character_keeps_its_placed_feet_and_casts_no_rays() {
    let (mut crowd, id) = alone(json!({"nodes": {"root": {"type": "clip", "clip": "walk"}}}));
    let rays = stand_on(&mut crowd, step, &FootConfig::default());
    run(&mut crowd, 20);
    let before = update(&mut crowd);
    crowd.set_paused(id, true).unwrap();
    put(&mut crowd, id, [5.0, 0.0, 0.0]);
    assert!(update(&mut crowd) == before && rays.load(Ordering::Relaxed) == 21 * 2);
}

/// Walkers on a slope whose rays are answered late.
fn walkers(options: CrowdOptions) -> Crowd {
    let graph =
        json!({"root_motion": true, "nodes": {"root": {"type": "clip", "clip": "walk_travel"}}});
    let (mut crowd, ids) = crowd_of(&compile(graph).unwrap(), 70, options);
    crowd.set_foot_placement(Some(&FootConfig::default())).unwrap();
    for id in ids {
        crowd.seek(id, id.slot() as f64 * 0.13).unwrap();
        if id.slot() % 5 == 3 {
            crowd.despawn(id).unwrap();
        }
    }
    crowd
}

fn walk(crowd: &mut Crowd, frames: usize) -> Vec<Vec<u32>> {
    for _ in 1..frames {
        answer(crowd, slope);
        crowd.update(DT, Outputs::new()).unwrap();
    }
    answer(crowd, slope);
    update(crowd)
}

#[test]
fn snapshot_holds_pending_rays_and_answers_and_replays_to_the_same_bits_on_any_threads() {
    for is_answered in [false, true] {
        let (mut crowd, mut bytes) = (walkers(CrowdOptions::default()), Vec::new());
        walk(&mut crowd, 20);
        if is_answered {
            answer(&mut crowd, slope);
        }
        crowd.save(&mut bytes);
        let mut other = walkers(CrowdOptions::default().threads(3).simd(Simd::baseline()));
        other.restore(&bytes).unwrap();
        assert!(other.ground_rays().eq(crowd.ground_rays()));
        assert!(update(&mut other) == update(&mut crowd));
        // Updates without outputs leave the same state as those with them.
        let stepwise = (0..10).map(|_| walk(&mut crowd, 1)).last();
        assert!(Some(walk(&mut other, 10)) == stepwise);

        other.set_foot_placement(None).unwrap();
        other.restore(&bytes).unwrap();
        assert!(other.dropped_state().contains(&"leg \"foot.L\"".to_owned()));
    }
}

#[test]
fn another_graph_or_rig_keeps_the_state_of_the_feet() {
    let (mut crowd, id) = alone(still());
    stand_on(&mut crowd, step, &FootConfig::default());
    run(&mut crowd, 2);
    crowd.set_foot_weight(id, 0.5, 1.0).unwrap();
    run(&mut crowd, 15);
    crowd.set_graph(&compile(two_states(json!({}))).unwrap()).unwrap();
    assert_rise(&crowd, id, 0.15);

    let joints: Vec<_> = (RIG.skeleton().joints().iter())
        .map(|joint| SourceJoint::new(&joint.name, joint.parent.map(JointId::index), joint.rest))
        .collect();
    let rig_of = |count: usize| {
        let skeleton = Skeleton::new("cut", &joints[..count], Vec::new()).unwrap().0;
        Arc::new(Rig::compile(SourceRig::new(skeleton)).unwrap())
    };
    assert!(crowd.set_rig(&rig_of(3)).unwrap_err().to_string().contains("found no legs"));
    assert_rise(&crowd, id, 0.15);
    // Without its last toe.
    crowd.set_rig(&rig_of(joints.len() - 1)).unwrap();
    run(&mut crowd, 1);
    assert_rise(&crowd, id, 0.2 * (1.0 - 16.0 / 60.0));
}

#[test]
fn wrong_calls_are_refused_and_change_nothing() {
    let (mut crowd, id) = alone(two_states(json!({})));
    assert_eq!(crowd.set_foot_weight(id, 0.0, 0.0).unwrap_err().kind(), ErrorKind::WrongState);
    let mut config = FootConfig::default();
    crowd.set_foot_placement(Some(&config)).unwrap();
    config.states = vec!["idel".into()];
    let message = crowd.set_foot_placement(Some(&config)).unwrap_err().to_string();
    assert!(
        message.contains("states: no state \"idel\" in the graph; nearest: \"idle\""),
        "{message}"
    );
    assert!(crowd.set_foot_weight(id, f32::NAN, 0.0).is_err());

    run(&mut crowd, 1);
    let mut rays: Vec<_> = crowd.ground_rays().collect();
    let hits: Vec<_> = rays.iter().map(step).collect();
    assert!(crowd.answer_ground(&rays, &hits[..1]).is_err());
    rays[1].leg = 2;
    assert!(
        crowd.answer_ground(&rays, &hits).unwrap_err().to_string().contains("ray 1 is of leg 2")
    );
    run(&mut crowd, 1);
    assert_rise(&crowd, id, 0.0);
    crowd.despawn(id).unwrap();
    crowd.answer_ground(&rays[..1], &hits[..1]).unwrap();
}

#[test]
fn feet_and_springs_do_not_depend_on_the_distance_from_the_origin() {
    let run_at = |start: DVec3, origin: DVec3, is_late: bool| {
        let graph = json!({"root_motion": true, "nodes": {"root": {"type": "clip", "clip": "walk_travel"}}});
        let (mut crowd, id) = alone(graph);
        let springs = SpringJoint::subtree(RIG.skeleton(), joint("neck"), 0.15);
        crowd.set_springs(Some(&SpringSet::new(springs, Vec::new()))).unwrap();
        crowd.set_foot_placement(Some(&FootConfig::default())).unwrap();
        crowd.set_ground_origin(origin).unwrap();
        put(&mut crowd, id, start.into());
        let hit = |ray: &GroundRay, origin: DVec3, start: DVec3| {
            let height = start.y - origin.y + 0.05 * (f64::from(ray.origin.z) + origin.z - start.z);
            GroundHit::new(ray.origin.with_y(height as f32), Vec3::new(0.0, 1.0, -0.05))
        };
        if !is_late {
            crowd.set_ground(Some(Arc::new(move |rays: &[GroundRay], hits: &mut [GroundHit]| {
                rays.iter().zip(hits).for_each(|(ray, to)| *to = hit(ray, origin, start));
            })));
        }
        let (mut places, mut origin) = (Vec::new(), origin);
        for _ in 0..150 {
            run(&mut crowd, 1);
            places.extend(
                ["hips", "foot.L", "toe.R", "head"]
                    .map(|name| matrix(&crowd, id, name).transform_point3(Vec3::Y * 0.1)),
            );
            if is_late {
                // The origin moves while the rays wait.
                origin.z += 1.0;
                crowd.set_ground_origin(origin).unwrap();
                let rays: Vec<_> = crowd.ground_rays().collect();
                let hits: Vec<_> = rays.iter().map(|ray| hit(ray, origin, start)).collect();
                crowd.answer_ground(&rays, &hits).unwrap();
            }
        }
        places
    };
    for is_late in [false, true] {
        let (near, far) = (run_at(DVec3::ZERO, DVec3::ZERO, is_late), DVec3::splat(1e8 + 0.3));
        let level = [4e3, 1e6].map(|way| (DVec3::new(way, 0.0, way), DVec3::ZERO));
        for (start, origin) in level.into_iter().chain([(far, far)]) {
            let pairs = near.iter().zip(run_at(start, origin, is_late));
            pairs.for_each(|(near, far)| assert_near(far, *near, 1e-3));
        }
    }
}
