//! What the renderer, the exporter and the window may read of a world. Nothing here changes it.

use std::sync::Arc;

use super::World;
use super::edit::Canvas;
use crate::aggregation::Aggregation;
use crate::dla::Growth;
use crate::error::Result;
use crate::fields::{Fields, Grid};
use crate::gpu::{Bindings, Profiler};
use crate::planet::{Orbit, Planet};
use crate::plants::{Ecosystem, Vegetation};
use crate::scene::{Scene, Settings, registered_systems};
use crate::system::{Buildings, Precipitation, Rainfall, Revision, Scheduler, Strike};
use crate::terrain::Terrain;
use crate::water::{Flow, Gauges};
use crate::weather::{CloudField, Clouds, LandSurface};

impl World {
    /// A world that shares this one's textures, for a window to read while another thread has this one. Of its systems
    /// it has only the planet, the water's records and structures, and the date.
    pub(crate) fn read_only_copy(&self) -> Self {
        let mut scheduler = Scheduler::new(registered_systems());
        scheduler.get_mut::<Orbit>().planet = self.planet().cloned();
        *scheduler.get_mut::<Gauges>() = self.gauge_system().record_only();
        *scheduler.get_mut::<Flow>() = self.flow_system().record_only();
        *scheduler.get_mut::<LandSurface>() = *self.scheduler.get();
        Self {
            scene: self.scene.clone(),
            state: self.state.clone(),
            scheduler,
            canvas: self.canvas.clone(),
            recent_edits: self.recent_edits.clone(),
            profiler: None,
            initial_storage: self.initial_storage,
            warnings: self.warnings.clone(),
        }
    }

    /// The present settings, and the files that they name.
    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.scene.settings
    }

    pub(crate) fn grid(&self) -> &Grid {
        self.state.grid()
    }

    /// The ground at time 0. For a planet in orbit it is a placeholder of 2 × 2 cells.
    pub(crate) fn terrain(&self) -> &Terrain {
        &self.state.terrain
    }

    /// The land that is drawn around that, if the picture has a horizon.
    pub(crate) fn horizon(&self) -> std::sync::Arc<crate::terrain::Horizon> {
        self.state.horizon()
    }

    /// Where the entries of the terrain stack acted.
    pub(crate) fn footprints(&self) -> &crate::fields::Footprints {
        &self.state.starting_ground.footprints
    }

    pub(crate) fn fields(&self) -> &Fields {
        &self.state.fields
    }

    /// Counters that change whenever the part of the world that they count does.
    pub(crate) fn revision(&self) -> Revision {
        self.state.revision
    }

    /// Binds the grid, the fields, the clock and the precipitation.
    pub(crate) fn bindings(&self) -> Bindings {
        self.state.bindings()
    }

    /// Adds what the surface rules read beside the fields, to choose each cell's terrain type: the user's mask rasters,
    /// and the starting terrain's drainage area, wetness index and valley floors.
    pub(crate) fn bind_rule_inputs(&self, bindings: Bindings) -> Result<Bindings> {
        self.state.bind_rule_inputs(bindings)
    }

    /// The planet, if the world is seen from orbit.
    pub(crate) fn planet(&self) -> Option<&Planet> {
        self.scheduler.get::<Orbit>().planet.as_ref()
    }

    /// The textures, the ramps and the drape of `[surface]`.
    pub(crate) fn artwork(&self) -> &crate::surface::Artwork {
        self.state.artwork()
    }

    /// The models of each kind in `[debris]`, whether or not that is enabled.
    pub(crate) fn debris_shapes(&self) -> &[std::sync::Arc<crate::debris::Shape>] {
        &self.scheduler.get::<crate::debris::Debris>().shapes
    }

    pub(crate) fn clouds(&self) -> Option<&CloudField> {
        self.scheduler.get::<Clouds>().layer.as_ref()
    }

    pub(crate) fn ecosystem(&self) -> Option<&Ecosystem> {
        self.scheduler.get::<Vegetation>().ecosystem.as_ref()
    }

    /// Sows plants that are only to be drawn, for a scene with no ecosystem. It reuses the meshes of `previous`.
    pub(crate) fn scenery(&self, previous: Option<&Ecosystem>) -> Result<Ecosystem> {
        Ecosystem::scenery(&self.state, previous)
    }

    /// The `[dla]` cluster, as far as it has grown.
    pub(crate) fn cluster(&self) -> Option<&Growth> {
        self.scheduler.get::<Aggregation>().growth.as_ref()
    }

    pub(crate) fn gauge_system(&self) -> &Gauges {
        self.scheduler.get()
    }

    pub(crate) fn flow_system(&self) -> &Flow {
        self.scheduler.get()
    }

    pub(crate) fn precipitation(&self) -> &Precipitation {
        &self.state.precipitation
    }

    pub(crate) fn buildings(&self) -> &Arc<Buildings> {
        &self.state.buildings
    }

    /// The rates of the steady rain and of the clouds' rain.
    pub(crate) fn rainfall(&self) -> Rainfall {
        self.state.precipitation.rainfall()
    }

    /// Today's mean air temperature in °C, at a height in metres.
    pub(crate) fn temperature(&self, height: f64) -> f64 {
        self.scheduler.get::<LandSurface>().temperature(&self.state, height)
    }

    pub(crate) fn yearly_cycle(&self) -> crate::weather::YearlyCycle {
        self.scheduler.get::<LandSurface>().yearly_cycle(&self.state)
    }

    /// The days by which the weather's time-lapse has moved the date since time 0.
    pub(crate) fn days_elapsed(&self) -> f64 {
        self.scheduler.get::<LandSurface>().days_elapsed(&self.state)
    }

    /// The lightning strikes later than `after` and no later than `until`, in simulated seconds.
    pub(crate) fn lightning_strikes(&self, after: f64, until: f64) -> Vec<Strike> {
        self.state.config.environment.lightning.strikes(self.grid(), after, until)
    }

    /// The simulated time of the next lightning strike, if there will be one.
    pub(crate) fn next_lightning_strike(&self) -> Option<f64> {
        self.state.config.environment.lightning.next_time(self.grid(), self.time())
    }

    pub(crate) fn geological_steps(&self) -> u64 {
        self.state.geological_clock.steps()
    }

    /// The field that is being painted, if any.
    pub(crate) fn canvas(&self) -> Option<&Canvas> {
        self.canvas.as_ref()
    }

    /// The kernels' times, while profiling is on.
    pub(crate) fn profiler(&self) -> Option<&Profiler> {
        self.profiler.as_ref()
    }
}

#[cfg(test)]
impl World {
    pub(crate) fn state(&self) -> &crate::system::State {
        &self.state
    }

    pub(crate) fn state_mut(&mut self) -> &mut crate::system::State {
        &mut self.state
    }

    /// Runs one step of the system `T` alone, without advancing the clock.
    pub(crate) fn step_only<T: crate::system::System>(&mut self) -> Result<()> {
        let mut commands = crate::gpu::Commands::new(&self.state.gpu);
        self.scheduler.get_mut::<T>().step(&mut commands, &mut self.state)?;
        commands.submit()
    }

    pub(crate) fn system_mut<T: crate::system::System>(&mut self) -> &mut T {
        self.scheduler.get_mut()
    }
}
