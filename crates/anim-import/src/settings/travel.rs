//! Corrections to what is guessed of a clip's travel.

use anim_core::{Result, Skeleton, TravelSettings};
use serde::Deserialize;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Travel {
    travels: Option<bool>,
    joint: Option<String>,
    /// In degrees.
    heading: Option<f32>,
    to_origin: Option<bool>,
    velocity: Option<[f32; 2]>,
}

impl Travel {
    pub fn resolve(&self, skeleton: &Skeleton) -> Result<TravelSettings> {
        let mut settings = TravelSettings::default();
        settings.travels = self.travels;
        settings.joint = self.joint.as_deref().map(|name| skeleton.find_joint(name)).transpose()?;
        settings.heading = self.heading.map(f32::to_radians);
        settings.to_origin = self.to_origin;
        settings.velocity = self.velocity.map(Into::into);
        Ok(settings)
    }
}
