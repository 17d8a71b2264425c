//! The refusal just past each limit of rigs, solvers, ragdolls and crowds.

use std::sync::Arc;

use anim_ik::Chain;
use anim_ik::limits::{MAX_CHAIN, MAX_ITERATIONS};
use anim_physics::limits::{MAX_BODIES, MAX_JSON_BYTES, MAX_LIMBS};
use anim_physics::{RagdollDefinition, RagdollRig};
use anim_runtime::Outputs;
use anim_runtime::core::glam::Vec3;
use anim_runtime::core::limits::*;
use anim_runtime::core::matching::{MatchingSource, MatchingTag};
use anim_runtime::core::source::{Keys, SourceClip, SourceJoint, Track};
use anim_runtime::core::{
    Clip, JointId, Morph, Result, Rig, Skeleton, SpringCollider, SpringSet, Transform,
};
use anim_runtime::limits::*;

use crate::actor::*;
use crate::controller::MANNEQUIN;

#[track_caller]
fn refused<T>(result: Result<T>, words: impl ToString) {
    let message = result.map(drop).unwrap_err().to_string();
    assert!(message.contains(&words.to_string()), "{message}");
}

#[track_caller]
fn assert_limit<T>(limit: usize, attempt: impl Fn(usize) -> Result<T>) {
    attempt(limit).map(drop).unwrap();
    refused(attempt(limit + 1), limit);
}

fn chain(joints: usize, morphs: usize) -> Result<Arc<Skeleton>> {
    let link = Transform::from_translation(Vec3::X);
    let joints: Vec<_> =
        (0..joints).map(|i| SourceJoint::new("", i.checked_sub(1), link)).collect();
    Ok(Skeleton::new("chain", &joints, vec![Morph::new("", 0.0); morphs])?.0)
}

#[test]
fn skeletons() {
    assert_limit(MAX_JOINTS, |count| chain(count, 0));
    assert_limit(MAX_MORPHS, |count| chain(1, count));
    let (skeleton, ball) = (chain(1, 0).unwrap(), SpringCollider::sphere(ROOT, Vec3::ZERO, 1.0));
    assert_limit(MAX_SPRING_COLLIDERS, |count| {
        SpringSet::new(Vec::new(), vec![ball; count]).check(&skeleton)
    });
}

#[test]
fn clips() {
    let skeleton = chain(1024, 0).unwrap();
    assert_limit(MAX_CLIP_SECONDS as usize, |seconds| ramp("a", seconds as f32).check(&skeleton));
    still("a", MAX_MAGNITUDE).check(&skeleton).unwrap();
    refused(still("a", MAX_MAGNITUDE.next_up()).check(&skeleton), "translation");

    // One track with many keys gives all the others as many frames.
    let keys =
        |count: usize| Keys::linear((0..count).map(|i| (i as f32, Vec3::X * (i % 2) as f32)));
    let track = |joint| {
        Track::Translation(
            JointId::new(joint),
            keys(if joint == 0 { MAX_CLIP_SAMPLES / 1024 + 1 } else { 2 }),
        )
    };
    refused(
        Clip::compile(&skeleton, &SourceClip::new("a", (0..1024).map(track).collect())),
        MAX_CLIP_SAMPLES,
    );
}

#[test]
fn motion_databases() {
    let walk = MatchingSource::new("walks", [MANNEQUIN.find_clip("walk").unwrap()]);
    let build = |sources: &[MatchingSource]| Rig::clone(&MANNEQUIN).with_databases(sources);
    assert_limit(MAX_MOTION_DATABASES, |count| {
        let named = |index: usize| {
            let mut source = walk.clone();
            source.name = index.to_string();
            source
        };
        build(&(0..count).map(named).collect::<Vec<_>>())
    });
    assert_limit(MAX_MATCHING_TAGS, |count| {
        let mut source = walk.clone();
        source.clips[0].tags =
            (0..count).map(|tag| MatchingTag::new(tag.to_string(), 0.0, 0.5)).collect();
        build(&[source])
    });

    let mut source = anim_import::mannequin_source();
    source.clips = vec![ramp("long", (MAX_MATCHING_ROWS + 1) as f32 / walk.rate)];
    let long = Rig::compile(source).unwrap();
    let database = MatchingSource::new("long", [long.find_clip("long").unwrap()]);
    refused(long.with_database(&database), MAX_MATCHING_ROWS);
}

#[test]
fn chains() {
    let skeleton = chain(MAX_CHAIN + 1, 0).unwrap();
    let solver = |joints: usize| Chain::new(&skeleton, ROOT, JointId::new(joints - 1));
    assert_limit(MAX_CHAIN, solver);
    assert_limit(MAX_ITERATIONS as usize, |count| solver(3)?.with_iterations(count as u32));
}

#[test]
fn ragdolls() {
    let human = RagdollDefinition::humanoid(&MANNEQUIN, 1.0).unwrap();
    let json = human.to_json();
    assert_limit(MAX_JSON_BYTES, |bytes| {
        RagdollDefinition::from_json((json.clone() + &" ".repeat(bytes - json.len())).as_bytes())
    });
    let (mut crowded, mut footed) = (human.clone(), human.clone());
    crowded.bodies.resize(MAX_BODIES + 1, human.bodies[1].clone());
    refused(RagdollRig::compile(&MANNEQUIN, &crowded), MAX_BODIES);
    footed.feet.resize(MAX_LIMBS + 1, human.feet[0].clone());
    refused(RagdollRig::compile(&MANNEQUIN, &footed), format!("limit is {MAX_LIMBS}"));
}

#[test]
fn crowds() {
    let Actor { mut crowd, id } = Actor::new([ramp("a", 1.0)], only(clip("a")));
    for sign in [1.0, -1.0] {
        crowd.update(sign * MAX_STEP_SECONDS, Outputs::new()).unwrap();
        refused(crowd.update(sign * MAX_STEP_SECONDS.next_up(), Outputs::new()), MAX_STEP_SECONDS);
        crowd.seek(id, sign * MAX_SEEK_SECONDS).unwrap();
        refused(crowd.seek(id, sign * MAX_SEEK_SECONDS.next_up()), MAX_SEEK_SECONDS);
        crowd.set_speed(id, sign * MAX_SPEED).unwrap();
        refused(crowd.set_speed(id, sign * MAX_SPEED.next_up()), MAX_SPEED);
    }
    crowd.set_importance(id, MAX_IMPORTANCE).unwrap();
    refused(crowd.set_importance(id, MAX_IMPORTANCE.next_up()), "importance");
    refused(crowd.reserve_transitions(MAX_CHARACTERS + 1), MAX_CHARACTERS);
}
