//! State to bytes and back, for rollback and saved games.

use std::ffi::c_void;

use anim_runtime::CharacterId;

use super::{AnimCharacter, AnimCrowd};
use crate::boundary::pointer::fill_bytes;
use crate::boundary::{AnimStatus, call};

/// Writes every character's state and which ids are in use, and gives the size in bytes. With a
/// `capacity` of 0 it gives only the size, which grows while characters are in transitions.
/// The crowd's own settings are not in it: feet, ground, springs and levels of detail.
///
/// Ownership: none. Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_save(
    crowd: *mut AnimCrowd,
    bytes: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AnimStatus {
    call(|| {
        let (mut held, bytes) = (borrow!(crowd).write()?, bytes.cast());
        let (crowd, scratch) = held.with_scratch();
        crowd.save(&mut scratch.snapshot);
        fill_bytes(outputs!(bytes, capacity), output!(size), &scratch.snapshot)
    })
}

/// Becomes the crowd that anim_crowd_save wrote, with the same graph and rig. Characters that were
/// despawned since are back, and later spawns get the ids that they got the first time. Give a new
/// crowd its feet, springs and ragdoll rigs first. The last update's events are dropped.
///
/// Ownership: none. Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_restore(
    crowd: *mut AnimCrowd,
    bytes: *const c_void,
    size: usize,
) -> AnimStatus {
    call(|| {
        let bytes = bytes.cast::<u8>();
        borrow!(crowd).write()?.restore(items!(bytes, size))
    })
}

/// Like anim_crowd_save, for one character.
///
/// Ownership: none. Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_save_character(
    crowd: *mut AnimCrowd,
    character: AnimCharacter,
    bytes: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AnimStatus {
    call(|| {
        let (mut held, bytes) = (borrow!(crowd).write()?, bytes.cast());
        let (crowd, scratch) = held.with_scratch();
        crowd.save_character(CharacterId(character), &mut scratch.snapshot)?;
        fill_bytes(outputs!(bytes, capacity), output!(size), &scratch.snapshot)
    })
}

/// Gives a character the state that was saved for any character of the same graph and rig.
///
/// Ownership: none. Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_restore_character(
    crowd: *mut AnimCrowd,
    character: AnimCharacter,
    bytes: *const c_void,
    size: usize,
) -> AnimStatus {
    call(|| {
        let bytes = bytes.cast::<u8>();
        borrow!(crowd).write()?.restore_character(CharacterId(character), items!(bytes, size))
    })
}
