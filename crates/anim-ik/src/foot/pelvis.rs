//! The joint that carries the body, and the pitch of a body that has many legs.

use anim_core::glam::Vec3;
use anim_core::{JointId, Skeleton};

use super::leg::Leg;
use crate::geometry::{Path, Quaternion, Real, Vector};

#[derive(Clone, Debug)]
pub(super) struct Pelvis {
    pub joint: JointId,
    pub above: Path,
    /// The level line that the body is longest along, and the middle of its hips, if it pitches.
    pub pitch: Option<[Vec3; 2]>,
}

/// A turn of the whole body about a pivot, and then a drop, in model space.
pub(super) struct BodyShift<T> {
    pub turn: Quaternion<T>,
    pub pivot: Vector<T>,
    pub drop: T,
}

impl Pelvis {
    /// Also gives each leg its lever: its weight in a least-squares fit of the slope.
    pub fn new(skeleton: &Skeleton, joint: JointId, legs: &mut [Leg], share: f32) -> Self {
        let hip = |leg: &Leg| skeleton.joint(leg.solver.limb.upper).rest_model.translation;
        let middle = legs.iter().map(hip).sum::<Vec3>() / legs.len() as f32;
        let offset = |leg: &Leg| (hip(leg) - middle).with_y(0.0);
        let spread: Vec3 = legs.iter().map(|leg| offset(leg) * offset(leg)).sum();
        let axis = if spread.x > spread.z { Vec3::X } else { Vec3::Z };
        let pitches = legs.len() >= 3 && share > 0.0 && spread.dot(axis) > 0.0;
        if pitches {
            legs.iter_mut().for_each(|leg| {
                leg.arm = offset(leg).dot(axis);
                leg.lever = share * leg.arm / spread.dot(axis);
            });
        }
        Self {
            joint,
            above: Path::above(skeleton, joint),
            pitch: pitches.then_some([axis, middle]),
        }
    }

    /// The pitch to a slope, given as a rise per unit of length.
    #[inline(always)]
    pub fn shift<T: Real>(&self, slope: T) -> BodyShift<T> {
        let drop = slope.constant(0.0);
        let Some([axis, pivot]) = self.pitch else {
            return BodyShift {
                turn: Quaternion::identity(slope),
                pivot: Vector::constant(slope, Vec3::ZERO),
                drop,
            };
        };
        let cosine = (slope * slope + 1.0).sqrt().inverse();
        let turn =
            Quaternion::about(Vector::constant(slope, axis.cross(Vec3::Y)), cosine, slope * cosine);
        BodyShift { turn, pivot: Vector::constant(slope, pivot), drop }
    }
}

impl<T: Real> BodyShift<T> {
    #[inline(always)]
    pub fn apply(&self, point: Vector<T>) -> Vector<T> {
        let turned = self.pivot + self.turn.apply(point - self.pivot);
        turned.with_y(turned.y - self.drop)
    }

    #[inline(always)]
    pub fn undo(&self, point: Vector<T>) -> Vector<T> {
        self.pivot + self.turn.inverse().apply(point.with_y(point.y + self.drop) - self.pivot)
    }
}
