//! The physics stage, without an engine.

mod ragdolls;
mod seam;
