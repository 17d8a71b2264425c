//! Loading, building and querying rigs.

use std::ptr::{null, null_mut};

use anim::*;

use crate::host::{Owned, assert_near, at, linear_keys, pole, pole_builder, text};

#[test]
fn a_rig_from_arrays_is_sorted_depth_first_and_keeps_the_skins_order() {
    let (rig, mut ids) = (pole(), [0; 3]);
    ok!(anim_builder_get_joints(pole_builder().0, ids.as_mut_ptr(), 3));
    assert_eq!(ids, [2, 0, 1]);
    let info = get!(anim_rig_get_info(rig.0));
    assert_eq!(text(info.name), "pole");
    assert_eq!(
        [info.joint_count, info.morph_count, info.clip_count, info.motion_root],
        [3, 1, 3, 0]
    );
    let tip = get!(anim_rig_get_joint(rig.0, get!(anim_rig_find_joint(rig.0, c"tip".as_ptr()))));
    assert_eq!((text(tip.name), tip.parent, tip.rest_model.m[13]), ("tip".into(), 1, 3.0));

    let skin = get!(anim_rig_get_skin(rig.0, 0));
    assert_eq!(status!(std::slice::from_raw_parts(skin.joints, 3)), ids);
    let mut binds = [AnimMatrix::default(); 3];
    refused!(
        anim_rig_get_inverse_binds(rig.0, 0, binds.as_mut_ptr(), 2),
        ANIM_BUFFER_TOO_SMALL,
        "3 are"
    );
    assert_eq!(binds, [AnimMatrix::default(); 3]);
    ok!(anim_rig_get_inverse_binds(rig.0, 0, binds.as_mut_ptr(), 3));
    assert_eq!(binds.map(|bind| bind.m[13]), [-3.0, -1.0, -2.0]);
}

#[test]
fn a_clip_tells_its_length_events_and_channels() {
    let (rig, mut channels) = (pole(), [9; 3]);
    let slide = get!(anim_rig_find_clip(rig.0, c"slide".as_ptr()));
    let info = get!(anim_rig_get_clip(rig.0, slide));
    assert_eq!((info.duration, info.event_count), (1.0, 1));
    let event = get!(anim_rig_get_clip_event(rig.0, slide, 0));
    assert_eq!(
        (text(event.name), text(event.payload), event.time),
        ("step".into(), "gravel".into(), 0.5)
    );
    ok!(anim_rig_get_clip_channels(rig.0, slide, channels.as_mut_ptr(), 3));
    assert_eq!(channels, [ANIM_CHANNEL_TRANSLATION, 0, 0]);
    assert_near(get!(anim_rig_sample_joint(rig.0, slide, 0, 0.25)).translation.x, 0.5);
    assert_eq!(
        get!(anim_rig_get_morph(rig.0, get!(anim_rig_find_morph(rig.0, c"smile".as_ptr())))).rest,
        0.25
    );
}

#[test]
fn a_message_names_the_function_the_argument_and_the_nearest_name() {
    let (rig, mut index) = (pole(), 77);
    let name = c"tpi".as_ptr();
    refused!(
        anim_rig_find_joint(null(), name, &mut index),
        ANIM_INVALID_ARGUMENT,
        "anim_rig_find_joint: `rig` is NULL"
    );
    refused!(
        anim_rig_find_joint(rig.0, null(), &mut index),
        ANIM_INVALID_ARGUMENT,
        "`name` is NULL"
    );
    refused!(
        anim_rig_find_joint(rig.0, name, null_mut()),
        ANIM_INVALID_ARGUMENT,
        "`joint` is NULL"
    );
    refused!(
        anim_rig_find_joint(rig.0, c"\xff".as_ptr(), &mut index),
        ANIM_INVALID_ARGUMENT,
        "UTF-8"
    );
    refused!(
        anim_rig_find_joint(rig.0, name, &mut index),
        ANIM_NOT_FOUND,
        r#""pole"; nearest: "tip""#
    );
    assert_eq!(index, 77);
    assert_eq!(std::thread::spawn(crate::host::message).join().unwrap(), "");
}

#[test]
fn a_broken_or_missing_file_is_named_and_gives_no_rig() {
    let mut rig = null_mut();
    for bytes in [&b""[..], b"glTF\x02\0\0\0\xff\xff", b"{\"asset\": ", &[0xff; 64]] {
        let file =
            AnimFile { name: c"torn.glb".as_ptr(), data: bytes.as_ptr().cast(), size: bytes.len() };
        refused!(anim_rig_load_memory(&file, 1, &mut rig), ANIM_BAD_DATA, "torn.glb");
    }
    refused!(anim_rig_load(&c"absent.glb".as_ptr(), 1, &mut rig), ANIM_IO, "absent.glb");
    refused!(anim_rig_load(&null(), 1, &mut rig), ANIM_INVALID_ARGUMENT, "`path` is NULL");
    assert_ne!(status!(anim_rig_load(null(), 0, &mut rig)), ANIM_OK);
    assert!(rig.is_null());
}

#[test]
fn the_builder_refuses_each_fault_at_its_call_and_stays_usable() {
    let looped = AnimJointSource { name: c"snake".as_ptr(), parent: 0, rest: at(0.0, 0.0, 0.0) };
    refused!(
        anim_builder_create(c"x".as_ptr(), &looped, 1, null(), 0, &mut null_mut()),
        ANIM_BAD_DATA,
        "cycle"
    );

    let builder = pole_builder();
    let add = |clip, kind, target, keys: AnimKeys| {
        status!(anim_builder_add_track(builder.0, clip, kind, target, &keys))
    };
    assert_eq!(add(2, ANIM_TRACK_SCALE, 0, linear_keys(&[0.0], &[f32::NAN; 3])), ANIM_BAD_DATA);
    assert!(crate::host::message().contains(r#"clip "still": scale of joint "tip""#));
    assert_eq!(
        add(2, ANIM_TRACK_ROTATION, 0, linear_keys(&[0.0], &[1.0; 3])),
        ANIM_INVALID_ARGUMENT
    );
    assert_eq!(add(2, 9, 0, linear_keys(&[0.0], &[1.0; 3])), ANIM_INVALID_ARGUMENT);
    assert_eq!(add(3, ANIM_TRACK_SCALE, 0, linear_keys(&[0.0], &[1.0; 3])), ANIM_NOT_FOUND);
    assert_eq!(add(2, ANIM_TRACK_MORPH, 1, linear_keys(&[0.0], &[1.0])), ANIM_NOT_FOUND);
    refused!(
        anim_builder_add_event(builder.0, 2, c"late".as_ptr(), null(), 2.0, 0.0),
        ANIM_BAD_DATA,
        "late"
    );

    let (rig, mut channels) =
        (Owned(get!(anim_builder_build(builder.0)), anim_rig_release), [9; 3]);
    ok!(anim_rig_get_clip_channels(rig.0, 2, channels.as_mut_ptr(), 3));
    assert_eq!((channels, get!(anim_rig_get_clip(rig.0, 2)).event_count), ([0; 3], 0));
}

#[test]
fn options_of_an_unknown_size_are_refused() {
    let mut options = AnimClipOptions { size: 0, max_distance_error: 5.0, max_angle_error: 5.0 };
    let builder = pole_builder();
    refused!(
        anim_builder_add_clip(builder.0, c"x".as_ptr(), 1.0, &options, &mut 0),
        ANIM_INVALID_ARGUMENT,
        "_init"
    );
    refused!(anim_clip_options_init(&mut options, 8), ANIM_INVALID_ARGUMENT, "size 8");
    ok!(anim_clip_options_init(&mut options, size_of::<AnimClipOptions>()));
    assert_eq!((options.size, options.max_distance_error), (12, 0.0));
    assert_eq!(get!(anim_builder_add_clip(builder.0, c"x".as_ptr(), 1.0, &options)), 3);
}

#[test]
fn a_retained_handle_outlives_its_first_release() {
    let first = pole();
    status!(anim_rig_retain(first.0));
    let second = Owned(first.0, anim_rig_release);
    drop(first);
    assert_eq!(text(get!(anim_rig_get_info(second.0)).name), "pole");
    status!(anim_rig_retain(null()));
    status!(anim_rig_release(null()));
}
