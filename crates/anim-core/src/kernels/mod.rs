//! The pose operations, eight joints at a time. Each reads clips and poses alike, so sampling and
//! blending are one pass.
//!
//! These are for the other `anim` crates, which check their arguments once, up front: every input
//! belongs to the output's skeleton, and every number is finite.

mod additive;
mod blend;
mod displace;
mod hermite;
mod hierarchy;
mod input;
mod mix;
mod subset;

pub use self::additive::add;
pub use self::blend::blend;
pub use self::displace::displace;
pub use self::hermite::{hermite, hermite_basis};
pub use self::hierarchy::{Hierarchy, MatrixRows};
pub use self::input::Input;
pub use self::mix::{copy, mix, mix_any};
pub use self::subset::JointSubset;

/// Runs `$kernel` on translations, scales and morph weights, with `$channel` naming each in turn.
macro_rules! for_linear_channels {
    ($channel:ident => $kernel:expr) => {{
        use $crate::kernels::input::{Morphs, Scales, Translations};
        {
            type $channel = Translations;
            $kernel;
        }
        {
            type $channel = Scales;
            $kernel;
        }
        {
            type $channel = Morphs;
            $kernel;
        }
    }};
}
use for_linear_channels;
