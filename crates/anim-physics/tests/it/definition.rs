use anim_core::glam::{Quat, Vec3};
use anim_core::{BonePose, Rig};
use anim_physics::{GetUpClip, RagdollDefinition, RagdollRig, Tuning};

use crate::puppet::{RAGDOLL, RIG, body, joint};

/// The furthest that any frame of any clip is past a limit, in radians.
fn worst_excess(rig: &Rig, definition: &RagdollDefinition) -> f32 {
    let ragdoll = RagdollRig::compile(rig, definition).unwrap();
    let (bodies, mut pose, mut worst) = (ragdoll.bodies(), BonePose::rest(rig.skeleton()), 0.0_f32);
    for clip in rig.clips() {
        for time in clip.frame_times() {
            pose.sample(clip, time).unwrap();
            let model = pose.to_character();
            let rotation = |body: usize| model[bodies[body].bone].to_scale_rotation_translation().1;
            for (index, body) in bodies.iter().enumerate().skip(1) {
                let joint = body.joint_rotation(rotation(body.parent.unwrap()), rotation(index));
                worst = worst.max(body.range.excess(joint));
            }
        }
    }
    worst
}

#[test]
fn humanoid_has_sixteen_bodies_and_stands_just_above_the_ground() {
    assert_eq!(RAGDOLL.bodies().len(), 16);
    assert!((70.0..90.0).contains(&RAGDOLL.mass()));
    let foot = &RAGDOLL.bodies()[body("left_foot")];
    assert!((0.005..0.015).contains(&foot.shape.lowest(&(foot.rest * foot.shape_frame))));
}

#[test]
fn joints_without_a_body_ride_on_the_one_above() {
    for (name, carrier) in [("index_1.L", "left_hand"), ("neck", "chest"), ("root", "hips")] {
        assert_eq!(RAGDOLL.carrier(joint(name)), Ok(body(carrier)));
    }
}

#[test]
fn knees_fold_backwards_and_elbows_forwards() {
    // The mannequin rests in a T facing +Z, with identity rotations.
    for (name, fold) in
        [("left_lower_leg", Vec3::X), ("left_lower_arm", -Vec3::Y), ("right_lower_arm", Vec3::Y)]
    {
        let body = &RAGDOLL.bodies()[body(name)];
        let excess = |angle| {
            body.range
                .excess(body.joint_rotation(Quat::IDENTITY, Quat::from_axis_angle(fold, angle)))
        };
        assert!(excess(2.0) == 0.0 && excess(-0.6) > 0.3, "{name}");
    }
}

#[test]
fn torque_grows_with_inertia_on_a_giant_and_with_weight_on_a_dwarf() {
    let [tiny, small, one, two] =
        [0.25, 0.5, 2.0, 4.0].map(|scale| RagdollDefinition::humanoid(&RIG, scale).unwrap());
    assert!((two.bodies[5].mass / one.bodies[5].mass - 8.0).abs() < 1e-3);
    assert!((two.anchor_torque / one.anchor_torque - 32.0).abs() < 1e-3);
    assert!((small.anchor_torque / tiny.anchor_torque - 16.0).abs() < 1e-3);
}

#[test]
fn widened_limits_hold_every_frame() {
    assert!(worst_excess(&RIG, &RagdollDefinition::humanoid(&RIG, 1.0).unwrap()) > 0.05);
    assert_eq!(worst_excess(&RIG, RAGDOLL.definition()), 0.0);
}

#[test]
fn clamped_rotation_is_within_the_limits() {
    let mut random = fastrand::Rng::with_seed(2);
    for body in RAGDOLL.bodies().iter().skip(1).cycle().take(600) {
        let rotation = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
        assert!(body.range.excess(body.range.clamp(rotation)) < 1e-5);
    }
}

#[test]
fn json_round_trips_also_with_a_byte_order_mark_or_in_utf16() {
    let json = format!("\u{feff}{}", RAGDOLL.definition().to_json().replace('\n', "\r\n"));
    let wide: Vec<u8> = json.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [json.as_bytes(), &json.as_bytes()[3..], &wide] {
        assert_eq!(&RagdollDefinition::from_json(bytes).unwrap(), RAGDOLL.definition());
    }
}

#[test]
fn faulty_definition_is_refused_with_its_place() {
    type Fault = fn(&mut RagdollDefinition);
    let faults: [(Fault, &str); 9] = [
        (|d| d.version = 2, "version 2"),
        (|d| d.bodies.clear(), "no bodies"),
        (|d| d.bodies[3].mass = 0.0, "bodies[3] \"head\": mass"),
        (|d| d.bodies[3].bone = "haed".into(), "nearest: \"head\""),
        (|d| d.bodies[3].joint = None, "only the first body"),
        (|d| d.bodies[1].joint.as_mut().unwrap().parent = "head".into(), "the bodies before it"),
        (|d| d.bodies[1].joint.as_mut().unwrap().min.x = 2.0, "out of order"),
        (|d| d.feet[0] = "spine".into(), "feet: \"spine\" does not hang from"),
        (|d| d.get_up_face_up = Some(GetUpClip::new("nap", 1.0)), "get_up_face_up: no clip"),
    ];
    for (fault, expected) in faults {
        let mut definition = RAGDOLL.definition().clone();
        fault(&mut definition);
        let error = RagdollRig::compile(&RIG, &definition).unwrap_err();
        assert!(error.message().contains(expected), "{error}");
    }
    let json = RAGDOLL.definition().to_json().replacen("\"mass\"", "\"mas\"", 1);
    let error = RagdollDefinition::from_json(json.as_bytes()).unwrap_err();
    assert!(error.message().contains("bodies[0].mas"), "{error}");
}

#[test]
fn faulty_tuning_is_refused_by_name() {
    for json in [r#"{"step_time": 0}"#, r#"{"step_time": "slow"}"#, r#"{"step_times": 1}"#] {
        let error = Tuning::default().with_json(json.as_bytes()).unwrap_err();
        assert!(error.message().contains("step_time"), "{error}");
    }
}
