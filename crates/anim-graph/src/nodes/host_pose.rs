//! `host_pose`: a pose that the host supplies.

use anim_core::Result;

use super::{Define, Run};
use crate::compile::Compiler;
use crate::decide::{Context, NodeIndex, Step};
use crate::def::{Checker, Expect, definition};
use crate::graph::HostBuffer;
use crate::pose::{Make, Operand};

definition! {
    /// The pose that the host last set for the character.
    HostPose {} optional {
        /// The name that the host knows it by. By default the node's id.
        name: String,
        /// The node to show while none is set; it plays on either way. By default the rest pose.
        fallback: String,
    }
}

impl Define for HostPose {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        self.name.iter().try_for_each(|name| c.name("name", name))?;
        self.fallback.iter().try_for_each(|id| c.input("fallback", id, Expect::Bone))
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let buffer = c.host_buffer(HostBuffer::Pose, self.name.as_deref().unwrap_or(c.id()));
        let fallback = self.fallback.as_ref().map(|id| c.input(id)).transpose()?;
        Ok(c.emit(Supplied { buffer, fallback }))
    }
}

pub(crate) struct Supplied {
    /// Among the host's buffers.
    buffer: u32,
    fallback: Option<NodeIndex>,
}

impl Run for Supplied {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let fallback = self.fallback.map_or(Operand::Rest, |node| cx.update(node, step));
        cx.ops.make(Make::Held { buffer: cx.graph.size.buffers + self.buffer, fallback })
    }
}
