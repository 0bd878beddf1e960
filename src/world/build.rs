//! Building a world: generating or importing its ground, carving it, applying the stack, and starting the systems on
//! it.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::overview::STARTING_HEIGHTS;
use super::{Headroom, Layer, World, kernel_choice};
use crate::carve::Carving;
use crate::error::{Error, ErrorKind, Result};
use crate::fields::{BalanceCounters, CellField, Fields, Geology, Grid, GroundBelow, Inputs, Overview, Sand};
use crate::gpu::Gpu;
use crate::planet::{Planet, PlanetSettings};
use crate::scene::archive::Summary;
use crate::scene::{CameraSettings, Scene, Settings, registered_systems};
use crate::settings::Table;
use crate::stack::{CoarseChange, EvolutionJob, Group, Land, LandformTables, Stack, StackCache, fingerprint};
use crate::system::{ClockState, Scheduler, Setup, State};
use crate::terrain::{Terrain, TerrainSettings, TerrainSource};
use crate::water::WaterSettings;

/// The state of a build between two iterations of carving, or two entries of the stack.
pub(crate) struct BuildProgress<'a> {
    gpu: &'a Gpu,
    settings: &'a Settings,
    /// The fraction of the work that is done.
    pub fraction: f32,
    carving: Option<&'a Carving>,
    georeferenced: bool,
}

/// Is called as a build goes on, and may cancel it.
type Observer<'a> = &'a mut dyn FnMut(&BuildProgress) -> ControlFlow<()>;

impl BuildProgress<'_> {
    /// A world of the carving so far, only to be drawn, if it is on a level of at most `max_cells`. It has the scene's
    /// look and its sea, and no running system.
    pub fn preview(&self, max_cells: usize) -> Option<Result<World>> {
        // The carving is no likeness of the land if the stack goes on to do more than erode it.
        let is_alike = self.settings.stack.iter().all(|entry| entry.group() == Group::Erosion || !entry.is_enabled());
        let carving = self.carving.filter(|carving| carving.cell_count() <= max_cells && is_alike)?;
        let scene = Scene { settings: self.settings.for_preview(), ..Scene::default() };
        Some(carving.so_far().and_then(|(grid, heights)| {
            World::on_land(self.gpu, scene, Land::bare(grid, heights), self.georeferenced, Vec::new())
        }))
    }
}

impl World {
    /// Builds the scene's starting world, or resumes the one that it was saved with.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        Self::with_progress(gpu, scene, |_| ControlFlow::Continue(()))
    }

    /// Like [`new`](Self::new), and reports the fraction of the carving, the stack and the head start that is done. If
    /// `progress` breaks, building stops with [`ErrorKind::Cancelled`]. It is never called for a scene that has none.
    pub fn with_progress(gpu: &Gpu, scene: &Scene, mut progress: impl FnMut(f32) -> ControlFlow<()>) -> Result<Self> {
        Self::observed(gpu, scene, &StackCache::none(), &mut |build| progress(build.fraction))
    }

    /// Like `with_progress`, for an observer that also wants previews of the land. It reuses what `cache` holds.
    pub(crate) fn observed(gpu: &Gpu, scene: &Scene, cache: &StackCache, observer: Observer) -> Result<Self> {
        let built = match &scene.saved {
            Some(saved) => Self::resume(gpu, scene, saved),
            None => Self::start(gpu, scene.clone(), cache, None, &Overview::None, observer),
        };
        built.map_err(|error| scene.origins.locate(error))
    }

    /// The grid that a scene on land will have. It reads any heightmap, and builds nothing.
    pub(crate) fn grid_of(gpu: &Gpu, scene: &Scene) -> Result<Grid> {
        if let Some(saved) = &scene.saved {
            return Ok(saved.summary.grid.clone());
        }
        let (mut assets, mut warnings) = (scene.assets.clone(), Vec::new());
        let inputs = &mut Inputs::new(&mut assets, &mut warnings, false);
        let source = TerrainSource::new(gpu, &scene.settings.terrain, scene.settings.seed, inputs);
        source.map(|source| source.grid).map_err(|error| scene.origins.locate(error))
    }

    /// A world that is only to be drawn, of the scene's land on at most `max_side` cells a side.
    pub(crate) fn preview(gpu: &Gpu, scene: &Scene, cache: &StackCache, max_side: u32) -> Result<Self> {
        let still = Scene { settings: scene.settings.for_preview(), ..scene.clone() };
        let built = Self::start(gpu, still, cache, Some(max_side), &Overview::None, &mut |_| ControlFlow::Continue(()));
        built.map_err(|error| scene.origins.locate(error))
    }

    /// Makes the scene's terrain, applies its carving and its stack, and starts the systems on the result.
    pub(super) fn start(
        gpu: &Gpu,
        mut scene: Scene,
        cache: &StackCache,
        max_side: Option<u32>,
        overview: &Overview,
        observer: Observer,
    ) -> Result<Self> {
        let mut warnings = Vec::new();
        let settings = &scene.settings;
        settings.check_names(&scene.origins)?;
        let mut assets = scene.assets.clone();
        let inputs = &mut Inputs::new(&mut assets, &mut warnings, false);
        inputs.overview = overview.clone();
        // A planet in orbit gets a placeholder terrain, so that it can be timed and saved like any other world.
        let placeholder = TerrainSettings { cells: Some([2, 2]), ..Default::default() };
        let terrain = if settings.is_on_land() { &settings.terrain } else { &placeholder };
        let mut source = TerrainSource::new(gpu, terrain, settings.seed, inputs)?;
        let coarser = max_side.filter(|side| *side < source.grid.size[0].max(source.grid.size[1]));
        let grid = coarser.map_or_else(|| source.grid.clone(), |side| source.grid.spanned_by(side));
        Self::check_memory(gpu, &scene, &grid, Headroom::default())?;
        if let Some(water) = settings.water().filter(|_| max_side.is_none()) {
            source.warn_of_flood_faults(water.rain != WaterSettings::default().rain, inputs);
        }
        use_planet_site(gpu, settings, &mut source, inputs)?;

        let georeferenced = inputs.georeferenced;
        let observer = RefCell::new(observer);
        let notify = |progress: &BuildProgress| match observer.borrow_mut()(progress) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::of_kind(ErrorKind::Cancelled, "carving was cancelled")),
        };
        // A head start takes the longest of all.
        let build_share = if settings.has_geology() && settings.head_start > 0.0 { 0.2 } else { 1.0 };
        let report = |fraction: f32, carving: Option<&Carving>| {
            notify(&BuildProgress { gpu, settings, fraction: build_share * fraction, carving, georeferenced })
        };
        // `[carve]` and the stack each take half of the progress, if the scene has both.
        let carve_share = if settings.has_stack() { 0.5 * f32::from(settings.carve().is_some()) } else { 1.0 };
        let base = |inputs: &mut Inputs| {
            carved(gpu, settings, &source, &grid, inputs, &|carving| {
                report(carve_share * carving.progress(), Some(carving))
            })
        };
        let land = if settings.has_stack() {
            let stack = Stack {
                gpu,
                grid: &grid,
                regions: &[],
                entries: &settings.stack,
                seed: settings.seed,
                sea_level: settings.sea_level(),
                cache,
                evolve: Self::evolved,
                report: &|fraction| report(carve_share + (1.0 - carve_share) * fraction, None),
            };
            let planet = settings.planet.clone().map(|planet| PlanetSettings { view: Default::default(), ..planet });
            let mut below =
                Settings { terrain: terrain.clone(), carve: settings.carve.clone(), planet, ..Default::default() };
            stack.build(fingerprint(&mut below, inputs), &base, inputs)?
        } else {
            base(inputs)?
        };
        drop(source);
        overview.keep(STARTING_HEIGHTS, &land.heights);
        scene.assets = assets;
        let mut world = Self::on_land(gpu, scene, land, georeferenced, warnings)?;
        if world.settings().has_geology() && world.settings().head_start > 0.0 {
            let settings = world.settings().clone();
            world.evolve_reporting(settings.head_start, &|fraction| {
                let fraction = build_share + (1.0 - build_share) * fraction;
                notify(&BuildProgress { gpu, settings: &settings, fraction, carving: None, georeferenced })
            })?;
            world.restart_mass_balance()?;
        }
        Ok(world)
    }

    /// Evolves the land for `years`. `report` takes the fraction that is done, and fails to cancel the rest.
    fn evolve_reporting(&mut self, years: f64, report: &dyn Fn(f32) -> Result<()>) -> Result<()> {
        let mut reported = Ok(());
        self.run_until(self.goal_after_years(years)?, |world| {
            reported = report((world.years() / years.max(1e-9)) as f32);
            if reported.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        reported
    }

    /// Makes what the fields hold now the starting storage of the mass balance.
    fn restart_mass_balance(&mut self) -> Result<()> {
        self.state.fields.balance = BalanceCounters::new(self.gpu());
        self.initial_storage = self.state.storage_totals()?;
        Ok(())
    }

    /// Evolves some land in a world of its own, for an `evolve` entry of the stack.
    pub(super) fn evolved(gpu: &Gpu, land: Land, job: EvolutionJob) -> Result<Land> {
        let EvolutionJob { rivers, landforms, sea_level, years, seed, assets, report } = job;
        let LandformTables { volcanism, glaciers, meanders, coast, dunes } = landforms;
        // `[evolution]` has a sea of its own.
        let water = sea_level
            .filter(|_| rivers.is_none())
            .map(|level| WaterSettings { level: Some(level), ..Default::default() });
        let settings = Settings {
            seed,
            water,
            evolution: rivers,
            volcanism,
            glaciers,
            meanders,
            coast,
            dunes,
            ..Default::default()
        };
        if !settings.has_geology() {
            return Ok(land);
        }
        let before = land.heights.values.clone();
        let mut world = Self::on_land(gpu, Scene { settings, assets, ..Scene::default() }, land, false, Vec::new())?;
        world.evolve_reporting(years, report)?;
        let heights = world.layer(Layer::Height)?;
        let geology = if world.settings().evolution().is_none() {
            // `max` turns a wall's NaN to 0.
            let net = |rise: f32| Geology { wear: (-rise).max(0.0), deposit: rise.max(0.0), ..Default::default() };
            heights.values.iter().zip(before).map(|(after, before)| net(after - before)).collect()
        } else if world.fields().has::<Geology>() {
            world.fields().read()?
        } else {
            Vec::new()
        };
        let sand =
            if world.fields().has::<Sand>() { bytemuck::cast_vec(world.fields().read::<Sand>()?) } else { Vec::new() };
        Ok(Land { geology, sand, ..Land::bare(world.grid().clone(), heights) })
    }

    /// Starts the scene's systems on finished land.
    fn on_land(gpu: &Gpu, scene: Scene, land: Land, georeferenced: bool, warnings: Vec<String>) -> Result<Self> {
        let Land { grid, heights, geology, sand, footprints } = land;
        let mut ground = GroundBelow::new(&grid, heights.clone(), footprints, &scene.settings.footprint_names());
        ground.springs = scene.settings.stack.iter().filter_map(|entry| entry.spring(&grid)).collect();
        let mut world =
            Self::unconfigured(gpu, scene, Terrain::of(grid, heights, georeferenced), ground, None, warnings)?;
        let Self { scene, state, scheduler, warnings, .. } = &mut world;
        if !geology.is_empty() {
            state.fields.set_allocated(&Geology::SPEC, true);
            state.fields.write(&geology)?;
        }
        if !sand.is_empty() {
            state.fields.set_allocated(&Sand::SPEC, true);
            state.fields.write::<Sand>(bytemuck::cast_slice(&sand))?;
        }
        drop((geology, sand));
        let mut inputs = state.inputs(&mut scene.assets, warnings);
        if scene.settings.has_waves_without_sea() {
            inputs.warn("`[waves]`", "none are drawn, as there is no sea; set `water.level`");
        }
        scheduler.configure(state, Setup::start(inputs))?;
        // A system may have added to the ground, as the dunes' starting sand does.
        if world.is_terrain_stale() {
            world.adopt_evolved_land()?;
            world.restart_mass_balance()?;
        } else {
            world.initial_storage = world.state.storage_totals()?;
        }
        Ok(world)
    }

    /// A world with every registered system, none of them configured yet, and no field allocated. `saved` is given if
    /// it is to resume.
    pub(super) fn unconfigured(
        gpu: &Gpu,
        scene: Scene,
        terrain: Terrain,
        starting_ground: GroundBelow,
        saved: Option<&Summary>,
        warnings: Vec<String>,
    ) -> Result<Self> {
        let scheduler = Scheduler::new(registered_systems());
        let config = scene.settings.config(&terrain, &starting_ground.springs);
        let fields = Fields::new(gpu, terrain.grid.clone(), &scheduler.all_fields(&config));
        let saved_kernel = saved.and_then(|saved| saved.kernel.as_ref());
        let kernel = kernel_choice::choose(gpu, &terrain.grid, &scene.settings, saved_kernel);
        let clock = saved.map_or_else(ClockState::default, |saved| saved.clock);
        let state = State::new(gpu, kernel, config, terrain, starting_ground.into(), fields, clock)?;
        Ok(Self {
            scene,
            state,
            scheduler,
            canvas: None,
            recent_edits: Default::default(),
            profiler: None,
            initial_storage: [0.0; 2],
            warnings,
        })
    }
}

/// The ground of `[terrain]` on a grid, with `[carve]` applied if the scene has it.
pub(super) fn carved(
    gpu: &Gpu,
    settings: &Settings,
    source: &TerrainSource,
    grid: &Grid,
    inputs: &mut Inputs,
    report: &dyn Fn(&Carving) -> Result<()>,
) -> Result<Land> {
    let uncarved = &mut |grid: &Grid, inputs: &mut Inputs| source.heights(gpu, grid, inputs);
    let Some(carve) = settings.carve() else { return Ok(Land::bare(grid.clone(), uncarved(grid, inputs)?)) };
    if let Some(change) = CoarseChange::kept(&inputs.overview, "carve") {
        return Ok(Land::bare(grid.clone(), grid.raster(change.over(grid, &uncarved(grid, inputs)?))));
    }
    // Carving evaluates the terrain on grids of its own, which an overview must not record.
    let unrecorded = &mut Inputs { overview: Overview::None, ..inputs.reborrow() };
    let mut carving = Carving::new(gpu, carve, settings.seed, settings.sea_level(), grid, uncarved, unrecorded)?;
    while carving.advance()? {
        report(&carving)?;
    }
    let (heights, geology) = carving.finish()?;
    if inputs.overview.is_recording() {
        CoarseChange::between(&uncarved(grid, inputs)?, &heights).keep(&inputs.overview, "carve");
    }
    Ok(Land { geology, ..Land::bare(grid.clone(), heights) })
}

/// Makes the ground of `planet.site` the terrain, if the scene has one, and warns of keys that a planet overrides.
pub(super) fn use_planet_site(
    gpu: &Gpu,
    settings: &Settings,
    source: &mut TerrainSource,
    inputs: &mut Inputs,
) -> Result<()> {
    let Some(planet) = settings.planet() else { return Ok(()) };
    if settings.terrain.file.is_some() || settings.terrain.generator.is_some() {
        inputs.warn("terrain", "`[planet]` gives the ground, so a `file` or a `generator` does not");
    }
    let Some(site) = planet.site else {
        if (CameraSettings { field_of_view: settings.camera.field_of_view, ..Default::default() }) != settings.camera {
            inputs.warn("camera", "from orbit only its `field_of_view` applies; `planet.view` has the rest");
        }
        return Ok(());
    };
    if site[1].abs() > 90.0 {
        return Err(Error::at_key("planet.site", "the longitude comes first, and then a latitude from -90 to 90"));
    }
    source.set_heights(Planet::new(gpu, planet, settings.seed)?.site(gpu, site, &source.grid)?);
    Ok(())
}
