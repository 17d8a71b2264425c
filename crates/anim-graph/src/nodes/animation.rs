//! `animation`: a clip at a time that follows from the character's clock alone.

use anim_core::{Result, error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Define, Run};
use crate::Value;
use crate::compile::Compiler;
use crate::decide::{Context, NodeIndex, Step};
use crate::def::{Checker, definition};
use crate::expr::Scalar;
use crate::limits::MAX_EVENTS;
use crate::playback::{Playback, Wrap, split};
use crate::pose::Operand;

/// What `offset + seconds * speed` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", try_from = "String")]
#[schemars(!try_from)]
#[non_exhaustive]
pub enum TimeMode {
    /// Seconds of the clip.
    Absolute,
    /// Seconds of the clip, which start again after `duration` if that is given.
    Loop,
    /// Cycles of the clip.
    Phase,
}

impl TryFrom<String> for TimeMode {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.to_lowercase().as_str() {
            "absolute" => Ok(Self::Absolute),
            "loop" => Ok(Self::Loop),
            "phase" => Ok(Self::Phase),
            _ => Err(format!("expected absolute, loop or phase, not {name:?}")),
        }
    }
}

definition! {
    /// A clip, at `offset + seconds * speed` on the character's clock. It has no state.
    Animation {
        /// The clip's name.
        animation: String,
    } optional {
        /// Default `loop`.
        time: TimeMode,
        /// Default 1.
        speed: f64,
        /// Default 0. In version 2 it may be an expression, which fires nothing as it changes.
        offset: Value,
        /// Seconds at which `loop` time starts again. Default 0: the clip's length.
        duration: f64,
        /// Whether a time past the clip wraps, rather than stays at its end. Default: if `time` is `loop`.
        #[serde(rename = "loop")]
        looping: bool,
    }
}

impl Define for Animation {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.name("animation", &self.animation)?;
        c.number("speed", self.speed, f64::MIN..=f64::MAX)?;
        c.value("offset", self.offset.as_ref())?;
        c.seconds("duration", self.duration)
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let (mode, duration) = (self.time.unwrap_or(TimeMode::Loop), self.duration.unwrap_or(0.0));
        let clip = c.clip("animation", &self.animation)?;
        let loops = self.looping.unwrap_or(mode == TimeMode::Loop) || mode == TimeMode::Phase;
        let mut playback = c.playback(clip, if loops { Wrap::Loop } else { Wrap::Clamp });
        let is_endless = c.graph.clips[clip as usize].poses.is_endless();
        let mut cut = None;
        match mode {
            TimeMode::Phase if is_endless && duration == 0.0 => {
                let cause = error!(
                    BadGraph,
                    "clip {:?} has no length, so `phase` time needs a duration", self.animation
                );
                return Err(c.at("duration", cause));
            }
            TimeMode::Phase if is_endless => {
                (playback.length, playback.wrap) = (duration, Wrap::Loop)
            }
            TimeMode::Loop if duration > playback.length => cut = Some(duration),
            TimeMode::Loop if duration > 0.0 => {
                (playback.length, playback.wrap) = (duration, Wrap::Loop)
            }
            _ => {}
        }
        let unit = if mode == TimeMode::Phase { playback.length } else { 1.0 };
        let offset = c.scalar(self.offset.as_ref(), 0.0)?;
        c.describe(format_args!("{:?}", self.animation));
        Ok(c.emit(Sampler { playback, speed: self.speed.unwrap_or(1.0), offset, unit, cut }))
    }
}

pub(crate) struct Sampler {
    playback: Playback,
    speed: f64,
    offset: Scalar,
    /// Seconds per unit of `offset` and `speed`.
    unit: f64,
    /// A period that is longer than the clip.
    cut: Option<f64>,
}

impl Run for Sampler {
    #[inline]
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let offset = self.offset.get(cx.values);
        let [from, to] = [step.clock, step.clock + step.dt]
            .map(|clock| (offset + clock * self.speed) * self.unit);
        match self.cut {
            None => self.playback.play(cx, step, from, to, cx.is_start),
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
        let mut earlier = *step;
        // Curves count once, where the step ends.
        earlier.share.weight = 0.0;
        for _ in 0..(laps.abs() as usize).min(MAX_EVENTS + 1) {
            cx.without_pose(|cx| self.playback.play(cx, &earlier, from, exit, is_start));
            (from, is_start) = (entry, true);
        }
        self.playback.play(cx, step, from, last.1, is_start)
    }
}
