//! Ragdolls that are made for meshes, and for skeletons that are not human.

use anim_core::glam::{Quat, Vec3};
use anim_core::source::{SourceJoint, SourceRig};
use anim_core::{Rig, Skeleton, Transform};
use anim_physics::{RagdollDefinition, RagdollRig};

use crate::puppet::{RAGDOLL, RIG, body, joint};

fn bare(joints: &[SourceJoint]) -> Rig {
    Rig::compile(SourceRig::new(Skeleton::new("bare", joints, Vec::new()).unwrap().0)).unwrap()
}

#[test]
fn head_three_times_as_large_gets_a_shape_three_times_as_large() {
    let (mut source, head) = (RIG.to_source(), joint("head"));
    source.clips.clear();
    let origin = RIG.skeleton().joint(head).rest_model.translation;
    for mesh in &mut source.meshes {
        let skin = &source.skins[mesh.skin];
        for share in mesh.influences.iter().filter(|it| skin.joints[it.joint as usize] == head) {
            let at = &mut mesh.positions[share.vertex as usize];
            *at = origin + (*at - origin) * if share.weight > 0.5 { 3.0 } else { 1.0 };
        }
    }
    let large = RagdollDefinition::humanoid(&Rig::compile(source).unwrap(), 1.0).unwrap();
    let ratio = large.bodies[body("head")].shape.half_extents().x
        / RAGDOLL.bodies()[body("head")].shape.half_extents().x;
    assert!((ratio - 3.0).abs() < 0.05, "{ratio}");
}

#[test]
fn spider_stands_on_eight_feet() {
    let at = |name: String, parent, way| {
        SourceJoint::new(name, parent, Transform::from_translation(way))
    };
    let mut joints =
        vec![at("root".into(), None, Vec3::ZERO), at("body".into(), Some(0), Vec3::Y * 0.4)];
    for leg in 0..8_u8 {
        let out =
            Quat::from_rotation_y((f32::from(leg) + 0.5) * std::f32::consts::FRAC_PI_4) * Vec3::Z;
        for (part, (along, up)) in
            [(0.2, 0.0), (0.3, 0.2), (0.3, -0.3), (0.1, -0.3)].into_iter().enumerate()
        {
            let parent = if part == 0 { 1 } else { joints.len() - 1 };
            joints.push(at(format!("{leg}-{part}"), Some(parent), out * along + Vec3::Y * up));
        }
    }
    let definition = RagdollDefinition::fitted(&bare(&joints), 1.0).unwrap();
    assert_eq!((&*definition.bodies[0].name, definition.bodies.len()), ("body", 25));
    assert_eq!(definition.feet, (0..8).map(|leg| format!("{leg}-2")).collect::<Vec<_>>());
}

#[test]
fn any_tree_of_joints_gets_a_ragdoll() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let joint = |index: usize| {
            let parent = index.checked_sub(1).map(|last| last.saturating_sub(random.usize(..4)));
            let way = Vec3::from([(); 3].map(|()| random.f32() - 0.5));
            let length = if index > 1 && random.u8(..5) == 0 { 0.0 } else { 1.0 };
            SourceJoint::new("joint", parent, Transform::from_translation(way * length))
        };
        let rig = bare(&(0..120).map(joint).collect::<Vec<_>>());
        let ragdoll = RagdollRig::compile(&rig, &RagdollDefinition::creature(&rig, 1.0).unwrap());
        assert!((2..=32).contains(&ragdoll.unwrap().bodies().len()));
    }
    let point = bare(&[SourceJoint::new("only", None, Transform::IDENTITY)]);
    assert!(RagdollDefinition::fitted(&point, 1.0).unwrap_err().message().contains("no size"));
}

#[test]
fn human_torques_are_the_stated_caps_on_a_body_of_a_humans_size() {
    let definition = RAGDOLL.definition().clone().with_human_torques();
    let torque = |name| definition.bodies[body(name)].joint.as_ref().unwrap().torque;
    let size = definition.anchor_torque / 400.0;
    for (name, cap) in [("chest", 150.0), ("head", 30.0), ("right_hand", 10.0), ("left_foot", 60.0)]
    {
        assert!((torque(name) / size - cap).abs() < 1e-3, "{name}");
    }
}
