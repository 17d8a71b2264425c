//! Graphs, as a crowd runs them.

mod actor;
mod bedrock;
mod blend_spaces;
mod characters;
mod compatibility;
mod controller;
mod events;
mod ik;
mod large;
mod layers;
mod limits;
mod lod;
mod machines;
mod matching;
mod parameters;
mod physics;
mod players;
mod replacing;
mod root_motion;
mod same_bits;
mod snapshots;
mod stored_stages;
mod sync;
mod transitions;
mod version_1;
mod warping;
