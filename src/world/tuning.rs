//! Changing a world's settings while it runs.

use super::World;
use crate::aggregation::Aggregation;
use crate::error::{Result, bail};
use crate::fields::Assets;
use crate::gpu::Profiler;
use crate::raster::{Raster, sidecar_names};
use crate::scene::{Scene, Settings};
use crate::settings::{Entry, Slot, entry_at, table_at};
use crate::system::Setup;

impl World {
    /// Changes one scene key from now on, as `--set` spells it: `"water.rain=20"`. A table such as `"fire={}"` turns
    /// its system on. Keys that shape the starting world are refused. A failure leaves the settings as they were.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        self.change_scene(assignment, |scene| scene.set(assignment))
    }

    /// Gives a field, such as `water.rain` or `water.manning`, the values of a raster from now on.
    /// [`Scene::set_raster`] says how the raster is fitted to the map.
    pub fn set_raster(&mut self, key: &str, raster: &Raster) -> Result<()> {
        self.change_scene(key, |scene| scene.set_raster(key, raster))
    }

    /// The present value of a scene key, as [`Scene::get`] gives it.
    pub fn get(&self, key: &str) -> Result<Option<String>> {
        self.scene.get(key)
    }

    /// Like [`Scene::hold`], for the next [`set`](Self::set) to name. A file that the world already holds is kept.
    pub fn hold(&mut self, name: &str, raster: &Raster) -> Result<()> {
        if self.scene.assets.contents.contains_key(name) { Ok(()) } else { self.scene.hold(name, raster) }
    }

    /// The value at each cell of a field setting such as `water.manning`, whether the scene gives a number, a file or
    /// an expression. For a field that changes with time, it is the pattern that the series multiplies.
    pub fn field(&self, key: &str) -> Result<Raster> {
        let (mut settings, mut reset) = (self.settings().clone(), self.settings().clone());
        let is_set = self.get(key)?.is_some();
        let Some(Entry { spec, slot: Slot::Field(field) }) = entry_at(&mut settings, key) else {
            bail!("`{key}` is not a field, which is a setting with a value at each cell")
        };
        if !is_set {
            bail!("`{key}` has no value in this world");
        }
        // A raster's cells with no data take the setting's default.
        let (table, name) = key.rsplit_once('.').unwrap_or(("", key));
        table_at(&mut reset, table).into_iter().for_each(|table| table.reset_entry(name));
        let default = match entry_at(&mut reset, key).map(|entry| entry.slot) {
            Some(Slot::Field(default)) => default.scale as f32,
            _ => 0.0,
        };
        let (mut assets, mut warnings) = (self.scene.assets.clone(), Vec::new());
        let mut inputs = self.state.inputs(&mut assets, &mut warnings);
        let values = inputs.declared_field(self.grid(), key, &field.pattern(), (field.pattern_spec(spec), default))?;
        Ok(self.grid().raster((0..self.grid().cell_count()).map(|index| values.at(index)).collect()))
    }

    /// Applies `change` to a copy of the scene, and adopts the copy if every system accepts it.
    /// `subject` names the change in an error.
    fn change_scene(&mut self, subject: &str, change: impl FnOnce(&mut Scene) -> Result<()>) -> Result<()> {
        let mut changed = self.scene.clone();
        change(&mut changed)?;
        if changed.settings.start() != self.settings().start() {
            bail!("{subject}: this changes how the world starts, and it has already started");
        }
        let settings = std::mem::replace(&mut changed.settings, self.settings().clone());
        let unchanged = std::mem::replace(&mut self.scene, changed);
        if let Err(error) = self.configure(&settings) {
            let located = self.scene.origins.locate(error);
            self.scene = unchanged;
            return Err(located);
        }
        // A program that sets a new raster at every step must not keep them all.
        self.scene.assets = self.scene.assets.used_by(&mut settings.clone());
        while self.grow_cluster()? < 1.0 {}
        Ok(())
    }

    /// Gives every system new settings. Those that shape the starting world are stored and have no effect, and settings
    /// that go into orbit or leave it are ignored whole. A failure leaves the settings as they were.
    pub(crate) fn configure(&mut self, settings: &Settings) -> Result<()> {
        if settings.is_on_land() != self.settings().is_on_land() {
            return Ok(());
        }
        // A world that is saved must open again, so it never holds a name that its scene lacks.
        settings.check_names(&self.scene.origins)?;
        let config = settings.config(self.terrain(), &self.state.starting_ground.springs);
        let previous = std::mem::replace(&mut self.state.config, config);
        let inputs = self.state.inputs(&mut self.scene.assets, &mut self.warnings);
        self.scheduler.configure(&mut self.state, Setup::change(inputs, &previous))?;
        self.scene.settings = settings.clone();
        Ok(())
    }

    /// Reads one of `Settings::look_files` from the disk again. If it is refused, the world keeps its last contents.
    pub(crate) fn reload_look_file(&mut self, name: &str) -> Result<()> {
        let held = self.scene.assets.clone();
        self.scene.assets.contents.retain(|own, _| own != name && !sidecar_names(name).contains(own));
        let reloaded = self.configure(&self.settings().clone());
        reloaded.inspect_err(|_| self.scene.assets = held)
    }

    /// The files that the world holds, for a caller that is about to name new ones in its settings.
    pub(crate) fn assets_mut(&mut self) -> &mut Assets {
        &mut self.scene.assets
    }

    /// Grows the `[dla]` cluster by a frame's worth, and returns the fraction of it that has grown.
    pub(crate) fn grow_cluster(&mut self) -> Result<f32> {
        self.scheduler.get_mut::<Aggregation>().grow(&self.state.gpu, &mut self.warnings)
    }

    /// Starts or stops timing each kernel of the steps. Timing makes every submission wait for the GPU.
    pub(crate) fn set_profiling(&mut self, is_on: bool) -> Result<()> {
        self.profiler = is_on.then(|| Profiler::new(self.gpu(), self.grid().size)).transpose()?;
        Ok(())
    }
}
