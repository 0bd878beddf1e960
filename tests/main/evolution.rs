//! Landscape evolution through geological time: closed forms, conservation, landforms and exact resuming.

use std::f64::consts::PI;

use landform::{Layer, Raster, Scene, World};

use crate::geomorphometry::terrain_statistics;
use crate::support::*;
use crate::testing::Extremes;

const PLAIN: &str = "talus_angle = 90\ncreep = 0\ndeposition = 0";
const SOUTH_ONLY: &str = "edges = { north = 'closed', east = 'closed', west = 'closed' }";

/// Low noise on square cells of 100 m, under an `[evolution]` table with these keys.
fn lowland(side: u32, keys: &str) -> String {
    format!("terrain = {{ cells = [{side}, {side}], cell_size = 100, height_range = [0, 5] }}\n[evolution]\n{keys}")
}

fn evolved(scene: &str, years: f64) -> World {
    let mut world = Folder::new().world(scene);
    world.evolve(years).unwrap();
    world
}

/// Reads one cell of a raster.
trait Cells {
    fn at(&self, column: u32, row: u32) -> f32;
}

impl Cells for Raster {
    fn at(&self, column: u32, row: u32) -> f32 {
        self.values()[(row * self.width() + column) as usize]
    }
}

fn mean(values: &[f64]) -> f64 {
    sum(values) / values.len() as f64
}

fn difference(after: &[f64], before: &[f64]) -> Vec<f64> {
    after.iter().zip(before).map(|(after, before)| after - before).collect()
}

/// With m = 0.5, on a strip that drains south, the drainage area at x from the divide is x times the strip's width.
/// The steady slope is then U / (K·√A), and a knickpoint travels up at K·√A.
#[test]
fn a_river_reaches_its_steady_profile_and_a_knickpoint_climbs_it_at_its_celerity() {
    let (rows, cell, erodibility, years) = (201, 50.0, 1e-4, 6e4);
    let folder = Folder::new();
    folder.raster("ramp.tif", [3, rows], |_, row| f64::from(rows - 1) - row);
    let mut world = folder.world(&format!(
        "terrain = {{ file = 'ramp.tif', cell_size = {cell} }}\n[evolution]\n{PLAIN}\n{SOUTH_ONLY}
        area_exponent = 0.5\nerodibility = {erodibility}\nuplift = [[1e6, 1], [1e6, 4]]"
    ));
    let profile = |world: &World| layer(world, Layer::Height).into_iter().skip(1).step_by(3).collect::<Vec<_>>();
    world.evolve(1e6).unwrap();
    let steady = profile(&world);
    let steady_drop = |row: usize| 1e-3 * cell / (erodibility * cell * (row as f64 + 1.0).sqrt());
    let misfits = steady.windows(2).enumerate().map(|(row, pair)| ((pair[0] - pair[1]) / steady_drop(row) - 1.0).abs());
    assert_under("misfit of the steady slope", misfits.greatest(), 0.01);

    world.evolve(years).unwrap();
    let later = profile(&world);
    let is_steepened = |row: &usize| later[*row] - later[row + 1] > 2.5 * steady_drop(*row);
    let travelled = (0..later.len() - 1).filter(is_steepened).count() as f64 * cell;
    let length = f64::from(rows - 1) * cell;
    let expected = length - (length.sqrt() - 0.5 * erodibility * cell.sqrt() * years).powi(2);
    assert_under("misfit of the knickpoint", (travelled / expected - 1.0).abs(), 0.1);
    assert_under("misfit of the rise above it", ((later[0] - steady[0]) / (3e-3 * years) - 1.0).abs(), 0.01);
}

#[test]
fn steady_land_stays_as_it_is_for_a_million_years() {
    for keys in [PLAIN, "strata = 0"] {
        let mut world = evolved(&lowland(48, keys), 4e6);
        let before = layer(&world, Layer::Height);
        world.evolve(1e6).unwrap();
        let changes: Vec<_> =
            difference(&layer(&world, Layer::Height), &before).iter().map(|rise| rise.abs()).collect();
        assert_under("mean change over the relief", mean(&changes) / before.iter().copied().greatest(), 0.03);
    }
}

#[test]
fn ten_short_runs_through_saved_files_give_the_bytes_of_one_long_run() {
    let folder = Folder::new();
    let systems = "water = { rain = 20, edges = 'open' }\nerosion = {}\nsnow = {}";
    let scene = format!("{systems}\n{}", lowland(40, "uplift = [[0, 1], [1e5, 3]]\nsea_level = 2\ndip = 10"));
    let mut long = evolved(&scene, 1e5);
    let mut short = folder.world(&scene);
    for _ in 0..10 {
        short.evolve(1e4).unwrap();
        short.save(folder.path("part.landform")).unwrap();
        short = World::new(gpu(), &Scene::open(folder.path("part.landform")).unwrap()).unwrap();
    }
    assert_eq!(short.years(), 1e5);
    for steps in [0, 40] {
        for world in [&mut long, &mut short] {
            world.step(steps).unwrap();
        }
        for name in long.layer_names() {
            assert!(long.layer_named(name).unwrap().values() == short.layer_named(name).unwrap().values(), "{name}");
        }
    }
}

/// The export is counted where it leaves the map, and the rest is read from the layers.
#[test]
fn erosion_equals_deposition_plus_export() {
    let terrain = "terrain = { cells = [56, 44], cell_size = 80, height_range = [-100, 400] }";
    let fault = "faults = [{ line = [[0, 0], [2000, 2500], [5000, 3000]], slip = 2, width = 1500 }]";
    for keys in ["", "sea_level = 60", "edges = 'closed'\ndeposition = 3", "edges = 'wrap'\ncreep = 2", fault, PLAIN] {
        let mut world = Folder::new().world(&format!("{terrain}\n[evolution]\n{keys}"));
        let before = layer(&world, Layer::Height);
        world.evolve(1e5).unwrap();
        let uplift = values(&world.layer_named("uplift").unwrap());
        let gains = difference(&difference(&layer(&world, Layer::Height), &before), &uplift);
        let [eroded, deposited] = [-1.0, 1.0].map(|sign| gains.iter().map(|gain| (sign * gain).max(0.0)).sum::<f64>());
        let ground = world.mass_balance().unwrap().ground;
        let exported = sum(&uplift) - (ground.added - ground.removed) / 6400.0;
        assert_eq!(deposited > 0.01 * eroded, keys != PLAIN, "{keys}");
        assert_under(keys, ((deposited + exported) / eroded - 1.0).abs(), 1e-4);
    }
}

#[test]
fn uplift_too_slow_for_one_step_to_move_a_high_plateau_adds_up() {
    let terrain = "terrain = { generator = 'flat', cells = [8, 8], height_range = [8000, 8000] }";
    let world = evolved(&format!("{terrain}\n[evolution]\nerodibility = 0\nuplift = 0.1\ntime_step = 1"), 500.0);
    assert_under("misfit in metres", (f64::from(world.layer(Layer::Height).unwrap().at(4, 4)) - 8000.05).abs(), 1e-3);
}

/// Between two base levels, creep alone balances the uplift on a parabola of height U·L² / 8D.
#[test]
fn creep_rounds_a_rising_ridge_to_a_parabola() {
    let terrain = "terrain = { generator = 'flat', cells = [4, 21], cell_size = 10, height_range = [0, 0] }";
    let keys =
        "erodibility = 1e-12\ntalus_angle = 90\ndeposition = 0\ncreep = 0.2\nedges = { east = 'wrap', west = 'wrap' }";
    let crest = evolved(&format!("{terrain}\n[evolution]\n{keys}"), 2e5).layer(Layer::Height).unwrap().at(1, 10);
    assert_under("misfit of the crest", (f64::from(crest) / (1e-3 * 200.0 * 200.0 / 1.6) - 1.0).abs(), 0.02);
}

/// The range is protected but for one catchment, whose river leaves it at the middle of the front.
#[test]
fn a_river_that_leaves_a_range_front_builds_a_fan() {
    let folder = Folder::new();
    let is_catchment = |column: f64, row: f64| (column - 48.0).abs() < 1.5 + (32.0 - row).min(20.0);
    folder.raster("land.tif", [97, 96], |column, row| match row < 32.0 {
        true => 40.0 + 6.0 * (32.0 - row) + 3.0 * (column - 48.0).abs(),
        false => 0.01 * (95.0 - row),
    });
    folder.raster("uplift.tif", [97, 96], |_, row| 2.0 * f64::from(row < 32.0));
    folder.raster("rock.tif", [97, 96], |column, row| 2e-5 * f64::from(row >= 32.0 || is_catchment(column, row)));
    let fields = "uplift = 'uplift.tif'\nerodibility = 'rock.tif'";
    let mut world = folder
        .world(&format!("terrain = {{ file = 'land.tif', cell_size = 40 }}\n[evolution]\n{fields}\n{SOUTH_ONLY}"));
    world.evolve(2e5).unwrap();
    let deposit = world.layer(Layer::Deposit).unwrap();
    let mut inner = f64::MAX;
    for radius in [8.0, 16.0, 28.0] {
        let on_arc = |degrees: i32| {
            let (east, south) = (f64::from(degrees) * PI / 180.0).sin_cos();
            f64::from(deposit.at((48.5 + radius * east) as u32, (32.0 + radius * south) as u32))
        };
        let arc: Vec<_> = (-60..=60).step_by(5).map(on_arc).collect();
        let [thinnest, thickest] = [arc.iter().copied().least(), arc.iter().copied().greatest()];
        println!("{radius} cells from the apex: {thinnest:.1} to {thickest:.1} m");
        assert!(thinnest > 1.0 && thickest < 2.0 * thinnest && mean(&arc) < inner, "{radius}: {arc:.1?}");
        inner = mean(&arc);
    }
}

#[test]
fn a_lake_fills_with_sediment_and_a_delta_advances_into_the_sea() {
    let folder = Folder::new();
    let pit = |column: f64, row: f64| 60.0 * f64::from((column - 24.0).hypot(row - 16.0) < 6.0);
    folder.raster("land.tif", [48, 64], |column, row| 4.0 * (40.0 - row) + (column - 24.0).abs() - pit(column, row));
    let scene = format!(
        "terrain = {{ file = 'land.tif', cell_size = 60 }}\nwater.level = 0\n[evolution]\n{SOUTH_ONLY}\nfollow = 1.4"
    );
    let mut world = folder.world(&scene);
    world.evolve(1.0).unwrap();
    let is_wet = |world: &World, row| world.layer(Layer::Water).unwrap().at(24, row) > 3.0;
    assert!(is_wet(&world, 16) && is_wet(&world, 42));
    world.evolve(2e5).unwrap();
    assert!(!is_wet(&world, 16) && !is_wet(&world, 42) && is_wet(&world, 63));
    assert!(world.layer(Layer::Deposit).unwrap().at(24, 42) > 5.0);
}

#[test]
fn a_series_in_a_file_multiplies_a_pattern_and_is_saved_with_the_world() {
    let folder = Folder::new();
    folder.write("rates.csv", "kyr,uplift (mm/yr)\n0,0\n20,4").raster("where.tif", [8, 8], |column, _| column);
    let scene = lowland(8, "uplift = { series = 'rates.csv', pattern = 'where.tif' }");
    folder.world(&scene).save(folder.path("saved.landform")).unwrap();
    std::fs::remove_file(folder.path("rates.csv")).unwrap();
    let mut world = World::new(gpu(), &Scene::open(folder.path("saved.landform")).unwrap()).unwrap();
    world.evolve(2e4).unwrap();
    assert_under("misfit in metres", (f64::from(world.layer_named("uplift").unwrap().at(3, 3)) - 120.0).abs(), 1e-2);
}

#[test]
fn a_fault_offsets_the_ground_by_its_slip() {
    let fault = "faults = [{ line = [[-1e5, 2000], [1e5, 2000]], slip = 2, width = 1000 }]";
    let uplift = evolved(&lowland(40, &format!("uplift = 0\n{fault}")), 1e4).layer_named("uplift").unwrap();
    // The line runs east, so its left is the north.
    assert_under("misfit of the throw", (f64::from(uplift.at(20, 19) - uplift.at(20, 20)) / 20.0 - 1.0).abs(), 0.02);
    assert!(uplift.at(20, 19) > 0.0 && uplift.at(20, 20) < 0.0 && uplift.at(20, 5) == 0.0);
}

/// Beds that dip to the east crop out in ridges and valleys that run from north to south, and so do folds.
#[test]
fn tilted_and_folded_beds_stand_out_along_their_strike() {
    for beds in ["dip = 60", "fold_height = 2500\nfold_length = 5000"] {
        let [east, north] = [90, 0].map(|direction| {
            let keys =
                format!("strata = 1\nstrata_thickness = 700\nvariation = 0\n{beds}\ndip_direction = {direction}");
            let heights = evolved(&lowland(64, &keys), 6e5).layer(Layer::Height).unwrap();
            let rise = |[east, south]: [u32; 2]| {
                let places = (8..56).flat_map(|row| (8..56).map(move |column| (column, row)));
                places.map(|(x, y)| (heights.at(x + east, y + south) - heights.at(x, y)).abs()).sum::<f32>()
            };
            rise([2, 0]) / rise([0, 2])
        });
        assert!(east > 1.15 && north < 1.0 / 1.15, "{beds}: {east} and {north}");
    }
}

#[test]
fn the_water_resumes_from_steady_flow_and_its_mass_is_counted() {
    let mut world = evolved(&format!("water = {{ rain = 36, edges = 'open' }}\n{}", lowland(48, "")), 8e5);
    world.advance(60.0).unwrap();
    let before = world.mass_balance().unwrap().water;
    world.advance(300.0).unwrap();
    let after = world.mass_balance().unwrap().water;
    let rain = 1e-5 * 300.0 * 4800.0 * 4800.0;
    assert_under("misfit of the outflow", ((after.removed - before.removed) / rain - 1.0).abs(), 0.15);
    assert_under("unaccounted water", ((after.start + after.added - after.removed) / after.end - 1.0).abs(), 1e-4);
}

#[test]
fn the_sea_moves_as_soon_as_its_level_is_set() {
    let mut world = Folder::new().world(&format!("water.rain = 0\n{}", lowland(16, "sea_level = 20")));
    for level in [20.0, 50.0] {
        world.set(&format!("evolution.sea_level={level}")).unwrap();
        let depths: Vec<_> = layer(&world, Layer::Height).iter().map(|height| level - height).collect();
        assert_under("misfit of the depth", greatest_difference(&layer(&world, Layer::Water), &depths), 1e-4);
        let water = world.mass_balance().unwrap().water;
        assert_under("unaccounted water", ((water.start + water.added - water.removed) / water.end - 1.0).abs(), 1e-6);
    }
}

#[test]
fn a_lake_drains_to_a_sea_level_that_is_set_above_its_bed() {
    let folder = Folder::new();
    folder.raster("bowl.tif", [17, 17], |column, row| 10.0 * (column - 8.0).abs().max((row - 8.0).abs()));
    let mut world =
        folder.world("terrain = { file = 'bowl.tif', cell_size = 100 }\nwater.rain = 0\nevolution = { uplift = 0 }");
    let surface = |world: &World| [Layer::Height, Layer::Water].map(|each| layer(world, each)[8 * 17 + 8]);
    world.evolve(100.0).unwrap();
    assert_under("misfit of the lake", (sum(&surface(&world)) - 80.0).abs(), 1.0);
    world.set("evolution.sea_level=25").unwrap();
    world.evolve(100.0).unwrap();
    assert_under("misfit of the sea", (sum(&surface(&world)) - 25.0).abs(), 1.0);
}

#[test]
fn cells_with_no_data_are_outlets_and_stay_empty() {
    let folder = Folder::new();
    folder.grid("holed.asc", [24, 24], [0.0; 2], 100.0, |x, y| if x < 4.0 && y > 9.0 { -9999.0 } else { x + 0.1 * y });
    let mut world = folder.world("terrain = { file = 'holed.asc', nodata = 'wall' }\nevolution.edges = 'closed'");
    world.evolve(5e5).unwrap();
    assert_eq!(layer(&world, Layer::Height).iter().filter(|height| height.is_nan()).count(), 4 * 14);
    let ground = world.mass_balance().unwrap().ground;
    assert!(ground.removed > 0.2 * ground.added);
    assert_under("unaccounted ground", ((ground.start + ground.added - ground.removed) / ground.end - 1.0).abs(), 1e-4);
}

#[test]
fn the_commands_take_years_and_refuse_them_with_no_table() {
    let folder = Folder::new();
    let report = folder.run(&format!("water.rain = 5\n{}", lowland(24, "")), "--years 3e4 --steps 5");
    assert_eq!((report["years"].as_f64(), report["steps"].as_u64()), (Some(3e4), Some(5)));
    let heights = Raster::open(folder.path("out/height.tif")).unwrap();
    assert!((20.0..36.0).contains(&heights.at(12, 12)));
    folder.succeed("export scene.toml --for gis --out gis --years 3e4");
    assert!(
        greatest_difference(&values(&Raster::open(folder.path("gis/height.tif")).unwrap()), &values(&heights)) < 1e-3
    );
    folder.succeed("render scene.toml --out f.png --size 32x18 --frames 2 --years 3e5 --set picture.quality=draft");
    assert_ne!(folder.read("f_0000.png"), folder.read("f_0001.png"));
    folder.refuse("run scene.toml --out no --years -1", &["a number of years"]);
    folder.refuse("run scene.toml --out no --years 1e11", &["years in all"]);
    folder.refuse("run scene.toml --out no --years 1 --set evolution.enabled=false", &["[evolution]"]);
    folder.refuse("run scene.toml --out no --set evolution.faults=[{line=[[1,1]]}]", &["two different points"]);
    folder.refuse("run scene.toml --out no --set evolution.uplift=[[5,1],[2,1]]", &["goes back in time"]);
}

#[test]
fn evolved_land_drains_like_real_land() {
    assert_drains_like_land(1, "perlin", 160, 100, 1e6);
}

#[test]
#[ignore = "a long check"]
fn evolved_land_drains_like_real_land_at_other_seeds_and_scales() {
    for (seed, generator, cell, years) in
        [(2, "perlin", 30, 1e6), (3, "ridged", 60, 1e6), (4, "midpoint", 100, 2e6), (5, "hybrid", 200, 4e6)]
    {
        assert_drains_like_land(seed, generator, 256, cell, years);
    }
}

fn assert_drains_like_land(seed: u32, generator: &str, side: u32, cell: u32, years: f64) {
    let terrain = format!("terrain = {{ generator = '{generator}', cells = [{side}, {side}], cell_size = {cell} }}");
    let world = evolved(&format!("seed = {seed}\n{terrain}\n[evolution]"), years);
    let statistics = terrain_statistics(&world.layer(Layer::Height).unwrap());
    println!("{generator} on cells of {cell} m: {statistics:.3?}");
    assert_eq!(statistics.faults(), [""; 0], "{statistics:?}");
}
