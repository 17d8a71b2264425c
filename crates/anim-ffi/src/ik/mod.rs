//! The humanoid map, IK solvers, spring bones and foot placement, on single poses.

mod feet;
mod humanoid;
mod solver;
mod springs;
mod target;

pub use self::feet::*;
pub use self::humanoid::*;
pub use self::solver::*;
pub use self::springs::*;
pub use self::target::*;
