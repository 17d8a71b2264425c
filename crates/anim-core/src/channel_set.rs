//! Which of a joint's three channels something sets.

use std::ops::{BitOr, BitOrAssign};

/// A subset of translation, rotation and scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct ChannelSet(u8);

impl ChannelSet {
    /// No channel.
    pub const NONE: Self = Self(0);
    /// Bit 0.
    pub const TRANSLATION: Self = Self(1);
    /// Bit 1.
    pub const ROTATION: Self = Self(2);
    /// Bit 2.
    pub const SCALE: Self = Self(4);
    /// All three.
    pub const ALL: Self = Self(7);

    /// The set with these bits; others are dropped.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & Self::ALL.0)
    }

    /// The set as bits.
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Whether translation is in the set.
    pub const fn translation(self) -> bool {
        self.0 & Self::TRANSLATION.0 != 0
    }

    /// Whether rotation is in the set.
    pub const fn rotation(self) -> bool {
        self.0 & Self::ROTATION.0 != 0
    }

    /// Whether scale is in the set.
    pub const fn scale(self) -> bool {
        self.0 & Self::SCALE.0 != 0
    }
}

impl BitOr for ChannelSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for ChannelSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
