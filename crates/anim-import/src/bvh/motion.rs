//! The MOTION section: a row of numbers for each frame.

use anim_core::portable::PortableQuat;
use anim_core::source::{KeyValue, Keys, SourceClip, Track};
use anim_core::{JointId, Result, Skeleton, ensure};
use glam::{Quat, Vec3};

use super::hierarchy::{Channel, Property};
use super::words::Words;

pub(super) struct Motion {
    frame_seconds: f64,
    columns: usize,
    /// Whole rows, at least one.
    values: Vec<f32>,
}

/// Nothing, if the file holds a skeleton alone.
pub(super) fn read(
    words: &mut Words,
    columns: usize,
    warnings: &mut Vec<String>,
) -> Result<Option<Motion>> {
    if words.is_at_end() {
        warnings.push("it ends before any MOTION section".to_owned());
        return Ok(None);
    }
    words.expect("MOTION")?;
    words.expect("Frames")?;
    words.take_if(":");
    let stated = words.count()?;
    if !words.take_if("FrameTime") {
        words.expect("Frame")?;
        words.expect("Time")?;
    }
    words.take_if(":");
    let (line, frame_seconds) = (words.line(), words.number()?);

    let (mut values, mut frames, mut first_wrapped) = (Vec::new(), 0, None);
    while !words.is_at_end() {
        let first_line = words.line();
        if read_row(words, columns, &mut values)? != first_line {
            first_wrapped.get_or_insert(first_line);
        }
        frames += 1;
    }
    if frames != stated {
        // Short rows that happen to add up to whole ones would be misread.
        if let Some(line) = first_wrapped {
            return Err(anim_core::error!(BadData, "line {line}: fewer than {columns} values"));
        }
        warnings.push(format!("it states {stated} frames, but holds {frames}"));
    }
    ensure!(
        frame_seconds > 0.0 || frames <= 1,
        BadData,
        "line {line}: Frame Time is {frame_seconds}, and must be above 0"
    );
    Ok((frames > 0).then_some(Motion { frame_seconds, columns, values }))
}

/// A row may run over several lines, but ends with one, which is returned.
fn read_row(words: &mut Words, columns: usize, values: &mut Vec<f32>) -> Result<usize> {
    let first_line = words.line();
    let (mut line, mut found, mut on_first_line) = (first_line, 0, 0);
    while !words.is_at_end() && (found < columns || words.line() == line) {
        line = words.line();
        values.push(words.number()? as f32);
        found += 1;
        on_first_line += usize::from(line == first_line);
    }
    ensure!(
        found == columns,
        BadData,
        "line {first_line}: {on_first_line} values, but the joints have {columns} channels"
    );
    Ok(line)
}

impl Motion {
    /// `joints` are in the order of their columns.
    pub fn to_clip<'a>(
        &self,
        name: &str,
        skeleton: &Skeleton,
        joints: impl Iterator<Item = (JointId, &'a Vec<Channel>)>,
    ) -> SourceClip {
        let (mut tracks, mut first_column) = (Vec::new(), 0);
        for (joint, channels) in joints {
            let columns = |property: Property| -> Vec<(usize, usize)> {
                let own = (first_column..).zip(channels).filter(|(_, c)| c.property == property);
                own.map(|(column, channel)| (column, channel.axis)).collect()
            };
            let rest = skeleton.joint(joint).rest;
            let position = self.keys(&columns(Property::Position), rest.translation, replace);
            let rotation = self.keys(&columns(Property::Rotation), Quat::IDENTITY, turn);
            let scale = self.keys(&columns(Property::Scale), rest.scale, replace);
            tracks.extend(position.map(|keys| Track::Translation(joint, keys)));
            tracks.extend(rotation.map(|keys| Track::Rotation(joint, keys)));
            tracks.extend(scale.map(|keys| Track::Scale(joint, keys)));
            first_column += channels.len();
        }
        SourceClip::new(name, tracks)
    }

    /// Keys that start each frame from `start`, and `apply` each (column, axis) in turn.
    fn keys<T: KeyValue>(
        &self,
        columns: &[(usize, usize)],
        start: T,
        apply: impl Fn(T, usize, f32) -> T,
    ) -> Option<Keys<T>> {
        let key = |(frame, row): (usize, &[f32])| {
            let value =
                columns.iter().fold(start, |value, &(at, axis)| apply(value, axis, row[at]));
            ((frame as f64 * self.frame_seconds) as f32, value)
        };
        (!columns.is_empty())
            .then(|| Keys::linear(self.values.chunks(self.columns).enumerate().map(key)))
    }
}

fn replace(mut vector: Vec3, axis: usize, value: f32) -> Vec3 {
    vector[axis] = value;
    vector
}

/// Each rotation is about an axis that the ones listed before it have turned.
fn turn(rotation: Quat, axis: usize, degrees: f32) -> Quat {
    rotation.compose(Quat::from_axis_angle(Vec3::AXES[axis], (degrees % 720.0).to_radians()))
}
