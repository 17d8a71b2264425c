//! Clips of a later file, moved onto the first file's skeleton by name.

mod names;
mod retarget;
mod unit;

use anim_core::portable::PortableQuat;
use anim_core::source::{Keys, SourceClip, SourceRig, Track};
use anim_core::{JointId, Skeleton, Transform, rotation};
use glam::{Affine3, Quat, Vec3};

pub(crate) use self::retarget::{Route, retarget_clips};
use crate::listing::quoted;
use crate::remap::{remap, remap_affine};

/// Rest rotations closer than this, in radians, are the same one.
const SAME_ROTATION: f32 = 1e-3;

/// Adds the clips of `other` to `rig`. With `whole_poses`, a joint without rotation keys holds its
/// rotation in `other`. `turn` is given if that holds the whole body, and takes it to the rig's facing.
pub(crate) fn add_clips(
    other: SourceRig,
    rig: &mut SourceRig,
    whole_poses: bool,
    turn: Option<Quat>,
) {
    let from = &other.skeleton;
    let (mut is_keyed, mut is_moved) =
        (vec![false; from.joint_count()], vec![false; from.joint_count()]);
    let mut is_placed = vec![false; from.joint_count()];
    let mut has_keys = vec![false; from.morphs().len()];
    for track in other.clips.iter().flat_map(|clip| &clip.tracks) {
        if let Track::Morph(morph, _) = track {
            has_keys[morph.index()] = true;
        } else if let Some(joint) = joint_of(track) {
            is_keyed[joint.index()] = true;
            is_placed[joint.index()] |= matches!(track, Track::Translation(..));
            is_moved[joint.index()] |= leaves_rest(track, from.joint(joint).rest);
        }
    }
    let matches = names::match_joints(from, &rig.skeleton);
    let ratio = unit::ratio(from, &rig.skeleton, &matches);
    rig.warnings.extend(ratio.map(|ratio| {
        format!("its bones are in another unit, so its lengths were multiplied by {ratio:.4}")
    }));
    let unit = ratio.unwrap_or(1.0);
    if unit::reshapes(from, &rig.skeleton, &matches, &is_placed, unit) {
        rig.warnings.push(format!("its translation keys give {} other proportions", rig.skeleton));
    }
    let links = link(from, rig, &matches, &is_moved, unit, turn);
    let morphs = names::match_morphs(from, &rig.skeleton);

    let lost_joints = (0..links.len()).filter(|&j| is_keyed[j] && matches[j].is_none());
    let lost_morphs = (0..morphs.len()).filter(|&m| has_keys[m] && morphs[m].is_empty());
    let lost: [(_, Vec<&String>); 2] = [
        ("joints", lost_joints.map(|joint| &from.joints()[joint].name).collect()),
        ("morph targets", lost_morphs.map(|morph| &from.morphs()[morph].name).collect()),
    ];
    rig.warnings.extend(other.warnings);
    for (what, names) in lost.iter().filter(|(_, names)| !names.is_empty()) {
        let (to, names) = (&rig.skeleton, quoted(names));
        rig.warnings.push(format!(
            "these {what} have no match in {to}, so their keys were dropped: {names}"
        ));
    }

    for mut clip in other.clips {
        let held = held_channels(&clip, from, &rig.skeleton, &links, whole_poses);
        for track in std::mem::take(&mut clip.tracks).into_iter().chain(held) {
            if let Track::Morph(morph, keys) = &track {
                clip.tracks
                    .extend(morphs[morph.index()].iter().map(|&m| Track::Morph(m, keys.clone())));
            } else if let Some(link) = joint_of(&track).and_then(|joint| links[joint.index()]) {
                clip.tracks.push(link.carry(track));
            }
        }
        rig.clips.push(clip);
    }
}

fn joint_of(track: &Track) -> Option<JointId> {
    match track {
        Track::Translation(joint, _) | Track::Rotation(joint, _) | Track::Scale(joint, _) => {
            Some(*joint)
        }
        _ => None,
    }
}

/// Exporters key every node, also those that only hold the file's up axis and unit.
fn leaves_rest(track: &Track, rest: Transform) -> bool {
    let strays = |keys: &Keys<Vec3>, rest: Vec3| {
        keys.values.iter().any(|value| value.distance(rest) > 1e-5 * rest.length().max(1.0))
    };
    match track {
        Track::Translation(_, keys) => strays(keys, rest.translation),
        Track::Scale(_, keys) => strays(keys, rest.scale),
        Track::Rotation(_, keys) => (keys.times.iter()).any(|&time| {
            rotation::angle_between(keys.sample(time.into()), rest.rotation) > SAME_ROTATION
        }),
        _ => false,
    }
}

/// A joint's counterpart, and the way from its parent's frame to that of the counterpart's.
#[derive(Clone, Copy)]
struct Link {
    joint: JointId,
    turn: Quat,
    change: Affine3,
    /// The counterpart's units for each of the joint's.
    unit: f32,
}

impl Link {
    fn carry(self, track: Track) -> Track {
        match track {
            Track::Translation(_, keys) => {
                let Affine3 { matrix3, translation } = self.change;
                Track::Translation(self.joint, remap_affine(keys, |t| matrix3 * t, translation))
            }
            Track::Rotation(_, keys) => {
                Track::Rotation(self.joint, remap(keys, |q| self.turn.compose(q)))
            }
            Track::Scale(_, keys) => Track::Scale(self.joint, keys),
            other => other,
        }
    }
}

/// Two exports of one skeleton often differ in the nodes above it, which hold the file's up axis
/// and unit. The topmost joints make up for those nodes, and pass the unit down.
fn link(
    from: &Skeleton,
    rig: &SourceRig,
    matches: &[Option<JointId>],
    is_moved: &[bool],
    ratio: f32,
    turn: Option<Quat>,
) -> Vec<Option<Link>> {
    let to = &rig.skeleton;
    let mut is_skinned = vec![false; to.joint_count()];
    let real_skins = rig.skins.iter().filter(|skin| skin.joints.len() > 1);
    real_skins.flat_map(|skin| &skin.joints).for_each(|joint| is_skinned[joint.index()] = true);
    let above = |skeleton: &Skeleton, joint: JointId| {
        skeleton.joint(joint).parent.map_or(Affine3::IDENTITY, |p| skeleton.joint(p).rest_model)
    };

    let mut links = Vec::with_capacity(from.joint_count());
    // By joint: the unit of the nearest link at or above it.
    let mut units: Vec<Option<f32>> = Vec::with_capacity(from.joint_count());
    for (id, matched) in from.joint_ids().zip(matches) {
        let inherited = from.joint(id).parent.and_then(|parent| units[parent.index()]);
        let matched = matched.filter(|joint| {
            inherited.is_some() || is_moved[id.index()] || is_skinned[joint.index()]
        });
        let link = matched.map(|joint| {
            let scaled = |unit: f32| {
                let change = Affine3::from_scale(Vec3::splat(unit));
                Link { joint, turn: Quat::IDENTITY, change, unit }
            };
            // A part of the body, saved alone, has no say in where the rest of the body is.
            let is_part = to.joint(joint).parent.is_some_and(|parent| is_skinned[parent.index()])
                && from.joint(id).parent.is_none()
                && turn.is_none();
            let change = above(to, joint).inverse()
                * Affine3::from_scale_rotation_translation(
                    Vec3::splat(ratio),
                    turn.unwrap_or_default(),
                    Vec3::ZERO,
                )
                * above(from, id);
            let is_same = !change.is_finite() || change.abs_diff_eq(Affine3::IDENTITY, 1e-5);
            if inherited.is_some() || is_part || is_same {
                return scaled(inherited.unwrap_or(1.0));
            }
            let Transform { rotation: turn, scale, .. } = Transform::from_matrix(&change);
            Link { joint, turn, change, unit: scale.abs().element_sum() / 3.0 }
        });
        units.push(link.map(|link| link.unit).or(inherited));
        links.push(link);
    }
    links
}

/// Constant tracks, on the joints of `from`, for rotations that the clip relies on.
fn held_channels(
    clip: &SourceClip,
    from: &Skeleton,
    to: &Skeleton,
    links: &[Option<Link>],
    whole_poses: bool,
) -> Vec<Track> {
    let mut needs_keys = vec![whole_poses; links.len()];
    for track in &clip.tracks {
        if let Track::Rotation(joint, _) = track {
            needs_keys[joint.index()] = false;
        }
    }
    let held = |id: JointId| {
        let (link, rest) = (links[id.index()]?, from.joint(id).rest.rotation);
        let apart =
            rotation::angle_between(link.turn.compose(rest), to.joint(link.joint).rest.rotation);
        (apart > SAME_ROTATION).then(|| Track::Rotation(id, Keys::constant(rest)))
    };
    from.joint_ids().filter(|id| needs_keys[id.index()]).filter_map(held).collect()
}
