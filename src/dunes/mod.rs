//! Dunes: a continuous form of the model of Werner (1995), with wind that speeds up over relief (after Paris et al. 2019).
//!
//! ```text
//! q = Q · r² · g(slope) · (1 − shadow) · mobility,    ∂h/∂t = −∇·q
//! ```
//!
//! `Q` is a wind's flux in m² a year. `r` rises from the foot of a dune to 1 at its crest, so that a crest carries `Q` and a
//! dune of height `H` moves at `Q/H`. `g` favours gentle windward slopes, which makes a flat bed unstable. The shadow
//! ramps in from 10° to 15° under a crest.
//!
//! A pass lifts a slab of sand, lands it about two cells downwind, and lets steep slopes avalanche. Every amount is a
//! whole number of quanta, so the sand is conserved exactly. The smallest dune is about ten cells long, whatever their
//! size. docs/landforms.md is its manual.

mod settings;

use glam::DVec2;
pub(crate) use settings::DuneSettings;
use settings::{SandEdges, Wind};
use wgpu::TextureFormat::{R32Float, Rg32Float};

use crate::error::Result;
use crate::fields::{CellField, Grid, Ground, PlantCover, Sand, Scratch};
use crate::gpu::{Bindings, Commands, PingPong, Texture, shader_struct};
use crate::system::{
    Booking, Cadence, Config, Declaration, LayerSpec, Occasion, Setup, Stage, State, StepLimit, System, round_step,
};

/// The mean hop, and the thickest slab, in cells.
const HOP: f64 = 2.0;
const MAX_SLAB: f64 = 0.2;
const MAX_PASSES: f64 = 40.0;
/// Gusts veer by up to this many radians to either side.
const VEER: f64 = 0.3;
/// The gusts repeat after this many passes, so that their bind groups can be reused.
const GUSTS: u32 = 89;
/// The distances in cells over which sand avalanches after each pass in turn. Long ones carry it down a tall slip face.
const PASS_STRIDES: [i32; 4] = [1, 2, 1, 4];
/// Those of the avalanches that end a step.
const SETTLING_STRIDES: [i32; 26] = [12, 8, 8, 6, 5, 5, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1];
/// As in `shaders/dunes/model.wgsl`, in metres.
const QUANTUM: f32 = 1.0 / 32768.0;

shader_struct!("dunes/model", DunePass);

/// The system for `[dunes]`.
#[derive(Default)]
pub(crate) struct Dunes {
    /// `None` while it is off.
    solver: Option<Solver>,
}

struct Solver {
    settings: DuneSettings,
    /// The sand and the bedrock under it, during a step.
    layers: PingPong,
    /// The other textures of the kernels.
    textures: Bindings,
}

impl System for Dunes {
    fn stage(&self) -> Stage {
        Stage::Geology
    }

    fn declare(&self, config: &Config) -> Declaration {
        let settings = config.active::<DuneSettings>();
        let is_on = settings.is_some();
        let has_plants = is_on && config.environment.has_plants;
        let has_sand = is_on || config.environment.has_built_sand;
        Declaration {
            fields: vec![Sand::needed_if(has_sand), Scratch::needed_if(is_on), PlantCover::needed_if(has_plants)],
            cadence: Cadence::Geological.when(is_on),
            private_bytes_per_cell: settings.map_or(0, |own| 2 * 8 + 4 + 4 * u64::from(own.mobility.varies())),
            buffer_bytes_per_cell: 0,
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let Some(settings) = state.config.active::<DuneSettings>().cloned() else {
            self.solver = None;
            return Ok(());
        };
        let previous = setup.previously_active::<DuneSettings>();
        if setup.occasion == Occasion::Change && previous == Some(&settings) {
            return Ok(());
        }
        let mobility = state.upload_field::<DuneSettings>(&mut setup.inputs, "dunes.mobility", &settings.mobility)?;
        if previous.is_none() {
            lay_sand(state, setup, &settings)?;
        }
        let (gpu, size) = (&state.gpu, state.grid().size);
        let textures = Bindings::new()
            .texture("given_mobility", &mobility)
            .texture("mobility", &Texture::new(gpu, "mobility", size, R32Float));
        self.solver = Some(Solver { settings, layers: PingPong::new(gpu, "layers", size, Rg32Float), textures });
        Ok(())
    }

    /// Beaches and point bars are sand too, so this layer is there whenever any system has some.
    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>> {
        Vec::from_iter(state.fields.has::<Sand>().then(|| LayerSpec::of_field("sand", |cell: &Sand| cell.thickness)))
    }

    fn step_limit(&self, state: &State) -> StepLimit {
        let Some(solver) = &self.solver else { return StepLimit::NONE };
        let flux: f64 = solver.settings.winds.iter().map(|wind| wind.flux).sum();
        let years = MAX_PASSES * pass_capacity(state.grid()) / flux;
        StepLimit { geological_step: round_step(years.min(1000.0)), ..StepLimit::NONE }
    }

    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        self.solver.iter_mut().for_each(|solver| solver.record_step(commands, state));
        Ok(())
    }
}

/// The most sand that one pass carries past a line, in m² for each metre of it.
fn pass_capacity(grid: &Grid) -> f64 {
    MAX_SLAB * HOP * grid.shorter_side().powi(2)
}

/// Adds the starting sand to any that is there. In a new world it goes on top of the terrain.
fn lay_sand(state: &mut State, setup: &mut Setup, settings: &DuneSettings) -> Result<()> {
    let given = setup.inputs.field::<DuneSettings>(state.grid(), "dunes.sand", &settings.sand)?;
    let (mut ground, mut sand) = (state.fields.read::<Ground>()?, state.fields.read::<Sand>()?);
    let whole_quanta = |metres: f32| (metres / QUANTUM).round() * QUANTUM;
    for index in (0..sand.len()).filter(|index| !state.terrain.heights.values[*index].is_nan()) {
        let (added, lying) = (whole_quanta(given.at(index)), whole_quanta(sand[index].thickness));
        sand[index].thickness = if setup.occasion == Occasion::Start { lying + added } else { lying.max(added) };
        ground[index].base += added;
        ground[index].soil += added;
    }
    if setup.occasion == Occasion::Start {
        state.fields.write(&ground)?;
        state.geological_clock.is_terrain_stale = true;
    }
    state.fields.write(&sand)
}

impl Solver {
    fn record_step(&mut self, commands: &mut Commands, state: &State) {
        let (grid, environment) = (state.grid(), &state.config.environment);
        let wraps = self.settings.edges == SandEdges::Wrap;
        let all = state.fields.bindings().and(&self.textures).flag("WRAPS", wraps);
        let still = DunePass {
            sea_level: environment.sea_level.unwrap_or(-1e9) as f32,
            seed: environment.site.seed.wrapping_mul(0x9e37).wrapping_add(state.geological_clock.steps() as u32),
            has_plants: environment.has_plants.into(),
            ..Default::default()
        };
        let layers = &mut self.layers;
        let mut run = |kernel, pass: &DunePass, writes_layers| {
            let bindings = all.clone().constants("dune", pass).advance_if(writes_layers, "layers", layers);
            commands.run(kernel, grid.size, &bindings);
        };
        run("dunes/load", &still, true);
        let mut number = (state.geological_clock.steps() % u64::from(GUSTS)) as u32 * MAX_PASSES as u32;
        let mut avalanches = Vec::new();
        for wind in &self.settings.winds {
            let carried = wind.flux * state.geological_clock.step_years();
            let passes = (carried / pass_capacity(grid)).ceil().min(MAX_PASSES);
            let slab = MAX_SLAB * (carried / passes / pass_capacity(grid)).min(1.0);
            for _ in 0..passes as u32 {
                number += 1;
                let stride = PASS_STRIDES[number as usize % PASS_STRIDES.len()];
                avalanches.push(DunePass { stride, ..gust(grid, wind, number % GUSTS, slab) });
            }
        }
        for pass in
            avalanches.into_iter().chain(SETTLING_STRIDES.map(|stride| DunePass { stride, ..Default::default() }))
        {
            if pass.slab > 0.0 {
                run("dunes/lift", &pass, false);
                run("dunes/land", &pass, true);
            }
            run("dunes/slip", &pass, false);
            run("dunes/avalanche", &pass, true);
        }
        run("dunes/store", &still, false);
        state.raise_ground(commands, if wraps { Booking::None } else { Booking::ByCell });
    }
}

/// One pass of a wind, which lifts a `slab` of this many cells' sides. Its direction, its hop and the places where it
/// samples the ground vary with its `number`, so that no crest locks to the grid.
fn gust(grid: &Grid, wind: &Wind, number: u32, slab: f64) -> DunePass {
    // These are the steps of a low-discrepancy sequence in three dimensions.
    let [spacing, veer, length] =
        [0.819_172_5, 0.671_043_6, 0.549_700_5].map(|step| (f64::from(number) * step).fract());
    let direction = DVec2::from_angle(VEER * (2.0 * veer - 1.0)).rotate(wind.direction());
    let (side, cell) = (grid.shorter_side(), DVec2::from(grid.cell));
    let taps = std::array::from_fn(|index| {
        let offset = (direction * 1.5f64.powf(index as f64 + spacing) * side / cell).round();
        let offset = offset % DVec2::from(grid.size.map(f64::from));
        [offset.x, offset.y, 1.0 / (offset * cell).length().max(side), 0.0].map(|value| value as f32)
    });
    // Veering shortens the hop along the wind, and this factor makes up for that.
    let hop = direction * HOP * (0.7 + 0.6 * length) * (VEER / VEER.sin()) * side / cell;
    DunePass {
        taps,
        direction: direction.as_vec2().into(),
        // On a map of very few cells a hop would otherwise go round it more than once.
        hop: (hop % DVec2::from(grid.size.map(f64::from))).as_vec2().into(),
        slab: (slab * side) as f32,
        ..Default::default()
    }
}
