//! What the host lends the whole library: its allocator, its log and its profiler.

mod allocator;
mod log;

pub use self::allocator::*;
pub use self::log::*;
