//! A cluster on the GPU, a round at a time.

use glam::{DVec2, UVec3};
use wgpu::TextureFormat::R32Float;

use super::{Cluster, Recipe};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, PingPong, mirror};

const MAX_WALKERS: u32 = 1024;
const WALKER_BYTES: usize = 32;
const ROW_TEXELS: u32 = 8192;
const ROUNDS_BETWEEN_LOOKS: u32 = 64;
/// After this many rounds in which nothing stuck, no walker can reach a free cell.
const MOST_IDLE_ROUNDS: u32 = 2048;

mirror! {
    /// `shaders/dla/lattice.wgsl` explains these.
    struct Lattice {
        size: [u32; 3],
        limit: u32,
        centre: [u32; 3],
        seeds: u32,
        drift: [f32; 3],
        sticking: f32,
        touches: u32,
        space: u32,
        seed: u32,
        top_level: u32,
        blocks: u32,
        _padding: [u32; 3],
    }
}

mirror! {
    struct Progress {
        count: u32,
        shared_count: u32,
        idle_rounds: u32,
        reach: u32,
        claim_count: u32,
    }
}

pub(crate) struct Growth {
    pub recipe: Recipe,
    /// The cells so far, seeds and all.
    pub count: u32,
    /// Their numbers, in the order of their arrival.
    pub arrivals: Buffer,
    /// None once it is done.
    pub(super) work: Option<Work>,
}

pub(super) struct Work {
    pub cluster: PingPong,
    progress: Buffer,
    bindings: Bindings,
}

impl Growth {
    pub fn start(gpu: &Gpu, recipe: Recipe) -> Result<Self> {
        let (count, lattice) = (recipe.seeds.len() as u32, Lattice::of(&recipe));
        let mut arrivals = recipe.seeds.clone();
        arrivals.resize(recipe.limit() as usize, 0);
        let arrivals = Buffer::array(gpu, "arrivals", &arrivals);
        let progress = Progress { count, shared_count: count, idle_rounds: 0, reach: 0, claim_count: 0 };
        let progress = Buffer::structs(gpu, "progress", &[progress]);
        let bindings = Bindings::new()
            .flag("IS_SOLID", recipe.size.z > 1)
            .flag("JUMPS", recipe.jumps)
            .constants("lattice", &lattice)
            .buffer("arrivals", &arrivals)
            .buffer("directions", &Buffer::array(gpu, "directions", &directions(recipe.size.z > 1)))
            .buffer("progress", &progress)
            .buffer("pyramid", &Buffer::zeroed(gpu, "pyramid", 4 * lattice.blocks.div_ceil(8) as usize))
            .buffer("claims", &Buffer::zeroed(gpu, "claims", 8 * MAX_WALKERS as usize))
            .buffer("walkers", &Buffer::zeroed(gpu, "walkers", WALKER_BYTES * MAX_WALKERS as usize));
        let texels = [ROW_TEXELS, recipe.size.element_product().div_ceil(ROW_TEXELS)];
        let mut cluster = PingPong::new(gpu, "cluster", texels, R32Float);
        let mut commands = Commands::new(gpu);
        for _ in 0..2 {
            commands.run("dla/sow", [4096, count.div_ceil(4096)], &bindings.clone().advance("cluster", &mut cluster));
        }
        commands.submit()?;
        Ok(Self { recipe, count, arrivals, work: Some(Work { cluster, progress, bindings }) })
    }

    /// One that `recipe` has already grown.
    pub fn of(gpu: &Gpu, recipe: Recipe, cluster: &Cluster) -> Self {
        let arrivals = Buffer::array(gpu, "arrivals", &cluster.numbers);
        Self { recipe, count: cluster.numbers.len() as u32, arrivals, work: None }
    }

    pub fn is_done(&self) -> bool {
        self.work.is_none()
    }

    pub fn is_unstarted(&self) -> bool {
        !self.is_done() && self.count as usize == self.recipe.seeds.len()
    }

    /// How the rounds are shared among calls makes no difference to the cluster.
    pub fn advance(&mut self, gpu: &Gpu, rounds: u32) -> Result<()> {
        let Some(Work { cluster, progress, bindings }) = &mut self.work else { return Ok(()) };
        let (mut commands, walkers) = (Commands::new(gpu), (2 * self.recipe.limit().isqrt() + 2).min(MAX_WALKERS));
        for _ in 0..rounds {
            let round = bindings.clone().advance("cluster", cluster);
            commands.run("dla/walk", [walkers, 1], &round);
            commands.run("dla/settle", [1, 1], &round);
        }
        commands.submit()?;
        let progress = progress.read::<Progress>(gpu)?[0];
        self.count = progress.count;
        if progress.count >= self.recipe.limit() || progress.idle_rounds >= MOST_IDLE_ROUNDS {
            self.work = None;
        }
        Ok(())
    }

    pub fn finish(&mut self, gpu: &Gpu) -> Result<()> {
        while !self.is_done() {
            self.advance(gpu, ROUNDS_BETWEEN_LOOKS)?;
        }
        Ok(())
    }

    /// As far as it has grown.
    pub fn cluster(&self, gpu: &Gpu) -> Result<Cluster> {
        let mut numbers = self.arrivals.read(gpu)?;
        numbers.truncate(self.count as usize);
        Ok(Cluster { size: self.recipe.size, seeds: self.recipe.seeds.len(), numbers })
    }
}

/// Each comes with its opposite, so that they lean no way at all.
fn directions(is_solid: bool) -> Vec<[f32; 4]> {
    const PAIRS: u32 = 1024;
    let pair = |index: u32| {
        let share = (f64::from(index) + 0.5) / f64::from(PAIRS);
        let (turn, up) = if is_solid {
            (2.399_963_229_728_653 * f64::from(index), share)
        } else {
            (std::f64::consts::PI * share, 0.0)
        };
        let direction = (DVec2::from_angle(turn) * (1.0 - up * up).sqrt()).extend(up).as_vec3().extend(0.0);
        [direction.to_array(), (-direction).to_array()]
    };
    (0..PAIRS).flat_map(pair).collect()
}

impl Lattice {
    fn of(recipe: &Recipe) -> Self {
        let top_level = recipe.size.max_element().ilog2() - 1;
        let margin = UVec3::new(2, 2, if recipe.size.z > 1 { 2 } else { 0 });
        let room = |level: u32| (((recipe.size - 1) >> level) + 1 + margin).element_product() << level;
        Self {
            size: recipe.size.into(),
            limit: recipe.limit(),
            centre: recipe.centre().into(),
            seeds: recipe.seeds.len() as u32,
            drift: recipe.drift.into(),
            sticking: recipe.sticking,
            touches: recipe.touches,
            space: recipe.space as u32,
            seed: recipe.seed,
            top_level,
            blocks: (0..=top_level).map(room).fold(0, u32::max).next_multiple_of(2 << top_level),
            _padding: [0; 3],
        }
    }
}
