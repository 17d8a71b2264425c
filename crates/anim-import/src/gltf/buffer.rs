//! Buffers and their views. Each is read on first use, so one that nothing needs may be absent.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anim_core::{Result, ensure, error};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::document::{Compression, Document, item};
use crate::File;
use crate::budget::Budget;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) struct Buffers<'a> {
    file: &'a File<'a>,
    document: &'a Document,
    binary: Option<&'a [u8]>,
    /// By buffer: its place in `contents`, or why it cannot be read.
    places: Vec<Option<Result<usize>>>,
    contents: Vec<Cow<'a, [u8]>>,
    /// Buffers that name one file share its content.
    places_by_path: BTreeMap<String, usize>,
    /// By view, for those that are compressed.
    expanded: BTreeMap<usize, Vec<u8>>,
    pub budget: Budget,
}

impl<'a> Buffers<'a> {
    pub fn new(file: &'a File, document: &'a Document, binary: Option<&'a [u8]>) -> Self {
        Self {
            file,
            document,
            binary,
            places: vec![None; document.buffers.len()],
            contents: Vec::new(),
            places_by_path: BTreeMap::new(),
            expanded: BTreeMap::new(),
            budget: Budget::new(file.bytes().len()),
        }
    }

    /// A view's bytes, and its stride if it has one.
    pub fn view(&mut self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.document.buffer_views, index, "bufferViews")?;
        let bytes = match &view.extensions.meshopt {
            None => self.range(view.buffer, view.byte_offset, view.byte_length),
            Some(compression) => self.expand(index, compression),
        };
        let stride = view.byte_stride.filter(|&stride| stride > 0);
        Ok((bytes.map_err(|e| e.at(format!("bufferViews[{index}]")))?, stride))
    }

    fn expand(&mut self, view: usize, compression: &Compression) -> Result<&[u8]> {
        if !self.expanded.contains_key(&view) {
            let &Compression { buffer, byte_offset, byte_length, count, byte_stride, .. } =
                compression;
            self.range(buffer, byte_offset, byte_length)?;
            self.budget.spend(count.saturating_mul(byte_stride) / 4)?;
            let bytes = decode(self.range(buffer, byte_offset, byte_length)?, compression)?;
            self.expanded.insert(view, bytes);
        }
        Ok(&self.expanded[&view])
    }

    fn range(&mut self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let uri = item(&self.document.buffers, buffer, "buffers")?.uri.as_deref();
        let place = self.places[buffer].take().unwrap_or_else(|| self.load(buffer, uri));
        self.places[buffer] = Some(place.clone());
        let bytes = &self.contents[place.map_err(|e| e.at(format!("buffers[{buffer}]")))?];
        bytes.get(offset..offset.saturating_add(length)).ok_or_else(|| {
            let size = bytes.len();
            error!(BadData, "{length} bytes at {offset} run past the {size} of buffers[{buffer}]")
        })
    }

    fn load(&mut self, buffer: usize, uri: Option<&str>) -> Result<usize> {
        let content = match (uri, self.binary) {
            (None, Some(binary)) if buffer == 0 => binary.into(),
            (None, _) => return Err(error!(BadData, "it has no uri, and is no GLB chunk")),
            (Some(uri), _) if is_data_uri(uri) => decode_data_uri(uri)?.into(),
            (Some(uri), _) => {
                let path = relative_path(uri)?;
                if let Some(&place) = self.places_by_path.get(&path) {
                    return Ok(place);
                }
                let content = self.file.neighbour(&path)?;
                self.budget.back(content.len())?;
                self.places_by_path.insert(path, self.contents.len());
                content
            }
        };
        self.contents.push(content);
        Ok(self.contents.len() - 1)
    }
}

#[cfg(feature = "meshopt")]
use super::meshopt::decode;

#[cfg(not(feature = "meshopt"))]
fn decode(_: &[u8], _: &Compression) -> Result<Vec<u8>> {
    Err(error!(BadData, "it is compressed, and this build lacks the `meshopt` feature"))
}

pub(super) fn is_data_uri(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

pub(super) fn decode_data_uri(uri: &str) -> Result<Vec<u8>> {
    let (kind, data) =
        uri.split_once(',').ok_or_else(|| error!(BadData, "its data URI is empty"))?;
    let data: Cow<[u8]> = percent_encoding::percent_decode_str(data).into();
    if !kind.ends_with(";base64") {
        return Ok(data.into_owned());
    }
    BASE64.decode(data).map_err(|e| error!(BadData, "its data URI is not base64: {e}"))
}

pub(super) fn relative_path(uri: &str) -> Result<String> {
    let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    // A colon in the first part is a scheme or a drive.
    let first = path.split('/').next().unwrap_or_default();
    ensure!(
        !first.is_empty() && !first.contains(':'),
        BadData,
        "its uri {uri:?} is neither a relative path nor a data URI"
    );
    Ok(path)
}
