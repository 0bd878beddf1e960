//! Coasts against the laws of their exposure.

use std::f64::consts::TAU;

use landform::{Layer, World};

use crate::support::*;

fn world(side: u32, coast: &str, height: impl Fn(f64, f64) -> f64) -> World {
    let scene = format!("terrain = {{ file = 'land.tif', cell_size = 10 }}\nwater.level = 0\ncoast = {{ {coast} }}");
    Folder::new().raster("land.tif", [side; 2], height).world(&scene)
}

/// The cells from a point on land to the sea, in the direction `angle`, which is clockwise from the east.
fn to_the_sea(world: &World, start: [f64; 2], angle: f64) -> f64 {
    let (heights, direction) = (layer(world, Layer::Height), [angle.cos(), angle.sin()]);
    let is_sea = |cells: &f64| bilinear(&heights, [0, 1].map(|axis| start[axis] + cells * direction[axis])) < 0.0;
    (0..4000).map(|step| 0.05 * f64::from(step)).find(is_sea).unwrap()
}

fn island(x: f64, y: f64) -> f64 {
    (2.0 * (40.0 - (x - 49.5).hypot(y - 49.5))).max(-20.0)
}

#[test]
fn a_round_island_under_even_waves_stays_round_and_gets_cliffs_and_a_platform() {
    let mut world = world(100, "", island);
    world.evolve(2000.0).unwrap();
    let radii: Vec<_> = (0..72).map(|index| to_the_sea(&world, [49.5; 2], TAU * f64::from(index) / 72.0)).collect();
    let mean = sum(&radii) / 72.0;
    assert!((15.0..32.0).contains(&mean), "the radius went from 40 cells to {mean}");
    assert_under(
        "an island's radius off its mean",
        radii.iter().map(|radius| (radius / mean - 1.0).abs()).greatest(),
        0.05,
    );
    let heights = layer(&world, Layer::Height);
    let at = |radius: f64| bilinear(&heights, [49.5 + radius, 49.5]);
    assert!(at(mean - 2.0) > 15.0 && (-4.0..0.0).contains(&at(38.0)), "{} and {}", at(mean - 2.0), at(38.0));
    assert_balanced(&world, 1e-4);
}

#[test]
fn waves_from_one_side_and_weak_rock_each_speed_the_retreat() {
    let retreats = |coast: &str| {
        let mut world = world(100, coast, island);
        world.evolve(600.0).unwrap();
        [0.0, TAU / 2.0].map(|angle| 40.0 - to_the_sea(&world, [49.5; 2], angle))
    };
    let [east, west] = retreats("waves_from = 270");
    assert!(west > 2.0 * east, "{west} against {east}");
    let [hard, soft] = retreats("strength = { expression = '1 + 3 * smooth(450, 550, x)' }");
    assert!(soft > 2.0 * hard, "{soft} against {hard}");
}

#[test]
fn hard_rock_is_left_as_stacks() {
    let stacks = |coast: &str| {
        let mut world = world(100, coast, |x, y| (10.0 * (46.0 - (x - 49.5).hypot(y - 49.5))).clamp(-20.0, 40.0));
        world.evolve(2500.0).unwrap();
        let heights = layer(&world, Layer::Height);
        // A stack is tall ground with the sea between it and the island's middle.
        let is_stack = |index: &usize| {
            let [east, south] = [index % 100, index / 100].map(|place| place as f64 - 49.5);
            let is_sea = |step: i32| {
                bilinear(&heights, [east, south].map(|offset| 49.5 + offset * f64::from(step) / 40.0)) < 0.0
            };
            heights[*index] > 10.0 && (1..40).any(is_sea)
        };
        (0..heights.len()).filter(is_stack).count()
    };
    assert!(stacks("") == 0 && stacks("variation = 0.8") > 3);
}

#[test]
fn a_headland_retreats_at_least_twice_as_fast_as_a_bay_which_gets_a_beach() {
    for amplitude in [12.0, 24.0] {
        // The land is to the north, with a headland in the middle and a bay to each side.
        let mut world =
            world(128, "", |x, y| (2.0 * (56.0 + amplitude * (TAU * (x - 64.0) / 64.0).cos() - y)).clamp(-12.0, 40.0));
        let shores = |world: &World| [64.0, 32.0].map(|x| to_the_sea(world, [x, 0.0], TAU / 4.0));
        let before = shores(&world);
        world.evolve(800.0).unwrap();
        let [headland, bay] = [0, 1].map(|place| 10.0 * (before[place] - shores(&world)[place]));
        println!("bays {} m deep: the headland retreats {headland:.0} m, and the bay {bay:.0} m", 20.0 * amplitude);
        assert!(headland > 40.0 && headland >= 2.0 * bay);
        let heights = layer(&world, Layer::Height);
        let on_the_shore = |(sand, height): (f64, f64)| if height > -2.0 { sand } else { 0.0 };
        let sand: Vec<_> = named_layer(&world, "sand").into_iter().zip(heights).map(on_the_shore).collect();
        let near = |column: usize| {
            (column - 8..=column + 8).map(|column| sand.iter().skip(column).step_by(128).sum::<f64>()).sum::<f64>()
        };
        let [on_headland, in_bay] = [64, 32].map(near);
        assert!(in_bay > 10.0 && in_bay > 4.0 * on_headland, "{in_bay} against {on_headland}");
    }
}
