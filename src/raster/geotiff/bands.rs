//! Reads the one band of values from a TIFF, which may also have alpha, or three equal colours.

use tiff::decoder::{ChunkType, DecodingResult};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError, TiffFormatError, TiffResult};

use super::{Tiff, refusal};
use crate::error::{Result, bail};
use crate::raster::{Hints, Quantity, Raster, cell_count, cells, foreign, is_float_nodata};

// Values of the tags `PhotometricInterpretation`, `PlanarConfiguration` and `ExtraSamples`.
const WHITE_IS_ZERO: u16 = 0;
pub(super) const BLACK_IS_ZERO: u16 = 1;
pub(super) const PALETTE: u16 = 3;
pub(super) const SEPARATE_PLANES: u16 = 2;
pub(super) const ALPHA: [u16; 2] = [1, 2];

/// The options with which GDAL rewrites a band as plain grey, with the same values.
const AS_GREY: &str = "-colorinterp gray -co PHOTOMETRIC=MINISBLACK";

/// How a pixel's samples are stored.
pub(super) struct Bands {
    pub size: [u32; 2],
    /// The samples in a decoded pixel.
    pub count: usize,
    /// Whether each band has chunks of its own.
    pub is_planar: bool,
}

/// Returns the values, with no data where they equal `nodata` or are fully transparent. A picture in grey RGB holds
/// codes, and a band of unsigned 8 or 16 bits may.
pub(super) fn read(tiff: &mut Tiff, size: [u32; 2], nodata: Option<f64>, hints: &Hints) -> Result<Raster> {
    let damaged = |cause| refusal(cause, hints);
    let refuse = |problem: &str, options: &str| Err(foreign::convert(problem, options, &hints.path));
    let mut tag =
        |tag| tiff.find_tag_unsigned_vec::<u16>(tag).map(|values| values.unwrap_or_default().first().copied());
    let [photometric, planar, extra, format] =
        [Tag::PhotometricInterpretation, Tag::PlanarConfiguration, Tag::ExtraSamples, Tag::SampleFormat]
            .map(|name| tag(name).ok().flatten());
    match photometric {
        Some(WHITE_IS_ZERO) => {
            return refuse("this TIFF stores white as zero, so it is unclear which way is up", AS_GREY);
        }
        Some(PALETTE) if hints.quantity != Quantity::Height => {
            bail!("this TIFF holds class codes with a palette; give each its value with `{{ file, classes }}`")
        }
        Some(PALETTE) => return refuse("this TIFF holds the indices of a palette, and not values", AS_GREY),
        _ => {}
    }
    let (bits, colours, count) = match tiff.colortype().map_err(damaged)? {
        ColorType::Gray(bits) => (bits, 1, 1),
        ColorType::Multiband { bit_depth, num_samples: 2 } if extra.is_some_and(|kind| ALPHA.contains(&kind)) => {
            (bit_depth, 1, 2)
        }
        ColorType::RGB(bits) => (bits, 3, 3),
        ColorType::RGBA(bits) => (bits, 3, 4),
        _ => return refuse("this TIFF has several bands, and it is unclear which to read", "-b 1"),
    };
    if ![8, 16, 32, 64].contains(&bits) {
        return refuse(&format!("this TIFF has samples of {bits} bits"), "-ot Float32");
    }
    let bands = Bands { size, count, is_planar: planar == Some(SEPARATE_PLANES) };
    let mut values = bands.read(tiff, 0, nodata).map_err(damaged)?;
    for band in 1..colours {
        let other = bands.read(tiff, band, nodata).map_err(damaged)?;
        if other.iter().zip(&values).any(|(other, value)| other.to_bits() != value.to_bits()) {
            return refuse("this TIFF is in colour, and it is unclear which band to read", "-b 1");
        }
    }
    if count > colours {
        let alpha = bands.read(tiff, colours, None).map_err(damaged)?;
        values.iter_mut().zip(alpha).filter(|(_, alpha)| *alpha == 0.0).for_each(|(value, _)| *value = f32::NAN);
    }
    // A `SampleFormat` of 1, which is the default, means unsigned integers.
    let white = (format.unwrap_or(1) == 1 && bits <= 16).then(|| ((1u32 << bits) - 1) as f32);
    let full_scale = white.filter(|_| colours > 1);
    Ok(Raster { nodata, full_scale, possible_full_scale: white, ..Raster::new(size, values) })
}

impl Bands {
    /// Reads one band strip by strip or tile by tile, because a sparse file omits those with no data.
    pub fn read(&self, tiff: &mut Tiff, band: usize, nodata: Option<f64>) -> TiffResult<Vec<f32>> {
        let size = self.size;
        let is_tiled = tiff.get_chunk_type() == ChunkType::Tile;
        let lengths = tiff.get_tag_u64_vec(if is_tiled { Tag::TileByteCounts } else { Tag::StripByteCounts })?;
        let chunk: [u32; 2] = tiff.chunk_dimensions().into();
        let counts = [0, 1].map(|axis| size[axis].div_ceil(chunk[axis].max(1)));
        let inconsistent = || TiffError::FormatError(TiffFormatError::InconsistentSizesEncountered);
        let (planes, plane, stride, offset) =
            if self.is_planar { (self.count, band, 1, 0) } else { (1, 0, self.count, band) };
        if lengths.len() != planes * cell_count(counts) {
            return Err(inconsistent());
        }

        let mut all = vec![0.0; cell_count(size)];
        for (index, place) in (plane * cell_count(counts)..).zip(cells(counts)) {
            let corner = [0, 1].map(|axis| place[axis] * chunk[axis]);
            let span = [0, 1].map(|axis| chunk[axis].min(size[axis] - corner[axis]));
            let part = match lengths[index] {
                0 => vec![if nodata.is_some() { f32::NAN } else { 0.0 }; stride * cell_count(span)],
                _ => values(tiff.read_chunk(index as u32)?, nodata),
            };
            // The decoder may leave a tile's padding rows at the end of a later plane.
            let part = part.get(..stride * cell_count(span)).ok_or_else(inconsistent)?;
            for (row, part) in (corner[1] as usize..).zip(part.chunks(stride * span[0] as usize)) {
                let line = all[row * size[0] as usize + corner[0] as usize..].iter_mut();
                line.zip(part[offset..].iter().step_by(stride)).for_each(|(cell, value)| *cell = *value);
            }
        }
        Ok(all)
    }
}

/// Converts samples of any type to floats, with NaN for no data.
fn values(samples: DecodingResult, nodata: Option<f64>) -> Vec<f32> {
    let clean = |value: f32| {
        if Some(value) == nodata.map(|marker| marker as f32) || is_float_nodata(value) { f32::NAN } else { value }
    };
    macro_rules! convert {
        ($($variant:ident)*) => {
            match samples {
                DecodingResult::F32(samples) => samples.into_iter().map(clean).collect(),
                DecodingResult::F16(samples) => samples.into_iter().map(|sample| clean(sample.into())).collect(),
                $(DecodingResult::$variant(samples) => samples.into_iter().map(|sample| clean(sample as f32)).collect(),)*
            }
        };
    }
    convert!(U8 U16 U32 U64 I8 I16 I32 I64 F64)
}
