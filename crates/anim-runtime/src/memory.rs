//! Memory that a call needs in proportion to its arguments, and may not get.

use anim_core::lanes::LANES;
use anim_core::{Error, Result, Skeleton, error};

use crate::TRANSFORM_FLOATS;

/// Makes room for `length` items in all.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, length: usize) -> Result<()> {
    let more = length.saturating_sub(items.len());
    items.try_reserve(more).map_err(|_| out_of_memory())
}

/// An error unless this many bytes are to be had. It goes before many small allocations, as those
/// cannot fail without ending the process.
pub(crate) fn probe(bytes: usize) -> Result<()> {
    let mut room = Vec::<u8>::new();
    let reserved = room.try_reserve_exact(bytes);
    // An allocation that is never used may be compiled away.
    std::hint::black_box(&room);
    reserved.map_err(|_| out_of_memory())
}

#[cold]
fn out_of_memory() -> Error {
    error!(OutOfMemory, "there is not enough memory")
}

/// A little more than one pose takes, or one difference between poses.
pub(crate) fn pose_bytes(skeleton: &Skeleton) -> usize {
    let floats = TRANSFORM_FLOATS * (skeleton.joint_count() + LANES) + skeleton.morphs().len();
    size_of::<f32>() * floats + 256
}
