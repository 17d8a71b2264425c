//! A field that holds a velocity or a direction over the ground.

use anim_core::Result;
use anim_program::code::Direction;

use crate::compile::Compiler;
use crate::def::Checker;
use crate::{ParameterType, Space, VectorValue};

pub(super) fn check(
    c: &Checker<'_>,
    field: &str,
    vector: Option<&VectorValue>,
    space: Option<Space>,
) -> Result<()> {
    c.require(space != Some(Space::Bone), "space", "it is `global` or `character`, not `bone`")?;
    c.vector(field, vector, ParameterType::Vector)
}

/// The space is `global` by default.
pub(super) fn compile(
    c: &mut Compiler<'_>,
    vector: Option<&VectorValue>,
    space: Option<Space>,
) -> Result<Direction> {
    let is_global = vector.is_some() && space != Some(Space::Character);
    Ok(Direction { parts: c.vector(vector, [0.0; 3])?, is_global })
}
