//! Graphs in a baked file, which load without the compiler.

use std::ffi::{c_char, c_void};

use anim_core::{BakeOptions, Result, error};
use anim_runtime::graph::Graph;

use crate::boundary::{AnimStatus, call};
use crate::{AnimGraph, AnimRig};

/// Loads the graph of this name from a baked file or, with a NULL `name`, its only one. `rig` is
/// the file's, or another with the same skeleton and the graph's clips.
///
/// Ownership: the caller releases `*graph`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_graph_load_baked(
    rig: *const AnimRig,
    path: *const c_char,
    name: *const c_char,
    graph: *mut *mut AnimGraph,
) -> AnimStatus {
    call(|| {
        let (out, path) = (output!(graph), text!(path));
        let bytes = std::fs::read(path).map_err(|cause| error!(Io, "cannot read it: {cause}"));
        // SAFETY: they are this entry point's arguments.
        let loaded = bytes.and_then(|bytes| unsafe { load(rig, &bytes, name) });
        out.write(loaded.map_err(|e| e.at(path))?);
        Ok(())
    })
}

/// Loads a graph as anim_graph_load_baked does, from the `size` bytes of a baked file.
///
/// Ownership: the caller releases `*graph`, and may free the bytes at once. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_graph_load_baked_memory(
    rig: *const AnimRig,
    data: *const c_void,
    size: usize,
    name: *const c_char,
    graph: *mut *mut AnimGraph,
) -> AnimStatus {
    call(|| {
        let (out, data) = (output!(graph), data.cast::<u8>());
        let bytes = items!(data, size);
        // SAFETY: they are this entry point's arguments.
        out.write(unsafe { load(rig, bytes, name) }?);
        Ok(())
    })
}

/// # Safety
/// As for an entry point's arguments.
unsafe fn load(rig: *const AnimRig, bytes: &[u8], name: *const c_char) -> Result<*mut AnimGraph> {
    let name = if name.is_null() { None } else { Some(text!(name)) };
    Graph::from_baked(bytes, name, &borrow!(rig).0).map(AnimGraph::handle)
}

/// Writes a baked file as anim_rig_save does, with `count` of the rig's graphs under their names.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_save_with_graphs(
    rig: *const AnimRig,
    path: *const c_char,
    graphs: *const *const AnimGraph,
    names: *const *const c_char,
    count: u32,
) -> AnimStatus {
    call(|| {
        unless_shipping!("writer of baked files", {
            let (rig, path) = (&borrow!(rig).0, text!(path));
            let mut baked = rig.bake(&BakeOptions::default());
            for (graph, &name) in handles!(graphs, count).iter().zip(items!(names, count)) {
                let name = text!(name);
                graph.0.bake(name, &mut baked)?;
                // A graph of another rig must fail here, and not in the game.
                Graph::from_baked(baked.bytes(), Some(name), rig)?;
            }
            baked.save(path)
        })
    })
}
