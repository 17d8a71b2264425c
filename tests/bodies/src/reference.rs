//! The body and the motion that every variant has.

use std::sync::LazyLock;

use anim_core::glam::{Quat, Vec3};
use anim_core::source::{Keys, SourceClip, SourceRig, Track};
use anim_core::{BonePose, CharacterPose};

use crate::Rest;

/// Steps between the keys of a clip that moves.
const STEPS: usize = 16;

/// The mannequin, with these clips:
///
/// | Clip | |
/// |---|---|
/// | `walk` | A cycle that travels along +Z at 1.4 m/s |
/// | `guard` | One pose: the hips at -62 degrees, the chest to the front, one fist up |
/// | `stand` | One pose: arms and legs straight down, so that IK has to choose how they bend |
pub static REFERENCE: LazyLock<SourceRig> = LazyLock::new(|| {
    let mut rig = MANNEQUIN.clone();
    let walk = clip("walk_travel");
    let at = |step: usize| {
        let time = walk.duration * step as f64 / STEPS as f64;
        (time as f32, sample(walk, time))
    };
    rig.meshes.clear();
    rig.clips = vec![
        keyed("walk", &(0..=STEPS).map(at).collect::<Vec<_>>()),
        keyed("guard", &[(0.0, guard())]),
        keyed("stand", &[(0.0, arms_down(80.0))]),
    ];
    rig
});

static MANNEQUIN: LazyLock<SourceRig> = LazyLock::new(anim_import::mannequin_source);

pub fn pose(rest: Rest) -> CharacterPose {
    let pose = match rest {
        Rest::T => arms_down(0.0),
        Rest::A => arms_down(45.0),
        Rest::MidStride => sample(clip("sprint"), 0.05),
        Rest::Guard => guard(),
        Rest::Jump => {
            let mut pose = turned(&[
                ("hips", Vec3::X, 15.0),
                ("head", Vec3::ONE, -25.0),
                ("upper_arm.L", Vec3::Z, 30.0),
                ("thigh.L", Vec3::X, -70.0),
                ("shin.L", Vec3::X, 125.0),
                ("foot.L", Vec3::X, 35.0),
                ("thigh.R", Vec3::X, -110.0),
                ("shin.R", Vec3::X, 140.0),
                ("foot.R", Vec3::X, 40.0),
            ]);
            let hips = MANNEQUIN.skeleton.find_joint("hips").expect("it has hips");
            pose.set_translation(hips, Vec3::new(0.05, 1.3, 0.2));
            pose
        }
    };
    pose.to_character()
}

fn clip(name: &str) -> &'static SourceClip {
    MANNEQUIN.clips.iter().find(|clip| clip.name == name).expect("a clip of the mannequin")
}

fn sample(clip: &SourceClip, time: f64) -> BonePose {
    let mut pose = BonePose::rest(&MANNEQUIN.skeleton);
    clip.sample(time, &mut pose);
    pose
}

fn turned(turns: &[(&str, Vec3, f32)]) -> BonePose {
    let mut pose = BonePose::rest(&MANNEQUIN.skeleton);
    for (name, axis, degrees) in turns {
        let joint = MANNEQUIN.skeleton.find_joint(name).expect("a joint of the mannequin");
        pose.set_rotation(joint, Quat::from_axis_angle(axis.normalize(), degrees.to_radians()));
    }
    pose
}

fn arms_down(degrees: f32) -> BonePose {
    turned(&[("upper_arm.L", Vec3::Z, -degrees), ("upper_arm.R", Vec3::Z, degrees)])
}

fn guard() -> BonePose {
    turned(&[
        ("hips", Vec3::Y, -62.0),
        ("spine", Vec3::Y, 22.0),
        ("chest", Vec3::Y, 20.0),
        ("upper_chest", Vec3::Y, 20.0),
        ("upper_arm.L", Vec3::Y, -60.0),
        ("forearm.L", Vec3::Y, -90.0),
        ("index_1.L", Vec3::Z, -80.0),
        ("index_2.L", Vec3::Z, -90.0),
        ("little_1.L", Vec3::Z, -40.0),
        ("upper_arm.R", Vec3::Z, 70.0),
        ("thigh.L", Vec3::Z, 8.0),
        ("thigh.R", Vec3::Z, -8.0),
    ])
}

fn keyed(name: &str, frames: &[(f32, BonePose)]) -> SourceClip {
    let tracks = MANNEQUIN.skeleton.joint_ids().flat_map(|joint| {
        let locals = || frames.iter().map(move |(time, pose)| (*time, pose.joint(joint)));
        [
            Track::Translation(joint, Keys::linear(locals().map(|(t, at)| (t, at.translation)))),
            Track::Rotation(joint, Keys::linear(locals().map(|(t, at)| (t, at.rotation)))),
        ]
    });
    SourceClip::new(name, tracks.collect())
}
