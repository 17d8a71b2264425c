//! Powered ragdolls, for any physics engine.

mod bodies;
mod commands;
mod hit;
mod ragdoll;
mod rig;
mod status;
mod trace;

pub use self::bodies::*;
pub use self::commands::*;
pub use self::hit::*;
pub use self::ragdoll::*;
pub use self::rig::*;
pub use self::status::*;
pub use self::trace::*;
