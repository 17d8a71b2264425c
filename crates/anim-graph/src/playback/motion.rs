//! Movement over the ground: a translation and a turn about Y.

use anim_core::glam::DVec3;
use bytemuck::{Pod, Zeroable};

/// How far a character moved in one update, in its own frame at the start of that update.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RootMotion {
    /// In metres at scale 1.
    pub translation: DVec3,
    /// About +Y, in radians, whole turns included. It applies after the translation.
    pub yaw: f64,
}

impl RootMotion {
    /// No movement.
    pub const NONE: Self = Self { translation: DVec3::ZERO, yaw: 0.0 };

    /// This motion, and from where it ends `next`.
    #[must_use]
    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self {
            translation: self.translation + turn(next.translation, self.yaw),
            yaw: self.yaw + next.yaw,
        }
    }

    /// The motion that leads from the end of this one to the end of `other`.
    #[inline]
    pub(crate) fn to(self, other: Self) -> Self {
        Self {
            translation: turn(other.translation - self.translation, -self.yaw),
            yaw: other.yaw - self.yaw,
        }
    }

    /// This motion `times` over, or undone that often if negative.
    pub(crate) fn repeated(self, times: f64) -> Self {
        let mut step = if times < 0.0 { self.to(Self::NONE) } else { self };
        let (mut total, mut left) = (Self::NONE, times.abs() as u64);
        while left > 0 {
            if left % 2 == 1 {
                total = total.then(step);
            }
            (step, left) = (step.then(step), left / 2);
        }
        total
    }
}

#[inline]
fn turn(v: DVec3, yaw: f64) -> DVec3 {
    if yaw == 0.0 {
        return v;
    }
    let (sin, cos) = libm::sincos(yaw);
    DVec3::new(v.x * cos + v.z * sin, v.y, v.z * cos - v.x * sin)
}

/// A motion as the steady travel and turn that would make it. Blending these, rather than end
/// points, keeps a blend of arcs on one arc however time is cut into steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Twist {
    /// Along the arc, in the turning frame.
    pub travel: DVec3,
    pub yaw: f64,
}

impl Twist {
    #[inline]
    pub fn from_motion(RootMotion { translation, yaw }: RootMotion) -> Self {
        let along = turn(translation, -0.5 * yaw);
        let chord = chord_share(yaw);
        Self { travel: DVec3::new(along.x / chord, along.y, along.z / chord), yaw }
    }

    #[inline]
    pub fn to_motion(self) -> RootMotion {
        let chord = chord_share(self.yaw);
        RootMotion {
            translation: turn(self.travel * DVec3::new(chord, 1.0, chord), 0.5 * self.yaw),
            yaw: self.yaw,
        }
    }

    pub fn is_finite(&self) -> bool {
        self.travel.is_finite() && self.yaw.is_finite()
    }

    #[inline]
    pub fn scaled(self, factor: f64) -> Self {
        Self { travel: self.travel * factor, yaw: self.yaw * factor }
    }

    #[inline]
    pub fn add_scaled(&mut self, other: Self, factor: f64) {
        self.travel += other.travel * factor;
        self.yaw += other.yaw * factor;
    }
}

/// An arc's chord over its length. Past half a turn it is held, as it would reach zero.
#[inline]
fn chord_share(yaw: f64) -> f64 {
    let half = (0.5 * yaw.abs()).min(std::f64::consts::FRAC_PI_2);
    if half == 0.0 { 1.0 } else { libm::sin(half) / half }
}
