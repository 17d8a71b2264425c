//! Keys are copied only between two exports of one rig.

use anim_bodies::{Armature, Axes, Helpers, Names, REFERENCE, Recipe, Rest, Variant};
use anim_core::glam::{Affine3, Quat, Vec3};
use anim_core::source::{Keys, SourceClip, SourceJoint, SourceRig, Track};
use anim_core::{ChannelSet, Rig, Skeleton, Transform};
use anim_import::File;

use crate::compare::{Slack, baked, compare, keyed_pose};

const MIXAMO: Recipe = Recipe { names: Names::Mixamo, ..Recipe::PLAIN };

/// The first rig with the clips of the second alone.
fn load(first: &SourceRig, second: &SourceRig) -> SourceRig {
    let mut first = first.clone();
    first.clips.clear();
    let file = |name, rig: SourceRig| baked(name, &Rig::compile(rig).unwrap());
    anim_import::load_source(&[file("a.anim", first), file("b.anim", second.clone())]).unwrap()
}

#[test]
fn the_same_names_on_another_size_facing_roll_or_pose_give_the_same_motion() {
    let target = Variant::new(Recipe { axes: Axes::AlongY, ..MIXAMO });
    for recipe in [
        Recipe { size: 1.05, ..target.recipe },
        Recipe { size: 0.9, ..target.recipe },
        Recipe { yaw: std::f32::consts::PI, ..target.recipe },
        Recipe { seed: 1, ..target.recipe },
        Recipe { seed: 2, bind: None, ..target.recipe },
        Recipe { rest: Rest::A, ..target.recipe },
    ] {
        let rig = load(&target.rig, &Variant::new(recipe).rig);
        for (clip, time) in [("walk", 0.6), ("stand", 0.0)] {
            let found = target.to_reference(&keyed_pose(&rig, clip, time), Affine3::IDENTITY);
            let outcome = compare(&found, &keyed_pose(&REFERENCE, clip, time), Slack(0.006, 2.0));
            assert_eq!(outcome, Ok(()), "{clip} from {recipe:?}");
        }
    }
}

#[test]
fn one_rig_is_copied_whatever_its_armature_and_the_pose_that_it_was_saved_in() {
    let blender = Armature { nodes: 1, is_z_up: true, scale: 0.01 };
    for recipe in [
        Recipe { armature: blender, ..MIXAMO },
        Recipe { rest: Rest::MidStride, bind: None, keys_everything: true, ..MIXAMO },
        Recipe { rest: Rest::Guard, keys_everything: true, ..MIXAMO },
        Recipe { size: 100.0, bind: None, ..MIXAMO },
    ] {
        // Retargeting would drop these keys.
        let mut source = Variant::new(recipe).rig;
        let head = source.skeleton.find_joint("mixamorig:Head").unwrap();
        source.clips[2].tracks.push(Track::Scale(head, Keys::constant(Vec3::splat(2.0))));
        let rig = load(&Variant::new(MIXAMO).rig, &source);
        let head =
            keyed_pose(&rig, "stand", 0.0)[rig.skeleton.find_joint("mixamorig:Head").unwrap()];
        assert!((head.matrix3.determinant() - 8.0).abs() < 0.01, "{recipe:?}");
        assert!(head.translation.distance(Vec3::Y * 1.6) < 2e-3, "{recipe:?}");
    }
}

#[test]
fn joints_outside_the_body_keep_their_keys_where_the_names_agree() {
    let helpers = Helpers { twists: true, ..Helpers::default() };
    let target = Variant::new(Recipe { helpers, axes: Axes::Random, ..MIXAMO }).rig;
    let mut source = Variant::new(Recipe { helpers, size: 1.5, ..MIXAMO }).rig;
    let name = "mixamorig:LeftForeArm_roll";
    let joint = source.skeleton.find_joint(name).unwrap();
    let slid = source.skeleton.joint(joint).rest.translation + Vec3::Y * 0.15;
    let (turn, scale) = (Quat::from_rotation_x(1.0), Vec3::splat(2.0));
    let tracks = vec![
        Track::Rotation(joint, Keys::constant(turn)),
        Track::Translation(joint, Keys::constant(slid)),
        Track::Scale(joint, Keys::constant(scale)),
    ];
    source.clips = vec![SourceClip::new("twist", tracks)];

    let rig = load(&target, &source);
    let joint = rig.skeleton.find_joint(name).unwrap();
    let (rest, found) =
        (rig.skeleton.joint(joint).rest_model, keyed_pose(&rig, "twist", 0.0)[joint]);
    let change = Affine3::from_scale_rotation_translation(scale, turn, Vec3::ZERO);
    assert!(found.matrix3.abs_diff_eq((change * rest).matrix3, 0.01));
    assert!(found.translation.distance(rest.translation + Vec3::Y * 0.1) < 2e-3);
    assert!(rig.warnings.is_empty(), "{:?}", rig.warnings);
}

#[test]
fn a_clip_for_one_arm_has_keys_for_that_arm_alone() {
    let mut source = Variant::new(Recipe { size: 1.2, ..MIXAMO }).rig;
    let arm = source.skeleton.find_joint("mixamorig:LeftArm").unwrap();
    let raise = Track::Rotation(arm, Keys::constant(Quat::from_rotation_z(1.0)));
    source.clips = vec![SourceClip::new("raise", vec![raise])];
    let file = baked("raise.anim", &Rig::compile(source).unwrap());
    let rig = anim_import::load_files(&[File::mannequin(), file]).unwrap();
    let (clip, skeleton) = (rig.clip(rig.find_clip("raise").unwrap()).unwrap(), rig.skeleton());
    let keyed = skeleton.joint_ids().filter(|&joint| clip.channels(joint) != ChannelSet::NONE);
    assert_eq!(
        keyed.map(|joint| &*skeleton.joint(joint).name).collect::<Vec<_>>(),
        ["upper_arm.L"]
    );
}

/// Rigify's deform bones as Blender exports them: alone, or beside the bones that they copied.
fn rigify(has_originals: bool) -> SourceRig {
    let whole = Variant::new(Recipe { names: Names::Rigify, has_root: false, ..Recipe::PLAIN })
        .rig
        .skeleton;
    let mut joints = vec![SourceJoint::new("rig", None, Transform::IDENTITY)];
    let mut places = vec![Vec3::ZERO];
    let mut add = |name: String, parent: &str, place: Vec3| {
        let parent = joints.iter().position(|joint| joint.name == parent).unwrap_or(0);
        joints.push(SourceJoint::new(
            name,
            Some(parent),
            Transform::from_translation(place - places[parent]),
        ));
        places.push(place);
    };
    for joint in whole.joints() {
        let (name, place) = (&joint.name, joint.rest_model.translation);
        let parent = joint.parent.map_or("", |parent| &whole.joint(parent).name);
        let original = |name: &str| name.replace("DEF-", "ORG-");
        let is_back = name.starts_with("DEF-spine");
        if has_originals && (is_back || name.contains("shoulder")) {
            add(original(name), &original(parent), place);
        }
        let is_loose = !is_back && parent.starts_with("DEF-spine") || name.contains("upper_arm");
        add(name.clone(), &if is_loose { original(parent) } else { parent.into() }, place);
    }
    SourceRig::new(Skeleton::new("rigify", &joints, vec![]).unwrap().0)
}

#[test]
fn a_body_that_constraints_held_together_stays_whole() {
    let named = Variant::new(Recipe { names: Names::Rigify, ..Recipe::PLAIN });
    for has_originals in [false, true] {
        let rig = load(&rigify(has_originals), &REFERENCE);
        let back = load(&REFERENCE, &rig);
        for (clip, time) in [("walk", 0.6), ("guard", 0.0)] {
            let (found, wanted) =
                (keyed_pose(&rig, clip, time), keyed_pose(&REFERENCE, clip, time));
            for joint in REFERENCE.skeleton.joint_ids().skip(1) {
                let name = &named.rig.skeleton.joint(named.joint(joint).unwrap()).name;
                let gap = found[rig.skeleton.find_joint(name).unwrap()].translation
                    - wanted[joint].translation;
                assert!(gap.length() < 0.025, "{clip}: {name} is off by {gap}");
            }
            assert_eq!(
                compare(&keyed_pose(&back, clip, time), &wanted, Slack(0.025, 10.0)),
                Ok(())
            );
        }
    }
}

#[test]
fn a_t_pose_at_the_start_of_a_capture_says_how_it_holds_its_head() {
    // At zero angles its legs are spread and its head is thrown back.
    let (mut joints, skeleton) = (Vec::new(), &REFERENCE.skeleton);
    for joint in skeleton.joints() {
        let rotation = match &*joint.name {
            "head" => Quat::from_rotation_x(-0.3),
            "thigh.L" => Quat::from_rotation_z(0.35),
            "thigh.R" => Quat::from_rotation_z(-0.35),
            _ => Quat::IDENTITY,
        };
        let rest = Transform { rotation, ..joint.rest };
        joints.push(SourceJoint::new(&joint.name, joint.parent.map(|parent| parent.index()), rest));
    }
    let mut capture = SourceRig::new(Skeleton::new("capture", &joints, vec![]).unwrap().0);
    let t_pose =
        skeleton.joint_ids().map(|joint| Track::Rotation(joint, Keys::constant(Quat::IDENTITY)));
    capture.clips = vec![SourceClip::new("t", t_pose.collect()), REFERENCE.clips[0].clone()];
    let target = Variant::new(MIXAMO);
    let found = target
        .to_reference(&keyed_pose(&load(&target.rig, &capture), "walk", 0.6), Affine3::IDENTITY);
    assert_eq!(compare(&found, &keyed_pose(&REFERENCE, "walk", 0.6), Slack(0.015, 3.0)), Ok(()));
}
