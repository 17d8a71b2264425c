//! Takes the travel out of a joint, to play a clip in place or to give the travel to a root joint.

use std::f32::consts::TAU;
use std::sync::Arc;

use anim_core::portable::PortableQuat;
use anim_core::source::{Interpolation, Keys, SourceClip, Track};
use anim_core::{BonePose, JointId, Result, Skeleton, Transform, ensure, error, rotation};
use glam::{Affine3, Quat, Vec3};
use serde::Deserialize;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RootMotion {
    from: Option<String>,
    to: Option<String>,
    axes: Option<String>,
    yaw: bool,
    /// Takes only the mean velocity and turn, which leaves the sway in the pose.
    steady: bool,
}

/// The topmost joint whose translation changes, of the hips and those above them.
pub(super) fn topmost_mover(
    clip: &SourceClip,
    skeleton: &Skeleton,
    trunk: &[JointId],
) -> Option<JointId> {
    let noise = 1e-4 * skeleton.size();
    let mover = |track: &Track| {
        let Track::Translation(joint, keys) = track else { return None };
        let above = skeleton.joint(*joint).parent.map(|parent| skeleton.joint(parent).rest_model);
        let first = keys.sample(0.0);
        let strays = |&time: &f32| {
            let apart = above.unwrap_or_default().matrix3 * (keys.sample(time.into()) - first);
            apart.length() > noise
        };
        (trunk.contains(joint) && keys.times.iter().any(strays)).then_some(*joint)
    };
    clip.tracks.iter().filter_map(mover).min_by_key(|&joint| skeleton.joint(joint).depth)
}

impl RootMotion {
    pub fn apply(
        &self,
        clip: &mut SourceClip,
        skeleton: &Arc<Skeleton>,
        trunk: &[JointId],
    ) -> Result<()> {
        ensure!(!skeleton.is_euler(), BadData, "the keys of a Bedrock clip cannot be rewritten");
        let find =
            |name: &Option<String>| name.as_deref().map(|n| skeleton.find_joint(n)).transpose();
        let (from, to, axes) = (find(&self.from)?, find(&self.to)?, self.axes()?);
        let from = from.or_else(|| topmost_mover(clip, skeleton, trunk));
        let Some(from) = from.filter(|&from| Some(from) != to) else { return Ok(()) };
        let mut changed = vec![from];
        if let Some(to) = to {
            let [below, above] = [from, to].map(|joint| &skeleton.joint(joint).name);
            let is_above = skeleton.ancestors(from).any(|joint| joint == to);
            ensure!(is_above, BadData, "joint {above:?} is not above {below:?}");
            changed = [to].into_iter().chain(skeleton.children(to)).collect();
        }

        let times = sample_times(clip, changed.len())?;
        let path = self.path(clip, skeleton, from, axes, &times);
        let mut pose = BonePose::rest(skeleton);
        let mut locals = vec![Vec::with_capacity(times.len()); changed.len()];
        for (&time, travel) in times.iter().zip(path) {
            clip.sample(time.into(), &mut pose);
            let mut models: Vec<Affine3> = changed.iter().map(|&j| pose.model_matrix(j)).collect();
            models[0] = match to {
                Some(to) => travel * skeleton.joint(to).rest_model,
                None => travel.inverse() * models[0],
            };
            // The first joint moves, and the others, its children, stay where they were.
            for ((&joint, model), locals) in changed.iter().zip(models).zip(&mut locals) {
                let above = skeleton.joint(joint).parent.map(|parent| pose.model_matrix(parent));
                let local = above.unwrap_or_default().inverse() * model;
                let (kept, moved) =
                    (pose.joint(joint), Transform::from_matrix_like(&local, pose.scale(joint)));
                let moved = Transform { scale: kept.scale, ..moved };
                pose.set_joint(joint, if local.is_finite() { moved } else { kept });
                locals.push((time, pose.joint(joint)));
            }
        }

        for (joint, locals) in changed.into_iter().zip(locals) {
            clip.tracks.retain(
                |old| !matches!(old, Track::Translation(j, _) | Track::Rotation(j, _) if *j == joint),
            );
            let translations = Keys::linear(locals.iter().map(|(time, t)| (*time, t.translation)));
            let rotations = Keys::linear(locals.iter().map(|(time, t)| (*time, t.rotation)));
            clip.tracks.push(Track::Translation(joint, translations));
            clip.tracks.push(Track::Rotation(joint, rotations));
        }
        Ok(())
    }

    /// 1 on the axes whose travel is taken, and 0 on the others.
    fn axes(&self) -> Result<Vec3> {
        let mut axes = Vec3::ZERO;
        for letter in self.axes.as_deref().unwrap_or("xz").chars() {
            let axis = "xyz".find(letter.to_ascii_lowercase());
            axes[axis.ok_or_else(|| error!(BadData, "axes: {letter:?} is not x, y or z"))?] = 1.0;
        }
        Ok(axes)
    }

    /// At each time, the frame under `joint`. Its height and heading count from the first.
    fn path(
        &self,
        clip: &SourceClip,
        skeleton: &Arc<Skeleton>,
        joint: JointId,
        axes: Vec3,
        times: &[f32],
    ) -> Vec<Affine3> {
        let mut pose = BonePose::rest(skeleton);
        let mut model = |time: f32| {
            clip.sample(time.into(), &mut pose);
            Transform::from_matrix(&pose.model_matrix(joint))
        };
        let (first, mut yaw) = (model(0.0), 0.0);
        let mut stop = |&time: &f32| {
            let Transform { translation, rotation: turn, .. } = model(time);
            if self.yaw {
                let wrapped = rotation::yaw(turn.compose(first.rotation.conjugate()));
                yaw = wrapped + TAU * ((yaw - wrapped) / TAU).round();
            }
            ((translation - Vec3::Y * first.translation.y) * axes, yaw)
        };
        let mut stops: Vec<(Vec3, f32)> = times.iter().map(&mut stop).collect();
        if self.steady && clip.duration > 0.0 {
            let ((start, _), (end, turn)) = (stops[0], stops[stops.len() - 1]);
            let parts = times.iter().map(|time| time / clip.duration as f32);
            stops = parts.map(|part| (start.lerp(end, part), turn * part)).collect();
        }
        let frame = |(at, yaw)| Affine3::from_rotation_translation(Quat::from_rotation_y(yaw), at);
        stops.into_iter().map(frame).collect()
    }
}

/// The clip's ends and key times, the instant before each jump, and more where those are far apart.
fn sample_times(clip: &SourceClip, joints: usize) -> Result<Vec<f32>> {
    let mut keys = Vec::new();
    for track in &clip.tracks {
        let (times, interpolation) = match track {
            Track::Translation(_, keys) | Track::Scale(_, keys) => {
                (&keys.times, keys.interpolation)
            }
            Track::Rotation(_, keys) => (&keys.times, keys.interpolation),
            _ => continue,
        };
        let jumps = |pair: &&[f32]| interpolation == Interpolation::Step || pair[0] == pair[1];
        let before = times.windows(2).filter(jumps).map(|pair| pair[1].next_down());
        keys.extend(times.iter().copied().chain(before));
    }
    clip.subdivide(keys.into_iter(), clip.tracks.len() + 2 * joints)
}
