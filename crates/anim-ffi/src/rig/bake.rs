//! Saving a rig in the runtime's own format.

use std::ffi::c_char;

use anim_core::BakeOptions;

use super::AnimRig;
use crate::boundary::{AnimStatus, call};

/// Writes a baked file, without meshes, which anim_rig_load reads in a build without importers
/// too. After a failure or a crash, an earlier file at `path` is still whole.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_save(rig: *const AnimRig, path: *const c_char) -> AnimStatus {
    call(|| {
        unless_shipping!(
            "writer of baked files",
            borrow!(rig).0.bake(&BakeOptions::default()).save(text!(path))
        )
    })
}
