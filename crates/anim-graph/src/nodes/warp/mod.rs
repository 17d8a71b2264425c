//! Nodes that bend their input to fit the world: its stride, the way that its legs go, and where
//! its root motion ends.

mod course;
mod motion;
mod orientation;
mod stride;

pub(crate) use self::motion::Homing;
pub use self::motion::MotionWarp;
pub use self::orientation::OrientationWarp;
pub(crate) use self::orientation::Swivel;
pub(crate) use self::stride::Stretch;
pub use self::stride::StrideWarp;
