//! What the host lends the whole library: its allocator and its log.

mod allocator;
mod log;

pub use self::allocator::*;
pub use self::log::*;
