//! How a character that is under way, or on uneven ground, staggers and gets up.

use anim_physics::{Impact, RagdollState};
use anim_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
use glam::Vec3;

use crate::stage::{DT, RAGDOLL, Stage};

const JOG: f32 = 3.0;

/// Moves the character as a host would, and gives its velocity on each tick.
fn jog(stage: &mut Stage, seconds: f32) -> Vec<Vec3> {
    let tick = |_| {
        let from = stage.place.translation;
        if stage.ragdoll.follows_root_motion() {
            stage.place.translation += stage.place.rotation * Vec3::Z * JOG * DT;
        }
        stage.tick();
        (stage.place.translation - from) / DT
    };
    (0..(seconds / DT) as usize).map(tick).collect()
}

fn sharpest_change(velocities: &[Vec3]) -> f32 {
    velocities.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max)
}

#[test]
fn jogger_keeps_its_momentum_through_a_stagger_and_eases_back() {
    for push in [Vec3::X, Vec3::NEG_Z] {
        let mut stage = Stage::playing("jog");
        jog(&mut stage, 0.5);
        stage.hit("chest", push * 120.0, Impact::SHOVE);
        assert_eq!(stage.ragdoll.state(), RagdollState::Stagger);
        let velocities = jog(&mut stage, 2.0);
        // What it had, and the impulse over its mass, less a third of a second's braking.
        let expected = Vec3::Z * JOG + push * (120.0 / RAGDOLL.mass() - 2.0 / 3.0);
        assert!(velocities[20].distance(expected) < 0.6, "{}", velocities[20]);
        assert!(sharpest_change(&velocities[10..]) < 0.5, "{}", sharpest_change(&velocities[10..]));
        assert!(velocities.last().unwrap().abs_diff_eq(Vec3::Z * JOG, 1e-3));
    }
}

#[test]
fn jogger_falls_forwards_and_gathers_speed_after_it_has_got_up() {
    let mut stage = Stage::playing("jog");
    stage.tune(r#"{"always_simulated": false}"#);
    jog(&mut stage, 0.1);
    stage.ragdoll.knock_down();
    jog(&mut stage, 0.1);
    assert!((stage.ragdoll.balance().velocity.z - JOG).abs() < 0.6);
    stage.run_until(RagdollState::GettingUp);
    let velocities = jog(&mut stage, 5.0);
    assert!(sharpest_change(&velocities) < 0.5, "{}", sharpest_change(&velocities));
    assert!((velocities.last().unwrap().length() - JOG).abs() < 1e-3);
    assert_eq!(stage.world.bodies.len(), 0);
}

#[test]
fn character_gets_up_with_both_feet_on_the_stairs_and_its_place_never_jumps() {
    for push in [Vec3::X, Vec3::NEG_X, Vec3::Z] {
        let mut stage = Stage::playing("idle");
        stage.world = PhysicsWorld::new();
        for step in (-20..20_i8).map(f32::from) {
            let centre = Vec3::new(0.3 * step, 0.17 * step - 1.0, 0.0);
            let shape = ColliderBuilder::cuboid(0.15, 1.0, 9.0).translation(centre);
            stage.world.insert_collider(shape.friction(1.0), None);
        }
        stage.place.translation.y = 0.17;
        stage.run(0.1);
        stage.ragdoll.knock_down();
        stage.hit("chest", push * 150.0, Impact::SHOVE);
        for _ in 0..600 {
            let from = stage.place.translation;
            if stage.tick().state == RagdollState::Normal {
                break;
            }
            assert!(from.distance(stage.place.translation) < 0.12);
        }
        let (at, tread) = (stage.place.translation, |x: f32| 0.17 * (x / 0.3).round());
        assert!((at.y - tread(at.x)).abs() < 0.01, "{at}");
        for foot in ["left_foot", "right_foot"].map(|name| RAGDOLL.find_body(name).unwrap()) {
            let body = &RAGDOLL.bodies()[foot];
            let frame = stage.ragdoll.bodies()[foot].frame * body.shape_frame;
            let gaps =
                [0.0, 0.15].map(|on| body.shape.lowest(&frame) - tread(frame.position.x + on));
            assert!(gaps.iter().any(|gap| gap.abs() < 0.03), "{push} {gaps:?}");
        }
    }
}
