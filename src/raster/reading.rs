//! Detects a file's format, and resolves what the file leaves unspecified.

use super::crs::CoordinateSystem;
use super::{Georeference, Quantity, Raster, ascii, exr, foreign, geotiff, packed, png, raw, xyz};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::settings::{choice, settings};

choice! {
    enum Encoding { Auto = "auto", Grey = "grey", Terrarium = "terrarium", TerrainRgb = "terrain-rgb" }
}

choice! {
    enum MapUnits { Auto = "auto", Metres = "metres", Feet = "feet", Degrees = "degrees" }
}

choice! {
    enum ByteOrder { Auto = "auto", Little = "little", Big = "big" }
}

settings! {
    struct ReadSettings {
        /// The unit of its position and its cell size.
        units: MapUnits = MapUnits::Auto;
        /// A value that stands for no data, beside any that it declares.
        nodata: Option<f64> = None => limits(-3.5e38, 3.5e38).suggest(&[-9999.0]);
        /// How a PNG's colours hold heights.
        encoding: Encoding = Encoding::Auto;
        /// The columns and rows of a RAW file that is not a square.
        size: Option<[u32; 2]> = None => limits(1.0, 1e6).suggest(&[1025.0, 1025.0]);
        /// The byte order of a RAW file.
        byte_order: ByteOrder = ByteOrder::Auto;
        /// Whether the file starts with its south row, as Unity's `.raw` does. By default it starts with the north row.
        south_first: Option<bool> = None;
        /// The file to read from a zip archive that holds several rasters.
        entry: Option<String> = None;
    }
}

/// Everything that is known about a file besides its bytes.
#[derive(Clone, Default)]
pub(crate) struct Hints {
    /// Its name, which may decide its format and its position. For a file in an archive, it is the inner one's.
    pub name: String,
    /// The path by which GDAL would open it, for a command that converts it.
    pub path: String,
    pub quantity: Quantity,
    /// The text of the `.prj` file beside it.
    pub projection: Option<String>,
    pub read: ReadSettings,
    /// The size to assume for a RAW file with no `read.size`, if the file's length agrees.
    pub likely_size: Option<[u32; 2]>,
}

/// The extensions of the files that are usually rasters.
pub(crate) const EXTENSIONS: [&str; 14] =
    ["tif", "tiff", "asc", "txt", "xyz", "csv", "hgt", "png", "exr", "raw", "r16", "r32", "zip", "gz"];
/// The most archives that may lie one inside another.
const MAX_NESTING: u32 = 2;

impl Raster {
    /// Decodes a raster. The content tells the format, except for formats with no header, which go by extension.
    pub(crate) fn decode(bytes: &[u8], hints: &Hints) -> Result<Self> {
        let mut raster = decode_format(bytes, hints, 0)?;
        if raster.values.iter().any(|value| value.is_infinite()) {
            bail!("its scale or its unit takes its values beyond the range of a 32-bit float");
        }
        if let Some(marker) = hints.read.nodata {
            raster.map(|value| if value == marker as f32 { f32::NAN } else { value });
            raster.nodata.get_or_insert(marker);
        }
        if hints.read.south_first == Some(true) {
            raster.flip();
        }
        raster.settle_units(hints.read.units)?;
        Ok(raster)
    }

    /// If all the values lie from 0 to 1, marks them as fractions of a height range and not as metres.
    pub(super) fn with_unit_full_scale(self) -> Self {
        Self { full_scale: self.is_normalised().then_some(1.0), ..self }
    }

    /// Whether the values lie between 0 and 1, give or take a filter's overshoot.
    pub(crate) fn is_normalised(&self) -> bool {
        self.statistics().is_some_and(|found| found.min >= -0.01 && found.max <= 1.01)
    }

    /// Applies or infers the map units, and checks that the georeference is possible.
    fn settle_units(&mut self, units: MapUnits) -> Result<()> {
        let size = self.size;
        let relief = self.statistics().map_or(0.0, |found| f64::from(found.max - found.min));
        let Some(place) = &mut self.place else { return Ok(()) };
        let is_unnamed = !place.system.is_named();
        match units {
            MapUnits::Auto if is_unnamed && looks_like_degrees(place, size, relief) => {
                place.system = CoordinateSystem::degrees();
                self.notes.push(
                    "it names no unit, and its position looks like degrees; if it is not, set `terrain.read.units`"
                        .into(),
                );
            }
            MapUnits::Auto if is_unnamed && could_be_degrees(place, size) && place.step[0] < 0.02 => self
                .notes
                .push("it names no unit, so its cells are taken as metres; `terrain.read.units` settles it".into()),
            MapUnits::Auto => {}
            MapUnits::Metres => place.system = CoordinateSystem::default(),
            MapUnits::Feet => place.system = CoordinateSystem::feet(),
            MapUnits::Degrees => place.system = CoordinateSystem::degrees(),
        }
        if place.system.has_other_angular_unit() {
            bail!("its angles are in a unit other than degrees, such as grads; reproject it first, as with gdalwarp");
        }
        if place.system.text.to_lowercase().contains(" depth") {
            self.notes.push(
                "its vertical system counts depths, but its values are taken as they are, with up positive".into(),
            );
        }
        let latitude = place.latitude(size);
        if let Some(latitude) = latitude.filter(|latitude| latitude.abs() > 90.0) {
            bail!(
                "its map units are given as degrees, but it lies at latitude {latitude:.0}; set `terrain.read.units`"
            );
        }
        let [width, height] = place.cell_metres(size);
        let numbers = place.corner.iter().chain(&place.system.doubles).chain([&width, &height]);
        if !(numbers.copied().all(f64::is_finite) && width > 0.0 && height > 0.0) {
            let Georeference { step: [across, down], corner: [x, y], .. } = place;
            bail!("its position is impossible: cells of {across} × {down} from a corner at {x}, {y}");
        }
        if let Some(latitude) = latitude.filter(|_| place.converted_cell(size).is_some()) {
            let cause =
                if place.system.in_degrees() { "its map units are degrees" } else { "its projection distorts lengths" };
            self.notes.push(format!("{cause}; at latitude {latitude:.2}°, a cell is {width:.2} × {height:.2} m"));
        }
        Ok(())
    }
}

/// Passes a file to the reader of its format. `nesting` counts the archives that it has been taken out of.
fn decode_format(bytes: &[u8], hints: &Hints, nesting: u32) -> Result<Raster> {
    let extension = files::extension(&hints.name);
    let check_nesting = || match nesting {
        MAX_NESTING.. => bail!("it has archives nested more than {MAX_NESTING} deep; unpack it first"),
        _ => Ok(()),
    };
    let mut raster = match (extension.as_str(), bytes) {
        (_, []) => bail!("the file is empty"),
        (_, [0x89, b'P', b'N', b'G', ..]) => return png::decode(bytes, hints),
        (_, [b'P', b'K', 3, 4, ..]) => {
            let (inner, mut inner_hints) = check_nesting().and_then(|()| packed::unzip(bytes, hints))?;
            inner_hints.path = format!("/vsizip/{}/{}", hints.path, inner_hints.name);
            let raster = decode_format(&inner, &inner_hints, nesting + 1);
            return raster.map_err(|cause| Error::in_file(&inner_hints.name, cause));
        }
        ("hgt", _) => return raw::decode_srtm(bytes, hints),
        ("raw" | "r16" | "r32", _) => return raw::decode(bytes, hints),
        (_, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]) => return geotiff::decode(bytes, hints),
        (_, [0x76, 0x2f, 0x31, 1, ..]) => return exr::decode(bytes),
        (_, [0x1f, 0x8b, ..]) => {
            let (inner, inner_hints) = check_nesting().and_then(|()| packed::gunzip(bytes, hints))?;
            return decode_format(
                &inner,
                &Hints { path: format!("/vsigzip/{}", hints.path), ..inner_hints },
                nesting + 1,
            );
        }
        // An ASCII grid may have any extension, such as `.dem`. Another format's content may happen to name `ncols`.
        _ if let Some(refusal) = foreign::refusal(bytes, "", &hints.path) => return Err(refusal),
        _ if ascii::has_header(bytes) => ascii::decode(bytes, hints)?,
        _ if let Some(refusal) = foreign::refusal(&[], &extension, &hints.path) => return Err(refusal),
        _ if extension == "xyz" || xyz::has_points(bytes) => xyz::decode(bytes, hints)?,
        _ => {
            let problem = "this is not a GeoTIFF, a PNG, an EXR, an XYZ grid or an Esri ASCII grid with `ncols` and `nrows`, \
                           and a file with no header must end in .hgt, .raw, .r16 or .r32";
            return Err(foreign::convert(problem, "", &hints.path));
        }
    };
    // A text grid names no unit for its values.
    raster.convert_to_metres(None, hints)?;
    Ok(raster)
}

/// Whether the grid fits on the globe as degrees, with cells of at most 1° and longitudes that may count up to 360. A
/// grid whose south-west corner is at the origin is taken to be local.
fn could_be_degrees(place: &Georeference, size: [u32; 2]) -> bool {
    let [west, north] = place.corner;
    let [east, south] = place.to_map(size.map(f64::from));
    let slack = place.step[0].max(place.step[1]);
    let is_local = west.abs().max(south.abs()) <= place.step[0];
    slack <= 1.0 && !is_local && west >= -180.0 - slack && east <= 360.0 + slack && north.max(-south) <= 90.0 + slack
}

/// Whether the units are probably degrees: the grid fits on the globe, and either its `relief` is over three times its
/// width, or its cells are whole ninths of an arc second and no round number.
fn looks_like_degrees(place: &Georeference, size: [u32; 2], relief: f64) -> bool {
    let is_whole = |number: f64| number.round() >= 1.0 && (number / number.round() - 1.0).abs() < 1e-5;
    // A degree has 32,400 ninths of an arc second.
    let is_arc = place.step[1] < 0.02 && is_whole(place.step[1] * 32_400.0) && !is_whole(place.step[1] * 1e4);
    let width = (place.step[0] * f64::from(size[0])).max(place.step[1] * f64::from(size[1]));
    could_be_degrees(place, size) && (is_arc || relief > 3.0 * width)
}
