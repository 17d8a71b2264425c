//! What a row says about a moment of motion, and how its numbers are weighed.
//!
//! Everything is in the character's frame at that moment: +Z ahead, +X to its left.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::MatchingWeights;

/// Numbers in a row.
pub const FEATURES: usize = 27;

/// Both feet's positions and velocities, the hips' velocity, then three future positions and three
/// future facings on the ground.
pub type Features = [f32; FEATURES];

/// Where the future starts in a row.
pub(super) const TRAJECTORY: usize = 15;

/// Each group shares one deviation, so that a metre counts alike along every axis.
const GROUPS: [Range<usize>; 5] = [0..6, 6..12, 12..15, 15..21, 21..27];

/// The pose half of a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub feet: [Vec3; 2],
    pub foot_velocities: [Vec3; 2],
    pub hips_velocity: Vec3,
}

/// The future half of a row: (x, z) at each horizon.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trajectory {
    pub positions: [Vec2; 3],
    pub facings: [Vec2; 3],
}

impl Body {
    pub fn mirrored(self) -> Self {
        let flip = |v: Vec3| Vec3::new(-v.x, v.y, v.z);
        let swap = |[left, right]: [Vec3; 2]| [flip(right), flip(left)];
        Self {
            feet: swap(self.feet),
            foot_velocities: swap(self.foot_velocities),
            hips_velocity: flip(self.hips_velocity),
        }
    }

    pub fn write(&self, row: &mut Features) {
        let ([a, b], [c, d]) = (self.feet, self.foot_velocities);
        row[..TRAJECTORY].copy_from_slice(bytemuck::cast_slice(&[a, b, c, d, self.hips_velocity]));
    }
}

impl Trajectory {
    pub fn mirrored(self) -> Self {
        let flip = |all: [Vec2; 3]| all.map(|v| Vec2::new(-v.x, v.y));
        Self { positions: flip(self.positions), facings: flip(self.facings) }
    }

    #[inline]
    pub fn write(&self, row: &mut Features) {
        row[TRAJECTORY..].copy_from_slice(bytemuck::cast_slice(&[self.positions, self.facings]));
    }
}

/// Multiplies every feature by its group's weight over its group's deviation, and returns those
/// factors. Lengths in a database are near `leg_length` or above.
pub(super) fn normalize(
    rows: &mut [Features],
    weights: &MatchingWeights,
    leg_length: f32,
) -> Features {
    let deviation = |feature: usize| {
        let values = rows.iter().map(|row| f64::from(row[feature]));
        let mean = values.clone().sum::<f64>() / rows.len() as f64;
        (values.map(|v| (v - mean) * (v - mean)).sum::<f64>() / rows.len() as f64).sqrt()
    };
    let mut scales = [0.0; FEATURES];
    for (index, (group, weight)) in GROUPS.into_iter().zip(weights.to_array()).enumerate() {
        let mean = group.clone().map(deviation).sum::<f64>() / group.len() as f64;
        // A group that hardly varies, such as facing in straight loops, must not drown the others.
        let least = if index == GROUPS.len() - 1 { 0.2 } else { 0.05 * leg_length };
        scales[group].fill(weight / (mean as f32).max(least));
    }
    for row in rows {
        row.iter_mut().zip(scales).for_each(|(value, scale)| *value *= scale);
    }
    scales
}
