//! Conversions between bone, character and global poses.

use anim_core::glam::{Affine3, Mat4, Vec3};
use anim_core::{JointId, Transform};

use crate::oracle::{self, Plain, assert_matrix, assert_pose};
use crate::random::{Random, for_skeletons};

#[test]
fn bone_to_character_to_global_and_back_round_trips_on_scaled_and_mirrored_rigs() {
    for_skeletons(6, |random| {
        let (plain, world) = (random.plain(), random.transform().to_matrix());
        let pose = plain.to_pose(&random.skeleton);
        let models = oracle::model_matrices(&random.skeleton, &plain);
        let global = pose.to_character().to_global(&world);
        for id in random.skeleton.joint_ids() {
            assert_matrix(global[id], Mat4::from(world) * models[id.index()], 2e-5);
            assert_matrix(pose.model_matrix(id), models[id.index()], 2e-5);
        }

        // A pose that knows the signs of the scales gets the very transforms back.
        let character = global.to_character(&world).unwrap();
        let mut back = pose.clone();
        for (id, joint) in random.skeleton.joint_ids().zip(&plain.joints) {
            back.set_joint(id, Transform { scale: joint.scale.signum(), ..Transform::IDENTITY });
        }
        back.set_from_character(&character).unwrap();
        assert_pose(&back, &plain, 1e-4);

        // Any other gets transforms with the same matrices.
        let again = character.to_bone().to_character();
        random
            .skeleton
            .joint_ids()
            .for_each(|id| assert_matrix(again[id], models[id.index()], 1e-4));
    });
}

#[test]
fn a_collapsed_joint_converts_to_finite_transforms() {
    let mut random = Random::new(3, 17);
    for scale in [Vec3::ZERO, Vec3::X, Vec3::new(1.0, 0.0, 1.0)] {
        let mut pose = random.pose();
        pose.set_scale(JointId(0), scale);
        let back = pose.to_character().to_bone();
        assert!(Plain::of(&back).bits().into_iter().all(|bits| f32::from_bits(bits).is_finite()));
        assert_matrix(back.model_matrix(JointId(0)), pose.model_matrix(JointId(0)).into(), 1e-5);
    }
}

#[test]
fn a_flat_world_matrix_is_refused() {
    let global = Random::new(0, 3).pose().to_character().to_global(&Affine3::IDENTITY);
    assert!(global.to_character(&Affine3::from_scale(Vec3::new(1.0, 0.0, 1.0))).is_err());
}
