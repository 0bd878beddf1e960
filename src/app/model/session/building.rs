//! Replacing the session's world: with a new scene's, or with the same scene's started again.

use super::Session;
use crate::app::model::builder::{BuildEvent, Builder, Building, Purpose};
use crate::app::model::history::{History, Step};
use crate::app::model::tools::BrushSettings;
use crate::carve::CarveSettings;
use crate::error::Result;
use crate::raster::Raster;
use crate::scene::{Scene, presets};
use crate::settings::Field;
use crate::terrain::{TerrainSettings, Upsampling};
use crate::world::{Layer, World};

/// The most cells along a side that a preset starts with on a software adapter.
const SOFTWARE_SIDE: u32 = 512;

impl Session {
    /// Goes back to the scene's start, or to the saved world, under the present settings.
    pub fn reset(&mut self) {
        self.cancel();
        // A saved world is resumed only if the starting settings and the files are still those that it began with.
        let saved = self
            .scene
            .saved
            .clone()
            .filter(|_| self.draft.start() == self.scene.settings.start() && !self.has_stale_files);
        self.build(Scene { saved, ..self.draft_scene() }, false);
    }

    /// Goes back to the start, even from a saved world.
    pub fn rebuild(&mut self) {
        self.cancel();
        self.build(self.draft_scene(), false);
    }

    /// Rebuilds the world with the present ground as its terrain, and erodes that by the `carve` settings if they are
    /// given. The painted fields of `[carve]` are kept either way, and undo brings the present world back.
    pub fn start_from_here(&mut self, carve: Option<CarveSettings>) -> Result<()> {
        self.cancel();
        self.commit_changes(None);
        let read_back = |world: &mut World| -> Result<_> {
            let checkpoint = world.checkpoint().wait(world.gpu())?;
            let mut heights = world.layer(Layer::Height)?;
            let is_on = |table| world.settings().geological_tables().any(|(name, _)| name == table);
            let [sand, ice] = [("dunes", "sand"), ("glaciers", "ice")]
                .map(|(table, name)| is_on(table).then(|| world.layer_named(name)));
            let (sand, ice) = (sand.transpose()?, ice.transpose()?);
            // The dunes lay their sand on the terrain again.
            heights
                .values
                .iter_mut()
                .zip(sand.iter().flat_map(|sand| &sand.values))
                .for_each(|(height, sand)| *height -= sand);
            let mut hold =
                |name, layer: Option<Raster>| layer.map(|layer| world.assets_mut().hold(name, &layer)).transpose();
            let covers = [hold("sand", sand)?, hold("ice", ice)?].map(|file| file.map(|file| Field::raster(file, 1.0)));
            let terrain = TerrainSettings {
                file: Some(world.assets_mut().hold("ground", &heights)?.into()),
                width: (heights.cell_size() != Some(world.grid().cell)).then(|| world.grid().extent()[0]),
                upsampling: Upsampling::Cubic,
                ..Default::default()
            };
            Ok((checkpoint, terrain, covers))
        };
        self.run_task(read_back, |session, read| {
            let (checkpoint, terrain, [sand, ice]) = read?;
            let before = (session.world_state(checkpoint), session.draft.clone());
            let draft = &mut session.draft;
            draft.terrain = TerrainSettings { nodata: draft.terrain.nodata, ..terrain };
            draft.carve = with_painted_fields(carve, draft.carve.take());
            draft.planet = None;
            draft.head_start = 0.0;
            draft.dunes.iter_mut().zip(sand).for_each(|(dunes, sand)| dunes.sand = sand);
            draft.glaciers.iter_mut().zip(ice).for_each(|(glaciers, ice)| glaciers.thickness = ice);
            // The ground now includes the stack. Its entries stay for their footprints and their springs.
            draft.stack.iter_mut().filter(|entry| entry.common.enabled).for_each(|entry| entry.common.strength = 0.0);
            session.rebuild();
            if let Some(building) = &mut session.building {
                building.before = Some(before);
            }
            Ok(())
        })
    }

    /// The present scene with the draft settings, and with no saved state.
    pub fn draft_scene(&self) -> Scene {
        let present = if self.is_ready { self.world.scene() } else { &self.scene };
        Scene { settings: self.draft.clone(), saved: None, ..present.clone() }
    }

    /// Cancels any build, and goes back to the last finished world. If there was none, the preview or the blank world
    /// stays.
    pub fn cancel(&mut self) {
        self.finish_tasks();
        let Some(building) = self.building.take() else { return };
        self.cancelled.retain(|thread| !thread.is_finished());
        self.cancelled.push(building.builder.cancel());
        if let Some((_, draft)) = building.before {
            self.draft = draft;
        }
        if let Some(world) = building.replaced {
            self.world = world;
            self.is_ready = true;
        }
        self.needs_reset |= !self.is_ready;
    }

    /// Starts to build `scene` on another thread. `is_new` says that it is another scene, and not the same one again.
    pub fn build(&mut self, mut scene: Scene, is_new: bool) {
        self.cancel();
        self.notice = (is_new && self.world.gpu().is_software()).then(|| shrink_for_software(&mut scene)).flatten();
        if is_new && !self.is_ready {
            self.draft = scene.settings.clone();
            self.scene = scene.clone();
        }
        self.start_builder(scene, if is_new { Purpose::Open } else { Purpose::Restart });
    }

    /// Starts a build in place of any other, whose preview stays until this one has its own.
    pub(super) fn start_builder(&mut self, scene: Scene, purpose: Purpose) {
        let qualities = if purpose.follows_stack() {
            Vec::new()
        } else {
            self.qualities_to_prepare(scene.settings.picture.quality)
        };
        let mut built = scene.clone();
        // A drag's preview leaves out the slow erosion after the dragged entry.
        if let Some(dragged) = self.workspace.stack.selected.filter(|_| purpose == Purpose::StackDrag) {
            let later = built.settings.stack.iter_mut().skip(dragged + 1);
            later.filter(|entry| entry.is_slow()).for_each(|entry| entry.common.strength = 0.0);
        }
        let builder = Builder::start(self.world.gpu(), &built, purpose, &self.stack_cache, qualities);
        let replaced = self.building.take().and_then(|earlier| {
            self.cancelled.retain(|thread| !thread.is_finished());
            self.cancelled.push(earlier.builder.cancel());
            earlier.replaced
        });
        self.building = Some(Building {
            builder,
            scene,
            progress: 0.0,
            purpose,
            is_previewed: false,
            is_first: false,
            replaced,
            before: None,
        });
        self.problem = None;
        self.abandoned_start = None;
    }

    /// Cancels the build, and does not start it again by itself.
    pub fn give_up_build(&mut self) {
        self.abandoned_start = self.building.as_ref().map(|building| building.scene.settings.clone());
        self.cancel();
    }

    /// Takes in the builder's progress, previews and result. It is an error only if the window's first world fails.
    pub fn poll_builder(&mut self) -> Result<()> {
        while let Some(building) = self.building.as_mut().filter(|building| !building.is_previewed)
            && let Some(event) = building.builder.poll()
        {
            match event {
                BuildEvent::Progress(progress) => building.progress = progress,
                BuildEvent::Previewed => building.is_previewed = true,
                BuildEvent::Preview(preview) => {
                    let last = std::mem::replace(&mut self.world, *preview);
                    if std::mem::take(&mut self.is_ready) {
                        building.replaced = Some(last);
                    }
                    self.is_blank = false;
                }
                BuildEvent::Built(built) => match *built {
                    Ok((world, renderer)) => {
                        self.adopt(world);
                        if let Some(renderer) = renderer {
                            self.replace_renderer(renderer);
                        }
                    }
                    Err(error) if building.is_first => return Err(error),
                    Err(error) => {
                        self.give_up_build();
                        // Giving the world its draft clears the last message, so that comes first.
                        self.apply_draft()?;
                        self.problem = Some(error.to_string());
                    }
                },
            }
        }
        Ok(())
    }

    /// Makes a finished world the session's own. A new scene also gets a new history and a new document.
    fn adopt(&mut self, world: World) {
        let Some(Building { scene, purpose, replaced, before, .. }) = self.building.take() else { return };
        let is_new = purpose == Purpose::Open;
        // This is the last finished world. There is none when the window has just opened.
        let last = replaced.as_ref().or(self.is_ready.then_some(&self.world));
        if last.is_none_or(|last| last.grid() != world.grid()) {
            self.brush = BrushSettings::new(world.grid());
        }
        // The first world keeps what was changed in the panel while it formed.
        if is_new && last.is_some() {
            self.draft = scene.settings.clone();
            self.playing = scene.saved.is_none();
            self.climate = Default::default();
            self.view_before_map = None;
            self.workspace.stack.selected = None;
            self.workspace.section = None;
            self.workspace.river = None;
            self.workspace.hides_gauges = false;
        }
        if is_new {
            self.history = History::new(&scene.settings, &world.scene().assets);
            self.begin_document(&scene);
        } else if let Some((before, _)) = before {
            let step =
                Step { name: "Start from this ground".into(), ..Step::of(&scene.settings, &world.scene().assets) };
            self.history.push_restart(step, before, self.preferences.undo_mib);
            self.document.note_change(false);
            self.document.has_strokes = false;
        } else if !purpose.follows_stack() {
            self.history.forget_strokes();
            self.document.has_strokes = false;
        }
        self.stroke = None;
        self.has_stale_files = false;
        self.applied = scene.settings.clone();
        self.needs_reset = false;
        self.is_blank = false;
        self.is_ready = true;
        // The view that Home goes back to stays that of the scene as it was opened or reset.
        let home = if purpose.follows_stack() { self.scene.settings.clone() } else { scene.settings.clone() };
        self.scene = Scene { settings: scene.settings.with_view_of(&home), ..scene };
        self.world = world;
        self.growth = 0.0;
        self.restart_time_control(is_new);
        self.comparison.take_if(|before| is_new || before.world.grid() != self.world.grid());
    }
}

/// The `wanted` carving, with each field that `old` takes from a raster. If none is wanted and there is such a field,
/// the old table stays, switched off.
fn with_painted_fields(wanted: Option<CarveSettings>, old: Option<CarveSettings>) -> Option<CarveSettings> {
    let is_painted =
        |old: &CarveSettings| [&old.uplift, &old.erodibility, &old.rain].iter().any(|field| field.varies());
    let Some(old) = old.filter(is_painted) else { return wanted };
    let Some(mut carve) = wanted else { return Some(CarveSettings { enabled: false, ..old }) };
    for (field, painted) in
        [(&mut carve.uplift, old.uplift), (&mut carve.erodibility, old.erodibility), (&mut carve.rain, old.rain)]
    {
        if painted.varies() {
            *field = painted;
        }
    }
    Some(carve)
}

/// Waits for every thread, because a GPU driver may crash if the process ends while one is inside it.
impl Drop for Session {
    fn drop(&mut self) {
        self.tiled_build.iter().for_each(|build| build.stop());
        self.finish_tasks();
        self.finish_job(true);
        self.finish_tiled_build(true);
        self.cancel();
        self.cancelled.drain(..).for_each(|thread| drop(thread.join()));
    }
}

/// Coarsens a preset's grid until a software adapter can keep it moving, and returns a notice that says so. A grid that
/// the user chose stays.
pub(in crate::app) fn shrink_for_software(scene: &mut Scene) -> Option<String> {
    let usual = Scene::open(presets::find(&scene.name)?.name).ok()?.settings.terrain;
    let terrain = &mut scene.settings.terrain;
    let [columns, rows] =
        usual.cells.filter(|_| !scene.origins.is_overridden("terrain.cells") && terrain.width.is_some())?;
    let shrink = columns.max(rows).div_ceil(SOFTWARE_SIDE);
    let [across, down] = *terrain.cells.insert([columns / shrink, rows / shrink]);
    (shrink > 1).then(|| {
        format!(
            "With no GPU, this started on {across} × {down} cells, not {columns} × {rows}. Search for terrain.cells to change that."
        )
    })
}
