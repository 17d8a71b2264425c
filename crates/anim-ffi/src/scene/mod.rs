//! Scenes: making one, its crowds, and what they share.

mod held;
mod snapshot;
mod update;

use std::borrow::Borrow;
use std::ffi::{c_char, c_void};
use std::sync::Arc;

use anim_core::glam::DVec3;
use anim_ik::{GroundHit, GroundRay};
use anim_runtime::{CharacterId, Crowd, CrowdId, GroundFn, SceneOptions};

pub use self::held::AnimScene;
use self::held::HeldScene;
pub use self::snapshot::*;
pub use self::update::*;
use crate::boundary::{AnimStatus, Options, call, handle, options};
use crate::ik::HostGround;
use crate::{ANIM_NONE, AnimCharacter, AnimCrowd, AnimDVec3, AnimEvent, AnimGroundFn};

/// How a scene runs.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimSceneOptions {
    /// Set by anim_scene_options_init.
    pub size: u32,
    /// Threads of the scene's pool, or 0 for one per core. Default: 1, which makes no pool, so that
    /// an update runs on the thread that calls it. The crowds' own pools are not used.
    pub threads: u32,
}

// SAFETY: it is `repr(C)` and starts with its size.
unsafe impl Options for AnimSceneOptions {
    const DEFAULT: Self = Self { size: 0, threads: 1 };
    const FIRST_SIZE: usize = size_through!(threads);
}

/// An event of one of a scene's crowds.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AnimSceneEvent {
    /// Its ids are those of its crowd's graph.
    pub event: AnimEvent,
    /// The id that anim_scene_add gave.
    pub crowd: u32,
}

/// The events of one update of a scene.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimSceneEvents {
    /// Crowd by crowd, in the order in which they were added, each as in AnimEvents.
    pub events: *const AnimSceneEvent,
    /// The length of `events`.
    pub count: u32,
    /// 1 if a character had too many, and lost the later ones; or 0.
    pub has_dropped: u32,
}

/// Fills a scene's options with their defaults.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_options_init(
    options: *mut AnimSceneOptions,
    size: usize,
) -> AnimStatus {
    // SAFETY: the header asks for `size` writable bytes.
    call(|| unsafe { options::init(options, size) })
}

/// Makes an empty scene. `options` may be NULL.
///
/// Ownership: the caller releases `*scene`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_create(
    options: *const AnimSceneOptions,
    scene: *mut *mut AnimScene,
) -> AnimStatus {
    call(|| {
        let (out, given) = (output!(scene), options!(options));
        let scene = HeldScene::new(SceneOptions::default().threads(given.threads as usize))?;
        out.write(handle::create(AnimScene::new(scene)));
        Ok(())
    })
}

/// Keeps a scene alive.
///
/// Ownership: adds a reference; NULL is ignored. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_retain(scene: *const AnimScene) {
    // SAFETY: the header asks for a live handle.
    unsafe { handle::retain(scene) }
}

/// Lets go of a scene. With the last reference its crowds are removed, and an update that has begun
/// is abandoned, and writes nothing more.
///
/// Ownership: gives up a reference; NULL is ignored. Threads: any; the last changes its crowds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_release(scene: *const AnimScene) {
    // SAFETY: the header asks for a reference that the caller owns.
    unsafe { handle::release(scene) }
}

/// Adds a crowd, with any characters that it has, and gives its id. Ids count up from 0, and none is
/// used again. A snapshot knows the crowd by `name`, which no other of the scene may have. A crowd is
/// in one scene at a time.
///
/// Ownership: the scene keeps a reference to `crowd`. Threads: changes `scene` and `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_add(
    scene: *mut AnimScene,
    name: *const c_char,
    crowd: *mut AnimCrowd,
    id: *mut u32,
) -> AnimStatus {
    call(|| {
        let (scene, name, out, _) = (borrow!(scene), text!(name), output!(id), borrow!(crowd));
        // SAFETY: the header asks for a live handle.
        out.write(scene.add(name, unsafe { handle::share(crowd) })?.0);
        Ok(())
    })
}

/// Takes a crowd out of a scene. It keeps its characters, and loses the scene's ground.
///
/// Ownership: the scene gives up its reference. Threads: changes `scene` and that crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_remove(scene: *mut AnimScene, id: u32) -> AnimStatus {
    call(|| borrow!(scene).remove(CrowdId(id)))
}

/// Finds the id of the crowd of this name.
///
/// Ownership: none. Threads: changes `scene`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_find(
    scene: *mut AnimScene,
    name: *const c_char,
    id: *mut u32,
) -> AnimStatus {
    call(|| {
        let (out, name) = (output!(id), text!(name));
        out.write(borrow!(scene).with_settings(|scene| scene.find(name))?.0);
        Ok(())
    })
}

/// Finds the id of the crowd in which a character lives. It asks each crowd in turn.
///
/// Ownership: none. Threads: changes `scene` and its crowds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_find_character(
    scene: *mut AnimScene,
    character: AnimCharacter,
    id: *mut u32,
) -> AnimStatus {
    call(|| {
        let out = output!(id);
        out.write(borrow!(scene).with_crowds(|scene, _| scene.crowd_of(CharacterId(character)))?.0);
        Ok(())
    })
}

/// Gives the crowd that has an id.
///
/// Ownership: the caller releases `*crowd`. Threads: changes `scene`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_get_crowd(
    scene: *mut AnimScene,
    id: u32,
    crowd: *mut *mut AnimCrowd,
) -> AnimStatus {
    call(|| {
        let share = |scene: &mut HeldScene| Ok(Arc::clone(&scene.crowd(CrowdId(id))?.handle));
        let out = output!(crowd);
        out.write(Arc::into_raw(borrow!(scene).with_settings(share)?).cast_mut());
        Ok(())
    })
}

/// Sets where the cameras are. Each update then gives the characters of every crowd that has levels
/// of detail their distance from the nearest. With none, as by default, distances stay as you set them.
///
/// Ownership: they are copied. Threads: changes `scene`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_set_viewers(
    scene: *mut AnimScene,
    viewers: *const AnimDVec3,
    count: u32,
) -> AnimStatus {
    call(|| {
        let viewers = items!(viewers, count).iter().map(|&viewer| DVec3::from(viewer));
        borrow!(scene).with_settings(|scene| scene.set_viewers(viewers))
    })
}

/// Sets the most poses that one update makes in all crowds together, or with ANIM_NONE no cap, as by
/// default. It works as AnimLodOptions' `max_poses` does, which each crowd still obeys.
///
/// Ownership: none. Threads: changes `scene`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_set_max_poses(
    scene: *mut AnimScene,
    max_poses: u32,
) -> AnimStatus {
    call(|| {
        borrow!(scene).with_settings(|scene| {
            scene.set_max_poses((max_poses != ANIM_NONE).then_some(max_poses as usize));
            Ok(())
        })
    })
}

/// Sets the function that answers the rays of every crowd that has none of its own, now or when it is
/// added. It is called as for anim_crowd_set_ground, and must not call the scene or its crowds.
///
/// Ownership: `user` must last until it is replaced or the scene is gone.
/// Threads: changes `scene` and its crowds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_set_ground(
    scene: *mut AnimScene,
    ground: AnimGroundFn,
    user: *mut c_void,
) -> AnimStatus {
    call(|| {
        let host = HostGround(ground, user);
        let cast = move |rays: &[GroundRay], hits: &mut [GroundHit]| host.cast(rays, hits);
        let ground = ground.map(|_| Arc::new(cast) as Arc<GroundFn>);
        borrow!(scene).with_crowds(|scene, _| scene.set_ground(ground))
    })
}

/// Gives the last update's events, of all crowds. You may change the scene and its crowds while you
/// go through them.
///
/// Ownership: the array lasts until this is called again, or the scene is released.
/// Threads: changes `scene` and its crowds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_get_events(
    scene: *mut AnimScene,
    events: *mut AnimSceneEvents,
) -> AnimStatus {
    call(|| {
        let out = output!(events);
        borrow!(scene).with_crowds(|scene, scratch| {
            let rows = scene.crowds().map(|(_, own)| Borrow::<Crowd>::borrow(own).slot_count());
            let events = &mut scratch.events;
            events.clear();
            // Room for a busy update in advance, so that a steady game allocates nothing.
            events.reserve(2 * rows.sum::<usize>());
            events.extend(
                scene.events().map(|(id, own)| AnimSceneEvent { event: own.into(), crowd: id.0 }),
            );
            let (count, has_dropped) = (events.len() as u32, scene.has_dropped_events().into());
            out.write(AnimSceneEvents { events: events.as_ptr(), count, has_dropped });
            Ok(())
        })
    })
}
