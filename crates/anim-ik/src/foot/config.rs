//! The settings of foot placement.

use anim_core::{JointId, Limb, Result, Skeleton, ensure};

/// How feet are placed. Lengths and speeds are multiplied by [`FootConfig::scale`], and by the
/// scale of the character's world matrix.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct FootConfig {
    /// Empty by default, which means the detected legs.
    pub legs: Vec<LegConfig>,
    /// The joint that sinks. By default the hips, or the lowest joint above every leg.
    pub pelvis: Option<String>,
    /// Rig units to a metre. 0 by default, which means 1 for legs 0.3 to 1.2 units long and in
    /// proportion beyond that.
    pub scale: f32,
    /// Highest ground above the character's origin that a foot steps onto, in metres. 0.45.
    pub max_step_up: f32,
    /// Furthest that the pelvis sinks to let a foot reach the ground, in metres. 0.45.
    pub max_pelvis_drop: f32,
    /// How much further than those two the rays reach, at each end, in metres. 0.25.
    pub ray_margin: f32,
    /// Furthest that a foot tilts to the ground, in radians. π/6, which is 30 degrees.
    pub max_tilt: f32,
    /// Fastest that it tilts, in radians per second. 4.
    pub max_tilt_speed: f32,
    /// Fastest that a change of ground raises or lowers a foot, in metres per second. 1.5.
    pub max_foot_speed: f32,
    /// Time that a leg takes to take hold of the ground or let go of it, in seconds. 0.5.
    pub engage_time: f32,
    /// Least time that the animation weight takes from 0 to 1, in seconds. 0.05.
    pub min_transition_time: f32,
    /// Rays scout a stride ahead of a walker, and further by its way in this many seconds. 0.1.
    pub look_ahead: f32,
    /// Furthest that a planted foot is held from its animated place, in metres; 0 for no lock. 0.2.
    pub max_lock_distance: f32,
    /// A low foot that moves over the ground slower than this is planted, in metres per second. 0.3.
    pub plant_speed: f32,
    /// A planted foot that moves faster than this is lifted, in metres per second. 1.
    pub lift_speed: f32,
    /// Time in which a lifted foot makes up half of what it was held back, in seconds. 0.06.
    pub catch_up_half_life: f32,
    /// Share of the slope under its feet that a body on three or more legs pitches by, in 0..=1. 1.
    pub body_pitch: f32,
    /// Whether toes bend to stay out of the ground. True.
    pub bend_toes: bool,
    /// In a crowd, the states of its graph in which feet are placed. Empty by default: all.
    pub states: Vec<String>,
    /// In a crowd, a curve of its graph that gives the weight. None by default.
    pub weight_curve: Option<String>,
    /// In a crowd, a curve for each leg: above 0.5 the foot is planted, below -0.5 it is lifted,
    /// and in between its height and speed decide. By default `left_foot_contact` and
    /// `right_foot_contact` for two detected legs, if the graph has them.
    pub contact_curves: Vec<String>,
}

/// A leg, by the names of its joints.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct LegConfig {
    /// The thigh.
    pub upper: String,
    /// The shin.
    pub lower: String,
    /// The ankle.
    pub foot: String,
    /// The ball of the foot, below the ankle.
    #[cfg_attr(feature = "serde", serde(default))]
    pub toes: Option<String>,
    /// The way that the knee goes when the leg is straight, in the rest pose's model space. By
    /// default the way that it bends at rest.
    #[cfg_attr(feature = "serde", serde(default))]
    pub bend: Option<[f32; 3]>,
}

impl FootConfig {
    /// The detected legs, and the default of every setting.
    pub const DEFAULT: Self = Self {
        legs: Vec::new(),
        pelvis: None,
        scale: 0.0,
        max_step_up: 0.45,
        max_pelvis_drop: 0.45,
        ray_margin: 0.25,
        max_tilt: std::f32::consts::FRAC_PI_6,
        max_tilt_speed: 4.0,
        max_foot_speed: 1.5,
        engage_time: 0.5,
        min_transition_time: 0.05,
        look_ahead: 0.1,
        max_lock_distance: 0.2,
        plant_speed: 0.3,
        lift_speed: 1.0,
        catch_up_half_life: 0.06,
        body_pitch: 1.0,
        bend_toes: true,
        states: Vec::new(),
        weight_curve: None,
        contact_curves: Vec::new(),
    };

    pub(super) fn check(&self) -> Result<()> {
        const LARGE: f32 = 1e6;
        for (name, value, most) in [
            ("scale", self.scale, LARGE),
            ("max_step_up", self.max_step_up, LARGE),
            ("max_pelvis_drop", self.max_pelvis_drop, LARGE),
            ("ray_margin", self.ray_margin, LARGE),
            ("max_tilt", self.max_tilt, std::f32::consts::FRAC_PI_2),
            ("max_tilt_speed", self.max_tilt_speed, LARGE),
            ("max_foot_speed", self.max_foot_speed, LARGE),
            ("engage_time", self.engage_time, LARGE),
            ("min_transition_time", self.min_transition_time, LARGE),
            ("look_ahead", self.look_ahead, LARGE),
            ("max_lock_distance", self.max_lock_distance, LARGE),
            ("plant_speed", self.plant_speed, LARGE),
            ("lift_speed", self.lift_speed, LARGE),
            ("catch_up_half_life", self.catch_up_half_life, LARGE),
            ("body_pitch", self.body_pitch, 1.0),
        ] {
            let is_in_range = (0.0..=most).contains(&value);
            ensure!(is_in_range, InvalidArgument, "{name} is {value}, outside 0 to {most}");
        }
        Ok(())
    }

    /// The same settings in the units of a rig whose legs are this long.
    pub(super) fn in_rig_units(mut self, leg_length: f32) -> Self {
        if self.scale == 0.0 {
            self.scale = leg_length / leg_length.clamp(0.3, 1.2);
        }
        for value in [
            &mut self.max_step_up,
            &mut self.max_pelvis_drop,
            &mut self.ray_margin,
            &mut self.max_foot_speed,
            &mut self.max_lock_distance,
            &mut self.plant_speed,
            &mut self.lift_speed,
        ] {
            *value *= self.scale;
        }
        self
    }
}

impl Default for FootConfig {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl LegConfig {
    /// A leg without toes.
    pub fn new(
        upper: impl Into<String>,
        lower: impl Into<String>,
        foot: impl Into<String>,
    ) -> Self {
        Self { upper: upper.into(), lower: lower.into(), foot: foot.into(), toes: None, bend: None }
    }

    pub(super) fn resolve(&self, skeleton: &Skeleton) -> Result<Limb> {
        let find = |name: &String| -> Result<JointId> { skeleton.find_joint(name) };
        let mut limb = Limb::new(find(&self.upper)?, find(&self.lower)?, find(&self.foot)?);
        limb.toes = self.toes.as_ref().map(find).transpose()?;
        Ok(limb)
    }
}
