//! What a character has begun and not yet finished, and what the host has asked of it. Most have
//! none of that, so it lies apart from their words, and is held only while it has anything in it.
//!
//! Nodes only say what still goes on. Whatever they no longer mention was cut short, so everything
//! that began ends once, however it was left.

mod spans;
mod stored;

use std::sync::Arc;

use anim_core::ClipId;
use bytemuck::{Pod, Zeroable};

use self::spans::OpenSpan;
pub(crate) use self::spans::SpanMark;
use crate::graph::Names;
use crate::{Event, Notice, ShotId, SlotId};

#[derive(Clone, Debug)]
pub(crate) struct Journal {
    /// What its ids stand for.
    names: Arc<Names>,
    spans: Vec<OpenSpan>,
    /// Oldest first.
    pub shots: Vec<OpenShot>,
    pub requests: Vec<Request>,
    pub is_recording: bool,
    /// Oldest first.
    pub taken: Vec<Taken>,
    /// Those of each of `taken`, in turn.
    pub readings: Vec<Reading>,
}

/// A clip that the host has played into a slot.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct OpenShot {
    pub slot: u32,
    pub clip: u32,
    pub handle: u32,
    pub is_reversed: u8,
    /// Whether it has played up to its own fade, and whether the host was told.
    pub is_ending: u8,
    pub has_told: u8,
    /// Whether a slot has played it in this update.
    pub is_seen: u8,
    /// The positions that it loops between, unless they are equal.
    pub repeat: [f64; 2],
    /// The position to go to in the next update, or a negative one; and the seconds to blend for.
    pub jump: [f64; 2],
}

/// A state that the host has sent a machine to.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Request {
    pub machine: u32,
    pub state: u32,
    /// If not, it goes there at once.
    pub travels: u16,
    /// Whether its machine has run in this update, and whether it is there.
    pub is_seen: u8,
    pub is_done: u8,
    /// Seconds of the fade, if it goes at once.
    pub duration: f32,
}

/// A switch that a machine made while the character was recording.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Taken {
    pub machine: u32,
    pub from: u32,
    pub to: u32,
    /// Its place in the definition plus 1, or 0.
    pub transition: u32,
    pub cause: u32,
    pub reading_count: u32,
    pub time: f64,
}

/// A value that a condition read.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Reading {
    pub name: u32,
    pub padding: u32,
    pub value: f64,
}

impl Journal {
    pub fn new(names: &Arc<Names>) -> Self {
        Self {
            names: Arc::clone(names),
            spans: Vec::with_capacity(4),
            shots: Vec::with_capacity(2),
            requests: Vec::new(),
            is_recording: false,
            taken: Vec::new(),
            readings: Vec::new(),
        }
    }

    /// Empties it, for a character of the graph that has these names.
    pub fn reset(&mut self, names: &Arc<Names>) {
        self.names = Arc::clone(names);
        self.spans.clear();
        self.shots.clear();
        self.requests.clear();
        self.set_recording(false);
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
            && self.shots.is_empty()
            && self.requests.is_empty()
            && !self.is_recording
    }

    /// Whether it has anything whose end the host waits for.
    pub fn has_open_entries(&self) -> bool {
        !self.spans.is_empty() || !self.shots.is_empty()
    }

    pub fn set_recording(&mut self, is_recording: bool) {
        self.is_recording = is_recording;
        if !is_recording {
            self.taken.clear();
            self.readings.clear();
        }
    }

    pub fn shot(&mut self, slot: SlotId, handle: f64) -> Option<&mut OpenShot> {
        self.shots.iter_mut().find(|shot| shot.slot == slot.0 && f64::from(shot.handle) == handle)
    }

    /// Ends an update, in which clips made these marks among the events.
    pub fn settle(
        &mut self,
        marks: &[SpanMark],
        events: &mut Vec<Event>,
        notices: &mut Vec<Notice>,
    ) {
        spans::settle(&mut self.spans, marks, events);
        self.shots.retain_mut(|open| {
            let (slot, clip, shot) = (SlotId(open.slot), ClipId(open.clip), ShotId(open.handle));
            if open.is_ending > std::mem::replace(&mut open.has_told, open.is_ending) {
                notices.push(Notice::BlendingOut { slot, clip, shot });
            }
            open.jump[0] = -1.0;
            let goes_on = std::mem::take(&mut open.is_seen) != 0;
            match (goes_on, open.is_ending) {
                (true, _) => {}
                (false, 0) => notices.push(Notice::Interrupted { slot, clip, shot }),
                (false, _) => notices.push(Notice::Finished { slot, clip, shot }),
            }
            goes_on
        });
        // A machine that does not run may lie in a state that another request is on its way to.
        let is_on_its_way = self.requests.iter().any(|it| it.is_seen != 0 && it.is_done == 0);
        self.requests.retain(|request| is_on_its_way && request.is_done == 0);
        self.requests.iter_mut().for_each(|request| request.is_seen = 0);
    }
}
