//! Small cases with known answers, which a faulty driver or compiler would miss.

use super::Result;
use crate::gpu::{Gpu, WaterKernel};
use crate::raster::Raster;
use crate::scene::Scene;
use crate::world::{Layer, World};

const GRAVITY: f64 = 9.81;
/// Rough land at an altitude where an f32 resolves only a quarter of a millimetre.
const HIGHLAND: &str = "terrain = { cells = [70, 45], cell_size = 5, height_range = [2980, 3020], feature_size = 90 }";
const STORM: &str = "water = { rain = 2000, edges = 'open' }\n[erosion]";

pub(super) struct Check {
    pub name: String,
    pub error: f64,
    pub bound: f64,
}

impl Check {
    /// An error that is NaN fails.
    pub fn has_passed(&self) -> bool {
        self.error <= self.bound
    }
}

type Case = fn(&Gpu) -> Result<f64>;

/// Runs each case with each kernel, and reports it.
pub(super) fn run(gpu: &Gpu, kernels: &[WaterKernel], report: &mut dyn FnMut(Check) -> Result<()>) -> Result<()> {
    let cases: [(&str, Case, f64); 4] = [
        ("Ritter's dam break", dam_break, 0.01),
        ("Flow over a weir", weir, 0.1),
        ("A lake at rest, in metres", lake_at_rest, 0.002),
        ("Mass balance of a storm", storm_balance, 1e-4),
    ];
    for kernel in kernels {
        for (name, case, bound) in cases {
            report(Check { name: format!("{name} ({kernel})"), error: case(&gpu.with_kernel(*kernel))?, bound })?;
        }
    }
    Ok(())
}

/// Whether both kernels give the same bits in a storm. A driver is free to round them differently.
pub(super) fn variants_agree(gpu: &Gpu) -> Result<bool> {
    let depths_with = |kernel| -> Result<Vec<f64>> {
        let mut world = world(&gpu.with_kernel(kernel), &format!("{HIGHLAND}\n{STORM}"))?;
        world.step(100)?;
        depths(&world)
    };
    Ok(depths_with(WaterKernel::Tiled)? == depths_with(WaterKernel::March)?)
}

fn world(gpu: &Gpu, scene: &str) -> Result<World> {
    Ok(World::new(gpu, &Scene::from_toml(scene)?)?)
}

fn depths(world: &World) -> Result<Vec<f64>> {
    Ok(world.layer(Layer::Water)?.values().iter().copied().map(f64::from).collect())
}

/// The relative L1 error of the depth, 20 s after 10 m of water are let go onto a dry bed at x = 500 m.
fn dam_break(gpu: &Gpu) -> Result<f64> {
    let reservoir = "water = { manning = 0, pools = [{ from = [0, 0], to = [500, 6], level = 10 }] }";
    let mut world =
        world(gpu, &format!("terrain = {{ generator = 'flat', cells = [500, 3], cell_size = 2 }}\n{reservoir}"))?;
    world.advance(20.0)?;
    let exact = |index: usize| {
        let past_dam = 2.0 * (index % 500) as f64 + 1.0 - 500.0;
        ((2.0 * (GRAVITY * 10.0).sqrt() - past_dam / 20.0).max(0.0).powi(2) / (9.0 * GRAVITY)).min(10.0)
    };
    let depths = depths(&world)?;
    let error: f64 = depths.iter().enumerate().map(|(index, depth)| (depth - exact(index)).abs()).sum();
    Ok(error / (0..depths.len()).map(exact).sum::<f64>())
}

/// The relative error of the head with which 0.5 m²/s pass over a crest that is one cell wide.
fn weir(gpu: &Gpu) -> Result<f64> {
    let water =
        "water = { edges = { west.flow = 7.5, east = 'open' }, pools = [{ from = [0, 0], to = [25, 15], level = 3 }] }";
    let mut scene = Scene::from_toml(water)?;
    let bed = (0..30).map(|index| if index % 10 == 5 { 3.0 } else { 0.0 }).collect();
    scene.set_raster("terrain.file", &Raster::from_values(10, 3, bed)?.with_cell_size(5.0)?)?;
    let mut world = World::new(gpu, &scene)?;
    world.advance(200.0)?;
    let exact = 1.5 * (0.5f64.powi(2) / GRAVITY).cbrt();
    Ok(((depths(&world)?[13] - 3.0) / exact - 1.0).abs())
}

/// The greatest change of depth in a lake among islands.
fn lake_at_rest(gpu: &Gpu) -> Result<f64> {
    let mut world = world(gpu, &format!("{HIGHLAND}\nwater.level = 3000"))?;
    let before = depths(&world)?;
    world.step(100)?;
    let changes = before.iter().zip(depths(&world)?).map(|(before, after)| (after - before).abs());
    // This order ranks NaN above every number.
    Ok(changes.max_by(f64::total_cmp).unwrap_or(f64::NAN))
}

/// The water that the mass balance cannot account for, as a fraction of the rain.
fn storm_balance(gpu: &Gpu) -> Result<f64> {
    let mut world = world(gpu, &format!("{HIGHLAND}\n{STORM}"))?;
    world.step(100)?;
    let water = world.mass_balance()?.water;
    Ok(((water.start + water.added - water.removed - water.end) / water.added).abs())
}
