//! The ways from one pose to the next.

use crate::bake::{baked, baked_enum};

/// How a transition hides its switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum BlendKind {
    /// Both sides play, and blend over `duration`.
    Crossfade,
    /// Only the new side plays, and its offset from the old pose decays by `half_life`.
    Inertialize,
    /// The old pose drifts on, slowing by `half_life`, and blends out over `duration`.
    DeadBlend,
}

/// How a fade's weight follows its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Easing {
    /// `t`.
    Linear,
    /// `3t² - 2t³`: slow at both ends.
    Smooth,
    /// `t²`: slow at first.
    In,
    /// `1 - (1 - t)²`: slow at last.
    Out,
}

impl Easing {
    pub(super) fn from_word(word: f64) -> Self {
        [Self::Linear, Self::Smooth, Self::In, Self::Out][(word as usize).min(3)]
    }

    pub(crate) fn apply(self, t: f64) -> f64 {
        match self {
            Self::Linear => t,
            Self::Smooth => t * t * (3.0 - 2.0 * t),
            Self::In => t * t,
            Self::Out => t * (2.0 - t),
        }
    }
}

baked_enum!(BlendKind { Crossfade, Inertialize, DeadBlend });
baked_enum!(Easing { Linear, Smooth, In, Out });

baked! {
    /// One transition's settings, in seconds.
    #[derive(Copy)]
    pub struct Style {
        /// Which of the two times count.
pub kind: BlendKind,
/// Of a fade.
pub duration: f64,
/// Of an offset, or of a frozen pose's velocity.
pub half_life: f64,
/// Of a fade.
pub easing: Easing,
        /// Whether the new side starts at the old side's phase.
        pub is_synced: bool,
        /// Its owner's number for the joints that switch faster, or 0.
        pub joint_times: u32,
    }
}

impl Style {
    /// No blend.
    pub const CUT: Self = Self::crossfade(0.0);

    /// With the usual easing.
    pub const fn crossfade(duration: f64) -> Self {
        Self {
            kind: BlendKind::Crossfade,
            duration,
            half_life: 0.0,
            easing: Easing::Smooth,
            is_synced: false,
            joint_times: 0,
        }
    }

    /// How long it counts as running. After three half-lives, 8% of an offset is left.
    pub fn seconds(&self) -> f64 {
        if self.kind == BlendKind::Inertialize { 3.0 * self.half_life } else { self.duration }
    }
}
