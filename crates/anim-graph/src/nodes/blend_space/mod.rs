//! `blend1d` and `blend2d`: poses at points of a line or a plane.

mod line;
mod plane;
mod triangulate;

use std::collections::HashSet;

use anim_core::Result;
use anim_core::glam::DVec2;

use self::line::Line;
use self::plane::Plane;
use super::sync::synced;
use super::wrapped::Wrapped;
use super::{Define, Run, Visit};
use crate::SyncMode;
use crate::compile::Compiler;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::def::{Checker, Expect, definition};
use crate::expr::Scalar;
use crate::limits::MAX_ENTRIES;
use crate::pose::{Make, Operand};

definition! {
    /// Blends the two entries around a parameter's value.
    Blend1d {
        /// A parameter, or in version 2 an expression.
        parameter: String,
        /// In any order.
        entries: Vec<Entry1d>,
    } optional {
        /// Keeps the clips below in step. Version 2.
        sync: SyncMode,
    }
}

definition! {
    /// A pose at a point of a line.
    Entry1d {
        /// The parameter's value at which it has weight 1.
        position: f64,
        /// The pose.
        node: String,
    } optional {}
}

definition! {
    /// Blends the three entries around a point or, outside them all, the two of the nearest edge.
    Blend2d {
        /// A parameter, or in version 2 an expression.
        #[serde(rename = "parameterX")]
        parameter_x: String,
        /// A parameter, or in version 2 an expression.
        #[serde(rename = "parameterY")]
        parameter_y: String,
        /// In any order.
        entries: Vec<Entry2d>,
    } optional {
        /// Keeps the clips below in step. Version 2.
        sync: SyncMode,
    }
}

definition! {
    /// A pose at a point of a plane.
    Entry2d {
        /// The first parameter's value at which it has weight 1.
        x: f64,
        /// The second's.
        y: f64,
        /// The pose.
        node: String,
    } optional {}
}

impl Define for Blend1d {
    const VERSION_2_FIELDS: &[&str] = &["sync"];

    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.parameter("parameter", Some(&self.parameter), "parameter")?;
        check_entries(
            c,
            self.entries.iter().map(|entry| ([("position", entry.position)], &entry.node)),
            ".position",
        )
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let layout =
            Layout::Line(0, Line::new(self.entries.iter().map(|entry| rounded(entry.position))));
        let axes = [c.named(&self.parameter)?, Scalar::Constant(0.0)];
        Mix::compile(c, axes, layout, self.entries.iter().map(|entry| &entry.node), self.sync)
    }
}

impl Define for Blend2d {
    const VERSION_2_FIELDS: &[&str] = &["sync"];

    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.parameter("parameterX", Some(&self.parameter_x), "parameterX")?;
        c.parameter("parameterY", Some(&self.parameter_y), "parameterY")?;
        check_entries(
            c,
            self.entries.iter().map(|entry| ([("x", entry.x), ("y", entry.y)], &entry.node)),
            "",
        )
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let points: Vec<DVec2> = self
            .entries
            .iter()
            .map(|entry| DVec2::new(rounded(entry.x), rounded(entry.y)))
            .collect();
        let layout = Plane::new(&points).map_or_else(
            || {
                let [low, high] = plane::bounds(&points);
                let axis = usize::from(high.y - low.y > high.x - low.x);
                Layout::Line(axis, Line::new(points.iter().map(|point| point[axis])))
            },
            Layout::Plane,
        );
        let axes = [c.named(&self.parameter_x)?, c.named(&self.parameter_y)?];
        Mix::compile(c, axes, layout, self.entries.iter().map(|entry| &entry.node), self.sync)
    }
}

fn check_entries<'a, const N: usize>(
    c: &mut Checker<'_>,
    entries: impl ExactSizeIterator<Item = ([(&'a str, f64); N], &'a String)>,
    repeat_field: &str,
) -> Result<()> {
    c.require(entries.len() > 0, "entries", "a blend space needs at least one entry")?;
    c.require(
        entries.len() <= MAX_ENTRIES,
        "entries",
        format_args!("more than the limit of {MAX_ENTRIES} entries"),
    )?;
    let mut seen = HashSet::new();
    for (index, (point, node)) in entries.enumerate() {
        for (field, value) in point {
            c.require(
                rounded(value).is_finite(),
                &format!("entries[{index}].{field}"),
                format_args!("{value} is not finite as a 32-bit float"),
            )?;
        }
        c.input(&format!("entries[{index}].node"), node, Expect::Bone)?;
        // Adding zero makes -0 the same as 0.
        let is_new = seen.insert(point.map(|(_, value)| (rounded(value) + 0.0).to_bits()));
        c.require(
            is_new,
            &format!("entries[{index}]{repeat_field}"),
            "an earlier entry is at the same place",
        )?;
    }
    Ok(())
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

enum Layout {
    /// Along one axis; the other counts for nothing.
    Line(usize, Line),
    Plane(Plane),
}

impl Layout {
    #[inline]
    fn weights(&self, axes: &[Scalar; 2], values: &[f64]) -> Weights {
        match self {
            Self::Line(axis, line) => line.weights(rounded(axes[*axis].get(values))),
            Self::Plane(plane) => plane
                .weights(DVec2::new(rounded(axes[0].get(values)), rounded(axes[1].get(values)))),
        }
    }
}

pub(crate) struct Mix {
    axes: [Scalar; 2],
    layout: Layout,
    /// By entry.
    inputs: Box<[NodeIndex]>,
    /// The entries that keep time at weight zero.
    timekeepers: Box<[u32]>,
}

impl Mix {
    fn compile<'a>(
        c: &mut Compiler<'_>,
        axes: [Scalar; 2],
        layout: Layout,
        ids: impl Iterator<Item = &'a String>,
        sync: Option<SyncMode>,
    ) -> Result<NodeIndex> {
        synced(c, sync, |c| {
            let inputs: Box<[NodeIndex]> = ids.map(|id| c.input(id)).collect::<Result<_>>()?;
            if let [only] = *inputs {
                return Ok(Wrapped::after(c, only));
            }
            let timekeepers = (0..inputs.len() as u32)
                .filter(|&entry| c.keeps_time(inputs[entry as usize]))
                .collect();
            let mix = c.emit(Self { axes, layout, inputs, timekeepers });
            Ok(Wrapped::after(c, mix))
        })
    }
}

impl Run for Mix {
    #[inline]
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let found = self.layout.weights(&self.axes, cx.values);
        let (mut inputs, mut weights, mut count) = ([Operand::Rest; 3], [0.0; 3], 0);
        for (entry, weight) in found {
            if weight > 0.0 {
                (inputs[count], weights[count]) =
                    (cx.update(self.inputs[entry as usize], &step.scaled(weight)), weight);
                count += 1;
            }
        }
        // Nothing idles while every entry counts.
        for &entry in if count < self.inputs.len() { &*self.timekeepers } else { &[] } {
            if !found.iter().any(|&(counted, weight)| counted == entry && weight > 0.0) {
                cx.idle(self.inputs[entry as usize], step);
            }
        }
        if count < 2 || !cx.ops.is_recording() {
            inputs[0]
        } else {
            cx.ops.make(Make::Mix { inputs, weights, count: count as u8 })
        }
    }

    fn leaders(&self, cx: &Context<'_>, base: Base, visit: Visit<'_>) {
        for (entry, weight) in self.layout.weights(&self.axes, cx.values) {
            if weight > 0.0 {
                visit(self.inputs[entry as usize], base, weight.into());
            }
        }
    }
}
