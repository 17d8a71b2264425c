//! The pose that a physics engine hands to the animation, and how it blends in.

use std::sync::Arc;

use anim_core::limits::MAX_MAGNITUDE;
use anim_core::portable::{Portable, PortableQuat, rotation_arc};
use anim_core::{BonePose, JointId, Result, Skeleton, Transform, ensure, error, rotation};
use glam::{Affine3, Quat, Vec3};

use crate::Frame;
use crate::frame::{compose, walk};

/// One model-space frame and one weight per joint.
#[derive(Clone, Debug)]
pub struct PhysicsPose {
    skeleton: Arc<Skeleton>,
    pub(crate) frames: Vec<Frame>,
    pub(crate) weights: Vec<f32>,
    /// The rest pose in model space. A matrix alone cannot tell a mirrored joint from a turned one;
    /// the signs of these scales can.
    rest: Vec<Transform>,
    /// By joint, while weights are being set.
    below: Vec<DrivenBelow>,
    /// The blended joints in model space, while [`Self::blend_into`] runs.
    blended: Vec<Transform>,
}

/// The nearest driven joints in a subtree: how many, their largest weight, and the sums of their
/// positions as given and at rest.
#[derive(Clone, Copy, Debug, Default)]
struct DrivenBelow {
    count: f32,
    weight: f32,
    given: Vec3,
    rest: Vec3,
}

impl PhysicsPose {
    /// A pose with every weight at 0, which changes nothing.
    pub fn new(skeleton: &Arc<Skeleton>) -> Self {
        let mut rest = Vec::new();
        walk(skeleton, &Transform::IDENTITY, |joint| skeleton.joint(joint).rest, &mut rest);
        Self {
            skeleton: Arc::clone(skeleton),
            frames: vec![Frame::IDENTITY; rest.len()],
            weights: vec![0.0; rest.len()],
            below: Vec::new(),
            blended: rest.clone(),
            rest,
        }
    }

    /// The skeleton that it poses.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// Each joint's frame in model space.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Each joint's weight, in 0..=1.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// An error unless [`Self::set_matrices`] would take these for a pose of this skeleton.
    pub fn check_matrices(
        skeleton: &Skeleton,
        matrices: &[Affine3],
        weights: &[f32],
    ) -> Result<()> {
        check(skeleton, matrices, weights, |matrix| {
            let columns = matrix.to_cols_array();
            columns.iter().all(|value| value.abs() <= MAX_MAGNITUDE)
        })
    }

    /// Takes one model matrix and one weight per joint. Scale is dropped, weights are clamped to
    /// 0..=1, and the matrix of a joint at weight 0 is not read. Such a joint that lies between
    /// driven ones, as a neck without a body does, gets their weight and points at the lower ones.
    pub fn set_matrices(&mut self, matrices: &[Affine3], weights: &[f32]) -> Result<()> {
        Self::check_matrices(&self.skeleton, matrices, weights)?;
        for (index, (matrix, &weight)) in matrices.iter().zip(weights).enumerate() {
            let scale = self.rest[index].scale;
            self.set(index, weight, || {
                // A rigid body's matrix has no mirror in it, whatever the joint's scale.
                let mirrors = |determinant: f32| determinant < 0.0;
                let fits =
                    mirrors(matrix.matrix3.determinant()) == mirrors(scale.element_product());
                let split =
                    Transform::from_matrix_like(matrix, if fits { scale } else { Vec3::ONE });
                Frame::new(split.translation, split.rotation)
            });
        }
        self.bridge_gaps();
        Ok(())
    }

    /// Like [`Self::set_matrices`], from positions and rotations.
    pub fn set_frames(&mut self, frames: &[Frame], weights: &[f32]) -> Result<()> {
        check(&self.skeleton, frames, weights, |frame| {
            frame.position.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all()
                && (1e-6..MAX_MAGNITUDE).contains(&frame.rotation.norm())
        })?;
        for (index, (frame, &weight)) in frames.iter().zip(weights).enumerate() {
            self.set(index, weight, || Frame::new(frame.position, frame.rotation.normalized()));
        }
        self.bridge_gaps();
        Ok(())
    }

    /// Blends this pose over an animated one.
    ///
    /// A joint turns towards its frame, seen from its already blended parent. Only the head of a
    /// driven subtree moves, so no bone below it stretches. A joint at weight 0 rides on its parent.
    pub fn blend_into(&mut self, pose: &mut BonePose) -> Result<()> {
        self.blend_faded_into(pose, 1.0)
    }

    /// [`Self::blend_into`] with every weight multiplied by `fade`, which is clamped to 0..=1.
    pub fn blend_faded_into(&mut self, pose: &mut BonePose, fade: f32) -> Result<()> {
        let fade = fade.clamp(0.0, 1.0);
        self.skeleton.check_same(pose.skeleton(), "the pose")?;
        for (index, joint) in self.skeleton.joints().iter().enumerate() {
            let (id, weight, frame) =
                (JointId::new(index), self.weights[index] * fade, self.frames[index]);
            let parent = joint.parent.map_or(Transform::IDENTITY, |p| self.blended[p.index()]);
            let mut local = pose.joint(id);
            if weight > 0.0 {
                let into_parent = parent.rotation.conjugate();
                let turned = into_parent.compose(frame.rotation);
                local.rotation = if weight < 1.0 {
                    rotation::slerp(local.rotation, turned, weight)
                } else {
                    turned.normalized()
                };
                pose.set_rotation(id, local.rotation);
                if joint.parent.is_none_or(|parent| self.weights[parent.index()] == 0.0) {
                    let moved =
                        into_parent.rotate(frame.position - parent.translation) / parent.scale;
                    // Along a collapsed axis every translation leads to the same place.
                    let moved = Vec3::select(moved.is_finite_mask(), moved, local.translation);
                    local.translation = local.translation * (1.0 - weight) + moved * weight;
                    pose.set_translation(id, local.translation);
                }
            }
            self.blended[index] = compose(&parent, &local);
        }
        Ok(())
    }

    /// Appends the pose to a snapshot.
    #[doc(hidden)]
    pub fn write(&self, bytes: &mut Vec<u8>) {
        for (Frame { position: p, rotation: q }, &weight) in self.frames.iter().zip(&self.weights) {
            let values = [p.x, p.y, p.z, q.x, q.y, q.z, q.w, weight];
            bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        }
    }

    /// Takes what [`Self::write`] gave off the front of `bytes`. After an error it is of no use.
    #[doc(hidden)]
    pub fn read_over(&mut self, bytes: &mut &[u8]) -> Result<()> {
        let broken = || error!(BadData, "a stored physics pose is broken");
        for (frame, weight) in self.frames.iter_mut().zip(&mut self.weights) {
            let (words, _) = bytes.split_off(..32).ok_or_else(broken)?.as_chunks();
            let values: [f32; 8] = std::array::from_fn(|index| f32::from_le_bytes(words[index]));
            *frame = Frame::new(Vec3::from_slice(&values), Quat::from_slice(&values[3..]));
            *weight = values[7];
            let is_unit = (frame.rotation.norm() - 1.0).abs() < 1e-2;
            if !(is_unit && frame.position.is_finite() && (0.0..=1.0).contains(weight)) {
                return Err(broken());
            }
        }
        Ok(())
    }

    /// Drives each joint at weight 0 that has driven joints above and below it. Left alone it would
    /// go on playing the animation, and its child would come loose as the head of a subtree.
    fn bridge_gaps(&mut self) {
        let Self { skeleton, frames, weights, rest, below, .. } = self;
        below.clear();
        below.resize(rest.len(), DrivenBelow::default());
        for (index, joint) in skeleton.joints().iter().enumerate().rev() {
            let (weight, given) = (weights[index], frames[index].position);
            let own = DrivenBelow { count: 1.0, weight, given, rest: rest[index].translation };
            let own = if weight > 0.0 { own } else { below[index] };
            if let Some(all) = joint.parent.map(|parent| &mut below[parent.index()]) {
                (all.count, all.weight) = (all.count + own.count, all.weight.max(own.weight));
                (all.given, all.rest) = (all.given + own.given, all.rest + own.rest);
            }
        }
        for (index, joint) in skeleton.joints().iter().enumerate() {
            let Some(parent) = joint.parent.map(JointId::index) else { continue };
            let ends = below[index];
            if weights[index] > 0.0 || weights[parent] == 0.0 || ends.weight == 0.0 {
                continue;
            }
            let turn = frames[parent].rotation.compose(rest[parent].rotation.conjugate());
            let origin = rest[index].translation;
            let position = frames[parent].position + turn.rotate(origin - rest[parent].translation);
            let (from, to) = (ends.rest / ends.count - origin, ends.given / ends.count - position);
            // Positions that no turn could reach tell nothing of the turn.
            let aim = match (0.5..2.0).contains(&(to.length() / from.length())) {
                true => rotation_arc(turn.rotate(from).normalize(), to.normalize()),
                false => Quat::IDENTITY,
            };
            frames[index] =
                Frame::new(position, aim.compose(turn).compose(rest[index].rotation).normalized());
            weights[index] = weights[parent].min(ends.weight);
        }
    }

    fn set(&mut self, index: usize, weight: f32, frame: impl FnOnce() -> Frame) {
        (self.frames[index], self.weights[index]) =
            if is_driven(weight) { (frame(), weight.min(1.0)) } else { (Frame::IDENTITY, 0.0) };
    }
}

/// Subnormal weights count as 0, as they do on a thread that flushes them.
fn is_driven(weight: f32) -> bool {
    weight >= f32::MIN_POSITIVE
}

fn check<T>(
    skeleton: &Skeleton,
    transforms: &[T],
    weights: &[f32],
    is_sound: impl Fn(&T) -> bool,
) -> Result<()> {
    let (joints, given, weighted) = (skeleton.joint_count(), transforms.len(), weights.len());
    ensure!(
        given == joints && weighted == joints,
        InvalidArgument,
        "the physics pose has {given} transforms and {weighted} weights, but {skeleton} has {joints} joints"
    );
    for (index, (transform, &weight)) in transforms.iter().zip(weights).enumerate() {
        let name = &skeleton.joints()[index].name;
        ensure!(
            !weight.is_nan(),
            InvalidArgument,
            "the physics weight of joint #{index} {name:?} is NaN"
        );
        ensure!(
            !is_driven(weight) || is_sound(transform),
            InvalidArgument,
            "the physics transform of joint #{index} {name:?} is not finite, is too large or has no rotation"
        );
    }
    Ok(())
}
