//! Widens joint limits until they hold a set of clips.

use anim_core::{BonePose, Clip, Result, Rig, Transform};
use glam::Vec3;

use super::RagdollDefinition;
use super::compile::bind_bodies;
use super::range::{MAX_ANGLE, angles};
use crate::frame::walk;

/// Room for poses between frames and for blends, in radians.
const MARGIN: f32 = 0.08;

impl RagdollDefinition {
    /// Widens each limit that a frame of these clips passes, so that muscles can follow them.
    pub fn widen_to_fit<'a>(
        &mut self,
        rig: &Rig,
        clips: impl IntoIterator<Item = &'a Clip>,
    ) -> Result<()> {
        let skeleton = rig.skeleton();
        let (bodies, _) = bind_bodies(rig, self).map_err(|e| e.at("ragdoll"))?;
        let mut ranges: Vec<_> =
            bodies.iter().map(|body| (body.range.min(), body.range.max())).collect();
        let mut joints = Vec::new();
        for clip in clips {
            skeleton.check_same(clip.skeleton(), format_args!("clip {:?}", clip.name()))?;
            let mut pose = BonePose::rest(clip.skeleton());
            for time in clip.frame_times() {
                pose.sample(clip, time)?;
                walk(skeleton, &Transform::IDENTITY, |joint| pose.joint(joint), &mut joints);
                let rotation = |body: usize| joints[bodies[body].bone.index()].rotation;
                for (index, (body, (min, max))) in bodies.iter().zip(&mut ranges).enumerate() {
                    let Some(parent) = body.parent else { continue };
                    let angles = angles(body.joint_rotation(rotation(parent), rotation(index)));
                    (*min, *max) = (min.min(angles - MARGIN), max.max(angles + MARGIN));
                }
            }
        }
        let widest = Vec3::splat(MAX_ANGLE);
        for (body, (min, max)) in self.bodies.iter_mut().zip(ranges) {
            if let Some(joint) = &mut body.joint {
                (joint.min, joint.max) = (min.max(-widest), max.min(widest));
            }
        }
        Ok(())
    }
}
