//! Sockets and bounds.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use anim_runtime::core::glam::{Affine3, DVec3, Mat4, Quat, Vec3};
use anim_runtime::core::source::{Keys, SourceClip, SourceJoint, SourceRig, Track};
use anim_runtime::core::{
    Aabb, BonePose, JointBox, JointId, Rig, Simd, Skeleton, Socket, SocketId, Transform,
};
use anim_runtime::graph::{Graph, GraphDef, Placement};
use anim_runtime::{CharacterId, Crowd, CrowdOptions, LodLevel, LodOutcome, LodSettings, Outputs};

use crate::controller::{MANNEQUIN, crowd, direct};

/// An arm that was exported in centimetres. Its hand is 1 m up; `turn` rolls that a quarter turn
/// about Z, and `grow` doubles it. A sword is held 0.5 m along the hand's X.
fn arm(clip: &str) -> (Crowd, CharacterId) {
    let unit = Transform { scale: Vec3::splat(0.01), ..Transform::IDENTITY };
    let hand = SourceJoint::new("hand", Some(0), Transform::from_translation(Vec3::Y * 100.0));
    let joints = [SourceJoint::new("armature", None, unit), hand];
    let mut source = SourceRig::new(Skeleton::new("arm", &joints, Vec::new()).unwrap().0);
    source.clips = vec![
        SourceClip::new(
            "turn",
            vec![Track::Rotation(JointId(1), Keys::constant(Quat::from_rotation_z(FRAC_PI_2)))],
        ),
        SourceClip::new("grow", vec![Track::Scale(JointId(1), Keys::constant(Vec3::splat(2.0)))]),
    ];
    source.sockets = vec![
        Socket::new("sword", JointId(1), Transform::from_translation(Vec3::X * 0.5)),
        Socket::new("base", JointId(0), Transform::IDENTITY),
    ];
    source.bounds =
        vec![JointBox::new(JointId(1), Aabb { min: Vec3::ZERO, max: Vec3::new(50.0, 10.0, 20.0) })];
    let graph = Graph::compile(&GraphDef::looping(clip), &Arc::new(Rig::compile(source).unwrap()));
    let mut crowd = Crowd::new(&graph.unwrap(), CrowdOptions::default()).unwrap();
    let id = crowd.spawn().unwrap();
    (crowd, id)
}

fn sockets(crowd: &mut Crowd) -> [Mat4; 2] {
    let mut floats = [[0.0; 16]; 2];
    crowd.update(0.01, Outputs::new().sockets(floats.as_flattened_mut())).unwrap();
    floats.map(|columns| Mat4::from_cols_array(&columns))
}

fn bounds(crowd: &mut Crowd) -> Vec<Aabb> {
    let mut floats = vec![[[f32::NAN; 3]; 2]; crowd.slot_count()];
    crowd
        .update(0.03, Outputs::new().bounds(floats.as_flattened_mut().as_flattened_mut()))
        .unwrap();
    floats.into_iter().map(|[min, max]| Aabb { min: min.into(), max: max.into() }).collect()
}

#[test]
fn a_socket_is_in_the_world_without_the_rigs_unit_but_with_what_clips_and_placements_scale() {
    let (mut crowd, id) = arm("turn");
    let (position, rotation) = (DVec3::new(10.0, 0.0, 0.0), Quat::from_rotation_y(FRAC_PI_2));
    crowd.set_placement(id, Placement { position, rotation, scale: 3.0 }).unwrap();
    let [sword, base] = sockets(&mut crowd);
    let frame =
        |rotation, at| Mat4::from_scale_rotation_translation(Vec3::splat(3.0), rotation, at);
    let rolled = rotation * Quat::from_rotation_z(FRAC_PI_2);
    assert!(sword.abs_diff_eq(frame(rolled, Vec3::new(10.0, 4.5, 0.0)), 1e-3), "{sword}");
    assert!(base.abs_diff_eq(frame(rotation, Vec3::X * 10.0), 1e-5), "{base}");
    assert_eq!(Mat4::from(crowd.socket(id, SocketId(0)).unwrap()), sword);
    assert!(crowd.socket(id, SocketId(2)).is_err());

    let grown = Mat4::from_scale_rotation_translation(
        Vec3::splat(2.0),
        Quat::IDENTITY,
        Vec3::new(1.0, 1.0, 0.0),
    );
    assert!(sockets(&mut arm("grow").0)[0].abs_diff_eq(grown, 1e-3));
}

#[test]
fn a_rig_refuses_a_socket_without_a_name_or_a_joint_and_a_box_inside_out() {
    let with = |name: &str, joint| {
        Rig::clone(&MANNEQUIN).with_sockets([Socket::new(
            name,
            JointId(joint),
            Transform::IDENTITY,
        )])
    };
    assert!(with("", 0).is_err() && with("hat", 999).is_err());
    let twice =
        with("hat", 1).unwrap().with_sockets([Socket::new("hat", JointId(2), Transform::IDENTITY)]);
    assert!(twice.unwrap_err().to_string().contains("\"hat\" is there twice"));
    let inside_out = JointBox::new(JointId(0), Aabb { min: Vec3::ONE, max: Vec3::ZERO });
    assert!(Rig::clone(&MANNEQUIN).with_bounds([inside_out]).is_err());
}

#[test]
fn sockets_and_bounds_follow_a_held_character_also_for_a_host_that_keeps_its_buffers() {
    let (mut crowd, id) = arm("turn");
    let mut settings = LodSettings::new([LodLevel::new(0.0, 8)]);
    settings.keeps_buffers = true;
    crowd.set_lod(&settings).unwrap();
    for x in (0..10).map(f64::from) {
        crowd.set_placement(id, Placement::at(DVec3::X * x)).unwrap();
        assert!((sockets(&mut crowd)[0].w_axis.x - x as f32).abs() < 1e-3);
        let (found, at) = (bounds(&mut crowd)[0], Vec3::new(x as f32, 1.0, 0.0));
        assert!(found.min.abs_diff_eq(at - Vec3::X * 0.1, 1e-3), "{found:?}");
        assert!(found.max.abs_diff_eq(at + Vec3::new(0.0, 0.5, 0.2), 1e-3), "{found:?}");
    }
    assert_eq!(crowd.lod_outcome(id).unwrap(), LodOutcome::Held);
}

#[test]
fn a_culled_character_has_its_socket_on_demand_and_bounds_for_any_rotation() {
    let (mut crowd, id) = arm("grow");
    crowd.set_importance(id, 0.0).unwrap();
    let reach = 1.0 + 2.0 * Vec3::new(0.5, 0.1, 0.2).length();
    assert!(bounds(&mut crowd)[0].max.abs_diff_eq(Vec3::splat(reach), 1e-3));
    assert!(
        crowd
            .socket(id, SocketId(0))
            .unwrap()
            .translation
            .abs_diff_eq(Vec3::new(1.0, 1.0, 0.0), 1e-3)
    );
    assert!(crowd.bounds(id).unwrap().max.abs_diff_eq(Vec3::new(1.0, 1.2, 0.4), 1e-3));
}

#[test]
fn bounds_hold_every_vertex_of_characters_anywhere_shown_or_culled_on_any_instruction_set() {
    let mut crowds =
        [Simd::auto(), Simd::baseline()].map(|simd| crowd(11, CrowdOptions::default().simd(simd)));
    let ids: Vec<_> = crowds[0].ids().collect();
    let (mut random, mut pose) =
        (fastrand::Rng::with_seed(3), BonePose::rest(MANNEQUIN.skeleton()));
    for &id in &ids {
        let position = DVec3::new(random.f64(), 0.0, random.f64()) * [1.0, 1e6][id.slot() % 2];
        let rotation = Quat::from_scaled_axis(Vec3::new(random.f32(), 3.0 * random.f32(), 0.0));
        let placement = Placement { position, rotation, scale: 0.5 + random.f32() };
        for crowd in &mut crowds {
            crowd.set_placement(id, placement).unwrap();
            crowd.set_importance(id, f32::from(id.slot() % 3 > 0)).unwrap();
        }
    }
    for number in 0..60 {
        let [found, other] = crowds.each_mut().map(|crowd| {
            ids.iter().for_each(|&id| direct(crowd, id, number << 20 | id.slot() as u64));
            bounds(crowd)
        });
        assert_eq!(found, other);
        for (&id, Aabb { min, max }) in ids.iter().zip(found) {
            crowds[0].read_pose(id, &mut pose).unwrap();
            let (Placement { position, rotation, scale }, model) =
                (crowds[0].placement(id).unwrap(), pose.to_character());
            let skinning: Vec<Affine3> = MANNEQUIN.skins()[0].matrices(&model).collect();
            for vertex in MANNEQUIN.meshes().iter().flat_map(|mesh| mesh.deform(&skinning, &[])) {
                let at = position + (rotation * vertex * scale).as_dvec3();
                assert!(
                    at.cmpge(min.as_dvec3()).all() && at.cmple(max.as_dvec3()).all(),
                    "{id:?} at {at}"
                );
            }
            // The graph takes the travel out of its clips, so that adds nothing.
            assert!((max - min).max_element() < 6.0 * scale);
        }
    }
}
