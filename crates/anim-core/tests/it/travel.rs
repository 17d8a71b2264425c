//! Root motion moves no joint in the world, and takes the travel from the right joint.

use std::f32::consts::TAU;
use std::sync::Arc;

use anim_core::glam::{Affine3, Quat, Vec2, Vec3, vec3};
use anim_core::source::{Interpolation, Keys, SourceClip, SourceJoint, SourceRig, Track};
use anim_core::{
    BakeOptions, BonePose, Clip, ClipId, ClipPack, JointId, Rig, RootMotion, RootMotionOptions,
    Skeleton, Transform,
};

use crate::random::for_skeletons;

/// A humanoid below `armature` and `root`, with two helpers.
struct Doll {
    skeleton: Arc<Skeleton>,
}

impl Doll {
    fn plain() -> Self {
        Self::new(Transform::IDENTITY, false, || Quat::IDENTITY)
    }

    /// The same body in model space, whatever its armature and its joints' axes.
    fn new(armature: Transform, has_loose_feet: bool, mut axes: impl FnMut() -> Quat) -> Self {
        let mut joints = vec![SourceJoint::new("armature", None, armature)];
        let mut models = vec![armature.to_matrix()];
        let mut add = |name: &str, parent: &str, place: Vec3| {
            let parent = joints.iter().position(|joint| joint.name == parent).unwrap();
            let translation = models[parent].inverse().transform_point3(place);
            let rest = Transform { translation, rotation: axes(), scale: Vec3::ONE };
            models.push(models[parent] * rest.to_matrix());
            joints.push(SourceJoint::new(name, Some(parent), rest));
        };
        add("camera", "armature", vec3(0.0, 1.5, -0.3));
        add("root", "armature", Vec3::ZERO);
        add("handControl", "root", vec3(0.5, 1.0, 0.0));
        let spine = [("root", 0.0), ("hips", 1.0), ("spine", 1.1), ("chest", 1.3), ("head", 1.7)];
        spine.windows(2).for_each(|pair| add(pair[1].0, pair[0].0, Vec3::Y * pair[1].1));
        for (side, x) in [("left", 1.0), ("right", -1.0)] {
            let mut limb = |parts: [(&str, f32, f32); 3], mut parent: String| {
                for (part, out, y) in parts {
                    let above = if part == "Foot" && has_loose_feet { "root" } else { &parent };
                    add(&format!("{side}{part}"), above, vec3(out * x, y, 0.0));
                    parent = format!("{side}{part}");
                }
            };
            let arm = [("UpperArm", 0.2, 1.45), ("LowerArm", 0.5, 1.45), ("Hand", 0.75, 1.45)];
            limb(arm, "chest".into());
            let leg = [("UpperLeg", 0.1, 0.95), ("LowerLeg", 0.1, 0.5), ("Foot", 0.1, 0.08)];
            limb(leg, "hips".into());
        }
        Self { skeleton: Skeleton::new("doll", &joints, Vec::new()).unwrap().0 }
    }

    fn joint(&self, name: &str) -> JointId {
        self.skeleton.find_joint(name).unwrap()
    }

    /// A second in which each named joint's rest pose is moved in model space. Parents come first.
    fn clip(&self, moves: &[(&str, &dyn Fn(f32) -> Affine3)]) -> SourceClip {
        let mut keys = vec![Vec::new(); moves.len()];
        for time in (0..=30).map(|frame| frame as f32 / 30.0) {
            let mut pose = BonePose::rest(&self.skeleton);
            for ((name, change), keys) in moves.iter().zip(&mut keys) {
                let (id, joint) = (self.joint(name), self.skeleton.joint(self.joint(name)));
                let above = pose.model_matrix(joint.parent.unwrap());
                let local = above.inverse() * change(time) * joint.rest_model;
                pose.set_joint(
                    id,
                    Transform { scale: Vec3::ONE, ..Transform::from_matrix(&local) },
                );
                keys.push((time, pose.joint(id)));
            }
        }
        let tracks = moves.iter().zip(keys).flat_map(|((name, _), keys)| {
            let (joint, all) = (self.joint(name), keys.iter());
            [
                Track::Translation(
                    joint,
                    Keys::linear(all.clone().map(|k| (k.0, k.1.translation))),
                ),
                Track::Rotation(joint, Keys::linear(all.map(|k| (k.0, k.1.rotation)))),
            ]
        });
        SourceClip::new("clip", tracks.collect())
    }

    fn rig(&self, clips: impl IntoIterator<Item = SourceClip>) -> Rig {
        let mut source = SourceRig::new(Arc::clone(&self.skeleton));
        source.clips.extend(clips);
        Rig::compile(source).unwrap()
    }

    fn compiled(&self, moves: &[(&str, &dyn Fn(f32) -> Affine3)]) -> Arc<Clip> {
        Arc::clone(&self.rig([self.clip(moves)]).clips()[0])
    }
}

fn shift(x: f32, y: f32, z: f32) -> Affine3 {
    Affine3::from_translation(vec3(x, y, z))
}

fn yaw(degrees: f32) -> Affine3 {
    Affine3::from_rotation_y(degrees.to_radians())
}

fn pose(clip: &Clip, time: f64) -> BonePose {
    let mut pose = BonePose::rest(clip.skeleton());
    pose.sample(clip, time).unwrap();
    pose
}

/// The motion of a character from the clip's start.
fn motion(clip: &Arc<Clip>, options: RootMotionOptions, time: f64) -> RootMotion {
    clip.in_place(options).unwrap().1.map_or(RootMotion::NONE, |track| track.between(0.0, time))
}

/// A joint of a character that starts at the origin, with root motion.
fn in_world(clip: &Arc<Clip>, options: RootMotionOptions, joint: JointId, time: f64) -> Affine3 {
    let RootMotion { translation, yaw } = motion(clip, options, time);
    Affine3::from_rotation_translation(Quat::from_rotation_y(yaw as f32), translation.as_vec3())
        * pose(&clip.in_place(options).unwrap().0, time).model_matrix(joint)
}

/// With root motion, each joint is where `change` puts it without.
#[track_caller]
fn assert_shown(clip: &Arc<Clip>, options: RootMotionOptions, change: Affine3) {
    let skeleton = clip.skeleton();
    let rides = |joint: JointId| match &*skeleton.joint(joint).name {
        "armature" | "root" | "camera" | "handControl" => clip.channels(joint).bits() == 0,
        _ => false,
    };
    for time in [0.0, 0.21, 0.5, 0.77, 1.0] {
        for joint in skeleton.joint_ids().filter(|&joint| !rides(joint)) {
            let expected = change * pose(clip, time).model_matrix(joint);
            let found = in_world(clip, options, joint, time);
            let unit = expected.matrix3.x_axis.length();
            assert!(
                found.translation.distance(expected.translation) < 4e-3
                    && found.matrix3.abs_diff_eq(expected.matrix3, 4e-3 * unit),
                "{} at {time} s with {options:?}: {found} is not {expected}",
                skeleton.joint(joint).name,
            );
        }
    }
}

#[track_caller]
fn assert_travels(clip: &Arc<Clip>, to: Vec3, degrees: f64) {
    let found = motion(clip, RootMotionOptions::default(), 1.0);
    assert!(found.translation.as_vec3().distance(to) < 2e-3, "{found:?}");
    assert!((found.yaw.to_degrees() - degrees).abs() < 0.1, "{found:?}");
}

#[test]
fn root_motion_moves_no_joint_on_any_rig_with_any_options() {
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (on_root, has_loose_feet, flags) = (rng.bool(), rng.bool(), rng.u8(..));
        let mut signed = || 2.0 * rng.f32() - 1.0;
        let (to, degrees) = (vec3(signed(), 0.0, signed()).normalize() * 2.0, 120.0 * signed());
        let mut axes = || Quat::from_scaled_axis(vec3(signed(), signed(), signed()) * 2.0);
        let scale = [Vec3::ONE, Vec3::splat(0.01), vec3(-1.0, 1.0, 1.0)][seed as usize % 3];
        let armature = Transform { rotation: axes(), scale, translation: Vec3::ZERO };
        let doll = Doll::new(armature, has_loose_feet, axes);

        let path = |t: f32| Affine3::from_translation(to * t) * yaw(degrees * t);
        let bob = |t: f32| path(t) * shift(0.0, 0.05 * libm::sinf(TAU * t), 0.0);
        let wave = |t: f32| shift(0.0, libm::sinf(0.5 * TAU * t), 0.0);
        let moves: [(&str, &dyn Fn(f32) -> Affine3); 5] = [
            ("root", &path),
            ("hips", &bob),
            ("camera", &wave),
            ("leftFoot", &path),
            ("rightFoot", &path),
        ];
        let clip = doll.compiled(&moves[usize::from(!on_root)..]);
        assert_eq!(clip.travel().unwrap().joint, doll.joint(if on_root { "root" } else { "hips" }));
        assert_travels(&clip, to, degrees.into());
        assert_shown(&clip, RootMotionOptions::default(), Affine3::IDENTITY);
        let [x, y, z, yaw] = [0, 1, 2, 3].map(|bit| flags >> bit & 1 == 1);
        let options = RootMotionOptions { joint: None, axes: [x, y, z], yaw };
        assert_shown(&clip, options, Affine3::IDENTITY);
    }
}

#[test]
fn a_stance_is_not_turned_unless_the_whole_body_faces_another_way() {
    let doll = Doll::plain();
    for (hips, chest, head, heading) in [
        (-62.0, 0.0, 0.0, 0.0),
        (-90.0, -85.0, -10.0, 0.0),
        (-60.0, -45.0, -20.0, 0.0),
        (-30.0, -30.0, -30.0, 0.0),
        (-100.0, -80.0, -70.0, -90.0),
        (135.0, 135.0, 135.0, 135.0),
        (175.0, -175.0, 170.0, 180.0),
    ] {
        let back = |degrees: f32| move |t: f32| shift(0.0, 0.0, -1.3 * t) * yaw(degrees);
        let clip =
            doll.compiled(&[("hips", &back(hips)), ("spine", &back(chest)), ("head", &back(head))]);
        assert!((clip.travel().unwrap().heading.to_degrees() - heading).abs() < 0.1, "{hips}");
        assert_shown(&clip, RootMotionOptions::default(), yaw(-heading));
    }
}

#[test]
fn each_clip_travels_on_its_own_joint_and_never_on_a_helper() {
    let (doll, ahead) = (Doll::plain(), |t: f32| shift(0.0, 0.0, 1.5 * t));
    let clips = ["camera", "handControl", "hips", "root"].map(|on| doll.clip(&[(on, &ahead)]));
    assert_eq!(doll.rig(clips[..3].to_vec()).motion_root(), Some(doll.joint("hips")));
    let rig = doll.rig(clips);
    assert_eq!(rig.motion_root(), Some(doll.joint("root")));
    for (clip, speed) in rig.clips().iter().zip([0.0, 0.0, 1.5, 1.5]) {
        assert_travels(clip, Vec3::Z * speed, 0.0);
        assert!(clip.velocity().distance(Vec2::Y * speed) < 1e-3);
    }
}

#[test]
fn hips_that_go_over_with_a_lean_do_not_turn_the_character() {
    let doll = Doll::plain();
    for axis in [Vec3::X, Vec3::Z] {
        for lean in [-0.1, 0.02, 0.1] {
            let roll = |t: f32| {
                let lean = Quat::from_axis_angle(axis.cross(Vec3::Y), lean * (4.0 * t * (1.0 - t)));
                let over = Affine3::from_quat(lean * Quat::from_axis_angle(axis, TAU * t));
                shift(0.0, 1.0, 2.0 * t) * over * shift(0.0, -1.0, 0.0)
            };
            let clip = doll.compiled(&[("hips", &roll)]);
            assert_travels(&clip, Vec3::Z * 2.0, 0.0);
            assert_shown(&clip, RootMotionOptions::default(), Affine3::IDENTITY);
        }
    }
    assert_travels(&doll.compiled(&[("hips", &|t| yaw(360.0 * t))]), Vec3::ZERO, 360.0);
}

#[test]
fn hips_that_sway_sit_down_or_twist_over_planted_feet_stay_in_the_pose() {
    let doll = Doll::plain();
    let sway = |t: f32| shift(0.05 * libm::sinf(TAU * t), 0.0, 0.0);
    let moves: [&dyn Fn(f32) -> Affine3; 3] =
        [&sway, &|t| shift(0.0, -0.4 * t, -0.4 * t), &|t| yaw(70.0 * t)];
    for hips in moves {
        let planted = |_| Affine3::IDENTITY;
        let clip =
            doll.compiled(&[("hips", hips), ("leftFoot", &planted), ("rightFoot", &planted)]);
        let (poses, track) = clip.in_place(RootMotionOptions::default()).unwrap();
        assert!(Arc::ptr_eq(&poses, &clip) && track.is_none());
    }
}

#[test]
fn a_root_that_only_bobs_stays_in_place_unless_height_is_taken() {
    let clip = Doll::plain().compiled(&[("root", &|t| shift(0.0, 0.2 * t * (1.0 - t), 0.0))]);
    assert!(!clip.travel().unwrap().travels);
    let options = RootMotionOptions { axes: [true; 3], ..Default::default() };
    assert!((motion(&clip, options, 0.5).translation.y - 0.05).abs() < 1e-3);
    assert_shown(&clip, options, Affine3::IDENTITY);
}

#[test]
fn settings_correct_or_clear_each_guess_and_are_baked() {
    let doll = Doll::plain();
    let start = shift(5.0, 0.0, 3.0) * yaw(90.0);
    let mut clips = vec![doll.clip(&[("hips", &|t| start * shift(0.0, 0.0, t))]); 4];
    (clips[1].travel.heading, clips[1].travel.to_origin) = (Some(0.0), Some(false));
    clips[2].travel.heading = Some(80_f32.to_radians());
    (clips[3].travel.travels, clips[3].travel.velocity) = (Some(false), Some(Vec2::X));
    let baked = doll.rig(clips).bake(&BakeOptions::default());
    let rig = Rig::compile(Rig::from_baked(baked.bytes()).unwrap().to_source()).unwrap();
    let changes =
        [start.inverse(), Affine3::IDENTITY, yaw(10.0) * start.inverse(), start.inverse()];
    for (clip, change) in rig.clips().iter().zip(changes) {
        assert_shown(clip, RootMotionOptions::default(), change);
    }
    assert!(rig.clips()[0].travel().unwrap().to_origin);
    assert_travels(&rig.clips()[3], Vec3::ZERO, 0.0);
    assert_eq!(rig.clips()[3].velocity(), Vec2::X);
}

#[test]
fn in_place_poses_are_made_once_and_only_the_carrier_differs() {
    let doll = Doll::plain();
    let clip = doll.compiled(&[("hips", &|t| shift(t, 0.0, t * t) * yaw(90.0 * t))]);
    let [first, second] = [(); 2].map(|()| clip.in_place(RootMotionOptions::default()).unwrap().0);
    assert!(Arc::ptr_eq(&first, &second));
    for joint in doll.skeleton.joint_ids().filter(|&joint| joint != doll.joint("hips")) {
        assert_eq!(pose(&first, 0.4).joint(joint), pose(&clip, 0.4).joint(joint));
    }
}

#[test]
fn any_joint_taken_out_of_any_clip_samples_alike_alone_in_lanes_and_baked() {
    for_skeletons(3, |random| {
        let skeleton = random.skeleton.clone();
        let source = random.clip(&[Interpolation::Step, Interpolation::Linear]);
        let clip = Arc::new(Clip::compile(&skeleton, &source).unwrap());
        let joint = Some(JointId::new(random.rng.usize(..skeleton.joint_count())));
        let poses = clip.in_place(RootMotionOptions { joint, ..Default::default() }).unwrap().0;
        let rig = Rig::new(skeleton.clone(), vec![], vec![], vec![poses.clone()]).unwrap();
        let loaded = Rig::from_baked(rig.bake(&BakeOptions::default()).bytes()).unwrap();
        let time = random.rng.f64() * clip.duration();
        let (whole, stored) = (pose(&poses, time), pose(&loaded.clips()[0], time));
        for joint in skeleton.joint_ids() {
            assert_eq!(whole.joint(joint), poses.sample_joint(joint, time));
            assert!(whole.translation(joint).abs_diff_eq(stored.translation(joint), 1e-3));
            assert!(whole.rotation(joint).abs_diff_eq(stored.rotation(joint), 1e-3));
        }
    });
}

/// The work must not grow with the square of the depth.
#[test]
fn the_end_of_a_very_deep_chain_of_keyed_joints_carries_the_travel() {
    let link = |at: usize| SourceJoint::new("", at.checked_sub(1), Transform::IDENTITY);
    let (skeleton, ids) =
        Skeleton::new("chain", &Vec::from_iter((0..4000).map(link)), vec![]).unwrap();
    let mut tracks: Vec<_> =
        ids.iter().map(|&id| Track::Translation(id, Keys::constant(Vec3::ZERO))).collect();
    tracks[1990] = Track::Translation(ids[1990], Keys::linear([(0.0, Vec3::ZERO), (1.0, Vec3::Z)]));
    let rig = Doll { skeleton }.rig([SourceClip::new("slide", tracks)]);
    assert_travels(&rig.clips()[0], Vec3::Z, 0.0);
}

#[test]
fn a_baked_pack_keeps_its_name_and_its_travel_and_fits_only_its_skeleton() {
    let doll = Doll::plain();
    let rig = doll.rig([doll.clip(&[("hips", &|t| shift(0.0, 0.0, t) * yaw(90.0 * t))])]);
    let baked = ClipPack::from_rig("sword", &rig, &[ClipId(0)]).unwrap().bake();
    let pack = ClipPack::from_baked(baked.bytes(), &doll.rig([])).unwrap();
    assert_eq!(pack.name(), "sword");
    assert_travels(&pack.clips()[0], Vec3::Z, 90.0);

    let other = Doll::new(Transform::IDENTITY, true, || Quat::IDENTITY).rig([]);
    assert!(ClipPack::from_baked(baked.bytes(), &other).unwrap_err().message().contains("sword"));
    let twice = ClipPack::from_rig("twice", &rig, &[ClipId(0); 2]).unwrap_err();
    assert!(twice.message().contains("two clips \"clip\""));
}
