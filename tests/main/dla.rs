//! Clusters, and what is made of them. `src/dla/tests.rs` has their laws.

use landform::{Layer, Raster};

use crate::support::*;

const LAND: &str = "terrain = { generator = 'flat', cells = [8, 8], width = 128 }";

#[test]
fn a_run_writes_each_order_once_and_the_same_bytes_again() {
    let folder = Folder::new();
    folder.run(&format!("{LAND}\ndla = {{ cells = [128, 128], particles = 700, mesh = true }}"), "");
    let raster = Raster::open(folder.path("out/dla.tif")).unwrap();
    let mut orders: Vec<_> = values(&raster).into_iter().filter(|order| *order > 0.0).collect();
    orders.sort_by(f64::total_cmp);
    assert!(orders.into_iter().eq((1..=700).map(f64::from)));
    assert_eq!((raster.values()[64 * 128 + 64], raster.cell_size()), (1.0, Some([1.0; 2])));
    assert_eq!(number_rows(&folder.path("out/dla.csv"))[0], [1.0, 64.0, 64.0, 0.0]);
    assert_eq!(folder.pictures("out/dla.png")[0].1.chunks(3).filter(|pixel| pixel[2] > 0).count(), 700);
    let (positions, triangles) = solid(&folder.read("out/dla.glb"));
    assert!(triangles > 4 * 700 && positions.iter().all(|[x, y, _]| x.abs() < 64.0 && (-0.3..1.3).contains(y)));

    for source in ["scene.toml", "out/world.landform"] {
        folder.succeed(&format!("run {source} --out again"));
        assert!(folder.read("again/dla.tif") == folder.read("out/dla.tif"), "{source}");
    }
    folder.succeed("run out/world.landform --out more --set dla.particles=900");
    assert_eq!(folder.values("more/dla.tif").iter().filter(|order| **order > 0.0).count(), 900);
}

#[test]
fn painted_seeds_lie_where_they_are_painted_and_what_cannot_grow_is_explained() {
    let folder = Folder::new();
    folder.raster("seeds.tif", [64, 64], |x, y| f64::from(x < 1.0 && y < 3.0));
    let world = folder
        .world(&format!("{LAND}\ndla = {{ cells = [64, 64], mask = 'seeds.tif', points = [{{ at = [101, 9] }}] }}"));
    let seeds: Vec<_> = (0..)
        .zip(layer(&world, Layer::Dla))
        .filter(|(_, order)| *order == 1.0)
        .map(|(index, _)| [index % 64, index / 64])
        .collect();
    assert_eq!(seeds, [[0, 0], [0, 1], [0, 2], [50, 59]]);
    assert!(
        folder.world(&format!("{LAND}\ndla = {{ cells = [32, 32], particles = 400 }}")).warnings()[0]
            .contains("dla.cells")
    );
    for (table, expected) in [
        ("seeds = 'painted'", "nothing is painted"),
        ("cells = [16, 16], particles = 200", "at most 128"),
        ("cells = [8192, 8192], layers = 2", "over the limit"),
        ("points = [{ at = [-5, 0] }]", "off the map"),
    ] {
        folder
            .write("bad.toml", format!("{LAND}\ndla = {{ {table} }}"))
            .refuse("run bad.toml --out out", &["bad.toml", expected]);
    }
}

#[test]
fn corals_keep_to_their_depths_and_die_when_the_sea_leaves_them() {
    let folder = Folder::new();
    let shelf =
        "terrain = { generator = 'slope', cells = [32, 32], width = 100, height_range = [-20, 5] }\nwater.level = 0";
    let coral = "{ name = 'own', coral.particles = 60, radius = 1, height = 1, depths = [2, 10], grows_with = 'any' }";
    folder.run(&format!("{shelf}\necosystem = {{ time_lapse = 3600, species = [{coral}] }}"), "--time 20");
    let heights = |name: &str| -> Vec<f64> {
        let text = String::from_utf8(folder.read(name)).unwrap();
        text.lines().skip(1).map(|line| line.split(',').nth(3).unwrap().parse().unwrap()).collect()
    };
    let living = heights("out/plants.csv");
    assert!(living.len() > 200 && living.iter().all(|height| (-10.5..-1.5).contains(height)), "{living:?}");
    folder.succeed("run out/world.landform --out dry --time 900 --set water.evaporation=1e6");
    assert!(heights("dry/plants.csv").is_empty());
}

#[test]
fn a_chosen_strike_lights_a_fire_at_its_place_and_time() {
    let fire =
        "moisture.saturation = 0.1\nfire = {}\nweather = { lightning = 0, strikes = [{ at = [24, 104], time = 30 }] }";
    let mut world = Folder::new().world(&format!("{LAND}\n{fire}"));
    world.advance(29.0).unwrap();
    assert_eq!(sum(&layer(&world, Layer::Burn)), 0.0);
    world.advance(2.0).unwrap();
    let burn = layer(&world, Layer::Burn);
    assert!(burn[8 + 1] > 0.9 && sum(&burn) < 1.1);
}
