//! Inflows, normal depth, rating curves, seas and clipped catchments, against their closed forms.

use landform::{Layer, World};

use crate::support::*;

/// The inflow's edge, the outflow's edge, the axis between them, and the sign of the flow along it.
const DIRECTIONS: [(&str, &str, usize, f64); 4] =
    [("west", "east", 0, 1.0), ("north", "south", 1, 1.0), ("east", "west", 0, -1.0), ("south", "north", 1, -1.0)];

#[test]
fn a_reach_with_a_normal_edge_has_its_normal_depth_from_end_to_end() {
    let cases = [(5e-4, 0.035, 2.0), (1e-4, 0.03, 1.0), (0.004, 0.05, 0.3), (0.02, 0.03, 2.0), (0.01, 0.03, 1.0)];
    for ((slope, manning, flow), (from, to, axis, sign)) in cases.into_iter().zip(DIRECTIONS.into_iter().cycle()) {
        let normal = (flow * manning / f64::sqrt(slope)).powf(0.6);
        let size = if axis == 0 { [64, 2] } else { [2, 64] };
        // The gentlest reach would take a day to fill from dry.
        let start = if slope < 2e-4 { 0.9 * normal } else { 0.0 };
        let edges = format!("edges = {{ {from}.flow = {}, {to} = 'normal' }}", 40.0 * flow);
        let water = format!("manning = {manning}\ndepth = {start}\n{edges}");
        let world = water_on(size, 20.0, |x, y| 30.0 - sign * slope * 20.0 * [x, y][axis], &water);
        let depths = layer(&after(if slope < 1e-3 { 12_000.0 } else { 4000.0 }, world), Layer::Water);
        let error = depths.iter().map(|depth| (depth / normal - 1.0).abs()).greatest();
        assert_under(&format!("the miss of normal depth on a slope of {slope}"), error, 0.02);
    }
}

#[test]
fn a_rating_curve_holds_the_level_that_passes_the_inflow() {
    let edges = "edges = { west.flow = 12, east.rating = [[5.5, 2], [6, 8], [7, 24]] }";
    let world = after(3000.0, water_on([20, 2], 10.0, |_, _| 5.0, edges));
    assert_under("the level at the edge", 5.0 + layer(&world, Layer::Water)[19] - 6.25, 0.01);
    assert_under("the outflow", last_flow(&world, "outflow") / 12.0 - 1.0, 0.01);
}

#[test]
fn a_sea_sends_a_wave_in_at_its_full_height_and_lets_the_echo_out() {
    let pulse: Vec<_> =
        (0..=120).map(f64::from).map(|time| [time, 0.1 * (-((time - 50.0) / 12.0).powi(2)).exp()]).collect();
    let water =
        format!("level = 0\nmanning = 0\nedges.west.sea = {pulse:?}\ngauges = [{{ name = 'a', at = [1005, 15] }}]");
    let gauge = after(1000.0, water_on([200, 3], 10.0, |_, _| -10.0, &water)).gauges().unwrap().remove(0);
    let highest = |from: usize| gauge.levels[from..].iter().map(|level| level.abs()).greatest();
    assert_under("the wave's height, against 0.1 m", highest(0) / 0.1 - 1.0, 0.05);
    assert_under("what is left after 500 s", highest(500) / 0.1, 0.05);
}

#[test]
fn a_sea_reflects_little_of_a_wave_that_meets_it_squarely() {
    for ((_, side, axis, _), (depth, height, width)) in
        DIRECTIONS.into_iter().zip([(10.0, 0.1, 8.0), (2.0, 0.2, 10.0), (500.0, 1.0, 4.0), (0.5, 0.005, 6.0)])
    {
        let folder = Folder::new();
        let size = if axis == 0 { [120, 2] } else { [2, 120] };
        // The hump parts into two waves of this height. One of them first turns back at the wall.
        folder.raster("hump.tif", size, |x, y| depth + 2.0 * height * (-(([x, y][axis] - 60.0) / width).powi(2)).exp());
        let mut world = folder.world(&format!(
            "terrain = {{ generator = 'flat', cells = {size:?}, cell_size = 10, height_range = [0, 0] }}
             water = {{ depth = 'hump.tif', manning = 0, edges.{side}.sea = {depth} }}"
        ));
        world.advance(2200.0 / (GRAVITY * depth).sqrt()).unwrap();
        let left = layer(&world, Layer::Water).iter().map(|now| (now - depth).abs()).greatest();
        assert_under(&format!("the reflection from a sea {depth} m deep"), left / height, 0.05);
    }
}

#[test]
fn a_tide_fills_a_bay_to_its_own_level() {
    let water = "level = 0\nedges.west.sea = [[0, 0], [1500, 1], [3000, 1]]";
    let mut world = water_on([30, 2], 20.0, |x, _| 0.1 * x - 5.0, water);
    for (seconds, level) in [(750.0, 0.5), (1500.0, 1.0)] {
        world.advance(seconds).unwrap();
        assert_under("the level at the bay's head", layer(&world, Layer::Water)[29] - 2.1 - level, 0.03);
    }
}

#[test]
fn an_inflow_enters_with_its_momentum_and_raises_no_hump() {
    let water = "manning = 0\nlevel = 2\nedges = { west.flow = [[0, 0], [20, 2.21]], east.level = 2 }";
    let bump = |x: f64, _| (0.2 - 0.05 * (0.25 * (x + 0.5) - 10.0).powi(2)).max(0.0);
    let world = after(250.0, water_on([100, 2], 0.25, bump, water));
    assert_under("the first cell's depth, against 2 m", layer(&world, Layer::Water)[0] / 2.0 - 1.0, 0.01);
}

#[test]
fn an_inflow_leaves_low_ground_behind_a_levee_dry() {
    let section = |row: f64| match row as u32 {
        ..22 => 19.0,
        22..24 => 23.0,
        28..32 => 18.0,
        _ => 20.0,
    };
    let water = "manning = 0.035\nedges = { west.flow = [[1200, 10], [2400, 90]], east = 'open' }";
    let world = after(1800.0, water_on([60, 60], 5.0, |x, y| section(y) - 0.005 * x, water));
    assert_eq!(sum(&layer(&world, Layer::WaterMax)[..22 * 60]), 0.0);
    assert_under("the inflow", world.mass_balance().unwrap().water.added / 30_000.0 - 1.0, 1e-3);
}

#[test]
fn an_inflow_keeps_to_its_part_of_the_edge() {
    let water = "edges.north = { flow = 3, from = 25, to = 40 }\nsections = [{ line = [[20, 100], [40, 100]] }]";
    let world = after(2.0, water_on([10, 10], 10.0, |_, _| 0.0, water));
    let first_row = &layer(&world, Layer::Water)[..10];
    assert!(first_row[3] > 1.5 * first_row[2] && sum(&first_row[2..4]) > 0.9 * sum(first_row), "{first_row:?}");
    assert_under("the inflow", last_flow(&world, "section") / 3.0 - 1.0, 1e-3);
}

/// A round catchment of 10 m cells that drains to the south, with no data around it.
fn clipped_catchment(keys: &str) -> World {
    let folder = Folder::new();
    folder.grid("dem.asc", [40, 40], [0.0, 0.0], 10.0, |x, y| match (x - 20.0).hypot(y - 19.0) < 16.0 {
        true => 112.0 - 0.3 * y + 0.5 * (x - 20.0).abs(),
        false => -9999.0,
    });
    folder.world(&format!("terrain = {{ file = 'dem.asc', {keys} }}\nwater = {{ rain = 100, edges = 'open' }}"))
}

#[test]
fn a_clipped_catchment_takes_only_its_own_rain_and_drains() {
    let world = after(1800.0, clipped_catchment("nodata = 'open'"));
    let depths: Vec<_> = layer(&world, Layer::Water).into_iter().filter(|depth| !depth.is_nan()).collect();
    let rain = 100.0 * depths.len() as f64 * 0.1 / 3600.0;
    assert!(depths.len() < 820 && depths.iter().copied().greatest() < 0.5 && world.warnings().is_empty());
    assert_under("the rain", world.mass_balance().unwrap().water.added / (1800.0 * rain) - 1.0, 1e-4);
    assert_under("the outflow, against the rain", last_flow(&world, "outflow") / rain - 1.0, 0.01);
    assert_balanced(&world, 1e-5);
}

#[test]
fn the_other_treatments_of_nodata_warn_of_a_clipped_catchment() {
    for keys in ["nodata = 'fill'", "nodata = 'wall'"] {
        assert!(warns(&clipped_catchment(keys), "clipped catchment"), "{keys}");
    }
}

#[test]
fn water_keeps_its_starting_velocity_where_nothing_slows_it() {
    let water = "depth = 1\nmanning = 0\nvelocity = [0.5, -0.25]\nedges = 'wrap'";
    let world = after(20.0, water_on([8, 8], 5.0, |_, _| 0.0, water));
    for (name, speed) in [("velocity_x", 0.5), ("velocity_y", -0.25)] {
        assert_under(name, greatest_difference(&named_layer(&world, name), &[speed; 64]), 1e-4);
    }
}
