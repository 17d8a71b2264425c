//! Levels of detail, on the mannequin.

use std::sync::{Arc, LazyLock};

use anim_runtime::LodOutcome::{Culled, Held, Interpolated, Posed};
use anim_runtime::core::glam::{DVec3, Quat};
use anim_runtime::core::{BonePose, JointId, Rig, Simd};
use anim_runtime::graph::{Graph, GraphDef, Placement};
use anim_runtime::{
    CharacterId, Crowd, CrowdOptions, LodLevel, LodOutcome, LodSettings, Outputs, TRANSFORM_FLOATS,
};
use serde_json::json;

const DT: f64 = 1.0 / 60.0;

static RIG: LazyLock<Arc<Rig>> = LazyLock::new(|| Arc::new(anim_import::mannequin()));

/// Walks and jogs by turns, with root motion and footsteps.
static GRAPH: LazyLock<Arc<Graph>> = LazyLock::new(|| {
    let graph = json!({"version": 2, "root_motion": {}, "nodes": {
        "walk": {"type": "clip", "clip": "walk_travel"},
        "jog": {"type": "clip", "clip": "jog_travel"},
        "root": {"type": "state_machine", "states": {"walk": "walk", "jog": "jog"}, "transitions": [
            {"from": "walk", "to": "jog", "when": "state_time > 0.7", "blend": "inertialize"},
            {"from": "jog", "to": "walk", "when": "state_time > 0.6", "blend": "dead_blend"},
        ]},
    }});
    Graph::compile(&GraphDef::from_json(graph.to_string()).unwrap(), &RIG).unwrap()
});

struct Scene {
    crowd: Crowd,
    ids: Vec<CharacterId>,
    written: Vec<f32>,
}

impl Scene {
    fn new(distances: &[f32], settings: &LodSettings) -> Self {
        Self::with(CrowdOptions::default(), distances, settings)
    }

    fn with(options: CrowdOptions, distances: &[f32], settings: &LodSettings) -> Self {
        let mut crowd = Crowd::new(&GRAPH, options.applies_root_motion(true).id_space(1)).unwrap();
        crowd.set_lod(settings).unwrap();
        let ids: Vec<_> = distances.iter().map(|_| crowd.spawn().unwrap()).collect();
        crowd.set_distances(ids.len(), |index| (ids[index], distances[index])).unwrap();
        Self { written: vec![f32::MAX; ids.len() * Self::floats()], crowd, ids }
    }

    fn floats() -> usize {
        TRANSFORM_FLOATS * RIG.skeleton().joint_count()
    }

    fn step(&mut self) -> Vec<LodOutcome> {
        self.crowd.update(DT, Outputs::new().transforms(&mut self.written)).unwrap();
        self.ids.iter().map(|&id| self.crowd.lod_outcome(id).unwrap()).collect()
    }

    fn row(&self, slot: usize) -> &[f32] {
        &self.written[slot * Self::floats()..][..Self::floats()]
    }

    fn rotation(&self, slot: usize, joint: JointId) -> Quat {
        Quat::from_slice(&self.row(slot)[joint.index() * TRANSFORM_FLOATS + 3..])
    }
}

fn hands() -> [JointId; 2] {
    RIG.humanoid().unwrap().arms.map(|arm| arm.end)
}

fn ladder() -> LodSettings {
    LodSettings::new([
        LodLevel::new(10.0, 2),
        LodLevel::new(20.0, 4).interpolates(true),
        LodLevel::new(30.0, 8).joints(hands()),
        LodLevel::culled(40.0),
    ])
}

fn posed(outcomes: &[LodOutcome]) -> usize {
    outcomes.iter().filter(|outcome| **outcome == Posed).count()
}

#[test]
fn every_level_gives_the_events_and_the_root_motion_of_the_full_rate() {
    let (mut random, mut events) = (fastrand::Rng::with_seed(1), 0);
    let distances = [0.0, 10.0, 20.0, 30.0, 40.0, 0.0];
    let mut full =
        Crowd::new(&GRAPH, CrowdOptions::default().applies_root_motion(true).id_space(1)).unwrap();
    distances.iter().for_each(|_| drop(full.spawn()));
    let mut scenes = [ladder(), ladder().max_poses(1)].map(|lod| Scene::new(&distances, &lod));
    for _ in 0..300 {
        full.update(DT, Outputs::new().transforms(&mut vec![0.0; 6 * Scene::floats()])).unwrap();
        events += full.events().len();
        for scene in &mut scenes {
            scene.crowd.set_distance(scene.ids[5], random.f32() * 50.0).unwrap();
            scene.step();
            assert_eq!(scene.crowd.events(), full.events());
            for &id in &scene.ids {
                assert_eq!(scene.crowd.root_motion(id).unwrap(), full.root_motion(id).unwrap());
                assert_eq!(scene.crowd.placement(id).unwrap(), full.placement(id).unwrap());
            }
        }
    }
    assert!(events >= 6 * 8, "{events}");
}

#[test]
fn a_slow_level_shows_the_full_rates_pose_on_its_turn_and_holds_it_between() {
    let mut scene = Scene::new(&[0.0, 10.0], &LodSettings::new([LodLevel::new(10.0, 5)]));
    for frame in 0..200 {
        let before = scene.row(1).to_vec();
        let outcomes = scene.step();
        assert_eq!(outcomes, [Posed, if frame % 5 == 0 { Posed } else { Held }]);
        assert_eq!(scene.row(1), if frame % 5 == 0 { scene.row(0) } else { &before });
    }
}

#[test]
fn interpolation_moves_evenly_and_arrives_just_before_the_next_pose() {
    let settings = LodSettings::new([LodLevel::new(10.0, 4).interpolates(true)]);
    let mut scene = Scene::new(&[0.0, 10.0], &settings);
    let knee = RIG.humanoid().unwrap().legs[0].lower;
    let mut history = Vec::new();
    for frame in 0..60_usize {
        assert_eq!(scene.step()[1], if frame % 4 == 0 { Posed } else { Interpolated });
        history.push(scene.rotation(0, knee));
        let target = frame / 4 * 4;
        let share = (frame % 4 + 1) as f32 / 4.0;
        let expected = history[target.saturating_sub(4)].slerp(history[target], share);
        assert!(scene.rotation(1, knee).abs_diff_eq(expected, 1e-3), "frame {frame}");
    }
}

#[test]
fn joints_outside_a_levels_set_rest_and_the_others_move_as_ever() {
    let skeleton = RIG.skeleton();
    let settings = LodSettings::new([LodLevel::new(10.0, 1).joints([hands()[0]])]);
    let mut scene = Scene::new(&[0.0, 10.0], &settings);
    for _ in 0..120 {
        scene.step();
        assert_ne!(scene.row(0), scene.row(1));
        for joint in skeleton.joint_ids() {
            let is_kept = skeleton.subtree(joint).contains(&hands()[0].index());
            let expected = if is_kept {
                scene.rotation(0, joint)
            } else {
                skeleton.joint(joint).rest.rotation
            };
            assert_eq!(scene.rotation(1, joint), expected, "{}", skeleton.joint(joint).name);
        }
    }
}

#[test]
fn a_culled_character_is_not_written_and_is_posed_as_soon_as_it_shows() {
    let mut scene = Scene::new(&[0.0, 0.0], &LodSettings::default());
    scene.crowd.set_importance(scene.ids[1], 0.0).unwrap();
    // By the end it is in a fade from a pose that froze while it was culled.
    (0..82).for_each(|_| assert_eq!(scene.step(), [Posed, Culled]));
    assert!(scene.row(1).iter().all(|value| *value == f32::MAX));
    scene.crowd.set_importance(scene.ids[1], 1.0).unwrap();
    assert_eq!(scene.step(), [Posed, Posed]);
    assert!(scene.row(0).iter().zip(scene.row(1)).all(|(a, b)| (a - b).abs() < 0.01));
}

#[test]
fn the_level_follows_distance_over_importance() {
    let mut scene = Scene::new(&[0.0; 3], &LodSettings::new([LodLevel::culled(40.0)]));
    for (&id, x) in scene.ids.iter().zip([50.0, 50.0, 90.0]) {
        scene.crowd.set_placement(id, Placement::at(DVec3::X * x)).unwrap();
    }
    scene.crowd.set_importance(scene.ids[1], 2.0).unwrap();
    scene.crowd.measure_distances([DVec3::ZERO]).unwrap();
    assert_eq!(scene.step(), [Culled, Posed, Culled]);
    scene.crowd.measure_distances([DVec3::ZERO, DVec3::X * 100.0]).unwrap();
    assert_eq!(scene.step(), [Culled, Posed, Posed]);
}

#[test]
fn poses_are_spread_evenly_whichever_slots_are_on_a_level() {
    let mut scene = Scene::new(&[30.0; 256], &ladder());
    assert_eq!(posed(&scene.step()), 256);
    (0..16).for_each(|_| assert_eq!(posed(&scene.step()), 32));

    // All who share the next four turns leave.
    let turns: Vec<_> = (0..8).map(|_| scene.step()).collect();
    for slot in (0..256).filter(|&slot| turns[..4].iter().any(|turn| turn[slot] == Posed)) {
        scene.crowd.set_importance(scene.ids[slot], 0.0).unwrap();
    }
    (0..16).for_each(|_| drop(scene.step()));
    let turns: Vec<_> = (0..8).map(|_| scene.step()).collect();
    assert!(turns.iter().all(|turn| posed(turn) == 16));
    assert!((0..256).all(|slot| turns.iter().filter(|turn| turn[slot] == Posed).count() <= 1));
}

#[test]
fn a_cap_is_never_passed_starves_nobody_and_spares_the_important() {
    let mut scene = Scene::new(&[0.0; 21], &LodSettings::default().max_poses(5));
    scene.crowd.set_importance(scene.ids[20], 100.0).unwrap();
    // Those with no pose yet go first.
    let first: Vec<_> = (0..5).map(|_| scene.step()).collect();
    assert_eq!(first[0].iter().filter(|outcome| **outcome == Culled).count(), 16);
    assert!(!first[4].contains(&Culled));
    let turns: Vec<_> = (0..50).map(|_| scene.step()).collect();
    assert!(turns.iter().all(|turn| posed(turn) == 5 && turn[20] == Posed));
    for window in turns.windows(6) {
        assert!((0..20).all(|slot| window.iter().any(|turn| turn[slot] == Posed)));
    }
}

#[test]
fn a_restored_crowd_goes_on_with_the_same_bits_on_any_threads() {
    let distances: Vec<f32> = (0..150).map(|slot| (slot % 5 * 10) as f32).collect();
    let settings = ladder().max_poses(50);
    let (mut original, mut bytes) = (Scene::new(&distances, &settings), Vec::new());
    (0..47).for_each(|_| drop(original.step()));
    original.crowd.save(&mut bytes);
    let options = CrowdOptions::default().threads(3).simd(Simd::baseline());
    let mut copy = Scene::with(options, &[0.0; 150], &settings);
    copy.crowd.restore(&bytes).unwrap();
    for frame in 0..60 {
        let (expected, found) = (original.step(), copy.step());
        for slot in 0..150 {
            assert_eq!(expected[slot] == Culled, copy.row(slot)[0] == f32::MAX);
            assert!(frame == 0 || expected[slot] == found[slot]);
            assert!(original.row(slot) == copy.row(slot));
        }
    }
    let mut other = Vec::new();
    original.crowd.save(&mut bytes);
    copy.crowd.save(&mut other);
    assert!(bytes == other);
}

#[test]
fn a_new_graph_keeps_the_levels_and_poses_everyone_who_shows_at_once() {
    let mut scene = Scene::new(&[30.0, 40.0], &ladder());
    (0..3).for_each(|_| drop(scene.step()));
    scene.crowd.set_graph(&Graph::compile(&GraphDef::looping("idle"), &RIG).unwrap()).unwrap();
    assert_eq!([scene.step(), scene.step()], [[Posed, Culled], [Held, Culled]]);
}

#[test]
fn bad_levels_and_numbers_are_refused_and_change_nothing() {
    let mut scene = Scene::new(&[40.0, 40.0], &ladder());
    for (levels, words) in [
        (vec![LodLevel::new(f32::NAN, 2)], "levels[0]: distance NaN"),
        (vec![LodLevel::new(5.0, 2), LodLevel::culled(5.0)], "levels[1]: distance 5"),
        (vec![LodLevel::new(5.0, 65)], "limit of 64"),
        (vec![LodLevel::new(5.0, 2).joints([JointId(999)])], "levels[0].joints"),
        (vec![LodLevel::new(5.0, 2); 17], "limit of 16"),
    ] {
        let message = scene.crowd.set_lod(&LodSettings::new(levels)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    let refused = scene.crowd.set_distances(2, |index| (scene.ids[index], -(index as f32)));
    assert!(refused.unwrap_err().to_string().contains("entry 1"));
    assert!(scene.crowd.set_importance(scene.ids[0], f32::INFINITY).is_err());
    assert!(scene.crowd.measure_distances([]).is_err());
    assert_eq!(scene.step(), [Culled, Culled]);
}

#[test]
fn a_character_that_physics_drives_is_posed_whatever_its_distance_and_the_cap() {
    let mut scene = Scene::new(&[40.0, 20.0, 0.0], &ladder().max_poses(1));
    let model: Vec<_> = RIG.skeleton().joints().iter().map(|joint| joint.rest_model).collect();
    for slot in 0..2 {
        scene.crowd.set_physics_pose(scene.ids[slot], &model, &vec![1.0; model.len()]).unwrap();
    }
    (0..9).for_each(|_| assert_eq!(scene.step(), [Posed, Posed, Culled]));
    let knee = RIG.humanoid().unwrap().legs[0].lower;
    assert!((0..2).all(|slot| scene.rotation(slot, knee).abs_diff_eq(Quat::IDENTITY, 1e-5)));
}

#[test]
fn a_buffer_that_holds_nothing_gets_every_row_that_a_kept_one_has() {
    let mut random = fastrand::Rng::with_seed(2);
    for settings in [ladder(), ladder().max_poses(6)] {
        let mut kept = Scene::new(&[0.0; 24], &settings.clone().keeps_buffers(true));
        let mut rotating = Scene::new(&[0.0; 24], &settings);
        for frame in 0..200 {
            let (slot, distance) = (random.usize(..24), 50.0 * random.f32());
            for scene in [&mut kept, &mut rotating] {
                scene.crowd.set_distance(scene.ids[slot], distance).unwrap();
            }
            rotating.written.fill(f32::MAX);
            let outcomes = rotating.step();
            assert_eq!(outcomes, kept.step());
            for (slot, outcome) in outcomes.into_iter().enumerate() {
                match outcome {
                    Culled => assert_eq!(rotating.row(slot)[0], f32::MAX),
                    _ => assert!(rotating.row(slot) == kept.row(slot), "frame {frame}, row {slot}"),
                }
            }
        }
    }
}

#[test]
fn a_host_that_keeps_its_buffers_is_spared_held_rows_until_a_restore() {
    let settings = LodSettings::new([LodLevel::new(10.0, 8)]).keeps_buffers(true);
    let (mut scene, mut bytes) = (Scene::new(&[0.0, 10.0], &settings), Vec::new());
    scene.step();
    scene.written.fill(f32::MAX);
    assert_eq!((scene.step()[1], scene.row(1)[0]), (Held, f32::MAX));
    scene.crowd.save(&mut bytes);
    (0..30).for_each(|_| drop(scene.step()));
    scene.crowd.restore(&bytes).unwrap();
    assert_eq!(scene.step(), [Posed, Posed]);
    assert_eq!(scene.row(0), scene.row(1));
}

#[test]
fn a_hit_box_is_the_same_on_every_level_and_when_culled() {
    let mut scene = Scene::new(&[0.0, 10.0, 20.0, 30.0, 40.0], &ladder());
    let mut pose = BonePose::rest(RIG.skeleton());
    for frame in 0..200 {
        scene.step();
        let hands = scene.ids.iter().map(|&id| {
            scene.crowd.read_pose(id, &mut pose).unwrap();
            hands().map(|hand| pose.model_matrix(hand))
        });
        let hands: Vec<_> = hands.collect();
        assert!(hands.iter().all(|own| *own == hands[0]), "frame {frame}");
    }
}
