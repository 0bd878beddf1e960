//! How the time to build a stack grows with its shapes and its strokes: the median of several builds of 512² cells.

use std::time::Instant;

use landform::{Gpu, Scene, World};

const RUNS: usize = 3;

/// A point that is spread evenly over the map for each index.
fn point(index: usize) -> [f64; 2] {
    [0.754_877_666, 0.569_840_291].map(|step| (5120.0 * (step * index as f64).fract()).round())
}

fn shapes(count: usize) -> String {
    let shape = |index: usize| {
        let kind = ["mountain", "plateau", "basin", "volcano", "crater"][index % 5];
        format!("[[stack]]\nkind = '{kind}'\nat = {:?}\nradius = 300\nseed = {index}\n", point(index))
    };
    (0..count).map(shape).collect()
}

fn strokes(count: usize) -> String {
    let stroke = |index: usize| {
        let tool = ["raise", "lower", "smooth", "flatten", "roughen"][index % 5];
        let [x, y] = point(index);
        format!(
            "{{ tool = '{tool}', radius = 60, path = {:?} }},\n",
            [[x, y], [x + 50.0, y + 20.0], [x + 90.0, y + 70.0]]
        )
    };
    format!("[[stack]]\nkind = 'sculpt'\nstrokes = [{}]", (0..count).map(stroke).collect::<String>())
}

/// The seconds to read a scene and build its world.
fn seconds(gpu: &Gpu, text: &str) -> f64 {
    let mut times = [(); RUNS].map(|()| {
        let began = Instant::now();
        World::new(gpu, &Scene::from_toml(text).expect("a valid scene")).expect("a world");
        began.elapsed().as_secs_f64()
    });
    times.sort_by(f64::total_cmp);
    times[RUNS / 2]
}

fn main() {
    let gpu = Gpu::new().expect("an adapter");
    for (name, scene, counts) in
        [("shapes", shapes as fn(usize) -> String, [20, 200]), ("strokes", strokes, [1000, 10_000])]
    {
        let [few, many] = counts.map(|count| seconds(&gpu, &scene(count)));
        println!(
            "{} {name}: {few:.2} s; {}: {many:.2} s, which is {:.1} times as long",
            counts[0],
            counts[1],
            many / few
        );
    }
}
