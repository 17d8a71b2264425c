//! The pose that a rig's skins were bound in, from their inverse bind matrices.

use glam::{Affine3, Mat3, Quat, Vec3};

use super::facing::nearest_axis;
use super::{Humanoid, Stance, StanceSource};
use crate::portable::PortableQuat;
use crate::{JointId, Skeleton, Skin, Transform};

pub(super) struct BindPose {
    /// Square to the model's axes, though perhaps not upright: a mesh has a space of its own.
    pub pose: Stance,
    /// The mesh's origin in that pose. Most characters are modelled standing on it.
    pub origin: Vec3,
    is_bound: Vec<bool>,
}

impl BindPose {
    /// `None` without a skin of several joints.
    pub fn new(skeleton: &Skeleton, skins: &[Skin], rest: &Stance) -> Option<Self> {
        // By joint: each skin that has it, with its inverse bind matrix there.
        let mut binds = vec![Vec::new(); skeleton.joint_count()];
        for (index, skin) in skins.iter().enumerate().filter(|(_, skin)| skin.joints.len() > 1) {
            let pairs = skin.joints.iter().zip(&skin.inverse_binds);
            for (joint, bind) in pairs.filter(|(_, bind)| bind.inverse().is_finite()) {
                binds[joint.index()].push((index, *bind));
            }
        }
        // By skin: from its mesh's space to model space, which its topmost joint settles.
        let mut spaces: Vec<Option<Affine3>> = vec![None; skins.len()];
        let (mut pose, mut origin) = (rest.clone(), None);
        pose.source = StanceSource::Bind;
        pose.rebuild(skeleton, |joint, mut model| {
            let binds = &binds[joint.index()];
            let (_, first) = binds.first()?;
            let known = |(skin, bind): &(usize, Affine3)| Some(spaces[*skin]? * bind.inverse());
            if let Some(placed) = binds.iter().find_map(known) {
                model = placed;
            } else if origin.is_none() {
                // This joint is posed too, and all that is known is that the mesh lay square.
                let turn = Transform::from_matrix(&(model * *first)).rotation;
                model.matrix3 =
                    Mat3::from_quat(square(turn).compose(turn.conjugate())) * model.matrix3;
                origin = Some((model * *first).translation);
            }
            for (skin, bind) in binds {
                spaces[*skin].get_or_insert(model * *bind);
            }
            Some(model)
        });
        let is_bound = binds.iter().map(|binds| !binds.is_empty()).collect();
        Some(Self { pose, origin: origin?, is_bound })
    }

    /// The same with the bone lengths of the rest pose. `None` unless the skin covers the body's
    /// limbs, and has their bones where the skeleton has them.
    pub fn fitted(mut self, skeleton: &Skeleton, body: &Humanoid) -> Option<Self> {
        let mut local = self.pose.locals().to_vec();
        let agrees = |joint: JointId| {
            let (rest, bound) = (skeleton.joint(joint).rest, local[joint.index()]);
            rest.translation.distance(bound.translation) <= 0.5 * rest.translation.length()
        };
        let covers = |joint: JointId| self.is_bound[joint.index()];
        let limbs = body.limbs();
        if !limbs.iter().all(|limb| covers(limb.upper) && covers(limb.lower) && agrees(limb.lower))
        {
            return None;
        }
        let is_loose = |index: usize| {
            let mut own = limbs.iter().filter(|limb| limb.end.index() == index);
            own.any(|limb| !skeleton.subtree(limb.lower).contains(&index))
        };
        for index in skeleton.subtree(body.hips).skip(1).filter(|&index| !is_loose(index)) {
            local[index].translation = skeleton.joints()[index].rest.translation;
        }
        self.pose = Stance::new(skeleton, StanceSource::Bind, local);
        Some(self)
    }
}

/// The nearest rotation that takes each axis onto an axis.
fn square(turn: Quat) -> Quat {
    let axes = Mat3::from_quat(turn);
    // Posing turns a body about the vertical most, so the axis that is nearest to it goes first.
    let up = nearest_axis(axes.row(1));
    let other = Vec3::new(up.z, up.x, up.y);
    let side = nearest_axis((axes * other).with_y(0.0));
    let from = Mat3::from_cols(other, up, other.cross(up));
    Quat::from_mat3(&(Mat3::from_cols(side, Vec3::Y, side.cross(Vec3::Y)) * from.transpose()))
}
