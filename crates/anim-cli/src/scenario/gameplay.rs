//! The commands of a step that steer slots and state machines.

use anim_core::Result;
use anim_graph::{EventId, MachineId, Shot, StateId};
use serde::Deserialize;

use super::Run;
use super::apply::given;
use super::step::Step;

/// Seconds, as for a clip that ends by itself.
const SLOT_FADE: f64 = 0.1;
/// Seconds, as for a transition.
const STATE_FADE: f64 = 0.2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a slot and a clip")]
pub struct Play {
    slot: String,
    clip: String,
    fade_in: Option<f64>,
    fade_out: Option<f64>,
    speed: Option<f64>,
    offset: Option<f64>,
    #[serde(rename = "loop")]
    looping: Option<bool>,
    section: Option<String>,
    repeat: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a slot")]
pub struct Stop {
    slot: String,
    fade_out: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a slot and a section")]
pub struct Jump {
    slot: String,
    section: String,
    fade: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a slot")]
pub struct Repeat {
    slot: String,
    /// Without it, the clip plays on.
    section: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a machine and a state")]
pub struct Force {
    machine: String,
    state: String,
    duration: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a machine and a state")]
pub struct Travel {
    machine: String,
    state: String,
}

impl Run<'_> {
    pub(super) fn apply_gameplay(&mut self, step: &Step) -> Result<()> {
        let (graph, id) = (self.crowd.graph().clone(), self.id);
        let section = |name: &Option<String>| -> Result<Option<EventId>> {
            name.as_ref().map(|name| graph.find_event(name)).transpose()
        };
        let goal = |machine: &str, state: &str| -> Result<(MachineId, StateId)> {
            let machine = graph.find_machine(machine)?;
            Ok((machine, graph.find_machine_state(machine, state)?))
        };
        given("force", &step.force, |force| {
            let (machine, state) = goal(&force.machine, &force.state)?;
            self.crowd.force_state(id, machine, state, force.duration.unwrap_or(STATE_FADE))
        })?;
        given("travel", &step.travel, |travel| {
            let (machine, state) = goal(&travel.machine, &travel.state)?;
            self.crowd.travel_to_state(id, machine, state)
        })?;
        given("stop", &step.stop, |stop| {
            self.crowd.stop(id, graph.find_slot(&stop.slot)?, stop.fade_out.unwrap_or(SLOT_FADE))
        })?;
        given("play", &step.play, |play| {
            let (slot, mut shot) =
                (graph.find_slot(&play.slot)?, Shot::new(graph.find_clip(&play.clip)?));
            shot.fade_in = play.fade_in.unwrap_or(shot.fade_in);
            shot.fade_out = play.fade_out.unwrap_or(shot.fade_out);
            shot.speed = play.speed.unwrap_or(shot.speed);
            shot.offset = play.offset.unwrap_or(shot.offset);
            shot.looping = play.looping.unwrap_or(shot.looping);
            (shot.section, shot.repeat) = (section(&play.section)?, section(&play.repeat)?);
            self.crowd.play(id, slot, &shot).map(drop)
        })?;
        given("jump", &step.jump, |jump| {
            let (slot, section) = (graph.find_slot(&jump.slot)?, graph.find_event(&jump.section)?);
            self.crowd.jump_to_section(id, slot, section, jump.fade.unwrap_or(SLOT_FADE))
        })?;
        given("repeat", &step.repeat, |repeat| {
            self.crowd.loop_section(id, graph.find_slot(&repeat.slot)?, section(&repeat.section)?)
        })
    }
}
