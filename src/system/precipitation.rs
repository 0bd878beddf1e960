//! Precipitation, which surface water, snow, soil and fire all read.
//!
//! The rate at a cell is `steady · pattern + from_clouds · cloud intensity · orographic factor`, in m/s.
//! `shaders/fields/rain.wgsl` evaluates it.

use wgpu::TextureFormat::R32Float;

use super::{Config, Declaration, LayerSpec, Occasion, Setup, Stage, State, System};
use crate::error::Result;
use crate::fields::Values;
use crate::gpu::{Bindings, Gpu, Texture, shader_struct};
use crate::settings::Spec;

/// One millimetre an hour, in m/s.
pub(crate) const MM_PER_HOUR: f64 = 1e-3 / 3600.0;
/// The heaviest steady rain that a scene may give, in mm/h.
pub(crate) const MAX_RAIN: f64 = 1e6;

shader_struct!("fields/rain", Rainfall);

#[derive(Clone)]
pub(crate) struct Precipitation {
    /// The steady rain in mm/h, before it is multiplied by `pattern`.
    scale: f64,
    /// The steady rain's factor at each cell; one texel of 1 if the rain is uniform.
    pattern: Texture,
    /// The greatest factor in `pattern`, among the cells where the terrain has data.
    peak_factor: f64,
    /// Set by the clouds, if there are any.
    pub clouds: Option<CloudRain>,
    /// One texel of zeros, which is bound in place of the clouds' cover when there are none.
    clear_sky: Texture,
}

/// The rain and the shade that clouds bring.
#[derive(Clone)]
pub(crate) struct CloudRain {
    /// For each column of the clouds' grid: the fraction of the sky that is covered, and of `rate` that falls.
    pub cover: Texture,
    /// The rain under the thickest cloud, in m/s.
    pub rate: f32,
    /// The wind's direction, times the orographic gain of a slope that faces it.
    pub windward: [f32; 2],
    /// The side of the square that `cover` spans, in metres. It is centred on the map.
    pub width: f32,
}

impl Precipitation {
    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            scale: 0.0,
            pattern: pattern_texture(gpu, [1; 2], &[1.0])?,
            peak_factor: 1.0,
            clouds: None,
            clear_sky: Texture::new(gpu, "clear_sky", [1; 2], R32Float),
        })
    }

    /// The steady rain in m/s, before it is multiplied by its pattern.
    pub fn steady_rate(&self) -> f32 {
        (self.scale * MM_PER_HOUR) as f32
    }

    /// The heaviest steady rain on any cell, in m/s.
    pub fn peak_steady_rate(&self) -> f64 {
        self.peak_factor * self.scale * MM_PER_HOUR
    }

    /// Whether a raster gives the steady rain.
    pub fn has_pattern(&self) -> bool {
        self.pattern.size() != [1; 2]
    }

    /// Reads back the steady rain's factor at each cell.
    pub fn read_pattern(&self, gpu: &Gpu) -> Result<Values> {
        Ok(if self.has_pattern() { Values::Cells(self.pattern.read(gpu)?) } else { Values::Uniform(1.0) })
    }

    /// The rates of both kinds of rain, as kernels take them.
    pub fn rainfall(&self) -> Rainfall {
        let steady = Rainfall { steady: self.steady_rate(), width: 1.0, ..Default::default() };
        match &self.clouds {
            Some(clouds) => {
                Rainfall { windward: clouds.windward, from_clouds: clouds.rate, width: clouds.width, ..steady }
            }
            None => steady,
        }
    }

    pub(super) fn bind(&self, bindings: Bindings) -> Bindings {
        let cover = self.clouds.as_ref().map_or(&self.clear_sky, |clouds| &clouds.cover);
        bindings.texture("rain_pattern", &self.pattern).texture("cloud_cover", cover)
    }
}

/// The system that loads `water.rain` into the shared precipitation.
#[derive(Default)]
pub(crate) struct SteadyRain;

impl System for SteadyRain {
    fn stage(&self) -> Stage {
        Stage::Input
    }

    fn declare(&self, config: &Config) -> Declaration {
        let has_pattern = config.environment.rain.varies();
        Declaration { private_bytes_per_cell: if has_pattern { 4 } else { 0 }, ..Declaration::PASSIVE }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let rain = &state.config.environment.rain;
        let is_same = setup.previous.is_some_and(|previous| previous.environment.rain == *rain);
        if is_same && setup.occasion == Occasion::Change {
            return Ok(());
        }
        let grid = &state.fields.grid;
        let precipitation = &mut state.precipitation;
        let spec = Spec::new("rain", "").unit("mm/h").limits(0.0, MAX_RAIN).amount();
        match setup.inputs.declared_field(grid, "water.rain", rain, (spec, 0.0))? {
            // A raster's values are already in mm/h, so its scale is 1.
            Values::Cells(rates) => {
                let land = rates.iter().zip(&state.terrain.heights.values).filter(|(_, height)| !height.is_nan());
                precipitation.pattern = pattern_texture(&state.gpu, grid.size, &rates)?;
                precipitation.peak_factor = land.map(|(rate, _)| *rate).fold(0.0, f32::max).into();
                precipitation.scale = 1.0;
            }
            Values::Uniform(_) => {
                if precipitation.has_pattern() {
                    precipitation.pattern = pattern_texture(&state.gpu, [1; 2], &[1.0])?;
                }
                precipitation.peak_factor = 1.0;
                precipitation.scale = rain.scale;
            }
        }
        Ok(())
    }

    fn layers(&self, _: &State) -> Vec<LayerSpec<'_>> {
        Vec::new()
    }
}

fn pattern_texture(gpu: &Gpu, size: [u32; 2], factors: &[f32]) -> Result<Texture> {
    let texture = Texture::new(gpu, "rain_pattern", size, R32Float);
    texture.write(gpu, factors)?;
    Ok(texture)
}
