//! A clip at a time that follows from the character's clock alone.

use anim_core::{Result, error};

use crate::bake::{Linked, baked};
use crate::decide::{Context, Step};
use crate::expr::Scalar;
use crate::instructions::Run;
use crate::limits::MAX_EVENTS;
use crate::link::Linker;
use crate::playback::{Playback, Wrap, split};
use crate::program::ClipIndex;
use crate::tape::Operand;

baked! {
    pub struct Sampler {
        pub clip: ClipIndex,
        pub wrap: Wrap,
        /// Whether `offset` and `speed` count cycles, and not seconds.
        pub is_phase: bool,
        /// Seconds at which its time starts again; 0 for the clip's length.
        pub period: f64,
        pub speed: f64,
        pub offset: Scalar,
        pub feeds_angles: bool,
        pub linked: Linked<Timing>,
    }
}

#[derive(Clone, Debug, Default)]
pub struct Timing {
    playback: Playback,
    /// Seconds per unit of `offset` and `speed`.
    unit: f64,
    /// A period that is longer than the clip.
    cut: Option<f64>,
}

impl Run for Sampler {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        let (mut playback, mut cut) = (l.playback(self.clip, self.wrap, self.feeds_angles), None);
        if self.is_phase && playback.is_endless() && self.period <= 0.0 {
            let name = l.graph.clips[self.clip.index()].poses.name();
            let cause =
                error!(BadGraph, "clip {name:?} has no length, so `phase` time needs a duration");
            return Err(l.at("duration", cause));
        }
        if !self.is_phase && self.period > playback.length {
            cut = Some(self.period);
        } else if self.period > 0.0 && (!self.is_phase || playback.is_endless()) {
            (playback.length, playback.wrap) = (self.period, Wrap::Loop);
        }
        *self.linked =
            Timing { playback, unit: if self.is_phase { playback.length } else { 1.0 }, cut };
        Ok(())
    }

    #[inline]
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let offset = self.offset.get(cx.values);
        let [from, to] = [step.clock, step.clock + step.dt]
            .map(|clock| (offset + clock * self.speed) * self.linked.unit);
        match self.linked.cut {
            None => self.linked.playback.play(cx, step, from, to, cx.is_start),
            Some(period) => self.play_cut(cx, step, split(from, period), split(to, period), period),
        }
    }
}

impl Sampler {
    #[inline(never)]
    fn play_cut(
        &self,
        cx: &mut Context<'_>,
        step: &Step,
        first: (f64, f64),
        last: (f64, f64),
        period: f64,
    ) -> Operand {
        let laps = last.0 - first.0;
        let (entry, exit) = if laps > 0.0 { (0.0, period) } else { (period, 0.0) };
        let (mut from, mut is_start) = (first.1, cx.is_start);
        for _ in 0..(laps.abs() as usize).min(MAX_EVENTS + 1) {
            cx.lead_in(step, |cx, step| self.linked.playback.play(cx, step, from, exit, is_start));
            (from, is_start) = (entry, true);
        }
        self.linked.playback.play(cx, step, from, last.1, is_start)
    }
}
