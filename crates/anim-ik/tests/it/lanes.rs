//! Solvers give a character the same bits alone and in a lane.

use anim_core::glam::Vec3;
use anim_core::{BonePose, JointId, Limb, Simd};
use anim_ik::{Aiming, LookAt, Target, TwoBone};
use fastrand::Rng;

use crate::rigs::*;

fn bits(pose: &BonePose) -> Vec<u32> {
    let rotations = pose.skeleton().joint_ids().flat_map(|id| pose.rotation(id).to_array());
    rotations.map(f32::to_bits).collect()
}

fn random_target(rng: &mut Rng) -> Target {
    let position = vector(rng) * [0.0, 1.0, 3.0][rng.usize(..3)];
    let mut target = Target::new(position).with_weight([0.0, 0.4, 1.0][rng.usize(..3)]);
    // A rotation that normalising leaves as it is.
    target.rotation = rng.bool().then(|| anim_core::glam::Quat::from_xyzw(0.5, -0.5, 0.5, 0.5));
    target.pole = rng.bool().then(|| vector(rng));
    target
}

#[test]
fn look_at_and_two_bone_give_the_same_bits_alone_and_in_any_lane() {
    let mut rng = Rng::with_seed(11);
    for round in 0..60 {
        let skeleton = random_line(&mut rng, 12, round % 12, SCALES[round % 5 + round % 2]);
        let look = LookAt::new(&skeleton, &[(JointId(7), 1.0), (JointId(10), 2.0)]).unwrap();
        let arm = TwoBone::new(&skeleton, Limb::new(JointId(6), JointId(8), JointId(9))).unwrap();
        let arm = arm.with_softness([0.0, 0.2][round % 2]).unwrap();
        let mut many = vec![BonePose::rest(&skeleton); 11];
        for pose in &mut many {
            pose.set_rotation(JointId(rng.u32(..12)), rotation(&mut rng));
            pose.set_scale(JointId(rng.u32(..12)), Vec3::splat([1.0, 1.0, -0.5][rng.usize(..3)]));
        }
        let mut alone = many.clone();
        let mut aiming: Vec<Aiming> =
            many.iter_mut().map(|pose| (pose, random_target(&mut rng))).collect();
        let simd = [Simd::auto(), Simd::baseline()][round / 30];
        look.solve_many(simd, &mut aiming);
        arm.solve_many(simd, &mut aiming);
        for (pose, (in_lane, target)) in alone.iter_mut().zip(aiming) {
            look.solve(pose, target).unwrap();
            arm.solve(pose, target).unwrap();
            assert!(bits(pose) == bits(in_lane), "round {round}: {target:?}");
        }
    }
}
