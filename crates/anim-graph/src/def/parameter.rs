//! The declaration of what a host sets.

use anim_core::{Error, Result, ensure, error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Numbers;

/// What a parameter holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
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
}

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
        ["float", "int", "bool", "trigger", "vector", "rotation"][self as usize]
    }

    /// An error unless `value` is one of this type.
    #[doc(hidden)]
    #[inline(always)]
    pub fn check(self, value: &[f64]) -> Result<()> {
        let problem = match self {
            _ if value.len() != self.width() => return Err(self.wrong_width(value.len())),
            _ if !value.iter().all(|x| x.is_finite()) => "is not finite",
            Self::Int if !is_whole(value[0]) => "is not a whole number",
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
            Self::Float | Self::Int => slots[0] = value[0] + 0.0,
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

/// A parameter. In JSON a plain number declares a float, and a plain boolean a bool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "a number, a boolean or an object")]
#[schemars(transform = allow_shorthand)]
#[non_exhaustive]
pub struct Parameter {
    /// Default `float`.
    #[serde(rename = "type")]
    pub kind: ParameterType,
    /// Its value until the host sets one. Default zero, or no rotation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Numbers>,
    /// Seconds in which a float, vector or rotation gets half way to a new value. Default 0: at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub half_life: Option<f64>,
}

fn allow_shorthand(schema: &mut schemars::Schema) {
    schema.insert("type".to_owned(), serde_json::json!(["object", "number", "boolean"]));
}

impl Parameter {
    /// Sets `default`.
    #[must_use]
    pub fn with_default(mut self, default: impl Into<Numbers>) -> Self {
        self.default = Some(default.into());
        self
    }

    /// Sets `half_life`.
    #[must_use]
    pub fn half_life(mut self, seconds: f64) -> Self {
        self.half_life = Some(seconds);
        self
    }

    pub(crate) fn default_value(&self) -> Vec<f64> {
        match (&self.default, self.kind) {
            (Some(default), _) => default.to_vec(),
            (None, ParameterType::Rotation) => vec![0.0, 0.0, 0.0, 1.0],
            (None, kind) => vec![0.0; kind.width()],
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.kind.check(&self.default_value())?;
        let half_life = self.half_life.unwrap_or(0.0);
        ensure!(
            half_life >= 0.0 && half_life.is_finite(),
            BadGraph,
            "half_life {half_life} is negative or not finite"
        );
        let is_continuous = matches!(
            self.kind,
            ParameterType::Float | ParameterType::Vector | ParameterType::Rotation
        );
        ensure!(
            half_life == 0.0 || is_continuous,
            BadGraph,
            "a {} cannot have a half_life",
            self.kind.name()
        );
        Ok(())
    }
}

impl From<ParameterType> for Parameter {
    fn from(kind: ParameterType) -> Self {
        Self { kind, ..Self::default() }
    }
}

impl From<f64> for Parameter {
    fn from(default: f64) -> Self {
        Self::default().with_default(default)
    }
}

impl From<bool> for Parameter {
    fn from(default: bool) -> Self {
        Self::from(ParameterType::Bool).with_default(default)
    }
}
