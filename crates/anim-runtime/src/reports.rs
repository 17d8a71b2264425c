//! What an update tells the host: events and notices, by slot.

use anim_core::Result;
use anim_program::eval::{Buffer, Evaluator};
use anim_program::{Event, Graph, Notice};

use crate::CharacterId;
use crate::block::BLOCK;
use crate::memory::reserve;
use crate::snapshot::{read_section, take, write_section};
use crate::update::Pipeline;

/// Room for this many events a character is made in advance.
const USUAL_EVENTS: usize = 2;
/// The tag of a crowd snapshot's last section.
const UNFINISHED: u8 = 0xff;

/// An event, and whose it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterEvent {
    /// Whose clip reached it.
    pub character: CharacterId,
    /// What was reached.
    pub event: Event,
}

/// A notice, and whose it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CharacterNotice {
    /// Whose machine or slot gave it.
    pub character: CharacterId,
    /// What happened.
    pub notice: Notice,
}

/// Those of a block, or of a crowd.
#[derive(Default)]
pub(crate) struct Reports {
    pub events: Vec<CharacterEvent>,
    pub notices: Vec<CharacterNotice>,
    pub has_dropped_events: bool,
}

impl Reports {
    /// Makes room for what this many characters usually give.
    pub fn reserve(&mut self, graph: &Graph, rows: usize) -> Result<()> {
        let notices = (graph.machines().len() + graph.slots().len()).min(4);
        reserve(&mut self.events, rows * graph.events().len().min(1) * USUAL_EVENTS)?;
        reserve(&mut self.notices, rows * notices)
    }

    #[inline]
    pub fn clear(&mut self) {
        self.events.clear();
        self.notices.clear();
        self.has_dropped_events = false;
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.events.is_empty() && self.notices.is_empty()
    }

    /// Adds what a character's update gave.
    #[inline]
    pub fn add(&mut self, character: CharacterId, evaluator: &Evaluator) {
        self.extend(character, evaluator.events(), evaluator.notices());
        self.has_dropped_events |= evaluator.has_dropped_events();
    }

    /// Puts a block's in their place.
    pub fn merge(&mut self, block: &Self, first_slot: usize) {
        merge(&mut self.events, &block.events, first_slot, |it| it.character.slot());
        merge(&mut self.notices, &block.notices, first_slot, |it| it.character.slot());
        self.has_dropped_events |= block.has_dropped_events;
    }

    #[inline]
    fn extend(&mut self, character: CharacterId, events: &[Event], notices: &[Notice]) {
        self.events.extend(events.iter().map(|&event| CharacterEvent { character, event }));
        self.notices.extend(notices.iter().map(|&notice| CharacterNotice { character, notice }));
    }
}

/// Jobs end nearly in order, so few items move.
fn merge<T: Copy>(all: &mut Vec<T>, block: &[T], first_slot: usize, slot: impl Fn(&T) -> usize) {
    let [start, place] =
        [first_slot, first_slot + BLOCK].map(|end| all.partition_point(|it| slot(it) < end));
    all.extend_from_slice(block);
    all[place..].rotate_right(block.len());
    // Those of the block's despawned characters were there first.
    for early in (start..place).rev() {
        let rest = &mut all[early..place + block.len()];
        let own = slot(&rest[0]);
        let before = rest[1..].partition_point(|it| slot(it) < own);
        rest[..=before].rotate_left(1);
    }
}

/// The spans and shots that despawned characters left open, which the next update ends.
#[derive(Default)]
pub(crate) struct Unfinished {
    /// By slot, and in one slot oldest first.
    journals: Vec<(CharacterId, Buffer)>,
    events: Vec<Event>,
    notices: Vec<Notice>,
}

impl Unfinished {
    /// Takes what a character has open, if anything.
    pub fn take_from(&mut self, graph: &Graph, id: CharacterId, buffers: &mut [Buffer]) {
        graph.take_unfinished(buffers).into_iter().for_each(|journal| self.insert(id, journal));
    }

    #[inline]
    pub fn end(&mut self, Pipeline { graph, buffers, .. }: &Pipeline, reports: &mut Reports) {
        for (character, mut journal) in self.journals.drain(..) {
            graph.end_unfinished(&mut journal, &mut self.events, &mut self.notices);
            reports.extend(character, &self.events, &self.notices);
            buffers.release(&mut journal);
            self.events.clear();
            self.notices.clear();
        }
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        if !self.journals.is_empty() {
            write_section(bytes, UNFINISHED, |bytes| {
                for (character, journal) in &self.journals {
                    bytes.extend(character.0.to_le_bytes());
                    journal.write(bytes);
                }
            });
        }
    }

    /// Becomes what `write` gave, or with `keeps` off only checks that.
    pub fn read(&mut self, pipeline: &Pipeline, bytes: &mut &[u8], keeps: bool) -> Result<()> {
        let pool = &pipeline.buffers;
        if keeps {
            self.journals.drain(..).for_each(|(_, mut journal)| pool.release(&mut journal));
        }
        let read = read_section(bytes, UNFINISHED, |bytes| {
            while !bytes.is_empty() {
                let (id, mut journal) = (u64::from_le_bytes(take(bytes)?), Buffer::default());
                journal.read(bytes, pool, &pipeline.graph)?;
                if keeps {
                    self.insert(CharacterId(id), journal)
                } else {
                    pool.release(&mut journal)
                }
            }
            Ok(())
        });
        read.map(drop)
    }

    fn insert(&mut self, id: CharacterId, journal: Buffer) {
        let place = self.journals.partition_point(|(other, _)| other.slot() <= id.slot());
        self.journals.insert(place, (id, journal));
    }
}
