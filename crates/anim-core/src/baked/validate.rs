//! What the kernels assume of a clip's numbers, checked for one that came from a file.

use std::array::from_fn;

use crate::clip::{Group, PackedChannel};
use crate::lanes::{LANES, Row};
use crate::limits::MAX_MAGNITUDE;
use crate::pose::Channel;
use crate::{Clip, Result, ensure};

/// How far the square of a quaternion's length may be from 1.
const UNIT_SLACK: f32 = 1e-3;
/// No entry of a model matrix may pass this, which leaves `f32` room for sums.
const MAX_MODEL_MAGNITUDE: f64 = 1e36;

/// No file holds an overridden group: those are written as floats.
pub(super) fn check(clip: &Clip) -> Result<()> {
    let (skeleton, frames) = (clip.skeleton(), clip.timeline.frame_count() as u32);
    check_rotations(&clip.rotations, frames)?;
    let translations = largest(&clip.translations, &skeleton.rest.translations, frames)?;
    let scales = largest(&clip.scales, &skeleton.rest.scales, frames)?;
    largest(&clip.morphs, &skeleton.rest.morphs, frames)?;

    // By joint: bounds on its scale and on its distance from the origin.
    let mut bounds: Vec<(f64, f64)> = Vec::with_capacity(skeleton.joint_count());
    for id in skeleton.joint_ids() {
        let (joint, slot) = (skeleton.joint(id), skeleton.slot(id));
        let (scale, reach) = joint.parent.map_or((1.0, 0.0), |parent| bounds[parent.index()]);
        let reach = reach + scale * f64::from(translations[slot]);
        let scale = scale * f64::from(scales[slot]);
        ensure!(
            scale + reach <= MAX_MODEL_MAGNITUDE,
            BadData,
            "its scales overflow down the hierarchy, at joint {:?}",
            joint.name
        );
        bounds.push((scale, reach));
    }
    Ok(())
}

/// Unit length, and each frame in the hemisphere of the one before, so that no blend is zero.
fn check_rotations(channel: &PackedChannel<4>, frames: u32) -> Result<()> {
    let dot = |a: &[Row; 4], b: &[Row; 4]| -> [f32; LANES] {
        from_fn(|lane| (0..4).map(|c| a[c].0[lane] * b[c].0[lane]).sum())
    };
    for &group in &channel.groups {
        let rows = |frame: u32| match group {
            Group::Constant { at } | Group::Overridden { at } => channel.constants[at as usize],
            Group::Packed { column, .. } => channel.packed_frame(frame)[column as usize]
                .map(|row| Row(row.map(|steps| f32::from(steps) * (1.0 / f32::from(i16::MAX))))),
            Group::Float { column } => channel.float_frame(frame)[column as usize],
        };
        let mut previous = rows(0);
        for frame in 0..if matches!(group, Group::Constant { .. }) { 1 } else { frames } {
            let current = rows(frame);
            ensure!(
                dot(&current, &current).iter().all(|square| (square - 1.0).abs() <= UNIT_SLACK),
                BadData,
                "a rotation of frame {frame} is no unit quaternion"
            );
            ensure!(
                dot(&current, &previous).iter().all(|&dot| dot >= -UNIT_SLACK),
                BadData,
                "a rotation changes its sign at frame {frame}"
            );
            previous = current;
        }
    }
    Ok(())
}

/// By slot, a bound on the size of its components.
fn largest<const N: usize>(
    channel: &PackedChannel<N>,
    rest: &Channel<N>,
    frames: u32,
) -> Result<Vec<f32>> {
    let mut largest = vec![0.0_f32; rest.groups.len() * LANES];
    for (index, largest) in largest.chunks_mut(LANES).enumerate() {
        let mut note = |rows: &[Row; N]| {
            for (lane, value) in rows.iter().flat_map(|row| row.0.into_iter().enumerate()) {
                // Twice the limit of keys, as a cubic overshoots them.
                ensure!(value.abs() <= 2.0 * MAX_MAGNITUDE, BadData, "it holds the number {value}");
                largest[lane] = largest[lane].max(value.abs());
            }
            Ok(())
        };
        match channel.groups.get(index) {
            None => note(&rest.groups[index])?,
            Some(&(Group::Constant { at } | Group::Overridden { at })) => {
                note(&channel.constants[at as usize])?
            }
            Some(&Group::Packed { range, .. }) => {
                let [middle, step] = [range, range + 1].map(|at| &channel.constants[at as usize]);
                let far = |c: usize, l: usize| middle[c].0[l].abs() + step[c].0[l].abs() * 32768.0;
                note(&from_fn(|c| Row(from_fn(|lane| far(c, lane)))))?;
            }
            Some(&Group::Float { column }) => {
                (0..frames).try_for_each(|f| note(&channel.float_frame(f)[column as usize]))?;
            }
        }
    }
    Ok(largest)
}
