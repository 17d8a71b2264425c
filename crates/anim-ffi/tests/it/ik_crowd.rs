//! Foot placement and spring bones in a crowd.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use anim::*;

use crate::host::*;

const GRAPH: &str = r#"{"version": 2, "nodes": {
    "rest": {"type": "rest"},
    "root": {"type": "state_machine", "states": {"idle": "rest", "busy": "rest"}}}}"#;

/// A leg 1 m long that hangs from a pelvis, with its ankle on the floor and its knee a little bent.
fn leg() -> (Owned<AnimRig>, Owned<AnimCrowd>, AnimCharacter) {
    let joints = [
        (c"pelvis", ANIM_NONE, at(0.0, 1.0, 0.0)),
        (c"thigh", 0, at(0.0, 0.0, 0.0)),
        (c"shin", 1, at(0.0, -0.5, 0.1)),
        (c"foot", 2, at(0.0, -0.5, -0.1)),
    ];
    let joints =
        joints.map(|(name, parent, rest)| AnimJointSource { name: name.as_ptr(), parent, rest });
    let builder = get!(anim_builder_create(c"leg".as_ptr(), joints.as_ptr(), 4, null(), 0));
    let builder = Owned(builder, anim_builder_release);
    let rig = Owned(get!(anim_builder_build(builder.0)), anim_rig_release);
    let graph = get!(anim_graph_compile(rig.0, GRAPH.as_ptr().cast(), GRAPH.len(), null()));
    let graph = Owned(graph, anim_graph_release);
    let (crowd, mut id) = (Owned(get!(anim_crowd_create(graph.0, null())), anim_crowd_release), 0);
    ok!(anim_crowd_spawn(crowd.0, &mut id, 1));
    (rig, crowd, id)
}

/// Where the ankle is after some updates.
fn ankle(rig: &Owned<AnimRig>, crowd: &Owned<AnimCrowd>, frames: usize) -> [f32; 3] {
    let (layout, mut rows) = (model_layout(rig), [0.0_f32; 48]);
    let (size, data) = (size_of_val(&rows), rows.as_mut_ptr());
    let output = AnimOutput { kind: ANIM_OUTPUT_MATRICES, layout: layout.0, size, data, stride: 0 };
    for _ in 0..frames {
        ok!(anim_crowd_update(crowd.0, 1.0 / 60.0, &output, 1));
    }
    [rows[39], rows[43], rows[47]]
}

/// Level ground at the height that `user` points to.
unsafe extern "C" fn level(
    user: *mut c_void,
    rays: *const AnimGroundRay,
    hits: *mut AnimGroundHit,
    count: u32,
) {
    for index in 0..count as usize {
        let point = status!(AnimVec3 { y: *user.cast(), ..(*rays.add(index)).origin });
        status!(hits.add(index).write(AnimGroundHit { is_hit: 1, point, ..Default::default() }));
    }
}

#[test]
fn foot_stands_on_ground_from_a_callback_or_from_late_answers_in_the_named_states() {
    let ((rig, crowd, id), mut height) = (leg(), 0.25_f32);
    let (user, limb) =
        ((&raw mut height).cast(), AnimLimb { upper: 1, lower: 2, end: 3, toes: ANIM_NONE });
    let feet = Owned(get!(anim_feet_create(rig.0, &limb, 1, null())), anim_feet_release);
    refused!(
        anim_crowd_set_foot_weight(crowd.0, &id, 1, 1.0, 0.0),
        ANIM_WRONG_STATE,
        "no foot placement"
    );
    ok!(anim_crowd_set_feet(crowd.0, feet.0, null()));
    assert_near(ankle(&rig, &crowd, 1)[1], 0.0);
    assert_eq!(get!(anim_crowd_get_ground_rays(crowd.0, null_mut(), 0)), 1);
    let (mut ray, mut hit) = (std::mem::MaybeUninit::uninit(), AnimGroundHit::default());
    assert_eq!(get!(anim_crowd_get_ground_rays(crowd.0, ray.as_mut_ptr(), 1)), 1);
    assert_eq!(status!(ray.assume_init()).character, id);
    status!(level(user, ray.as_ptr(), &mut hit, 1));
    ok!(anim_crowd_answer_ground(crowd.0, ray.as_ptr(), &hit, 1));
    assert_near(ankle(&rig, &crowd, 1)[1], 0.25);

    status!(user.cast::<f32>().write(-0.3));
    ok!(anim_crowd_set_ground(crowd.0, Some(level), user));
    ok!(anim_crowd_restart_ik(crowd.0, &id, 1));
    assert_near(ankle(&rig, &crowd, 1)[1], -0.3);
    ok!(anim_crowd_set_foot_weight(crowd.0, &id, 1, 0.5, 0.0));
    assert_near(ankle(&rig, &crowd, 30)[1], -0.15);

    let mut gate = std::mem::MaybeUninit::uninit();
    ok!(anim_foot_gate_init(gate.as_mut_ptr(), size_of::<AnimFootGate>()));
    let states = [c"busy".as_ptr(), c"asleep".as_ptr()];
    let gate =
        AnimFootGate { states: states.as_ptr(), state_count: 2, ..status!(gate.assume_init()) };
    refused!(anim_crowd_set_feet(crowd.0, feet.0, &gate), ANIM_NOT_FOUND, "no state \"asleep\"");
    ok!(anim_crowd_set_feet(crowd.0, feet.0, &AnimFootGate { state_count: 1, ..gate }));
    assert_near(ankle(&rig, &crowd, 30)[1], 0.0);
}

#[test]
fn limp_shin_swings_to_its_gravity_until_it_is_switched_off() {
    let (rig, crowd, id) = leg();
    let spring = AnimSpringJoint {
        joint: 2,
        center: ANIM_NONE,
        tail: AnimVec3 { x: 0.0, y: -0.5, z: -0.1 },
        stiffness: 0.0,
        drag: 0.5,
        gravity: AnimVec3 { x: 2.0, y: 0.0, z: 0.0 },
        radius: 0.0,
        collider_count: 0,
        colliders: null(),
    };
    let springs =
        Owned(get!(anim_springs_create(rig.0, &spring, 1, null(), 0)), anim_springs_release);
    ok!(anim_crowd_set_springs(crowd.0, springs.0));
    assert_near(ankle(&rig, &crowd, 200)[0], 0.26_f32.sqrt());
    ok!(anim_crowd_set_springs_enabled(crowd.0, &id, 1, 0));
    assert_near(ankle(&rig, &crowd, 1)[0], 0.0);

    let foreign =
        Owned(get!(anim_springs_create(pole().0, &spring, 1, null(), 0)), anim_springs_release);
    refused!(anim_crowd_set_springs(crowd.0, foreign.0), ANIM_INVALID_ARGUMENT, "`springs`");
}
