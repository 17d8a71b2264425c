use anim_core::glam::{Affine3, Quat, Vec3};
use anim_core::{BonePose, JointId, Simd};
use anim_ik::{FootConfig, FootPlacement, Ground, GroundHit, GroundRay, LegConfig, Walker};
use fastrand::Rng;

use crate::rigs::{assert_near, vector};
use crate::stage::*;

fn idle(ground: Profile) -> Stage {
    Stage::new(&MANNEQUIN, "idle", ground)
}

fn joint(name: &str) -> JointId {
    MANNEQUIN.skeleton().find_joint(name).unwrap()
}

/// How far a joint is above its animated place.
fn rise(stage: &Stage, name: &str) -> f32 {
    let height = |pose: &BonePose| pose.model_matrix(joint(name)).translation.y;
    height(&stage.pose) - height(&stage.animated)
}

fn worst_difference(a: &BonePose, b: &BonePose) -> f32 {
    let (a, b) = (a.to_character(), b.to_character());
    let numbers = |m: &Affine3| m.to_cols_array();
    let pairs = a.matrices().iter().flat_map(numbers).zip(b.matrices().iter().flat_map(numbers));
    pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[test]
fn flat_ground_leaves_standing_and_walking_on_the_spot_as_animated() {
    for clip in ["idle", "walk", "sprint"] {
        let mut stage = Stage::new(&MANNEQUIN, clip, slope(0.0));
        for _ in 0..90 {
            stage.run(1);
            assert!(worst_difference(&stage.pose, &stage.animated) < 2e-3, "{clip}");
        }
    }
}

#[test]
fn ankles_keep_their_height_on_scaled_and_mirrored_rigs_from_the_first_frame() {
    let source = anim_import::mannequin_source();
    for scale in [
        Vec3::ONE,
        Vec3::splat(0.01),
        Vec3::splat(100.0),
        Vec3::new(-1.0, 1.0, 1.0),
        Vec3::new(1.2, 0.9, -1.0),
    ] {
        let (rig, size) = (scaled(&source, "idle", scale), scale.y);
        for turn in 0..5 {
            let mut stage =
                Stage { yaw: turn as f32 * 0.8, ..Stage::new(&rig, "idle", slope(25.0)) };
            assert!(stage.run(1).worst_ankle_error() < 0.01 * size, "{scale}");
            assert!(stage.run(30).worst_ankle_error() < 0.01 * size, "{scale}");
        }
        let mut stage = Stage::new(&rig, "idle", step(0.0, -0.2 * size));
        assert!(stage.run(30).worst_ankle_error() < 1e-3 * size, "{scale}");
    }
}

#[test]
fn pelvis_sinks_for_the_low_foot_and_never_rises_for_the_high_one() {
    let sunk = rise(idle(step(0.0, -0.2)).run(5), "hips");
    assert!((-0.2001..-0.17).contains(&sunk), "{sunk}");
    assert_eq!(rise(idle(step(0.0, 0.2)).run(5), "hips"), 0.0);
}

#[test]
fn foot_tilts_to_the_normal_up_to_its_limit_and_toes_take_the_rest() {
    for (degrees, tilt) in [(20.0, 20.0), (45.0, 30.0)] {
        let mut stage = Stage { yaw: std::f32::consts::FRAC_PI_2, ..idle(slope(degrees)) };
        stage.run(20);
        let turned = |name: &str| {
            let turn = stage.pose.model_matrix(joint(name))
                * stage.animated.model_matrix(joint(name)).inverse();
            turn.matrix3.y_axis.angle_between(Vec3::Y).to_degrees()
        };
        assert!((turned("foot.L") - tilt).abs() < 0.1, "{}", turned("foot.L"));
        assert!((turned("toe.L") - degrees).abs() < 3.0, "{}", turned("toe.L"));
        assert!(
            stage.height_error(joint("toe.L")) > -1e-3,
            "{degrees} {}",
            stage.height_error(joint("toe.L"))
        );
    }
}

#[test]
fn leg_lets_go_past_the_highest_step_and_the_deepest_drop() {
    for height in [0.6, -0.6, 5.0, -5.0] {
        assert!(rise(idle(step(0.0, height)).run(60), "foot.L").abs() < 1e-4);
    }
}

#[test]
fn lost_hit_fades_out_over_the_engage_time() {
    let mut stage = idle(step(0.0, 0.2));
    stage.run(5).ground = step(0.0, -9.0);
    // One more update passes before both of the leg's rays have missed.
    assert!((rise(stage.run(16), "foot.L") - 0.1).abs() < 1e-3);
    assert!(rise(stage.run(16), "foot.L").abs() < 1e-4);
}

#[test]
fn weight_ramps_over_the_transition_and_no_rays_are_cast_at_zero() {
    let mut stage = Stage { weight: 0.0, transition_time: 0.5, ..idle(step(0.0, 0.2)) };
    assert_eq!(stage.run(10).rays, 0);
    stage.weight = 1.0;
    assert!((rise(stage.run(15), "foot.L") - 0.1).abs() < 1e-3);
    assert_eq!(stage.run(15).rays, 2 * 30);
    stage.weight = 0.0;
    let rays = stage.run(31).rays;
    assert_eq!(stage.run(30).rays, rays);
    assert_eq!(worst_difference(&stage.pose, &stage.animated), 0.0);
}

#[test]
fn turning_at_a_ledge_never_moves_a_foot_faster_than_the_limit() {
    let mut fastest = 0.0_f32;
    for (depth, is_late) in [(0.3, false), (0.3, true), (0.6, false), (9.0, false)] {
        let mut stage = Stage { is_late, ..idle(step(0.0, -depth)) };
        stage.run(30);
        for frame in 0..400 {
            let before = ["foot.L", "foot.R"].map(|name| rise(&stage, name));
            stage.yaw += 2.0 * DT;
            stage.weight = f32::from(frame < 370);
            stage.run(1);
            for (name, before) in ["foot.L", "foot.R"].into_iter().zip(before) {
                fastest = fastest.max((rise(&stage, name) - before).abs() / DT);
            }
        }
    }
    println!("fastest foot at a ledge: {fastest:.4} m/s");
    assert!((1.4..1.501).contains(&fastest), "{fastest}");
}

#[test]
fn pose_on_a_moving_platform_equals_the_pose_at_rest() {
    let mut worst = 0.0_f32;
    for velocity in [Vec3::Y * 3.0, Vec3::Y * -2.0, Vec3::new(0.2, 1.0, 2.0)] {
        for (is_late, tells_velocity) in
            [(false, true), (true, true), (false, false), (true, false)]
        {
            let mut still = Stage { is_late, ..idle(step(0.0, -0.15)) };
            let tells_velocity = tells_velocity || velocity.x != 0.0;
            let mut moving = Stage { velocity, is_late, tells_velocity, ..idle(step(0.0, -0.15)) };
            for _ in 0..60 {
                worst = worst.max(worst_difference(&still.run(1).pose, &moving.run(1).pose));
            }
        }
    }
    println!("worst difference in a matrix on a platform: {worst:e}");
    assert!(worst < 1e-4, "{worst}");
}

#[test]
fn planted_feet_hold_on_slopes_stairs_and_moving_bases() {
    let grounds: [fn() -> Profile; 4] =
        [|| slope(20.0), || slope(-20.0), || stairs(0.5, 0.3, 0.15), || stairs(0.5, 0.3, -0.15)];
    for (index, ground) in grounds.into_iter().enumerate() {
        for (is_late, velocity) in
            [(false, Vec3::ZERO), (true, Vec3::ZERO), (false, Vec3::new(2.0, 1.0, -1.0))]
        {
            let stage = Stage {
                is_late,
                velocity,
                ..Stage::new(&MANNEQUIN, "walk_travel", ground()).walking()
            };
            let found = faults(&MANNEQUIN, "walk_travel", stage, 400);
            println!("ground {index}, late {is_late}, base {velocity}: {found:?}");
            assert!(found.plants > 20 && found.slide < 0.01 && found.sink < 0.01);
        }
    }
}

#[test]
fn neither_hips_nor_feet_jump_with_the_character_at_a_stair() {
    for (rise, is_late) in [(0.15, false), (-0.15, false), (-0.15, true)] {
        let mut stage = Stage {
            is_late,
            ..Stage::new(&MANNEQUIN, "walk_travel", stairs(0.6, 0.3, rise)).walking()
        };
        let heights = |stage: &mut Stage| {
            stage.run(1);
            Vec3::from(["hips", "foot.L", "foot.R"].map(|name| stage.place(joint(name)).y))
        };
        let all: Vec<_> = (0..400).map(|_| heights(&mut stage)).collect();
        let moves = all.windows(2).map(|pair| pair[1] - pair[0]);
        let (down, up) =
            moves.fold((Vec3::ZERO, Vec3::ZERO), |(down, up), by| (down.max(-by), up.max(by)));
        println!("stairs of {rise} m, in one update: down {down:.3}, up {up:.3}");
        // On the way up a swinging foot may take the jump, which helps it over the next stair.
        assert!(down.max_element() < 0.08 && up.x < 0.08);
    }
}

#[test]
fn foot_lands_on_one_tread_and_clears_every_riser_with_rays_answered_at_once_or_late() {
    let mut rng = Rng::with_seed(15);
    for trial in 0..24 {
        let (tread, rise) =
            (0.29 + 0.1 * rng.f32(), [1.0, -1.0][trial % 2] * (0.1 + 0.08 * rng.f32()));
        let (clip, is_late) =
            (["walk_travel", "walk_travel", "jog_travel"][trial % 3], trial % 4 > 1);
        let ground = stairs(3.0 + rng.f32(), tread, rise);
        let mut stage = Stage { is_late, ..Stage::new(&MANNEQUIN, clip, ground).walking() };
        // Some cross the stairs at an angle.
        stage.yaw += [0.0, 0.0, 0.0, 0.0, 0.4][trial % 5];
        let feet = [["foot.L", "toe.L"], ["foot.R", "toe.R"]].map(|names| names.map(joint));
        let mut before = [Vec3::ZERO; 2];
        for frame in 0..420 {
            stage.run(1);
            for (foot, before) in feet.iter().zip(&mut before) {
                let [ankle, ball] = foot.map(|joint| stage.place(joint));
                let [under_ankle, under_ball] = [ankle, ball].map(|at| (stage.ground)(at.x).0);
                assert!(ankle.y > under_ankle && ball.y > under_ball - 0.01, "{trial} {frame}");
                let is_flat = std::mem::replace(before, ankle).distance(ankle) < 1e-4;
                assert!(!is_flat || under_ankle == under_ball, "{trial} {frame}");
            }
        }
    }
}

#[test]
fn smooth_ground_takes_one_ray_for_each_leg_and_stairs_a_few_unless_they_are_late() {
    let rays = |ground: Profile, is_late| {
        let mut stage = Stage { is_late, ..Stage::new(&MANNEQUIN, "jog_travel", ground).walking() };
        let before = stage.run(10).rays;
        (stage.run(300).rays - before) as f32 / 600.0
    };
    let rolling = Box::new(|x: f32| (0.2 * libm::sinf(0.5 * x), 0.1 * libm::cosf(0.5 * x)));
    let smooth =
        [rays(slope(20.0), false), rays(rolling, false), rays(stairs(0.0, 0.3, 0.17), true)];
    let on_stairs = rays(stairs(0.0, 0.3, 0.17), false);
    println!("rays for each leg and update: {smooth:?}, and on stairs {on_stairs}");
    assert!(smooth.iter().all(|rays| (1.0..1.02).contains(rays)) && on_stairs < 2.5);
}

#[test]
fn lock_hides_a_speed_that_is_a_tenth_off() {
    let slide = |weight: f32| {
        let stage = Stage::new(&MANNEQUIN, "walk_travel", slope(0.0)).walking();
        faults(&MANNEQUIN, "walk_travel", Stage { weight, root_motion: Some(1.1), ..stage }, 200)
            .slide
    };
    assert!(slide(0.0) > 0.04 && slide(1.0) < 0.01, "{} {}", slide(0.0), slide(1.0));
}

#[test]
fn contact_from_the_animation_pins_a_foot_until_it_is_lifted() {
    let mut stage = Stage { contacts: vec![1.0, 0.0], ..idle(slope(0.0)) };
    let [left, right] = ["foot.L", "foot.R"].map(|name| stage.run(1).place(joint(name)));
    stage.position.z = 0.1;
    assert_near(stage.run(40).place(joint("foot.L")), left, 1e-3);
    assert_near(stage.place(joint("foot.R")), right + Vec3::Z * 0.1, 1e-3);
    stage.contacts[0] = 0.0;
    assert_near(stage.run(60).place(joint("foot.L")), left + Vec3::Z * 0.1, 1e-3);
}

#[test]
fn any_input_gives_finite_poses_and_the_same_bits_alone_in_a_crowd_and_on_any_simd() {
    let placement = FootPlacement::new(&MANNEQUIN, &FootConfig::default()).unwrap();
    let clips = MANNEQUIN.clips();
    let run = |simd: Simd, batch: usize| {
        let mut rng = Rng::with_seed(7);
        let mut poses = vec![BonePose::rest(MANNEQUIN.skeleton()); 19];
        let mut states = vec![vec![0.0; placement.state_len()]; 19];
        let mut bits = Vec::new();
        for frame in 0..40_u64 {
            let mut walkers = Vec::new();
            for (id, (pose, state)) in poses.iter_mut().zip(&mut states).enumerate() {
                pose.sample(&clips[id], frame as f64 / 60.0).unwrap();
                let scale = Vec3::new([1.0, 1.0, -1.0, 0.0, 0.7][id % 5], 1.0, 1.0);
                pose.set_scale(joint(["thigh.L", "hips", "shin.R"][id % 3]), scale);
                let scale = Vec3::splat([1.0, 1.0, 1.0, 0.0, -2.0, 1e-3][id % 6]);
                let place = vector(&mut rng) * [0.02, 0.0, 9.0][rng.usize(..3)];
                let world = Affine3::from_scale_rotation_translation(scale, Quat::IDENTITY, place);
                let mut walker =
                    Walker::new(pose, state, world, [DT, DT, 0.0, 10.0][rng.usize(..4)]);
                (walker.id, walker.weight) = (id as u64, f32::from(rng.u8(..5) > 0));
                walkers.push(walker);
            }
            let mut cast = |rays: &[GroundRay], hits: &mut [GroundHit]| {
                for (ray, hit) in rays.iter().zip(hits) {
                    assert!(ray.origin.is_finite() && ray.direction.is_normalized());
                    let mut rng =
                        Rng::with_seed(frame * 100 + ray.character * 2 + u64::from(ray.leg));
                    let mut odd = || {
                        vector(&mut rng) * [0.2, 0.2, 0.2, 0.2, 0.0, 1e30, f32::NAN][rng.usize(..7)]
                    };
                    *hit = GroundHit::new(ray.origin + ray.direction * 0.7 + odd(), odd());
                    hit.velocity = odd();
                }
            };
            for part in walkers.chunks_mut(batch) {
                placement.place_unchecked(simd, part, Ground::Now(&mut cast));
            }
            for pose in &poses {
                for id in placement.joints() {
                    let (translation, rotation) = (pose.translation(id), pose.rotation(id));
                    assert!(
                        translation.length() < 3.0 && rotation.is_normalized(),
                        "{translation}"
                    );
                    bits.extend(rotation.to_array().map(f32::to_bits));
                    bits.extend(translation.to_array().map(f32::to_bits));
                }
            }
        }
        bits
    };
    let alone = run(Simd::auto(), 1);
    assert!(alone == run(Simd::auto(), 19) && alone == run(Simd::baseline(), 5));
}

#[test]
fn bad_settings_are_named() {
    let message = |change: fn(&mut FootConfig)| {
        let mut config = FootConfig::default();
        change(&mut config);
        FootPlacement::new(&MANNEQUIN, &config).unwrap_err().to_string()
    };
    assert!(message(|c| c.max_tilt = 30.0).contains("max_tilt is 30"));
    assert!(message(|c| c.pelvis = Some("head".into())).contains("is not below joint \"head\""));
    let unknown = message(|c| c.legs.push(LegConfig::new("thigh.L", "shn.L", "foot.L")));
    assert!(unknown.contains("legs[0]: no joint \"shn.L\""), "{unknown}");
    let twice = message(|c| c.legs = vec![LegConfig::new("thigh.L", "shin.L", "foot.L"); 2]);
    assert!(twice.contains("part of another leg"));
}
