//! The clouds as a system: when they tick, what they save, and the rain that they give the others.

use std::time::Duration;

use super::{CloudField, CloudSettings, CloudState};
use crate::error::{Result, bail};
use crate::gpu::{Gpu, Pending};
use crate::raster::{Raster, Resampling};
use crate::system::{
    ArchiveReader, ArchiveWriter, Config, Declaration, LayerData, LayerSpec, Pacing, PendingState, SavedState, Setup,
    Stage, State, System,
};

/// The most ticks between two progress reports of a run.
const TICKS_PER_BATCH: u32 = 8;
/// The most ticks in one frame of a window.
const TICKS_PER_FRAME: u32 = 2;
/// Where the clouds' state is in a saved world's manifest.
const SAVED_STATE: &str = "summary.clouds";
/// The name and the channels of the saved array for each of `CloudField::saved_textures`.
const SAVED_ARRAYS: [(&str, usize); 3] = [("cloud_bits", 4), ("cloud_history", 4), ("overcast", 2)];

/// The system for `[clouds]`.
#[derive(Default)]
pub(crate) struct Clouds {
    /// `None` under a clear sky.
    pub layer: Option<CloudField>,
}

struct SavedClouds {
    state: Option<CloudState>,
    /// The texels of each of `SAVED_ARRAYS`; empty under a clear sky.
    arrays: Vec<Vec<f32>>,
}

impl System for Clouds {
    fn stage(&self) -> Stage {
        Stage::Weather
    }

    fn declare(&self, _: &Config) -> Declaration {
        // The clouds have a grid of their own, and change only at timed events.
        Declaration::PASSIVE
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let Some(wanted) = state.config.active::<CloudSettings>().cloned() else {
            self.layer = None;
            state.precipitation.clouds = None;
            return Ok(());
        };
        if !wanted.placed.is_empty() && !wanted.kind.forms_in_ellipsoids() {
            setup.inputs.warn("clouds.placed", "only `automaton`, `cumulus` and `cirrus` clouds can be placed");
        }
        if let Some((saved, previous)) = setup.saved::<SavedClouds>().zip(setup.previous) {
            self.layer = saved.restore(state, previous)?;
        }
        let previous = setup.previously_active::<CloudSettings>();
        let is_changed = previous != Some(&wanted);
        let now = if is_changed { state.clock.wait_for_seconds()? } else { state.clock.seconds() };
        let site = state.config.environment.site;

        let mut kept = self.layer.take().filter(|layer| layer.has_grid_of(&wanted));
        let is_reshaped = kept.is_none() || previous.map(CloudSettings::shape) != Some(wanted.shape());
        kept.iter_mut().for_each(|layer| layer.configure(&wanted, site, now));
        let layer =
            self.layer.insert(kept.unwrap_or_else(|| CloudField::new(&state.gpu, &wanted, site, state.grid(), now)));
        state.precipitation.clouds = Some(layer.rain());
        state.revision.fields += u64::from(is_changed);
        state.revision.clouds += u64::from(is_reshaped);
        if is_reshaped { layer.spin_up(&state.gpu, &state.fields.bindings()) } else { Ok(()) }
    }

    fn layers(&self, _: &State) -> Vec<LayerSpec<'_>> {
        let cover = |layer| LayerSpec::new("cloud_cover", move |state| Ok(cloud_cover(layer, state)));
        self.layer.iter().map(cover).collect()
    }

    fn next_event(&self, _: &State) -> Option<Duration> {
        self.layer.as_ref().and_then(|layer| layer.state.calendar.next_due(layer.ticks_per_hour()))
    }

    fn run_due_events(&mut self, state: &mut State, pacing: Pacing) -> Result<bool> {
        let Some(layer) = &mut self.layer else { return Ok(false) };
        let now = state.clock.seconds();
        let rate = layer.ticks_per_hour();
        let ticks = layer.state.calendar.take_due(now, rate, pacing, TICKS_PER_BATCH, TICKS_PER_FRAME);
        if ticks > 0 {
            layer.tick(&state.gpu, &state.fields.bindings(), ticks)?;
            state.revision.clouds += 1;
        }
        Ok(layer.pending_ticks(now) >= 1.0)
    }

    fn save(&self, state: &State) -> Option<PendingState> {
        let textures = self.layer.iter().flat_map(CloudField::saved_textures);
        let downloads: Vec<_> = textures.map(|texture| texture.download(&state.gpu)).collect();
        let state = self.layer.as_ref().map(|layer| layer.state);
        let arrays = move |gpu: &Gpu| downloads.iter().map(|download| download.wait(gpu)).collect::<Result<_>>();
        Some(Pending::new(move |gpu| Ok(SavedClouds { state, arrays: arrays(gpu)? })).boxed())
    }

    fn load(&self, archive: &mut ArchiveReader) -> Result<Option<Box<dyn SavedState>>> {
        let state: Option<CloudState> = archive.value(SAVED_STATE)?;
        if state.is_some_and(|state| !state.is_valid()) {
            bail!("manifest.json is damaged: its weather is impossible");
        }
        let arrays = state.iter().flat_map(array_shapes).map(|(name, shape)| archive.finite_array(name, &shape));
        Ok(Some(Box::new(SavedClouds { state, arrays: arrays.collect::<Result<_>>()? })))
    }
}

impl SavedClouds {
    /// The cloud layer as it was when it was saved under `config`.
    fn restore(&self, world: &State, config: &Config) -> Result<Option<CloudField>> {
        let Some((state, settings)) = self.state.zip(config.active::<CloudSettings>()) else { return Ok(None) };
        let settings = CloudSettings { cells: state.cells, ..settings.clone() };
        let gpu = &world.gpu;
        let mut layer = CloudField::new(gpu, &settings, config.environment.site, world.grid(), world.clock.seconds());
        layer.saved_textures().iter().zip(&self.arrays).try_for_each(|(texture, texels)| texture.write(gpu, texels))?;
        layer.resume(gpu, &world.fields.bindings(), state)?;
        Ok(Some(layer))
    }
}

impl SavedState for SavedClouds {
    fn write(&self, archive: &mut ArchiveWriter) -> Result<()> {
        archive.value(SAVED_STATE, self.state)?;
        let mut arrays = self.state.iter().flat_map(array_shapes).zip(&self.arrays);
        arrays.try_for_each(|((name, shape), texels)| archive.array(name, &shape, texels))
    }
}

/// The name, and the rows, columns and channels, of each saved array.
fn array_shapes(state: &CloudState) -> [(&'static str, [usize; 3]); 3] {
    SAVED_ARRAYS.map(|(name, channels)| (name, [state.cells[1] as usize, state.cells[0] as usize, channels]))
}

/// The cloud cover over the map: the middle of the clouds' square, resampled to the world's grid.
fn cloud_cover(layer: &CloudField, state: &State) -> LayerData {
    let grid = state.grid().clone();
    let size = layer.cover.size();
    let corner =
        |side: f64| [0, 1].map(|axis| (0.5 + side * grid.extent()[axis] / layer.width) * f64::from(size[axis]));
    let [north_west, south_east] = [-0.5, 0.5].map(corner);
    LayerData::on_map(state, [&layer.cover], move |[cover_and_rain]| {
        let cover = Raster::new(size, cover_and_rain.into_iter().step_by(2).collect());
        cover
            .window(grid.size, north_west, south_east, Resampling::Smooth)
            .into_iter()
            .map(|cover| cover.clamp(0.0, 1.0))
            .collect()
    })
}
