//! `stride_warp`: longer or shorter steps at the same cadence.

use anim_core::glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use anim_core::{BonePose, ChannelSet, JointId, Limb, Result};

use super::course::Course;
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::def::{Checker, Expect, Produces, definition};
use crate::expr::Scalar;
use crate::nodes::direction::Direction;
use crate::nodes::{Define, Run, Visit};
use crate::playback::Twist;
use crate::pose::{Operand, Ownership, Workbench};
use crate::{Space, Value, VectorValue};

const DEFAULT_RANGE: [f64; 2] = [0.5, 1.5];

definition! {
    /// Scales the stride and the root motion of its input, so that the feet stay planted at
    /// another speed. It needs one of `scale` and `speed`.
    StrideWarp {
        /// A pose in any space.
        input: String,
    } optional {
        /// What the stride is multiplied by, as in `"speed / 1.4"` for a clip that stays in place.
        scale: Value,
        /// The speed to reach, in metres per second in the world, for an input with root motion.
        speed: Value,
        /// The least scale. Default 0.5.
        min_scale: f64,
        /// The greatest scale, up to 4. Default 1.5.
        max_scale: f64,
        /// The way that the input goes, in character space. By default that of its root motion
        /// or, without any, the way that the rig faces.
        direction: VectorValue,
    }
}

impl Define for StrideWarp {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("input", &self.input, Expect::AnyPose)?;
        let has_one = self.scale.is_some() != self.speed.is_some();
        c.require(has_one, "", "it needs either `scale` or `speed`")?;
        c.value("scale", self.scale.as_ref())?;
        c.value("speed", self.speed.as_ref())?;
        let [least, most] = self.range();
        c.number("max_scale", Some(most), 0.0..=4.0)?;
        c.number("min_scale", Some(least), 0.0..=most)?;
        Direction::check(c, "direction", self.direction.as_ref(), None)
    }

    fn produces(&self) -> Produces {
        Produces::AsInput
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        if self.speed.is_some() {
            c.require_root_motion()?;
        }
        let (rig, skeleton) = (&c.graph.rig, c.graph.skeleton());
        let (legs, forward) = match rig.humanoid() {
            Ok(body) => (body.legs.to_vec(), body.axes.forward),
            Err(_) => (Limb::find_legs(skeleton, rig.humanoid_overrides()), Vec3::Z),
        };
        let solver = anim_ik::StrideWarp::new(skeleton, &legs).map_err(|e| c.at("", e))?;
        let size = skeleton.size().into();
        let stretch = Stretch {
            input: c.scope(|c| c.input(&self.input))?,
            amount: c.scalar(self.scale.as_ref().or(self.speed.as_ref()), 1.0)?,
            is_speed: self.speed.is_some(),
            range: self.range(),
            direction: Direction::compile(c, self.direction.as_ref(), Some(Space::Character))?,
            forward: forward.xz().as_dvec2(),
            size,
            turned: legs.iter().flat_map(|leg| [leg.upper, leg.lower, leg.end]).collect(),
            solver,
            course: c.state::<Course>(),
            index: c.next_index(),
        };
        Ok(c.emit(stretch))
    }
}

impl StrideWarp {
    fn range(&self) -> [f64; 2] {
        [self.min_scale.unwrap_or(DEFAULT_RANGE[0]), self.max_scale.unwrap_or(DEFAULT_RANGE[1])]
    }
}

pub(crate) struct Stretch {
    input: NodeIndex,
    /// A scale or a speed.
    amount: Scalar,
    is_speed: bool,
    range: [f64; 2],
    direction: Direction,
    forward: DVec2,
    /// The rig's.
    size: f64,
    turned: Box<[JointId]>,
    solver: anim_ik::StrideWarp,
    course: u32,
    index: NodeIndex,
}

impl Run for Stretch {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let (pose, motion) = cx.measure_motion(step, |cx, step| cx.update(self.input, step));
        let mut course: Course = cx.load(step.base, self.course);
        if cx.is_live() {
            course.follow(motion, step.dt);
            cx.store(step.base, self.course, course);
        }
        let (scale, movement) = (self.scale(cx, &course), course.movement(self.size));
        let own = if movement > 0.5 { course.velocity } else { self.forward };
        let direction = self.direction.level(cx).as_dvec2().try_normalize().unwrap_or(own);
        let travel = motion.travel * DVec3::new(scale, 1.0, scale);
        cx.add_motion(step, Twist { travel, ..motion });
        if scale == 1.0 {
            return pose;
        }
        cx.ops.modify(pose, self.index, &[direction.x, direction.y, scale])
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }

    fn modify(&self, pose: &mut BonePose, arguments: &[f64], _: &mut Workbench) {
        let [x, z, scale] = DVec3::from_slice(arguments).as_vec3().to_array();
        // Only a pose that is not finite is refused, and it stays as it is.
        let _ = self.solver.apply(pose, Vec3::new(x, 0.0, z), scale);
    }

    fn own(&self, channels: &mut Ownership) {
        channels.joints[self.solver.pelvis().index()] |= ChannelSet::TRANSLATION;
        self.turned.iter().for_each(|joint| channels.joints[joint.index()] |= ChannelSet::ROTATION);
    }
}

impl Stretch {
    fn scale(&self, cx: &Context<'_>, course: &Course) -> f64 {
        let (amount, [least, most]) = (self.amount.get(cx.values), self.range);
        if !self.is_speed {
            return amount.clamp(least, most);
        }
        // An input that stands has no stride to stretch.
        let own = (course.velocity.length() * f64::from(cx.placement.scale)).max(1e-12);
        1.0 + ((amount / own).clamp(least, most) - 1.0) * course.movement(self.size)
    }
}
