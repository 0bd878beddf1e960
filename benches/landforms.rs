//! The time to build each preset of ice, wind, meanders, waves and lava at 512² cells, against that of carving `alpine`.

use std::time::Instant;

use landform::{Error, Gpu, Scene, World};

/// The seconds to build a preset with these changes.
fn seconds(gpu: &Gpu, preset: &str, changes: &[&str]) -> Result<f64, Error> {
    let mut scene = Scene::open(preset)?;
    changes.iter().chain(&["terrain.cells=[512,512]"]).try_for_each(|change| scene.set(change))?;
    let began = Instant::now();
    World::new(gpu, &scene)?;
    Ok(began.elapsed().as_secs_f64())
}

fn main() -> Result<(), Error> {
    let gpu = Gpu::new()?;
    // The first build also compiles the kernels that all of them share.
    seconds(&gpu, "alpine", &["stack=[]"])?;
    let carving = seconds(&gpu, "alpine", &["stack=[]"])?;
    println!("alpine, without its ice age: {carving:.1} s");
    for preset in ["glacier", "dunes", "meanders", "coast", "volcano"] {
        let time = seconds(&gpu, preset, &[])?;
        println!("{preset}: {time:.1} s, which is {:.1} times as long", time / carving);
    }
    Ok(())
}
