//! The pose operations, eight joints at a time. Each reads clips and poses alike, so sampling and
//! blending are one pass.
//!
//! These are for the other `anim` crates, which check their arguments once, up front: every input
//! belongs to the output's skeleton, and every number is finite.

mod additive;
mod blend;
mod difference;
mod displace;
mod hermite;
mod hierarchy;
mod input;
mod mix;
mod output;
mod subset;

pub use self::additive::add;
pub use self::blend::blend;
pub use self::difference::add_difference;
pub use self::displace::displace;
pub use self::hermite::{hermite, hermite_basis};
pub use self::hierarchy::{Hierarchy, MatrixRows, WorldFrame};
pub use self::input::Input;
pub use self::mix::{copy, mix, mix_any};
pub use self::output::{Footprint, OutputBuffer};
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

/// Runs `$kernel` on every channel of `$out`, with `$lanes` as the token and `$channel` naming each
/// in turn. Scales and morph weights are in a function of their own, which is seldom called.
macro_rules! for_channels {
    ($simd:ident, $out:ident, $inputs:expr, $lanes:ident, $channel:ident => $kernel:expr) => {{
        use $crate::kernels::input::{Input, Morphs, Rotations, Scales, Translations};
        let is_rare = $inputs.into_iter().fold(Input::pose($out).has_rare_channels(), |any, input: &Input<'_>| any | input.has_rare_channels());
        $crate::with_lanes!($simd, $lanes => {
            { type $channel = Rotations; $kernel; }
            { type $channel = Translations; $kernel; }
        });
        if is_rare {
            $crate::with_lanes!($simd, $lanes => {
                { type $channel = Scales; $kernel; }
                { type $channel = Morphs; $kernel; }
            });
        }
    }};
}
use for_channels;
