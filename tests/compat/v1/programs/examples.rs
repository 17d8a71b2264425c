// The Rust examples in the documents of the first release, each as a test.

#[test]
fn core_example() -> anim_core::Result<()> {
    use anim_core::glam::Vec3;
    use anim_core::source::{Keys, SourceClip, SourceJoint, Track};
    use anim_core::{BonePose, Clip, Skeleton, Transform};

    let up = Transform::from_translation(Vec3::Y);
    let joints = [SourceJoint::new("hips", None, up), SourceJoint::new("head", Some(0), up)];
    let (skeleton, ids) = Skeleton::new("pole", &joints, Vec::new())?;
    let hop = Keys::linear([(0.0, Vec3::Y), (1.0, Vec3::Y * 3.0)]);
    let clip = Clip::compile(&skeleton, &SourceClip::new("hop", vec![Track::Translation(ids[0], hop)]))?;

    let mut pose = BonePose::rest(&skeleton);
    pose.sample(&clip, 0.5)?;
    assert_eq!(pose.to_character()[ids[1]].translation.y, 3.0);
    Ok::<(), anim_core::Error>(())
}

#[test]
fn retarget_example() {
    use anim_core::{Retargeter, source::SourceRig};
    fn borrow_clips(from: &SourceRig, to: &mut SourceRig) -> anim_core::Result<()> {
        let retargeter = Retargeter::new(from, to)?;
        for clip in &from.clips {
            to.clips.push(retargeter.retarget(clip)?);
        }
        Ok(())
    }
}

#[test]
fn graph_example() -> anim_core::Result<()> {
    use anim_graph::GraphDef;
    use anim_graph::nodes::{Blend1d, ClipPlayer, Entry1d};

    let entries = [Entry1d::new(0.0, "idle"), Entry1d::new(1.5, "walk")];
    let graph = GraphDef::new()
        .parameter("speed", 0.0)
        .node("idle", ClipPlayer::new("idle"))
        .node("walk", ClipPlayer::new("walk"))
        .node("root", Blend1d::new("speed", entries));
    assert_eq!(GraphDef::from_json(graph.to_json())?, graph);
    Ok::<(), anim_core::Error>(())
}

#[test]
fn ik_example() -> anim_core::Result<()> {
    use anim_core::glam::Vec3;
    use anim_core::source::SourceJoint;
    use anim_core::{BonePose, Limb, Skeleton, Transform};
    use anim_ik::{Target, TwoBone};

    let bone = Transform::from_translation(Vec3::X);
    let joints = [("arm", None), ("forearm", Some(0)), ("hand", Some(1))];
    let joints = joints.map(|(name, parent)| SourceJoint::new(name, parent, bone));
    let (skeleton, ids) = Skeleton::new("arm", &joints, Vec::new())?;
    let arm = TwoBone::new(&skeleton, Limb::new(ids[0], ids[1], ids[2]))?;

    let mut pose = BonePose::rest(&skeleton);
    let cup = Vec3::new(2.0, 1.0, 0.0);
    assert!(arm.solve(&mut pose, Target::new(cup))?.reached);
    assert!(pose.model_matrix(ids[2]).translation.distance(cup) < 1e-5);
    Ok::<(), anim_core::Error>(())
}

#[test]
fn physics_example() -> anim_core::Result<()> {
    use anim_core::glam::{Quat, Vec3};
    use anim_core::{BonePose, Skeleton, Transform, source::SourceJoint};
    use anim_physics::{Frame, PhysicsPose};

    let up = Transform::from_translation(Vec3::Y);
    let joints = [SourceJoint::new("hips", None, up), SourceJoint::new("head", Some(0), up)];
    let (skeleton, ids) = Skeleton::new("pole", &joints, Vec::new())?;

    // Physics has the hips on the ground. The head, at weight 0, rides on them.
    let mut physics = PhysicsPose::new(&skeleton);
    physics.set_frames(&[Frame::new(Vec3::ZERO, Quat::IDENTITY); 2], &[1.0, 0.0])?;
    let mut pose = BonePose::rest(&skeleton);
    physics.blend_into(&mut pose)?;
    assert_eq!(pose.to_character()[ids[1]].translation, Vec3::Y);
    Ok::<(), anim_core::Error>(())
}

#[cfg(feature = "rapier")]
#[test]
fn rapier_example() -> anim_core::Result<()> {
    use std::sync::Arc;

    use anim_physics::{RagdollDefinition, RagdollRig, Tuning};
    use anim_rapier::{CrowdBodies, rapier3d::prelude::PhysicsWorld};
    use anim_runtime::graph::{Graph, GraphDef};
    use anim_runtime::{Crowd, CrowdOptions, Outputs};

    let rig = Arc::new(anim_import::mannequin());
    let graph = Graph::compile(&GraphDef::looping("idle"), &rig)?;
    let mut crowd = Crowd::new(&graph, CrowdOptions::default())?;
    let ragdoll = Arc::new(RagdollRig::compile(&rig, &RagdollDefinition::fitted(&rig, 1.0)?)?);
    let id = crowd.spawn()?;
    crowd.attach_ragdoll(id, &ragdoll, Tuning::default())?.kill();

    // A new world, or the one that your game already has.
    let (mut world, mut bodies) = (PhysicsWorld::new(), CrowdBodies::default());
    for _ in 0..60 {
        bodies.update(&mut world, &mut crowd, 1.0 / 60.0, Outputs::new())?;
    }
    // This one has no floor.
    assert!(crowd.ragdoll(id)?.balance().centre_of_mass.y < -3.0);
    Ok::<(), anim_core::Error>(())
}

#[test]
fn runtime_example() -> anim_core::Result<()> {
    use std::sync::Arc;

    use anim_runtime::core::{MatrixFormat, MatrixLayout};
    use anim_runtime::graph::{Graph, GraphDef};
    use anim_runtime::{Crowd, CrowdOptions, Outputs};

    let rig = Arc::new(anim_import::mannequin());
    let graph = Graph::compile(&GraphDef::looping("walk"), &rig)?;
    let mut crowd = Crowd::new(&graph, CrowdOptions::default())?;
    for index in 0..100 {
        let id = crowd.spawn()?;
        crowd.seek(id, f64::from(index) * 0.01)?;
    }

    let layout = MatrixLayout::model(rig.skeleton(), MatrixFormat::Rows3x4);
    let mut matrices = vec![0.0; crowd.slot_count() * layout.floats()];
    crowd.update(1.0 / 60.0, Outputs::new().matrices(&layout, &mut matrices))?;
    Ok::<(), anim_runtime::core::Error>(())
}

#[test]
fn workloads_example() -> anim_core::Result<()> {
    use anim_workloads::{Settings, Workload};

    let rig = std::sync::Arc::new(anim_import::mannequin());
    let settings = Settings { characters: 100, ..Settings::default() };
    let mut run = Workload::find("blend3")?.start(&rig, &settings)?;
    let mut matrices = vec![0.0; settings.characters * run.floats_per_character()];
    run.frame(&mut matrices)?;
    Ok::<(), anim_core::Error>(())
}

#[test]
fn lod_example() {
    use std::sync::Arc;

    use anim_runtime::core::glam::DVec3;
    use anim_runtime::core::{MatrixFormat, MatrixLayout, Result};
    use anim_runtime::graph::{Graph, GraphDef};
    use anim_runtime::{Crowd, CrowdOptions, LodLevel, LodSettings, Outputs};

    fn main() -> Result<()> {
        let rig = Arc::new(anim_import::mannequin());
        let graph = Graph::compile(&GraphDef::looping("walk"), &rig)?;
        let mut crowd = Crowd::new(&graph, CrowdOptions::default())?;
        let body = rig.humanoid()?;
        let ends = body.arms.iter().chain(&body.legs).map(|limb| limb.end).chain([body.head]);
        crowd.set_lod(&LodSettings::new([
            LodLevel::new(15.0, 2).interpolates(true),
            LodLevel::new(40.0, 8).joints(ends),
            LodLevel::culled(150.0),
        ]))?;
        let behind_a_wall = crowd.spawn()?;
        let layout = MatrixLayout::model(rig.skeleton(), MatrixFormat::Rows3x4);
        let mut matrices = vec![0.0; crowd.slot_count() * layout.floats()];

        // In each frame:
        crowd.measure_distances([DVec3::new(0.0, 2.0, 20.0)])?;
        crowd.set_importance(behind_a_wall, 0.0)?;
        crowd.update(1.0 / 60.0, Outputs::new().matrices(&layout, &mut matrices))
    }
    main().unwrap();
}

mod consumer {
    use std::sync::Arc;

    use anim_runtime::core::{MatrixFormat, MatrixLayout, Result};
    use anim_runtime::graph::{Graph, GraphDef};
    use anim_runtime::{Crowd, CrowdOptions, Outputs};

    #[test]
    fn main() -> Result<()> {
        let rig = Arc::new(anim_import::mannequin());
        let graph = Graph::compile(&GraphDef::looping("walk"), &rig)?;
        let mut crowd = Crowd::new(&graph, CrowdOptions::default().threads(2))?;
        for _ in 0..100 {
            crowd.spawn()?;
        }

        let layout = MatrixLayout::model(rig.skeleton(), MatrixFormat::Rows3x4);
        let mut frames = [(); 2].map(|()| vec![0.0; crowd.slot_count() * layout.floats()]);
        for matrices in &mut frames {
            crowd.update(0.1, Outputs::new().matrices(&layout, matrices))?;
        }
        assert!(frames[0] != frames[1], "nobody moved");
        println!("{} characters walked", crowd.len());
        Ok(())
    }
}
