//! One level's state on the GPU, and the round that carves it.

use wgpu::TextureFormat::{R32Float, R32Uint, Rgba32Float, Rgba32Uint};

use super::law::Law;
use super::rock::Rock;
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, PingPong, Texture, mirror};
use crate::raster::{Lattice, cell_count};

/// These three are as in `shaders/carve/level.wgsl`.
const TICKS_PER_METRE: f64 = 8192.0;
const ZERO_TICKS: f64 = (1 << 30) as f64;
const LEAST_FALL: u32 = 4;
/// A count of drainage has 28 bits, and rounding may add one for each cell.
const DRAINAGE_COUNTS: f64 = (1 << 28) as f64;
/// Larger levels inherit their way through depressions on the GPU. Smaller ones find it on the CPU.
/// Small in tests, so that they reach both.
const FLOODED_CELLS: usize = if cfg!(test) { 64 * 64 } else { 512 * 512 };

mirror! {
    struct Spacing {
        size: [u32; 2],
        cell: [f32; 2],
        origin: [f32; 2],
        counts_per_rain: f32,
        radix: u32,
    }
}

mirror! {
    pub(super) struct Round {
        index: u32,
        blend: f32,
    }
}

impl Round {
    /// For routing that is no part of a round.
    pub const ASIDE: Self = Self { index: 999, blend: 0.0 };
}

mirror! {
    struct Coarser {
        scale: [f32; 2],
        offset: [f32; 2],
        sway: f32,
        _padding: f32,
    }
}

pub(super) struct Level {
    pub gpu: Gpu,
    pub law: Law,
    pub rock: Rock,
    pub ground: PingPong,
    /// Every resource but the ground, which changes places.
    pub shared: Bindings,
    /// Whether its guide comes from the coarser level's, and is kept up on the GPU.
    inherits: bool,
    /// The surface that rivers are routed on: the ground, but with a way out of each depression.
    guide: Texture,
    pub flow: Texture,
    /// Stretches of one cell downstream, of `radix` cells, and of `radix²`.
    stretches: [Texture; 3],
}

impl Level {
    /// Starts from `coarser`, or else from the uncarved ground.
    pub fn new(gpu: &Gpu, law: Law, rock: Rock, coarser: Option<&Self>) -> Result<Self> {
        let texture = |label, format| Texture::new(gpu, label, rock.size, format);
        let given = texture("given", Rgba32Float);
        given.write(gpu, &rock.cells)?;
        let count = cell_count(rock.size);
        let rain = rock.cells.iter().map(|given| f64::from(given.rain)).sum::<f64>();
        let spacing = Spacing {
            size: rock.size,
            cell: rock.cell.map(|side| side as f32),
            origin: rock.origin.map(|metres| metres as f32),
            counts_per_rain: (0.99 * (DRAINAGE_COUNTS - count as f64) / rain) as f32,
            radix: (f64::from(rock.longest_side()).cbrt().round() as u32).max(2),
        };
        let (guide, flow) = (texture("guide", R32Uint), texture("flow", Rgba32Float));
        let stretches = [(); 3].map(|()| texture("stretches", Rgba32Uint));
        let shared = Bindings::new()
            .flag("IS_PLAIN", law.is_plain())
            .constants("law", &law)
            .constants("level", &spacing)
            .texture("given", &given)
            .texture("grain", &texture("grain", Rgba32Float))
            .texture("maturity", &texture("maturity", R32Float))
            .texture("guide", &guide)
            .texture("flow", &flow)
            .buffer("drainage", &Buffer::zeroed(gpu, "drainage", 4 * count))
            .texture("steps", &stretches[0])
            .texture("hops", &stretches[1])
            .texture("leaps", &stretches[2]);
        // Across a seam, every other cell of an odd number would leave two side by side.
        let halves = |axis: usize| law.wraps[axis] == 0 || rock.size[axis].is_multiple_of(2);
        let nests = coarser.is_some_and(|coarser| coarser.rock.origin == rock.origin) && halves(0) && halves(1);
        let (inherits, ground) = (nests && count > FLOODED_CELLS, PingPong::new(gpu, "ground", rock.size, R32Float));
        let mut level = Self { gpu: gpu.clone(), law, rock, ground, shared, inherits, guide, flow, stretches };

        if law.variation > 0.0 || law.strata > 0.0 {
            level.run("carve/grain", &level.shared)?;
        }
        match coarser {
            Some(coarser) => level.refine(coarser)?,
            None => level.ground.write(gpu, &level.rock.starts())?,
        }
        Ok(level)
    }

    /// Routes the rivers, solves along them, and moves the ground toward that answer.
    pub fn round(&mut self, round: &Round) -> Result<()> {
        if round.index > 0 || !self.inherits {
            self.renew_guide()?;
        }
        self.drain(round)?;
        self.link("carve/rates")?;
        self.advance("carve/solve", self.shared.clone().constants("round", round))?;
        // Creep and talus reach one cell a sweep, so the small levels must take them across the map.
        let sweeps = (16_384 / self.rock.longest_side().pow(2)).clamp(2, 16);
        for _ in 0..if self.law.has_slopes() { sweeps } else { 1 } {
            self.advance("carve/settle", self.shared.clone())?;
        }
        Ok(())
    }

    fn refine(&mut self, coarser: &Self) -> Result<()> {
        let (fine, coarse) = (&self.rock, &coarser.rock);
        let mapping = Coarser {
            scale: [0, 1].map(|axis| (fine.cell[axis] / coarse.cell[axis]) as f32),
            offset: [0, 1].map(|axis| ((fine.origin[axis] - coarse.origin[axis]) / coarse.cell[axis]) as f32),
            sway: if self.inherits { 0.0 } else { 1.0 },
            _padding: 0.0,
        };
        let starts = Texture::new(&self.gpu, "starts", coarse.size, R32Float);
        starts.write(&self.gpu, &coarse.starts())?;
        let from = (self.shared.clone().constants("coarser", &mapping))
            .texture("coarse_start", &starts)
            .texture("coarse_ground", &coarser.ground)
            .texture("coarse_guide", &coarser.guide)
            .texture("coarse_flow", &coarser.flow);
        self.advance("carve/refine", from.clone())?;
        if self.inherits {
            // A guide with slots in it lies under the ground, and would have them cut for real.
            coarser.run("carve/route", &coarser.bindings().constants("round", &Round::ASIDE))?;
            coarser.fill()?;
            self.advance("carve/inherit", from)?;
        }
        Ok(())
    }

    pub fn renew_guide(&self) -> Result<()> {
        if self.inherits { self.fill() } else { self.flood() }
    }

    /// Makes the guide by raising the ground wherever the present rivers would climb.
    fn fill(&self) -> Result<()> {
        self.link("carve/sills")?;
        self.run("carve/fill", &self.bindings())
    }

    /// Makes the guide afresh, by cutting a slot through the lowest rim of each depression.
    fn flood(&self) -> Result<()> {
        let mut ground: Vec<f32> = self.ground.read(&self.gpu)?;
        let outlets: Vec<_> = (0..ground.len()).filter(|index| self.rock.cells[*index].is_outlet()).collect();
        outlets.iter().for_each(|index| ground[*index] = self.rock.cells[*index].start);
        let ticks = |height: &f32| (f64::from(*height) * TICKS_PER_METRE + ZERO_TICKS) as u32;
        let mut guide: Vec<u32> = ground.iter().map(ticks).collect();
        for [cell, receiver] in self.lattice().flood(&ground, outlets.into_iter()).into_iter().rev() {
            guide[receiver as usize] = guide[receiver as usize].min(guide[cell as usize].saturating_sub(LEAST_FALL));
        }
        self.guide.write(&self.gpu, &guide)
    }

    /// Draws each cell's receiver, and sums the drainage.
    pub fn drain(&self, round: &Round) -> Result<()> {
        let bindings = self.bindings().constants("round", round);
        ["carve/route", "carve/springs", "carve/gather"].into_iter().try_for_each(|kernel| self.run(kernel, &bindings))
    }

    /// Has `kernel` describe each cell's step downstream, and joins those into longer stretches.
    pub fn link(&self, kernel: &'static str) -> Result<()> {
        self.run(kernel, &self.bindings().texture("joined", &self.stretches[0]))?;
        let join = |pair: &[Texture]| self.bindings().texture("steps", &pair[0]).texture("joined", &pair[1]);
        self.stretches.windows(2).try_for_each(|pair| self.run("carve/join", &join(pair)))
    }

    /// Runs a kernel that changes the ground.
    pub fn advance(&mut self, kernel: &'static str, bindings: Bindings) -> Result<()> {
        let bindings = bindings.advance("ground", &mut self.ground);
        self.run(kernel, &bindings)
    }

    pub fn lattice(&self) -> Lattice {
        Lattice { size: self.rock.size, wraps: self.law.wraps.map(|on| on != 0), joins_corners: true }
    }

    pub fn bindings(&self) -> Bindings {
        self.shared.clone().texture("ground", &self.ground)
    }

    /// Each kernel is a submission of its own, so that a window's frames can come between them.
    pub fn run(&self, kernel: &'static str, bindings: &Bindings) -> Result<()> {
        let mut commands = Commands::new(&self.gpu);
        commands.run(kernel, self.rock.size, bindings);
        commands.submit()?;
        self.gpu.wait()
    }
}
