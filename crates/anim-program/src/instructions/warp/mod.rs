//! Instructions that bend their input to fit the world.

mod course;
mod motion;
mod orientation;
mod stride;

pub use self::motion::MotionWarp;
pub use self::orientation::OrientationWarp;
pub use self::stride::StrideWarp;
