//! Volcanism: vents build cinder cones, and lava flows as a Bingham fluid (after Hulme 1974) until it sets.
//!
//! ```text
//! q = −(ρg·h³ / 3η) · (1 − 1.5a + 0.5a³) · ∇s,    a = τ / (ρg·h·|∇s|) < 1
//! ```
//!
//! | Symbol | Meaning | Unit |
//! | --- | --- | --- |
//! | `q`, `h`, `s` | the lava's flux, thickness and surface | m²/s, m, m |
//! | `η`, `τ` | its viscosity and yield strength, which both rise as it cools | Pa·s, Pa |
//! | `a` | the fraction of the thickness that moves as a rigid plug | 1 |
//!
//! A flow stops where `a` is 1. Its heat is one number for each cell, so it has no crust or tubes. Molten lava is part of
//! the ground, and so dams water. It does not leave the map. docs/landforms.md is its manual.

mod eruption;
mod settings;

use eruption::Eruption;
pub(crate) use settings::{Vent, VolcanismSettings};
use wgpu::TextureFormat::Rgba32Float;

use crate::error::Result;
use crate::fields::{CellField, Grid, Lava, Quantity, Scratch, field};
use crate::gpu::{Bindings, Buffer, Commands, Texture, shader_struct};
use crate::random::Random;
use crate::system::{
    Booking, Cadence, Config, Declaration, LayerSpec, Occasion, Setup, Stage, State, StepLimit, System, ThinFilm,
    round_step,
};

/// The volume that the largest vent erupts in one pass of the flow, in cubes of a cell's side.
const PASS_VOLUME: f64 = 1.5;
const MAX_PASSES: f64 = 50.0;
/// On coarse cells a step could be far longer, but an eruption would then jump in the window.
const MAX_STEP_YEARS: f64 = 2.0;

field! {
    /// The lava's flux through a cell's faces, in m²/s.
    struct LavaFlux {
        east,
        south,
    }
    name: "lava_flux",
    ghost_cells: false,
    buffering: Single,
    persistence: SavedAndUndone,
    stores: Nothing,
}

shader_struct!("volcanism/model", LavaStep);

/// The system for `[volcanism]`.
#[derive(Default)]
pub(crate) struct Volcanism {
    /// `None` while it is off.
    solver: Option<Solver>,
}

struct Solver {
    /// Its `vents` are never empty.
    settings: VolcanismSettings,
    film: ThinFilm,
    textures: Bindings,
}

impl System for Volcanism {
    fn stage(&self) -> Stage {
        Stage::Geology
    }

    fn declare(&self, config: &Config) -> Declaration {
        let settings = config.active::<VolcanismSettings>();
        let is_on = settings.is_some();
        let bytes =
            |own: &VolcanismSettings| ThinFilm::BYTES_PER_CELL + 16 + 4 * u64::from(own.yield_strength.varies());
        Declaration {
            fields: vec![Lava::needed_if(is_on), LavaFlux::needed_if(is_on), Scratch::needed_if(is_on)],
            cadence: Cadence::Geological.when(is_on),
            private_bytes_per_cell: settings.map_or(0, bytes),
            buffer_bytes_per_cell: 0,
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let Some(mut settings) = state.config.active::<VolcanismSettings>().cloned() else {
            self.solver = None;
            return Ok(());
        };
        if setup.occasion == Occasion::Change && setup.previously_active() == Some(&settings) {
            return Ok(());
        }
        let grid = state.grid();
        for (index, vent) in settings.vents.iter().enumerate() {
            grid.cell_at(vent.at, &format!("volcanism.vents.{index}.at"))?;
        }
        if settings.vents.is_empty() {
            settings.vents.push(Vent { at: grid.to_map(grid.extent().map(|side| side / 2.0)), ..Default::default() });
        }
        let key = "volcanism.yield_strength";
        let strength = state.upload_field::<VolcanismSettings>(&mut setup.inputs, key, &settings.yield_strength)?;
        let textures = Bindings::new()
            .texture("yield_strength", &strength)
            .texture("sources", &Texture::new(&state.gpu, "sources", grid.size, Rgba32Float));
        self.solver = Some(Solver { settings, film: ThinFilm::new(&state.gpu, grid.size, grid.cell), textures });
        Ok(())
    }

    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        let layers = [
            LayerSpec::of_field("lava", |cell: &Lava| cell.molten),
            LayerSpec::of_field("volcanic_rock", |cell: &Lava| cell.rock),
        ];
        layers.into_iter().filter(|_| state.fields.has::<Lava>()).collect()
    }

    fn step_limit(&self, state: &State) -> StepLimit {
        let Some(solver) = &self.solver else { return StepLimit::NONE };
        let years = MAX_PASSES * solver.pass_years(state.grid());
        StepLimit { geological_step: round_step(years.min(MAX_STEP_YEARS)), ..StepLimit::NONE }
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        self.solver.iter_mut().for_each(|solver| solver.record_step(commands, state));
        Ok(())
    }
}

impl Solver {
    /// The rate of the largest vent, open or not, in m³ a year. The lava's clock follows it.
    fn peak_rate(&self) -> f64 {
        self.settings.vents.iter().map(|vent| vent.rate).fold(1.0, f64::max)
    }

    fn pass_years(&self, grid: &Grid) -> f64 {
        PASS_VOLUME * grid.shorter_side().powi(3) / self.peak_rate()
    }

    fn record_step(&mut self, commands: &mut Commands, state: &mut State) {
        let (settings, grid) = (&self.settings, state.grid().clone());
        let (years, seed) = (state.geological_clock.step_years(), state.config.environment.site.seed);
        let span = [state.geological_clock.years() - years, state.geological_clock.years()];
        let erupted = |vent: &Vent| vent.erupted_by(span[1]) - vent.erupted_by(span[0]);
        let open = settings.vents.iter().zip(0..).filter(|(vent, _)| erupted(vent) > 0.0);
        let eruptions: Vec<_> =
            open.map(|(vent, index)| Eruption::of(&grid, settings, vent, span, Random::child(seed, index))).collect();
        let volume: f64 = settings.vents.iter().map(erupted).sum();
        state.fields.balance.on_cpu.record_change(Quantity::Ground, volume / grid.cell_area());

        let passes = (years / self.pass_years(&grid)).ceil().clamp(4.0, MAX_PASSES);
        let dt = years * self.peak_rate() / settings.effusion / passes;
        let step = LavaStep {
            viscosity: settings.viscosity as f32,
            variation: settings.variation as f32,
            cooling: (dt / (3600.0 * settings.cooling_time)) as f32,
            weathering: (years / settings.weathering_time) as f32,
            sea_level: state.config.environment.sea_level.unwrap_or(-1e9) as f32,
            passes: passes as f32,
            eruption_count: eruptions.len() as u32,
            seed,
        };
        let material = self.textures.clone().constants("volcano", &step);
        let all = state.fields.bindings().and(&material);
        let load = all.clone().buffer("eruptions", &Buffer::structs(&state.gpu, "eruptions", &eruptions));
        commands.run("volcanism/load", grid.size, &self.film.bind_to_load(load));
        self.film.record_flow(commands, ["volcanism/flux", "volcanism/cool"], &material, passes as u32, dt);
        commands.run("volcanism/store", grid.size, &state.fields.advance::<Lava>(self.film.bind(all, dt)));
        state.raise_ground(commands, Booking::None);
    }
}
