//! The list of plants on the GPU, and the kernels that step it by a year.

use super::{MAX_SPECIES, SpeciesTable};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Download, Gpu, Pending, shader_struct};
use crate::plants::SpeciesSettings;
use crate::random::Random;

/// The years for which each species' count is kept, in a ring buffer.
pub(crate) const HISTORY_YEARS: u32 = 2048;
/// The plants in one block of the prefix sum, as in `shaders/plants/compaction.wgsl`.
const BLOCK: u32 = 256;
/// The lowest byte of `Plant::traits` is the species' index. The next byte is the fitness, in 255ths.
const SPECIES_MASK: u32 = 0xff;

shader_struct!("plants/plant", Plant);
shader_struct!("plants/year", Year);

impl Plant {
    /// The bit of `traits` that marks a plant whose fitness and ground level are still to be set from its site.
    const IS_NEW: u32 = 1 << 16;
    /// The numbers that a saved world holds for each plant.
    pub const COLUMNS: usize = 7;

    /// A plant at metres east and south of the north-west corner, whose site the GPU has yet to evaluate.
    pub(super) fn new(species: usize, position: [f32; 2], radius: f32, age: f32) -> Self {
        Self { position, radius, age, ground_change: 0.0, traits: species as u32 | Self::IS_NEW }
    }

    /// The index of its species.
    pub fn species(&self) -> usize {
        usize::from(self.traits as u8)
    }

    /// Its height in metres. `height_of` in `shaders/plants/plant.wgsl` computes the same.
    pub fn height(&self, species: &SpeciesSettings) -> f32 {
        let [_species, fitness, ..] = self.traits.to_le_bytes();
        let fitness = f32::from(fitness) / 255.0;
        species.height as f32 * self.size(species).max(1e-4).powf(0.75) * (0.55 + 0.45 * fitness.sqrt())
    }

    /// Its radius as a fraction of its species' full radius. At 1 it is old.
    pub fn size(&self, species: &SpeciesSettings) -> f32 {
        (self.radius / species.radius as f32).min(1.0)
    }

    /// The plant with a fitness from 0 to 1, as `with_fitness` in `shaders/plants/site.wgsl` gives it.
    pub(super) fn with_fitness(self, fitness: f32) -> Self {
        Self { traits: u32::from_le_bytes([self.species() as u8, (255.0 * fitness).round() as u8, 0, 0]), ..self }
    }

    pub(super) fn set_species(&mut self, species: usize) {
        self.traits = self.traits & !SPECIES_MASK | species as u32;
    }

    /// Its row in `plants.npy`: species, east, south, radius, age, the ground's net rise there from time 0 until it
    /// took root, and fitness in 255ths.
    pub fn to_row(self) -> [f32; Self::COLUMNS] {
        let [species, fitness, ..] = self.traits.to_le_bytes();
        let [east, south] = self.position;
        [species.into(), east, south, self.radius, self.age, self.ground_change, fitness.into()]
    }

    /// The plant that a row of `plants.npy` describes.
    pub fn from_row([species, east, south, radius, age, ground_change, fitness]: [f32; Self::COLUMNS]) -> Self {
        Self {
            position: [east, south],
            radius,
            age,
            ground_change,
            traits: u32::from_le_bytes([species as u8, fitness as u8, 0, 0]),
        }
    }
}

pub(crate) struct PlantList {
    plants: Buffer,
    /// The plants that the buffers can hold.
    pub capacity: u32,
    /// For each plant: its suppression by neighbours, whether it suppresses any, and whether it is predicted to die.
    marks: Buffer,
    /// The number of living plants, in one word on the GPU.
    plant_count: Buffer,
    /// Each species' count, in the row of each year.
    pub history: Buffer,
    count: Count,
}

/// The number of plants, as the CPU knows it.
enum Count {
    Known(u32),
    /// The readback of the count after the last year.
    Pending(Download),
}

impl PlantList {
    /// Uploads `plants`, and writes their counts into the row of `history` for `year`. `history` may be empty.
    pub(super) fn new(gpu: &Gpu, plants: &[Plant], mut history: Vec<u32>, year: u32) -> Self {
        history.resize(HISTORY_YEARS as usize * MAX_SPECIES, 0);
        let row = &mut history[(year % HISTORY_YEARS) as usize * MAX_SPECIES..][..MAX_SPECIES];
        row.fill(0);
        plants.iter().for_each(|plant| row[plant.species()] += 1);
        let count = plants.len() as u32;
        Self {
            plants: Buffer::structs(gpu, "plants", plants),
            capacity: count,
            marks: zeroed_words(gpu, "marks", count),
            plant_count: Buffer::array(gpu, "plant_count", &[count]),
            history: Buffer::array(gpu, "history", &history),
            count: Count::Known(count),
        }
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.buffer("plants", &self.plants).buffer("marks", &self.marks).buffer("plant_count", &self.plant_count)
    }

    /// The GPU memory that it keeps between years.
    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        [&self.plants, &self.marks, &self.plant_count, &self.history].map(Buffer::bytes).iter().sum()
    }

    /// Whether the next year can be submitted without waiting for the last one's count of plants.
    pub(super) fn is_count_known(&self, gpu: &Gpu) -> bool {
        match &self.count {
            Count::Known(_) => true,
            Count::Pending(readback) => readback.poll::<u32>(gpu).is_some(),
        }
    }

    /// Starts to read the living plants back from the GPU.
    pub(super) fn download_plants(&self, gpu: &Gpu) -> Pending<Vec<Plant>> {
        let list = self.plants.download(gpu);
        let count = self.plant_count.download(gpu);
        Pending::new(move |gpu| {
            let mut plants = list.wait(gpu)?;
            plants.truncate(count.wait::<u32>(gpu)?[0] as usize);
            Ok(plants)
        })
    }

    /// Records the kernels that evaluate the site of each new plant, and then the competition among all.
    pub(super) fn init_plants(&self, commands: &mut Commands, site_bindings: &Bindings, table: &SpeciesTable) {
        let site_bindings = self.bind(site_bindings.clone()).constants("year", &Year::of(table, 0));
        commands.run("plants/init_plants", [self.capacity, 1], &site_bindings);
        self.compete(commands, site_bindings);
    }

    /// Submits one year: each plant's fate, compaction into a new list, and competition in that. `immigrants` are seeds
    /// from beyond the map.
    pub(super) fn step_year(
        &mut self,
        gpu: &Gpu,
        site_bindings: &Bindings,
        table: &SpeciesTable,
        year: u32,
        immigrants: &[Plant],
    ) -> Result<()> {
        let count = match &self.count {
            Count::Known(count) => *count,
            Count::Pending(readback) => readback.poll::<u32>(gpu).unwrap_or_else(|| readback.wait(gpu))?[0],
        };
        // A year may add an eighth, the immigrants and 64 more at most, so the next list's size is known before its
        // plants are.
        let immigrant_count = immigrants.len() as u32;
        let max_count = (count + count / 8 + immigrant_count + 64).min(table.settings.limit).max(count);
        let candidates = count + immigrant_count;
        let next = Buffer::zeroed(gpu, "plants", max_count.max(1) as usize * size_of::<Plant>());
        let constants = Year { count, immigrants: immigrant_count, max_count, ..Year::of(table, year) };
        let site_bindings = (self.bind(site_bindings.clone()).constants("year", &constants))
            .buffer("immigrants", &Buffer::structs(gpu, "immigrants", immigrants))
            .buffer("fates", &zeroed_words(gpu, "fates", candidates))
            .buffer("sums", &zeroed_words(gpu, "sums", 2 * (candidates / BLOCK + 2)))
            .buffer("plants_next", &next)
            .buffer("history", &self.history);
        let mut commands = Commands::new(gpu);
        commands.run("plants/fate", [candidates, 1], &site_bindings);
        commands.run("plants/scan_blocks", [candidates.div_ceil(BLOCK), 1], &site_bindings);
        commands.run("plants/scan_totals", [1, 1], &site_bindings);
        commands.run("plants/compact", [candidates, 1], &site_bindings);

        self.plants = next;
        self.marks = zeroed_words(gpu, "marks", max_count);
        self.capacity = max_count;
        self.compete(&mut commands, self.bind(site_bindings));
        commands.submit()?;
        self.count = Count::Pending(self.plant_count.download(gpu));
        Ok(())
    }

    /// Marks the plants that `year` would kill. `site_bindings` binds the fields, the habitat and that year's agents.
    pub(super) fn predict_deaths(
        &self,
        gpu: &Gpu,
        site_bindings: Bindings,
        table: &SpeciesTable,
        year: u32,
    ) -> Result<()> {
        let mut commands = Commands::new(gpu);
        commands.run(
            "plants/predict_deaths",
            [self.capacity, 1],
            &self.bind(site_bindings).constants("year", &Year::of(table, year)),
        );
        commands.submit()
    }

    /// Records the kernels that hash the plants and sum each one's suppression into `marks`, which must be zeros.
    fn compete(&self, commands: &mut Commands, site_bindings: Bindings) {
        let site_bindings = site_bindings.buffer("links", &zeroed_words(commands.gpu(), "links", self.capacity));
        for is_second_pass in [false, true] {
            let heads = zeroed_words(commands.gpu(), "heads", (2 * self.capacity).next_power_of_two());
            let site_bindings = site_bindings.clone().buffer("heads", &heads).flag("IS_SECOND_PASS", is_second_pass);
            commands.run("plants/hash_insert", [self.capacity, 1], &site_bindings);
            commands.run("plants/compete", [self.capacity, 1], &site_bindings);
        }
    }
}

impl Year {
    /// The uniform for a year, with no counts yet. `side` is the width of the largest crown, which sizes the spatial
    /// hash's cells, and `row` is the year's row in the history.
    fn of(table: &SpeciesTable, year: u32) -> Self {
        let widest = table.settings.species.iter().map(|species| species.radius).fold(0.01, f64::max);
        Self {
            side: 2.0 * widest as f32,
            seed: Random::child(table.seed, year),
            row: year % HISTORY_YEARS,
            count: 0,
            immigrants: 0,
            max_count: 0,
        }
    }
}

/// A zeroed buffer of `count` 32-bit words, and at least one.
fn zeroed_words(gpu: &Gpu, label: &str, count: u32) -> Buffer {
    Buffer::zeroed(gpu, label, 4 * count.max(1) as usize)
}
