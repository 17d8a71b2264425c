//! One ragdoll's bodies in a Rapier world.

use anim_core::{Error, Result, error};
use anim_physics::{BodyAction, BodyState, Frame, GroundHit, GroundRay, Ragdoll};
use glam::Vec3;
use rapier3d::prelude::*;

use crate::{Drive, Settings, build, motors};

#[derive(Clone, Copy, Debug)]
struct Part {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    /// To the parent or, for the pelvis, to the anchor.
    joint: ImpulseJointHandle,
}

/// One ragdoll's bodies in a Rapier world. It adds and removes them as the commands say. Call
/// [`Self::apply`] before each step of the world, and [`Self::read`] after it.
#[derive(Debug, Default)]
pub struct RagdollBodies {
    settings: Settings,
    anchor: Option<RigidBodyHandle>,
    parts: Vec<Part>,
    /// As last set: whether it is limp, its friction and its damping.
    surfaces: Option<(bool, f32, f32)>,
    states: Vec<BodyState>,
    torques: Vec<Vec3>,
    hits: Vec<Option<GroundHit>>,
    /// Between the bodies of a limp ragdoll that must not collide.
    filters: Vec<ImpulseJointHandle>,
}

impl RagdollBodies {
    /// No bodies yet.
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Rapier's handle for each body of the rig; none while the character is only animated.
    pub fn handles(&self) -> impl ExactSizeIterator<Item = RigidBodyHandle> + '_ {
        self.parts.iter().map(|part| part.body)
    }

    /// Obeys the ragdoll's commands, for a step of `dt` seconds.
    pub fn apply(&mut self, world: &mut PhysicsWorld, ragdoll: &Ragdoll, dt: f32) -> Result<()> {
        let commands = ragdoll.commands();
        if commands.action != BodyAction::Keep || !self.is_whole(world, ragdoll) {
            // Anew even for a teleport, so that no contact or impulse of the old place lingers.
            self.remove(world);
            if commands.action == BodyAction::Remove {
                return Ok(());
            }
            self.insert(world, ragdoll);
        }
        let was_limp = self.surfaces.is_some_and(|(is_limp, ..)| is_limp);
        self.set_surfaces(world, ragdoll);
        // Untouched, a limp ragdoll can sleep.
        if !(was_limp && commands.is_limp) {
            match self.settings.drive {
                Drive::Motors => self.set_motors(world, ragdoll, dt),
                Drive::Velocities => self.set_velocities(world, ragdoll, dt)?,
            }
        }
        for (part, command) in self.parts.iter().zip(&commands.bodies) {
            if command.impulse != Vec3::ZERO {
                let body = &mut world.bodies[part.body];
                body.apply_impulse(command.impulse, true);
                body.apply_torque_impulse(command.angular_impulse, true);
            }
        }
        Ok(())
    }

    /// Tells the ragdoll where its bodies went, what its motors applied, and where the ground is.
    pub fn read(&mut self, world: &PhysicsWorld, ragdoll: &mut Ragdoll) -> Result<()> {
        if self.parts.is_empty() {
            return Ok(());
        }
        let parameters = &world.integration_parameters;
        let substep =
            parameters.dt.max(f32::MIN_POSITIVE) / parameters.num_solver_iterations.max(1) as f32;
        for ((part, state), torque) in
            self.parts.iter().zip(&mut self.states).zip(&mut self.torques)
        {
            let body = world.bodies.get(part.body).ok_or_else(lost)?;
            let frame = Frame::new(body.translation(), *body.rotation());
            *state = BodyState { frame, velocity: body.linvel(), angular_velocity: body.angvel() };
            let joint = world.impulse_joints.get(part.joint).ok_or_else(lost)?;
            *torque = motors::applied_torque(&joint.data, substep);
        }
        ragdoll.set_bodies(&self.states)?;
        ragdoll.set_applied_torques(&self.torques)?;
        self.hits.clear();
        self.hits.extend(ragdoll.ground_rays().iter().map(|ray| cast(world, &self.settings, ray)));
        ragdoll.set_ground(&self.hits)
    }

    /// Takes the bodies out of the world. Call it before dropping this.
    pub fn remove(&mut self, world: &mut PhysicsWorld) {
        for body in self.parts.drain(..).map(|part| part.body).chain(self.anchor.take()) {
            world.remove_body(body);
        }
        self.surfaces = None;
        self.filters.clear();
    }

    /// The owner of the world may have removed something.
    fn is_whole(&self, world: &PhysicsWorld, ragdoll: &Ragdoll) -> bool {
        let exists = |part: &Part| {
            world.colliders.contains(part.collider) && world.impulse_joints.contains(part.joint)
        };
        self.parts.len() == ragdoll.bodies().len() && self.parts.iter().all(exists)
    }

    fn insert(&mut self, world: &mut PhysicsWorld, ragdoll: &Ragdoll) {
        let anchor = world
            .insert_body(RigidBodyBuilder::fixed().translation(ragdoll.bodies()[0].frame.position));
        for (source, state) in ragdoll.rig().bodies().iter().zip(ragdoll.bodies()) {
            let moving =
                build::rigid_body(state).additional_pgs_iterations(self.settings.extra_iterations);
            let (body, collider) = world.insert(moving, build::collider(source));
            let joint = match source.parent {
                Some(parent) => {
                    world.insert_impulse_joint(self.parts[parent].body, body, build::joint(source))
                }
                None => world.insert_impulse_joint(anchor, body, GenericJoint::default()),
            };
            self.parts.push(Part { body, collider, joint });
        }
        self.anchor = Some(anchor);
        ragdoll.bodies().clone_into(&mut self.states);
        self.torques.resize(self.parts.len(), Vec3::ZERO);
    }

    fn set_surfaces(&mut self, world: &mut PhysicsWorld, ragdoll: &Ragdoll) {
        let commands = ragdoll.commands();
        let surfaces = Some((commands.is_limp, commands.friction, commands.angular_damping));
        if std::mem::replace(&mut self.surfaces, surfaces) == surfaces {
            return;
        }
        self.set_filters(world, ragdoll);
        for part in &self.parts {
            let collider = &mut world.colliders[part.collider];
            collider.set_friction(commands.friction);
            collider.set_collision_groups(self.settings.groups(commands.is_limp));
            let body = &mut world.bodies[part.body];
            body.set_angular_damping(commands.angular_damping);
            *body.activation_mut() = if commands.is_limp {
                RigidBodyActivation::active()
            } else {
                RigidBodyActivation::cannot_sleep()
            };
            world.wake_up(part.body, true);
            if let Some(joint) = world.impulse_joints.get_mut(part.joint, false) {
                joint.data.softness = build::softness(commands.is_limp);
            }
        }
    }

    fn set_filters(&mut self, world: &mut PhysicsWorld, ragdoll: &Ragdoll) {
        if !ragdoll.commands().is_limp {
            self.filters.drain(..).for_each(|joint| _ = world.remove_impulse_joint(joint));
        } else if self.filters.is_empty() {
            let rig = ragdoll.rig();
            for (b, body) in rig.bodies().iter().enumerate() {
                for a in (0..b).filter(|&a| body.parent != Some(a) && !rig.collides(a, b)) {
                    let [a, b] = [a, b].map(|index| self.parts[index].body);
                    self.filters.push(world.insert_impulse_joint(a, b, build::contact_filter()));
                }
            }
        }
    }

    fn set_motors(&self, world: &mut PhysicsWorld, ragdoll: &Ragdoll, dt: f32) {
        let (commands, states) = (ragdoll.commands(), ragdoll.bodies());
        // A hit can take a joint anywhere, and a limp one is not looked at again.
        let is_struck = commands.bodies.iter().any(|command| command.impulse != Vec3::ZERO);
        let orders = ragdoll.rig().bodies().iter().zip(&commands.bodies);
        for ((part, state), (body, command)) in self.parts.iter().zip(states).zip(orders) {
            let Some(joint) = world.impulse_joints.get_mut(part.joint, false) else { continue };
            let Some(parent) = body.parent else {
                motors::set_anchor(&mut joint.data, &commands.anchor);
                continue;
            };
            motors::set_muscle(&mut joint.data, command);
            if is_struck || commands.is_limp {
                joint.data.limit_axes = JointAxesMask::ANG_AXES;
            } else {
                let states = [&states[parent], state];
                motors::set_near_limits(&mut joint.data, (body, command), states, dt);
            }
        }
    }

    fn set_velocities(
        &mut self,
        world: &mut PhysicsWorld,
        ragdoll: &Ragdoll,
        dt: f32,
    ) -> Result<()> {
        ragdoll.overwrite_velocities(dt, &mut self.states)?;
        for (part, state) in self.parts.iter().zip(&self.states) {
            let body = &mut world.bodies[part.body];
            body.set_linvel(state.velocity, true);
            body.set_angvel(state.angular_velocity, true);
        }
        Ok(())
    }
}

fn cast(world: &PhysicsWorld, settings: &Settings, ray: &GroundRay) -> Option<GroundHit> {
    let filter = QueryFilter::new().exclude_sensors().groups(settings.ground_groups());
    let down = Ray::new(ray.origin, Vec3::NEG_Y);
    let (_, hit) = world.cast_ray_and_get_normal(&down, ray.length, true, filter)?;
    let point = down.point_at(hit.time_of_impact);
    (hit.time_of_impact > 0.0).then_some(GroundHit { point, normal: hit.normal })
}

fn lost() -> Error {
    error!(
        WrongState,
        "a ragdoll's body or joint was removed from the world in the middle of an update"
    )
}
