//! The artist's own look: PBR textures and colour ramps for the terrain types, and an image draped over the ground.
//! It changes only the picture and the exported colours. docs/materials.md describes it.

mod drape;
mod ramp;
mod textures;

use std::sync::Arc;

use glam::Vec3;

use drape::DrapeFiles;
pub(crate) use drape::{Drape, DrapeSettings};
use ramp::PhotoRamp;
pub(crate) use ramp::RampSettings;
pub(crate) use textures::TextureSettings;
use textures::{TextureFiles, TypeTextures};

use super::{MAX_TYPES, SurfaceSettings};
use crate::error::{Error, Result};
use crate::fields::{FileContents, Grid, Inputs};
use crate::gpu::{Bindings, Buffer, Gpu, shader_struct};
use crate::raster::MAX_IMAGE_BYTES;

shader_struct!("surface/artwork", TypeArtwork);

/// The decoded images of a `[surface]` table, on the GPU.
pub(crate) struct Artwork {
    sources: Sources,
    textures: Arc<TypeTextures>,
    photos: Vec<Arc<PhotoRamp>>,
    pub drape: Arc<Drape>,
    /// The mean albedo that a texture or a ramp gives each type, from the highest priority down.
    pub mean_colors: [Option<Vec3>; MAX_TYPES],
    table: Buffer,
}

/// All that the artwork is made from.
#[derive(Default, PartialEq)]
struct Sources {
    /// Those of the types that have any, from the highest priority down.
    types: Vec<TypeSources>,
    drape: Option<DrapeFiles>,
}

#[derive(PartialEq)]
struct TypeSources {
    rank: usize,
    texture: Option<(TextureSettings, TextureFiles)>,
    ramp: Option<(RampSettings, Option<FileContents>)>,
    /// The type's dotted key, for errors.
    key: String,
}

impl Sources {
    /// Reads the files that `surface` names, unless they are held already.
    fn read(surface: &SurfaceSettings, inputs: &mut Inputs) -> Result<Self> {
        let mut types = Vec::new();
        for (rank, kind) in surface.ranked().iter().enumerate() {
            let index = surface.types.iter().position(|own| own.name == kind.name).unwrap_or(rank);
            let key = format!("surface.types.{index}");
            let texture = (kind.texture.clone())
                .map(|texture| TextureFiles::read(&texture, &key, inputs.assets).map(|files| (texture, files)))
                .transpose()?;
            let photo = kind.ramp.as_ref().and_then(|ramp| ramp.photo.as_ref());
            let photo = (photo.map(|file| inputs.assets.read(file, MAX_IMAGE_BYTES)).transpose())
                .map_err(|cause| Error::at_key(format!("{key}.ramp.photo"), cause))?;
            if texture.is_some() || kind.ramp.is_some() {
                types.push(TypeSources { rank, texture, ramp: kind.ramp.clone().map(|ramp| (ramp, photo)), key });
            }
        }
        let drape = surface.drape.as_ref().map(|drape| DrapeFiles::read(drape, inputs.assets)).transpose();
        Ok(Self { types, drape: drape.map_err(|cause| Error::at_key(drape::KEY, cause))? })
    }

    fn textures(&self) -> Vec<TextureFiles> {
        self.types.iter().flat_map(|kind| &kind.texture).map(|(_, files)| files.clone()).collect()
    }
}

impl Artwork {
    /// Placeholders of one texel.
    pub fn empty(gpu: &Gpu) -> Self {
        Self {
            sources: Sources::default(),
            textures: Arc::new(TypeTextures::empty(gpu)),
            photos: Vec::new(),
            drape: Arc::new(Drape::empty(gpu)),
            mean_colors: [None; MAX_TYPES],
            table: Buffer::structs(gpu, "type_artwork", &[TypeArtwork::plain(); MAX_TYPES]),
        }
    }

    /// The artwork of `surface`, or `None` if that is this one. Only the images that have changed are decoded.
    pub fn updated(
        &self,
        gpu: &Gpu,
        surface: &SurfaceSettings,
        grid: &Grid,
        inputs: &mut Inputs,
    ) -> Result<Option<Self>> {
        let sources = Sources::read(surface, inputs)?;
        if sources == self.sources {
            return Ok(None);
        }
        let textures = match sources.textures() {
            files if files == self.sources.textures() => Arc::clone(&self.textures),
            files => Arc::new(TypeTextures::decode(gpu, &files)?),
        };
        let drape = match &sources.drape {
            files if *files == self.sources.drape => Arc::clone(&self.drape),
            Some(files) => {
                Arc::new(Drape::decode(gpu, files, grid, inputs).map_err(|cause| Error::at_key(drape::KEY, cause))?)
            }
            None => Arc::new(Drape::empty(gpu)),
        };

        let mut table = [TypeArtwork::plain(); MAX_TYPES];
        let mut mean_colors = [None; MAX_TYPES];
        let mut photos = Vec::new();
        let textured = sources.types.iter().filter_map(|kind| Some((kind.rank, &kind.texture.as_ref()?.0)));
        for (layer, ((rank, settings), tile)) in textured.zip(&textures.tiles).enumerate() {
            table[layer].textured_rank = rank as u32;
            let row = &mut table[rank];
            row.texture_layer = layer as i32;
            row.texture_mean = tile.mean_color.into();
            row.tile_size = [1.0, tile.aspect].map(|side| side * settings.size as f32);
            row.bump = settings.bump as f32;
            mean_colors[rank] = settings.color.as_ref().map(|_| tile.mean_color);
        }
        let ramped = sources.types.iter().filter_map(|kind| Some((kind, kind.ramp.as_ref()?)));
        for (index, (TypeSources { rank, key, .. }, (settings, photo))) in ramped.enumerate() {
            let stops = match photo {
                Some(photo) => {
                    let ramp =
                        self.ramp_of(photo).map_err(|cause| Error::at_key(format!("{key}.ramp.photo"), cause))?;
                    photos.push_mut(ramp).stops.map(|color| settings.brightness as f32 * color)
                }
                None => settings.stops().map_err(|cause| Error::at_key(format!("{key}.ramp.colors"), cause))?,
            };
            table[index].ramped_rank = *rank as u32;
            let row = &mut table[*rank];
            row.ramp_index = index as i32;
            row.ramp_noise = settings.noise as f32;
            row.ramp = stops.map(|color| color.extend(1.0).into());
            mean_colors[*rank] = Some(stops.iter().sum::<Vec3>() / stops.len() as f32);
        }
        let table = Buffer::structs(gpu, "type_artwork", &table);
        Ok(Some(Self { sources, textures, photos, drape, mean_colors, table }))
    }

    fn ramp_of(&self, photo: &FileContents) -> Result<Arc<PhotoRamp>> {
        let known = self.photos.iter().find(|known| known.photo == *photo);
        known.map_or_else(|| PhotoRamp::lift(photo).map(Arc::new), |known| Ok(Arc::clone(known)))
    }

    /// Binds the artwork, and sets the flags that draw it if it `is_shown`.
    pub fn bind(&self, bindings: Bindings, is_shown: bool) -> Bindings {
        let types = &self.sources.types;
        (self.textures.bind(bindings).buffer("type_artwork", &self.table).texture("drape_image", &self.drape.texture))
            .flag("HAS_TEXTURES", is_shown && types.iter().any(|kind| kind.texture.is_some()))
            .flag("HAS_RAMPS", is_shown && types.iter().any(|kind| kind.ramp.is_some()))
            .flag("HAS_DRAPE", is_shown && self.sources.drape.is_some())
    }
}

impl TypeArtwork {
    fn plain() -> Self {
        Self { texture_layer: -1, ramp_index: -1, textured_rank: u32::MAX, ramped_rank: u32::MAX, ..Self::default() }
    }
}
