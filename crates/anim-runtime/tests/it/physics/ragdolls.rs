use std::sync::{Arc, LazyLock};

use anim_physics::{BodyAction, Ragdoll, RagdollDefinition, RagdollRig, Tuning};
use anim_runtime::core::glam::Vec3;
use anim_runtime::core::source::ClipEvent;
use anim_runtime::core::{BonePose, ErrorKind, Rig};
use anim_runtime::graph::{EventKind, Graph, GraphDef, Placement, RootMotion};
use anim_runtime::{CharacterId, Crowd, CrowdOptions, Outputs, SnapshotForm};

const DT: f64 = 1.0 / 60.0;

static RIG: LazyLock<Arc<Rig>> = LazyLock::new(|| Arc::new(anim_import::mannequin()));
static RAGDOLL: LazyLock<Arc<RagdollRig>> = LazyLock::new(|| {
    Arc::new(RagdollRig::compile(&RIG, &RagdollDefinition::humanoid(&RIG, 1.0).unwrap()).unwrap())
});

fn empty() -> Crowd {
    let json = r#"{"version": 2, "root_motion": true, "nodes": {"root": {"type": "clip", "clip": "walk_travel"}}}"#;
    let graph = Graph::compile(&GraphDef::from_json(json).unwrap(), &RIG).unwrap();
    Crowd::new(&graph, CrowdOptions::default().applies_root_motion(true).id_space(1)).unwrap()
}

fn walkers<const N: usize>() -> (Crowd, [CharacterId; N]) {
    let mut crowd = empty();
    let ids = [(); N].map(|()| crowd.spawn().unwrap());
    ids.iter().for_each(|&id| _ = crowd.attach_ragdoll(id, &RAGDOLL, Tuning::default()).unwrap());
    (crowd, ids)
}

fn run(crowd: &mut Crowd, updates: usize) {
    (0..updates).for_each(|_| crowd.update(DT, Outputs::new()).unwrap());
}

#[test]
fn bodies_reported_between_the_halves_show_in_that_update() {
    let (mut crowd, [id]) = walkers();
    crowd.ragdoll_mut(id).unwrap().kill();
    run(&mut crowd, 2);
    crowd.animate(DT, Outputs::new()).unwrap();
    let mut bodies = crowd.ragdoll(id).unwrap().bodies().to_vec();
    bodies.iter_mut().for_each(|body| body.frame.position += Vec3::X * 2.0);
    crowd.ragdoll_mut(id).unwrap().set_bodies(&bodies).unwrap();
    crowd.finish(Outputs::new()).unwrap();
    let mut pose = BonePose::rest(RIG.skeleton());
    crowd.read_displayed_pose(id, &mut pose).unwrap();
    let hips =
        crowd.placement(id).unwrap().to_matrix() * pose.model_matrix(RAGDOLL.bodies()[0].bone);
    assert!(hips.translation.abs_diff_eq(bodies[0].frame.position, 1e-5));
}

#[test]
fn root_motion_does_not_move_a_character_that_is_down() {
    let (mut crowd, [dead, living]) = walkers();
    crowd.ragdoll_mut(dead).unwrap().kill();
    // The bodies take its speed from these two.
    run(&mut crowd, 2);
    let fallen = crowd.placement(dead).unwrap();
    assert_eq!(fallen, crowd.placement(living).unwrap());
    run(&mut crowd, 60);
    assert_eq!(crowd.placement(dead).unwrap(), fallen);
    assert_eq!(crowd.root_motion(dead).unwrap(), RootMotion::NONE);
    assert!(crowd.placement(living).unwrap().position.z > 1.0);
}

#[test]
fn fall_ends_open_spans_and_mutes_all_else_until_it_is_over() {
    let mut source = RIG.to_source();
    source.clips.retain(|clip| clip.name == "idle");
    source.clips[0].annotations.events =
        vec![ClipEvent::new("step", 0.25), ClipEvent::span("swing", 0.1, 0.3)];
    let (rig, lap) = (Arc::new(Rig::compile(source).unwrap()), 0.5);
    let mut crowd =
        Crowd::new(&Graph::compile(&GraphDef::looping("idle"), &rig).unwrap(), Default::default())
            .unwrap();
    let (id, duration) = (crowd.spawn().unwrap(), rig.clips()[0].duration());
    let play = |crowd: &mut Crowd, seconds: f64| {
        let mut bytes = Vec::new();
        crowd.save(&mut bytes);
        crowd.restore(&bytes).unwrap();
        crowd.update(seconds, Outputs::new()).unwrap();
        crowd.events().iter().map(|fired| fired.event.kind).collect::<Vec<_>>()
    };
    assert_eq!(play(&mut crowd, 0.2), [EventKind::Begin]);
    crowd.attach_ragdoll(id, &RAGDOLL, Tuning::default()).unwrap().kill();
    assert_eq!(play(&mut crowd, 0.1), [EventKind::End]);
    assert!(crowd.events()[0].event.interrupted);
    assert_eq!(play(&mut crowd, 0.2), []);
    assert_eq!(play(&mut crowd, duration - lap + 0.2), []);
    crowd.detach_ragdoll(id).unwrap();
    assert_eq!(play(&mut crowd, 0.3), [EventKind::Point]);
    assert_eq!(play(&mut crowd, duration), [EventKind::Begin, EventKind::Point, EventKind::End]);
}

#[test]
fn a_condition_reads_the_state_of_the_ragdoll() {
    let select = serde_json::json!({"type": "select", "parameter": "ragdoll('dead')", "cases": {"false": "a", "true": "a"}});
    let graph = serde_json::json!({"version": 3, "nodes": {"root": select, "a": crate::actor::clip("idle")}});
    let mut actor = crate::actor::Actor::on(&RIG, &graph);
    assert_eq!(actor.step(DT).state(), "false");
    actor.crowd.attach_ragdoll(actor.id, &RAGDOLL, Tuning::default()).unwrap().kill();
    assert_eq!(actor.step(DT).state(), "true");
    actor.crowd.detach_ragdoll(actor.id).unwrap();
    assert_eq!(actor.step(DT).state(), "false");
}

#[test]
fn saved_corpse_stays_dead_when_its_ragdoll_has_been_patched() {
    let ((mut crowd, [id]), mut patched) = (walkers(), empty());
    crowd.ragdoll_mut(id).unwrap().kill();
    run(&mut crowd, 3);
    let [full, lean] = [SnapshotForm::Full, SnapshotForm::Lean].map(|form| {
        let mut bytes = Vec::new();
        crowd.save_as(form, &mut bytes).map(|()| bytes).unwrap()
    });
    let weaker = RagdollRig::compile(&RIG, &RAGDOLL.definition().clone().with_human_torques());
    patched.add_ragdoll_rig(&Arc::new(weaker.unwrap())).unwrap();
    assert_eq!(patched.restore(&lean).unwrap_err().kind(), ErrorKind::NotFound);
    patched.restore(&full).unwrap();
    run(&mut crowd, 3);
    crowd.restore(&lean).unwrap();
    let [first, second] = [&crowd, &patched].map(|crowd| crowd.ragdoll(id).unwrap());
    assert_eq!((first.state(), first.bodies()), (second.state(), second.bodies()));
    assert!(second.state().is_limp() && patched.dropped_state().is_empty());
}

#[test]
fn budget_gives_bodies_to_the_lowest_slots_and_the_next_when_one_is_free() {
    let (mut crowd, ids) = walkers::<70>();
    crowd.set_ragdoll_budget(Some(2));
    [3, 66, 69].iter().for_each(|&slot| crowd.ragdoll_mut(ids[slot]).unwrap().kill());
    let simulated = |crowd: &mut Crowd| {
        run(crowd, 3);
        let kept = crowd.ragdolls().filter(|(_, it)| it.commands().action == BodyAction::Keep);
        kept.map(|(id, _)| id.slot()).collect::<Vec<_>>()
    };
    assert_eq!(simulated(&mut crowd), [3, 66]);
    crowd.despawn(ids[3]).unwrap();
    assert_eq!(simulated(&mut crowd), [66, 69]);
}

#[test]
fn culled_character_still_drives_its_ragdoll() {
    let (mut crowd, [id]) = walkers();
    crowd.set_importance(id, 0.0).unwrap();
    run(&mut crowd, 2);
    crowd.ragdoll_mut(id).unwrap().knock_down();
    run(&mut crowd, 3);
    assert_eq!(crowd.ragdoll(id).unwrap().commands().action, BodyAction::Keep);
}

#[test]
fn paused_ragdoll_leaves_the_world_and_is_put_back() {
    let (mut crowd, [id]) = walkers();
    crowd.ragdoll_mut(id).unwrap().kill();
    run(&mut crowd, 3);
    for (paused, action) in [(true, BodyAction::Remove), (false, BodyAction::Place)] {
        crowd.set_paused(id, paused).unwrap();
        run(&mut crowd, 1);
        assert_eq!(crowd.ragdoll(id).unwrap().commands().action, action);
    }
}

#[test]
fn snapshot_holds_the_ragdoll_and_needs_its_rig() {
    let ((mut crowd, [id]), mut copy, mut bytes) = (walkers(), empty(), Vec::new());
    let ragdoll = crowd.ragdoll_mut(id).unwrap();
    let tuning = ragdoll.tuning().with_json(br#"{"always_simulated": true}"#).unwrap();
    ragdoll.set_tuning(tuning).unwrap();
    run(&mut crowd, 5);
    crowd.save(&mut bytes);
    assert_eq!(copy.restore(&bytes).unwrap_err().kind(), ErrorKind::NotFound);
    copy.add_ragdoll_rig(&RAGDOLL).unwrap();
    copy.restore(&bytes).unwrap();
    let [first, second] = [&mut crowd, &mut copy].map(|crowd| {
        run(crowd, 2);
        crowd.ragdoll(id).map(Ragdoll::commands).unwrap().clone()
    });
    assert_eq!(first, second);
}

#[test]
fn ragdoll_fixes_the_characters_scale() {
    let (mut crowd, [id]) = walkers();
    let giant = Placement { scale: 2.0, ..Placement::IDENTITY };
    assert!(crowd.set_placement(id, giant).unwrap_err().to_string().contains("made for scale 1"));
    crowd.detach_ragdoll(id).unwrap();
    crowd.set_placement(id, giant).unwrap();
    assert!(crowd.attach_ragdoll(id, &RAGDOLL, Tuning::default()).is_err());
    assert_eq!(crowd.ragdolls().count(), 0);
}
