//! A pose that the host supplies.

use crate::bake::baked;
use crate::decide::{Context, NodeIndex, Step};
use crate::instructions::Run;
use crate::program::HostIndex;
use crate::tape::{Make, Operand};

baked! {
    pub struct HostPose {
        pub buffer: HostIndex,
        pub fallback: Option<NodeIndex>,
    }
}

impl Run for HostPose {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let fallback = self.fallback.map_or(Operand::Rest, |node| cx.update(node, step));
        cx.tape.make(Make::Held { buffer: cx.graph.size.buffers + self.buffer.0, fallback })
    }
}
