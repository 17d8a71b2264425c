//! Clip packs: clips that are added and dropped while characters run.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use anim_core::{ClipId, ClipPack, Result};
use anim_runtime::CharacterId;

use crate::boundary::pointer::{entry, fill};
use crate::boundary::{AnimStatus, call, handle};
use crate::crowd::living;
use crate::{AnimCharacter, AnimClipInfo, AnimCrowd, AnimRig, AnimString};

/// Named clips for a skeleton, such as those of one weapon. Immutable.
pub struct AnimPack(Arc<ClipPack>);

/// What a pack holds.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimPackInfo {
    /// What crowds and snapshots know it by.
    pub name: AnimString,
    /// Its clips are numbered from 0.
    pub clip_count: u32,
}

fn created(pack: ClipPack) -> *mut AnimPack {
    handle::create(AnimPack(Arc::new(pack)))
}

/// Loads the clips of a `.anim` file that was baked for the skeleton of `rig`. It needs no importer,
/// and takes time in proportion to the file.
///
/// Ownership: the caller releases `*pack`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_pack_load(
    rig: *const AnimRig,
    path: *const c_char,
    pack: *mut *mut AnimPack,
) -> AnimStatus {
    call(|| {
        let out = output!(pack);
        out.write(created(ClipPack::load_baked(text!(path), &borrow!(rig).0)?));
        Ok(())
    })
}

/// Loads a pack as anim_pack_load does, from a file in memory.
///
/// Ownership: the caller releases `*pack`, and may free `data` at once. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_pack_load_memory(
    rig: *const AnimRig,
    data: *const c_void,
    size: usize,
    pack: *mut *mut AnimPack,
) -> AnimStatus {
    call(|| {
        let (out, data) = (output!(pack), data.cast::<u8>());
        out.write(created(ClipPack::from_baked(items!(data, size), &borrow!(rig).0)?));
        Ok(())
    })
}

/// Makes a pack of some of a rig's clips, whose frames it shares.
///
/// Ownership: the caller releases `*pack`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_pack_create(
    rig: *const AnimRig,
    name: *const c_char,
    clips: *const u32,
    count: u32,
    pack: *mut *mut AnimPack,
) -> AnimStatus {
    call(|| {
        let out = output!(pack);
        let clips: Vec<_> = items!(clips, count).iter().copied().map(ClipId).collect();
        out.write(created(ClipPack::from_rig(text!(name), &borrow!(rig).0, &clips)?));
        Ok(())
    })
}

/// Writes a pack as a `.anim` file. After a failure, an earlier file at `path` is still whole.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_pack_save(pack: *const AnimPack, path: *const c_char) -> AnimStatus {
    call(|| unless_shipping!("writer of baked files", borrow!(pack).0.bake().save(text!(path))))
}

/// Gives a pack's name and its number of clips.
///
/// Ownership: the name lasts as long as `pack`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_pack_get_info(
    pack: *const AnimPack,
    info: *mut AnimPackInfo,
) -> AnimStatus {
    call(|| {
        let pack = &borrow!(pack).0;
        let clip_count = pack.clips().len() as u32;
        output!(info).write(AnimPackInfo { name: pack.name().into(), clip_count });
        Ok(())
    })
}

/// Describes one of a pack's clips. To play it in a slot, find its name with ANIM_NAME_CLIP in the
/// graph of a crowd that has the pack.
///
/// Ownership: the name lasts as long as `pack`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_pack_get_clip(
    pack: *const AnimPack,
    index: u32,
    info: *mut AnimClipInfo,
) -> AnimStatus {
    call(|| {
        let pack = &borrow!(pack).0;
        let clip = entry(pack.clips(), index, "clip", format_args!("pack {:?}", pack.name()))?;
        output!(info).write(AnimClipInfo::of(clip));
        Ok(())
    })
}

/// Keeps a pack alive.
///
/// Ownership: adds a reference; NULL is ignored. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_pack_retain(pack: *const AnimPack) {
    // SAFETY: the header asks for a live handle.
    unsafe { handle::retain(pack) }
}

/// Lets go of a pack. Its memory is freed once no crowd has it either.
///
/// Ownership: gives up a reference; NULL is ignored. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_pack_release(pack: *const AnimPack) {
    // SAFETY: the header asks for a reference that the caller owns.
    unsafe { handle::release(pack) }
}

/// Makes a pack available to anim_crowd_use_packs, in place of any of the same name. Characters
/// whose set names it blend over to it. From now on the crowd's graph finds its clips and events.
///
/// Ownership: the crowd keeps the pack alive. Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_add_pack(
    crowd: *mut AnimCrowd,
    pack: *const AnimPack,
) -> AnimStatus {
    call(|| borrow!(crowd).write()?.add_pack(&borrow!(pack).0))
}

/// Takes a pack out of a crowd, even if it is in use. Its characters blend over to the clips that
/// they would have without it, and take it up again if it is added again.
///
/// Ownership: none. Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_drop_pack(
    crowd: *mut AnimCrowd,
    name: *const c_char,
) -> AnimStatus {
    call(|| borrow!(crowd).write()?.drop_pack(text!(name)))
}

/// Gives characters their own clip set: the clips of the named packs stand in for the graph's of the
/// same names, a later pack's over an earlier one's, and slots can play them all. No packs means the
/// rig's own clips. Poses blend over with `half_life`, in seconds, such as 0.1; 0 is a cut.
///
/// Ownership: none. Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_use_packs(
    crowd: *mut AnimCrowd,
    characters: *const AnimCharacter,
    count: u32,
    names: *const *const c_char,
    name_count: u32,
    half_life: f64,
) -> AnimStatus {
    call(|| {
        let mut crowd = borrow!(crowd).write()?;
        let names = items!(names, name_count).iter().map(|&name| Ok(text!(name)));
        let names = names.collect::<Result<Vec<_>>>()?;
        living(&crowd, items!(characters, count))?
            .try_for_each(|id| crowd.use_packs(id, &names, half_life))
    })
}

/// Lists the names in a character's clip set. With a `capacity` of 0 it only counts them.
///
/// Ownership: the names last until the crowd next changes. Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_get_used_packs(
    crowd: *const AnimCrowd,
    character: AnimCharacter,
    names: *mut AnimString,
    capacity: u32,
    count: *mut u32,
) -> AnimStatus {
    call(|| {
        let (out, crowd) = (output!(count), borrow!(crowd).read()?);
        let used = crowd.used_packs(CharacterId(character))?;
        if capacity > 0 {
            fill(outputs!(names, capacity), used.iter().map(|name| name.as_str().into()))?;
        }
        out.write(used.len() as u32);
        Ok(())
    })
}
