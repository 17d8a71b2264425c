//! The physics seam on poles, and ragdolls on the mannequin with no engine behind them.

use std::ptr::{null, null_mut};

use anim::*;
use anim_core::glam::{Affine3, Vec3};

use crate::host::{Owned, assert_near, pole};
use crate::troupe::{SLIDING, Troupe, assert_tips};

fn moved(x: f32) -> AnimMatrix {
    Affine3::from_translation(Vec3::X * x).into()
}

#[test]
fn a_joints_path_runs_from_the_root() {
    let (rig, mut path) = (pole(), [0_u8; 12]);
    assert_eq!(get!(anim_rig_get_joint_path(rig.0, 2, null_mut(), 0)), 12);
    get!(anim_rig_get_joint_path(rig.0, 2, path.as_mut_ptr().cast(), 12));
    assert_eq!(&path, b"root/mid/tip");
}

#[test]
fn physics_poses_go_in_and_come_out_through_strides() {
    let troupe = Troupe::new(SLIDING, 2);
    let (crowd, ids) = (troupe.crowd.0, troupe.ids.as_ptr());
    // A joint at weight 0 may have any matrix.
    let mut matrices = [AnimMatrix::default(); 8];
    (matrices[0], matrices[4]) = (moved(5.0), moved(7.0));
    let (given, stride) = (matrices.as_ptr(), 4 * size_of::<AnimMatrix>());
    let weights = [1.0, 0.0, 0.0, 9.0, 0.0, -1.0];
    ok!(anim_crowd_animate(crowd, 0.25, null(), 0));
    ok!(anim_crowd_set_physics_poses(crowd, ids, 2, given, weights.as_ptr(), 3, stride, 0));
    ok!(anim_crowd_finish(crowd, null(), 0));

    let (mut shown, mut animated) = ([moved(-1.0); 8], [moved(-1.0); 6]);
    ok!(anim_crowd_get_displayed_poses(crowd, ids, 2, shown.as_mut_ptr(), 3, stride));
    ok!(anim_crowd_get_animated_poses(crowd, ids, 2, animated.as_mut_ptr(), 3, 0));
    assert_eq!(shown.map(|matrix| matrix.m[12]), [5.0, 5.0, 5.0, -1.0, 7.0, 7.0, 7.0, -1.0]);
    animated.iter().for_each(|matrix| assert_near(matrix.m[12], 0.5));

    let faulty = [0.0, 0.0, 0.0, 1.0, 1.0, 0.0];
    let faulty = faulty.as_ptr();
    let set = |joints| {
        status!(anim_crowd_set_physics_poses(crowd, ids, 2, given, faulty, joints, stride, 0))
    };
    refused!(set(3), ANIM_INVALID_ARGUMENT, "entry 1: joint #1");
    refused!(set(2), ANIM_INVALID_ARGUMENT, "2 matrices for 3 joints");
    ok!(anim_crowd_clear_physics_poses_over(crowd, ids.add(1), 1, 0.0));
    assert_tips(&troupe.tips(0.25), &[[5.0, 2.0], [1.0, 3.0]]);
}

#[cfg(feature = "import")]
#[test]
fn a_characters_ragdoll_takes_a_hit_and_is_refused_once_the_character_is_gone() {
    let rig = Owned(get!(anim_rig_create_mannequin()), anim_rig_release);
    let idle = get!(anim_rig_find_clip(rig.0, c"idle".as_ptr()));
    let graph = Owned(get!(anim_graph_create_looping(rig.0, idle)), anim_graph_release);
    let crowd = Owned(get!(anim_crowd_create(graph.0, null())), anim_crowd_release);
    let bodies = Owned(get!(anim_ragdoll_rig_create(rig.0, 1.0)), anim_ragdoll_rig_release);
    let (mut ids, mut simulated) = ([0; 2], [0; 2]);
    ok!(anim_crowd_spawn(crowd.0, ids.as_mut_ptr(), 2));
    refused!(
        anim_crowd_get_ragdoll(crowd.0, ids[1], &mut null_mut()),
        ANIM_WRONG_STATE,
        "no ragdoll"
    );
    ok!(anim_crowd_attach_ragdolls(crowd.0, ids.as_ptr(), 2, bodies.0));
    let ragdoll = Owned(get!(anim_crowd_get_ragdoll(crowd.0, ids[1])), anim_ragdoll_release);

    let hand = get!(anim_ragdoll_rig_find_body(bodies.0, c"left_hand".as_ptr()));
    let joint = get!(anim_ragdoll_rig_get_body(bodies.0, hand)).joint;
    let mut impact = std::mem::MaybeUninit::uninit();
    ok!(anim_impact_init(impact.as_mut_ptr(), size_of::<AnimImpact>(), ANIM_IMPACT_BULLET));
    let impact = AnimImpact { knock_down_chance: 0.0, ..status!(impact.assume_init()) };
    ok!(anim_ragdoll_hit(ragdoll.0, joint, &Vec3::Z.into(), null(), &impact));
    (0..2).for_each(|_| ok!(anim_crowd_update(crowd.0, 0.02, null(), 0)));
    assert_eq!(get!(anim_crowd_get_simulated(crowd.0, simulated.as_mut_ptr(), 2)), 1);
    assert_eq!(simulated, [ids[1], 0]);

    let (list, mut commands) = (&ragdoll.0.cast_const(), [AnimBodyCommand::default(); 16]);
    let mut read =
        |room| status!(anim_ragdoll_get_body_commands(list, 1, commands.as_mut_ptr(), room, 0));
    refused!(read(15), ANIM_BUFFER_TOO_SMALL, "16 are needed");
    ok!(read(16));
    assert_near(commands[hand as usize].impulse.z, 1.2);
    ok!(anim_crowd_despawn(crowd.0, &ids[1], 1));
    refused!(anim_ragdoll_kill(ragdoll.0), ANIM_STALE_ID, "despawned");
}
