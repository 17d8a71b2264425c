//! A channel's keys, in each of the forms that Bedrock and GeckoLib files give them.

use anim_core::bedrock::euler::{Easing, Key, MAX_STEPS, Shape, Value};
use anim_core::bedrock::molang::Program;
use anim_core::{Error, ErrorKind, Result, ensure, error};
use serde_json::Value as Json;

use super::json::{self, Object, field};

/// Steps of a step easing that gives no number, as in the editor.
const DEFAULT_STEPS: f64 = 5.0;

/// Reads keys into one clip's program.
#[derive(Default)]
pub(super) struct KeyReader {
    pub program: Program,
    /// Easings that play as straight lines, as in GeckoLib.
    pub unknown_easings: Vec<String>,
    /// Why each expression that does not parse fails, with as much of its place as is known.
    pub typos: Vec<Error>,
    /// What stands in for such an expression: the number that moves nothing.
    pub neutral: f32,
}

impl KeyReader {
    /// By time; none if the channel is an empty object.
    pub fn channel(&mut self, channel: &Json) -> Result<Vec<Key>> {
        let is_key =
            |fields: &Object| ["vector", "pre", "post"].iter().any(|f| fields.contains_key(*f));
        let Some(timed) = channel.as_object().filter(|fields| !is_key(fields)) else {
            return Ok(vec![self.key(0.0, channel)?]);
        };
        let mut keys = Vec::with_capacity(timed.len());
        for (name, key) in timed {
            // Old versions of the GeckoLib plugin leave these beside the times.
            if !matches!(name.as_str(), "easing" | "easingArgs" | "lerp_mode") {
                let time = json::time(name)? as f32;
                keys.push(self.at(format_args!("key {name:?}"), |keys| keys.key(time, key))?);
            }
        }
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(keys)
    }

    /// Puts `place` in front of the error and the typos that `read` gives.
    pub fn at<T>(
        &mut self,
        place: impl std::fmt::Display,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let first = self.typos.len();
        let value = read(self).map_err(|e| e.at(&place))?;
        self.typos[first..].iter_mut().for_each(|typo| *typo = typo.clone().at(&place));
        Ok(value)
    }

    /// A number or Molang.
    pub fn value(&mut self, value: &Json) -> Result<Value> {
        match (json::number(value), value) {
            (Ok(number), _) => Ok(Value::Number(number as f32)),
            (_, Json::String(text)) => match self.program.add(text) {
                Err(typo) if typo.kind() == ErrorKind::BadData => {
                    self.typos.push(typo);
                    Ok(Value::Number(self.neutral))
                }
                added => added.map(Value::Expression),
            },
            (_, Json::Bool(truth)) => Ok(Value::Number(f32::from(*truth))),
            (_, Json::Object(_)) => Err(error!(
                BadData,
                "a list of rotations about single axes is not supported; write [x, y, z]"
            )),
            (Err(fault), _) => Err(fault),
        }
    }

    fn key(&mut self, time: f32, key: &Json) -> Result<Key> {
        let Some(fields) = key.as_object() else {
            return Ok(Key { time, pre: None, post: self.axes(key)?, easing: Easing::Linear });
        };
        let pre = field(fields, "pre", |pre| self.axes(pre))?;
        let post = match (field(fields, "post", |post| self.axes(post))?, pre) {
            (Some(post), _) | (None, Some(post)) => post,
            (None, None) => self.axes(key)?,
        };
        // The plugin may put the easing beside the vector that it nests.
        let names_easing = |fields: &&Object| fields.contains_key("easing");
        let nested = [key, &key["pre"], &key["post"]].into_iter().filter_map(Json::as_object);
        let easing = match field(fields, "lerp_mode", json::text)? {
            Some(mode) if mode.eq_ignore_ascii_case("catmullrom") => Easing::CatmullRom,
            mode => {
                self.note_unknown(mode.unwrap_or("linear"));
                let fields = { nested }.find(names_easing);
                fields.map_or(Ok(Easing::Linear), |fields| self.easing(fields))?
            }
        };
        Ok(Key { time, pre: pre.filter(|pre| *pre != post), post, easing })
    }

    fn axes(&mut self, axes: &Json) -> Result<[Value; 3]> {
        match axes {
            Json::Object(fields) => json::required(fields, "vector", |vector| self.axes(vector)),
            Json::Array(list) => match &list[..] {
                [all] => Ok([self.value(all)?; 3]),
                [x, y, z] => Ok([self.value(x)?, self.value(y)?, self.value(z)?]),
                _ => Err(json::expected("one value or three", axes)),
            },
            all => Ok([self.value(all)?; 3]),
        }
    }

    fn easing(&mut self, fields: &Object) -> Result<Easing> {
        let name = field(fields, "easing", json::text)?.unwrap_or("linear");
        let first = |list: &Json| {
            json::list(list)?.first().filter(|first| !first.is_null()).map(json::number).transpose()
        };
        let argument = field(fields, "easingArgs", first)?.flatten();
        let folded = name.to_ascii_lowercase();
        Ok(match (folded.as_str(), folded.strip_prefix("ease").and_then(Shape::parse)) {
            ("catmullrom", _) => Easing::CatmullRom,
            ("step", _) => {
                let steps = argument.unwrap_or(DEFAULT_STEPS);
                ensure!(
                    (2..=MAX_STEPS).contains(&(steps as u32)),
                    BadData,
                    "a step easing needs 2 to {MAX_STEPS} steps, not {steps}"
                );
                Easing::Steps(steps as u32)
            }
            (_, Some((shape, family))) => Easing::Curved(
                shape,
                family,
                argument.map_or(family.default_argument(), |a| a as f32),
            ),
            _ => {
                self.note_unknown(name);
                Easing::Linear
            }
        })
    }

    fn note_unknown(&mut self, easing: &str) {
        if !["linear", "none"].iter().any(|known| easing.eq_ignore_ascii_case(known)) {
            self.unknown_easings.push(easing.to_owned());
        }
    }
}
