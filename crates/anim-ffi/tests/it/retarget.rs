//! Clips of one rig on another.

use std::ptr::{null, null_mut};

use anim::*;

use crate::host::{Owned, assert_near, pole};

fn mannequin() -> Owned<AnimRig> {
    Owned(get!(anim_rig_create_mannequin()), anim_rig_release)
}

/// The mannequin at half its size, under other names and with no clips.
fn child() -> Owned<AnimRig> {
    let adult = anim_import::mannequin();
    let joints = adult.skeleton().joints();
    let name = |joint: &anim_core::Joint| std::ffi::CString::new(format!("kid_{}", joint.name));
    let names: Vec<_> = joints.iter().map(|joint| name(joint).unwrap()).collect();
    let sources = joints.iter().zip(&names).map(|(joint, name)| AnimJointSource {
        name: name.as_ptr(),
        parent: joint.parent.map_or(ANIM_NONE, |parent| parent.0),
        rest: anim_core::Transform { translation: joint.rest.translation * 0.5, ..joint.rest }
            .into(),
    });
    let sources: Vec<_> = sources.collect();
    let count = sources.len() as u32;
    let builder = get!(anim_builder_create(c"child".as_ptr(), sources.as_ptr(), count, null(), 0));
    let builder = Owned(builder, anim_builder_release);
    Owned(get!(anim_builder_build(builder.0)), anim_rig_release)
}

#[test]
fn legs_of_half_the_length_travel_half_as_far() {
    let (source, target) = (mannequin(), child());
    let jog = get!(anim_rig_find_clip(source.0, c"jog_travel".as_ptr()));
    let rig = Owned(get!(anim_rig_retarget(target.0, source.0, &jog, 1, null())), anim_rig_release);
    assert_eq!(get!(anim_rig_find_clip(rig.0, c"jog_travel".as_ptr())), 0);
    let hips = get!(anim_rig_find_joint(rig.0, c"kid_hips".as_ptr()));
    let ahead = |time| get!(anim_rig_sample_joint(rig.0, 0, hips, time)).translation.z;
    let adult = anim_import::mannequin();
    let seconds = adult.clips()[jog as usize].duration();
    // The jog is authored at 3 m/s.
    assert_near(ahead(seconds) - ahead(0.0), 1.5 * seconds as f32);
}

#[test]
fn a_rig_that_is_no_humanoid_and_a_clip_that_is_absent_are_refused() {
    let (source, mut rig) = (mannequin(), null_mut());
    refused!(
        anim_rig_retarget(pole().0, source.0, &0, 1, null(), &mut rig),
        ANIM_NOT_FOUND,
        "\"pole\" is no humanoid"
    );
    refused!(
        anim_rig_retarget(source.0, source.0, &999, 1, null(), &mut rig),
        ANIM_NOT_FOUND,
        "#999"
    );
    assert!(rig.is_null());
}
