//! Movement over the ground: a translation and a turn about Y.

use glam::DVec3;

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
    #[must_use]
    #[inline]
    pub fn to(self, other: Self) -> Self {
        Self {
            translation: turn(other.translation - self.translation, -self.yaw),
            yaw: other.yaw - self.yaw,
        }
    }

    /// This motion a whole number of `times` over, or undone that often if negative.
    #[must_use]
    pub fn repeated(self, times: f64) -> Self {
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

    /// A short step's translation, as the frame half way through its turn sees it.
    pub(super) fn travel_along_arc(self) -> DVec3 {
        turn(self.translation, -0.5 * self.yaw)
    }
}

/// A vector turned about +Y.
#[inline]
pub fn turn(v: DVec3, yaw: f64) -> DVec3 {
    if yaw == 0.0 {
        return v;
    }
    let (sin, cos) = libm::sincos(yaw);
    DVec3::new(v.x * cos + v.z * sin, v.y, v.z * cos - v.x * sin)
}
