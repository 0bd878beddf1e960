//! Placing the initial plants, and the seeds that immigrate from beyond the map.

use glam::{DVec2, IVec2, UVec2};
use noise::{NoiseFn, Perlin};
use serde::{Deserialize, Serialize};
use wgpu::TextureFormat::Rg32Float;

use super::settings::Distribution;
use super::{MAX_PLANTS, Plant, SpeciesTable};
use crate::error::Result;
use crate::fields::{Inputs, Values};
use crate::gpu::{Bindings, Commands, Gpu, Texture, shader_struct};
use crate::plants::SpeciesSettings;
use crate::random::Random;
use crate::raster::cells;

/// The initial plants' radii are uniform between these fractions of the full radius.
const INITIAL_SIZES: [f32; 2] = [0.3, 0.99];
/// The mean crown area of an initial plant, as a fraction of a full-grown one's.
const MEAN_AREA: f64 = 0.456;
/// The least distance between blue-noise points, in lattice steps. They are thinned by Matérn's second process.
const GAP: f64 = 0.7;
/// The fraction of the points that survive that thinning.
const KEPT: f64 = 0.654;
/// The most lattice points to try. A density map with one bright cell would otherwise ask for far more.
const MAX_SITES: f64 = 4e7;
/// The fraction of `ecosystem.limit` that the initial plants may take, which leaves space for seedlings.
const INITIAL_FILL: f64 = 0.9;

shader_struct!("plants/establishment", SownSpecies);

/// How one species is sown. It depends on the whole map, and is the same for every tile of a build.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct SowingPlan {
    pub species: usize,
    /// The factor on the expected plants that gives each lattice point's probability.
    boost: f64,
    points_per_m2: f64,
    /// The expected number of plants.
    pub count: f64,
}

impl SowingPlan {
    pub fn sows_any(&self) -> bool {
        self.points_per_m2 > 0.0
    }
}

pub(super) struct Sower<'a> {
    pub table: &'a SpeciesTable,
}

impl Sower<'_> {
    /// At most `capacity_left` plants of the `wanted` species, sorted so that neighbours are close in memory. If the
    /// land could hold more, every species is thinned alike.
    pub fn initial_plants(
        &self,
        gpu: &Gpu,
        site_bindings: &Bindings,
        wanted: impl Fn(usize) -> bool,
        capacity_left: usize,
        inputs: &mut Inputs,
    ) -> Result<Vec<Plant>> {
        let mut plants = Vec::new();
        for plan in self.plan(gpu, site_bindings, wanted, capacity_left, inputs)? {
            plants.extend(self.scatter(&plan, &self.sites(gpu, site_bindings, plan.species)?));
        }
        plants.truncate(capacity_left);
        // The plants are sorted by square tiles, each four of the widest crowns across.
        let side = 8.0 * self.table.settings.species.iter().map(|species| species.radius as f32).fold(1.0, f32::max);
        plants.sort_by_key(|plant| [plant.position[1], plant.position[0]].map(|metres| (metres / side) as u32));
        Ok(plants)
    }

    /// Chooses a lattice for each of the `wanted` species that is fine enough for its densest cell.
    pub fn plan(
        &self,
        gpu: &Gpu,
        site_bindings: &Bindings,
        wanted: impl Fn(usize) -> bool,
        capacity: usize,
        inputs: &mut Inputs,
    ) -> Result<Vec<SowingPlan>> {
        let SpeciesTable { settings, grid, densities, .. } = self.table;
        let mut surveys = Vec::new();
        for species in (0..densities.len()).filter(|index| wanted(*index)) {
            let plants_per_m2 = self.plants_per_m2(species, &self.sites(gpu, site_bindings, species)?);
            let count = plants_per_m2.iter().map(|plants| f64::from(*plants)).sum::<f64>() * grid.cell_area();
            let area = plants_per_m2.iter().filter(|plants| **plants > 0.0).count() as f64 * grid.cell_area();
            surveys.push((species, count, f64::from(plants_per_m2.into_iter().fold(0.0, f32::max)), area));
        }
        let expected: f64 = surveys.iter().map(|(_, count, ..)| count).sum();
        let thinning = (INITIAL_FILL * capacity as f64 / expected).min(1.0);
        if thinning < 0.7 {
            let note = format!(
                "the land has room for {expected:.0} plants, so it is sown at {thinning:.2e} of each `density`"
            );
            inputs.warn("ecosystem.limit", &note);
        }
        // Blue noise starts with extra points, as thinning removes some. Purely random points need a finer lattice, so
        // that it does not show.
        let (kept, oversampling) =
            if settings.distribution == Distribution::BlueNoise { (KEPT, 1.0) } else { (1.0, 8.0) };
        let max_sites = MAX_SITES * (capacity as f64 / f64::from(MAX_PLANTS)).max(1.0);
        let plan = |(species, count, densest, area): (usize, f64, f64, f64)| {
            // `plants_per_m2` includes the mean of fine patches, 0.5. That is undone here, as they are sampled at each
            // point.
            let boost = thinning / kept * if self.has_fine_patches(species) { 2.0 } else { 1.0 };
            let points_per_m2 = (densest * boost * oversampling).min(max_sites / area);
            SowingPlan { species, boost, points_per_m2, count: count * thinning }
        };
        Ok(surveys.into_iter().map(plan).collect())
    }

    /// One year's seeds from beyond the map, in proportion to each species' density, and thinned to about a sixteenth
    /// of `ecosystem.limit` at most. The GPU decides which establish.
    pub fn immigrants(&self, year: u32) -> Vec<Plant> {
        let SpeciesTable { settings, grid, densities, seed, .. } = self.table;
        let extent = DVec2::from(grid.extent());
        let densest = |density: &Values| match density {
            Values::Uniform(value) => *value,
            Values::Cells(values) => values.iter().copied().fold(0.0, f32::max),
        };
        let yearly = |(species, density): (&SpeciesSettings, &Values)| {
            let peak_density = densest(density);
            (
                peak_density,
                settings.immigration * f64::from(peak_density) * plants_per_area(species) * extent.element_product()
                    / species.lifespan,
            )
        };
        let counts: Vec<_> = settings.species.iter().zip(densities).map(yearly).collect();
        let thinning =
            (f64::from(settings.limit.div_ceil(16)) / counts.iter().map(|(_, count)| count).sum::<f64>()).min(1.0);

        let mut random = Random::new(Random::child(!seed, year));
        let mut immigrants = Vec::new();
        for (index, (peak_density, count)) in counts.into_iter().enumerate() {
            let count = (count * thinning + random.fraction()) as u32;
            let patches = self.patches(index);
            for row in 0..count {
                let place =
                    DVec2::new(random.fraction(), (f64::from(row) + random.fraction()) / f64::from(count)) * extent;
                let [column, row] = (place / DVec2::from(grid.cell)).as_uvec2().min(UVec2::from(grid.size) - 1).into();
                if random.between(0.0, peak_density)
                    < densities[index].at((row * grid.size[0] + column) as usize) * patches(place)
                {
                    immigrants.push(Plant::new(index, place.as_vec2().into(), 0.0, 0.0));
                }
            }
        }
        immigrants
    }

    /// The probability that a seed of one species establishes in each cell, and its fitness there.
    pub fn sites(&self, gpu: &Gpu, site_bindings: &Bindings, index: usize) -> Result<Vec<[f32; 2]>> {
        let size = self.table.grid.size;
        let sites = Texture::new(gpu, "sites", size, Rg32Float);
        let sown = SownSpecies { species: index as u32 };
        let mut commands = Commands::new(gpu);
        commands.run(
            "plants/establishment",
            size,
            &site_bindings.clone().texture("sites", &sites).constants("sown", &sown),
        );
        commands.submit()?;
        sites.read(gpu)
    }

    /// The expected initial plants of one species on each m² of each cell, from its density and its `sites`.
    fn plants_per_m2(&self, index: usize, sites: &[[f32; 2]]) -> Vec<f32> {
        let SpeciesTable { settings, grid, densities, .. } = self.table;
        let full = plants_per_area(&settings.species[index]) as f32;
        let patches = self.patches(index);
        let plants_per_m2 = |((place, cell), [probability, _]): ((usize, UVec2), &[f32; 2])| {
            match probability * densities[index].at(place) {
                // Patches too fine for the cells count here as their mean, 0.5. `scatter` samples them at each plant.
                share if share > 0.0 && self.has_fine_patches(index) => share * full * 0.5,
                share if share > 0.0 => share * full * patches(grid.centre(cell.into()).into()),
                _ => 0.0,
            }
        };
        self.cells().enumerate().zip(sites).map(plants_per_m2).collect()
    }

    /// The grid's cells, as columns and rows of the whole map.
    fn cells(&self) -> impl Iterator<Item = UVec2> {
        let origin = UVec2::from(self.table.grid.origin());
        cells(self.table.grid.size).map(move |cell| origin + UVec2::from(cell))
    }

    /// Whether a species' patches are under four cells wide, and so must be sampled at each plant and not each cell.
    fn has_fine_patches(&self, index: usize) -> bool {
        (1e-9..4.0 * self.table.grid.cell[0]).contains(&self.table.settings.species[index].patches)
    }

    /// A function of place that gives a species' patchiness from 0 to 1, with a mean of about 0.5. With no patches it
    /// is 1.
    fn patches(&self, index: usize) -> impl Fn(DVec2) -> f32 {
        let species = &self.table.settings.species[index];
        let size = species.patches;
        let noise = Perlin::new(self.species_seed(index));
        move |place| {
            if size > 0.0 {
                (0.5 + 2.0 * noise.get((place / size + 0.37).to_array())).clamp(0.0, 1.0) as f32
            } else {
                1.0
            }
        }
    }

    /// A species' random seed. It comes from its name, so that adding a species leaves the others where they were.
    fn species_seed(&self, index: usize) -> u32 {
        self.table.settings.species[index]
            .name
            .bytes()
            .fold(self.table.seed, |seed, byte| Random::child(seed, byte.into()))
    }

    /// One species' initial plants, placed on the whole map. It jitters a point in each square of the plan's lattice,
    /// and keeps each with the probability that its cell's density gives.
    pub fn scatter(&self, plan: &SowingPlan, sites: &[[f32; 2]]) -> Vec<Plant> {
        let SpeciesTable { settings, grid, .. } = self.table;
        let SowingPlan { species: index, boost, points_per_m2, .. } = *plan;
        let species = &settings.species[index];
        let seed = self.species_seed(index);
        let patches = self.patches(index);
        let is_blue_noise = settings.distribution == Distribution::BlueNoise;
        let cell_size = DVec2::from(grid.cell);
        let step = points_per_m2.powf(-0.5);
        let mut plants = Vec::new();
        let candidate_in = |square: IVec2| {
            let mut random = Random::new(Random::child(seed.wrapping_add(square.y as u32), square.x as u32));
            (
                random.fraction(),
                square.as_dvec2() + DVec2::new(random.fraction(), random.fraction()),
                random.fraction(),
                random,
            )
        };
        for (cell, plants_per_m2) in
            self.cells().zip(self.plants_per_m2(index, sites)).filter(|(_, plants)| *plants > 0.0)
        {
            let corner = cell.as_dvec2();
            let [low, high] = [corner, corner + 1.0].map(|corner| (corner * cell_size / step).floor().as_ivec2());
            for square in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
                let (keep_draw, point, rank, mut random) = candidate_in(square);
                let place = point * step;
                let probability = f64::from(plants_per_m2) * boost * step * step;
                let is_outranked = |[x, y]: [u32; 2]| {
                    let (_, other, other_rank, _) = candidate_in(square + IVec2::new(x as i32, y as i32) - 1);
                    other_rank > rank && other.distance(point) < GAP
                };
                if keep_draw < probability
                    && (place / cell_size).floor() == corner
                    && !(self.has_fine_patches(index) && keep_draw >= probability * f64::from(patches(place)))
                    && !(is_blue_noise && cells([3; 2]).any(is_outranked))
                {
                    let size = random.between(INITIAL_SIZES[0], INITIAL_SIZES[1]);
                    plants.push(Plant::new(
                        index,
                        place.as_vec2().into(),
                        size * species.radius as f32,
                        species.age_at(size).round(),
                    ));
                }
            }
        }
        plants
    }
}

/// The plants on each m² at a `density` of 1, at which their crowns' areas add up to the ground's.
fn plants_per_area(species: &SpeciesSettings) -> f64 {
    1.0 / (std::f64::consts::PI * MEAN_AREA * species.radius * species.radius)
}
