//! The ways from one pose to the next.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a transition hides its switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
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

/// One transition's settings, in seconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub kind: BlendKind,
    pub duration: f64,
    pub half_life: f64,
    pub easing: Easing,
    /// Whether the new side starts at the old side's phase.
    pub is_synced: bool,
}

impl Style {
    pub const CUT: Self = Self::crossfade(0.0);

    pub const fn crossfade(duration: f64) -> Self {
        Self {
            kind: BlendKind::Crossfade,
            duration,
            half_life: 0.0,
            easing: Easing::Smooth,
            is_synced: false,
        }
    }

    /// How long it counts as running. After three half-lives, 8% of an offset is left.
    pub fn seconds(&self) -> f64 {
        if self.kind == BlendKind::Inertialize { 3.0 * self.half_life } else { self.duration }
    }
}
