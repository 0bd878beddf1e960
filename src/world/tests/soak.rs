//! Long runs with random strokes and random changes of settings.

use super::*;
use crate::scene::presets;

/// Runs a world through seeded strokes, and jumps of sliders to either of the values that `choose` gives.
fn run_with_random_edits(seed: u64, rounds: u32, choose: fn(&Spec) -> [f64; 2]) {
    let mut random = seeded_random(seed);
    let mut world = world(EVERYTHING);
    world.set(["erosion.rule = 'transport'", "erosion.rule = 'stream-power'"][seed as usize / 2 % 2]).unwrap();
    for round in 0..rounds {
        let mut settings = world.settings().clone();
        each_slider(&mut settings, |spec, set| {
            if random() < 0.3 {
                set(choose(spec)[usize::from(random() < 0.5)]);
            }
        });
        world.configure(&settings).unwrap();
        let ground = 60.0 * (random() - 0.5);
        let water = 20.0 * random();
        world
            .dab(&Dab {
                centre: [460.0 * random(), 340.0 * random()],
                radius: 20.0 + 80.0 * random(),
                ground,
                water,
                ..Dab::default()
            })
            .unwrap();
        world.step(100).unwrap();
        assert_conserved(&world, &format!("seed {seed}, round {round}"));
    }
}

#[test]
fn strokes_and_sliders_moved_while_running_conserve_mass() {
    run_with_random_edits(1, 20, |spec| spec.slider.unwrap());
}

#[test]
#[ignore = "a long check"]
fn soak_with_strokes_and_settings_at_their_sliders_ends_and_their_limits() {
    for seed in 0..4 {
        run_with_random_edits(seed, 250, |spec| spec.slider.unwrap());
        run_with_random_edits(seed, 50, |spec| spec.limits);
    }
}

#[test]
fn creep_that_is_below_the_precision_of_a_sculpted_mountain_conserves_ground() {
    let land = "terrain = { generator = 'flat', cells = [16, 16], cell_size = 100 }\n[water]";
    let mut world = world(&format!("{land}\n[erosion]\ntalus_angle = 0\nsoil = 10\nsliding = 1e-5"));
    world.dab(&Dab { centre: [800.0; 2], radius: 600.0, ground: 1500.0, ..Dab::default() }).unwrap();
    let before = world.mass_balance().unwrap().ground.end;
    world.step(4000).unwrap();
    let metres_on_a_cell = (world.mass_balance().unwrap().ground.end - before) / 1e4;
    assert!(metres_on_a_cell.abs() < 0.02, "{metres_on_a_cell}");
}

/// Any brush, anywhere on the map or just off it. A dab is one stamp of a brush.
fn any_dab(world: &World, random: &mut impl FnMut() -> f32) -> Dab {
    let extent = world.grid().extent().map(|side| side as f32);
    let radius = (0.02 + 0.2 * random()) * extent[0];
    let [low, high] = world.terrain().height_range;
    let amount = 0.1 * radius * (random() - 0.5);
    let level = low + (high - low) * random();
    let centre = extent.map(|side| side * (1.2 * random() - 0.1));
    let dab =
        Dab { centre, radius, level, hardness: random(), to_previous: [radius * random(), 0.0], ..Dab::default() };
    match (7.0 * random()) as u32 {
        0 => Dab { ground: amount, ..dab },
        1 => Dab { water: 0.2 * amount, ..dab },
        2 => Dab { roughness: amount, ..dab },
        3 => Dab { smoothing: random(), ..dab },
        4 => Dab { levelling: random(), ..dab },
        5 => Dab { wave: random(), ..dab },
        _ => Dab { earthwork: amount.min(1.0), ..dab },
    }
}

/// Moves a few sliders to anywhere on their ranges, and perhaps switches a system off.
fn any_change(settings: &mut Settings, first: &Settings, random: &mut impl FnMut() -> f32) {
    // These sliders would only make the world large and slow.
    let is_tried = |spec: &Spec| !["cells", "limit", "particles"].contains(&spec.name);
    each_slider(settings, |spec, set| {
        if random() < 0.02 && is_tried(spec) {
            let [low, high] = spec.slider.unwrap();
            set(low + (high - low) * f64::from(random()));
        }
    });
    let mut is_on = || random() < 0.8;
    settings.erosion = settings.erosion.take().or(first.erosion.clone()).filter(|_| is_on());
    settings.snow = settings.snow.take().or(first.snow.clone()).filter(|_| is_on());
    settings.moisture = settings.moisture.take().or(first.moisture.clone()).filter(|_| is_on());
    settings.fire = settings.fire.take().or(first.fire.clone()).filter(|_| is_on());
}

/// On Linux, the bytes that the process holds. The second field of `statm` counts resident pages, which are taken to be
/// 4 KiB.
fn resident_bytes() -> Option<u64> {
    Some(4096 * std::fs::read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse::<u64>().ok()?)
}

/// Plays a preset as the window would. Memory is counted after each fifth of the steps, under the first settings.
fn soak(name: &str, steps: u64) {
    const ROUND_STEPS: u64 = 1000;
    let gpu = Gpu::for_one_test();
    let mut random = seeded_random(name.bytes().map(u64::from).sum());
    let scene = small(name, [29, 23]);
    let mut world = World::new(&gpu, &scene).unwrap();
    let mut renderer = Renderer::new(&gpu);
    // Shadow maps are allocated for the first picture by day, and the first count may fall at night.
    renderer.render(&world, 16, 9).unwrap();
    let mut counts = Vec::new();
    let mut refused = 0;
    for round in 1..=steps / ROUND_STEPS {
        let mut settings = world.settings().clone();
        any_change(&mut settings, &scene.settings, &mut random);
        refused += u64::from(world.configure(&settings).is_err());
        while world.steps() < round * ROUND_STEPS {
            // The window has no brushes in orbit.
            if scene.settings.is_on_land() {
                let dab = any_dab(&world, &mut random);
                world.dab(&dab).unwrap();
                if random() < 0.1 {
                    world.ignite_disc(dab.centre, dab.radius).unwrap();
                }
            }
            world.grow_cluster().unwrap();
            if world.settings().has_geology() {
                world.evolve(2.0 * world.geological_step_years()).unwrap();
            }
            // Ask for more seconds than 200 steps can cover, so that each step is as long as is stable.
            world.play(1e4, 200).unwrap();
            world.finish_steps().unwrap();
        }
        assert_conserved(&world, &format!("{name}, round {round}"));
        if round % (steps / ROUND_STEPS / 5) == 0 {
            world.configure(&scene.settings).unwrap();
            while world.grow_cluster().unwrap() < 1.0 {}
            world.step(16).unwrap();
            renderer.render(&world, 16, 9).unwrap();
            counts.push([gpu.bytes_in_use(), resident_bytes()].map(|bytes| bytes.unwrap_or(0) as f64 / 1e6));
        }
    }
    println!(
        "{name}: {} steps, {:.0} s, {refused} changes refused; GPU and process MB {counts:.1?}",
        world.steps(),
        world.time()
    );
    assert!(refused < steps / ROUND_STEPS / 2, "{name}: most changes were refused");
    // Each count is the GPU's megabytes, and then the process's.
    let ([first, .., last], [_, settled, ..]) = (&counts[..], &counts[..]) else { panic!("too few counts") };
    assert!(last[0] < 1.02 * first[0] + 1.0, "{name}: the GPU's memory grew");
    // The driver compiles a pipeline for each new mix of systems, and most are met early.
    assert!(last[1] - settled[1] < (0.1 * settled[1] + 1.0).min(80.0), "{name}: the process's memory grew");
}

/// `PRESETS=reef,island` soaks only those.
#[test]
#[ignore = "a long check"]
fn every_preset_conserves_mass_and_memory_through_100_000_steps() {
    let wanted = std::env::var("PRESETS").unwrap_or_default();
    let chosen: Vec<_> = if wanted.is_empty() { names().collect() } else { wanted.split(',').collect() };
    chosen.iter().for_each(|name| soak(name, 100_000));
}

#[test]
#[ignore = "a long check"]
fn every_preset_runs_and_draws_on_tiny_thin_and_prime_grids() {
    let mut renderer = Renderer::new(&Gpu::for_tests());
    for name in names() {
        for size in [[2, 2], [3, 127], [331, 2], [17, 13]] {
            let mut scene = small(name, size);
            // Places that a preset names may lie off so thin a map.
            if let Some(water) = &mut scene.settings.water {
                (water.gauges, water.sources, water.pools, water.sections, water.culverts) = Default::default();
            }
            scene.settings.fire.iter_mut().for_each(|fire| fire.ignitions.clear());
            scene.settings.evolution.iter_mut().for_each(|evolution| evolution.inflows.clear());
            scene.settings.meanders.iter_mut().for_each(|meanders| meanders.rivers.clear());
            scene.settings.volcanism.iter_mut().for_each(|volcanism| volcanism.vents.clear());
            scene.settings.weather.strikes.clear();
            scene.settings.dla.iter_mut().for_each(|dla| dla.at = None);
            let case = format!("{name} on {size:?}");
            let mut world = World::new(&Gpu::for_tests(), &scene).unwrap_or_else(|error| panic!("{case}: {error}"));
            if scene.settings.is_on_land() {
                world.dab(&any_dab(&world, &mut seeded_random(1))).unwrap();
                world.ignite_disc([0.0; 2], 50.0).unwrap();
            }
            if scene.settings.has_geology() {
                world.evolve(5.0 * world.geological_step_years()).unwrap();
            }
            for _ in 0..3 {
                world.play(1e4, 100).and_then(|_| world.finish_steps()).unwrap();
            }
            assert_conserved(&world, &case);
            renderer.render(&world, 9, 5).unwrap_or_else(|error| panic!("{case}: {error}"));
        }
    }
}

/// The `planet` preset, opened as a landscape.
const LANDED: &str = "landed";

/// The name of every preset, and `LANDED`.
fn names() -> impl Iterator<Item = &'static str> {
    presets::ALL.map(|preset| preset.name).into_iter().chain([LANDED])
}

/// A preset with each of its systems, and little of each.
fn small(name: &str, size: [u32; 2]) -> Scene {
    let mut scene = Scene::open(if name == LANDED { "planet" } else { name }).unwrap();
    if name == LANDED {
        scene.set("planet.site=[44,12]").unwrap();
    }
    scene.set("picture.quality=draft").unwrap();
    // Only the sliders of keys that are set get moved.
    if let Some(sky) = &mut scene.settings.sky {
        sky.latitude = Some(sky.latitude());
    }
    // Static trees are sown afresh on evolved land, and their memory follows their number. An ecosystem has a limit.
    if scene.settings.head_start > 0.0 && scene.settings.vegetation.is_some() {
        scene.settings.ecosystem.get_or_insert_default();
    }
    let Settings { terrain, planet, clouds, ecosystem, dla, .. } = &mut scene.settings;
    let preset_size = terrain.cells.replace(size).unwrap_or(size);
    // A grid of a wider shape widens the map, up to twofold, to keep its extent from north to south. The places that
    // the preset names then stay on it.
    terrain.width = terrain.width.map(|width| {
        width * (f64::from(size[0] * preset_size[1]) / f64::from(size[1] * preset_size[0])).clamp(1.0, 2.0)
    });
    planet.iter_mut().for_each(|planet| planet.cells = size.map(|side| side.max(4)));
    clouds.iter_mut().for_each(|clouds| clouds.cells = [17, 11]);
    ecosystem.iter_mut().for_each(|ecosystem| ecosystem.limit = 600);
    dla.iter_mut().for_each(|dla| (dla.cells, dla.particles) = (Some([37, 31]), Some(150)));
    scene
}
