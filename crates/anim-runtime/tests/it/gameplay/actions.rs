//! Slots: their notices, sections and fades.

use anim_runtime::graph::ShotId;
use serde_json::{Value, json};

use super::with_spans;
use crate::actor::*;

fn fighter(slot: Value) -> Actor {
    let spans = [("hit", 0.25, 0.2), ("hold", 0.5, 0.25), ("last", 1.5, 0.0)];
    let clips = [
        still("base", 0.0),
        still("two", 2.0),
        with_spans(ramp("swing", 2.0), &spans),
        ramp("tap", 0.1),
    ];
    let mut root = json!({"type": "slot", "input": "base"});
    root.as_object_mut().unwrap().extend(slot.as_object().unwrap().clone());
    Actor::new(
        clips,
        json!({"version": 3, "nodes": {"root": root, "base": clip("base"), "two": clip("two")}}),
    )
}

#[test]
fn a_shot_blends_out_and_finishes_under_its_handle() {
    let mut actor = fighter(json!({}));
    assert_eq!(actor.shoot("swing", |shot| shot.fade_out = 0.35), ShotId(1));
    assert_eq!(actor.log(20, 0.125, Actor::notices), ["14 blending_out 1", "16 finished 1"]);
    assert_eq!(actor.shoot("swing", |_| ()), ShotId(2));
    assert_eq!(actor.log(1, 5.0, Actor::notices), ["1 blending_out 2", "1 finished 2"]);
}

#[test]
fn a_shot_that_is_replaced_stopped_or_despawned_is_interrupted_with_its_spans() {
    let ways: [fn(&mut Actor); 3] = [
        |actor| _ = actor.shoot("two", |shot| (shot.fade_in, shot.looping) = (0.0, true)),
        |actor| actor.crowd.stop(actor.id, actor.graph().find_slot("root").unwrap(), 0.0).unwrap(),
        |actor| actor.crowd.despawn(actor.id).unwrap(),
    ];
    for interrupt in ways {
        let mut actor = fighter(json!({}));
        actor.shoot("swing", |_| ());
        assert_eq!(actor.step(0.3).edges(), ["+hit"]);
        interrupt(&mut actor);
        let mut saved = Vec::new();
        actor.crowd.save(&mut saved);
        for _ in 0..2 {
            actor.crowd.update(0.01, Default::default()).unwrap();
            assert_eq!(
                (actor.edges(), actor.notices()),
                (vec!["!hit".into()], vec!["interrupted 1".into()])
            );
            assert_eq!(actor.crowd.events()[0].character, actor.id);
            actor.crowd.update(0.3, Default::default()).unwrap();
            assert!(actor.edges().is_empty() && actor.notices().is_empty());
            actor.crowd.restore(&saved).unwrap();
        }
    }
}

#[test]
fn a_shot_starts_at_a_section_loops_one_and_jumps_to_another() {
    let mut actor = fighter(json!({}));
    let (graph, id) = (actor.graph(), actor.id);
    let [hit, hold, last] = ["hit", "hold", "last"].map(|name| graph.find_event(name).unwrap());
    let slot = graph.find_slot("root").unwrap();
    actor.shoot("swing", |shot| {
        (shot.fade_in, shot.section, shot.repeat) = (0.0, Some(hit), Some(hold))
    });
    near(actor.step(0.1).x(), 0.35);
    assert_eq!(actor.edges(), ["+hit"]);
    near(actor.step(0.25).x(), 0.6);
    assert_eq!(actor.edges(), ["-hit", "+hold"]);
    near(actor.step(0.2).x(), 0.55);
    assert_eq!(actor.edges(), ["-hold", "+hold"]);
    near(actor.steps(40, 0.25).x(), 0.55);

    actor.crowd.loop_section(id, slot, None).unwrap();
    near(actor.step(0.3).x(), 0.85);
    actor.crowd.jump_to_section(id, slot, last, 0.0).unwrap();
    near(actor.step(0.1).x(), 1.6);
    assert_eq!(actor.edges(), ["last"]);
    let error = actor.crowd.loop_section(id, slot, Some(last)).unwrap_err().to_string();
    assert!(error.contains("\"last\" has no duration"), "{error}");
}

#[test]
fn a_looping_section_fires_nothing_of_its_neighbours_in_either_direction() {
    for (speed, dt) in [(1.0, 1.0 / 60.0), (-1.0, 1.0 / 60.0), (-1.0, 0.037)] {
        let spans = [("wind", 0.0, 0.2), ("hold", 0.2, 0.3), ("cut", 0.5, 0.5)];
        let graph = json!({"version": 3, "nodes": {"root": {"type": "slot", "input": "rest"}, "rest": {"type": "rest"}}});
        let mut actor = Actor::new([with_spans(ramp("a", 1.0), &spans)], graph);
        let hold = actor.graph().find_event("hold").ok();
        actor.shoot("a", |shot| (shot.speed, shot.repeat) = (speed, hold));
        let edges: Vec<_> = (0..150).flat_map(|_| actor.step(dt).edges()).collect();
        let looped: Vec<_> = edges
            .iter()
            .skip_while(|edge| *edge != "+hold")
            .filter(|it| *it != "-wind" && *it != "-cut")
            .collect();
        assert!(
            looped.len() > 10 && looped.chunks_exact(2).all(|pair| pair == ["+hold", "-hold"]),
            "{edges:?}"
        );
    }
}

#[test]
fn an_additive_slot_adds_its_clip_to_its_input() {
    let mut actor = fighter(json!({"mode": "additive", "input": "two"}));
    actor.shoot("swing", |shot| shot.fade_in = 0.5);
    near(actor.step(0.25).x(), 2.0 + 0.5 * 0.25);
    near(actor.step(0.75).x(), 3.0);
    near(actor.step(1.5).x(), 2.0);
}

#[test]
fn a_shot_shorter_than_its_fades_shows_and_a_stop_never_drops_its_weight() {
    let mut actor = fighter(json!({}));
    actor.shoot("tap", |_| ());
    let peak = (0..12).map(|_| actor.step(1.0 / 120.0).playing("root").0).fold(0.0, f32::max);
    assert!(peak > 0.95, "{peak}");

    actor.shoot("swing", |_| ());
    let mut weight = actor.step(1.85).playing("root").0;
    actor.crowd.stop(actor.id, actor.graph().find_slot("root").unwrap(), 1.0).unwrap();
    for _ in 0..70 {
        let before = std::mem::replace(&mut weight, actor.step(1.0 / 60.0).playing("root").0);
        assert!((0.0..0.03).contains(&(before - weight)), "{before} to {weight}");
    }
    assert_eq!(weight, 0.0);
}
