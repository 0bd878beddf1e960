//! The GPU state of one level of the multigrid pyramid, and the iteration that carves it.

use wgpu::TextureFormat::{R32Float, R32Uint, Rgba32Float, Rgba32Uint};

use super::forcing::ForcingGrid;
use super::law::CarveLaw;
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, PingPong, Texture, Throttle, shader_struct};
use crate::raster::{Lattice, cell_count};

/// The conditioned DEM holds heights in fixed point, whose unit is a tick. This and the next two constants must match
/// `FIXED_PER_METRE`, `FIXED_ZERO` and `MIN_FIXED_DROP` in `shaders/carve/level.wgsl`.
const TICKS_PER_METRE: f64 = 8192.0;
const ZERO_TICKS: f64 = (1 << 30) as f64;
/// The least drop from a cell to its receiver, the neighbour that it drains to.
const MIN_DROP_TICKS: u32 = 4;
/// Flow accumulation has 28 bits, and rounding may add one count for each cell.
const DRAINAGE_COUNTS: f64 = (1 << 28) as f64;
/// Levels up to this many cells condition their DEM on the CPU, by priority flood. Larger ones inherit it on the GPU,
/// if their grid nests in the coarser level's. It is small in tests, so that they cover both.
const MAX_CPU_CONDITIONED_CELLS: usize = if cfg!(test) { 64 * 64 } else { 512 * 512 };

shader_struct!("carve/level", LevelGrid);
shader_struct!("carve/level", CarveIteration);

impl CarveIteration {
    /// The uniform for flow routing outside any iteration. Its index only seeds the random choice of receivers.
    pub const ROUTING_ONLY: Self = Self { index: 999, blend: 0.0 };
}

shader_struct!("carve/upsample", CoarseMapping);

/// One resolution of the carving.
pub(super) struct Level {
    pub gpu: Gpu,
    pub law: CarveLaw,
    pub forcing: ForcingGrid,
    pub ground: PingPong,
    /// The bindings of every resource but the ground, which is a ping-pong pair.
    pub shared: Bindings,
    /// Whether the conditioned DEM comes from the coarser level's, and is maintained on the GPU.
    inherits_dem: bool,
    /// The surface that flow is routed on: the ground, with a way out of every depression.
    conditioned_dem: Texture,
    /// For each cell: the offset to its receiver (xy), the step's length in metres (z) and its slope (w).
    pub flow: Texture,
    /// The pointer-jumping tables: river segments of one cell, of `radix` cells, and of `radix²` cells. The radix is
    /// about the cube root of the level's longer side.
    segments: [Texture; 3],
    throttle: Throttle,
}

impl Level {
    /// Creates a level, whose first guess is upsampled from `coarser`, or else is the uncarved ground.
    pub fn new(gpu: &Gpu, law: CarveLaw, forcing: ForcingGrid, coarser: Option<&Self>) -> Result<Self> {
        let texture = |label, format| Texture::new(gpu, label, forcing.size, format);
        let local = texture("forcing", Rgba32Float);
        local.write(gpu, &forcing.cells)?;
        let count = cell_count(forcing.size);
        let rain = forcing.cells.iter().map(|local| f64::from(local.rain)).sum::<f64>();
        let spacing = LevelGrid {
            size: forcing.size.map(u32::cast_signed),
            cell: forcing.cell.map(|side| side as f32),
            origin: forcing.origin.map(|metres| metres as f32),
            counts_per_rain: (0.99 * (DRAINAGE_COUNTS - count as f64) / rain) as f32,
            radix: (f64::from(forcing.longest_side()).cbrt().round() as u32).max(2),
        };
        let conditioned_dem = texture("conditioned_dem", R32Uint);
        let flow = texture("flow", Rgba32Float);
        let segments = [(); 3].map(|()| texture("segments", Rgba32Uint));
        let shared = Bindings::new()
            .flag("IS_FLUVIAL_ONLY", law.is_fluvial_only())
            .constants("erosion_law", &law)
            .constants("level", &spacing)
            .texture("forcing", &local)
            .texture("rock_noise", &texture("rock_noise", Rgba32Float))
            .texture("maturity", &texture("maturity", R32Float))
            .texture("conditioned_dem", &conditioned_dem)
            .texture("flow", &flow)
            .buffer("drainage", &Buffer::zeroed(gpu, "drainage", 4 * count))
            .texture("short_segments", &segments[0])
            .texture("medium_segments", &segments[1])
            .texture("long_segments", &segments[2]);
        // Across a periodic edge, taking every other cell of an odd number would leave two side by side.
        let halves = |axis: usize| law.wraps[axis] == 0 || forcing.size[axis].is_multiple_of(2);
        let nests = coarser.is_some_and(|coarser| coarser.forcing.origin == forcing.origin) && halves(0) && halves(1);
        let inherits_dem = nests && count > MAX_CPU_CONDITIONED_CELLS;
        let ground = PingPong::new(gpu, "ground", forcing.size, R32Float);
        let mut level = Self {
            gpu: gpu.clone(),
            law,
            forcing,
            ground,
            shared,
            inherits_dem,
            conditioned_dem,
            flow,
            segments,
            throttle: Throttle::default(),
        };

        if law.variation > 0.0 || law.strata > 0.0 {
            level.run("carve/rock_noise", &level.shared)?;
        }
        match coarser {
            Some(coarser) => level.upsample(coarser)?,
            None => level.ground.write(gpu, &level.forcing.starts())?,
        }
        Ok(level)
    }

    /// Runs one iteration: routes the flow, solves the law along the rivers, and blends the ground toward that
    /// solution.
    pub fn iterate(&mut self, iteration: &CarveIteration) -> Result<()> {
        // An inherited DEM has just been upsampled, so the first iteration takes it as it is.
        if iteration.index > 0 || !self.inherits_dem {
            self.condition_dem()?;
        }
        self.route_flow(iteration)?;
        self.build_segments("carve/stream_power_segments")?;
        self.advance("carve/solve", self.shared.clone().constants("iteration", iteration))?;
        // Hillslope processes reach one cell a sweep, so the small levels must carry them across the map.
        let sweeps = (16_384 / self.forcing.longest_side().pow(2)).clamp(2, 16);
        for _ in 0..if self.law.has_slopes() { sweeps } else { 1 } {
            self.advance("carve/hillslope", self.shared.clone())?;
        }
        Ok(())
    }

    /// Upsamples the ground from the coarser level, and the conditioned DEM too if this level inherits it.
    fn upsample(&mut self, coarser: &Self) -> Result<()> {
        let fine = &self.forcing;
        let coarse = &coarser.forcing;
        let mapping = CoarseMapping {
            scale: [0, 1].map(|axis| (fine.cell[axis] / coarse.cell[axis]) as f32),
            offset: [0, 1].map(|axis| ((fine.origin[axis] - coarse.origin[axis]) / coarse.cell[axis]) as f32),
            warp: if self.inherits_dem { 0.0 } else { 1.0 },
            ..Default::default()
        };
        let starts = Texture::new(&self.gpu, "starts", coarse.size, R32Float);
        starts.write(&self.gpu, &coarse.starts())?;
        let from = (self.shared.clone().constants("mapping", &mapping))
            .texture("coarse_start", &starts)
            .texture("coarse_ground", &coarser.ground)
            .texture("coarse_dem", &coarser.conditioned_dem)
            .texture("coarse_flow", &coarser.flow);
        self.advance("carve/upsample", from.clone())?;
        if self.inherits_dem {
            // A breached DEM lies under the ground, and its slots would be cut for real, so fill it first.
            coarser
                .run("carve/receivers", &coarser.bindings().constants("iteration", &CarveIteration::ROUTING_ONLY))?;
            coarser.fill_depressions()?;
            self.advance("carve/upsample_dem", from)?;
        }
        Ok(())
    }

    /// Rebuilds the conditioned DEM from the present ground.
    pub fn condition_dem(&self) -> Result<()> {
        if self.inherits_dem { self.fill_depressions() } else { self.breach_depressions() }
    }

    /// Conditions the DEM by depression filling: raises it wherever the present rivers would climb.
    fn fill_depressions(&self) -> Result<()> {
        self.build_segments("carve/fill_segments")?;
        self.run("carve/fill_depressions", &self.bindings())
    }

    /// Conditions the DEM by depression breaching: cuts a slot through the lowest rim of each depression.
    fn breach_depressions(&self) -> Result<()> {
        let mut ground: Vec<f32> = self.ground.read(&self.gpu)?;
        let outlets: Vec<_> = (0..ground.len()).filter(|index| self.forcing.cells[*index].is_outlet()).collect();
        outlets.iter().for_each(|index| ground[*index] = self.forcing.cells[*index].start);
        let ticks = |height: &f32| (f64::from(*height) * TICKS_PER_METRE + ZERO_TICKS) as u32;
        let mut conditioned_dem: Vec<u32> = ground.iter().map(ticks).collect();
        for [cell, receiver] in self.lattice().priority_flood(&ground, outlets.into_iter()).into_iter().rev() {
            conditioned_dem[receiver as usize] =
                conditioned_dem[receiver as usize].min(conditioned_dem[cell as usize].saturating_sub(MIN_DROP_TICKS));
        }
        self.conditioned_dem.write(&self.gpu, &conditioned_dem)
    }

    /// Chooses each cell's receiver, and accumulates the flow.
    pub fn route_flow(&self, iteration: &CarveIteration) -> Result<()> {
        let bindings = self.bindings().constants("iteration", iteration);
        ["carve/receivers", "carve/count_donors", "carve/accumulate_flow"]
            .into_iter()
            .try_for_each(|kernel| self.run(kernel, &bindings))
    }

    /// Runs `kernel` to write each cell's one-step segment, and joins those into longer ones by pointer jumping. A
    /// segment is a stretch of river: the cell at its downstream end, and how a height carries upstream from there.
    pub fn build_segments(&self, kernel: &'static str) -> Result<()> {
        self.run(kernel, &self.bindings().texture("segments_out", &self.segments[0]))?;
        // The joining kernel always reads the shorter table as `short_segments`.
        let join =
            |pair: &[Texture]| self.bindings().texture("short_segments", &pair[0]).texture("segments_out", &pair[1]);
        self.segments.windows(2).try_for_each(|pair| self.run("carve/pointer_jump", &join(pair)))
    }

    /// Runs a kernel that writes the next ground, and swaps the pair.
    pub fn advance(&mut self, kernel: &'static str, bindings: Bindings) -> Result<()> {
        let bindings = bindings.advance("ground", &mut self.ground);
        self.run(kernel, &bindings)
    }

    pub fn lattice(&self) -> Lattice {
        Lattice { size: self.forcing.size, wraps: self.law.wraps.map(|on| on != 0), has_diagonals: true }
    }

    pub fn bindings(&self) -> Bindings {
        self.shared.clone().texture("ground", &self.ground)
    }

    /// Runs a kernel over the level. Each is its own submission, so that a window's frames can come between
    /// them.
    pub fn run(&self, kernel: &'static str, bindings: &Bindings) -> Result<()> {
        let mut commands = Commands::new(&self.gpu);
        commands.run(kernel, self.forcing.size, bindings);
        commands.submit()?;
        self.throttle.note(&self.gpu, cell_count(self.forcing.size))
    }
}
