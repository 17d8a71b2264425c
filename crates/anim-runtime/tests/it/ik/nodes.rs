use anim_runtime::core::Simd;
use anim_runtime::core::glam::Quat;
use serde_json::json;

use super::*;

const CUP: Vec3 = Vec3::new(0.35, 1.3, 0.3);

/// `node` over the rest pose, with the parameters `at` and `weight`.
fn over_rest(mut node: Json) -> Json {
    (node["input"], node["target"], node["weight"]) = ("rest".into(), "at".into(), "weight".into());
    json!({
        "parameters": {"at": {"type": "vector", "default": CUP.to_array()}, "weight": 1},
        "nodes": {"rest": {"type": "rest"}, "root": node},
    })
}

fn hand(crowd: &Crowd, id: CharacterId) -> Vec3 {
    matrix(crowd, id, "hand.L").translation
}

#[test]
fn limb_and_chain_reach_a_target_in_character_space_and_far_out_in_the_world() {
    let position = DVec3::new(1e7, 5.0, -3e6);
    let placement = Placement {
        position,
        rotation: Quat::from_rotation_y(std::f32::consts::FRAC_PI_2),
        scale: 2.0,
    };
    // A quarter turn takes +Z to +X, and +X to -Z.
    let global = position + DVec3::new(0.6, 2.6, -0.7);
    for mut node in [
        json!({"type": "two_bone_ik", "limb": "left_arm"}),
        json!({"type": "two_bone_ik", "joints": ["upper_arm.L", "forearm.L", "hand.L"]}),
        json!({"type": "reach", "limb": "left_arm", "weight_half_life": 0}),
        json!({"type": "chain_ik", "root": "shoulder.L", "tip": "hand.L"}),
    ] {
        for (space, at) in [("character", CUP.as_dvec3()), ("global", global)] {
            node["space"] = space.into();
            let (mut crowd, id) = alone(over_rest(node.clone()));
            crowd.set_placement(id, placement).unwrap();
            set(&mut crowd, id, "at", &at.to_array());
            run(&mut crowd, 1);
            assert_near(hand(&crowd, id), CUP, 1e-3);
            assert!(crowd.activity(id).unwrap().targets[0].distance(global) < 1e-5);
        }
    }
}

#[test]
fn elbow_turns_to_the_pole_and_the_hand_to_its_rotation() {
    for side in [-1.0, 1.0] {
        let turn = Quat::from_rotation_z(0.7);
        let node = json!({"type": "two_bone_ik", "limb": "left_arm", "pole": [0.3, 1.3 + 5.0 * side, 0.1], "rotation": turn.to_array()});
        let (mut crowd, id) = alone(over_rest(node));
        run(&mut crowd, 1);
        let [shoulder, elbow] =
            ["upper_arm.L", "forearm.L"].map(|name| matrix(&crowd, id, name).translation);
        assert!((elbow - shoulder.midpoint(CUP)).y * side > 0.1);
        assert_near(matrix(&crowd, id, "hand.L").matrix3.x_axis, turn * Vec3::X, 1e-4);
        let owned = crowd.ownership(id).unwrap().joints;
        assert_eq!(owned.iter().filter(|channels| channels.rotation()).count(), 3);
    }
}

#[test]
fn gaze_points_at_its_target_and_stops_at_its_limit() {
    let at = Vec3::new(3.0, 1.7, 3.0);
    let (mut crowd, id) = alone(over_rest(json!({"type": "look_at"})));
    set(&mut crowd, id, "at", &at.as_dvec3().to_array());
    run(&mut crowd, 1);
    let head = matrix(&crowd, id, "head");
    assert_near(head.matrix3.z_axis, (at - head.translation).normalize(), 1e-4);

    let node = json!({"type": "look_at", "joints": ["neck", "head"], "shares": [1, 3], "max_yaw": 0.4, "max_pitch": 0});
    let (mut crowd, id) = alone(over_rest(node));
    set(&mut crowd, id, "at", &at.as_dvec3().to_array());
    run(&mut crowd, 1);
    for (name, yaw) in [("neck", 0.1), ("head", 0.4)] {
        assert_near(
            matrix(&crowd, id, name).matrix3.z_axis,
            Quat::from_rotation_y(yaw) * Vec3::Z,
            2e-3,
        );
    }
}

#[test]
fn reach_eases_its_target_and_holds_it_while_it_fades() {
    let (mut crowd, id) =
        alone(over_rest(json!({"type": "reach", "limb": "left_arm", "target_half_life": 0.1})));
    let at_rest = hand(&crowd, id);
    run(&mut crowd, 15);
    let (mut half, other) = alone(over_rest(json!({"type": "two_bone_ik", "limb": "left_arm"})));
    set(&mut half, other, "weight", &[0.5]);
    assert_near(hand(&crowd, id), hand(&half, other), 1e-4);

    run(&mut crowd, 150);
    set(&mut crowd, id, "at", &[0.35, 1.5, 0.3]);
    run(&mut crowd, 6);
    assert_near(hand(&crowd, id), CUP + Vec3::Y * 0.1, 1e-4);
    crowd.set_graph(&Arc::clone(half.graph())).unwrap();
    assert_near(hand(&crowd, id), CUP + Vec3::Y * 0.2, 1e-4);

    let (mut crowd, id) = alone(over_rest(json!({"type": "reach", "limb": "left_arm"})));
    run(&mut crowd, 165);
    set(&mut crowd, id, "at", &[9.0, 9.0, 9.0]);
    set(&mut crowd, id, "weight", &[0.0]);
    run(&mut crowd, 15);
    assert_near(hand(&crowd, id), hand(&half, other), 1e-4);
    run(&mut crowd, 150);
    assert_eq!(hand(&crowd, id), at_rest);
}

#[test]
fn solves_in_lanes_give_the_bits_of_solves_alone_whoever_takes_part() {
    let graph = compile(json!({
        "parameters": {"at": {"type": "vector"}, "a": 1, "b": 1, "c": 1},
        "nodes": {
            "walk": {"type": "clip", "clip": "walk"},
            "tail": {"type": "chain_ik", "input": "walk", "target": "at", "root": "spine", "tip": "neck", "weight": "c"},
            "look": {"type": "look_at", "input": "tail", "target": "at", "weight": "a"},
            "arm": {"type": "two_bone_ik", "input": "look", "target": "at", "limb": "right_arm", "weight": "b", "pole": [0, 0, -1]},
            "root": {"type": "reach", "input": "arm", "target": "at", "limb": "left_leg", "weight": "c"},
        },
    }))
    .unwrap();
    let bits = |simd: Simd| {
        let (mut crowd, ids) = crowd_of(&graph, 29, CrowdOptions::default().simd(simd));
        let mut rng = fastrand::Rng::with_seed(5);
        let frame = |_| {
            for &id in &ids {
                let size = [0.0, 1.0, 1.0, 1.0, 1e300][rng.usize(..5)];
                set(&mut crowd, id, "at", &[(); 3].map(|()| size * (2.0 * rng.f64() - 0.5)));
                for name in ["a", "b", "c"] {
                    set(&mut crowd, id, name, &[[0.0, 0.4, 1.0][rng.usize(..3)]]);
                }
            }
            // `update` compares each with its pose as it is solved alone.
            update(&mut crowd)
        };
        (0..20).flat_map(frame).flatten().collect::<Vec<_>>()
    };
    let fastest = bits(Simd::auto());
    assert!(
        fastest == bits(Simd::baseline()) && fastest.iter().all(|&x| f32::from_bits(x).is_finite())
    );
}

#[test]
fn bad_fields_are_named_with_their_path() {
    for (node, words) in [
        (json!({"type": "two_bone_ik"}), "$.nodes.root: it needs either `limb` or `joints`"),
        (
            json!({"type": "reach", "joints": ["upper_arm.L", "forarm.L", "hand.L"]}),
            "root.joints[1]: no joint \"forarm.L\"",
        ),
        (
            json!({"type": "reach", "joints": ["head", "neck", "hand.L"]}),
            "root.joints: joint \"neck\" is not below",
        ),
        (json!({"type": "reach", "limb": "left_arm", "bend": [0, 0, 0]}), "root.bend: "),
        (json!({"type": "look_at", "space": "bone"}), "root.space: a target is in"),
        (
            json!({"type": "look_at", "max_yaw": 70}),
            "root.max_yaw: 70 is more than 3.14; it is in radians",
        ),
        (json!({"type": "look_at", "shares": [1]}), "root.shares: 1 shares for 0"),
        (
            json!({"type": "chain_ik", "root": "spine", "tip": "head", "limits": {"hips": {}}}),
            "root.limits.hips: the chain does not turn",
        ),
        (
            json!({"type": "chain_ik", "root": "spine", "tip": "head", "limits": {"neck": {"min": 0}}}),
            "root.limits.neck: give `swing`",
        ),
    ] {
        let message = compile(over_rest(node)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn full_body_node_reaches_targets_in_the_world_with_the_feet_planted() {
    let body = |targets: Json| {
        json!({"parameters": {"grip": 1.0}, "nodes": {"rest": {"type": "rest"},
            "root": {"type": "full_body_ik", "input": "rest", "space": "global", "targets": targets}}})
    };
    let (mut crowd, id) = alone(body(json!({
        "hand.L": {"target": [100.2, 0.3, 0.5], "weight": "grip"},
        "hand.R": {"target": [99.7, 0.6, 0.4], "weight": "grip"},
    })));
    put(&mut crowd, id, [100.0, 0.0, 0.0]);
    run(&mut crowd, 1);
    let at_rest = |name| RIG.skeleton().joint(joint(name)).rest_model.translation;
    let goals = [
        ("hand.L", Vec3::new(0.2, 0.3, 0.5)),
        ("hand.R", Vec3::new(-0.3, 0.6, 0.4)),
        ("toe.L", at_rest("toe.L")),
    ];
    goals
        .into_iter()
        .for_each(|(name, goal)| assert_near(matrix(&crowd, id, name).translation, goal, 1e-3));
    set(&mut crowd, id, "grip", &[0.0]);
    run(&mut crowd, 1);
    assert_near(matrix(&crowd, id, "hand.L").translation, at_rest("hand.L"), 1e-5);
    let message = compile(body(json!({"hnad.L": {"target": [0, 0, 0]}}))).unwrap_err().to_string();
    assert!(message.contains("targets.hnad.L"), "{message}");
}
