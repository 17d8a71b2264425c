//! A place that the host plays a clip into.

mod port;

use anim_core::schema::Type;
use anim_core::{Result, fields};
use bytemuck::{Pod, Zeroable};

pub(crate) use self::port::SlotPort;
pub use self::port::{Shot, SlotOrder};
use super::{Addition, Overlay, Run, Visit};
use crate::SlotId;
use crate::bake::{Linked, baked};
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::link::{CLIP_NAMES, Linker};
use crate::playback::{Playback, Wrap};
use crate::program::ClipIndex;
use crate::switching::{Banks, BlendKind, Easing, Style, Switcher};
use crate::tape::Operand;

/// Seconds that a looping section runs over its end, so that rounding never loses that end's event.
const OVERRUN: f64 = 1e-9;

/// What the host last asked of a slot. It lies among the graph's values.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Command {
    /// A trigger.
    is_new: f64,
    fade_in: f64,
    fade_out: f64,
    take: Take,
    /// How many shots there have been.
    count: f64,
}
fields!(Command { is_new, fade_in, fade_out, take, count });

pub(crate) const COMMAND_WORDS: usize = size_of::<Command>() / size_of::<f64>();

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
    handle: f64,
    /// The position that it is over at, if that is past the clip's end.
    end: f64,
}
fields!(Take { clip, speed, position, loops, has_started, handle, end });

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
        /// In place of `overlay`, if it adds its clips to its input.
        pub addition: Option<Addition>,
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
        self.addition.iter().for_each(|addition| addition.link(l));
        let further =
            self.further_clips.map(|gives_root_motion| l.further_clips(gives_root_motion));
        let mut clips = Vec::new();
        for &clip in self.clips.iter().chain(&further.transpose()?.unwrap_or_default()) {
            let id = l.graph.clips[clip.index()].id.index();
            clips.resize(clips.len().max(id + 1), None);
            clips[id] = Some(l.playback(clip, Wrap::Clamp, self.feeds_angles));
            let playable = &mut l.graph.slots[self.port.index()].clips;
            playable.resize(playable.len().max(id + 1), None);
            playable[id] = Some(clip);
        }
        let command = l.graph.slots[self.port.index()].at as usize;
        l.begin_state("slot");
        let state = l.take::<Playing>("");
        l.retype(".clip", Type::Choice(CLIP_NAMES));
        *self.linked = SlotClips { clips, command, state, switcher: Switcher::new(l, false) };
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
        let before: &Playing = cx.state(step.base, self.linked.state);
        let (level, was_on) = (before.level, before.is_on != 0.0);
        let playing = if level <= 0.0 && !was_on { None } else { self.advance(cx, step) };
        let Some(Playing { level: now, is_on, .. }) = playing else {
            return self.pass_through(cx, step);
        };

        let (weight, fading) = (Easing::Smooth.apply(now) as f32, step.fading || is_on == 0.0);
        let play = |cx: &mut Context<'_>, step: &Step| {
            self.linked.switcher.update(cx, &Step { fading, ..*step }, self)
        };
        if weight > 0.0 {
            return match &self.addition {
                Some(addition) => addition.apply(cx, step, self.input, weight, play),
                None => self.overlay.apply(cx, step, self.input, weight, play),
            };
        }
        // It shows no more, or not yet, but what it passed on the way still fires.
        let passing = step.unseen(if was_on { 1.0 } else { level as f32 });
        if is_on == 0.0 {
            cx.run_out(&passing, step.dt, play);
        } else {
            cx.without_pose(|cx| play(cx, &passing));
        }
        self.pass_through(cx, step)
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }
}

impl Banks for Slot {
    fn play(&self, cx: &mut Context<'_>, step: &Step, bank: usize, _: bool) -> Operand {
        let take = cx.state::<Playing>(step.base, self.linked.state).takes[bank];
        let Some(whole) = self.playback(&take) else { return Operand::Rest };
        let (mut from, to) = (take.position, take.position + step.dt * take.speed.abs());
        let mut is_start = take.has_started == 0.0;
        let run = |cx: &mut Context<'_>, step: &Step, part: &Playback, span: [f64; 2], is_start| {
            let [from, to] = span.map(|at| if take.speed < 0.0 { part.reversed(at) } else { at });
            part.play(cx, step, from, to, is_start)
        };
        let repeat = self.repeat(cx, &take).filter(|&[start, _]| to >= start);
        let (pose, position) = if let Some([start, end]) = repeat {
            if from < start {
                cx.lead_in(step, |cx, step| run(cx, step, &whole, [from, start], is_start));
                (from, is_start) = (start, false);
            }
            // Backwards, its start is the end of the loop, which it must lie just inside.
            let (first, margin, inset) = match take.speed < 0.0 {
                true => (whole.length - end - OVERRUN, 2.0 * OVERRUN, 1.5 * OVERRUN),
                false => (start, OVERRUN, 0.0),
            };
            let section =
                Playback { start: first, length: end - start + margin, wrap: Wrap::Loop, ..whole };
            let span = [from, to].map(|at| at - start + inset);
            cx.lead_in(step, |cx, step| run(cx, step, &section, span, is_start));
            // The pose comes from the stored position, as it will when it is made again.
            let position = start + (section.normalize(span[1]) - inset).max(0.0);
            (run(cx, step, &whole, [position; 2], false), position)
        } else {
            let is_past_end = to > whole.length && whole.wrap == Wrap::Clamp;
            let position =
                if is_past_end { to.min(take.end).max(whole.length) } else { whole.normalize(to) };
            (run(cx, step, &whole, [from, to], is_start), position)
        };
        cx.state_mut::<Playing>(step.base, self.linked.state).takes[bank] =
            Take { position, has_started: 1.0, ..take };
        pose
    }
}

impl Slot {
    fn pass_through(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        self.addition.iter().for_each(|addition| addition.idle(cx, step));
        cx.update(self.input, step)
    }

    /// Moves the level on, unless the clip has gone with a patch or with a pack.
    #[inline(never)]
    fn advance(&self, cx: &mut Context<'_>, step: &Step) -> Option<Playing> {
        if cx.may_switch {
            self.jump(cx, step);
        }
        let mut playing: Playing = cx.load(step.base, self.linked.state);
        let take = playing.takes[self.linked.switcher.bank(cx, step.base)];
        let Some(playback) = self.playback(&take) else {
            cx.store(step.base, self.linked.state, Playing::zeroed());
            return None;
        };
        let ramp = |length: f64| if length > 0.0 { step.dt.abs() / length } else { 1.0 };
        let (was_on, fade_out) = (playing.is_on != 0.0, playing.fade_out);
        let mut level =
            playing.level + if was_on { ramp(playing.fade_in) } else { -ramp(fade_out) };

        let ends =
            was_on && take.loops == 0.0 && take.speed != 0.0 && self.repeat(cx, &take).is_none();
        let before = (playback.length.max(take.end) - take.position) / take.speed.abs();
        let is_ending = ends && before - step.dt <= fade_out;
        if is_ending {
            // After a jump to near the end, the fade still takes all its time.
            let left = before.max(fade_out) - step.dt;
            (level, playing.is_on) =
                (level.min(if left > 0.0 { left / fade_out } else { 0.0 }), 0.0);
        }
        playing.level = level.clamp(0.0, 1.0);
        cx.store(step.base, self.linked.state, playing);
        if let Some(shot) =
            cx.live_journal().and_then(|journal| journal.shot(self.port, take.handle))
        {
            shot.is_ending |= u8::from(is_ending);
            shot.is_seen |=
                u8::from(playing.is_on != 0.0 || shot.is_ending != 0 && playing.level > 0.0);
        }
        Some(playing)
    }

    fn playback(&self, take: &Take) -> Option<Playback> {
        let playback = (*self.linked.clips.get((take.clip as usize).checked_sub(1)?)?)?;
        let loops = take.loops != 0.0 && !playback.is_endless();
        Some(Playback { wrap: if loops { Wrap::Loop } else { Wrap::Clamp }, ..playback })
    }

    /// The section that a take loops, or will when it gets there.
    fn repeat(&self, cx: &mut Context<'_>, take: &Take) -> Option<[f64; 2]> {
        let [start, end] = cx.journal.as_deref_mut()?.shot(self.port, take.handle)?.repeat;
        (start < end && take.position <= end + OVERRUN).then_some([start, end])
    }

    #[inline(never)]
    fn obey(
        &self,
        cx: &mut Context<'_>,
        step: &Step,
        Command { fade_in, fade_out, take, .. }: Command,
    ) {
        let playing = Playing { fade_out, is_on: 0.0, ..cx.load(step.base, self.linked.state) };
        if self.playback(&take).is_none() {
            return cx.store(step.base, self.linked.state, playing);
        }
        self.switch(cx, step, Style::crossfade(fade_in), Playing { fade_in, ..playing }, take);
    }

    /// Goes to the section that the host has asked for, if any. The old place plays no further.
    fn jump(&self, cx: &mut Context<'_>, step: &Step) {
        let playing: Playing = cx.load(step.base, self.linked.state);
        let take = playing.takes[self.linked.switcher.bank(cx, step.base)];
        let Some(shot) = cx.live_journal().and_then(|journal| journal.shot(self.port, take.handle))
        else {
            return;
        };
        let [position, seconds] = shot.jump;
        if position >= 0.0 && (playing.is_on != 0.0 || shot.is_ending != 0) {
            shot.is_ending = 0;
            let style =
                Style { kind: BlendKind::Inertialize, half_life: seconds / 3.0, ..Style::CUT };
            self.switch(cx, step, style, playing, Take { position, has_started: 0.0, ..take });
        }
    }

    fn switch(
        &self,
        cx: &mut Context<'_>,
        step: &Step,
        style: Style,
        mut playing: Playing,
        take: Take,
    ) {
        let style = if playing.level > 0.0 { style } else { Style::CUT };
        self.linked.switcher.switch(cx, step, style, self, |cx, bank| {
            playing.takes[bank] = take;
            cx.store(step.base, self.linked.state, Playing { is_on: 1.0, ..playing });
        });
    }
}
