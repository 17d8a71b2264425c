//! The instruction of `motion_matching`. The player chooses and travels; this shows what it chose.

use std::sync::Arc;

use anim_core::glam::{DVec3, Vec2};
use anim_core::matching::{Goal, MotionDatabase, Player, TagFilter, Tuning, heading, turn};
use bytemuck::{Pod, Zeroable};

use crate::RootMotion;
use crate::decide::{Context, Mode, Step};
use crate::expr::Scalar;
use crate::nodes::Run;
use crate::nodes::direction::Direction;
use crate::playback::{Playback, Twist};
use crate::pose::Operand;
use crate::switching::{Banks, BlendKind, Style, Switcher};

/// Below this length a vector gives no direction.
const LEAST_DIRECTION: f32 = 1e-4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Matching {
    has_started: f64,
    player: Player,
}

/// What is shown. It is apart from the player, as probes and seeks move it and search for nothing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Take {
    segment: f64,
    time: f64,
    has_started: f64,
}

pub(crate) struct Matcher {
    pub(super) database: Arc<MotionDatabase>,
    /// By segment.
    pub(super) playbacks: Vec<Playback>,
    pub(super) velocity: Direction,
    pub(super) facing: Direction,
    /// Each with its bit.
    pub(super) tags: Vec<(u32, Scalar)>,
    pub(super) tuning: Tuning,
    /// Indices of the graph's curves.
    pub(super) contacts: [u32; 2],
    pub(super) node: u32,
    pub(super) state: u32,
    pub(super) take: u32,
    pub(super) switcher: Switcher,
}

impl Run for Matcher {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        // There is no way back through its jumps, so in reverse it waits.
        let step =
            &Step { dt: if cx.mode == Mode::Seek { step.dt } else { step.dt.max(0.0) }, ..*step };
        let Matching { has_started, mut player } = cx.load(step.base, self.state);
        let take: Take = cx.load(step.base, self.take);
        if has_started == 0.0 || !player.move_to(&self.database, take.segment as u32, take.time) {
            player = self.start(cx, step);
        }
        if cx.is_live() {
            self.advance(cx, step, &mut player);
        }
        cx.store(step.base, self.state, Matching { has_started: 1.0, player });
        self.switcher.update(cx, step, self)
    }
}

impl Banks for Matcher {
    /// Only what was switched to ever plays, so one take serves both banks.
    #[inline]
    fn play(&self, cx: &mut Context<'_>, step: &Step, _: usize, _: bool) -> Operand {
        let take: Take = cx.load(step.base, self.take);
        let (index, to) = (take.segment as usize, take.time + step.dt);
        let (playback, segment) = (&self.playbacks[index], &self.database.segments()[index]);
        let time = playback.normalize(to).min(segment.duration);
        cx.store(step.base, self.take, Take { time, has_started: 1.0, ..take });
        cx.remember(step, self.node, "matching", self.database.name(), [take.segment, time]);
        let step = &Step { mirrored: step.mirrored ^ segment.mirrored, ..*step };
        playback.play(cx, step, take.time, to, take.has_started == 0.0)
    }
}

impl Matcher {
    #[inline(never)]
    fn start(&self, cx: &mut Context<'_>, step: &Step) -> Player {
        // Multiples of the golden ratio lie evenly, in any run of seeds.
        let phase = (cx.seed.wrapping_mul(0x9E37_79B9) >> 8) as f32 / (1 << 24) as f32;
        let mut player = Player::new(&self.database, &self.tuning, phase);
        let memory = cx.recall(self.node, "matching").filter(|m| m.label == self.database.name());
        let [segment, time] = memory.map_or([0.0, -1.0], |memory| memory.numbers);
        if !player.move_to(&self.database, segment as u32, time) {
            player.cut_to(cx.simd, &self.database, &self.tuning, &self.goal(cx, step));
        }
        self.show(cx, step, player.segment(), player.time());
        player
    }

    #[inline]
    fn advance(&self, cx: &mut Context<'_>, step: &Step, player: &mut Player) {
        let goal = Goal { postpones_search: !cx.may_switch, ..self.goal(cx, step) };
        let played = player.update(cx.simd, &self.database, &self.tuning, &goal, step.dt as f32);
        if played.jumped {
            let half_life = f64::from(self.tuning.jump_half_life);
            let style = Style { kind: BlendKind::Inertialize, half_life, ..Style::CUT };
            self.switcher.switch(cx, step, style, self, |cx, _| {
                self.show(cx, step, player.segment(), played.from);
            });
        }
        let travel = turn(played.step.position, self.database.rest_heading()).as_dvec2();
        let translation = DVec3::new(travel.x, 0.0, travel.y);
        let motion = RootMotion { translation, yaw: played.step.yaw.into() };
        cx.add_motion(step, Twist::from_motion(motion));
        for (curve, is_down) in self.contacts.into_iter().zip(played.contacts) {
            cx.add_curve(step, curve, if is_down { 1.0 } else { -1.0 });
        }
    }

    fn show(&self, cx: &mut Context<'_>, step: &Step, segment: usize, time: f64) {
        cx.store(step.base, self.take, Take { segment: segment as f64, time, has_started: 0.0 });
    }

    #[inline]
    fn goal(&self, cx: &Context<'_>, step: &Step) -> Goal {
        let side = Vec2::new(if step.mirrored { -1.0 } else { 1.0 }, 1.0);
        let own = |vector: &Direction| turn(vector.level(cx), -self.database.rest_heading()) * side;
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
