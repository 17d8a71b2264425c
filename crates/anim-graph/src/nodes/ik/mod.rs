//! The IK nodes. Each sets up a solver of `anim-ik`.

mod chain;

mod full_body;
mod limb;
mod look_at;

use anim_core::Result;
use anim_core::glam::{DVec3, Vec3};
use anim_program::code::{self, Linked};

pub use self::chain::{ChainIk, ChainLimit};

pub use self::full_body::{BodyTarget, FullBodyIk};
pub use self::limb::{HumanLimb, Reach, TwoBoneIk};
pub use self::look_at::LookAt;

use crate::compile::Compiler;
use crate::def::{Checker, Expect};
use crate::{ParameterType, Space, Value, VectorValue};

/// The fields that every IK node has.
struct Aim<'a> {
    input: &'a str,
    target: &'a VectorValue,
    weight: Option<&'a Value>,
    space: Option<Space>,
}

macro_rules! aim {
    ($node:expr) => {
        super::Aim {
            input: &$node.input,
            target: &$node.target,
            weight: $node.weight.as_ref(),
            space: $node.space,
        }
    };
}
use aim;

impl Aim<'_> {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("input", self.input, Expect::AnyPose)?;
        c.vector("target", Some(self.target), ParameterType::Vector)?;
        c.value("weight", self.weight)?;
        let message = "a target is in `character` or `global` space";
        c.require(self.space != Some(Space::Bone), "space", message)
    }

    fn compile(&self, c: &mut Compiler<'_>, setup: code::SolverSetup) -> Result<code::Solve> {
        Ok(code::Solve {
            input: c.input(self.input)?,
            setup,
            target: c.vector(Some(self.target), [0.0; 3])?,
            weight: c.scalar(self.weight, 1.0)?,
            is_global: self.space.unwrap_or(c.space(self.input)) == Space::Global,
            pole: None,
            rotation: None,
            half_lives: None,
            linked: Linked::default(),
        })
    }
}

fn vector(numbers: Option<[f64; 3]>) -> Option<Vec3> {
    numbers.map(|numbers| DVec3::from(numbers).as_vec3())
}
