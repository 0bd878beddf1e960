//! The speed of derivation, and the cost of an ecosystem's year and of a frame as the plants grow in number.

use std::time::Instant;

use landform::{Gpu, LSystem, Renderer, Result, Scene, World};

const RUNS: usize = 5;

fn median_seconds(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let timed = |_| {
        let start = Instant::now();
        work().map(|()| start.elapsed().as_secs_f64())
    };
    let mut times = (0..RUNS).map(timed).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[RUNS / 2])
}

fn main() -> Result<()> {
    for (name, grammar, steps) in [
        ("algae", "axiom: A\nA -> AB\nB -> A", 34),
        ("Koch island", "axiom: F-F-F-F\nF -> F-F+F+FF-F-F+F", 7),
        ("bush", "axiom: X\nX -> F-[[X]+X]+F[+FX]-X\nF -> FF", 11),
    ] {
        let (system, mut symbols) = (LSystem::parse(grammar)?, 0);
        let seconds = median_seconds(|| system.word(steps, 1).map(|word| symbols = word.len()))?;
        println!("{name:<12}{symbols:>10} symbols, {:.0} million a second", symbols as f64 / seconds / 1e6);
    }

    let gpu = Gpu::new()?;
    let mut costs = Vec::new();
    // The same cells at the same density, with the limit holding the count.
    for (plants, width) in [(100_000, 1900.0), (1_000_000, 1900.0 * 10f64.sqrt())] {
        let species =
            ["oak", "spruce", "birch", "hazel"].map(|name| format!("{{ name = '{name}', tolerance = 10 }}")).join(", ");
        let scene = format!(
            "terrain = {{ generator = 'flat', cells = [128, 128], width = {width} }}
             ecosystem = {{ limit = {plants}, years = 20, time_lapse = 3600, species = [{species}] }}
             camera = {{ distance = 300, pitch = 15 }}
             picture.quality = 'medium'"
        );
        let (mut world, folder) =
            (World::new(&gpu, &Scene::from_toml(&scene)?)?, tempfile::tempdir().expect("a scratch folder"));
        let year =
            median_seconds(|| world.advance(4.0).and_then(|()| world.layer(landform::Layer::Water).map(drop)))? / 4.0;
        world.write_plants(folder.path())?;
        let count = std::fs::read_to_string(folder.path().join("plants.csv")).expect("the plants").lines().count() - 1;
        let mut renderer = Renderer::new(&gpu);
        let frame = median_seconds(|| renderer.render(&world, 1280, 720).map(drop))?;
        println!(
            "{count:>8} plants: {:.1} ms a year, {:.0} ms a frame of 1280 × 720 on {}",
            1e3 * year,
            1e3 * frame,
            gpu.name()
        );
        costs.push(year);
    }
    println!("A year of the larger costs {:.1} times one of the smaller", costs[1] / costs[0]);
    Ok(())
}
