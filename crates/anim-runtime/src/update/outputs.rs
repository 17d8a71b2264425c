//! The host's buffers that an update writes to.

use anim_core::kernels::{Footprint, Hierarchy, MatrixRows, OutputBuffer};
use anim_core::{BonePose, MatrixLayout, Result, Simd, Skeleton, ensure, error};
use arrayvec::ArrayVec;

use crate::limits::MAX_OUTPUTS;

/// Floats of one joint's transform: translation x, y, z; rotation x, y, z, w; scale x, y, z.
pub const TRANSFORM_FLOATS: usize = 10;

/// What an update writes, and where. Each buffer has one row per slot; rows of empty slots stay
/// as they are. With no output, no pose is made.
#[derive(Default)]
pub struct Outputs<'a> {
    all: ArrayVec<Output<'a>, MAX_OUTPUTS>,
    has_too_many: bool,
    /// They are those of the first half of a split update.
    pub(crate) is_before_physics: bool,
}

struct Output<'a> {
    content: Content<'a>,
    buffer: OutputBuffer<'a>,
    /// Floats from one row to the next, or 0 until it is known that rows lie end to end.
    stride: usize,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Matrices(&'a MatrixLayout),
    Transforms,
    Morphs,
}

impl<'a> Outputs<'a> {
    /// Nothing yet.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the matrices of a layout.
    #[must_use]
    #[inline]
    pub fn matrices(self, layout: &'a MatrixLayout, buffer: &'a mut [f32]) -> Self {
        self.with(Content::Matrices(layout), buffer)
    }

    /// Adds each joint's transform in its parent's frame, by id, as [`TRANSFORM_FLOATS`] floats.
    #[must_use]
    pub fn transforms(self, buffer: &'a mut [f32]) -> Self {
        self.with(Content::Transforms, buffer)
    }

    /// Adds each morph target's weight, by id.
    #[must_use]
    pub fn morphs(self, buffer: &'a mut [f32]) -> Self {
        self.with(Content::Morphs, buffer)
    }

    /// Sets the floats from one row to the next, for the buffer that was added last. By default,
    /// and with 0, rows lie end to end.
    #[must_use]
    #[inline]
    pub fn stride(mut self, floats: usize) -> Self {
        self.all.last_mut().into_iter().for_each(|output| output.stride = floats);
        self
    }

    /// Gives the output that was added last a buffer that may be interleaved with others.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn in_buffer(mut self, buffer: OutputBuffer<'a>) -> Self {
        if let Some(output) = self.all.last_mut() {
            output.buffer = buffer;
        }
        self
    }

    /// The same buffers for a shorter time, as for [`crate::Crowd::animate`] before
    /// [`crate::Crowd::finish`].
    pub fn reborrow(&mut self) -> Outputs<'_> {
        let all = self
            .all
            .iter_mut()
            .map(|output| Output { buffer: output.buffer.reborrow(), ..*output });
        Outputs { all: all.collect(), has_too_many: self.has_too_many, is_before_physics: false }
    }

    pub(crate) fn before_physics(self) -> Self {
        Self { is_before_physics: true, ..self }
    }

    #[inline]
    fn with(mut self, content: Content<'a>, buffer: &'a mut [f32]) -> Self {
        let output = Output { content, buffer: buffer.into(), stride: 0 };
        self.has_too_many |= self.all.try_push(output).is_err();
        self
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Settles the strides. An error unless each buffer holds this many rows, apart from the others.
    pub(crate) fn check(&mut self, skeleton: &Skeleton, rows: usize) -> Result<()> {
        ensure!(
            !self.has_too_many,
            LimitExceeded,
            "an update has more than the limit of {MAX_OUTPUTS} outputs"
        );
        let mut taken = ArrayVec::<Footprint, MAX_OUTPUTS>::new();
        for (index, Output { content, buffer, stride }) in self.all.iter_mut().enumerate() {
            let floats = match content {
                Content::Matrices(layout) => {
                    skeleton.check_same(
                        layout.skeleton(),
                        format_args!("the layout of output {index}"),
                    )?;
                    layout.floats()
                }
                Content::Transforms => TRANSFORM_FLOATS * skeleton.joint_count(),
                Content::Morphs => skeleton.morphs().len(),
            };
            *stride = if *stride == 0 { floats } else { *stride };
            ensure!(
                *stride >= floats,
                InvalidArgument,
                "output {index}: a stride of {stride} floats is less than a row of {floats}"
            );
            let (needed, given) = (
                rows.checked_sub(1)
                    .map_or(0, |last| last.saturating_mul(*stride).saturating_add(floats)),
                buffer.floats(),
            );
            ensure!(
                given >= needed,
                BufferTooSmall,
                "output {index}: {rows} rows need {needed} floats, and the buffer has {given}"
            );
            let own = buffer.footprint(rows, floats, *stride);
            if let Some(other) = taken.iter().position(|other| !own.avoids(other)) {
                return Err(error!(InvalidArgument, "outputs {other} and {index} overlap"));
            }
            taken.push(own);
        }
        Ok(())
    }

    /// Splits off the first rows of each buffer.
    #[inline]
    pub(crate) fn take_rows(&mut self, rows: usize) -> Self {
        let take = |output: &mut Output<'a>| {
            let buffer = output.buffer.take_front(rows.saturating_mul(output.stride));
            Output { buffer, ..*output }
        };
        Self { all: self.all.iter_mut().map(take).collect(), ..*self }
    }

    /// Writes one to eight poses, each to its row.
    #[inline]
    pub(crate) fn write(
        &mut self,
        simd: Simd,
        hierarchy: &mut Hierarchy,
        poses: &[BonePose],
        rows: &[usize],
    ) {
        for Output { content, buffer, stride } in &mut self.all {
            let starts = poses.iter().zip(rows.iter().map(|row| row * *stride));
            match *content {
                Content::Matrices(layout) => hierarchy.write(
                    simd,
                    poses,
                    rows,
                    &mut MatrixRows { layout, buffer: buffer.reborrow(), stride: *stride },
                ),
                Content::Transforms => starts.for_each(|(pose, start)| {
                    let floats = TRANSFORM_FLOATS * pose.skeleton().joint_count();
                    write_transforms(pose, buffer.row(start, floats))
                }),
                Content::Morphs => starts.for_each(|(pose, start)| {
                    buffer.row(start, pose.morphs().len()).copy_from_slice(pose.morphs())
                }),
            }
        }
    }
}

fn write_transforms(pose: &BonePose, row: &mut [f32]) {
    for (joint, floats) in
        pose.skeleton().joint_ids().zip(row.as_chunks_mut::<TRANSFORM_FLOATS>().0)
    {
        pose.translation(joint).write_to_slice(&mut floats[..3]);
        pose.rotation(joint).write_to_slice(&mut floats[3..7]);
        pose.scale(joint).write_to_slice(&mut floats[7..]);
    }
}
