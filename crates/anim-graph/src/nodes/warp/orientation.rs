//! `orientation_warp`: legs that go one way under a chest that faces another.

use std::f64::consts::{FRAC_PI_2, PI};

use anim_core::glam::{DQuat, Vec2, Vec3Swizzles};
use anim_core::matching::{heading, wrap_angle};
use anim_core::{BonePose, ChannelSet, Result};
use bytemuck::{Pod, Zeroable};

use super::course::{Course, eased_share};
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::def::{Checker, Expect, Produces, definition};
use crate::expr::Scalar;
use crate::nodes::direction::Direction;
use crate::nodes::{Define, Run, Visit};
use crate::playback::Twist;
use crate::pose::{Operand, Ownership, Workbench};
use crate::{Space, Value, VectorValue};

definition! {
    /// Turns a humanoid's hips, legs and root motion to the way that it really goes, and its chest
    /// back to where it faced.
    OrientationWarp {
        /// A pose in any space.
        input: String,
        /// The way to go, such as the character's velocity. While it is zero, nothing turns.
        direction: VectorValue,
    } optional {
        /// That of `direction`: `global` or `character`. Default `global`.
        space: Space,
        /// The way that the input goes, in character space. By default that of its root motion
        /// or, without any, the way that the rig faces.
        input_direction: VectorValue,
        /// The greatest turn, in radians. Default a quarter turn.
        max_angle: f64,
        /// How much of the turn the spine takes back, 0 to 1. Default 1.
        counter: f64,
        /// Seconds in which the turn gets half way to a new angle. Default 0.1.
        half_life: f64,
        /// Clamped to 0..1. Default 1.
        weight: Value,
    }
}

impl Define for OrientationWarp {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("input", &self.input, Expect::AnyPose)?;
        Direction::check(c, "direction", Some(&self.direction), self.space)?;
        Direction::check(c, "input_direction", self.input_direction.as_ref(), None)?;
        c.number("max_angle", self.max_angle, 0.0..=PI)?;
        c.number("counter", self.counter, 0.0..=1.0)?;
        c.seconds("half_life", self.half_life)?;
        c.value("weight", self.weight.as_ref())
    }

    fn produces(&self) -> Produces {
        Produces::AsInput
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let body = c.graph.rig.humanoid().map_err(|e| c.at("", e))?;
        let input_direction = self.input_direction.as_ref();
        let swivel = Swivel {
            input: c.scope(|c| c.input(&self.input))?,
            direction: Direction::compile(c, Some(&self.direction), self.space)?,
            input_direction: Direction::compile(c, input_direction, Some(Space::Character))?,
            forward: body.axes.forward.xz(),
            size: c.graph.skeleton().size().into(),
            max_angle: self.max_angle.unwrap_or(FRAC_PI_2),
            counter: self.counter.unwrap_or(1.0) as f32,
            half_life: self.half_life.unwrap_or(0.1),
            weight: c.scalar(self.weight.as_ref(), 1.0)?,
            solver: anim_ik::OrientationWarp::new(c.graph.skeleton(), &body)?,
            state: c.state::<Turning>(),
            index: c.next_index(),
        };
        Ok(c.emit(swivel))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Turning {
    course: Course,
    angle: f64,
}

pub(crate) struct Swivel {
    input: NodeIndex,
    direction: Direction,
    input_direction: Direction,
    forward: Vec2,
    /// The rig's.
    size: f64,
    max_angle: f64,
    counter: f32,
    half_life: f64,
    weight: Scalar,
    solver: anim_ik::OrientationWarp,
    state: u32,
    index: NodeIndex,
}

impl Run for Swivel {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let (pose, motion) = cx.measure_motion(step, |cx, step| cx.update(self.input, step));
        let mut state: Turning = cx.load(step.base, self.state);
        if cx.is_live() {
            let is_first = state.course.follow(motion, step.dt) && cx.is_first;
            let share = if is_first { 1.0 } else { eased_share(step.dt, self.half_life) };
            let gap = self.wanted(cx, step, &state.course) - state.angle;
            state.angle += if gap.abs() < 1e-6 { gap } else { gap * share };
            cx.store(step.base, self.state, state);
        }
        let angle = state.angle.clamp(-PI, PI) * self.weight.get(cx.values).clamp(0.0, 1.0);
        if angle == 0.0 {
            cx.add_motion(step, motion);
            return pose;
        }
        let travel = DQuat::from_rotation_y(angle) * motion.travel;
        cx.add_motion(step, Twist { travel, ..motion });
        cx.ops.modify(pose, self.index, &[angle])
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }

    fn modify(&self, pose: &mut BonePose, arguments: &[f64], _: &mut Workbench) {
        // Its arguments are in range, so it refuses nothing.
        let _ = self.solver.apply(pose, arguments[0] as f32, self.counter);
    }

    fn own(&self, channels: &mut Ownership) {
        let [carried, spine] = self.solver.joints();
        carried.iter().for_each(|joint| channels.joints[joint.index()] |= ChannelSet::TRANSLATION);
        for joint in carried.iter().chain(spine) {
            channels.joints[joint.index()] |= ChannelSet::ROTATION;
        }
    }
}

impl Swivel {
    fn wanted(&self, cx: &Context<'_>, step: &Step, course: &Course) -> f64 {
        let Some(mut direction) = self.direction.level(cx).try_normalize() else { return 0.0 };
        if step.mirrored {
            direction = direction.reflect(self.forward.perp().normalize_or_zero());
        }
        let is_moving = course.movement(self.size) > 0.5;
        let own = if is_moving { course.velocity.as_vec2() } else { self.forward };
        let own = self.input_direction.level(cx).try_normalize().unwrap_or(own);
        f64::from(wrap_angle(heading(direction) - heading(own)))
            .clamp(-self.max_angle, self.max_angle)
    }
}
