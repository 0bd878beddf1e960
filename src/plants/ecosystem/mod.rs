//! An individual-based ecosystem (Deussen et al. 1998). Each plant is a circle that grows, seeds, competes and dies.
//!
//! ```text
//! Δr = R · (1.7 − 1.2 r/R) · (0.35 + 0.65 f) / T                      growth in one year
//! P  = (1 − 0.5 c) · (1 − 0.3 [r = R]) · P_site · P_agents            survival of that year
//! ```
//!
//! | Symbol | Meaning | Unit |
//! | --- | --- | --- |
//! | `r`, `R`, `T` | the crown's radius, its species' full radius, and that species' lifespan | m, m, years |
//! | `f` | fitness for the site's moisture and cold, or for its depth of water | 0 to 1 |
//! | `c` | suppression by the stronger plants whose crowns overlap it | 0 to 1 |
//! | `P_site`, `P_agents` | survival of stress, flood, erosion and fire, and of grazing and felling | 0 to 1 |
//!
//! The plants are one list on the GPU. Each finds its neighbours in a spatial hash with a level for each size of crown,
//! and suppression is summed in integers. Survivors and seedlings are then compacted by a prefix sum, in their old
//! order. So a year costs the same for each plant, and gives the same bytes on every run. A world holds at most 2.5
//! million plants of 32 species, and the rates are not calibrated. `[r = R]` above is 1 for a full-grown plant, and
//! otherwise 0.

mod output;
mod plant_list;
mod points;
mod settings;
mod sowing;
mod system;
mod tiles;

use std::sync::Arc;

use wgpu::TextureFormat::R32Float;

pub(crate) use plant_list::{HISTORY_YEARS, Plant, PlantList};
use settings::AgentAction;
pub(crate) use settings::{EcosystemSettings, MAX_PLANTS, MAX_SPECIES};
use sowing::Sower;
pub(crate) use system::Vegetation;
pub(crate) use tiles::{keep_plants, plants_of_window};

use super::species::{SpeciesSettings, Specimens};
use crate::error::{Error, Result};
use crate::fields::{Assets, FileContents, Grid, Inputs, Values};
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Pending, Texture, shader_struct};
use crate::random::Random;
use crate::raster::cell_count;
use crate::settings::Color;
use crate::system::Calendar;

shader_struct!("plants/plant", Species);
shader_struct!("plants/survival", Agents);

/// A copy of the plants on the CPU, which is also what a saved world holds of them.
#[derive(Clone, Default)]
pub(crate) struct Population {
    /// The species' names, which `Plant::species` indexes.
    pub names: Vec<String>,
    pub plants: Vec<Plant>,
    pub calendar: Calendar,
    /// A ring buffer with a row for each of the last `HISTORY_YEARS` years, holding each species' count.
    pub history: Vec<u32>,
}

/// The ecosystem's settings, with the meshes, density maps and GPU table that are made from them.
pub(crate) struct SpeciesTable {
    pub settings: EcosystemSettings,
    /// The meshes of each species.
    pub specimens: Vec<Arc<Specimens>>,
    /// The file that each was made from, if any.
    files: Vec<Option<FileContents>>,
    /// Each species' `density` at each cell.
    densities: Vec<Values>,
    /// The scene's `ecosystem.moisture`; one texel of -1 if it gives none.
    moisture: Texture,
    /// The species' parameters, as the kernels read them.
    buffer: Buffer,
    grid: Grid,
    seed: u32,
}

pub(crate) struct Ecosystem {
    pub species: SpeciesTable,
    pub stand: PlantList,
    pub calendar: Calendar,
}

impl SpeciesTable {
    /// Checks the settings, reads their files and grows each species' meshes. Meshes that `previous` has grown are
    /// reused.
    pub fn new(
        gpu: &Gpu,
        settings: &EcosystemSettings,
        seed: u32,
        grid: &Grid,
        inputs: &mut Inputs,
        previous: Option<&Self>,
    ) -> Result<Self> {
        let mut specimens = Vec::new();
        let mut files = Vec::new();
        for (index, species) in settings.species.iter().enumerate() {
            let key = format!("ecosystem.species.{index}");
            if settings.species[..index].iter().any(|other| other.name.eq_ignore_ascii_case(&species.name)) {
                return Err(Error::at_key(
                    key,
                    format!("two species are called `{}`; rename one, and give it `like`", species.name),
                ));
            }
            if species.depths.is_some_and(|[least, most]| least >= most) {
                return Err(Error::at_key(format!("{key}.depths"), "the lesser depth comes first"));
            }
            let file = &*files.push_mut(species.read_file(inputs.assets).map_err(|cause| Error::at_key(&key, cause))?);
            let known = previous.and_then(|previous| {
                let mut old = previous.settings.species.iter().zip(&previous.files);
                Some(
                    &previous.specimens
                        [old.position(|(old, old_file)| old.has_form_of(species) && old_file == file)?],
                )
            });
            specimens.push(match known {
                Some(specimens) => Arc::clone(specimens),
                None => Arc::new(species.specimens(gpu, inputs).map_err(|cause| Error::at_key(&key, cause))?),
            });
        }
        let table = Self { specimens, files, ..Self::without_meshes(gpu, settings, seed, grid, inputs)? };
        // Placing the agents once checks their positions and the names of their species.
        table.agents(0).map(|_| table)
    }

    /// A table that can sow, but not be drawn.
    fn without_meshes(
        gpu: &Gpu,
        settings: &EcosystemSettings,
        seed: u32,
        grid: &Grid,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let mut densities = Vec::new();
        for (index, species) in settings.species.iter().enumerate() {
            let key = format!("ecosystem.species.{index}.density");
            densities.push(inputs.field::<SpeciesSettings>(grid, &key, &species.density)?);
        }
        let given = settings
            .moisture
            .as_ref()
            .map(|field| inputs.field::<EcosystemSettings>(grid, "ecosystem.moisture", field));
        let given = given.transpose()?.unwrap_or(Values::Uniform(-1.0));
        let moisture = Texture::new(
            gpu,
            "given_moisture",
            if let Values::Cells(_) = given { grid.size } else { [1; 2] },
            R32Float,
        );
        moisture.write(gpu, &(0..cell_count(moisture.size())).map(|index| given.at(index)).collect::<Vec<_>>())?;

        let mut rows: Vec<_> = settings.species.iter().map(Species::of).collect();
        rows.resize(MAX_SPECIES, Species::of(&SpeciesSettings::default()));
        let buffer = Buffer::structs(gpu, "species", &rows);
        let (specimens, files) = Default::default();
        Ok(Self { settings: settings.clone(), specimens, files, densities, moisture, buffer, grid: grid.clone(), seed })
    }

    /// Whether any species' file has been dropped from `assets` or read again, since its meshes were made.
    fn is_stale(&self, assets: &mut Assets) -> bool {
        let mut species = self.settings.species.iter().zip(&self.files);
        species.any(|(species, file)| species.read_file(assets).ok().as_ref() != Some(file))
    }

    /// Binds the species' parameters and the scene's moisture map.
    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.buffer("species", &self.buffer).texture("given_moisture", &self.moisture)
    }

    /// Adds to `site_bindings` the species, and the grazers and woodcutters where they stand in this year.
    fn bind_year(&self, gpu: &Gpu, site_bindings: &Bindings, year: u32) -> Result<Bindings> {
        Ok(self.bind(site_bindings.clone()).buffer("agents", &Buffer::structs(gpu, "agents", &[self.agents(year)?])))
    }

    /// Up to `capacity_left` initial plants of the species whose indices are `wanted`. `site_bindings` binds the fields
    /// and the habitat.
    pub fn sow(
        &self,
        gpu: &Gpu,
        site_bindings: &Bindings,
        wanted: impl Fn(usize) -> bool,
        capacity_left: usize,
        inputs: &mut Inputs,
    ) -> Result<Vec<Plant>> {
        Sower { table: self }.initial_plants(gpu, &self.bind(site_bindings.clone()), wanted, capacity_left, inputs)
    }

    /// Replaces the plants in each cell where their species' density map differs from the one in `previous`. A change
    /// from one uniform density to another replaces none.
    fn sow_repainted(
        &self,
        gpu: &Gpu,
        site_bindings: &Bindings,
        previous: &Self,
        plants: &mut Vec<Plant>,
        inputs: &mut Inputs,
    ) -> Result<()> {
        let old_density = |species: &SpeciesSettings| {
            let index = previous.index_of(&species.name)?;
            let old = &previous.settings.species[index].density;
            (*old != species.density && (old.varies() || species.density.varies())).then(|| &previous.densities[index])
        };
        let old: Vec<_> = self.settings.species.iter().map(old_density).collect();
        let is_repainted = |plant: &Plant| {
            let [column, row] = [0, 1].map(|axis| {
                ((f64::from(plant.position[axis]) / self.grid.cell[axis]) as u32).min(self.grid.size[axis] - 1)
            });
            let cell = (row * self.grid.size[0] + column) as usize;
            old[plant.species()].is_some_and(|old| old.at(cell) != self.densities[plant.species()].at(cell))
        };
        let limit = self.settings.limit as usize;
        let sown = self.sow(gpu, site_bindings, |index| old[index].is_some(), limit, inputs)?;
        plants.retain(|plant| !is_repainted(plant));
        plants.extend(sown.into_iter().filter(is_repainted).take(limit.saturating_sub(plants.len())));
        Ok(())
    }

    /// The index of the species with this name, in any letter case.
    fn index_of(&self, name: &str) -> Option<usize> {
        self.settings.species.iter().position(|species| species.name.to_lowercase() == name.to_lowercase())
    }

    pub fn names(&self) -> Vec<String> {
        self.settings.species.iter().map(|species| species.name.clone()).collect()
    }

    /// The grazers and woodcutters as the kernels read them, each at its random place for this year.
    fn agents(&self, year: u32) -> Result<Agents> {
        let mut agents = Agents { count: self.settings.agents.len() as u32, ..Default::default() };
        for (index, agent) in self.settings.agents.iter().enumerate() {
            let key = format!("ecosystem.agents.{index}");
            self.grid.cell_at(agent.at, &format!("{key}.at"))?;
            let species_bit = |name: &str| {
                let unknown = || format!("there is no species `{name}` among {}", self.names().join(", "));
                self.index_of(name)
                    .map(|index| 1 << index)
                    .ok_or_else(|| Error::at_key(format!("{key}.species"), unknown()))
            };
            let chosen =
                agent.species.iter().flat_map(|names| names.split(',')).map(str::trim).filter(|name| !name.is_empty());
            let species_mask = chosen
                .map(species_bit)
                .collect::<Result<Vec<u32>>>()?
                .into_iter()
                .reduce(|a, b| a | b)
                .unwrap_or(u32::MAX);
            let mut random = Random::new(Random::child(Random::child(self.seed, year), index as u32));
            let offset = glam::Vec2::from_angle(random.between(0.0, std::f32::consts::TAU))
                * (agent.roam * random.fraction().sqrt()) as f32;
            let [x, y] = self.grid.to_metres(agent.at).map(|metres| metres as f32);
            agents.places[index] = [x + offset.x, y + offset.y, agent.radius as f32, agent.rate as f32];
            // An agent takes plants of the masked species that are over its height if it fells, and otherwise under it.
            agents.selectors[index] =
                [(agent.height as f32).to_bits(), u32::from(agent.does == AgentAction::Fell), species_mask, 0];
        }
        Ok(agents)
    }
}

impl Ecosystem {
    /// Sows the initial plants, and runs the years that come before time 0. `now` is in simulated seconds.
    pub fn start(
        gpu: &Gpu,
        table: SpeciesTable,
        site_bindings: &Bindings,
        now: f64,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let EcosystemSettings { points, years, limit, .. } = &table.settings;
        let years = years.unwrap_or(if points.is_some() { 0 } else { 5 });
        let plants = match points {
            Some(file) => {
                points::read(&table, file, inputs).map_err(|cause| Error::at_key("ecosystem.points", cause))?
            }
            None => table.sow(gpu, site_bindings, |_| true, *limit as usize, inputs)?,
        };
        let population = Population { names: table.names(), plants, calendar: Calendar::new(now), history: Vec::new() };
        let mut ecosystem = Self::resume(gpu, table, site_bindings, population)?;
        for year in 0..years as usize {
            gpu.report("Growing the plants", year, years as usize)?;
            ecosystem.step_year(gpu, site_bindings)?;
        }
        Ok(ecosystem)
    }

    /// Continues a population under a species table that may have changed. Species that it no longer has are removed,
    /// and new ones are sown. So are the cells in which a density map differs from the one in `previous`.
    pub fn adapt(
        gpu: &Gpu,
        table: SpeciesTable,
        site_bindings: &Bindings,
        mut population: Population,
        previous: Option<&SpeciesTable>,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let new_indices: Vec<_> = population.names.iter().map(|name| table.index_of(name)).collect();
        population
            .plants
            .retain_mut(|plant| new_indices[plant.species()].map(|new_index| plant.set_species(new_index)).is_some());
        let capacity_left = (table.settings.limit as usize).saturating_sub(population.plants.len());
        population.plants.extend(table.sow(
            gpu,
            site_bindings,
            |index| !new_indices.contains(&Some(index)),
            capacity_left,
            inputs,
        )?);
        previous.map_or(Ok(()), |previous| {
            table.sow_repainted(gpu, site_bindings, previous, &mut population.plants, inputs)
        })?;
        for row in population.history.chunks_mut(MAX_SPECIES) {
            let old = row.to_vec();
            for (index, count) in row.iter_mut().enumerate() {
                *count = new_indices
                    .iter()
                    .position(|new_index| *new_index == Some(index))
                    .map_or(0, |old_index| old[old_index]);
            }
        }
        Self::resume(gpu, table, site_bindings, population)
    }

    /// Uploads a population, and computes the competition among its plants.
    fn resume(
        gpu: &Gpu,
        table: SpeciesTable,
        site_bindings: &Bindings,
        Population { plants, calendar, history, .. }: Population,
    ) -> Result<Self> {
        let stand = PlantList::new(gpu, &plants, history, calendar.count);
        let mut commands = Commands::new(gpu);
        stand.init_plants(&mut commands, &table.bind(site_bindings.clone()), &table);
        commands.submit()?;
        let ecosystem = Self { species: table, stand, calendar };
        ecosystem.predict_deaths(gpu, site_bindings).map(|()| ecosystem)
    }

    /// Runs one year of growth, seeding and death. `site_bindings` binds the fields and the habitat.
    pub fn step_year(&mut self, gpu: &Gpu, site_bindings: &Bindings) -> Result<()> {
        let table = &self.species;
        let year = self.calendar.count + 1;
        self.stand.step_year(
            gpu,
            &table.bind_year(gpu, site_bindings, year)?,
            table,
            year,
            &Sower { table }.immigrants(year),
        )?;
        self.calendar.count = year;
        self.predict_deaths(gpu, site_bindings)
    }

    /// Marks the plants that next year would kill if the land stayed as it is, so that they can be drawn withering.
    fn predict_deaths(&self, gpu: &Gpu, site_bindings: &Bindings) -> Result<()> {
        let year = self.calendar.count + 1;
        self.stand.predict_deaths(gpu, self.species.bind_year(gpu, site_bindings, year)?, &self.species, year)
    }

    /// The years that have passed by `now` simulated seconds and have not been run, with the fraction of the present
    /// one.
    pub fn pending_years(&self, now: f64) -> f64 {
        self.calendar.pending(now, self.species.settings.time_lapse)
    }

    /// Records the kernel that adds each plant's crown area to `roots`, which has a word for each cell.
    pub fn splat_crowns(&self, commands: &mut Commands, site_bindings: Bindings, roots: &Buffer) {
        commands.run(
            "plants/splat_crowns",
            [self.stand.capacity, 1],
            &self.stand.bind(site_bindings).buffer("roots", roots),
        );
    }

    /// Reads the plants and their history back from the GPU.
    pub fn population(&self, gpu: &Gpu) -> Result<Population> {
        self.download_population(gpu).wait(gpu)
    }

    /// Starts to read the plants and their history back.
    fn download_population(&self, gpu: &Gpu) -> Pending<Population> {
        let plants = self.stand.download_plants(gpu);
        let history = self.stand.history.download(gpu);
        let (names, calendar) = (self.species.names(), self.calendar);
        Pending::new(move |gpu| {
            Ok(Population { names, plants: plants.wait(gpu)?, calendar, history: history.wait(gpu)? })
        })
    }
}

impl Species {
    /// A species' settings in the kernels' layout.
    fn of(species: &SpeciesSettings) -> Self {
        Self {
            height: species.height as f32,
            radius: species.radius as f32,
            lifespan: species.lifespan as f32,
            seeding: species.seeding as f32,
            scatter: (species.scatter * species.radius) as f32,
            vigor: species.vigor as f32,
            shade: species.shade as f32,
            moisture: species.moisture as f32,
            min_cold: species.cold[0] as f32,
            max_cold: species.cold[1] as f32,
            tolerance: species.tolerance as f32,
            flood_tolerance: species.flood as f32,
            soil: species.grows_with as u32,
            min_depth: species.depths.map_or(0.0, |[min, _]| min as f32),
            max_depth: species.depths.map_or(0.0, |[_, max]| max as f32),
            autumn: species.autumn.map_or(0, |Color([red, green, blue])| u32::from_le_bytes([red, green, blue, 255])),
        }
    }
}
