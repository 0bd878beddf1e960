//! The ecosystem as a system: when its years pass, and what it saves and writes.

use std::path::Path;
use std::time::Duration;

use super::{Ecosystem, EcosystemSettings, HISTORY_YEARS, MAX_PLANTS, MAX_SPECIES, Plant, Population, SpeciesTable};
use crate::error::{Result, bail};
use crate::fields::{CellField, Ground, Inputs, PlantCover};
use crate::files::write_atomically;
use crate::gpu::{Bindings, Buffer, Commands};
use crate::system::{
    ArchiveReader, ArchiveWriter, COUPLING_STEPS, Cadence, Calendar, Config, Declaration, LayerSpec, Pacing,
    PendingState, SavedState, Setup, Stage, State, System,
};
use crate::terrain::Terrain;

/// The most years between two progress reports of a run.
const YEARS_PER_BATCH: u32 = 16;
/// The most years in one frame of a window.
const YEARS_PER_FRAME: u32 = 1;
/// The steps between two updates of the plant cover.
const COVER_STEPS: u64 = 16 * COUPLING_STEPS;
const HISTORY_SHAPE: [usize; 2] = [HISTORY_YEARS as usize, MAX_SPECIES];

/// The system for `[ecosystem]`. It also derives the plant cover that erosion and fire read, from its plants or, with
/// no ecosystem, from the surface rules.
#[derive(Default)]
pub(crate) struct Vegetation {
    pub ecosystem: Option<Ecosystem>,
}

/// The part of a `Population` that a saved world's manifest holds.
#[derive(serde::Serialize, serde::Deserialize)]
struct PopulationHeader {
    species: Vec<String>,
    count: usize,
    calendar: Calendar,
}

impl System for Vegetation {
    fn stage(&self) -> Stage {
        Stage::Vegetation
    }

    fn declare(&self, config: &Config) -> Declaration {
        let is_on = config.active::<EcosystemSettings>().is_some();
        Declaration {
            fields: vec![PlantCover::needed_if(config.environment.has_root_cohesion)],
            cadence: Cadence::Steps(COVER_STEPS),
            private_bytes_per_cell: 0,
            // The plants' crowns are summed in one buffer, with a word for each cell.
            buffer_bytes_per_cell: if is_on { 4 } else { 0 },
        }
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let wanted = state.config.active::<EcosystemSettings>().cloned();
        let is_stale = self.ecosystem.as_ref().is_some_and(|ecosystem| ecosystem.species.is_stale(setup.inputs.assets));
        if is_stale || wanted.as_ref() != self.ecosystem.as_ref().map(|ecosystem| &ecosystem.species.settings) {
            self.ecosystem = wanted.map(|wanted| self.build(state, setup, &wanted)).transpose()?;
            state.revision.plants += 1;
        }
        if setup.is_new::<PlantCover>() {
            let mut commands = Commands::new(&state.gpu);
            self.step(&mut commands, state)?;
            commands.submit()?;
        }
        Ok(())
    }

    fn layers(&self, _: &State) -> Vec<LayerSpec<'_>> {
        Vec::new()
    }

    /// Updates the plant cover, if any system needs it.
    fn step(&mut self, commands: &mut Commands, state: &mut State) -> Result<()> {
        if !state.fields.has::<PlantCover>() {
            return Ok(());
        }
        let bindings = state.bind_habitat(commands)?;
        let words = self.ecosystem.as_ref().map_or(1, |_| state.grid().cell_count());
        let crowns = Buffer::zeroed(&state.gpu, "roots", words * size_of::<u32>());
        if let Some(ecosystem) = &self.ecosystem {
            ecosystem.splat_crowns(commands, bindings.clone(), &crowns);
        }
        let bindings = (bindings.flag("HAS_ECOSYSTEM", self.ecosystem.is_some()).buffer("roots", &crowns))
            .texture("cover", state.fields.texture::<PlantCover>());
        commands.run("plants/cover", state.grid().size, &bindings);
        Ok(())
    }

    /// No plant outlives a geological step, so the new land is sown afresh.
    fn adopt_terrain(&mut self, state: &mut State, inputs: &mut Inputs) -> Result<()> {
        if let Some(Ecosystem { species: old, .. }) = &self.ecosystem {
            let now = state.clock.wait_for_seconds()?;
            let seed = state.config.environment.site.seed;
            let species = SpeciesTable::new(&state.gpu, &old.settings, seed, state.grid(), inputs, Some(old))?;
            self.ecosystem = Some(Ecosystem::start(&state.gpu, species, &evaluate_habitat(state)?, now, inputs)?);
            state.revision.plants += 1;
        }
        let mut commands = Commands::new(&state.gpu);
        self.step(&mut commands, state)?;
        commands.submit()
    }

    fn next_event(&self, _: &State) -> Option<Duration> {
        let ecosystem = self.ecosystem.as_ref()?;
        ecosystem.calendar.next_due(ecosystem.species.settings.time_lapse)
    }

    fn run_due_events(&mut self, state: &mut State, pacing: Pacing) -> Result<bool> {
        let Some(ecosystem) = &mut self.ecosystem else { return Ok(false) };
        // A frame must not wait, so a year that is due is put off while the one before it is in flight.
        if matches!(pacing, Pacing::RealTime) && !ecosystem.stand.is_count_known(&state.gpu) {
            return Ok(false);
        }
        let now = state.clock.seconds();
        let rate = ecosystem.species.settings.time_lapse;
        let years = ecosystem.calendar.take_due(now, rate, pacing, YEARS_PER_BATCH, YEARS_PER_FRAME);
        if years > 0 {
            let habitat = evaluate_habitat(state)?;
            (0..years).try_for_each(|_| ecosystem.step_year(&state.gpu, &habitat))?;
            state.revision.plants += 1;
        }
        Ok(ecosystem.pending_years(now) >= 1.0)
    }

    fn save(&self, state: &State) -> Option<PendingState> {
        Some(self.ecosystem.as_ref()?.download_population(&state.gpu).boxed())
    }

    fn load(&self, archive: &mut ArchiveReader) -> Result<Option<Box<dyn SavedState>>> {
        let Some(PopulationHeader { species, count, calendar }) = archive.value("plants")? else { return Ok(None) };
        if count > MAX_PLANTS as usize || species.len() > MAX_SPECIES || !calendar.is_valid() {
            bail!("manifest.json is damaged: its plants are impossible");
        }
        let rows: Vec<f32> = archive.array("plants", &[count, Plant::COLUMNS])?;
        let plants: Vec<_> = rows.as_chunks().0.iter().copied().map(Plant::from_row).collect();
        if !rows.iter().all(|value| value.is_finite())
            || plants.iter().any(|plant| plant.species() >= species.len() || plant.radius <= 0.0)
        {
            bail!("plants.npy is damaged: it holds a plant that is impossible");
        }
        let history = archive.array("populations", &HISTORY_SHAPE)?;
        Ok(Some(Box::new(Population { names: species, plants, calendar, history })))
    }

    fn output_files(&self, _: &State) -> Vec<&'static str> {
        if self.ecosystem.is_some() { vec!["plants.csv", "populations.csv"] } else { Vec::new() }
    }

    fn write_outputs(&self, state: &State, folder: &Path) -> Result<()> {
        let Some(ecosystem) = &self.ecosystem else { return Ok(()) };
        let population = ecosystem.population(&state.gpu)?;
        let heights = (LayerSpec::of_field("height", Ground::height).prepare)(state)?.read(state)?;
        let ground = Terrain::of(state.grid().clone(), heights, false);
        write_atomically(&folder.join("plants.csv"), |out| {
            Ok(population.write_plants(out, state.grid(), |east, south| ground.height_near(east, south))?)
        })?;
        write_atomically(&folder.join("populations.csv"), |out| Ok(population.write_history(out)?))
    }
}

impl Vegetation {
    /// An ecosystem with the `wanted` settings. It keeps the present or the saved plants if there are any.
    fn build(&self, state: &mut State, setup: &mut Setup, wanted: &EcosystemSettings) -> Result<Ecosystem> {
        let now = state.clock.wait_for_seconds()?;
        let gpu = &state.gpu;
        let habitat = evaluate_habitat(state)?;
        let old_species = self.ecosystem.as_ref().map(|ecosystem| &ecosystem.species);
        let seed = state.config.environment.site.seed;
        let species = SpeciesTable::new(gpu, wanted, seed, state.grid(), &mut setup.inputs, old_species)?;
        let living = self.ecosystem.as_ref().map(|ecosystem| ecosystem.population(gpu)).transpose()?;
        let Some(mut population) = living.or_else(|| setup.saved().cloned()) else {
            return Ecosystem::start(gpu, species, &habitat, now, &mut setup.inputs);
        };
        let old_rate = setup.previously_active::<EcosystemSettings>().map_or(0.0, |old| old.time_lapse);
        if old_rate != wanted.time_lapse {
            population.calendar.change_rate(now, old_rate);
        }
        Ecosystem::adapt(gpu, species, &habitat, population, old_species, &mut setup.inputs)
    }
}

impl Ecosystem {
    /// The default species, sown where the surface rules allow and never stepped, to be drawn in a scene that has no
    /// ecosystem. Meshes that `previous` has already grown are reused.
    pub fn scenery(state: &State, previous: Option<&Self>) -> Result<Self> {
        let settings = EcosystemSettings { years: Some(0), ..Default::default() };
        let (mut assets, mut warnings) = Default::default();
        let inputs = &mut state.inputs(&mut assets, &mut warnings);
        let seed = state.config.environment.site.seed;
        let previous = previous.map(|previous| &previous.species);
        let species = SpeciesTable::new(&state.gpu, &settings, seed, state.grid(), inputs, previous)?;
        Self::start(&state.gpu, species, &evaluate_habitat(state)?, 0.0, inputs)
    }
}

impl SavedState for Population {
    fn write(&self, archive: &mut ArchiveWriter) -> Result<()> {
        let count = self.plants.len();
        archive.value("plants", PopulationHeader { species: self.names.clone(), count, calendar: self.calendar })?;
        let rows: Vec<_> = self.plants.iter().flat_map(|plant| plant.to_row()).collect();
        archive.array("plants", &[count, Plant::COLUMNS], &rows)?;
        archive.array("populations", &HISTORY_SHAPE, &self.history)
    }
}

/// Derives the habitat map from the surface rules now, and binds it with the fields and the rule inputs.
pub(super) fn evaluate_habitat(state: &State) -> Result<Bindings> {
    let mut commands = Commands::new(&state.gpu);
    let bindings = state.bind_habitat(&mut commands)?;
    commands.submit()?;
    Ok(bindings)
}
