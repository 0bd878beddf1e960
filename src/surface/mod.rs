//! Surface rules (Vlček 2010): which terrain type covers each cell.
//!
//! ```text
//!  p_i = likelihood_i · Π range(input) · expression_i        w_i = p_i · Π_{j<i} (1 − p_j)
//! ```
//!
//! A type's likelihood p is the product of soft ranges and an expression over the live fields, each from 0 to 1. Types
//! take their weight w in order of priority, and the last takes what is left, so the weights sum to 1. There are at
//! most 12 types. The rules are heuristics for appearance and habitat. docs/surface.md lists the inputs and the
//! climates.

mod artwork;
mod climate;
mod expression_maps;
mod program;
mod settings;
mod terrain_analysis;
#[cfg(test)]
mod tests;

use glam::{Vec2, Vec3};
use wgpu::TextureFormat::{R32Float, Rgba8Unorm, Rgba16Float};

pub(crate) use artwork::Artwork;
use artwork::RampSettings;
pub(crate) use climate::Climate;
pub(crate) use expression_maps::{ExpressionMaps, MappedExpression};
pub(crate) use program::Overlay;
use program::Program;
use settings::NamedMask;
pub(crate) use settings::{INPUTS, MAX_TYPES, Material, SurfaceSettings, TerrainType, check_expression};
pub(crate) use terrain_analysis::{analyse_terrain, drainage};

use crate::error::Result;
use crate::fields::{Footprint, Grid, Inputs};
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Pyramid, Rectangle, Texture, shader_struct};
use crate::settings::Field;

const WEIGHTS: [&str; 3] = ["first_weights", "middle_weights", "last_weights"];
/// The sea level that stands for no sea, in metres.
const NO_SEA: f32 = -1e6;
/// The rules' `cold` input rises from 0 to 1 over this many metres below the snow line, or over the map's relief if
/// that is less.
const COLD_SPAN: f64 = 2000.0;

shader_struct!("surface/inputs", SurfaceConditions);

/// What the rules need to know about the site, apart from the simulation's per-cell fields.
#[derive(Clone, PartialEq)]
pub(crate) struct Surroundings {
    /// The direction toward the noon sun, with x east, y up and z south.
    pub noon_sun: Vec3,
    /// The direction that the wind comes from, with x east and y south.
    pub upwind: Vec2,
    /// The latitude, in degrees.
    pub latitude: f64,
    pub sea_level: Option<f64>,
    pub height_range: [f32; 2],
    pub seed: u32,
    /// The footprints of the terrain stack that the rules or the overlay read. The first is always `protected`.
    pub footprints: Vec<String>,
}

/// Everything but the fields that the weights depend on.
#[derive(Clone, PartialEq)]
pub(crate) struct Rules {
    pub settings: SurfaceSettings,
    pub surroundings: Surroundings,
    pub overlay: Option<Overlay>,
}

impl SurfaceSettings {
    /// Returns settings that keep only the named types of the default climate, over one plain type that covers the
    /// rest.
    pub fn plain_ground_with(kept_types: &[&str]) -> Self {
        let kept = Self::default().ranked().into_iter().filter(|kind| kept_types.contains(&kind.name.as_str()));
        Self { types: kept.chain([TerrainType::default()]).collect(), ..Self::default() }
    }

    /// Returns settings for plain ground on which anything grows, and which is nowhere cold.
    pub fn fertile() -> Self {
        Self {
            types: vec![TerrainType { grass: 1.0, trees: 1.0, ..Default::default() }],
            snow_line: Some(1e5),
            ..Self::default()
        }
    }

    /// Returns the types, or else the climate's, from the highest priority down. That is the order of the weights.
    pub fn ranked(&self) -> Vec<TerrainType> {
        let mut types = if self.types.is_empty() { self.climate.types() } else { self.types.clone() };
        types.sort_by(|a, b| b.priority.total_cmp(&a.priority));
        let is_plain_turf = |kind: &&mut TerrainType| kind.material == Material::Grass && kind.texture.is_none();
        for kind in types.iter_mut().filter(is_plain_turf).filter(|_| self.variety > 0.0) {
            kind.ramp.get_or_insert_with(|| {
                RampSettings::for_turf(kind.color, kind.tint.unwrap_or(kind.color), self.variety)
            });
        }
        types
    }

    /// Copies the climate's types into the settings, so that they can be edited.
    pub fn adopt_types(&mut self) {
        if self.types.is_empty() {
            self.types = self.climate.types();
        }
    }

    pub fn numbered_masks(&self) -> [&Field; 4] {
        [&self.mask1, &self.mask2, &self.mask3, &self.mask4]
    }

    /// Warns of types that are allowed, but seldom intended.
    pub fn check(&self, inputs: &mut Inputs) {
        for (index, kind) in self.types.iter().enumerate() {
            let key = format!("surface.types.{}", kind.name);
            for (input, _) in
                kind.ranges().filter(|(_, range)| range.from.zip(range.to).is_some_and(|(from, to)| from > to))
            {
                inputs.warn(&format!("{key}.{input}"), "`from` is over `to`, so the range holds nowhere");
            }
            if self.types[..index].iter().any(|other| other.name == kind.name) {
                inputs.warn(&key, "two types have this name, so `--set` and overlays reach only one");
            }
        }
    }

    /// The expression of each type's rule and of its ramp.
    pub fn expressions(&self) -> impl Iterator<Item = &String> {
        self.types.iter().flat_map(|kind| kind.expression.iter().chain(kind.ramp.iter().flat_map(|ramp| &ramp.input)))
    }

    /// Returns these settings with their masks cleared, and without the images that they name.
    pub fn without_files(&self) -> Self {
        let [mask1, mask2, mask3, mask4] = Default::default();
        let mut plain = Self { mask1, mask2, mask3, mask4, drape: None, ..self.clone() };
        plain.masks.iter_mut().for_each(|mask| mask.value = Field::default());
        for kind in &mut plain.types {
            kind.texture = None;
            kind.ramp.take_if(|ramp| ramp.photo.is_some());
        }
        plain
    }

    /// Loads each named mask.
    pub fn load_named_masks(&self, grid: &Grid, inputs: &mut Inputs) -> Result<Vec<Footprint>> {
        let load = |(index, mask): (usize, &NamedMask)| {
            let values = inputs.field::<NamedMask>(grid, &format!("surface.masks.{index}.value"), &mask.value)?;
            Ok(Footprint::of(grid.size, &(0..grid.cell_count()).map(|cell| values.at(cell)).collect::<Vec<_>>()))
        };
        self.masks.iter().enumerate().map(load).collect()
    }

    /// Loads the four masks into the channels of a texture, which is a single texel unless one of them is a raster.
    pub fn load_masks(&self, gpu: &Gpu, grid: &Grid, inputs: &mut Inputs) -> Result<Texture> {
        let read = |(mask, number)| inputs.field::<Self>(grid, &format!("surface.mask{number}"), mask);
        let values = self.numbered_masks().into_iter().zip(1..).map(read).collect::<Result<Vec<_>>>()?;
        let size = if self.numbered_masks().iter().any(|mask| mask.varies()) { grid.size } else { [1, 1] };
        let texel = |index| [0, 1, 2, 3].map(|mask| (255.0 * values[mask].at(index)).round() as u8);
        let texture = Texture::new(gpu, "masks", size, Rgba8Unorm);
        texture.write(gpu, &(0..crate::raster::cell_count(size)).map(texel).collect::<Vec<_>>())?;
        Ok(texture)
    }

    /// Returns the height of the climate's permanent snow line, in metres.
    pub fn permanent_snow_line(&self, surroundings: &Surroundings) -> f64 {
        self.conditions(surroundings).snow_line.into()
    }

    /// Returns the shader's constants for this climate on this land.
    fn conditions(&self, surroundings: &Surroundings) -> SurfaceConditions {
        let [low, high] = surroundings.height_range.map(f64::from);
        let low = low.max(surroundings.sea_level.unwrap_or(low)).min(high);
        let cold_span = (high - low).clamp(1e-3, COLD_SPAN);
        // This fits the permanent snow line of the Earth's ranges: 5,400 m on the equator, and 2,900 m in the Alps.
        let usual_line = self.snow_line.unwrap_or(5400.0 * surroundings.latitude.to_radians().cos().max(0.0).powf(1.7));
        SurfaceConditions {
            noon_sun: surroundings.noon_sun.into(),
            edge_noise: self.ragged as f32,
            height_range: surroundings.height_range,
            upwind: surroundings.upwind.into(),
            patch_size: self.patch_size as f32,
            seed: surroundings.seed,
            sea_level: surroundings.sea_level.map_or(NO_SEA, |level| level as f32),
            snow_line: self.climate.snow_line(usual_line, [low, high], cold_span) as f32,
            cold_span: cold_span as f32,
            moisture: (self.climate.moisture() + 0.5 * self.dampness) as f32,
            ..Default::default()
        }
    }
}

impl Rules {
    /// Computes the habitat map: tree density, grass density, moisture and cold. `land` must bind the fields, the masks
    /// and the terrain analysis.
    pub fn habitat(&self, commands: &mut Commands, land: &Bindings, size: [u32; 2]) -> Result<Texture> {
        let mut trees = [0.0; MAX_TYPES];
        let mut grass = [0.0; MAX_TYPES];
        let habitat = Texture::new(commands.gpu(), "habitat", size, Rgba16Float);
        for (rank, kind) in self.settings.ranked().iter().enumerate() {
            trees[rank] = kind.trees as f32;
            grass[rank] = kind.grass as f32;
        }
        let densities = Buffer::array(commands.gpu(), "densities", &[trees, grass]);
        let bindings = self.bind(land.clone())?.buffer("densities", &densities);
        commands.run(
            "surface/habitat",
            size,
            &bindings.flag("OVERWINTERS", self.settings.overwinter).texture("habitat", &habitat),
        );
        Ok(habitat)
    }

    /// Adds the rules' generated code and their constants to `land`.
    pub fn bind(&self, land: Bindings) -> Result<Bindings> {
        let program = Program::new(&self.settings.ranked(), self.overlay.as_ref(), &self.surroundings.footprints)?;
        Ok(self.bind_program(land, "surface/likelihoods", program))
    }

    /// Puts a program in the place of the shader `stub`, and binds what it reads.
    fn bind_program(&self, land: Bindings, stub: &'static str, program: Program) -> Bindings {
        let conditions = self.settings.conditions(&self.surroundings);
        land.constants("numbers", &program.numbers()).constants("conditions", &conditions).generated(stub, program.text)
    }
}

/// The weight of each terrain type at each cell, four types to a texture.
pub(crate) struct Surface {
    weights: [Pyramid; 3],
    /// The overlay's value at each cell. It is one texel while there is no overlay.
    pub overlay: Texture,
    /// The position along each colour ramp, from the highest priority down.
    ramps: ExpressionMaps,
}

impl Surface {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        Self {
            weights: WEIGHTS.map(|name| Pyramid::new(gpu, name, size, Rgba8Unorm)),
            overlay: Texture::new(gpu, "overlay", [1, 1], R32Float),
            ramps: ExpressionMaps::new(gpu),
        }
    }

    /// Evaluates the weights and the overlay. `land` must bind the fields, the masks and the terrain analysis.
    pub fn evaluate(&mut self, gpu: &Gpu, commands: &mut Commands, land: &Bindings, rules: &Rules) -> Result<()> {
        self.evaluate_in(gpu, commands, land, rules, &Rectangle::whole(self.weights[0].size()))
    }

    /// Like `evaluate`, for a rectangle of the cells. The rules must be those of the last whole evaluation.
    pub fn evaluate_in(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        land: &Bindings,
        rules: &Rules,
        rectangle: &Rectangle,
    ) -> Result<()> {
        let size = self.weights[0].size();
        let overlay_size = if rules.overlay.is_some() { size } else { [1, 1] };
        if self.overlay.size() != overlay_size {
            self.overlay = Texture::new(gpu, "overlay", overlay_size, R32Float);
        }
        let bindings = rules.bind(self.bind(land.clone()))?;
        let bindings =
            WEIGHTS.iter().zip(&self.weights).fold(bindings, |all, (name, each)| all.texture(name, each.base()));
        rectangle.run(commands, "surface/rules", &bindings);
        self.weights.iter().for_each(|weights| weights.update_mips(commands, rectangle));
        let ramps: Vec<_> =
            rules.settings.ranked().iter().flat_map(|kind| &kind.ramp).map(|ramp| ramp.mapped()).collect();
        self.ramps.evaluate(commands, land, rules, &ramps, (size, rectangle))
    }

    /// Reads back each type's weight at each cell, in 255ths, from the highest priority down.
    pub fn read_weights(&self, gpu: &Gpu) -> Result<Vec<Vec<u8>>> {
        let mut ranks = Vec::new();
        for four in &self.weights {
            let texels = four.read::<[u8; 4]>(gpu)?;
            ranks.extend((0..4).map(|channel| texels.iter().map(|texel| texel[channel]).collect()));
        }
        Ok(ranks)
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        let weights = WEIGHTS.iter().zip(&self.weights).fold(bindings, |all, (name, each)| all.texture(name, each));
        weights.texture("overlay", &self.overlay).texture("ramp_positions", &self.ramps.0)
    }
}
