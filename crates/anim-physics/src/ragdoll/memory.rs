//! All that a ragdoll carries from one tick to the next.

use anim_core::{Result, ensure, error};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::get_up::GetUp;
use super::steps::Stance;
use super::strength::{Condition, Muscle};
use super::{Ragdoll, RagdollState};
use crate::{BodyState, Frame, RagdollRig, Tuning};

const SNAPSHOT_VERSION: u8 = 1;

/// The physics level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Activity {
    /// No bodies, and the animation is shown.
    Animated,
    /// One pose is known. The next gives the bodies their velocity.
    Starting,
    Simulated,
    /// A corpse at rest: no bodies, but their last pose is shown.
    Frozen,
}

/// Where the muscles aim one body.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Target {
    /// In the world.
    pub frame: Frame,
    /// The joint's rotation, within its limits.
    pub joint: Quat,
}

/// Hits on one body that the engine has not been told of yet.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Blow {
    /// All impulses.
    pub impulse: Vec3,
    /// Those of them that have a point, and their moment about the world's origin. A body that is
    /// only animated has no known centre until it is driven.
    pub pointed: Vec3,
    pub moment: Vec3,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Memory {
    pub tuning: Tuning,
    pub state: RagdollState,
    /// Seconds in this state.
    pub time: f32,
    /// Seconds for which a limp or staggering character has been at rest.
    pub still_time: f32,
    pub activity: Activity,
    /// Something happened that needs bodies.
    pub is_summoned: bool,
    /// The fade between animation, 0, and physics, 1.
    pub shown: f32,
    /// The character's place on the last tick.
    pub place: Frame,
    pub ground: Option<f32>,
    pub random: u64,
    pub condition: Condition,
    pub stance: Stance,
    pub get_up: GetUp,
    /// How far joints without a body have left the animation for `held`, in 0..=1.
    pub slack: f32,
    /// By joint: its rotation on a limp character.
    pub held: Vec<Quat>,
    pub bodies: Vec<BodyState>,
    pub targets: Vec<Target>,
    pub muscles: Vec<Muscle>,
    pub blows: Vec<Blow>,
}

impl Memory {
    pub fn new(rig: &RagdollRig, tuning: Tuning, seed: u64) -> Self {
        let count = rig.bodies().len();
        let at_rest = |frame| BodyState { frame, ..BodyState::default() };
        Self {
            tuning,
            state: RagdollState::Normal,
            time: 0.0,
            still_time: 0.0,
            activity: Activity::Animated,
            is_summoned: false,
            shown: 0.0,
            place: Frame::IDENTITY,
            ground: None,
            random: seed,
            condition: Condition::default(),
            stance: Stance::new(rig.legs.len()),
            get_up: GetUp::new(count),
            slack: 0.0,
            held: rig.stance.clone(),
            bodies: rig.bodies().iter().map(|body| at_rest(body.rest)).collect(),
            targets: vec![Target::default(); count],
            muscles: vec![Muscle::FRESH; count],
            blows: vec![Blow::default(); count],
        }
    }

    fn fits(&self, rig: &RagdollRig) -> bool {
        let count = rig.bodies().len();
        [self.bodies.len(), self.targets.len(), self.muscles.len(), self.blows.len()] == [count; 4]
            && self.held.len() == rig.skeleton().joint_count()
            && self.stance.fits(rig.legs.len())
            && self.get_up.fits(count)
    }
}

impl Ragdoll {
    /// Appends all of the ragdoll's state to `bytes`, for a rollback or a saved game.
    pub fn save(&self, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.push(SNAPSHOT_VERSION);
        *bytes = postcard::to_extend(&self.memory, std::mem::take(bytes))
            .expect("plain structs always fit a growing buffer");
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes[start..]).to_le_bytes());
    }

    /// Goes back to what [`Self::save`] wrote for a ragdoll of the same rig. The next commands
    /// put the bodies back where they were.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let broken = || error!(BadData, "the saved ragdoll is broken, or is of another rig");
        let (content, hash) = bytes.split_last_chunk().ok_or_else(broken)?;
        let (&version, fields) = content.split_first().ok_or_else(broken)?;
        ensure!(
            version == SNAPSHOT_VERSION,
            BadData,
            "the saved ragdoll has version {version}; {SNAPSHOT_VERSION} is supported"
        );
        let is_whole = xxhash_rust::xxh3::xxh3_64(content) == u64::from_le_bytes(*hash);
        let memory = is_whole.then(|| postcard::from_bytes::<Memory>(fields).ok()).flatten();
        let memory = memory.filter(|memory| memory.fits(&self.rig)).ok_or_else(broken)?;
        memory.tuning.check()?;
        self.memory = memory;
        self.must_place = true;
        Ok(())
    }
}
