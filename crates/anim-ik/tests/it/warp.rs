//! Stride, orientation and motion warping.

use std::sync::LazyLock;

use anim_core::glam::{DQuat, DVec3, Quat, Vec3, Vec3Swizzles};
use anim_core::matching::planted_velocity;
use anim_core::{BonePose, Rig, Transform, rotation};
use anim_ik::{Displacement, MotionWarp, OrientationWarp, StrideWarp};
use anim_testkit::asset;

static MANNEQUIN: LazyLock<Rig> = LazyLock::new(anim_import::mannequin);

/// The furthest that the ball of a foot strays in one stance, when an in-place clip is warped and
/// carried along at `scale` times its velocity, turned by `angle`: in all, and beyond what the clip
/// itself strays, in proportion. Stance is where the plain clip has that joint within 3 mm of its
/// usual height on the ground.
fn slide(rig: &Rig, name: &str, scale: f32, angle: f32, is_warped: bool) -> [f32; 2] {
    let (body, clip) = (rig.humanoid().unwrap(), rig.clip(rig.find_clip(name).unwrap()).unwrap());
    let stride = StrideWarp::new(rig.skeleton(), &body.legs).unwrap();
    let orientation = OrientationWarp::new(rig.skeleton(), &body).unwrap();
    let velocity = planted_velocity(clip, &body.legs).extend(0.0).xzy();
    let (mut pose, turn) = (BonePose::rest(rig.skeleton()), Quat::from_rotation_y(angle));
    let mut worst = [0.0_f32; 2];
    for toes in body.legs.map(|leg| leg.toes.unwrap()) {
        let at = |frame: usize| {
            let time = clip.duration() * frame as f64 / 100.0;
            pose.sample(clip, time % clip.duration()).unwrap();
            let own = pose.model_matrix(toes).translation + velocity * time as f32;
            if is_warped {
                stride.apply(&mut pose, velocity, scale).unwrap();
                orientation.apply(&mut pose, angle, 1.0).unwrap();
            }
            let at = pose.model_matrix(toes).translation + turn * velocity * scale * time as f32;
            (own.y, [at, at - turn * (own * Vec3::new(1.0, 1.0, scale))])
        };
        let track: Vec<(f32, [Vec3; 2])> = (0..200).map(at).collect();
        let mut heights: Vec<f32> = track.iter().map(|(height, _)| *height).collect();
        heights.sort_by(f32::total_cmp);
        let is_down = |(height, _): &(f32, [Vec3; 2])| (height - heights[20]).abs() < 0.003;
        assert!(track.iter().filter(|sample| is_down(sample)).count() >= 10);
        for stance in track.split(|sample| !is_down(sample)) {
            for (kind, worst) in worst.iter_mut().enumerate() {
                let strays = stance.iter().map(|(_, at)| at[kind].distance(stance[0].1[kind]));
                *worst = strays.fold(*worst, f32::max);
            }
        }
    }
    worst
}

/// Gives the most that it slides in all.
fn check_slide(rig: &Rig, name: &str) -> f32 {
    let check = |scale: f32| {
        let [[plain, _], [warped, added]] = [false, true]
            .map(|is_warped| slide(rig, name, scale, 0.0, is_warped).map(|metres| metres * 100.0));
        println!(
            "{name} at {scale}x: {warped:.2} cm, of which {added:.2} added; {plain:.2} unwarped"
        );
        assert!(added < 1.0 && (scale == 1.0 || plain > 2.0));
        warped / 100.0
    };
    [0.7, 0.85, 1.0, 1.15, 1.3].map(check).into_iter().fold(0.0, f32::max)
}

#[test]
fn planted_feet_stay_put_at_other_speeds() {
    for name in ["walk", "jog"] {
        assert!(check_slide(&MANNEQUIN, name) < 0.01);
    }
}

/// These slide by themselves: in `Walk_Loop` one foot goes back at 1.05 m/s and the other at 1.13.
#[anim_testkit::corpus_test]
fn warping_adds_no_slide_to_that_of_authored_clips() {
    let Some(path) = asset("humanoid/quaternius-ual/AnimationLibrary_Godot_Standard.gltf") else {
        return;
    };
    let rig = anim_import::load(&[path]).unwrap();
    // The feet of its jog stay at no height for long enough to measure.
    for name in ["Walk_Loop", "Walk_Formal_Loop"] {
        check_slide(&rig, name);
    }
}

#[test]
fn planted_feet_stay_put_in_other_directions() {
    for angle in [-1.2, 0.5] {
        assert!(slide(&MANNEQUIN, "walk", 1.2, angle, true)[0] < 0.01);
        assert!(slide(&MANNEQUIN, "walk", 1.0, angle, false)[0] > 0.1);
    }
}

#[test]
fn the_chest_keeps_its_facing_while_the_hips_turn() {
    let (skeleton, body) = (MANNEQUIN.skeleton(), MANNEQUIN.humanoid().unwrap());
    let warp = OrientationWarp::new(skeleton, &body).unwrap();
    for counter in [0.0, 0.5, 1.0] {
        let mut pose = BonePose::rest(skeleton);
        warp.apply(&mut pose, 0.8, counter).unwrap();
        let yaw = |joint| rotation::yaw(Transform::from_matrix(&pose.model_matrix(joint)).rotation);
        assert!((yaw(body.hips) - 0.8).abs() < 1e-5);
        assert!((yaw(body.head) - 0.8 * (1.0 - counter)).abs() < 1e-5);
    }
}

#[test]
fn a_bad_warp_is_refused_and_changes_nothing() {
    let (skeleton, body) = (MANNEQUIN.skeleton(), MANNEQUIN.humanoid().unwrap());
    let mut pose = BonePose::rest(skeleton);
    assert!(StrideWarp::new(skeleton, &[]).is_err());
    assert!(
        StrideWarp::new(skeleton, &body.legs).unwrap().apply(&mut pose, Vec3::Z, f32::NAN).is_err()
    );
    assert!(
        OrientationWarp::new(skeleton, &body)
            .unwrap()
            .apply(&mut pose, f32::INFINITY, 1.0)
            .is_err()
    );
    assert!(skeleton.joint_ids().all(|joint| pose.joint(joint) == skeleton.joint(joint).rest));
}

#[test]
fn warped_motion_ends_on_its_target_whatever_the_path_and_the_steps() {
    let mut random = fastrand::Rng::with_seed(2);
    let between = |from: Displacement, to: Displacement| Displacement {
        translation: DQuat::from_rotation_y(-from.yaw) * (to.translation - from.translation),
        yaw: to.yaw - from.yaw,
    };
    for case in 0..100 {
        let mut number = |size: f64| (random.f64() * 2.0 - 1.0) * size;
        // Every fourth clip stands still.
        let (speed, curl) = (number(5.0) * f64::from(case % 4), number(2.0));
        let clip = |t: f64| Displacement {
            translation: DVec3::new(curl * t * t, 0.0, t) * speed,
            yaw: curl * t,
        };
        let target = Displacement {
            translation: DVec3::new(number(6.0), number(1.0), number(6.0)),
            yaw: number(3.0),
        };
        let (mut at, mut time) = (Displacement::default(), 0.0);
        while time < 1.0 {
            let next = (time + 0.001 + random.f64() * 0.1).min(1.0);
            let (step, remaining) =
                (between(clip(time), clip(next)), between(clip(time), clip(1.0)));
            let warp =
                MotionWarp { step, remaining, seconds: next - time, seconds_left: 1.0 - time };
            let wanted = between(at, target);
            at.translation +=
                DQuat::from_rotation_y(at.yaw) * warp.translation_to(wanted.translation);
            at.yaw += warp.yaw_to(wanted.yaw);
            time = next;
        }
        assert!(at.translation.distance(target.translation) < 1e-9);
        assert!(libm::remainder(at.yaw - target.yaw, std::f64::consts::TAU).abs() < 1e-9);
    }
}
