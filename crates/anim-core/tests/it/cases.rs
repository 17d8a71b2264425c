//! Faults that other runtimes shipped, each cut down to a few joints, with values from arithmetic.

use std::sync::Arc;

use anim_core::glam::{Affine3, Mat4, Quat, Vec3};
use anim_core::source::{Interpolation, Keys, SourceClip, SourceJoint, Track};
use anim_core::{
    BonePose, Clip, ErrorKind, JointId, MatrixFormat, MatrixLayout, Simd, Skeleton, Skin,
    Transform, rotation,
};

use crate::oracle::{assert_matrix, assert_point, assert_rotation};

const ROOT: JointId = JointId(0);
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
/// In a quaternion's components, the default tolerance of 0.3 degrees.
const CLIP_SLACK: f32 = 0.0026;

fn turn(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis, degrees.to_radians())
}

fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_translation(Vec3::new(x, y, z))
}

fn rig(joints: &[(&str, Option<usize>, Transform)]) -> (Arc<Skeleton>, Vec<JointId>) {
    let joints: Vec<_> =
        joints.iter().map(|&(n, parent, t)| SourceJoint::new(n, parent, t)).collect();
    Skeleton::new("case", &joints, Vec::new()).unwrap()
}

fn one_joint() -> Arc<Skeleton> {
    rig(&[("root", None, Transform::IDENTITY)]).0
}

fn compile(skeleton: &Arc<Skeleton>, tracks: Vec<Track>) -> Clip {
    Clip::compile(skeleton, &SourceClip::new("clip", tracks)).unwrap()
}

fn sample(clip: &Clip, time: f64) -> BonePose {
    let mut pose = BonePose::rest(clip.skeleton());
    pose.sample(clip, time).unwrap();
    pose
}

fn posed(transform: Transform) -> BonePose {
    let mut pose = BonePose::rest(&one_joint());
    pose.set_joint(ROOT, transform);
    pose
}

fn turned(axis: Vec3, degrees: f32) -> BonePose {
    posed(Transform::from_rotation(turn(axis, degrees)))
}

fn mixed(poses: &[(&BonePose, f32)]) -> BonePose {
    let mut pose = BonePose::rest(poses[0].0.skeleton());
    pose.mix(poses).unwrap();
    pose
}

/// Through the lane kernel, as a crowd gets them.
fn matrices(layout: &MatrixLayout, pose: &BonePose) -> Vec<Mat4> {
    let poses = std::slice::from_ref(pose);
    let floats = crate::hierarchy::write(Simd::auto(), layout, poses, &[0], layout.floats());
    floats.chunks(16).map(Mat4::from_cols_slice).collect()
}

fn position(pose: &BonePose, joint: JointId) -> Vec3 {
    let layout = MatrixLayout::model(pose.skeleton(), MatrixFormat::Columns4x4);
    matrices(&layout, pose)[joint.index()].w_axis.truncate()
}

#[test]
fn case_01_keys_in_opposite_hemispheres_take_the_short_way() {
    let spin = |from: Quat, to: Quat| {
        compile(&one_joint(), vec![Track::Rotation(ROOT, Keys::linear([(0.0, from), (1.0, to)]))])
    };
    let clip = spin(turn(Vec3::Z, 270.0), Quat::IDENTITY);
    assert_rotation(sample(&clip, 0.5).rotation(ROOT), turn(Vec3::Z, -45.0), 1e-4);
    let q = turn(Vec3::X, 50.0);
    for time in [0.0, 0.3, 0.5, 1.0] {
        assert_rotation(sample(&spin(q, -q), time).rotation(ROOT), q, 1e-4);
    }
}

#[test]
fn case_02_poses_near_a_half_turn_blend_through_it() {
    let middle = |a: f32, b: f32| {
        let (a, b, mut blended) = (turned(Vec3::Y, a), turned(Vec3::Y, b), turned(Vec3::X, 1.0));
        blended.blend(&a, &b, 0.5, None).unwrap();
        assert_rotation(
            mixed(&[(&a, 0.5), (&b, 0.5)]).rotation(ROOT),
            blended.rotation(ROOT),
            1e-6,
        );
        blended.rotation(ROOT)
    };
    assert_rotation(middle(170.0, -170.0), turn(Vec3::Y, 180.0), 1e-6);
    // The price: the result jumps where the inputs pass half a turn apart.
    assert_rotation(middle(0.0, 179.0), turn(Vec3::Y, 89.5), 1e-6);
    assert_rotation(middle(0.0, 181.0), turn(Vec3::Y, -89.5), 1e-6);
}

#[test]
fn case_03_cubic_rotations_are_unit_and_tangents_scale_with_the_interval() {
    let (zero, end) = (Quat::from_array([0.0; 4]), turn(Vec3::Z, 90.0));
    let middle = |seconds: f32, leaving: Quat| {
        let values = vec![zero, Quat::IDENTITY, leaving, zero, end, zero];
        let keys = Keys { times: vec![0.0, seconds], values, interpolation: Interpolation::Cubic };
        let clip = compile(&one_joint(), vec![Track::Rotation(ROOT, keys)]);
        sample(&clip, f64::from(seconds) / 2.0).rotation(ROOT)
    };
    assert_rotation(middle(1.0, zero), turn(Vec3::Z, 45.0), 1e-4);
    // At the middle the out-tangent counts 1/8 of the interval.
    let tangent = Quat::from_xyzw(1.0, 0.0, 0.0, 0.0);
    let expected = ((Quat::IDENTITY + end) * 0.5 + tangent * 0.25).normalize();
    assert_rotation(middle(2.0, tangent), expected, CLIP_SLACK);
}

#[test]
fn case_04_an_additive_applies_in_the_joints_own_frame() {
    let layer = posed(Transform::from_rotation(turn(Vec3::X, 90.0) * turn(Vec3::Y, 90.0)));
    let mut out = posed(Transform::IDENTITY);
    out.add(&turned(Vec3::Z, 90.0), &layer, Some(&turned(Vec3::X, 90.0)), 1.0, None).unwrap();
    assert_point(out.rotation(ROOT) * Vec3::X, Vec3::NEG_Z, 1e-6);
}

#[test]
fn case_05_a_mix_does_not_depend_on_the_order_of_its_inputs() {
    let weights = [0.4, 0.5, 0.1];
    let poses = [(0.0, Vec3::X), (10.0, Vec3::Y), (20.0, Vec3::Z)]
        .map(|(x, axis)| posed(Transform { rotation: turn(axis, 60.0), ..at(x, 0.0, 0.0) }));
    let expected = Quat::from_xyzw(0.2, 0.25, 0.05, 0.75_f32.sqrt()).normalize();
    for order in ORDERS {
        let pose = mixed(&order.map(|index| (&poses[index], weights[index])));
        assert_point(pose.translation(ROOT), Vec3::X * 7.0, 1e-5);
        assert_rotation(pose.rotation(ROOT), expected, 1e-6);
        // Near a triangle's edge the third input fades out.
        let edge = mixed(&[(&poses[0], 0.4), (&poses[1], 0.6)]);
        let near = mixed(&order.map(|index| (&poses[index], [0.4, 0.6, 1e-6][index])));
        assert_rotation(near.rotation(ROOT), edge.rotation(ROOT), 1e-5);
    }
}

#[test]
fn case_07_a_missing_channel_takes_the_rest_pose_whatever_played_before() {
    let skeleton = rig(&[("root", None, at(0.0, 1.0, 0.0))]).0;
    let without = compile(&skeleton, vec![]);
    let with = compile(&skeleton, vec![Track::Translation(ROOT, Keys::constant(Vec3::Y * 3.0))]);
    let mut pose = sample(&with, 0.0);
    pose.sample(&without, 0.0).unwrap();
    assert_eq!(pose.translation(ROOT), Vec3::Y);
    assert_eq!(mixed(&[(&pose, 0.5), (&sample(&with, 0.0), 0.5)]).translation(ROOT), Vec3::Y * 2.0);
    assert!(with.channels(ROOT).translation() && !without.channels(ROOT).translation());
}

#[test]
fn case_08_a_loop_turns_evenly_across_its_seam() {
    let source = |count: usize| {
        let key = |k: usize| (k as f32 / 30.0, k as f32);
        let spin = (0..count).map(key).map(|(t, k)| (t, turn(Vec3::Y, 12.0 * (k % 30.0))));
        let walk = (0..count).map(key).map(|(t, k)| (t, Vec3::X * k / 30.0));
        let tracks = vec![
            Track::Rotation(ROOT, Keys::linear(spin)),
            Track::Translation(ROOT, Keys::linear(walk)),
        ];
        SourceClip::new("spin", tracks)
    };
    let mut wrapped = source(30);
    wrapped.close_loop(1.0 / 30.0, Some(ROOT)).unwrap();
    for source in [source(31), wrapped] {
        let clip = Clip::compile(&one_joint(), &source).unwrap();
        assert!((clip.duration() - 1.0).abs() < 1e-6);
        let joint = |step: u32| clip.sample_joint(ROOT, f64::from(step % 120) / 120.0);
        for step in 0..120 {
            let angle = rotation::angle_between(joint(step).rotation, joint(step + 1).rotation);
            assert!((angle.to_degrees() - 3.0).abs() < 0.02, "step {step} turns {angle}");
            assert_point(joint(step).translation, Vec3::X * step as f32 / 120.0, 1e-4);
        }
    }
}

#[test]
fn case_09_a_late_first_key_holds_from_zero_unless_trimmed() {
    let keys = Keys::linear([(1.5, Vec3::X), (2.5, Vec3::X * 2.0)]);
    let mut source = SourceClip::new("late", vec![Track::Translation(ROOT, keys)]);
    let clip = Clip::compile(&one_joint(), &source).unwrap();
    assert_eq!(clip.duration(), 2.5);
    for (time, x) in [(0.0, 1.0), (1.5, 1.0), (2.0, 1.5)] {
        assert_point(sample(&clip, time).translation(ROOT), Vec3::X * x, 1e-4);
    }
    source.trim(source.first_key_time(), source.duration).unwrap();
    let clip = Clip::compile(&one_joint(), &source).unwrap();
    assert_eq!(clip.duration(), 1.0);
    assert_point(sample(&clip, 0.5).translation(ROOT), Vec3::X * 1.5, 1e-4);
}

#[test]
fn case_10_a_clip_of_one_key_holds_its_pose() {
    let clip = compile(&one_joint(), vec![Track::Translation(ROOT, Keys::constant(Vec3::X))]);
    assert_eq!(clip.duration(), 0.0);
    for time in [-1.0, 0.0, 1.0 / 60.0, 1e300] {
        assert_eq!(sample(&clip, time).translation(ROOT), Vec3::X);
    }
}

#[test]
fn case_20_joints_bind_by_index_and_a_shared_name_is_ambiguous() {
    let rest = Transform::IDENTITY;
    let (skeleton, ids) = rig(&[
        ("root", None, rest),
        ("hand", Some(0), rest),
        ("hand", Some(0), rest),
        ("", Some(0), rest),
    ]);
    let clip = compile(&skeleton, vec![Track::Translation(ids[2], Keys::constant(Vec3::X))]);
    let positions: Vec<_> = ids.iter().map(|&id| position(&sample(&clip, 0.0), id)).collect();
    assert_eq!(positions, [Vec3::ZERO, Vec3::ZERO, Vec3::X, Vec3::ZERO]);
    assert_eq!(skeleton.find_joint("hand").unwrap_err().kind(), ErrorKind::Ambiguous);
    assert_eq!(
        ["root", "#2", ""].map(|name| skeleton.find_joint(name).unwrap()),
        [ids[0], ids[2], ids[3]]
    );
}

#[test]
fn case_21_children_listed_before_parents_keep_the_skins_order() {
    let up = at(0.0, 1.0, 0.0);
    let (skeleton, ids) = rig(&[("tip", Some(2), up), ("root", None, up), ("mid", Some(1), up)]);
    let (pose, format) = (BonePose::rest(&skeleton), MatrixFormat::Columns4x4);
    let models = matrices(&MatrixLayout::joints(&skeleton, &ids, format).unwrap(), &pose);
    assert_eq!(models.iter().map(|model| model.w_axis.y).collect::<Vec<_>>(), [3.0, 1.0, 2.0]);
    let binds = [3.0, 1.0, 2.0].map(|y| Affine3::from_translation(Vec3::NEG_Y * y));
    let layout = MatrixLayout::skinning(&skeleton, &Skin::new("skin", ids, binds.into()), format);
    assert_eq!(matrices(&layout.unwrap(), &pose), [Mat4::IDENTITY; 3]);
}

#[test]
fn case_22_a_plain_node_between_joints_carries_them() {
    let (skeleton, ids) = rig(&[
        ("scene", None, Transform::IDENTITY),
        ("a", Some(0), Transform::IDENTITY),
        ("plain", Some(1), at(0.0, 2.0, 0.0)),
        ("b", Some(2), at(0.0, 1.0, 0.0)),
        ("second root", Some(0), at(1.0, 0.0, 0.0)),
    ]);
    let rest = BonePose::rest(&skeleton);
    assert_eq!([position(&rest, ids[3]), position(&rest, ids[4])], [Vec3::Y * 3.0, Vec3::X]);
    for matrix in Skin::at_rest("skin", &skeleton).matrices(&rest.to_character()) {
        assert_matrix(matrix, Mat4::IDENTITY, 1e-6);
    }
    let clip = compile(&skeleton, vec![Track::Translation(ids[2], Keys::constant(Vec3::Z))]);
    assert_eq!(position(&sample(&clip, 0.0), ids[3]), Vec3::Y + Vec3::Z);
}

#[test]
fn case_23_non_uniform_and_negative_scale_compose_as_matrices() {
    let scaled = |scale: Vec3| Transform { scale, ..Transform::IDENTITY };
    let (skeleton, ids) = rig(&[
        ("parent", None, scaled(Vec3::new(2.0, 1.0, 1.0))),
        ("child", Some(0), Transform::from_rotation(turn(Vec3::Z, 90.0))),
        ("tip", Some(1), at(1.0, 0.0, 0.0)),
        ("mirror", None, scaled(Vec3::NEG_ONE)),
        ("mirrored", Some(3), at(1.0, 0.0, 0.0)),
    ]);
    let pose = BonePose::rest(&skeleton);
    assert_point(position(&pose, ids[2]), Vec3::Y, 1e-6);
    assert_point(position(&pose, ids[4]), Vec3::NEG_X, 1e-6);
}

#[test]
fn case_25_error_amplified_down_the_hierarchy_meets_the_tolerance_or_is_reported() {
    let root = Transform { scale: Vec3::splat(8000.0), ..Transform::IDENTITY };
    let (skeleton, ids) = rig(&[("root", None, root), ("child", Some(0), at(20_000.0, 0.0, 0.0))]);
    let keys = Keys::linear([(0.0, turn(Vec3::Z, 179.5)), (1.0, turn(Vec3::Z, 180.5))]);
    let mut source = SourceClip::new("sway", vec![Track::Rotation(ROOT, keys)]);
    // The default, then less than one 16-bit step moves the child.
    for limit in [None, Some(500.0)] {
        source.max_distance_error = limit;
        let clip = Clip::compile(&skeleton, &source).unwrap();
        for step in 0..=50 {
            let time = f64::from(step) / 50.0;
            let angle = (179.5 + time).to_radians();
            let expected = Vec3::new(libm::cos(angle) as f32, libm::sin(angle) as f32, 0.0) * 1.6e8;
            let error = position(&sample(&clip, time), ids[1]).distance(expected);
            assert!(error <= limit.unwrap_or(1.6e8 / 2000.0), "{error} at {time} s");
        }
    }
    // Finer than a float can tell at that distance.
    source.max_distance_error = Some(0.001);
    let clip = Clip::compile(&skeleton, &source).unwrap();
    assert!(!clip.error().is_within(clip.tolerance()));
}
