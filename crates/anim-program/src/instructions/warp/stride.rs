//! Longer or shorter steps at the same cadence.

use super::course::Course;
use anim_core::glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use anim_core::{BonePose, ChannelSet, JointId, Result};

use crate::bake::{Linked, baked};
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::expr::Scalar;
use crate::instructions::{Direction, Run, Visit};
use crate::link::Linker;
use crate::playback::Twist;
use crate::tape::{Operand, Ownership, Scratch};

baked! {
    pub struct StrideWarp {
        pub input: NodeIndex,
        /// A scale or a speed.
        pub amount: Scalar,
        pub is_speed: bool,
        pub range: [f64; 2],
        pub direction: Direction,
        pub linked: Linked<WarpedLegs>,
    }
}

#[derive(Clone, Debug, Default)]
pub struct WarpedLegs {
    forward: DVec2,
    /// The rig's.
    size: f64,
    turned: Box<[JointId]>,
    solver: Option<anim_ik::StrideWarp>,
    course: u32,
}

impl Run for StrideWarp {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        l.require(self.range[0] <= self.range[1], "its scale")?;
        let (rig, skeleton) = (&l.graph.rig, l.graph.skeleton());
        let (legs, forward) =
            (rig.legs(), rig.humanoid().map_or(Vec3::Z, |body| body.axes.forward));
        let solver = anim_ik::StrideWarp::for_rig(rig).map_err(|e| l.at("", e))?;
        let size = skeleton.size().into();
        l.begin_state("stride warp");
        *self.linked = WarpedLegs {
            forward: forward.xz().as_dvec2(),
            size,
            turned: legs.iter().flat_map(|leg| [leg.upper, leg.lower, leg.end]).collect(),
            solver: Some(solver),
            course: l.take::<Course>(""),
        };
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let (pose, motion) = cx.measure_motion(step, |cx, step| cx.update(self.input, step));
        let mut course: Course = cx.load(step.base, self.linked.course);
        if cx.is_live() {
            course.follow(motion, step.dt);
            cx.store(step.base, self.linked.course, course);
        }
        let (scale, movement) = (self.scale(cx, &course), course.movement(self.linked.size));
        let own = if movement > 0.5 { course.velocity } else { self.linked.forward };
        let direction = self.direction.level(cx).as_dvec2().try_normalize().unwrap_or(own);
        let travel = motion.travel * DVec3::new(scale, 1.0, scale);
        cx.add_motion(step, Twist { travel, ..motion });
        if scale == 1.0 {
            return pose;
        }
        cx.tape.modify(pose, &[direction.x, direction.y, scale])
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }

    fn modify(&self, pose: &mut BonePose, arguments: &[f64], _: &mut Scratch) {
        let [x, z, scale] = DVec3::from_slice(arguments).as_vec3().to_array();
        // Only a pose that is not finite is refused, and it stays as it is.
        let _ = self.linked.solver.as_ref().map(|it| it.apply(pose, Vec3::new(x, 0.0, z), scale));
    }

    fn own(&self, channels: &mut Ownership) {
        let Some(solver) = &self.linked.solver else { return };
        channels.joints[solver.pelvis().index()] |= ChannelSet::TRANSLATION;
        self.linked
            .turned
            .iter()
            .for_each(|joint| channels.joints[joint.index()] |= ChannelSet::ROTATION);
    }
}

impl StrideWarp {
    fn scale(&self, cx: &Context<'_>, course: &Course) -> f64 {
        let (amount, [least, most]) = (self.amount.get(cx.values), self.range);
        if !self.is_speed {
            return amount.clamp(least, most);
        }
        // An input that stands has no stride to stretch.
        let own = (course.velocity.length() * f64::from(cx.placement.scale)).max(1e-12);
        1.0 + ((amount / own).clamp(least, most) - 1.0) * course.movement(self.linked.size)
    }
}
