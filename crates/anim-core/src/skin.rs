//! What binds a mesh to a skeleton.

use glam::{Affine3, DVec3, Vec3};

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

/// Triangles of one material, for a host's renderer. A rigid mesh has a skin of one joint. An array
/// has an entry for each vertex, or none if the file has none.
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
    /// Index of its material in the rig.
    pub material: Option<usize>,
    /// In mesh space.
    pub normals: Vec<Vec3>,
    /// As in glTF: a direction, and the sign of the bitangent.
    pub tangents: Vec<[f32; 4]>,
    /// Sets of texture coordinates. As in glTF, (0, 0) is an image's top left corner.
    pub uvs: Vec<Vec<[f32; 2]>>,
    /// Linear RGBA, which multiplies the material's.
    pub colors: Vec<[f32; 4]>,
    /// What morph targets add to `normals` at weight 1.
    pub morph_normals: Vec<(MorphId, Vec<Vec3>)>,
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

    /// Its normals or, if it has none, the mean of the triangles around each vertex, by area.
    pub fn normals_or_smooth(&self) -> Vec<Vec3> {
        if !self.normals.is_empty() {
            return self.normals.clone();
        }
        let mut sums = vec![DVec3::ZERO; self.positions.len()];
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|corner| self.positions[corner as usize].as_dvec3());
            corners.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
        }
        sums.into_iter().map(|sum| sum.normalize_or(DVec3::Y).as_vec3()).collect()
    }

    /// The most joints that move one vertex.
    pub fn max_influences(&self) -> usize {
        let mut counts = vec![0; self.positions.len()];
        self.influences.iter().for_each(|share| counts[share.vertex as usize] += 1);
        counts.into_iter().max().unwrap_or(0)
    }

    /// For each vertex in turn, `count` joints of the skin with their weights, as a vertex shader
    /// takes them: the strongest first, scaled to sum to 1, and then joint 0 at weight 0.
    pub fn strongest_influences(&self, count: usize) -> Vec<(u32, f32)> {
        let mut sorted = self.influences.clone();
        sorted.sort_by(|a, b| a.vertex.cmp(&b.vertex).then(b.weight.total_cmp(&a.weight)));
        let mut all = vec![(0, 0.0); self.positions.len() * count];
        for own in sorted.chunk_by(|a, b| a.vertex == b.vertex) {
            let (start, kept) = (own[0].vertex as usize * count, &own[..own.len().min(count)]);
            let sum: f32 = kept.iter().map(|share| share.weight).sum();
            for (place, share) in all[start..].iter_mut().zip(kept).filter(|_| sum > 0.0) {
                *place = (share.joint, share.weight / sum);
            }
        }
        all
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
        let arrays: [(&str, usize, &[f32]); 3] = [
            ("normals", 3, bytemuck::cast_slice(&self.normals)),
            ("tangents", 4, self.tangents.as_flattened()),
            ("colours", 4, self.colors.as_flattened()),
        ];
        let uvs = self.uvs.iter().map(|set| ("texture coordinates", 2, set.as_flattened()));
        for (name, width, numbers) in arrays.into_iter().chain(uvs) {
            let fits = numbers.is_empty() || numbers.len() == width * vertices;
            ensure!(fits, BadData, "its {name} are not one for each of its {vertices} vertices");
            ensure!(numbers.iter().all(|x| x.is_finite()), BadData, "its {name} are not finite");
        }
        for (morph, displacements) in self.morph_targets.iter().chain(&self.morph_normals) {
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
