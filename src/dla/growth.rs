//! Grows a cluster on the GPU by diffusion-limited aggregation (DLA), one round of walkers at a time.

use glam::{DVec2, UVec3};
use wgpu::TextureFormat::R32Float;

use super::{Cluster, Recipe};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Pending, PingPong, shader_struct};

const MAX_WALKERS: u32 = 1024;
/// The size of `Walker` in `shaders/dla/walk.wgsl`.
const WALKER_BYTES: usize = 32;
/// The lattice is stored by linear index in a texture of this width.
const ROW_TEXELS: u32 = 8192;
const ROUNDS_PER_READBACK: u32 = 64;
/// After this many rounds in which nothing sticks, no walker is taken to be able to reach a free cell.
const MAX_IDLE_ROUNDS: u32 = 2048;

shader_struct!("dla/lattice", DlaLattice);
shader_struct!("dla/progress", DlaProgress);

/// A cluster that is growing, or has grown, on the GPU.
pub(crate) struct Growth {
    pub recipe: Recipe,
    /// The number of cells so far, including the seeds.
    pub count: u32,
    /// The cells' linear indices, in their order of arrival.
    pub arrivals: Buffer,
    /// The resources that growing needs, or `None` once the cluster is complete.
    pub(super) work: Option<Work>,
}

pub(super) struct Work {
    pub cluster: PingPong,
    progress: Buffer,
    bindings: Bindings,
}

impl Growth {
    /// Allocates the lattice and the walkers, and places the seeds.
    pub fn start(gpu: &Gpu, recipe: Recipe) -> Result<Self> {
        let count = recipe.seeds.len() as u32;
        let lattice = DlaLattice::of(&recipe);
        let mut arrivals = recipe.seeds.clone();
        arrivals.resize(recipe.limit() as usize, 0);
        let arrivals = Buffer::array(gpu, "arrivals", &arrivals);
        let progress = DlaProgress { count, shared_count: count, idle_rounds: 0, radius_squared: 0, claim_count: 0 };
        let progress = Buffer::structs(gpu, "progress", &[progress]);
        let bindings = Bindings::new()
            .flag("IS_3D", recipe.size.z > 1)
            .flag("JUMPS", recipe.jumps)
            .constants("lattice", &lattice)
            .buffer("arrivals", &arrivals)
            .buffer("directions", &Buffer::array(gpu, "directions", &directions(recipe.size.z > 1)))
            .buffer("progress", &progress)
            // The occupancy pyramid marks the blocks of cells that are in or near the cluster, with two bits each. Its
            // finest level has room for `blocks` of them, and all its levels for twice that.
            .buffer("pyramid", &Buffer::zeroed(gpu, "pyramid", 4 * lattice.blocks.div_ceil(8) as usize))
            .buffer("claims", &Buffer::zeroed(gpu, "claims", size_of::<[u32; 2]>() * MAX_WALKERS as usize))
            .buffer("walkers", &Buffer::zeroed(gpu, "walkers", WALKER_BYTES * MAX_WALKERS as usize));
        let texels = [ROW_TEXELS, recipe.size.element_product().div_ceil(ROW_TEXELS)];
        let mut cluster = PingPong::new(gpu, "cluster", texels, R32Float);
        let mut commands = Commands::new(gpu);
        // Both buffers of the ping-pong pair need the seeds.
        for _ in 0..2 {
            // The kernel has one thread for each seed, in rows of 4,096.
            commands.run("dla/seed", [4096, count.div_ceil(4096)], &bindings.clone().advance("cluster", &mut cluster));
        }
        commands.submit()?;
        Ok(Self { recipe, count, arrivals, work: Some(Work { cluster, progress, bindings }) })
    }

    /// Uploads a cluster that `recipe` has already grown.
    pub fn of(gpu: &Gpu, recipe: Recipe, cluster: &Cluster) -> Self {
        let arrivals = Buffer::array(gpu, "arrivals", &cluster.linear_indices);
        Self { recipe, count: cluster.linear_indices.len() as u32, arrivals, work: None }
    }

    pub fn is_done(&self) -> bool {
        self.work.is_none()
    }

    /// The fraction of its particles that have stuck, or 1 once it has stopped.
    pub fn fraction(&self) -> f32 {
        if self.is_done() {
            1.0
        } else {
            1.0 - (self.recipe.limit() - self.count) as f32 / self.recipe.particles as f32
        }
    }

    pub fn is_unstarted(&self) -> bool {
        !self.is_done() && self.count as usize == self.recipe.seeds.len()
    }

    /// Runs some rounds, in each of which the walkers move at once and those that stuck then join the cluster. How the
    /// rounds are divided among calls makes no difference to the cluster.
    pub fn advance(&mut self, gpu: &Gpu, rounds: u32) -> Result<()> {
        let Some(Work { cluster, progress, bindings }) = &mut self.work else { return Ok(()) };
        let mut commands = Commands::new(gpu);
        // The kernel moves at most 2·√N walkers for a cluster of N cells, so the complete cluster bounds the threads.
        let walkers = (2 * self.recipe.limit().isqrt() + 2).min(MAX_WALKERS);
        for _ in 0..rounds {
            let round = bindings.clone().advance("cluster", cluster);
            commands.run("dla/walk", [walkers, 1], &round);
            commands.run("dla/resolve_claims", [1, 1], &round);
        }
        commands.submit()?;
        let progress = progress.read::<DlaProgress>(gpu)?[0];
        self.count = progress.count;
        if progress.count >= self.recipe.limit() || progress.idle_rounds >= MAX_IDLE_ROUNDS {
            self.work = None;
        }
        Ok(())
    }

    pub fn finish(&mut self, gpu: &Gpu) -> Result<()> {
        while !self.is_done() {
            self.advance(gpu, ROUNDS_PER_READBACK)?;
        }
        Ok(())
    }

    /// Reads back the cluster, as far as it has grown.
    pub fn cluster(&self, gpu: &Gpu) -> Result<Cluster> {
        self.download_cluster(gpu).wait(gpu)
    }

    /// Starts to read back the cluster, as far as it has grown.
    pub fn download_cluster(&self, gpu: &Gpu) -> Pending<Cluster> {
        let arrivals = self.arrivals.download(gpu);
        let (size, seeds, count) = (self.recipe.size, self.recipe.seeds.len(), self.count);
        Pending::new(move |gpu| {
            let mut linear_indices = arrivals.wait(gpu)?;
            linear_indices.truncate(count as usize);
            Ok(Cluster { size, seeds, linear_indices })
        })
    }
}

/// Returns evenly spread unit vectors. Each comes with its opposite, so that their mean is exactly zero.
fn directions(is_3d: bool) -> Vec<[f32; 4]> {
    const PAIRS: u32 = 1024;
    let pair = |index: u32| {
        let fraction = (f64::from(index) + 0.5) / f64::from(PAIRS);
        // In 3-D they lie on a Fibonacci spiral, whose step is the golden angle.
        let (azimuth, up) = if is_3d {
            (2.399_963_229_728_653 * f64::from(index), fraction)
        } else {
            (std::f64::consts::PI * fraction, 0.0)
        };
        let direction = (DVec2::from_angle(azimuth) * (1.0 - up * up).sqrt()).extend(up).as_vec3().extend(0.0);
        [direction.to_array(), (-direction).to_array()]
    };
    (0..PAIRS).flat_map(pair).collect()
}

impl DlaLattice {
    /// The kernels' uniform for a recipe, with the size of the occupancy pyramid by which walkers jump over empty
    /// space.
    fn of(recipe: &Recipe) -> Self {
        let top_level = recipe.size.max_element().ilog2() - 1;
        let margin = UVec3::new(2, 2, if recipe.size.z > 1 { 2 } else { 0 });
        let blocks_needed = |level: u32| (((recipe.size - 1) >> level) + 1 + margin).element_product() << level;
        Self {
            size: recipe.size.as_ivec3().into(),
            max_cells: recipe.limit(),
            centre: recipe.centre().as_ivec3().into(),
            seed_cell_count: recipe.seeds.len() as u32,
            drift: recipe.drift.into(),
            sticking: recipe.sticking,
            min_contacts: recipe.touches,
            boundary: recipe.boundary as u32,
            seed: recipe.seed,
            top_level,
            blocks: (0..=top_level).map(blocks_needed).fold(0, u32::max).next_multiple_of(2 << top_level),
            ..Default::default()
        }
    }
}
