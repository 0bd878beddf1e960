//! The `stream-power` rule of live erosion: its law, its landforms, and its independence of the grid's directions.

use std::f64::consts::TAU;

use glam::DVec2;
use landform::{Layer, Scene, World};

use crate::support::*;
use crate::testing::Extremes;

const RULE: &str = "[erosion]\nrule = 'stream-power'\nrock_erodibility = 1\nstrata_contrast = 0";

/// Runs `work` on a world, and returns how much each cell's ground rose.
fn rise(world: &mut World, work: impl FnOnce(&mut World)) -> Vec<f64> {
    let before = layer(world, Layer::Height);
    work(world);
    layer(world, Layer::Height).iter().zip(before).map(|(after, before)| after - before).collect()
}

#[test]
fn sheet_flow_cuts_at_the_laws_rate_for_any_friction_and_strength() {
    let (slope, discharge) = (0.1, 0.05);
    let folder = Folder::new();
    folder.raster("bed.tif", [30, 9], |x, _| slope * 5.0 * (30.0 - x)).raster("n.tif", [30, 9], |_, _| 0.08);
    for (friction, manning, strength) in [("0.03", 0.03, 0.1), ("0.06", 0.06, 0.2), ("'n.tif'", 0.08, 0.1)] {
        let edges = format!("edges = {{ west.flow = {}, east = 'open' }}", 45.0 * discharge);
        let mut world = folder.world(&format!(
            "terrain = {{ file = 'bed.tif', cell_size = 5 }}\n[water]\nmanning = {friction}\n{edges}\n{RULE}
            strength = 0\nvariation = 0\nthreshold = 10\nsettling_time = 1e9\nbank_cutting = 0\nsmoothing = 0"
        ));
        world.advance(600.0).unwrap();
        world.set(&format!("erosion.strength = {strength}")).unwrap();
        let cut = -rise(&mut world, |world| world.advance(200.0).unwrap())[4 * 30 + 12];
        let unit_depth = f64::powf(manning * discharge, 0.6);
        let shear_stress = 9810.0 * unit_depth * f64::powf(slope, 0.7);
        let expected = strength * (1.0 - 10.0 / shear_stress) * unit_depth * slope * 200.0;
        assert_under(&format!("the cut under n = {friction}"), cut / expected - 1.0, 0.05);
    }
}

#[test]
fn a_river_builds_a_delta_in_a_lake_and_no_ground_is_lost() {
    let folder = Folder::new();
    let valley_side = |x: f64, y: f64| ((y - 20.0).abs() - 2.0).max(0.0) * f64::from(x < 30.0);
    folder.raster("bed.tif", [70, 41], |x, y| (30.0 - x).max(-3.0) + valley_side(x, y));
    let scene = "terrain = { file = 'bed.tif', cell_size = 5 }
        water = { level = 0, edges = { west.flow = 10, east.level = 0 } }";
    let report = folder.run(&format!("{scene}\n{RULE}"), "--time 500");
    let (before, after) = (folder.values("bed.tif"), folder.values("out/height.tif"));
    let new_land = before.iter().zip(&after).filter(|(before, after)| **before < -1.0 && **after > -0.2).count();
    let far_rise = after.chunks(70).map(|row| row[65] + 3.0).greatest();
    assert!(new_land > 40 && far_rise < 0.3, "{new_land} cells of new land, and {far_rise} m of mud far out");

    let [start, _, removed, end] = balance_terms(&report, "ground");
    let moved: f64 = before.iter().zip(&after).map(|(before, after)| 25.0 * (after - before).abs()).sum();
    assert_under("ground made or lost, over what moved", (start - removed - end) / moved, 1e-4);
}

/// Rains on a smooth cone that is `side` cells wide, and checks its wear and the directions of its gullies.
fn assert_cone_wears_evenly(side: u32, steps: u64, seed: u32) {
    let middle = f64::from(side - 1) / 2.0;
    let radius = 0.94 * middle;
    let from_summit = |[x, y]: [u32; 2]| DVec2::new(x.into(), y.into()) - middle;
    let folder = Folder::new();
    folder.raster("bed.tif", [side; 2], |x, y| 4.5 * (radius - (x - middle).hypot(y - middle)).max(0.0));
    let mut world = folder.world(&format!(
        "seed = {seed}\nterrain = {{ file = 'bed.tif', cell_size = 10 }}\nwater = {{ rain = 500, edges = 'open' }}\n{RULE}"
    ));
    let rise = rise(&mut world, |world| world.step(steps).unwrap());
    let at = |x: u32, y: u32| rise[(y * side + x) as usize];

    // The sectors are centred on the axes and the diagonals. Each sums its wear, its cells, and the squared gradient of
    // the wear along the radius and across it.
    let mut sectors = [[0.0; 4]; 8];
    for [x, y] in (1..side - 1).flat_map(|y| (1..side - 1).map(move |x| [x, y])) {
        let place = from_summit([x, y]);
        if (0.15..0.8).contains(&(place.length() / radius)) {
            let gradient = DVec2::new(at(x + 1, y) - at(x - 1, y), at(x, y + 1) - at(x, y - 1));
            let [along, across] = [place, place.perp()].map(|direction| gradient.dot(direction.normalize()).powi(2));
            let sector = &mut sectors[(8.0 * place.to_angle() / TAU + 8.5) as usize % 8];
            sector.iter_mut().zip([-at(x, y), 1.0, along, across]).for_each(|(sum, term)| *sum += term);
        }
    }
    let wears = sectors.map(|[wear, cells, ..]| wear / cells);
    let mean = sum(&wears) / 8.0;
    assert!(mean > 10.0, "only {mean} m of wear");
    let worst = wears.iter().map(|wear| (wear / mean - 1.0).abs()).greatest();
    assert_under("a sector's wear against the mean", worst, 0.15);
    let least_radial = sectors.iter().map(|[.., along, across]| along / across).greatest();
    assert_under("roughness along the radius, over that across it", least_radial, 0.35);
}

#[test]
fn a_smooth_cone_gets_radial_gullies_and_even_wear() {
    assert_cone_wears_evenly(128, 1500, 1);
}

#[test]
#[ignore = "a long check"]
fn a_large_cone_does_so_at_many_seeds() {
    (2..6).for_each(|seed| assert_cone_wears_evenly(201, 3000, seed));
}

/// The spectral power of wavelengths from 3 to 10 cells within 10° of the grid's axes, over that within 10° of its
/// diagonals. It is 1 for land with no trace of the grid. The power is weighted by the cube of the frequency.
fn grid_bias(heights: &[f64], side: usize) -> f64 {
    let mean = sum(heights) / heights.len() as f64;
    let turns: Vec<_> = (0..side).map(|index| DVec2::from_angle(TAU * index as f64 / side as f64)).collect();
    let hann = |index: usize| 0.5 - 0.5 * (TAU * index as f64 / (side - 1) as f64).cos();
    // The windowed Fourier transform of each row, as the columns of the result.
    let transform = |values: Vec<DVec2>| -> Vec<DVec2> {
        let term = |wave: usize, row: &[DVec2]| -> DVec2 {
            row.iter().enumerate().map(|(index, value)| hann(index) * value.rotate(turns[wave * index % side])).sum()
        };
        (0..side).flat_map(|wave| values.chunks(side).map(move |row| term(wave, row))).collect()
    };
    let spectrum = transform(transform(heights.iter().map(|height| DVec2::new(height - mean, 0.0)).collect()));
    let mean_power = |degrees_from_diagonal: std::ops::Range<f64>| {
        let power = |(index, amplitude): (usize, &DVec2)| {
            let frequency =
                DVec2::from([index % side, index / side].map(|wave| wave.min(side - wave) as f64)) / side as f64;
            let is_in_band = (0.1..1.0 / 3.0).contains(&frequency.length())
                && degrees_from_diagonal.contains(&(frequency.to_angle().to_degrees() - 45.0).abs());
            is_in_band.then(|| amplitude.length_squared() * frequency.length().powi(3))
        };
        let powers: Vec<_> = spectrum.iter().enumerate().filter_map(power).collect();
        sum(&powers) / powers.len() as f64
    };
    mean_power(35.0..46.0) / mean_power(0.0..10.0)
}

#[test]
#[ignore = "a long check"]
fn the_sandbox_is_reshaped_with_no_trace_of_the_grid() {
    for seed in 1..=8 {
        let mut scene = Scene::open("sandbox").unwrap();
        scene.set("terrain.cells = [256, 256]").unwrap();
        scene.set(&format!("seed = {seed}")).unwrap();
        let mut world = World::new(gpu(), &scene).unwrap();
        let rise = rise(&mut world, |world| world.step(4000).unwrap());
        let moved = rise.iter().map(|rise| rise.abs()).sum::<f64>() / rise.len() as f64 / 500.0;
        let bias = grid_bias(&layer(&world, Layer::Height), 256);
        println!("seed {seed}: {:.1}% of the relief moved, and the grid bias is {bias:.2}", 100.0 * moved);
        assert!(moved > 0.01 && (0.7..1.35).contains(&bias));
    }
}
