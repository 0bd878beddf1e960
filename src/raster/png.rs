//! Grey PNGs in, and pictures out.

use std::io::{Cursor, Write};
use std::path::Path;

use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};

use super::{Raster, check_size};
use crate::error::{Error, Result, bail};
use crate::files;

/// Gives the raw codes: gamma is not applied, and alpha is ignored.
pub(super) fn decode(bytes: &[u8]) -> Result<Raster> {
    let damaged = |cause| Error::new(format!("the PNG is cut short or damaged: {cause}"));
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = reader.info().size().into();
    check_size(size)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;

    let code_bytes = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    let pixels = pixels[..frame.buffer_size()].chunks_exact(code_bytes * frame.color_type.samples());
    let is_grey = |pixel: &[u8]| pixel.chunks(code_bytes).take(3).all(|code| code == &pixel[..code_bytes]);
    if matches!(frame.color_type, ColorType::Rgb | ColorType::Rgba) && !pixels.clone().all(is_grey) {
        bail!(
            "this PNG is in colour, and only grey ones are read; save a mask as grey, and convert Terrarium or Terrain-RGB tiles to GeoTIFF"
        );
    }
    let code = |pixel: &[u8]| pixel[..code_bytes].iter().fold(0.0, |code, byte| code * 256.0 + f32::from(*byte));
    let has_alpha = matches!(frame.color_type, ColorType::GrayscaleAlpha | ColorType::Rgba);
    let is_clear = has_alpha && pixels.clone().any(|pixel| pixel[pixel.len() - code_bytes] != 255);
    let notes =
        Vec::from_iter(is_clear.then(|| "its transparency is ignored; for a mask, flatten it onto black".into()));
    Ok(Raster { full_scale: Some(code(&[255; 2])), notes, ..Raster::new(size, pixels.map(code).collect()) })
}

/// Writes RGBA pixels as an opaque sRGB picture.
pub(crate) fn write_picture(path: &Path, size: [u32; 2], pixels: &[[u8; 4]]) -> Result<()> {
    files::write_atomically(path, |out| {
        let mut writer = encoder(out, size).write_header()?;
        writer.write_image_data(&opaque(pixels))?;
        Ok(writer.finish()?)
    })
}

/// Writes an animated PNG that loops, holding one picture at a time.
pub(crate) fn write_animation(
    path: &Path,
    size: [u32; 2],
    per_second: u16,
    pictures: impl ExactSizeIterator<Item = Result<Vec<[u8; 4]>>>,
) -> Result<()> {
    let mut failure = None;
    let written = files::write_atomically(path, |out| {
        let mut encoder = encoder(out, size);
        encoder.set_animated(pictures.len() as u32, 0)?;
        encoder.set_frame_delay(1, per_second)?;
        let mut writer = encoder.write_header()?;
        for pixels in pictures {
            writer.write_image_data(&opaque(&pixels.inspect_err(|error| failure = Some(error.clone()))?))?;
        }
        Ok(writer.finish()?)
    });
    failure.map_or(written, Err)
}

fn encoder<W: Write>(out: W, [width, height]: [u32; 2]) -> Encoder<'static, W> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder
}

fn opaque(pixels: &[[u8; 4]]) -> Vec<u8> {
    pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect()
}
