//! The HIERARCHY section: joints, their offsets and their channels.

use anim_core::limits::MAX_JOINTS;
use anim_core::source::SourceJoint;
use anim_core::{Result, Transform, ensure};
use glam::DVec3;

use super::words::Words;

/// Three for each [`Property`].
const MOST_CHANNELS: usize = 9;
/// An End Site repeats its parent's name, so only this much of that is used.
const MOST_CHARS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Property {
    Position,
    Rotation,
    Scale,
}

/// One column of the MOTION section.
#[derive(Clone, Copy)]
pub(super) struct Channel {
    pub property: Property,
    pub axis: usize,
}

/// The joints in the file's order, and the channels of each.
pub(super) fn read(words: &mut Words) -> Result<(Vec<SourceJoint>, Vec<Vec<Channel>>)> {
    words.expect("HIERARCHY")?;
    let (mut joints, mut channels) = (Vec::<SourceJoint>::new(), Vec::new());
    let mut open: Option<usize> = None;
    loop {
        let line = words.line();
        let name = match open {
            None if words.take_if("ROOT") => words.name().to_owned(),
            None if joints.is_empty() => return Err(words.unexpected("`ROOT`")),
            None => return Ok((joints, channels)),
            Some(_) if words.take_if("JOINT") => words.name().to_owned(),
            Some(parent) if words.take_if("End") || words.take_if("EndSite") => {
                words.name();
                joints[parent].name.chars().take(MOST_CHARS).chain("_End".chars()).collect()
            }
            Some(joint) if words.take_if("}") => {
                open = joints[joint].parent;
                continue;
            }
            Some(_) => return Err(words.unexpected("`JOINT`, `End Site` or `}`")),
        };
        ensure!(joints.len() < MAX_JOINTS, LimitExceeded, "line {line}: over {MAX_JOINTS} joints");
        let (rest, own) = read_joint(words).map_err(|e| e.at(format!("joint {name:?}")))?;
        joints.push(SourceJoint::new(name, open, rest));
        channels.push(own);
        open = Some(joints.len() - 1);
    }
}

fn read_joint(words: &mut Words) -> Result<(Transform, Vec<Channel>)> {
    words.expect("{")?;
    let early = read_channels(words)?;
    words.expect("OFFSET")?;
    let offset = DVec3::new(words.number()?, words.number()?, words.number()?);
    let channels = if early.is_empty() { read_channels(words)? } else { early };
    Ok((Transform::from_translation(offset.as_vec3()), channels))
}

fn read_channels(words: &mut Words) -> Result<Vec<Channel>> {
    if !words.take_if("CHANNELS") {
        return Ok(Vec::new());
    }
    let (line, count) = (words.line(), words.count()?);
    ensure!(
        count <= MOST_CHANNELS,
        BadData,
        "line {line}: {count} channels; a joint has at most {MOST_CHANNELS}"
    );
    (0..count).map(|_| words.parse("a channel such as `Xrotation`", channel)).collect()
}

fn channel(word: &str) -> Option<Channel> {
    let word = word.to_ascii_lowercase();
    let (axis, property) = word.split_at_checked(1)?;
    let property = match property {
        "position" => Property::Position,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        _ => return None,
    };
    Some(Channel { property, axis: "xyz".find(axis)? })
}
