//! What machines and slots did in a frame, and why, as JSON.

use anim_graph::{Graph, MachineId, Notice, StateId};
use serde_json::{Value as Json, json};

use crate::scenario::Frame;

pub fn notice(graph: &Graph, notice: Notice) -> Json {
    let mut line = json!({"kind": notice.name()});
    if let Some((machine, state)) = notice.state() {
        (line["machine"], line["state"]) = (name(graph, machine), json!(graph.state_name(state)));
    }
    if let Some((slot, clip, shot)) = notice.shot() {
        (line["slot"], line["clip"]) = (json!(graph.slot_name(slot)), json!(graph.clip_name(clip)));
        line["shot"] = shot.0.into();
    }
    line
}

/// The transitions that were taken, and a verdict on those that leave the current states.
pub fn transitions(frame: &Frame) -> Json {
    let (graph, why) = (&*frame.graph, &frame.why);
    let state = |state: StateId| graph.state_name(state);
    let values = |all: &[(String, f64)]| Json::from_iter(all.iter().cloned());
    let taken = why.taken.iter().map(|it| {
        json!({
            "machine": name(graph, it.machine), "from": state(it.from), "to": state(it.to),
            "transition": it.transition, "cause": it.cause.name(), "values": values(&it.values),
        })
    });
    let exits = why.exits.iter().map(|(machine, index, it)| {
        json!({
            "machine": name(graph, *machine), "transition": index, "to": state(it.to),
            "verdict": it.verdict.name(), "when": it.condition, "values": values(&it.values),
        })
    });
    json!({"taken": Json::from_iter(taken), "exits": Json::from_iter(exits)})
}

fn name(graph: &Graph, machine: MachineId) -> Json {
    json!(graph.node_name(machine.0))
}
