//! Typed arrays: strided, normalised or sparse.

use anim_core::{Result, ensure, error};

use super::buffer::Buffers;
use super::document::{Accessor, Document, Shape, item};
use crate::File;

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn new(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(error!(BadData, "componentType {code} is not known")),
        })
    }

    fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// Every component fits an `f64` exactly.
    #[inline]
    fn read(self, b: &[u8], normalized: bool) -> f64 {
        let (value, one): (f64, f64) = match self {
            Self::F32 => return f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Self::I8 => (b[0].cast_signed().into(), i8::MAX.into()),
            Self::U8 => (b[0].into(), u8::MAX.into()),
            Self::I16 => (i16::from_le_bytes([b[0], b[1]]).into(), i16::MAX.into()),
            Self::U16 => (u16::from_le_bytes([b[0], b[1]]).into(), u16::MAX.into()),
            Self::U32 => (u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), u32::MAX.into()),
        };
        if normalized { (value / one).max(-1.0) } else { value }
    }
}

/// Where a run of elements lies.
struct Run {
    view: usize,
    offset: usize,
    count: usize,
    component: Component,
    normalized: bool,
}

pub(super) struct Accessors<'a> {
    list: &'a [Accessor],
    pub buffers: Buffers<'a>,
}

impl<'a> Accessors<'a> {
    pub fn new(file: &'a File, document: &'a Document, binary: Option<&'a [u8]>) -> Self {
        Self { list: &document.accessors, buffers: Buffers::new(file, document, binary) }
    }

    pub fn floats<const N: usize>(&mut self, index: usize) -> Result<Vec<[f32; N]>> {
        self.read(index, |value| value as f32)
    }

    pub fn integers<const N: usize>(&mut self, index: usize) -> Result<Vec<[u32; N]>> {
        self.read(index, |value| value as u32)
    }

    /// Whether the values are somewhere other than an extension.
    pub fn has_data(&self, index: usize) -> bool {
        self.list.get(index).is_some_and(|a| a.buffer_view.is_some() || a.sparse.is_some())
    }

    fn read<T: Copy, const N: usize>(
        &mut self,
        index: usize,
        cast: impl Fn(f64) -> T + Copy,
    ) -> Result<Vec<[T; N]>> {
        let accessor = item(self.list, index, "accessors")?;
        self.decode(accessor, cast).map_err(|e| e.at(format!("accessors[{index}]")))
    }

    fn decode<T: Copy, const N: usize>(
        &mut self,
        accessor: &Accessor,
        cast: impl Fn(f64) -> T + Copy,
    ) -> Result<Vec<[T; N]>> {
        let width = match accessor.shape {
            Shape::Scalar => 1,
            Shape::Vec2 => 2,
            Shape::Vec3 => 3,
            Shape::Vec4 | Shape::Mat2 => 4,
            Shape::Mat3 => 9,
            Shape::Mat4 => 16,
        };
        ensure!(width == N, BadData, "its elements have {width} components where {N} are needed");
        let &Accessor { byte_offset: offset, count, normalized, .. } = accessor;
        let component = Component::new(accessor.component_type)?;
        let run = |view, offset, count| Run { view, offset, count, component, normalized };
        let mut elements = match accessor.buffer_view {
            Some(view) => self.elements(run(view, offset, count), cast)?,
            None => {
                self.buffers.budget.spend(count.saturating_mul(N))?;
                vec![[cast(0.0); N]; count]
            }
        };
        if let Some(sparse) = &accessor.sparse {
            let (indices, values) = (&sparse.indices, &sparse.values);
            let places = Run {
                component: Component::new(indices.component_type)?,
                normalized: false,
                ..run(indices.buffer_view, indices.byte_offset, sparse.count)
            };
            let places = self.elements(places, |place| place as usize)?;
            let values = run(values.buffer_view, values.byte_offset, sparse.count);
            for ([place], value) in places.into_iter().zip(self.elements(values, cast)?) {
                ensure!(place < count, BadData, "sparse index {place} is past its count, {count}");
                elements[place] = value;
            }
        }
        Ok(elements)
    }

    fn elements<T, const N: usize>(
        &mut self,
        Run { view, offset, count, component, normalized }: Run,
        cast: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let (bytes, stride) = self.buffers.view(view)?;
        let (size, length) = (component.bytes(), bytes.len());
        let stride = stride.unwrap_or(N * size);
        ensure!(stride >= N * size, BadData, "its elements are wider than their stride, {stride}");
        let span =
            count.checked_sub(1).map_or(0, |n| n.saturating_mul(stride).saturating_add(N * size));
        ensure!(
            offset.saturating_add(span) <= length,
            BadData,
            "{count} elements at byte {offset} run past the {length} bytes of bufferViews[{view}]"
        );
        self.buffers.budget.spend(count * N)?;
        let elements = self.buffers.view(view)?.0[offset..offset + span].chunks(stride);
        let read = |element: &[u8]| {
            std::array::from_fn(|c| cast(component.read(&element[c * size..], normalized)))
        };
        Ok(elements.map(read).collect())
    }
}
