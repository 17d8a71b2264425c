//! Enums, `select` and `random`.

use serde_json::{Value, json};

use crate::actor::*;

fn choosing(root: Value) -> Actor {
    let weapon =
        json!({"type": "enum", "values": ["none", "sword", "long bow"], "default": "sword"});
    let nodes = json!({"root": root, "a": clip("a"), "b": clip("b"), "c": clip("c"), "p": clip("p"), "q": clip("q")});
    let clips = [still("a", 1.0), still("b", 2.0), still("c", 3.0), ramp("p", 0.5), ramp("q", 0.5)];
    Actor::new(
        clips,
        json!({"version": 3, "parameters": {"weapon": weapon, "n": 0}, "nodes": nodes}),
    )
}

#[test]
fn a_select_fades_to_the_case_of_an_enum() {
    let cases = json!({"sword": "a", "long bow": "b"});
    let mut actor = choosing(
        json!({"type": "select", "parameter": "weapon", "cases": cases, "default": "c", "duration": 1, "easing": "linear"}),
    );
    let (graph, weapon) = (actor.graph(), actor.graph().find_parameter("weapon").unwrap());
    near(actor.step(0.1).x(), 1.0);
    near(
        actor.set("weapon", graph.find_choice(weapon, "long bow").unwrap().into()).step(0.25).x(),
        1.25,
    );
    near(actor.step(1.0).set("weapon", 0.0).step(1.0).x(), 3.0);
    assert!(actor.crowd.set(actor.id, weapon, &[3.0]).is_err());
}

#[test]
fn a_select_on_a_number_stays_where_it_has_no_case() {
    let mut actor = choosing(
        json!({"type": "select", "parameter": "n * 2", "cases": {"-1": "a", "3": "b"}, "duration": 0}),
    );
    for (n, x) in [(1.7, 2.0), (9.0, 2.0), (-0.2, 1.0)] {
        near(actor.set("n", n).step(0.1).x(), x);
    }
}

#[test]
fn an_expression_compares_an_enum_with_a_name_in_either_order() {
    for (weight, x) in [
        ("weapon == 'sword'", 2.0),
        ("'none' != weapon && weapon != \"long bow\"", 2.0),
        ("weapon == none", 1.0),
        ("weapon == 1", 2.0),
    ] {
        near(
            choosing(json!({"type": "blend", "base": "a", "input": "b", "weight": weight}))
                .step(0.1)
                .x(),
            x,
        );
    }
}

#[test]
fn a_stored_enum_keeps_its_value_when_the_list_changes() {
    let mut actor = choosing(clip("a"));
    actor.set("weapon", 2.0).step(0.1);
    let edited = json!({"version": 3, "parameters": {"weapon": {"type": "enum", "values": ["long bow", "axe"], "default": "axe"}}, "nodes": {"root": clip("a")}});
    actor.crowd.set_graph(&compile(actor.graph().rig(), &edited).unwrap()).unwrap();
    assert_eq!(
        actor.crowd.parameter(actor.id, actor.graph().find_parameter("weapon").unwrap()).unwrap(),
        [0.0]
    );
}

#[test]
fn random_choices_follow_their_weights_and_the_seed() {
    let first = |seed: u32| {
        let mut actor = choosing(json!({"type": "random", "choices": {"a": 3, "b": 1, "c": "n"}}));
        actor.crowd.set_seed(actor.id, seed).unwrap();
        actor.step(0.1).state()
    };
    let all: Vec<_> = (0..200).map(first).collect();
    let count = |name: &str| all.iter().filter(|state| *state == name).count();
    // Three standard deviations are 18.
    assert!((132..=168).contains(&count("a")) && count("c") == 0, "{}", count("a"));
    assert_eq!(all[..20], (0..20).map(first).collect::<Vec<_>>());
}

#[test]
fn a_random_node_chooses_again_after_each_loop() {
    let mut actor =
        choosing(json!({"type": "random", "choices": ["p", "q"], "repeat": false, "duration": 0}));
    let states: Vec<_> = (0..6).map(|_| actor.steps(4, 0.125).state()).collect();
    assert!(states.windows(2).all(|pair| pair[0] != pair[1]), "{states:?}");
}
