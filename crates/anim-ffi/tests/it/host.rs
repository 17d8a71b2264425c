//! A small host: checked calls, handles that release themselves, and a rig made from arrays.

use std::ffi::CStr;
use std::ptr::null;

use anim::*;

/// Calls a function, and gives its status.
macro_rules! status {
    ($call:expr) => {
        // SAFETY: tests pass null pointers, or pointers that are valid for the counts beside them.
        unsafe { $call }
    };
}

/// Calls a function that must succeed.
macro_rules! ok {
    ($call:expr) => {
        assert_eq!(status!($call), anim::ANIM_OK, "{}", $crate::host::message())
    };
}

/// Calls a function whose last argument, left out here, is its result.
macro_rules! get {
    ($function:ident($($argument:expr),*)) => {{
        let mut out = std::mem::MaybeUninit::uninit();
        ok!($function($($argument,)* out.as_mut_ptr()));
        status!(out.assume_init())
    }};
}

/// Calls a function that must fail with this status, and with these words in its message.
macro_rules! refused {
    ($call:expr, $status:expr, $words:expr) => {{
        let (status, message) = (status!($call), $crate::host::message());
        assert!(status == $status && message.contains($words), "status {status}: {message}");
    }};
}

pub fn message() -> String {
    status!(CStr::from_ptr(anim_error_message())).to_str().unwrap().to_owned()
}

pub fn text(string: AnimString) -> String {
    let bytes = status!(std::slice::from_raw_parts(string.data.cast::<u8>(), string.length));
    String::from_utf8(bytes.to_vec()).unwrap()
}

/// A handle, and the function that releases it.
pub struct Owned<T>(pub *mut T, pub unsafe extern "C" fn(*const T));

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        status!(self.1(self.0));
    }
}

pub fn at(x: f32, y: f32, z: f32) -> AnimTransform {
    anim_core::Transform::from_translation([x, y, z].into()).into()
}

pub fn linear_keys(times: &[f32], values: &[f32]) -> AnimKeys {
    AnimKeys {
        times: times.as_ptr(),
        values: values.as_ptr(),
        time_count: times.len() as u32,
        value_count: values.len() as u32,
        interpolation: ANIM_INTERPOLATION_LINEAR,
    }
}

/// A chain root, mid, tip, each 1 above its parent, listed as tip, root, mid, with one skin in that
/// order and one morph target. Three clips last 1 s. In "slide" the root goes from x = 0 to 2, with
/// an event at 0.5 s and a curve from 0 to 10. "lift" holds mid at y = 3 and the morph target at 1.
/// "still" has no keys.
pub fn pole_builder() -> Owned<AnimBuilder> {
    let joints = [(c"tip", 2), (c"root", ANIM_NONE), (c"mid", 1)].map(|(name, parent)| {
        AnimJointSource { name: name.as_ptr(), parent, rest: at(0.0, 1.0, 0.0) }
    });
    let smile = AnimMorphSource { name: c"smile".as_ptr(), rest: 0.25 };
    let builder = get!(anim_builder_create(c"pole".as_ptr(), joints.as_ptr(), 3, &smile, 1));
    ok!(anim_builder_add_skin(builder, c"skin".as_ptr(), [0, 1, 2].as_ptr(), null(), 3));
    let [slide, lift, _] = [c"slide", c"lift", c"still"]
        .map(|name| get!(anim_builder_add_clip(builder, name.as_ptr(), 1.0, null())));
    for (clip, kind, target, keys) in [
        (
            slide,
            ANIM_TRACK_TRANSLATION,
            1,
            linear_keys(&[0.0, 1.0], &[0.0, 1.0, 0.0, 2.0, 1.0, 0.0]),
        ),
        (lift, ANIM_TRACK_TRANSLATION, 2, linear_keys(&[0.0], &[0.0, 3.0, 0.0])),
        (lift, ANIM_TRACK_MORPH, 0, linear_keys(&[0.0], &[1.0])),
    ] {
        ok!(anim_builder_add_track(builder, clip, kind, target, &keys));
    }
    ok!(anim_builder_add_event(builder, slide, c"step".as_ptr(), c"gravel".as_ptr(), 0.5, 0.0));
    ok!(anim_builder_add_marker(builder, slide, c"left".as_ptr(), 0.5));
    let effort = linear_keys(&[0.0, 1.0], &[0.0, 10.0]);
    ok!(anim_builder_add_curve(builder, slide, c"effort".as_ptr(), &effort));
    Owned(builder, anim_builder_release)
}

pub fn pole() -> Owned<AnimRig> {
    Owned(get!(anim_builder_build(pole_builder().0)), anim_rig_release)
}

/// One joint at the origin, with no clips.
pub fn dot() -> Owned<AnimRig> {
    let joint =
        AnimJointSource { name: c"root".as_ptr(), parent: ANIM_NONE, rest: at(0.0, 0.0, 0.0) };
    let builder = get!(anim_builder_create(c"dot".as_ptr(), &joint, 1, null(), 0));
    let builder = Owned(builder, anim_builder_release);
    Owned(get!(anim_builder_build(builder.0)), anim_rig_release)
}

pub fn rest_pose(rig: &Owned<AnimRig>) -> Owned<AnimPose> {
    Owned(get!(anim_pose_create(rig.0)), anim_pose_release)
}

pub fn model_layout(rig: &Owned<AnimRig>) -> Owned<AnimLayout> {
    Owned(get!(anim_layout_create_model(rig.0, ANIM_MATRIX_3X4)), anim_layout_release)
}

/// The transforms of a pose of the pole.
pub fn joints(pose: &Owned<AnimPose>) -> [AnimTransform; 3] {
    let mut joints = [AnimTransform::default(); 3];
    ok!(anim_pose_get_joints(pose.0, 0, 3, joints.as_mut_ptr(), 0));
    joints
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}

/// The length of a test that can run for any time: its usual one, times `ANIM_TEST_SCALE`.
pub fn scaled(usual: usize) -> usize {
    let scale: f64 = std::env::var("ANIM_TEST_SCALE").map_or(1.0, |scale| scale.parse().unwrap());
    (usual as f64 * scale).ceil() as usize
}
