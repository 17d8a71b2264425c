use std::f32::consts::FRAC_PI_2;
use std::f64::consts::LN_2;
use std::sync::Arc;

use anim_runtime::core::glam::{Affine3, Quat, Vec3};
use anim_runtime::core::source::{Keys, SourceClip, SourceJoint, SourceRig, Track};
use anim_runtime::core::{BonePose, ErrorKind, JointId, Result, Rig, Skeleton, Transform};
use anim_runtime::graph::{Graph, GraphDef};
use anim_runtime::{CharacterId, Crowd, CrowdOptions, Outputs, TRANSFORM_FLOATS};
use serde_json::{Value, json};

const DT: f64 = 1.0 / 60.0;
const ROW: usize = 3 * TRANSFORM_FLOATS;
const ROOT_ONLY: [f32; 3] = [1.0, 0.0, 0.0];

/// Three joints, each 1 above its parent. State `a` holds the root at x = 1, and `b` at x = 2.
fn chain(way: Value, options: CrowdOptions) -> Crowd {
    let up = Transform::from_translation(Vec3::Y);
    let joints = [("root", None), ("mid", Some(0)), ("tip", Some(1))];
    let joints = joints.map(|(name, parent)| SourceJoint::new(name, parent, up));
    let mut source = SourceRig::new(Skeleton::new("chain", &joints, Vec::new()).unwrap().0);
    source.clips.extend([("a", 1.0), ("b", 2.0)].map(|(name, x)| {
        let keys = Keys::constant(Vec3::new(x, 1.0, 0.0));
        SourceClip::new(name, vec![Track::Translation(JointId(0), keys)])
    }));
    let mut transition = way;
    (transition["from"], transition["to"], transition["when"]) =
        (json!("a"), json!("b"), json!("go"));
    let graph = json!({"version": 2, "parameters": {"go": {"type": "bool"}}, "nodes": {
        "root": {"type": "state_machine", "states": {"a": "a", "b": "b"}, "transitions": [transition]},
        "a": {"type": "clip", "clip": "a"}, "b": {"type": "clip", "clip": "b"},
    }});
    let rig = Arc::new(Rig::compile(source).unwrap());
    let graph = Graph::compile(&GraphDef::from_json(graph.to_string()).unwrap(), &rig).unwrap();
    Crowd::new(&graph, options).unwrap()
}

fn at(x: f32) -> [Affine3; 3] {
    [Affine3::from_translation(Vec3::new(x, 1.0, 0.0)); 3]
}

struct Pole {
    crowd: Crowd,
    id: CharacterId,
}

impl Pole {
    fn new() -> Self {
        Self::switching(json!({"half_life": 0.1}))
    }

    fn switching(way: Value) -> Self {
        let mut crowd = chain(way, CrowdOptions::default());
        Self { id: crowd.spawn().unwrap(), crowd }
    }

    fn drag_to(&mut self, x: f32) -> &mut Self {
        self.crowd.set_physics_pose(self.id, &at(x), &ROOT_ONLY).unwrap();
        self
    }

    fn let_go_and_switch(&mut self) -> &mut Self {
        self.crowd.clear_physics_pose(self.id).unwrap();
        self.switch()
    }

    fn switch(&mut self) -> &mut Self {
        self.crowd.set(self.id, self.crowd.graph().find_parameter("go").unwrap(), &[1.0]).unwrap();
        self
    }

    /// The root's x in the output.
    fn step(&mut self, dt: f64) -> f32 {
        let mut row = [0.0; ROW];
        self.crowd.update(dt, Outputs::new().transforms(&mut row)).unwrap();
        assert_eq!(row[0], self.read(Crowd::read_displayed_pose)[0].translation.x);
        row[0]
    }

    fn read(&self, read: fn(&Crowd, CharacterId, &mut BonePose) -> Result<()>) -> Vec<Affine3> {
        let mut pose = BonePose::rest(self.crowd.graph().skeleton());
        read(&self.crowd, self.id, &mut pose).unwrap();
        pose.to_character().matrices().to_vec()
    }

    fn animated_x(&self) -> f32 {
        self.read(Crowd::read_animated_pose)[0].translation.x
    }
}

/// A critically damped spring.
fn decayed(offset: f64, velocity: f64, half_life: f64, time: f64) -> f32 {
    let rate = 2.0 * LN_2 / half_life;
    ((offset + (velocity + offset * rate) * time) * libm::exp(-rate * time)) as f32
}

#[track_caller]
fn near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}

#[test]
fn readers_give_the_bind_pose_before_the_first_update_and_agree_without_physics() {
    let mut pole = Pole::new();
    let bind = [1.0, 2.0, 3.0].map(|y| Affine3::from_translation(Vec3::Y * y));
    pole.drag_to(5.0);
    assert_eq!(pole.read(Crowd::read_displayed_pose), bind);
    assert_eq!(pole.read(Crowd::read_animated_pose), bind);
    pole.crowd.clear_physics_pose(pole.id).unwrap();
    assert_eq!((pole.step(DT), pole.animated_x()), (1.0, 1.0));
    assert_eq!(pole.crowd.graph().skeleton().joint_path(JointId(2)), "root/mid/tip");
}

#[test]
fn physics_pose_shows_on_every_update_until_it_is_cleared() {
    let mut pole = Pole::new();
    let turned =
        Affine3::from_rotation_translation(Quat::from_rotation_z(FRAC_PI_2), Vec3::X * 5.0);
    pole.crowd.set_physics_pose(pole.id, &[turned; 3], &ROOT_ONLY).unwrap();
    for _ in 0..3 {
        assert_eq!((pole.step(DT), pole.animated_x()), (5.0, 1.0));
        let tip = pole.read(Crowd::read_displayed_pose)[2].translation;
        assert!(tip.abs_diff_eq(Vec3::X * 3.0, 1e-5), "{tip}");
    }
    pole.crowd.clear_physics_pose_over(pole.id, 0.0).unwrap();
    assert_eq!(pole.step(DT), 1.0);
}

#[test]
fn cleared_pose_blends_back_over_half_a_second_with_or_without_history() {
    for feeds in [true, false] {
        let (mut pole, mut copy, mut bytes) = (Pole::new(), Pole::new(), Vec::new());
        pole.crowd.set_physics_history(pole.id, feeds).unwrap();
        pole.drag_to(5.0).step(DT);
        pole.crowd.clear_physics_pose(pole.id).unwrap();
        // 3u² − 2u³ of the way out, with u going from 1 to 0.
        for weight in [0.843_75, 0.5, 0.156_25, 0.0] {
            pole.crowd.save_character(pole.id, &mut bytes).unwrap();
            copy.crowd.restore_character(copy.id, &bytes).unwrap();
            near(pole.step(0.125), 1.0 + 4.0 * weight);
            near(copy.step(0.125), 1.0 + 4.0 * weight);
        }
    }
}

#[test]
fn paused_character_keeps_what_it_shows_and_takes_a_new_pose_when_it_goes_on() {
    for (before, shown) in [(None, 1.0), (Some(3.0), 3.0)] {
        let mut pole = Pole::new();
        before.map(|x| pole.drag_to(x));
        pole.step(DT);
        pole.crowd.set_paused(pole.id, true).unwrap();
        assert_eq!(pole.drag_to(5.0).step(DT), shown);
        pole.crowd.set_paused(pole.id, false).unwrap();
        assert_eq!(pole.step(DT), 5.0);
    }
}

#[test]
fn wrong_counts_and_stale_ids_are_errors_that_change_nothing() {
    let mut pole = Pole::new();
    let gone = pole.crowd.spawn().unwrap();
    pole.crowd.despawn(gone).unwrap();
    let (crowd, id, two) = (&mut pole.crowd, pole.id, [at(9.0), at(9.0)].concat());
    assert!(crowd.set_physics_pose(id, &at(9.0)[..2], &ROOT_ONLY).is_err());
    assert!(!crowd.has_physics_pose(id).unwrap());
    crowd.set_physics_pose(id, &at(5.0), &ROOT_ONLY).unwrap();
    assert!(crowd.set_physics_pose(id, &at(9.0), &[1.0; 4]).is_err());
    assert!(crowd.set_physics_poses(&[id], &two, &[1.0; 6]).is_err());
    let error = crowd.set_physics_poses(&[id, gone], &two, &[1.0; 6]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::StaleId);
    assert_eq!(pole.step(DT), 5.0);
}

#[test]
fn clip_change_inertializes_from_the_blended_pose_and_its_velocity() {
    let mut pole = Pole::new();
    pole.step(DT);
    pole.drag_to(4.9).step(0.05);
    pole.drag_to(5.0).step(0.05);
    pole.let_go_and_switch();
    for step in 1..=20 {
        near(pole.step(0.05), 2.0 + decayed(3.0, 2.0, 0.1, 0.05 * f64::from(step)));
    }
}

#[test]
fn cross_fade_out_of_a_physics_pose_does_not_pop_and_nor_does_a_cut() {
    for duration in [0.3, 0.0] {
        let mut pole = Pole::switching(json!({"duration": duration}));
        pole.drag_to(5.0).step(DT);
        near(pole.let_go_and_switch().step(1e-4), 5.0);
    }
}

#[test]
fn without_history_a_clip_change_starts_from_the_animation() {
    for (feeds, offset) in [(true, 3.0), (false, -1.0)] {
        let mut pole = Pole::new();
        pole.crowd.set_physics_history(pole.id, feeds).unwrap();
        pole.drag_to(5.0).step(DT);
        assert_eq!(pole.switch().step(0.05), 5.0);
        near(pole.animated_x(), 2.0 + decayed(offset, 0.0, 0.1, 0.05));
    }
}

#[test]
fn only_characters_with_physics_wait_for_the_second_half() {
    for threads in [1, 3] {
        let mut crowd = chain(json!({"duration": 0}), CrowdOptions::default().threads(threads));
        let ids: Vec<_> = (0..150).map(|_| crowd.spawn().unwrap()).collect();
        let driven = |slot: usize| slot % 3 == 1;
        let mut rows = vec![-1.0; 150 * ROW];
        let drag = |crowd: &mut Crowd, x: f32| {
            for &id in ids.iter().filter(|id| driven(id.slot())) {
                crowd.set_physics_pose(id, &at(x + id.slot() as f32), &ROOT_ONLY).unwrap();
            }
        };
        drag(&mut crowd, 500.0);
        crowd.animate(DT, Outputs::new().transforms(&mut rows)).unwrap();
        assert!((0..150).all(|slot| rows[slot * ROW] == if driven(slot) { -1.0 } else { 1.0 }));
        drag(&mut crowd, 10.0);
        rows.fill(-1.0);
        crowd.finish(Outputs::new().transforms(&mut rows)).unwrap();
        let expected = |slot: usize| if driven(slot) { 10.0 + slot as f32 } else { -1.0 };
        assert!((0..150).all(|slot| rows[slot * ROW] == expected(slot)));
    }
}

#[test]
fn first_pose_set_between_the_halves_shows_in_that_update() {
    let (mut pole, mut row) = (Pole::new(), [0.0; ROW]);
    pole.crowd.animate(DT, Outputs::new().transforms(&mut row)).unwrap();
    pole.drag_to(5.0).crowd.finish(Outputs::new().transforms(&mut row)).unwrap();
    assert_eq!((row[0], pole.animated_x()), (5.0, 1.0));
}

#[test]
fn snapshot_at_any_moment_goes_on_with_the_same_bits() {
    let act = |pole: &mut Pole, frame: u8| match frame {
        0..4 => pole.drag_to(f32::from(frame).sqrt()).step(DT),
        4 => pole.let_go_and_switch().step(DT),
        _ => pole.step(DT),
    };
    for saved_at in 0..8 {
        let (mut pole, mut copy, mut bytes) = (Pole::new(), Pole::new(), Vec::new());
        (0..saved_at).for_each(|frame| _ = act(&mut pole, frame));
        pole.crowd.save_character(pole.id, &mut bytes).unwrap();
        copy.drag_to(9.0);
        copy.crowd.restore_character(copy.id, &bytes).unwrap();
        (saved_at..10).for_each(|frame| assert_eq!(act(&mut pole, frame), act(&mut copy, frame)));
    }
}

#[test]
fn character_that_is_done_with_physics_holds_nothing_of_it() {
    let size = |pole: &mut Pole| {
        let mut bytes = Vec::new();
        (0..3).for_each(|_| _ = pole.step(1.0));
        pole.crowd.save_character(pole.id, &mut bytes).unwrap();
        bytes.len()
    };
    let mut pole = Pole::new();
    pole.drag_to(5.0).step(DT);
    assert_eq!(size(pole.let_go_and_switch()), size(Pole::new().switch()));
    pole.drag_to(5.0);
    pole.crowd.despawn(pole.id).unwrap();
    pole.id = pole.crowd.spawn().unwrap();
    assert_eq!(pole.step(DT), 1.0);
}
