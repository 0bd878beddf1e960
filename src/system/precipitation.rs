//! Precipitation, which surface water, snow, soil and fire all read.
//!
//! The rate at a cell is `steady · pattern · storm + from_clouds · cloud intensity · orographic factor`, in m/s.
//! `shaders/fields/rain.wgsl` and `storm.wgsl` evaluate it.

use std::sync::Arc;

use wgpu::TextureFormat::R32Float;

use super::storm::Storm;
use super::{
    Buildings, Cadence, Config, Declaration, Environment, LayerSpec, Occasion, Setup, Stage, State, StepLimit, System,
};
use crate::error::Result;
use crate::fields::Values;
use crate::gpu::{Bindings, Commands, Gpu, Texture, shader_struct};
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
    /// The mean factor among those cells.
    mean_factor: f64,
    storm: Arc<Storm>,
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
            mean_factor: 1.0,
            storm: Storm::steady(gpu)?.into(),
            clouds: None,
            clear_sky: Texture::new(gpu, "clear_sky", [1; 2], R32Float),
        })
    }

    /// The steady rain in m/s, before it is multiplied by its pattern and by any storm.
    pub fn steady_rate(&self) -> f32 {
        (self.scale * MM_PER_HOUR) as f32
    }

    /// The most that `water.rain` ever gives any cell, in m/s.
    pub fn peak_rate(&self) -> f64 {
        self.peak_factor * self.scale * self.storm.peak * MM_PER_HOUR
    }

    /// The storm's mean factor on the steady rain, at a time in seconds.
    pub fn storm_factor(&self, time: f64) -> f64 {
        self.storm.mean_at(time)
    }

    /// The mean of `water.rain` over the land, as seconds and mm/h with straight lines between them.
    pub fn hyetograph(&self) -> Vec<[f64; 2]> {
        self.storm.means.iter().map(|[time, factor]| [*time, factor * self.mean_factor * self.scale]).collect()
    }

    /// The mean of `water.rain` over the land at a time in seconds, in mm/h.
    pub fn mean_intensity(&self, time: f64) -> f64 {
        self.storm_factor(time) * self.mean_factor * self.scale
    }

    pub fn has_radar(&self) -> bool {
        self.storm.has_radar()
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
        self.storm.bind(bindings).texture("rain_pattern", &self.pattern).texture("cloud_cover", cover)
    }
}

/// The system that loads `water.rain` into the shared precipitation, with the buildings that shed it.
#[derive(Default)]
pub(crate) struct Rain;

impl System for Rain {
    fn stage(&self) -> Stage {
        Stage::Input
    }

    fn declare(&self, config: &Config) -> Declaration {
        let Environment { rain, buildings, .. } = &config.environment;
        Declaration {
            private_bytes_per_cell: if rain.varies() || buildings.varies() { 4 } else { 0 },
            cadence: Cadence::Steps(1).when(rain.varies_with_time()),
            ..Declaration::PASSIVE
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let rain = &state.config.environment.rain;
        let is_same = setup.previous.is_some_and(|previous| previous.environment.rain == *rain);
        if is_same && setup.occasion == Occasion::Change {
            return Ok(());
        }
        if setup.occasion != Occasion::Change {
            state.buildings = Buildings::read(state, &state.config.environment.buildings, &mut setup.inputs)?.into();
        }
        let storm = Storm::new(state, rain, &mut setup.inputs)?;
        let spec = Spec::new("rain", "").unit("mm/h").limits(0.0, MAX_RAIN).amount().storm();
        // A factor on a storm is no amount: it is 1 where it has no data, and is interpolated.
        let declaration = match rain.varies_with_time() {
            true => (Spec { is_amount: false, ..rain.pattern_spec(spec) }, 1.0),
            false => (spec, 0.0),
        };
        let heights = &state.terrain.heights;
        let rates = setup.inputs.declared_field(state.grid(), "water.rain", rain, declaration)?;
        let precipitation = &mut state.precipitation;
        match state.buildings.shed(rates, heights) {
            // The cells' values are already in mm/h, so their scale is 1.
            Values::Cells(rates) => {
                let land = rates.iter().zip(&heights.values).filter(|(_, height)| !height.is_nan());
                let land: Vec<_> = land.map(|(rate, _)| f64::from(*rate)).collect();
                precipitation.pattern = pattern_texture(&state.gpu, heights.size, &rates)?;
                precipitation.peak_factor = land.iter().copied().fold(0.0, f64::max);
                precipitation.mean_factor = land.iter().sum::<f64>() / land.len().max(1) as f64;
                precipitation.scale = 1.0;
            }
            Values::Uniform(_) => {
                if precipitation.has_pattern() {
                    precipitation.pattern = pattern_texture(&state.gpu, [1; 2], &[1.0])?;
                }
                (precipitation.peak_factor, precipitation.mean_factor) = (1.0, 1.0);
                precipitation.scale = rain.scale;
            }
        }
        precipitation.storm = storm.into();
        if !rain.varies_with_time() {
            return Ok(());
        }
        let mut commands = Commands::new(&state.gpu);
        self.step(&mut commands, state)?;
        commands.submit()
    }

    fn layers(&self, _: &State) -> Vec<LayerSpec<'_>> {
        Vec::new()
    }

    fn step_limit(&self, state: &State) -> StepLimit {
        StepLimit { interval: state.precipitation.storm.max_step(), ..StepLimit::NONE }
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        state.precipitation.storm.update(commands, &state.clock);
        Ok(())
    }
}

fn pattern_texture(gpu: &Gpu, size: [u32; 2], factors: &[f32]) -> Result<Texture> {
    let texture = Texture::new(gpu, "rain_pattern", size, R32Float);
    texture.write(gpu, factors)?;
    Ok(texture)
}
