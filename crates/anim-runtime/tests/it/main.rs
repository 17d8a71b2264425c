//! Graphs, as a crowd runs them.

mod actor;
mod bedrock;
mod blend_spaces;
mod characters;
mod controller;
mod events;
mod layers;
mod ik;
mod lod;
mod machines;
mod parameters;
mod players;
mod replacing;
mod root_motion;
mod same_bits;
mod snapshots;
mod sync;
mod transitions;
mod version_1;
mod matching;
mod warping;
