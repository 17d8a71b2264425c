use anim_ik::Springs;
use anim_runtime::core::{SpringCollider, SpringJoint, SpringSet};
use serde_json::json;

use super::*;

/// The left arm hangs loose, and bumps into the hips.
fn loose_arm() -> SpringSet {
    let mut joints = SpringJoint::subtree(RIG.skeleton(), joint("upper_arm.L"), 0.02);
    for spring in &mut joints {
        (spring.stiffness, spring.gravity, spring.colliders) = (0.2, Vec3::NEG_Y, vec![0]);
    }
    SpringSet::new(joints, vec![SpringCollider::sphere(joint("hips"), Vec3::ZERO, 0.25)])
}

fn jogger() -> (Crowd, CharacterId) {
    alone(json!({"root_motion": true, "nodes": {"root": {"type": "clip", "clip": "jog_travel"}}}))
}

#[test]
fn crowd_swings_springs_as_the_solver_does_by_itself_on_the_character_s_own_clock() {
    let ((mut crowd, id), (mut bare, other)) = (jogger(), jogger());
    crowd.set_springs(Some(&loose_arm())).unwrap();
    crowd.set_speed(id, 0.7).unwrap();
    bare.set_speed(other, 0.7).unwrap();
    let springs = Springs::new(RIG.skeleton(), &loose_arm()).unwrap();
    let mut state = vec![0.0; springs.state_len()];
    for _ in 0..40 {
        run(&mut crowd, 1);
        run(&mut bare, 1);
        let (mut expected, world) =
            (pose(&bare, other), bare.placement(other).unwrap().to_matrix());
        springs.solve(&mut expected, &mut state, &world, (DT * 0.7) as f32).unwrap();
        // The crowd has the character's position in 64 bits.
        let expected = expected.model_matrix(joint("hand.L"));
        assert!(matrix(&crowd, id, "hand.L").abs_diff_eq(expected, 1e-3));
    }
    let hands = [matrix(&crowd, id, "hand.L"), matrix(&bare, other, "hand.L")];
    assert!(hands[0].translation.distance(hands[1].translation) > 0.05);
    crowd.set_springs_enabled(id, false).unwrap();
    assert!(update(&mut crowd) == update(&mut bare));
}

#[test]
fn springs_survive_a_pause_a_snapshot_another_graph_and_a_move_to_another_crowd() {
    let (mut crowd, id) = jogger();
    crowd.set_springs(Some(&loose_arm())).unwrap();
    run(&mut crowd, 20);
    let (shown, mut bytes) = (update(&mut crowd), Vec::new());
    crowd.save_character(id, &mut bytes).unwrap();
    let (mut other, _) = crowd_of(crowd.graph(), 0, CrowdOptions::default());
    other.set_springs(Some(&loose_arm())).unwrap();
    other.spawn_from(&crowd, id).unwrap();
    let next = update(&mut crowd);
    assert!(next != shown && update(&mut other) == next);

    crowd.restore_character(id, &bytes).unwrap();
    crowd.set_paused(id, true).unwrap();
    assert!(update(&mut crowd) == shown);
    crowd.set_paused(id, false).unwrap();
    crowd.set_graph(&Arc::clone(other.graph())).unwrap();
    assert!(update(&mut crowd) == next);
}

#[test]
fn a_spring_that_is_added_starts_from_the_animation_and_the_others_swing_on() {
    let ((mut crowd, id), (mut unchanged, _)) = (jogger(), jogger());
    for crowd in [&mut crowd, &mut unchanged] {
        put(crowd, id, [100.0, 0.0, 0.0]);
        crowd.set_springs(Some(&loose_arm())).unwrap();
        run(crowd, 20);
    }
    let mut more = loose_arm();
    more.joints.push(SpringJoint::new(joint("neck"), Vec3::Y * 0.2));
    crowd.set_springs(Some(&more)).unwrap();
    for crowd in [&mut crowd, &mut unchanged] {
        run(crowd, 1);
    }
    assert_eq!(matrix(&crowd, id, "hand.L"), matrix(&unchanged, id, "hand.L"));
    assert_near(
        matrix(&crowd, id, "head").translation,
        matrix(&unchanged, id, "head").translation,
        1e-3,
    );
    crowd.set_springs(Some(&loose_arm())).unwrap();
    assert!(crowd.dropped_state().contains(&"spring \"neck\"".to_owned()));
}
