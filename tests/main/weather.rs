//! Clouds, snow and soil water, and each link between them and the land.

use landform::Layer;

use crate::support::*;

/// The mean of the cells of a square raster that are in these columns and rows.
pub fn mean_within(values: &[f64], columns: std::ops::Range<usize>, rows: std::ops::Range<usize>) -> f64 {
    let side = values.len().isqrt();
    let count = columns.len() * rows.len();
    rows.flat_map(|row| &values[row * side..][columns.clone()]).sum::<f64>() / count as f64
}

#[test]
fn with_everything_on_the_mass_balance_closes_and_agrees_with_the_rasters() {
    assert_the_mass_balance_closes([1.0, 40.0]);
}

#[test]
#[ignore = "lives through years of weather"]
fn it_does_so_at_any_time_lapse() {
    assert_the_mass_balance_closes([1e4, 1e7]);
}

fn assert_the_mass_balance_closes(time_lapses: [f64; 2]) {
    let folder = Folder::new();
    for time_lapse in time_lapses {
        let scene = format!(
            "terrain = {{ cells = [40, 33], cell_size = 20, height_range = [-40, 300] }}
             water = {{ rain = 30, evaporation = 2, level = 0, edges = {{ south = 'open' }} }}
             weather = {{ time_lapse = {time_lapse}, temperature = -2, lapse_rate = 30 }}
             clouds = {{ cover = 0.8, cells = [32, 32], rain = 40 }}
             ecosystem.species = ['spruce']
             erosion = {{}}\nsnow = {{}}\nmoisture = {{}}\nfire = {{}}\nsurface = {{}}"
        );
        let report = folder.run(&scene, "--time 400");
        let [start, added, removed, end] = balance_terms(&report, "water");
        let skipped = report["water"]["skipped"].as_f64().unwrap();
        let [surface, soil, snow] =
            ["water", "moisture", "snow"].map(|name| 400.0 * sum(&folder.values(&format!("out/{name}.tif"))));
        assert!(
            surface.min(soil).min(added) > 0.0
                && (snow > 0.0 || time_lapse > 1e3)
                && (skipped > 0.0) == (time_lapse > 1.0)
                && skipped < removed,
            "{report}"
        );
        assert_under("the mass balance error, over what was added", (start + added - removed - end) / added, 1e-4);
        assert_under("the rasters, against the final volume", (surface + soil + snow) / end - 1.0, 1e-6);
    }
}

#[test]
fn steady_rain_arrives_whole_through_snow_and_soil() {
    let scene = "terrain = { generator = 'flat', cells = [9, 9], cell_size = 10 }\nwater.rain = 36\nsnow.depth = 0\nmoisture = { drying = 0, saturation = 0 }";
    for (temperature, snows) in [(-40, true), (20, false)] {
        let folder = Folder::new();
        let report = folder.run(&format!("{scene}\nweather.temperature = {temperature}"), "--time 1234");
        let fallen = 1e-5 * report["simulated_s"].as_f64().unwrap();
        let [surface, soil, snow] =
            ["water", "moisture", "snow"].map(|name| sum(&folder.values(&format!("out/{name}.tif"))) / 81.0);
        assert_under("the rain that is missing", (surface + soil + snow) / fallen - 1.0, 1e-3);
        // Dry soil takes 20 mm an hour, and less as it fills.
        let soaked = if snows { 0.0 } else { 0.15 * (1.0 - (-fallen * 20.0 / 36.0 / 0.15).exp()) };
        assert!(
            (snow > 0.999 * fallen) == snows && (soil - soaked).abs() < 0.01 * fallen,
            "{surface} {soil} {snow} {soaked}"
        );
    }
}

#[test]
fn the_windward_slope_is_wetter_than_the_lee() {
    let folder = Folder::new();
    folder.raster("ridge.tif", [48, 48], |column, _| 900.0 - 37.5 * (column - 23.5).abs());
    let west_over_east = |wind_from: u32, orographic: u32| {
        let mut world = folder.world(&format!(
            "terrain = {{ file = 'ridge.tif', cell_size = 125 }}
             sky = {{ wind_from = {wind_from}, wind_speed = 8 }}
             clouds = {{ cover = 0.5, cells = [64, 64], rain = 3, orographic = {orographic} }}
             moisture = {{ saturation = 0, drying = 0, spreading = 0 }}"
        ));
        world.advance(5400.0).unwrap();
        let soil = layer(&world, Layer::Moisture);
        mean_within(&soil, 2..22, 0..48) / mean_within(&soil, 26..46, 0..48)
    };
    let [westerly, easterly, cut] =
        [(270, 1), (90, 1), (270, 0)].map(|(wind, orographic)| west_over_east(wind, orographic));
    println!(
        "west over east: {westerly:.2} in a west wind, {easterly:.2} in an east wind, and {cut:.2} with the link cut"
    );
    assert!(westerly > 3.0 && easterly < 0.33 && (0.6..1.6).contains(&cut));
}

#[test]
fn a_thaw_raises_the_river_at_its_own_rate_whatever_the_time_lapse() {
    let folder = Folder::new();
    folder.raster("valley.tif", [24, 24], |column, row| 4.0 * (column - 11.5).abs() - 2.0 * row);
    let outflow = |temperature: i32, time_lapse: u32| {
        let weather = format!(
            "weather = {{ temperature = {temperature}, time_lapse = {time_lapse}, seasons = 0, days = 0, lapse_rate = 0.01 }}"
        );
        folder.run(&format!("terrain = {{ file = 'valley.tif', cell_size = 10 }}\nwater.edges.south = 'open'\nsnow = {{ depth = 5, sun_melt = 0, melt = 50, water_melt = 0 }}\n{weather}"), "--time 2500");
        folder.succeed("run out/world.landform --out later --time 1000");
        let report = folder.report("later");
        (balance_terms(&report, "water")[2] - report["water"]["skipped"].as_f64().unwrap()) / 1000.0
    };
    assert_eq!(outflow(-5, 1), 0.0);
    // 50 mm a day for each of 10 degrees, over 240 m square.
    for time_lapse in [1, 100] {
        assert_under("the river, against the melt", outflow(10, time_lapse) / (0.5 / 86_400.0 * 57_600.0) - 1.0, 0.05);
    }
}

#[test]
fn shaded_slopes_keep_their_snow_longer() {
    let folder = Folder::new();
    folder.raster("ridge.tif", [16, 16], |_, row| -5.0 * (row - 7.5).abs());
    let sides = |latitude: i32, sun_melt: f64| {
        let weather = "weather = { temperature = 1, seasons = 0, time_lapse = 1000 }";
        let mut world = folder.world(&format!("terrain = {{ file = 'ridge.tif', cell_size = 10 }}\nsky = {{ latitude = {latitude}, day = 60 }}\nsnow = {{ depth = 0.4, sun_melt = {sun_melt} }}\n{weather}"));
        world.advance(20.0 * 86.4).unwrap();
        [1..6, 10..15].map(|rows| mean_within(&layer(&world, Layer::Snow), 0..16, rows))
    };
    let [northern, southern, cut] = [(46, 2.5), (-46, 2.5), (46, 0.0)].map(|(latitude, sun)| sides(latitude, sun));
    println!(
        "snow on the north and south sides: {northern:.2?} at 46° N, {southern:.2?} at 46° S, and {cut:.2?} with no sun"
    );
    assert!(northern[0] > 2.0 * northern[1] && southern[1] > 1.5 * southern[0] && (cut[0] - cut[1]).abs() < 1e-3);
}

#[test]
fn snow_slides_off_cliffs_and_soil_water_gathers_below_slopes_and_none_is_lost() {
    let folder = Folder::new();
    folder.raster("cliff.tif", [16, 16], |column, _| 20.0 * column.clamp(6.0, 10.0));
    let mut world = folder.world(
        "terrain = { file = 'cliff.tif', cell_size = 10 }\nweather = { temperature = -40, time_lapse = 500 }
         snow.depth = 0.5\nmoisture = { saturation = 0.5, drying = 0, seepage = 0 }",
    );
    let before = [Layer::Snow, Layer::Moisture].map(|store| sum(&layer(&world, store)));
    world.advance(20_000.0).unwrap();
    let [snow, soil] = [Layer::Snow, Layer::Moisture].map(|store| layer(&world, store));
    assert!(
        snow[8] < 0.02 && snow[6] > 2.0 && snow[14] == 0.5 && soil[6] > 1.5 * soil[10],
        "{:.3?} {:.3?}",
        &snow[..16],
        &soil[..16]
    );
    assert_eq!([sum(&snow), sum(&soil)], before);
}

#[test]
fn the_year_brings_snow_down_and_takes_it_back() {
    let mut world = Folder::new().world(
        "terrain = { generator = 'flat', cells = [4, 4], cell_size = 50 }\nwater = { rain = 6, edges = 'open' }
         sky.day = 200\nweather = { temperature = 2, time_lapse = 2000 }\nsnow = {}",
    );
    let seasons = [(); 4].map(|()| {
        world.advance(91.3 * 43.2).unwrap();
        layer(&world, Layer::Snow)[5]
    });
    assert!(seasons[0] < 0.01 && seasons[1] > 0.1 && seasons[3] == 0.0, "{seasons:?}");
}

#[test]
fn wet_soil_grows_the_forest_that_dry_soil_does_not() {
    let trees = |saturation: f64| {
        let folder = Folder::new();
        folder.run(&format!("terrain = {{ cells = [32, 32], height_range = [0, 60] }}\nsurface = {{}}\nmoisture.saturation = {saturation}\necosystem.species = ['spruce']"), "");
        number_rows(&folder.path("out/plants.csv")).len()
    };
    assert!(trees(0.7) > 500 && trees(0.7) > 10 * trees(0.1));
}

#[test]
fn a_system_that_is_off_runs_no_kernel_and_saves_nothing() {
    let folder = Folder::new();
    let off = "terrain.cells = [8, 8]\nwater = {}\nerosion = {}\nclouds.enabled = false\nsnow.enabled = false\nmoisture.enabled = false\nfire.enabled = false";
    let report = folder.run(off, "--steps 300 --profile");
    assert!(
        report["kernels"]
            .as_object()
            .unwrap()
            .keys()
            .all(|kernel| kernel.starts_with("water/") || kernel == "system/clock")
    );
    let saved = String::from_utf8_lossy(&folder.read("out/world.landform")).into_owned();
    assert!(
        saved.contains("water.npy")
            && ["snowpack", "soil_water", "blaze", "plant_cover", "cloud_bits"]
                .iter()
                .all(|name| !saved.contains(name))
    );

    // Switched on later, its water is counted as added.
    folder.succeed("run out/world.landform --out on --set moisture.enabled=true");
    let [start, added, removed, end] = balance_terms(&folder.report("on")["since_time_0"], "water");
    assert!(added > 0.0 && (start + added - removed - end).abs() < 1e-6 * added);
}

#[test]
fn a_year_leaves_the_same_snow_and_soil_water_at_any_time_lapse() {
    let [slow, fast] = [10_512.0, 525_600.0].map(|time_lapse| {
        let mut world = Folder::new().world(&format!(
            "terrain = {{ generator = 'flat', cells = [4, 4], cell_size = 500 }}\nwater = {{ rain = 6, edges = 'open' }}
             sky.day = 30\nweather = {{ temperature = 2, time_lapse = {time_lapse} }}\nsnow = {{}}\nmoisture = {{}}"
        ));
        world.advance(365.0 * 86_400.0 / time_lapse).unwrap();
        [Layer::Snow, Layer::Moisture].map(|store| layer(&world, store)[5])
    });
    assert!((0..2).all(|store| (fast[store] / slow[store] - 1.0).abs() < 0.1), "{slow:?} {fast:?}");
}

const STEADY_AIR: &str = "terrain = { generator = 'flat', cells = [6, 6], cell_size = 100 }
    weather = { seasons = 0, days = 0, lapse_rate = 0.01, temperature = -30, time_lapse = 100 }";

#[test]
fn running_water_melts_snow_at_its_stated_rate_in_any_frost() {
    // 864 s are a day, of 2 mm an hour under the metre of water that counts.
    let mut world =
        Folder::new().world(&format!("{STEADY_AIR}\nwater.depth = 2\nsnow = {{ depth = 1, water_melt = 2 }}"));
    world.advance(864.0).unwrap();
    assert_under("the melt", (1.0 - layer(&world, Layer::Snow)[0]) / 0.048 - 1.0, 0.02);
}

/// The day's mean fraction of full sun on a plane that rises toward the east and the north by these gradients.
fn mean_sunshine(latitude: f64, day: f64, [east, north]: [f64; 2]) -> f64 {
    use std::f64::consts::TAU;
    let (latitude, declination) = (latitude.to_radians(), -0.409 * (TAU * (day + 10.0) / 365.25).cos());
    let at_minute = |minute: u32| {
        let hour_angle = TAU * f64::from(minute) / 1440.0;
        let up = latitude.sin() * declination.sin() + latitude.cos() * declination.cos() * hour_angle.cos();
        let northward = latitude.cos() * declination.sin() - latitude.sin() * declination.cos() * hour_angle.cos();
        let eastward = -declination.cos() * hour_angle.sin();
        let cosine = (up - east * eastward - north * northward) / (1.0 + east * east + north * north).sqrt();
        // The sun fades in over its first 17° of height.
        let risen = (up / 0.3).clamp(0.0, 1.0);
        cosine.max(0.0) * risen * risen * (3.0 - 2.0 * risen)
    };
    (0..1440).map(at_minute).sum::<f64>() / 1440.0
}

#[test]
fn snow_melts_by_the_days_mean_sunshine_at_any_latitude_and_on_any_slope() {
    let level = [0.0; 2];
    let cases = [
        (70.0, 172.0, level),
        (90.0, 172.0, level),
        (0.0, 80.0, level),
        (-65.0, 355.0, level),
        (46.0, 355.0, [0.0, 0.5]),
        (60.0, 172.0, [0.0, -0.5]),
        (30.0, 100.0, [0.6, 0.0]),
        (80.0, 355.0, level),
    ];
    for (latitude, day, [east, north]) in cases {
        let folder = Folder::new();
        folder.grid("plane.asc", [7, 7], [0.0; 2], 100.0, |column, row| 100.0 * (east * column - north * row));
        // At this time-lapse a coupling interval of 16 steps is two days long, and so takes the day's mean.
        let mut world = folder.world(&format!(
            "terrain.file = 'plane.asc'
             sky = {{ latitude = {latitude}, day = {day} }}
             weather = {{ seasons = 0, days = 0, lapse_rate = 0.01, temperature = 10, time_lapse = 1e6 }}
             snow = {{ depth = 1, melt = 0, sun_melt = 5, slide_angle = 90 }}"
        ));
        world.step(16).unwrap();
        let days = world.time() * 1e6 / 86400.0;
        let found = (1.0 - layer(&world, Layer::Snow)[24]) / (0.005 * 24.0 * days);
        let exact = mean_sunshine(latitude, day + 0.5 * days, [east, north]);
        assert_under(&format!("sunshine at {latitude}° on day {day}"), (found - exact) / exact.max(0.05), 0.03);
    }
}

#[test]
fn soil_seeps_as_the_fourth_power_of_its_fullness_and_dries_exponentially_in_warmth_alone() {
    let fullness = |keys: &str, air: &str, days: f64| {
        let mut world = Folder::new().world(&format!("{air}\nmoisture = {{ saturation = 1, capacity = 0.1, {keys} }}"));
        world.advance(864.0 * days).unwrap();
        layer(&world, Layer::Moisture)[0] / 0.1
    };
    // ds/dt = -k·s⁴ gives s = (1 + 3kt)^(-1/3).
    let seeped = fullness("drying = 0, seepage = 20", STEADY_AIR, 10.0);
    assert_under("seepage, against its closed form", seeped / (1.0f64 + 3.0 * 0.2 * 10.0).powf(-1.0 / 3.0) - 1.0, 0.02);
    let warm = STEADY_AIR.replace("-30", "18");
    let [once, twice] = [5.0, 10.0].map(|days| fullness("drying = 10, seepage = 0", &warm, days));
    assert!(once < 0.8 && (twice / (once * once) - 1.0).abs() < 0.05, "{once} and {twice}");
    assert_eq!(
        fullness("drying = 10, seepage = 0", STEADY_AIR, 5.0),
        fullness("drying = 0, seepage = 0", STEADY_AIR, 5.0)
    );
}

#[test]
fn soaked_soil_slides_on_a_slope_that_holds_it_dry() {
    let folder = Folder::new();
    folder.raster("slope.tif", [12, 4], |column, _| column * 30f64.to_radians().tan());
    let slid = |saturation: u32, weakening: f64| {
        let mut world = folder.world(&format!(
            "terrain = {{ file = 'slope.tif', cell_size = 1 }}\nerosion = {{ soaked_weakening = {weakening} }}
             moisture = {{ saturation = {saturation}, drying = 0, seepage = 0, spreading = 0 }}"
        ));
        let before = layer(&world, Layer::Height);
        world.step(64).unwrap();
        greatest_difference(&before, &layer(&world, Layer::Height))
    };
    // The talus angle of 35° falls to 26°.
    assert!(slid(0, 0.3) == 0.0 && slid(1, 0.0) == 0.0 && slid(1, 0.3) > 0.01);
}

/// An even spruce forest that does not change, at this density.
fn forest(density: u32) -> String {
    format!(
        "surface.types = [{{ name = 'a', trees = {density} }}]
         ecosystem = {{ time_lapse = 0, species = [{{ name = 'spruce', tolerance = 5, density = {density} }}] }}"
    )
}

#[test]
fn roots_hold_a_soaked_slope_that_slides_when_bare() {
    let folder = Folder::new();
    folder.raster("slope.tif", [24, 24], |column, _| 3.0 * column * 30f64.to_radians().tan());
    let slid = |density: u32, cohesion: u32| {
        let mut world = folder.world(&format!(
            "terrain = {{ file = 'slope.tif', cell_size = 3 }}\nerosion.root_cohesion = {cohesion}\n{}
             moisture = {{ saturation = 1, drying = 0, seepage = 0, spreading = 0 }}",
            forest(density)
        ));
        let before = layer(&world, Layer::Height);
        world.step(64).unwrap();
        // The ground that moved, times the columns that it moved west.
        let losses = before.iter().zip(layer(&world, Layer::Height)).map(|(before, after)| before - after);
        losses.enumerate().map(|(index, loss)| loss * (index % 24) as f64).sum::<f64>()
    };
    let [bare, rootless, rooted] = [slid(0, 15), slid(1, 0), slid(1, 15)];
    assert!(bare > 0.1 && rootless == bare && rooted < 0.3 * bare, "{bare}, {rootless} and {rooted}");
}

#[test]
fn plants_draw_soil_water_and_bare_ground_does_not() {
    let drawn = |density: u32| {
        let world = Folder::new().world(&format!(
            "terrain = {{ generator = 'flat', cells = [24, 24], cell_size = 5 }}\n{}\nweather.time_lapse = 100
             moisture = {{ saturation = 1, drying = 0, seepage = 0, transpiration = 5 }}",
            forest(density)
        ));
        let world = after(864.0, world);
        assert_balanced(&world, 1e-5);
        1e3 * world.mass_balance().unwrap().water.removed / (120.0 * 120.0)
    };
    let [bare, wooded] = [0, 1].map(drawn);
    assert!(bare < 0.1 * wooded && (1.0..5.0).contains(&wooded), "{bare} and {wooded} mm in a day");
}
