//! All that a ragdoll carries from one tick to the next, and the schema that names it.

use anim_core::schema::{Record, Schema, Size};
use glam::{Quat, Vec3};

use super::RagdollState;
use super::gait::Gait;
use super::get_up::GetUp;
use super::ground::{Footing, GroundHit};
use super::steps::Stance;
use super::strength::{Condition, Muscle};
use super::travel::Travel;
use crate::stored::{Declared, Stored, declared, declared_cases};
use crate::{BodyState, Frame, RagdollRig, Tuning};

/// The physics level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lod {
    /// No bodies, and the animation is shown.
    Animated,
    /// One pose is known. The next gives the bodies their velocity.
    Starting,
    Simulated,
    /// A corpse at rest: no bodies, but their last pose is shown.
    Frozen,
}

declared_cases!(Lod { Animated, Starting, Simulated, Frozen });

/// Where the muscles aim one body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Target {
    /// In the world.
    pub frame: Frame,
    /// The joint's rotation, within its limits.
    pub joint: Quat,
}

declared!(Target { frame, joint });

/// Hits on one body that the engine has not been told of yet.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PendingImpulse {
    /// All impulses.
    pub impulse: Vec3,
    /// Those of them that have a point, and their moment about the world's origin. A body that is
    /// only animated has no known centre until it is driven.
    pub off_centre: Vec3,
    pub moment: Vec3,
}

declared!(PendingImpulse { impulse, off_centre, moment });

/// What a column has one entry for.
#[derive(Clone, Copy)]
enum Owner {
    Body,
    /// The legs, and then the arms.
    Limb,
    Joint,
}

impl Owner {
    fn count(self, rig: &RagdollRig) -> usize {
        match self {
            Self::Body => rig.bodies().len(),
            Self::Limb => rig.limbs().count(),
            Self::Joint => rig.skeleton().joint_count(),
        }
    }

    fn records(self, rig: &RagdollRig) -> Vec<Record> {
        let (bodies, joints) = (rig.bodies(), rig.skeleton().joints());
        let limb = |end: usize| Record::new("ragdoll limb", &bodies[end].name);
        match self {
            Self::Body => bodies.iter().map(|it| Record::new("ragdoll body", &it.name)).collect(),
            Self::Limb => rig.limbs().map(|it| limb(it.end)).collect(),
            Self::Joint => joints.iter().map(|it| Record::new("ragdoll joint", &it.name)).collect(),
        }
    }
}

/// Declares each member once, for the struct, its bytes and its schema.
macro_rules! data {
    (
        $($(#[$doc:meta])* $single:ident: $type:ty,)*
        ;
        $($(#[$column_doc:meta])* $column:ident: [$entry:ty; $owner:ident],)*
    ) => {
        #[derive(Clone, Debug)]
        pub(super) struct RagdollData {
            $($(#[$doc])* pub $single: $type,)*
            $($(#[$column_doc])* pub $column: Vec<$entry>,)*
        }

        impl RagdollData {
            pub fn schema(rig: &RagdollRig) -> Schema {
                let (mut offset, mut own) = (0, Record::new("ragdoll", ""));
                $(<$type>::declare(stringify!($single), &mut offset, &mut own.fields);)*
                let mut owners = [Owner::Body, Owner::Limb, Owner::Joint].map(|it| it.records(rig));
                $(for record in &mut owners[Owner::$owner as usize] {
                    <$entry>::declare(stringify!($column), &mut offset, &mut record.fields);
                })*
                let records = [own].into_iter().chain(owners.into_iter().flatten());
                Schema::new(Size::bytes(offset), records.collect())
            }

            pub fn write(&self, bytes: &mut Vec<u8>) {
                $(self.$single.write(bytes);)*
                $(self.$column.iter().for_each(|entry| entry.write(bytes));)*
            }

            /// Whether these are all the bytes of a valid state.
            pub fn is_valid(rig: &RagdollRig, mut bytes: &[u8]) -> bool {
                $(<$type>::read(&mut bytes).is_some() &&)*
                $((0..Owner::$owner.count(rig)).all(|_| <$entry>::read(&mut bytes).is_some()) &&)*
                bytes.is_empty()
            }

            /// It stops part of the way through bytes that are not valid.
            pub fn read(&mut self, mut bytes: &[u8]) -> Option<()> {
                $(self.$single = Stored::read(&mut bytes)?;)*
                $(for entry in &mut self.$column {
                    *entry = Stored::read(&mut bytes)?;
                })*
                Some(())
            }
        }
    };
}

data! {
    tuning: Tuning,
    state: RagdollState,
    /// Seconds in this state.
    time: f32,
    /// Seconds for which a limp or staggering character has been at rest.
    still_time: f32,
    lod: Lod,
    /// Something happened that needs bodies.
    needs_bodies: bool,
    /// The fade between animation, 0, and physics, 1.
    blend_weight: f32,
    /// The character's place on the last tick.
    place: Frame,
    /// Under the character, as the host last reported it.
    ground: Option<GroundHit>,
    random: u64,
    condition: Condition,
    stance: Stance,
    get_up: GetUp,
    travel: Travel,
    gait: Gait,
    /// How far joints without a body have left the animation, in 0..=1.
    freeze_weight: f32,
    ;
    bodies: [BodyState; Body],
    targets: [Target; Body],
    muscles: [Muscle; Body],
    impulses: [PendingImpulse; Body],
    /// Where it lay when the get-up began, in the world.
    fallen: [Frame; Body],
    /// Its joint's animated rotation, averaged over time. The pelvis's is in the character's axes.
    mean: [Quat; Body],
    /// Where a foot stands, or stood when its step began.
    planted: [Frame; Limb],
    footings: [Footing; Limb],
    /// The local rotation that a joint without a body shows.
    passive: [Quat; Joint],
}

impl RagdollData {
    pub fn new(rig: &RagdollRig, tuning: Tuning, seed: u64) -> Self {
        let (count, limbs) = (rig.bodies().len(), rig.limbs().count());
        let at_rest = |frame| BodyState { frame, ..BodyState::default() };
        Self {
            tuning,
            state: RagdollState::Normal,
            time: 0.0,
            still_time: 0.0,
            lod: Lod::Animated,
            needs_bodies: false,
            blend_weight: 0.0,
            place: Frame::IDENTITY,
            ground: None,
            random: seed,
            condition: Condition::default(),
            stance: Stance::default(),
            get_up: GetUp::default(),
            travel: Travel::default(),
            gait: Gait::default(),
            freeze_weight: 0.0,
            bodies: rig.bodies().iter().map(|body| at_rest(body.rest)).collect(),
            targets: vec![Target::default(); count],
            muscles: vec![Muscle::FRESH; count],
            impulses: vec![PendingImpulse::default(); count],
            fallen: vec![Frame::IDENTITY; count],
            mean: vec![Quat::IDENTITY; count],
            planted: vec![Frame::IDENTITY; limbs],
            footings: vec![Footing::default(); limbs],
            passive: rig.stance.clone(),
        }
    }
}
