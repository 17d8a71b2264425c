//! Poses and velocities that the host gives to a graph.

use anim_core::glam::Vec3;
use anim_core::limits::MAX_MAGNITUDE;
use anim_core::{JointId, PoseDelta, ensure};
use anim_runtime::graph::{HostPoseId, VelocityId};

use super::held::check_each;
use super::{AnimCharacter, AnimCrowd, living};
use crate::boundary::{AnimStatus, call};
use crate::{ANIM_NONE, AnimPose, AnimVec3};

/// How fast a joint changes, per second, in its parent's frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AnimVelocity {
    /// In metres.
    pub linear: AnimVec3,
    /// The axis times the angle, in radians.
    pub angular: AnimVec3,
    /// Of each axis's scale.
    pub scale: AnimVec3,
}

impl AnimVelocity {
    fn parts(self) -> [Vec3; 3] {
        [self.linear, self.angular, self.scale].map(Vec3::from)
    }
}

/// Sets a `velocity_input` of each character, until it is replaced or cleared. A character has
/// `joint_count` velocities, one for each of the rig's joints; `stride` leads to the next one's.
///
/// Ownership: the velocities are copied. Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_set_velocities(
    crowd: *mut AnimCrowd,
    characters: *const AnimCharacter,
    count: u32,
    input: u32,
    velocities: *const AnimVelocity,
    joint_count: u32,
    stride: usize,
) -> AnimStatus {
    call(|| {
        let mut held = borrow!(crowd).write()?;
        let (crowd, scratch) = held.with_scratch();
        let (ids, skeleton) = (living(crowd, items!(characters, count))?, crowd.graph().skeleton());
        let joints = skeleton.joint_count();
        ensure!(
            joint_count as usize == joints,
            InvalidArgument,
            "{joint_count} velocities for {joints} joints"
        );
        let rows = argument!(rows, velocities, ids.len(), joints, stride);
        check_each(rows.clone(), |row| {
            let is_sound = |part: &Vec3| part.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all();
            for (joint, parts) in row.iter().map(|velocity| velocity.parts()).enumerate() {
                ensure!(
                    parts.iter().all(is_sound),
                    InvalidArgument,
                    "joint #{joint} has the velocity {parts:?}"
                );
            }
            Ok(())
        })?;

        scratch.velocity.take_if(|kept| !std::sync::Arc::ptr_eq(kept.skeleton(), skeleton));
        let delta = scratch.velocity.get_or_insert_with(|| PoseDelta::zero(skeleton));
        ids.zip(rows).try_for_each(|(id, row)| {
            delta.clear();
            for (joint, velocity) in (0..).map(JointId).zip(row) {
                let [linear, angular, scale] = velocity.parts();
                delta.set_joint(joint, linear, angular, scale);
            }
            crowd.set_velocity(id, VelocityId(input), Some(delta))
        })
    })
}

/// Clears one velocity input of each character or, with ANIM_NONE, all of them.
///
/// Ownership: none. Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_clear_velocities(
    crowd: *mut AnimCrowd,
    characters: *const AnimCharacter,
    count: u32,
    input: u32,
) -> AnimStatus {
    call(|| {
        let mut crowd = borrow!(crowd).write()?;
        living(&crowd, items!(characters, count))?.try_for_each(|id| match input {
            ANIM_NONE => crowd.clear_velocities(id),
            _ => crowd.set_velocity(id, VelocityId(input), None),
        })
    })
}

/// Sets a `host_pose` node of each character to its entry of `poses`, until it is replaced. An
/// entry of NULL clears it.
///
/// Ownership: the poses are copied. Threads: changes `crowd`, reads `poses`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_set_host_poses(
    crowd: *mut AnimCrowd,
    characters: *const AnimCharacter,
    count: u32,
    input: u32,
    poses: *const *const AnimPose,
) -> AnimStatus {
    call(|| {
        let (mut crowd, poses) = (borrow!(crowd).write()?, items!(poses, count));
        let ids = living(&crowd, items!(characters, count))?;
        let read = |pose: *const AnimPose| optional!(pose).map(|pose| pose.pose.read()).transpose();
        check_each(poses.iter(), |&pose| match read(pose)? {
            Some(pose) => crowd.graph().skeleton().check_same(pose.skeleton(), "the pose"),
            None => Ok(()),
        })?;
        ids.zip(poses).try_for_each(|(id, &pose)| {
            crowd.set_host_pose(id, HostPoseId(input), read(pose)?.as_deref())
        })
    })
}
