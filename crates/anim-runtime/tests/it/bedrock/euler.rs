//! Sums of Euler angles and version 1's units, against values worked out by hand.

use anim_runtime::core::PoseDelta;
use anim_runtime::core::glam::Vec3;

use super::*;

fn sum(version: u32, weight: f64) -> Value {
    let root = json!({"type": "additive", "base": "base", "additive": "layer", "weight": weight});
    json!({"version": version, "nodes": {"base": play("base"), "layer": play("layer"), "root": root}})
}

#[test]
fn a_layer_adds_its_distance_from_the_bind_pose() {
    let arm = |degrees: f64, scale: f64| json!({"bones": {"arm": {"rotation": [0, 0, degrees], "scale": scale, "position": [scale, 0, 0]}}});
    // With the bind's 10 degrees, the base is at 30 and the layer at 50.
    let clips = json!({"base": arm(20.0, 2.0), "layer": arm(40.0, 3.0)});
    for (weight, degrees, scale, pixels) in
        [(0.5, 50.0, 4.0, 3.5), (2.0, 110.0, 10.0, 8.0), (-1.0, -10.0, -2.0, -1.0)]
    {
        let pose = Doll::new(&clips, &sum(1, weight)).update(0.1);
        assert_turn(&pose, ARM, [0.0, 0.0, degrees]);
        assert!(pose.scale(ARM).abs_diff_eq(Vec3::splat(scale), 1e-5));
        assert!(pose.translation(ARM).abs_diff_eq(Vec3::NEG_X * pixels / 16.0, 1e-6));
    }
}

#[test]
fn angles_add_axis_by_axis_unless_the_node_asks_for_a_product() {
    let clips = json!({"base": turned(json!([90, 0, 0])), "layer": turned(json!([0, 90, 0]))});
    for version in [1, 2] {
        assert_turn(&Doll::new(&clips, &sum(version, 1.0)).update(0.1), BODY, [90.0, 90.0, 0.0]);
    }
    let mut graph = sum(2, 1.0);
    graph["nodes"]["root"]["rotations"] = "quaternion".into();
    let found = Doll::new(&clips, &graph).update(0.1).rotation(BODY);
    let product = turn([90.0, 0.0, 0.0]) * turn([0.0, 90.0, 0.0]);
    assert!(rotation::angle_between(found, product) < 1e-3);
}

#[test]
fn half_of_270_degrees_is_135_until_a_version_1_blend_space_wraps_it() {
    let clips = json!({"base": {}, "layer": turned(json!([0, 0, 270]))});
    let space =
        json!({"type": "blend1d", "parameter": "p", "entries": [{"position": 0, "node": "raw"}]});
    let copy = json!({"type": "blend", "base": "base", "input": "raw", "weightParameter": "p"});
    for (version, layer, degrees) in
        [(1, &play("layer"), 135.0), (1, &copy, 135.0), (1, &space, -45.0), (2, &space, 135.0)]
    {
        let mut graph = sum(version, 0.5);
        graph["parameters"] = json!({"p": 1});
        (graph["nodes"]["raw"], graph["nodes"]["layer"]) = (play("layer"), layer.clone());
        assert_turn(&Doll::new(&clips, &graph).update(0.1), BODY, [0.0, 0.0, degrees]);
    }
}

#[test]
fn two_turns_of_keys_count_as_two_under_a_sum() {
    let spin = turned(json!({"0": [0, 0, 0], "1": [0, 0, 720]}));
    let mut doll = Doll::new(&json!({"base": {}, "layer": spin}), &sum(1, 0.1));
    assert_turn(&doll.update(0.75), BODY, [0.0, 0.0, 54.0]);
}

#[test]
fn a_blend_of_angles_is_an_nlerp() {
    let clips = json!({"base": {}, "layer": turned(json!([0, -90, 0]))});
    let mut graph = sum(1, 0.25);
    graph["nodes"]["root"] =
        json!({"type": "blend", "base": "base", "input": "layer", "weight": 0.25});
    assert_turn(&Doll::new(&clips, &graph).update(0.1), BODY, [0.0, -21.598, 0.0]);
}

#[test]
fn version_1_velocities_are_in_pixels_with_the_sign_of_the_file() {
    let to = json!({"bones": {"body": {"position": [10, 0, 0], "rotation": [0, -90, 0]}}});
    let root = json!({"type": "hermite", "from": "from", "to": "to", "fromVelocity": "v", "duration": 0.25, "phase": 0.25});
    let input = json!({"type": "velocity_input", "input": "v"});
    let nodes = json!({"from": play("from"), "to": play("to"), "v": input, "root": root});
    for (version, speed) in [(1, 8.0), (2, -0.5)] {
        let graph = json!({"version": version, "nodes": nodes});
        let mut doll = Doll::new(&json!({"from": {}, "to": to}), &graph);
        assert_turn(&doll.update(0.1), BODY, [0.0, -13.2091, 0.0]);

        let mut velocity = PoseDelta::zero(doll.crowd.graph().skeleton());
        velocity.set_joint(BODY, Vec3::X * speed, Vec3::Y * 1.5, Vec3::ZERO);
        let input = doll.crowd.graph().find_velocity("v").unwrap();
        doll.crowd.set_velocity(doll.id, input, Some(&velocity)).unwrap();
        let pose = doll.update(0.1);
        assert_turn(&pose, BODY, [0.0, -16.3230, 0.0]);
        assert!(pose.translation(BODY).abs_diff_eq(Vec3::NEG_X * 1.84375 / 16.0, 1e-6));
    }
}

#[test]
fn anim_time_is_the_nodes_time_whatever_the_file_says_of_looping() {
    // The query keeps the clips live, so that frames and their tolerance play no part.
    let clock = turned(json!([0, 0, "q.anim_time * 10 + q.nudge"]));
    let mut clips = json!({"endless": clock, "short": clock});
    (clips["short"]["animation_length"], clips["short"]["loop"]) = (2.into(), false.into());
    for (clip, fields, seconds, time) in [
        ("short", json!({"time": "phase", "speed": 2, "offset": 0.25}), 1.3, 1.7),
        ("short", json!({"speed": -1}), 0.25, 1.75),
        ("short", json!({"time": "absolute"}), 3.0, 2.0),
        ("endless", json!({}), 7.0, 7.0),
        ("endless", json!({"duration": 3}), 7.0, 1.0),
        ("endless", json!({"time": "phase", "duration": 4}), 1.25, 1.0),
    ] {
        let mut root = fields;
        (root["type"], root["animation"]) = ("animation".into(), clip.into());
        let pose = Doll::new(&clips, &json!({"nodes": {"root": root}})).update(seconds);
        assert_turn(&pose, BODY, [0.0, 0.0, time * 10.0]);
    }
}

#[test]
fn a_model_file_may_carry_its_graph() {
    let mut model = model();
    model["kltyton_bedrock_runtime"] = json!({"model_mode": "mesh", "graph": sum(1, 0.5)});
    let clips = json!({"base": turned(json!([0, 0, 10])), "layer": turned(json!([0, 0, 60]))});
    let mut doll = Doll::of(&compile(&rig(&model, &clips), &model));
    assert_turn(&doll.update(0.1), BODY, [0.0, 0.0, 40.0]);

    let error = GraphDef::from_json(super::model().to_string()).unwrap_err();
    assert!(error.message().contains("kltyton_bedrock_runtime.graph"), "{error}");
}

#[test]
fn a_layer_reads_its_base_as_this_and_can_cancel_its_turns() {
    let base = json!({"bones": {"body": {"rotation": [0, 0, 25], "position": [3, 0, 0]}}});
    let body = json!({"rotation": [0, 0, "70 - this"], "position": ["8 - this", 0, 0]});
    let arm = json!({"rotation": [0, 0, 5], "relative_to": {"rotation": "entity"}});
    let clips = json!({"base": base, "layer": {"bones": {"body": body, "arm": arm}}});
    let pose = Doll::new(&clips, &sum(2, 1.0)).update(0.1);
    assert_turn(&pose, BODY, [0.0, 0.0, 70.0]);
    assert_turn(&pose, ARM, [0.0, 0.0, 15.0 - 70.0]);
    assert!(pose.translation(BODY).abs_diff_eq(Vec3::NEG_X * 0.5, 1e-6));
}

#[test]
fn any_rig_may_ask_for_a_sum_of_angles() {
    let rig = Arc::new(anim_import::mannequin());
    let still = json!({"type": "animation", "animation": "wave", "speed": 0, "offset": 0.5});
    let root =
        json!({"type": "additive", "base": "rest", "additive": "wave", "rotations": "euler"});
    let nodes = json!({"rest": {"type": "rest"}, "wave": still, "root": root});
    let found = Doll::of(&compile(&rig, &json!({"version": 2, "nodes": nodes}))).update(0.1);
    let mut wave = BonePose::rest(rig.skeleton());
    wave.sample(rig.clip(rig.find_clip("wave").unwrap()).unwrap(), 0.5).unwrap();
    for joint in rig.skeleton().joint_ids() {
        assert!(rotation::angle_between(found.rotation(joint), wave.rotation(joint)) < 1e-3);
    }
}
