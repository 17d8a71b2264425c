//! The clips that a rig's ragdolls get up with.

use anim_core::source::SourceRig;
use anim_core::{Result, names};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a clip, and perhaps a speed")]
pub(super) struct GetUpSettings {
    /// Any clip of the rig. Absent, the only one that this file adds.
    clip: Option<String>,
    speed: Option<f32>,
}

impl GetUpSettings {
    /// The clip's name and its speed. `own` are the clips of the file that the settings are for.
    pub fn resolve(&self, rig: &SourceRig, own: std::ops::Range<usize>) -> Result<(String, f32)> {
        let all = rig.clips.iter().map(|clip| clip.name.as_str());
        let index = match &self.clip {
            Some(name) => names::find_or_index(all, name, "clip", "the rig")?,
            None => own.start + super::find(&rig.clips[own], None)?,
        };
        let name = &rig.clips[index].name;
        let is_unique = rig.clips.iter().filter(|clip| clip.name == *name).count() == 1;
        Ok((if is_unique { name.clone() } else { format!("#{index}") }, self.speed.unwrap_or(1.0)))
    }
}
