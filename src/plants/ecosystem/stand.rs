//! The list of plants on the GPU, and the kernels of a year.

use super::{MAX_SPECIES, Recipe};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Download, Gpu, mirror};
use crate::plants::SpeciesSettings;
use crate::random::Random;

/// The history is a ring of this many rows.
pub(crate) const HISTORY_YEARS: u32 = 2048;
/// As in `shaders/plants/lists.wgsl`.
const BLOCK: u32 = 256;

mirror! {
    /// `shaders/plants/plant.wgsl` explains these.
    pub(crate) struct Plant {
        position: [f32; 2],
        radius: f32,
        age: f32,
        footing: f32,
        traits: u32,
    }
}

mirror! {
    struct Year {
        /// Of the widest cell in which plants look for each other.
        side: f32,
        seed: u32,
        row: u32,
        count: u32,
        strays: u32,
        room: u32,
    }
}

impl Plant {
    /// The bit of `traits` that says that it has still to look at its ground.
    const IS_NEW: u32 = 1 << 16;
    /// The numbers that a saved world has for each.
    pub const COLUMNS: usize = 7;

    pub(super) fn new(species: usize, position: [f32; 2], radius: f32, age: f32) -> Self {
        Self { position, radius, age, footing: 0.0, traits: species as u32 | Self::IS_NEW }
    }

    pub fn species(&self) -> usize {
        usize::from(self.traits as u8)
    }

    /// In metres. `height_of` in `shaders/plants/plant.wgsl` is its twin.
    pub fn height(&self, species: &SpeciesSettings) -> f32 {
        let fitness = f32::from(self.traits.to_le_bytes()[1]) / 255.0;
        species.height as f32 * self.size(species).max(1e-4).powf(0.75) * (0.55 + 0.45 * fitness.sqrt())
    }

    /// From 0 to 1, at which it is old.
    pub fn size(&self, species: &SpeciesSettings) -> f32 {
        (self.radius / species.radius as f32).min(1.0)
    }

    pub(super) fn set_species(&mut self, species: usize) {
        self.traits = self.traits & !0xff | species as u32;
    }

    pub fn to_row(self) -> [f32; Self::COLUMNS] {
        let ([species, fitness, ..], [east, south]) = (self.traits.to_le_bytes(), self.position);
        [species.into(), east, south, self.radius, self.age, self.footing, fitness.into()]
    }

    pub fn from_row([species, east, south, radius, age, footing, fitness]: [f32; Self::COLUMNS]) -> Self {
        Self {
            position: [east, south],
            radius,
            age,
            footing,
            traits: u32::from_le_bytes([species as u8, fitness as u8, 0, 0]),
        }
    }
}

pub(crate) struct Stand {
    plants: Buffer,
    /// The lists have room for this many.
    pub capacity: u32,
    /// For each plant: what it suffers from its neighbours, whether it wins over any, and whether it is doomed.
    marks: Buffer,
    /// The count of the plants.
    census: Buffer,
    /// Each species' count, in the row of each year.
    pub history: Buffer,
    /// The count, or the news of it.
    count: Result<u32, Download>,
}

impl Stand {
    /// An empty `history` starts at this `year`.
    pub(super) fn new(gpu: &Gpu, plants: &[Plant], mut history: Vec<u32>, year: u32) -> Self {
        history.resize(HISTORY_YEARS as usize * MAX_SPECIES, 0);
        let row = &mut history[(year % HISTORY_YEARS) as usize * MAX_SPECIES..][..MAX_SPECIES];
        row.fill(0);
        plants.iter().for_each(|plant| row[plant.species()] += 1);
        let count = plants.len() as u32;
        Self {
            plants: Buffer::structs(gpu, "plants", plants),
            capacity: count,
            marks: words(gpu, "marks", count),
            census: Buffer::array(gpu, "census", &[count]),
            history: Buffer::array(gpu, "history", &history),
            count: Ok(count),
        }
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.buffer("plants", &self.plants).buffer("marks", &self.marks).buffer("census", &self.census)
    }

    /// What it keeps on the GPU between years.
    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        [&self.plants, &self.marks, &self.census, &self.history].map(Buffer::bytes).iter().sum()
    }

    pub(super) fn plants(&self, gpu: &Gpu) -> Result<Vec<Plant>> {
        let mut plants = self.plants.read(gpu)?;
        plants.truncate(self.census.read::<u32>(gpu)?[0] as usize);
        Ok(plants)
    }

    /// Lets new plants look at their ground, and holds the contests among all.
    pub(super) fn settle(&self, commands: &mut Commands, land: &Bindings, recipe: &Recipe) {
        let land = self.bind(land.clone()).constants("year", &Year::of(recipe, 0));
        commands.run("plants/settle", [self.capacity, 1], &land);
        self.contest(commands, land);
    }

    /// `strays` are the seeds from afar.
    pub(super) fn live_year(
        &mut self,
        gpu: &Gpu,
        land: &Bindings,
        recipe: &Recipe,
        year: u32,
        strays: &[Plant],
    ) -> Result<()> {
        let count = match &self.count {
            Ok(count) => *count,
            Err(news) => news.poll::<u32>(gpu).unwrap_or_else(|| news.wait(gpu))?[0],
        };
        // A year adds an eighth at most, so the next list's size is known before its plants are.
        let strays_count = strays.len() as u32;
        let room = (count + count / 8 + strays_count + 64).min(recipe.settings.limit).max(count);
        let (candidates, next) =
            (count + strays_count, Buffer::zeroed(gpu, "plants", room.max(1) as usize * size_of::<Plant>()));
        let constants = Year { count, strays: strays_count, room, ..Year::of(recipe, year) };
        let land = (self.bind(land.clone()).constants("year", &constants))
            .buffer("strays", &Buffer::structs(gpu, "strays", strays))
            .buffer("fates", &words(gpu, "fates", candidates))
            .buffer("sums", &words(gpu, "sums", 2 * (candidates / BLOCK + 2)))
            .buffer("plants_next", &next)
            .buffer("history", &self.history);
        let mut commands = Commands::new(gpu);
        commands.run("plants/fate", [candidates, 1], &land);
        commands.run("plants/tally", [candidates.div_ceil(BLOCK), 1], &land);
        commands.run("plants/total", [1, 1], &land);
        commands.run("plants/pack", [candidates, 1], &land);

        (self.plants, self.marks, self.capacity) = (next, words(gpu, "marks", room), room);
        self.contest(&mut commands, self.bind(land));
        commands.submit()?;
        self.count = Err(self.census.download(gpu));
        Ok(())
    }

    /// Marks the plants that `year` is likely to take. `land` has that year's agents.
    pub(super) fn foresee(&self, gpu: &Gpu, land: Bindings, recipe: &Recipe, year: u32) -> Result<()> {
        let mut commands = Commands::new(gpu);
        commands.run("plants/foresee", [self.capacity, 1], &self.bind(land).constants("year", &Year::of(recipe, year)));
        commands.submit()
    }

    /// `marks` must be clear.
    fn contest(&self, commands: &mut Commands, land: Bindings) {
        let heads = words(commands.gpu(), "heads", (2 * self.capacity).next_power_of_two());
        let land = land.buffer("heads", &heads).buffer("links", &words(commands.gpu(), "links", self.capacity));
        commands.run("plants/link", [self.capacity, 1], &land);
        commands.run("plants/contest", [self.capacity, 1], &land);
    }
}

impl Year {
    fn of(recipe: &Recipe, year: u32) -> Self {
        let widest = recipe.settings.species.iter().map(|species| species.radius).fold(0.01, f64::max);
        Self {
            side: 2.0 * widest as f32,
            seed: Random::child(recipe.seed, year),
            row: year % HISTORY_YEARS,
            count: 0,
            strays: 0,
            room: 0,
        }
    }
}

fn words(gpu: &Gpu, label: &str, count: u32) -> Buffer {
    Buffer::zeroed(gpu, label, 4 * count.max(1) as usize)
}
