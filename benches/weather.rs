//! What clouds, snow, soil water and fire add to the time of water and erosion, on `alpine` at 1024².

use std::time::Instant;

use landform::{Error, Gpu, Scene, World};

/// Every kernel runs at least once in this many steps.
const STEPS: u64 = 256;
const ROUNDS: usize = 3;

fn main() -> Result<(), Error> {
    let gpu = Gpu::new()?;
    let world = |is_on: bool| {
        let mut scene = Scene::open("alpine")?;
        ["carve", "stack.ice_age", "stack.weathering", "ecosystem"]
            .iter()
            .try_for_each(|table| scene.set(&format!("{table}.enabled=false")))?;
        ["clouds", "snow", "moisture", "fire"]
            .iter()
            .try_for_each(|table| scene.set(&format!("{table}.enabled={is_on}")))?;
        let mut world = World::new(&gpu, &scene)?;
        world.step(32).map(|()| world)
    };
    let mut worlds = [world(false)?, world(true)?];
    let mut seconds = [0.0; 2];
    // They take short turns, so that both meet the same load.
    for turn in 0..2 * 8 * ROUNDS {
        let start = Instant::now();
        worlds[turn % 2].step(STEPS / 8)?;
        seconds[turn % 2] += start.elapsed().as_secs_f64();
    }
    let [plain, whole] = seconds.map(|seconds| 1e3 * seconds / (ROUNDS as f64 * STEPS as f64));
    println!(
        "{plain:.1} ms a step, and {whole:.1} ms with the weather: {:.0}% more, on {}",
        100.0 * (whole / plain - 1.0),
        gpu.name()
    );
    Ok(())
}
