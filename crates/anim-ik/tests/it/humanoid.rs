//! Humanoid detection lives in `anim-core`, and is tested here, where the importers are at hand.

use std::sync::Arc;

use anim_core::glam::{Quat, Vec3};
use anim_core::source::SourceJoint;
use anim_core::{HumanBone, Humanoid, JointId, Limb, Skeleton, Transform};
use anim_import::File;
use fastrand::Rng;

use crate::stage::MANNEQUIN;

/// Hips, head, and the left arm and leg.
fn summary(skeleton: &Skeleton, body: &Humanoid) -> String {
    let (arm, leg) = (body.arms[0], body.legs[0]);
    let joints =
        [body.hips, body.head, arm.upper, arm.lower, arm.end, leg.upper, leg.lower, leg.end];
    joints.map(|id| skeleton.joint(id).name.as_str()).join(" ")
}

/// The mannequin with other names, under a new root.
fn renamed(root: Transform, name: impl Fn(&str) -> String) -> Arc<Skeleton> {
    let joints = MANNEQUIN.skeleton().joints().iter().map(|joint| {
        SourceJoint::new(
            name(&joint.name),
            Some(joint.parent.map_or(0, |id| id.index() + 1)),
            joint.rest,
        )
    });
    let joints: Vec<_> = [SourceJoint::new("", None, root)].into_iter().chain(joints).collect();
    Skeleton::new("renamed", &joints, Vec::new()).unwrap().0
}

#[track_caller]
fn assert_is_the_mannequin(body: &Humanoid) {
    let expected = "hips spine chest upper_chest neck head shoulder.L upper_arm.L forearm.L hand.L \
        shoulder.R upper_arm.R forearm.R hand.R thigh.L shin.L foot.L toe.L thigh.R shin.R foot.R toe.R";
    let name = |&bone| &*MANNEQUIN.skeleton().joint(JointId(body.joint(bone).unwrap().0 - 1)).name;
    assert_eq!(HumanBone::ALL[..22].iter().map(name).collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn each_naming_convention_is_read_without_help_from_the_shape() {
    let ours = ["upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toe"];
    for (pattern, sides, parts) in [
        ("mixamorig:<>", ["Left", "Right"], "Arm ForeArm Hand UpLeg Leg Foot ToeBase"),
        ("DEF->.<", ["L", "R"], "upper_arm forearm hand thigh shin foot toe"),
        (">_<", ["l", "r"], "upperarm lowerarm hand thigh calf foot ball"),
        ("J_Bip_<_>", ["L", "R"], "UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase"),
        ("Bip01 < >", ["L", "R"], "UpperArm Forearm Hand Thigh Calf Foot Toe0"),
        ("<>", ["l", "r"], "Humerus Radius Wrist Femur Tibia Foot Toes"),
    ] {
        let lying = Transform::from_rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
        let skeleton = renamed(lying, |name| {
            let (part, side) = name.split_once('.').unwrap_or((name, ""));
            let Some(index) = ours.iter().position(|known| *known == part) else {
                return name.into();
            };
            pattern
                .replace('<', sides[usize::from(side == "R")])
                .replace('>', parts.split(' ').nth(index).unwrap())
        });
        let body = Humanoid::detect(&skeleton).unwrap();
        assert_is_the_mannequin(&body);
        assert_eq!(
            [body.axes.up, body.axes.forward, body.axes.left],
            [Vec3::Z, Vec3::NEG_Y, Vec3::X]
        );
    }
}

#[test]
fn nameless_rig_is_read_from_its_shape_whichever_way_it_faces() {
    for turns in 0..4 {
        let turn = Quat::from_rotation_y(turns as f32 * std::f32::consts::FRAC_PI_2);
        let body =
            Humanoid::detect(&renamed(Transform::from_rotation(turn), |_| "Bone".into())).unwrap();
        assert_is_the_mannequin(&body);
        assert_eq!(body.axes.forward, (turn * Vec3::Z).round());
    }
}

#[test]
fn mirrored_rig_still_faces_the_way_its_toes_point() {
    let mirror = Transform { scale: Vec3::new(-1.0, 1.0, 1.0), ..Transform::IDENTITY };
    let axes = Humanoid::detect(&renamed(mirror, str::to_owned)).unwrap().axes;
    assert_eq!([axes.forward, axes.left], [Vec3::Z, Vec3::NEG_X]);
}

#[test]
fn override_wins_and_one_that_breaks_a_limb_is_refused() {
    let skeleton = MANNEQUIN.skeleton();
    let with = |bone, name| {
        Humanoid::with_overrides(skeleton, &[(bone, skeleton.find_joint(name).unwrap())])
    };
    let body = with(HumanBone::LeftHand, "index_1.L").unwrap();
    assert_eq!(
        summary(skeleton, &body),
        "hips head upper_arm.L forearm.L index_1.L thigh.L shin.L foot.L"
    );
    assert!(with(HumanBone::LeftUpperLeg, "head").unwrap_err().message().contains("are no limb"));
}

#[test]
fn any_tree_gives_a_body_or_an_error() {
    let mut rng = Rng::with_seed(8);
    let names: Vec<_> = MANNEQUIN.skeleton().joints().iter().map(|joint| &joint.name).collect();
    for _ in 0..500 {
        let joint = |index: usize| {
            let parent = index.checked_sub(rng.usize(1..4));
            let offset = crate::rigs::vector(&mut rng) * f32::from(rng.bool());
            SourceJoint::new(
                names[rng.usize(..names.len())],
                parent,
                Transform::from_translation(offset),
            )
        };
        let skeleton =
            Skeleton::new("", &(0..60).map(joint).collect::<Vec<_>>(), Vec::new()).unwrap().0;
        for leg in Limb::find_legs(&skeleton, &[]) {
            assert!(skeleton.ancestors(leg.lower).any(|above| above == leg.upper));
        }
    }
}

#[anim_testkit::corpus_test]
fn real_rigs_are_mapped_by_detection_alone() {
    let plain = "Hips Head LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot";
    for (file, forward, expected) in [
        (
            "humanoid/quaternius-ual/AnimationLibrary_Godot_Standard.gltf",
            Vec3::Z,
            "DEF-hips DEF-head DEF-upper_arm.L DEF-forearm.L DEF-hand.L DEF-thigh.L DEF-shin.L DEF-foot.L",
        ),
        (
            "humanoid/kaykit-Knight.glb",
            Vec3::Z,
            "hips head upperarm.l lowerarm.l hand.l upperleg.l lowerleg.l foot.l",
        ),
        (
            "humanoid/RobotExpressive.glb",
            Vec3::Z,
            "Body Head UpperArm.L LowerArm.L Palm2.L UpperLeg.L LowerLeg.L Foot.L",
        ),
        (
            "gltf/CesiumMan.glb",
            Vec3::Z,
            "Skeleton_torso_joint_1 Skeleton_neck_joint_2 Skeleton_arm_joint_L__4_ Skeleton_arm_joint_L__3_ Skeleton_arm_joint_L__2_ leg_joint_L_1 leg_joint_L_2 leg_joint_L_3",
        ),
        (
            "fbx/ozz_pab_locomotions.fbx",
            Vec3::Z,
            "Pelvis Head LeftArm LeftForeArm Lefthand LeftUpLeg LeftLeg LeftFoot",
        ),
        ("bvh/cmu_12_01_walk.bvh", Vec3::Z, plain),
        (
            "bvh/jlpm_locomotion.bvh",
            Vec3::NEG_Z,
            "Hips Head LeftUpperArm LeftLowerArm LeftHand LeftUpperLeg LeftLowerLeg LeftFoot",
        ),
        (
            "other/Godette_vrm_v4.vrm",
            Vec3::NEG_Z,
            "pelvis_Armature head_Armature upper_arm.l_Armature lowerarm.l_Armature hand.l_Armature thigh.l_Armature shin.l_Armature foot.l_Armature",
        ),
    ] {
        let Some(path) = anim_testkit::asset(file) else { return };
        let skeleton = anim_import::load_source(&[File::open(path).unwrap()]).unwrap().skeleton;
        let body = Humanoid::detect(&skeleton).unwrap();
        println!("{file}: {} {:?}", summary(&skeleton, &body), body.axes);
        assert_eq!(
            (&*summary(&skeleton, &body), body.axes.up, body.axes.forward),
            (expected, Vec3::Y, forward)
        );
    }
}

#[anim_testkit::corpus_test]
fn foxes_are_no_humanoids_and_have_four_legs() {
    for (file, feet) in [
        (
            "other/mesh2motion-fox.glb",
            "Front_Leg_Ankle_L Front_Leg_Ankle_R Back_Leg_Foot_L Back_Leg_Foot_R",
        ),
        ("gltf/Fox.glb", "b_RightHand_08 b_LeftHand_011 b_LeftFoot02_018 b_RightFoot02_022"),
    ] {
        let Some(path) = anim_testkit::asset(file) else { return };
        let skeleton = anim_import::load_source(&[File::open(path).unwrap()]).unwrap().skeleton;
        assert!(Humanoid::detect(&skeleton).is_err());
        let found: Vec<_> = Limb::find_legs(&skeleton, &[])
            .iter()
            .map(|leg| &*skeleton.joint(leg.end).name)
            .collect();
        assert_eq!(found.join(" "), feet);
    }
}
