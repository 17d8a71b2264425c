//! A field that holds a velocity or a direction over the ground.

use anim_core::Result;
use anim_core::glam::{DVec3, Vec2, Vec3Swizzles};

use crate::compile::Compiler;
use crate::decide::Context;
use crate::def::Checker;
use crate::expr::Scalar;
use crate::{ParameterType, Space, VectorValue};

/// Components are cut off here, so that their squares stay finite.
const LARGEST: f64 = 1e6;

pub(super) struct Direction {
    /// Zero if the field is absent.
    parts: [Scalar; 3],
    is_global: bool,
}

impl Direction {
    pub fn check(
        c: &Checker<'_>,
        field: &str,
        vector: Option<&VectorValue>,
        space: Option<Space>,
    ) -> Result<()> {
        c.require(
            space != Some(Space::Bone),
            "space",
            "it is `global` or `character`, not `bone`",
        )?;
        c.vector(field, vector, ParameterType::Vector)
    }

    /// The space is `global` by default.
    pub fn compile(
        c: &mut Compiler<'_>,
        vector: Option<&VectorValue>,
        space: Option<Space>,
    ) -> Result<Self> {
        let is_global = vector.is_some() && space != Some(Space::Character);
        Ok(Self { parts: c.vector(vector, [0.0; 3])?, is_global })
    }

    /// Its (x, z) in the character's space.
    #[inline]
    pub fn level(&self, cx: &Context<'_>) -> Vec2 {
        let given = DVec3::from(self.parts.each_ref().map(|part| part.get(cx.values)));
        let given = given.clamp(DVec3::splat(-LARGEST), DVec3::splat(LARGEST)).as_vec3();
        if self.is_global {
            (cx.placement.rotation.conjugate() * given).xz() / cx.placement.scale
        } else {
            given.xz()
        }
    }
}
