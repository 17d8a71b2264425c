//! Each pose operation, one joint at a time in plain glam, and comparisons with the real thing.

use std::sync::Arc;

use anim_core::glam::{Affine3, Mat4, Quat, Vec3};
use anim_core::{BonePose, JointId, MatrixFormat, MorphId, PoseDelta, Skeleton, Transform};

/// A pose with no layout to speak of.
#[derive(Clone, Debug)]
pub struct Plain {
    pub joints: Vec<Transform>,
    pub morphs: Vec<f32>,
}

/// A weight for each joint, and one for the morph targets.
pub struct Weights {
    pub joints: Vec<f32>,
    pub morphs: f32,
}

/// A difference between poses: for each joint a translation, a rotation vector and a scale.
pub struct Offsets {
    pub joints: Vec<[Vec3; 3]>,
    pub morphs: Vec<f32>,
}

impl Plain {
    pub fn rest(skeleton: &Skeleton) -> Self {
        let joints = skeleton.joints().iter().map(|joint| joint.rest).collect();
        Self { joints, morphs: skeleton.morphs().iter().map(|morph| morph.rest).collect() }
    }

    pub fn of(pose: &BonePose) -> Self {
        let joints = pose.skeleton().joint_ids().map(|id| pose.joint(id)).collect();
        Self { joints, morphs: pose.morphs().to_vec() }
    }

    /// Sets only what differs from the rest pose, so that the kernels' shortcuts stay in play.
    pub fn to_pose(&self, skeleton: &Arc<Skeleton>) -> BonePose {
        let mut pose = BonePose::rest(skeleton);
        for (id, joint) in skeleton.joint_ids().zip(&self.joints) {
            if *joint != skeleton.joint(id).rest {
                pose.set_joint(id, *joint);
            }
        }
        for (index, &weight) in self.morphs.iter().enumerate() {
            pose.set_morph(MorphId::new(index), weight);
        }
        pose
    }

    pub fn bits(&self) -> Vec<u32> {
        let joints = self.joints.iter().flat_map(|joint| {
            [&joint.translation.to_array()[..], &joint.rotation.to_array(), &joint.scale.to_array()]
                .concat()
        });
        joints.chain(self.morphs.iter().copied()).map(f32::to_bits).collect()
    }

    fn build(&self, joint: impl Fn(usize) -> Transform, morph: impl Fn(usize) -> f32) -> Self {
        let joints = (0..self.joints.len()).map(joint).collect();
        Self { joints, morphs: (0..self.morphs.len()).map(morph).collect() }
    }
}

impl Offsets {
    pub fn to_delta(&self, skeleton: &Arc<Skeleton>) -> PoseDelta {
        let mut delta = PoseDelta::zero(skeleton);
        let mut morphed = BonePose::rest(skeleton);
        for (index, (morph, by)) in skeleton.morphs().iter().zip(&self.morphs).enumerate() {
            morphed.set_morph(MorphId::new(index), morph.rest + by);
        }
        anim_core::kernels::add_difference(
            anim_core::Simd::auto(),
            &mut delta,
            [&BonePose::rest(skeleton), &morphed],
            1.0,
        );
        for (index, &[linear, angular, scale]) in self.joints.iter().enumerate() {
            delta.set_joint(JointId::new(index), linear, angular, scale);
        }
        delta
    }
}

fn aligned(rotation: Quat, with: Quat) -> Quat {
    if rotation.dot(with) < 0.0 { -rotation } else { rotation }
}

fn nlerp(from: Quat, to: Quat, weight: f32) -> Quat {
    (from * (1.0 - weight) + aligned(to, from) * weight).normalize()
}

pub fn mix(inputs: &[(&Plain, f32)]) -> Plain {
    let first = inputs[0].0;
    let joint = |j: usize| {
        let all = || inputs.iter().map(|(pose, weight)| (pose.joints[j], *weight));
        let turns = all().map(|(t, w)| aligned(t.rotation, first.joints[j].rotation) * w);
        Transform {
            translation: all().map(|(t, w)| t.translation * w).sum(),
            rotation: turns.sum::<Quat>().normalize(),
            scale: all().map(|(t, w)| t.scale * w).sum(),
        }
    };
    first.build(joint, |m| inputs.iter().map(|(pose, weight)| pose.morphs[m] * weight).sum())
}

pub fn blend(base: &Plain, input: &Plain, weights: &Weights) -> Plain {
    let joint = |j: usize| {
        let (from, to, w) = (base.joints[j], input.joints[j], weights.joints[j]);
        Transform {
            translation: from.translation.lerp(to.translation, w),
            rotation: nlerp(from.rotation, to.rotation, w),
            scale: from.scale.lerp(to.scale, w),
        }
    };
    base.build(joint, |m| {
        base.morphs[m] * (1.0 - weights.morphs) + input.morphs[m] * weights.morphs
    })
}

pub fn add([base, layer, reference]: [&Plain; 3], weights: &Weights) -> Plain {
    let joint = |j: usize| {
        let (b, l, r, w) =
            (base.joints[j], layer.joints[j], reference.joints[j], weights.joints[j]);
        Transform {
            translation: b.translation + (l.translation - r.translation) * w,
            rotation: b.rotation * nlerp(Quat::IDENTITY, r.rotation.inverse() * l.rotation, w),
            scale: b.scale * Vec3::ONE.lerp(l.scale / r.scale, w),
        }
    };
    base.build(joint, |m| base.morphs[m] + (layer.morphs[m] - reference.morphs[m]) * weights.morphs)
}

pub fn displace(pose: &Plain, [a, b]: [&Offsets; 2], [fa, fb]: [f32; 2]) -> Plain {
    let joint = |j: usize| {
        let by = |part: usize| a.joints[j][part] * fa + b.joints[j][part] * fb;
        Transform {
            translation: pose.joints[j].translation + by(0),
            rotation: Quat::from_scaled_axis(by(1)) * pose.joints[j].rotation,
            scale: pose.joints[j].scale + by(2),
        }
    };
    pose.build(joint, |m| pose.morphs[m] + a.morphs[m] * fa + b.morphs[m] * fb)
}

pub fn hermite([from, to]: [&Plain; 2], [v0, v1]: [&Offsets; 2], t: f32, seconds: f32) -> Plain {
    let (t2, t3) = (t * t, t * t * t);
    let (h00, h01) = (2.0 * t3 - 3.0 * t2 + 1.0, 3.0 * t2 - 2.0 * t3);
    let (h10, h11) = ((t3 - 2.0 * t2 + t) * seconds, (t3 - t2) * seconds);
    let joint = |j: usize| {
        let (a, b, va, vb) = (from.joints[j], to.joints[j], v0.joints[j], v1.joints[j]);
        let rate = |spin: Vec3, at: Quat| Quat::from_vec4(spin.extend(0.0)) * at * 0.5;
        let (qa, qb) = (a.rotation, aligned(b.rotation, a.rotation));
        Transform {
            translation: a.translation * h00 + b.translation * h01 + va[0] * h10 + vb[0] * h11,
            rotation: (qa * h00 + qb * h01 + rate(va[1], qa) * h10 + rate(vb[1], qb) * h11)
                .normalize(),
            scale: a.scale * h00 + b.scale * h01 + va[2] * h10 + vb[2] * h11,
        }
    };
    from.build(joint, |m| {
        from.morphs[m] * h00 + to.morphs[m] * h01 + v0.morphs[m] * h10 + v1.morphs[m] * h11
    })
}

pub fn model_matrices(skeleton: &Skeleton, pose: &Plain) -> Vec<Mat4> {
    let mut models: Vec<Mat4> = Vec::new();
    for (joint, t) in skeleton.joints().iter().zip(&pose.joints) {
        let local = Mat4::from_scale_rotation_translation(t.scale, t.rotation, t.translation);
        models.push(joint.parent.map_or(local, |parent| models[parent.index()] * local));
    }
    models
}

pub fn floats(matrix: Mat4, format: MatrixFormat) -> Vec<f32> {
    match format {
        MatrixFormat::Rows3x4 => matrix.transpose().to_cols_array()[..12].to_vec(),
        _ => matrix.to_cols_array().to_vec(),
    }
}

/// Either sign of a quaternion passes.
#[track_caller]
pub fn assert_rotation(found: Quat, expected: Quat, slack: f32) {
    assert!(aligned(found, expected).abs_diff_eq(expected, slack), "{found} is not {expected}");
}

#[track_caller]
pub fn assert_point(found: Vec3, expected: Vec3, slack: f32) {
    assert!(found.abs_diff_eq(expected, slack), "{found} is not {expected}");
}

/// The slack is relative to the largest element.
#[track_caller]
pub fn assert_floats(found: &[f32], expected: &[f32], slack: f32) {
    let size = expected.iter().fold(1.0, |most: f32, value| most.max(value.abs()));
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= slack * size);
    assert!(found.len() == expected.len() && is_near, "{found:?} is not {expected:?}");
}

#[track_caller]
pub fn assert_matrix(found: Affine3, expected: Mat4, slack: f32) {
    assert_floats(&Mat4::from(found).to_cols_array(), &expected.to_cols_array(), slack);
}

#[track_caller]
pub fn assert_pose(found: &BonePose, expected: &Plain, slack: f32) {
    let found = Plain::of(found);
    for (found, expected) in found.joints.iter().zip(&expected.joints) {
        assert_point(found.translation, expected.translation, slack);
        assert_rotation(found.rotation, expected.rotation, slack);
        assert_point(found.scale, expected.scale, slack);
    }
    assert_floats(&found.morphs, &expected.morphs, slack);
}
