//! Parameters, their smoothing, and expressions over them.

use std::f64::consts::PI;

use anim_runtime::core::glam::Vec3;
use serde_json::{Value, json};

use crate::actor::*;

/// The body's x is the expression's value.
fn showing(expression: &str, parameters: Value) -> Value {
    json!({"version": 2, "parameters": parameters, "nodes": {
        "root": {"type": "additive", "base": "rest", "additive": "one", "weight": expression},
        "rest": {"type": "rest"}, "one": clip("one"),
    }})
}

fn parameters() -> Value {
    json!({"a": 2, "b": -3, "on": true, "n": {"type": "int", "default": 7}, "move speed": 4,
        "v": {"type": "vector", "default": [3, 4, 12]}})
}

#[test]
fn expressions_follow_arithmetic() {
    let rig = rig([still("one", 1.0)]);
    for (expression, value) in [
        ("a + b * 2", -4.0),
        ("(a + b) * 2", -2.0),
        ("12 / a / 3 - a - 1", -1.0),
        ("-a * -b", -6.0),
        ("b % n", 4.0),
        ("a / 0 + sqrt(b)", 0.0),
        ("a > 1 && b > 1 || on", 1.0),
        ("!on == false", 1.0),
        ("a <= 1 ? 10 : b != -3 ? 20 : 30", 30.0),
        ("clamp(n, a, 5) + min(a, b) + max(a, b) + abs(b) + floor(-0.5)", 6.0),
        ("lerp(a, 10, .25) + smoothstep(0, 8, a)", 4.0 + 0.156_25),
        ("sin(pi / 2) + cos(0) + atan2(a, 0)", 2.0 + PI / 2.0),
        ("length(v) + v.y + 1e1", 27.0),
        ("move speed", 4.0),
    ] {
        let found = Actor::on(&rig, &showing(expression, parameters())).step(0.0).x();
        assert!((f64::from(found) - value).abs() < 1e-5, "{expression} gave {found}");
    }
}

#[test]
fn a_bad_expression_is_refused_with_its_place_and_cause() {
    let (rig, deep) = (rig([still("one", 1.0)]), "(".repeat(2000));
    for (expression, cause) in [
        ("a +", "expected"),
        ("(a", ")"),
        ("a b", "operator"),
        ("onn", "\"on\""),
        ("clmp(a, 0, 1)", "clamp"),
        ("min(a)", "2"),
        ("v + 1", "vector"),
        ("state_time", "state_time"),
        (&deep, "limit"),
    ] {
        let message = compile(&rig, &showing(expression, parameters())).unwrap_err().to_string();
        assert!(
            message.starts_with("$.nodes.root.weight: ") && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_smoothed_parameter_starts_at_its_value_and_then_halves_the_gap_in_each_half_life() {
    for parts in [1, 6] {
        let mut actor =
            Actor::new([still("one", 1.0)], showing("p", json!({"p": {"half_life": 0.3}})));
        near(actor.set("p", 4.0).step(0.1).x(), 4.0);
        near(actor.set("p", 12.0).steps(parts, 0.6 / parts as f64).x(), 10.0);
    }
}

#[test]
fn a_smoothed_rotation_takes_the_short_way() {
    let graph = json!({"version": 2, "parameters": {"q": {"type": "rotation", "half_life": 0.1}}, "nodes": {
        "root": {"type": "rotate", "input": "rest", "joint": "body", "rotation": "q"}, "rest": {"type": "rest"}}});
    let mut actor = Actor::new([], graph);
    let target = (turn(Vec3::Y, 80.0) * -3.0).to_array().map(f64::from);
    near_turn(
        actor.step(0.1).set_all("q", &target).step(0.1).pose().rotation(BODY),
        turn(Vec3::Y, 40.0),
    );
}

#[test]
fn a_value_of_the_wrong_kind_is_refused_and_changes_nothing() {
    let mut actor = Actor::new([still("one", 1.0)], showing("a + n + v.x", parameters()));
    for (name, value) in [
        ("a", &[f64::NAN][..]),
        ("a", &[1.0, 2.0]),
        ("n", &[0.5]),
        ("v", &[1.0, f64::INFINITY, 0.0]),
    ] {
        let parameter = actor.graph().find_parameter(name).unwrap();
        let message = actor.crowd.set(actor.id, parameter, value).unwrap_err().to_string();
        assert!(message.contains(&format!("parameter {name:?}")), "{message}");
    }
    near(actor.step(0.0).x(), 12.0);
    actor.set("a", 100.0);
    actor.crowd.reset_parameters(actor.id).unwrap();
    near(actor.step(0.0).x(), 12.0);
}
