//! The numbers that expressions read: parameters, curves and what is derived from them.

use anim_core::schema::{Record, Schema, Type};
use anim_core::{Result, Writer, ensure};
use indexmap::IndexMap;

use crate::bake::{Bake, Loader, baked_enum};
use crate::bedrock::Variables;
use crate::expr::Scalar;
use crate::instructions::{COMMAND_WORDS, Command, SlotPort};
use crate::link::CLIP_NAMES;
use crate::{CurveId, ParameterType, SlotId};

/// Where a parameter's numbers start.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub slot: u32,
    pub kind: ParameterType,
}

/// What takes the next slots.
#[derive(Clone, Debug)]
pub(crate) enum Declaration {
    /// Its name, type, default and half-life.
    Parameter(String, ParameterType, Vec<f64>, f64),
    Curve(String),
    /// A sub-graph's parameter, which is computed from earlier slots.
    Derived(String, Scalar),
    /// The last update's `dt`, for Molang.
    TimeStep,
    /// What the host last asked of the slot nodes of this name.
    Command(String),
    /// An enum parameter: its name, its default and its values' names.
    Enum(String, u32, Vec<String>),
    /// 1 if the event of this name fired, or its span was open, in the last update.
    Event(String),
    /// The number of the ragdoll's state.
    Ragdoll,
}
baked_enum!(Declaration {
    Parameter(name, kind, default, half_life),
    Curve(name),
    Derived(name, scalar),
    TimeStep,
    Command(name),
    Enum(name, default, choices),
    Event(name),
    Ragdoll,
});

/// Every slot. A character holds each twice: as the host or the last update left it (its inputs),
/// and as the last update read it (its values).
#[derive(Clone, Debug, Default)]
pub struct Values {
    /// Each with its first slot. All else here follows from these.
    declarations: Vec<(u32, Declaration)>,
    pub(crate) parameters: IndexMap<String, Bound>,
    pub(crate) curves: IndexMap<String, u32>,
    pub(crate) commands: IndexMap<String, u32>,
    pub(crate) events: IndexMap<String, u32>,
    pub(crate) ragdoll: Option<u32>,
    /// By slot.
    pub(crate) defaults: Vec<f64>,
    /// With each one's half-life.
    pub(crate) smoothed: Vec<(Bound, f64)>,
    /// Slots that one update sees, and then clears.
    pub(crate) triggers: Vec<u32>,
    derived: Vec<(u32, Scalar)>,
    pub(crate) molang: Variables,
}

impl Values {
    /// The parameter of this name, which is made if there is none.
    pub fn declare(
        &mut self,
        name: &str,
        kind: ParameterType,
        default: &[f64],
        half_life: f64,
    ) -> Result<Bound> {
        if let Some(&bound) = self.parameters.get(name) {
            let (here, elsewhere) = (kind.name(), bound.kind.name());
            ensure!(
                bound.kind == kind,
                BadGraph,
                "parameter {name:?} is a {here} here, and a {elsewhere} elsewhere"
            );
            return Ok(bound);
        }
        let mut stored = default.to_vec();
        kind.check(default).map(|()| kind.store(default, &mut stored))?;
        self.add_parameter(name, kind, stored, half_life)
    }

    /// Like `declare`, for an enum.
    pub fn declare_enum(&mut self, name: &str, default: u32, choices: &[String]) -> Result<Bound> {
        let Some(&bound) = self.parameters.get(name) else {
            let slot = self.push(Declaration::Enum(name.to_owned(), default, choices.to_vec()))?;
            return Ok(Bound { slot, kind: ParameterType::Enum });
        };
        ensure!(
            self.choices(bound.slot) == choices,
            BadGraph,
            "parameter {name:?} has other values elsewhere"
        );
        Ok(bound)
    }

    /// The slot that says whether an event has just fired.
    pub fn event(&mut self, name: &str) -> u32 {
        self.events
            .get(name)
            .copied()
            .unwrap_or_else(|| self.append(Declaration::Event(name.into())))
    }

    /// The slot of the ragdoll's state.
    pub fn ragdoll(&mut self) -> u32 {
        self.ragdoll.unwrap_or_else(|| self.append(Declaration::Ragdoll))
    }

    /// The names of the values of the enum in a slot, if it is one.
    #[inline]
    pub(crate) fn choices(&self, slot: u32) -> &[String] {
        match self.declaration(slot) {
            (_, Declaration::Enum(_, _, choices)) => choices,
            _ => &[],
        }
    }

    /// A slot as an expression spells it.
    pub(crate) fn name_of(&self, slot: u32) -> String {
        match self.declaration(slot) {
            (first, Declaration::Parameter(name, kind, ..)) if kind.width() > 1 => {
                format!("{name}.{}", ["x", "y", "z", "w"][(slot - first) as usize])
            }
            (_, Declaration::Parameter(name, ..) | Declaration::Enum(name, ..))
            | (_, Declaration::Derived(name, _) | Declaration::Command(name)) => name.clone(),
            (_, Declaration::Curve(name)) => format!("curve('{name}')"),
            (_, Declaration::Event(name)) => format!("event('{name}')"),
            (_, Declaration::Ragdoll) => "ragdoll".into(),
            (_, Declaration::TimeStep) => "query.delta_time".into(),
        }
    }

    fn declaration(&self, slot: u32) -> &(u32, Declaration) {
        &self.declarations[self.declarations.partition_point(|(first, _)| *first <= slot) - 1]
    }

    /// A curve and its slot; the curve is made if there is none.
    pub fn curve(&mut self, name: &str) -> (CurveId, u32) {
        match self.curves.get_full(name) {
            Some((index, _, &slot)) => (CurveId::new(index), slot),
            None => (CurveId::new(self.curves.len()), self.append(Declaration::Curve(name.into()))),
        }
    }

    /// The slot nodes of this name, whose command is made if there is none.
    pub fn slot(&mut self, name: &str) -> SlotId {
        SlotId::new(self.commands.get_index_of(name).unwrap_or_else(|| {
            self.append(Declaration::Command(name.into()));
            self.commands.len() - 1
        }))
    }

    /// A new slot that holds the value of an expression.
    pub fn add_derived(&mut self, name: String, scalar: Scalar) -> u32 {
        self.append(Declaration::Derived(name, scalar))
    }

    pub(crate) fn add_parameter(
        &mut self,
        name: &str,
        kind: ParameterType,
        default: Vec<f64>,
        half_life: f64,
    ) -> Result<Bound> {
        let slot = self.push(Declaration::Parameter(name.to_owned(), kind, default, half_life))?;
        Ok(Bound { slot, kind })
    }

    /// Checks a declaration, and gives its first slot.
    pub(crate) fn push(&mut self, declaration: Declaration) -> Result<u32> {
        let is_repeated = match &declaration {
            Declaration::Parameter(name, kind, default, _) => {
                kind.check(default).map(|()| self.parameters.contains_key(name))?
            }
            Declaration::Curve(name) => self.curves.contains_key(name),
            Declaration::Command(name) => self.commands.contains_key(name),
            Declaration::Enum(name, default, choices) => {
                ensure!(
                    (*default as usize) < choices.len(),
                    BadData,
                    "{name:?} has no value #{default}"
                );
                self.parameters.contains_key(name)
            }
            Declaration::Event(name) => self.events.contains_key(name),
            Declaration::Derived(..) | Declaration::TimeStep | Declaration::Ragdoll => false,
        };
        ensure!(!is_repeated, BadData, "a name is declared twice");
        Ok(self.append(declaration))
    }

    fn append(&mut self, declaration: Declaration) -> u32 {
        let (slot, mut defaults) = (self.defaults.len() as u32, &[0.0][..]);
        let choice;
        match &declaration {
            &Declaration::Parameter(ref name, kind, ref default, half_life) => {
                self.smoothed
                    .extend((half_life > 0.0).then_some((Bound { slot, kind }, half_life)));
                self.triggers.extend((kind == ParameterType::Trigger).then_some(slot));
                self.parameters.insert(name.clone(), Bound { slot, kind });
                defaults = default;
            }
            Declaration::Curve(name) => drop(self.curves.insert(name.clone(), slot)),
            Declaration::Derived(_, scalar) => self.derived.push((slot, scalar.clone())),
            Declaration::TimeStep => self.molang.delta_time = Some(slot),
            Declaration::Enum(name, default, _) => {
                self.parameters.insert(name.clone(), Bound { slot, kind: ParameterType::Enum });
                choice = [f64::from(*default)];
                defaults = &choice;
            }
            Declaration::Event(name) => drop(self.events.insert(name.clone(), slot)),
            Declaration::Ragdoll => self.ragdoll = Some(slot),
            Declaration::Command(name) => {
                self.commands.insert(name.clone(), slot);
                self.triggers.push(slot);
                defaults = &[0.0; COMMAND_WORDS];
            }
        }
        self.defaults.extend_from_slice(defaults);
        self.declarations.push((slot, declaration));
        slot
    }

    /// Each declaration's record, for inputs that start at this byte and values that follow them.
    pub(crate) fn records(&self, start: u32, schema: &mut Schema) -> Vec<Record> {
        let records = self.declarations.iter().map(|(slot, declaration)| {
            let [input, value] =
                [*slot, slot + self.defaults.len() as u32].map(|word| start + 8 * word);
            let (record, count) = match declaration {
                Declaration::Parameter(name, kind, ..) => {
                    (Record::new(format!("{} parameter", kind.name()), name), kind.width() as u32)
                }
                Declaration::Curve(name) => (Record::new("curve", name), 1),
                Declaration::Derived(name, _) => (Record::new("sub-graph parameter", name), 1),
                Declaration::TimeStep => (Record::new("Molang time step", ""), 1),
                Declaration::Event(name) => (Record::new("event", name), 1),
                Declaration::Ragdoll => (Record::new("ragdoll state", ""), 1),
                Declaration::Enum(name, _, choices) => {
                    let kind = Type::Index(schema.add_choices(choices));
                    return Record::new("enum parameter", name)
                        .with_field("input", kind, 1, input)
                        .with_field("value", kind, 1, value);
                }
                Declaration::Command(name) => {
                    let record = Record::new("slot command", name).with::<Command>("input", input);
                    return record
                        .with::<Command>("value", value)
                        .retyped(".clip", Type::Choice(CLIP_NAMES));
                }
            };
            record.with_field("input", Type::F64, count, input).with_field(
                "value",
                Type::F64,
                count,
                value,
            )
        });
        records.collect()
    }

    /// How the host reaches each name's slot nodes, which can play nothing so far.
    pub(crate) fn slot_ports(&self) -> IndexMap<String, SlotPort> {
        let port =
            |(name, &at): (&String, _)| (name.clone(), SlotPort { at, ..SlotPort::default() });
        self.commands.iter().map(port).collect()
    }

    pub(crate) fn write(&self, out: &mut Writer) {
        out.list(&self.declarations, |out, (_, declaration)| declaration.write(out));
        self.molang.slots.iter().copied().collect::<Vec<_>>().write(out);
    }

    /// Turns a character's inputs into the values of an update of `dt` seconds. `previous` is
    /// `None` for the first, which smooths nothing.
    #[inline]
    pub(crate) fn refresh(
        &self,
        inputs: &[f64],
        values: &mut [f64],
        previous: Option<&[f64]>,
        dt: f64,
    ) {
        values.copy_from_slice(inputs);
        if let Some(previous) = previous {
            self.smoothed.iter().for_each(|&(bound, half_life)| {
                smooth(bound, values, previous, libm::exp2(-dt.abs() / half_life))
            });
        }
        if let Some(slot) = self.molang.delta_time {
            values[slot as usize] = dt;
        }
        self.derive(values);
    }

    #[inline]
    pub(crate) fn derive(&self, values: &mut [f64]) {
        for (slot, scalar) in &self.derived {
            values[*slot as usize] = scalar.get(values);
        }
    }
}

impl Loader<'_> {
    pub(crate) fn load_values(&mut self) -> Result<()> {
        self.each(|loader| loader.read().and_then(|it| loader.program.values.push(it)).map(drop))?;
        self.each(|loader| {
            let slot = loader.below(loader.program.values.defaults.len(), "value")?;
            loader.program.values.molang.slots.insert(slot);
            Ok(())
        })
    }
}

/// Takes a parameter back towards its last value, by the share `left`.
fn smooth(Bound { slot, kind }: Bound, values: &mut [f64], previous: &[f64], left: f64) {
    let slots = slot as usize..slot as usize + kind.width();
    let (now, before) = (&mut values[slots.clone()], &previous[slots]);
    let is_rotation = kind == ParameterType::Rotation;
    let is_opposite = is_rotation && now.iter().zip(before).map(|(a, b)| a * b).sum::<f64>() < 0.0;
    let left_signed = if is_opposite { -left } else { left };
    for (now, &before) in
        now.iter_mut().zip(before).filter(|(now, before)| is_rotation || **now != **before)
    {
        *now = *now * (1.0 - left) + before * left_signed;
    }
    let length = now.iter().map(|x| x * x).sum::<f64>().sqrt();
    if is_rotation && length > 0.0 {
        now.iter_mut().for_each(|x| *x /= length);
    }
}
