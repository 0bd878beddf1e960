//! Building a world: generating or importing its ground, carving it, and starting the systems on it.

use std::ops::ControlFlow;

use super::{Headroom, World, kernel_choice};
use crate::carve::Carving;
use crate::error::{Error, ErrorKind, Result};
use crate::fields::{CellField, Fields, Geology, Grid, Inputs};
use crate::gpu::Gpu;
use crate::planet::Planet;
use crate::scene::archive::Summary;
use crate::scene::{CameraSettings, Scene, Settings, registered_systems};
use crate::system::{ClockState, Scheduler, Setup, State};
use crate::terrain::{Terrain, TerrainSettings, TerrainSource};

/// The state of carving between two of its iterations.
pub(crate) struct CarvingProgress<'a> {
    gpu: &'a Gpu,
    settings: &'a Settings,
    carving: &'a Carving,
    georeferenced: bool,
}

/// Is called after each iteration of carving, and may cancel it.
type Observer<'a> = &'a mut dyn FnMut(&CarvingProgress) -> ControlFlow<()>;

impl CarvingProgress<'_> {
    /// The fraction of the work that is done.
    pub fn fraction(&self) -> f32 {
        self.carving.progress()
    }

    /// The cells of the multigrid level that is being carved.
    pub fn cell_count(&self) -> usize {
        self.carving.cell_count()
    }

    /// A world of the land so far, only to be drawn. It has the scene's look and its sea, and no running system.
    pub fn preview(&self) -> Result<World> {
        let (grid, heights) = self.carving.so_far()?;
        let scene = Scene { settings: self.settings.for_preview(), ..Scene::default() };
        World::on_terrain(self.gpu, scene, Terrain::of(grid, heights, self.georeferenced), &[], Vec::new())
    }
}

impl World {
    /// Builds the scene's starting world, or resumes the one that it was saved with.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        Self::with_progress(gpu, scene, |_| ControlFlow::Continue(()))
    }

    /// Like [`new`](Self::new), and reports the fraction of the carving that is done, from 0 to 1. If `progress`
    /// breaks, building stops with [`ErrorKind::Cancelled`]. It is never called for a scene with no `[carve]`.
    pub fn with_progress(gpu: &Gpu, scene: &Scene, mut progress: impl FnMut(f32) -> ControlFlow<()>) -> Result<Self> {
        Self::observed(gpu, scene, &mut |carving| progress(carving.fraction()))
    }

    /// Like `with_progress`, for an observer that also wants previews of the land.
    pub(crate) fn observed(gpu: &Gpu, scene: &Scene, observer: Observer) -> Result<Self> {
        let built = match &scene.saved {
            Some(saved) => Self::resume(gpu, scene, saved),
            None => Self::start(gpu, scene.clone(), observer),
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

    /// Makes the scene's terrain, carves it if the scene says so, and starts the systems on it.
    fn start(gpu: &Gpu, mut scene: Scene, observer: Observer) -> Result<Self> {
        let mut warnings = Vec::new();
        let settings = &scene.settings;
        let mut assets = scene.assets.clone();
        let inputs = &mut Inputs::new(&mut assets, &mut warnings, false);
        // A planet in orbit gets a placeholder terrain, so that it can be timed and saved like any other world.
        let placeholder = TerrainSettings { cells: Some([2, 2]), ..Default::default() };
        let terrain = if settings.is_on_land() { &settings.terrain } else { &placeholder };
        let mut source = TerrainSource::new(gpu, terrain, settings.seed, inputs)?;
        Self::check_memory(gpu, &scene, &source.grid, Headroom::default())?;
        use_planet_site(gpu, settings, &mut source, inputs)?;
        let grid = source.grid.clone();
        let georeferenced = inputs.georeferenced;
        let uncarved = &mut |grid: &Grid, inputs: &mut Inputs| source.heights(gpu, grid, inputs);
        let (heights, geology) = match settings.carve() {
            None => (uncarved(&grid, inputs)?, Vec::new()),
            Some(carve) => {
                let sea = settings.sea_level();
                let mut carving = Carving::new(gpu, carve, settings.seed, sea, &grid, uncarved, inputs)?;
                while carving.advance()? {
                    if observer(&CarvingProgress { gpu, settings, carving: &carving, georeferenced }).is_break() {
                        return Err(Error::of_kind(ErrorKind::Cancelled, "carving was cancelled"));
                    }
                }
                carving.finish()?
            }
        };
        drop(source);
        scene.assets = assets;
        Self::on_terrain(gpu, scene, Terrain::of(grid, heights, georeferenced), &geology, warnings)
    }

    /// Starts the scene's systems on a finished terrain. `geology` is empty unless that terrain was carved.
    fn on_terrain(
        gpu: &Gpu,
        scene: Scene,
        terrain: Terrain,
        geology: &[Geology],
        warnings: Vec<String>,
    ) -> Result<Self> {
        let mut world = Self::unconfigured(gpu, scene, terrain, None, warnings)?;
        let Self { scene, state, scheduler, warnings, .. } = &mut world;
        if !geology.is_empty() {
            state.fields.set_allocated(&Geology::SPEC, true);
            state.fields.write(geology)?;
        }
        let inputs = Inputs::new(&mut scene.assets, warnings, state.terrain.georeferenced);
        scheduler.configure(state, Setup::start(inputs))?;
        world.initial_storage = world.state.storage_totals()?;
        Ok(world)
    }

    /// A world with every registered system, none of them configured yet, and no field allocated. `saved` is given if it
    /// is to resume.
    pub(super) fn unconfigured(
        gpu: &Gpu,
        scene: Scene,
        terrain: Terrain,
        saved: Option<&Summary>,
        warnings: Vec<String>,
    ) -> Result<Self> {
        let scheduler = Scheduler::new(registered_systems());
        let config = scene.settings.config(&terrain);
        let fields = Fields::new(gpu, terrain.grid.clone(), &scheduler.all_fields(&config));
        let saved_kernel = saved.and_then(|saved| saved.kernel.as_ref());
        let kernel = kernel_choice::choose(gpu, &terrain.grid, &scene.settings, saved_kernel);
        let clock = saved.map_or_else(ClockState::default, |saved| saved.clock);
        let state = State::new(gpu, kernel, config, terrain, fields, clock)?;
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

/// Makes the ground of `planet.site` the terrain, if the scene has one, and warns of keys that a planet overrides.
fn use_planet_site(gpu: &Gpu, settings: &Settings, source: &mut TerrainSource, inputs: &mut Inputs) -> Result<()> {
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
