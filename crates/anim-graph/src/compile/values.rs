//! The numbers that expressions read: parameters, curves and what is derived from them.

use anim_core::{Result, ensure};
use indexmap::IndexMap;

use crate::euler::Variables;
use crate::expr::Scalar;
use crate::{Parameter, ParameterType};

/// Where a parameter's numbers start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound {
    pub slot: u32,
    pub kind: ParameterType,
}

/// Every slot. A character holds each twice: as the host or the last update left it (its inputs),
/// and as the last update read it (its values).
#[derive(Debug, Default)]
pub(crate) struct Values {
    pub parameters: IndexMap<String, Bound>,
    pub curves: IndexMap<String, u32>,
    /// By slot.
    pub defaults: Vec<f64>,
    /// With each one's half-life.
    pub smoothed: Vec<(Bound, f64)>,
    /// Slots that one update sees, and then clears.
    pub triggers: Vec<u32>,
    /// Slots that are computed, each from earlier ones.
    pub derived: Vec<(u32, Scalar)>,
    pub molang: Variables,
}

impl Values {
    /// New slots with these defaults.
    pub fn allocate(&mut self, defaults: &[f64]) -> u32 {
        self.defaults.extend_from_slice(defaults);
        (self.defaults.len() - defaults.len()) as u32
    }

    /// The parameter of this name, which is made if there is none.
    pub fn declare(&mut self, name: &str, parameter: &Parameter) -> Result<Bound> {
        let kind = parameter.kind;
        if let Some(&bound) = self.parameters.get(name) {
            let (here, elsewhere) = (kind.name(), bound.kind.name());
            ensure!(
                bound.kind == kind,
                BadGraph,
                "parameter {name:?} is a {here} here, and a {elsewhere} elsewhere"
            );
            return Ok(bound);
        }
        let mut default = parameter.default_value();
        kind.store(&default.clone(), &mut default);
        let bound = Bound { slot: self.allocate(&default), kind };
        self.smoothed.extend(
            parameter
                .half_life
                .filter(|&half_life| half_life > 0.0)
                .map(|half_life| (bound, half_life)),
        );
        self.triggers.extend((kind == ParameterType::Trigger).then_some(bound.slot));
        self.parameters.insert(name.to_owned(), bound);
        Ok(bound)
    }

    /// A curve's index and its slot; the curve is made if there is none.
    pub fn curve(&mut self, name: &str) -> (u32, u32) {
        if !self.curves.contains_key(name) {
            let slot = self.allocate(&[0.0]);
            self.curves.insert(name.to_owned(), slot);
        }
        self.curves.get_full(name).map_or((0, 0), |(index, _, &slot)| (index as u32, slot))
    }

    /// Turns a character's inputs into the values of an update of `dt` seconds. `previous` is
    /// `None` for the first, which smooths nothing.
    #[inline]
    pub fn refresh(&self, inputs: &[f64], values: &mut [f64], previous: Option<&[f64]>, dt: f64) {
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
    pub fn derive(&self, values: &mut [f64]) {
        for (slot, scalar) in &self.derived {
            values[*slot as usize] = scalar.get(values);
        }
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
