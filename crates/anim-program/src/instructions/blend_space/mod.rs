//! Poses at points of a line or a plane.

mod line;
mod plane;

use self::line::Line;
use self::plane::Plane;
pub use self::plane::{EPSILON, unit_square};
use anim_core::Result;
use anim_core::glam::DVec2;

use crate::bake::{Linked, baked};
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::expr::Scalar;
use crate::instructions::{Run, Visit};
use crate::link::Linker;
use crate::program::ClipIndex;
use crate::tape::{Make, Operand};

baked! {
    pub struct Mix {
        pub axes: [Scalar; 2],
        /// By entry.
        pub inputs: Vec<NodeIndex>,
        /// By entry.
        pub points: Vec<DVec2>,
        /// Counter-clockwise, of the points after [`unit_square`]. With none they lie on a line.
        pub triangles: Vec<[u32; 3]>,
        /// The edges that have a triangle on one side only.
        pub boundary: Vec<[u32; 2]>,
        /// Entries of a line that lie at a clip's speed times a factor, which follow the clips that
        /// stand in for those.
        pub measured: Vec<(u32, (ClipIndex, f64))>,
        pub linked: Linked<Lookup>,
    }
}

#[derive(Clone, Debug, Default)]
pub struct Lookup {
    layout: Layout,
    /// The entries that keep time at weight zero.
    timekeepers: Box<[u32]>,
}

#[inline]
fn rounded(value: f64) -> f64 {
    f64::from(value as f32)
}

/// Entries in their order, with weights that sum to 1. Some may be zero.
type Weights = [(u32, f32); 3];

/// The weights of a point `along` the way from one entry to another.
#[inline]
fn between(from: u32, to: u32, along: f64) -> Weights {
    let (from, to) = ((from, (1.0 - along) as f32), (to, along as f32));
    if from.0 < to.0 { [from, to, (0, 0.0)] } else { [to, from, (0, 0.0)] }
}

#[derive(Clone, Debug)]
enum Layout {
    /// Along one axis; the other counts for nothing.
    Line(usize, Line),
    Plane(Plane),
}

impl Layout {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn weights(&self, axes: &[Scalar; 2], values: &[f64]) -> Weights {
        match self {
            Self::Line(axis, line) => line.weights(rounded(axes[*axis].get(values))),
            Self::Plane(plane) => plane
                .weights(DVec2::new(rounded(axes[0].get(values)), rounded(axes[1].get(values)))),
        }
    }
}

impl Default for Layout {
    fn default() -> Self {
        Self::Line(0, Line::new([0.0].into_iter()))
    }
}

impl Run for Mix {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        let count = self.points.len();
        let mut corners = self.triangles.as_flattened().iter().chain(self.boundary.as_flattened());
        let is_sound = corners.all(|&corner| (corner as usize) < count);
        l.require(is_sound && count > 0 && count == self.inputs.len(), "an entry")?;
        for &(entry, (clip, factor)) in &self.measured {
            l.require((entry as usize) < count, "an entry")?;
            let speed = f64::from(l.graph.clips[clip.index()].velocity().length());
            self.points[entry as usize].x = rounded((speed * factor).clamp(-1e9, 1e9));
        }
        let layout = if self.triangles.is_empty() {
            let [low, high] = plane::bounds(&self.points);
            let axis = usize::from(high.y - low.y > high.x - low.x);
            Layout::Line(axis, Line::new(self.points.iter().map(|point| point[axis])))
        } else {
            Layout::Plane(Plane::new(&self.points, &self.triangles, &self.boundary))
        };
        let keeps_time = |entry: &u32| l.keeps_time(self.inputs[*entry as usize]);
        *self.linked =
            Lookup { layout, timekeepers: (0..count as u32).filter(keeps_time).collect() };
        Ok(())
    }

    #[inline]
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let found = self.linked.layout.weights(&self.axes, cx.values);
        let (mut inputs, mut weights, mut count) = ([Operand::Rest; 3], [0.0; 3], 0);
        for (entry, weight) in found {
            if weight > 0.0 {
                (inputs[count], weights[count]) =
                    (cx.update(self.inputs[entry as usize], &step.scaled(weight)), weight);
                count += 1;
            }
        }
        // Nothing idles while every entry counts.
        for &entry in if count < self.inputs.len() { &*self.linked.timekeepers } else { &[] } {
            if !found.iter().any(|&(counted, weight)| counted == entry && weight > 0.0) {
                cx.idle(self.inputs[entry as usize], step);
            }
        }
        if count < 2 || !cx.tape.is_recording() {
            inputs[0]
        } else {
            cx.tape.make(Make::Mix { inputs, weights, count: count as u8 })
        }
    }

    fn leaders(&self, cx: &Context<'_>, base: Base, visit: Visit<'_>) {
        for (entry, weight) in self.linked.layout.weights(&self.axes, cx.values) {
            if weight > 0.0 {
                visit(self.inputs[entry as usize], base, weight.into());
            }
        }
    }
}
