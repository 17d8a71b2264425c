//! Widens joint limits until they hold a set of clips.

use anim_core::portable::{Portable, PortableQuat};
use anim_core::{BonePose, Clip, Result, Rig, Transform, rotation};
use glam::{Quat, Vec3};

use super::compile::bind_bodies;
use super::range::{MAX_ANGLE, angles};
use super::{JointDefinition, RagdollDefinition};
use crate::frame::walk;

/// Room for poses between frames and for blends, in radians.
const MARGIN: f32 = 0.08;
/// Engines hold a limit badly past this angle, so a joint that needs more gets a new middle.
const LOPSIDED: f32 = 1.9;
const CENTRING_ROUNDS: u16 = 100;

impl RagdollDefinition {
    /// Widens each limit that a frame of these clips passes, so that muscles can follow them. A
    /// range that would grow very lopsided is measured from a new middle, which changes the joint's
    /// `parent_frame`.
    pub fn widen_to_fit<'a>(
        &mut self,
        rig: &Rig,
        clips: impl IntoIterator<Item = &'a Clip>,
    ) -> Result<()> {
        let skeleton = rig.skeleton();
        let (bodies, _) = bind_bodies(rig, self).map_err(|e| e.at("ragdoll"))?;
        let mut used: Vec<_> = bodies.iter().map(|_| Samples::default()).collect();
        let (mut pose, mut joints) = (BonePose::rest(skeleton), Vec::new());
        for clip in clips {
            for time in clip.frame_times() {
                pose.sample(clip, time)?;
                walk(skeleton, &Transform::IDENTITY, |joint| pose.joint(joint), &mut joints);
                let rotation = |body: usize| joints[bodies[body].bone.index()].rotation;
                for (index, (body, used)) in bodies.iter().zip(&mut used).enumerate() {
                    used.add(
                        body.joint_rotation(rotation(body.parent.unwrap_or(0)), rotation(index)),
                    );
                }
            }
        }
        for (body, used) in self.bodies.iter_mut().zip(used) {
            if let Some(joint) = &mut body.joint {
                widen(joint, used.rotations);
            }
        }
        Ok(())
    }
}

/// A joint's rotations, without those within about a degree of the last one kept.
#[derive(Default)]
struct Samples {
    rotations: Vec<Quat>,
}

impl Samples {
    fn add(&mut self, rotation: Quat) {
        if self.rotations.last().is_none_or(|last| !last.abs_diff_eq(rotation, 0.005)) {
            self.rotations.push(rotation);
        }
    }
}

fn widen(joint: &mut JointDefinition, mut used: Vec<Quat>) {
    let grow = |(min, max): (Vec3, Vec3), angles: Vec3| {
        (min.min(angles - MARGIN), max.max(angles + MARGIN))
    };
    let (mut min, mut max) = used.iter().map(|&q| angles(q)).fold((joint.min, joint.max), grow);
    if (min, max) != (joint.min, joint.max) && max.max(-min).max_element() > LOPSIDED {
        let ends = Vec3::AXES.into_iter().flat_map(|axis| [axis * joint.min, axis * joint.max]);
        used.extend(ends.map(rotation::from_vector));
        let middle = middle(&used);
        (min, max) = used
            .iter()
            .map(|&q| angles(middle.conjugate().compose(q)))
            .fold(Default::default(), grow);
        joint.parent_frame = joint.parent_frame.compose(middle).normalized();
    }
    let widest = Vec3::splat(MAX_ANGLE);
    (joint.min, joint.max) = (min.max(-widest), max.min(widest));
}

/// The centre of the smallest ball around the rotations, by ever shorter steps towards the
/// furthest one (Bădoiu and Clarkson, 2003).
fn middle(rotations: &[Quat]) -> Quat {
    (0..CENTRING_ROUNDS).fold(Quat::IDENTITY, |middle, round| {
        let furthest =
            rotations.iter().min_by(|a, b| a.dot4(middle).abs().total_cmp(&b.dot4(middle).abs()));
        rotation::slerp(middle, *furthest.unwrap_or(&middle), 1.0 / f32::from(round + 2))
    })
}
