//! Real rigs through the `.anim` format.

use anim_core::matching::MatchingSource;
use anim_core::{BakeOptions, HumanBone, JointId, Rig, SpringJoint, SpringSet};
use anim_import::{File, load, load_files, mannequin};
use anim_testkit::asset;

/// What ozz-animation needs for the same clips at its 1 mm setting.
const OZZ_BYTES: usize = 341_230;

fn assert_comes_back(rig: &Rig) {
    let mut options = BakeOptions::default();
    options.meshes = true;
    let baked = rig.bake(&options);
    let loaded = load_files(&[File::from_memory("rig", baked.bytes())]).unwrap();
    // `Debug` prints floats exactly, signed zeros included.
    let parts = |rig: &Rig| {
        let body = (rig.humanoid_overrides(), rig.springs(), rig.databases());
        format!("{:?}", (rig.skeleton(), rig.skins(), rig.meshes(), body, rig.warnings()))
    };
    assert!(parts(&loaded) == parts(rig));
    assert!(loaded.bake(&options).bytes() == baked.bytes());
    for (loaded, clip) in loaded.clips().iter().zip(rig.clips()) {
        assert!(loaded.to_source() == clip.to_source(), "clip {:?} changed", clip.name());
        assert_eq!((loaded.error(), loaded.size_in_bytes()), (clip.error(), clip.size_in_bytes()));
    }
}

#[anim_testkit::corpus_test]
fn the_quaternius_library_bakes_smaller_than_ozz() {
    let Some(path) = asset("humanoid/quaternius-ual/AnimationLibrary_Godot_Standard.gltf") else {
        return;
    };
    let rig = load(&[path]).unwrap();
    let size = rig.bake(&BakeOptions::default()).bytes().len();
    assert!(rig.clips().len() == 46 && size < OZZ_BYTES, "{size} bytes");
    assert!(rig.clips().iter().all(|clip| clip.error().is_within(clip.tolerance())));
    assert_comes_back(&rig);
}

#[anim_testkit::corpus_test]
fn rigs_with_morphs_steps_and_springs_come_back_unchanged() {
    for name in
        ["humanoid/RobotExpressive.glb", "gltf/InterpolationTest.glb", "other/Godette_vrm_v4.vrm"]
    {
        let Some(path) = asset(name) else { return };
        assert_comes_back(&load(&[path]).unwrap());
    }
}

#[test]
fn a_baked_rig_keeps_its_roles_springs_and_databases_when_clips_are_added() {
    let rig = mannequin();
    let hips = rig.humanoid().unwrap().joint(HumanBone::Hips).unwrap();
    let mut springs = SpringSet::default();
    springs.joints.push(SpringJoint::new(JointId(3), glam::Vec3::Y));
    let gaits = MatchingSource::new("gaits", [rig.find_clip("walk").unwrap()]);
    let rig = rig.with_humanoid(vec![(HumanBone::Hips, hips)]).unwrap();
    let rig = rig.with_springs(springs.clone()).unwrap().with_databases(&[gaits]).unwrap();
    assert_comes_back(&rig);

    let baked = rig.bake(&BakeOptions::default());
    let files = ["a.anim", "b.anim"].map(|name| File::from_memory(name, baked.bytes()));
    let both = load_files(&files).unwrap();
    assert_eq!(both.clips().len(), 2 * rig.clips().len());
    assert_eq!(
        (both.humanoid_overrides(), both.springs()),
        (&[(HumanBone::Hips, hips)][..], &springs)
    );
    assert_eq!(both.find_database("gaits").unwrap().row(5), rig.databases()[0].row(5));
}
