//! Finding the body where the generator's rigs do not lead, and correcting what is found.

use anim_bodies::{Names, REFERENCE, Recipe, Rest, Variant};
use anim_core::glam::{Quat, Vec3};
use anim_core::matching::MatchingSource;
use anim_core::source::{SourceJoint, SourceRig, Track};
use anim_core::{
    BakeOptions, BodyHints, ClipId, HumanBone, Humanoid, JointId, Result, Rig, Skeleton,
    StanceHint, StanceSource, Transform,
};
use anim_import::File;
use serde_json::{Value, json};

use crate::compare::{Slack, baked, compare, keyed_pose};

fn skeleton(joints: &[(String, Option<String>, Vec3)]) -> std::sync::Arc<Skeleton> {
    let source = |(name, parent, place): &(String, Option<String>, Vec3)| {
        let parent =
            parent.as_ref().map(|parent| joints.iter().position(|j| j.0 == *parent).unwrap());
        let offset = *place - parent.map_or(Vec3::ZERO, |parent| joints[parent].2);
        SourceJoint::new(name, parent, Transform::from_translation(offset))
    };
    Skeleton::new("made", &joints.iter().map(source).collect::<Vec<_>>(), vec![]).unwrap().0
}

/// The reference's joints with their parents and places, but for those that `drops` picks.
fn without(drops: impl Fn(&str) -> bool) -> Vec<(String, Option<String>, Vec3)> {
    let all = &REFERENCE.skeleton;
    let name = |joint: JointId| all.joint(joint).name.clone();
    let describe = |joint| {
        let parent = all.ancestors(joint).map(name).find(|name| !drops(name));
        (name(joint), parent, all.joint(joint).rest_model.translation)
    };
    all.joint_ids().filter(|&joint| !drops(&name(joint))).map(describe).collect()
}

fn with_settings(mut settings: Value) -> Result<Rig> {
    settings["version"] = 2.into();
    let settings = File::from_memory("mannequin.import.json", settings.to_string().into_bytes());
    anim_import::load_files(&[File::mannequin(), settings])
}

fn role(rig: &Rig, bone: HumanBone) -> Option<&str> {
    rig.humanoid().unwrap().joint(bone).map(|joint| &*rig.skeleton().joint(joint).name)
}

#[test]
fn no_joint_has_two_roles_whichever_joints_are_missing() {
    let (mut rng, mut found) = (fastrand::Rng::with_seed(3), 0);
    let parts = "root hips spine chest upper_chest neck head shoulder upper_arm forearm hand thigh shin foot toe";
    for _ in 0..400 {
        let dropped: Vec<_> = parts.split(' ').filter(|_| rng.u8(..5) == 0).collect();
        let joints = without(|name| dropped.contains(&name.split('.').next().unwrap()));
        let Ok(body) = Humanoid::detect(&skeleton(&joints)) else { continue };
        let mut taken: Vec<_> =
            HumanBone::ALL.iter().filter_map(|&bone| body.joint(bone)).collect();
        taken.sort();
        assert!(taken.windows(2).all(|pair| pair[0] != pair[1]), "without {dropped:?}");
        found += 1;
    }
    assert!(found > 50);
}

#[test]
fn a_group_that_holds_both_legs_is_no_thigh() {
    let mut joints = without(|name| name.starts_with("thigh"));
    joints.push(("legs".into(), Some("hips".into()), Vec3::Y));
    for shin in joints.iter_mut().filter(|joint| joint.0.starts_with("shin")) {
        shin.1 = Some("legs".into());
    }
    let message = Humanoid::detect(&skeleton(&joints)).unwrap_err().to_string();
    assert!(
        message.contains("\"legs\" cannot be both `leftUpperLeg` and `rightUpperLeg`"),
        "{message}"
    );
}

#[test]
fn of_two_characters_in_one_file_all_roles_go_to_one() {
    // The first has more in its legs, and the second more in its arms.
    let mut joints = without(|name| name.contains("index"));
    for (name, parent, place) in without(|name| name.starts_with("toe")) {
        joints.push((format!("b:{name}"), parent.map(|p| format!("b:{p}")), place + Vec3::X * 2.0));
    }
    let skeleton = skeleton(&joints);
    let body = Humanoid::detect(&skeleton).unwrap();
    let mut roles = HumanBone::ALL.iter().filter_map(|&bone| body.joint(bone));
    assert!(roles.all(|joint| !skeleton.joint(joint).name.starts_with("b:")));
}

#[test]
fn without_toes_the_knees_of_its_clips_show_that_its_sides_are_misnamed() {
    let mut joints = without(|name| name.starts_with("toe"));
    for (name, parent, place) in &mut joints {
        let swap =
            |name: &mut String| *name = anim_core::mirrored_name(name).unwrap_or(name.clone());
        swap(name);
        parent.iter_mut().for_each(swap);
        place.z *= f32::from(!name.starts_with("shin"));
    }
    let mut rig = SourceRig::new(skeleton(&joints));
    assert_eq!(rig.body().unwrap().axes.forward, Vec3::NEG_Z);
    let bend = |name| {
        let keys = anim_core::source::Keys::constant(Quat::from_rotation_x(1.0));
        Track::Rotation(rig.skeleton.find_joint(name).unwrap(), keys)
    };
    rig.clips =
        vec![anim_core::source::SourceClip::new("kneel", vec![bend("shin.L"), bend("shin.R")])];
    assert_eq!(rig.body().unwrap().axes.forward, Vec3::Z);
}

#[test]
fn the_stance_is_the_rest_pose_then_the_bind_pose_then_the_clips() {
    for (rest, bind, has_clips, wanted) in [
        (Rest::A, Some(Rest::T), true, StanceSource::Rest),
        (Rest::Jump, Some(Rest::A), true, StanceSource::Bind),
        (Rest::Jump, None, true, StanceSource::Clips),
        (Rest::MidStride, Some(Rest::MidStride), true, StanceSource::Clips),
        (Rest::MidStride, None, false, StanceSource::Straightened),
    ] {
        let mut rig = Variant::new(Recipe { rest, bind, ..Recipe::PLAIN }).rig;
        rig.clips.retain(|_| has_clips);
        let body = rig.body().unwrap();
        assert_eq!((body.stance.source(), body.axes.forward), (wanted, Vec3::Z), "{rest:?}");
        let ankles = body.legs.map(|leg| body.stance.position(leg.end));
        assert!(ankles[0].distance(Vec3::new(0.09, 0.09, 0.0)) < 0.05, "{rest:?}: {ankles:?}");
    }
}

#[test]
fn a_capture_with_z_up_is_stood_up_by_retargeting() {
    let mut joints = vec![SourceJoint::new(
        "up",
        None,
        Transform::from_rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)),
    )];
    let own = REFERENCE.skeleton.joints().iter();
    joints.extend(
        own.map(|j| SourceJoint::new(&j.name, Some(j.parent.map_or(0, |p| p.index() + 1)), j.rest)),
    );
    let mut lying = SourceRig::new(Skeleton::new("lying", &joints, vec![]).unwrap().0);
    let mut walk = REFERENCE.clips[0].clone();
    for track in &mut walk.tracks {
        if let Track::Translation(joint, _) | Track::Rotation(joint, _) = track {
            joint.0 += 1;
        }
    }
    lying.clips.push(walk);
    assert_eq!(lying.body().unwrap().axes.up, Vec3::Z);
    let lying = baked("lying.anim", &Rig::compile(lying).unwrap());
    let rig = anim_import::load_source(&[File::mannequin(), lying]).unwrap();
    compare(
        &keyed_pose(&rig, "lying", 0.4),
        &keyed_pose(&REFERENCE, "walk", 0.4),
        Slack(0.01, 2.0),
    )
    .unwrap();
}

#[test]
fn settings_correct_and_clear_roles_and_name_fingers() {
    let roles = json!({
        "leftToes": null, "upperChest": null, "rightShoulder": null, "neck": null, "head": null,
        "leftIndexProximal": "ring_1.L", "leftRingProximal": "index_1.L", "rightThumbDistal": null,
    });
    let rig = with_settings(json!({"humanoid": roles})).unwrap();
    // A baked file that gets more clips is detected again.
    let again = anim_import::load_files(&[
        baked("a.anim", &rig),
        baked("b.anim", &Rig::compile(REFERENCE.clone()).unwrap()),
    ]);
    for rig in [&rig, &again.unwrap()] {
        use HumanBone::*;
        for bone in [LeftToes, UpperChest, RightShoulder, Neck, RightThumbDistal] {
            assert_eq!(role(rig, bone), None);
        }
        let found = [Head, Chest, RightToes, LeftIndexDistal, LeftRingIntermediate]
            .map(|b| role(rig, b).unwrap());
        assert_eq!(found, ["head", "chest", "toe.R", "ring_3.L", "index_2.L"]);
    }
    let rig = with_settings(json!({"humanoid": {"chest": "upper_chest"}})).unwrap();
    assert_eq!(
        [HumanBone::Chest, HumanBone::UpperChest].map(|b| role(&rig, b)),
        [Some("upper_chest"), None]
    );
    assert!(with_settings(json!({"humanoid": false})).unwrap().humanoid().is_err());
}

#[test]
fn settings_correct_the_facing_and_the_stance() {
    let body = |settings| with_settings(settings).unwrap().humanoid().unwrap();
    let backwards = body(json!({"facing": "-z"})).axes;
    assert_eq!([backwards.forward, backwards.left], [Vec3::NEG_Z, Vec3::X]);
    let sideways = body(json!({"facing": [2, 0, 0]}));
    assert_eq!([sideways.axes.forward, sideways.axes.left], [Vec3::X, Vec3::NEG_Z]);
    assert!(sideways.stance.position(sideways.arms[0].end).z < -0.7);

    let idle = body(json!({"stance": {"clip": "idle", "time": 0.5}}));
    assert!(
        idle.stance.source() == StanceSource::Given
            && idle.stance.position(idle.arms[0].end).y < 1.0
    );
    assert_eq!(body(json!({"stance": "bind"})).stance.source(), StanceSource::Bind);

    for (settings, part) in [
        (json!({"facing": "north"}), "facing: \"north\" is no axis"),
        (json!({"facing": [0, 0, 0]}), "is no direction"),
        (json!({"stance": "bound"}), "\"bind\""),
        (json!({"stance": {"clip": "idle", "time": 99}}), "99 s is outside"),
        (json!({"humanoid": {"leftToe": null}}), "\"leftToes\""),
    ] {
        let message = with_settings(settings).unwrap_err().to_string();
        assert!(message.contains(part), "{message}");
    }
    for (settings, part) in [
        (json!({"facing": "y"}), "is its up"),
        (json!({"humanoid": {"head": "hand.L"}}), "cannot be both"),
    ] {
        assert!(with_settings(settings).unwrap().warnings()[0].contains(part));
    }
}

#[test]
fn a_nameless_rig_that_is_told_to_face_the_other_way_swaps_its_sides() {
    let mut rig = Variant::new(Recipe { names: Names::Numbered, ..Recipe::PLAIN }).rig;
    let before = rig.body().unwrap();
    rig.body_hints.facing = Some(Vec3::NEG_Z);
    let after = rig.body().unwrap();
    assert_eq!((after.arms[0], after.axes.left), (before.arms[1], Vec3::NEG_X));
}

/// The file without some of its sections, as version 1 wrote it.
pub fn without_body(rig: &Rig) -> Rig {
    let bytes = rig.bake(&BakeOptions::default()).bytes().to_vec();
    let (mut kept, mut rest) = (bytes[..28].to_vec(), &bytes[28..]);
    while !rest.is_empty() {
        let length = 12 + u64::from_le_bytes(rest[4..12].try_into().unwrap()) as usize;
        if ![b"body", b"TRVL"].contains(&rest[..4].try_into().unwrap()) {
            kept.extend(&rest[..length]);
        }
        rest = &rest[length..];
    }
    assert!(kept.len() < bytes.len());
    anim_core::seal(&mut kept);
    Rig::from_baked(&kept).unwrap()
}

#[test]
fn a_baked_body_is_read_and_one_that_was_not_baked_is_detected() {
    let rig = Rig::compile(Variant::new(Recipe { rest: Rest::Jump, ..Recipe::PLAIN }).rig).unwrap();
    let read = Rig::from_baked(rig.bake(&BakeOptions::default()).bytes()).unwrap();
    assert_eq!(read.humanoid(), rig.humanoid());
    assert_eq!(without_body(&rig).humanoid(), rig.humanoid());
}

#[test]
fn a_stored_database_that_faces_another_way_than_its_body_is_built_again() {
    let mut hints = BodyHints::default();
    (hints.facing, hints.stance) = (Some(Vec3::NEG_Z), Some(StanceHint::Rest));
    let moves = MatchingSource::new("moves", [ClipId(0)]);
    let wrong = Rig::compile(REFERENCE.clone())
        .unwrap()
        .with_body_hints(hints)
        .unwrap()
        .with_database(&moves)
        .unwrap();
    assert!(wrong.databases()[0].rest_heading().abs() > 3.0);
    assert_eq!(without_body(&wrong).databases()[0].rest_heading(), 0.0);
}
