//! Where the character goes while its bodies decide that. Its place never jumps: it goes along with
//! a stagger and a fall, glides to where it gets up, and then gathers speed until it has the host's.

use glam::Vec3;

use super::data::Lod;
use super::{Ragdoll, RagdollState, toward};
use crate::Frame;
use crate::frame::horizontal;
use crate::stored::declared;

/// Speeds in m/s on a human. A body this near to the host's velocity has caught up with it.
const MATCHED: f32 = 0.12;
/// A host that moves a character faster than this is putting it somewhere, not walking it there.
const FASTEST_GAIT: f32 = 12.0;
/// How fast the place climbs or drops to the ground under it.
pub(super) const CLIMB_SPEED: f32 = 2.5;
/// Seconds after which a character that something holds back is given to the host all the same.
const CATCH_UP_TIMEOUT: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Travel {
    /// The level velocity at which root motion or the host moved the character on this tick.
    pub velocity: Vec3,
    /// Seconds left in which to reach that velocity, after a stagger or a get-up.
    pub catch_up: f32,
    /// Where the pelvis was on the last tick.
    pub pelvis: Vec3,
}

declared!(Travel { velocity, catch_up, pelvis });

impl Ragdoll {
    /// Whether root motion, or a host that moves the character itself, should go on doing so: on
    /// its feet, and until the bodies of a fall have taken over its speed. In a stagger, and just
    /// after a get-up, [`crate::Commands::placement`] then holds it back to what its body can do.
    pub fn follows_root_motion(&self) -> bool {
        let is_starting = matches!(self.data.lod, Lod::Animated | Lod::Starting);
        !self.data.state.is_down() || (is_starting && !self.is_refused)
    }

    pub(super) fn is_catching_up(&self) -> bool {
        self.data.state == RagdollState::Normal && self.data.travel.catch_up > 0.0
    }

    pub(super) fn begin_catch_up(&mut self) {
        self.data.travel.catch_up = CATCH_UP_TIMEOUT;
    }

    /// The level velocity of the bodies, less the one that the host asks for.
    pub(super) fn slip(&self) -> Vec3 {
        horizontal(self.centre_velocity()) - self.data.travel.velocity
    }

    pub(super) fn has_matched_travel(&self) -> bool {
        self.slip().length() < MATCHED * self.rig.size + 0.03 * self.data.travel.velocity.length()
    }

    /// Decides this tick's place, from the last one and the one that the host has `given`.
    pub(super) fn travel(&mut self, given: Frame, dt: f32) {
        let (last, pelvis) = (self.data.place, self.data.bodies[0].frame.position);
        let moved = pelvis - std::mem::replace(&mut self.data.travel.pelvis, pelvis);
        let velocity = horizontal(given.position - last.position) / dt;
        let is_gait = velocity.length() < FASTEST_GAIT * self.rig.size;
        self.data.travel.velocity = if is_gait { velocity } else { Vec3::ZERO };
        self.data.place = given;
        if self.data.lod != Lod::Simulated {
            return;
        }
        match self.data.state {
            RagdollState::Ragdoll | RagdollState::Dead => self.follow_fall(moved, dt),
            RagdollState::GettingUp => self.glide_to_standing_place(&last, dt),
            RagdollState::Stagger => self.follow_pelvis(&last, dt),
            RagdollState::Normal if self.is_catching_up() => {
                let is_grounded = self.ground_under(last.position) == Some(last.position.y)
                    || self.data.ground.is_none();
                // On the tick that a get-up ends, the host has not yet begun to move it again.
                let has_matched = self.data.time > 0.0 && self.has_matched_travel();
                let is_done = !is_gait || (is_grounded && has_matched);
                let left = &mut self.data.travel.catch_up;
                *left = if is_done { 0.0 } else { toward(*left, 0.0, dt) };
                if self.is_catching_up() {
                    self.follow_pelvis(&last, dt);
                } else {
                    self.data.ground = None;
                }
            }
            RagdollState::Normal => {}
        }
    }

    /// The height that the place has when it stands on the ground there.
    pub(super) fn ground_under(&self, at: Vec3) -> Option<f32> {
        self.data.ground.map(|ground| ground.height_at(at) - self.rig.floor)
    }

    /// Keeps the animated pelvis on the real one, as that will be at the end of the step.
    fn follow_pelvis(&mut self, last: &Frame, dt: f32) {
        let data = &self.data;
        let error = data.bodies[0].frame.position - data.targets[0].frame.position;
        let mut at = last.position + horizontal(error + self.centre_velocity() * dt);
        at.y = match (self.ground_under(last.position), self.ground_under(at)) {
            (Some(from), Some(to)) => {
                toward(at.y, to, CLIMB_SPEED * self.rig.size * dt + (to - from).abs())
            }
            _ => data.place.position.y,
        };
        self.data.place.position = at;
    }

    /// Goes as far as the pelvis went, on the ground or, in a drop, no higher than the pelvis.
    fn follow_fall(&mut self, moved: Vec3, dt: f32) {
        let pelvis = self.data.travel.pelvis;
        let mut at = self.data.place.position + horizontal(moved);
        if let Some(ground) = self.ground_under(pelvis) {
            at.y = toward(at.y, ground, (CLIMB_SPEED * self.rig.size * dt).max(moved.length()));
        } else if pelvis.y < at.y + self.rig.floor {
            at.y += moved.y.min(0.0);
        }
        self.data.place.position = at;
    }
}
