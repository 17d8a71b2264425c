use std::f32::consts::FRAC_PI_2;

use anim_core::glam::{Quat, Vec3};
use anim_physics::{BodyAction, Budget, Facing, Frame, Hit, Impact, Ragdoll, RagdollState, Tuning};

use crate::puppet::{DT, Puppet, RAGDOLL, body, joint};

#[test]
fn weakness_fades_over_the_joints_that_it_spreads_to_and_then_heals() {
    let mut puppet = Puppet::simulated();
    puppet.tune(r#"{"fatigue_gain": 0}"#);
    puppet.hit("hand.L", Vec3::Z, Impact::BULLET);
    puppet.run(0.5);
    // A bullet takes 0.85, half of that one joint away, and gives back 0.4 a second.
    for (name, expected) in
        [("left_hand", 0.35), ("left_lower_arm", 0.775), ("left_upper_arm", 1.0)]
    {
        assert!((puppet.strength(name) - expected).abs() < 1e-4, "{name}");
    }
    puppet.run(2.0);
    assert_eq!(puppet.strength("left_hand"), 1.0);
}

#[test]
fn impulse_goes_out_once_and_spins_a_body_hit_off_centre() {
    let (mut puppet, head) = (Puppet::simulated(), &RAGDOLL.bodies()[body("head")]);
    let mut hit = Hit::new(joint("head"), Vec3::Z * 2.0, Impact::SHOVE);
    hit.point = Some((head.rest * head.shape_frame).position + Vec3::Y * 0.1);
    puppet.ragdoll.hit(&hit).unwrap();
    puppet.drive(DT);
    let command = puppet.ragdoll.commands().bodies[body("head")];
    assert!(
        command.impulse == Vec3::Z * 2.0
            && command.angular_impulse.abs_diff_eq(Vec3::X * 0.2, 1e-4)
    );
    puppet.drive(DT);
    assert_eq!(puppet.ragdoll.commands().bodies[body("head")].impulse, Vec3::ZERO);
}

#[test]
fn huge_impulse_on_a_hand_is_shared_up_the_arm_and_none_is_lost() {
    let mut puppet = Puppet::simulated();
    puppet.hit("hand.L", Vec3::Z * 200.0, Impact::SHOVE);
    puppet.drive(DT);
    let commands = &puppet.ragdoll.commands().bodies;
    assert!(commands[body("left_hand")].impulse.z < 30.0);
    assert!((commands.iter().map(|body| body.impulse.z).sum::<f32>() - 200.0).abs() < 1e-3);
}

#[test]
fn harder_shoves_go_from_nothing_to_a_stagger_to_a_fall() {
    for (impulse, state) in [
        (10.0, RagdollState::Normal),
        (150.0, RagdollState::Stagger),
        (400.0, RagdollState::Ragdoll),
    ] {
        let mut puppet = Puppet::simulated();
        puppet.hit("upper_chest", Vec3::X * impulse, Impact::SHOVE);
        assert_eq!(puppet.ragdoll.state(), state);
    }
}

#[test]
fn pain_builds_to_a_fall_unless_falls_are_off_and_fatigue_outlasts_it() {
    for (can_fall, end) in [(true, RagdollState::Ragdoll), (false, RagdollState::Stagger)] {
        let mut puppet = Puppet::simulated();
        puppet.tune(&format!(r#"{{"can_fall": {can_fall}}}"#));
        (0..4).for_each(|_| puppet.hit("hand.L", Vec3::Z, Impact::BULLET));
        // 0.2 × 0.85 × (1 + 1.3 + 1.6 + 1.9), and 4 × 0.15 × 0.85.
        assert!(
            (puppet.ragdoll.pain() - 0.986).abs() < 1e-4
                && (puppet.ragdoll.fatigue() - 0.51).abs() < 1e-4
        );
        assert_eq!(puppet.ragdoll.state(), end);
        if !can_fall {
            puppet.run(8.0);
            assert!(puppet.ragdoll.pain() == 0.0 && (puppet.strength("head") - 0.945).abs() < 1e-3);
        }
    }
}

#[test]
fn knock_downs_come_at_the_impacts_chance() {
    let falls = (0..1000).filter(|&seed| {
        let mut ragdoll = Ragdoll::new(&RAGDOLL, Tuning::default(), seed).unwrap();
        ragdoll.hit(&Hit::along(joint("hand.L"), Vec3::Z, Impact::SHOTGUN)).unwrap();
        ragdoll.state() == RagdollState::Ragdoll
    });
    assert!((350..450).contains(&falls.count()));
}

#[test]
fn character_gets_up_where_it_lies_facing_its_head_or_its_feet() {
    // Both lie with the head towards +X.
    for (pitch, facing, forward) in
        [(FRAC_PI_2, Facing::Down, Vec3::X), (-FRAC_PI_2, Facing::Up, -Vec3::X)]
    {
        let mut puppet = Puppet::simulated();
        puppet.ragdoll.knock_down();
        let fall = Frame::new(
            Vec3::new(5.0, 2.1, 3.0),
            Quat::from_rotation_y(pitch) * Quat::from_rotation_x(pitch),
        );
        puppet.change_bodies(|_, state| state.frame = fall * state.frame);
        let pelvis = puppet.ragdoll.bodies()[0].frame.position;
        puppet.ragdoll.set_ground_height(Some(2.0)).unwrap();
        puppet.run(1.0);
        assert_eq!(
            (puppet.ragdoll.state(), puppet.ragdoll.facing()),
            (RagdollState::GettingUp, facing)
        );
        assert!(puppet.ragdoll.feeds_history());
        puppet.run(2.0);
        assert_eq!(puppet.ragdoll.state(), RagdollState::Normal);
        assert!(!puppet.ragdoll.feeds_history());
        assert!(puppet.world.translation.abs_diff_eq(pelvis.with_y(2.0), 0.03));
        assert!((puppet.world.rotation * Vec3::Z).abs_diff_eq(forward, 1e-4));
    }
}

#[test]
fn falling_character_does_not_get_up_in_the_air() {
    let mut puppet = Puppet::simulated();
    puppet.ragdoll.knock_down();
    puppet.change_bodies(|_, state| state.velocity.y = -20.0);
    puppet.run(10.0);
    assert_eq!(puppet.ragdoll.state(), RagdollState::Ragdoll);
}

#[test]
fn capture_point_leaves_the_support_polygon_with_speed() {
    let mut puppet = Puppet::simulated();
    let still = puppet.ragdoll.balance();
    assert!(still.margin.unwrap() > 0.02 && still.support().len() >= 4);
    puppet.change_bodies(|_, state| state.velocity = Vec3::X);
    let moving = puppet.ragdoll.balance();
    let lead = moving.capture_point.x - moving.centre_of_mass.x;
    assert!((lead - (moving.centre_of_mass.y / 9.81).sqrt()).abs() < 1e-4);
    let edge = moving.support().iter().map(|corner| corner.x).fold(0.0, f32::max);
    assert!((moving.margin.unwrap() - (edge - moving.capture_point.x)).abs() < 0.01);
    puppet.change_bodies(|_, state| state.frame.position.y += 1.0);
    assert_eq!(puppet.ragdoll.balance().margin, None);
}

#[test]
fn character_has_bodies_only_from_a_hit_until_it_has_faded_back() {
    let mut puppet = Puppet::dormant();
    puppet.run(0.1);
    assert!(!puppet.ragdoll.needs_pose());
    puppet.hit("hand.L", Vec3::Z, Impact::BULLET);
    puppet.run(0.5);
    let mut weight = puppet.ragdoll.display_weight();
    assert_eq!(weight, 1.0);
    for _ in 0..180 {
        puppet.run(DT);
        let last = std::mem::replace(&mut weight, puppet.ragdoll.display_weight());
        assert!((0.0..0.09).contains(&(last - weight)));
    }
    assert!(weight == 0.0 && !puppet.ragdoll.needs_pose());
    assert_eq!(puppet.ragdoll.commands().action, BodyAction::Remove);
}

#[test]
fn full_budget_drops_a_flinch_and_holds_a_death_until_a_corpse_rests() {
    let mut puppets = [(); 3].map(|()| Puppet::dormant());
    puppets[0].ragdoll.kill();
    puppets[1].hit("hand.L", Vec3::Z, Impact::BULLET);
    puppets[2].ragdoll.kill();
    let mut turns = Vec::new();
    for _ in 0..400 {
        let mut budget = Budget::new(1, puppets.iter().map(|puppet| &puppet.ragdoll));
        for puppet in &mut puppets {
            budget.offer(&mut puppet.ragdoll);
            puppet.run(DT);
        }
        turns.push(puppets.each_ref().map(|puppet| u8::from(puppet.ragdoll.is_active())));
    }
    turns.dedup();
    assert_eq!(turns, [[1, 0, 0], [0, 0, 0], [0, 0, 1], [0, 0, 0]]);
    assert_eq!(puppets[0].ragdoll.display_weight(), 1.0);
}
