//! Which matrices a host wants, in what order and shape.

use std::sync::Arc;

use glam::{Affine3, Vec3};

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
    /// The joints that have entries, and their ancestors, by id.
    pub(crate) steps: Box<[Step]>,
    pub(crate) is_skinning: bool,
    /// Whether a joint has several entries.
    pub(crate) has_repeats: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub slot: u32,
    /// In floats from the start of a character's matrices.
    pub offset: usize,
    /// Row by row. Only a skinning layout reads it.
    pub inverse_bind: [[f32; 4]; 3],
}

/// One joint of the hierarchy walk.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub slot: u32,
    pub depth: u32,
    pub has_rest_scale: bool,
    /// Where its entries start, how many it has, and a copy of the first.
    pub start: u32,
    pub entries: u32,
    pub first: Entry,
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

    pub(crate) fn new<'a>(
        skeleton: &Arc<Skeleton>,
        matrices: impl Iterator<Item = (JointId, Option<&'a Affine3>)>,
        format: MatrixFormat,
    ) -> Self {
        let mut listed: Vec<_> = matrices.enumerate().collect();
        listed.sort_by_key(|(_, (joint, _))| *joint);
        let entry = |&(index, (joint, bind)): &(usize, (JointId, Option<&Affine3>))| {
            let columns = bind.unwrap_or(&Affine3::IDENTITY).to_cols_array_2d();
            Entry {
                slot: skeleton.slot(joint) as u32,
                offset: index * format.floats(),
                inverse_bind: std::array::from_fn(|row| columns.map(|column| column[row])),
            }
        };
        let entries: Box<[Entry]> = listed.iter().map(entry).collect();
        let before = |end: usize| listed.partition_point(|(_, (joint, _))| joint.index() < end);
        let step = |id: JointId| {
            let (joint, start) = (skeleton.joint(id), before(id.index()));
            (start < before(skeleton.subtree(id).end)).then(|| Step {
                slot: skeleton.slot(id) as u32,
                depth: joint.depth,
                has_rest_scale: joint.rest.scale != Vec3::ONE,
                start: start as u32,
                entries: (before(id.index() + 1) - start) as u32,
                first: entries[start],
            })
        };
        let steps: Box<[Step]> = skeleton.joint_ids().filter_map(step).collect();
        Self {
            skeleton: Arc::clone(skeleton),
            format,
            is_skinning: listed.iter().any(|(_, (_, bind))| bind.is_some()),
            has_repeats: steps.iter().any(|step| step.entries > 1),
            entries,
            steps,
        }
    }
}
