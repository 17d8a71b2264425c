//! The library's own world. It is tested here, where its feature is always on.
#![allow(unsafe_code)]
// The macros that call the ABI nest.
#![allow(unused_unsafe)]

use std::ptr::{null, null_mut};

use anim::*;

/// Calls a function, and gives its status.
macro_rules! status {
    ($call:expr) => {
        // SAFETY: pointers are null, or valid for the counts beside them.
        unsafe { $call }
    };
}

/// Calls a function whose last argument, left out here, is its result.
macro_rules! get {
    ($function:ident($($argument:expr),*)) => {{
        let mut out = std::mem::MaybeUninit::uninit();
        assert_eq!(status!($function($($argument,)* out.as_mut_ptr())), ANIM_OK);
        status!(out.assume_init())
    }};
}

fn point(x: f32, y: f32, z: f32) -> AnimVec3 {
    AnimVec3 { x, y, z }
}

#[test]
fn character_falls_through_a_removed_box_and_gets_up_on_the_mesh_below() {
    let rig = get!(anim_rig_create_mannequin());
    let graph =
        get!(anim_graph_create_looping(rig, get!(anim_rig_find_clip(rig, c"idle".as_ptr()))));
    let (crowd, world) = (get!(anim_crowd_create(graph, null())), get!(anim_world_create()));
    let (ragdoll_rig, mut character) = (get!(anim_ragdoll_rig_create(rig, 1.0)), 0);
    assert_eq!(status!(anim_crowd_spawn(crowd, &mut character, 1)), ANIM_OK);
    assert_eq!(status!(anim_crowd_attach_ragdolls(crowd, &character, 1, ragdoll_rig)), ANIM_OK);
    let ragdoll = get!(anim_crowd_get_ragdoll(crowd, character));

    let corners = [point(-9.0, -1.0, -9.0), point(0.0, -1.0, 9.0), point(9.0, -1.0, -9.0)];
    get!(anim_world_add_mesh(world, corners.as_ptr(), 3, [0, 1, 2].as_ptr(), 1));
    let bad =
        status!(anim_world_add_mesh(world, corners.as_ptr(), 3, [0, 1, 3].as_ptr(), 1, &mut 0));
    assert_eq!(bad, ANIM_INVALID_ARGUMENT);
    get!(anim_world_add_floor(world, -5.0));
    let frame =
        AnimFrame { position: point(0.0, -0.25, 0.0), rotation: glam::Quat::IDENTITY.into() };
    let platform = get!(anim_world_add_box(world, &frame, &point(5.0, 0.25, 5.0)));

    let fall = || {
        assert_eq!(status!(anim_ragdoll_knock_down(ragdoll)), ANIM_OK);
        for _ in 0..500 {
            assert_eq!(status!(anim_crowd_animate(crowd, 0.02, null(), 0)), ANIM_OK);
            assert_eq!(status!(anim_world_step(world, &crowd.cast_const(), 1, 0.02)), ANIM_OK);
            assert_eq!(status!(anim_crowd_finish(crowd, null(), 0)), ANIM_OK);
        }
        assert_eq!(get!(anim_ragdoll_get_info(ragdoll)).state, ANIM_RAGDOLL_NORMAL);
        assert_eq!(get!(anim_crowd_get_simulated(crowd, null_mut(), 0)), 0);
        let mut place = AnimPlacement::default();
        assert_eq!(
            status!(anim_crowd_get_placements(crowd, &character, 1, &mut place, 0)),
            ANIM_OK
        );
        place.position.y
    };
    assert!(fall().abs() < 1e-3);
    assert_eq!(status!(anim_world_remove_shape(world, platform)), ANIM_OK);
    assert_eq!(status!(anim_world_remove_shape(world, platform)), ANIM_NOT_FOUND);
    assert!((fall() + 1.0).abs() < 1e-3);
    assert_eq!(status!(anim_world_step(world, null(), 0, f64::NAN)), ANIM_INVALID_ARGUMENT);

    status!({
        anim_crowd_release(crowd);
        anim_world_release(world);
        anim_ragdoll_release(ragdoll);
        anim_ragdoll_rig_release(ragdoll_rig);
        anim_graph_release(graph);
        anim_rig_release(rig);
    });
}
