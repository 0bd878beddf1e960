//! Long checks against measurements and real elevation models, which belong to others and so are
//! not in the project. `LANDFORM_DATA` names their folder; docs/validation.md lists what it holds.

use std::path::PathBuf;
use std::process::Command;

use landform::{GaugeRecord, Layer, Raster};
use serde_json::Value;

use crate::chart::Mark;
use crate::support::*;
use crate::testing::Extremes;
use crate::validation::plot;

const ST_HELENS: &str = "dem/st_helens_utm_i16_lzw_pred2.tif";

fn data(name: &str) -> PathBuf {
    std::path::absolute(std::env::var_os("LANDFORM_DATA").expect("scripts/long-checks sets LANDFORM_DATA"))
        .unwrap()
        .join(name)
}

#[test]
#[ignore = "needs reference data"]
fn the_macdonald_channel_with_rain_reaches_its_steady_depths() {
    let rows = number_rows(&data("flood/analytic/macdonald_rain_subcritical.csv"));
    let folder = Folder::new();
    folder.raster("bed.tif", [1000, 2], |x, _| rows[x as usize][3]);
    let water = "rain = 3600\nmanning = 0.033\nedges = { west = { flow = 2 }, east = { level = 0.748324 } }";
    let mut world = folder.world(&format!("terrain = {{ file = 'bed.tif', cell_size = 1 }}\n[water]\n{water}"));
    world.advance(2500.0).unwrap();
    assert_under(
        "MacDonald",
        relative_error(&layer(&world, Layer::Water)[..1000], &rows.iter().map(|row| row[1]).collect::<Vec<_>>()),
        0.03,
    );
}

/// The gauges at these places in one of the Environment Agency's tests (Néelz and Pender 2013).
fn benchmark(number: u32, terrain: &str, water: &str, places: &[[u32; 2]], seconds: f64) -> Vec<GaugeRecord> {
    let inflow = data(&format!("flood/ea/test{number}_inflow.csv"));
    let gauges: Vec<_> = places.iter().map(|[x, y]| format!("{{ name = '({x}, {y})', at = [{x}, {y}] }}")).collect();
    let water = format!("{water}\nedges.west.flow = {inflow:?}\ngauges = [{}]", gauges.join(","));
    after(seconds, Folder::new().world(&format!("[terrain]\n{terrain}\n[water]\n{water}"))).gauges().unwrap()
}

/// Checks a figure against the range of the published solvers, which was read from plots to within `margin`.
#[track_caller]
fn assert_in_range(what: &str, figure: f64, [low, high]: [f64; 2], margin: f64) {
    println!("{what}: {figure:.4}, against {low} to {high}");
    assert!((low - margin..=high + margin).contains(&figure), "{what} is {figure}");
}

/// The row of a gauge's greatest value.
fn peak_row(values: &[f64]) -> usize {
    (0..values.len()).max_by(|a, b| values[*a].total_cmp(&values[*b])).unwrap()
}

/// Plots each gauge's levels over time in a unit of these seconds, with `ranges` as bars between two points.
fn plot_levels(number: u32, gauges: &[GaugeRecord], (unit, seconds): (&str, f64), ranges: &[[[f64; 2]; 2]]) {
    let mut series = Vec::new();
    for (color, gauge) in gauges.iter().enumerate() {
        let points = gauge.times.iter().zip(&gauge.levels).map(|(time, level)| [time / seconds, *level]);
        series.push((gauge.name.as_str(), Mark::Line, color, points.collect()));
    }
    for (index, ends) in ranges.iter().enumerate() {
        let ends = ends.map(|[time, level]| [time / seconds, level]).to_vec();
        let name = if index == 0 { "published solvers" } else { "" };
        series.extend([("", Mark::Line, 7, ends.clone()), (name, Mark::Dots, 7, ends)]);
    }
    let title = format!("Environment Agency test {number}");
    plot(&format!("ea-{number}"), &title, [&format!("Time ({unit})"), "Level (m)"], series);
}

#[test]
#[ignore = "needs reference data"]
fn the_agencys_depressions_fill_to_the_published_levels() {
    let terrain = format!("file = {:?}", data("flood/ea/test2_bed.asc"));
    let water = "manning = 0.03\ngauge_interval = 60\nedges.west.from = 1900\nedges.west.to = 2000";
    let places = [[250, 1750], [250, 1250], [250, 250], [1750, 1750], [1750, 1250], [1750, 750], [1750, 250]];
    let gauges = benchmark(2, &terrain, water, &places, 172_800.0);
    let mut bars = Vec::new();
    for (gauge, row, range) in [
        (0, peak_row(&gauges[0].levels), [9.72, 9.775]),
        (0, 24 * 60, [9.535, 9.55]),
        (1, peak_row(&gauges[1].levels), [9.33, 9.35]),
        (1, 24 * 60, [9.205, 9.22]),
        (2, 48 * 60, [8.575, 8.595]),
    ] {
        let GaugeRecord { name, times, levels, .. } = &gauges[gauge];
        assert_in_range(&format!("test 2 at {name} after {} s", times[row]), levels[row], range, 0.01);
        bars.push(range.map(|level| [times[row], level]));
    }
    assert!(gauges[3..].iter().all(|gauge| gauge.levels.iter().all(|level| *level == gauge.levels[0])));
    plot_levels(2, &gauges[..3], ("h", 3600.0), &bars);
}

#[test]
#[ignore = "needs reference data"]
fn the_agencys_surge_carries_water_over_the_obstruction() {
    let terrain = format!("file = {:?}", data("flood/ea/test3_bed.asc"));
    let gauges = benchmark(3, &terrain, "manning = 0.01", &[[150, 50], [250, 50]], 900.0);
    let ranges = [[9.975, 9.99], [9.805, 9.828]];
    for (gauge, range) in gauges.iter().zip(ranges) {
        assert_in_range(&format!("test 3 at {}", gauge.name), gauge.levels[600], range, 0.005);
    }
    plot_levels(3, &gauges, ("s", 1.0), &ranges.map(|range| range.map(|level| [600.0, level])));
}

#[test]
#[ignore = "needs reference data"]
fn the_agencys_flood_spreads_over_its_plain_at_the_published_speed() {
    let terrain = "generator = 'flat'\ncells = [200, 400]\ncell_size = 5\nheight_range = [0, 0]";
    let water = "manning = 0.05\ngauge_interval = 10\nedges.west.from = 990\nedges.west.to = 1010";
    let gauges = benchmark(4, terrain, water, &[[50, 1000], [200, 1000], [400, 1000]], 18_000.0);
    let ranges = [
        ([8.0, 11.0], [0.295, 0.333], [0.37, 0.48]),
        ([25.0, 32.0], [0.21, 0.228], [0.15, 0.172]),
        ([52.0, 62.0], [0.168, 0.182], [0.095, 0.118]),
    ];
    let mut bars = Vec::new();
    for (GaugeRecord { name, times, levels, speeds, .. }, (arrival, depth, speed)) in gauges.iter().zip(ranges) {
        let (wet, peak) = (levels.iter().position(|level| *level > 0.01).unwrap(), peak_row(levels));
        assert_in_range(&format!("test 4's arrival at {name}"), times[wet] / 60.0, arrival, 3.0);
        assert_in_range("its peak depth", levels[peak], depth, 0.0);
        assert_in_range("its peak speed", speeds[peak_row(speeds)], speed, 0.0);
        bars.extend([arrival.map(|minute| [60.0 * minute, 0.01]), depth.map(|depth| [times[peak], depth])]);
    }
    plot_levels(4, &gauges, ("min", 60.0), &bars);
}

#[test]
#[ignore = "needs reference data"]
fn malpasset_reaches_the_police_marks_and_the_transformers() {
    let [marks, transformers] =
        ["police_survey", "transformers"].map(|name| number_rows(&data(&format!("flood/malpasset/{name}.csv"))));
    let gauges =
        transformers.iter().enumerate().map(|(index, row)| format!("{{ name = 't{index}', at = {:?} }}", &row[..2]));
    let bed = data("flood/malpasset/bed_20m.tif");
    let depth = data("flood/malpasset/initial_depth_20m.tif");
    let water = format!("depth = {depth:?}\nmanning = 0.033\ngauges = [{}]", gauges.collect::<Vec<_>>().join(","));
    let folder = Folder::new();
    folder.run(&format!("terrain = {{ file = {bed:?}, nodata = 'wall' }}\n[water]\n{water}"), "--time 2500");

    let info: Value = serde_json::from_str(&folder.succeed("info out/height.tif --json")).unwrap();
    let [west, north, width] = [&info["north_west_corner"][0], &info["north_west_corner"][1], &info["width"]]
        .map(|value| value.as_f64().unwrap());
    let ground = folder.values("out/height.tif");
    let deepest = folder.values("out/water_max.tif");
    let miss = |mark: &Vec<f64>| {
        let index = (((north - mark[1]) / 20.0).floor() * width + (mark[0] - west) / 20.0) as usize;
        ground[index] + deepest[index] - mark[2]
    };
    assert_under(
        "Malpasset's RMS miss in metres",
        (marks.iter().map(|mark| miss(mark).powi(2)).sum::<f64>() / marks.len() as f64).sqrt(),
        3.7,
    );

    let rows = folder.gauges();
    for (gauge, transformer) in (1..).zip(&transformers) {
        let arrival = rows.iter().find(|row| row[gauge] > rows[0][gauge] + 0.1).unwrap()[0];
        assert_under(&format!("an arrival at {arrival} s"), arrival / transformer[2] - 1.0, 0.15);
    }
}

#[test]
#[ignore = "needs reference data"]
fn malpasset_comes_out_the_same_asleep() {
    let bed = data("flood/malpasset/bed_20m.tif");
    let depth = data("flood/malpasset/initial_depth_20m.tif");
    let scene =
        format!("terrain = {{ file = {bed:?}, nodata = 'wall' }}\nwater = {{ depth = {depth:?}, manning = 0.033 }}");
    let [asleep, awake] = [true, false].map(|sleep| {
        let folder = Folder::new();
        let report = folder.run(&scene, &format!("--time 2500 --set water.sleep={sleep}"));
        println!("sleep = {sleep}: {} steps in {} s", report["steps"], report["stepping_s"]);
        (["water", "water_max"].map(|name| folder.read(&format!("out/{name}.tif"))), report["since_time_0"].clone())
    });
    assert!(asleep == awake);
}

#[test]
#[ignore = "needs reference data"]
fn a_storm_on_mount_st_helens_erodes_it_cleanly_and_repeatably() {
    let folder = Folder::new();
    let scene = format!("terrain.file = {:?}\nwater.rain = 100\n[erosion]", data(ST_HELENS));
    folder.run(&scene, "");
    let before = folder.values("out/height.tif");
    folder.run(&scene, "--time 2400");
    crate::erosion::assert_clean_erosion(
        &before,
        &folder.values("out/height.tif"),
        &folder.values("out/sediment.tif"),
        327,
    );
    folder.succeed("run scene.toml --out again --time 2400");
    assert!(folder.read("out/world.landform") == folder.read("again/world.landform"));
}

#[test]
#[ignore = "needs reference data"]
fn gdal_places_the_outputs_exactly_over_the_input() {
    let placement = |path: PathBuf| {
        let info: Value =
            serde_json::from_slice(&Command::new("gdalinfo").arg("-json").arg(path).output().unwrap().stdout).unwrap();
        ["size", "geoTransform", "coordinateSystem"].map(|key| info[key].clone())
    };
    for name in [
        ST_HELENS,
        "dem/chile_coast_etopo_i16.tif",
        "dem/palouse_2m_f32_lzw_tiled.tif",
        "formats/tif_bigtiff_tiled_pred3_f32.tif",
    ] {
        let folder = Folder::new();
        folder.write("input.tif", std::fs::read(data(name)).unwrap()).succeed("run input.tif --out out --steps 20");
        for output in ["height", "water", "water_max", "sediment"] {
            assert_eq!(placement(folder.path(&format!("out/{output}.tif"))), placement(data(name)), "{name}");
        }
    }
}

#[test]
#[ignore = "needs reference data"]
fn every_sample_reads_as_its_manifest_says() {
    let mut checked = 0;
    for folder in ["dem", "formats"] {
        let manifest = std::fs::read_to_string(data(&format!("{folder}/MANIFEST.tsv"))).unwrap();
        let rows: Vec<Vec<&str>> = manifest.lines().map(|line| line.split('\t').collect()).collect();
        for row in &rows[1..] {
            let raster = Raster::open(data(&format!("{folder}/{}", row[0]))).unwrap();
            let cells = values(&raster);
            let [cell_x, cell_y] = raster.cell_size().unwrap_or([f64::NAN; 2]);
            // NaN marks a no-data cell. The manifest counts those, and its statistics leave them out.
            let known: Vec<f64> = cells.iter().copied().filter(|value| !value.is_nan()).collect();
            for (column, found) in [
                ("width", raster.width().into()),
                ("height", raster.height().into()),
                ("min", known.iter().copied().least()),
                ("max", known.iter().copied().greatest()),
                ("top_left", cells[0]),
                ("bottom_left", cells[cells.len() - raster.width() as usize]),
                ("cell_x_m", cell_x),
                ("cell_y_m", cell_y),
                ("mean", sum(&known) / known.len() as f64),
                ("nodata_count", (cells.len() - known.len()) as f64),
                ("top_right", cells[raster.width() as usize - 1]),
                ("bottom_right", cells[cells.len() - 1]),
            ] {
                let expected =
                    row[rows[0].iter().position(|name| *name == column).unwrap()].parse().unwrap_or(f64::NAN);
                assert!(
                    (found.is_nan() && expected.is_nan()) || (found - expected).abs() <= 1e-6 * expected.abs(),
                    "{}: {column} is {found}, not {expected}",
                    row[0]
                );
            }
            checked += 1;
        }
    }
    assert!(checked >= 20);
}
