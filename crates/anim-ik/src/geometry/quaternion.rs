//! Unit quaternions, made without trigonometry.

use std::ops::Mul;

use anim_core::glam::{Quat, Vec3};

use super::{Basis, Real, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Quaternion<T = f32> {
    pub v: Vector<T>,
    pub w: T,
}

impl<T: Real> Quaternion<T> {
    #[cfg_attr(optimized, inline(always))]
    pub fn identity(like: T) -> Self {
        Self { v: Vector::constant(like, Vec3::ZERO), w: like.constant(1.0) }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn select(mask: T::Mask, yes: Self, no: Self) -> Self {
        Self { v: Vector::select(mask, yes.v, no.v), w: T::select(mask, yes.w, no.w) }
    }

    /// The shortest turn from one unit vector to another; between opposites, half a turn about `axis`.
    #[cfg_attr(optimized, inline(always))]
    pub fn arc_or(from: Vector<T>, to: Vector<T>, axis: Vector<T>) -> Self {
        // From the sum, which keeps its precision near half a turn where `1 + cos` does not.
        let sum = from + to;
        let (v, w) = (from.cross(sum), sum.length_squared() * 0.5);
        Self { v: Vector::select(w.below(1e-11), axis, v), w }.normalize()
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn arc(from: Vector<T>, to: Vector<T>) -> Self {
        Self::arc_or(from, to, from.perpendicular())
    }

    /// The turn about a unit axis by the angle that has this cosine and sine.
    #[cfg_attr(optimized, inline(always))]
    pub fn about(axis: Vector<T>, cosine: T, sine: T) -> Self {
        // tan(a/2) is both sin/(1 + cos) and (1 - cos)/sin; each is exact where the other is 0/0.
        let is_wide = cosine.below(0.0);
        let along = T::select(is_wide, cosine.complement(), sine);
        Self { v: axis * along, w: T::select(is_wide, sine, cosine + 1.0) }.normalize()
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn length_squared(self) -> T {
        self.v.length_squared() + self.w * self.w
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn is_finite(self) -> T::Mask {
        self.length_squared().below(f32::INFINITY)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn normalize(self) -> Self {
        let factor = self.length_squared().sqrt().inverse();
        Self { v: self.v * factor, w: self.w * factor }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn inverse(self) -> Self {
        Self { v: -self.v, w: self.w }
    }

    /// This share of the turn, the short way round, by a normalised linear blend.
    #[cfg_attr(optimized, inline(always))]
    pub fn part(self, share: T) -> Self {
        let signed = T::select(self.w.below(0.0), -share, share);
        Self { v: self.v * signed, w: self.w * signed + share.complement() }.normalize()
    }

    /// [`Quaternion::part`], but a share of 1 changes no bit.
    #[cfg_attr(optimized, inline(always))]
    pub fn weighted(self, weight: T) -> Self {
        let is_part = weight.below(1.0);
        if T::any(is_part) { Self::select(is_part, self.part(weight), self) } else { self }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn apply(self, v: Vector<T>) -> Vector<T> {
        let half = self.v.cross(v);
        let twice = half + half;
        v + twice * self.w + self.v.cross(twice)
    }

    /// The same turn, seen from a frame that has the given rotation.
    #[cfg_attr(optimized, inline(always))]
    pub fn seen_from(self, frame: Self) -> Self {
        Self { v: frame.inverse().apply(self.v), w: self.w }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn basis(self) -> Basis<T> {
        let (Vector { x, y, z }, twice) = (self.v, self.v + self.v);
        let (square, w) = (self.v.times(twice), twice * self.w);
        let (xy, xz, yz) = (x * twice.y, z * twice.x, y * twice.z);
        Basis([
            Vector::new((square.y + square.z).complement(), xy + w.z, xz - w.y),
            Vector::new(xy - w.z, (square.x + square.z).complement(), yz + w.x),
            Vector::new(xz + w.y, yz - w.x, (square.x + square.y).complement()),
        ])
    }
}

impl<T: Real> Mul for Quaternion<T> {
    type Output = Self;

    /// `inner`, then this.
    #[cfg_attr(optimized, inline(always))]
    fn mul(self, inner: Self) -> Self {
        Self {
            v: inner.v * self.w + self.v * inner.w + self.v.cross(inner.v),
            w: self.w * inner.w - self.v.dot(inner.v),
        }
    }
}

impl From<Quat> for Quaternion {
    #[cfg_attr(optimized, inline(always))]
    fn from(q: Quat) -> Self {
        Self { v: q.xyz().into(), w: q.w }
    }
}

impl From<Quaternion> for Quat {
    #[cfg_attr(optimized, inline(always))]
    fn from(Quaternion { v, w }: Quaternion) -> Self {
        Self::from_xyzw(v.x, v.y, v.z, w)
    }
}
