//! Fits a few boxes on each joint to the vertices that it moves.

use std::collections::BTreeMap;

use glam::{Affine3, Vec3};

use super::{Aabb, JointBox};
use crate::lanes::FloatMode;
use crate::limits::MAX_MAGNITUDE;
use crate::{JointId, Mesh, MorphId, Rig, Skeleton};

/// A box is split while a corner stands out from its joint's vertices by more than this share of
/// the rig's size, up to this many boxes on a joint.
const SLACK: f32 = 0.02;
const MOST_BOXES: usize = 8;

/// Without a mesh, flesh is taken to reach this share of the skeleton's size from each joint. A
/// person's skull ends that far above the head joint.
const FLESH: f32 = 0.15;

/// A vertex in the space of one of its joints.
#[derive(Clone, Copy)]
struct Point<'a> {
    position: Vec3,
    mesh: &'a Mesh,
    vertex: usize,
    inverse_bind: &'a Affine3,
}

pub(super) fn around_meshes(rig: &Rig) -> Vec<JointBox> {
    let _mode = FloatMode::standard();
    let skeleton = rig.skeleton();
    let mut points = vec![Vec::new(); skeleton.joint_count()];
    for mesh in rig.meshes() {
        let skin = &rig.skins()[mesh.skin];
        for share in mesh.influences.iter().filter(|share| share.weight != 0.0) {
            let (vertex, bone) = (share.vertex as usize, share.joint as usize);
            let inverse_bind = &skin.inverse_binds[bone];
            let position = limited(inverse_bind.transform_point3(mesh.positions[vertex]));
            points[skin.joints[bone].index()].push(Point { position, mesh, vertex, inverse_bind });
        }
    }
    let at_rest = skeleton.joints().iter().zip(&points).flat_map(|(joint, points)| {
        points.iter().map(|point| joint.rest_model.transform_point3(point.position))
    });
    let slack = SLACK * Aabb::around(at_rest).size().max_element();

    let mut boxes = Vec::new();
    for (joint, points) in skeleton.joint_ids().zip(points).filter(|(_, all)| !all.is_empty()) {
        let clusters = split(points, slack / unit(skeleton, joint));
        boxes.extend(clusters.iter().map(|cluster| joint_box(joint, cluster)));
    }
    boxes
}

pub(super) fn around_joints(skeleton: &Skeleton) -> Vec<JointBox> {
    let flesh = FLESH * skeleton.size();
    let cube = |joint| {
        let max = limited(Vec3::splat(flesh / unit(skeleton, joint)));
        JointBox::new(joint, Aabb { min: -max, max })
    };
    skeleton.joint_ids().map(cube).collect()
}

/// The length in model space of a joint's longest axis at rest, or 1 if it has none.
fn unit(skeleton: &Skeleton, joint: JointId) -> f32 {
    let axes = skeleton.joint(joint).rest_model.matrix3;
    let longest = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
    if longest.is_normal() { longest } else { 1.0 }
}

/// Keeps absurd input within what a baked file may hold.
fn limited(point: Vec3) -> Vec3 {
    point.map(|x| if x.is_nan() { 0.0 } else { x.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE) })
}

fn bounds(points: &[Point]) -> Aabb {
    Aabb::around(points.iter().map(|point| point.position))
}

/// Halves the cluster whose box stands out most, again and again.
fn split(points: Vec<Point>, slack: f32) -> Vec<Vec<Point>> {
    // Towards the edges and corners of a cube, with how far the points reach that way.
    let steps = (0..27).map(|n| Vec3::from([n % 3, n / 3 % 3, n / 9].map(|s| s as f32 - 1.0)));
    let hull: Vec<(Vec3, f32)> = steps
        .filter(|step| step.length_squared() > 1.5)
        .map(Vec3::normalize)
        .map(|way| (way, points.iter().map(|p| way.dot(p.position)).fold(f32::MIN, f32::max)))
        .collect();
    let excess = |cluster: &[Point]| {
        let own = bounds(cluster);
        let beyond = |&(way, reach): &(Vec3, f32)| {
            way.dot(own.center()) + 0.5 * way.abs().dot(own.size()) - reach
        };
        hull.iter().map(beyond).fold(0.0, f32::max)
    };

    let mut clusters = vec![(excess(&points), points)];
    while clusters.len() < MOST_BOXES && clusters[0].0 > slack {
        let own = bounds(&clusters[0].1);
        let axis = own.size().max_position();
        let is_low = |point: &Point| point.position[axis] < own.center()[axis];
        let (low, high): (Vec<_>, Vec<_>) = clusters[0].1.iter().copied().partition(is_low);
        if low.is_empty() || high.is_empty() {
            break;
        }
        clusters.splice(..1, [low, high].map(|half| (excess(&half), half)));
        clusters.sort_by(|a, b| b.0.total_cmp(&a.0));
    }
    clusters.into_iter().map(|(_, cluster)| cluster).collect()
}

fn joint_box(joint: JointId, points: &[Point]) -> JointBox {
    let mut morphs = BTreeMap::<MorphId, Aabb>::new();
    for Point { mesh, vertex, inverse_bind, .. } in points {
        for (morph, moves) in mesh.morph_targets.iter().filter(|(_, by)| by[*vertex] != Vec3::ZERO)
        {
            let by = limited(inverse_bind.transform_vector3(moves[*vertex]));
            // From zero, as the box may also hold vertices that this target leaves alone.
            let range = morphs.entry(*morph).or_insert(Aabb::around([Vec3::ZERO]));
            *range = Aabb::around([range.min, range.max, by]);
        }
    }
    JointBox { joint, bounds: bounds(points), morphs: morphs.into_iter().collect() }
}
