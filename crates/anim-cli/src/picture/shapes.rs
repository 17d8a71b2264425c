//! The triangles that stand for a character, a bone or a target.

use anim_core::{CharacterPose, Rig};
use glam::{Affine3, Vec3, vec3};

use super::Bounds;

const PLAIN: Vec3 = vec3(0.62, 0.66, 0.72);
const BONE: Vec3 = vec3(0.9, 0.55, 0.15);

/// Triangles of one colour, in world space.
pub struct Shape {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Linear RGB.
    pub color: Vec3,
}

impl Shape {
    /// A rig's meshes in a pose, given the weight of each morph target.
    pub fn meshes(rig: &Rig, pose: &CharacterPose, morphs: &[f32], world: &Affine3) -> Vec<Self> {
        let skins =
            rig.skins().iter().map(|skin| skin.matrices(pose).map(|matrix| *world * matrix));
        let skins: Vec<Vec<Affine3>> = skins.map(Iterator::collect).collect();
        let shapes =
            rig.meshes().iter().filter(|mesh| !mesh.triangles.is_empty()).map(|mesh| Self {
                positions: mesh.deform(&skins[mesh.skin], morphs),
                triangles: mesh.triangles.clone(),
                // Pure white, which files use under a texture, would vanish against the sky.
                color: mesh.color.map_or(PLAIN, |color| Vec3::from(color).min(Vec3::splat(0.8))),
            });
        shapes.collect()
    }

    /// A knob at each joint, and a spike from each joint to each of its children.
    pub fn bones(pose: &CharacterPose, world: &Affine3) -> Self {
        let joints: Vec<Vec3> =
            pose.matrices().iter().map(|m| world.transform_point3(m.translation)).collect();
        let size = Bounds::of(joints.iter().copied()).size().max_element();
        let size = if size > 0.0 { size } else { 10.0 };
        let mut shape = Self { positions: Vec::new(), triangles: Vec::new(), color: BONE };
        for (joint, &at) in pose.skeleton().joints().iter().zip(&joints) {
            shape.add_knob(at, 0.008 * size);
            if let Some(from) = joint.parent.map(|parent| joints[parent.index()]) {
                shape.add_spike(from, at, 0.2, (0.12 * from.distance(at)).min(0.018 * size));
            }
        }
        shape
    }

    /// A diamond that marks a point.
    pub fn marker(at: Vec3, radius: f32, color: Vec3) -> Self {
        let mut shape = Self { positions: Vec::new(), triangles: Vec::new(), color };
        shape.add_knob(at, radius);
        shape
    }

    /// One per vertex: the mean of its triangles' normals, by area.
    pub fn normals(&self) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
            triangle.iter().for_each(|&vertex| normals[vertex as usize] += (b - a).cross(c - a));
        }
        normals.into_iter().map(Vec3::normalize_or_zero).collect()
    }

    fn add_knob(&mut self, at: Vec3, radius: f32) {
        self.add_spike(at - Vec3::Y * radius, at + Vec3::Y * radius, 0.5, radius);
    }

    /// An octahedron that is widest at the share `waist` of its length.
    fn add_spike(&mut self, from: Vec3, to: Vec3, waist: f32, radius: f32) {
        let Some(axis) = (to - from).try_normalize() else { return };
        let (u, v) = axis.any_orthonormal_pair();
        let rim = [u, v, -u, -v, u].map(|out| from.lerp(to, waist) + out * radius);
        for corners in
            rim.windows(2).flat_map(|edge| [[from, edge[1], edge[0]], [to, edge[0], edge[1]]])
        {
            self.triangles.push([0, 1, 2].map(|corner| self.positions.len() as u32 + corner));
            self.positions.extend(corners);
        }
    }
}
