//! What a player character needs: actions, states and locomotion.

mod actions;
mod choices;
mod locomotion;
mod pairing;
mod states;

use anim_runtime::core::source::{ClipEvent, SourceClip};
use anim_runtime::graph::{EventKind, Shot, ShotId};

use crate::actor::Actor;

fn with_spans(mut clip: SourceClip, spans: &[(&str, f64, f64)]) -> SourceClip {
    let spans = spans.iter().map(|&(name, time, length)| ClipEvent::span(name, time, length));
    clip.annotations.events.extend(spans);
    clip
}

impl Actor {
    /// Plays a clip in the slot `root`.
    fn shoot(&mut self, clip: &str, edit: impl FnOnce(&mut Shot)) -> ShotId {
        let graph = self.graph();
        let mut shot = Shot::new(graph.find_clip(clip).unwrap());
        edit(&mut shot);
        self.crowd.play_shot(self.id, graph.find_slot("root").unwrap(), &shot).unwrap()
    }

    /// The last update's begins and ends, as `+name`, `-name` and, if it was cut short, `!name`.
    fn edges(&self) -> Vec<String> {
        let edges = self.crowd.events().iter().map(|own| own.event).filter_map(|event| {
            let sign = match event.kind {
                EventKind::During => return None,
                EventKind::Begin => "+",
                EventKind::End => ["-", "!"][usize::from(event.interrupted)],
                _ => "",
            };
            Some(format!("{sign}{}", self.crowd.graph().event_name(event.name).unwrap()))
        });
        edges.collect()
    }

    /// The last update's notices, each with its state's name or its shot's number.
    fn notices(&self) -> Vec<String> {
        let text = |notice: anim_runtime::graph::Notice| match notice.state() {
            Some((_, state)) => {
                format!("{} {}", notice.name(), self.graph().state_name(state).unwrap())
            }
            None => format!("{} {}", notice.name(), notice.shot().unwrap().2.0),
        };
        self.crowd.notices().iter().map(|own| text(own.notice)).collect()
    }

    /// What `read` gives over some updates, each with the number of its update from 1.
    fn log(&mut self, count: usize, dt: f64, read: fn(&Self) -> Vec<String>) -> Vec<String> {
        let lines = (1..=count)
            .flat_map(|at| read(self.step(dt)).into_iter().map(move |it| format!("{at} {it}")));
        lines.collect()
    }
}
