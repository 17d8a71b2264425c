//! `blend1d` and `blend2d`: poses at points of a line or a plane.

mod triangulate;

use std::collections::HashSet;

use anim_core::Result;
use anim_core::glam::DVec2;
use anim_program::code::{self, Linked, NodeIndex, Scalar};

use self::triangulate::{boundary, triangulate};
use super::sync::synced;

use super::Define;
use crate::SyncMode;
use crate::compile::Compiler;
use crate::def::{Checker, Expect, definition};
use crate::limits::MAX_ENTRIES;

definition! {
    /// Blends the two entries around a parameter's value.
    Blend1d {
        /// A parameter, or an expression.
        parameter: String,
        /// In any order.
        entries: Vec<Entry1d>,
    } optional {
        /// Keeps the clips below in step.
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
        /// A parameter, or an expression.
        #[serde(rename = "parameterX")]
        parameter_x: String,
        /// A parameter, or an expression.
        #[serde(rename = "parameterY")]
        parameter_y: String,
        /// In any order.
        entries: Vec<Entry2d>,
    } optional {
        /// Keeps the clips below in step.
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
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        c.parameter("parameter", Some(&self.parameter), "parameter")?;
        check_entries(
            c,
            self.entries.iter().map(|entry| ([("position", entry.position)], &entry.node)),
            ".position",
        )
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let points =
            self.entries.iter().map(|entry| DVec2::new(rounded(entry.position), 0.0)).collect();
        let axes = [c.named(&self.parameter)?, Scalar::Constant(0.0)];
        mix(c, axes, points, self.entries.iter().map(|entry| &entry.node), self.sync)
    }
}

impl Define for Blend2d {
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
        let axes = [c.named(&self.parameter_x)?, c.named(&self.parameter_y)?];
        mix(c, axes, points, self.entries.iter().map(|entry| &entry.node), self.sync)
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

fn mix<'a>(
    c: &mut Compiler<'_>,
    axes: [Scalar; 2],
    points: Vec<DVec2>,
    ids: impl Iterator<Item = &'a String>,
    sync: Option<SyncMode>,
) -> Result<NodeIndex> {
    let corners =
        if points.len() < 3 { Vec::new() } else { triangulate(&code::unit_square(&points).0) };
    let triangles = corners.iter().map(|corners| corners.map(|corner| corner as u32)).collect();
    let boundary = boundary(&corners).into_iter().map(|ends| ends.map(|end| end as u32)).collect();
    synced(c, sync, |c| {
        let inputs: Vec<NodeIndex> = ids.map(|id| c.input(id)).collect::<Result<_>>()?;
        let input = match inputs[..] {
            [only] => only,
            _ => c.emit(code::Mix {
                axes,
                inputs,
                points,
                triangles,
                boundary,
                linked: Linked::default(),
            }),
        };
        let wraps = c.setting.feeds_angles && c.program.options.has_kltyton_rules;
        Ok(if wraps { c.emit(code::WrapAngles { input }) } else { input })
    })
}
