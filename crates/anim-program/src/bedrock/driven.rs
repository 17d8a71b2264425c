//! A `clip` node whose time comes from its Bedrock clip's `anim_time_update`.

use anim_core::bedrock::euler::Value;
use anim_core::bedrock::molang::{Expression, Program};
use anim_core::{Clip, Result, fields};
use bytemuck::{Pod, Zeroable};

use super::Names;
use crate::bake::{Linked, baked};
use crate::decide::{Context, Mode, Step};
use crate::instructions::{ClipRange, Run};
use crate::limits::MAX_VALUE;
use crate::link::Linker;
use crate::playback::{Playback, Wrap};
use crate::tape::Operand;
use crate::values::Values;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Clock {
    has_started: f64,
    /// Seconds of the clip, within one period.
    position: f64,
}

fields!(Clock { has_started, position });

baked! {
    pub struct Driven {
        pub range: ClipRange,
        /// Molang.
        pub next_time: String,
        pub vanishes: bool,
        pub linked: Linked<Option<Box<Drive>>>,
    }
}

#[derive(Clone, Debug)]
pub struct Drive {
    playback: Playback,
    /// Of `next_time` alone, so that its names are only those that it reads.
    program: Program,
    next_time: Expression,
    names: Names,
    vanishes: bool,
    clock: u32,
}

impl Driven {
    /// The clip's `anim_time_update`, if it has one.
    pub fn expression(clip: &Clip) -> Option<String> {
        let source = clip.euler()?.source();
        Some(match source.time_update? {
            Value::Number(time) => time.to_string(),
            Value::Expression(expression) => source.program.text(expression).to_owned(),
        })
    }

    /// Declares the names that `next_time` uses.
    pub fn new(
        values: &mut Values,
        range: ClipRange,
        next_time: String,
        vanishes: bool,
    ) -> Result<Self> {
        let mut program = Program::default();
        program.add(&next_time)?;
        Names::declare(values, &program)?;
        Ok(Self { range, next_time, vanishes, linked: Linked::default() })
    }
}

impl Run for Driven {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        let (playback, mut program) = (self.range.playback(l), Program::default());
        let next_time = program.add(&self.next_time).map_err(|e| l.at("clip", e))?;
        let names = Names::find(&l.graph.program.values, &program);
        l.begin_state("driven clip");
        let (vanishes, clock) = (self.vanishes && playback.length > 0.0, l.take::<Clock>(""));
        *self.linked =
            Some(Box::new(Drive { playback, program, next_time, names, vanishes, clock }));
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        self.linked.as_ref().map_or(Operand::Rest, |drive| drive.update(cx, step))
    }
}

impl Drive {
    /// The positions that a step goes from and to.
    fn span(&self, cx: &mut Context<'_>, step: &Step, from: f64) -> (f64, f64) {
        // As in Blockbench, the clip plays by itself until the host gives it something to follow.
        if self.names.are_unset(cx) || cx.mode == Mode::Seek {
            return (from, from + step.dt);
        }
        if !cx.is_live() || cx.notes.is_partial {
            return (from, from);
        }
        let mut machine = self.names.machine(cx, step, from);
        let to = machine
            .run(&self.program, self.next_time)
            .clamp(-MAX_VALUE * MAX_VALUE, MAX_VALUE * MAX_VALUE);
        self.names.keep(cx, &machine);
        let period =
            self.playback.length * if self.playback.wrap == Wrap::PingPong { 2.0 } else { 1.0 };
        if self.playback.wrap == Wrap::Clamp || period == 0.0 {
            return (from, to);
        }
        // A distance keeps growing while the position wraps, so the step is the shortest way there.
        (from + period * ((to - from) / period).round(), to)
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let Clock { has_started, position } = cx.load(step.base, self.clock);
        let is_start = has_started == 0.0;
        let (from, to) = self.span(cx, step, position);
        let position = self.playback.normalize(to);
        cx.store(step.base, self.clock, Clock { has_started: 1.0, position });
        let pose = self.playback.play(cx, step, from, to, is_start);
        if self.vanishes && to >= self.playback.length { Operand::Rest } else { pose }
    }
}
