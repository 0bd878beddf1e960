//! An image that is laid over the ground, by its position if it has one.

use glam::{DVec2, UVec2, Vec2};
use wgpu::TextureFormat::Rgba8UnormSrgb;

use crate::error::{Error, Result, bail};
use crate::fields::{Assets, FileContents, Grid, Inputs};
use crate::files;
use crate::gpu::{Gpu, Texture};
use crate::raster::{
    Georeference, Image, MAX_IMAGE_BYTES, Transfer, cells, locator, projection_names, world_file_names,
};
use crate::settings::{FileName, settings};

pub(super) const KEY: &str = "surface.drape.file";
/// The part of an image that lies on the map is shrunk to this many texels on a side, which every adapter allows.
const MAX_SIDE: u32 = 8192;
/// An image's outline on the map is found from a lattice of this many steps a side.
const OUTLINE_STEPS: u32 = 32;

settings! {
    struct DrapeSettings {
        /// A GeoTIFF, a PNG or a JPEG. It is placed by its own position or by a world file beside it, and with neither
        /// it is stretched over the map.
        file: FileName = FileName::default() => required();
        /// How far it hides the terrain types.
        opacity: f64 = 1.0 => range(0.0, 1.0);
        /// Multiplies its colours. A photograph is usually brighter than the ground's albedo.
        brightness: f64 = 0.7 => limits(0.0, 16.0).slider(0.2, 2.0);
    }
}

#[derive(PartialEq)]
pub(super) struct DrapeFiles {
    image: FileContents,
    world_file: Option<FileContents>,
    projection: Option<FileContents>,
}

impl DrapeFiles {
    pub fn read(settings: &DrapeSettings, assets: &mut Assets) -> Result<Self> {
        Ok(Self {
            image: assets.read(&settings.file, MAX_IMAGE_BYTES)?,
            world_file: assets.first_of(world_file_names(&settings.file.0)),
            projection: assets.first_of(projection_names(&settings.file.0)),
        })
    }

    /// The position that the world file gives, if there is one.
    fn position(&self) -> Result<Option<Georeference>> {
        let projection = self.projection.as_ref().map(|file| files::text(&file.bytes));
        let parse = |bytes: &[u8]| Georeference::from_world_file(&files::text(bytes), projection.as_deref());
        self.world_file.as_ref().map(|file| file.decode(parse)).transpose()
    }
}

/// The image, resampled to a rectangle of the map.
pub(crate) struct Drape {
    pub(super) texture: Texture,
    /// The rectangle's corner and size, in metres east and south of the map's north-west corner.
    pub corner: Vec2,
    pub extent: Vec2,
}

impl Drape {
    pub(super) fn empty(gpu: &Gpu) -> Self {
        Self::upload(gpu, Image::filled([1; 2], [0; 4]), [DVec2::ZERO, DVec2::ONE])
    }

    pub(super) fn decode(gpu: &Gpu, files: &DrapeFiles, grid: &Grid, inputs: &mut Inputs) -> Result<Self> {
        let name = &files.image.name;
        let (mut image, place) = files.image.decode(Image::decode_with_position)?;
        // Filtering must not mix in the colours of transparent pixels.
        for pixel in image.pixels.iter_mut().filter(|pixel| pixel[3] < 255) {
            let color = Transfer::Srgb.decode(*pixel);
            *pixel = Transfer::Srgb.encode((color.w * color).with_w(color.w));
        }
        let place = place.map_or_else(|| files.position(), |place| Ok(Some(place)))?;
        let auxiliary =
            files::read(&inputs.assets.folder.join(format!("{name}.aux.xml")), files::MIB).unwrap_or_default();
        if place.is_none() && inputs.georeferenced && files::text(&auxiliary).contains("<GeoTransform>") {
            let doubt =
                "its position is in the .aux.xml beside it, which is not read; make it a GeoTIFF with gdal_translate";
            inputs.doubt(&FileName(name.clone()), doubt, "the image stretched over the map")?;
        }
        if place.is_some() && !inputs.georeferenced {
            inputs.warn(name, "the terrain has no position, so the image is stretched over all of it");
        }
        let (image, bounds) = match place.filter(|_| inputs.georeferenced) {
            Some(place) => warp(&image, &place, grid).map_err(|cause| Error::in_file(name, cause))?,
            None => (
                image.resized(image.size.map(|side| side.min(MAX_SIDE)), Transfer::Srgb),
                [DVec2::ZERO, UVec2::from(grid.size).as_dvec2()],
            ),
        };
        Ok(Self::upload(gpu, image, bounds.map(|cells| cells * DVec2::from(grid.cell))))
    }

    fn upload(gpu: &Gpu, image: Image, [low, high]: [DVec2; 2]) -> Self {
        let size = image.size;
        let levels = image.mip_chain(Transfer::Srgb).into_iter().map(|level| level.pixels).collect();
        let texture = Texture::from_mip_chains(gpu, "drape", size, Rgba8UnormSrgb, &[levels]);
        Self { texture, corner: low.as_vec2(), extent: (high - low).as_vec2() }
    }
}

/// Resamples an image at `place` onto the part of the grid that it covers, at about its own resolution. Also returns
/// that part's corners, in cells.
fn warp(image: &Image, place: &Georeference, grid: &Grid) -> Result<(Image, [DVec2; 2])> {
    let to_pixels = locator(image.size, place, &grid.place, grid.size)?;
    let pixels = UVec2::from(image.size).as_dvec2();
    let is_on_image = |point: DVec2| point.cmpge(DVec2::ZERO).all() && point.cmple(pixels).all();
    let [low, high] = covered_cells(image, place, grid, |cell| is_on_image(to_pixels(cell)))?;

    let middle = low.midpoint(high);
    let pixels_per_cell =
        DVec2::AXES.map(|axis| to_pixels(middle + 0.5 * axis).distance(to_pixels(middle - 0.5 * axis)));
    let wanted = ((high - low) * DVec2::from(pixels_per_cell)).round().max(DVec2::ONE);
    let size = wanted.min(DVec2::splat(MAX_SIDE.into()));
    let shrink = (size / wanted).max_element();
    let source = image.resized((shrink * pixels).ceil().as_uvec2().into(), Transfer::Srgb);
    let to_source = UVec2::from(source.size).as_dvec2() / pixels;
    let texel = |texel: [u32; 2]| match to_pixels(low + (high - low) * (UVec2::from(texel).as_dvec2() + 0.5) / size) {
        point if is_on_image(point) => Transfer::Srgb.encode(source.sample(point * to_source, Transfer::Srgb)),
        _ => [0; 4],
    };
    let size = size.as_uvec2().into();
    Ok((Image { size, pixels: cells(size).map(texel).collect() }, [low, high]))
}

/// The corners, in cells, of the part of the grid that the image covers. `is_covered` tests one point.
fn covered_cells(
    image: &Image,
    place: &Georeference,
    grid: &Grid,
    is_covered: impl Fn(DVec2) -> bool,
) -> Result<[DVec2; 2]> {
    let lattice = |size: [u32; 2]| {
        cells([OUTLINE_STEPS + 1; 2])
            .map(move |node| (UVec2::from(node) * UVec2::from(size)).as_dvec2() / f64::from(OUTLINE_STEPS))
    };
    // The outline of an image that is far larger than the map may lie where the map's projection fails.
    let on_map = lattice(grid.size).filter(|cell| is_covered(*cell));
    let of_image = lattice(image.size).map(locator(grid.size, &grid.place, place, image.size)?);
    let [low, high] = (of_image.filter(|cell| cell.is_finite()).chain(on_map))
        .fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], cell| [low.min(cell), high.max(cell)]);
    let [low, high] = [low.max(DVec2::ZERO), high.min(UVec2::from(grid.size).as_dvec2())];
    if low.cmpge(high).any() {
        let [[x, y], [own_x, own_y]] = [grid.place.corner, place.corner];
        bail!(
            "its corner is at {own_x}, {own_y} and the terrain's is at {x}, {y}, and they do not overlap; does each name its right coordinate system?"
        );
    }
    Ok([low, high])
}
