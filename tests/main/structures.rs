//! Levees, culverts and buildings.

use std::f64::consts::PI;

use landform::{Layer, Scene, World};
use serde_json::json;

use crate::support::*;

/// The flow over a broad-crested weir, in m²/s.
fn weir_law(head: f64) -> f64 {
    1.705 * head.powf(1.5)
}

#[test]
fn a_levee_of_cells_and_one_of_a_line_pass_the_weir_flow() {
    let water = "pools = [{ from = [0, 0], to = [100, 10], level = 3.1 }]\nedges = { west.level = 3.1, east = 'open' }
                 sections = [{ line = [[100, 0], [100, 10]] }]";
    let of_cells = water_on([40, 2], 5.0, |x, _| 3.0 * f64::from(x == 20.0), water);
    let line = "levees = [{ line = [[100, 0], [100, 10]], crest = 3 }]";
    for world in [of_cells, water_on([40, 2], 5.0, |_, _| 0.0, &format!("{water}\n{line}"))] {
        let flow = last_flow(&after(900.0, world), "section") / 10.0;
        assert_under("the flow over a levee", flow / weir_law(0.1) - 1.0, 0.02);
    }
}

#[test]
fn an_oblique_levee_passes_the_weir_flow_of_its_true_length() {
    for run in [30.0, 100.0] {
        let line = [[50.0, 0.0], [50.0 + run, 100.0]];
        let flow = weir_law(0.3) * f64::hypot(run, 100.0);
        let water =
            format!("edges = {{ west.flow = {flow}, east = 'open' }}\nlevees = [{{ line = {line:?}, crest = 3 }}]");
        let world = after(1500.0, water_on([36, 20], 5.0, |_, _| 0.0, &water));
        let head = layer(&world, Layer::Water)[10 * 36 + 3] - 3.0;
        assert_under("the flow over an oblique levee", weir_law(0.3) / weir_law(head) - 1.0, 0.05);
    }
}

#[test]
fn a_levee_holds_until_its_breach_and_then_passes_that_width() {
    let water = "pools = [{ from = [0, 0], to = [50, 50], level = 3 }]\nedges = { west.sea = 3, east = 'open' }
        levees = [{ line = [[50, -5], [50, 55]], crest = 4, breach = { time = 100, width = 12, level = 2.7 } }]";
    let world = after(99.0, water_on([20, 10], 5.0, |_, _| 0.0, water));
    assert_eq!(sum(&layer(&world, Layer::WaterMax).chunks(20).map(|row| sum(&row[10..])).collect::<Vec<_>>()), 0.0);
    let world = after(900.0, world);
    let head = layer(&world, Layer::Water)[5 * 20 + 2] - 2.7;
    assert_under("the flow through the breach", last_flow(&world, "outflow") / (12.0 * weir_law(head)) - 1.0, 0.05);
}

/// Two basins with a dike between them, and a culvert 20 m long through it.
fn basins(levels: [f64; 2], keys: &str, edges: &str) -> World {
    let [west, east] = levels;
    let water = format!(
        "pools = [{{ from = [0, 0], to = [50, 20], level = {west} }}, {{ from = [50, 0], to = [100, 20], level = {east} }}]
         culverts = [{{ from = [42.5, 7.5], to = [62.5, 7.5], {keys} }}]\n{edges}"
    );
    water_on([20, 4], 5.0, |x, _| 9.0 * f64::from(x == 10.0), &water)
}

#[test]
fn a_drowned_culvert_follows_the_energy_equation_in_both_directions() {
    for (keys, area, radius) in [("diameter = 1.2", 0.36 * PI, 0.3), ("diameter = 1, width = 2", 2.0, 1.0 / 3.0)] {
        for [west, east] in [[3.0, 2.5], [2.0, 3.0]] {
            let edges = format!("edges = {{ west.level = {west}, east.level = {east} }}");
            let world = after(300.0, basins([west, east], keys, &edges));
            let losses = 1.5 + 2.0 * GRAVITY * 0.013f64.powi(2) * 20.0 / f64::powf(radius, 4.0 / 3.0);
            let expected = (west - east).signum() * area * (2.0 * GRAVITY * (west - east).abs() / losses).sqrt();
            assert_under(
                "a drowned culvert's flow",
                volume_of(&discharge(&world, "culvert")) / 300.0 / expected - 1.0,
                0.1,
            );
        }
    }
}

#[test]
fn a_culvert_with_a_free_outlet_follows_the_orifice_law() {
    let world = after(300.0, basins([3.0, 0.0], "diameter = 1", "edges = { west.level = 3, east = 'open' }"));
    let orifice = 0.62 * PI / 4.0 * (2.0 * GRAVITY * 2.5f64).sqrt();
    assert_under("a free culvert's flow", volume_of(&discharge(&world, "culvert")) / 300.0 / orifice - 1.0, 0.1);
}

#[test]
fn a_culvert_levels_two_basins_and_makes_no_water() {
    for levels in [[3.0, 0.0], [0.5, 2.0]] {
        let world = basins(levels, "diameter = 1.5", "");
        let before = sum(&layer(&world, Layer::Water));
        let world = after(1200.0, world);
        let (depths, water) = (layer(&world, Layer::Water), world.mass_balance().unwrap().water);
        assert_under("the water made", sum(&depths) / before - 1.0, 1e-6);
        assert_eq!([water.added, water.removed], [0.0; 2]);
        assert_under("the difference of the levels", depths[2] - depths[17], 0.03);
    }
    let held = after(100.0, basins([0.5, 2.0], "flap = true", ""));
    assert_eq!(volume_of(&discharge(&held, "culvert")), 0.0);
}

#[test]
fn a_culvert_shorter_than_a_cell_joins_it_to_the_next() {
    let water = "pools = [{ from = [0, 0], to = [60, 60], level = 2 }]
        levees = [{ line = [[60, 0], [60, 60]], crest = 5 }]\nculverts = [{ from = [48, 15], to = [58, 15] }]";
    let world = after(60.0, water_on([4, 2], 30.0, |_, _| 0.0, water));
    let beyond: f64 = layer(&world, Layer::Water).chunks(4).map(|row| 900.0 * sum(&row[2..])).sum();
    assert_under("the water beyond the levee", beyond / volume_of(&discharge(&world, "culvert")) - 1.0, 1e-3);
}

#[test]
fn a_building_stays_dry_and_sheds_its_rain() {
    let folder = Folder::new();
    folder.grid("flat.asc", [12, 12], [1000.0, 2000.0], 2.0, |_, _| 5.0);
    folder.write("houses.geojson", geojson(&[("Polygon", rectangle([1006.0, 2006.0], [1018.0, 2018.0]), json!({}))]));
    let world = folder.world("terrain.file = 'flat.asc'\nwater = { rain = 360, buildings = 'houses.geojson' }");
    let depths = layer(&after(300.0, world), Layer::Water);
    assert_eq!(depths.iter().filter(|depth| **depth == 0.0).count(), 36);
    assert_under("the rain of the ground and the roof", sum(&depths) / (144.0 * 0.03) - 1.0, 1e-4);
}

#[test]
fn structures_from_geojson_act_as_those_in_the_scene() {
    let folder = Folder::new();
    let line = |points, properties| geojson(&[("LineString", points, properties)]);
    folder
        .grid("bed.asc", [20, 6], [0.0, 0.0], 5.0, |x, _| -0.01 * x)
        .write("levees.geojson", line(json!([[50, -1], [55, 31]]), json!({ "Crest": "0.4" })))
        .write("culverts.geojson", line(json!([[40, 12], [65, 12]]), json!({ "name": "pipe", "diameter": 0.4 })))
        .write("sections.geojson", line(json!([[80, 0], [80, 30]]), json!({ "name": "below" })));
    let listed = "levees = [{ line = [[50, -1], [55, 31]], crest = 0.4 }]
        culverts = [{ name = 'pipe', from = [40, 12], to = [65, 12], diameter = 0.4 }]
        sections = [{ name = 'below', line = [[80, 0], [80, 30]] }]";
    let read = "levees = 'levees.geojson'\nculverts = 'culverts.geojson'\nsections = 'sections.geojson'";
    let [listed, read] = [listed, read].map(|keys| {
        let scene = format!("terrain.file = 'bed.asc'\n[water]\nedges.west.flow = 5\n{keys}");
        // A saved world holds its files, and its scene must read back.
        folder.world(&scene).save(folder.path("saved.landform")).unwrap();
        let saved = Scene::open(folder.path("saved.landform")).unwrap();
        after(300.0, World::new(gpu(), &saved).unwrap()).discharges().unwrap()
    });
    assert!(listed == read && volume_of(&read[1]) > volume_of(&read[2]) && volume_of(&read[2]) > 10.0);
}

#[test]
fn a_breach_far_from_its_levee_is_refused() {
    let levee = "{ line = [[20, 0], [20, 40]], crest = 900, breach = { time = 0, at = [5e5, 0] } }";
    let folder = Folder::new();
    folder.write("scene.toml", format!("terrain.cells = [4, 4]\nwater.levees = [{levee}]"));
    folder.refuse("run scene.toml --out out", &["water.levees.0", "away from it"]);
}

#[test]
fn coarser_cells_warn_of_a_lowered_dike_or_keep_it() {
    let folder = Folder::new();
    folder.grid("dem.asc", [64, 16], [0.0, 0.0], 2.0, |x, _| match x as u32 {
        ..16 => -2.0,
        29 | 30 => 3.0,
        _ => 0.0,
    });
    for is_kept in [false, true] {
        let terrain = format!("terrain = {{ file = 'dem.asc', cells = [16, 4], keep_crests = {is_kept} }}");
        let world = after(300.0, folder.world(&format!("{terrain}\nwater.edges.west.level = [[0, -1], [120, 2]]")));
        assert_eq!(warns(&world, "lower a crest"), !is_kept);
        assert_eq!(layer(&world, Layer::WaterMax)[12] == 0.0, is_kept);
    }
}
