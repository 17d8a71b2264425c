//! A place that the host plays a clip into.

use crate::SlotId;
use crate::link::CLIP_NAMES;
use crate::switching::{Banks, Easing, Style, Switcher};
use anim_core::schema::Type;
use anim_core::{ClipId, Result, ensure, fields};
use bytemuck::{Pod, Zeroable};

use crate::bake::{Linked, baked};
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::instructions::{Overlay, Run, Visit};
use crate::link::Linker;
use crate::playback::{Playback, Wrap};
use crate::program::ClipIndex;
use crate::tape::Operand;

/// A clip to play in a slot, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// A clip of the graph's rig.
    pub clip: ClipId,
    /// Seconds. Default 0.1.
    pub fade_in: f64,
    /// Seconds before the clip's end at which it starts to fade out. Default 0.1.
    pub fade_out: f64,
    /// Default 1. A negative one plays from the end.
    pub speed: f64,
    /// Seconds of the clip to skip. Default 0.
    pub offset: f64,
    /// Whether it plays until it is stopped. Default false.
    pub looping: bool,
}

impl Shot {
    /// With the defaults.
    pub const fn new(clip: ClipId) -> Self {
        Self { clip, fade_in: 0.1, fade_out: 0.1, speed: 1.0, offset: 0.0, looping: false }
    }
}

/// What the host last asked of a slot. It lies among the graph's values.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Command {
    /// A trigger.
    is_new: f64,
    fade_in: f64,
    fade_out: f64,
    take: Take,
}
fields!(Command { is_new, fade_in, fade_out, take });

/// One clip that plays.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Take {
    /// The clip's id plus 1, or 0 to stop.
    clip: f64,
    speed: f64,
    /// Seconds from the end that it starts at.
    position: f64,
    loops: f64,
    has_started: f64,
}
fields!(Take { clip, speed, position, loops, has_started });

/// How the host reaches the slots of one name.
#[derive(Default)]
pub(crate) struct SlotPort {
    /// The first slot of its command.
    pub at: u32,
    /// By clip id.
    pub can_play: Vec<bool>,
}

impl SlotPort {
    pub fn check_can_play(&self, clip: ClipId) -> Result<()> {
        let can_play = self.can_play.get(clip.index()) == Some(&true);
        ensure!(can_play, NotFound, "clip #{} is not among those that it can play", clip.0);
        Ok(())
    }

    /// Leaves a command in a character's inputs. Without a shot, the slot fades out and stops.
    pub fn command(&self, inputs: &mut [f64], shot: Option<&Shot>, fade_out: f64) -> Result<()> {
        let mut command = Command { is_new: 1.0, fade_out, ..Command::default() };
        if let Some(&Shot { clip, fade_in, speed, offset, looping, .. }) = shot {
            self.check_can_play(clip)?;
            ensure!(speed.abs() <= 1e6, InvalidArgument, "speed {speed} is not within 1e6 of zero");
            let take = Take {
                clip: f64::from(clip.0) + 1.0,
                speed,
                position: offset,
                loops: u8::from(looping).into(),
                has_started: 0.0,
            };
            command = Command { fade_in, take, ..command };
        }
        for (name, seconds) in [
            ("fade_in", command.fade_in),
            ("fade_out", fade_out),
            ("offset", command.take.position),
        ] {
            ensure!(
                (0.0..=1e6).contains(&seconds),
                InvalidArgument,
                "{name} of {seconds} s is outside 0..1e6"
            );
        }
        let words: &[f64] = bytemuck::cast_slice(std::slice::from_ref(&command));
        inputs[self.at as usize..][..words.len()].copy_from_slice(words);
        Ok(())
    }
}

pub(crate) const COMMAND_WORDS: usize = size_of::<Command>() / size_of::<f64>();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Playing {
    /// Ramps between 0 and 1.
    level: f64,
    /// 1 until it starts to fade out.
    is_on: f64,
    fade_in: f64,
    fade_out: f64,
    /// By bank.
    takes: [Take; 2],
}
fields!(Playing { level, is_on, fade_in, fade_out, takes });

baked! {
    pub struct Slot {
        pub input: NodeIndex,
        pub port: SlotId,
        /// Of two for one of the rig's clips, the later counts.
        pub clips: Vec<ClipIndex>,
        /// Whether it also plays clips from outside the rig, and if so whether with root motion.
        pub further_clips: Option<bool>,
        pub feeds_angles: bool,
        pub overlay: Overlay,
        pub linked: Linked<SlotClips>,
    }
}

#[derive(Clone, Debug, Default)]
pub struct SlotClips {
    /// By clip id.
    clips: Vec<Option<Playback>>,
    command: usize,
    state: u32,
    switcher: Switcher,
}

impl Run for Slot {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        let further =
            self.further_clips.map(|gives_root_motion| l.further_clips(gives_root_motion));
        let mut clips = Vec::new();
        for &clip in self.clips.iter().chain(&further.transpose()?.unwrap_or_default()) {
            let id = l.graph.clips[clip.index()].id.index();
            clips.resize(clips.len().max(id + 1), None);
            clips[id] = Some(l.playback(clip, Wrap::Clamp, self.feeds_angles));
        }
        let port = &mut l.graph.slots[self.port.index()];
        port.can_play.resize(port.can_play.len().max(clips.len()), false);
        port.can_play.iter_mut().zip(&clips).for_each(|(can, clip)| *can |= clip.is_some());
        let command = port.at as usize;

        l.begin_state("slot");
        let state = l.take::<Playing>("");
        l.retype(".clip", Type::Choice(CLIP_NAMES));
        *self.linked = SlotClips { clips, command, state, switcher: Switcher::new(l) };
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        if cx.may_switch && cx.values[self.linked.command] != 0.0 {
            self.obey(
                cx,
                step,
                bytemuck::cast_slice(&cx.values[self.linked.command..][..COMMAND_WORDS])[0],
            );
        }
        let mut playing: Playing = cx.load(step.base, self.linked.state);
        if playing.level <= 0.0 && playing.is_on == 0.0 {
            return cx.update(self.input, step);
        }
        let take = playing.takes[self.linked.switcher.bank(cx, step.base)];
        if self.playback(&take).is_none() {
            // Its clip has gone, with a patch or with a pack.
            cx.store(step.base, self.linked.state, Playing::zeroed());
            return cx.update(self.input, step);
        }
        let (seconds, was_on) = (step.dt.abs(), playing.is_on != 0.0);
        let ramp = |seconds: f64, length: f64| if length > 0.0 { seconds / length } else { 1.0 };
        let mut level = playing.level
            + if was_on {
                ramp(seconds, playing.fade_in)
            } else {
                -ramp(seconds, playing.fade_out)
            };
        if let Some(playback) =
            self.playback(&take).filter(|_| take.loops == 0.0 && take.speed != 0.0)
        {
            let left = (playback.length - take.position) / take.speed.abs() - step.dt;
            if left <= playing.fade_out {
                (level, playing.is_on) =
                    (level.min(if left > 0.0 { left / playing.fade_out } else { 0.0 }), 0.0);
            }
        }
        let before = std::mem::replace(&mut playing.level, level.clamp(0.0, 1.0));
        cx.store(step.base, self.linked.state, playing);

        let (weight, fading) =
            (Easing::Smooth.apply(playing.level) as f32, step.fading || playing.is_on == 0.0);
        let play = |cx: &mut Context<'_>, step: &Step| {
            self.linked.switcher.update(cx, &Step { fading, ..*step }, self)
        };
        if weight > 0.0 {
            return self.overlay.apply(cx, step, self.input, weight, play);
        }
        // It shows no more, or not yet, but what it passed on the way still fires.
        let mut passing = step.scaled(0.0);
        passing.share.events = step.share.events * if was_on { 1.0 } else { before as f32 };
        cx.without_pose(|cx| play(cx, &passing));
        cx.update(self.input, step)
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }
}

impl Banks for Slot {
    fn play(&self, cx: &mut Context<'_>, step: &Step, bank: usize, _: bool) -> Operand {
        let mut playing: Playing = cx.load(step.base, self.linked.state);
        let take = playing.takes[bank];
        let Some(playback) = self.playback(&take) else { return Operand::Rest };
        let (from, to) = (take.position, take.position + step.dt * take.speed.abs());
        playing.takes[bank] = Take { position: playback.normalize(to), has_started: 1.0, ..take };
        cx.store(step.base, self.linked.state, playing);
        let [from, to] = [from, to]
            .map(|position| if take.speed < 0.0 { playback.reversed(position) } else { position });
        playback.play(cx, step, from, to, take.has_started == 0.0)
    }
}

impl Slot {
    fn playback(&self, take: &Take) -> Option<Playback> {
        let playback = (*self.linked.clips.get((take.clip as usize).checked_sub(1)?)?)?;
        Some(Playback {
            wrap: if take.loops != 0.0 && !playback.is_endless() {
                Wrap::Loop
            } else {
                Wrap::Clamp
            },
            ..playback
        })
    }

    #[inline(never)]
    fn obey(
        &self,
        cx: &mut Context<'_>,
        step: &Step,
        Command { fade_in, fade_out, take, .. }: Command,
    ) {
        let mut playing = Playing { fade_out, is_on: 0.0, ..cx.load(step.base, self.linked.state) };
        if self.playback(&take).is_none() {
            return cx.store(step.base, self.linked.state, playing);
        }
        let style = if playing.level > 0.0 { Style::crossfade(fade_in) } else { Style::CUT };
        self.linked.switcher.switch(cx, step, style, self, |cx, bank| {
            playing.takes[bank] = take;
            cx.store(step.base, self.linked.state, Playing { is_on: 1.0, fade_in, ..playing });
        });
    }
}
