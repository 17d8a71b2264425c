//! JSON as these files have it: with comments, and with numbers that may be strings.

use anim_core::{Error, Result, ensure, error};
use glam::Vec3;
use serde_json::{Map, Value};

use crate::File;

pub(super) type Object = Map<String, Value>;

/// Of a number in pixels, degrees or seconds.
const MAX_NUMBER: f64 = 1e9;

pub(super) fn parse(file: &File) -> Result<Object> {
    anim_json::parse_foreign(&anim_json::without_comments(&file.text()))
}

/// Reads a field, unless it is absent or null. An error gets the field's name.
pub(super) fn field<'a, T>(
    object: &'a Object,
    name: &str,
    read: impl FnOnce(&'a Value) -> Result<T>,
) -> Result<Option<T>> {
    let value = object.get(name).filter(|value| !value.is_null());
    value.map(read).transpose().map_err(|e| e.at(name))
}

pub(super) fn required<'a, T>(
    object: &'a Object,
    name: &str,
    read: impl FnOnce(&'a Value) -> Result<T>,
) -> Result<T> {
    field(object, name, read)?.ok_or_else(|| error!(BadData, "{name:?} is missing"))
}

pub(super) fn object(value: &Value) -> Result<&Object> {
    value.as_object().ok_or_else(|| expected("an object", value))
}

pub(super) fn list(value: &Value) -> Result<&[Value]> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| expected("a list", value))
}

pub(super) fn text(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| expected("a string", value))
}

pub(super) fn number(value: &Value) -> Result<f64> {
    let number = match value {
        Value::String(text) if text.trim().is_empty() => Some(0.0),
        Value::String(text) => text.trim().parse().ok(),
        _ => value.as_f64(),
    };
    bounded(number.ok_or_else(|| expected("a number", value))?)
}

/// The seconds that name a key or an event.
pub(super) fn time(name: &str) -> Result<f64> {
    let time =
        name.trim().parse::<f64>().map_err(|_| error!(BadData, "{name:?} is no time in seconds"));
    // Adding 0 turns -0 into 0.
    bounded(time? + 0.0)
}

pub(super) fn vector(value: &Value) -> Result<Vec3> {
    match value.as_array().map(Vec::as_slice) {
        Some([x, y, z]) => Ok(glam::DVec3::new(number(x)?, number(y)?, number(z)?).as_vec3()),
        _ => Err(expected("three numbers", value)),
    }
}

pub(super) fn expected(wanted: &str, found: &Value) -> Error {
    let found: String = found.to_string().chars().take(60).collect();
    error!(BadData, "expected {wanted}, found {found}")
}

fn bounded(number: f64) -> Result<f64> {
    ensure!(number.abs() <= MAX_NUMBER, BadData, "{number:e} is past the limit of {MAX_NUMBER:e}");
    Ok(number)
}
