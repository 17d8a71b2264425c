//! Nodes that bend their input to fit the world: its stride, the way that its legs go, and where
//! its root motion ends.

mod motion;
mod orientation;
mod stride;

pub use self::motion::MotionWarp;
pub use self::orientation::OrientationWarp;

pub use self::stride::StrideWarp;
