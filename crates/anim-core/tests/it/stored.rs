//! A stored `.anim` file with every section, which must load for as long as version 1 is read.

use std::sync::{Arc, LazyLock};

use anim_core::bedrock::euler::{
    self, Budget, Channel, Easing, EulerClip, Family, Key, Shape, Value,
};
use anim_core::glam::{Quat, Vec3, vec3};
use anim_core::matching::{MatchingSource, MatchingTag};
use anim_core::source::{
    ClipEvent, Curve, Keys, Marker, SourceClip, SourceJoint, SourceRig, Track,
};
use anim_core::{
    BakeOptions, BonePose, ClipId, HumanBone, Influence, JointId, Mesh, Morph, MorphId, Rig,
    Skeleton, Skin, SpringCollider, SpringJoint, SpringSet, Transform,
};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/version_1.anim");
const HIPS: JointId = JointId(0);
const HEAD: JointId = JointId(2);

pub static VERSION_1: LazyLock<Vec<u8>> = LazyLock::new(|| std::fs::read(PATH).unwrap());

pub fn with_meshes() -> BakeOptions {
    let mut options = BakeOptions::default();
    options.meshes = true;
    options
}

fn about_z(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

fn skeleton() -> Arc<Skeleton> {
    let mut joints: Vec<SourceJoint> = Vec::new();
    let mut chain =
        |mut parent: Option<usize>, side: &str, names: [&str; 3], offsets: [Vec3; 3]| {
            for (name, translation) in names.into_iter().zip(offsets) {
                let rest = Transform { translation, ..Transform::IDENTITY };
                let mut joint = SourceJoint::new(format!("{side}{name}"), parent, rest);
                joint.rest_euler = Some(Vec3::ZERO);
                parent = Some(joints.len());
                joints.push(joint);
            }
        };
    chain(None, "", ["Hips", "Spine", "Head"], [1.0, 0.25, 0.25].map(|y| Vec3::Y * y));
    for (side, out) in [("Left", Vec3::X * 0.25), ("Right", Vec3::X * -0.25)] {
        let down = Vec3::Y * -0.45;
        chain(Some(1), side, ["UpperArm", "LowerArm", "Hand"], [out; 3]);
        chain(Some(0), side, ["UpperLeg", "LowerLeg", "Foot"], [out * 0.5, down, down]);
    }
    Skeleton::new("doll", &joints, vec![Morph::new("smile", 0.0)]).unwrap().0
}

fn keyed(name: &str) -> SourceClip {
    let tracks = vec![
        Track::Translation(HIPS, Keys::linear([(0.0, Vec3::Y), (1.0, vec3(2.0, 1.0, 0.0))])),
        Track::Rotation(
            HEAD,
            Keys::linear([0.0, 0.2, 1.0].map(|time| (time, about_z(40.0 * time)))),
        ),
        Track::Scale(HEAD, Keys::constant(Vec3::splat(2.0))),
        Track::Morph(MorphId(0), Keys::linear([(0.0, 0.0), (1.0, 1.0)])),
    ];
    let mut clip = SourceClip::new(name, tracks);
    let mut step = ClipEvent::new("step", 0.25);
    step.payload = "mud".into();
    clip.annotations.events.push(step);
    clip.annotations.markers.push(Marker { name: "left".into(), time: 0.75 });
    let keys = Keys::linear([(0.0, 1.0), (1.0, 3.0)]);
    clip.annotations.curves.push(Curve { name: "effort".into(), keys });
    clip
}

fn live(skeleton: &Arc<Skeleton>) -> SourceClip {
    let mut source = euler::Source::default();
    let [zero, sixteen] = [0.0, 16.0].map(Value::Number);
    let turn = Value::Expression(source.program.add("q.anim_time * 10 + v.nudge").unwrap());
    let key = |time: f32, post: [Value; 3], easing: Easing| Key { time, pre: None, post, easing };
    let rise = vec![
        key(0.0, [zero; 3], Easing::Linear),
        key(8.0, [zero, sixteen, zero], Easing::Curved(Shape::In, Family::Quad, 1.0)),
    ];
    let nod = vec![key(0.0, [zero, zero, turn], Easing::Linear)];
    source.curves = vec![
        euler::Curve { joint: HIPS, channel: Channel::Position, keys: rise },
        euler::Curve { joint: HEAD, channel: Channel::Rotation, keys: nod },
    ];
    let curves = EulerClip::new(skeleton, source, false).unwrap();
    curves.into_source("live", skeleton, 8.0, &mut Budget::default())
}

fn doll() -> Rig {
    let skeleton = skeleton();
    let mut rig = SourceRig::new(Arc::clone(&skeleton));
    rig.clips = vec![keyed("packed"), keyed("floats"), live(&skeleton)];
    // So tight that tracks stay in floats.
    rig.clips[1].max_distance_error = Some(2e-6);
    rig.skins.push(Skin::at_rest("skin", &skeleton));
    let mut mesh = Mesh::default();
    (mesh.positions, mesh.triangles) = (Vec3::AXES.into(), vec![[0, 1, 2]]);
    mesh.influences =
        (0..3).map(|vertex| Influence { vertex, joint: vertex, weight: 1.0 }).collect();
    (mesh.morph_targets, mesh.color) = (vec![(MorphId(0), vec![Vec3::Z; 3])], Some([0.5; 3]));
    rig.meshes.push(mesh);
    rig.humanoid.push((HumanBone::Hips, HIPS));
    let collider = SpringCollider::sphere(HIPS, Vec3::ZERO, 0.25);
    rig.springs = SpringSet::new(vec![SpringJoint::new(HEAD, Vec3::Y)], vec![collider]);
    let mut database = MatchingSource::new("moves", [ClipId(0)]);
    database.rate = 4.0;
    database.clips[0].tags.push(MatchingTag::new("calm", 0.0, 0.5));
    rig.databases.push(database);
    rig.warnings.push("a warning".into());
    Rig::compile(rig).unwrap()
}

/// The values are those of the keys above.
fn assert_is_the_doll(rig: &Rig) {
    let mut pose = BonePose::rest(rig.skeleton());
    let mut sample = |name: &str, time: f64| {
        pose.sample(rig.clip(rig.find_clip(name).unwrap()).unwrap(), time).unwrap();
        (pose.translation(HIPS), pose.joint(HEAD), pose.morphs()[0])
    };
    for name in ["packed", "floats"] {
        let (hips, head, smile) = sample(name, 0.5);
        assert!(hips.abs_diff_eq(vec3(1.0, 1.0, 0.0), 1e-3));
        assert!(head.rotation.abs_diff_eq(about_z(20.0), 3e-3) && head.scale == Vec3::splat(2.0));
        assert!((smile - 0.5).abs() < 1e-3);
    }
    let (hips, head, _) = sample("live", 4.0);
    assert!(
        hips.abs_diff_eq(Vec3::Y * 1.25, 1e-6) && head.rotation.abs_diff_eq(about_z(40.0), 1e-6)
    );
    let notes = rig.clips()[0].annotations();
    assert_eq!((notes.events[0].payload.as_str(), notes.markers[0].time), ("mud", 0.75));
    assert_eq!(notes.curves[0].keys.sample(0.5), 2.0);
    assert_eq!(rig.skeleton().joint(HEAD).name, "Head");
    assert_eq!(rig.humanoid_overrides(), [(HumanBone::Hips, HIPS)]);
    assert_eq!((rig.springs().joints[0].joint, rig.springs().colliders[0].radius), (HEAD, 0.25));
    assert_eq!((&rig.meshes()[0].triangles[..], rig.skins().len()), (&[[0, 1, 2]][..], 1));
    assert_eq!(rig.find_database("moves").unwrap().tags(), ["calm"]);
    assert_eq!(rig.warnings()[0], "a warning");
}

#[test]
fn the_stored_version_1_file_loads_and_is_whole_when_baked_again() {
    let rig = Rig::from_baked(&VERSION_1).unwrap();
    assert_is_the_doll(&rig);
    assert_is_the_doll(&Rig::from_baked(rig.bake(&with_meshes()).bytes()).unwrap());
}

#[test]
fn a_file_baked_today_holds_what_the_stored_one_does() {
    assert_is_the_doll(&Rig::from_baked(doll().bake(&with_meshes()).bytes()).unwrap());
}
