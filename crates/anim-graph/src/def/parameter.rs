//! The declaration of what a host sets.

use anim_core::{Result, ensure, names};
use anim_program::ParameterType;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{GraphDef, Numbers};
use crate::limits::MAX_ENUM_VALUES;

/// A parameter. In JSON a plain number declares a float, and a plain boolean a bool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "a number, a boolean or an object")]
#[schemars(transform = allow_shorthand)]
#[non_exhaustive]
pub struct Parameter {
    /// Default `float`.
    #[serde(rename = "type")]
    pub kind: ParameterType,
    /// Its value until the host sets one. Default zero, no rotation, or an enum's first value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Numbers>,
    /// Seconds in which a float, vector or rotation gets half way to a new value. Default 0: at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub half_life: Option<f64>,
    /// An enum's values, which the host sets by their numbers from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<String>>,
}

fn allow_shorthand(schema: &mut schemars::Schema) {
    schema.insert("type".to_owned(), serde_json::json!(["object", "number", "boolean"]));
}

impl Parameter {
    /// An enum with these values.
    pub fn one_of(values: impl IntoIterator<Item: Into<String>>) -> Self {
        let values = Some(values.into_iter().map(Into::into).collect());
        Self { values, ..ParameterType::Enum.into() }
    }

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

    pub(crate) fn choices(&self) -> &[String] {
        self.values.as_deref().unwrap_or_default()
    }

    pub(crate) fn default_value(&self) -> Vec<f64> {
        match (&self.default, self.kind) {
            (Some(Numbers::Name(name)), _) => self
                .choices()
                .iter()
                .position(|it| it == name)
                .map(|at| at as f64)
                .into_iter()
                .collect(),
            (Some(default), _) => default.to_vec(),
            (None, ParameterType::Rotation) => vec![0.0, 0.0, 0.0, 1.0],
            (None, kind) => vec![0.0; kind.width()],
        }
    }

    fn check_values(&self) -> Result<()> {
        let (values, is_enum) = (self.choices(), self.kind == ParameterType::Enum);
        ensure!(is_enum || self.values.is_none(), BadGraph, "only \"type\": \"enum\" has `values`");
        ensure!(!is_enum || !values.is_empty(), BadGraph, "an enum needs `values`");
        ensure!(
            values.len() <= MAX_ENUM_VALUES,
            LimitExceeded,
            "more than the limit of {MAX_ENUM_VALUES} values"
        );
        for (index, value) in values.iter().enumerate() {
            let is_plain = !value.trim().is_empty() && !value.contains('\'') && value != "*";
            ensure!(is_plain, BadGraph, "value {value:?} is blank, is `*` or has a quote");
            ensure!(!values[..index].contains(value), BadGraph, "value {value:?} is there twice");
        }
        match &self.default {
            Some(Numbers::Name(name)) if is_enum => {
                names::find(values.iter().map(String::as_str), name, "value", "`values`").map(drop)
            }
            default => {
                let is_name = matches!(default, Some(Numbers::Name(_)));
                ensure!(
                    default.is_none() || is_name == is_enum,
                    BadGraph,
                    "an enum's `default` is a name, and no other's is"
                );
                Ok(())
            }
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.check_values()?;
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

impl GraphDef {
    pub(crate) fn find_parameter(&self, name: &str) -> Result<&Parameter> {
        let all = self.parameters.keys().map(String::as_str);
        self.parameters.get(name).ok_or_else(|| names::unknown(all, name, "parameter", "the graph"))
    }

    /// The values of the parameter of this name, if it is an enum.
    pub(crate) fn choices(&self, parameter: &str) -> &[String] {
        self.parameters.get(parameter).map_or(&[], Parameter::choices)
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
