//! Spring bones, from VRM 0.x's `secondaryAnimation` or VRM 1.0's `VRMC_springBone`.

use anim_core::limits::{MAX_JOINTS, MAX_SPRING_COLLIDERS};
use anim_core::{JointId, Result, SpringCollider, SpringJoint, SpringSet, ensure, error};
use glam::Vec3;
use serde_json::Value;

use super::document::Document;
use super::nodes::Nodes;
use super::vrm::{entries, index, joint};

/// How far VRM 0.x carries a chain on past its last node, in metres.
const LEAF_LENGTH: f32 = 0.07;

pub(super) fn read(document: &Document, nodes: &Nodes) -> Result<SpringSet> {
    let mut set = match document.extensions.get("VRMC_springBone") {
        Some(springs) => read_version_1(springs, nodes)?,
        None => read_version_0(&document.extensions["VRM"]["secondaryAnimation"], nodes)?,
    };
    // Real files list a joint in two chains; the first has it.
    let mut is_taken = vec![false; nodes.skeleton.joint_count()];
    set.joints.retain(|spring| !std::mem::replace(&mut is_taken[spring.joint.index()], true));
    set.check(&nodes.skeleton).map(|()| set)
}

fn read_version_0(springs: &Value, nodes: &Nodes) -> Result<SpringSet> {
    // These vectors are saved as Unity has them, with Z reversed.
    let vector = |v: &Value| {
        Vec3::new(number(&v["x"], 0.0), number(&v["y"], 0.0), 0.0 - number(&v["z"], 0.0))
    };
    let (mut set, mut groups) = (SpringSet::default(), Vec::new());
    for group in entries(&springs["colliderGroups"]) {
        let first = set.colliders.len() as u32;
        // Exporters write node -1 for a group whose object was deleted.
        if let Some(joint) = joint(&group["node"], nodes) {
            set.colliders.extend(entries(&group["colliders"]).map(|sphere| {
                let radius = number(&sphere["radius"], 0.0);
                SpringCollider::sphere(joint, vector(&sphere["offset"]), radius)
            }));
        }
        groups.push((first..set.colliders.len() as u32).collect());
    }
    for group in entries(&springs["boneGroups"]) {
        let colliders = colliders(group, &groups, &set)?;
        for root in entries(&group["bones"]).filter_map(|node| joint(node, nodes)) {
            for mut spring in SpringJoint::subtree(&nodes.skeleton, root, LEAF_LENGTH) {
                let down = group.get("gravityDir").map_or(Vec3::NEG_Y, vector);
                tune(&mut spring, group, "stiffiness", down);
                (spring.colliders, spring.center) =
                    (colliders.clone(), joint(&group["center"], nodes));
                push(&mut set, spring)?;
            }
        }
    }
    Ok(set)
}

fn read_version_1(springs: &Value, nodes: &Nodes) -> Result<SpringSet> {
    let vector = |v: &Value| Vec3::from([0, 1, 2].map(|axis| number(&v[axis], 0.0)));
    let node = |owner: &Value| -> Result<JointId> {
        let node = &owner["node"];
        joint(node, nodes).ok_or_else(|| error!(BadData, "node {node} does not exist"))
    };
    let mut set = SpringSet::default();
    for collider in entries(&springs["colliders"]) {
        let shape = collider["shape"].get("capsule").unwrap_or(&collider["shape"]["sphere"]);
        let is_sphere = collider["shape"].get("capsule").is_none();
        let ends = [&shape["offset"], &shape[if is_sphere { "offset" } else { "tail" }]];
        let radius = number(&shape["radius"], 0.0);
        set.colliders.push(SpringCollider::capsule(node(collider)?, ends.map(vector), radius));
    }
    let members = |group: &Value| {
        entries(&group["colliders"])
            .filter_map(|collider| index(collider)?.try_into().ok())
            .collect()
    };
    let groups: Vec<Vec<u32>> = entries(&springs["colliderGroups"]).map(members).collect();
    for chain in entries(&springs["springs"]) {
        let colliders = colliders(chain, &groups, &set)?;
        // The last joint is only a tail.
        for (head, tail) in entries(&chain["joints"]).zip(entries(&chain["joints"]).skip(1)) {
            let rest = |joint: JointId| nodes.skeleton.joint(joint).rest_model;
            let (head_joint, tail) = (node(head)?, rest(node(tail)?).translation);
            let mut spring =
                SpringJoint::new(head_joint, rest(head_joint).inverse().transform_point3(tail));
            tune(
                &mut spring,
                head,
                "stiffness",
                head.get("gravityDir").map_or(Vec3::NEG_Y, vector),
            );
            (spring.colliders, spring.center) = (colliders.clone(), joint(&chain["center"], nodes));
            push(&mut set, spring)?;
        }
    }
    Ok(set)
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

/// The colliders of the groups that a chain names, each once.
fn colliders(chain: &Value, groups: &[Vec<u32>], set: &SpringSet) -> Result<Vec<u32>> {
    let count = set.colliders.len();
    ensure!(count <= MAX_SPRING_COLLIDERS, LimitExceeded, "over {MAX_SPRING_COLLIDERS} colliders");
    let named = entries(&chain["colliderGroups"]).filter_map(|group| groups.get(index(group)?));
    let members = named.flat_map(|group| group.iter().copied().take(MAX_SPRING_COLLIDERS));
    Ok(members.collect::<std::collections::BTreeSet<u32>>().into_iter().collect())
}

fn push(set: &mut SpringSet, spring: SpringJoint) -> Result<()> {
    ensure!(set.joints.len() < MAX_JOINTS, LimitExceeded, "over {MAX_JOINTS} spring joints");
    set.joints.push(spring);
    Ok(())
}
