//! A character that is off its feet does not do what its clips do, so their events are muted.

use anim_program::{Event, EventKind};
use arrayvec::ArrayVec;

/// A span past this many is reported as it would be without a fall.
pub(super) const MAX_MUTED_SPANS: usize = 16;

/// The spans that play in the graph, and that the host takes to be over or never heard of.
#[derive(Clone, Debug, Default)]
pub(super) struct MutedSpans(pub ArrayVec<[u32; 3], MAX_MUTED_SPANS>);

impl MutedSpans {
    /// Says whether the host gets an event. A span that is open at a fall ends there, and one that
    /// begins while the character is down is never reported, so each `Begin` still has one `End`.
    pub fn lets_through(&mut self, event: &mut Event, is_down: bool) -> bool {
        let span = [event.name.0, event.node, event.clip.0];
        let muted = self.0.iter().position(|known| *known == span);
        match (event.kind, muted) {
            (EventKind::Point, _) => !is_down,
            (EventKind::Begin, None) => !(is_down && self.0.try_push(span).is_ok()),
            (EventKind::During, None) => {
                if is_down && self.0.try_push(span).is_ok() {
                    event.kind = EventKind::End;
                }
                true
            }
            (EventKind::Begin, Some(index)) if !is_down => {
                self.0.swap_remove(index);
                true
            }
            (EventKind::End, Some(index)) => {
                self.0.swap_remove(index);
                false
            }
            (EventKind::Begin | EventKind::During, Some(_)) => false,
            _ => true,
        }
    }
}
