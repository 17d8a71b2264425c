//! A Bedrock clip's Euler curves. Molang is stored as text and compiled on loading, so no file
//! holds bytecode that would have to be verified.

use crate::baked::{Reader, Writer, choice};
use crate::bedrock::euler::{Channel, Curve, Easing, EulerClip, Family, Key, Shape, Source, Value};
use crate::bedrock::molang::Program;
use crate::{JointId, Result, Skeleton, error};

pub(super) fn write(out: &mut Writer, clip: &EulerClip) {
    let Source { program, curves, entity_relative, weight, time_update, is_endless, start } =
        clip.source();
    let value = |out: &mut Writer, value: Value| {
        out.flag(matches!(value, Value::Number(_)));
        match value {
            Value::Number(number) => out.f32(number),
            Value::Expression(expression) => out.text(program.text(expression)),
        }
    };
    out.list(curves, |out, Curve { joint, channel, keys }| {
        out.index(joint.index());
        out.index(*channel as usize);
        out.list(keys, |out, &Key { time, pre, post, easing }| {
            out.f32(time);
            post.into_iter().for_each(|axis| value(out, axis));
            out.option(pre, |out, pre| pre.into_iter().for_each(|axis| value(out, axis)));
            write_easing(out, easing);
        });
    });
    out.list(entity_relative, |out, joint| out.index(joint.index()));
    out.option(*weight, value);
    out.option(*time_update, value);
    out.flag(*is_endless);
    out.f64(*start);
    out.flag(clip.wraps_splines());
}

pub(super) fn read(input: &mut Reader, skeleton: &Skeleton) -> Result<EulerClip> {
    let mut program = Program::default();
    let mut value = |input: &mut Reader| match input.flag()? {
        true => input.f32().map(Value::Number),
        false => program.add(&input.text()?).map(Value::Expression),
    };
    let curves = input.list(|input| {
        let (joint, channel) = (JointId(input.index()?), choice(input, &Channel::ALL, "channel")?);
        let mut axes = |input: &mut Reader| Ok([value(input)?, value(input)?, value(input)?]);
        let keys = input.list(|input| {
            let (time, post, pre) = (input.f32()?, axes(input)?, input.option(&mut axes)?);
            Ok(Key { time, pre, post, easing: read_easing(input)? })
        })?;
        Ok(Curve { joint, channel, keys })
    })?;
    let entity_relative = input.list(|input| input.index().map(JointId))?;
    let (weight, time_update) = (input.option(&mut value)?, input.option(&mut value)?);
    let (is_endless, start) = (input.flag()?, input.f64()?);
    let source =
        Source { program, curves, entity_relative, weight, time_update, is_endless, start };
    EulerClip::new(skeleton, source, input.flag()?)
}

fn write_easing(out: &mut Writer, easing: Easing) {
    match easing {
        Easing::Linear => out.bits(0, 2),
        Easing::CatmullRom => out.bits(1, 2),
        Easing::Steps(count) => {
            out.bits(2, 2);
            out.index(count as usize);
        }
        Easing::Curved(shape, family, argument) => {
            out.bits(3, 2);
            out.index(shape as usize);
            out.index(family as usize);
            out.f32(argument);
        }
    }
}

fn read_easing(input: &mut Reader) -> Result<Easing> {
    match input.bits(2)? {
        0 => Ok(Easing::Linear),
        1 => Ok(Easing::CatmullRom),
        2 => input.index().map(Easing::Steps),
        3 => Ok(Easing::Curved(
            choice(input, &Shape::ALL, "easing")?.1,
            choice(input, &Family::ALL, "easing")?.1,
            input.f32()?,
        )),
        other => Err(error!(BadData, "unknown easing {other}")),
    }
}
