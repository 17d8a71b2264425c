//! The humanoid map and spring bones of VRM files.

use anim_core::glam::Vec3;
use anim_core::{ConstraintKind, HumanBone, JointId, Rig};
use anim_testkit::asset;
use serde_json::{Value, json};

use crate::gltf_file::Gltf;
use crate::posing::assert_near;

/// A head with a strand of hair that is in no skin.
fn avatar(extensions: Value) -> Rig {
    let mut file = Gltf::new(json!([
        {"name": "body", "children": [1]},
        {"name": "skull", "translation": [0, 1, 0], "children": [2]},
        {"name": "hair", "translation": [0, 0, 0.1], "children": [3]},
        {"name": "end", "translation": [0, -0.2, 0]},
    ]));
    file.json["skins"] = json!([{"joints": [0, 1]}]);
    file.json["extensions"] = extensions;
    file.load().unwrap()
}

fn joint(rig: &Rig, name: &str) -> JointId {
    rig.skeleton().find_joint(name).unwrap()
}

#[test]
fn version_0_swings_whole_subtrees_and_has_z_reversed() {
    let rig = avatar(json!({"VRM": {
        "humanoid": {"humanBones": [{"bone": "head", "node": 1}, {"bone": "jaw", "node": 2}]},
        "secondaryAnimation": {
            "colliderGroups": [
                {"node": -1, "colliders": [{"radius": 1}]},
                {"node": 1, "colliders": [{"radius": 0.25, "offset": {"x": 1, "y": 2, "z": 3}}]},
            ],
            "boneGroups": [{
                "bones": [2, 3], "center": -1, "colliderGroups": [0, 1], "stiffiness": 2.5,
                "dragForce": 0.25, "gravityPower": 2, "gravityDir": {"x": 0, "y": 0, "z": 1},
            }],
        },
    }}));
    assert_eq!(rig.humanoid_overrides(), [(HumanBone::Head, joint(&rig, "skull"))]);
    let ([hair, end], [sphere]) = (&rig.springs().joints[..], &rig.springs().colliders[..]) else {
        panic!("{:?}", rig.springs())
    };
    assert_eq!(
        (hair.stiffness, hair.drag, hair.center, &hair.colliders[..]),
        (2.5, 0.25, None, &[0][..])
    );
    assert_near(hair.gravity, [0.0, 0.0, -2.0]);
    assert_near(hair.tail, [0.0, -0.2, 0.0]);
    assert_near(end.tail, [0.0, -0.07, 0.0]);
    assert_eq!((sphere.ends, sphere.radius), ([Vec3::new(1.0, 2.0, -3.0); 2], 0.25));
}

#[test]
fn version_1_swings_all_but_the_last_joint_of_a_chain() {
    let capsule = json!({"capsule": {"offset": [0, 0, 1], "tail": [0, 2, 1], "radius": 0.5}});
    let rig = avatar(json!({
        "VRMC_vrm": {"humanoid": {"humanBones": {"hips": {"node": 0}}}},
        "VRMC_springBone": {
            "colliders": [{"node": 0, "shape": {"sphere": {"radius": 1}}}, {"node": 1, "shape": capsule}],
            "colliderGroups": [{"colliders": [1]}],
            "springs": [{
                "joints": [{"node": 1, "gravityPower": 3, "hitRadius": 0.125}, {"node": 3}],
                "colliderGroups": [0, 0], "center": 0,
            }],
        },
    }));
    assert_eq!(rig.humanoid_overrides(), [(HumanBone::Hips, joint(&rig, "body"))]);
    let [spring] = &rig.springs().joints[..] else { panic!("{:?}", rig.springs()) };
    assert_eq!((spring.joint, spring.center), (joint(&rig, "skull"), Some(joint(&rig, "body"))));
    assert_eq!((spring.stiffness, spring.radius, &spring.colliders[..]), (1.0, 0.125, &[1][..]));
    assert_near(spring.tail, [0.0, -0.2, 0.1]);
    assert_near(spring.gravity, [0.0, -3.0, 0.0]);
    assert_eq!(rig.springs().colliders[1].ends, [Vec3::Z, Vec3::new(0.0, 2.0, 1.0)]);
}

#[test]
fn broken_springs_are_a_warning() {
    let rig =
        avatar(json!({"VRMC_springBone": {"springs": [{"joints": [{"node": 2}, {"node": 99}]}]}}));
    assert!(rig.springs().joints.is_empty() && rig.warnings()[0].contains("node 99"));
}

#[anim_testkit::corpus_test]
fn real_files_give_their_maps_and_springs() {
    let Some(path) = asset("other/Godette_vrm_v4.vrm") else { return };
    let rig = anim_import::load(&[path]).unwrap();
    let node = |rig: &Rig, joint: JointId| rig.skeleton().joint(joint).node.unwrap();
    let body = rig.humanoid().unwrap();
    assert_eq!([body.hips, body.head, body.legs[0].end].map(|joint| node(&rig, joint)), [1, 5, 62]);
    let springs = &rig.springs().joints;
    for (root, stiffness) in [(22, 2.5), (58, 2.0), (10, 4.0)] {
        assert!(springs.iter().any(|s| node(&rig, s.joint) == root && s.stiffness == stiffness));
    }
    let rig = anim_import::load(&[asset("other/three-vrm-test.vrma").unwrap()]).unwrap();
    assert_eq!(node(&rig, rig.humanoid().unwrap().arms[1].upper), 25);
}

#[test]
fn a_broken_part_of_the_springs_costs_only_itself() {
    let ball =
        |node: Value, radius: f32| json!({"node": node, "shape": {"sphere": {"radius": radius}}});
    let rig = avatar(json!({"VRMC_springBone": {
        "colliders": [
            ball(json!(-1), 1.0), ball(Value::Null, 1.0), ball(json!(0), -1.0), {"node": 0},
            ball(json!(1), 0.25),
        ],
        "colliderGroups": [{"colliders": [0, 1, 2, 3, 4, 5]}],
        "springs": [
            {"joints": [{"node": 1, "stiffness": -1}, {"node": 2}]},
            {"joints": [{"node": 2}, {}, {"node": 3}], "colliderGroups": [0, 1], "center": 99},
        ],
    }}));
    let ([hair], [sphere]) = (&rig.springs().joints[..], &rig.springs().colliders[..]) else {
        panic!("{:?}", rig.springs())
    };
    assert_eq!(
        (hair.joint, &hair.colliders[..], sphere.radius),
        (joint(&rig, "hair"), &[0][..], 0.25)
    );
    assert_near(hair.tail, [0.0, -0.2, 0.0]);
    let places = [
        "colliders[0]",
        "colliders[1]",
        "colliders[2]",
        "colliders[3]",
        "collider 5",
        "springs[0].joints[0]",
        "collider group 1",
        "springs[1].center",
        "springs[1].joints[1]",
    ];
    assert_eq!(rig.warnings().len(), places.len());
    for (warning, place) in rig.warnings().iter().zip(places) {
        assert!(warning.contains(place), "{warning} lacks {place}");
    }
}

#[test]
fn what_is_not_read_of_a_vrm_is_a_warning() {
    let mut file = Gltf::new(json!([{"name": "body"}]));
    file.json["extensionsUsed"] = json!([
        "VRMC_vrm",
        "VRMC_materials_mtoon",
        "VRMC_node_constraint",
        "VRMC_springBone_limit"
    ]);
    file.json["extensions"] = json!({"VRMC_vrm": {
        "expressions": {"preset": {"happy": {"materialColorBinds": [{}]}}}, "lookAt": {"type": "bone"},
    }});
    let warnings = file.load().unwrap().warnings().to_vec();
    let parts = ["VRMC_springBone_limit", "changes to materials"];
    assert_eq!(warnings.len(), parts.len(), "{warnings:?}");
    assert!(warnings.iter().zip(parts).all(|(warning, part)| warning.contains(part)));
}

#[test]
fn node_constraints_and_the_look_at_are_read_and_a_broken_one_is_skipped() {
    let node = |name: &str, constraint: Value| json!({"name": name, "extensions": {"VRMC_node_constraint": {"constraint": constraint}}});
    let mut file = Gltf::new(json!([
        {"name": "head", "children": [1, 2, 3, 4, 5]},
        {"name": "eye"},
        node("roll", json!({"roll": {"source": 1, "rollAxis": "Y", "weight": 0.5}})),
        node("aim", json!({"aim": {"source": 1, "aimAxis": "NegativeX"}})),
        node("copy", json!({"rotation": {"source": 2}})),
        node("lost", json!({"rotation": {"source": 99}})),
    ]));
    file.json["skins"] = json!([{"joints": [0]}]);
    file.json["extensions"] = json!({"VRMC_vrm": {
        "humanoid": {"humanBones": {"head": {"node": 0}, "leftEye": {"node": 1}}},
        "lookAt": {"type": "bone", "rangeMapVerticalUp": {"inputMaxValue": 45, "outputScale": 18}},
    }});
    let rig = file.load().unwrap();
    let found = rig.constraints().joints.iter().map(|it| (it.joint, it.source, it.kind, it.weight));
    let expected = [
        ("roll", "eye", ConstraintKind::Twist(Vec3::Y), 0.5),
        ("aim", "eye", ConstraintKind::Aim(Vec3::NEG_X), 1.0),
        ("copy", "roll", ConstraintKind::Copy, 1.0),
    ];
    assert!(found.eq(expected.map(|(own, source, kind, weight)| (
        joint(&rig, own),
        joint(&rig, source),
        kind,
        weight
    ))));
    assert!(rig.warnings().iter().any(|warning| warning.contains("nodes[5] was skipped")));
    let gaze = rig.constraints().gaze.unwrap();
    assert_eq!(gaze.eyes, [Some(joint(&rig, "eye")), None]);
    assert_eq!(gaze.ranges[3], [45_f32.to_radians(), 18_f32.to_radians()]);
}

#[anim_testkit::corpus_test]
fn expressions_of_version_0_get_the_names_of_1_and_a_vrma_s_become_curves() {
    let rig = anim_import::load(&[asset("other/Godette_vrm_v4.vrm").unwrap()]).unwrap();
    let set = rig.constraints();
    let morphs = |name| &set.expressions[set.find_expression(name).unwrap()].morphs;
    assert!(morphs("aa").len() == 1 && morphs("blink").len() == 2 && morphs("aa")[0].1 == 1.0);
    assert!(set.gaze.unwrap().eyes == [None; 2] && set.find_expression("lookLeft").is_ok());
    let gestures = anim_import::load(&[asset("other/three-vrm-test.vrma").unwrap()]).unwrap();
    assert_eq!(gestures.clips()[0].annotations().curves[0].name, "happy");
}

#[test]
fn both_versions_name_the_same_joints_of_a_thumb() {
    let old = [("leftThumbProximal", 1), ("leftThumbIntermediate", 2), ("leftThumbDistal", 3)];
    let old = old.map(|(bone, node)| json!({"bone": bone, "node": node}));
    let new = json!({
        "leftThumbMetacarpal": {"node": 1}, "leftThumbProximal": {"node": 2}, "leftThumbDistal": {"node": 3},
    });
    for extensions in [
        json!({"VRM": {"humanoid": {"humanBones": old}}}),
        json!({"VRMC_vrm": {"humanoid": {"humanBones": new}}}),
    ] {
        let rig = avatar(extensions);
        let roles = [
            HumanBone::LeftThumbMetacarpal,
            HumanBone::LeftThumbProximal,
            HumanBone::LeftThumbDistal,
        ];
        let joints = ["skull", "hair", "end"].map(|name| joint(&rig, name));
        assert!(rig.humanoid_overrides().iter().copied().eq(roles.into_iter().zip(joints)));
    }
}

/// The mannequin's joints at another size, under names that say nothing, with a humanoid map.
fn mapped_body(extension: &str, size: f32) -> Gltf {
    let source = anim_import::mannequin_source();
    let (skeleton, body) = (&source.skeleton, source.body().unwrap());
    let node = |id: JointId| {
        let children: Vec<_> = skeleton.children(id).map(JointId::index).collect();
        let place = (skeleton.joint(id).rest.translation * size).to_array();
        json!({"name": format!("n{}", id.0), "translation": place, "children": children})
    };
    let mut file = Gltf::new(skeleton.joint_ids().map(node).collect());
    let role = |bone: &HumanBone| (bone.name(), json!({"node": body.joint(*bone).unwrap().0}));
    let roles: Value = HumanBone::ALL.iter().map(role).collect();
    file.json["extensions"] = json!({extension: {"humanoid": {"humanBones": roles}}});
    file
}

#[test]
fn an_animation_with_the_models_node_names_goes_by_role_and_rest_pose() {
    let mut step = mapped_body("VRMC_vrm_animation", 1.0);
    step.linear(1, "translation", &[(0.0, [0.0, 0.98, 0.0]), (1.0, [0.0, 0.98, 1.0])]);
    let files = [mapped_body("VRMC_vrm", 0.7).glb("child.vrm"), step.glb("step.vrma")];
    let rig = anim_import::load_files(&files).unwrap();
    crate::posing::assert_at(&rig, "step", 1.0, "n1", [0.0, 0.98 * 0.7, 0.7]);
}
