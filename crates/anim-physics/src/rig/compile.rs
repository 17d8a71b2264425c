//! Checks a definition and binds it to a rig.

use std::sync::Arc;

use anim_core::portable::PortableQuat;
use anim_core::{BonePose, Clip, JointId, Result, Rig, Skeleton, Transform, ensure, error, names};
use glam::{Quat, Vec3};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::definition::check_version;
use super::range::MAX_ANGLE;
use super::{
    Body, BodyDefinition, GetUpClip, JointRange, Limb, RagdollDefinition, RagdollRig, Role,
};
use crate::Frame;
use crate::frame::{horizontal, unscaled, walk};
use crate::limits::{MAX_BODIES, MAX_LIMBS, MAX_QUANTITY};

/// From hip to ankle, in metres: the size that a [`crate::Tuning`] is written for.
const HUMAN_LEG: f32 = 0.83;
const HUMAN_HEIGHT: f32 = 1.7;
/// Soles end this far above the ground, in metres on a human, so that they do not press on it.
pub(super) const SOLE_CLEARANCE: f32 = 0.01;

impl RagdollRig {
    /// Checks a definition and binds it to a rig's joints and clips.
    pub fn compile(rig: &Rig, definition: &RagdollDefinition) -> Result<Self> {
        compile(rig, definition).map_err(|e| e.at("ragdoll"))
    }
}

fn compile(rig: &Rig, definition: &RagdollDefinition) -> Result<RagdollRig> {
    let skeleton = rig.skeleton();
    let (mut bodies, stance) = bind_bodies(rig, definition)?;
    weigh_loads(&mut bodies);
    mark_extremities(&mut bodies);
    at_least("anchor_force", definition.anchor_force, 0.0)?;
    at_least("anchor_torque", definition.anchor_torque, 0.0)?;
    let forward = horizontal(definition.forward).try_normalize();
    let forward = forward.ok_or_else(|| error!(BadData, "forward has no level direction"))?;

    let legs = limbs(&bodies, &definition.feet).map_err(|e| e.at("feet"))?;
    let arms = limbs(&bodies, &definition.hands).map_err(|e| e.at("hands"))?;
    let whole = skeleton.size() * definition.scale / HUMAN_HEIGHT;
    let size = legs.first().map_or(whole, |leg| leg.length / HUMAN_LEG).max(1e-4);

    let clip = |field: &str, own: &Option<GetUpClip>, of_rig: &Option<(String, f32)>| {
        let clip = own.clone().or(of_rig.clone().map(|(clip, speed)| GetUpClip { clip, speed }));
        clip.map(|clip| bind_clip(rig, &clip).map_err(|e| e.at(field))).transpose()
    };
    let chest = find_body(&bodies, &definition.chest).map_err(|e| e.at("chest"))?;
    let trunk = bodies[chest].centre(&bodies[chest].rest) - bodies[0].rest.position;
    let soles = legs.iter().map(|leg| bodies[leg.end].rest.position.y - leg.height);
    let floor = soles.reduce(f32::min).filter(|floor| floor.abs() > 0.1 * size);
    Ok(RagdollRig {
        is_upright: legs.len() <= 2 && trunk.y > horizontal(trunk).length(),
        floor: floor.unwrap_or(0.0),
        schema: Default::default(),
        definition: definition.clone(),
        fingerprint: xxh3_64_with_seed(&definition.to_bytes(), skeleton.fingerprint()),
        skeleton: Arc::clone(skeleton),
        stance: skeleton.joint_ids().map(|joint| stance.rotation(joint)).collect(),
        roles: roles(skeleton, &bodies),
        chest,
        get_up_clips: [
            clip("get_up_face_up", &definition.get_up_face_up, &rig.get_up_clips()[0])?,
            clip("get_up_face_down", &definition.get_up_face_down, &rig.get_up_clips()[1])?,
        ],
        mass: bodies.iter().map(|body| body.mass).sum(),
        bodies,
        legs,
        arms,
        forward,
        size,
    })
}

pub(super) fn check_scale(scale: f32) -> Result<()> {
    ensure!(
        scale > 0.0 && scale.is_finite(),
        InvalidArgument,
        "a ragdoll cannot have scale {scale}"
    );
    Ok(())
}

/// A joint's name or, if that does not tell it from the others, its index.
pub(super) fn bone_name(skeleton: &Skeleton, bone: JointId) -> String {
    let name = &skeleton.joint(bone).name;
    if skeleton.find_joint(name) == Ok(bone) { name.clone() } else { format!("#{}", bone.0) }
}

/// A humanoid's stance or else the rest pose, or the first frame of `clip`, and its joints in metres.
pub(super) fn stance(
    rig: &Rig,
    clip: Option<&str>,
    scale: f32,
) -> Result<(BonePose, Vec<Transform>)> {
    let standing = rig.humanoid().map(|body| body.stance.to_pose(rig.skeleton()));
    let mut pose = standing.unwrap_or_else(|_| BonePose::rest(rig.skeleton()));
    if let Some(clip) = clip {
        pose.sample(rig.clip(rig.find_clip(clip).map_err(|e| e.at("stance"))?)?, 0.0)?;
    }
    let top = Transform { scale: Vec3::splat(scale), ..Transform::IDENTITY };
    let mut joints = Vec::new();
    walk(rig.skeleton(), &top, |joint| pose.joint(joint), &mut joints);
    Ok((pose, joints))
}

pub(super) fn bind_bodies(
    rig: &Rig,
    definition: &RagdollDefinition,
) -> Result<(Vec<Body>, BonePose)> {
    check_version(definition.version.into())?;
    at_least("scale", definition.scale, 1e-9)?;
    let count = definition.bodies.len();
    ensure!(count > 0, BadData, "it has no bodies");
    ensure!(count <= MAX_BODIES, LimitExceeded, "{count} bodies; the limit is {MAX_BODIES}");
    let (pose, rest) = stance(rig, definition.stance.as_deref(), definition.scale)?;
    let mut bodies = Vec::with_capacity(count);
    for (index, source) in definition.bodies.iter().enumerate() {
        let body = bind_body(rig.skeleton(), &rest, &bodies, source);
        bodies.push(body.map_err(|e| e.at(format!("bodies[{index}] {:?}", source.name)))?);
    }
    Ok((bodies, pose))
}

fn bind_body(
    skeleton: &Skeleton,
    rest: &[Transform],
    earlier: &[Body],
    source: &BodyDefinition,
) -> Result<Body> {
    let bone = skeleton.find_joint(&source.bone)?;
    for other in earlier {
        ensure!(other.name != source.name, BadData, "an earlier body has this name");
        ensure!(
            other.bone != bone,
            BadData,
            "body {:?} already drives {:?}",
            other.name,
            source.bone
        );
    }
    at_least("mass", source.mass, 1e-9)?;
    at_least("inertia", source.inertia, 1e-15)?;
    source
        .shape
        .sizes()
        .to_array()
        .into_iter()
        .try_for_each(|size| at_least("the size of its shape", size, 1e-6))?;
    at_least("the distance of shape_frame", source.shape_frame.position.length(), 0.0)?;
    let min_strength = source.min_strength;
    ensure!(
        (0.0..=1.0).contains(&min_strength),
        BadData,
        "min_strength {min_strength} is outside 0..=1"
    );

    let mut body = Body {
        name: source.name.clone(),
        bone,
        parent: None,
        mass: source.mass,
        inertia: source.inertia,
        shape: source.shape,
        shape_frame: Frame::new(
            source.shape_frame.position,
            unit("shape_frame", source.shape_frame.rotation)?,
        ),
        frame: Quat::IDENTITY,
        parent_frame: Frame::IDENTITY,
        range: JointRange::new(Vec3::ZERO, Vec3::ZERO),
        torque: 0.0,
        rest: unscaled(&rest[bone.index()]),
        is_extremity: false,
        is_trunk: false,
        min_strength,
        load: 0.0,
    };
    let Some(joint) = &source.joint else {
        ensure!(
            earlier.is_empty(),
            BadData,
            "it has no joint, and only the first body may lack one"
        );
        return Ok(body);
    };
    let earlier_names = earlier.iter().map(|body| body.name.as_str());
    let parent = names::find(earlier_names, &joint.parent, "parent", "the bodies before it")?;
    let (min, max, widest) = (joint.min, joint.max, Vec3::splat(MAX_ANGLE));
    ensure!(
        (min.cmpge(-widest) & min.cmple(max) & max.cmple(widest)).all(),
        BadData,
        "its limits {min} to {max} are out of order, or past ±{MAX_ANGLE} rad"
    );
    at_least("torque", joint.torque, 0.0)?;
    let pivot = earlier[parent].rest.inverse().transform_point(body.rest.position);
    body.parent = Some(parent);
    body.frame = unit("frame", joint.frame)?;
    body.parent_frame = Frame::new(pivot, unit("parent_frame", joint.parent_frame)?);
    body.range = JointRange::new(min, max);
    body.torque = joint.torque;
    Ok(body)
}

fn at_least(name: &str, value: f32, least: f32) -> Result<()> {
    let is_sound = (least..=MAX_QUANTITY).contains(&value);
    ensure!(is_sound, BadData, "{name} is {value}, outside {least:e}..={MAX_QUANTITY:e}");
    Ok(())
}

fn unit(name: &str, rotation: Quat) -> Result<Quat> {
    Ok(Transform::from_rotation(rotation).checked().map_err(|e| e.at(name))?.rotation)
}

fn find_body(bodies: &[Body], name: &str) -> Result<usize> {
    names::find(bodies.iter().map(|body| body.name.as_str()), name, "body", "the ragdoll")
}

fn weigh_loads(bodies: &mut [Body]) {
    for index in 0..bodies.len() {
        let Body { mass, inertia, rest, .. } = bodies[index];
        let centre = bodies[index].centre(&rest);
        let mut carrier = Some(index);
        while let Some(body) = carrier.map(|index| &mut bodies[index]) {
            body.load += inertia + mass * centre.distance_squared(body.rest.position);
            carrier = body.parent;
        }
    }
}

fn mark_extremities(bodies: &mut [Body]) {
    let mut children = vec![0; bodies.len()];
    bodies.iter().filter_map(|body| body.parent).for_each(|parent| children[parent] += 1);
    for index in (0..bodies.len()).rev() {
        bodies[index].is_trunk |= children[index] > 1;
        if let Some(parent) = bodies[index].parent {
            bodies[parent].is_trunk |= bodies[index].is_trunk;
        }
    }
    for end in (1..bodies.len()).filter(|&body| children[body] == 0) {
        bodies[end].is_extremity = true;
        if let Some(parent) = bodies[end].parent.filter(|&parent| children[parent] == 1) {
            bodies[parent].is_extremity = parent != 0;
        }
    }
    for b in 1..bodies.len() {
        for a in 0..b {
            let may_collide = bodies[a].is_extremity || bodies[b].is_extremity;
            if may_collide && bodies[b].parent != Some(a) && bodies[a].overlaps_at_rest(&bodies[b])
            {
                (bodies[a].is_extremity, bodies[b].is_extremity) = (false, false);
            }
        }
    }
}

fn limbs(bodies: &[Body], ends: &[String]) -> Result<Vec<Limb>> {
    let count = ends.len();
    ensure!(count <= MAX_LIMBS, LimitExceeded, "there are {count}; the limit is {MAX_LIMBS}");
    ends.iter().map(|end| limb(bodies, end)).collect()
}

fn limb(bodies: &[Body], name: &str) -> Result<Limb> {
    let end = find_body(bodies, name)?;
    let above = |body: usize| {
        let parent = bodies[body].parent.filter(|&parent| parent != 0);
        parent.ok_or_else(|| error!(BadData, "{name:?} does not hang from two bodies of a limb"))
    };
    let lower = above(end)?;
    let upper = above(lower)?;
    let axes = bodies[lower].rest.rotation.compose(bodies[lower].frame);
    let hinge = bodies[upper].rest.rotation.conjugate().compose(axes).rotate(Vec3::X);
    let Body { shape, shape_frame, rest, .. } = &bodies[end];
    let mut corners: [Vec3; 8] = std::array::from_fn(|corner| {
        let signs = [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
        shape_frame.transform_point(shape.half_extents() * Vec3::from(signs))
    });
    corners.sort_by(|a, b| rest.rotation.rotate(*a).y.total_cmp(&rest.rotation.rotate(*b).y));
    let length: f32 =
        [lower, end].iter().map(|&body| bodies[body].parent_frame.position.length()).sum();
    let sole: [Vec3; 4] = std::array::from_fn(|i| corners[i]);
    let middle = sole.iter().sum::<Vec3>() / 4.0;
    let clearance = SOLE_CLEARANCE * length / HUMAN_LEG;
    Ok(Limb {
        upper,
        lower,
        end,
        length,
        hinge,
        sole,
        ends: [-1.15, 1.15].map(|way| middle + (sole[0] - middle) * way),
        height: rest.position.y - shape.lowest(&(*rest * *shape_frame)) + clearance,
    })
}

fn bind_clip(rig: &Rig, GetUpClip { clip, speed }: &GetUpClip) -> Result<(Arc<Clip>, f32)> {
    ensure!((0.01..=100.0).contains(&speed.abs()), BadData, "speed {speed} is outside ±0.01..=100");
    Ok((Arc::clone(rig.clip(rig.find_clip(clip)?)?), *speed))
}

fn roles(skeleton: &Skeleton, bodies: &[Body]) -> Vec<Role> {
    let mut roles = vec![Role::Free; skeleton.joint_count()];
    bodies
        .iter()
        .enumerate()
        .for_each(|(index, body)| roles[body.bone.index()] = Role::Body(index));
    for id in skeleton.joint_ids() {
        let above = skeleton.joint(id).parent.map(|parent| roles[parent.index()]);
        if let (Role::Free, Some(Role::Body(body) | Role::Link(body) | Role::Tip(body))) =
            (roles[id.index()], above)
        {
            let below = skeleton.subtree(id);
            let is_link = bodies.iter().any(|body| below.contains(&body.bone.index()));
            roles[id.index()] = if is_link { Role::Link(body) } else { Role::Tip(body) };
        }
    }
    roles
}
