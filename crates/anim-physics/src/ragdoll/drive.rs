//! One tick of a ragdoll: from the animated pose to motor commands.

use anim_core::portable::PortableQuat;
use anim_core::{BonePose, JointId, Result, Transform, ensure, rotation};
use glam::{Quat, Vec3};

use super::data::Lod;
use super::ground::Footing;
use super::{Ragdoll, RagdollState};
use crate::frame::{unscaled, walk};
use crate::{BodyAction, BodyState, Frame};

/// Velocities are differences over a tick, which below this many seconds are rounding noise.
const SHORTEST_TICK: f32 = 1e-5;

/// A fall is over in this many seconds. Damping then grows by `SETTLING`, to end any rocking.
const FALL_TIME: f32 = 2.0;
const SETTLING: f32 = 8.0;

impl Ragdoll {
    /// Decides the commands for a physics step of `dt` seconds. `animated` is the pose at the end
    /// of that step, with IK and without physics, and `world` places the character. A `dt` of 0
    /// changes nothing.
    pub fn drive(&mut self, dt: f32, animated: &BonePose, world: &Transform) -> Result<()> {
        self.rig.skeleton().check_same(animated.skeleton(), "the animated pose")?;
        world.checked()?.scale.to_array().into_iter().try_for_each(|s| self.rig.check_scale(s))?;
        self.begin_tick(dt)?;
        if dt < SHORTEST_TICK || !self.wake() {
            return Ok(());
        }
        let given = unscaled(world);
        self.follow_teleport(&given);
        self.advance_state(dt, animated);
        self.travel(given, dt);
        self.commands.placement = (self.data.place != given).then_some(self.data.place);

        self.previous.copy_from_slice(&self.data.targets);
        let clip_share = self.sample_get_up_clip();
        self.aim_at_animation(animated, clip_share);
        self.damp_swing(clip_share, dt);
        self.follow_jump_in_pose(dt);
        self.aim_get_up(clip_share, dt);
        self.aim_steps(dt);
        self.aim_joints();
        self.relax_passive_joints(dt);

        if self.update_lod(dt) {
            self.write_strength();
            self.command_muscles(dt);
            self.command_anchor(dt);
            self.command_impulses();
            self.command_surfaces();
            self.command_rays();
        }
        Ok(())
    }

    /// Lets `dt` seconds pass without a pose: fatigue and pain fade, and nothing else changes.
    pub fn rest(&mut self, dt: f32) -> Result<()> {
        self.begin_tick(dt)?;
        self.is_refused = false;
        Ok(())
    }

    /// Stands still while the world steps on. Its bodies leave the world, and the next
    /// [`Self::drive`] puts them back as they were.
    pub fn pause(&mut self) {
        (self.commands.action, self.commands.placement) = (BodyAction::Remove, None);
        self.must_place = true;
        self.rays.clear();
    }

    pub(crate) fn wants_bodies(&self) -> bool {
        self.data.needs_bodies || self.data.tuning.always_simulated
    }

    pub(crate) fn refuse_bodies(&mut self) {
        self.is_refused = true;
        if !self.data.state.is_limp() {
            self.enter(RagdollState::Normal);
        }
        let is_corpse = self.data.lod == Lod::Frozen && self.state() == RagdollState::Dead;
        if is_corpse || !self.data.state.is_limp() {
            self.data.needs_bodies = false;
            self.data.impulses.fill(Default::default());
        }
    }

    fn begin_tick(&mut self, dt: f32) -> Result<()> {
        ensure!(dt >= 0.0 && dt.is_finite(), InvalidArgument, "cannot drive a ragdoll for {dt} s");
        self.commands.placement = None;
        self.commands.action = match self.data.lod {
            Lod::Simulated if self.must_place => BodyAction::Place,
            Lod::Simulated => BodyAction::Keep,
            _ => BodyAction::Remove,
        };
        self.must_place = false;
        self.rays.clear();
        for command in &mut self.commands.bodies {
            (command.impulse, command.angular_impulse) = (Vec3::ZERO, Vec3::ZERO);
        }
        self.recover(dt);
        Ok(())
    }

    /// Whether there is anything to do on this tick.
    fn wake(&mut self) -> bool {
        let is_admitted = !std::mem::take(&mut self.is_refused) && self.wants_bodies();
        if is_admitted && self.data.lod == Lod::Frozen {
            self.data.lod = Lod::Simulated;
            self.data.still_time = 0.0;
            self.commands.action = BodyAction::Place;
        }
        is_admitted || self.data.lod != Lod::Animated
    }

    /// Carries the bodies along with a character that jumped, rather than drag them there.
    fn follow_teleport(&mut self, place: &Frame) {
        if self.is_teleport(place.position - self.data.place.position) {
            let jump = *place * self.data.place.inverse();
            self.data.targets.iter_mut().for_each(|target| target.frame = jump * target.frame);
            self.carry_bodies(jump);
            self.data.place = *place;
            self.data.travel.catch_up = 0.0;
        }
    }

    /// The same where the pose jumps, as a clip that travels does when it loops.
    fn follow_jump_in_pose(&mut self, dt: f32) {
        let way = self.data.targets[0].frame.position - self.previous[0].frame.position;
        let is_standing = matches!(self.state(), RagdollState::Normal | RagdollState::Stagger);
        if is_standing && self.is_teleport(way) {
            let jump = Frame::new(way - self.data.bodies[0].velocity * dt, Quat::IDENTITY);
            self.previous.iter_mut().for_each(|target| target.frame = jump * target.frame);
            self.carry_bodies(jump);
        }
    }

    fn is_teleport(&self, way: Vec3) -> bool {
        self.data.lod != Lod::Animated
            && way.length() > self.data.tuning.teleport_distance * self.rig.size
    }

    fn carry_bodies(&mut self, jump: Frame) {
        let data = &mut self.data;
        for body in &mut data.bodies {
            body.frame = jump * body.frame;
            body.velocity = jump.rotation.rotate(body.velocity);
            body.angular_velocity = jump.rotation.rotate(body.angular_velocity);
        }
        let get_up = [&mut data.get_up.from, &mut data.get_up.to];
        for frame in data.planted.iter_mut().chain(&mut data.fallen).chain(get_up) {
            *frame = jump * *frame;
        }
        for footing in &mut data.footings {
            *footing = Footing::at(jump.transform_point(footing.plane.point));
        }
        data.travel.pelvis = jump.transform_point(data.travel.pelvis);
        data.ground = None;
        if data.lod == Lod::Simulated {
            self.commands.action = BodyAction::Place;
        }
    }

    pub(super) fn world(&self) -> Transform {
        let Frame { position: translation, rotation } = self.standing_place();
        Transform { translation, rotation, scale: Vec3::splat(self.rig.definition().scale) }
    }

    fn aim_at_animation(&mut self, animated: &BonePose, share: f32) {
        let world = self.world();
        let clip = self.clip_pose.as_ref().filter(|_| share > 0.0);
        let local = |joint: JointId| {
            let mut local = animated.joint(joint);
            if let Some(clip) = clip {
                local.translation = local.translation.lerp(clip.translation(joint), share);
                local.rotation = rotation::nlerp(local.rotation, clip.rotation(joint), share);
            }
            self.locals[joint.index()] = local.rotation;
            local
        };
        walk(self.rig.skeleton(), &world, local, &mut self.joints);
        let offset = world.rotation.rotate(self.data.get_up.clip_offset) * share;
        for (body, target) in self.rig.bodies().iter().zip(&mut self.data.targets) {
            target.frame = unscaled(&self.joints[body.bone.index()]);
            target.frame.position += offset;
        }
    }

    pub(super) fn aim_joints(&mut self) {
        let targets = &mut self.data.targets;
        for (index, body) in self.rig.bodies().iter().enumerate() {
            if let Some(parent) = body.parent {
                let (parent, own) = (targets[parent].frame.rotation, targets[index].frame.rotation);
                targets[index].joint = body.range.clamp(body.joint_rotation(parent, own));
            }
        }
    }

    /// Moves between levels of detail, and says whether there are bodies to command.
    fn update_lod(&mut self, dt: f32) -> bool {
        match self.data.lod {
            Lod::Animated => {
                self.previous.copy_from_slice(&self.data.targets);
                self.start_bodies(dt);
                self.data.lod = Lod::Starting;
            }
            Lod::Starting => {
                self.start_bodies(dt);
                self.data.lod = Lod::Simulated;
                self.data.blend_weight = 1.0;
                self.commands.action = BodyAction::Place;
            }
            Lod::Simulated => self.release_bodies_if_done(dt),
            Lod::Frozen => {}
        }
        let has_bodies = self.data.lod == Lod::Simulated;
        self.data.needs_bodies &= !has_bodies;
        has_bodies
    }

    /// Puts the bodies on the last pose, moving towards this one, so that nothing pops.
    fn start_bodies(&mut self, dt: f32) {
        let (rig, data) = (&self.rig, &mut self.data);
        for (index, body) in rig.bodies().iter().enumerate() {
            let (mut from, mut to) = (self.previous[index].frame, data.targets[index].frame);
            // A bone between two bodies moves the pivot in the animation, but not in the engine.
            if let Some(parent) = body.parent {
                let pivot = body.parent_frame.position;
                let BodyState { frame, velocity, angular_velocity } = data.bodies[parent];
                from.position = frame.transform_point(pivot);
                let arm = from.position - rig.bodies()[parent].centre(&frame);
                to.position = from.position + (velocity + angular_velocity.cross(arm)) * dt;
            }
            let angular_velocity =
                rotation::to_vector(to.rotation.compose(from.rotation.conjugate())) / dt;
            let swing = angular_velocity.cross(from.rotation.rotate(body.shape_frame.position));
            let velocity = (to.position - from.position) / dt + swing;
            data.bodies[index] = BodyState { frame: from, velocity, angular_velocity };
        }
        data.travel.pelvis = data.bodies[0].frame.position;
    }

    fn release_bodies_if_done(&mut self, dt: f32) {
        let may_go = !self.wants_bodies();
        let is_fading = may_go && self.has_recovered();
        let data = &mut self.data;
        let goal = if is_fading { 0.0 } else { 1.0 };
        data.blend_weight = super::toward(data.blend_weight, goal, dt / data.tuning.fade_time);
        // Longer than a get-up waits, since whatever moves now is frozen for good.
        let lies_still =
            data.still_time > (2.0 * data.tuning.settle_time + 1.0) * self.rig.fall_time_scale();
        if is_fading && data.blend_weight == 0.0 {
            data.lod = Lod::Animated;
            self.commands.action = BodyAction::Remove;
        } else if may_go && data.state == RagdollState::Dead && lies_still {
            data.lod = Lod::Frozen;
            self.commands.action = BodyAction::Remove;
        }
    }

    pub(super) fn command_surfaces(&mut self) {
        let (tuning, is_limp) = (&self.data.tuning, self.data.state.is_limp());
        self.commands.is_limp = is_limp;
        let slowness = self.rig.fall_time_scale();
        let stiffening =
            if self.data.time > FALL_TIME * slowness { SETTLING } else { 1.0 } / slowness;
        (self.commands.friction, self.commands.angular_damping) =
            if is_limp { (tuning.friction, tuning.limp_damping * stiffening) } else { (0.0, 0.0) };
    }
}
