//! The editable description of a database.

use crate::{ClipId, Result, ensure};

/// How much each group of features counts, each 0 to 1000. Costs are squared, so a weight of 2
/// counts four times.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchingWeights {
    /// Where the feet are.
    pub foot_position: f32,
    /// How the feet move.
    pub foot_velocity: f32,
    /// How the hips move.
    pub hips_velocity: f32,
    /// Where the character is going.
    pub trajectory_position: f32,
    /// Which way it will face.
    pub trajectory_facing: f32,
}

impl Default for MatchingWeights {
    fn default() -> Self {
        Self {
            foot_position: 0.75,
            foot_velocity: 1.0,
            hips_velocity: 1.0,
            // At 1, a database of plain loops would rather stay in its gait than start or stop.
            trajectory_position: 2.0,
            trajectory_facing: 1.5,
        }
    }
}

impl MatchingWeights {
    pub(super) fn from_array(weights: [f32; 5]) -> Result<Self> {
        for weight in weights {
            ensure!(
                (0.0..=1000.0).contains(&weight),
                InvalidArgument,
                "weight {weight} is not 0 to 1000"
            );
        }
        let [foot_position, foot_velocity, hips_velocity, trajectory_position, trajectory_facing] =
            weights;
        Ok(Self {
            foot_position,
            foot_velocity,
            hips_velocity,
            trajectory_position,
            trajectory_facing,
        })
    }

    pub(super) fn to_array(self) -> [f32; 5] {
        [
            self.foot_position,
            self.foot_velocity,
            self.hips_velocity,
            self.trajectory_position,
            self.trajectory_facing,
        ]
    }
}

/// A label on a stretch of a clip, by which a search can be narrowed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchingTag {
    /// What a graph asks for.
    pub name: String,
    /// Seconds from the clip's start.
    pub start: f64,
    /// Seconds from the clip's start; it may lie past the end.
    pub end: f64,
}

impl MatchingTag {
    /// A tag on `start..=end`, in seconds.
    pub fn new(name: impl Into<String>, start: f64, end: f64) -> Self {
        Self { name: name.into(), start, end }
    }
}

/// One clip of a database.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchingClip {
    /// A clip of the rig.
    pub clip: ClipId,
    /// Whether its end leads into its start. By default it does if the two poses agree.
    pub looped: Option<bool>,
    /// For a clip that stays in place: the (x, z) velocity that it stands for, in model space. By
    /// default it is read from the planted feet.
    pub velocity: Option<[f32; 2]>,
    /// Its labels.
    pub tags: Vec<MatchingTag>,
}

impl MatchingClip {
    /// A whole clip, with everything detected.
    pub fn new(clip: ClipId) -> Self {
        Self { clip, looped: None, velocity: None, tags: Vec::new() }
    }
}

/// What [`super::MotionDatabase::build`] makes a database from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchingSource {
    /// What a graph calls it.
    pub name: String,
    /// At least one.
    pub clips: Vec<MatchingClip>,
    /// Rows per second, 1 to 240.
    pub rate: f32,
    /// The three moments of the future that are compared, in seconds, rising, up to 10.
    pub horizons: [f32; 3],
    /// How much each group of features counts.
    pub weights: MatchingWeights,
    /// Adds a copy of every clip with left and right swapped.
    pub mirror: bool,
    /// Seconds over which the hips' path is smoothed into the character's, 0 to 2.
    pub smoothing: f32,
}

impl MatchingSource {
    /// A database of these clips with the default settings.
    pub fn new(name: impl Into<String>, clips: impl IntoIterator<Item = ClipId>) -> Self {
        Self {
            name: name.into(),
            clips: clips.into_iter().map(MatchingClip::new).collect(),
            rate: 30.0,
            horizons: [1.0 / 3.0, 2.0 / 3.0, 1.0],
            weights: MatchingWeights::default(),
            mirror: false,
            smoothing: 0.1,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { rate, horizons, smoothing, .. } = *self;
        ensure!(!self.clips.is_empty(), InvalidArgument, "it has no clips");
        ensure!((1.0..=240.0).contains(&rate), InvalidArgument, "rate {rate} is not 1 to 240");
        ensure!(
            (0.0..=2.0).contains(&smoothing),
            InvalidArgument,
            "smoothing {smoothing} is not 0 to 2 s"
        );
        check_horizons(horizons)?;
        MatchingWeights::from_array(self.weights.to_array())?;
        for clip in &self.clips {
            let velocity = clip.velocity.unwrap_or_default();
            ensure!(
                velocity.iter().all(|part| part.abs() <= 1e6),
                InvalidArgument,
                "velocity {velocity:?} is not finite, or is past 1e6"
            );
            for MatchingTag { name, start, end } in &clip.tags {
                ensure!(
                    0.0 <= *start && start <= end,
                    InvalidArgument,
                    "tag {name:?} runs from {start} to {end} s"
                );
            }
        }
        Ok(())
    }
}

pub(super) fn check_horizons(horizons: [f32; 3]) -> Result<()> {
    let [near, middle, far] = horizons;
    ensure!(
        0.0 < near && near < middle && middle < far && far <= 10.0,
        InvalidArgument,
        "horizons {horizons:?} do not rise from above 0 to at most 10 s"
    );
    Ok(())
}
