//! The time to build each preset of ice, wind, meanders, waves and lava at 512² cells, against that of carving `alpine`.

use std::time::Instant;

use landform::{Error, Gpu, Scene, World};

const RUNS: usize = 3;

/// The median seconds to build a preset with these changes.
fn seconds(gpu: &Gpu, preset: &str, changes: &[&str]) -> Result<f64, Error> {
    let mut scene = Scene::open(preset)?;
    changes.iter().chain(&["terrain.cells=[512,512]"]).try_for_each(|change| scene.set(change))?;
    let mut times = [0.0; RUNS];
    for time in &mut times {
        let began = Instant::now();
        World::new(gpu, &scene)?;
        *time = began.elapsed().as_secs_f64();
    }
    times.sort_by(f64::total_cmp);
    Ok(times[RUNS / 2])
}

fn main() -> Result<(), Error> {
    let gpu = Gpu::new()?;
    let carving = seconds(&gpu, "alpine", &["stack=[]"])?;
    println!("alpine, without its ice age: {carving:.1} s");
    for preset in ["glacier", "dunes", "meanders", "coast", "volcano"] {
        let time = seconds(&gpu, preset, &[])?;
        println!("{preset}: {time:.1} s, which is {:.1} times as long", time / carving);
    }
    Ok(())
}
