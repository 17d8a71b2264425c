//! Pairs each span's begin with one end.

use anim_core::ClipId;
use bytemuck::{Pod, Zeroable};

use crate::{Event, EventId, EventKind};

/// Says which span one of an update's events belongs to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SpanMark {
    /// Among the events.
    pub index: usize,
    /// In its clip.
    pub times: [f32; 2],
    /// A clip that stands still keeps a span open, but opens none.
    pub may_begin: bool,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct OpenSpan {
    name: u32,
    payload: u32,
    node: u32,
    clip: u32,
    times: [f32; 2],
    /// Whether it began in this update, and whether it goes on after it.
    is_new: u16,
    is_live: u16,
}

impl OpenSpan {
    fn begun(event: &Event, times: [f32; 2]) -> Self {
        let Event { name: EventId(name), payload, node, clip: ClipId(clip), .. } = *event;
        Self { name, payload, node, clip, times, is_new: 1, is_live: 0 }
    }

    fn is_of(&self, event: &Event, times: [f32; 2]) -> bool {
        (self.name, self.node, self.clip, self.times)
            == (event.name.0, event.node, event.clip.0, times)
    }

    fn interruption(&self) -> Event {
        Event {
            name: EventId(self.name),
            kind: EventKind::End,
            weight: 0.0,
            fading: false,
            interrupted: true,
            clip: ClipId(self.clip),
            node: self.node,
            time: self.times[1],
            payload: self.payload,
        }
    }
}

/// Clips report every span that they are in at the end of an update as `During`. This turns those
/// that are not open into begins, and ends the open ones that no clip is in any more.
pub(super) fn settle(open: &mut Vec<OpenSpan>, marks: &[SpanMark], events: &mut Vec<Event>) {
    let (mut marks, mut index) = (marks.iter().peekable(), 0);
    events.retain_mut(|event| {
        index += 1;
        marks.next_if(|mark| mark.index + 1 == index).is_none_or(|mark| follow(open, mark, event))
    });
    // What was open before is cut at the update's start, ahead of any new begin of the same name.
    let mut earlier = 0;
    open.retain_mut(|span| {
        let (is_new, is_live) =
            (std::mem::take(&mut span.is_new), std::mem::take(&mut span.is_live));
        if is_live == 0 {
            events.insert(if is_new == 0 { earlier } else { events.len() }, span.interruption());
            earlier += usize::from(is_new == 0);
        }
        is_live != 0
    });
}

/// Whether the host gets the event.
fn follow(open: &mut Vec<OpenSpan>, mark: &SpanMark, event: &mut Event) -> bool {
    let found = open.iter().rposition(|span| span.is_live == 0 && span.is_of(event, mark.times));
    match (event.kind, found) {
        (EventKind::Begin, _) => open.push(OpenSpan::begun(event, mark.times)),
        (EventKind::End, Some(index)) => drop(open.remove(index)),
        (EventKind::During, Some(index)) => {
            open[index].is_live = 1;
            return open[index].is_new == 0;
        }
        (EventKind::During, None) if mark.may_begin => {
            event.kind = EventKind::Begin;
            open.push(OpenSpan { is_live: 1, ..OpenSpan::begun(event, mark.times) });
        }
        _ => return false,
    }
    true
}
