//! Changes to a file's skeleton: its names and its unit.

use anim_core::source::{SourceJoint, SourceRig, Track};
use anim_core::{Joint, JointId, Result, Skeleton, ensure};
use indexmap::IndexMap;

pub(super) fn rename(rig: &mut SourceRig, names: &IndexMap<String, String>) -> Result<()> {
    if names.is_empty() {
        return Ok(());
    }
    let mut joints = source_joints(&rig.skeleton);
    for (old, new) in names {
        joints[rig.skeleton.find_joint(old)?.index()].name.clone_from(new);
    }
    replace_joints(rig, &joints)
}

/// Multiplies every length, and leaves the joints' own scales alone.
pub(super) fn scale(rig: &mut SourceRig, scale: f32) -> Result<()> {
    ensure!((1e-6..=1e6).contains(&scale), BadData, "{scale} is not between 1e-6 and 1e6");
    ensure!(!rig.skeleton.is_euler(), BadData, "a Bedrock model is always in blocks");
    let mut joints = source_joints(&rig.skeleton);
    joints.iter_mut().for_each(|joint| joint.rest.translation *= scale);
    replace_joints(rig, &joints)?;

    let mut lengths = Vec::new();
    for track in rig.clips.iter_mut().flat_map(|clip| &mut clip.tracks) {
        if let Track::Translation(_, keys) = track {
            lengths.push(&mut keys.values[..]);
        }
    }
    for mesh in &mut rig.meshes {
        lengths.push(&mut mesh.positions);
        lengths.extend(mesh.morph_targets.iter_mut().map(|(_, by)| &mut by[..]));
    }
    lengths.into_iter().flatten().for_each(|length| *length *= scale);
    for bind in rig.skins.iter_mut().flat_map(|skin| &mut skin.inverse_binds) {
        bind.translation *= scale;
    }
    rig.constraints.gaze.iter_mut().for_each(|gaze| gaze.offset *= scale);
    for spring in &mut rig.springs.joints {
        (spring.tail, spring.gravity) = (spring.tail * scale, spring.gravity * scale);
        (spring.radius, spring.stiffness) = (spring.radius * scale, spring.stiffness * scale);
    }
    for collider in &mut rig.springs.colliders {
        collider.ends = collider.ends.map(|end| end * scale);
        collider.radius *= scale;
    }
    Ok(())
}

fn source_joints(skeleton: &Skeleton) -> Vec<SourceJoint> {
    let source = |joint: &Joint| {
        let mut source =
            SourceJoint::new(&joint.name, joint.parent.map(JointId::index), joint.rest);
        (source.node, source.rest_euler) = (joint.node, joint.rest_euler);
        source
    };
    skeleton.joints().iter().map(source).collect()
}

/// The joints are in the skeleton's order already, so every id stays.
fn replace_joints(rig: &mut SourceRig, joints: &[SourceJoint]) -> Result<()> {
    rig.skeleton = Skeleton::new(rig.skeleton.name(), joints, rig.skeleton.morphs().to_vec())?.0;
    Ok(())
}
