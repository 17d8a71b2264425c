//! A `clip` node whose time comes from its Bedrock clip's `anim_time_update`.

use anim_core::Result;
use anim_core::euler::Value;
use anim_core::molang::{Expression, Program};
use bytemuck::{Pod, Zeroable};

use super::Run;
use crate::compile::Compiler;
use crate::decide::{Context, Mode, NodeIndex, Step};
use crate::euler::Names;
use crate::limits::MAX_VALUE;
use crate::playback::{Playback, Wrap};
use crate::pose::Operand;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Clock {
    has_started: f64,
    /// Seconds of the clip, within one period.
    position: f64,
}

pub(crate) struct Driven {
    playback: Playback,
    program: Box<Program>,
    next_time: Expression,
    names: Names,
    vanishes: bool,
    clock: u32,
}

impl Driven {
    /// `None` if the clip has no `anim_time_update`.
    pub(super) fn compile(
        c: &mut Compiler<'_>,
        playback: Playback,
        vanishes: bool,
    ) -> Result<Option<NodeIndex>> {
        let Some(curves) = &c.graph.clips[playback.clip as usize].euler else { return Ok(None) };
        // In a program of its own, whose names are only those that it reads.
        let (source, mut program) = (curves.clip.source(), Box::<Program>::default());
        let next_time = match source.time_update {
            None => return Ok(None),
            Some(Value::Number(time)) => program.add(&time.to_string())?,
            Some(Value::Expression(expression)) => program.add(source.program.text(expression))?,
        };
        let (names, clock) = (Names::bind(&mut c.graph.values, &program)?, c.state::<Clock>());
        c.describe(format_args!("by {:?}", program.text(next_time)));
        Ok(Some(c.emit(Self { playback, program, next_time, names, vanishes, clock })))
    }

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
}

impl Run for Driven {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let Clock { has_started, mut position } = cx.load(step.base, self.clock);
        let is_start = has_started == 0.0;
        if is_start {
            position = cx
                .recall(self.playback.node, "clip")
                .map_or(0.0, |memory| self.playback.normalize(memory.numbers[0]));
        }
        let (from, to) = self.span(cx, step, position);
        let position = self.playback.normalize(to);
        cx.store(step.base, self.clock, Clock { has_started: 1.0, position });
        cx.remember(step, self.playback.node, "clip", "", [position; 2]);
        let pose = self.playback.play(cx, step, from, to, is_start);
        if self.vanishes && to >= self.playback.length { Operand::Rest } else { pose }
    }
}
