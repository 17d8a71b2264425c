//! `motion_warp`: root motion that ends on a target.

use anim_core::glam::{DVec3, Vec3Swizzles};
use anim_core::matching::{heading, wrap_angle};
use anim_core::{Result, error};

use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::def::{Checker, Expect, Produces, definition};
use crate::expr::Scalar;
use crate::nodes::direction::Direction;
use crate::nodes::{Define, Run, Visit};
use crate::playback::WarpTarget;
use crate::pose::Operand;
use crate::{EventId, ParameterType, Value, VectorValue};

/// In metres. A target further away than this counts as this far.
const FURTHEST: f64 = 1e6;

definition! {
    /// Bends the root motion of the clips below it, so that the character is on a target when
    /// their span ends. The target may move. The graph needs `root_motion`.
    MotionWarp {
        /// A pose in any space.
        input: String,
    } optional {
        /// A point of the world. By default the travel is left as it is.
        target: VectorValue,
        /// A direction of the world to end up facing. By default, and while this is zero, the
        /// turning is left as it is.
        facing: VectorValue,
        /// The name of an event with a duration. By default all of any clip that travels and does
        /// not loop.
        span: String,
        /// Whether the target's height is reached too. Default false.
        vertical: bool,
        /// It warps while this is not 0. Default true.
        when: Value,
    }
}

impl Define for MotionWarp {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.input("input", &self.input, Expect::AnyPose)?;
        let has_aim = self.target.is_some() || self.facing.is_some();
        c.require(has_aim, "", "it needs a `target`, a `facing` or both")?;
        c.vector("target", self.target.as_ref(), ParameterType::Vector)?;
        Direction::check(c, "facing", self.facing.as_ref(), None)?;
        self.span.iter().try_for_each(|name| c.name("span", name))?;
        c.value("when", self.when.as_ref())
    }

    fn produces(&self) -> Produces {
        Produces::AsInput
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        c.require_root_motion()?;
        let input = c.scope(|c| c.input(&self.input))?;
        let span = self.span.as_ref().map(|name| find_span(c, name).map_err(|e| c.at("span", e)));
        let homing = Homing {
            input,
            span: span.transpose()?,
            target: self.target.as_ref().map(|at| c.vector(Some(at), [0.0; 3])).transpose()?,
            facing: Direction::compile(c, self.facing.as_ref(), None)?,
            rest_heading: c
                .graph
                .rig
                .humanoid()
                .map_or(0.0, |body| heading(body.axes.forward.xz())),
            is_vertical: self.vertical == Some(true),
            when: c.scalar(self.when.as_ref(), 1.0)?,
        };
        Ok(c.emit(homing))
    }
}

fn find_span(c: &Compiler<'_>, name: &str) -> Result<EventId> {
    let event = c.graph.find_event(name)?;
    let mut spans = c.graph.clips.iter().flat_map(|clip| &clip.events.spans);
    spans
        .find_map(|span| (span.name == event).then_some(event))
        .ok_or_else(|| error!(BadGraph, "event {name:?} has no duration"))
}

pub(crate) struct Homing {
    input: NodeIndex,
    span: Option<EventId>,
    target: Option<[Scalar; 3]>,
    facing: Direction,
    /// The way that the rig faces, as a yaw from +Z.
    rest_heading: f32,
    is_vertical: bool,
    when: Scalar,
}

impl Run for Homing {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        if !cx.is_live() || self.when.get(cx.values) == 0.0 {
            return cx.update(self.input, step);
        }
        let local = |parts: &[Scalar; 3]| {
            let point = DVec3::from(parts.each_ref().map(|part| part.get(cx.values)));
            let away = (point - cx.placement.position) / f64::from(cx.placement.scale);
            let away = away.clamp(DVec3::splat(-FURTHEST), DVec3::splat(FURTHEST));
            cx.placement.rotation.as_dquat().conjugate() * away
        };
        let facing = self.facing.level(cx).try_normalize();
        let target = WarpTarget {
            span: self.span,
            position: self.target.as_ref().map(local),
            yaw: facing.map(|facing| wrap_angle(heading(facing) - self.rest_heading).into()),
            is_vertical: self.is_vertical,
        };
        let outer = cx.notes.warp.replace(target);
        let pose = cx.update(self.input, step);
        cx.notes.warp = outer;
        pose
    }

    fn leaders(&self, _: &Context<'_>, base: Base, visit: Visit<'_>) {
        visit(self.input, base, 1.0);
    }
}
