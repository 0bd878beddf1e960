//! `water.sleep` skips inactive cells, and must change no bit of a result.

use super::*;
use crate::fields::SurfaceWater;

/// The map's size in metres, which is also its size in cells.
const SIZE: [f32; 2] = [83.0, 61.0];

fn fraction_inactive(world: &World) -> f64 {
    world.scheduler.get::<crate::water::Flow>().fraction_inactive(world.state())
}

/// Runs the scene with `water.sleep` on and off, brushes both alike, and asserts that they stay identical. Returns the
/// greatest fraction of the strips of cells that a step skipped.
#[track_caller]
fn greatest_inactive_fraction(seed: u64, water: &str, tables: &str) -> f64 {
    let land = format!(
        "seed = {seed}\nterrain = {{ cells = {:?}, cell_size = 1, height_range = [0, 6], feature_size = 30 }}",
        SIZE.map(|side| side as u32)
    );
    let mut worlds = [true, false].map(|sleep| world(&format!("{land}\n[water]\nsleep = {sleep}\n{water}\n{tables}")));
    let mut random = seeded_random(seed);
    let mut most = 0f64;
    for round in 0..12 {
        let centre = SIZE.map(|side| side * random());
        let steps = 1 + (40.0 * random()) as u64;
        let dab = Dab { centre, radius: 3.0, water: random() - 0.3, ground: random() - 0.5, ..Dab::default() };
        for world in &mut worlds {
            if round % 4 == 3 {
                world.dab(&dab).unwrap();
            }
            world.step(steps).unwrap();
        }
        let [asleep, awake] = &worlds;
        for ((spec, texture), (_, other)) in asleep.fields().saved().zip(awake.fields().saved()) {
            let same = texture.read::<u32>(asleep.gpu()).unwrap() == other.read::<u32>(awake.gpu()).unwrap();
            assert!(same, "seed {seed}, round {round}: {} differs", spec.name);
        }
        let totals = |world: &World| {
            serde_json::json!([
                world.fields().balance.totals(world.gpu()).unwrap(),
                world.state().clock.save().wait(world.gpu()).unwrap()
            ])
        };
        assert_eq!(totals(asleep), totals(awake));
        most = most.max(fraction_inactive(asleep));
    }
    most
}

#[test]
fn floods_springs_tides_and_weather_come_out_the_same_asleep() {
    let pool = "pools = [{ from = [30, 20], to = [45, 35], level = 6.5 }]";
    let late_spring =
        "sources = [{ at = [70, 50], flow = [[0, 0], [8, 0], [9, 2], [11, 0]] }, { at = [33, 25], flow = -0.2 }]";
    for (seed, (water, tables)) in (1..).zip([
        (format!("{pool}\n{late_spring}\nedges = 'open'"), ""),
        (format!("{pool}\nevaporation = 50000"), "[erosion]"),
        ("edges.west.level = [[0, 0], [5, 0], [8, 5], [12, -1]]".into(), ""),
        (format!("{pool}\nrain = 2"), "[moisture]"),
    ]) {
        assert!(greatest_inactive_fraction(seed, &water, tables) > 0.2, "{water} never slept");
    }
}

#[test]
fn a_lake_at_rest_sleeps_and_still_bounds_the_step() {
    let mut lake = world("terrain = { generator = 'flat', cells = [60, 9], cell_size = 1 }\nwater.depth = 10");
    lake.step(40).unwrap();
    assert_eq!(fraction_inactive(&lake), 1.0);
    // The step times the wave speed √(g·h), over a cell of 1 m, must be the solver's Courant number of 0.5.
    assert!((lake.state().clock.stable_step() * (9.81f32 * 10.0).sqrt() - 0.5).abs() < 1e-4);
}

/// On the software adapter, a map of over 256 rows has them permuted among the cores. The rain is 1 mm a second.
#[test]
fn a_map_tall_enough_to_shuffle_has_every_row_stepped_once() {
    let mut world = world("terrain = { generator = 'flat', cells = [3, 301], cell_size = 1 }\nwater.rain = 3600");
    world.advance(2.0).unwrap();
    assert!(world.layer(Layer::Water).unwrap().values().iter().all(|depth| (depth - 0.002).abs() < 1e-7));
    assert_conserved(&world, "shuffled");
}

/// On the software adapter, so tall a map has the step's loop unrolled. Skipping cells then changes which copy of the
/// loop's body computes a cell, and all copies must round alike.
#[test]
fn a_violent_flood_on_a_tall_map_comes_out_the_same_asleep() {
    let [asleep, awake] = [true, false].map(|sleep| {
        let mut world = world(&format!(
            "terrain = {{ cells = [160, 270], cell_size = 20, height_range = [0, 60], feature_size = 300 }}
            water = {{ sleep = {sleep}, pools = [{{ from = [1300, 400], to = [1900, 5000], level = 110 }}] }}"
        ));
        world.step(100).unwrap();
        world.fields().texture::<SurfaceWater>().read::<u32>(world.gpu()).unwrap()
    });
    assert!(asleep == awake);
}

#[test]
#[ignore = "a long check"]
fn many_seeds_come_out_the_same_asleep() {
    for seed in 0..150 {
        let water = format!("level = {}\npools = [{{ from = [{seed}, 20], to = [45, 35], level = 6 }}]", seed % 4);
        greatest_inactive_fraction(seed, &water, ["", "[erosion]"][seed as usize % 2]);
    }
}
