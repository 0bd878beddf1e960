mod geology;
mod kernels;
mod memory;
mod sleep;
mod soak;
mod stepping;
mod systems;

use super::*;
use crate::Renderer;
use crate::fields::Quantity;
use crate::gpu::Gpu;
use crate::scene::Settings;
use crate::settings::{Series, Slot, Spec, Table};

/// A small scene with water, every kind of edge, erosion, surface rules, plants and a sky.
const EVERYTHING: &str = "
    terrain = { cells = [23, 17], width = 460.0, height_range = [0, 150], feature_size = 200.0 }
    camera.distance = 500.0
    picture.quality = 'draft'
    [water]
    rain = 200
    level = 40
    edges = { north = 'open', west = { flow = 30 }, south = { level = 45 } }
    sources = [{ at = [1, 0.05], radius = 30, flow = 50 }]
    [erosion]
    [surface]
    types = [{ name = 'a', priority = 1, trees = 1, slope = { from = 20, fade = 5 } }, { name = 'b', grass = 1 }]
    [vegetation]
    [sky]";

/// A small island that is carved with every option on.
const CARVED: &str = "
    carve = { variation = 0.5, strata = 0.2, scree = 0.5, deposits = 10, incision = 30 }
    picture.quality = 'draft'
    water = { rain = 50, edges = 'open', flowing = true }
    [terrain]
    generator = 'island'
    cells = [13, 11]
    hurst = 0.8
    layers = [{ generator = 'heterogeneous' }]";

fn world(text: &str) -> World {
    World::new(&Gpu::for_tests(), &Scene::from_toml(text).unwrap()).unwrap()
}

/// Seeded numbers from 0 up to 1. It is a linear congruential generator with Knuth's MMIX constants.
fn seeded_random(seed: u64) -> impl FnMut() -> f32 {
    let mut state = seed;
    move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 40) as f32 / (1 << 24) as f32
    }
}

type Setter<'a> = &'a mut dyn FnMut(f64);

/// Calls `visit` with the spec and the setter of every slider.
fn sliders(slot: Slot, spec: &Spec, visit: &mut dyn FnMut(&Spec, Setter)) {
    match slot {
        Slot::Table(table) => table.entries().into_iter().for_each(|entry| sliders(entry.slot, &entry.spec, visit)),
        Slot::List(list) => list.items().into_iter().for_each(|item| sliders(item, spec, visit)),
        Slot::Pair(pair) => pair.into_iter().for_each(|half| sliders(half, spec, visit)),
        Slot::Optional(optional) => optional.present().into_iter().for_each(|inner| sliders(inner, spec, visit)),
        Slot::Choice(choice) => choice.payload().into_iter().for_each(|entry| sliders(entry.slot, &entry.spec, visit)),
        _ if spec.slider.is_none() => {}
        Slot::Number(number) | Slot::Series(Series::Constant(number)) => visit(spec, &mut |value| *number = value),
        Slot::Field(field) => visit(spec, &mut |value| field.scale = value),
        Slot::Whole(whole) => visit(spec, &mut |value| *whole = value as u32),
        _ => {}
    }
}

fn each_slider(settings: &mut dyn Table, mut visit: impl FnMut(&Spec, Setter)) {
    sliders(Slot::Table(settings), &Spec::new("", ""), &mut visit);
}

/// Asserts that every field is finite, that no amount is negative, and that water and ground are conserved.
#[track_caller]
fn assert_conserved(world: &World, case: &str) {
    for (spec, texture) in world.fields().saved() {
        let name = spec.name;
        let values = texture.read::<f32>(world.gpu()).unwrap();
        assert!(values.iter().all(|value| value.is_finite()), "{case}: {name} is not finite");
        // This is the channel that cannot be negative: the ground's soil, the water's depth, or any other field's
        // first. Brushes, erosion and subsidence may lower the ground, so the fields that record those have none.
        let amount = match name {
            "sculpted" | "scour" | "rock_column" | "lava_flux" => continue,
            "ground" => 2,
            "water" => 1,
            _ => 0,
        };
        assert!(values.chunks(spec.channels).all(|texel| texel[amount] >= 0.0), "{case}: {name} is negative");
    }
    let balance = world.mass_balance().unwrap();
    // `rounding` is the error that is allowed as a fraction of the starting storage.
    for (Balance { start, added, removed, end }, rounding) in [(balance.water, 1e-5), (balance.ground, 1e-7)] {
        let tolerance = 1e-5 * (added + removed) + rounding * start.abs() + 1e-9;
        assert!(
            (start + added - removed - end).abs() <= tolerance,
            "{case}: {start} + {added} - {removed} is not {end}"
        );
    }
}

/// Runs and draws a world with each slider that is `wanted` at each of its ends, and counts those.
fn try_slider_ends(renderer: &mut Renderer, base: &Scene, wanted: impl Fn(&Spec) -> bool) -> usize {
    let mut specs = Vec::new();
    let mut tried = 0;
    each_slider(&mut base.settings.clone(), |spec, _| specs.push(*spec));
    for (chosen, spec) in specs.iter().enumerate().filter(|(_, spec)| wanted(spec)) {
        for end in spec.slider.unwrap() {
            let mut scene = base.clone();
            let mut index = 0..;
            each_slider(&mut scene.settings, |_, set| {
                if index.next() == Some(chosen) {
                    set(end)
                }
            });
            let case = format!("{} = {end}", spec.name);
            let mut world = World::new(&Gpu::for_tests(), &scene).unwrap_or_else(|error| panic!("{case}: {error}"));
            world.step(120).unwrap();
            assert_conserved(&world, &case);
            renderer.render(&world, 8, 8).unwrap();
            tried += 1;
        }
    }
    tried
}

#[test]
#[ignore = "builds and draws hundreds of worlds"]
fn every_slider_at_either_end_conserves_mass() {
    let renderer = &mut Renderer::new(&Gpu::for_tests());
    let base = Scene::from_toml(EVERYTHING).unwrap();
    let mut by_cell_size = base.clone();
    by_cell_size.set("terrain.cell_size=20").unwrap();
    by_cell_size.set("water.sources=[]").unwrap();
    let tried = try_slider_ends(renderer, &base, |_| true)
        + try_slider_ends(renderer, &by_cell_size, |spec| spec.name == "cell_size")
        + try_slider_ends(renderer, &Scene::from_toml(CARVED).unwrap(), |_| true);
    assert!(tried > 100, "only {tried} ends were found");
}

#[test]
#[ignore = "builds hundreds of worlds with every system"]
fn every_slider_of_every_system_conserves_mass() {
    let living =
        "terrain = { cells = [12, 9], width = 150, height_range = [0, 40] }\nwater.rain = 3\npicture.quality = 'draft'
        clouds.cells = [8, 8]\nsnow = {}\nmoisture = {}\nfire = {}\nweather.lightning = 500\ndla = { cells = [16, 16], seeds = 'line' }\nerosion = {}\nvegetation.enabled = false
        ecosystem = { limit = 2000, time_lapse = 100, species = [{ name = 'a', grammar = 'axiom: F' }] }";
    let wanted = |spec: &Spec| !["cells", "width", "cell_size", "particles"].contains(&spec.name);
    assert!(try_slider_ends(&mut Renderer::new(&Gpu::for_tests()), &Scene::from_toml(living).unwrap(), wanted) > 150);
}

#[test]
#[ignore = "builds a hundred planets"]
fn every_slider_of_a_planet_conserves_mass() {
    let planet = "picture.quality = 'draft'\nplanet = { cells = [16, 8], mountains = 100, warp = 0.1 }";
    let wanted = |spec: &Spec| spec.name != "cells";
    assert!(try_slider_ends(&mut Renderer::new(&Gpu::for_tests()), &Scene::from_toml(planet).unwrap(), wanted) > 60);
}

#[test]
fn a_dab_adds_its_mound_and_a_bad_setting_changes_nothing() {
    let mut world = world("terrain = { generator = 'flat', cells = [41, 41], cell_size = 1 }\n[water]");
    world.dab(&Dab { centre: [20.5, 10.5], radius: 8.0, ground: 2.0, water: 1.0, ..Dab::default() }).unwrap();
    let heights = world.layer(Layer::Height).unwrap();
    // These cells are at the centre, half a radius out, and on the rim.
    assert_eq!([heights.at(20, 10), heights.at(24, 10), heights.at(28, 10)], [2.0, 1.0, 0.0]);
    // A smoothstep mound holds 0.3 of its cylinder.
    assert!(
        (world.state().storage_total(Quantity::Water).unwrap() / (0.3 * std::f64::consts::PI * 64.0) - 1.0).abs()
            < 0.01
    );

    let before = world.settings().clone();
    // An edge cannot wrap unless the opposite one does.
    let bad = Scene::from_toml("water = { rain = 5, edges = { north = 'wrap' } }").unwrap().settings;
    assert!(world.configure(&bad).is_err() && *world.settings() == before);
}

#[test]
fn playing_keeps_to_its_pace_with_steps_shorter_than_stability_allows() {
    let mut world = world(EVERYTHING);
    // Each call asks for 0.01 s in at most 100 steps, and `collect` waits for the GPU's clock.
    for _ in 0..10 {
        world.play(0.01, 100).unwrap();
        world.finish_steps().unwrap();
    }
    assert!((world.time() - 0.1).abs() < 1e-6 && world.steps() == 10);
}
