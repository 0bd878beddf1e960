//! Reads a GeoTIFF: its values, its position, and the scale and unit that it declares.

mod bands;
mod color;
mod write;

use std::io::Cursor;

use tiff::decoder::{Decoder, Limits};
use tiff::tags::{CompressionMethod, Tag};
use tiff::{TiffError, TiffUnsupportedError};

pub(super) use color::decode_image;
pub(super) use write::encode;

use super::crs::CoordinateSystem;
use super::{Georeference, Hints, MAX_CELLS, Quantity, Raster, check_size, foreign};
use crate::error::{Error, Result, bail};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// No land is higher than this many metres, so a picture with greater values holds codes.
const HIGHEST_LAND: f32 = 9000.0;
/// A grid counts as north-up if its rotation moves no corner by more than this fraction of a cell.
const NEGLIGIBLE_ROTATION: f64 = 0.01;
/// The compression methods that are not read, by their codes.
const COMPRESSIONS: [(&[u16], &str); 6] = [
    (&[2, 3, 4], "CCITT fax"),
    (&[6], "old-style JPEG"),
    (&[34_887], "LERC"),
    (&[34_925], "LZMA"),
    (&[50_001], "WebP"),
    (&[50_002, 52_546], "JPEG XL"),
];

type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

/// Words a failure of the decoder, whose own messages hold debug output.
fn refusal(cause: TiffError, hints: &Hints) -> Error {
    let problem = match cause {
        TiffError::UnsupportedError(TiffUnsupportedError::UnsupportedCompressionMethod(method)) => {
            let code = CompressionMethod::to_u16(&method);
            let name = COMPRESSIONS.iter().find(|(codes, _)| codes.contains(&code));
            let name = name.map_or(format!("method {code}"), |(_, name)| (*name).to_owned());
            format!("this TIFF is compressed with {name}, which Landform does not read")
        }
        TiffError::UnsupportedError(_) => {
            return foreign::convert(
                "this TIFF stores its samples in a way that Landform does not read",
                "-ot Float32",
                &hints.path,
            );
        }
        other => return damaged(other),
    };
    foreign::convert(&problem, "", &hints.path)
}

fn damaged(_: TiffError) -> Error {
    Error::new("the TIFF is cut short or damaged")
}

fn open<'a>(bytes: &'a [u8], hints: &Hints) -> Result<Tiff<'a>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_CELLS as usize * 8;
    limits.intermediate_buffer_size = bytes.len().max(limits.intermediate_buffer_size);
    let mut tiff = Decoder::new(Cursor::new(bytes)).map_err(|cause| refusal(cause, hints))?.with_limits(limits);
    // The JPEG decoder would fill a chunk that is cut short with grey.
    if tiff.find_tag_unsigned(Tag::Compression).map_err(damaged)? == Some(CompressionMethod::ModernJPEG.to_u16()) {
        let tags = [[Tag::TileOffsets, Tag::StripOffsets], [Tag::TileByteCounts, Tag::StripByteCounts]];
        let [starts, lengths] =
            tags.map(|tags| tags.into_iter().find_map(|tag| tiff.get_tag_u64_vec(tag).ok()).unwrap_or_default());
        if starts.iter().zip(lengths).any(|(start, length)| start.saturating_add(length) > bytes.len() as u64) {
            return Err(damaged(TiffError::LimitsExceeded));
        }
    }
    Ok(tiff)
}

fn nodata(tiff: &mut Tiff) -> Result<Option<f64>> {
    match text(tiff, Tag::GdalNodata)?.trim() {
        "" => Ok(None),
        marker => {
            marker.parse().map(Some).map_err(|_| Error::new(format!("its nodata value `{marker}` is not a number")))
        }
    }
}

/// A copy of a TIFF with a palette that calls itself grey, since the decoder gives no palette's indices.
fn palette_as_grey(tiff: &mut Tiff, bytes: &[u8]) -> Option<Vec<u8>> {
    tiff.get_tag_unsigned(Tag::PhotometricInterpretation).ok().filter(|kind: &u16| *kind == bands::PALETTE)?;
    let order = if bytes.starts_with(b"II") { u16::to_le_bytes } else { u16::to_be_bytes };
    // The sizes of a directory's count, of its entries, and of their values, which differ in a BigTIFF.
    let [count, entry, value] = if bytes[2..4] == order(43) { [8, 20, 8] } else { [2, 12, 4] };
    let mut copy = bytes.to_vec();
    let mut entries = copy.get_mut(usize::try_from(tiff.ifd_pointer()?.0).ok()? + count..)?.chunks_exact_mut(entry);
    let photometric = entries.find(|entry| entry.starts_with(&order(Tag::PhotometricInterpretation.to_u16())))?;
    photometric[entry - value..][..2].copy_from_slice(&order(bands::BLACK_IS_ZERO));
    Some(copy)
}

pub(super) fn decode(bytes: &[u8], hints: &Hints) -> Result<Raster> {
    let mut tiff = open(bytes, hints)?;
    let grey = (hints.quantity == Quantity::Classes).then(|| palette_as_grey(&mut tiff, bytes)).flatten();
    let mut tiff = grey.as_ref().map_or(Ok(tiff), |bytes| open(bytes, hints))?;
    let size = tiff.dimensions().map_err(damaged)?.into();
    check_size(size)?;
    let nodata = nodata(&mut tiff)?;
    let mut raster = bands::read(&mut tiff, size, nodata, hints)?;
    locate(&mut tiff, &mut raster)?;
    let metadata = text(&mut tiff, GDAL_METADATA)?;
    let is_scaled = apply_scale(&mut tiff, &metadata, &mut raster)?;
    let unit = metadata_item(&metadata, "unittype");
    raster.convert_to_metres(unit.as_deref(), hints)?;

    // Only a plain picture can hold codes. Anything that a GIS has described holds metres.
    if raster.place.is_some() || is_scaled || unit.is_some() {
        raster.full_scale = None;
        raster.possible_full_scale = None;
    } else if hints.quantity == Quantity::Height && raster.statistics().is_some_and(|found| found.max > HIGHEST_LAND) {
        raster.full_scale = raster.possible_full_scale;
    }
    if has_mask(&mut tiff) {
        raster.notes.push("it has a mask band, which is ignored; give the missing cells a nodata value".into());
    }
    Ok(raster)
}

/// Whether the file has a mask band, which follows the image among its overviews.
fn has_mask(tiff: &mut Tiff) -> bool {
    const MASK_BIT: u32 = 4;
    let mut next = tiff.image_ifd().directory().next();
    // The count is bounded, because the directories of a damaged file may form a loop.
    for _ in 0..64 {
        let Some(Ok(directory)) = next.map(|pointer| tiff.read_directory(pointer)) else { break };
        let kind = tiff.read_directory_tags(&directory).find_tag_unsigned::<u32>(Tag::NewSubfileType);
        if kind.is_ok_and(|kind| kind.unwrap_or(0) & MASK_BIT != 0) {
            return true;
        }
        next = directory.next();
    }
    false
}

fn text(tiff: &mut Tiff, tag: Tag) -> Result<String> {
    tiff.find_tag(tag).and_then(|value| value.map_or(Ok(String::new()), |value| value.into_string())).map_err(damaged)
}

fn doubles(tiff: &mut Tiff, tag: Tag) -> Result<Vec<f64>> {
    tiff.find_tag(tag).and_then(|value| value.map_or(Ok(Vec::new()), |value| value.into_f64_vec())).map_err(damaged)
}

/// Georeferences the raster, and flips it north side up if it is stored the other way.
fn locate(tiff: &mut Tiff, raster: &mut Raster) -> Result<()> {
    let scale = doubles(tiff, Tag::ModelPixelScaleTag)?;
    let ties = doubles(tiff, Tag::ModelTiepointTag)?;
    let matrix = doubles(tiff, Tag::ModelTransformationTag)?;
    let [columns, rows] = raster.size.map(f64::from);
    // A file is placed by a pixel scale with a tie point, by an unrotated 4 × 4 matrix, or by a scale alone.
    let (mut corner, mut step) = match (&scale[..], &ties[..], &matrix[..]) {
        (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => ([x - column * dx, y + row * dy], [dx, dy]),
        (_, _, &[dx, x_per_row, _, x, y_per_column, dy, _, y, ..])
            if (x_per_row / dx * rows).abs().max((y_per_column / dy * columns).abs()) < NEGLIGIBLE_ROTATION =>
        {
            ([x, y], [dx, -dy])
        }
        (&[dx, dy, ..], [], []) => ([0.0, dy * f64::from(raster.height())], [dx, dy]),
        ([], [], []) => return Ok(()),
        _ => bail!("its grid is rotated or placed by control points; warp it north-up first, as with gdalwarp"),
    };
    let system = CoordinateSystem {
        keys: tiff.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag).map_err(damaged)?.unwrap_or_default(),
        doubles: doubles(tiff, Tag::GeoDoubleParamsTag)?,
        text: text(tiff, Tag::GeoAsciiParamsTag)?,
    };
    if system.pixel_is_point() {
        corner = [corner[0] - step[0] / 2.0, corner[1] + step[1] / 2.0];
    }
    if step[1] < 0.0 {
        step[1] = -step[1];
        corner[1] += step[1] * f64::from(raster.height());
        raster.flip();
    }
    raster.place = Some(Georeference { corner, step, system });
    Ok(())
}

/// The text, in lower case, of the item with this role in GDAL's metadata.
fn metadata_item(metadata: &str, role: &str) -> Option<String> {
    let (_, rest) = metadata.split_once(&format!("role=\"{role}\""))?;
    Some(rest.split_once('>')?.1.split_once('<')?.0.trim().to_lowercase())
}

/// Applies the scale and offset that GDAL's metadata declares, or else those of the geo tags' third axis. Returns
/// whether there were any.
fn apply_scale(tiff: &mut Tiff, metadata: &str, raster: &mut Raster) -> Result<bool> {
    let number = |role: &str| {
        let parse = |text: String| match text.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(number),
            _ => bail!("its {role} `{text}` is not a number"),
        };
        metadata_item(metadata, role).map(parse).transpose()
    };
    let ties = doubles(tiff, Tag::ModelTiepointTag)?;
    // Most writers leave the third axis's scale at 0.
    let z_scale = doubles(tiff, Tag::ModelPixelScaleTag)?.get(2).copied().filter(|scale| scale.is_normal());
    let has_vertical = raster.place.as_ref().is_some_and(|place| place.system.has_vertical());
    let (scale, offset) = match (number("scale")?, number("offset")?, z_scale, &ties[..]) {
        // Like GDAL, this trusts the third axis only under a vertical coordinate system.
        (None, None, Some(scale), &[_, _, value, _, _, height, ..]) if has_vertical && (height - value).is_finite() => {
            raster.applied_scale = scale;
            (scale, height - value * scale)
        }
        (None, None, Some(scale), _) if scale != 1.0 => {
            raster
                .notes
                .push(format!("its vertical scale of {scale} is ignored, as it names no vertical coordinate system"));
            (1.0, 0.0)
        }
        (scale, offset, ..) => (scale.unwrap_or(1.0), offset.unwrap_or(0.0)),
    };
    let is_scaled = (scale, offset) != (1.0, 0.0);
    if is_scaled {
        raster.map(|value| (f64::from(value) * scale + offset) as f32);
    }
    Ok(is_scaled)
}
