//! What the extension works out without the engine. Godot's vector types are plain Rust, so they
//! serve as the oracle for its conventions.

mod bones;
mod demo;
mod instancing;
mod tracks;
