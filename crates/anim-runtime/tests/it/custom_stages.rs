//! A host's own stages, and the order of all stages.

use std::mem::offset_of;
use std::sync::{Arc, Mutex};

use anim_runtime::core::glam::{Affine3, Vec3};
use anim_runtime::core::{BonePose, SpringJoint, SpringSet};
use anim_runtime::{
    CustomStage, LodLevel, LodSettings, Outputs, StagePlace, StateField, StateType,
};
use bytemuck::{Pod, Zeroable};

use crate::actor::*;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Lift {
    height: f64,
    rate: f32,
    starts: u32,
}

/// Raises the body at a rate, which is 1 for a new character.
fn lift(place: StagePlace) -> CustomStage {
    let stage = CustomStage::new("lift", place, |characters| {
        for character in characters {
            let lift: &mut Lift = bytemuck::from_bytes_mut(character.state);
            lift.height += f64::from(lift.rate) * character.dt;
            lift.starts += u32::from(character.is_first);
            let raised = character.pose.translation(BODY) + Vec3::Y * lift.height as f32;
            character.pose.set_translation(BODY, raised);
        }
    });
    let fields = [
        StateField::new("height", StateType::F64, 1, offset_of!(Lift, height)),
        StateField::new("rate", StateType::F32, 1, offset_of!(Lift, rate)),
        StateField::new("starts", StateType::U32, 1, offset_of!(Lift, starts)),
    ];
    stage.state(bytemuck::bytes_of(&Lift { height: 0.0, rate: 1.0, starts: 0 }), fields)
}

fn lifted(place: StagePlace) -> Actor {
    let mut actor = Actor::new([still("a", 1.0)], only(clip("a")));
    actor.crowd.set_custom_stages(&[lift(place)]).unwrap();
    actor
}

fn state(actor: &Actor) -> Lift {
    *bytemuck::from_bytes(actor.crowd.stage_state(actor.id, 0).unwrap())
}

#[test]
fn a_stage_runs_on_the_characters_clock_and_reading_or_pausing_moves_nothing() {
    let mut actor = lifted(StagePlace::Last);
    actor.crowd.set_speed(actor.id, 0.5).unwrap();
    assert_eq!(actor.steps(4, 0.25).pose().translation(BODY), Vec3::new(1.0, 0.5, 0.0));
    actor.crowd.set_paused(actor.id, true).unwrap();
    assert_eq!(actor.step(0.25).pose().translation(BODY).y, 0.5);
    actor.crowd.set_paused(actor.id, false).unwrap();
    bytemuck::from_bytes_mut::<Lift>(actor.crowd.stage_state_mut(actor.id, 0).unwrap()).rate = 4.0;
    actor.crowd.update(0.25, Outputs::new()).unwrap();
    assert_eq!((state(&actor).height, state(&actor).starts), (1.0, 1));
}

#[test]
fn a_stage_gets_tiles_of_eight_and_the_time_that_a_level_of_detail_skipped() {
    let (mut actor, calls) = (lifted(StagePlace::Last), Arc::new(Mutex::new(Vec::new())));
    let seen = Arc::clone(&calls);
    let watch = CustomStage::new("watch", StagePlace::Last, move |characters| {
        seen.lock().unwrap().push(characters.len());
    });
    actor.crowd.set_custom_stages(&[lift(StagePlace::Last), watch]).unwrap();
    let others: Vec<_> = (0..18).map(|_| actor.crowd.spawn().unwrap()).collect();
    actor.crowd.update(0.25, Outputs::new()).unwrap();
    assert_eq!(*calls.lock().unwrap(), [8, 8, 3]);

    others.into_iter().for_each(|id| actor.crowd.despawn(id).unwrap());
    actor.crowd.set_lod(&LodSettings::new([LodLevel::new(0.0, 4)])).unwrap();
    (0..5).for_each(|_| actor.crowd.update(0.25, Outputs::new()).unwrap());
    assert_eq!((state(&actor).height, calls.lock().unwrap().len()), (1.5, 5));
    for importance in [0.0, 1.0] {
        actor.crowd.set_importance(actor.id, importance).unwrap();
        actor.crowd.update(0.25, Outputs::new()).unwrap();
    }
    assert_eq!(state(&actor).starts, 2);
}

#[test]
fn a_saved_stage_opens_with_its_fields_moved_retyped_added_and_gone() {
    let (mut actor, mut bytes) = (lifted(StagePlace::Last), Vec::new());
    actor.steps(3, 0.25).crowd.save(&mut bytes);
    let fields =
        [("new", 0), ("height", 4)].map(|(name, at)| StateField::new(name, StateType::F32, 1, at));
    let patched = CustomStage::new("lift", StagePlace::BeforeFeet, |_| {});
    let patched = patched.state(bytemuck::bytes_of(&[7.0_f32, 0.0]), fields);
    let mut other = lifted(StagePlace::Last).crowd;
    other.set_custom_stages(&[patched]).unwrap();
    other.restore(&bytes).unwrap();
    assert_eq!(other.stage_state(actor.id, 0).unwrap(), bytemuck::bytes_of(&[7.0_f32, 0.75]));

    other.set_custom_stages(&[]).unwrap();
    other.restore(&bytes).unwrap();
    assert!(other.dropped_state().contains(&"stage \"lift\"".to_owned()));
}

#[test]
fn physics_covers_a_stage_before_it_and_not_one_after_it_in_a_whole_or_a_split_update() {
    for (place, height) in [(StagePlace::BeforePhysics, 5.0), (StagePlace::Last, 5.5)] {
        for is_split in [false, true] {
            let (mut actor, mut row) = (lifted(place), [0.0; 40]);
            let (crowd, held) = (&mut actor.crowd, [Affine3::from_translation(Vec3::Y * 5.0); 4]);
            crowd.set_physics_pose(actor.id, &held, &[0.0, 1.0, 0.0, 0.0]).unwrap();
            for _ in 0..2 {
                if is_split {
                    crowd.animate(0.25, Outputs::new().transforms(&mut row)).unwrap();
                    crowd.finish(Outputs::new().transforms(&mut row)).unwrap();
                } else {
                    crowd.update(0.25, Outputs::new().transforms(&mut row)).unwrap();
                }
            }
            assert_eq!((row[11], actor.pose().translation(BODY).y), (height, height));
        }
    }
}

#[test]
fn springs_hang_from_the_pose_that_physics_gives() {
    let mut actor = Actor::new([still("a", 0.0)], only(clip("a")));
    let mut spring = SpringJoint::new(LEFT, Vec3::X);
    (spring.stiffness, spring.gravity) = (0.0, Vec3::NEG_Y * 5.0);
    actor.crowd.set_springs(Some(&SpringSet::new(vec![spring], Vec::new()))).unwrap();
    let on_its_back = [Affine3::from_rotation_x(1.5); 4];
    actor.crowd.set_physics_pose(actor.id, &on_its_back, &[0.0, 1.0, 0.0, 0.0]).unwrap();
    let tail = |pose: &BonePose| pose.model_matrix(LEFT).transform_vector3(Vec3::X);
    assert!(tail(&actor.steps(300, 1.0 / 60.0).pose()).abs_diff_eq(Vec3::NEG_Y, 1e-2));

    // Motors aim at the animation, which has no swing in it.
    let mut animated = actor.pose();
    actor.crowd.read_animated_pose(actor.id, &mut animated).unwrap();
    assert_eq!(tail(&animated), Vec3::X);
}

#[test]
fn a_stage_that_is_declared_wrongly_is_refused_and_changes_nothing() {
    let mut actor = lifted(StagePlace::Last);
    actor.step(0.5);
    let with = |size: usize, fields: &[(&str, usize, usize)]| {
        let fields = fields
            .iter()
            .map(|&(name, count, at)| StateField::new(name, StateType::F32, count, at));
        vec![CustomStage::new("bad", StagePlace::Last, |_| {}).state(&vec![0; size], fields)]
    };
    for (stages, cause) in [
        (with(4097, &[]), "limit of 4096"),
        (with(8, &[("a", 2, 4)]), "stage \"bad\": field \"a\" is empty, or ends past 8"),
        (with(8, &[("a", usize::MAX, usize::MAX)]), "ends past"),
        (with(8, &[("a", 0, 0)]), "is empty"),
        (with(8, &[("a", 2, 0), ("b", 1, 4)]), "\"b\" overlaps"),
        (with(8, &[("a", 1, 0), ("a", 1, 4)]), "two fields"),
        (vec![lift(StagePlace::Last); 2], "two stages"),
        (vec![lift(StagePlace::Last); 17], "limit of 16"),
    ] {
        let message = actor.crowd.set_custom_stages(&stages).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(state(&actor).height, 0.5);
    assert!(actor.crowd.stage_state(actor.id, 1).is_err());
}
