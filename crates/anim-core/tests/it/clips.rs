//! Compiled clips against their keys.

use anim_core::glam::{Quat, Vec3};
use anim_core::source::{Interpolation, Keys, SourceClip, Track};
use anim_core::{BonePose, Clip, ErrorKind, JointId};

use crate::oracle::{self, Plain, assert_floats, assert_point};
use crate::random::{Random, for_skeletons};

const ALL: [Interpolation; 3] = [Interpolation::Linear, Interpolation::Step, Interpolation::Cubic];

#[test]
fn a_compiled_clip_stays_within_its_tolerance_between_frames_too() {
    for_skeletons(4, |random| {
        let (source, skeleton) = (random.clip(&ALL), random.skeleton.clone());
        let clip = Clip::compile(&skeleton, &source).unwrap();
        let tolerance = clip.tolerance();
        assert!(clip.error().is_within(tolerance));
        assert!((tolerance.angle - 0.3_f32.to_radians()).abs() < 1e-7);
        assert!(
            skeleton.size() == 0.0 || (tolerance.distance * 2000.0 - skeleton.size()).abs() < 1e-4
        );
        let (mut exact, mut found) = (random.pose(), random.pose());
        for _ in 0..100 {
            let time = (random.rng.f64() * 1.2 - 0.1) * source.duration;
            source.sample(time, &mut exact);
            found.sample(&clip, time).unwrap();
            assert_floats(found.morphs(), exact.morphs(), 2e-3);
            let [exact, found] =
                [&exact, &found].map(|p| oracle::model_matrices(&skeleton, &Plain::of(p)));
            for (exact, found) in exact.iter().zip(found) {
                assert!(exact.w_axis.distance(found.w_axis) <= tolerance.distance);
                for axis in 0..3 {
                    let (exact, found) = (exact.col(axis), found.col(axis));
                    assert!(exact.normalize().distance(found.normalize()) <= tolerance.angle);
                }
            }
        }
    });
}

#[test]
fn single_joint_sampling_equals_full_pose_sampling() {
    for_skeletons(3, |random| {
        let mut source = random.clip(&ALL);
        // A tight tolerance keeps some tracks in floats.
        source.max_angle_error = random.rng.bool().then_some(1e-4);
        let (clip, mut pose) = (Clip::compile(&random.skeleton, &source).unwrap(), random.pose());
        let between = (0..20).map(|_| random.rng.f64() * 1.4 - 0.1);
        for time in clip.frame_times().take(20).chain(between) {
            pose.sample(&clip, time).unwrap();
            let joints =
                random.skeleton.joint_ids().map(|id| clip.sample_joint(id, time)).collect();
            assert!(
                Plain { joints, morphs: pose.morphs().to_vec() }.bits() == Plain::of(&pose).bits()
            );
        }
    });
}

fn slide(keys: Keys<Vec3>) -> Clip {
    let source = SourceClip::new("slide", vec![Track::Translation(JointId(0), keys)]);
    Clip::compile(&Random::new(0, 3).skeleton, &source).unwrap()
}

#[test]
fn a_step_key_takes_effect_at_its_very_time() {
    let keys = Keys::linear([(0.0, Vec3::ZERO), (0.1, Vec3::X), (0.7, Vec3::Y)]);
    let clip = slide(Keys { interpolation: Interpolation::Step, ..keys });
    for (time, value) in [(0.0999, Vec3::ZERO), (0.1, Vec3::X), (0.6999, Vec3::X), (0.7, Vec3::Y)] {
        assert_point(clip.sample_joint(JointId(0), time).translation, value, 1e-4);
    }
}

#[test]
fn the_last_key_survives_at_any_rate() {
    for (rate, count) in [(24.0, 25), (29.97, 101), (30.0, 2), (120.0, 1000)] {
        let key = |k: usize| (k as f32 / rate, if k + 1 == count { Vec3::X } else { Vec3::ZERO });
        let clip = slide(Keys::linear((0..count).map(key)));
        assert_eq!(clip.frame_times().len(), count);
        assert_point(clip.sample_joint(JointId(0), clip.duration()).translation, Vec3::X, 1e-4);
    }
}

#[test]
fn broken_keys_are_refused_with_the_clip_and_the_joint() {
    let (skeleton, joint) = (Random::new(0, 1).skeleton, JointId(0));
    for track in [
        Track::Translation(joint, Keys::linear([])),
        Track::Translation(joint, Keys::constant(Vec3::NAN)),
        Track::Scale(joint, Keys::linear([(1.0, Vec3::X), (0.5, Vec3::X)])),
        Track::Scale(
            joint,
            Keys { interpolation: Interpolation::Cubic, ..Keys::constant(Vec3::X) },
        ),
        Track::Rotation(joint, Keys::constant(Quat::from_array([0.0; 4]))),
    ] {
        let error = Clip::compile(&skeleton, &SourceClip::new("bad", vec![track])).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadData);
        assert!(error.message().contains("\"bad\"") && error.message().contains("\"joint 0\""));
    }
}

#[test]
fn a_clip_is_refused_by_another_skeleton_and_at_no_time() {
    let clip = slide(Keys::constant(Vec3::X));
    assert!(Random::new(1, 3).pose().sample(&clip, 0.0).is_err());
    assert!(BonePose::rest(clip.skeleton()).sample(&clip, f64::NAN).is_err());
}
