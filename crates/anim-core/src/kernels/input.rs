//! What a kernel reads: a pose, or a clip at a time.

use crate::clip::{Cursor, Group, Override, PackedChannel, PackedRow};
use crate::lanes::{self, Lanes, Row, Select, SimdBase, Wide, f32x8};
use crate::pose::{Channel, Channels};
use crate::{BoneMask, BonePose, Clip, Skeleton, each};

/// A pose, or a clip at a time. The clip is decoded only where a kernel asks for it.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// The pose itself or, under a clip, the rest pose.
    plain: &'a Channels,
    clip: Option<&'a Clip>,
    cursor: Cursor,
    /// Joints past this many lane groups need not be read.
    groups: u32,
}

impl<'a> Input<'a> {
    /// A pose.
    #[inline]
    pub fn pose(pose: &'a BonePose) -> Self {
        Self { plain: &pose.channels, clip: None, cursor: Cursor::START, groups: u32::MAX }
    }

    /// The rest pose.
    #[inline]
    pub fn rest(skeleton: &'a Skeleton) -> Self {
        Self { plain: &skeleton.rest, clip: None, cursor: Cursor::START, groups: u32::MAX }
    }

    /// A clip at a time, which is clamped to it.
    #[inline(always)]
    pub fn clip(clip: &'a Clip, time: f64) -> Self {
        Self::between_frames(clip, clip.timeline.locate(time))
    }

    #[inline]
    pub(crate) fn between_frames(clip: &'a Clip, cursor: Cursor) -> Self {
        Self { plain: &clip.skeleton().rest, clip: Some(clip), cursor, groups: u32::MAX }
    }

    /// The same, for a result whose joints past this many lane groups do not matter.
    #[inline]
    #[must_use]
    pub fn up_to(self, groups: u32) -> Self {
        Self { groups, ..self }
    }

    /// How many leading groups of a channel may differ from the rest pose.
    #[inline(always)]
    pub(super) fn extent<K: Kind<N>, const N: usize>(&self) -> usize {
        let extent = match self.clip {
            Some(clip) => K::of_clip(clip).groups.len(),
            None => K::of(self.plain).extent,
        };
        // Morph targets are no joints.
        if N == 1 { extent } else { extent.min(self.groups as usize) }
    }

    #[inline(always)]
    pub(super) fn reader<K: Kind<N>, const N: usize>(&self) -> Reader<'_, N> {
        let plain = &*K::of(self.plain).groups;
        let Some(channel) = self.clip.map(K::of_clip) else {
            let packed = [&[][..]; 2];
            return Reader {
                plain,
                groups: &[],
                constants: &[],
                packed,
                input: self,
                channel: None,
            };
        };
        let packed =
            [channel.packed_frame(self.cursor.frame), channel.packed_frame(self.cursor.next)];
        let PackedChannel { groups, constants, .. } = channel;
        Reader { plain, groups, constants, packed, input: self, channel: Some(channel) }
    }

    /// Whether it has scales or morph weights, as most clips and poses do not.
    #[inline(always)]
    pub(super) fn has_rare_channels(&self) -> bool {
        match self.clip {
            Some(clip) => clip.scales.groups.len() | clip.morphs.groups.len() != 0,
            None => self.plain.scales.extent | self.plain.morphs.extent != 0,
        }
    }
}

/// Picks one of the four channels out of a pose, a clip or a mask.
pub(super) trait Kind<const N: usize> {
    fn of(channels: &Channels) -> &Channel<N>;
    fn of_mut(channels: &mut Channels) -> &mut Channel<N>;
    fn of_clip(clip: &Clip) -> &PackedChannel<N>;

    /// A group's weights under a mask.
    #[inline(always)]
    fn weights<L: Lanes>(l: L, weight: f32, mask: Option<&BoneMask>, group: usize) -> f32x8<L> {
        match mask {
            None => lanes::splat(l, weight),
            Some(mask) if N == 1 => lanes::splat(l, mask.default_weight * weight),
            Some(mask) => f32x8::load_array_ref(l, &mask.rows[group].0) * weight,
        }
    }
}

/// A channel that blends component by component, so that its differences have its own shape.
pub(super) trait Linear<const N: usize>: Kind<N> {
    fn of_delta(channels: &Channels<3>) -> &Channel<N>;
    fn of_delta_mut(channels: &mut Channels<3>) -> &mut Channel<N>;
}

macro_rules! kind {
    ($name:ident, $field:ident, $components:literal $(, $linear:ident)?) => {
        pub(super) struct $name;

        impl Kind<$components> for $name {
            #[inline(always)]
            fn of(channels: &Channels) -> &Channel<$components> {
                &channels.$field
            }

            #[inline(always)]
            fn of_mut(channels: &mut Channels) -> &mut Channel<$components> {
                &mut channels.$field
            }

            #[inline(always)]
            fn of_clip(clip: &Clip) -> &PackedChannel<$components> {
                &clip.$field
            }
        }

        $(impl $linear<$components> for $name {
            #[inline(always)]
            fn of_delta(channels: &Channels<3>) -> &Channel<$components> {
                &channels.$field
            }

            #[inline(always)]
            fn of_delta_mut(channels: &mut Channels<3>) -> &mut Channel<$components> {
                &mut channels.$field
            }
        })?
    };
}

kind!(Rotations, rotations, 4);
kind!(Translations, translations, 3, Linear);
kind!(Scales, scales, 3, Linear);
kind!(Morphs, morphs, 1, Linear);

/// The groups of `out`'s channel that a kernel must fill, given that inputs reach `extent`.
#[inline(always)]
pub(super) fn output<K: Kind<N>, const N: usize>(
    out: &mut BonePose,
    extent: usize,
) -> &mut [[Row; N]] {
    K::of_mut(&mut out.channels).overwrite(extent, K::of(&out.skeleton.rest))
}

/// One channel of an [`Input`].
#[derive(Clone, Copy)]
pub(super) struct Reader<'a, const N: usize> {
    plain: &'a [[Row; N]],
    /// Empty for a pose.
    groups: &'a [Group],
    constants: &'a [[Row; N]],
    /// The frames on both sides.
    packed: [&'a [[PackedRow; N]]; 2],
    channel: Option<&'a PackedChannel<N>>,
    input: &'a Input<'a>,
}

impl<const N: usize> Reader<'_, N> {
    /// One group's values. Rotations (`N` = 4) have unit length.
    #[inline(always)]
    pub fn read<L: Lanes>(&self, l: L, group: usize) -> Wide<L, N> {
        let value = match self.groups.get(group) {
            None => return lanes::load(l, &self.plain[group]),
            Some(&Group::Constant { at }) => return lanes::load(l, &self.constants[at as usize]),
            Some(&Group::Packed { column, range }) => self.read_packed(l, column, range),
            Some(&group) => {
                unlikely();
                self.read_rare(l, group)
            }
        };
        if N != 4 {
            return value;
        }
        // Neighbouring frames share a hemisphere, so their blend is never zero.
        let unit = lanes::normalize(l, each!(4, c => value[c % N]));
        each!(N, c => unit[c % 4])
    }

    #[inline(always)]
    fn read_packed<L: Lanes>(&self, l: L, column: u16, range: u16) -> Wide<L, N> {
        let alpha = lanes::splat(l, self.input.cursor.alpha);
        let (from, to) = (&self.packed[0][column as usize], &self.packed[1][column as usize]);
        let steps = each!(N, c => {
            let from = lanes::widen(l, &from[c]);
            from + (lanes::widen(l, &to[c]) - from) * alpha
        });
        if N == 4 {
            return steps;
        }
        let middle = lanes::load(l, &self.constants[range as usize]);
        let step = lanes::load(l, &self.constants[range as usize + 1]);
        each!(N, c => middle[c] + steps[c] * step[c])
    }

    /// A group in floats, or one with overridden lanes.
    #[inline(always)]
    fn read_rare<L: Lanes>(&self, l: L, group: Group) -> Wide<L, N> {
        let Cursor { frame, next, alpha } = self.input.cursor;
        let channel = self.channel.expect("only a clip has groups");
        let (base, overridden) = match group {
            Group::Overridden { at } if N > 1 => {
                let Override { base, lanes } = &channel.overrides[at as usize];
                (*base, &lanes[..])
            }
            _ => (group, &[][..]),
        };
        let mut value = match base {
            Group::Packed { column, range } => self.read_packed(l, column, range),
            Group::Float { column } => {
                let from = lanes::load(l, &channel.float_frame(frame)[column as usize]);
                let to = lanes::load(l, &channel.float_frame(next)[column as usize]);
                each!(N, c => from[c] + (to[c] - from[c]) * alpha)
            }
            Group::Constant { at } | Group::Overridden { at } => {
                lanes::load(l, &self.constants[at as usize])
            }
        };
        for (lane, values) in overridden {
            let positions = f32x8::load_array_ref(l, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
            let is_own = positions.simd_eq(lanes::splat(l, f32::from(*lane)));
            let (from, to) = (&values[frame as usize], &values[next as usize]);
            value = each!(N, c => {
                is_own.select(lanes::splat(l, from[c] + (to[c] - from[c]) * alpha), value[c])
            });
        }
        value
    }
}

/// Keeps the registers for the other branches.
#[cold]
#[inline]
fn unlikely() {}
