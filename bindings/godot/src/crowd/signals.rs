//! An update's events and notices as signals, of the crowd and of each character's modifier.

use anim_runtime::graph::{EventKind, Notice};
use anim_runtime::{CharacterEvent, CharacterId, CharacterNotice};
use godot::prelude::*;

use super::Stage;

pub struct Emission {
    signal: &'static str,
    /// The first is the character, which a modifier leaves out.
    arguments: Vec<Variant>,
    modifier: Option<Gd<Node>>,
}

impl Emission {
    /// It runs scripts, so nothing may be bound.
    pub fn emit(self, crowd: &mut Gd<Node>) {
        if crowd.is_instance_valid() {
            crowd.emit_signal(self.signal, &self.arguments);
        }
        if let Some(mut modifier) = self.modifier.filter(Gd::is_instance_valid) {
            modifier.emit_signal(self.signal, &self.arguments[1..]);
        }
    }
}

impl Stage {
    /// Notices come first, so that a state is entered before its first event.
    pub fn emissions(&self) -> Vec<Emission> {
        let (graph, mut all) = (self.crowd.graph(), Vec::new());
        let name = |name: Option<&str>| StringName::from(name.unwrap_or_default()).to_variant();
        let mut add = |signal, character: &CharacterId, own: &[Variant]| {
            let arguments = [&[(character.0 as i64).to_variant()], own].concat();
            let modifier = self.followers.get(character).map(|it| it.modifier.clone().upcast());
            all.push(Emission { signal, arguments, modifier });
        };
        for CharacterNotice { character, notice, .. } in self.crowd.notices() {
            let signal = match notice {
                Notice::Entered { .. } => "state_entered",
                Notice::Left { .. } => "state_left",
                Notice::BlendingOut { .. } => "shot_blending_out",
                Notice::Finished { .. } => "shot_finished",
                Notice::Interrupted { .. } => "shot_interrupted",
                _ => continue,
            };
            if let Some((machine, state)) = notice.state() {
                add(
                    signal,
                    character,
                    &[name(graph.state_name(state)), name(graph.node_name(machine.0))],
                );
            } else if let Some((slot, clip, shot)) = notice.shot() {
                let (slot, clip) = (name(graph.slot_name(slot)), name(graph.clip_name(clip)));
                add(signal, character, &[shot.0.to_variant(), slot, clip]);
            }
        }
        for CharacterEvent { character, event, .. } in self.crowd.events() {
            let own = name(graph.event_name(event.name));
            let payload = graph.payload(event.payload).unwrap_or_default().to_variant();
            let (kind, weight) = ((event.kind as i32).to_variant(), event.weight.to_variant());
            add("event", character, &[own.clone(), kind, weight, payload]);
            if event.kind == EventKind::End {
                add("span_ended", character, &[own, event.interrupted.to_variant()]);
            }
        }
        all
    }
}
