//! The solvers, against arithmetic and on real rigs.

mod chain;
mod feet;
mod feet_corpus;
mod humanoid;
mod lanes;
mod look_at;
mod rigs;
mod springs;
mod stage;
mod two_bone;
mod warp;
