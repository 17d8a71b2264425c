//! What retargeting knows of one rig: how it stands, and the way from there to the shared T pose.
//!
//! "Body space" is model space turned about Y so that the rig faces +Z.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Mat3, Quat, Vec3, Vec3Swizzles};

use super::neutral;
use crate::matching::{heading, leg_length, quantile};
use crate::source::{SourceRig, Track};
use crate::{
    BodyAxes, BonePose, CharacterPose, Humanoid, JointId, Limb, Result, Skeleton, Transform, ensure,
};

/// Legs spread wider than this cosine, 15 degrees, were swung out with their feet, as in BVH
/// files from the CMU set. Under legs closer together the feet already lie flat.
const SPREAD_COSINE: f32 = 0.966;

#[derive(Debug)]
pub(super) struct Stance {
    pub skeleton: Arc<Skeleton>,
    pub body: Humanoid,
    /// The rest pose if that is a body standing up, else the first frame of the first clip; or a
    /// mean of poses, if that one is in mid-stride.
    pub reference: CharacterPose,
    /// By joint: turns it from `reference` into the T pose, which faces +Z.
    pub to_t_pose: Vec<Quat>,
    /// From model space to body space.
    pub to_body: Quat,
    /// 1 if its left is at +X in body space, -1 on a mirrored rig.
    pub handedness: f32,
    pub leg_length: f32,
    /// By leg: the heights of the ankle and of the toes while that foot stands flat.
    pub planted: [[f32; 2]; 2],
    /// A joint above the hips that carries the travel in the rig's own clips.
    pub carrier: Option<JointId>,
}

impl Stance {
    pub fn new(rig: &SourceRig) -> Result<Self> {
        let skeleton = Arc::clone(&rig.skeleton);
        let body = Humanoid::with_overrides(&skeleton, &rig.humanoid)?;
        rig.clips.iter().try_for_each(|clip| clip.check(&skeleton))?;
        let leg_length = body.legs.iter().map(|leg| leg_length(&skeleton, leg)).sum::<f32>() / 2.0;
        ensure!(leg_length > 1e-6, BadData, "the legs of {skeleton} have no length");

        let mut pose = BonePose::rest(&skeleton);
        let is_rest_sound = stands_up(&body, &pose.to_character());
        if let Some(clip) = rig.clips.first().filter(|_| !is_rest_sound) {
            clip.sample(0.0, &mut pose);
        }
        let is_plain = neutral::has_feet_together(&body, &pose.to_character(), leg_length);
        let mean = if is_plain { None } else { neutral::mean_stance(rig, &body) };
        let (is_mean, pose) = (mean.is_some(), mean.unwrap_or(pose));
        let (reference, axes) = (pose.to_character(), body.axes_in(&pose));
        let handedness = axes.left.cross(axes.up).dot(axes.forward).signum();
        let quarter_turns = (heading(axes.forward.xz()) / FRAC_PI_2).round();
        let mut stance = Self {
            to_t_pose: to_t_pose(&body, &reference, axes, handedness, is_mean),
            to_body: Quat::from_rotation_y(-quarter_turns * FRAC_PI_2),
            planted: body.legs.map(|leg| heights(&reference, &leg)),
            carrier: carrier(rig, body.hips),
            skeleton,
            body,
            reference,
            handedness,
            leg_length,
        };
        let lowest = stance.planted.as_flattened().iter().copied().fold(f32::INFINITY, f32::min);
        if is_mean || !(-0.03..0.35).contains(&(lowest / leg_length)) {
            stance.find_ground(rig);
        }
        Ok(stance)
    }

    /// How far a foot is off the ground, by its ankle or its toes, whichever is lower.
    pub fn lift(&self, pose: &CharacterPose, side: usize) -> f32 {
        let [ankle, toes] = heights(pose, &self.body.legs[side]);
        let [ankle, toes] = [ankle - self.planted[side][0], toes - self.planted[side][1]];
        if toes < ankle { toes } else { ankle }
    }

    /// The point between the tops of the legs.
    pub fn pelvis(&self, pose: &CharacterPose) -> Vec3 {
        let [left, right] = self.body.legs.map(|leg| pose[leg.upper].translation);
        (left + right) * 0.5
    }

    /// The turn that takes a joint from `reference` to a pose, in model space.
    pub fn turn_of(&self, pose: &CharacterPose, joint: JointId) -> Quat {
        let [now, then] =
            [pose, &self.reference].map(|p| Transform::from_matrix(&p[joint]).rotation);
        now * then.conjugate()
    }

    /// A rest pose that hangs in the air says nothing of the ground, so the clips have to.
    fn find_ground(&mut self, rig: &SourceRig) {
        let mut pose = BonePose::rest(&self.skeleton);
        let mut samples = Vec::new();
        for clip in &rig.clips {
            let steps = (clip.duration * 30.0).clamp(1.0, 600.0) as usize;
            for step in 0..=steps {
                clip.sample(clip.duration * step as f64 / steps as f64, &mut pose);
                let model = pose.to_character();
                samples.push(self.body.legs.map(|leg| heights(&model, &leg)));
            }
        }
        if !samples.is_empty() {
            let low =
                |side: usize, part: usize| quantile(samples.iter().map(|s| s[side][part]), 0.12);
            self.planted = [0, 1].map(|side| [low(side, 0), low(side, 1)]);
        }
    }
}

fn heights(pose: &CharacterPose, leg: &Limb) -> [f32; 2] {
    [leg.end, leg.toes.unwrap_or(leg.end)].map(|joint| pose[joint].translation.y)
}

fn direction(pose: &CharacterPose, from: JointId, to: JointId) -> Vec3 {
    (pose[to].translation - pose[from].translation).normalize_or_zero()
}

fn stands_up(body: &Humanoid, pose: &CharacterPose) -> bool {
    direction(pose, body.hips, body.head).y > 0.7
        && body.legs.iter().all(|leg| direction(pose, leg.upper, leg.end).y < -0.5)
}

/// Arms go straight out and legs straight down. The trunk, head, collarbones and feet stay as they
/// are, since rigs differ there by convention and not by pose.
fn to_t_pose(
    body: &Humanoid,
    pose: &CharacterPose,
    axes: BodyAxes,
    handedness: f32,
    has_flat_feet: bool,
) -> Vec<Quat> {
    let skeleton = pose.skeleton();
    let up = if axes.up.y > 0.7 { Vec3::Y } else { axes.up };
    let side = up.cross(axes.forward).normalize_or(Vec3::X);
    let upright =
        Quat::from_mat3(&Mat3::from_cols(side, up, side.cross(up))).conjugate().normalize();
    let mut turns = vec![upright; skeleton.joint_count()];

    let outward = [Vec3::X * handedness, Vec3::NEG_X * handedness];
    let limbs = body.arms.iter().zip(outward).chain(body.legs.iter().zip([Vec3::NEG_Y; 2]));
    for (limb, wanted) in limbs {
        let is_spread =
            (upright * direction(pose, limb.upper, limb.end)).dot(wanted) < SPREAD_COSINE;
        for (joint, next) in [(limb.upper, limb.lower), (limb.lower, limb.end)] {
            let turn = turns[joint.index()];
            let along = (turn * direction(pose, joint, next)).normalize_or(wanted);
            turns[skeleton.subtree(joint)].fill(arc(along, wanted) * turn);
        }
        let follows = wanted != Vec3::NEG_Y || is_spread && !has_flat_feet;
        let end = if follows { turns[limb.lower.index()] } else { upright };
        turns[skeleton.subtree(limb.end)].fill(end);
    }
    turns
}

/// The shortest turn between unit vectors. glam's takes angles under 0.04 degrees as none.
pub(super) fn arc(from: Vec3, to: Vec3) -> Quat {
    match from.dot(to) {
        cosine if cosine > -0.999 => {
            Quat::from_vec4(from.cross(to).extend(1.0 + cosine)).normalize()
        }
        _ => Quat::from_rotation_arc(from, to),
    }
}

fn carrier(rig: &SourceRig, hips: JointId) -> Option<JointId> {
    let moves = |joint: &JointId| {
        rig.clips.iter().flat_map(|clip| &clip.tracks).any(|track| match track {
            Track::Translation(keyed, keys) => keyed == joint && keys.spread() > 1e-5,
            _ => false,
        })
    };
    rig.skeleton.ancestors(hips).filter(moves).last()
}
