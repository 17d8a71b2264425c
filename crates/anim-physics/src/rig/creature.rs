//! A ragdoll for any skeleton, from nothing but its proportions and its meshes.

use anim_core::portable::{Portable, PortableQuat};
use anim_core::{JointId, Result, Rig, Skeleton, ensure};
use glam::{Quat, Vec3};

use super::compile::{SOLE_CLEARANCE, bone_name, check_scale, stance};
use super::definition::VERSION;
use super::fit::{self, Surface};
use super::humanoid::{INERTIA_FACTOR, axes};
use super::{BodyDefinition, JointDefinition, RagdollDefinition, Shape};
use crate::Frame;
use crate::frame::{horizontal, unscaled};
use crate::limits::MAX_LIMBS;

/// The shortest body, as a share of the creature's longest side. It grows until the bodies are few
/// enough.
const SHORTEST: f32 = 0.06;
const MOST_BODIES: usize = 32;
/// In kg/m³ of a shape's box, which holds some air.
const DENSITY: f32 = 600.0;
/// The least inertia of a body, as a share of that of all that hangs from it. A short vertebra that
/// turned much more easily than its load would shake an iterative solver apart.
const LEAST_INERTIA: f32 = 0.2;
/// A muscle can hold this many times the weight of all that hangs from it, and on top of that swing
/// it at this many rad/s², as a human's shoulder can.
const WEIGHT_FACTOR: f32 = 3.0;
const SWING: f32 = 100.0;
const GRAVITY: f32 = 9.81;
/// Flexion, twist and side, in degrees to either side of the rest pose.
const LEG_RANGE: Vec3 = Vec3::new(55.0, 15.0, 20.0);
const OTHER_RANGE: Vec3 = Vec3::new(30.0, 15.0, 25.0);

impl RagdollDefinition {
    /// The ragdoll of any skeleton, such as a fox, a spider or a snake. Its longer bones become
    /// bodies, with the joints' own names, and those that stand on the ground become feet. `scale`
    /// is the characters' scale in the world, usually 1.
    pub fn creature(rig: &Rig, scale: f32) -> Result<Self> {
        check_scale(scale)?;
        let skeleton = rig.skeleton();
        let (pose, joints) = stance(rig, None, scale)?;
        let frames = joints.iter().map(unscaled).collect();
        let creature = Creature::new(skeleton, frames, Surface::new(rig, &pose, scale));
        ensure!(
            creature.span.is_normal(),
            BadData,
            "{skeleton} has no size, so no ragdoll can be made for it"
        );
        let mut shortest = SHORTEST * creature.span;
        let mut parts = creature.parts(shortest);
        while parts.len() > MOST_BODIES {
            shortest *= 1.2;
            parts = creature.parts(shortest);
        }
        Ok(creature.definition(&parts, scale))
    }
}

struct Creature<'a> {
    skeleton: &'a Skeleton,
    /// By joint, in metres in model space.
    frames: Vec<Frame>,
    surface: Surface,
    has_mesh: bool,
    /// By joint: the longest way from it to the end of what it moves. `None` for a helper that
    /// moves nothing of the mesh.
    reach: Vec<Option<f32>>,
    /// The longest side of the box around it, and the height of that box's bottom.
    span: f32,
    floor: f32,
}

/// One body to be.
struct Part {
    bone: JointId,
    parent: Option<usize>,
    children: Vec<usize>,
    /// The bone, and the joints that ride on it.
    joints: Vec<usize>,
}

impl<'a> Creature<'a> {
    fn new(skeleton: &'a Skeleton, frames: Vec<Frame>, surface: Surface) -> Self {
        let vertices = |joint| surface.of_joint(joint).iter().map(|sample| sample.position);
        let mut points: Vec<Vec3> = (0..frames.len()).flat_map(vertices).collect();
        let has_mesh = !points.is_empty();
        if !has_mesh {
            points.extend(frames.iter().map(|frame| frame.position));
        }
        let (min, max) = extremes(points.into_iter());
        let mut reach = vec![None::<f32>; frames.len()];
        for (index, joint) in skeleton.joints().iter().enumerate().rev() {
            let at = frames[index].position;
            let own = vertices(index).map(|vertex| vertex.distance(at));
            reach[index] =
                own.chain(reach[index]).chain((!has_mesh).then_some(0.0)).reduce(f32::max);
            if let (Some(parent), Some(own)) = (joint.parent.map(JointId::index), reach[index]) {
                let through = own + at.distance(frames[parent].position);
                reach[parent] = Some(reach[parent].map_or(through, |other| other.max(through)));
            }
        }
        let span = (max - min).max_element();
        Self { skeleton, frames, surface, has_mesh, reach, span, floor: min.y }
    }

    fn at(&self, joint: JointId) -> Vec3 {
        self.frames[joint.index()].position
    }

    fn reach(&self, joint: JointId) -> f32 {
        self.reach[joint.index()].unwrap_or(-1.0)
    }

    fn long_children(&self, joint: JointId, shortest: f32) -> impl Iterator<Item = JointId> {
        self.skeleton.children(joint).filter(move |&child| self.reach(child) >= shortest)
    }

    /// The first joint that is a part of the body, and no root on the ground or node of a scene.
    fn pelvis(&self, shortest: f32) -> JointId {
        let roots =
            self.skeleton.joint_ids().filter(|&id| self.skeleton.joint(id).parent.is_none());
        let longest = roots.max_by(|&a, &b| self.reach(a).total_cmp(&self.reach(b)));
        let mut joint = longest.unwrap_or(JointId(0));
        while let [child] = self.long_children(joint, shortest).collect::<Vec<_>>()[..] {
            let (here, way) = (self.at(joint), self.at(child) - self.at(joint));
            let is_root = here.y < self.floor + 0.01 * self.span && way.y > 0.0;
            let is_helper = match self.has_mesh {
                true => self.surface.of_joint(joint.index()).is_empty(),
                false => is_root || way.length() < 0.01 * self.span,
            };
            if !is_helper {
                break;
            }
            joint = child;
        }
        joint
    }

    /// A joint begins a body if enough hangs from it, and it branches off or is far enough along.
    fn parts(&self, shortest: f32) -> Vec<Part> {
        let pelvis = self.pelvis(shortest);
        let part = |bone: JointId, parent| Part { bone, parent, children: vec![], joints: vec![] };
        let (mut parts, mut carriers) = (vec![part(pelvis, None)], vec![0; self.frames.len()]);
        let mut branches = vec![0; self.frames.len()];
        for index in self.skeleton.subtree(pelvis) {
            let joint = JointId::new(index);
            branches[index] = self.long_children(joint, shortest).count();
            if let Some(above) = self.skeleton.joint(joint).parent.filter(|_| joint != pelvis) {
                let (carrier, own) = (carriers[above.index()], parts.len());
                let is_far = self.at(joint).distance(self.at(parts[carrier].bone)) >= shortest;
                carriers[index] = carrier;
                if self.reach(joint) >= shortest && (is_far || branches[above.index()] > 1) {
                    parts.push(part(joint, Some(carrier)));
                    parts[carrier].children.push(own);
                    carriers[index] = own;
                }
            }
            parts[carriers[index]].joints.push(index);
        }
        parts
    }

    /// The way that a body runs: to the child with most behind it, or else to its own far end.
    fn direction(&self, parts: &[Part], part: &Part) -> Vec3 {
        let origin = self.at(part.bone);
        let children = part.children.iter().map(|&child| parts[child].bone);
        let next = children.max_by(|&a, &b| self.reach(a).total_cmp(&self.reach(b)));
        let samples = part.joints.iter().flat_map(|&joint| self.surface.of_joint(joint));
        let way = match next {
            Some(child) => self.at(child) - origin,
            None if self.has_mesh => samples.map(|it| (it.position - origin) * it.area).sum(),
            None => part.joints.iter().map(|&joint| self.frames[joint].position - origin).sum(),
        };
        way.normalize_or(Vec3::Y)
    }

    /// In model space: around its part of the mesh or, without one, around its joints.
    fn shape(&self, parts: &[Part], part: &Part, along: Vec3, forward: Vec3) -> (Shape, Frame) {
        let towards = if along.y.abs() > 0.7 { forward } else { Vec3::Y };
        let mut frame = Frame::new(self.at(part.bone), axes(along, towards));
        let samples = self.surface.around(part.joints.iter().copied(), &frame);
        let (centre, half) = fit::bounds(&samples).unwrap_or_else(|| {
            let ends = part.children.iter().map(|&child| parts[child].bone.index());
            let joints = part.joints.iter().copied().chain(ends);
            let into = frame.inverse();
            let (min, max) =
                extremes(joints.map(|it| into.transform_point(self.frames[it].position)));
            let flesh = (0.15 * (max - min).max_element()).min(0.04 * self.span);
            (min.midpoint(max), ((max - min) / 2.0).max(Vec3::splat(flesh)))
        });
        let half = half.max(Vec3::splat(0.012 * self.span));
        frame.position = frame.transform_point(centre);
        // A trunk that is a box comes to rest, where a round one would roll on.
        let is_slender = part.children.len() < 2 && half.y > 1.5 * half.x.max(half.z);
        let mut shape = Shape::Box { half_extents: half };
        if is_slender && part.parent.is_some() {
            shape = fit::resized(Shape::Capsule { radius: 0.0, half_height: 0.0 }, half);
        }
        let height = self.floor + 0.5 * SOLE_CLEARANCE * self.span;
        fit::keep_above(&mut shape, &mut frame, self.at(part.bone), height);
        (shape, frame)
    }

    fn definition(&self, parts: &[Part], scale: f32) -> RagdollDefinition {
        let origins = parts.iter().map(|part| self.at(part.bone) - self.at(parts[0].bone));
        let ahead = horizontal(origins.sum::<Vec3>() / parts.len() as f32);
        let forward = if ahead.length() > 0.02 * self.span { ahead.normalize() } else { Vec3::Z };
        let directions: Vec<_> = parts.iter().map(|part| self.direction(parts, part)).collect();
        let shape = |(part, &along)| self.shape(parts, part, along, forward);
        let shapes: Vec<_> = parts.iter().zip(&directions).map(shape).collect();

        let mass =
            |(shape, _): &(Shape, Frame)| DENSITY * 8.0 * shape.half_extents().element_product();
        // Solvers converge badly where a light body holds a heavy one.
        let lightest = shapes.iter().map(mass).sum::<f32>() / (5.0 * parts.len() as f32);
        let masses: Vec<_> = shapes.iter().map(|shape| mass(shape).max(lightest)).collect();
        let own_inertia =
            |part: usize| INERTIA_FACTOR * masses[part] * shapes[part].0.largest_inertia();
        let (mut loads, mut torques) = (vec![0.0; parts.len()], vec![0.0; parts.len()]);
        for (index, (mass, (_, frame))) in masses.iter().zip(&shapes).enumerate() {
            for carrier in std::iter::successors(Some(index), |&part| parts[part].parent) {
                let arm = frame.position.distance(self.at(parts[carrier].bone));
                let load = own_inertia(index) + mass * arm * arm;
                loads[carrier] += load;
                torques[carrier] += WEIGHT_FACTOR * mass * GRAVITY * arm + SWING * load;
            }
        }
        let inertia = |part: usize| own_inertia(part).max(LEAST_INERTIA * loads[part]);

        let is_foot = |&end: &usize| {
            let Some([upper, lower]) = limb_above(parts, end) else { return false };
            let is_low = shapes[end].0.lowest(&shapes[end].1) < self.floor + 0.04 * self.span;
            // A tail that drags on the ground lies in the middle, and legs to the sides.
            let way = self.at(parts[end].bone) - self.at(parts[0].bone);
            let is_aside = way.dot(Vec3::Y.cross(forward)).abs() > 0.01 * self.span;
            is_low && is_aside && [upper, lower, end].iter().any(|&part| directions[part].y < -0.5)
        };
        let feet: Vec<_> = (0..parts.len()).filter(is_foot).take(MAX_LIMBS).collect();
        let name = |part: usize| bone_name(self.skeleton, parts[part].bone);
        let into = |part: usize| self.frames[parts[part].bone.index()].inverse();
        let joint = |index: usize, parent: usize| {
            let above = |foot| limb_above(parts, foot).is_some_and(|limb| limb.contains(&index));
            let is_leg = feet.iter().any(|&foot| foot == index || above(foot));
            let (axes, min, max) = range(directions[parent], directions[index], forward, is_leg);
            JointDefinition {
                parent: name(parent),
                frame: into(index).rotation.compose(axes).normalized(),
                parent_frame: into(parent).rotation.compose(axes).normalized(),
                min,
                max,
                torque: torques[index],
            }
        };
        let body = |index: usize| BodyDefinition {
            name: name(index),
            bone: name(index),
            mass: masses[index],
            inertia: inertia(index),
            shape: shapes[index].0,
            shape_frame: into(index) * shapes[index].1,
            min_strength: if parts[index].children.len() > 1 || index == 0 { 0.2 } else { 0.05 },
            joint: parts[index].parent.map(|parent| joint(index, parent)),
        };
        let heaviest = (0..parts.len()).max_by(|&a, &b| masses[a].total_cmp(&masses[b]));
        RagdollDefinition {
            version: VERSION,
            scale,
            stance: None,
            forward,
            // A large one must cover its longer way in the same time, since its clips are no slower.
            anchor_force: masses.iter().sum::<f32>() * (4.0 * GRAVITY).max(20.0 * self.span),
            anchor_torque: torques[0],
            chest: name(heaviest.unwrap_or(0)),
            feet: feet.iter().map(|&foot| name(foot)).collect(),
            hands: Vec::new(),
            get_up_face_up: None,
            get_up_face_down: None,
            bodies: (0..parts.len()).map(body).collect(),
        }
    }
}

/// The upper and the lower body of the unbranched limb that `end` ends.
fn limb_above(parts: &[Part], end: usize) -> Option<[usize; 2]> {
    let above =
        |part: usize| parts[part].parent.filter(|&it| it != 0 && parts[it].children.len() == 1);
    let lower = above(end).filter(|_| parts[end].children.is_empty())?;
    Some([above(lower)?, lower])
}

/// A joint's axes in model space, and its limits. One that rests bent folds further that way, and
/// in a leg it opens only until it is straight.
fn range(parent: Vec3, own: Vec3, forward: Vec3, is_leg: bool) -> (Quat, Vec3, Vec3) {
    let bend = libm::acosf(parent.dot(own).clamp(-1.0, 1.0));
    let is_bent = (0.15..3.0).contains(&bend);
    let towards = match is_bent {
        true => own - parent,
        false if own.y.abs() > 0.7 => -forward,
        false => Vec3::NEG_Y,
    };
    let max = if is_leg { LEG_RANGE } else { OTHER_RANGE }.map(f32::to_radians);
    let opening = if is_leg && is_bent { max.x.min(bend + 0.1) } else { max.x };
    (axes(own, towards), (-max).with_x(-opening), max)
}

fn extremes(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.fold((Vec3::MAX, Vec3::MIN), |(min, max), point| (min.min(point), max.max(point)))
}
