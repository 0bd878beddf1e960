//! The `[dla]` table, and the recipe that it gives.

use glam::{DVec2, UVec3, Vec2, Vec3};

use super::recipe::{MAX_CELLS, MAX_PARTICLES, Recipe, Seeds};
use crate::error::{Error, Result};
use crate::fields::{Grid, Inputs};
use crate::raster::cells;
use crate::settings::{Color, Field, settings};

/// A cell is a seed where the mask is above this value.
const SEED_THRESHOLD: f32 = 0.5;

settings! {
    struct DlaSettings {
        /// Off grows nothing, and keeps these values.
        enabled: bool = true;
        /// Columns and rows. By default 512 × 512, or 128 × 128 with more than one layer.
        cells: Option<[u32; 2]> = None => limits(8.0, 8192.0).log_slider(32.0, 1024.0).suggest(&[512.0, 512.0]);
        /// Cells upward. With more than 1 the cluster grows in three dimensions.
        layers: u32 = 1 => limits(1.0, 1024.0).log_slider(1.0, 256.0);
        /// How many cells it grows to. All the seeds together count as one. By default about as many as fit.
        particles: Option<u32> = None => limits(1.0, f64::from(MAX_PARTICLES)).log_slider(100.0, 200_000.0).suggest(&[10_000.0]);
        /// What it grows from: a `point` in the middle, a `root` on the floor, a `line`, a `ring`, a `scatter`, or only
        /// what is `painted` by `mask` and `points`.
        seeds: Seeds = Seeds::Point;
        /// The number of seeds in a `scatter`.
        scattered: u32 = 20 => limits(1.0, 1e5).log_slider(1.0, 500.0);
        /// More seeds, wherever this is over 0.5. A file is laid over the cluster's cells.
        mask: Field = Field::uniform(0.0) => range(0.0, 1.0);
        /// More seeds, one by one. The frost brush adds to them.
        points: Vec<SeedPoint> = Vec::new() => at_most(DlaSettings::MAX_POINTS);
        /// The probability that a walker sticks when it touches. A lower value gives a denser cluster.
        sticking: f64 = 1.0 => limits(0.005, 1.0).log_slider(0.01, 1.0);
        /// The touches that a walker needs before it can stick. More give a denser cluster.
        touches: u32 = 1 => limits(1.0, 200.0).log_slider(1.0, 100.0);
        /// The fraction of a walker's steps that go east, and that go north. Branches grow against it.
        drift: [f64; 2] = [0.0; 2] => range(-0.3, 0.3);
        /// The fraction of a walker's steps that go down, if there is more than one layer.
        fall: f64 = 0.0 => range(-0.3, 0.3);
        /// Lets a walker far from the cluster cross the empty space in one move. Off is the same model, and far slower.
        jumps: bool = true;
        /// The map point under the middle of its cells. By default the map's centre.
        at: Option<[f64; 2]> = None => point();
        /// The width of the whole lattice. By default it just fits the map, or half of it with more than one layer.
        width: Option<f64> = None => unit("m").limits(1e-3, 4e7).log_slider(1.0, 10_000.0).suggest(&[100.0]);
        /// The colour of the first cells.
        color: Color = Color::hex(0x9cc4e4);
        /// The colour of the last cells.
        tip_color: Color = Color::hex(0xffffff);
        /// The fraction of its growth that the picture shows.
        shown: f64 = 1.0 => range(0.0, 1.0);
        /// How long the window takes to show its growth.
        duration: f64 = 8.0 => unit("s").limits(0.0, 3600.0).slider(0.0, 60.0);
        /// Makes `run` also write the cluster as a mesh, in `dla.glb`.
        mesh: bool = false;
    }
}

settings! {
    struct SeedPoint {
        /// Where it lies.
        at: [f64; 2] = [0.0; 2] => point().required();
    }
}

impl DlaSettings {
    const MAX_POINTS: usize = 4096;

    /// Adds a seed at a map point, if that is inside the lattice and more than `spacing` metres from each of `points`,
    /// and the list has room.
    pub fn paint(&mut self, map: &Grid, at: [f64; 2], spacing: f64) {
        let metres = |point| DVec2::from(map.to_metres(point));
        let is_apart = self.points.iter().all(|point| metres(point.at).distance(metres(at)) > spacing);
        if is_apart && self.points.len() < Self::MAX_POINTS && self.floor(map).cell_at(at, "").is_ok() {
            self.points.push(SeedPoint { at });
        }
    }

    fn size(&self) -> UVec3 {
        let [columns, rows] = self.cells.unwrap_or([if self.layers > 1 { 128 } else { 512 }; 2]);
        UVec3::new(columns, rows, self.layers)
    }

    /// Returns the lattice's bottom layer of square cells, as a grid on the `map`.
    pub fn floor(&self, map: &Grid) -> Grid {
        let size = self.size().truncate();
        let extent = DVec2::from(map.extent());
        let fitting = (extent / size.as_dvec2()).min_element() / if self.layers > 1 { 2.0 } else { 1.0 };
        let cell = self.width.map_or(fitting, |width| width / f64::from(size.x));
        let mut place = map.place.clone();
        let middle = self.at.map_or(extent / 2.0, |at| map.to_metres(at).into());
        place.corner = map.to_map((middle - cell * size.as_dvec2() / 2.0).into());
        place.step = [0, 1].map(|axis| place.step[axis] * cell / map.cell[axis]);
        Grid::new(size.into(), [cell; 2], place)
    }

    /// Checks the settings against the limits, and places the seeds on the `map`.
    pub fn recipe(&self, map: &Grid, seed: u32, inputs: &mut Inputs) -> Result<Recipe> {
        let size = self.size();
        let floor = self.floor(map);
        self.at.map(|at| map.cell_at(at, "dla.at")).transpose()?;
        let cell_count = size.as_u64vec3().element_product();
        if cell_count > MAX_CELLS {
            let key = if self.layers > 1 { "dla.layers" } else { "dla.cells" };
            return Err(Error::at_key(
                key,
                format!("{} × {} × {} cells is over the limit of {MAX_CELLS}", size.x, size.y, size.z),
            ));
        }

        let mask = inputs.field::<Self>(&floor, "dla.mask", &self.mask)?;
        let painted = cells(floor.size)
            .enumerate()
            .filter(|(index, _)| mask.at(*index) > SEED_THRESHOLD)
            .map(|(_, cell)| Ok(cell));
        let points = self
            .points
            .iter()
            .enumerate()
            .map(|(index, point)| floor.cell_at(point.at, &format!("dla.points.{index}.at")));
        let added: Vec<_> = painted.chain(points).collect::<Result<_>>()?;
        // Painted seeds replace a single seed, which needs different boundary conditions.
        let is_single = matches!(self.seeds, Seeds::Point | Seeds::Root);
        let seeds = if is_single && !added.is_empty() { Seeds::Painted } else { self.seeds };
        let mut recipe =
            Recipe::new(size, seeds, self.scattered, self.particles.unwrap_or(self.default_particles(seeds)), seed);
        recipe.add_seeds(added.into_iter().map(|cell| Vec2::from(cell.map(|side| side as f32))));

        if recipe.seeds.is_empty() {
            return Err(Error::at_key(
                "dla.seeds",
                "nothing is painted: give `points`, or a `mask` that is over 0.5 somewhere",
            ));
        }
        if recipe.seeds.len() > MAX_PARTICLES as usize {
            return Err(Error::at_key("dla.mask", format!("it paints more than the limit of {MAX_PARTICLES} seeds")));
        }
        let room = (cell_count - recipe.seeds.len() as u64) / 2 + 1;
        if self.particles.is_none() {
            recipe.particles = recipe.particles.min(room as u32);
        } else if u64::from(recipe.particles) > room {
            let cause = format!("at most {room} fit in these cells, which is half of them; give more `dla.cells`");
            return Err(Error::at_key("dla.particles", cause));
        }
        let fall = if self.layers > 1 { self.fall } else { 0.0 };
        let drift = Vec3::new(self.drift[0] as f32, -self.drift[1] as f32, -fall as f32);
        Ok(Recipe { sticking: self.sticking as f32, touches: self.touches, drift, jumps: self.jumps, ..recipe })
    }

    /// Returns a particle count that suits the lattice. For a single seed it follows the mass-radius law, so that the
    /// cluster stops short of the edge.
    fn default_particles(&self, seeds: Seeds) -> u32 {
        let size = self.size().as_vec3();
        // The law is N = factor · side^dimension, where `side` is the widest that the cluster can be, in cells.
        let (side, dimension, factor) = match (self.layers > 1, seeds) {
            (false, Seeds::Root) => (size.x.min(2.0 * size.y), 1.71, 0.11),
            (false, _) => (size.x.min(size.y), 1.71, 0.3),
            (true, Seeds::Point) => (size.min_element(), 2.5, 0.07),
            (true, _) => (size.x.min(size.y).min(2.0 * size.z), 2.5, 0.03),
        };
        // A cluster with many seeds instead fills this fraction of the lattice.
        let fraction = if self.layers > 1 { 0.01 } else { 0.13 };
        let is_single = matches!(seeds, Seeds::Point | Seeds::Root);
        let count = if is_single { factor * side.powf(dimension) } else { fraction * size.element_product() };
        (count as u32).clamp(1, MAX_PARTICLES)
    }
}
