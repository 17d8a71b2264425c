//! Sockets and bounds of characters, on demand.

use anim_core::SocketId;

use super::{AnimCharacter, AnimCrowd, living};
use crate::boundary::{AnimStatus, call};
use crate::{AnimBounds, AnimMatrix};

/// Gives a socket's matrix in the world for each character, culled or not. Poses are worked out
/// again, so for many characters give the update an ANIM_OUTPUT_SOCKETS.
///
/// Ownership: none. Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_get_sockets(
    crowd: *const AnimCrowd,
    characters: *const AnimCharacter,
    count: u32,
    socket: u32,
    matrices: *mut AnimMatrix,
    stride: usize,
) -> AnimStatus {
    call(|| {
        let (crowd, places) = (borrow!(crowd).read()?, strided_outputs!(matrices, count, stride));
        for (id, out) in living(&crowd, items!(characters, count))?.zip(places) {
            out.write(crowd.socket(id, SocketId(socket))?.into());
        }
        Ok(())
    })
}

/// Gives a box in the world that holds each character's meshes, culled or not. Poses are worked out
/// again, so for many characters give the update an ANIM_OUTPUT_BOUNDS.
///
/// Ownership: none. Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_get_bounds(
    crowd: *const AnimCrowd,
    characters: *const AnimCharacter,
    count: u32,
    bounds: *mut AnimBounds,
    stride: usize,
) -> AnimStatus {
    call(|| {
        let (crowd, places) = (borrow!(crowd).read()?, strided_outputs!(bounds, count, stride));
        for (id, out) in living(&crowd, items!(characters, count))?.zip(places) {
            out.write(crowd.bounds(id)?.into());
        }
        Ok(())
    })
}
