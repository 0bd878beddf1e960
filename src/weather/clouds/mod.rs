//! Clouds. Every kind makes the same two things once a tick: a volume of vapour for the picture, and a map of cover and rain.
//!
//! The automaton is that of Dobashi et al. 2000. A column's layers are the bits of one float, so a thread steps them all at once.

mod blobs;
mod patterns;
mod settings;
#[cfg(test)]
mod tests;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use wgpu::TextureFormat::{Rg32Float, Rgba32Float};

use patterns::Pattern;
pub(crate) use settings::{CloudKind, CloudSettings, PlacedCloud};

use super::Locale;
use crate::error::Result;
use crate::fields::{Calendar, Grid, Rainfall};
use crate::gpu::{Bindings, Buffer, Commands, Gpu, PingPong, Texture, mirror};

/// Of the clouds' own time.
const TICK_SECONDS: f64 = 15.0;
/// The automaton runs this long before time starts.
const FIRST_TICKS: u32 = 48;
const MOST_LAYERS: usize = 24;

mirror! {
    /// `shaders/weather/clouds/sky.wgsl` explains these.
    struct Sky {
        size: [u32; 3],
        tick: u32,
        cell: [f32; 3],
        base: f32,
        chances: [u32; 3],
        seed: u32,
        windward: [f32; 2],
        drift: [f32; 2],
        squares: u32,
        blend: f32,
        threshold: f32,
        tiles: f32,
        shifts: [[i32; 4]; MOST_LAYERS],
    }
}

/// All that a saved world needs, beside the textures.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct CloudState {
    pub cells: [u32; 2],
    /// Of the ticks.
    pub calendar: Calendar,
    /// How far the air at their base has blown, in metres east and south.
    pub drift: [f64; 2],
}

impl CloudState {
    /// The name and the shape of each of `Clouds::arrays`.
    pub fn shapes(&self) -> [(&'static str, [usize; 3]); 3] {
        [("cloud_bits", 4), ("cloud_history", 4), ("overcast", 2)]
            .map(|(name, channels)| (name, [self.cells[1] as usize, self.cells[0] as usize, channels]))
    }

    pub fn is_sound(&self) -> bool {
        self.calendar.is_sound()
            && self.cells.iter().all(|side| (8..=512).contains(side))
            && self.drift.iter().all(|metres| metres.abs() < 1e15)
    }
}

pub(crate) struct Clouds {
    pub settings: CloudSettings,
    pub locale: Locale,
    pub state: CloudState,
    grid: Grid,
    /// Of the square, in metres.
    pub width: f64,
    bits: PingPong,
    history: PingPong,
    floor: Texture,
    pub overcast: Texture,
    /// The last four ticks, one to a channel, all where the wind has carried them by the last.
    pub vapour: Texture,
    /// The automaton's bits before they are smoothed, or another kind's pattern.
    scratch: Texture,
}

impl Clouds {
    /// With no vapour until `start` or `resume`.
    pub fn new(gpu: &Gpu, settings: &CloudSettings, locale: Locale, grid: &Grid, now: f64) -> Self {
        let (cells, seed) = (settings.cells, locale.seed);
        let size = [cells[0], cells[1], settings.layers];
        let pattern = match settings.kind {
            CloudKind::Automaton => None,
            CloudKind::Cumulus | CloudKind::Cirrus => Some(Pattern::noise(seed, true)),
            CloudKind::Layer => Some(Pattern::midpoint([256, 256, 1], seed)),
            CloudKind::Midpoint => Some(Pattern::midpoint([64; 3], seed)),
            CloudKind::Noise => Some(Pattern::noise(seed, false)),
        };
        let scratch = Texture::volume(gpu, "cloud_pattern", pattern.as_ref().map_or(size, |pattern| pattern.size));
        pattern.inspect(|pattern| scratch.write_volume(gpu, &pattern.texels()));
        let mut clouds = Self {
            settings: settings.clone(),
            locale,
            state: CloudState { cells, calendar: Calendar::new(now), drift: [0.0; 2] },
            grid: grid.clone(),
            width: 0.0,
            bits: PingPong::new(gpu, "cloud_bits", cells, Rgba32Float),
            history: PingPong::new(gpu, "cloud_history", cells, Rgba32Float),
            floor: Texture::new(gpu, "cloud_floor", cells, Rg32Float),
            overcast: Texture::new(gpu, "overcast", cells, Rg32Float),
            vapour: Texture::volume(gpu, "vapour", size),
            scratch,
        };
        clouds.retune(settings, locale, now);
        clouds
    }

    /// Whether it can go on under these settings.
    pub fn suits(&self, settings: &CloudSettings) -> bool {
        let shape = |settings: &CloudSettings| (settings.kind, settings.cells, settings.layers);
        shape(&self.settings) == shape(settings)
    }

    pub fn retune(&mut self, settings: &CloudSettings, locale: Locale, now: f64) {
        if settings.time_lapse != self.settings.time_lapse {
            self.state.calendar.restart(now, self.ticks_an_hour());
        }
        let map = DVec2::from(self.grid.extent()).max_element();
        (self.settings, self.locale) = (settings.clone(), locale);
        self.width = settings.width.unwrap_or((1.5 * map).max(16_000.0)).max(map);
    }

    /// Lets the clouds form, with no time passing and no wind. `land` binds the fields.
    pub fn start(&mut self, gpu: &Gpu, land: &Bindings) -> Result<()> {
        let mut commands = Commands::new(gpu);
        for round in 0..if self.settings.kind == CloudKind::Automaton { FIRST_TICKS } else { 0 } {
            let bindings = self.bind(gpu, land, self.state.drift, !round);
            self.step(&mut commands, bindings);
        }
        self.condense(&mut commands, land, true);
        commands.submit()
    }

    pub fn arrays(&self) -> [&Texture; 3] {
        [&self.bits, &self.history, &self.overcast]
    }

    /// Takes up a saved state, once `arrays` hold theirs.
    pub fn resume(&mut self, gpu: &Gpu, land: &Bindings, state: CloudState) -> Result<()> {
        self.state = state;
        let mut commands = Commands::new(gpu);
        self.condense(&mut commands, land, false);
        commands.submit()
    }

    /// Only the last of several ticks need be seen.
    pub fn tick(&mut self, gpu: &Gpu, land: &Bindings, count: u32) -> Result<()> {
        let mut commands = Commands::new(gpu);
        for _ in 0..count {
            let before = self.state.drift;
            self.state.drift = (DVec2::from(before) + self.stride()).into();
            self.state.calendar.count += 1;
            if self.settings.kind == CloudKind::Automaton {
                let bindings = self.bind(gpu, land, before, self.state.calendar.count);
                self.step(&mut commands, bindings);
            }
        }
        self.condense(&mut commands, land, true);
        commands.submit()
    }

    pub fn ticks_an_hour(&self) -> f64 {
        3600.0 * self.settings.time_lapse / TICK_SECONDS
    }

    /// How far the air at their base moves in a tick, in metres.
    pub fn stride(&self) -> DVec2 {
        2.0 * TICK_SECONDS * self.locale.wind.as_dvec2()
    }

    /// How many times as far the vapour moves at the base, and at the top.
    pub fn paces(&self) -> [f64; 2] {
        if self.settings.kind == CloudKind::Automaton {
            [1.0, 1.0 + self.settings.shear]
        } else {
            [1.0 + 0.3 * self.settings.shear; 2]
        }
    }

    /// The height of their base, and their thickness.
    pub fn slab(&self) -> [f64; 2] {
        let ([low, high], CloudSettings { kind, base, thickness, .. }) = (self.locale.heights, &self.settings);
        let usual = (low + 900.0).max(low + 0.8 * (high - low)) + if *kind == CloudKind::Cirrus { 5000.0 } else { 0.0 };
        [
            base.unwrap_or(usual),
            thickness * if matches!(kind, CloudKind::Cirrus | CloudKind::Layer) { 0.2 } else { 1.0 },
        ]
    }

    /// With no steady rain.
    pub fn rainfall(&self) -> Rainfall {
        let from_clouds = (self.settings.rain / 3.6e6) as f32;
        Rainfall { windward: self.windward(), from_clouds, width: self.width as f32, ..Rainfall::NONE }
    }

    fn windward(&self) -> [f32; 2] {
        (2.5 * self.settings.orographic as f32 * (self.locale.wind / 3.0).clamp_length_max(1.0)).into()
    }

    pub fn size(&self) -> [u32; 3] {
        [self.state.cells[0], self.state.cells[1], self.settings.layers]
    }

    fn cell(&self) -> DVec3 {
        DVec2::splat(self.width).extend(self.slab()[1]) / glam::UVec3::from(self.size()).as_dvec3()
    }

    /// `before` is the drift before this tick.
    fn sky(&self, before: [f64; 2], tick: u32) -> Sky {
        let (settings, cell, [slowest, fastest]) = (&self.settings, self.cell(), self.paces());
        let shift = |layer: usize| {
            let pace = slowest + (fastest - slowest) * (layer as f64 + 0.5) / f64::from(settings.layers);
            let [old, new] = [before, self.state.drift].map(|drift| DVec2::from(drift) * pace / cell.truncate());
            let (whole, lag) = (
                (new.round() - old.round()).clamp_length_max(1e4).as_ivec2(),
                (256.0 * (new - new.round())).as_ivec2(),
            );
            [whole.x, whole.y, lag.x, lag.y]
        };
        let span = match settings.kind {
            CloudKind::Cumulus => 1.5,
            CloudKind::Layer => 4.0,
            _ => 6.0,
        };
        let tiles = (self.width / (span * settings.size)).round().max(1.0);
        Sky {
            size: self.size(),
            tick,
            cell: cell.as_vec3().into(),
            base: self.slab()[0] as f32,
            chances: [settings.extinction * 65_536.0, settings.humidity * 65_536.0, settings.activation * 16_777_216.0]
                .map(|chance| chance as u32),
            seed: self.locale.seed,
            windward: self.windward(),
            drift: (DVec2::from(self.state.drift) * slowest * tiles / self.width).fract_gl().as_vec2().into(),
            squares: self.squares()[0],
            blend: settings.blend as f32,
            threshold: Pattern::threshold(settings.cover),
            tiles: tiles as f32,
            shifts: std::array::from_fn(shift),
        }
    }

    fn bind(&self, gpu: &Gpu, land: &Bindings, before: [f64; 2], tick: u32) -> Bindings {
        let (blobs, firsts) = self.blobs_by_square();
        (land.clone().constants("sky", &self.sky(before, tick)))
            .buffer("blobs", &Buffer::structs(gpu, "blobs", &blobs))
            .buffer("first_blobs", &Buffer::array(gpu, "first_blobs", &firsts))
            .texture("cloud_floor", &self.floor)
    }

    fn step(&mut self, commands: &mut Commands, bindings: Bindings) {
        let cells = self.state.cells;
        commands.run("weather/clouds/terrain", cells, &bindings);
        commands.run("weather/clouds/grow", cells, &bindings.clone().advance("cloud_bits", &mut self.bits));
        commands.run(
            "weather/clouds/blow",
            cells,
            &bindings.advance("cloud_bits", &mut self.bits).advance("cloud_history", &mut self.history),
        );
    }

    /// Makes the vapour, and perhaps the overcast from that.
    fn condense(&self, commands: &mut Commands, land: &Bindings, makes_overcast: bool) {
        let (cells, bindings) =
            (self.state.cells, self.bind(commands.gpu(), land, self.state.drift, self.state.calendar.count));
        let kernel = match self.settings.kind {
            CloudKind::Automaton => {
                commands.run(
                    "weather/clouds/unpack",
                    cells,
                    &bindings.clone().texture("cloud_history", &self.history).texture("shaped", &self.scratch),
                );
                "weather/clouds/smooth"
            }
            CloudKind::Cumulus | CloudKind::Cirrus => "weather/clouds/spheres",
            CloudKind::Layer | CloudKind::Midpoint | CloudKind::Noise => "weather/clouds/field",
        };
        let shaping = bindings.clone().texture("rough", &self.scratch).texture("cloud_pattern", &self.scratch);
        commands.run(kernel, cells, &shaping.texture("shaped", &self.vapour));
        if makes_overcast {
            commands.run("weather/clouds/terrain", cells, &bindings);
            commands.run(
                "weather/clouds/overcast",
                cells,
                &bindings.texture("vapour", &self.vapour).texture("columns", &self.overcast),
            );
        }
    }
}
