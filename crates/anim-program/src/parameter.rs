//! What a host sets.

use anim_core::{Error, Result, error};

/// What a parameter holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ParameterType {
    /// Any finite number.
    #[default]
    Float,
    /// A whole number.
    Int,
    /// 1 for anything but 0.
    Bool,
    /// A bool that the next update sees, and then clears.
    Trigger,
    /// x, y, z.
    Vector,
    /// A quaternion x, y, z, w, normalised when it is set.
    Rotation,
    /// One of its named `values`, set by its number from 0.
    Enum,
}

crate::bake::baked_enum!(ParameterType { Float, Int, Bool, Trigger, Vector, Rotation, Enum });

impl ParameterType {
    /// How many numbers one value has.
    #[inline]
    pub fn width(self) -> usize {
        match self {
            Self::Vector => 3,
            Self::Rotation => 4,
            _ => 1,
        }
    }

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        ["float", "int", "bool", "trigger", "vector", "rotation", "enum"][self as usize]
    }

    /// An error unless `value` is one of this type.
    #[doc(hidden)]
    #[inline(always)]
    pub fn check(self, value: &[f64]) -> Result<()> {
        let problem = match self {
            _ if value.len() != self.width() => return Err(self.wrong_width(value.len())),
            _ if !value.iter().all(|x| x.is_finite()) => "is not finite",
            Self::Int | Self::Enum if !is_whole(value[0]) => "is not a whole number",
            Self::Rotation if !(1e-12..1e12).contains(&square(value)) => "is no rotation",
            _ => return Ok(()),
        };
        Err(refusal(value, problem))
    }

    #[cold]
    fn wrong_width(self, count: usize) -> Error {
        error!(InvalidArgument, "a {} has {} numbers, not {count}", self.name(), self.width())
    }

    /// Stores a checked value.
    #[inline(always)]
    pub(crate) fn store(self, value: &[f64], slots: &mut [f64]) {
        match self {
            // Never -0, which marks a Molang name that nothing has set.
            Self::Float | Self::Int | Self::Enum => slots[0] = value[0] + 0.0,
            Self::Bool | Self::Trigger => slots[0] = f64::from(u8::from(value[0] != 0.0)),
            Self::Vector => slots[..3].copy_from_slice(value),
            Self::Rotation => {
                let length = square(value).sqrt();
                slots.iter_mut().zip(value).for_each(|(slot, x)| *slot = x / length);
            }
        }
    }
}

/// Out of line, or the compiler rounds the values of every other type too, just in case.
#[inline(never)]
fn is_whole(value: f64) -> bool {
    value.fract() == 0.0
}

#[cold]
fn refusal(value: &[f64], problem: &str) -> Error {
    match value {
        [only] => error!(InvalidArgument, "{only} {problem}"),
        _ => error!(InvalidArgument, "{value:?} {problem}"),
    }
}

fn square(value: &[f64]) -> f64 {
    value.iter().map(|x| x * x).sum()
}
