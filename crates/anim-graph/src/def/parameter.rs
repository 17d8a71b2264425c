//! The declaration of what a host sets.

use anim_core::{Result, ensure};
use anim_program::ParameterType;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Numbers;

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
