//! Many crowds in one update.

use std::ffi::CStr;
use std::sync::{Arc, Mutex};

use anim_runtime::core::glam::{DVec3, Vec3};
use anim_runtime::core::{ErrorKind, JointId, MatrixFormat, MatrixLayout, Simd};
use anim_runtime::graph::{Graph, GraphDef, Placement};
use anim_runtime::{
    Crowd, CrowdId, CrowdOptions, FootConfig, GroundFn, GroundHit, LodLevel, LodOutcome,
    LodSettings, Outputs, Profiler, Scene, SceneOptions, SnapshotForm,
};

use crate::controller::{Frame, MANNEQUIN, direct, graph};

const DT: f64 = 1.0 / 60.0;

fn crowd(graph: &Arc<Graph>, count: usize, options: CrowdOptions) -> Crowd {
    let mut crowd = Crowd::new(graph, options.applies_root_motion(true)).unwrap();
    (0..count).for_each(|_| _ = crowd.spawn().unwrap());
    crowd
}

/// Most share a graph, and so their workers. One has its own, and one another instruction set.
fn crowds() -> Vec<Crowd> {
    let (shared, plain) = (graph(), CrowdOptions::default());
    let kinds = [
        (&shared, 70, plain),
        (&graph(), 5, plain),
        (&shared, 0, plain),
        (&shared, 9, plain.simd(Simd::baseline())),
        (&shared, 3, plain),
        (&shared, 20, plain),
    ];
    let kinds = kinds.into_iter().zip(1..);
    kinds.map(|((graph, count, options), ids)| crowd(graph, count, options.id_space(ids))).collect()
}

fn scene_of(crowds: Vec<Crowd>, threads: usize) -> Scene {
    let mut scene = Scene::new(SceneOptions::default().threads(threads)).unwrap();
    for (index, crowd) in crowds.into_iter().enumerate() {
        assert_eq!(scene.add(&format!("crowd {index}"), crowd).unwrap(), CrowdId::new(index));
    }
    scene
}

fn idlers(counts: &[usize]) -> Scene {
    let idle = Graph::compile(&GraphDef::looping("idle"), &MANNEQUIN).unwrap();
    scene_of(counts.iter().map(|&count| crowd(&idle, count, CrowdOptions::default())).collect(), 1)
}

/// Has `update` run the scene, and gives each crowd's matrices.
fn matrices(
    scene: &mut Scene,
    update: impl FnOnce(&mut Scene, Vec<(CrowdId, Outputs<'_>)>),
) -> Vec<Vec<f32>> {
    let layout = MatrixLayout::model(MANNEQUIN.skeleton(), MatrixFormat::Rows3x4);
    let sized = |(id, crowd): (_, &Crowd)| (id, vec![0.0; crowd.slot_count() * layout.floats()]);
    let mut buffers: Vec<_> = scene.crowds().map(sized).collect();
    let outputs =
        buffers.iter_mut().rev().map(|(id, own)| (*id, Outputs::new().matrices(&layout, own)));
    update(scene, outputs.collect());
    buffers.into_iter().map(|(_, buffer)| buffer).collect()
}

fn step(scene: &mut Scene) -> Vec<Vec<f32>> {
    matrices(scene, |scene, outputs| scene.update(DT, outputs).unwrap())
}

/// What `Frame::run` does to a crowd, for every crowd.
fn frames(scene: &mut Scene, number: u64, is_hosted: bool) -> Vec<Frame> {
    for (_, crowd) in scene.crowds_mut() {
        let ids: Vec<_> = crowd.ids().collect();
        ids.into_iter().for_each(|id| direct(crowd, id, number << 20 | id.slot() as u64));
    }
    let dt = if number % 17 == 16 { 0.11 } else { DT };
    let written = matrices(scene, |scene, outputs| {
        if !is_hosted {
            return scene.update(dt, outputs).unwrap();
        }
        let update = scene.begin(dt, outputs).unwrap();
        assert_eq!(update.job_count(), 6);
        std::thread::scope(|scope| (0..2).for_each(|_| drop(scope.spawn(|| update.run_jobs(2)))));
    });
    let frame = |((id, crowd), matrices): ((CrowdId, &Crowd), Vec<f32>)| {
        let position = |id| crowd.placement(id).unwrap().position.to_array().map(f64::to_bits);
        Frame {
            matrices: matrices.into_iter().map(f32::to_bits).collect(),
            events: scene.events().filter(|(own, _)| *own == id).map(|(_, event)| *event).collect(),
            positions: crowd.ids().map(position).collect(),
        }
    };
    scene.crowds().zip(written).map(frame).collect()
}

fn outcomes(scene: &Scene) -> Vec<Vec<LodOutcome>> {
    let of =
        |(_, crowd): (_, &Crowd)| crowd.ids().map(|id| crowd.lod_outcome(id).unwrap()).collect();
    scene.crowds().map(of).collect()
}

#[test]
fn crowds_give_the_same_bits_in_a_scene_as_alone_on_any_threads() {
    let (mut alone, mut events) = (crowds(), 0);
    let mut scenes =
        [(1, false), (3, false), (1, true)].map(|(n, hosted)| (scene_of(crowds(), n), hosted));
    for number in 0..60 {
        let expected: Vec<_> = alone.iter_mut().map(|crowd| Frame::run(crowd, number)).collect();
        for (scene, is_hosted) in &mut scenes {
            assert!(frames(scene, number, *is_hosted) == expected, "frame {number}");
            assert!(scene.events().is_sorted_by_key(|(id, own)| (id, own.character.slot())));
            events += scene.events().count();
        }
    }
    assert!(events > 100);
}

#[test]
fn either_form_of_snapshot_rolls_every_crowd_back() {
    for form in [SnapshotForm::Full, SnapshotForm::Lean] {
        let (mut scene, mut saved, mut again) = (scene_of(crowds(), 1), Vec::new(), Vec::new());
        scene.set_max_poses(Some(40));
        (0..20).for_each(|number| drop(frames(&mut scene, number, false)));
        scene.save_as(form, &mut saved).unwrap();
        let future = |scene: &mut Scene| {
            let crowd = scene.crowd_mut(CrowdId(4)).unwrap();
            crowd.despawn(crowd.ids().last().unwrap()).unwrap();
            scene.crowd_mut(CrowdId(2)).unwrap().spawn().unwrap();
            (20..40).map(|number| frames(scene, number, false)).collect::<Vec<_>>()
        };
        let expected = future(&mut scene);
        scene.restore(&saved).unwrap();
        scene.save_as(form, &mut again).unwrap();
        assert!(
            again == saved && future(&mut scene) == expected && scene.dropped_state().is_empty()
        );
    }
}

#[test]
fn a_snapshot_finds_crowds_by_name_empties_new_ones_and_reports_lost_ones() {
    let (mut before, mut saved) = (idlers(&[1, 2, 3]), Vec::new());
    before.save(&mut saved).unwrap();
    let second = before.crowd(CrowdId(1)).unwrap().ids().last().unwrap();

    let mut after = Scene::new(SceneOptions::default()).unwrap();
    for (name, id) in [("crowd 2", 0), ("new", 2), ("crowd 1", 1)] {
        after.add(name, before.remove(CrowdId(id)).unwrap()).unwrap();
    }
    after.restore(&saved).unwrap();
    assert_eq!(after.crowds().map(|(_, crowd)| crowd.len()).collect::<Vec<_>>(), [3, 0, 2]);
    assert_eq!(after.dropped_state(), ["crowd \"crowd 0\""]);
    assert_eq!(after.crowd_of(second).unwrap(), after.find("crowd 1").unwrap());
}

#[test]
fn a_snapshot_that_is_damaged_or_that_one_crowd_refuses_changes_no_crowd() {
    let (mut scene, mut saved) = (idlers(&[1, 1]), Vec::new());
    scene.save_as(SnapshotForm::Lean, &mut saved).unwrap();
    step(&mut scene);
    for end in 0..saved.len() {
        let mut changed = saved.clone();
        changed[end] ^= 4;
        assert!(scene.restore(&changed).is_err() && scene.restore(&saved[..end]).is_err());
    }
    scene.remove(CrowdId(1)).unwrap();
    scene.add("crowd 1", crowd(&graph(), 1, CrowdOptions::default())).unwrap();
    assert!(scene.restore(&saved).unwrap_err().to_string().contains("crowd \"crowd 1\""));
    let first = scene.crowd_mut(CrowdId(0)).unwrap();
    assert_eq!(first.time(first.ids().last().unwrap()).unwrap(), DT);
    assert!(first.restore(&saved).unwrap_err().to_string().contains("of a scene"));
}

#[test]
fn a_refused_update_changes_no_crowd_and_names_the_one_at_fault() {
    let (mut scene, mut short) = (idlers(&[1, 2]), [0.0; 6]);
    let error = scene.update(DT, [(CrowdId(1), Outputs::new().bounds(&mut short))]).unwrap_err();
    assert!(error.kind() == ErrorKind::BufferTooSmall && error.to_string().contains("crowd 1"));
    assert_eq!(
        scene.update(DT, [(CrowdId(2), Outputs::new())]).unwrap_err().kind(),
        ErrorKind::NotFound
    );
    assert!(scene.update(f64::NAN, []).is_err() && scene.set_viewers([DVec3::NAN]).is_err());
    assert!(scene.crowds().all(|(_, crowd)| crowd.ids().all(|id| crowd.time(id).unwrap() == 0.0)));
    let removed = scene.remove(CrowdId(0)).unwrap();
    assert!(scene.crowd(CrowdId(0)).is_err() && scene.add("crowd 1", removed).is_err());
}

#[test]
fn one_budget_goes_to_the_most_important_of_all_crowds_and_nobody_waits_for_ever() {
    let mut scene = idlers(&[10, 10, 4]);
    scene.set_max_poses(Some(6));
    scene.crowd_mut(CrowdId(0)).unwrap().set_lod(&LodSettings::default().max_poses(1)).unwrap();
    let heroes = scene.crowd_mut(CrowdId(2)).unwrap();
    let ids: Vec<_> = heroes.ids().collect();
    heroes.set_importances(4, |index| (ids[index], 1000.0)).unwrap();
    let mut turns = [vec![0; 10], vec![0; 10], vec![0; 4]];
    for frame in 0..60 {
        let written = step(&mut scene);
        let outcomes = outcomes(&scene);
        let posed =
            |crowd: usize| outcomes[crowd].iter().filter(|&&it| it == LodOutcome::Posed).count();
        assert!(posed(0) + posed(1) + posed(2) == 6 && posed(0) <= 1, "{outcomes:?}");
        if frame >= 20 {
            assert_eq!(posed(2), 4);
            assert!(
                written.concat().chunks(12).all(|matrix| matrix != [0.0; 12]),
                "held rows are written"
            );
            let all = turns.iter_mut().flatten().zip(outcomes.concat());
            all.for_each(|(turns, outcome)| *turns += usize::from(outcome == LodOutcome::Posed));
        }
    }
    // 40 updates have two poses each for the 20 others.
    assert!(turns[..2].concat().iter().all(|count| (3..=5).contains(count)), "{turns:?}");
}

#[test]
fn viewers_choose_the_levels_of_every_crowd_that_has_any() {
    let mut scene = idlers(&[2, 2, 2]);
    for (id, crowd) in scene.crowds_mut() {
        crowd.set_placement(crowd.ids().last().unwrap(), Placement::at(DVec3::X * 100.0)).unwrap();
        if id != CrowdId(1) {
            crowd.set_lod(&LodSettings::new([LodLevel::culled(50.0)])).unwrap();
        }
    }
    let [posed, culled] = [LodOutcome::Posed, LodOutcome::Culled];
    for (viewers, near, far) in
        [(&[0.0][..], posed, culled), (&[90.0], culled, posed), (&[0.0, 90.0], posed, posed)]
    {
        scene.set_viewers(viewers.iter().map(|&x| DVec3::X * x)).unwrap();
        step(&mut scene);
        assert_eq!(outcomes(&scene), [[near, far], [posed; 2], [near, far]]);
    }
}

#[test]
fn the_ground_serves_crowds_without_their_own_until_they_leave() {
    let floor = |height: f32| -> Option<Arc<GroundFn>> {
        Some(Arc::new(move |rays, hits| {
            rays.iter()
                .zip(hits)
                .for_each(|(ray, hit)| *hit = GroundHit::new(ray.origin.with_y(height), Vec3::Y));
        }))
    };
    let mut scene = idlers(&[1, 1, 1, 1]);
    let late = scene.remove(CrowdId(3)).unwrap();
    scene.crowd_mut(CrowdId(1)).unwrap().set_ground(floor(0.1));
    scene.set_ground(floor(-0.3)).and(scene.set_ground(floor(0.2))).unwrap();
    scene.add("late", late).unwrap();
    for (_, crowd) in scene.crowds_mut().filter(|(id, _)| id.0 != 0) {
        crowd.set_foot_placement(Some(&FootConfig::default())).unwrap();
    }
    let ankle = 12 * MANNEQUIN.skeleton().find_joint("foot.L").unwrap().index() + 7;
    let written = (0..30).map(|_| step(&mut scene)).last().unwrap();
    for (own, height) in written[1..].iter().zip([0.1, 0.2, 0.2]) {
        assert!((own[ankle] - written[0][ankle] - height).abs() < 0.01, "{}", own[ankle]);
    }
    let mut gone = scene.remove(CrowdId(2)).unwrap();
    gone.update(DT, Outputs::new()).unwrap();
    assert!(gone.ground_rays().count() >= 2);
}

#[test]
fn a_split_update_blends_in_the_physics_poses_that_were_set_in_between() {
    let mut scene = idlers(&[1, 2]);
    let mut pose = anim_runtime::core::CharacterPose::rest(MANNEQUIN.skeleton());
    pose[JointId(0)].translation.x = 5.0;
    let mut weights = vec![0.0; pose.matrices().len()];
    weights[0] = 1.0;
    let written = matrices(&mut scene, |scene, mut outputs| {
        scene.animate(DT, outputs.iter_mut().map(|(id, own)| (*id, own.reborrow()))).unwrap();
        let crowd = scene.crowd_mut(CrowdId(1)).unwrap();
        crowd.set_physics_pose(crowd.ids().last().unwrap(), pose.matrices(), &weights).unwrap();
        scene.finish(outputs).unwrap();
    });
    let roots: Vec<_> =
        written.concat().chunks(written[0].len()).map(|row| (row[0], row[3])).collect();
    assert_eq!(roots, [(1.0, 0.0), (1.0, 0.0), (1.0, 5.0)]);
}

#[test]
fn a_profiler_hears_nested_zones_and_those_inside_a_job_only_if_it_asks() {
    struct Log(bool, Mutex<String>);
    impl Profiler for Log {
        fn begin(&self, zone: &'static CStr) {
            *self.1.lock().unwrap() += &format!("{}(", zone.to_str().unwrap());
        }
        fn end(&self, _: &'static CStr) {
            self.1.lock().unwrap().push(')');
        }
        fn is_detailed(&self) -> bool {
            self.0
        }
    }
    let heard = |is_detailed, counts: &[usize]| {
        let (mut scene, log) = (idlers(counts), Arc::new(Log(is_detailed, Mutex::default())));
        scene.set_profiler(Some(log.clone()));
        step(&mut scene);
        log.1.lock().unwrap().clone()
    };
    assert_eq!(heard(false, &[65, 1]), "plan()job()job()job()");
    let detail = heard(true, &[2]);
    assert!(
        detail.starts_with("plan()job(decide()pose()decide()pose()solve()")
            && detail.ends_with("output())"),
        "{detail}"
    );
}
