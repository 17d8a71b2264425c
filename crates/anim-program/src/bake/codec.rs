//! How each part of a program is written and read. Reading checks every index against what came
//! before it, so that a program from a file is as safe to run as one from the compiler.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use anim_core::glam::{DVec2, Vec3};
use anim_core::source::{ClipEvent, Curve, Keys, Marker};
use anim_core::{
    BoneMask, ClipId, JointId, Reader, Result, Rig, RootMotionOptions, Writer, ensure,
};

use crate::decide::NodeIndex;
use crate::program::{ClipIndex, HostIndex, MaskIndex, Program};
use crate::{CurveId, SlotId};

/// A program that is being read.
pub struct Loader<'a> {
    pub(crate) input: Reader<'a>,
    pub(crate) rig: &'a Arc<Rig>,
    /// What has been read so far.
    pub(crate) program: Program,
}

/// A part of a program.
pub trait Bake: Sized {
    fn write(&self, out: &mut Writer);

    fn read(loader: &mut Loader<'_>) -> Result<Self>;

    /// Appends the instructions that it names.
    fn inputs(&self, _all: &mut Vec<NodeIndex>) {}
}

/// Declares a struct of a program, which is baked field by field.
macro_rules! baked {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* pub $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
        }

        #[allow(unused_variables, reason = "a struct may be empty")]
        impl $crate::bake::Bake for $name {
            fn write(&self, out: &mut anim_core::Writer) {
                $($crate::bake::Bake::write(&self.$field, out);)*
            }

            fn read(loader: &mut $crate::bake::Loader<'_>) -> anim_core::Result<Self> {
                Ok(Self { $($field: $crate::bake::Bake::read(loader)?,)* })
            }

            fn inputs(&self, all: &mut Vec<$crate::decide::NodeIndex>) {
                $($crate::bake::Bake::inputs(&self.$field, all);)*
            }
        }
    };
}
pub(crate) use baked;

/// Bakes an enum by each variant's place in this list, to which new ones are only appended.
macro_rules! baked_enum {
    ($name:ident { $($variant:ident $(($($part:ident),*))?),* $(,)? }) => {
        #[allow(unused_assignments, reason = "the last count is not read")]
        impl $crate::bake::Bake for $name {
            fn write(&self, out: &mut anim_core::Writer) {
                let mut tag = 0;
                $(
                    if let Self::$variant $(($($part),*))? = self {
                        out.index(tag);
                        $($($crate::bake::Bake::write($part, out);)*)?
                    }
                    tag += 1;
                )*
            }

            fn read(loader: &mut $crate::bake::Loader<'_>) -> anim_core::Result<Self> {
                let (found, mut tag) = (loader.input.index()?, 0);
                $(
                    if found == tag {
                        $($(let $part = $crate::bake::Bake::read(loader)?;)*)?
                        return Ok(Self::$variant $(($($part),*))?);
                    }
                    tag += 1;
                )*
                Err(anim_core::error!(BadData, "{found} is no known {}", stringify!($name)))
            }

            #[allow(unused_variables, reason = "an enum may have no parts")]
            fn inputs(&self, all: &mut Vec<$crate::decide::NodeIndex>) {
                match self {
                    $(Self::$variant $(($($part),*))? => {
                        $($($crate::bake::Bake::inputs($part, all);)*)?
                    })*
                }
            }
        }
    };
}
pub(crate) use baked_enum;

/// The part of an instruction that linking works out, and that is so not baked.
#[derive(Clone, Debug, Default)]
pub struct Linked<T>(T);

impl<T> Deref for Linked<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Linked<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// Each line is a type, how it is written, and how it is read.
macro_rules! plain {
    ($($type:ty: |$value:pat_param, $out:ident| $write:expr, |$loader:ident| $read:expr;)*) => {$(
        impl Bake for $type {
            fn write(&self, $out: &mut Writer) {
                let $value = self;
                $write
            }

            fn read($loader: &mut Loader<'_>) -> Result<Self> {
                $read
            }
        }
    )*};
}

plain! {
    bool: |&it, out| out.bits(it.into(), 1), |l| l.input.flag();
    u32: |&it, out| out.index(it as usize), |l| l.input.index();
    u64: |&it, out| [it as u32, (it >> 32) as u32].write(out),
        |l| l.read().map(|[low, high]: [u32; 2]| u64::from(high) << 32 | u64::from(low));
    f32: |&it, out| out.f32(it), |l| l.input.f32();
    f64: |&it, out| out.f64(it), |l| l.input.f64();
    String: |it, out| out.text(it), |l| l.input.text();
    Vec3: |it, out| it.to_array().write(out), |l| l.read().map(Self::from_array);
    DVec2: |it, out| it.to_array().write(out), |l| l.read().map(Self::from_array);
    ClipId: |it, out| it.0.write(out), |l| l.read().map(Self);
    JointId: |it, out| it.0.write(out), |l| l.below(l.rig.skeleton().joint_count(), "joint").map(Self);
    ClipIndex: |it, out| it.0.write(out), |l| l.below(l.program.clips.len(), "clip").map(Self);
    MaskIndex: |it, out| it.0.write(out), |l| l.below(l.program.masks.len(), "mask").map(Self);
    HostIndex: |it, out| it.0.write(out), |l| l.below(l.program.host_inputs.len(), "input").map(Self);
    CurveId: |it, out| it.0.write(out), |l| l.below(l.program.values.curves.len(), "curve").map(Self);
    SlotId: |it, out| it.0.write(out), |l| l.below(l.program.values.commands.len(), "slot").map(Self);
    RootMotionOptions: |it, out| (it.joint, (it.axes, it.yaw)).write(out),
        |l| l.read().map(|(joint, (axes, yaw))| Self { joint, axes, yaw });
    Marker: |it, out| (it.name.clone(), it.time).write(out),
        |l| l.read().map(|(name, time)| Self { name, time });
    ClipEvent: |it, out| ([it.name.clone(), it.payload.clone()], [it.time, it.duration]).write(out), |l| {
        let ([name, payload], [time, duration]): ([String; 2], _) = l.read()?;
        let mut event = Self::span(name, time, duration);
        event.payload = payload;
        Ok(event)
    };
    // A graph's curves are straight between their keys.
    Curve: |it, out| (it.name.clone(), [it.keys.times.clone(), it.keys.values.clone()]).write(out), |l| {
        let (name, [times, values]): (_, [Vec<f32>; 2]) = l.read()?;
        Ok(Self { name, keys: Keys::linear(times.into_iter().zip(values)) })
    };
    BoneMask: |it, out| {
        let weights = it.skeleton().joint_ids().map(|joint| (joint, it.weight(joint)));
        let others: Vec<_> = weights.filter(|&(_, weight)| weight != it.default_weight()).collect();
        (it.default_weight(), others).write(out)
    }, |l| {
        let (default, others): (f32, Vec<(JointId, f32)>) = l.read()?;
        let mut mask = Self::new(l.rig.skeleton(), default)?;
        others.into_iter().try_for_each(|(joint, weight)| mask.set(joint, weight).map(drop))?;
        Ok(mask)
    };
}

impl Loader<'_> {
    pub(crate) fn read<T: Bake>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// An index into something of which there are `count`.
    pub(crate) fn below(&mut self, count: usize, what: &str) -> Result<u32> {
        let index = self.input.index()?;
        ensure!((index as usize) < count, BadData, "it names {what} #{index} of {count}");
        Ok(index)
    }

    /// Reads each item of a list.
    pub(crate) fn each(&mut self, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        (0..self.input.count(1)?).try_for_each(|_| read(self))
    }
}

impl Bake for NodeIndex {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
    }

    fn read(loader: &mut Loader<'_>) -> Result<Self> {
        loader.below(loader.program.instructions.len(), "instruction").map(Self)
    }

    fn inputs(&self, all: &mut Vec<NodeIndex>) {
        all.push(*self);
    }
}

impl<T: Default> Bake for Linked<T> {
    fn write(&self, _: &mut Writer) {}

    fn read(_: &mut Loader<'_>) -> Result<Self> {
        Ok(Self::default())
    }
}

impl<T: Bake> Bake for Option<T> {
    fn write(&self, out: &mut Writer) {
        out.option(self.as_ref(), |out, value| value.write(out));
    }

    fn read(loader: &mut Loader<'_>) -> Result<Self> {
        loader.input.flag()?.then(|| loader.read()).transpose()
    }

    fn inputs(&self, all: &mut Vec<NodeIndex>) {
        self.iter().for_each(|value| value.inputs(all));
    }
}

impl<T: Bake> Bake for Vec<T> {
    fn write(&self, out: &mut Writer) {
        out.list(self, |out, item| item.write(out));
    }

    fn read(loader: &mut Loader<'_>) -> Result<Self> {
        let mut items = Vec::new();
        loader.each(|loader| loader.read().map(|item| items.push(item)))?;
        Ok(items)
    }

    fn inputs(&self, all: &mut Vec<NodeIndex>) {
        self.iter().for_each(|item| item.inputs(all));
    }
}

impl<T: Bake, const N: usize> Bake for [T; N] {
    fn write(&self, out: &mut Writer) {
        self.iter().for_each(|item| item.write(out));
    }

    fn read(loader: &mut Loader<'_>) -> Result<Self> {
        let mut items = arrayvec::ArrayVec::<T, N>::new();
        (0..N).try_for_each(|_| loader.read().map(|item| items.push(item)))?;
        Ok(items.into_inner().unwrap_or_else(|_| unreachable!("it was filled")))
    }

    fn inputs(&self, all: &mut Vec<NodeIndex>) {
        self.iter().for_each(|item| item.inputs(all));
    }
}

impl<A: Bake, B: Bake> Bake for (A, B) {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(loader: &mut Loader<'_>) -> Result<Self> {
        Ok((loader.read()?, loader.read()?))
    }

    fn inputs(&self, all: &mut Vec<NodeIndex>) {
        self.0.inputs(all);
        self.1.inputs(all);
    }
}
