//! The error of a pose against the one that it stands for, in model space.

use std::sync::Arc;

use glam::{Affine3, Vec3};

use crate::{BonePose, CharacterPose, Skeleton};

/// A morph weight's error counts like an angle of this many radians per unit.
const MORPH_AS_ANGLE: f32 = 5.0;

/// A bound on a clip's error in model space, or the worst that was measured.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    /// Between a joint and where it should be, in model-space units.
    pub distance: f32,
    /// Between a joint's axis and where it should point, in radians. An error in an axis's length
    /// counts by its share of that length, and one in a morph weight five times over.
    pub angle: f32,
}

impl Tolerance {
    /// Whether both parts are at most those of `limit`.
    pub fn is_within(self, limit: Self) -> bool {
        self.distance <= limit.distance && self.angle <= limit.angle
    }

    pub(crate) fn max(self, other: Self) -> Self {
        Self { distance: self.distance.max(other.distance), angle: self.angle.max(other.angle) }
    }

    /// How many times `limit` fits into the worse part.
    pub(crate) fn excess(self, limit: Self) -> f32 {
        (self.distance / limit.distance).max(self.angle / limit.angle)
    }
}

/// Compares pairs of poses.
pub(crate) struct Gauge {
    models: [CharacterPose; 2],
}

impl Gauge {
    pub fn new(skeleton: &Arc<Skeleton>) -> Self {
        Self { models: [CharacterPose::rest(skeleton), CharacterPose::rest(skeleton)] }
    }

    pub fn error(&mut self, exact: &BonePose, found: &BonePose) -> Tolerance {
        let [exact_model, found_model] = &mut self.models;
        exact_model.walk(exact);
        found_model.walk(found);
        let joints = exact_model.matrices().iter().zip(found_model.matrices());
        let squares = joints
            .zip(exact.skeleton().joints())
            .map(|((exact, found), joint)| squared_error(exact, found, &joint.rest_model))
            .fold(Tolerance::default(), Tolerance::max);
        let morphs = exact.morphs().iter().zip(found.morphs());
        let morph = morphs
            .map(|(exact, found)| (exact - found).abs() / exact.abs().max(1.0))
            .fold(0.0, f32::max);
        Tolerance {
            distance: squares.distance.sqrt(),
            angle: squares.angle.sqrt().max(morph * MORPH_AS_ANGLE),
        }
    }
}

fn squared_error(exact: &Affine3, found: &Affine3, rest: &Affine3) -> Tolerance {
    let axis = |index: usize| {
        let [exact, found, rest]: [Vec3; 3] =
            [exact, found, rest].map(|matrix| matrix.matrix3.col(index));
        // An axis that is scaled away has no direction to get wrong.
        let length_squared = exact.length_squared().max(0.01 * rest.length_squared()).max(1e-12);
        exact.distance_squared(found) / length_squared
    };
    Tolerance {
        distance: exact.translation.distance_squared(found.translation),
        angle: axis(0).max(axis(1)).max(axis(2)),
    }
}
