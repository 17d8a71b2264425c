//! Stride, orientation and motion warping.

use std::sync::LazyLock;

use anim_core::glam::{DQuat, DVec3, Quat, Vec3, Vec3Swizzles};
use anim_core::matching::planted_velocity;
use anim_core::{BonePose, Rig, Transform, rotation};
use anim_ik::{Displacement, MotionWarp, OrientationWarp, StrideWarp};
use anim_testkit::asset;

static MANNEQUIN: LazyLock<Rig> = LazyLock::new(anim_import::mannequin);

/// The furthest that the ball of a foot strays in one stance, when an in-place clip is warped and
/// carried along at `scale` times its velocity, turned by `angle`. Stance is where the plain clip
/// has that joint within 3 mm of its usual height on the ground, and slower over it than a tenth of
/// the body: a clip may drag its toes as they leave, warped or not.
fn slide(rig: &Rig, name: &str, scale: f32, angle: f32, is_warped: bool) -> f32 {
    let (body, clip) = (rig.humanoid().unwrap(), rig.clip(rig.find_clip(name).unwrap()).unwrap());
    let stride = StrideWarp::new(rig.skeleton(), &body.legs).unwrap();
    let orientation = OrientationWarp::new(rig.skeleton(), &body).unwrap();
    let velocity = planted_velocity(clip, &body.legs).extend(0.0).xzy();
    let mut pose = BonePose::rest(rig.skeleton());
    let mut worst = 0.0_f32;
    for toes in body.legs.map(|leg| leg.toes.unwrap()) {
        let at = |frame: usize| {
            let time = clip.duration() * frame as f64 / 100.0;
            let mut plain = |time: f64| {
                pose.sample(clip, time.rem_euclid(clip.duration())).unwrap();
                pose.model_matrix(toes).translation
            };
            let step = clip.duration() / 100.0;
            let (before, now) = (plain(time - step), plain(time));
            let skid = ((now - before) / step as f32 + velocity).xz().length();
            let ground = (now.y, skid < 0.1 * velocity.length());
            if is_warped {
                stride.apply(&mut pose, velocity, scale).unwrap();
                orientation.apply(&mut pose, angle, 1.0).unwrap();
            }
            let travel = Quat::from_rotation_y(angle) * velocity * scale * time as f32;
            (ground, pose.model_matrix(toes).translation + travel)
        };
        let track: Vec<((f32, bool), Vec3)> = (0..200).map(at).collect();
        let mut heights: Vec<f32> = track.iter().map(|((height, _), _)| *height).collect();
        heights.sort_by(f32::total_cmp);
        let is_down = |&((height, is_still), _): &((f32, bool), Vec3)| {
            is_still && (height - heights[20]).abs() < 0.003
        };
        assert!(track.iter().filter(|sample| is_down(sample)).count() >= 6);
        for stance in track.split(|sample| !is_down(sample)) {
            worst = stance.iter().map(|(_, at)| at.distance(stance[0].1)).fold(worst, f32::max);
        }
    }
    worst
}

fn check_slide(rig: &Rig, name: &str) {
    for scale in [0.7, 0.85, 1.0, 1.15, 1.3] {
        let [plain, warped] =
            [false, true].map(|is_warped| slide(rig, name, scale, 0.0, is_warped));
        println!(
            "{name} at {scale}x: slides {:.2} cm, or {:.2} cm unwarped",
            warped * 100.0,
            plain * 100.0
        );
        assert!(warped < 0.01 && (scale == 1.0 || plain > 0.02));
    }
}

#[test]
fn planted_feet_stay_put_at_other_speeds() {
    for name in ["walk", "jog"] {
        check_slide(&MANNEQUIN, name);
    }
}

#[test]
fn planted_feet_of_authored_clips_stay_put_at_other_speeds() {
    let Some(path) = asset("humanoid/quaternius-ual/AnimationLibrary_Godot_Standard.gltf") else {
        return;
    };
    let rig = anim_import::load(&[path]).unwrap();
    for name in ["Walk_Loop", "Walk_Formal_Loop", "Jog_Fwd_Loop"] {
        check_slide(&rig, name);
    }
}

#[test]
fn planted_feet_stay_put_in_other_directions() {
    for angle in [-1.2, 0.5] {
        assert!(slide(&MANNEQUIN, "walk", 1.2, angle, true) < 0.01);
        assert!(slide(&MANNEQUIN, "walk", 1.0, angle, false) > 0.1);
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
