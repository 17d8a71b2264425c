//! The solvers on single poses.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use anim::*;
use anim_core::Transform;
use anim_core::glam::{Affine3, Vec3};

use crate::host::*;

/// Calls an `_init` function.
macro_rules! defaults {
    ($init:ident, $kind:ty) => {{
        let mut value = std::mem::MaybeUninit::<$kind>::uninit();
        ok!($init(value.as_mut_ptr(), size_of::<$kind>()));
        status!(value.assume_init())
    }};
}

const POLE: AnimLimb = AnimLimb { upper: 0, lower: 1, end: 2, toes: ANIM_NONE };

fn tip(pose: &Owned<AnimPose>) -> Affine3 {
    joints(pose)
        .into_iter()
        .map(|joint| Transform::from(joint).to_matrix())
        .fold(Affine3::IDENTITY, |a, b| a * b)
}

fn target(position: Vec3) -> AnimTarget {
    AnimTarget { position: position.into(), ..defaults!(anim_target_init, AnimTarget) }
}

#[test]
fn limb_and_chain_reach_a_target_in_either_space() {
    let (rig, goal) = (pole(), Vec3::new(1.0, 2.0, 0.5));
    let ball = AnimChainLimit {
        joint: 1,
        axis: AnimVec3::default(),
        min: 0.0,
        max: 0.0,
        swing: 2.0,
        twist: 0.1,
    };
    for solver in [
        get!(anim_solver_create_two_bone(rig.0, &POLE, null())),
        get!(anim_solver_create_chain(rig.0, 0, 2, &ball, 1, 0)),
    ] {
        let solver = Owned(solver, anim_solver_release);
        let world = AnimMatrix::from(Affine3::from_translation(Vec3::X * 9.0));
        for (position, world) in [(goal, null()), (goal + Vec3::X * 9.0, &raw const world)] {
            let pose = rest_pose(&rig);
            assert_eq!(get!(anim_solver_solve(solver.0, pose.0, &target(position), world)), 1);
            assert_near(tip(&pose).translation.distance(goal), 0.0);
        }
        let (pose, other) = (rest_pose(&rig), rest_pose(&dot()));
        refused!(
            anim_solver_solve(solver.0, pose.0, null(), null(), null_mut()),
            ANIM_INVALID_ARGUMENT,
            "`target`"
        );
        refused!(
            anim_solver_solve(solver.0, other.0, &target(goal), null(), null_mut()),
            ANIM_INVALID_ARGUMENT,
            "dot"
        );
    }
}

#[test]
fn look_at_points_its_last_joint_at_an_eased_target() {
    let (rig, mut eased) = (pole(), AnimEasedTarget::default());
    let look =
        get!(anim_solver_create_look_at(rig.0, [1, 2].as_ptr(), [1.0, 1.0].as_ptr(), 2, null()));
    let (look, pose) = (Owned(look, anim_solver_release), rest_pose(&rig));
    ok!(anim_target_ease(&target(Vec3::new(3.0, 3.0, 4.0)), 0.08, 0.25, 0.25, &mut eased));
    assert_near(eased.weight, 0.5);
    ok!(anim_solver_solve(look.0, pose.0, &target(eased.position.into()), null(), null_mut()));
    assert_near(tip(&pose).matrix3.z_axis.distance(Vec3::new(0.6, 0.0, 0.8)), 0.0);
}

#[test]
fn spring_settles_where_stiffness_and_gravity_balance() {
    let (rig, world) = (pole(), AnimMatrix::from(Affine3::IDENTITY));
    let (tail, gravity) = (Vec3::Y.into(), (Vec3::X * 30.0).into());
    let spring = AnimSpringJoint {
        joint: 1,
        center: ANIM_NONE,
        tail,
        stiffness: 40.0,
        drag: 0.5,
        gravity,
        radius: 0.0,
        collider_count: 0,
        colliders: null(),
    };
    let springs =
        Owned(get!(anim_springs_create(rig.0, &spring, 1, null(), 0)), anim_springs_release);
    let (size, pose) = (get!(anim_springs_get_state_size(springs.0)), rest_pose(&rig));
    let mut state = vec![0.0; size / 4];
    refused!(
        anim_springs_solve(springs.0, pose.0, state.as_mut_ptr(), 4, &world, 0.1),
        ANIM_BUFFER_TOO_SMALL,
        "state"
    );
    for _ in 0..20 {
        ok!(anim_pose_reset(pose.0));
        ok!(anim_springs_solve(springs.0, pose.0, state.as_mut_ptr(), size, &world, 0.1));
    }
    assert_near(tip(&pose).translation.distance(Vec3::new(0.6, 2.8, 0.0)), 0.0);
}

/// The floor at 0, and 0.2 lower for X above 0.
pub unsafe extern "C" fn ledge(
    _: *mut c_void,
    rays: *const AnimGroundRay,
    hits: *mut AnimGroundHit,
    count: u32,
) {
    let rays = status!(std::slice::from_raw_parts(rays, count as usize));
    for (ray, hit) in rays.iter().zip(status!(std::slice::from_raw_parts_mut(hits, count as usize)))
    {
        (hit.is_hit, hit.point) =
            (1, AnimVec3 { y: if ray.origin.x > 0.0 { -0.2 } else { 0.0 }, ..ray.origin });
    }
}

#[cfg(feature = "import")]
#[test]
fn detected_left_foot_steps_down_a_ledge() {
    use anim_core::JointId;

    let mannequin = anim_import::mannequin();
    let skeleton = mannequin.skeleton().clone();
    let rig = Owned(AnimRig::handle(mannequin), anim_rig_release);
    let body = get!(anim_rig_get_humanoid(rig.0));
    assert_eq!(
        get!(anim_rig_find_human_joint(rig.0, c"leftFoot".as_ptr())),
        get!(anim_rig_find_joint(rig.0, c"foot.L".as_ptr()))
    );
    let mapped = get!(anim_rig_with_human_joints(rig.0, &c"head".as_ptr(), &(body.head - 1), 1));
    assert_eq!(get!(anim_rig_get_humanoid(Owned(mapped, anim_rig_release).0)).head, body.head - 1);
    let cleared = get!(anim_rig_with_human_joints(rig.0, &c"leftToes".as_ptr(), &ANIM_NONE, 1));
    assert_eq!(
        get!(anim_rig_get_humanoid(Owned(cleared, anim_rig_release).0)).legs[0].toes,
        ANIM_NONE
    );
    let turned = get!(anim_rig_with_facing(rig.0, &body.left));
    assert_eq!(get!(anim_rig_get_humanoid(Owned(turned, anim_rig_release).0)).forward, body.left);

    let options = defaults!(anim_foot_options_init, AnimFootOptions);
    for leg_count in [0, 2] {
        let feet = Owned(
            get!(anim_feet_create(rig.0, body.legs.as_ptr(), leg_count, &options)),
            anim_feet_release,
        );
        assert_eq!(get!(anim_feet_get_legs(feet.0, null_mut(), 0)), 2);
        let (size, pose) = (get!(anim_feet_get_state_size(feet.0)), rest_pose(&rig));
        let height = |joint: u32| {
            let local = |id: JointId| {
                let mut local = AnimTransform::default();
                ok!(anim_pose_get_joints(pose.0, id.0, 1, &mut local, 0));
                Transform::from(local).to_matrix()
            };
            let above = skeleton.ancestors(JointId(joint));
            above.fold(local(JointId(joint)), |below, id| local(id) * below).translation.y
        };
        let (rest, step) = (height(body.legs[0].end), defaults!(anim_foot_step_init, AnimFootStep));
        ok!(anim_feet_place(
            feet.0,
            pose.0,
            vec![0.0; size / 4].as_mut_ptr(),
            size,
            &step,
            Some(ledge),
            null_mut()
        ));
        assert_near(height(body.legs[0].end), rest - 0.2);
        assert_near(height(body.legs[1].end), rest);
    }
}
