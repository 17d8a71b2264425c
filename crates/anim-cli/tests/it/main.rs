//! Tests of the `anim` command, run as a user runs it.

mod bench;
mod calls;
mod examples;
mod export;
mod feet;
mod graphs;
mod lod;
mod manual;
mod pictures;
mod rigs;
mod sandbox;
mod scenarios;
