//! Fields that take a number, a parameter or an expression.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A constant, or an expression over parameters such as `"clamp(speed / 4, 0, 1)"`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or an expression in a string")]
#[non_exhaustive]
pub enum Value {
    /// A constant.
    Number(f64),
    /// 1 or 0.
    Bool(bool),
    /// Evaluated on every update.
    Expression(String),
}

/// A vector or a quaternion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a parameter's name, or a list of numbers or expressions")]
#[non_exhaustive]
pub enum VectorValue {
    /// A parameter of type `vector` or `rotation`.
    Parameter(String),
    /// x, y, z, and for a rotation w.
    Components(Vec<Value>),
}

/// A parameter's default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, a boolean, a name or a list of numbers")]
#[non_exhaustive]
pub enum Numbers {
    /// For a float or an int.
    One(f64),
    /// For a bool.
    Bool(bool),
    /// For a vector or a rotation.
    Many(Vec<f64>),
    /// For an enum.
    Name(String),
}

impl Numbers {
    /// As `Crowd::set` takes them. A name has none.
    pub fn to_vec(&self) -> Vec<f64> {
        match self {
            Self::One(value) => vec![*value],
            Self::Bool(value) => vec![f64::from(u8::from(*value))],
            Self::Many(values) => values.clone(),
            Self::Name(_) => Vec::new(),
        }
    }
}

macro_rules! convert {
    ($($from:ty => $to:ident::$variant:ident,)*) => {$(
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
pub(super) use convert;

convert! {
    f64 => Value::Number,
    bool => Value::Bool,
    &str => Value::Expression,
    String => Value::Expression,
    &str => VectorValue::Parameter,
    f64 => Numbers::One,
    bool => Numbers::Bool,
    &str => Numbers::Name,
    [f64; 3] => Numbers::Many,
    [f64; 4] => Numbers::Many,
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for VectorValue {
    fn from(components: [T; N]) -> Self {
        Self::Components(components.map(Into::into).into())
    }
}
