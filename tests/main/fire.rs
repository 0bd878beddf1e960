//! Fire, and what plants and their burning do to erosion.

use landform::Layer;

use crate::support::*;
use crate::weather::mean_within;

/// A fire in the middle of 65 cells of 5 m, all of even fuel.
fn burnt(ground: impl Fn(f64, f64) -> f64, tables: &str, seconds: f64) -> Vec<f64> {
    let folder = Folder::new();
    folder.raster("ground.tif", [65, 65], ground);
    let fire = "weather.lightning = 0\nfire.ignitions = [{ at = [162.5, 162.5], radius = 1 }]";
    let mut world = folder.world(&format!(
        "terrain = {{ file = 'ground.tif', cell_size = 5 }}\nmoisture.saturation = 0.1\n{tables}\n{fire}"
    ));
    world.advance(seconds).unwrap();
    layer(&world, Layer::Burn)
}

/// The metres that it has gone from the middle, in steps of these cells.
fn reach(scar: &[f64], [east, south]: [i32; 2]) -> f64 {
    let cells = (1..=32).take_while(|step| {
        scar.get(((32 + step * south) * 65 + 32 + step * east) as usize).is_some_and(|scar| *scar > 0.0)
    });
    5.0 * f64::from(east).hypot(south.into()) * cells.count() as f64
}

#[test]
fn in_still_air_on_the_level_it_spreads_in_a_circle_at_its_speed() {
    let scar = burnt(|_, _| 0.0, "sky.wind_speed = 0", 1000.0);
    for way in [[1, 0], [0, -1], [1, 1], [-1, 1], [2, 1]] {
        assert_under("its reach, against 120 m", reach(&scar, way) / 120.0 - 1.0, 0.1);
    }
    let area = 25.0 * scar.iter().filter(|scar| **scar > 0.0).count() as f64;
    assert_under("its area, against the circle's", area / (std::f64::consts::PI * 120.0 * 120.0) - 1.0, 0.1);
}

#[test]
fn it_runs_faster_uphill_and_downwind() {
    let hill = burnt(|_, row| -2.0 * row, "sky.wind_speed = 0", 280.0);
    let gale = burnt(|_, _| 0.0, "sky = { wind_speed = 4, wind_from = 270 }", 280.0);
    let [up, down, with, against] =
        [reach(&hill, [0, -1]), reach(&hill, [0, 1]), reach(&gale, [1, 0]), reach(&gale, [-1, 0])];
    println!("metres uphill and down: {up}, {down}; downwind and up: {with}, {against}");
    // 0.12 m/s × (1 + 2.8) × 280 s.
    assert!(
        (up / 128.0 - 1.0).abs() < 0.1 && (with / 128.0 - 1.0).abs() < 0.1 && up > 3.0 * down && with > 3.0 * against
    );
}

#[test]
fn under_rothermels_law_it_runs_by_his_factors_in_andersons_ellipse() {
    // For the default fuel, his equations 47 to 51 give these factors at a midflame wind of 1 m/s and a slope of 0.3.
    let (wind_factor, slope_factor) = (5.44, 2.49);
    let law = "fire.law = 'rothermel'";
    let gale = burnt(|_, _| 0.0, &format!("{law}\nsky = {{ wind_speed = 2.5, wind_from = 270 }}"), 200.0);
    assert_under("the head fire", reach(&gale, [1, 0]) / (0.12 * 200.0 * (1.0 + wind_factor)) - 1.0, 0.1);
    let hill = burnt(|_, row| -1.5 * row, &format!("{law}\nsky.wind_speed = 0"), 350.0);
    assert_under("the fire uphill", reach(&hill, [0, -1]) / (0.12 * 350.0 * (1.0 + slope_factor)) - 1.0, 0.1);

    let is_burnt = |index: &usize| gale[*index] > 0.0;
    let extent = |along: fn(usize) -> usize| {
        (0..65 * 65).filter(is_burnt).map(along).collect::<std::collections::BTreeSet<_>>().len() as f64
    };
    let anderson = 0.936 * 0.2566f64.exp() + 0.461 * (-0.1548f64).exp() - 0.397;
    assert_under("length to breadth", extent(|index| index % 65) / extent(|index| index / 65) / anderson - 1.0, 0.1);
}

#[test]
fn a_long_ellipse_keeps_its_speed_in_any_direction() {
    for degrees in [13.0f64, 124.0, 225.0] {
        let sky = format!("sky = {{ wind_speed = 10, wind_from = {} }}", (degrees + 180.0) % 360.0);
        let scar = burnt(|_, _| 0.0, &format!("fire.law = 'rothermel'\n{sky}"), 30.0);
        let (east, north) = degrees.to_radians().sin_cos();
        let downwind = |index: usize| east * ((index % 65) as f64 - 32.0) + north * (32.0 - (index / 65) as f64);
        let reach = 5.0 * (0..65 * 65).filter(|index| scar[*index] > 0.0).map(downwind).greatest();
        // The wind factor is 38.8 at a midflame wind of 4 m/s. The tip lags by a few cells, as it waits for its flanks.
        assert_under(&format!("the head fire toward {degrees}°"), reach / (0.12 * 30.0 * 39.8) - 1.0, 0.15);
    }
}

#[test]
fn it_stops_at_a_river_one_cell_wide_at_bare_rock_and_in_rain() {
    let slanting = |column: f64, row: f64| if column + row == 80.0 { -1.0 } else { 0.0 };
    let beyond = |scar: &[f64]| (0..65 * 65).filter(|cell| cell % 65 + cell / 65 > 80 && scar[*cell] > 0.0).count();
    let wind = "sky = { wind_speed = 6, wind_from = 315 }";
    assert!(beyond(&burnt(slanting, wind, 600.0)) > 300);
    let river = burnt(slanting, &format!("{wind}\nwater.level = -0.5"), 600.0);
    assert!(beyond(&river) == 0 && river[39 * 65 + 40] > 0.0);
    let rock =
        "surface.types = [{ name = 'rock', priority = 1, altitude = { to = -0.5 } }, { name = 'heath', grass = 1 }]";
    assert_eq!(beyond(&burnt(slanting, &format!("{wind}\n{rock}"), 600.0)), 0);
    assert_eq!(sum(&burnt(|_, _| 0.0, "water.rain = 8", 300.0)), 0.0);
}

#[test]
fn lightning_lights_it_and_it_kills_plants_and_its_scar_regrows() {
    let folder = Folder::new();
    let scene = "terrain = { generator = 'flat', cells = [24, 24], cell_size = 5 }\nmoisture.saturation = 0.2
        weather.lightning = 200\nfire.speed = 2\necosystem = { time_lapse = 60, immigration = 3, species = [{ name = 'birch', tolerance = 2, patches = 0 }] }";
    let plants = |out: &str| number_rows(&folder.path(&format!("{out}/plants.csv"))).len();
    folder.run(scene, "--time 240");
    let before = number_rows(&folder.path("out/populations.csv"))[5][1] as usize;
    assert!(before > 80 && plants("out") < before / 20 && sum(&folder.values("out/burn.tif")) > 0.6 * 576.0);
    folder.succeed("run out/world.landform --out later --time 3600 --set weather.lightning=0");
    assert!(plants("later") > before && sum(&folder.values("later/burn.tif")) == 0.0);
}

#[test]
fn forest_erodes_less_than_bare_ground_and_a_burnt_slope_sheds_more() {
    let folder = Folder::new();
    folder.raster("slope.tif", [32, 32], |column, row| 0.3 * (1.3 * column).sin() - 1.5 * row);
    // A dry spell, in which it may burn, and then a storm.
    let shed = |density: f64, is_burnt: bool, roots: f64| {
        let scene = format!(
            "terrain = {{ file = 'slope.tif', cell_size = 5 }}\nwater.edges.south = 'open'\nerosion.roots = {roots}
             surface.types = [{{ name = 'a', trees = 1 }}]
             ecosystem = {{ time_lapse = 0, species = [{{ name = 'spruce', tolerance = 5, density = {density} }}] }}
             weather.lightning = 0\nfire = {{ too_moist = 9, ignitions = [{{ at = [80, 80], radius = 200, time = {} }}] }}",
            if is_burnt { 0.0 } else { 1e9 }
        );
        folder.run(&scene, "--steps 256");
        let before = folder.values("out/height.tif");
        folder.succeed("run out/world.landform --out storm --time 900 --set water.rain=150");
        1e3 * (mean_within(&before, 0..32, 0..32) - mean_within(&folder.values("storm/height.tif"), 0..32, 0..32))
    };
    let [bare, wooded, burnt, cut] = [(0.0, false, 0.8), (1.0, false, 0.8), (1.0, true, 0.8), (1.0, false, 0.0)]
        .map(|(density, fire, roots)| shed(density, fire, roots));
    println!(
        "millimetres lost: {bare:.3} bare, {wooded:.3} wooded, {burnt:.3} burnt, and {cut:.3} wooded with no roots"
    );
    assert!(bare > 0.1 && wooded < 0.3 * bare && burnt > 3.0 * wooded && (cut / bare - 1.0).abs() < 0.01);
}

#[test]
fn an_ignition_that_does_not_catch_is_named() {
    let warnings = |depth: u32| {
        let land = "terrain = { generator = 'flat', cells = [8, 8] }\nfire.ignitions = [{ at = [40, 40] }]";
        Folder::new().world(&format!("{land}\nwater.depth = {depth}")).warnings().concat()
    };
    assert!(warnings(0).is_empty() && warnings(1).starts_with("fire.ignitions.0: nothing caught"));
}
