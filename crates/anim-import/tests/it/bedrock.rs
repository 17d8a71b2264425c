//! Bedrock and GeckoLib files made in code, against values worked out by hand.

use anim_core::source::Ending;
use anim_core::{BakeOptions, BonePose, JointId, Result, Rig, rotation};
use anim_import::{File, load_files};
use glam::{Quat, Vec3};

/// The arm is listed before its parent, and the hand's pivot is one block below the arm's.
const MODEL: &str = r#"{"format_version": "1.12.0", "minecraft:geometry": [{
    "description": {"identifier": "geometry.doll"},
    "bones": [
        {"name": "arm", "parent": "body", "pivot": [8, 32, 0]},
        {"name": "body", "pivot": [0, 16, 0], "cubes": [{"origin": [0, 0, 0], "size": [8, 16, 4], "inflate": 1}]},
        {"name": "hand", "parent": "arm", "pivot": [8, 16, 0]},
        {"name": "tail", "pivot": [0, 0, 8], "rotation": [10, 20, 30]}]}]}"#;
const BODY: JointId = JointId(0);
const ARM: JointId = JointId(1);
const HAND: JointId = JointId(2);
const TAIL: JointId = JointId(3);

fn load_pair(model: &str, clip: &str) -> Result<Rig> {
    let clips = format!(r#"{{"format_version": "1.8.0", "animations": {{"clip": {clip}}}}}"#);
    load_files(&[
        File::from_memory("doll.geo.json", model.as_bytes()),
        File::from_memory("doll.animation.json", clips.as_bytes()),
    ])
}

fn rig(clip: &str) -> Rig {
    load_pair(MODEL, clip).unwrap()
}

fn pose(rig: &Rig, time: f64) -> BonePose {
    let mut pose = BonePose::rest(rig.skeleton());
    pose.sample(&rig.clips()[0], time).unwrap();
    pose
}

/// Checks the body's rise in pixels under these position keys, at each time.
#[track_caller]
fn assert_rise(fields: &str, keys: &str, expected: &[(f64, f32)]) -> Rig {
    let rig = rig(&format!(r#"{{{fields} "bones": {{"body": {{"position": {keys}}}}}}}"#));
    for &(time, pixels) in expected {
        let found = (pose(&rig, time).translation(BODY).y - 1.0) * 16.0;
        assert!((found - pixels).abs() < 0.017, "{keys} at {time} s: {found}, not {pixels}");
    }
    rig
}

/// From a file's degrees.
fn turn(x: f32, y: f32, z: f32) -> Quat {
    let [x, y, z] = [-x, -y, z].map(f32::to_radians);
    Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x)
}

#[track_caller]
fn assert_turn(found: Quat, expected: Quat) {
    assert!(rotation::angle_between(found, expected) < 0.3_f32.to_radians(), "{found} {expected}");
}

#[test]
fn a_model_arrives_in_blocks_with_x_mirrored() {
    let rig = rig(r#"{"bones": {"arm": {"rotation": [90, 0, 0], "position": [16, 0, 0]}}}"#);
    let hand = pose(&rig, 0.0).model_matrix(HAND).translation;
    assert!(hand.abs_diff_eq(Vec3::new(-1.5, 2.0, 1.0), 1e-4), "{hand}");
}

#[test]
fn cubes_make_a_closed_mesh_that_faces_outwards() {
    let rig = rig("{}");
    let mesh = &rig.meshes()[0];
    assert_eq!(mesh.positions.len(), 6 * 4, "faces that share vertices are shaded as one curve");
    let low = mesh.positions.iter().fold(Vec3::MAX, |low, &at| low.min(at));
    assert_eq!(low * 16.0, Vec3::new(-9.0, -1.0, -1.0));
    let corners = mesh.triangles.iter().map(|t| t.map(|at| mesh.positions[at as usize] * 16.0));
    assert_eq!(corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f32>(), 6.0 * 10.0 * 18.0 * 6.0);
}

#[test]
fn angles_add_to_the_rest_angles_axis_by_axis() {
    let rig = rig(r#"{"bones": {"TAIL": {"rotation": [40, 50, 60]}}}"#);
    assert_turn(pose(&rig, 0.0).rotation(TAIL), turn(50.0, 70.0, 90.0));
}

#[test]
fn angles_take_no_shortest_path() {
    let rig = rig(r#"{"bones": {"arm": {"rotation": {"1": [360, 720, 0], "0": [0, 0, 0]}}}}"#);
    assert!(!rig.clips()[0].is_live());
    for share in [0.1, 0.37, 0.5, 0.93] {
        let found = pose(&rig, share.into()).rotation(ARM);
        assert_turn(found, turn(360.0 * share, 720.0 * share, 0.0));
    }
}

#[test]
fn each_form_of_a_channel_gives_its_value() {
    for keys in [
        "4",
        "[4]",
        r#"[0, "4", ""]"#,
        r#"{"vector": [0, "2 * 2", 0]}"#,
        r#"{"post": [0, 4, 0], "lerp_mode": "catmullrom"}"#,
        r#"{"0.0": {"pre": {"vector": [0, 4, 0]}}}"#,
        "{/* a comment */ \"0\": [0, 4, 0,], // another\n}",
    ] {
        assert_rise("", keys, &[(0.0, 4.0), (3.0, 4.0)]);
    }
}

#[test]
fn a_key_is_reached_by_its_pre_and_left_by_its_post() {
    let keys = r#"{"0.5": {"pre": 1, "post": 2}, "1": {"pre": 4, "post": 10}, "2": 0}"#;
    assert_rise("", keys, &[(0.2, 1.0), (0.75, 3.0), (0.9999, 4.0), (1.0, 10.0), (1.5, 5.0)]);
}

#[test]
fn a_spline_is_uniform_and_wraps_only_in_a_loop() {
    let keys = r#"{"0": 0, "1": {"post": 10, "lerp_mode": "catmullrom"}, "3": 20, "4": 0}"#;
    // Midway, a spline is (9 (p1 + p2) - p0 - p3) / 16.
    assert_rise("", keys, &[(0.5, 4.375), (2.0, 16.875), (3.5, 10.0)]);
    assert_rise(r#""loop": true,"#, keys, &[(0.5, 3.125), (2.0, 16.875)]);
}

#[test]
fn the_later_keys_easing_shapes_the_way_to_it() {
    for (easing, arguments, time, share) in [
        ("easeInSine", "", 2.0 / 3.0, 0.5),
        ("easeOutQuad", "", 0.5, 0.75),
        ("easeInOutCubic", "", 0.25, 0.0625),
        ("EASEINOUTQUART", "", 0.75, 0.96875),
        ("easeInQuint", "", 0.5, 0.03125),
        ("easeInExpo", "", 0.8, 0.25),
        ("easeInCirc", "", 0.6, 0.2),
        ("easeInBack", "", 0.5, 0.25 * (0.5 - 0.85079)),
        ("easeOutBack", "2", 0.5, 1.0 - 0.25 * (0.5 - 1.70158)),
        ("easeInElastic", "3", 2.0 / 3.0, 0.875),
        ("easeInBounce", "", 6.0 / 11.0, 0.5),
        ("easeOutBounce", "0.3", 2.0 / 11.0, 0.09),
        ("step", "", 0.59, 0.4),
        ("step", "4", 0.75, 0.75),
        ("wobble", "", 0.3, 0.3),
    ] {
        let key = format!(r#"{{"vector": 16, "easing": "{easing}", "easingArgs": [{arguments}]}}"#);
        let keys = format!(r#"{{"0": 0, "1": {key}}}"#);
        let rig = assert_rise("", &keys, &[(time, 16.0 * share), (1.0, 16.0)]);
        assert!(!rig.clips()[0].is_live(), "{easing} was not baked");
        assert_eq!(rig.warnings().len(), usize::from(easing == "wobble"));
    }
}

#[test]
fn molang_of_time_alone_is_baked_when_the_clip_has_a_length() {
    let (wave, length) = (r#""math.sin(q.anim_time * 90) * 8""#, r#""animation_length": 3,"#);
    let baked = assert_rise(length, wave, &[(1.0 / 3.0, 4.0), (1000.0, -8.0)]);
    assert!(!baked.clips()[0].is_live() && !baked.clips()[0].is_endless());
    let endless = assert_rise("", wave, &[(1.0 / 3.0, 4.0), (1001.0, 8.0)]);
    assert!(endless.clips()[0].is_live() && endless.clips()[0].is_endless());
    let queried =
        assert_rise(length, r#""q.is_baby ? 1 : q.anim_time""#, &[(2.0, 2.0), (9.0, 3.0)]);
    assert!(queried.clips()[0].is_live());
    assert_rise(length, r#""math.floor(q.anim_time * 7)""#, &[(0.428, 2.0), (0.429, 3.0)]);
}

#[test]
fn both_ends_of_a_span_are_evaluated_at_the_current_time() {
    let keys = r#"{"0": "q.anim_time * 8", "2": "q.key_frame_lerp_time * 4"}"#;
    assert_rise("", keys, &[(1.0, 5.0)]);
}

#[test]
fn a_blend_weight_scales_the_distance_from_rest() {
    let rig =
        rig(r#"{"blend_weight": "0.25", "bones": {"arm": {"scale": 3, "rotation": [80, 0, 0]}}}"#);
    assert_eq!(pose(&rig, 0.0).scale(ARM), Vec3::splat(1.5));
    assert_turn(pose(&rig, 0.0).rotation(ARM), turn(20.0, 0.0, 0.0));
}

#[test]
fn a_bone_relative_to_the_entity_ignores_its_ancestors_turns() {
    let rig = rig(r#"{"bones": {"body": {"rotation": [0, 50, 0]}, "arm": {"rotation": [30, 0, 0]},
            "hand": {"relative_to": {"rotation": "entity"}, "rotation": [0, 0, 15]}}}"#);
    let hand = Quat::from_mat3(&pose(&rig, 0.0).model_matrix(HAND).matrix3);
    assert_turn(hand, turn(0.0, 0.0, 15.0));
}

#[test]
fn loop_modes_and_events_are_kept() {
    let rig = rig(r#"{"loop": "hold_on_last_frame", "animation_length": 1,
            "sound_effects": {"0.5": [{"effect": "a"}, {"effect": "b"}], "7": {"effect": "late"}},
            "particle_effects": {"0.25": {"locator": "tip", "effect": "smoke"}},
            "timeline": {"1.0": "/say hi"}}"#);
    let notes = rig.clips()[0].annotations();
    let events: Vec<_> = notes.events.iter().map(|e| (e.time, &*e.name, &*e.payload)).collect();
    let expected = [
        (0.25, "particle", "smoke\nlocator=tip"),
        (0.5, "sound", "a"),
        (0.5, "sound", "b"),
        (1.0, "timeline", "/say hi"),
    ];
    assert_eq!((&events[..], notes.ending), (&expected[..], Some(Ending::Hold)));
    assert!(rig.warnings()[0].contains("events outside the length"));
}

#[test]
fn a_legacy_model_inherits_and_turns_only_its_cubes() {
    let model = r#"{"format_version": "1.8.0",
        "geometry.calf:geometry.cow": {"bones": [{"name": "body", "bind_pose_rotation": [90, 0, 0]}]},
        "geometry.cow": {"bones": [{"name": "body", "cubes": [{"origin": [0, -16, 0], "size": [1, 1, 1]}]},
                                   {"name": "head", "parent": "body", "pivot": [0, 16, 0]}]}}"#;
    let rig = load_pair(model, "{}").unwrap();
    assert_eq!(rig.skeleton().joints()[1].rest_model.translation, Vec3::Y);
    assert!(rig.meshes()[0].positions.iter().any(|at| at.abs_diff_eq(Vec3::Z, 1e-6)));
}

#[test]
fn a_fault_is_named_with_its_place() {
    for (channel, part) in [
        (r#"{"0,5": 1}"#, r#""0,5" is no time in seconds"#),
        ("[1, 2]", "expected one value or three, found [1,2]"),
        (r#"[{"y": 1}, {"x": 2}, {"y": 3}]"#, "a list of rotations about single axes"),
        (
            r#"{"1": {"vector": 1, "easing": "step", "easingArgs": [1]}}"#,
            r#"key "1": a step easing"#,
        ),
    ] {
        let clip = format!(r#"{{"bones": {{"arm": {{"rotation": {channel}}}}}}}"#);
        let message = load_pair(MODEL, &clip).unwrap_err().to_string();
        let expected = format!(r#"doll.animation.json: clip "clip": bone "arm": rotation: {part}"#);
        assert!(message.starts_with(&expected), "{message}");
    }
    assert!(rig(r#"{"bones": {"wing": {"scale": 2}}}"#).warnings()[0].contains("\"wing\""));
}

#[test]
fn a_baked_rig_runs_its_molang_without_the_importer() {
    let rig =
        rig(r#"{"bones": {"arm": {"rotation": ["v.a = q.anim_time * 3; return v.a;", 0, 0]}}}"#);
    let baked = rig.bake(&BakeOptions::default());
    assert_turn(
        pose(&Rig::from_baked(baked.bytes()).unwrap(), 10.0).rotation(ARM),
        turn(30.0, 0.0, 0.0),
    );
    let more = br#"{"animations": {"other": {}}}"#;
    let files = [File::from_memory("a.anim", baked.bytes()), File::from_memory("b.json", more)];
    assert_turn(pose(&load_files(&files).unwrap(), 10.0).rotation(ARM), turn(30.0, 0.0, 0.0));
}

#[test]
fn angles_come_back_from_their_rotation() {
    use anim_core::bedrock::euler::angles::{from_rotation, to_rotation};
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..2000 {
        let shares = Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
        let angles = shares * Vec3::new(3.1, 1.5, 3.1);
        assert!(from_rotation(to_rotation(angles)).abs_diff_eq(angles, 1e-4), "{angles}");
        let at_pole = to_rotation(angles.with_y([90_f32, -90.0][round % 2].to_radians()));
        assert!(rotation::angle_between(to_rotation(from_rotation(at_pole)), at_pole) < 1e-5);
    }
}

#[test]
fn molang_that_does_not_parse_costs_only_its_own_number() {
    for typo in ["-", "math.sin(", "4(math.cos(q.anim_time))", "v.x = q.is_baby; )", "NaN"] {
        let body = format!(
            r#"{{"position": {{"0": 0, "1": ["{typo}", 16, 0]}}, "scale": [2, "{typo}", 2]}}"#
        );
        let fields = format!(r#""blend_weight": "{typo}", "anim_time_update": "{typo}""#);
        let rig = rig(&format!(r#"{{{fields}, "bones": {{"body": {body}}}}}"#));
        let pose = pose(&rig, 0.5);
        assert!(pose.translation(BODY).abs_diff_eq(Vec3::Y * 1.5, 1e-3), "{typo}");
        assert!(pose.scale(BODY).abs_diff_eq(Vec3::new(2.0, 1.0, 2.0), 1e-3), "{typo}");
        // What was read before the fault names no parameter.
        assert!(!rig.clips()[0].is_live());
        let place = format!(r#"clip "clip": bone "body": position: key "1": Molang "{typo}""#);
        assert!(rig.warnings()[0].contains(&place), "{:?}", rig.warnings());
        assert_eq!(rig.warnings().len(), 4);
    }
}
