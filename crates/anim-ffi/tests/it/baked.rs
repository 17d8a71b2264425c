//! Baked rigs, which load with the importers and without them.

use std::ffi::CString;
use std::ptr::null_mut;

use anim::*;

use crate::host::{Owned, assert_near, pole};
use crate::troupe::{CONTROLLER, Troupe};

#[test]
fn a_saved_pack_stands_in_for_a_characters_clips_until_it_is_dropped() {
    let (rig, mut builder) = (pole(), crate::host::pole_builder());
    let slide = get!(anim_rig_find_clip(rig.0, c"slide".as_ptr()));
    let travel = get!(anim_rig_get_clip_travel(rig.0, slide));
    assert_eq!(travel.joint, 0);
    assert_near(travel.velocity_x, 2.0);
    let stays = AnimClipTravel { joint: ANIM_NONE, velocity_x: 7.0, ..travel };
    ok!(anim_builder_set_clip_travel(builder.0, slide, &stays));
    let other = Owned(get!(anim_builder_build(builder.0)), anim_rig_release);
    assert_eq!(get!(anim_rig_get_clip_travel(other.0, slide)).velocity_x, 7.0);
    builder = crate::host::pole_builder();
    refused!(anim_builder_set_clip_travel(builder.0, 99, &stays), ANIM_NOT_FOUND, "99");

    let path = std::env::temp_dir().join(format!("anim-ffi-pack-{}.anim", std::process::id()));
    let (file, name) = (CString::new(path.to_str().unwrap()).unwrap(), c"still".as_ptr());
    let made = Owned(get!(anim_pack_create(other.0, name, &slide, 1)), anim_pack_release);
    ok!(anim_pack_save(made.0, file.as_ptr()));
    let pack = Owned(get!(anim_pack_load(rig.0, file.as_ptr())), anim_pack_release);
    std::fs::remove_file(path).unwrap();
    assert_eq!(crate::host::text(get!(anim_pack_get_clip(pack.0, 0)).name), "slide");

    let json = r#"{"version": 2, "root_motion": true, "nodes": {"root": {"type": "clip", "clip": "slide"}}}"#;
    let graph = get!(anim_graph_compile(rig.0, json.as_ptr().cast(), json.len(), null_mut()));
    let graph = Owned(graph, anim_graph_release);
    let crowd = Owned(get!(anim_crowd_create(graph.0, null_mut())), anim_crowd_release);
    let mut who = 0;
    ok!(anim_crowd_spawn(crowd.0, &mut who, 1));
    let travelled = || {
        let mut motion = std::mem::MaybeUninit::<AnimRootMotion>::zeroed();
        ok!(anim_crowd_update(crowd.0, 0.25, null_mut(), 0));
        ok!(anim_crowd_get_root_motions(crowd.0, &who, 1, motion.as_mut_ptr(), 0));
        // SAFETY: it is plain numbers.
        unsafe { motion.assume_init() }.translation.x as f32
    };
    refused!(anim_crowd_use_packs(crowd.0, &who, 1, &name, 1, 0.1), ANIM_NOT_FOUND, "still");
    ok!(anim_crowd_add_pack(crowd.0, pack.0));
    ok!(anim_crowd_use_packs(crowd.0, &who, 1, &name, 1, 0.1));
    assert_eq!(get!(anim_crowd_get_used_packs(crowd.0, who, null_mut(), 0)), 1);
    assert_near(travelled(), 0.0);
    ok!(anim_crowd_drop_pack(crowd.0, name));
    assert_near(travelled(), 0.5);
}

#[test]
fn a_saved_rig_loads_from_its_path_and_from_memory() {
    let path = std::env::temp_dir().join(format!("anim-ffi-{}.anim", std::process::id()));
    let name = CString::new(path.to_str().unwrap()).unwrap();
    ok!(anim_rig_save(pole().0, name.as_ptr()));
    let bytes = std::fs::read(&path).unwrap();
    let file = AnimFile { name: name.as_ptr(), data: bytes.as_ptr().cast(), size: bytes.len() };
    for rig in [get!(anim_rig_load(&name.as_ptr(), 1)), get!(anim_rig_load_memory(&file, 1))] {
        let rig = Owned(rig, anim_rig_release);
        let slide = get!(anim_rig_find_clip(rig.0, c"slide".as_ptr()));
        assert_near(get!(anim_rig_sample_joint(rig.0, slide, 0, 0.25)).translation.x, 0.5);
    }
    std::fs::remove_file(path).unwrap();

    let (cut, mut rig) = (AnimFile { size: file.size - 1, ..file }, null_mut());
    refused!(anim_rig_load_memory(&cut, 1, &mut rig), ANIM_BAD_DATA, ".anim: it is cut short");
}

#[test]
fn a_baked_graph_moves_a_crowd_as_its_source_does() {
    let [source, baked] = [(); 2].map(|()| Troupe::new(CONTROLLER, 2));
    let path = format!("{}/with-graph.anim", env!("CARGO_TARGET_TMPDIR"));
    let (file, rig) = (std::ffi::CString::new(&*path).unwrap(), baked.rig.0);
    let (graphs, names) = ([source.graph.0.cast_const()], [c"controller".as_ptr()]);
    let save = |rig| {
        status!(anim_rig_save_with_graphs(rig, file.as_ptr(), graphs.as_ptr(), names.as_ptr(), 1))
    };
    assert_eq!([save(source.rig.0), save(crate::host::dot().0)], [ANIM_OK, ANIM_INVALID_ARGUMENT]);

    let bytes = std::fs::read(path).unwrap();
    let (data, size, none) = (bytes.as_ptr().cast(), bytes.len(), std::ptr::null());
    let loaded = get!(anim_graph_load_baked(rig, file.as_ptr(), none));
    for graph in [
        get!(anim_graph_load_baked_memory(rig, data, size, names[0])),
        get!(anim_graph_compile_again(loaded, rig, std::ptr::null())),
        loaded,
    ] {
        ok!(anim_crowd_set_graph(baked.crowd.0, graph));
        status!(anim_graph_release(graph));
        source.set(0, c"go", 1.0);
        baked.set(0, c"go", 1.0);
        assert_eq!(baked.update(0.2), source.update(0.2));
    }
    let mut graph = std::ptr::null_mut();
    refused!(
        anim_graph_load_baked(rig, file.as_ptr(), c"other".as_ptr(), &mut graph),
        ANIM_NOT_FOUND,
        "controller"
    );
}
