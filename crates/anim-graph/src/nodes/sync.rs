//! `sync`: one phase for all the looping clips below a node.

use anim_core::{Result, error};
use bytemuck::{Pod, Zeroable};

use super::{Define, Run, Visit};
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Step, SyncStep};
use crate::def::{Checker, Expect, Produces, definition};
use crate::expr::Scalar;
use crate::pose::Operand;
use crate::{SyncMode, Value};

definition! {
    /// Keeps the looping `clip` nodes below it in step, at the weighted mean of their paces. The
    /// heaviest fires the events of the group.
    SyncGroup {
        /// The node whose clips are synced.
        input: String,
    } optional {
        /// Default `markers`.
        mode: SyncMode,
        /// Multiplies the pace. Default 1; it may be negative.
        speed: Value,
        /// The phase to start at, in cycles. Default 0.
        offset: Value,
    }
}

impl Define for SyncGroup {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("input", &self.input, Expect::AnyPose)?;
        c.value("speed", self.speed.as_ref())?;
        c.value("offset", self.offset.as_ref())
    }

    fn produces(&self) -> Produces {
        Produces::AsInput
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let (speed, offset) =
            (c.scalar(self.speed.as_ref(), 1.0)?, c.scalar(self.offset.as_ref(), 0.0)?);
        group(c, "input", self.mode.unwrap_or(SyncMode::Markers), [speed, offset], |c| {
            c.input(&self.input)
        })
    }
}

/// Compiles `body` under a phase of its own, if a node's `sync` field asks for one.
pub(super) fn synced<'a>(
    c: &mut Compiler<'a>,
    mode: Option<SyncMode>,
    body: impl FnOnce(&mut Compiler<'a>) -> Result<NodeIndex>,
) -> Result<NodeIndex> {
    match mode {
        Some(mode) => group(c, "sync", mode, [Scalar::Constant(1.0), Scalar::Constant(0.0)], body),
        None => body(c),
    }
}

fn group<'a>(
    c: &mut Compiler<'a>,
    field: &str,
    mode: SyncMode,
    [speed, offset]: [Scalar; 2],
    body: impl FnOnce(&mut Compiler<'a>) -> Result<NodeIndex>,
) -> Result<NodeIndex> {
    let followers = c.followers;
    let input = c.scope(|c| {
        (c.setting.sync, c.setting.always_follows) = (Some(mode), true);
        body(c)
    })?;
    if c.followers == followers {
        return Err(c.at(
            field,
            error!(BadGraph, "nothing below it can be synced; that takes `clip` nodes that loop"),
        ));
    }
    let (state, node) = (c.state::<Cycle>(), c.node_name());
    c.describe(format_args!("{mode:?}"));
    Ok(c.emit(Phase { input, speed, offset, state, node }))
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Cycle {
    has_started: f64,
    /// Never wrapped, as a clip may hold any number of cycles.
    phase: f64,
}

pub(crate) struct Phase {
    input: NodeIndex,
    speed: Scalar,
    offset: Scalar,
    state: u32,
    node: u32,
}

impl Run for Phase {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let outer = cx.sync;
        let sync = outer.unwrap_or_else(|| {
            let is_start = cx.load::<Cycle>(step.base, self.state).has_started == 0.0;
            let dt = step.dt * self.speed.get(cx.values);
            SyncStep {
                is_start,
                ..cx.advance_phase(
                    step,
                    self.get(cx, step.base),
                    dt,
                    &[(self.input, step.base, 1.0)],
                )
            }
        });
        cx.store(step.base, self.state, Cycle { has_started: 1.0, phase: sync.to });
        cx.remember(step, self.node, "sync", "", [sync.to, 0.0]);
        cx.sync = Some(sync);
        let pose = cx.update(self.input, step);
        cx.sync = outer;
        pose
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }
}

impl Phase {
    pub fn get(&self, cx: &Context<'_>, base: Base) -> f64 {
        match cx.load::<Cycle>(base, self.state) {
            cycle if cycle.has_started != 0.0 => cycle.phase,
            _ => cx
                .recall(self.node, "sync")
                .map_or_else(|| self.offset.get(cx.values), |memory| memory.numbers[0]),
        }
    }
}
