//! Tiled builds.

use landform::{Brush, Build, Engine, Export, Layer, Raster, Scene, World};
use serde_json::Value;

use crate::support::*;

/// Every kind of entry that reads more than its own cell, on cells of 20 m.
const LEVEL: &str = "
    vegetation = {}
    water = { level = 12, flowing = true, edges = 'open' }
    [terrain]
    cells = [48, 32]
    width = 960
    height_range = [0, 90]
    falloff = 0.2
    layers = [{ height_range = [0, 9], mask = { expression = 'height * slope / 30' } }]
    [surface]
    mask1 = { expression = 'height' }
    [[stack]]
    kind = 'plateau'
    at = [330, 330]
    radius = 200
    [[stack]]
    kind = 'noise'
    at = [600, 300]
    radius = 260
    rotation = 30
    [[stack]]
    kind = 'warp'
    distance = 9
    size = 120
    [[stack]]
    kind = 'thermal'
    reach = 40
    mask = 'west.tif'
    [[stack]]
    kind = 'smooth'
    radius = 9
    mask = { expression = 'smooth(10, 30, slope)' }
    [[stack]]
    kind = 'river'
    path = [[350, 560], [500, 300], [700, 20]]
    flow = 4
    [[stack]]
    kind = 'road'
    name = 'road'
    path = [[100, 150], [480, 200], [860, 420]]
    max_grade = 40
    protect = true
    [[stack]]
    kind = 'pad'
    at = [640, 330]
    radius = 40
    [[stack]]
    kind = 'sculpt'
    strokes = [
        { tool = 'flatten', path = [[150, 400], [700, 480]], radius = 30 },
        { tool = 'smooth', path = [[200, 300], [800, 340]], radius = 90 },
    ]
    [[stack]]
    kind = 'detail'
    size = 60
";

fn level() -> (Folder, Scene) {
    let folder = Folder::new();
    folder.write("level.toml", LEVEL).raster("west.tif", [7, 5], |east, _| (1.0 - east / 7.0).clamp(0.0, 1.0));
    let scene = Scene::open(folder.path("level.toml")).unwrap();
    (folder, scene)
}

fn build(scene: &Scene, export: &Export, folder: &Folder, out: &str) -> Build {
    Build::new(gpu(), scene, export, folder.path(out), 0.0, 0.0).unwrap()
}

fn sorted_lines(bytes: Vec<u8>) -> Vec<String> {
    let mut lines: Vec<_> = String::from_utf8(bytes).unwrap().lines().map(str::to_owned).collect();
    lines.sort();
    lines
}

/// The greatest difference between the tiles of a GIS's raster and the same raster built as one tile.
fn seam_error(folder: &Folder, name: &str, [columns, rows]: [u32; 2]) -> f32 {
    let whole = Raster::open(folder.path(&format!("whole/{name}.tif"))).unwrap();
    let mut greatest = 0f32;
    for (x, y) in (0..columns).flat_map(|x| (0..rows).map(move |y| (x, y))) {
        let tile = Raster::open(folder.path(&format!("tiled/{name}_x{x}_y{y}.tif"))).unwrap();
        assert_eq!([columns * (tile.width() - 1) + 1, rows * (tile.height() - 1) + 1], [whole.width(), whole.height()]);
        for (index, value) in (0..).zip(tile.values()) {
            let column = x * (tile.width() - 1) + index % tile.width();
            let row = y * (tile.height() - 1) + index / tile.width();
            let expected = whole.values()[(row * whole.width() + column) as usize];
            assert_eq!(value.is_nan(), expected.is_nan());
            greatest = greatest.max((value - expected).abs());
        }
    }
    greatest
}

#[test]
fn tiles_have_the_land_and_the_plants_of_one_whole_tile() {
    let (folder, scene) = level();
    build(&scene, &Export::new(Engine::Gis).size(289), &folder, "whole").write().unwrap();
    build(&scene, &Export::new(Engine::Gis).size(145).tiles(2, 2), &folder, "tiled").write().unwrap();
    let names = folder.names("whole");
    let rasters: Vec<_> = names.iter().filter_map(|name| name.strip_suffix(".tif")).collect();
    assert!(["height", "water", "mask_road", "layer_rock", "flow"].iter().all(|name| rasters.contains(name)));
    for name in rasters {
        assert_eq!(seam_error(&folder, name, [2, 2]), 0.0, "{name}");
    }
    let [depths, peaks] = ["water", "water_max"].map(|name| folder.values(&format!("whole/{name}.tif")));
    assert!(depths.iter().zip(peaks).all(|(depth, peak)| *depth <= peak));
    let plants = sorted_lines(folder.read("whole/plants.csv"));
    assert!(plants.len() > 500, "{}", plants.len());
    assert!(plants == sorted_lines(folder.read("tiled/plants.csv")));
}

#[test]
fn a_build_is_the_land_of_the_scene_at_that_size() {
    let (folder, mut scene) = level();
    let heights = |scene: &Scene| layer(&World::new(gpu(), scene).unwrap(), Layer::Height);
    let export = Export::new(Engine::Gis).most_plants(0);
    build(&scene, &export, &folder, "own").write().unwrap();
    assert_under(
        "at the scene's own size",
        greatest_difference(&folder.values("own/height.tif"), &heights(&scene)),
        1e-3,
    );

    let export = export.size(192);
    build(&scene, &export, &folder, "built").write().unwrap();
    export.write(&World::new(gpu(), &scene).unwrap(), folder.path("resampled")).unwrap();
    let size = Raster::open(folder.path("built/height.tif")).unwrap();
    scene.set(&format!("terrain.cells=[{},{}]", size.width(), size.height())).unwrap();
    let fine = heights(&scene);
    let [built, resampled] =
        ["built", "resampled"].map(|out| relative_error(&folder.values(&format!("{out}/height.tif")), &fine));
    assert_under("the error of a build over that of resampling", built / resampled, 0.7);
}

#[test]
fn a_tile_alone_has_its_bytes_and_a_build_goes_on_from_it() {
    let folder = Folder::new();
    let scene = "terrain = { cells = [32, 32], width = 640 }\nwater.rain = 400\nstack = [{ kind = 'detail' }]";
    folder.write("scene.toml", scene);
    let export = "export scene.toml --for unity --size 33 --tiles 2x2 --time 20";
    folder.succeed(&format!("{export} --build --out whole"));
    folder.succeed(&format!("{export} --build --tile 1,0 --out farm"));
    let files = |out: &str| folder.names(out).into_iter().filter(|name| name != "build");
    assert!(files("farm").count() > 10 && files("farm").all(|name| name.contains("_x1_y0.")));

    let modified = || folder.path("farm/height_x1_y0.raw").metadata().unwrap().modified().unwrap();
    let first_written = modified();
    folder.succeed(&format!("{export} --build --tile 0,1 --out farm"));
    folder.write("farm/color_x0_y1.png", "cut short");
    folder.succeed(&format!("{export} --build --out farm --set camera.heading=40"));
    assert_eq!((modified(), folder.names("farm")), (first_written, folder.names("whole")));
    for name in files("whole") {
        assert!(folder.read(&format!("farm/{name}")) == folder.read(&format!("whole/{name}")), "{name}");
    }
    let manifest: Value = serde_json::from_slice(&folder.read("whole/manifest.json")).unwrap();
    assert_eq!(manifest["spacing"][0], 640.0 / 65.0);

    // Tiles of another scene are not kept.
    folder.succeed(&format!("{export} --build --tile 1,0 --out farm --set seed=2"));
    assert!(folder.read("farm/height_x1_y0.raw") != folder.read("whole/height_x1_y0.raw"));
    assert!(!folder.path("farm/manifest.json").exists());
    folder.refuse(&format!("{export} --build --tile 2,0 --out farm"), &["no tile 2,0"]);
}

#[test]
fn a_saved_world_is_built_with_what_has_happened_to_it() {
    let folder = Folder::new();
    let scene = "terrain = { cells = [24, 24], generator = 'flat' }\nwater = {}\necosystem = { species = ['hazel'] }";
    let mut world = folder.world(scene);
    world.brush(Brush::Raise(-8.0), [125.0, 125.0], 90.0).unwrap();
    world.brush(Brush::Pour(4.0), [125.0, 125.0], 60.0).unwrap();
    world.advance(900.0).unwrap();
    world.save(folder.path("pond.landform")).unwrap();
    let export = Export::new(Engine::Gis).size(120);
    build(&Scene::open(folder.path("pond.landform")).unwrap(), &export, &folder, "out").write().unwrap();
    for (name, coarse) in [("height", Layer::Height), ("water", Layer::Water)] {
        let ratio = sum(&folder.values(&format!("out/{name}.tif"))) / 25.0 / sum(&layer(&world, coarse));
        assert_under(&format!("the error of the volume of the {name}"), ratio - 1.0, 0.03);
    }
    world.write_plants(folder.path("grown")).unwrap();
    let [built, grown] =
        ["out", "grown"].map(|out| sorted_lines(folder.read(&format!("{out}/plants.csv"))).len() as f64);
    assert_under("the fraction of the ecosystem's plants that is left out", 1.0 - built / grown, 0.1);
}

#[test]
fn an_engine_with_one_spacing_gets_the_shape_of_an_oblong_map() {
    let folder = Folder::new();
    let road = "stack = [{ kind = 'road', path = [[1000, 450], [1000, 50]] }]";
    let scene = Scene::from_toml(&format!("terrain = {{ cells = [48, 5], width = 4800 }}\n{road}")).unwrap();
    for (export, south, unit) in
        [(Export::new(Engine::Unreal).size(127), 1, 100.0), (Export::new(Engine::Godot), 2, 1.0)]
    {
        build(&scene, &export, &folder, "out").write().unwrap();
        let [paths, manifest] = ["paths", "manifest"]
            .map(|name| serde_json::from_slice::<Value>(&folder.read(&format!("out/{name}.json"))).unwrap());
        let points = paths[0]["points"].as_array().unwrap();
        let length = (points[points.len() - 1][south].as_f64().unwrap() - points[0][south].as_f64().unwrap()) / unit;
        assert_under("the road's error in samples", (length - 400.0) / manifest["spacing"][1].as_f64().unwrap(), 0.5);
    }
}

#[test]
fn a_plain_export_writes_one_tile_with_its_bytes() {
    let folder = Folder::new();
    let world = folder.world("terrain.cells = [24, 24]");
    let export = Export::new(Engine::Gis).tiles(2, 1);
    export.write(&world, folder.path("whole")).unwrap();
    export.tile(1, 0).write(&world, folder.path("one")).unwrap();
    assert!(folder.path("one/height_x1_y0.tif").exists() && !folder.path("one/height_x0_y0.tif").exists());
    for name in folder.names("one") {
        assert!(folder.read(&format!("one/{name}")) == folder.read(&format!("whole/{name}")), "{name}");
    }
}

#[test]
#[ignore = "builds every preset twice"]
fn every_preset_builds_without_seams() {
    let listing = Folder::new().succeed("presets");
    for name in listing.lines().filter_map(|line| line.split_whitespace().next()) {
        let Ok(mut scene) = Scene::open(name) else { continue };
        if scene.get("planet").unwrap().is_some() || scene.get("terrain.file").unwrap().is_some() {
            continue;
        }
        scene.set("terrain.cells=[64,64]").unwrap();
        let folder = Folder::new();
        build(&scene, &Export::new(Engine::Gis).size(259), &folder, "whole").write().unwrap();
        build(&scene, &Export::new(Engine::Gis).size(87).tiles(3, 3), &folder, "tiled").write().unwrap();
        assert_eq!(seam_error(&folder, "height", [3, 3]), 0.0, "{name}");
        let plants = |out: &str| std::fs::read(folder.path(&format!("{out}/plants.csv"))).map(sorted_lines).ok();
        assert!(plants("whole") == plants("tiled"), "{name}");
        println!("{name}: no seam, and {} plants", plants("whole").map_or(0, |lines| lines.len() - 1));
    }
}
