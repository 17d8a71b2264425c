//! What binds a mesh to a skeleton.

use glam::{Affine3, Vec3};

use crate::{CharacterPose, JointId, MorphId, Result, Skeleton, ensure};

/// The joints that a mesh is bound to, in the mesh's own order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skin {
    /// As the file spells it.
    pub name: String,
    /// The skeleton's joint for each of the skin's.
    pub joints: Vec<JointId>,
    /// From mesh space to each joint's space; one per entry of `joints`.
    pub inverse_binds: Vec<Affine3>,
}

impl Skin {
    /// A skin with one inverse bind matrix per joint.
    pub fn new(name: impl Into<String>, joints: Vec<JointId>, inverse_binds: Vec<Affine3>) -> Self {
        Self { name: name.into(), joints, inverse_binds }
    }

    /// A skin over every joint, for a mesh modelled in the rest pose.
    pub fn at_rest(name: impl Into<String>, skeleton: &Skeleton) -> Self {
        let inverse_binds = skeleton.joints().iter().map(|j| j.rest_model.inverse()).collect();
        Self::new(name, skeleton.joint_ids().collect(), inverse_binds)
    }

    /// The skinning matrices of a pose, in the skin's order.
    pub fn matrices<'a>(&'a self, pose: &'a CharacterPose) -> impl Iterator<Item = Affine3> + 'a {
        self.joints.iter().zip(&self.inverse_binds).map(|(&joint, bind)| pose[joint] * *bind)
    }

    pub(crate) fn check(&self, skeleton: &Skeleton) -> Result<()> {
        let (joints, binds) = (self.joints.len(), self.inverse_binds.len());
        ensure!(joints == binds, BadData, "{joints} joints but {binds} inverse bind matrices");
        for (index, (joint, bind)) in self.joints.iter().zip(&self.inverse_binds).enumerate() {
            skeleton.joint_at(joint.index())?;
            ensure!(bind.is_finite(), BadData, "inverse bind matrix #{index} is not finite");
        }
        Ok(())
    }
}

/// Triangles for pictures and export; the runtime itself never reads them. A rigid mesh has a skin
/// of one joint.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Mesh {
    /// As the file spells it.
    pub name: String,
    /// Index of its skin in the rig.
    pub skin: usize,
    /// In mesh space.
    pub positions: Vec<Vec3>,
    /// Indices of `positions`, counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Which of the skin's joints move which vertex. A vertex's weights sum to 1.
    pub influences: Vec<Influence>,
    /// Displacements of `positions` at weight 1, applied before skinning.
    pub morph_targets: Vec<(MorphId, Vec<Vec3>)>,
    /// Linear RGB, if the file gives a plain colour.
    pub color: Option<[f32; 3]>,
}

/// One joint's share in one vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Influence {
    /// Index of the mesh's `positions`.
    pub vertex: u32,
    /// Index of the skin's `joints`.
    pub joint: u32,
    /// In 0..=1.
    pub weight: f32,
}

impl Mesh {
    /// The vertices in model space, given [`Skin::matrices`] and the skeleton's morph weights.
    pub fn deform(&self, skinning: &[Affine3], morph_weights: &[f32]) -> Vec<Vec3> {
        let mut morphed = self.positions.clone();
        for (morph, displacements) in &self.morph_targets {
            let weight = morph_weights.get(morph.index()).copied().unwrap_or(0.0);
            morphed.iter_mut().zip(displacements).for_each(|(at, by)| *at += *by * weight);
        }
        let mut skinned = vec![Vec3::ZERO; morphed.len()];
        for &Influence { vertex, joint, weight } in &self.influences {
            let moved = skinning[joint as usize].transform_point3(morphed[vertex as usize]);
            skinned[vertex as usize] += moved * weight;
        }
        skinned
    }

    pub(crate) fn check(&self, skeleton: &Skeleton, skins: &[Skin]) -> Result<()> {
        ensure!(self.skin < skins.len(), BadData, "skin #{} does not exist", self.skin);
        let (vertices, joints) = (self.positions.len(), skins[self.skin].joints.len());
        ensure!(self.positions.iter().all(|p| p.is_finite()), BadData, "a vertex is not finite");
        let used = self.triangles.iter().flatten().chain(self.influences.iter().map(|i| &i.vertex));
        for &vertex in used {
            ensure!((vertex as usize) < vertices, BadData, "vertex #{vertex} does not exist");
        }
        for &Influence { vertex, joint, weight } in &self.influences {
            ensure!(
                (joint as usize) < joints && weight.is_finite(),
                BadData,
                "vertex #{vertex} has weight {weight} on joint #{joint} of a skin of {joints}"
            );
        }
        for (morph, displacements) in &self.morph_targets {
            ensure!(
                morph.index() < skeleton.morphs().len()
                    && displacements.len() == vertices
                    && displacements.iter().all(|d| d.is_finite()),
                BadData,
                "morph target #{} does not fit the mesh",
                morph.0
            );
        }
        Ok(())
    }
}
