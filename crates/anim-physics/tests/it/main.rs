//! Tests of the seam and of ragdolls, with no physics engine.

mod definition;
mod muscles;
mod puppet;
mod reactions;
mod saves;
mod seam;
mod shapes;
