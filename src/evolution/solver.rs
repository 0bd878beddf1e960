//! The kernels of a step, and the textures that pass between them.

use wgpu::TextureFormat::{R32Float, R32Sint, R32Uint, Rgba32Float, Rgba32Uint};

use super::forcing::Forcing;
use super::settings::EvolutionSettings;
use crate::fields::{Geology, Grid, Ground, RockColumn, SurfaceWater};
use crate::gpu::{Bindings, Buffer, Commands, Gpu, PingPong, Texture, shader_struct};
use crate::settings::interpolate;
use crate::system::{State, round_step};

/// The textures that hold nothing from one step to the next but `structure`, with their bytes for each cell.
const TEXTURES: [(&str, wgpu::TextureFormat, u64); 10] = [
    ("structure", Rgba32Float, 16),
    ("uplifts", R32Float, 4),
    ("raised", R32Sint, 4),
    ("filled", R32Sint, 4),
    ("steepest_slopes", R32Float, 4),
    ("links", R32Uint, 4),
    ("areas", R32Float, 4),
    ("hillslopes", Rgba32Float, 16),
    ("exchanges", Rgba32Float, 16),
    ("deposits", R32Float, 4),
];
/// An explicit pass of diffusion is stable and smooth up to this product of diffusivity and time, over a cell's area.
const MAX_DIFFUSION_NUMBER: f64 = 0.1;
const MAX_CREEP_PASSES: f64 = 15.0;
/// The diffusivity of alluvium at a `deposition` of 1 or more, in m² a year.
const ALLUVIAL_DIFFUSIVITY: f64 = 1.0;
/// The cells that a thread of `evolution/update_ground` covers.
const STRIP: u32 = 4;
/// Rivers are drawn for at least this much rain, in m/s, which is 4 mm/h.
const MIN_RUNOFF: f32 = 1.1e-6;

shader_struct!("evolution/model", EvolutionStep);
shader_struct!("evolution/creep", Diffusion);
shader_struct!("evolution/draw_water", Runoff);

pub(super) struct Solver {
    pub settings: EvolutionSettings,
    pub forcing: Forcing,
    pub workspace: Workspace,
}

#[derive(Clone)]
pub(super) struct Workspace {
    /// Binds `TEXTURES`, and the buffer of the confluences.
    bindings: Bindings,
    segments: PingPong,
}

impl Workspace {
    pub fn bytes_per_cell() -> u64 {
        TEXTURES.iter().map(|(.., bytes)| bytes).sum::<u64>() + 2 * 16 + 4
    }

    pub fn new(gpu: &Gpu, grid: &Grid) -> Self {
        let mut bindings = Bindings::new().buffer("arrivals", &Buffer::zeroed(gpu, "arrivals", 4 * grid.cell_count()));
        for (name, format, _) in TEXTURES {
            let texture = Texture::new(gpu, name, grid.size, format);
            bindings = bindings.texture(name, &texture);
            if name == "structure" {
                bindings = bindings.texture("structure_out", &texture);
            }
        }
        Self { bindings, segments: PingPong::new(gpu, "segments", grid.size, Rgba32Uint) }
    }
}

impl Solver {
    /// The length of a whole step, in years.
    pub fn step_years(&self, grid: &Grid) -> f64 {
        let stable = MAX_CREEP_PASSES * MAX_DIFFUSION_NUMBER * grid.shorter_side().powi(2) / self.settings.creep;
        match self.settings.time_step {
            None => self.forcing.step_years(grid, stable),
            Some(years) if years <= stable.max(1.0) => years,
            Some(_) => round_step(stable.max(1.0)),
        }
    }

    /// Binds all that any kernel reads, for a step of `years` that ends at the geological clock's time.
    pub fn bindings(&self, state: &State, years: f64) -> Bindings {
        let settings = &self.settings;
        let [variation, strata] = settings.rock_contrasts();
        let clock = &state.geological_clock;
        let step = EvolutionStep {
            wraps: settings.edges.wraps().map(u32::from),
            years: years as f32,
            number: clock.steps() as u32,
            year: (clock.years() - years) as f32,
            uplift_factor: interpolate(&self.forcing.uplift_series, clock.years() - years / 2.0) as f32,
            follow: settings.follow as f32,
            area_exponent: settings.area_exponent as f32,
            deposition: settings.deposition as f32,
            deltas: if settings.deposition > 0.0 { settings.deltas as f32 } else { 0.0 },
            variation,
            strata,
            strata_thickness: settings.strata_thickness as f32,
            sea_level: state.config.environment.sea_level.unwrap_or(-1e9) as f32,
            counts_per_rain: self.forcing.counts_per_rain,
            seed: state.config.environment.site.seed,
        };
        (state.fields.bindings().and(&self.workspace.bindings))
            .texture("forcing", &self.forcing.texture)
            .constants("evolution", &step)
            .flag("IS_PLAIN", settings.is_plain())
            .flag("IS_FILLING", false)
    }

    pub fn record_step(&mut self, commands: &mut Commands, state: &mut State, years: f64) {
        let size = state.grid().size;
        let bindings = self.bindings(state, years);
        self.record_fill(commands, &bindings, size);
        commands.run("evolution/receivers", size, &bindings);
        record_accumulation(commands, &bindings, size);
        // A lowering fades within a few cells upstream, except along large rivers, so two jumps are enough.
        let solved = self.record_scan(commands, "evolution/incision_segments", &bindings, size, 2);
        commands.run("evolution/erode", size, &solved);
        commands.run("evolution/route_sediment", size, &bindings);
        commands.run("evolution/wear_edges", [size[0].max(size[1]), 4], &bindings);

        // The ground has no back buffer, so it passes through the water's, which is drawn anew after the steps.
        let fields = &mut state.fields;
        let mut grounds = [fields.texture::<Ground>(), fields.pair::<SurfaceWater>().back_buffer()].map(Texture::clone);
        let mut advance_ground = |bindings: Bindings| {
            let [current, spare] = &mut grounds;
            bindings.exchange("ground", current, spare)
        };
        let update = fields.advance::<RockColumn>(bindings.clone());
        commands.run("evolution/update_ground", [size[0], size[1].div_ceil(STRIP)], &advance_ground(update));
        let (passes, diffusion) = self.diffusion(&fields.grid, years);
        for _ in 0..passes {
            commands.run("evolution/creep", size, &advance_ground(bindings.clone().constants("diffusion", &diffusion)));
        }
    }

    /// Records the kernels that write the surface water and the geology of the present land.
    pub fn record_water(&mut self, commands: &mut Commands, state: &mut State) {
        let size = state.grid().size;
        let bindings = self.bindings(state, 0.0);
        self.record_fill(commands, &bindings, size);
        record_accumulation(commands, &bindings, size);
        let has_water = state.config.environment.has_surface_water;
        let runoff = Runoff {
            rate: if has_water { state.precipitation.peak_rate().max(MIN_RUNOFF.into()) as f32 } else { -1.0 },
            usual_erosion: (0.5 * self.forcing.peak_uplift).max(1e-5) as f32,
        };
        let bindings = bindings.constants("runoff", &runoff).texture("geology_out", state.fields.texture::<Geology>());
        let padded = state.grid().padded_size();
        commands.run("evolution/draw_water", padded, &state.fields.advance::<SurfaceWater>(bindings));
    }

    /// Raises the ground, and fills its depressions along the present rivers.
    fn record_fill(&mut self, commands: &mut Commands, bindings: &Bindings, size: [u32; 2]) {
        // The segments grow to about a quarter of the map's side, and the last kernel joins the rest.
        let jumps = (size[0].max(size[1]).ilog2() / 2).saturating_sub(1).max(2);
        let filling = bindings.clone().flag("IS_FILLING", true);
        let scanned = self.record_scan(commands, "evolution/raise", &filling, size, jumps);
        commands.run("evolution/fill", size, &scanned);
    }

    /// Runs `kernel`, which writes each cell's segment, and lengthens those by pointer jumping. Binds the result.
    fn record_scan(
        &mut self,
        commands: &mut Commands,
        kernel: &'static str,
        bindings: &Bindings,
        size: [u32; 2],
        jumps: u32,
    ) -> Bindings {
        let segments = &mut self.workspace.segments;
        for kernel in std::iter::once(kernel).chain((0..jumps).map(|_| "evolution/pointer_jump")) {
            commands.run(kernel, size, &bindings.clone().advance("segments", segments));
        }
        bindings.clone().texture("segments", segments)
    }

    /// The number of passes of creep, and the diffusion of each. It is odd, which returns the ground to its texture.
    fn diffusion(&self, grid: &Grid, years: f64) -> (u32, Diffusion) {
        let most = MAX_DIFFUSION_NUMBER * grid.shorter_side().powi(2);
        let passes = (self.settings.creep * years / most).ceil().min(MAX_CREEP_PASSES) as u32 | 1;
        let share = |diffusivity: f64| (diffusivity * years / f64::from(passes)).min(most) as f32;
        let spreading = ALLUVIAL_DIFFUSIVITY * self.settings.deposition.min(1.0);
        (passes, Diffusion { creep: share(self.settings.creep), spreading: share(spreading) })
    }
}

fn record_accumulation(commands: &mut Commands, bindings: &Bindings, size: [u32; 2]) {
    commands.run("evolution/count_donors", size, bindings);
    commands.run("evolution/accumulate_flow", size, bindings);
}
