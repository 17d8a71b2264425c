//! The runtime as a Godot 4 extension. The classes only move data between Godot and the runtime;
//! whatever can be worked out without the engine is in [`plain`], where tests reach it.

mod crowd;
#[allow(unsafe_code)]
mod entry;
mod from_skeleton;
mod graph;
mod import;
mod modifier;
mod multi_mesh;
pub mod plain;
mod rig;

use godot::prelude::*;

/// GDScript has no exceptions: a failure goes to the debugger, and the call gives a neutral value.
fn report<T>(result: anim_core::Result<T>) -> Option<T> {
    result.map_err(|error| godot_error!("anim: {error}")).ok()
}
