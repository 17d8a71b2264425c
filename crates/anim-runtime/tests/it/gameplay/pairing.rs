//! Whatever begins ends once, under any interruption and any cutting of time.

use std::collections::BTreeMap;

use anim_runtime::graph::{EventKind, Notice, Shot};
use anim_runtime::{CharacterId, Crowd, CrowdOptions, Outputs};
use fastrand::Rng;
use serde_json::json;

use super::with_spans;
use crate::actor::*;

const STATES: [&str; 4] = ["a", "b", "mix", "inner"];

fn graph(random: &mut Rng) -> std::sync::Arc<anim_runtime::graph::Graph> {
    let clips = ["a", "b", "c"].map(|name| {
        let length = 0.3 + random.f64();
        let [early, late] = [0.0, 0.5]
            .map(|start| length * (start + 0.2 * random.f64() * f64::from(random.u8(0..2))));
        let spans =
            [("x", early, 0.6 * length), ("y", late, 0.3 * length), ("z", 0.0, 0.999 * length)];
        with_spans(ramp(name, length as f32), &spans)
    });
    let mut transition = |to: usize| {
        let blends = [
            json!({"duration": 0}),
            json!({"duration": 0.3}),
            json!({"half_life": 0.1}),
            json!({"blend": "dead_blend"}),
        ];
        let mut all = random.choice(blends).unwrap();
        (all["from"], all["to"], all["when"]) =
            ("*".into(), STATES[to].into(), format!("state == {to}").into());
        all
    };
    let transitions = [0, 1, 2, 3].map(&mut transition);
    let graph = json!({"version": 3, "parameters": {"state": 0, "w": 0.5, "rate": 1}, "nodes": {
        "root": {"type": "slot", "input": "machine"},
        "machine": {"type": "state_machine", "states": {"a": "a", "b": "b", "mix": "mix", "inner": "inner"}, "transitions": transitions},
        "mix": {"type": "blend1d", "parameter": "w", "sync": "time", "entries": [{"position": 0, "node": "a"}, {"position": 1, "node": "c"}]},
        "inner": {"type": "random", "choices": ["b", "c", "back"], "again": true},
        "a": {"type": "clip", "clip": "a", "speed": "rate"},
        "b": {"type": "clip", "clip": "b", "mode": "hold"},
        "c": clip("c"),
        "back": {"type": "clip", "clip": "c", "mode": "ping_pong"},
    }});
    compile(&rig(clips), &graph).unwrap()
}

/// How often each span and each shot of each character is open.
#[derive(Clone, Default)]
struct Ledger {
    open: BTreeMap<(u64, [u32; 3]), i32>,
    ends: [usize; 2],
}

impl Ledger {
    fn change(&mut self, id: CharacterId, key: [u32; 3], by: i32) -> i32 {
        let count = self.open.entry((id.0, key)).or_default();
        *count += by;
        assert!(*count >= 0, "{key:?} ended more often than it began");
        *count
    }

    fn update(&mut self, crowd: &mut Crowd, dt: f64) {
        crowd.update(dt, Outputs::new()).unwrap();
        assert!(crowd.events().is_sorted_by_key(|own| own.character.slot()));
        for own in crowd.events() {
            let (event, key) = (own.event, [own.event.name.0, own.event.node, own.event.clip.0]);
            match event.kind {
                EventKind::Begin => _ = self.change(own.character, key, 1),
                EventKind::During => assert!(self.change(own.character, key, 0) > 0),
                _ => {
                    self.change(own.character, key, -1);
                    assert_eq!(event.interrupted, event.weight == 0.0);
                    self.ends[usize::from(event.interrupted)] += 1;
                }
            }
        }
        for own in crowd.notices() {
            if let Notice::Finished { shot, .. } | Notice::Interrupted { shot, .. } = own.notice {
                self.change(own.character, [u32::MAX, shot.0, 0], -1);
            }
        }
    }
}

#[test]
fn begins_and_ends_pair_up() {
    let mut ends = [0; 2];
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let (graph, mut ledger) = (graph(&mut random), Ledger::default());
        let mut crowd = Crowd::new(&graph, CrowdOptions::default()).unwrap();
        let mut ids = [(); 3].map(|()| crowd.spawn().unwrap());
        let (slot, machine) =
            (graph.find_slot("root").unwrap(), graph.find_machine("machine").unwrap());
        let mut saved: Option<(Vec<u8>, Ledger, _)> = None;
        for _ in 0..250 {
            let who = random.usize(0..3);
            let (id, section) = (ids[who], graph.find_event(["x", "y", "z"][who]).unwrap());
            let state = graph.find_machine_state(machine, random.choice(STATES).unwrap()).unwrap();
            let mut set =
                |name, value| crowd.set(id, graph.find_parameter(name).unwrap(), &[value]);
            match random.u8(0..24) {
                0 | 1 => set("state", random.u8(0..5).into()),
                2 => set("w", random.choice([0.0, 0.4, 1.0]).unwrap()),
                3 => set("rate", random.choice([-1.5, 0.0, 2.0]).unwrap()),
                4 | 5 => {
                    let mut shot = Shot::new(graph.find_clip(["a", "b", "c"][who]).unwrap());
                    (shot.fade_in, shot.fade_out) =
                        (0.3 * random.f64(), random.choice([0.0, 0.2]).unwrap());
                    (shot.looping, shot.speed) =
                        (random.bool(), random.choice([1.0, -1.0, 3.0]).unwrap());
                    crowd
                        .play_shot(id, slot, &shot)
                        .map(|shot| _ = ledger.change(id, [u32::MAX, shot.0, 0], 1))
                }
                6 => crowd.stop(id, slot, random.choice([0.0, 0.3]).unwrap()),
                7 => crowd.jump_to_section(id, slot, section, 0.1),
                8 => crowd.loop_section(id, slot, random.bool().then_some(section)),
                9 => crowd.force_state(id, machine, state, random.choice([0.0, 0.2]).unwrap()),
                10 => crowd.travel_to_state(id, machine, state),
                11 => crowd.seek(id, 5.0 * random.f64()),
                12 => crowd.set_paused(id, random.u8(0..4) == 0),
                13 => crowd.despawn(id).and_then(|()| crowd.spawn()).map(|new| ids[who] = new),
                14 => crowd.set_graph(&graph),
                15 => {
                    crowd.save(&mut saved.insert((Vec::new(), ledger.clone(), ids)).0);
                    Ok(())
                }
                16 => saved.take().map_or(Ok(()), |(bytes, then, those)| {
                    (ledger, ids) = (then, those);
                    crowd.restore(&bytes)
                }),
                _ => Ok(()),
            }
            .unwrap();
            if random.u8(0..4) > 0 {
                ledger.update(
                    &mut crowd,
                    random.choice([0.0, 1.0 / 60.0, 0.11, 0.11, 1.7, -0.2]).unwrap(),
                );
            }
        }
        ids.into_iter().for_each(|id| crowd.despawn(id).unwrap());
        ledger.update(&mut crowd, 0.1);
        ledger.open.retain(|_, count| *count != 0);
        assert!(ledger.open.is_empty(), "seed {seed} leaves {:?} open", ledger.open);
        ends = [0, 1].map(|kind| ends[kind] + ledger.ends[kind]);
    }
    assert!(ends.iter().all(|&count| count > 1000), "{ends:?} natural and interrupted ends");
}

#[test]
fn an_event_at_the_end_of_a_fade_fires_however_time_is_cut() {
    for seed in 0..40 {
        let graph = json!({"version": 3, "parameters": {"go": false}, "nodes": {
            "root": {"type": "state_machine", "states": {"a": "a", "b": "b"},
                     "transitions": [{"from": "a", "to": "b", "when": "go", "duration": 0.5}]},
            "a": clip("a"), "b": clip("b"),
        }});
        let fading = with_events(ramp("a", 1.0), &[("inside", 0.59), ("after", 0.61)]);
        let mut actor = Actor::new([fading, still("b", 0.0)], graph);
        actor.step(0.1).set("go", 1.0);
        let fired: Vec<_> =
            cuts(seed, 0.8).into_iter().flat_map(|dt| actor.step(dt).events()).collect();
        assert_eq!(fired, ["inside"], "seed {seed}");
    }
}
