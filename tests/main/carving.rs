//! Carving: the law's closed forms, and whether its land drains like real land.

use landform::{Layer, Raster, Scene, World};

use crate::geomorphometry::terrain_statistics;
use crate::support::*;
use crate::testing::Extremes;

const PLAIN: &str = "talus_angle = 90, creep = 0";
const UPLANDS: [&str; 6] = ["perlin", "ridged", "heterogeneous", "hybrid", "midpoint", "sines"];

fn heights(scene: &str) -> Raster {
    Folder::new().world(scene).layer(Layer::Height).unwrap()
}

fn mean(values: &[f64]) -> f64 {
    sum(values) / values.len() as f64
}

fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let product =
        |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / a.len() as f64 - mean(a) * mean(b);
    product(a, b) / (product(a, a) * product(b, b)).sqrt()
}

#[track_caller]
fn assert_drains_like_land(case: &str, heights: &Raster) {
    let statistics = terrain_statistics(heights);
    println!("{case}: {statistics:.3?}");
    assert_eq!(statistics.faults(), [""; 0], "{case}: {statistics:?}");
}

#[test]
fn carved_land_drains_like_real_land_and_plain_noise_fails() {
    for generator in ["perlin", "midpoint"] {
        let terrain = format!("terrain = {{ generator = '{generator}', cells = [256, 256], cell_size = 30 }}");
        let faults = terrain_statistics(&heights(&terrain)).faults();
        assert!(
            ["concavity", "depressions", "depression ratio"].iter().all(|fault| faults.contains(fault)),
            "{faults:?}"
        );
        assert_drains_like_land(generator, &heights(&format!("{terrain}\n[carve]")));
    }
}

#[test]
#[ignore = "a long check"]
fn alpine_and_every_upland_generator_at_five_seeds_drain_like_real_land() {
    assert_drains_like_land(
        "alpine",
        &World::new(gpu(), &carved_only("alpine")).unwrap().layer(Layer::Height).unwrap(),
    );
    for generator in UPLANDS {
        for seed in 1..=5 {
            let scene = format!("seed = {seed}\nterrain.generator = '{generator}'\n[carve]");
            assert_drains_like_land(&format!("{generator} at seed {seed}"), &heights(&scene));
        }
    }
}

fn steady_range(side: u32, exponent: f64) -> Raster {
    let carve = format!("years = 'steady', area_exponent = {exponent}, {PLAIN}");
    heights(&format!(
        "terrain = {{ generator = 'flat', cells = [{side}, {side}], cell_size = 100 }}\ncarve = {{ {carve} }}"
    ))
}

#[test]
fn steady_concavity_is_the_area_exponent() {
    for exponent in [0.3, 0.45, 0.6] {
        assert_under(
            &format!("the miss of m = {exponent}"),
            terrain_statistics(&steady_range(200, exponent)).concavity - exponent,
            0.05,
        );
    }
}

#[test]
#[ignore = "a long check"]
fn a_large_steady_range_has_the_laws_concavity_and_the_height_that_other_solvers_give() {
    let range = steady_range(512, 0.5);
    println!("mean height: {:.0} m", mean(&values(&range)));
    assert!((160.0..270.0).contains(&mean(&values(&range))));
    for range in [range, steady_range(1024, 0.5)] {
        assert_under("the miss of m = 0.5", terrain_statistics(&range).concavity - 0.5, 0.05);
    }
}

/// With m = 0, a change spreads from the outlet at K in every direction, so uplift raises a cone with a flat rim.
#[test]
fn a_young_basin_is_the_cone_that_the_law_gives() {
    let carve = "years = 5e4, erodibility = 0.01, area_exponent = 0, edges = 'closed', outlets = [{ at = [805, 805] }]";
    let scene = format!("terrain = {{ generator = 'flat', cells = [161, 161] }}\ncarve = {{ {carve}, {PLAIN} }}");
    let exact = |index: usize| (((index % 161) as f64 - 80.0).hypot((index / 161) as f64 - 80.0)).min(50.0);
    let expected: Vec<f64> = (0..161 * 161).map(exact).collect();
    assert_under("the cone's relative error", relative_error(&values(&heights(&scene)), &expected), 0.03);
}

#[test]
fn creep_alone_raises_a_parabola_and_talus_alone_a_roof() {
    let ridge = |keys: &str| {
        let edges = "edges = { north = 'closed', south = 'closed' }, variation = 0, strata = 0, scree = 0, deposits = 0, incision = 0";
        let carve = format!("carve = {{ years = 'steady', rain = 0, {edges}, {keys} }}");
        values(&heights(&format!("terrain = {{ generator = 'flat', cells = [101, 40] }}\n{carve}")))
    };
    let across =
        |height: fn(f64) -> f64| (0..101 * 40).map(|index| height(10.0 * f64::from(index % 101))).collect::<Vec<_>>();
    let parabola = across(|x| 1e-3 * x * (1000.0 - x) / (2.0 * 0.5));
    assert_under(
        "the parabola's relative error",
        relative_error(&ridge("creep = 0.5, talus_angle = 90"), &parabola),
        0.1,
    );
    let roof = across(|x| x.min(1000.0 - x) * 30f64.to_radians().tan());
    assert_under("the roof's relative error", relative_error(&ridge("creep = 0, talus_angle = 30"), &roof), 0.03);
}

fn assert_one_landscape(scene: &mut Scene, [coarse_side, fine_side]: [usize; 2]) {
    let [coarse, fine] = [coarse_side, fine_side].map(|side| {
        scene.set(&format!("terrain.cells=[{side},{side}]")).unwrap();
        layer(&World::new(gpu(), scene).unwrap(), Layer::Height)
    });
    let ratio = fine_side / coarse_side;
    let spread: Vec<f64> = (0..fine.len())
        .map(|index| coarse[index / fine_side / ratio * coarse_side + index % fine_side / ratio])
        .collect();
    let relief = |heights: &[f64]| heights.iter().greatest() - heights.iter().least();
    assert_under("the correlation's shortfall", 1.0 - correlation(&spread, &fine), 0.05);
    assert_under("the change of relief", relief(&fine) / relief(&coarse) - 1.0, 0.1);
}

#[test]
fn a_finer_grid_gives_the_same_landscape() {
    assert_one_landscape(&mut Scene::from_toml("terrain.width = 4000\n[carve]").unwrap(), [150, 300]);
}

#[test]
#[ignore = "a long check"]
fn a_grid_four_times_finer_gives_the_same_landscape() {
    for preset in ["alpine", "island"] {
        assert_one_landscape(&mut carved_only(preset), [256, 1024]);
    }
    for (generator, width) in [("perlin", 5000), ("ridged", 10_000), ("midpoint", 20_000), ("hybrid", 30_000)] {
        let scene = format!("terrain = {{ generator = '{generator}', width = {width} }}\n[carve]");
        assert_one_landscape(&mut Scene::from_toml(&scene).unwrap(), [256, 1024]);
    }
}

/// A preset without the ice or the waves that follow its carving.
fn carved_only(preset: &str) -> Scene {
    let mut scene = Scene::open(preset).unwrap();
    scene.set("stack=[]").unwrap();
    scene
}

const HILLS: &str = "terrain = { cells = [90, 70], cell_size = 40, height_range = [-100, 600] }";

#[test]
fn young_land_keeps_its_shape_and_wears_more_with_age() {
    let start = values(&heights(HILLS));
    let change = |years: f64| {
        let carved = values(&heights(&format!("{HILLS}\ncarve = {{ years = {years:e}, uplift = 0 }}")));
        (mean(&carved.iter().zip(&start).map(|(a, b)| (a - b).abs()).collect::<Vec<_>>()), correlation(&carved, &start))
    };
    let changes = [0.0, 10.0, 1e3, 1e4, 1e5].map(change);
    assert!(changes[0].0 == 0.0 && changes[1].0 < 0.2 && changes[3].1 > 0.95, "{changes:?}");
    assert!(changes.is_sorted_by(|a, b| a.0 < b.0), "{changes:?}");
}

#[test]
fn a_mask_protects_a_road_and_the_sea_floor_and_walls_stay() {
    let folder = Folder::new();
    let start = values(&heights(HILLS));
    let is_wall = |index: usize| index % 90 < 3 && index / 90 < 9;
    folder.raster("road.tif", [90, 70], |x, _| if x == 41.0 { 0.0 } else { 2e-5 });
    folder.raster("hills.tif", [90, 70], |x, y| {
        Some((90.0 * y + x) as usize).filter(|at| !is_wall(*at)).map_or(f64::NAN, |at| start[at])
    });
    for age in ["years = 2e5, uplift = 0", "years = 'steady'"] {
        let terrain = "terrain = { file = 'hills.tif', cell_size = 40, nodata = 'wall' }\nwater.level = 0";
        let carved =
            layer(&folder.world(&format!("{terrain}\ncarve = {{ {age}, erodibility = 'road.tif' }}")), Layer::Height);
        for (index, (carved, start)) in carved.iter().zip(&start).enumerate() {
            assert_eq!(carved.is_nan(), is_wall(index));
            assert!(is_wall(index) || carved == start || (index % 90 != 41 && *start > 0.0), "{age}: cell {index}");
        }
        assert!(carved.iter().zip(&start).filter(|(a, b)| (*a - *b).abs() > 5.0).count() > 3000, "{age}");
        let is_banked =
            |road: usize| start[road] < 0.0 || carved[road + 1] >= (start[road] - 28.1).min(start[road + 1]) - 15.0;
        assert!((41..6300).step_by(90).all(is_banked), "{age}: the road stands on a wall");
    }
    let world = folder.world(&format!("{HILLS}\ncarve = {{ years = 1e5, erodibility = 'road.tif' }}"));
    assert!(world.warnings()[0].contains("still rises, by up to 100 m"), "{:?}", world.warnings());
}

#[test]
fn uplift_erodibility_and_rain_shape_their_own_halves() {
    let folder = Folder::new();
    folder.raster("west.tif", [40, 2], |x, _| if x < 20.0 { 4.0 } else { 1.0 });
    // Steady relief goes as U / (K·rain^m).
    for (key, scale, expected) in [("uplift", 1.0, 4.0), ("erodibility", 2e-5, 0.25), ("rain", 1.0, 0.5)] {
        let carve =
            format!("years = 'steady', area_exponent = 0.5, {key} = {{ file = 'west.tif', scale = {scale} }}, {PLAIN}");
        let scene =
            format!("terrain = {{ generator = 'flat', cells = [240, 40], cell_size = 100 }}\ncarve = {{ {carve} }}");
        let heights = layer(&folder.world(&scene), Layer::Height);
        let part = |first: usize| heights.chunks(240).map(|row| sum(&row[first..first + 80])).sum::<f64>();
        assert_under(&format!("{key}: the miss of the ratio"), part(0) / part(160) / expected - 1.0, 0.1);
    }
}

#[test]
fn the_layers_account_for_the_ground_and_all_drainage_reaches_the_chosen_outlet() {
    let folder = Folder::new();
    let edges = "{ north = 'closed', east = 'closed', west = 'closed', south = 'river' }";
    folder.run(&format!("{HILLS}\ncarve = {{ years = 3e5, edges = {edges} }}"), "");
    let [carved, drainage, wear, deposit] =
        ["height", "drainage", "wear", "deposit"].map(|name| folder.values(&format!("out/{name}.tif")));
    let start = values(&heights(HILLS));
    let mouth = (69 * 90..70 * 90).max_by(|a, b| drainage[*a].total_cmp(&drainage[*b])).unwrap();
    assert!(start[69 * 90..].iter().filter(|other| **other < start[mouth]).count() < 3, "the mouth is not low");
    assert_under("the drainage missing at the mouth", drainage[mouth] / (90.0 * 70.0 * 1600.0) - 1.0, 1e-4);
    let accounted =
        |index: usize| start[index] + if index == mouth { 0.0 } else { 300.0 } - wear[index] + deposit[index];
    assert_under(
        "the account's miss",
        greatest_difference(&carved, &(0..6300).map(accounted).collect::<Vec<_>>()),
        1e-3,
    );
    assert!(wear.iter().chain(&deposit).all(|metres| *metres >= 0.0) && mean(&wear) > 50.0 && mean(&deposit) > 0.5);

    folder.succeed("run out/world.landform --out again");
    assert_eq!(folder.read("again/wear.tif"), folder.read("out/wear.tif"));
    assert!(Folder::new().world(HILLS).layer(Layer::Wear).unwrap_err().to_string().contains("not carved"));
}

const UPLAND: &str = "terrain = { cells = [200, 200], cell_size = 60 }";

#[test]
fn a_gorge_is_as_deep_as_its_river_is_large_and_leaves_the_ridges_alone() {
    let carve = |incision: u32| {
        let keys = format!("variation = 0, scree = 0, deposits = 0, incision = {incision}");
        Folder::new().world(&format!("{UPLAND}\ncarve = {{ {keys} }}"))
    };
    let uncut = carve(0);
    let cut = carve(20);
    let [before, after, drainage] = [(&uncut, Layer::Height), (&cut, Layer::Height), (&cut, Layer::Drainage)]
        .map(|(world, which)| layer(world, which));
    let median_cut = |areas: std::ops::Range<f64>| {
        let cells = (0..before.len()).filter(|index| areas.contains(&drainage[*index]));
        let mut cuts: Vec<f64> = cells.map(|index| before[index] - after[index]).collect();
        cuts.sort_by(f64::total_cmp);
        cuts[cuts.len() / 2]
    };
    assert_under("the miss of the depth at 2.5 km²", median_cut(2.2e6..2.8e6) - 10.0, 1.0);
    assert_under("the cut on ridges", median_cut(0.0..4e3), 1.0);
}

/// In three real uplands, the steepest tenth of the districts is 2.8 to 4.9 times as steep as the gentlest.
#[test]
fn variation_gives_rugged_districts_and_gentle_ones() {
    let contrast = |variation: f64| {
        let ground = values(&heights(&format!("{UPLAND}\ncarve.variation = {variation}")));
        let fall = |at: usize| (ground[at + 1] - ground[at]).hypot(ground[at + 200] - ground[at]);
        let district = |index: usize| {
            let corner = 200 * (10 + 12 * (index / 15)) + 10 + 12 * (index % 15);
            (0..144).map(|cell| fall(corner + 200 * (cell / 12) + cell % 12)).sum::<f64>()
        };
        let mut districts: Vec<f64> = (0..225).map(district).collect();
        districts.sort_by(f64::total_cmp);
        districts[202] / districts[22]
    };
    let [even, varied] = [0.0, 0.5].map(contrast);
    assert!(even < 1.7 && (2.0..5.0).contains(&varied), "{even} {varied}");
}

#[test]
fn sediment_does_not_bury_a_continent() {
    let world = Folder::new()
        .world("terrain = { cells = [64, 64], cell_size = 2e4, height_range = [0, 3000] }\ncarve.years = 'steady'");
    assert_under("the mean deposit", mean(&layer(&world, Layer::Deposit)), 30.0);
}

#[test]
fn bad_carving_is_refused_by_name() {
    let folder = Folder::new();
    for (carve, expected) in [
        ("years = 'forever'", "a number, or \"steady\""),
        ("years = -1", "from 0 to"),
        ("edges.north = 'wrap'", "both must be"),
        ("outlets = [{ at = [-5, 0] }]", "off the map"),
        ("years = 'steady', rain = 0, talus_angle = 90, creep = 0", "rises over 90 km"),
    ] {
        folder.write("bad.toml", format!("terrain.cells = [20, 20]\ncarve = {{ {carve} }}"));
        folder.refuse("run bad.toml --out out", &["bad.toml", expected]);
    }
}
