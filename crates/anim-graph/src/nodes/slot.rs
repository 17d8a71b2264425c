//! `slot`: a place that the host plays a clip into.

use anim_core::{ClipId, Result, ensure};
use bytemuck::{Pod, Zeroable};

use super::blend::Cover;
use super::{Define, Easing, MaskWeights, Run, Visit};
use crate::Space;
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::def::{Checker, Expect, definition};
use crate::playback::{Playback, Wrap};
use crate::pose::Operand;
use crate::switching::{Banks, Style, Switcher};

definition! {
    /// Gives its input, until the host plays a clip over it.
    Slot {
        /// The pose below.
        input: String,
    } optional {
        /// The name that the host knows it by. By default the node's id.
        name: String,
        /// By default every joint.
        mask: MaskWeights,
        /// As for a `layer`. Default `bone`.
        space: Space,
        /// The clips that it can play. By default all of the rig's.
        clips: Vec<String>,
    }
}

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

/// How the host reaches the slots of one name.
pub(crate) struct SlotPort {
    /// The first slot of its command.
    at: u32,
    /// By clip id.
    can_play: Vec<bool>,
}

impl SlotPort {
    /// Leaves a command in a character's inputs. Without a shot, the slot fades out and stops.
    pub fn command(&self, inputs: &mut [f64], shot: Option<&Shot>, fade_out: f64) -> Result<()> {
        let mut command = Command { is_new: 1.0, fade_out, ..Command::default() };
        if let Some(&Shot { clip, fade_in, speed, offset, looping, .. }) = shot {
            ensure!(
                self.can_play.get(clip.index()) == Some(&true),
                NotFound,
                "clip #{} is not among those that it can play",
                clip.0
            );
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

const COMMAND_WORDS: usize = size_of::<Command>() / size_of::<f64>();

impl Define for Slot {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("input", &self.input, Expect::Bone)?;
        self.name.iter().try_for_each(|name| c.name("name", name))?;
        self.mask.iter().try_for_each(|mask| mask.check(c))
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let (input, clips) = (c.input(&self.input)?, self.playbacks(c)?);
        let (name, values) =
            (self.name.as_deref().unwrap_or(c.id()).to_owned(), &mut c.graph.values);
        let port = c.graph.slots.entry(name).or_insert_with(|| {
            let at = values.allocate(&[0.0; COMMAND_WORDS]);
            values.triggers.push(at);
            SlotPort { at, can_play: vec![false; clips.len()] }
        });
        port.can_play
            .iter_mut()
            .zip(&clips)
            .for_each(|(can_play, clip)| *can_play |= clip.is_some());
        let command = port.at as usize;

        let mask = self.mask.as_ref().map(|mask| mask.compile(c)).transpose()?;
        let cover = Cover::new(c, mask, self.space.unwrap_or(Space::Bone), true);
        let (state, switcher) = (c.state::<Playing>(), Switcher::new(c));
        Ok(c.emit(OneShot { input, clips, command, cover, state, switcher }))
    }
}

impl Slot {
    /// By clip id. A clip that the graph has a name for brings what the graph adds to it.
    fn playbacks(&self, c: &mut Compiler<'_>) -> Result<Vec<Option<Playback>>> {
        let count = c.graph.rig.clips().len();
        let mut clips = Vec::new();
        match &self.clips {
            Some(names) => names.iter().enumerate().try_for_each(|(index, name)| {
                c.clip(&format!("clips[{index}]"), name).map(|clip| clips.push(clip))
            })?,
            None => {
                (0..count)
                    .try_for_each(|id| c.rig_clip(ClipId::new(id)).map(|clip| clips.push(clip)))?;
                c.clip_names()
                    .into_iter()
                    .try_for_each(|name| c.clip("", name).map(|clip| clips.push(clip)))?;
            }
        }
        let mut playbacks = vec![None; count];
        for clip in clips {
            playbacks[c.graph.clips[clip as usize].id.index()] =
                Some(c.playback(clip, Wrap::Clamp));
        }
        Ok(playbacks)
    }
}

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

pub(crate) struct OneShot {
    input: NodeIndex,
    clips: Vec<Option<Playback>>,
    command: usize,
    cover: Cover,
    state: u32,
    switcher: Switcher,
}

impl Run for OneShot {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        if cx.may_switch && cx.values[self.command] != 0.0 {
            self.obey(
                cx,
                step,
                bytemuck::cast_slice(&cx.values[self.command..][..COMMAND_WORDS])[0],
            );
        }
        let mut playing: Playing = cx.load(step.base, self.state);
        if playing.level <= 0.0 && playing.is_on == 0.0 {
            return cx.update(self.input, step);
        }
        let take = playing.takes[self.switcher.bank(cx, step.base)];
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
        cx.store(step.base, self.state, playing);

        let (weight, fading) =
            (Easing::Smooth.apply(playing.level) as f32, step.fading || playing.is_on == 0.0);
        let play = |cx: &mut Context<'_>, step: &Step| {
            self.switcher.update(cx, &Step { fading, ..*step }, self)
        };
        if weight > 0.0 {
            return self.cover.apply(cx, step, self.input, weight, play);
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

impl Banks for OneShot {
    fn play(&self, cx: &mut Context<'_>, step: &Step, bank: usize, _: bool) -> Operand {
        let mut playing: Playing = cx.load(step.base, self.state);
        let take = playing.takes[bank];
        let Some(playback) = self.playback(&take) else { return Operand::Rest };
        let (from, to) = (take.position, take.position + step.dt * take.speed.abs());
        playing.takes[bank] = Take { position: playback.normalize(to), has_started: 1.0, ..take };
        cx.store(step.base, self.state, playing);
        let [from, to] = [from, to]
            .map(|position| if take.speed < 0.0 { playback.reversed(position) } else { position });
        playback.play(cx, step, from, to, take.has_started == 0.0)
    }
}

impl OneShot {
    fn playback(&self, take: &Take) -> Option<Playback> {
        let playback = (*self.clips.get((take.clip as usize).checked_sub(1)?)?)?;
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
        let mut playing = Playing { fade_out, is_on: 0.0, ..cx.load(step.base, self.state) };
        if self.playback(&take).is_none() {
            return cx.store(step.base, self.state, playing);
        }
        let style = if playing.level > 0.0 { Style::crossfade(fade_in) } else { Style::CUT };
        self.switcher.switch(cx, step, style, self, |cx, bank| {
            playing.takes[bank] = take;
            cx.store(step.base, self.state, Playing { is_on: 1.0, fade_in, ..playing });
        });
    }
}
