//! Getting up: where the character will stand, and the targets that take it there.

use anim_core::{BonePose, Clip, rotation};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::steps::mix;
use super::{Ragdoll, RagdollState, ease};
use crate::Frame;
use crate::frame::{horizontal, unscaled, walk};

/// It is up when no body is further off its target than this, in radians.
const UPRIGHT: f32 = 0.3;
/// Or this many seconds late, since something may be holding a limb.
const PATIENCE: f32 = 1.0;

/// Which way a fallen character lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Facing {
    /// On its back.
    Up,
    /// On its front.
    Down,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct GetUp {
    facing: Facing,
    /// Where each body lay, in the world.
    pub fallen: Vec<Frame>,
    /// Moves the clip so that it ends where the animation stands; in the character's axes.
    pub clip_offset: Vec3,
}

impl GetUp {
    pub fn new(bodies: usize) -> Self {
        Self { facing: Facing::Up, fallen: vec![Frame::IDENTITY; bodies], clip_offset: Vec3::ZERO }
    }

    pub fn fits(&self, bodies: usize) -> bool {
        self.fallen.len() == bodies
    }

    pub fn carry(&mut self, jump: &Frame) {
        self.fallen.iter_mut().for_each(|frame| *frame = *jump * *frame);
    }
}

impl Ragdoll {
    /// Which way it lay when it last began to get up.
    pub fn facing(&self) -> Facing {
        self.memory.get_up.facing
    }

    /// Puts the character where it lies, turned so that it rises without spinning.
    pub(super) fn begin_get_up(&mut self, animated: &BonePose) {
        let ground = self.memory.ground.unwrap_or_else(|| self.lowest_point().0);
        let memory = &mut self.memory;
        for (index, body) in self.rig.bodies().iter().enumerate() {
            let frame = memory.bodies[index].frame;
            let parent = body.parent.map_or(frame, |parent| memory.bodies[parent].frame);
            memory.get_up.fallen[index] = frame;
            memory.targets[index].frame = frame;
            memory.targets[index].joint =
                body.range.clamp(body.joint_rotation(parent.rotation, frame.rotation));
            memory.muscles[index].vigour = 1.0;
        }
        let (pelvis, chest) = (memory.bodies[0].frame, memory.bodies[self.rig.chest].frame);
        let (front, heading) = self.front_and_heading(chest.rotation);
        self.memory.get_up.facing = if front.y > 0.0 { Facing::Up } else { Facing::Down };

        let (standing, _) = self.pelvis_and_chest(Some(animated));
        let (mut start, mut start_heading) = (standing, self.rig.forward);
        if let Some(duration) = self.get_up_clip().map(|_| self.get_up_duration()) {
            self.sample_get_up_clip_at(duration);
            let offset = horizontal(standing - self.pelvis_and_chest(None).0);
            self.sample_get_up_clip_at(0.0);
            let (lying, chest) = self.pelvis_and_chest(None);
            (start, start_heading) = (lying + offset, self.front_and_heading(chest).1);
            self.memory.get_up.clip_offset = offset;
        }
        let yaw = libm::atan2f(start_heading.cross(heading).y, start_heading.dot(heading));
        let rotation = Quat::from_rotation_y(yaw);
        self.memory.place =
            Frame::new((pelvis.position - rotation * start).with_y(ground), rotation);
    }

    /// Where a chest with this rotation faces, and the level direction that it would face after
    /// tipping upright: towards the head from the front, towards the feet from the back.
    fn front_and_heading(&self, chest: Quat) -> (Vec3, Vec3) {
        let turn = chest * self.rig.bodies()[self.rig.chest].rest.rotation.conjugate();
        let (front, up) = (turn * self.rig.forward, turn * Vec3::Y);
        (front, horizontal(front * up.y - up * front.y.signum()))
    }

    /// Of a pose, or of the sampled clip, for a character at the origin.
    fn pelvis_and_chest(&mut self, pose: Option<&BonePose>) -> (Vec3, Quat) {
        let origin = anim_core::Transform { scale: self.world().scale, ..Default::default() };
        if let Some(pose) = pose.or(self.clip_pose.as_ref()) {
            walk(self.rig.skeleton(), &origin, |joint| pose.joint(joint), &mut self.joints);
        }
        let frame = |body: usize| unscaled(&self.joints[self.rig.bodies()[body].bone.index()]);
        (frame(0).position, frame(self.rig.chest).rotation)
    }

    fn get_up_clip(&self) -> Option<(&Clip, f32)> {
        let clip = self.rig.get_up_clips[self.facing() as usize].as_ref();
        clip.map(|(clip, speed)| (&**clip, *speed))
    }

    fn get_up_duration(&self) -> f32 {
        let tuning = &self.memory.tuning;
        let played = |(clip, speed): (&Clip, f32)| {
            clip.duration() as f32 / speed.abs() + tuning.get_up_blend
        };
        self.get_up_clip().map_or(tuning.get_up_time, played)
    }

    fn sample_get_up_clip_at(&mut self, time: f32) {
        let clip = &self.rig.get_up_clips[self.facing() as usize];
        if let (Some((clip, speed)), Some(pose)) = (clip, &mut self.clip_pose) {
            let start = if *speed < 0.0 { clip.duration() } else { 0.0 };
            pose.sample(clip, start + f64::from(time * speed)).expect("the rig checked its clips");
        }
    }

    /// Samples the clip, if one is playing, and gives its share of the pose.
    pub(super) fn sample_get_up_clip(&mut self) -> f32 {
        if self.memory.state != RagdollState::GettingUp || self.get_up_clip().is_none() {
            return 0.0;
        }
        let (time, blend) = (self.memory.time, self.memory.tuning.get_up_blend);
        self.sample_get_up_clip_at(time);
        1.0 - ease(-blend, 0.0, time - self.get_up_duration())
    }

    pub(super) fn is_up(&self) -> bool {
        let late = self.memory.time - self.get_up_duration();
        let mut bodies = self.memory.bodies.iter().zip(self.targets());
        late > PATIENCE
            || (late >= 0.0
                && bodies.all(|(body, to)| {
                    rotation::angle_between(body.frame.rotation, to.rotation) < UPRIGHT
                }))
    }

    /// Turns the animated targets into a moment on the way from the fallen pose to them.
    pub(super) fn aim_get_up(&mut self) {
        if self.memory.state != RagdollState::GettingUp {
            return;
        }
        if self.get_up_clip().is_none() {
            return self.rise(self.memory.time / self.memory.tuning.get_up_time);
        }
        let share = ease(0.0, self.memory.tuning.get_up_blend, self.memory.time);
        let pelvis = mix(&self.memory.get_up.fallen[0], &self.memory.targets[0].frame, share);
        self.unfold(pelvis, share);
    }

    /// Hangs the targets from `pelvis`, each joint `share` of the way from how it lay.
    pub(super) fn unfold(&mut self, pelvis: Frame, share: f32) {
        self.aim_joints();
        let (fallen, targets) = (&self.memory.get_up.fallen, &mut self.memory.targets);
        targets[0].frame = pelvis;
        for (index, body) in self.rig.bodies().iter().enumerate() {
            let Some(parent) = body.parent else { continue };
            let lay = body.joint_rotation(fallen[parent].rotation, fallen[index].rotation);
            // No flip to the short way: this line stays within the limits.
            let joint =
                (body.range.clamp(lay) * (1.0 - share) + targets[index].joint * share).normalize();
            targets[index].frame = body.hang_from(&targets[parent].frame, joint);
        }
    }
}
