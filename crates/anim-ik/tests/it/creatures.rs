//! Legs are found by their shape, whatever their number and their names.

use anim_core::glam::{Quat, Vec3};
use anim_core::source::{SourceClip, SourceJoint, SourceRig};
use anim_core::{Rig, Skeleton, Transform};

use crate::stage::*;

/// A body at `height` with pairs of legs that fan out. A leg's bones go out and up by these.
fn creature(pairs: usize, height: f32, bones: &[[f32; 2]]) -> Rig {
    let at = Transform::from_translation;
    let mut joints = vec![SourceJoint::new("a", None, at(Vec3::Y * height))];
    for (index, offset) in [0.2, -0.2, -0.2, -0.2].into_iter().enumerate() {
        let parent = if index < 2 { 0 } else { index };
        joints.push(SourceJoint::new(format!("b{index}"), Some(parent), at(Vec3::Z * offset)));
    }
    for leg in 0..2 * pairs {
        let (along, side) = ((leg / 2) as f32 / (pairs - 1) as f32 - 0.5, [1.0, -1.0][leg % 2]);
        let out = Quat::from_rotation_y(-along * side * 1.5) * Vec3::X * side;
        let root = at(Vec3::new(0.1 * side, 0.0, 0.4 * along));
        joints.push(SourceJoint::new(format!("c{leg}"), Some(0), root));
        for (index, &[reach, rise]) in bones.iter().enumerate() {
            let (parent, bone) = (Some(joints.len() - 1), at(out * reach + Vec3::Y * rise));
            joints.push(SourceJoint::new(format!("c{leg}_{index}"), parent, bone));
        }
    }
    let mut source = SourceRig::new(Skeleton::new("creature", &joints, Vec::new()).unwrap().0);
    source.clips.push(SourceClip::new("rest", Vec::new()));
    source.clips[0].duration = 1.0;
    Rig::compile(source).unwrap()
}

#[test]
fn spiders_insects_and_lizards_stand_on_a_slope_on_all_their_legs() {
    let kinds: [(usize, f32, &[[f32; 2]]); 5] = [
        (4, 0.3, &[[0.3, 0.25], [0.3, -0.55]]),
        (4, 0.25, &[[0.06, 0.0], [0.3, 0.3], [0.25, -0.2], [0.1, -0.35]]),
        (3, 0.35, &[[0.05, -0.02], [0.3, 0.08], [0.15, -0.41], [0.08, 0.0]]),
        (2, 0.3, &[[0.3, -0.02], [0.05, -0.28], [0.1, 0.0]]),
        (7, 0.3, &[[0.3, 0.1], [0.2, -0.4]]),
    ];
    for (pairs, height, bones) in kinds {
        let rig = creature(pairs, height, bones);
        for yaw in [0.0, 0.8, 1.6] {
            let mut stage = Stage { yaw, ..Stage::new(&rig, "rest", slope(15.0)) };
            assert_eq!(stage.ankles().len(), 2 * pairs, "{bones:?}");
            assert!(stage.run(40).worst_ankle_error() < 0.005, "{bones:?}");
        }
    }
}
