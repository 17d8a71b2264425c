//! The state in version-1 snapshots, which hold no schema. They open only with the graph that they
//! were saved with, so theirs is that graph's records, in the same order, as they were laid out then.

use anim_core::schema::{Banks, Field, Group, Record, Schema, Size, Type};

use crate::Graph;

/// A field's name, type and count.
type Stored = (&'static str, Type, u32);

const fn word(name: &'static str) -> Stored {
    (name, Type::F64, 1)
}

const fn words(name: &'static str, count: u32) -> Stored {
    (name, Type::F64, count)
}

const TAKE: [&str; 5] = ["clip", "speed", "position", "loops", "has_started"];
const COURSE: [Stored; 2] = [word("has_started"), words("velocity", 2)];

const SWITCH: [Stored; 18] = [
    word("bank"),
    word("is_synced"),
    word("phase"),
    words("velocity.travel", 3),
    word("velocity.yaw"),
    word("fade.source"),
    word("fade.elapsed"),
    word("fade.duration"),
    word("fade.easing"),
    word("fade.half_life"),
    words("fade.velocity.travel", 3),
    word("fade.velocity.yaw"),
    word("inertia.half_life"),
    word("inertia.elapsed"),
    words("carried.travel", 3),
    word("carried.yaw"),
    ("offsets", Type::Buffer, 1),
    ("frozen", Type::Buffer, 1),
];

const MACHINE: [Stored; 6] = [
    words("states", 2),
    words("times", 2),
    words("progress", 2),
    word("loops"),
    words("running", 2),
    word("is_settled"),
];

const MATCHING: [Stored; 11] = [
    word("has_started"),
    word("player.time"),
    ("player.segment", Type::U32, 1),
    ("player.until_search", Type::F32, 1),
    ("player.eased_velocity", Type::F32, 2),
    ("player.carried_velocity", Type::F32, 2),
    ("player.carried_turn_rate", Type::F32, 1),
    ("player.padding", Type::U32, 1),
    word("take.segment"),
    word("take.time"),
    word("take.has_started"),
];

#[doc(hidden)]
impl Graph {
    /// What a version-1 snapshot of this graph and rig was marked with.
    pub fn version_1_fingerprint(&self) -> u64 {
        self.program.options.version_1_fingerprint
    }

    /// The schema of the state in such a snapshot.
    pub fn version_1_schema(&self) -> Schema {
        let mut schema = Schema { tag: !self.schema.tag, ..Schema::clone(&self.schema) };
        for group in (0..schema.groups.len()).rev() {
            schema.groups[group] = lay_out(&mut schema, &self.schema.groups[group].records);
        }
        schema
    }
}

/// The groups inside these records are already laid out.
fn lay_out(schema: &mut Schema, records: &[Record]) -> Group {
    let mut size = Size::default();
    let mut old: Vec<Record> = records.iter().map(|it| Record::new(&it.kind, &it.path)).collect();
    // The header, all inputs, all values, and then the nodes and the host's buffers.
    for part in ["character", "input", "value", "node"] {
        for (today, old) in records.iter().zip(&mut old) {
            let mut layout = Layout { size, today, old };
            match (part, today.kind.as_str()) {
                ("character", "character") => layout.add("", &["clock", "stage", "seed"].map(word)),
                ("input" | "value", _) => layout.add_values(part, today),
                ("node", kind) => layout.add_node(schema, kind),
                _ => {}
            }
            size = layout.size;
        }
    }
    old.retain(|record| !record.fields.is_empty());
    Group { size, records: old }
}

/// One record that is being laid out.
struct Layout<'a> {
    /// Of its group so far.
    size: Size,
    today: &'a Record,
    old: &'a mut Record,
}

impl Layout<'_> {
    fn add(&mut self, prefix: &str, fields: &[Stored]) {
        let Self { today, old, .. } = self;
        for &(name, kind, count) in fields {
            let name = format!("{prefix}{name}");
            let kind = match today.field(&name).map(|field| field.kind) {
                Some(named @ (Type::Choice(_) | Type::Index(_))) => named,
                _ => kind,
            };
            let is_buffer = kind == Type::Buffer;
            let offset = if is_buffer { self.size.buffers } else { self.size.bytes };
            old.fields.push(Field { name, kind, count, offset });
            self.size =
                self.size.plus(Size { bytes: kind.size() * count, buffers: is_buffer.into() });
        }
    }

    fn add_values(&mut self, part: &'static str, record: &Record) {
        let kind = record.kind.as_str();
        if kind == "slot command" {
            self.add(&format!("{part}."), &["is_new", "fade_in", "fade_out"].map(word));
            self.add(&format!("{part}.take."), &TAKE.map(word));
        } else if kind.ends_with(" parameter") || ["curve", "Molang time step"].contains(&kind) {
            self.add("", &[words(part, record.field(part).map_or(1, |field| field.count))]);
        }
    }

    fn add_node(&mut self, schema: &mut Schema, kind: &str) {
        match kind {
            "clip" => self.add("", &["has_started", "position", "age"].map(word)),
            "driven clip" => self.add("", &["has_started", "position"].map(word)),
            "sync group" => self.add("", &["has_started", "phase"].map(word)),
            "reach" => self.add("", &[words("target", 3), word("weight")]),
            "stride warp" => self.add("", &COURSE),
            "orientation warp" => {
                self.add("course.", &COURSE);
                self.add("", &[word("angle")]);
            }
            "slot" => {
                self.add("", &["level", "is_on", "fade_in", "fade_out"].map(word));
                ["takes[0].", "takes[1]."].into_iter().for_each(|it| self.add(it, &TAKE.map(word)));
                self.add("switch.", &SWITCH);
            }
            "motion matching" => {
                self.add("", &MATCHING);
                self.add("switch.", &SWITCH);
            }
            "state machine" => {
                self.add("", &MACHINE);
                self.add("switch.", &SWITCH);
                self.add_banks(schema);
            }
            "velocity input" | "host pose" => self.add("", &[("buffer", Type::Buffer, 1)]),
            _ => {}
        }
    }

    /// Two banks of the largest state's size, each filled from its start.
    fn add_banks(&mut self, schema: &mut Schema) {
        let (Some(banks), old) = (&self.today.banks, &mut *self.old) else { return };
        let sizes = banks.cases.iter().map(|&case| schema.groups[case as usize].size);
        let bank = sizes.fold(Size::default(), |most, size| Size {
            bytes: most.bytes.max(size.bytes),
            buffers: most.buffers.max(size.buffers),
        });
        banks.cases.iter().for_each(|&case| schema.groups[case as usize].size = bank);
        let [selectors, current, fade] = ["states", "switch.bank", "switch.fade.source"]
            .map(|name| old.field(name).map_or(0, |field| field.offset));
        let (start, end) = (self.size, self.size.plus(bank).plus(bank));
        old.banks = Some(Banks { selectors, current, fade, start, end, ..banks.clone() });
        self.size = end;
    }
}
