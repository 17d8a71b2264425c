//! The instruction of `motion_matching`. The player chooses and travels; this shows what it chose.

use std::sync::Arc;

use anim_core::glam::{DVec3, Vec2};
use anim_core::matching::{Goal, MotionDatabase, Player, TagFilter, Tuning, heading, turn};
use anim_core::schema::Type;
use anim_core::{Result, Writer, fields};
use bytemuck::{Pod, Zeroable};

use super::{Direction, Run};
use crate::bake::{Bake, Linked, Loader, baked};
use crate::decide::{Context, Mode, Step};
use crate::expr::Scalar;
use crate::link::Linker;
use crate::playback::{Playback, PlayedClip, Twist, Wrap};
use crate::program::ClipIndex;
use crate::switching::{Banks, BlendKind, Style, Switcher};
use crate::tape::Operand;
use crate::{CurveId, RootMotion};

/// Below this length a vector gives no direction.
const LEAST_DIRECTION: f32 = 1e-4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Matching {
    has_started: f64,
    player: Player,
}
fields!(Matching { has_started, player });

/// What is shown. It is apart from the player, as probes and seeks move it and search for nothing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Take {
    segment: f64,
    time: f64,
    has_started: f64,
}

fields!(Take { segment, time, has_started });

/// A motion database, and how a baked program finds it again.
#[derive(Clone, Debug)]
pub struct DatabaseUse {
    pub database: Arc<MotionDatabase>,
    /// Whether it is the rig's. If not, the program holds it.
    pub is_of_rig: bool,
}

impl Bake for DatabaseUse {
    fn write(&self, out: &mut Writer) {
        if out.flag(self.is_of_rig) {
            out.text(self.database.name());
        } else {
            out.list(&self.database.to_bytes(), |out, &byte| out.bits(byte.into(), 8));
        }
    }

    fn read(loader: &mut Loader<'_>) -> Result<Self> {
        let is_of_rig = loader.input.flag()?;
        let database = if is_of_rig {
            Arc::clone(loader.rig.find_database(&loader.input.text()?)?)
        } else {
            let bytes = loader.input.list(|input| input.bits(8).map(|byte| byte as u8))?;
            Arc::new(MotionDatabase::from_bytes(loader.rig, &bytes)?)
        };
        Ok(Self { database, is_of_rig })
    }
}

impl Bake for Tuning {
    fn write(&self, out: &mut Writer) {
        [self.search_interval, self.response_half_life, self.jump_half_life, self.steering]
            .write(out);
    }

    fn read(loader: &mut Loader<'_>) -> Result<Self> {
        let [search_interval, response_half_life, jump_half_life, steering] = loader.read()?;
        Ok(Self { search_interval, response_half_life, jump_half_life, steering })
    }
}

baked! {
    pub struct Matcher {
        pub source: DatabaseUse,
        /// Each segment's clip, for its events and curves.
        pub clips: Vec<ClipIndex>,
        pub velocity: Direction,
        pub facing: Direction,
        /// Each with its bit.
        pub tags: Vec<(u32, Scalar)>,
        pub tuning: Tuning,
        pub contacts: [CurveId; 2],
        pub linked: Linked<Segments>,
    }
}

#[derive(Clone, Debug, Default)]
pub struct Segments {
    /// By segment.
    playbacks: Vec<Playback>,
    state: u32,
    take: u32,
    switcher: Switcher,
}

impl Run for Matcher {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        let (database, rig) = (&self.source.database, Arc::clone(&l.graph.rig));
        let Tuning { search_interval, response_half_life, jump_half_life, steering } = self.tuning;
        let is_tuned = [search_interval, response_half_life - 1e-4, jump_half_life, steering]
            .iter()
            .all(|setting| (0.0..=10.0).contains(setting));
        l.require(is_tuned, "a setting")?;
        let mut segments = database.segments().iter();
        let fits = |clip: &ClipIndex| {
            segments.next().map(|it| it.clip) == Some(l.graph.clips[clip.index()].id)
        };
        l.require(self.clips.iter().all(fits) && segments.len() == 0, "a clip of its database")?;

        let playbacks = &mut self.linked.playbacks;
        playbacks.clear();
        for ((segment, poses), &clip) in
            database.segments().iter().zip(database.poses()).zip(&self.clips)
        {
            let poses = Arc::clone(poses);
            let clip =
                l.add_clip(PlayedClip { poses, euler: None, root: None, ..l.own_clip(clip)? });
            playbacks.push(l.playback(
                clip,
                if segment.looped { Wrap::Loop } else { Wrap::Clamp },
                false,
            ));
        }
        let names = l.add_choices(database.segments().iter().map(|segment| {
            let side = if segment.mirrored { ", mirrored" } else { "" };
            format!("{}{side}", rig.clips()[segment.clip.index()].name())
        }));
        l.begin_state("motion matching");
        (self.linked.state, self.linked.take) = (l.take::<Matching>(""), l.take::<Take>("take"));
        l.retype("take.segment", Type::Index(names));
        self.linked.switcher = Switcher::new(l, false);
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        // There is no way back through its jumps, so in reverse it waits.
        let step =
            &Step { dt: if cx.mode == Mode::Seek { step.dt } else { step.dt.max(0.0) }, ..*step };
        let Matching { has_started, mut player } = cx.load(step.base, self.linked.state);
        let take: Take = cx.load(step.base, self.linked.take);
        if has_started == 0.0
            || !player.move_to(&self.source.database, take.segment as u32, take.time)
        {
            player = self.start(cx, step);
        }
        if cx.is_live() {
            self.advance(cx, step, &mut player);
        }
        cx.store(step.base, self.linked.state, Matching { has_started: 1.0, player });
        self.linked.switcher.update(cx, step, self)
    }
}

impl Banks for Matcher {
    /// Only what was switched to ever plays, so one take serves both banks.
    #[inline]
    fn play(&self, cx: &mut Context<'_>, step: &Step, _: usize, _: bool) -> Operand {
        let take: Take = cx.load(step.base, self.linked.take);
        let Matching { player, .. } = cx.load(step.base, self.linked.state);
        let (index, to) = (take.segment as usize, take.time + step.dt * f64::from(player.rate()));
        let (playback, segment) =
            (&self.linked.playbacks[index], &self.source.database.segments()[index]);
        let time = playback.normalize(to).min(segment.duration);
        cx.store(step.base, self.linked.take, Take { time, has_started: 1.0, ..take });
        let step = &Step { mirrored: step.mirrored ^ segment.mirrored, ..*step };
        playback.play(cx, step, take.time, to, take.has_started == 0.0)
    }
}

impl Matcher {
    #[inline(never)]
    fn start(&self, cx: &mut Context<'_>, step: &Step) -> Player {
        // Multiples of the golden ratio lie evenly, in any run of seeds.
        let phase = (cx.seed.wrapping_mul(0x9E37_79B9) >> 8) as f32 / (1 << 24) as f32;
        let mut player = Player::new(&self.source.database, &self.tuning, phase);
        player.cut_to(cx.simd, &self.source.database, &self.tuning, &self.goal(cx, step));
        self.show(cx, step, player.segment(), player.time());
        player
    }

    #[inline]
    fn advance(&self, cx: &mut Context<'_>, step: &Step, player: &mut Player) {
        let goal = Goal { postpones_search: !cx.may_switch, ..self.goal(cx, step) };
        let played =
            player.update(cx.simd, &self.source.database, &self.tuning, &goal, step.dt as f32);
        if played.jumped {
            let half_life = f64::from(self.tuning.jump_half_life);
            let style = Style { kind: BlendKind::Inertialize, half_life, ..Style::CUT };
            self.linked.switcher.switch(cx, step, style, self, |cx, _| {
                self.show(cx, step, player.segment(), played.from);
            });
        }
        let travel = turn(played.step.position, self.source.database.rest_heading()).as_dvec2();
        let translation = DVec3::new(travel.x, 0.0, travel.y);
        let motion = RootMotion { translation, yaw: played.step.yaw.into() };
        cx.add_motion(step, Twist::from_motion(motion));
        for (curve, is_down) in self.contacts.into_iter().zip(played.contacts) {
            cx.add_curve(step, curve.0, if is_down { 1.0 } else { -1.0 });
        }
    }

    fn show(&self, cx: &mut Context<'_>, step: &Step, segment: usize, time: f64) {
        cx.store(
            step.base,
            self.linked.take,
            Take { segment: segment as f64, time, has_started: 0.0 },
        );
    }

    #[inline]
    fn goal(&self, cx: &Context<'_>, step: &Step) -> Goal {
        let side = Vec2::new(if step.mirrored { -1.0 } else { 1.0 }, 1.0);
        let own = |vector: &Direction| {
            turn(vector.level(cx), -self.source.database.rest_heading()) * side
        };
        let (velocity, facing) = (own(&self.velocity), own(&self.facing));
        let ahead =
            [facing, velocity].into_iter().find(|v| v.abs().max_element() > LEAST_DIRECTION);
        let mut filter = TagFilter::default();
        for (bit, value) in &self.tags {
            match value.get(cx.values) {
                0.0 => filter.excluded |= bit,
                0.0.. => filter.required |= bit,
                _ => {}
            }
        }
        Goal { velocity, turn: ahead.map_or(0.0, heading), filter, postpones_search: false }
    }
}
