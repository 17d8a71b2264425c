//! The built-in mannequin.

use std::sync::LazyLock;

use anim_core::glam::Vec3;
use anim_core::source::Ending;
use anim_core::{BonePose, CharacterPose, Clip, Rig};

static RIG: LazyLock<Rig> = LazyLock::new(anim_import::mannequin);

/// Each gait's velocity, and the part of its cycle in which the left toes lie on the ground.
const GAITS: [(&str, Vec3, f64, f64); 8] = [
    ("walk", Vec3::new(0.0, 0.0, 1.4), 0.125, 0.6),
    ("jog", Vec3::new(0.0, 0.0, 3.0), 0.075, 0.35),
    ("sprint", Vec3::new(0.0, 0.0, 6.0), 0.0, 0.25),
    ("walk_formal", Vec3::new(0.0, 0.0, 1.2), 0.125, 0.6),
    ("crouch_walk", Vec3::new(0.0, 0.0, 0.8), 0.125, 0.6),
    ("walk_back", Vec3::new(0.0, 0.0, -1.0), 0.0, 0.3),
    ("strafe_left", Vec3::new(0.75, 0.0, 0.0), 0.0, 0.6),
    ("strafe_right", Vec3::new(-0.75, 0.0, 0.0), 0.0, 0.6),
];

fn clip(name: &str) -> &'static Clip {
    RIG.clip(RIG.find_clip(name).unwrap()).unwrap()
}

fn pose(clip: &Clip, phase: f64) -> CharacterPose {
    let mut pose = BonePose::rest(RIG.skeleton());
    pose.sample(clip, phase * clip.duration()).unwrap();
    pose.to_character()
}

fn position(pose: &CharacterPose, joint: &str) -> Vec3 {
    pose[RIG.skeleton().find_joint(joint).unwrap()].translation
}

fn distance(a: &CharacterPose, b: &CharacterPose) -> f32 {
    let pairs = a.matrices().iter().zip(b.matrices());
    pairs.map(|(a, b)| a.translation.distance(b.translation)).fold(0.0, f32::max)
}

#[test]
fn a_gait_has_the_velocity_that_it_was_made_for_in_place_and_travelling() {
    let gaits = [
        ("walk", 0.0, 1.4),
        ("jog", 0.0, 3.0),
        ("walk_back", 0.0, -1.0),
        ("strafe_left", 0.75, 0.0),
    ];
    let velocity = |name: &str| RIG.clip(RIG.find_clip(name).unwrap()).unwrap().velocity();
    for (name, x, z) in gaits {
        for name in [name.to_owned(), format!("{name}_travel")] {
            assert!(velocity(&name).distance(glam::vec2(x, z)) < 0.02, "{name}");
        }
    }
    assert_eq!(["idle", "jump_land"].map(velocity), [glam::Vec2::ZERO; 2]);
}

#[test]
fn it_faces_z_with_its_left_at_x_and_travels_by_its_root() {
    let rest = CharacterPose::rest(RIG.skeleton());
    assert_eq!((RIG.skeleton().joint_count(), RIG.warnings()), (55, &[][..]));
    assert_eq!(position(&rest, "root"), Vec3::ZERO);
    assert!(position(&rest, "hand.L").x > 0.5 && position(&rest, "hand.R").x < -0.5);
    assert!(position(&rest, "toe.L").z > position(&rest, "foot.L").z);
    assert_eq!(RIG.motion_root(), RIG.skeleton().find_joint("root").ok());
}

#[test]
fn a_planted_foot_moves_at_the_gaits_speed_and_stays_on_the_ground() {
    let toe_height = position(&CharacterPose::rest(RIG.skeleton()), "toe.L").y;
    for (name, velocity, from, to) in GAITS {
        let clip = clip(name);
        for (toe, lag) in [("toe.L", 0.0), ("toe.R", 0.5)] {
            let start = position(&pose(clip, from + lag), toe).with_y(toe_height);
            for step in 0..=200 {
                let passed = (to - from) * f64::from(step) / 200.0;
                let expected = start - velocity * (passed * clip.duration()) as f32;
                let found = position(&pose(clip, (from + lag + passed) % 1.0), toe);
                assert!(
                    found.distance(expected) < 2.5e-3,
                    "{name} {toe} {step}: {found} {expected}"
                );
            }
        }
    }
}

#[test]
fn a_travelling_cycle_is_the_one_in_place_moved_at_its_speed() {
    for (name, velocity, ..) in GAITS {
        let (in_place, travelling) = (clip(name), clip(&format!("{name}_travel")));
        for phase in [0.0, 0.37, 1.0] {
            let travel = velocity * (phase * in_place.duration()) as f32;
            let moved = pose(in_place, phase).to_global(&glam::Affine3::from_translation(travel));
            for (a, b) in moved.matrices().iter().zip(pose(travelling, phase).matrices()) {
                assert!(a.abs_diff_eq(*b, 1e-3), "{name} at {phase}");
            }
        }
    }
}

#[test]
fn each_landing_has_a_marker_and_a_footstep() {
    for (name, ..) in GAITS {
        let (notes, half) = (clip(name).annotations(), 0.5 * clip(name).duration());
        let markers: Vec<_> = notes.markers.iter().map(|m| (&*m.name, m.time)).collect();
        let events: Vec<_> = notes.events.iter().map(|e| (&*e.name, &*e.payload, e.time)).collect();
        assert_eq!(markers, [("left", 0.0), ("right", half)]);
        assert_eq!(events, [("footstep", "left", 0.0), ("footstep", "right", half)]);
    }
}

#[test]
fn the_skin_rests_on_the_ground_and_never_sinks_into_it() {
    for clip in RIG.clips() {
        let mut lowest = f32::MAX;
        for step in 0..50 {
            let pose = pose(clip, f64::from(step) / 49.0);
            let skinning: Vec<_> = RIG.skins()[0].matrices(&pose).collect();
            let vertices = RIG.meshes().iter().flat_map(|mesh| mesh.deform(&skinning, &[]));
            lowest = vertices.fold(lowest, |lowest, vertex| lowest.min(vertex.y));
        }
        let is_airborne = clip.name() == "jump_loop";
        assert!(lowest > -0.006 && (is_airborne || lowest < 0.002), "{}: {lowest}", clip.name());
    }
}

#[test]
fn the_feet_never_meet() {
    for (name, ..) in GAITS {
        for step in 0..60 {
            let pose = pose(clip(name), f64::from(step) / 60.0);
            let apart = position(&pose, "toe.L").x - position(&pose, "toe.R").x;
            assert!(apart > 0.102, "{name} {step}: {apart}");
        }
    }
}

#[test]
fn loops_close_and_the_parts_of_a_jump_join() {
    let loops = RIG.clips().iter().filter(|clip| {
        clip.annotations().ending == Some(Ending::Loop) && !clip.name().ends_with("_travel")
    });
    let jump = ["idle", "jump_start", "jump_loop", "jump_land", "idle", "wave", "idle"];
    let joins = jump.windows(2).map(|pair| (pair[0], pair[1]));
    for (from, to) in loops.map(|clip| (clip.name(), clip.name())).chain(joins) {
        let gap = distance(&pose(clip(from), 1.0), &pose(clip(to), 0.0));
        assert!(gap < 1e-3, "{from} to {to}: {gap}");
    }
}

#[test]
fn the_meshes_are_closed_and_face_outwards() {
    for mesh in RIG.meshes() {
        let edges = mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let edges: std::collections::BTreeSet<_> = edges.collect();
        assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))), "{}", mesh.name);
        let corners = mesh.triangles.iter().map(|t| t.map(|v| mesh.positions[v as usize]));
        let volume: f32 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!(volume > 1e-3, "{}: {volume}", mesh.name);
    }
}
