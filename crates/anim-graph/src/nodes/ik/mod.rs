//! The IK nodes. Each sets up a solver of `anim-ik`.

mod chain;

mod full_body;
mod limb;
mod look_at;

use anim_core::glam::{DVec3, Vec3};
use anim_core::{JointId, Result, Socket, Transform, error};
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
    relative_to: Option<&'a str>,
}

macro_rules! aim {
    ($node:expr) => {
        super::Aim {
            input: &$node.input,
            target: &$node.target,
            weight: $node.weight.as_ref(),
            space: $node.space,
            relative_to: $node.relative_to.as_deref(),
        }
    };
}
use aim;

impl Aim<'_> {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("input", self.input, Expect::AnyPose)?;
        c.vector("target", Some(self.target), ParameterType::Vector)?;
        c.value("weight", self.weight)?;
        let has_both = self.space.is_some() && self.relative_to.is_some();
        c.require(!has_both, "space", "give either this or `relative_to`")?;
        let message = "a target is in `character` or `global` space";
        c.require(self.space != Some(Space::Bone), "space", message)
    }

    fn compile(&self, c: &mut Compiler<'_>, setup: code::SolverSetup) -> Result<code::Solve> {
        Ok(code::Solve {
            input: c.input(self.input)?,
            setup,
            target: c.vector(Some(self.target), [0.0; 3])?,
            weight: c.scalar(self.weight, 1.0)?,
            is_global: self.relative_to.is_none()
                && self.space.unwrap_or(c.space(self.input)) == Space::Global,
            frame: self.relative_to.map(|name| frame(c, name)).transpose()?,
            pole: None,
            rotation: None,
            half_lives: None,
            linked: Linked::default(),
        })
    }
}

/// The joint of the socket or joint of this name, and the matrix into that joint's space.
fn frame(c: &Compiler<'_>, name: &str) -> Result<(JointId, [f32; 12])> {
    let sockets = c.rig.sockets().iter();
    let socket = match sockets.clone().find(|socket| socket.name == name) {
        Some(socket) => socket.clone(),
        None => {
            let joint = c.joint("relative_to", name).map_err(|e| match c.rig.find_socket(name) {
                Err(other) if sockets.len() > 0 => error!(NotFound, "{e}; and {other}"),
                _ => e,
            });
            Socket::new(name, joint?, Transform::IDENTITY)
        }
    };
    Ok((socket.joint, socket.to_joint(c.skeleton()).to_cols_array()))
}

fn vector(numbers: Option<[f64; 3]>) -> Option<Vec3> {
    numbers.map(|numbers| DVec3::from(numbers).as_vec3())
}
