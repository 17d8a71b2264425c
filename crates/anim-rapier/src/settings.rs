//! How ragdolls sit in a Rapier world.

use rapier3d::prelude::{Group, InteractionGroups};

/// How muscles move bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Drive {
    /// Joint motors with real torque caps.
    #[default]
    Motors,
    /// Velocities written into the bodies, as for an engine without motors.
    Velocities,
}

/// How ragdolls sit in a Rapier world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How muscles move bodies.
    pub drive: Drive,
    /// Solver passes that ragdolls get in each substep, beyond the world's own. With none, Rapier's
    /// default of one leaves a chain of motors soft: it costs less, and follows fast clips worse.
    pub extra_iterations: usize,
    /// The collision groups of your own that ragdolls touch. They keep groups 23 and 24 for
    /// themselves, so a collider that filters those out is never touched either.
    pub collides_with: Group,
}

impl Default for Settings {
    fn default() -> Self {
        Self { drive: Drive::Motors, extra_iterations: 1, collides_with: Group::ALL }
    }
}

const POWERED: Group = Group::GROUP_23;
const LIMP: Group = Group::GROUP_24;
const RESERVED: Group = POWERED.union(LIMP);

impl Settings {
    /// Powered bodies pass through each other, as animations do, and limp ones meet all others.
    pub(crate) fn groups(&self, is_limp: bool) -> InteractionGroups {
        let (own, ignored) = if is_limp { (LIMP, Group::NONE) } else { (POWERED, POWERED) };
        InteractionGroups::all()
            .with_memberships(own)
            .with_filter((self.collides_with | RESERVED) - ignored)
    }

    /// What a ragdoll can stand on.
    pub(crate) fn ground_groups(&self) -> InteractionGroups {
        InteractionGroups::all()
            .with_memberships(POWERED)
            .with_filter(self.collides_with - RESERVED)
    }
}
