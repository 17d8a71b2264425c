//! Which matrices a host wants, in what order and shape.

use std::sync::Arc;

use glam::Affine3;

use crate::{JointId, Result, Skeleton, Skin};

/// How a matrix lies in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatrixFormat {
    /// 12 floats: three rows, each ending in its translation. The fastest, and what shaders want.
    Rows3x4,
    /// 16 floats, column by column, as in glTF.
    Columns4x4,
}

impl MatrixFormat {
    /// Floats per matrix.
    pub const fn floats(self) -> usize {
        match self {
            Self::Rows3x4 => 12,
            Self::Columns4x4 => 16,
        }
    }
}

/// The matrices to write for each character. Make it once and use it for every update.
#[derive(Clone, Debug)]
pub struct MatrixLayout {
    skeleton: Arc<Skeleton>,
    format: MatrixFormat,
    /// By joint, so that the hierarchy walk writes each matrix while it has it in registers.
    pub(crate) entries: Box<[Entry]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub joint: JointId,
    /// In floats from the start of a character's matrices.
    pub offset: usize,
    pub inverse_bind: Option<[f32; 12]>,
}

impl MatrixLayout {
    /// Every joint's model matrix, by id.
    pub fn model(skeleton: &Arc<Skeleton>, format: MatrixFormat) -> Self {
        Self::new(skeleton, skeleton.joint_ids().map(|joint| (joint, None)), format)
    }

    /// The model matrices of these joints, in this order: a host's own order, or a few attachments.
    pub fn joints(
        skeleton: &Arc<Skeleton>,
        joints: &[JointId],
        format: MatrixFormat,
    ) -> Result<Self> {
        joints.iter().try_for_each(|joint| skeleton.joint_at(joint.index()).map(drop))?;
        Ok(Self::new(skeleton, joints.iter().map(|&joint| (joint, None)), format))
    }

    /// Model matrix times inverse bind, in the skin's order.
    pub fn skinning(skeleton: &Arc<Skeleton>, skin: &Skin, format: MatrixFormat) -> Result<Self> {
        skin.check(skeleton).map_err(|e| e.at(format!("skin {:?}", skin.name)))?;
        let entries = skin.joints.iter().zip(&skin.inverse_binds);
        Ok(Self::new(skeleton, entries.map(|(&joint, bind)| (joint, Some(bind))), format))
    }

    /// The skeleton that it was made for.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// The shape of each matrix.
    pub fn format(&self) -> MatrixFormat {
        self.format
    }

    /// Matrices per character.
    pub fn matrix_count(&self) -> usize {
        self.entries.len()
    }

    /// Floats per character.
    #[inline]
    pub fn floats(&self) -> usize {
        self.entries.len() * self.format.floats()
    }

    fn new<'a>(
        skeleton: &Arc<Skeleton>,
        matrices: impl Iterator<Item = (JointId, Option<&'a Affine3>)>,
        format: MatrixFormat,
    ) -> Self {
        let entry = |(index, (joint, bind)): (usize, (JointId, Option<&Affine3>))| Entry {
            joint,
            offset: index * format.floats(),
            inverse_bind: bind.map(Affine3::to_cols_array),
        };
        let mut entries: Box<[Entry]> = matrices.enumerate().map(entry).collect();
        entries.sort_by_key(|entry| entry.joint);
        Self { skeleton: Arc::clone(skeleton), format, entries }
    }
}
