//! Baked rigs, which load with the importers and without them.

use std::ffi::CString;
use std::ptr::null_mut;

use anim::*;

use crate::host::{Owned, assert_near, pole};
use crate::troupe::{CONTROLLER, Troupe};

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
