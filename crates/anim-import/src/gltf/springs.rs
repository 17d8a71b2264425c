//! Spring bones, from VRM 0.x's `secondaryAnimation` or VRM 1.0's `VRMC_springBone`.

use std::collections::BTreeSet;
use std::fmt::Display;

use anim_core::limits::{MAX_JOINTS, MAX_SPRING_COLLIDERS};
use anim_core::{JointId, Result, SpringCollider, SpringJoint, SpringSet, ensure, error};
use glam::Vec3;
use serde_json::Value;

use super::document::Document;
use super::nodes::Nodes;
use super::vrm::{entries, index, joint};
use crate::listing::first_of;

/// How far VRM 0.x carries a chain on past its last node, in metres.
const LEAF_LENGTH: f32 = 0.07;

/// A part that is broken is left out, with a warning. Only a limit that is passed is an error.
pub(super) fn read(
    document: &Document,
    nodes: &Nodes,
    warnings: &mut Vec<String>,
) -> Result<SpringSet> {
    let mut reader = Reader { nodes, set: SpringSet::default(), groups: vec![], skipped: vec![] };
    match document.extensions.get("VRMC_springBone") {
        Some(springs) => reader.version_1(springs)?,
        None => reader.version_0(&document.extensions["VRM"]["secondaryAnimation"])?,
    }
    let Reader { mut set, skipped, .. } = reader;
    warnings.extend(first_of(skipped));
    // Real files list a joint in two chains; the first has it.
    let mut is_taken = vec![false; nodes.skeleton.joint_count()];
    set.joints.retain(|spring| !std::mem::replace(&mut is_taken[spring.joint.index()], true));
    set.check(&nodes.skeleton).map(|()| set)
}

struct Reader<'a> {
    nodes: &'a Nodes,
    set: SpringSet,
    /// For each of the file's collider groups, its members in `set`.
    groups: Vec<Vec<u32>>,
    skipped: Vec<String>,
}

impl Reader<'_> {
    fn version_0(&mut self, springs: &Value) -> Result<()> {
        // These vectors are saved as Unity has them, with Z reversed.
        let vector = |v: &Value| {
            Vec3::new(number(&v["x"], 0.0), number(&v["y"], 0.0), 0.0 - number(&v["z"], 0.0))
        };
        for (at, group) in entries(&springs["colliderGroups"]).enumerate() {
            let (place, mut members) = (format!("colliderGroups[{at}]"), Vec::new());
            // Exporters write node -1 for a group whose object was deleted.
            if let Some(joint) = self.joint(&place, &group["node"]) {
                for (at, sphere) in entries(&group["colliders"]).enumerate() {
                    let (center, radius) = (&sphere["offset"], number(&sphere["radius"], 0.0));
                    let sphere = SpringCollider::sphere(joint, vector(center), radius);
                    members.extend(self.add_collider(&format!("{place}.colliders[{at}]"), sphere)?);
                }
            }
            self.groups.push(members);
        }
        for (at, group) in entries(&springs["boneGroups"]).enumerate() {
            let place = format!("boneGroups[{at}]");
            let (colliders, center) = self.surroundings(&place, group);
            let down = group.get("gravityDir").map_or(Vec3::NEG_Y, vector);
            for (at, root) in entries(&group["bones"]).enumerate() {
                let place = format!("{place}.bones[{at}]");
                let Some(root) = self.joint(&place, root) else { continue };
                for mut spring in SpringJoint::subtree(&self.nodes.skeleton, root, LEAF_LENGTH) {
                    tune(&mut spring, group, "stiffiness", down);
                    (spring.colliders, spring.center) = (colliders.clone(), center);
                    if !self.add_spring(&place, spring)? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn version_1(&mut self, springs: &Value) -> Result<()> {
        let vector = |v: &Value| Vec3::from([0, 1, 2].map(|axis| number(&v[axis], 0.0)));
        let mut kept = Vec::new();
        for (at, collider) in entries(&springs["colliders"]).enumerate() {
            let (place, capsule) = (format!("colliders[{at}]"), collider["shape"].get("capsule"));
            let shape = capsule.or(collider["shape"].get("sphere"));
            let shape = self.keep(&place, shape.ok_or("it is neither a sphere nor a capsule"));
            kept.push(match (shape, self.joint(&place, &collider["node"])) {
                (Some(shape), Some(joint)) => {
                    let ends = [&shape["offset"], &shape[capsule.map_or("offset", |_| "tail")]];
                    let (ends, radius) = (ends.map(vector), number(&shape["radius"], 0.0));
                    self.add_collider(&place, SpringCollider::capsule(joint, ends, radius))?
                }
                _ => None,
            });
        }
        for (at, group) in entries(&springs["colliderGroups"]).enumerate() {
            let place = format!("a member of colliderGroups[{at}]");
            let members = entries(&group["colliders"])
                .filter_map(|member| *self.keep(&place, listed(&kept, member, "collider"))?);
            let members = members.collect();
            self.groups.push(members);
        }
        for (at, chain) in entries(&springs["springs"]).enumerate() {
            let (colliders, center) = self.surroundings(&format!("springs[{at}]"), chain);
            let links = entries(&chain["joints"]).enumerate().filter_map(|(link, settings)| {
                let place = format!("springs[{at}].joints[{link}]");
                Some((self.joint(&place, &settings["node"])?, settings, place))
            });
            // The last joint is only a tail.
            for pair in links.collect::<Vec<_>>().windows(2) {
                let rest = |joint: JointId| self.nodes.skeleton.joint(joint).rest_model;
                let ((head, settings, place), tail) = (&pair[0], rest(pair[1].0).translation);
                let mut spring =
                    SpringJoint::new(*head, rest(*head).inverse().transform_point3(tail));
                let down = settings.get("gravityDir").map_or(Vec3::NEG_Y, vector);
                tune(&mut spring, settings, "stiffness", down);
                (spring.colliders, spring.center) = (colliders.clone(), center);
                self.add_spring(place, spring)?;
            }
        }
        Ok(())
    }

    /// The colliders of the groups that a chain names, each once, and its centre.
    fn surroundings(&mut self, place: &str, chain: &Value) -> (Vec<u32>, Option<JointId>) {
        let (place_of_group, mut colliders) = (format!("a group of {place}"), BTreeSet::new());
        for group in entries(&chain["colliderGroups"]) {
            let members = listed(&self.groups, group, "collider group")
                .map(|members| colliders.extend(members.iter().take(MAX_SPRING_COLLIDERS)));
            self.keep(&place_of_group, members);
        }
        // VRM 0.x writes -1 for none.
        let center = Some(&chain["center"]).filter(|center| index(center).is_some());
        let center = center.and_then(|center| self.joint(&format!("{place}.center"), center));
        (colliders.into_iter().collect(), center)
    }

    fn joint(&mut self, place: &str, node: &Value) -> Option<JointId> {
        let missing = || match node {
            Value::Number(node) => format!("node {node} does not exist"),
            _ => "it has no node".to_owned(),
        };
        self.keep(place, joint(node, self.nodes).ok_or_else(missing))
    }

    /// Its place in the set, if it is sound.
    fn add_collider(&mut self, place: &str, collider: SpringCollider) -> Result<Option<u32>> {
        let (count, limit) = (self.set.colliders.len(), MAX_SPRING_COLLIDERS);
        ensure!(count < limit, LimitExceeded, "over {limit} colliders");
        let is_sound = self.keep(place, collider.check(&self.nodes.skeleton)).is_some();
        self.set.colliders.extend(is_sound.then_some(collider));
        Ok(is_sound.then_some(count as u32))
    }

    /// Whether it is sound.
    fn add_spring(&mut self, place: &str, spring: SpringJoint) -> Result<bool> {
        let count = self.set.joints.len();
        ensure!(count < MAX_JOINTS, LimitExceeded, "over {MAX_JOINTS} spring joints");
        let checked = spring.check(&self.nodes.skeleton, self.set.colliders.len());
        let is_sound = self.keep(place, checked).is_some();
        self.set.joints.extend(is_sound.then_some(spring));
        Ok(is_sound)
    }

    fn keep<T>(&mut self, place: &str, part: Result<T, impl Display>) -> Option<T> {
        let skip = |cause| self.skipped.push(format!("spring bones: {place} was skipped: {cause}"));
        part.map_err(skip).ok()
    }
}

fn listed<'a, T>(list: &'a [T], at: &Value, what: &str) -> Result<&'a T> {
    let missing = || error!(BadData, "{what} {} does not exist", at.as_f64().unwrap_or(f64::NAN));
    index(at).and_then(|at| list.get(at)).ok_or_else(missing)
}

fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| number as f32)
}

fn tune(spring: &mut SpringJoint, settings: &Value, stiffness: &str, down: Vec3) {
    spring.stiffness = number(&settings[stiffness], spring.stiffness);
    spring.drag = number(&settings["dragForce"], spring.drag).clamp(0.0, 1.0);
    spring.gravity = down * number(&settings["gravityPower"], 0.0);
    spring.radius = number(&settings["hitRadius"], spring.radius);
}
