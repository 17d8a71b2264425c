//! Baked rigs, which load with the importers and without them.

use std::ffi::CString;
use std::ptr::null_mut;

use anim::*;

use crate::host::{Owned, assert_near, pole};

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
