//! Motion matching: a database of moments of motion, and a player that jumps to the moment that
//! best continues its pose towards where it is asked to go (Clavet, "Motion Matching and the Road
//! to Next-Gen Animation", GDC 2016).
//!
//! The player reads no pose, so it decides alike whether or not a character is drawn.

mod build;
mod capture;
mod database;
mod features;
mod ground_pose;
mod index;
mod player;
mod poses;
mod repertoire;
mod rig;
mod source;
mod steering;
mod stored;

#[doc(hidden)]
pub use self::capture::planted_velocity;
pub(crate) use self::capture::{leg_length, quantile};
pub use self::database::MotionDatabase;
#[doc(hidden)]
pub use self::database::Segment;
#[doc(hidden)]
pub use self::features::{FEATURES, Features};
#[doc(hidden)]
pub use self::ground_pose::{GroundPose, heading, turn, wrap_angle};
#[doc(hidden)]
pub use self::index::{Match, TagFilter};
#[doc(hidden)]
pub use self::player::{Goal, Played, Player, Tuning};
pub use self::source::{MatchingClip, MatchingSource, MatchingTag, MatchingWeights};
