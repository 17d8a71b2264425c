//! A curve between two poses, with a velocity at each end.

use anim_core::kernels::hermite_basis;

use crate::bake::baked;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::expr::Scalar;
use crate::instructions::{Run, Visit};
use crate::program::HostIndex;
use crate::tape::{Make, Operand};

baked! {
    pub struct Hermite {
        pub ends: [NodeIndex; 2],
        pub velocities: [Option<HostIndex>; 2],
        pub phase: Scalar,
        pub seconds: f32,
    }
}

impl Run for Hermite {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let phase = self.phase.get(cx.values).clamp(0.0, 1.0) as f32;
        if phase == 0.0 || phase == 1.0 {
            cx.idle(self.ends[usize::from(phase == 0.0)], step);
            return cx.update(self.ends[usize::from(phase == 1.0)], step);
        }
        let basis = hermite_basis(phase, self.seconds);
        let ends = [0, 1].map(|end| cx.update(self.ends[end], &step.scaled(basis[end])));
        let velocities = self.velocities.map(|buffer| Some(cx.graph.size.buffers + buffer?.0));
        cx.tape.make(Make::Hermite { ends, velocities, basis })
    }

    fn leaders(&self, cx: &Context<'_>, base: Base, visit: Visit<'_>) {
        let basis = hermite_basis(self.phase.get(cx.values).clamp(0.0, 1.0) as f32, 0.0);
        self.ends.iter().zip(basis).for_each(|(&end, weight)| visit(end, base, weight.into()));
    }
}
