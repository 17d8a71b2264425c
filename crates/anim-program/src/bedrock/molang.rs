//! Molang's queries and variables, as parameters of the graph.

use anim_core::bedrock::molang::{self, Machine, Moment, Name};
use anim_core::{Clip, Result, ensure};
use indexmap::IndexSet;

use crate::ParameterType;
use crate::decide::{Context, Step};
use crate::values::{Bound, Declaration, Values};

/// The value of a parameter that only a clip has declared, until something sets it. It reads as 0,
/// and storing a value turns -0 into 0.
const UNSET: f64 = -0.0;

/// The slots of a graph that Molang uses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variables {
    /// A pass notes what it assigns to each in `Notes::assigned`, in this order.
    pub slots: IndexSet<u32>,
    /// Holds the last update's step, so that deciding its pose again gives the same one.
    pub delta_time: Option<u32>,
}

impl Variables {
    /// Room for what one pass assigns.
    pub fn notes(&self) -> Vec<Option<f64>> {
        vec![None; self.slots.len()]
    }

    /// Makes an update's assignments the character's.
    #[inline]
    pub fn commit(&self, assigned: &[Option<f64>], inputs: &mut [f64]) {
        for (value, &slot) in assigned.iter().zip(&self.slots) {
            inputs[slot as usize] = value.unwrap_or(inputs[slot as usize]);
        }
    }
}

/// Where one program's names are, in their order. A temporary is nowhere.
#[derive(Clone, Debug)]
pub(crate) struct Names {
    places: Box<[Option<Place>]>,
    /// Whether the program assigns to anything that lasts.
    pub assigns: bool,
}

#[derive(Clone, Copy, Debug)]
struct Place {
    slot: usize,
    /// Among the graph's variables.
    index: usize,
    is_written: bool,
}

impl Values {
    /// Declares the names that a clip's Molang uses, if it has any.
    pub fn declare_molang(&mut self, clip: &Clip) -> Result<()> {
        clip.euler().map_or(Ok(()), |curves| Names::declare(self, &curves.source().program))
    }
}

impl Names {
    /// Declares those that the graph has not.
    pub fn declare(values: &mut Values, program: &molang::Program) -> Result<()> {
        if program.size() > 0 && values.molang.delta_time.is_none() {
            values.push(Declaration::TimeStep)?;
        }
        for Name { text, .. } in program.names().iter().filter(|name| !name.is_temporary()) {
            let Bound { slot, kind } = match parameter(values, text) {
                Some(bound) => bound,
                None => values.add_parameter(text, ParameterType::Float, vec![UNSET], 0.0)?,
            };
            ensure!(
                kind.width() == 1,
                BadGraph,
                "its Molang needs a number in {text:?}, which the graph declares as a {}",
                kind.name()
            );
            values.molang.slots.insert(slot);
        }
        Ok(())
    }

    /// A name that was not declared is like a temporary.
    pub fn find(values: &Values, program: &molang::Program) -> Self {
        let places: Box<[_]> =
            program.names().iter().map(|name| Place::find(values, name)).collect();
        Self { assigns: places.iter().flatten().any(|place| place.is_written), places }
    }

    pub fn count(&self) -> usize {
        self.places.len()
    }

    /// Whether the program reads parameters, none of which has been set.
    pub fn are_unset(&self, cx: &Context<'_>) -> bool {
        let mut read = self.places.iter().flatten().filter(|place| !place.is_written).peekable();
        read.peek().is_some() && read.all(|place| place.value(cx).is_nan())
    }

    /// A machine with the character's clocks and values, at the end of `step`.
    pub fn machine(&self, cx: &Context<'_>, step: &Step, anim_time: f64) -> Machine {
        let delta_time =
            cx.graph.program.values.molang.delta_time.map_or(0.0, |slot| cx.values[slot as usize]);
        let mut machine = Machine::new(Moment {
            anim_time,
            life_time: step.clock + step.dt,
            delta_time,
            seed: cx.seed.into(),
        });
        for (value, place) in machine.values.iter_mut().zip(&self.places) {
            *value = place.map_or(molang::UNSET, |place| place.value(cx));
        }
        machine
    }

    /// Notes what the machine has assigned, for later clips and the next update.
    pub fn keep(&self, cx: &mut Context<'_>, machine: &Machine) {
        for (&value, place) in machine.values.iter().zip(&self.places) {
            if let Some(place) = place.filter(|place| place.is_written && !value.is_nan()) {
                cx.notes.assigned[place.index] = Some(value + 0.0);
            }
        }
    }
}

impl Place {
    fn find(values: &Values, name: &Name) -> Option<Self> {
        let Bound { slot, .. } = parameter(values, &name.text).filter(|_| !name.is_temporary())?;
        let index = values.molang.slots.get_index_of(&slot)?;
        Some(Self { slot: slot as usize, index, is_written: name.is_written })
    }

    fn value(self, cx: &Context<'_>) -> f64 {
        let value = cx.notes.assigned[self.index].unwrap_or(cx.values[self.slot]);
        if value.to_bits() == UNSET.to_bits() { molang::UNSET } else { value }
    }
}

fn parameter(values: &Values, name: &str) -> Option<Bound> {
    let spelt = || values.parameters.iter().find(|(declared, _)| is_spelling(declared, name));
    values.parameters.get(name).or_else(|| spelt().map(|(_, bound)| bound)).copied()
}

/// Whether Molang takes `given` for the name `full`, as it takes `Q.is_baby` for `query.is_baby`.
fn is_spelling(given: &str, full: &str) -> bool {
    given.split_once('.').zip(full.split_once('.')).is_some_and(
        |((kind, name), (full_kind, full_name))| {
            let is_kind = kind.eq_ignore_ascii_case(full_kind)
                || full_kind.get(..1).is_some_and(|short| kind.eq_ignore_ascii_case(short));
            is_kind && name.eq_ignore_ascii_case(full_name)
        },
    )
}
