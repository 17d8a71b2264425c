//! The header, the checksum and the tagged sections of a baked file.

use xxhash_rust::xxh3::xxh3_64;

use super::bits::Writer;
use crate::{Result, ensure, error};

/// As in PNG, a transfer that drops the eighth bit or changes line ends breaks it.
pub(super) const MAGIC: [u8; 8] = *b"\x89ANIM\r\n\x1a";
const VERSION: u32 = 2;
const VERSION_AT: usize = 8;
const CHECKSUM_AT: usize = 12;
/// The checksum covers everything from here on.
const LENGTH_AT: usize = 20;
const HEADER_BYTES: usize = 28;

/// A reader skips a tag that it does not know only if its first letter is in lower case.
pub(super) type Tag = [u8; 4];

pub(super) struct Sections(Vec<u8>);

impl Sections {
    pub fn new() -> Self {
        Self(vec![0; HEADER_BYTES])
    }

    /// Appends a section, and returns its size in the file.
    pub fn add(&mut self, tag: Tag, write: impl FnOnce(&mut Writer)) -> usize {
        let (start, mut out) = (self.0.len(), Writer::default());
        write(&mut out);
        let content = out.finish();
        self.0.extend(tag);
        self.0.extend((content.len() as u64).to_le_bytes());
        self.0.extend(content);
        self.0.len() - start
    }

    pub fn finish(mut self) -> Vec<u8> {
        seal(&mut self.0);
        self.0
    }
}

/// Writes the header that fits the sections after it. Tests and fuzzers use it to get changed
/// bytes past the checksum. Bytes too short for a header stay as they are.
pub fn seal(bytes: &mut [u8]) {
    if bytes.len() >= HEADER_BYTES {
        let length = bytes.len() as u64;
        bytes[..VERSION_AT].copy_from_slice(&MAGIC);
        bytes[VERSION_AT..CHECKSUM_AT].copy_from_slice(&VERSION.to_le_bytes());
        bytes[LENGTH_AT..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
        let checksum = xxh3_64(&bytes[LENGTH_AT..]);
        bytes[CHECKSUM_AT..LENGTH_AT].copy_from_slice(&checksum.to_le_bytes());
    }
}

/// Checks the header and splits what follows it.
pub(super) fn open(bytes: &[u8]) -> Result<Vec<(Tag, &[u8])>> {
    let size = bytes.len();
    ensure!(bytes.starts_with(&MAGIC), BadData, "it is not a baked .anim file");
    ensure!(size >= HEADER_BYTES, BadData, "it is cut short, at {size} bytes");
    let version = number(&bytes[VERSION_AT..CHECKSUM_AT]);
    ensure!(
        (1..=u64::from(VERSION)).contains(&version),
        BadData,
        "it has version {version} of the baked format; this library reads 1 to {VERSION}"
    );
    let length = number(&bytes[LENGTH_AT..HEADER_BYTES]);
    ensure!(size as u64 >= length, BadData, "it is cut short: it has {size} of {length} bytes");
    ensure!(size as u64 == length, BadData, "it has {size} bytes, but its header says {length}");
    ensure!(
        xxh3_64(&bytes[LENGTH_AT..]) == number(&bytes[CHECKSUM_AT..LENGTH_AT]),
        BadData,
        "it is damaged: its checksum does not match"
    );
    let (mut rest, mut sections) = (&bytes[HEADER_BYTES..], Vec::new());
    while !rest.is_empty() {
        let at = size - rest.len();
        let mut split = || {
            let tag = rest.split_off(..4)?.try_into().ok()?;
            let length = usize::try_from(number(rest.split_off(..8)?)).ok()?;
            Some((tag, rest.split_off(..length)?))
        };
        sections
            .push(split().ok_or_else(|| error!(BadData, "the section at byte {at} is cut short"))?);
    }
    Ok(sections)
}

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
