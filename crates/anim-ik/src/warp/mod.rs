//! Bends a clip to fit the world: the length of its stride, the way that its legs go, and where its
//! root motion ends.

mod motion;
mod orientation;
mod stride;

pub use self::motion::{Displacement, MotionWarp};
pub use self::orientation::OrientationWarp;
pub use self::stride::StrideWarp;
