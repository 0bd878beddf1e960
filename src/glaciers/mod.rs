//! Glaciers, by the shallow-ice approximation with Glen's exponent of 3 (after Argudo et al. 2020).
//!
//! ```text
//! ∂H/∂t = M + ∇·(D∇s),   D = (Γd·H⁵ + Γs·H³)·|∇s|²,   M = min(β·(s − ELA), snowfall),   ∂z/∂t = −K·u
//! ```
//!
//! | Symbol | Meaning | Unit |
//! | --- | --- | --- |
//! | `H`, `s`, `z` | the ice's thickness and surface, and its bed | m |
//! | `M`, `β`, `ELA` | the surface mass balance, its gradient, and the equilibrium line | m/yr, 1/yr, m |
//! | `Γd`, `Γs` | the coefficients of deformation, `2A(ρg)³/5`, and of sliding | 1/(m³·yr), 1/(m·yr) |
//! | `K`, `u` | the erodibility, and the sliding speed | 1, m/yr |
//!
//! The flow is solved on square blocks of cells, and the erosion on the cells. The model has no drag from the valley's
//! sides, so `u` is averaged across the glacier, and notches in the bed are sheltered (after Harbor 1992). Floating ice
//! calves, and there are no ice shelves. docs/landforms.md is its manual.

mod settings;

pub(crate) use settings::GlacierSettings;
use wgpu::TextureFormat::{R32Float, Rgba32Float};

use crate::error::Result;
use crate::fields::{CellField, Grid, Ice, Scratch, field};
use crate::gpu::{Bindings, Commands, Texture, shader_struct};
use crate::settings::Field;
use crate::system::{
    Booking, Cadence, Config, Declaration, LayerData, LayerSpec, Occasion, Setup, Stage, State, StepLimit, System,
    ThinFilm, round_step,
};

/// The weight of a cubic metre of ice, in newtons.
const SPECIFIC_WEIGHT: f64 = 910.0 * 9.81;
/// Γs at a `sliding` of 1.
const SLIDING_COEFFICIENT: f64 = 3.27;
/// A pass lasts as long as this many metres a year take to cross a block. Ice moves at most a quarter as fast.
const PASS_SPEED: f64 = 600.0;
const MAX_PASSES: f64 = 100.0;
const MAX_STEP_YEARS: f64 = 500.0;
/// Ice that is given at the start may slump at any rate, so its steps start at `FIRST_STEP_YEARS`, and are never longer
/// than this fraction of the time since.
const STEP_GROWTH: f64 = 0.2;
const FIRST_STEP_YEARS: f64 = 1e-3;

field! {
    /// The state of the flow. Every cell of a block holds its share of the block's.
    struct IceColumn {
        /// In metres of water.
        water_equivalent,
        /// The rock that the ice carries, in metres.
        debris,
        /// The flux through the block's east face, in m² a year.
        east_flux,
        /// The flux through its south face.
        south_flux,
    }
    name: "ice_column",
    ghost_cells: false,
    buffering: Single,
    persistence: SavedAndUndone,
    stores: Water = water_equivalent,
}

shader_struct!("glaciers/model", GlacierStep);

/// The system for `[glaciers]`.
#[derive(Default)]
pub(crate) struct Glaciers {
    /// `None` while it is off.
    solver: Option<Solver>,
}

struct Solver {
    settings: GlacierSettings,
    /// The cells along a block's side.
    block: u32,
    film: ThinFilm,
    /// The field settings, and the textures of the blocks that pass between the kernels.
    textures: Bindings,
}

impl System for Glaciers {
    fn stage(&self) -> Stage {
        Stage::Geology
    }

    fn declare(&self, config: &Config) -> Declaration {
        let settings = config.active::<GlacierSettings>();
        let is_on = settings.is_some();
        let rasters = settings.iter().flat_map(|own| [&own.equilibrium_line, &own.erodibility]);
        Declaration {
            fields: vec![Ice::needed_if(is_on), IceColumn::needed_if(is_on), Scratch::needed_if(is_on)],
            cadence: Cadence::Geological.when(is_on),
            private_bytes_per_cell: 4 * rasters.filter(|field| field.varies()).count() as u64,
            buffer_bytes_per_cell: 0,
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let Some(settings) = state.config.active::<GlacierSettings>().cloned() else {
            self.solver = None;
            return Ok(());
        };
        if setup.occasion == Occasion::Change && setup.previously_active() == Some(&settings) {
            return Ok(());
        }
        let mut solver = Solver::new(state, setup, settings)?;
        if setup.is_new::<IceColumn>() {
            let given = &solver.settings.thickness;
            let given = setup.inputs.field::<GlacierSettings>(state.grid(), "glaciers.thickness", given)?;
            let column = |(index, height): (usize, &f32)| {
                let thickness = if height.is_nan() { 0.0 } else { given.at(index) };
                IceColumn { water_equivalent: Ice::RELATIVE_DENSITY * thickness, ..Default::default() }
            };
            state.fields.write(&state.terrain.heights.values.iter().enumerate().map(column).collect::<Vec<_>>())?;
            let mut commands = Commands::new(&state.gpu);
            solver.record_surface(&mut commands, state);
            commands.submit()?;
        }
        self.solver = Some(solver);
        Ok(())
    }

    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        let layers = [
            LayerSpec::new("ice", |state| Ok(thickness_layer(state))),
            LayerSpec::of_field("ice_speed", |cell: &Ice| cell.speed),
        ];
        layers.into_iter().filter(|_| state.fields.has::<Ice>()).collect()
    }

    fn step_limit(&self, state: &State) -> StepLimit {
        let years = self.solver.as_ref().map_or(f64::MAX, |solver| solver.step_years(state));
        StepLimit { geological_step: years, ..StepLimit::NONE }
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        self.solver.iter_mut().for_each(|solver| solver.record_step(commands, state));
        Ok(())
    }

    fn after_geological_steps(&mut self, commands: &mut Commands, state: &mut State) {
        self.solver.iter_mut().for_each(|solver| solver.record_surface(commands, state));
    }
}

impl Solver {
    fn new(state: &State, setup: &mut Setup, settings: GlacierSettings) -> Result<Self> {
        let Grid { size, cell, .. } = *state.grid();
        let block = size[0].max(size[1]).div_ceil(settings.resolution);
        let blocks = size.map(|side| side.div_ceil(block));
        let mut upload = |key, field| state.upload_field::<GlacierSettings>(&mut setup.inputs, key, field);
        let textures = Bindings::new()
            .texture("equilibrium_line", &upload("glaciers.equilibrium_line", &settings.equilibrium_line)?)
            .texture("erodibility", &upload("glaciers.erodibility", &settings.erodibility)?)
            .texture("block_lines", &Texture::new(&state.gpu, "block_lines", blocks, R32Float))
            .texture("basal", &Texture::new(&state.gpu, "basal", blocks, Rgba32Float));
        let film = ThinFilm::new(&state.gpu, blocks, cell.map(|side| side * f64::from(block)));
        Ok(Self { settings, block, film, textures })
    }

    /// The longest pass of the flow, in years.
    fn pass_years(&self, grid: &Grid) -> f64 {
        f64::from(self.block) * grid.shorter_side() / PASS_SPEED
    }

    fn has_starting_ice(&self) -> bool {
        self.settings.thickness != Field::uniform(0.0)
    }

    fn step_years(&self, state: &State) -> f64 {
        let usual = || round_step((MAX_PASSES * self.pass_years(state.grid())).min(MAX_STEP_YEARS));
        let longest = self.settings.time_step.unwrap_or_else(usual);
        let graded = round_step((STEP_GROWTH * state.geological_clock.years()).max(FIRST_STEP_YEARS));
        if self.has_starting_ice() { longest.min(graded) } else { longest }
    }

    /// Binds what the kernels on the blocks read, for a step of `years`.
    fn material(&self, state: &State, years: f64) -> Bindings {
        let settings = &self.settings;
        let step = GlacierStep {
            deformation: (0.4 * settings.softness * SPECIFIC_WEIGHT.powi(3)) as f32,
            sliding: (SLIDING_COEFFICIENT * settings.sliding) as f32,
            balance_gradient: settings.balance_gradient as f32,
            snowfall: settings.snowfall as f32,
            moraines: settings.moraines as f32,
            sea_level: state.config.environment.sea_level.unwrap_or(-1e9) as f32,
            years: years as f32,
            block: self.block.cast_signed(),
            has_open_edges: settings.has_open_edges().into(),
            number: state.geological_clock.steps() as u32,
            seed: state.config.environment.site.seed,
            ..Default::default()
        };
        self.textures.clone().constants("glacier", &step)
    }

    fn record_step(&mut self, commands: &mut Commands, state: &State) {
        let years = state.geological_clock.step_years();
        let material = self.material(state, years);
        let all = state.fields.bindings().and(&material);
        commands.run("glaciers/coarsen", self.film.size(), &self.film.bind_to_load(all.clone()));

        let longest = self.pass_years(state.grid());
        let passes = if self.has_starting_ice() { MAX_PASSES } else { (years / longest).ceil().min(MAX_PASSES) };
        let dt = longest.min(years / passes);
        self.film.record_flow(commands, ["glaciers/flux", "glaciers/balance"], &material, passes as u32, dt);

        let basal = self.film.bind(all.clone(), dt).advance("film", &mut self.film.layer);
        commands.run("glaciers/basal", self.film.size(), &basal);
        commands.run("glaciers/erode", state.grid().size, &self.film.bind(all, dt));
        state.raise_ground(commands, Booking::ByCell);
    }

    /// Records the kernels that write the `Ice` field from the state of the flow.
    fn record_surface(&mut self, commands: &mut Commands, state: &State) {
        let all = state.fields.bindings().and(&self.material(state, 0.0));
        commands.run("glaciers/coarsen", self.film.size(), &self.film.bind_to_load(all.clone()));
        commands.run("glaciers/surface", state.grid().size, &self.film.bind(all, 0.0));
    }
}

/// The thickness at each cell. Fitting the blocks' ice to the cells' bed changes its volume a little, so it is scaled back.
fn thickness_layer(state: &State) -> LayerData {
    let textures = [state.fields.texture::<Ice>(), state.fields.texture::<IceColumn>()];
    LayerData::on_map(state, textures, |[fitted, columns]| {
        let total = |texels: &[f32]| texels.iter().step_by(4).map(|value| f64::from(*value)).sum::<f64>();
        let scale = total(&columns) / f64::from(Ice::RELATIVE_DENSITY) / total(&fitted).max(f64::MIN_POSITIVE);
        fitted.iter().step_by(4).map(|thickness| (f64::from(*thickness) * scale.min(2.0)) as f32).collect()
    })
}
