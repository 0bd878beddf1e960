//! The terrain stack in whole scenes: names, expressions, saving, exports, and the changes to the preset `level`.

use landform::{Layer, Raster, Scene, World};

use crate::stack::{at, rms_difference};
use crate::support::*;
use crate::testing::Extremes;

const LAND: &str = "terrain = { generator = 'slope', cells = [40, 30], height_range = [0, 30] }
[[stack]]\nkind = 'plateau'\nname = 'Mesa'\nat = [100, 150]\nradius = 80\nheight = 40
[[stack]]\nkind = 'road'\nname = 'lane'\npath = [[305, 0], [305, 300]]\nwidth = 20\nprotect = true\n";

fn level(side: u32, changes: &[&str]) -> World {
    let mut scene = Scene::open("level").unwrap();
    [&format!("terrain.cells=[{side},{side}]")[..]].iter().chain(changes).for_each(|change| scene.set(change).unwrap());
    World::new(gpu(), &scene).unwrap()
}

fn mask(world: &World, name: &str) -> Vec<f64> {
    values(&world.layer_named(&format!("mask_{name}")).unwrap())
}

fn relief(heights: &[f64]) -> f64 {
    heights.iter().copied().greatest() - heights.iter().copied().least()
}

#[test]
fn any_field_reads_the_ground_and_the_footprints() {
    let mut world = Folder::new()
        .world(&format!("{LAND}[water]\ndepth = {{ expression = '2 * lane + (y > 250) * (slope < 9) - 9 * mesa' }}"));
    let water = world.layer(Layer::Water).unwrap();
    let found = [[305.0, 105.0], [205.0, 285.0], [205.0, 105.0], [105.0, 155.0]].map(|point| at(&water, point));
    assert_eq!(found, [2.0, 1.0, 0.0, 0.0]);

    world.set("water.rain={ expression = '3600 * Mesa' }").unwrap();
    world.advance(10.0).unwrap();
    let fallen = 1e-3 * 10.0 * 100.0 * sum(&mask(&world, "Mesa"));
    assert_under("misfit of the rain", (world.mass_balance().unwrap().water.added / fallen - 1.0).abs(), 1e-3);

    let masked = "[[stack]]\nkind = 'curve'\npoints = [[0, 5]]\nmask = { expression = 'mesa > 0.5' }";
    let [plain, raised] =
        ["", masked].map(|entry| layer(&Folder::new().world(&format!("{LAND}{entry}")), Layer::Height));
    let expected: Vec<_> =
        plain.iter().zip(mask(&world, "Mesa")).map(|(height, mesa)| height + 5.0 * f64::from(mesa > 0.5)).collect();
    assert_under("misfit of the masked entry", greatest_difference(&raised, &expected), 1e-4);
}

#[test]
fn one_spline_shapes_a_road_colours_it_and_keeps_trees_and_erosion_off_it() {
    let folder = Folder::new();
    let types = "[surface]\ntypes = [{ name = 'gravel', priority = 1, expression = 'lane', trees = 1 }, { name = 'wood', trees = 1 }]";
    let systems = "[water]\nrain = 500\nedges = 'open'\n[erosion]\nrule = 'stream-power'\n[ecosystem]\nyears = 0";
    folder
        .write("scene.toml", format!("{LAND}{types}\n{systems}"))
        .succeed("export scene.toml --for gis --out out --time 200");
    let lane = folder.values("out/mask_lane.tif");
    assert_under("misfit of the gravel", greatest_difference(&folder.values("out/layer_gravel.tif"), &lane), 0.01);
    let wear = folder.values("out/total_wear.tif");
    assert!(sum(&wear) > 1.0 && wear.iter().zip(&lane).all(|(wear, lane)| *lane < 0.5 || *wear == 0.0));
    let plants = String::from_utf8(folder.read("out/plants.csv")).unwrap();
    let eastings: Vec<f64> =
        plants.lines().skip(1).map(|row| row.split(',').nth(1).unwrap().parse().unwrap()).collect();
    assert!(eastings.len() > 100 && eastings.iter().all(|x| (x - 305.0).abs() > 10.0));
}

#[test]
fn a_saved_world_keeps_its_footprints_and_the_ground_that_its_expressions_read() {
    let folder = Folder::new();
    let scene = format!("{LAND}[evolution]\nuplift = {{ expression = 'altitude / 20 * (1 - lane)' }}");
    let [mut whole, mut first_half] = [(); 2].map(|()| folder.world(&scene));
    whole.evolve(2e4).unwrap();
    first_half.evolve(1e4).unwrap();
    first_half.save(folder.path("half.landform")).unwrap();
    let mut resumed = World::new(gpu(), &Scene::open(folder.path("half.landform")).unwrap()).unwrap();
    resumed.evolve(1e4).unwrap();
    assert_eq!(whole.layer_names(), resumed.layer_names());
    assert!(
        layer(&whole, Layer::Height) == layer(&resumed, Layer::Height)
            && mask(&whole, "lane") == mask(&resumed, "lane")
    );
}

#[test]
fn a_saved_world_keeps_its_rivers_springs() {
    let folder = Folder::new();
    let river = "[[stack]]\nkind = 'river'\npath = [[225, 290], [225, 0]]\nflow = 3\n[water]";
    folder.world(&format!("{LAND}{river}")).save(folder.path("river.landform")).unwrap();
    let mut world = World::new(gpu(), &Scene::open(folder.path("river.landform")).unwrap()).unwrap();
    world.advance(10.0).unwrap();
    assert_under("misfit in m³", world.mass_balance().unwrap().water.added - 30.0, 0.01);
}

#[test]
fn set_and_get_find_an_entry_by_its_name_and_walls_stay_walls() {
    let folder = Folder::new();
    folder.grid("holed.asc", [20, 20], [5e5, 4e6], 10.0, |x, _| if x < 2.0 { -9999.0 } else { 7.0 });
    let entries = "stack = [{ kind = 'pad', name = 'site', radius = 15, height = 9 }, { kind = 'smooth', radius = 0 }]";
    folder.run(
        &format!("terrain = {{ file = 'holed.asc', nodata = 'wall' }}\n{entries}"),
        "--set stack.site.at=[500155,4000045]",
    );
    let (heights, site) = (folder.values("out/height.tif"), folder.values("out/mask_site.tif"));
    assert_eq!((heights[15 * 20 + 15], site[15 * 20 + 15], site[10 * 20 + 10]), (9.0, 1.0, 0.0));
    assert_eq!(heights.iter().filter(|height| height.is_nan()).count(), 40);
    assert_eq!(Scene::from_toml(LAND).unwrap().get("stack.lane.width").unwrap().as_deref(), Some("20.0"));
}

#[test]
fn mistakes_in_a_stack_are_named() {
    let folder = Folder::new();
    for (entries, expected) in [
        ("{ radius = 5 }", "needs `kind`"),
        ("{ kind = 'montain' }", "did you mean `mountain`?"),
        ("{ kind = 'pad', width = 5 }", "unknown key `stack.0.width`"),
        ("{ kind = 'road' }", "needs `path`"),
        ("{ kind = 'road', path = [[1, 1], [1, 1]] }", "two different points"),
        ("{ kind = 'road', path = [[1, 1], [9, 9]], heights = [1] }", "1 heights for the path's 2 points"),
        ("{ kind = 'pad', name = '../up' }", "must be one word"),
        ("{ kind = 'pad', name = 'slope' }", "has a meaning in expressions"),
        ("{ kind = 'pad', name = 'a' }, { kind = 'pad', name = 'A' }", "as an earlier entry's is"),
        ("{ kind = 'warp', mask = { expression = 'site' } }, { kind = 'pad', name = 'site' }", "unknown input `site`"),
        ("{ kind = 'curve', points = [[5, 1], [2, 2]] }", "stack.0.points"),
        ("{ kind = 'stamp', file = 'none.png' }", "stack.0.file"),
        ("{ kind = 'carve', edges.north = 'wrap' }", "stack.0.edges"),
        ("{ kind = 'curve', points = [[-1e5, 1e5]] }", "past the limit"),
    ] {
        folder
            .write("scene.toml", format!("terrain.cells = [8, 8]\nstack = [{entries}]"))
            .refuse("run scene.toml --out out", &[expected]);
    }
}

#[test]
fn an_export_has_the_paths_the_masks_and_the_waters_maps() {
    let folder = Folder::new();
    let river = "[[stack]]\nkind = 'river'\npath = [[225, 290], [225, 0]]\n[water]\nflowing = true\nedges = 'open'";
    folder.write("scene.toml", format!("{LAND}{river}"));
    folder.succeed("export scene.toml --for gis --out gis --time 60");
    let [heights, slope, occlusion, curvature, rivers, surface, water] =
        ["height", "slope", "occlusion", "curvature", "rivers", "water_surface", "water"]
            .map(|name| Raster::open(folder.path(&format!("gis/{name}.tif"))).unwrap());
    let [plain, top, channel] = [[385.0, 155.0], [105.0, 155.0], [225.0, 155.0]];
    assert_under("misfit of the slope", (at(&slope, plain) - (30.0f64 / 290.0).atan().to_degrees()).abs(), 0.01);
    assert!(
        at(&occlusion, top) > 0.99
            && at(&occlusion, channel) < 0.9
            && at(&curvature, channel) < 0.0
            && at(&rivers, channel) == 1.0
    );
    assert_under(
        "misfit of the surface",
        (at(&surface, channel) - at(&heights, channel) - at(&water, channel)).abs(),
        1e-4,
    );
    assert!(at(&water, channel) > 0.05 && at(&surface, top) < at(&heights, top));

    folder.succeed("export scene.toml --for unreal --out unreal --time 60");
    let paths =
        |out: &str| serde_json::from_slice::<serde_json::Value>(&folder.read(&format!("{out}/paths.json"))).unwrap();
    let [map, engine] =
        ["gis", "unreal"].map(|out| [0, 1, 2].map(|axis| paths(out)[0]["points"][96][axis].as_f64().unwrap()));
    assert_under("misfit on the map", greatest_difference(&map, &[305.0, 150.0, at(&heights, [305.0, 150.0])]), 0.01);
    assert_under("misfit in Unreal", greatest_difference(&engine, &[30_000.0, 14_500.0, 100.0 * map[2]]), 0.1);
    assert_eq!(
        (paths("unreal")[0]["name"].as_str(), paths("unreal")[0]["width"].as_f64()),
        (Some("lane"), Some(2000.0))
    );
    // The river runs south, which is green in Unreal.
    let (_, flow) = folder.pictures("unreal/flow_map.png").remove(0);
    let greens = || flow.chunks(3).map(|pixel| f64::from(pixel[1]));
    assert!(greens().greatest() > 170.0 && greens().least() > 110.0 && folder.path("unreal/mask_lane.png").is_file());
}

#[test]
fn cubic_upsampling_leaves_no_creases() {
    let folder = Folder::new();
    folder.raster("bowl.tif", [12, 12], |column, _| (column - 5.5).powi(2));
    let unevenness = |method: &str| {
        let scene = format!("terrain = {{ file = 'bowl.tif', cells = [48, 48], upsampling = '{method}' }}");
        let bends: Vec<_> = layer(&folder.world(&scene), Layer::Height)[8..40]
            .windows(3)
            .map(|three| three[0] - 2.0 * three[1] + three[2])
            .collect();
        relief(&bends)
    };
    assert!(unevenness("cubic") < 1e-4 && unevenness("linear") > 0.1);
}

/// Makes the changes of an art director to `level`, at this size.
fn assert_level_takes_changes(side: u32, seed: u32) {
    let seed = format!("seed={seed}");
    let mut world = level(side, &[&seed]);
    let heights = layer(&world, Layer::Height);
    let kept: Vec<_> =
        mask(&world, "road").iter().zip(mask(&world, "village")).map(|(road, village)| road + village > 0.0).collect();
    let moved = layer(&level(side, &[&seed, "stack.hero.at=[2450,2550]", "stack.erosion.years=5e3"]), Layer::Height);
    let changes = |is_kept: bool| {
        (0..kept.len()).filter(|cell| kept[*cell] == is_kept).map(|cell| (moved[cell] - heights[cell]).abs()).greatest()
    };
    assert_under("movement of the road and the village", changes(true), 0.1);
    assert!(changes(false) > 200.0);

    let reseeded = layer(&level(side, &[&seed, "stack.fine.seed=7"]), Layer::Height);
    assert_under("change with the detail's seed", rms_difference(&heights, &reseeded) / relief(&heights), 0.01);

    let (water, river, lake) = (layer(&world, Layer::Water), mask(&world, "river"), mask(&world, "lake"));
    let dry_share = |inside: &dyn Fn(usize) -> bool| {
        let inside: Vec<_> = (0..water.len()).filter(|cell| inside(*cell)).collect();
        inside.iter().filter(|cell| water[**cell] < 0.05).count() as f64 / inside.len() as f64
    };
    assert_under("dry share of the river", dry_share(&|cell| river[cell] > 0.99), 0.1);
    let [depth, bed] = [Layer::Water, Layer::Height].map(|name| at(&world.layer(name).unwrap(), [1430.0, 1430.0]));
    assert!(depth > 5.0, "the river ends in the lake");
    assert_under("dry share of the basin", dry_share(&|cell| lake[cell] > 0.99), 0.1);
    assert_eq!(dry_share(&|cell| lake[cell] > 0.99 && heights[cell] < bed + depth - 0.1), 0.0);
    world.set("water.rain=60").unwrap();
    world.advance(if side > 200 { 2400.0 } else { 600.0 }).unwrap();
    let on_pad =
        layer(&world, Layer::Water).into_iter().zip(mask(&world, "village")).filter(|(_, village)| *village > 0.5);
    assert_under("water on the pad", on_pad.map(|(depth, _)| depth).greatest(), 0.05);
}

#[test]
fn the_level_takes_its_changes() {
    assert_level_takes_changes(128, 3);
}

#[test]
#[ignore = "a long check"]
fn the_level_takes_its_changes_at_other_seeds_and_builds_alike_at_four_times_the_side() {
    for seed in [3, 11] {
        assert_level_takes_changes(320, seed);
    }
    for side in [128, 256, 512] {
        let [preview, build] =
            [side, 4 * side].map(|side| layer(&level(side, &["water.flowing=false"]), Layer::Height));
        let side = side as usize;
        let block = |cell: usize| {
            (0..16).map(|part| build[(cell / side * 4 + part / 4) * 4 * side + cell % side * 4 + part % 4]).sum::<f64>()
                / 16.0
        };
        let averaged: Vec<_> = (0..preview.len()).map(block).collect();
        assert_under(
            &format!("difference from {side}²"),
            rms_difference(&averaged, &preview) / relief(&preview),
            0.015,
        );
    }
}

#[test]
fn a_pinned_road_warns_of_a_tall_embankment() {
    let world = |heights: &str| Folder::new().world(&format!("{LAND}heights = {heights}"));
    assert!(warns(&world("[95, 95]"), "an embankment of 9") && !warns(&world("[15, 15]"), "embankment"));
}
