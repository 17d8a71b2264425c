//! Events, as a graph reports them and as a clip holds them.

use anim_core::ClipId;

anim_core::index_type! {
    /// An event's name in a graph.
    EventId
}

/// Where in its span an event is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// An event without a span was reached.
    Point,
    /// A span was entered, from either end.
    Begin,
    /// A span that began in an earlier update still goes on.
    During,
    /// A span was left by either end, or was interrupted. Each `Begin` has one.
    End,
}

/// Something that a clip reached during an update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// See `Graph::event_name`. Under a mirror it is the other side's name.
    pub name: EventId,
    /// A point, or a part of a span.
    pub kind: EventKind,
    /// How much the clip counts in the pose.
    pub weight: f32,
    /// Whether the clip is in a state, or a slot, that is fading out.
    pub fading: bool,
    /// For an `End`: whether the span was cut short, as its clip stopped counting or its character
    /// was despawned. It then has weight 0.
    pub interrupted: bool,
    /// The rig's clip that it came from.
    pub clip: ClipId,
    /// The node that played it; see `Graph::node_name`.
    pub node: u32,
    /// Its time in that clip, in seconds.
    pub time: f32,
    /// See `Graph::payload`.
    pub payload: u32,
}

/// A point, or one end of a span.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EventMark {
    pub time: f64,
    /// For a span, the time of its other end.
    pub other_end: f64,
    /// In forward play.
    pub kind: EventKind,
    pub name: EventId,
    pub payload: u32,
}

/// A clip's events.
#[derive(Clone, Debug, Default)]
pub(crate) struct EventTrack {
    /// By time.
    pub marks: Box<[EventMark]>,
    /// The `Begin` mark of each span.
    pub spans: Box<[EventMark]>,
}

impl EventTrack {
    /// False only if a step between two times, in either order, has nothing to fire.
    #[inline(always)]
    pub fn touches(&self, a: f64, b: f64) -> bool {
        let (from, to) = if a < b { (a, b) } else { (b, a) };
        let next = self.marks.get(super::count_while(&self.marks, |mark| mark.time < from));
        !self.spans.is_empty() || next.is_some_and(|mark| mark.time <= to)
    }

    /// The marks with `from <= time <= to`.
    #[inline]
    pub fn within(&self, from: f64, to: f64) -> &[EventMark] {
        let later = &self.marks[self.marks.partition_point(|mark| mark.time < from)..];
        &later[..later.partition_point(|mark| mark.time <= to)]
    }
}
