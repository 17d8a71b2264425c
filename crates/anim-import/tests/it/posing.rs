//! Where a loaded rig puts its joints.

use anim_core::glam::{Affine3, Vec3};
use anim_core::{Result, Rig};
use anim_import::File;

use crate::gltf_corpus::pose;

pub fn text(name: &str, content: impl ToString) -> File<'static> {
    File::from_memory(name, content.to_string().into_bytes())
}

pub fn model(rig: &Rig, clip: &str, time: f64, joint: &str) -> Affine3 {
    pose(rig, clip, time).1[rig.skeleton().find_joint(joint).unwrap()]
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: [f32; 3]) {
    assert!(found.abs_diff_eq(wanted.into(), 2e-3), "{found} is not {wanted:?}");
}

#[track_caller]
pub fn assert_at(rig: &Rig, clip: &str, time: f64, joint: &str, wanted: [f32; 3]) {
    assert_near(model(rig, clip, time, joint).translation, wanted);
}

#[track_caller]
pub fn assert_refused(result: Result<Rig>, parts: &[&str]) {
    let message = result.map(drop).unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks some of {parts:?}");
}

pub fn clip_names(rig: &Rig) -> Vec<&str> {
    rig.clips().iter().map(|clip| clip.name()).collect()
}
