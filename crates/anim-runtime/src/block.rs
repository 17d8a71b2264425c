//! The state of neighbouring slots, in columns. One block is one job of an update.

use anim_core::lanes;
use anim_graph::eval::{Buffer, StoredState};
use anim_graph::{Event, Graph, Placement, RootMotion};

use crate::CharacterId;
use crate::ik::IkColumns;
use crate::lod::LodColumn;

/// Slots in a block.
pub(crate) const BLOCK: usize = 64;

/// Room for this many events a character is made in advance.
pub(crate) const USUAL_EVENTS: usize = 2;

/// An event, and whose it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterEvent {
    /// Whose clip reached it.
    pub character: CharacterId,
    /// What was reached.
    pub event: Event,
}

/// What every update reads of a slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Control {
    pub speed: f64,
    /// Of the character in the slot, or of the last one there.
    pub generation: u32,
    pub is_alive: bool,
    pub is_paused: bool,
    pub applies_root_motion: bool,
}

impl Control {
    pub const EMPTY: Self = Self {
        speed: 1.0,
        generation: 0,
        is_alive: false,
        is_paused: false,
        applies_root_motion: false,
    };
}

/// Each column has one entry, or one run of entries, for each row.
pub(crate) struct Block {
    pub first_slot: usize,
    pub controls: Vec<Control>,
    pub placements: Vec<Placement>,
    /// Of the last update.
    pub motions: Vec<RootMotion>,
    pub states: States,
    pub ik: IkColumns,
    pub physics: crate::physics::Column,
    /// Of the last update, by row.
    pub events: Vec<CharacterEvent>,
    pub has_dropped_events: bool,
    pub lod: LodColumn,
}

impl Block {
    pub const ROW_BYTES: usize =
        size_of::<Control>() + size_of::<Placement>() + size_of::<RootMotion>();

    pub fn new(first_slot: usize, graph: &Graph) -> Self {
        Self {
            first_slot,
            controls: Vec::new(),
            placements: Vec::new(),
            motions: Vec::new(),
            states: States::new(graph, 0),
            ik: IkColumns::default(),
            physics: Default::default(),
            events: Vec::with_capacity(if graph.events().len() > 0 {
                USUAL_EVENTS * BLOCK
            } else {
                0
            }),
            has_dropped_events: false,
            lod: LodColumn::default(),
        }
    }

    /// Adds empty rows until there are at least `rows`.
    pub fn grow(&mut self, rows: usize) {
        if rows > self.controls.len() {
            self.controls.resize(rows, Control::EMPTY);
            self.placements.resize(rows, Placement::IDENTITY);
            self.motions.resize(rows, RootMotion::NONE);
            self.states.resize(rows);
        }
    }

    #[inline]
    pub fn id(&self, row: usize) -> CharacterId {
        CharacterId::new(self.first_slot + row, self.controls[row].generation)
    }

    pub fn live_rows(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.controls.len()).filter(|&row| self.controls[row].is_alive)
    }
}

/// The graph's own columns.
pub(crate) struct States {
    words: Vec<f64>,
    buffers: Vec<Buffer>,
    words_per_row: usize,
    buffers_per_row: usize,
}

impl States {
    pub fn new(graph: &Graph, rows: usize) -> Self {
        let (words_per_row, buffers_per_row) = (graph.state_words(), graph.state_buffers());
        let mut states =
            Self { words: Vec::new(), buffers: Vec::new(), words_per_row, buffers_per_row };
        states.resize(rows);
        states
    }

    #[inline]
    pub fn row(&self, row: usize) -> (&[f64], &[Buffer]) {
        let (words, buffers) = (self.words_per_row, self.buffers_per_row);
        (&self.words[row * words..][..words], &self.buffers[row * buffers..][..buffers])
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> (&mut [f64], &mut [Buffer]) {
        let (words, buffers) = (self.words_per_row, self.buffers_per_row);
        (&mut self.words[row * words..][..words], &mut self.buffers[row * buffers..][..buffers])
    }

    /// Asks for the words of a row that comes soon after this one.
    #[inline]
    pub fn prefetch_ahead(&self, row: usize) {
        const ROWS_AHEAD: usize = 2;
        const LINE_WORDS: usize = 8;
        const MOST_LINES: usize = 16;
        let start = self.words.as_ptr().wrapping_add((row + ROWS_AHEAD) * self.words_per_row);
        for line in 0..self.words_per_row.div_ceil(LINE_WORDS).min(MOST_LINES) {
            lanes::prefetch(start.wrapping_add(line * LINE_WORDS));
        }
    }

    /// Asks for the memory that this row's pose will read, and that the next row's will start from.
    #[inline]
    pub fn prefetch_buffers(&self, row: usize) {
        let (own, later) =
            self.buffers[row * self.buffers_per_row..].split_at(self.buffers_per_row);
        own.iter().for_each(Buffer::prefetch_offsets);
        later.iter().take(self.buffers_per_row).for_each(Buffer::prefetch);
    }

    pub fn replace(&mut self, row: usize, mut state: StoredState) {
        let (words, buffers) = self.row_mut(row);
        words.copy_from_slice(&state.words);
        buffers.swap_with_slice(&mut state.buffers);
    }

    fn resize(&mut self, rows: usize) {
        self.words.resize(rows * self.words_per_row, 0.0);
        self.buffers.resize(rows * self.buffers_per_row, Buffer::default());
    }
}
