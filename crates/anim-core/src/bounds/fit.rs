//! Fits a few boxes on each joint to the vertices that it moves.

use std::collections::BTreeMap;

use glam::{Affine3, Vec3};

use super::{Aabb, JointBox, WEAK_SHARE};
use crate::lanes::FloatMode;
use crate::limits::MAX_MAGNITUDE;
use crate::{JointId, Mesh, MorphId, Rig, Skeleton};

/// A box is split while a corner stands out from its joint's vertices, or a morph target
/// parts its own, by more than this share of the rig's size, up to this many boxes on a joint.
const SLACK: f32 = 0.02;
const MOST_BOXES: usize = 16;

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
    // By joint, and whether they are weak.
    let mut points = BTreeMap::<(JointId, bool), Vec<Point>>::new();
    for mesh in rig.meshes() {
        let (skin, mut shares) = (&rig.skins()[mesh.skin], mesh.influences.clone());
        shares.sort_by(|a, b| a.vertex.cmp(&b.vertex).then(a.weight.total_cmp(&b.weight)));
        for own in shares.chunk_by(|a, b| a.vertex == b.vertex) {
            let mut sum = 0.0;
            for share in own.iter().filter(|share| share.weight != 0.0) {
                let (vertex, bone) = (share.vertex as usize, share.joint as usize);
                let inverse_bind = &skin.inverse_binds[bone];
                let position = limited(inverse_bind.transform_point3(mesh.positions[vertex]));
                sum += share.weight;
                let list = points.entry((skin.joints[bone], sum <= WEAK_SHARE)).or_default();
                list.push(Point { position, mesh, vertex, inverse_bind });
            }
        }
    }
    let at_rest = points.iter().flat_map(|((joint, _), points)| {
        let matrix = skeleton.joint(*joint).rest_model;
        points.iter().map(move |point| matrix.transform_point3(point.position))
    });
    let slack = SLACK * Aabb::around(at_rest).size().max_element();

    let mut boxes = Vec::new();
    for ((joint, is_weak), points) in points {
        let pull = if is_weak { WEAK_SHARE } else { 1.0 };
        for cluster in split(points, slack / (pull * unit(skeleton, joint))) {
            boxes.push(JointBox {
                joint,
                bounds: bounds(&cluster),
                morphs: morphs(&cluster),
                is_weak,
            });
        }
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
        let spreads = morphs(cluster).into_iter().map(|(_, moves)| moves.size().max_element());
        hull.iter().map(beyond).chain(spreads).fold(0.0, f32::max)
    };

    let mut clusters = vec![(excess(&points), points)];
    while clusters.len() < MOST_BOXES && clusters[0].0 > slack {
        let own = bounds(&clusters[0].1);
        let axis = own.size().max_position();
        let is_low = |point: &Point| point.position[axis] < own.center()[axis];
        let (low, high): (Vec<_>, Vec<_>) = clusters[0].1.iter().copied().partition(is_low);
        if low.is_empty() || high.is_empty() {
            // Its vertices lie in one place, and only their morph targets part them.
            clusters[0].0 = f32::MIN;
        } else {
            clusters.splice(..1, [low, high].map(|half| (excess(&half), half)));
        }
        clusters.sort_by(|a, b| b.0.total_cmp(&a.0));
    }
    clusters.into_iter().map(|(_, cluster)| cluster).collect()
}

/// The range of the moves of each morph target that has any.
fn morphs(points: &[Point]) -> Vec<(MorphId, Aabb)> {
    let mut ranges = BTreeMap::<MorphId, (Aabb, usize)>::new();
    for Point { mesh, vertex, inverse_bind, .. } in points {
        for (morph, moves) in mesh.morph_targets.iter().filter(|(_, by)| by[*vertex] != Vec3::ZERO)
        {
            let by = limited(inverse_bind.transform_vector3(moves[*vertex]));
            let (range, moved) = ranges.entry(*morph).or_insert((Aabb::around([by]), 0));
            (*range, *moved) = (Aabb::around([range.min, range.max, by]), *moved + 1);
        }
    }
    let with_those_that_stay = |(morph, (Aabb { min, max }, moved))| {
        let stay = (moved < points.len()).then_some(Vec3::ZERO);
        (morph, Aabb::around([min, max].into_iter().chain(stay)))
    };
    ranges.into_iter().map(with_those_that_stay).collect()
}
