//! Bounds against every skinned vertex, in every clip of the mannequin and of real files.

use anim_core::glam::{Affine3, DVec3, Mat3, Quat};
use anim_core::kernels::{Hierarchy, WorldFrame};
use anim_core::{Aabb, BakeOptions, BonePose, Rig, Simd};
use anim_testkit::asset;

use crate::gltf_corpus::files_under;

/// Poses of each clip, and of all of a rig's clips together at least.
const POSES: usize = 5;
const LEAST_POSES: usize = 24;

/// Checks that the bounds hold the meshes, as do those of a culled character. Gives the mean share
/// by which the first are too large on each axis, leaving out one along which the meshes are flat.
fn excess(name: &str, rig: &Rig) -> [f32; 3] {
    let bare = Rig::from_baked(rig.bake(&BakeOptions::default()).bytes()).unwrap();
    assert!(bare.meshes().is_empty() && bare.bounds() == rig.bounds(), "{name}");

    let (mut hierarchy, mut pose) =
        (Hierarchy::new(rig.skeleton()), BonePose::rest(rig.skeleton()));
    let count = POSES.max(LEAST_POSES / rig.clips().len().max(1));
    let moments = rig.clips().iter().flat_map(|clip| (0..count).map(move |at| Some((clip, at))));
    let reach = bare.reach(bare.clips().iter().map(|clip| &**clip)) * (1.0 + 1e-5);
    let mut shares: [Vec<f32>; 3] = Default::default();
    for (index, moment) in [None].into_iter().chain(moments).enumerate() {
        if let Some((clip, at)) = moment {
            pose.sample(clip, clip.duration() * at as f64 / (count - 1) as f64).unwrap();
        }
        // Every other character faces along an axis, which makes it thinnest.
        let yaw = if index % 2 == 0 { 0.0 } else { index as f32 };
        let axes = Mat3::from_quat(Quat::from_rotation_y(yaw));
        let (model, world) = (pose.to_character(), Affine3::from_mat3(axes));
        let true_box = Aabb::around(rig.meshes().iter().flat_map(|mesh| {
            let skinning: Vec<_> =
                rig.skins()[mesh.skin].matrices(&model).map(|m| world * m).collect();
            mesh.deform(&skinning, pose.morphs())
        }));
        assert!(true_box.max.max(-true_box.min).max_element() <= reach, "{name} #{index}, culled");
        let (poses, frames) =
            (std::slice::from_ref(&pose), [WorldFrame { axes, position: DVec3::ZERO }]);
        hierarchy.bounds(Simd::auto(), &bare, poses, &frames, |_, found| {
            assert!(
                found.contains(true_box.min) && found.contains(true_box.max),
                "{name} #{index}"
            );
            let size = true_box.size();
            for axis in (0..3).filter(|&axis| size[axis] > 1e-3 * size.max_element()) {
                shares[axis].push(found.size()[axis] / size[axis] - 1.0);
            }
        });
    }
    let mean = shares.map(|all| all.iter().sum::<f32>() / all.len().max(1) as f32);
    println!("{name}: {} boxes, {:.1?}% too large", rig.bounds().len(), mean.map(|m| 100.0 * m));
    mean
}

#[test]
fn bounds_hold_the_mannequin_and_are_at_most_a_fifth_too_large() {
    assert!(excess("mannequin", &anim_import::mannequin()).iter().all(|&share| share <= 0.2));
}

#[anim_testkit::corpus_test]
fn bounds_hold_every_real_mesh_and_are_at_most_a_fifth_too_large() {
    let Some(root) = asset("") else { return };
    let mut sources = vec![];
    let formats = if cfg!(feature = "fbx") {
        &["gltf", "glb", "vrm", "fbx"][..]
    } else {
        &["gltf", "glb", "vrm"]
    };
    sources.extend(files_under(&root, formats).into_iter().map(|path| vec![path]));
    for name in ["bat", "gremlin", "parasite", "sheepomelon"] {
        sources.push(
            ["geo", "animation"]
                .map(|kind| root.join(format!("bedrock/{name}.{kind}.json")))
                .into(),
        );
    }
    if cfg!(feature = "fbx") {
        sources.push(
            ["arnaud", "locomotions"]
                .map(|name| root.join(format!("fbx/ozz_pab_{name}.fbx")))
                .into(),
        );
    }
    let mut too_large = vec![];
    for paths in sources {
        let (rig, name) = (
            anim_import::load(&paths).unwrap(),
            paths[0].file_name().unwrap().display().to_string(),
        );
        if !rig.meshes().is_empty() && excess(&name, &rig).iter().any(|&share| share > 0.2) {
            too_large.push(name);
        }
    }
    assert!(too_large.is_empty(), "{too_large:?}");
}
