//! Poses, one type per space, so that one cannot be passed for another.

mod bone;
mod channels;
mod delta;
mod gather;
mod matrices;

pub use self::bone::BonePose;
pub(crate) use self::channels::{Channel, Channels};
pub use self::delta::PoseDelta;
pub use self::gather::PoseLanes;
pub use self::matrices::{CharacterPose, GlobalPose};
