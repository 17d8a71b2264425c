//! A number, or one number for each of eight characters.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use anim_core::lanes::{self, Lanes, Select, SimdBase, SimdFloat, SimdMask, f32x8};

pub(crate) trait Real:
    Copy
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    type Mask: Copy
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + Not<Output = Self::Mask>;

    /// A constant of the same type; `self` only carries the instruction set.
    fn constant(self, value: f32) -> Self;
    fn root(self) -> Self;
    fn magnitude(self) -> Self;
    /// False for NaN.
    fn less(self, other: Self) -> Self::Mask;
    fn pick(mask: Self::Mask, yes: Self, no: Self) -> Self;
    fn any(mask: Self::Mask) -> bool;

    #[inline(always)]
    fn below(self, limit: f32) -> Self::Mask {
        self.less(self.constant(limit))
    }

    #[inline(always)]
    fn above(self, limit: f32) -> Self::Mask {
        self.constant(limit).less(self)
    }

    /// By comparison, since the `min` instructions disagree about signed zeros and NaN.
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        Self::pick(self.less(limit), self, limit)
    }

    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        Self::pick(limit.less(self), self, limit)
    }

    /// NaN becomes `low`.
    #[inline(always)]
    fn within(self, low: f32, high: f32) -> Self {
        self.at_least(self.constant(low)).at_most(self.constant(high))
    }

    #[inline(always)]
    fn positive_part(self) -> Self {
        self.at_least(self.constant(0.0))
    }

    #[inline(always)]
    fn zero_unless(self, mask: Self::Mask) -> Self {
        Self::pick(mask, self, self.constant(0.0))
    }

    #[inline(always)]
    fn toward(self, goal: Self, step: Self) -> Self {
        goal.at_least(self - step).at_most(self + step)
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        self.constant(1.0) / self
    }

    /// `1 - self`.
    #[inline(always)]
    fn complement(self) -> Self {
        self.constant(1.0) - self
    }
}

impl Real for f32 {
    type Mask = bool;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn less(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn pick(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[inline(always)]
    fn any(mask: bool) -> bool {
        mask
    }
}

impl<L: Lanes> Real for f32x8<L> {
    type Mask = <Self as SimdBase<L>>::Mask;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        lanes::splat(self.simd, value)
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn less(self, other: Self) -> Self::Mask {
        self.simd_lt(other)
    }

    #[inline(always)]
    fn pick(mask: Self::Mask, yes: Self, no: Self) -> Self {
        mask.select(yes, no)
    }

    #[inline(always)]
    fn any(mask: Self::Mask) -> bool {
        mask.any_true()
    }
}
