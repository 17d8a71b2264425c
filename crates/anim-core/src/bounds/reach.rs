//! How far a character can reach from its origin: bounds that need no pose.

use glam::Vec3;

use super::{Aabb, JointBox};
use crate::clip::Cursor;
use crate::lanes::FloatMode;
use crate::{Clip, Rig, Transform};

impl Rig {
    /// The radius around the origin that holds [`Rig::bounds`] under any rotations, while each
    /// translation, scale and morph weight is no larger than at rest or somewhere in these clips,
    /// which are of its skeleton. So it covers their blends and mirror images, and IK.
    pub fn reach<'a>(&self, clips: impl IntoIterator<Item = &'a Clip>) -> f32 {
        let _mode = FloatMode::standard();
        let skeleton = self.skeleton();
        let sizes = |own: Transform| (own.translation.length(), own.scale.abs().max_element());
        let mut largest: Vec<_> = skeleton.joints().iter().map(|joint| sizes(joint.rest)).collect();
        // A host, or an expression, may set any morph target to 1.
        let mut weights: Vec<_> =
            skeleton.morphs().iter().map(|own| own.rest.abs().max(1.0)).collect();
        for clip in clips {
            let frames = clip.frame_times().len();
            for (joint, (translation, scale)) in skeleton.joint_ids().zip(&mut largest) {
                let moving = clip.moving_channels(joint);
                for frame in 0..if moving.translation() || moving.scale() { frames } else { 1 } {
                    let own = sizes(clip.joint_at_frame(joint, frame));
                    (*translation, *scale) = (translation.max(own.0), scale.max(own.1));
                }
            }
            for (morph, weight) in
                weights.iter_mut().enumerate().filter(|(morph, _)| clip.keyed_morphs[*morph])
            {
                let at =
                    |frame| clip.morphs.value(morph, Cursor::on(frame), &skeleton.rest.morphs)[0];
                *weight = (0..frames).map(at).fold(*weight, |most, own| most.max(own.abs()));
            }
        }

        // By joint, in its own space: the radius of all that rides on it.
        let mut radii = vec![0.0_f32; skeleton.joint_count()];
        let corner = |own: &Aabb| own.min.abs().max(own.max.abs());
        for JointBox { joint, bounds, morphs, .. } in self.bounds() {
            let moves = morphs.iter().map(|(morph, by)| corner(by) * weights[morph.index()]);
            let radius = (corner(bounds) + moves.sum::<Vec3>()).length();
            radii[joint.index()] = radii[joint.index()].max(radius);
        }
        let mut reach = 0.0_f32;
        for joint in skeleton.joint_ids().rev() {
            let (translation, scale) = largest[joint.index()];
            let own = translation + scale * radii[joint.index()];
            let above =
                skeleton.joint(joint).parent.map_or(&mut reach, |up| &mut radii[up.index()]);
            *above = above.max(own);
        }
        reach
    }
}
