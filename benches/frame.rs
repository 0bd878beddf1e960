//! The cost of drawing a paused world, on two grids of the same land. Their frames alternate, so both meet the same
//! load. Arguments, if any, are the two grid sides, and the one quality or view to measure.
//! With the argument `playing`, it measures what a playing frame from the ground costs beyond its simulation.

use std::time::Instant;

use landform::{Error, Gpu, Renderer, Scene, World};

const FRAMES: usize = 7;
const VIEWS: [(&str, &str); 3] = [
    ("whole map", "{}"),
    ("air", "{ distance = 4000, heading = 0, pitch = 8 }"),
    ("ground", "{ distance = 20, heading = 0, pitch = -3 }"),
];
const QUALITIES: [(&str, [u32; 2]); 2] = [("draft", [800, 450]), ("high", [1920, 1080])];

fn world(gpu: &Gpu, side: u32, quality: &str, camera: &str) -> Result<World, Error> {
    let mut scene = Scene::open("alpine")?;
    // Carving and flowing water are slow to set up, so a lake stands in for the rivers.
    [
        "carve.enabled=false",
        "stack=[]",
        "water={ level = 1650 }",
        "picture.supersampling=1",
        "clouds.enabled=false",
        "fire.enabled=false",
    ]
    .iter()
    .try_for_each(|key| scene.set(key))?;
    [format!("terrain.cells=[{side},{side}]"), format!("picture.quality={quality}"), format!("camera={camera}")]
        .iter()
        .try_for_each(|key| scene.set(key))?;
    World::new(gpu, &scene)
}

fn playing(gpu: &Gpu, sides: [u32; 2]) -> Result<(), Error> {
    let (quality, [width, height]) = QUALITIES[0];
    let mut worlds = [world(gpu, sides[0], quality, VIEWS[2].1)?, world(gpu, sides[1], quality, VIEWS[2].1)?];
    let mut renderers = [(); 2].map(|()| Renderer::new(gpu));
    let mut totals = [0.0; 2];
    for grid in [0, 1, 0, 1, 0, 1] {
        totals[grid] += renderers[grid].time_playing_pictures(&mut worlds[grid], width, height)? / 3.0;
    }
    let [coarse, fine] = totals;
    println!("{}\n{}²: {coarse:.1} ms; {}²: {fine:.1} ms; ratio {:.2}", gpu.name(), sides[0], sides[1], fine / coarse);
    Ok(())
}

fn main() -> Result<(), Error> {
    let given: Vec<u32> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let words: Vec<_> = std::env::args().skip(1).filter(|argument| argument.starts_with(char::is_alphabetic)).collect();
    let gpu = Gpu::new()?;
    if words == ["playing"] {
        return playing(&gpu, given.try_into().unwrap_or([512, 2048]));
    }
    let sides = given.try_into().unwrap_or([1024, 4096]);
    println!("{}\n{:<9}{:<11}{:>7}² ms{:>7}² ms{:>7}", gpu.name(), "quality", "view", sides[0], sides[1], "ratio");
    for (quality, [width, height]) in QUALITIES {
        for (view, camera) in
            VIEWS.into_iter().filter(|(view, _)| words.iter().all(|word| word == view || word == quality))
        {
            let worlds = [world(&gpu, sides[0], quality, camera)?, world(&gpu, sides[1], quality, camera)?];
            let mut renderers = [(); 2].map(|()| Renderer::new(&gpu));
            let mut times = [Vec::new(), Vec::new()];
            // The first frame makes the maps, and the median leaves it out.
            for grid in (0..2 * FRAMES).map(|frame| frame % 2) {
                let start = Instant::now();
                renderers[grid].render(&worlds[grid], width, height)?;
                times[grid].push(1e3 * start.elapsed().as_secs_f64());
            }
            let [coarse, fine] = times.map(|mut times| *times.select_nth_unstable_by(FRAMES / 2, f64::total_cmp).1);
            println!("{quality:<9}{view:<11}{coarse:>11.1}{fine:>11.1}{:>7.2}", fine / coarse);
        }
    }
    Ok(())
}
