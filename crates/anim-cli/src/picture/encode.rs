//! Finished pictures, and their GIF and PNG files.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use anim_core::{Error, Result, error};
use color_quant::NeuQuant;
use glam::{UVec2, Vec3};

use crate::output::{self, Kind};

/// The palette entry of a GIF that lets the frame before show through.
const UNCHANGED: u8 = 255;

/// 8-bit RGB, row by row from the top.
pub struct Image {
    size: UVec2,
    pixels: Vec<[u8; 3]>,
}

impl Image {
    /// `color` gives each pixel in linear RGB.
    pub fn from_fn(size: UVec2, color: impl Fn(UVec2) -> Vec3) -> Self {
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        // A gamma of 2 is near enough to sRGB.
        let encode = |at| color(at).to_array().map(|linear| (linear.sqrt() * 255.0) as u8);
        Self { size, pixels: places.map(encode).collect() }
    }

    /// Equally large pictures in rows, with a line between them.
    pub fn sheet(cells: &[Self], columns: u32) -> Self {
        let cell = cells.first().map_or(UVec2::ONE, |first| first.size) + 1;
        let size = cell * UVec2::new(columns, (cells.len() as u32).div_ceil(columns).max(1)) - 1;
        let mut sheet = Self { size, pixels: vec![[255; 3]; size.element_product() as usize] };
        for (index, image) in (0..).zip(cells) {
            let corner = cell * UVec2::new(index % columns, index / columns);
            for (y, row) in (corner.y..).zip(image.pixels.chunks(image.size.x as usize)) {
                sheet.pixels[(y * size.x + corner.x) as usize..][..row.len()].copy_from_slice(row);
            }
        }
        sheet
    }

    /// Writes ASCII text in the top left corner, as far as it fits.
    pub fn label(&mut self, text: &str) {
        let glyphs = text.chars().filter_map(|c| font8x8::legacy::BASIC_LEGACY.get(c as usize));
        for (left, glyph) in (4..self.size.x.saturating_sub(8)).step_by(8).zip(glyphs) {
            for (y, row) in (4..self.size.y).zip(glyph) {
                for x in (0..8).filter(|x| row >> x & 1 == 1) {
                    self.pixels[(y * self.size.x + left + x) as usize] = [40, 44, 52];
                }
            }
        }
    }
}

pub fn write_png(path: &Path, image: &Image) -> Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.size.x, image.size.y);
    encoder.set_color(png::ColorType::Rgb);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(image.pixels.as_flattened())?;
        writer.finish()
    });
    written.map_err(cannot_encode)?;
    output::write(path, Kind::Png, &bytes)
}

/// A looping GIF, put together in memory. One palette serves all frames, so that none flickers.
pub struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    palette: NeuQuant,
    /// The palette's nearest entry for each 6-6-6-bit colour that has come up.
    nearest: Vec<Option<u8>>,
    /// The entry that each pixel shows.
    shown: Vec<u8>,
}

impl Gif {
    /// A file with the size and the colours of the examples, of which there is at least one.
    pub fn new(examples: &[Image]) -> Result<Self> {
        // A colour counts by the root of its area, or the sky would take most of the palette.
        let mut areas = vec![0_u32; 1 << 18];
        let counts = |pixel: &&[u8; 3]| {
            let area = &mut areas[key(pixel)];
            *area += 1;
            area.isqrt().pow(2) == *area
        };
        let pixels = examples.iter().flat_map(|example| &example.pixels);
        let colors: Vec<u8> = pixels.filter(counts).flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
        let colors = colors.repeat((200_000 / colors.len()).max(1));
        let palette = NeuQuant::new(1, UNCHANGED.into(), &colors);
        let (width, height) = (examples[0].size.x as u16, examples[0].size.y as u16);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette.color_map_rgb())
            .map_err(cannot_encode)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(cannot_encode)?;
        let shown = vec![UNCHANGED; examples[0].pixels.len()];
        Ok(Self { encoder, palette, nearest: vec![None; 1 << 18], shown })
    }

    /// Adds a frame that shows during these seconds.
    pub fn add(&mut self, image: &Image, shown: Range<f64>) -> Result<()> {
        // Delays are hundredths of a second. Rounding the ends keeps their sum right.
        let delay = ((shown.end * 100.0).round() - (shown.start * 100.0).round()) as u16;
        let index = |(pixel @ &[r, g, b], old): (&[u8; 3], &mut u8)| {
            let find = || self.palette.index_of(&[r, g, b, 255]) as u8;
            let new = *self.nearest[key(pixel)].get_or_insert_with(find);
            if std::mem::replace(old, new) == new { UNCHANGED } else { new }
        };
        let buffer = Cow::Owned(image.pixels.iter().zip(&mut self.shown).map(index).collect());
        let (width, height) = (image.size.x as u16, image.size.y as u16);
        let (transparent, dispose) = (Some(UNCHANGED), gif::DisposalMethod::Keep);
        let frame =
            gif::Frame { width, height, delay, buffer, transparent, dispose, ..Default::default() };
        self.encoder.write_frame(&frame).map_err(cannot_encode)
    }

    pub fn write(self, path: &Path) -> Result<()> {
        output::write(path, Kind::Gif, &self.encoder.into_inner().map_err(cannot_encode)?)
    }
}

fn key(pixel: &[u8; 3]) -> usize {
    pixel.iter().fold(0, |key, &channel| key << 6 | usize::from(channel >> 2))
}

fn cannot_encode(cause: impl std::fmt::Display) -> Error {
    error!(Io, "cannot encode the picture: {cause}")
}
