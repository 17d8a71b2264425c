//! Root motion that ends on a target.

use crate::EventId;
use crate::playback::WarpTarget;
use anim_core::glam::DVec3;
use anim_core::matching::{heading, wrap_angle};
use anim_core::{Result, error};

use crate::bake::{Linked, baked};
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::expr::Scalar;
use crate::instructions::{Direction, Run, Visit};
use crate::link::Linker;
use crate::tape::Operand;

/// In metres. A target further away than this counts as this far.
const FURTHEST: f64 = 1e6;

baked! {
    pub struct MotionWarp {
        pub input: NodeIndex,
        /// The name of the event that it warps in.
        pub span: Option<String>,
        pub target: Option<[Scalar; 3]>,
        pub facing: Direction,
        /// The way that the rig faces, as a yaw from +Z.
        pub rest_heading: f32,
        pub is_vertical: bool,
        pub when: Scalar,
        pub event: Linked<Option<EventId>>,
    }
}

fn find_span(l: &Linker<'_>, name: &str) -> Result<EventId> {
    let event = l.graph.find_event(name)?;
    let mut spans = l.graph.clips.iter().flat_map(|clip| &clip.events.spans);
    spans
        .find_map(|span| (span.name == event).then_some(event))
        .ok_or_else(|| error!(BadGraph, "event {name:?} has no duration"))
}

impl Run for MotionWarp {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        if let Some(name) = self.span.as_ref().filter(|_| self.event.is_none()) {
            *self.event = Some(find_span(l, name).map_err(|e| l.at("span", e))?);
        }
        Ok(())
    }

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
            span: *self.event,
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
