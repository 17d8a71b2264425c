//! Hands out each character's state, and declares it in the schema.

use anim_core::schema::{Banks, Fields, Group, Record, Size, Type};

use super::Linker;
use crate::decide::{Base, NodeIndex};
use crate::eval::HEADER_WORDS;

const WORD: u32 = size_of::<f64>() as u32;

/// The list of a schema's choices that names clips by id. It grows with clip packs.
pub(crate) const CLIP_NAMES: u32 = 0;

impl Linker<'_> {
    /// Begins the current instruction's record. `kind` is part of saved games.
    pub fn begin_state(&mut self, kind: &str) {
        self.record = Some(Record::new(kind, self.graph.name_of(self.index())));
    }

    /// Takes room in that record for a `T`, which starts as zero, and gives its first word.
    pub fn take<T: Fields>(&mut self, name: &str) -> u32 {
        let at = self.reserve(Base { words: size_of::<T>() as u32 / WORD, buffers: 0 });
        let offset = self.offset(at).bytes;
        self.edit_record(|record| record.with::<T>(name, offset));
        at.words
    }

    /// Takes a pose-sized buffer in that record.
    pub fn take_buffer(&mut self, name: &str) -> u32 {
        let at = self.reserve(Base { words: 0, buffers: 1 }).buffers;
        self.edit_record(|record| record.with_field(name, Type::Buffer, 1, at));
        at
    }

    /// Makes that record's fields whose names end so stand for names.
    pub fn retype(&mut self, ending: &str, kind: Type) {
        self.edit_record(|record| record.retyped(ending, kind));
    }

    /// Keeps a list of names for [`Linker::retype`].
    pub fn add_choices(&mut self, names: impl IntoIterator<Item = String>) -> u32 {
        self.schema.add_choices(names)
    }

    /// The state below one of a machine's inputs.
    pub fn size_below(&self, state: NodeIndex) -> Base {
        self.used[self.tree.groups[state.index()]]
    }

    /// The machines right inside one of a machine's inputs.
    pub fn machines_below(&self, state: NodeIndex) -> Vec<NodeIndex> {
        self.machines[self.tree.groups[state.index()]].clone()
    }

    /// Lists the current instruction as a machine.
    pub fn add_machine(&mut self) {
        let (group, index, id) = (self.group(), self.index(), crate::MachineId(self.node()));
        self.machines[group].push(index);
        self.graph.machines.entry(id).or_default().push(index);
    }

    /// Whether a machine may hold one of its states twice: not if one inside that state does.
    pub fn try_double(&mut self, state: NodeIndex) -> bool {
        let may = !self.doubles[state.index()];
        let own = self.index().index();
        self.doubles[own] |= may;
        may
    }

    /// Takes `room` for a machine's states, whose record has the fields `states`, `switch.bank` and
    /// `switch.fade.source`. Gives where it starts.
    pub fn take_banks(&mut self, states: &[(&str, NodeIndex)], initial: u32, room: Base) -> Base {
        let (start, names) =
            (self.reserve(room), self.schema.add_choices(states.iter().map(|it| it.0)));
        let cases =
            states.iter().map(|(_, input)| self.tree.groups[input.index()] as u32).collect();
        let (first, end) = (self.offset(start), self.offset(start.plus(room)));
        self.edit_record(|record| {
            let [selectors, current, fade] = ["states", "switch.bank", "switch.fade.source"]
                .map(|name| record.field(name).map_or(0, |field| field.offset));
            let banks =
                Banks { names, cases, initial, selectors, current, fade, start: first, end };
            Record { banks: Some(banks), ..record.retyped("states", Type::Choice(names)) }
        });
        start
    }

    /// Puts the current instruction's record, if it has one, in its group.
    pub(super) fn end_state(&mut self) -> bool {
        let group = self.group();
        self.record.take().map(|record| self.schema.groups[group].records.push(record)).is_some()
    }

    /// Gives each group its size, and the top one the records that are no node's.
    pub(super) fn finish_schema(&mut self) {
        for (group, used) in self.schema.groups.iter_mut().zip(&self.used) {
            group.size = Size { bytes: used.words.saturating_mul(WORD), buffers: used.buffers };
        }
        let (program, first_node) = (&self.graph.program, self.first_node_byte());
        let Group { size, records: nodes } = std::mem::take(&mut self.schema.groups[0]);
        let header = ["clock", "stage", "seed"].into_iter().zip(0..);
        let header = header.fold(Record::new("character", ""), |record, (name, word)| {
            record.with::<f64>(name, word * WORD)
        });
        let host_inputs = program.host_inputs.iter().zip(size.buffers..).map(|(input, at)| {
            let kind = if input.is_velocity { "velocity input" } else { "host pose" };
            Record::new(kind, &input.name).with_field("buffer", Type::Buffer, 1, at)
        });
        let values = program.values.records(HEADER_WORDS as u32 * WORD, &mut self.schema);
        let buffers = program.host_inputs.len() as u32;
        let journal = Record::new("journal", "").with_field(
            "buffer",
            Type::Buffer,
            1,
            size.buffers + buffers,
        );
        self.schema.groups[0] = Group {
            size: size.plus(Size { bytes: first_node, buffers: buffers + 1 }),
            records: [header]
                .into_iter()
                .chain(values)
                .chain(nodes)
                .chain(host_inputs)
                .chain([journal])
                .collect(),
        };
    }

    fn reserve(&mut self, size: Base) -> Base {
        let group = self.group();
        let start = self.used[group];
        self.used[group] = start.plus(size);
        start
    }

    /// Where a place among the nodes' state is in the schema's current group.
    fn offset(&self, at: Base) -> Size {
        let first = if self.group() == 0 { self.first_node_byte() } else { 0 };
        // A state that is too large is refused in the end; until then, no sum may overflow.
        let bytes = at.words.saturating_mul(WORD).saturating_add(first).min(u32::MAX / 2);
        Size { bytes, buffers: at.buffers }
    }

    fn first_node_byte(&self) -> u32 {
        (HEADER_WORDS + 2 * self.graph.program.values.defaults.len()) as u32 * WORD
    }

    fn group(&self) -> usize {
        self.tree.groups[self.index().index()]
    }

    fn edit_record(&mut self, edit: impl FnOnce(Record) -> Record) {
        self.record = self.record.take().map(edit);
    }
}
