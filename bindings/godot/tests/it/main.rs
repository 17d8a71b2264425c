//! What the extension works out without the engine, and then the extension in the engine. Godot's
//! vector types are plain Rust, so they serve as the oracle for its conventions.

mod bones;
mod engine;
mod fixtures;
mod instancing;
mod names;
mod tracks;
