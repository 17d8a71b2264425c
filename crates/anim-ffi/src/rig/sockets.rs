//! What rides on a rig's joints: sockets, and the boxes of its bounds.

use std::ffi::c_char;

use anim_core::{Aabb, JointBox, JointId, Result, Rig, Socket, SocketId};

use super::AnimRig;
use crate::boundary::{AnimStatus, call};
use crate::{AnimString, AnimTransform, AnimVec3};

/// A socket to add: a frame that rides on a joint. The scale that the joint has at rest is taken
/// out of it, so a sword in metres keeps its size on a rig that was exported in centimetres.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimSocketSource {
    /// Not empty, and no other socket of the rig has it.
    pub name: *const c_char,
    /// What it rides on.
    pub joint: u32,
    /// From the joint, along its axes, in the units of model space whatever the joint's scale.
    pub offset: AnimTransform,
}

/// One socket.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimSocketInfo {
    /// No other socket of the rig has it.
    pub name: AnimString,
    /// What it rides on.
    pub joint: u32,
    /// As in AnimSocketSource.
    pub offset: AnimTransform,
}

/// A box along the axes of some space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AnimBounds {
    /// Its lowest corner.
    pub min: AnimVec3,
    /// Its highest corner.
    pub max: AnimVec3,
}

impl From<Aabb> for AnimBounds {
    fn from(Aabb { min, max }: Aabb) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

/// Makes a rig like `rig`, sharing its clips, that has these sockets after its own. Compile graphs
/// for the new one.
///
/// Ownership: the caller releases `*extended`; the sockets are copied. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_with_sockets(
    rig: *const AnimRig,
    sockets: *const AnimSocketSource,
    count: u32,
    extended: *mut *mut AnimRig,
) -> AnimStatus {
    call(|| {
        let socket = |&AnimSocketSource { name, joint, offset }| {
            Ok(Socket::new(text!(name), JointId(joint), offset.into()))
        };
        let sockets = items!(sockets, count).iter().map(socket).collect::<Result<Vec<_>>>()?;
        let (out, rig) = (output!(extended), Rig::clone(&borrow!(rig).0));
        out.write(AnimRig::handle(rig.with_sockets(sockets)?));
        Ok(())
    })
}

/// Gives the number of a rig's sockets, from its import settings and from anim_rig_with_sockets.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_count_sockets(
    rig: *const AnimRig,
    count: *mut u32,
) -> AnimStatus {
    call(|| {
        output!(count).write(borrow!(rig).0.sockets().len() as u32);
        Ok(())
    })
}

/// Finds the socket of this name. If there is none, the message lists the nearest names.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_find_socket(
    rig: *const AnimRig,
    name: *const c_char,
    socket: *mut u32,
) -> AnimStatus {
    call(|| {
        output!(socket).write(borrow!(rig).0.find_socket(text!(name))?.0);
        Ok(())
    })
}

/// Describes a socket.
///
/// Ownership: the name lasts as long as `rig`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_get_socket(
    rig: *const AnimRig,
    socket: u32,
    info: *mut AnimSocketInfo,
) -> AnimStatus {
    call(|| {
        let Socket { name, joint, offset, .. } = borrow!(rig).0.socket(SocketId(socket))?;
        let (name, joint, offset) = (name.as_str().into(), joint.0, (*offset).into());
        output!(info).write(AnimSocketInfo { name, joint, offset });
        Ok(())
    })
}

/// Makes a rig like `rig` whose bounds also hold `boxes[i]`, in the own space of `joints[i]`: for a
/// mesh that only you have, or for a weapon.
///
/// Ownership: the caller releases `*extended`; the arrays are copied. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_with_bounds(
    rig: *const AnimRig,
    joints: *const u32,
    boxes: *const AnimBounds,
    count: u32,
    extended: *mut *mut AnimRig,
) -> AnimStatus {
    call(|| {
        let boxes = items!(joints, count).iter().zip(items!(boxes, count)).map(|(&joint, own)| {
            JointBox::new(JointId(joint), Aabb { min: own.min.into(), max: own.max.into() })
        });
        let (out, rig) = (output!(extended), Rig::clone(&borrow!(rig).0));
        out.write(AnimRig::handle(rig.with_bounds(boxes)?));
        Ok(())
    })
}
