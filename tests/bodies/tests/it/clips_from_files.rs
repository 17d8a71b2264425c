//! Keys are copied only between two exports of one rig.

use anim_bodies::{Armature, Axes, Helpers, Names, REFERENCE, Recipe, Rest, Variant};
use anim_core::glam::{Affine3, Quat, Vec3};
use anim_core::source::{Keys, SourceClip, SourceRig, Track};
use anim_core::{ChannelSet, Rig};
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
