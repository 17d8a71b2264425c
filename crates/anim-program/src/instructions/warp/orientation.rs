//! Legs that go one way under a chest that faces another.

use std::f64::consts::PI;

use super::course::{Course, eased_share};
use anim_core::glam::{DQuat, Vec2, Vec3Swizzles};
use anim_core::matching::{heading, wrap_angle};
use anim_core::{BonePose, ChannelSet, Result, fields};
use bytemuck::{Pod, Zeroable};

use crate::bake::{Linked, baked};
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::expr::Scalar;
use crate::instructions::{Direction, Run, Visit};
use crate::link::Linker;
use crate::playback::Twist;
use crate::tape::{Operand, Ownership, Scratch};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Turning {
    course: Course,
    angle: f64,
}
fields!(Turning { course, angle });

baked! {
    pub struct OrientationWarp {
        pub input: NodeIndex,
        pub direction: Direction,
        pub input_direction: Direction,
        pub max_angle: f64,
        pub counter: f32,
        pub half_life: f64,
        pub weight: Scalar,
        pub linked: Linked<WarpedBody>,
    }
}

#[derive(Clone, Debug, Default)]
pub struct WarpedBody {
    forward: Vec2,
    /// The rig's.
    size: f64,
    solver: Option<anim_ik::OrientationWarp>,
    state: u32,
}

impl Run for OrientationWarp {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        l.require(self.max_angle >= 0.0, "its angle")?;
        let (body, skeleton) =
            (l.graph.rig.humanoid().map_err(|e| l.at("", e))?, l.graph.skeleton());
        let (solver, size) =
            (anim_ik::OrientationWarp::new(skeleton, &body)?, skeleton.size().into());
        l.begin_state("orientation warp");
        let state = l.take::<Turning>("");
        *self.linked =
            WarpedBody { forward: body.axes.forward.xz(), size, solver: Some(solver), state };
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let (pose, motion) = cx.measure_motion(step, |cx, step| cx.update(self.input, step));
        let mut state: Turning = cx.load(step.base, self.linked.state);
        if cx.is_live() {
            let is_first = state.course.follow(motion, step.dt) && cx.is_first;
            let share = if is_first { 1.0 } else { eased_share(step.dt, self.half_life) };
            let gap = self.wanted(cx, step, &state.course) - state.angle;
            state.angle += if gap.abs() < 1e-6 { gap } else { gap * share };
            cx.store(step.base, self.linked.state, state);
        }
        let angle = state.angle.clamp(-PI, PI) * self.weight.get(cx.values).clamp(0.0, 1.0);
        if angle == 0.0 {
            cx.add_motion(step, motion);
            return pose;
        }
        let travel = DQuat::from_rotation_y(angle) * motion.travel;
        cx.add_motion(step, Twist { travel, ..motion });
        cx.tape.modify(pose, &[angle])
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }

    fn modify(&self, pose: &mut BonePose, arguments: &[f64], _: &mut Scratch) {
        // Its arguments are in range, so it refuses nothing.
        let _ =
            self.linked.solver.as_ref().map(|it| it.apply(pose, arguments[0] as f32, self.counter));
    }

    fn own(&self, channels: &mut Ownership) {
        let Some([carried, spine]) = self.linked.solver.as_ref().map(|it| it.joints()) else {
            return;
        };
        carried.iter().for_each(|joint| channels.joints[joint.index()] |= ChannelSet::TRANSLATION);
        for joint in carried.iter().chain(spine) {
            channels.joints[joint.index()] |= ChannelSet::ROTATION;
        }
    }
}

impl OrientationWarp {
    fn wanted(&self, cx: &Context<'_>, step: &Step, course: &Course) -> f64 {
        let Some(mut direction) = self.direction.level(cx).try_normalize() else { return 0.0 };
        if step.mirrored {
            direction = direction.reflect(self.linked.forward.perp().normalize_or_zero());
        }
        let is_moving = course.movement(self.linked.size) > 0.5;
        let own = if is_moving { course.velocity.as_vec2() } else { self.linked.forward };
        let own = self.input_direction.level(cx).try_normalize().unwrap_or(own);
        f64::from(wrap_angle(heading(direction) - heading(own)))
            .clamp(-self.max_angle, self.max_angle)
    }
}
