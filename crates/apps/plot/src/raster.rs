//! A rectangle of pixels.

use std::ops::Range;

use grundy::{Error, Result};

use crate::theme::{Rgb, blend};

pub(crate) struct Raster {
    pub width: usize,
    pub height: usize,
    /// Row by row, from the top.
    pub pixels: Vec<Rgb>,
}

impl Raster {
    pub fn new(width: usize, height: usize, colour: Rgb) -> Raster {
        Raster { width, height, pixels: vec![colour; width * height] }
    }

    /// `y` counts up from the bottom, here and below.
    fn pixel(&mut self, x: usize, y: usize) -> Option<&mut Rgb> {
        (x < self.width && y < self.height).then(|| &mut self.pixels[(self.height - 1 - y) * self.width + x])
    }

    pub fn fill(&mut self, across: Range<usize>, up: Range<usize>, colour: Rgb) {
        for y in up {
            for x in across.clone() {
                self.pixel(x, y).into_iter().for_each(|pixel| *pixel = colour);
            }
        }
    }

    /// A disc with a soft edge.
    pub fn dot(&mut self, centre_x: usize, centre_y: usize, radius: f64, colour: Rgb) {
        let reach = radius.ceil() as usize;
        for y in centre_y.saturating_sub(reach)..=centre_y + reach {
            for x in centre_x.saturating_sub(reach)..=centre_x + reach {
                let distance = (x.abs_diff(centre_x) as f64).hypot(y.abs_diff(centre_y) as f64);
                let cover = (radius + 0.5 - distance).clamp(0.0, 1.0);
                self.pixel(x, y).into_iter().for_each(|pixel| *pixel = blend(*pixel, colour, cover));
            }
        }
    }

    /// Copies in a smaller raster, with its top left corner here.
    pub fn paste(&mut self, other: &Raster, left: usize, top: usize) {
        for (row, pixels) in other.pixels.chunks(other.width).enumerate() {
            self.pixels[(top + row) * self.width + left..][..other.width].copy_from_slice(pixels);
        }
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()));
        written.map_err(|error| Error::input(format!("cannot encode the plot: {error}")))?;
        Ok(file)
    }
}

/// Spreads the numbers `0..count` evenly over the pixels `0..pixels`.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    per_number: f64,
    pixels: usize,
}

impl Scale {
    pub fn new(count: f64, pixels: usize) -> Scale {
        Scale { per_number: pixels as f64 / count, pixels }
    }

    /// How many pixels one number has; below 1, numbers share pixels.
    pub fn pitch(self) -> f64 {
        self.per_number
    }

    pub fn centre(self, number: u64) -> usize {
        (((number as f64 + 0.5) * self.per_number) as usize).min(self.pixels - 1)
    }

    /// Where a number's pixels begin, or the end of the scale.
    pub fn start(self, number: u64) -> usize {
        ((number as f64 * self.per_number).round() as usize).min(self.pixels)
    }
}
