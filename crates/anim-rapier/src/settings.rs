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
    /// The collision groups of your own that ragdolls touch. They keep groups 23 to 32 for
    /// themselves, so a collider that filters those out is never touched either.
    pub collides_with: Group,
}

impl Default for Settings {
    fn default() -> Self {
        Self { drive: Drive::Motors, extra_iterations: 1, collides_with: Group::ALL }
    }
}

const POWERED: Group = Group::GROUP_23;
const EXTREMITY: Group = Group::GROUP_24;
/// Limp trunks take one of this many groups each, from group 25 on.
const TRUNK_GROUPS: u32 = 8;
const RESERVED: Group = Group::from_bits_retain(!0 << 22);

impl Settings {
    /// Powered bodies pass through each other, as animations do. On a limp ragdoll only the
    /// extremities meet its other bodies: those of the trunk overlap by design.
    pub(crate) fn groups(
        &self,
        is_limp: bool,
        is_extremity: bool,
        ragdoll: u32,
    ) -> InteractionGroups {
        let trunk = Group::from_bits_retain(Group::GROUP_25.bits() << (ragdoll % TRUNK_GROUPS));
        let (own, ignored) = match (is_limp, is_extremity) {
            (false, _) => (POWERED, POWERED),
            (true, true) => (EXTREMITY, Group::NONE),
            (true, false) => (trunk, trunk),
        };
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
