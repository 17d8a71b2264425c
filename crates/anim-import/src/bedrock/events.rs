//! Sounds, particles and timeline entries, as events that only the host understands.

use anim_core::Result;
use anim_core::source::ClipEvent;
use serde_json::Value;

use super::json::{self, Object, field};

/// A clip's field, and the name of its events.
const KINDS: [(&str, &str); 3] =
    [("sound_effects", "sound"), ("particle_effects", "particle"), ("timeline", "timeline")];

pub(super) fn read(clip: &Object) -> Result<Vec<ClipEvent>> {
    let mut events = Vec::new();
    for (kind, name) in KINDS {
        field(clip, kind, |timed| {
            for (time, entries) in json::object(timed)? {
                for entry in entries.as_array().map_or(std::slice::from_ref(entries), Vec::as_slice)
                {
                    let mut event = ClipEvent::new(name, json::time(time)?);
                    event.payload = payload(entry).map_err(|e| e.at(format!("key {time:?}")))?;
                    events.push(event);
                }
            }
            Ok(())
        })?;
    }
    Ok(events)
}

/// The text or the effect's name, then a line `field=value` for each further field, by name.
fn payload(entry: &Value) -> Result<String> {
    let Value::Object(fields) = entry else { return json::text(entry).map(str::to_owned) };
    let mut lines: Vec<String> = (fields.iter())
        .filter(|(name, value)| *name != "effect" && !value.is_null() && *value != "")
        .map(|(name, value)| match value {
            Value::String(text) => format!("{name}={}", text.replace(['\r', '\n'], " ")),
            other => format!("{name}={other}"),
        })
        .collect();
    lines.sort();
    lines.insert(0, field(fields, "effect", json::text)?.unwrap_or_default().to_owned());
    Ok(lines.join("\n"))
}
