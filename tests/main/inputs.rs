//! Terrain and fields from files and generators.

use landform::{Layer, Raster};

use crate::support::*;
use crate::testing::Extremes;

fn grey_png(folder: &Folder, name: &str, [width, height]: [u32; 2], codes: &[u16]) {
    let mut encoder = png::Encoder::new(std::fs::File::create(folder.path(name)).unwrap(), width, height);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&codes.iter().flat_map(|code| code.to_be_bytes()).collect::<Vec<_>>())
        .unwrap();
}

#[test]
fn a_png_spans_the_height_range_and_as_a_field_runs_from_0_to_1() {
    let folder = Folder::new();
    grey_png(&folder, "a.png", [3, 2], &[0, 13107, 65535, 0, 0, 0]);
    let world = folder.world("terrain = { file = 'a.png', height_range = [-10, 40], width = 6 }\nwater.depth = { file = 'a.png', scale = 5 }");
    assert_eq!(layer(&world, Layer::Height)[..3], [-10.0, 0.0, 40.0]);
    assert_eq!(layer(&world, Layer::Water)[..3], [0.0, 1.0, 5.0]);
    assert!(world.warnings().is_empty() && world.layer(Layer::Height).unwrap().cell_size() == Some([2.0; 2]));

    let warnings = folder.world("terrain.file = 'a.png'").warnings().join("\n");
    assert!(warnings.contains("terrain.height_range") && warnings.contains("terrain.cell_size"));
    let info: serde_json::Value = serde_json::from_str(&folder.succeed("info a.png --json")).unwrap();
    assert_eq!(
        (&info["max"], &info["mean"], &info["cell_size"]),
        (&65535.0.into(), &13107.0.into(), &serde_json::Value::Null)
    );
}

/// GDAL cut both from `assets/jacksboro.tif`, and gave these means for their samples.
#[test]
fn geotiffs_that_gdal_wrote_come_out_in_metres() {
    const FOOT: f64 = 1200.0 / 3937.0;
    let [tiled, feet] = ["tiled", "feet"].map(|name| Raster::open(format!("tests/fixtures/{name}.tif")).unwrap());
    assert_under("scaled integers", sum(&values(&tiled)) / 360.0 - (10.0 + 0.5 * 432.841_667), 1e-4);
    assert_under("big-endian feet", sum(&values(&feet)) / 30.0 - 480.466_667 * FOOT, 1e-4);
    assert_under("their cells", feet.cell_size().unwrap()[0] - 10.0 * FOOT, 1e-9);
}

#[test]
fn noise_fills_its_range_follows_its_seed_and_keeps_its_shape_at_any_detail() {
    let heights = |seed: u32, side: u32| {
        layer(
            &Folder::new().world(&format!(
                "seed = {seed}\nterrain = {{ cells = [{side}, {side}], width = 3000, height_range = [100, 900] }}"
            )),
            Layer::Height,
        )
    };
    let coarse = heights(1, 50);
    let fine = heights(1, 150);
    assert_eq!((coarse.iter().copied().least(), coarse.iter().copied().greatest()), (100.0, 900.0));
    let fine_at_coarse: Vec<_> = (0..2500).map(|index| fine[(index / 50 * 3 + 1) * 150 + index % 50 * 3 + 1]).collect();
    assert!(
        coarse == heights(1, 50)
            && relative_error(&fine_at_coarse, &coarse) < 0.05
            && relative_error(&heights(2, 50), &coarse) > 0.2
    );
}

#[test]
fn a_field_with_a_position_is_laid_on_the_terrain_by_it() {
    let folder = Folder::new();
    // `run` gives its rasters a position with the south-west corner at (0, 0).
    folder.raster("ramp.tif", [8, 8], |x, y| x + 10.0 * y).run("terrain = { file = 'ramp.tif', cell_size = 10 }", "");
    std::fs::rename(folder.path("out/height.tif"), folder.path("wide.tif")).unwrap();
    folder.run("terrain = { generator = 'flat', cells = [2, 2], cell_size = 20 }", "");
    let world = folder.world("terrain.file = 'out/height.tif'\nwater.depth = 'wide.tif'");
    assert_eq!(layer(&world, Layer::Water), [45.5, 47.5, 65.5, 67.5]);
}

#[test]
fn a_thin_grid_runs_and_draws() {
    assert_alpine_runs_and_draws("[2,301]", "open");
}

#[test]
#[ignore = "compiles the shaders again for each grid"]
fn tiny_wide_and_prime_grids_run_and_draw() {
    for (cells, edges) in [("[2,2]", "wrap"), ("[521,3]", "wall"), ("[13,7]", "wrap")] {
        assert_alpine_runs_and_draws(cells, edges);
    }
}

fn assert_alpine_runs_and_draws(cells: &str, edges: &str) {
    const LIGHT: &str = "--set ecosystem.limit=500 --set clouds.cells=[16,9]";
    let folder = Folder::new();
    let options = format!("alpine --set terrain.cells={cells} --set water.edges={edges} {LIGHT} --time 900");
    folder.succeed(&format!("run {options} --out out"));
    let [start, added, removed, end] = balance_terms(&folder.report("out"), "water");
    assert_under("the mass balance error", (start + added - removed - end) / added, 1e-5);
    folder.succeed("render out/world.landform --out a.png --size 9x5");
}

#[test]
fn a_bare_heightmap_keeps_its_heights_and_gets_rain() {
    let folder = Folder::new();
    folder.raster("HILL.TIF", [20, 30], |x, y| 900.123 + x * y).succeed("run HILL.TIF --out out");
    assert_eq!(folder.values("out/height.tif"), folder.values("HILL.TIF"));
    folder.succeed("run HILL.TIF --out out --time 60 --set terrain.cells=[10,10]");
    assert!(sum(&folder.values("out/water.tif")) > 0.0);
    assert_eq!(Raster::open(folder.path("out/water.tif")).unwrap().cell_size(), Some([20.0, 30.0]));
}

#[test]
fn faults_in_files_name_the_line_the_file_and_the_cause() {
    let folder = Folder::new();
    folder.raster("negative.tif", [4, 4], |x, y| 5.0 - x * y).raster("empty.tif", [4, 4], |_, _| f64::NAN).raster(
        "huge.tif",
        [4, 4],
        |x, _| -1e30 * x,
    );
    folder
        .write("wave.csv", "0,1\n5,high\n9,1")
        .write("text.tif", "not an image")
        .write("cut.tif", &folder.read("negative.tif")[..40]);
    for (line, expected) in [
        ("water.rain = 'missing.tif'", "missing.tif"),
        ("water.depth = 'negative.tif'", "negative.tif: column 3, row 2 gives -1"),
        ("water.edges.west.level = 'wave.csv'", "wave.csv: line 2: `high`"),
        ("water.gauges = [{ name = 'a', at = [500, 5] }]", "off the map"),
        ("water.edges.west = 'wrap'", "the east one must too"),
        ("terrain.file = 'text.tif'", "text.tif: this is not a GeoTIFF"),
        ("terrain.file = 'cut.tif'", "cut.tif: the TIFF is cut short"),
        ("terrain.file = 'empty.tif'", "no cell has data"),
        ("terrain.file = 'huge.tif'", "terrain.read.nodata"),
        ("terrain.height_range = [5, 1]", "lower height comes first"),
    ] {
        folder
            .write("scene.toml", format!("terrain.cells = [4, 4]\n{line}"))
            .refuse("run scene.toml --out out", &["scene.toml:2:", expected]);
    }
    assert!(!folder.path("out").exists());
}
