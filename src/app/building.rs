//! Putting another world in the session's place: a new scene, or the same one started again.

use super::brush::Brush;
use super::builder::{Builder, News};
use super::history::History;
use super::session::Session;
use crate::carve::CarveSettings;
use crate::error::Result;
use crate::scene::{Scene, presets};
use crate::terrain::TerrainSettings;
use crate::world::{Layer, World};

/// The longest side that a preset starts with on the software adapter.
const SOFTWARE_SIDE: u32 = 512;

/// A world on its way, which the session shows as it forms.
pub(super) struct Building {
    builder: Builder,
    scene: Scene,
    /// From 0 to 1.
    pub progress: f32,
    /// Whether it is another scene, which brings its own settings, and not the same one started again.
    is_new: bool,
    /// Whether it is the scene that the window was opened for.
    pub is_first: bool,
    /// What to go back to if it fails or is cancelled: the last world, once a preview has taken its place.
    replaced: Option<World>,
}

impl Session {
    /// Goes back to the scene's start, or to the saved world, under the present settings.
    pub fn reset(&mut self) {
        self.cancel();
        let saved = self
            .scene
            .saved
            .clone()
            .filter(|_| self.draft.start() == self.scene.settings.start() && !self.has_stale_files);
        self.build(Scene { saved, ..self.drafted() }, false);
    }

    /// Goes back to the start, even from a saved world.
    pub fn rebuild(&mut self) {
        self.cancel();
        self.build(self.drafted(), false);
    }

    /// Starts again with the ground as it is now for the terrain, and perhaps carves that.
    pub fn start_from_here(&mut self, carve: Option<CarveSettings>) -> Result<()> {
        self.note_changes(None);
        let (heights, grid) = (self.world.layer(Layer::Height)?, &self.world.fields.grid);
        self.draft.terrain = TerrainSettings {
            file: Some(self.world.scene.assets.hold("ground", &heights)?),
            width: (heights.cell_size() != Some(grid.cell)).then(|| grid.extent()[0]),
            nodata: self.draft.terrain.nodata,
            ..Default::default()
        };
        (self.draft.carve, self.draft.planet) = (carve, None);
        self.rebuild();
        Ok(())
    }

    pub fn drafted(&self) -> Scene {
        let present = if self.is_ready { &self.world.scene } else { &self.scene };
        Scene { settings: self.draft.clone(), saved: None, ..present.clone() }
    }

    /// Stops building, and goes back to the last world. If there was none, the preview stays.
    pub fn cancel(&mut self) {
        let Some(building) = self.building.take() else { return };
        self.cancelled.retain(|thread| !thread.is_finished());
        self.cancelled.push(building.builder.cancel());
        if let Some(world) = building.replaced {
            (self.world, self.is_ready) = (world, true);
        }
        self.needs_reset |= !self.is_ready;
    }

    pub fn build(&mut self, mut scene: Scene, is_new: bool) {
        self.cancel();
        self.notice = (is_new && self.world.gpu.is_software()).then(|| lighten(&mut scene)).flatten();
        if is_new && !self.is_ready {
            (self.draft, self.scene) = (scene.settings.clone(), scene.clone());
        }
        let builder = Builder::start(&self.world.gpu, &scene);
        self.building = Some(Building { builder, scene, progress: 0.0, is_new, is_first: false, replaced: None });
        self.problem = None;
    }

    /// Takes in what the builder has sent. It is an error only if the very first world cannot be built.
    pub fn follow_building(&mut self) -> Result<()> {
        while let Some(building) = &mut self.building
            && let Some(news) = building.builder.news()
        {
            match news {
                News::Progress(progress) => building.progress = progress,
                News::Preview(preview) => {
                    let last = std::mem::replace(&mut self.world, *preview);
                    if std::mem::take(&mut self.is_ready) {
                        building.replaced = Some(last);
                    }
                    self.is_blank = false;
                }
                News::Built(built) => match *built {
                    Ok(world) => self.adopt(world),
                    Err(error) if building.is_first => return Err(error),
                    Err(error) => {
                        self.cancel();
                        self.problem = Some(error.to_string());
                    }
                },
            }
        }
        Ok(())
    }

    fn adopt(&mut self, world: World) {
        let Some(Building { scene, is_new, replaced, .. }) = self.building.take() else { return };
        let last = replaced.as_ref().or(self.is_ready.then_some(&self.world));
        if last.is_none_or(|last| last.fields.grid != world.fields.grid) {
            self.brush = Brush::new(&world.fields.grid);
        }
        // The first world keeps what was changed in the panel while it formed.
        if is_new && last.is_some() {
            (self.draft, self.playing) = (scene.settings.clone(), scene.saved.is_none());
            (self.editor, self.view_before_map, self.instruments) = Default::default();
        }
        if is_new {
            self.history = History::new(&scene.settings, &world.scene.assets);
            self.begin_document(&scene);
        } else {
            self.history.forget_strokes();
            self.document.has_strokes = false;
        }
        (self.stroke, self.has_stale_files) = (None, false);
        (self.offered, self.last_time) = (scene.settings.clone(), world.time());
        (self.needs_reset, self.is_blank, self.is_ready) = (false, false, true);
        (self.scene, self.world, self.growth) = (scene, world, 0.0);
    }
}

/// A driver may crash if the process ends while a thread is inside it.
impl Drop for Session {
    fn drop(&mut self) {
        self.finish_job(true);
        self.cancel();
        self.cancelled.drain(..).for_each(|thread| drop(thread.join()));
    }
}

/// Halves a preset's grid until the software adapter can keep it moving, and says so. A grid that the user chose stays.
pub(super) fn lighten(scene: &mut Scene) -> Option<String> {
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
