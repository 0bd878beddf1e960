//! What a whole flood study adds to the time of a step under steady rain, at 1024².

use std::time::Instant;

use landform::{Error, Gpu, Scene, World};

/// Every kernel runs at least once in this many steps.
const STEPS: u64 = 32;
const TURNS: usize = 12;

const PLAIN: &str = "
    terrain = { cells = [1024, 1024], cell_size = 5, height_range = [0, 200] }
    [water]
    depth = 0.05
    manning = { expression = '0.03 + slope / 1000' }
    gauges = [{ name = 'a', at = [2000, 2000] }]
";
const STEADY_RAIN: &str = "rain = 50\nedges = 'open'";
const STUDY: &str = "
    rain = { series = [[0, 40], [600, 80], [3600, 0]], pattern = { expression = '0.5 + altitude / 200' } }
    edges = { west = { flow = 50 }, east = { normal = 0.01 }, north = { sea = 60 }, south = { rating = [[0, 0], [200, 500]] } }
    levees = [{ line = [[500, 500], [4500, 2500]], crest = 120, breach = { time = 20 } }]
    culverts = [{ from = [2500, 1480], to = [2500, 1520] }]
    sections = [{ line = [[0, 3000], [5120, 3500]] }]
    buildings = { expression = '6 * (sin(9 * x) > 0.8) * (sin(9 * y) > 0.8) * (x < 1000)' }
    maps = true
    [infiltration]
    conductivity = { expression = '2 + slope / 10' }
";

fn main() -> Result<(), Error> {
    let gpu = Gpu::new()?;
    let world = |keys: &str| {
        let mut world = World::new(&gpu, &Scene::from_toml(&format!("{PLAIN}{keys}"))?)?;
        world.step(STEPS).map(|()| world)
    };
    let mut worlds = [world(STEADY_RAIN)?, world(STUDY)?];
    let mut seconds = [0.0; 2];
    // They take short turns, so that both meet the same load.
    for turn in 0..2 * TURNS {
        let start = Instant::now();
        worlds[turn % 2].step(STEPS)?;
        seconds[turn % 2] += start.elapsed().as_secs_f64();
    }
    let [plain, study] = seconds.map(|seconds| 1e3 * seconds / (TURNS as f64 * STEPS as f64));
    println!("{plain:.1} ms a step, and {study:.1} ms for the study: {:.2} times, on {}", study / plain, gpu.name());
    Ok(())
}
