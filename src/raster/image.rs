//! Colour images from PNG, JPEG and TIFF files, for textures and drapes.

use std::io::Cursor;
use std::sync::LazyLock;

use glam::{DVec2, UVec2, Vec4};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Georeference, cells, geotiff};
use crate::error::{Error, Result, bail};
use crate::files::MIB;

pub(crate) const MAX_IMAGE_BYTES: u64 = 1024 * MIB;
const MAX_IMAGE_SIDE: u32 = 16_384;

/// Eight bits each of red, green, blue and alpha, row by row from the top.
#[derive(Clone)]
pub(crate) struct Image {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 4]>,
}

/// What an image's red, green and blue codes stand for. Alpha is always linear.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Transfer {
    Srgb,
    Linear,
}

impl Transfer {
    /// A pixel's linear values, from 0 to 1.
    pub fn decode(self, pixel: [u8; 4]) -> Vec4 {
        static LIGHT: LazyLock<[f32; 256]> = LazyLock::new(|| {
            std::array::from_fn(|code| match code as f32 / 255.0 {
                dark @ ..0.04045 => dark / 12.92,
                bright => ((bright + 0.055) / 1.055).powf(2.4),
            })
        });
        let [red, green, blue, alpha] = pixel.map(usize::from);
        match self {
            Self::Srgb => Vec4::new(LIGHT[red], LIGHT[green], LIGHT[blue], alpha as f32 / 255.0),
            Self::Linear => Vec4::from(pixel.map(f32::from)) / 255.0,
        }
    }

    pub fn encode(self, values: Vec4) -> [u8; 4] {
        const STEPS: usize = 16_384;
        static CODES: LazyLock<Vec<u8>> = LazyLock::new(|| {
            let encoded =
                |light: f32| if light < 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
            (0..=STEPS).map(|step| (255.0 * encoded(step as f32 / STEPS as f32)).round() as u8).collect()
        });
        let linear = values.to_array().map(|value| (255.0 * value + 0.5) as u8);
        let code = |light: f32| CODES[((light * STEPS as f32 + 0.5) as usize).min(STEPS)];
        match self {
            Self::Srgb => [code(values.x), code(values.y), code(values.z), linear[3]],
            Self::Linear => linear,
        }
    }
}

impl Image {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Self::decode_with_position(bytes).map(|(image, _)| image)
    }

    /// Decodes an image, and the position that it has if it is a GeoTIFF.
    pub fn decode_with_position(bytes: &[u8]) -> Result<(Self, Option<Georeference>)> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Ok((decode_png(bytes)?, None)),
            [0xff, 0xd8, ..] => Ok((decode_jpeg(bytes)?, None)),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => geotiff::decode_image(bytes),
            [] => bail!("the file is empty"),
            _ => bail!("it is not a PNG, a JPEG or a TIFF; save it as one of those"),
        }
    }

    pub fn filled(size: [u32; 2], pixel: [u8; 4]) -> Self {
        Self { size, pixels: vec![pixel; super::cell_count(size)] }
    }

    /// Makes an image from grey, grey and alpha, RGB or RGBA samples, by the `count` in each pixel.
    fn from_samples(size: [u32; 2], samples: &[u8], count: usize) -> Self {
        let pixel = |samples: &[u8]| match *samples {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [red, green, blue] => [red, green, blue, 255],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [samples[0], samples[0], samples[0], 255],
        };
        Self { size, pixels: samples.chunks_exact(count).map(pixel).collect() }
    }

    fn at(&self, pixel: UVec2) -> [u8; 4] {
        self.pixels[pixel.y as usize * self.size[0] as usize + pixel.x as usize]
    }

    /// The linear values at a point, in pixels from the top left corner, by bilinear interpolation. The border repeats.
    pub fn sample(&self, point: DVec2, transfer: Transfer) -> Vec4 {
        let last = UVec2::from(self.size) - 1;
        let point = (point - 0.5).clamp(DVec2::ZERO, last.as_dvec2());
        let (low, within) = (point.as_uvec2(), point.fract().as_vec2());
        let high = (low + 1).min(last);
        let value = |x, y| transfer.decode(self.at(UVec2::new(x, y)));
        let [upper, lower] = [low.y, high.y].map(|row| value(low.x, row).lerp(value(high.x, row), within.x));
        upper.lerp(lower, within.y)
    }

    /// The image at another size. It is box-filtered if a side shrinks by half or more, and otherwise interpolated.
    pub fn resized(&self, size: [u32; 2], transfer: Transfer) -> Self {
        if size == self.size {
            return self.clone();
        }
        let ratio = UVec2::from(self.size).as_dvec2() / UVec2::from(size).as_dvec2();
        let value = |pixel: DVec2| {
            if ratio.max_element() < 2.0 {
                return self.sample((pixel + 0.5) * ratio, transfer);
            }
            let first = (pixel * ratio).as_uvec2();
            let span = ((pixel + 1.0) * ratio).as_uvec2().min(self.size.into()).max(first + 1) - first;
            let covered = cells(span.into()).map(|offset| transfer.decode(self.at(first + UVec2::from(offset))));
            covered.sum::<Vec4>() / span.element_product() as f32
        };
        Self { size, pixels: cells(size).map(|pixel| transfer.encode(value(UVec2::from(pixel).as_dvec2()))).collect() }
    }

    /// The image and each of its mip levels, down to one pixel.
    pub fn mip_chain(self, transfer: Transfer) -> Vec<Self> {
        let halved = |larger: &Self| {
            (larger.size != [1; 2]).then(|| larger.resized(larger.size.map(|side| (side / 2).max(1)), transfer))
        };
        std::iter::successors(Some(self), halved).collect()
    }
}

pub(super) fn check_size([width, height]: [u32; 2]) -> Result<()> {
    if width.min(height) == 0 || width.max(height) > MAX_IMAGE_SIDE {
        bail!("it has {width} × {height} pixels, and the limit is {MAX_IMAGE_SIDE} on a side");
    }
    Ok(())
}

fn decode_png(bytes: &[u8]) -> Result<Image> {
    let damaged = |_| Error::new("the PNG is cut short or damaged");
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    check_size(decoder.read_header_info().map_err(damaged)?.size().into())?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    Ok(Image::from_samples([frame.width, frame.height], &samples[..frame.buffer_size()], frame.color_type.samples()))
}

fn decode_jpeg(bytes: &[u8]) -> Result<Image> {
    let damaged = |_| Error::new("the JPEG is cut short or damaged");
    // Unless it is strict, the decoder fills what a damaged file lacks with grey.
    let options = DecoderOptions::default().set_strict_mode(true).jpeg_set_out_colorspace(ColorSpace::RGB);
    let options = options.set_max_width(u16::MAX.into()).set_max_height(u16::MAX.into());
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let size = decoder.info().map_or([0; 2], |info| [info.width, info.height].map(u32::from));
    check_size(size)?;
    let samples = decoder.decode().map_err(damaged)?;
    Ok(Image::from_samples(size, &samples, (samples.len() / super::cell_count(size)).max(1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Codes;

    const FILES: [&[u8]; 3] = [
        include_bytes!("../../tests/fixtures/images/quarters.jpg"),
        include_bytes!("../../tests/fixtures/images/quarters-progressive.jpg"),
        include_bytes!("../../tests/fixtures/images/quarters-ycbcr.tif"),
    ];
    /// The colours of their four quarters, in reading order.
    const QUARTERS: [[u8; 3]; 4] = [[200, 50, 20], [40, 160, 60], [30, 60, 180], [220, 210, 190]];

    #[test]
    fn each_format_gives_its_colours_and_a_geotiff_its_position() {
        for bytes in FILES {
            let image = Image::decode(bytes).unwrap();
            assert_eq!(image.size, [64, 48]);
            for (quarter, expected) in cells([2, 2]).zip(QUARTERS) {
                let found = image.at((2 * UVec2::from(quarter) + 1) * UVec2::new(16, 12));
                assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) < 6), "{found:?} for {expected:?}");
            }
        }
        assert_eq!(Image::decode_with_position(FILES[2]).unwrap().1.unwrap().corner, [500_000.0, 5_000_480.0]);
        let grey = Codes::Grey16(&[0x8080, 0xffff]).png([2, 1]).unwrap();
        assert_eq!(Image::decode(&grey).unwrap().pixels, [[128, 128, 128, 255], [255; 4]]);
    }

    #[test]
    fn a_file_that_is_cut_short_or_too_large_is_refused() {
        let png = Codes::Rgb(&QUARTERS).png([2, 2]).unwrap();
        for (index, bytes) in FILES.into_iter().chain([&png[..png.len() - 16]]).enumerate() {
            // A few bytes at the end of a file may be padding or a marker.
            for length in 0..bytes.len() - 8 {
                assert!(Image::decode(&bytes[..length]).is_err(), "file {index}, cut to {length} of {}", bytes.len());
            }
        }
        let wide = Codes::Grey(&[0; 16_385]).png([16_385, 1]).unwrap();
        assert!(Image::decode(&wide).err().unwrap().to_string().contains("the limit is 16384"));
    }

    #[test]
    fn mip_levels_average_light_and_not_codes() {
        let stripes = Image { size: [2, 1], pixels: vec![[0, 0, 0, 255], [255; 4]] };
        assert_eq!(stripes.clone().mip_chain(Transfer::Srgb)[1].pixels, [[188, 188, 188, 255]]);
        assert_eq!(stripes.mip_chain(Transfer::Linear)[1].pixels, [[128, 128, 128, 255]]);
    }
}
