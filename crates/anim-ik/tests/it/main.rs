//! The solvers, against arithmetic and on real rigs.

mod chain;
mod look_at;
mod rigs;
mod two_bone;
mod warp;
