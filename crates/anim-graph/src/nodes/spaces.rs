//! The nodes that change what a pose is relative to, or what it owns.
//!
//! Registers always hold bone poses, so a conversion costs nothing: it tells the nodes after it
//! which space to work in, and they convert only the joints that they touch.

use anim_core::Result;

use super::{Define, Run, Visit};
use crate::Space;
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::def::{Checker, Expect, Kind, Produces, definition};
use crate::pose::{Change, Operand};

macro_rules! conversion {
    ($(#[$doc:meta])* $name:ident, $space:ident) => {
        definition! {
            $(#[$doc])*
            $name {
                /// A pose in any space.
                input: String,
            } optional {}
        }

        impl Define for $name {
            fn check(&self, c: &mut Checker<'_>) -> Result<()> {
                c.input("input", &self.input, Expect::AnyPose)
            }

            fn produces(&self) -> Produces {
                Produces::Fixed(Kind::Pose(Space::$space))
            }

            fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
                c.input(&self.input)
            }
        }
    };
}

conversion! {
    /// The same pose, with each joint relative to its parent.
    ToBone, Bone
}

conversion! {
    /// The same pose, relative to the character.
    ToCharacter, Character
}

conversion! {
    /// The same pose, in the world.
    ToGlobal, Global
}

definition! {
    /// The same pose, owning every channel: those that it lacked hold the rest pose.
    ExtendSkeleton {
        /// A pose in any space.
        input: String,
    } optional {}
}

impl Define for ExtendSkeleton {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("input", &self.input, Expect::AnyPose)
    }

    fn produces(&self) -> Produces {
        Produces::AsInput
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let input = c.input(&self.input)?;
        Ok(c.emit(Fill { input }))
    }
}

pub(crate) struct Fill {
    input: NodeIndex,
}

impl Run for Fill {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let pose = cx.update(self.input, step);
        cx.ops.change(pose, Change::Fill)
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }
}

definition! {
    /// The rest pose, which owns no channel.
    RestPose {} optional {}
}

impl Define for RestPose {
    fn check(&self, _: &mut Checker<'_>) -> Result<()> {
        Ok(())
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        Ok(c.emit(Rest))
    }
}

pub(crate) struct Rest;

impl Run for Rest {
    fn update(&self, _: &mut Context<'_>, _: &Step) -> Operand {
        Operand::Rest
    }
}
