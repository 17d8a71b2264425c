//! Poses in character space and in global space. They are matrices, since non-uniform scale shears.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use glam::Affine3;

use crate::{BonePose, JointId, Result, Skeleton, Transform, ensure};

macro_rules! matrix_pose {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name {
            skeleton: Arc<Skeleton>,
            matrices: Box<[Affine3]>,
        }

        impl $name {
            /// The rest pose, with the character at the origin.
            pub fn rest(skeleton: &Arc<Skeleton>) -> Self {
                let matrices = skeleton.joints().iter().map(|joint| joint.rest_model).collect();
                Self { skeleton: Arc::clone(skeleton), matrices }
            }

            /// The skeleton that it poses.
            pub fn skeleton(&self) -> &Arc<Skeleton> {
                &self.skeleton
            }

            /// One matrix per joint, by id.
            #[inline]
            pub fn matrices(&self) -> &[Affine3] {
                &self.matrices
            }

            /// One matrix per joint, by id. Changing one does not move its children.
            #[inline]
            pub fn matrices_mut(&mut self) -> &mut [Affine3] {
                &mut self.matrices
            }
        }

        impl Index<JointId> for $name {
            type Output = Affine3;

            #[inline]
            fn index(&self, joint: JointId) -> &Affine3 {
                &self.matrices[joint.index()]
            }
        }

        impl IndexMut<JointId> for $name {
            #[inline]
            fn index_mut(&mut self, joint: JointId) -> &mut Affine3 {
                &mut self.matrices[joint.index()]
            }
        }
    };
}

matrix_pose! {
    /// Each joint's model matrix: relative to the character.
    CharacterPose
}

matrix_pose! {
    /// Each joint's matrix in the world.
    GlobalPose
}

impl CharacterPose {
    /// Becomes a bone pose of the same skeleton, composed down the hierarchy.
    pub fn set_from_bone(&mut self, pose: &BonePose) -> Result<()> {
        self.skeleton.check_same(pose.skeleton(), "the pose")?;
        self.walk(pose);
        Ok(())
    }

    /// The same pose in bone space, with the morph targets at rest.
    pub fn to_bone(&self) -> BonePose {
        let mut pose = BonePose::rest(&self.skeleton);
        self.split_into(&mut pose);
        pose
    }

    /// The same pose in the world, for a character placed by `world`.
    pub fn to_global(&self, world: &Affine3) -> GlobalPose {
        let matrices = self.matrices.iter().map(|matrix| *world * *matrix).collect();
        GlobalPose { skeleton: Arc::clone(&self.skeleton), matrices }
    }

    pub(crate) fn walk(&mut self, pose: &BonePose) {
        for (index, joint) in self.skeleton.joints().iter().enumerate() {
            let local = pose.joint(JointId::new(index)).to_matrix();
            self.matrices[index] = joint.parent.map_or(local, |p| self.matrices[p.index()] * local);
        }
    }

    fn split_into(&self, pose: &mut BonePose) {
        for (index, joint) in self.skeleton.joints().iter().enumerate() {
            let model = self.matrices[index];
            let local = joint.parent.map_or(model, |parent| self[parent].inverse() * model);
            // Under a parent of scale 0 nothing is known of the child, so it keeps what it has.
            if local.is_finite() {
                let id = JointId::new(index);
                pose.set_joint(id, Transform::from_matrix_like(&local, pose.scale(id)));
            }
        }
    }
}

impl BonePose {
    /// Takes the joints of a character pose of the same skeleton. Morph weights stay, and so do
    /// the signs of scales where the matrices allow.
    pub fn set_from_character(&mut self, pose: &CharacterPose) -> Result<()> {
        self.skeleton.check_same(&pose.skeleton, "the pose")?;
        pose.split_into(self);
        Ok(())
    }
}

impl GlobalPose {
    /// The same pose relative to a character placed by `world`.
    pub fn to_character(&self, world: &Affine3) -> Result<CharacterPose> {
        let inverse = world.inverse();
        ensure!(
            inverse.is_finite(),
            InvalidArgument,
            "the character's world matrix has no inverse"
        );
        let matrices = self.matrices.iter().map(|matrix| inverse * *matrix).collect();
        Ok(CharacterPose { skeleton: Arc::clone(&self.skeleton), matrices })
    }
}
