//! A scene's state to bytes and back.

use std::ffi::c_void;

use anim_core::Result;
use anim_runtime::SnapshotForm;

use super::AnimScene;
use crate::AnimString;
use crate::boundary::pointer::{fill, fill_bytes};
use crate::boundary::{AnimStatus, call};

/// Writes what anim_crowd_save does for every crowd, under its name, and gives the size in bytes. With
/// a `capacity` of 0 it gives only the size. The scene's settings are not in it.
///
/// Ownership: none. Threads: changes `scene` and its crowds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_save(
    scene: *mut AnimScene,
    bytes: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AnimStatus {
    // SAFETY: the header asks for the same.
    call(|| unsafe { save(scene, SnapshotForm::Full, bytes, capacity, size) })
}

/// Writes the form for rollback, as anim_crowd_save_lean does; otherwise like anim_scene_save.
///
/// Ownership: none. Threads: changes `scene` and its crowds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_save_lean(
    scene: *mut AnimScene,
    bytes: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AnimStatus {
    // SAFETY: the header asks for the same.
    call(|| unsafe { save(scene, SnapshotForm::Lean, bytes, capacity, size) })
}

/// Gives each crowd the state that was saved under its name, as anim_crowd_restore does. A crowd that
/// the snapshot lacks is emptied, and a saved one that the scene lacks is dropped. If any crowd
/// refuses its part, none changes.
///
/// Ownership: none. Threads: changes `scene` and its crowds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_restore(
    scene: *mut AnimScene,
    bytes: *const c_void,
    size: usize,
) -> AnimStatus {
    call(|| {
        let bytes = bytes.cast::<u8>();
        borrow!(scene).with_crowds(|scene, _| scene.restore(items!(bytes, size)))
    })
}

/// Lists what the last anim_scene_restore found no place for, in words for a log, such as
/// `crowd "guards"`. With a `capacity` of 0 it only counts them.
///
/// Ownership: the text lasts until the next restore. Threads: changes `scene`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_get_dropped_state(
    scene: *mut AnimScene,
    lines: *mut AnimString,
    capacity: u32,
    count: *mut u32,
) -> AnimStatus {
    call(|| {
        let out = output!(count);
        borrow!(scene).with_settings(|scene| {
            let dropped = scene.dropped_state();
            if capacity > 0 {
                fill(outputs!(lines, capacity), dropped.iter().map(|line| line.as_str().into()))?;
            }
            out.write(dropped.len() as u32);
            Ok(())
        })
    })
}

/// # Safety
/// As for anim_scene_save.
unsafe fn save(
    scene: *mut AnimScene,
    form: SnapshotForm,
    bytes: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> Result<()> {
    let bytes = bytes.cast();
    borrow!(scene).with_crowds(|scene, scratch| {
        scene.save_as(form, &mut scratch.snapshot)?;
        fill_bytes(outputs!(bytes, capacity), output!(size), &scratch.snapshot)
    })
}
