//! The humanoid map, IK solvers, spring bones and foot placement: on single poses, and in crowds.

mod constraints;
mod crowd;
mod feet;
mod full_body;
mod humanoid;
mod solver;
mod springs;
mod target;

pub use self::constraints::*;
pub use self::crowd::*;
pub use self::feet::*;
pub use self::full_body::*;
pub use self::humanoid::*;
pub use self::solver::*;
pub use self::springs::*;
pub use self::target::*;
