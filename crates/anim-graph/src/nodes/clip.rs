//! `clip`: a player with a clock of its own.

use anim_core::source::Ending;
use anim_core::{Result, error, mirrored_name};
use bytemuck::{Pod, Zeroable};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::driven::Driven;
use super::{Define, Run};
use crate::compile::Compiler;
use crate::decide::{Base, Context, Mode, NodeIndex, Step, SyncStep};
use crate::def::{Checker, definition};
use crate::expr::Scalar;
use crate::playback::{Pace, Playback, SyncTrack, Wrap};
use crate::pose::Operand;
use crate::{SyncMode, Value};

/// What a player does at the end of its clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PlayMode {
    /// Starts again.
    Loop,
    /// Gives the rest pose. In a state it holds instead, as it is the machine that moves on.
    Once,
    /// Keeps its last pose.
    Hold,
    /// Turns round, at each end.
    PingPong,
}

definition! {
    /// Plays a clip, from when the character is spawned or the state around it is entered.
    ClipPlayer {
        /// The clip's name.
        clip: String,
    } optional {
        /// By default what the clip's file says, or else `loop`.
        mode: PlayMode,
        /// Default 1. It may change at any time, and be negative.
        speed: Value,
        /// Seconds to skip when it starts. Default 0.
        offset: Value,
        /// Whether to play from `end` to `start`. Default false.
        reverse: bool,
        /// Where in the clip the played range starts, in seconds. Default 0.
        start: f64,
        /// Where it ends. By default the clip's end.
        end: f64,
    }
}

impl Define for ClipPlayer {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.name("clip", &self.clip)?;
        c.value("speed", self.speed.as_ref())?;
        c.value("offset", self.offset.as_ref())?;
        c.seconds("start", self.start)?;
        c.number("end", self.end, self.start.unwrap_or(0.0)..=f64::MAX)
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let clip = c.clip("clip", &self.clip)?;
        let mode = self.mode.unwrap_or(match c.graph.clips[clip as usize].ending {
            Some(Ending::Once) => PlayMode::Once,
            Some(Ending::Hold) => PlayMode::Hold,
            _ => PlayMode::Loop,
        });
        let playback = self.range(c, clip, mode)?;
        let (speed, offset) =
            (c.scalar(self.speed.as_ref(), 1.0)?, c.scalar(self.offset.as_ref(), 0.0)?);
        let is_still = speed.constant() == Some(0.0) && offset.constant().is_some();
        let sync = c.setting.sync.filter(|_| playback.wrap == Wrap::Loop && !is_still);
        let track = sync.map(|sync| self.sync_track(c, &playback, sync));
        let vanishes = mode == PlayMode::Once && !c.setting.is_in_state && playback.length > 0.0;
        let keeps_own_time = self.speed.is_some()
            || self.offset.is_some()
            || self.reverse == Some(true)
            || track.is_some();
        c.describe(format_args!("{:?} {mode:?}", self.clip));
        if !keeps_own_time && let Some(driven) = Driven::compile(c, playback, vanishes)? {
            return Ok(driven);
        }
        if track.is_some() {
            (c.instanced, c.followers) = (c.instanced + 1, c.followers + 1);
        }
        let needs_clock = !(is_still || track.is_some() && c.setting.always_follows);
        let clock = needs_clock.then(|| c.state::<Clock>());
        let (is_reversed, index) = (self.reverse == Some(true), c.next_index());
        Ok(c.emit(Player { playback, speed, offset, is_reversed, vanishes, track, clock, index }))
    }
}

impl ClipPlayer {
    fn range(&self, c: &mut Compiler<'_>, clip: u32, mode: PlayMode) -> Result<Playback> {
        let wrap = match mode {
            PlayMode::Loop => Wrap::Loop,
            PlayMode::PingPong => Wrap::PingPong,
            PlayMode::Once | PlayMode::Hold => Wrap::Clamp,
        };
        let whole = c.playback(clip, wrap);
        for (field, time) in [("start", self.start), ("end", self.end)] {
            // Key times are `f32`, so a time typed as the clip's length may lie just past it.
            if let Some(time) = time.filter(|time| time / (1.0 + 1e-6) > whole.length) {
                return Err(c.at(
                    field,
                    error!(
                        BadGraph,
                        "{time} s is past the {} s of clip {:?}", whole.length, self.clip
                    ),
                ));
            }
        }
        let [start, end] = [self.start.unwrap_or(0.0), self.end.unwrap_or(f64::MAX)]
            .map(|time| time.min(whole.length));
        Ok(Playback {
            start,
            length: end - start,
            wrap: if self.end.is_some() { wrap } else { whole.wrap },
            ..whole
        })
    }

    fn sync_track(&self, c: &Compiler<'_>, playback: &Playback, sync: SyncMode) -> SyncTrack {
        let Playback { start, length, clip, .. } = *playback;
        let mut markers = if sync == SyncMode::Markers { c.markers(clip) } else { Vec::new() };
        for marker in markers.iter_mut().filter(|_| c.setting.is_mirrored) {
            marker.name = mirrored_name(&marker.name).unwrap_or_else(|| marker.name.clone());
        }
        if self.reverse == Some(true) {
            markers.retain(|marker| (start..start + length).contains(&marker.time));
            markers
                .iter_mut()
                .for_each(|marker| marker.time = start + (start + length - marker.time) % length);
            markers.sort_by(|a, b| a.time.total_cmp(&b.time));
        }
        SyncTrack::new(&markers, start, length)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Clock {
    has_started: f64,
    /// Seconds played, within one period.
    position: f64,
    /// Seconds since it started, so that a seek can go back from past the end.
    age: f64,
}

pub(crate) struct Player {
    playback: Playback,
    speed: Scalar,
    offset: Scalar,
    is_reversed: bool,
    vanishes: bool,
    /// If it can follow a phase.
    track: Option<SyncTrack>,
    /// Unless it always follows one, or stands still.
    clock: Option<u32>,
    index: NodeIndex,
}

impl Run for Player {
    #[inline]
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        if let (Some(track), Some(sync)) = (&self.track, cx.sync) {
            return self.follow(cx, step, track, sync);
        }
        let Some(at) = self.clock else {
            let position = self.offset.get(cx.values);
            return self.play(cx, step, position, position, false);
        };
        let (mut clock, speed) = (cx.load::<Clock>(step.base, at), self.speed.get(cx.values));
        let is_start = clock.has_started == 0.0;
        if is_start {
            let [position, age] = cx
                .recall(self.playback.node, "clip")
                .map_or([self.offset.get(cx.values), 0.0], |memory| memory.numbers);
            clock = Clock { has_started: 1.0, position: self.playback.normalize(position), age };
        }
        let (from, age) = (clock.position, clock.age + step.dt);
        let seeks_once =
            cx.mode == Mode::Seek && step.dt != 0.0 && self.playback.wrap == Wrap::Clamp;
        let to = if seeks_once {
            self.offset.get(cx.values) + age * speed
        } else {
            from + step.dt * speed
        };
        let position = self.playback.normalize(to);
        cx.store(step.base, at, Clock { position, age, ..clock });
        cx.remember(step, self.playback.node, "clip", "", [position, age]);
        let pose = self.play(cx, step, from, to, is_start);
        if self.vanishes && to >= self.playback.length { Operand::Rest } else { pose }
    }
}

impl Player {
    /// Adds its say in a phase's pace, if it follows one.
    #[inline(always)]
    pub fn add_pace(&self, cx: &Context<'_>, weight: f64, pace: &mut Pace) -> bool {
        let Some(track) = &self.track else { return false };
        track.add_to(pace, weight, self.speed.get(cx.values));
        true
    }

    pub fn phase(&self, cx: &Context<'_>, base: Base) -> Option<f64> {
        Some(self.track.as_ref()?.phase(cx.load::<Clock>(base, self.clock?).position))
    }

    #[inline(always)]
    fn follow(
        &self,
        cx: &mut Context<'_>,
        step: &Step,
        track: &SyncTrack,
        sync: SyncStep,
    ) -> Operand {
        let (from, to) = (track.position(sync.from), track.position(sync.to));
        if let Some(at) = self.clock {
            cx.store(
                step.base,
                at,
                Clock { has_started: 1.0, position: self.playback.normalize(to), age: 0.0 },
            );
        }
        let mut step = *step;
        step.share.events = if sync.leader == Some(self.index) { sync.event_weight } else { 0.0 };
        self.play(cx, &step, from, to, sync.is_start)
    }

    #[inline(always)]
    fn play(
        &self,
        cx: &mut Context<'_>,
        step: &Step,
        from: f64,
        to: f64,
        is_start: bool,
    ) -> Operand {
        let (from, to) = if self.is_reversed {
            (self.playback.reversed(from), self.playback.reversed(to))
        } else {
            (from, to)
        };
        self.playback.play(cx, step, from, to, is_start)
    }
}
