//! Named places on a rig, for what characters hold and wear.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3, Vec3};

use crate::limits::MAX_SOCKETS;
use crate::{
    JointId, MatrixFormat, MatrixLayout, Result, Rig, Skeleton, Skin, SocketId, Transform, ensure,
    names,
};

/// A frame that rides on a joint. The scale that the joint has at rest is taken out of it, so a
/// sword in metres keeps its size on a rig that was exported in centimetres. A scale that a clip
/// adds stays in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Socket {
    /// Not empty, and no other socket of the rig has it.
    pub name: String,
    /// What it rides on.
    pub joint: JointId,
    /// From the joint, along its axes, in the units of model space whatever the joint's scale.
    pub offset: Transform,
}

impl Socket {
    /// A socket at an offset from a joint.
    pub fn new(name: impl Into<String>, joint: JointId, offset: Transform) -> Self {
        Self { name: name.into(), joint, offset }
    }

    /// From the socket's space to its joint's. The joint's model matrix times this is the socket's.
    pub fn to_joint(&self, skeleton: &Skeleton) -> Affine3 {
        let rest = skeleton.joint(self.joint).rest_model;
        let unscaled = Transform { scale: Vec3::ONE, ..Transform::from_matrix(&rest) }.to_matrix();
        let unit = Affine3::from_mat3(rest.matrix3.inverse() * unscaled.matrix3);
        // A joint that is hidden at rest by a scale of 0 has no unit to take out.
        (if unit.is_finite() { unit } else { Affine3::IDENTITY }) * self.offset.to_matrix()
    }

    fn checked(self, skeleton: &Skeleton) -> Result<Self> {
        ensure!(!self.name.is_empty(), InvalidArgument, "it needs a name");
        skeleton.joint_at(self.joint.index())?;
        Ok(Self { offset: self.offset.checked()?, ..self })
    }
}

/// A rig's sockets.
#[derive(Clone, Debug, Default)]
pub(crate) struct RigSockets {
    all: Vec<Socket>,
    /// Their model matrices, if there are any.
    layout: Option<Arc<MatrixLayout>>,
}

impl Rig {
    /// The same rig with these sockets after those that it has.
    pub fn with_sockets(mut self, sockets: impl IntoIterator<Item = Socket>) -> Result<Self> {
        let all = &mut self.sockets.all;
        let mut names: BTreeSet<String> = all.iter().map(|s| s.name.clone()).collect();
        for socket in sockets {
            let place = format!("socket {:?}", socket.name);
            ensure!(
                all.len() < MAX_SOCKETS,
                LimitExceeded,
                "{place} is past the limit of {MAX_SOCKETS} sockets"
            );
            ensure!(names.insert(socket.name.clone()), InvalidArgument, "{place} is there twice");
            all.push(socket.checked(&self.skeleton).map_err(|e| e.at(place))?);
        }
        if !all.is_empty() {
            let places = all.iter().map(|socket| (socket.joint, socket.to_joint(&self.skeleton)));
            let (joints, to_joints) = places.unzip();
            let skin = Skin::new("sockets", joints, to_joints);
            let layout = MatrixLayout::skinning(&self.skeleton, &skin, MatrixFormat::Rows3x4)?;
            self.sockets.layout = Some(Arc::new(layout));
        }
        Ok(self)
    }

    /// Every socket, by id.
    pub fn sockets(&self) -> &[Socket] {
        &self.sockets.all
    }

    pub(crate) fn socket_layout(&self) -> Option<&MatrixLayout> {
        self.sockets.layout.as_deref()
    }

    /// The socket with this name.
    pub fn find_socket(&self, name: &str) -> Result<SocketId> {
        let all = self.sockets().iter().map(|socket| socket.name.as_str());
        let owner = format_args!("rig {:?}", self.skeleton.name());
        names::find(all, name, "socket", owner).map(SocketId::new)
    }

    /// One socket, or an error for an id of another rig.
    pub fn socket(&self, id: SocketId) -> Result<&Socket> {
        let (name, count) = (self.skeleton.name(), self.sockets().len());
        ensure!(
            id.index() < count,
            NotFound,
            "no socket #{} in rig {name:?}, which has {count}",
            id.0
        );
        Ok(&self.sockets()[id.index()])
    }
}
