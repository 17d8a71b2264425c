//! Fits shapes to the surface of a rig's meshes.

use anim_core::{BonePose, Rig};
use glam::Vec3;

use super::Shape;
use crate::Frame;

/// This share of a surface may stick out of its shape at each end of an axis: ears, a belt's buckle.
const OUTLIERS: f32 = 0.03;
/// A rigid mesh that reaches further out of the skin under it than this share of that skin's size
/// is a prop, such as a sword or a cape. A helmet is not.
const PROP_REACH: f32 = 0.3;

/// A vertex, in metres in model space, and the area around it.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub position: Vec3,
    pub area: f32,
    /// The index of its mesh, if only one joint moves that.
    rigid_mesh: Option<usize>,
}

/// The meshes' vertices, by the joint that moves each most.
pub(super) struct Surface(Vec<Vec<Sample>>);

impl Surface {
    /// Hair and cloth, which springs move, are left out.
    pub fn new(rig: &Rig, pose: &BonePose, scale: f32) -> Self {
        let (model, mut joints) =
            (pose.to_character(), vec![Vec::new(); rig.skeleton().joint_count()]);
        for (index, mesh) in rig.meshes().iter().enumerate() {
            let skin = &rig.skins()[mesh.skin];
            let positions = mesh.deform(&skin.matrices(&model).collect::<Vec<_>>(), pose.morphs());
            let mut areas = vec![0.0; positions.len()];
            for corners in &mesh.triangles {
                let [a, b, c] = corners.map(|corner| positions[corner as usize] * scale);
                let third = (b - a).cross(c - a).length() / 6.0;
                corners.iter().for_each(|&corner| areas[corner as usize] += third);
            }
            let mut owners = vec![(0.0, 0); positions.len()];
            for share in &mesh.influences {
                let owner = &mut owners[share.vertex as usize];
                if share.weight > owner.0 {
                    *owner = (share.weight, skin.joints[share.joint as usize].index());
                }
            }
            let rigid_mesh = (skin.joints.len() == 1).then_some(index);
            for ((position, area), (weight, joint)) in positions.into_iter().zip(areas).zip(owners)
            {
                if weight > 0.0 && area.is_normal() {
                    joints[joint].push(Sample { position: position * scale, area, rigid_mesh });
                }
            }
        }
        rig.springs().joints.iter().for_each(|spring| joints[spring.joint.index()].clear());
        Self(joints)
    }

    pub fn of_joint(&self, joint: usize) -> &[Sample] {
        &self.0[joint]
    }

    /// What these joints move, without props, in the space of `frame`.
    pub fn around(&self, joints: impl Iterator<Item = usize>, frame: &Frame) -> Vec<Sample> {
        let into = frame.inverse();
        let moved = |it: &Sample| Sample { position: into.transform_point(it.position), ..*it };
        let mut samples: Vec<_> = joints.flat_map(|joint| &self.0[joint]).map(moved).collect();
        let skin: Vec<_> = samples.iter().copied().filter(|it| it.rigid_mesh.is_none()).collect();
        if let Some((centre, half)) = bounds(&skin) {
            let reach = half + 2.0 * PROP_REACH * half.max_element();
            let outside =
                samples.iter().filter(|it| (it.position - centre).abs().cmpgt(reach).any());
            let props: std::collections::BTreeSet<_> =
                outside.filter_map(|it| it.rigid_mesh).collect();
            samples.retain(|it| it.rigid_mesh.is_none_or(|mesh| !props.contains(&mesh)));
        }
        samples
    }
}

/// The centre and the half sides of the box that holds all but the outliers.
pub(super) fn bounds(samples: &[Sample]) -> Option<(Vec3, Vec3)> {
    let spare = OUTLIERS * samples.iter().map(|sample| sample.area).sum::<f32>();
    let lowest = |way: Vec3| {
        let mut along: Vec<_> = samples.iter().map(|it| (it.position.dot(way), it.area)).collect();
        along.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut passed = 0.0;
        along.into_iter().find_map(|(at, area)| {
            passed += area;
            (passed >= spare).then_some(at)
        })
    };
    let corner = |sign: f32| {
        let [x, y, z] = Vec3::AXES.map(|axis| lowest(axis * sign));
        Some(Vec3::new(x?, y?, z?) * sign)
    };
    let (min, max) = (corner(1.0)?, corner(-1.0)?);
    Some((min.midpoint(max), (max - min) / 2.0))
}

/// A shape of the same kind that fills a box with these half sides.
pub(super) fn resized(shape: Shape, half: Vec3) -> Shape {
    match shape {
        Shape::Sphere { .. } => Shape::Sphere { radius: half.element_sum() / 3.0 },
        Shape::Capsule { .. } => {
            let radius = half.x.midpoint(half.z);
            Shape::Capsule { radius, half_height: (half.y - radius).max(0.1 * radius) }
        }
        Shape::Box { .. } => Shape::Box { half_extents: half },
    }
}

/// Shrinks a shape towards its joint, to half its size at most, until it is above `height`. A
/// shape that stood in the ground would lift its body off the animation.
pub(super) fn keep_above(shape: &mut Shape, frame: &mut Frame, joint: Vec3, height: f32) {
    let (own, centre) = (shape.lowest(frame), frame.position);
    if own < height && height < joint.y {
        let factor = ((joint.y - height) / (joint.y - own)).max(0.5);
        *shape = resized(*shape, shape.half_extents() * factor);
        frame.position = joint.lerp(centre, factor);
    }
}
