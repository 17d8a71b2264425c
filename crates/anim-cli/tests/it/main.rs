//! Tests of the `anim` command, run as a user runs it.

mod calls;
mod rigs;
mod sandbox;
