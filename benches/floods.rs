//! What a whole flood study adds to the time of a step under steady rain, at 1024².

use std::time::Instant;

use landform::{Error, Gpu, Scene, World};

/// One coupling interval.
const STEPS: u64 = 16;
const TURNS: usize = 8;

const PLAIN: &str = "
    terrain = { cells = [1024, 1024], cell_size = 5, height_range = [0, 200] }
    [water]
    depth = 0.05
    manning = { expression = '0.03 + slope / 1000' }
    gauges = [{ name = 'a', at = [2000, 2000] }]
";
const STEADY_RAIN: &str = "rain = 50\n";
const OPEN_EDGES: &str = "edges = 'open'\n";
const STORM: &str =
    "rain = { series = [[0, 40], [600, 80], [3600, 0]], pattern = { expression = '0.5 + altitude / 200' } }\n";
const STRUCTURES: &str = "
    edges = { west = { flow = 50 }, east = { normal = 0.01 }, north = { sea = 60 }, south = { rating = [[0, 0], [200, 500]] } }
    levees = [{ line = [[500, 500], [4500, 2500]], crest = 120, breach = { time = 20 } }]
    culverts = [{ from = [2500, 1480], to = [2500, 1520] }]
    sections = [{ line = [[0, 3000], [5120, 3500]] }]
    buildings = { expression = '6 * (sin(9 * x) > 0.8) * (sin(9 * y) > 0.8) * (x < 1000)' }
";
const MAPS: &str = "maps = true\n";
const LOSSES: &str = "[infiltration]\nconductivity = { expression = '2 + slope / 10' }";

const CASES: [(&str, &[&str]); 6] = [
    ("steady rain", &[STEADY_RAIN, OPEN_EDGES]),
    ("a storm with a pattern", &[STORM, OPEN_EDGES]),
    ("boundaries and structures", &[STEADY_RAIN, STRUCTURES]),
    ("peak maps", &[STEADY_RAIN, OPEN_EDGES, MAPS]),
    ("losses", &[STEADY_RAIN, OPEN_EDGES, LOSSES]),
    ("all of them", &[STORM, STRUCTURES, MAPS, LOSSES]),
];

fn main() -> Result<(), Error> {
    let gpu = Gpu::new()?;
    let world = |(_, keys): &(&str, &[&str])| {
        let mut world = World::new(&gpu, &Scene::from_toml(&format!("{PLAIN}{}", keys.concat()))?)?;
        world.step(STEPS).map(|()| world)
    };
    let mut worlds = CASES.iter().map(world).collect::<Result<Vec<_>, _>>()?;
    let mut seconds = [0.0; CASES.len()];
    // They take short turns, so that all meet the same load.
    for case in (0..CASES.len()).cycle().take(TURNS * CASES.len()) {
        let start = Instant::now();
        worlds[case].step(STEPS)?;
        seconds[case] += start.elapsed().as_secs_f64();
    }
    println!("On {}:", gpu.name());
    for ((name, _), own) in CASES.iter().zip(seconds) {
        println!("{name}: {:.1} ms a step, {:.2} times", 1e3 * own / (TURNS as f64 * STEPS as f64), own / seconds[0]);
    }
    Ok(())
}
