//! Meanders against the laws of their wavelength and sinuosity, and the water that follows them.

use glam::{DVec2, DVec3, Vec3Swizzles};
use landform::{Layer, World};

use crate::support::*;

const WIDTH: f64 = 30.0;

/// A plain of 150 by 40 widths that falls toward the east, with a river along it.
fn plain(seed: u32, more: &str) -> String {
    format!(
        "seed = {seed}
        terrain = {{ generator = 'slope', heading = 270, cells = [450, 120], cell_size = 10, height_range = [10, 14] }}
        meanders = {{ width = {WIDTH}, rivers = [{{ path = [[5, 600], [4495, 600]] }}] }}
        {more}"
    )
}

/// The points of the first river in `meanders.csv`, with the bed's height.
fn centreline(world: &mut World) -> Vec<DVec3> {
    let folder = Folder::new();
    landform::Run::start(world, folder.path("out"), std::time::Instant::now()).unwrap().finish(world).unwrap();
    number_rows(&folder.path("out/meanders.csv")).iter().map(|row| DVec3::from_slice(&row[1..])).collect()
}

fn sinuosity(line: &[DVec3]) -> f64 {
    let length: f64 = line.windows(2).map(|pair| pair[0].xy().distance(pair[1].xy())).sum();
    length / line[0].xy().distance(line[line.len() - 1].xy())
}

/// Twice the mean straight distance from one inflection to the next, in widths.
fn wavelength(line: &[DVec3]) -> f64 {
    let turn = |near: &[DVec3]| (near[2] - near[0]).xy().perp_dot((near[4] - near[2]).xy());
    let inflections: Vec<DVec2> =
        line.windows(6).filter(|near| turn(near) * turn(&near[1..]) < 0.0).map(|near| near[2].xy()).collect();
    2.0 * inflections.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>()
        / (inflections.len() - 1) as f64
        / WIDTH
}

fn check_river(seed: u32) {
    let mut world = Folder::new().world(&plain(seed, ""));
    let (mut wavelengths, mut sinuosities) = (Vec::new(), Vec::new());
    for _ in 0..10 {
        world.evolve(150.0).unwrap();
        let line = centreline(&mut world);
        assert!(line.windows(2).all(|pair| pair[1].z <= pair[0].z), "the bed rises");
        let heights = layer(&world, Layer::Height);
        let bed = |point: &DVec3| heights[(119 - (point.y / 10.0) as usize) * 450 + (point.x / 10.0) as usize];
        assert!(line.iter().map(|point| (bed(point) - point.z).abs()).greatest() < 0.05, "the channel is off the line");
        wavelengths.push(wavelength(&line));
        sinuosities.push(sinuosity(&line));
    }
    println!("seed {seed}: wavelengths {wavelengths:.1?} widths, and sinuosities {sinuosities:.2?}");
    assert!((10.0..=14.0).contains(&median(wavelengths)));
    assert!(sinuosities.iter().copied().greatest() > 1.5);
    assert!(sinuosities.windows(2).any(|pair| pair[1] < pair[0]), "no loop was cut off");
    assert_balanced(&world, 1e-4);
}

#[test]
fn a_straight_river_meanders_at_its_wavelength_and_cuts_off_its_loops() {
    check_river(1);
}

#[test]
#[ignore = "a long check"]
fn rivers_of_other_seeds_meander_alike() {
    (2..=6).for_each(check_river);
}

#[test]
fn the_water_runs_down_the_new_channel_and_stands_in_the_oxbows() {
    let water = "water = { sources = [{ at = [15, 600], flow = 3 }], edges.east = 'open' }";
    let mut world = Folder::new().world(&plain(1, water));
    world.evolve(1200.0).unwrap();
    let line = centreline(&mut world);
    world.advance(120.0).unwrap();
    let [depths, speeds] = [Layer::Water, Layer::Speed].map(|name| layer(&world, name));
    let cell = |point: &DVec3| (119 - (point.y / 10.0) as usize) * 450 + (point.x / 10.0) as usize;
    assert!(line.iter().all(|point| depths[cell(point)] > 0.05));
    assert!(median(line.iter().map(|point| speeds[cell(point)]).collect()) > 0.1);
    let is_off_the_river = |index: &usize| {
        let centre = DVec2::new((index % 450) as f64 + 0.5, 119.5 - (index / 450) as f64) * 10.0;
        line.iter().all(|point| point.xy().distance(centre) > 2.0 * WIDTH)
    };
    let oxbows: Vec<_> = (0..depths.len()).filter(|index| depths[*index] > 0.3).filter(is_off_the_river).collect();
    assert!(oxbows.len() > 100 && median(oxbows.iter().map(|index| speeds[*index]).collect()) < 0.05);
}

#[test]
fn an_empty_table_finds_the_river_and_hard_banks_hold_it() {
    let valley = "terrain = { generator = 'slope', cells = [120, 240], cell_size = 10, height_range = [0, 3], layers = [{ generator = 'valley', height_range = [0, 4] }] }";
    let grown = |meanders: &str| {
        let mut world = Folder::new().world(&format!("{valley}\nmeanders = {{ {meanders} }}"));
        world.evolve(700.0).unwrap();
        let line = centreline(&mut world);
        assert!(line[0].y > 1500.0 && line[line.len() - 1].y < 20.0, "{} to {}", line[0], line[line.len() - 1]);
        sinuosity(&line)
    };
    assert!(grown("") > grown("erodibility = 0") + 0.3);
}
