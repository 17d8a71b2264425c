//! One channel of a clip: stored track by track, and spread into lane groups as it loads.

use std::array::from_fn;

use super::bits::{Reader, Writer};
use super::series;
use crate::clip::{Cursor, Group, PackedChannel};
use crate::lanes::{LANES, Row};
use crate::pose::Channel;
use crate::{Result, ensure, error};

const CONSTANT: u32 = 0;
const PACKED: u32 = 1;
const FLOAT: u32 = 2;

/// The length of a packed unit quaternion.
const UNIT: i64 = i16::MAX as i64;

/// One slot over all frames, component by component: 16-bit steps, or the bits of floats.
type Track<const N: usize> = [Vec<i32>; N];

pub(super) fn write<const N: usize>(
    out: &mut Writer,
    channel: &PackedChannel<N>,
    rest: &Channel<N>,
    frames: usize,
) {
    out.list(&channel.groups, |out, group| match group {
        Group::Constant { .. } => out.bits(CONSTANT, 8),
        Group::Packed { .. } => out.bits(PACKED, 8),
        Group::Float { .. } | Group::Overridden { .. } => out.bits(FLOAT, 8),
    });
    for (index, &group) in channel.groups.iter().enumerate() {
        let constant = |at: u16, lane: usize| channel.constants[at as usize].map(|row| row.0[lane]);
        let track = |lane: usize| -> Track<N> {
            let value = |frame: u32, c: usize| match group {
                Group::Constant { .. } => 0,
                Group::Packed { column, .. } => {
                    channel.packed_frame(frame)[column as usize][c][lane].into()
                }
                Group::Float { column } => {
                    channel.float_frame(frame)[column as usize][c].0[lane].to_bits() as i32
                }
                Group::Overridden { .. } => {
                    let cursor = Cursor::on(frame as usize);
                    channel.value(index * LANES + lane, cursor, rest)[c].to_bits() as i32
                }
            };
            from_fn(|c| (0..frames as u32).map(|frame| value(frame, c)).collect())
        };
        // A group takes at least a bit a frame, so that the file's size bounds the clip's.
        let mut is_backed = false;
        for lane in 0..LANES {
            let rest = rest.get(index * LANES + lane);
            let usual = match group {
                Group::Constant { at } => {
                    write_unless(out, constant(at, lane), rest);
                    continue;
                }
                Group::Packed { range, .. } if N != 4 => {
                    write_unless(out, constant(range, lane), rest);
                    write_unless(out, constant(range + 1, lane), [0.0; N]);
                    [0; N]
                }
                Group::Packed { .. } => rest.map(quantize),
                Group::Float { .. } | Group::Overridden { .. } => {
                    rest.map(|value| value.to_bits() as i32)
                }
            };
            let track = track(lane);
            let moves = track.iter().any(|values| values.iter().any(|&value| value != values[0]));
            if out.flag(moves || (!is_backed && lane == LANES - 1)) {
                is_backed = true;
                write_track(out, track, N == 4 && matches!(group, Group::Packed { .. }));
            } else if out.flag(from_fn(|c| track[c][0]) != usual) {
                let width = if matches!(group, Group::Packed { .. }) { 16 } else { 32 };
                track.iter().for_each(|values| out.bits(values[0] as u32, width));
            }
        }
    }
}

pub(super) fn read<const N: usize>(
    input: &mut Reader,
    rest: &Channel<N>,
    frames: usize,
) -> Result<PackedChannel<N>> {
    let kinds = input.list(|input| input.bits(8))?;
    ensure!(kinds.len() <= rest.groups.len(), BadData, "it has more tracks than the skeleton");
    let columns = |kind: u32| kinds.iter().filter(|&&other| other == kind).count();
    let (packed_columns, float_columns) = (columns(PACKED), columns(FLOAT));
    ensure!(
        (packed_columns + float_columns) as u64 * frames as u64 <= input.bits_left(),
        BadData,
        "it ends too soon to hold {frames} frames"
    );
    let (mut groups, mut constants) = (Vec::with_capacity(kinds.len()), Vec::new());
    let mut packed = vec![[[0; LANES]; N]; packed_columns * frames];
    let mut floats = vec![[Row::ZERO; N]; float_columns * frames];
    let (mut next_packed, mut next_float) = (0..packed_columns as u16, 0..float_columns as u16);
    let scratch = if packed_columns + float_columns > 0 { frames } else { 0 };
    let mut track: Track<N> = from_fn(|_| vec![0; scratch]);

    for (index, kind) in kinds.into_iter().enumerate() {
        let at = constants.len();
        let (group, constant_rows) = match kind {
            CONSTANT => (Some(Group::Constant { at: at as u16 }), 1),
            PACKED => {
                let group = |column| Group::Packed { column, range: at as u16 };
                (next_packed.next().map(group), if N == 4 { 0 } else { 2 })
            }
            FLOAT => (next_float.next().map(|column| Group::Float { column }), 0),
            _ => (None, 0),
        };
        let group = group.ok_or_else(|| error!(BadData, "a track is of unknown kind {kind}"))?;
        groups.push(group);
        constants.resize(at + constant_rows, [Row::ZERO; N]);
        let mut is_backed = kind == CONSTANT;
        for lane in 0..LANES {
            let rest = rest.get(index * LANES + lane);
            for (rows, usual) in constants[at..].iter_mut().zip([rest, [0.0; N]]) {
                let value = input.option(Reader::floats)?.unwrap_or(usual);
                (0..N).for_each(|c| rows[c].0[lane] = value[c]);
            }
            match group {
                Group::Constant { .. } | Group::Overridden { .. } => {}
                Group::Packed { column, .. } => {
                    let usual = if N == 4 { rest.map(quantize) } else { [0; N] };
                    is_backed |= read_lane(input, &mut track, usual, 16)?;
                    let rows = packed[column as usize..].iter_mut().step_by(packed_columns);
                    for (frame, rows) in rows.enumerate() {
                        (0..N).for_each(|c| rows[c][lane] = track[c][frame] as i16);
                    }
                }
                Group::Float { column } => {
                    let usual = rest.map(|value| value.to_bits() as i32);
                    is_backed |= read_lane(input, &mut track, usual, 32)?;
                    let rows = floats[column as usize..].iter_mut().step_by(float_columns);
                    for (frame, rows) in rows.enumerate() {
                        (0..N)
                            .for_each(|c| rows[c].0[lane] = f32::from_bits(track[c][frame] as u32));
                    }
                }
            }
        }
        ensure!(is_backed, BadData, "group {index} has frames but no moving track");
    }
    Ok(PackedChannel {
        groups: groups.into(),
        constants: constants.into(),
        packed: packed.into(),
        packed_columns,
        floats: floats.into(),
        float_columns,
        overrides: Vec::new(),
    })
}

fn write_unless<const N: usize>(out: &mut Writer, value: [f32; N], usual: [f32; N]) {
    let differs = value.map(f32::to_bits) != usual.map(f32::to_bits);
    out.option(differs.then_some(value), Writer::floats);
}

/// A quaternion's largest component nearly follows from the others, so only its miss is stored.
fn write_track<const N: usize>(out: &mut Writer, mut track: Track<N>, is_unit: bool) {
    if is_unit {
        let least = |sign: i32, c: usize| track[c].iter().map(|value| value * sign).min();
        let choices = (0..N).flat_map(|c| [(1, c), (-1, c)]);
        let (sign, largest) = choices.max_by_key(|&(sign, c)| least(sign, c)).unwrap_or((1, 0));
        out.bits(largest as u32, 2);
        out.flag(sign < 0);
        add_implied(&mut track, largest, -sign);
    }
    track.iter().for_each(|values| series::write(out, values));
}

/// Returns whether the lane moves.
fn read_lane<const N: usize>(
    input: &mut Reader,
    track: &mut Track<N>,
    usual: [i32; N],
    width: u32,
) -> Result<bool> {
    if !input.flag()? {
        let is_stored = input.flag()?;
        for (values, usual) in track.iter_mut().zip(usual) {
            values.fill(if is_stored { input.bits(width)? as i32 } else { usual });
        }
        return Ok(false);
    }
    let implied = if N == 4 && width == 16 { Some((input.bits(2)?, input.flag()?)) } else { None };
    track.iter_mut().try_for_each(|values| series::read(input, values))?;
    if let Some((largest, is_negative)) = implied {
        add_implied(track, largest as usize, if is_negative { -1 } else { 1 });
    }
    Ok(true)
}

/// Adds `sign` times the size that component `largest` would have in a unit quaternion.
fn add_implied<const N: usize>(track: &mut Track<N>, largest: usize, sign: i32) {
    for frame in 0..track[0].len() {
        let others = (0..N).filter(|&c| c != largest).map(|c| i64::from(track[c][frame] as i16));
        let square = UNIT * UNIT - others.map(|value| value * value).sum::<i64>();
        let implied = ((square.max(0) as f64).sqrt() + 0.5) as i32;
        track[largest][frame] = track[largest][frame].wrapping_add(sign * implied);
    }
}

fn quantize(component: f32) -> i32 {
    (f64::from(component) * UNIT as f64).round() as i32
}
