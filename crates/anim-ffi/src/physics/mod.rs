//! The pose seam and powered ragdolls, for any physics engine.

mod bodies;
mod commands;
mod crowd;
mod ground;
mod hit;
mod ragdoll;
mod rig;
mod seam;
mod status;
mod trace;
mod world;

pub use self::bodies::*;
pub use self::commands::*;
pub use self::crowd::*;
pub use self::ground::*;
pub use self::hit::*;
pub use self::ragdoll::*;
pub use self::rig::*;
pub use self::seam::*;
pub use self::status::*;
pub use self::trace::*;
pub use self::world::*;
