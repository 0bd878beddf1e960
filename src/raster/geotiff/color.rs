//! Reads a TIFF as a colour image, such as an orthophoto.

use tiff::ColorType;
use tiff::tags::Tag;

use super::bands::{ALPHA, Bands, SEPARATE_PLANES};
use super::{damaged, has_mask, locate, nodata, open, refusal};
use crate::error::{Result, bail};
use crate::raster::{Georeference, Hints, Image, Raster, image};

/// Returns the image, which is transparent where it has no data, and its position.
pub(in crate::raster) fn decode_image(bytes: &[u8]) -> Result<(Image, Option<Georeference>)> {
    let hints = Hints { path: "image.tif".into(), ..Hints::default() };
    let mut tiff = open(bytes, &hints)?;
    let size = tiff.dimensions().map_err(damaged)?.into();
    image::check_size(size)?;
    let mut tag = |tag| tiff.find_tag_unsigned_vec::<u16>(tag).ok().flatten().unwrap_or_default().first().copied();
    let [planar, extra, format] = [Tag::PlanarConfiguration, Tag::ExtraSamples, Tag::SampleFormat].map(&mut tag);
    let color_type = tiff.colortype();
    let (bits, colors, count) = match color_type {
        Ok(ColorType::Gray(bits)) => (bits, 1, 1),
        Ok(ColorType::Multiband { bit_depth, num_samples: 2 }) => (bit_depth, 1, 2),
        Ok(ColorType::RGB(bits) | ColorType::YCbCr(bits)) => (bits, 3, 3),
        Ok(ColorType::RGBA(bits)) => (bits, 3, 4),
        _ => bail!(
            "this TIFF is neither RGB nor grey; gdal_translate converts a palette with `-expand rgb`, and chooses bands with `-b 1 -b 2 -b 3 -colorinterp red,green,blue`"
        ),
    };
    let mut corner = Raster::new([1; 2], vec![0.0]);
    locate(&mut tiff, &mut corner)?;
    // A satellite's samples of 16 bits seldom fill their range, so what is white cannot be known.
    if format.unwrap_or(1) != 1 || !(bits == 8 || (bits == 16 && corner.place.is_none())) {
        bail!(
            "this TIFF holds measurements of {bits} bits, and not colours; `gdal_translate -ot Byte -scale` converts it"
        );
    }

    if has_mask(&mut tiff) {
        bail!(
            "this TIFF keeps its transparency in a mask band; `gdal_translate -b 1 -b 2 -b 3 -b mask -colorinterp_4 alpha` converts it"
        );
    }

    let bands = Bands { size, count, is_planar: planar == Some(SEPARATE_PLANES) };
    let has_alpha = count > colors && extra.is_some_and(|kind| ALPHA.contains(&kind));
    let mut image = Image::filled(size, [255; 4]);
    let mut place = None;
    for band in 0..colors + usize::from(has_alpha) {
        let mut raster = Raster::new(size, bands.read(&mut tiff, band, None).map_err(|cause| refusal(cause, &hints))?);
        locate(&mut tiff, &mut raster)?;
        let channels = if band == colors { 3..4 } else { band..band + 4 - colors };
        for (pixel, value) in image.pixels.iter_mut().zip(raster.values) {
            pixel[channels.clone()].fill((value as u32 >> (bits - 8)) as u8);
        }
        place = raster.place;
    }
    if matches!(color_type, Ok(ColorType::YCbCr(_))) {
        image.pixels.iter_mut().for_each(|pixel| *pixel = from_ycbcr(*pixel));
    }
    if let Some(marker) = nodata(&mut tiff)? {
        let is_missing = |pixel: &&mut [u8; 4]| pixel[..3].iter().all(|code| f64::from(*code) == marker);
        image.pixels.iter_mut().filter(is_missing).for_each(|pixel| pixel[3] = 0);
    }
    Ok((image, place))
}

/// Converts JPEG's full-range luma and chroma (ITU-T T.871) to RGB.
fn from_ycbcr([luma, blue, red, alpha]: [u8; 4]) -> [u8; 4] {
    let [blue, red] = [blue, red].map(|chroma| f32::from(chroma) - 128.0);
    let code = |offset: f32| (f32::from(luma) + offset).round() as u8;
    [code(1.402 * red), code(-0.344_136 * blue - 0.714_136 * red), code(1.772 * blue), alpha]
}
