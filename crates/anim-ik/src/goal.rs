//! A target as the solvers read it, for one character or for eight.

use anim_core::BonePose;
use anim_core::glam::{Quat, Vec3};
use anim_core::lanes::{Lanes, f32x8};

use crate::Target;
use crate::geometry::{Posed, Quaternion, Real, Tile, Vector};

/// One character's part in a solve for a whole tile. The target must be a checked one.
#[doc(hidden)]
pub type Aiming<'a> = (&'a mut BonePose, Target);

pub(crate) struct Goal<T: Real> {
    pub position: Vector<T>,
    pub weight: T,
}

/// What only two-bone IK reads.
pub(crate) struct LimbGoal<T: Real> {
    pub goal: Goal<T>,
    pub rotation: (T::Mask, Quaternion<T>),
    pub pole: (T::Mask, Vector<T>),
}

impl From<Target> for Goal<f32> {
    fn from(target: Target) -> Self {
        Self { position: target.position.into(), weight: target.weight }
    }
}

impl From<Target> for LimbGoal<f32> {
    fn from(target @ Target { rotation, pole, .. }: Target) -> Self {
        let rotation = (rotation.is_some(), rotation.unwrap_or_default().into());
        Self {
            goal: target.into(),
            rotation,
            pole: (pole.is_some(), pole.unwrap_or_default().into()),
        }
    }
}

impl Posed for Aiming<'_> {
    #[inline(always)]
    fn pose(&self) -> &BonePose {
        self.0
    }

    #[inline(always)]
    fn pose_mut(&mut self) -> &mut BonePose {
        self.0
    }
}

impl<L: Lanes> Tile<'_, L, Aiming<'_>> {
    #[inline(always)]
    pub fn goal(&self) -> Goal<f32x8<L>> {
        let [x, y, z, weight] =
            self.gather(|_, (_, target)| target.position.extend(target.weight).to_array());
        Goal { position: Vector::new(x, y, z), weight }
    }

    #[inline(always)]
    pub fn limb_goal(&self) -> LimbGoal<f32x8<L>> {
        let [turns, x, y, z, w, has_pole, px, py, pz] = self.gather(|_, (_, target)| {
            let [x, y, z, w] = target.rotation.unwrap_or(Quat::IDENTITY).to_array();
            let [px, py, pz] = target.pole.unwrap_or(Vec3::ZERO).to_array();
            [target.rotation.is_some().into(), x, y, z, w, target.pole.is_some().into(), px, py, pz]
        });
        let rotation = (turns.above(0.0), Quaternion { v: Vector::new(x, y, z), w });
        LimbGoal {
            goal: self.goal(),
            rotation,
            pole: (has_pole.above(0.0), Vector::new(px, py, pz)),
        }
    }
}
