//! Buffer views under `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use anim_core::{Result, ensure, error};

use super::document::Compression;

/// The decoder takes its stride from a type.
#[derive(Clone)]
struct Element<const BYTES: usize>([u8; BYTES]);

impl<const BYTES: usize> Default for Element<BYTES> {
    fn default() -> Self {
        Self([0; BYTES])
    }
}

/// The caller has bounded the count.
pub(super) fn decode(encoded: &[u8], compression: &Compression) -> Result<Vec<u8>> {
    let (count, stride) = (compression.count, compression.byte_stride);
    let narrowed = |indices: Vec<u32>| {
        indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect()
    };
    let decoded = match (compression.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => decode_attributes(encoded, count, stride),
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => {
            meshopt::decode_index_buffer(encoded, count).ok().map(narrowed)
        }
        ("INDICES", 2 | 4) => meshopt::decode_index_sequence(encoded, count).ok().map(narrowed),
        (mode, _) => {
            let what = format!("{count} elements of {stride} bytes");
            return Err(error!(BadData, "meshopt mode {mode:?} cannot hold {what}"));
        }
    };
    let mut bytes = decoded.ok_or_else(|| error!(BadData, "its meshopt stream is broken"))?;

    // The library's SIMD filters round differently from one processor to the next.
    match compression.filter.as_deref().unwrap_or("NONE") {
        "NONE" => {}
        "EXPONENTIAL" => bytes.as_chunks_mut().0.iter_mut().for_each(unpack_exponential),
        "QUATERNION" => {
            ensure!(stride == 8, BadData, "meshopt quaternions take 8 bytes, not {stride}");
            bytes.as_chunks_mut().0.iter_mut().for_each(unpack_quaternion);
        }
        "OCTAHEDRAL" if stride == 4 || stride == 8 => {
            bytes.chunks_mut(stride).for_each(unpack_octahedral);
        }
        other => return Err(error!(BadData, "meshopt filter {other:?} does not fit this data")),
    }
    Ok(bytes)
}

fn decode_attributes(encoded: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    fn with_stride<const BYTES: usize>(encoded: &[u8], count: usize) -> Option<Vec<u8>> {
        let elements = meshopt::decode_vertex_buffer::<Element<BYTES>>(encoded, count).ok()?;
        let mut bytes = Vec::with_capacity(count * BYTES);
        elements.iter().for_each(|element| bytes.extend_from_slice(&element.0));
        Some(bytes)
    }
    macro_rules! by_words {
        ($($words:literal)+) => { [$(with_stride::<{ 4 * $words }>),+] };
    }
    let decoders = by_words!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33
        34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    );
    decoders[stride / 4 - 1](encoded, count)
}

/// From a signed 24-bit mantissa under a signed 8-bit exponent to a float.
fn unpack_exponential(bytes: &mut [u8; 4]) {
    let word = i32::from_le_bytes(*bytes);
    *bytes = libm::ldexpf((word << 8 >> 8) as f32, word >> 24).to_le_bytes();
}

/// From a point on an unfolded octahedron, and the number that stands for 1, to a unit vector. The
/// four components have 8 or 16 bits, and the last stays.
fn unpack_octahedral(bytes: &mut [u8]) {
    let width = bytes.len() / 4;
    let [x, y, one] = [0, 1, 2].map(|index| match bytes[index * width..][..width] {
        [low, high] => f32::from(i16::from_le_bytes([low, high])),
        _ => f32::from(bytes[index].cast_signed()),
    });
    let z = one - x.abs() - y.abs();
    let [x, y] = [x, y].map(|side| side - z.min(0.0).copysign(side));
    let unit = glam::Vec3::new(x, y, z).normalize_or_zero() * ((1 << (8 * width - 1)) - 1) as f32;
    for (component, value) in bytes.chunks_mut(width).zip(unit.to_array()) {
        component.copy_from_slice(&(value.round() as i16).to_le_bytes()[..width]);
    }
}

/// From the three smallest components to all four. The fourth word holds their scale and, in its
/// two low bits, the place of the largest.
fn unpack_quaternion(bytes: &mut [u8; 8]) {
    let (words, _) = bytes.as_chunks_mut::<2>();
    let last = i16::from_le_bytes(words[3]);
    let unit = std::f32::consts::FRAC_1_SQRT_2 / f32::from(last | 3);
    let [a, b, c] = [0, 1, 2].map(|word| f32::from(i16::from_le_bytes(words[word])) * unit);
    let largest = (1.0 - a * a - b * b - c * c).max(0.0).sqrt();
    for (step, value) in [largest, a, b, c].into_iter().enumerate() {
        let packed = (value * f32::from(i16::MAX)).round() as i16;
        words[((last & 3) as usize + step) % 4] = packed.to_le_bytes();
    }
}
