//! The solvers, against arithmetic and on real rigs.

mod chain;
mod constraints;
mod creatures;
mod feet;
mod feet_corpus;
mod full_body;
mod humanoid;
mod lanes;
mod look_at;
mod rigs;
mod springs;
mod stage;
mod two_bone;
mod warp;
