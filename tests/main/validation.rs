//! Long checks of the water that docs/validation.md plots. `UPDATE_DOCS=1` redraws the plots.

use std::f64::consts::{PI, TAU};

use landform::Layer;

use crate::chart::{Chart, Mark, Series};
use crate::support::*;

/// Draws `docs/images/NAME.svg`, if asked to. Each series is its name, its mark, its colour's number and its points.
pub fn plot(name: &str, title: &str, labels: [&str; 2], series: Vec<(&str, Mark, usize, Vec<[f64; 2]>)>) {
    let series =
        series.into_iter().map(|(name, mark, color, points)| Series { name: name.into(), points, mark, color });
    let chart = Chart { title: title.into(), labels: labels.map(Into::into), series: series.collect() };
    if std::env::var_os("UPDATE_DOCS").is_some() {
        let svg = chart.svg().replacen("<svg", "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"520\"", 1);
        std::fs::write(format!("docs/images/{name}.svg"), svg).unwrap();
    }
}

/// The simulated and the exact depths of a plane surface that circles in a paraboloid (Thacker 1981), after whole
/// periods. The bowl is 1 m in radius and 0.1 m deep, on a map 4 m wide.
fn thacker(cells: u32, periods: f64) -> [Vec<f64>; 2] {
    let folder = Folder::new();
    let cell = 4.0 / f64::from(cells);
    let bowl = |x: f64, y: f64, offset: f64| {
        0.1 * (((x + 0.5) * cell - 2.0 - offset).powi(2) + ((y + 0.5) * cell - 2.0).powi(2) - 1.0)
    };
    folder.raster("bed.tif", [cells; 2], |x, y| bowl(x, y, 0.0));
    folder.raster("depth.tif", [cells; 2], |x, y| (-bowl(x, y, 0.5)).max(0.0));
    let frequency = (0.2 * GRAVITY).sqrt();
    let water = format!("water = {{ depth = 'depth.tif', manning = 0, velocity = [0, {}] }}", 0.5 * frequency);
    let world = folder.world(&format!("terrain = {{ file = 'bed.tif', cell_size = {cell} }}\n{water}"));
    [layer(&after(periods * TAU / frequency, world), Layer::Water), folder.values("depth.tif")]
}

#[test]
#[ignore = "a long check"]
fn thackers_bowl_keeps_its_plane_surface_for_three_periods() {
    let [found, exact] = thacker(200, 3.0);
    let levels = |depths: &[f64]| -> Vec<_> {
        let row = (0..200).map(|column| (0.02 * column as f64 - 1.99, depths[100 * 200 + column]));
        row.filter(|(x, _)| x.abs() < 1.7).map(|(x, depth)| [x, 0.1 * (x * x - 1.0) + depth]).collect()
    };
    let series = vec![
        ("exact", Mark::Line, 1, levels(&exact)),
        ("simulated", Mark::Line, 0, levels(&found)),
        ("bed", Mark::Line, 7, levels(&vec![0.0; 200 * 200])),
    ];
    plot("thacker", "Thacker's bowl after three periods", ["x (m)", "Level (m)"], series);
    assert_under("Thacker's bowl", relative_error(&found, &exact), 0.08);
}

/// The error of a seiche of small amplitude after a period and a quarter, when it should be level, over that amplitude.
fn seiche_error(cells: u32) -> f64 {
    let folder = Folder::new();
    let cell = 1000.0 / f64::from(cells);
    let shape = |x: f64| (PI * (x + 0.5) * cell / 250.0).cos();
    folder.raster("depth.tif", [cells, 2], |x, _| 10.0 + 0.01 * shape(x));
    let terrain = format!("terrain = {{ generator = 'flat', cells = [{cells}, 2], cell_size = {cell} }}");
    let world = folder.world(&format!("{terrain}\nwater = {{ depth = 'depth.tif', manning = 0 }}"));
    let depths = layer(&after(1.25 * 500.0 / (10.0 * GRAVITY).sqrt(), world), Layer::Water);
    depths.iter().map(|depth| (depth - 10.0).abs()).sum::<f64>() / (0.01 * depths.len() as f64)
}

/// The relative L1 error of a dam break onto a dry bed.
fn ritter_error(cells: u32) -> f64 {
    let cell = 1000.0 / f64::from(cells);
    let water = "manning = 0\npools = [{ from = [0, 0], to = [500, 500], level = 10 }]";
    let depths = layer(&after(20.0, water_on([cells, 2], cell, |_, _| 0.0, water)), Layer::Water);
    let exact = |column: u32| {
        let speed = ((f64::from(column) + 0.5) * cell - 500.0) / 20.0;
        ((2.0 * (10.0 * GRAVITY).sqrt() - speed).max(0.0).powi(2) / (9.0 * GRAVITY)).min(10.0)
    };
    relative_error(&depths[..cells as usize], &(0..cells).map(exact).collect::<Vec<_>>())
}

#[test]
#[ignore = "a long check"]
fn errors_fall_with_the_cell_size() {
    let bowl_error = |cells| {
        let [found, exact] = thacker(cells, 1.0);
        relative_error(&found, &exact)
    };
    let cases: [(&str, &dyn Fn(u32) -> f64); 3] =
        [("seiche", &seiche_error), ("dam break", &ritter_error), ("Thacker's bowl", &bowl_error)];
    let mut series = Vec::new();
    for (color, (name, error)) in cases.into_iter().enumerate() {
        let points = [40, 80, 160, 320].map(|cells| [f64::from(cells).log10(), error(cells).log10()]);
        let order = (points[0][1] - points[3][1]) / (points[3][0] - points[0][0]);
        println!("the order of convergence for the {name}: {order:.2}");
        // A first-order scheme is sure of only half an order where the solution is not smooth.
        assert!(order > 0.5, "{name}: {points:?}");
        series.extend([(name, Mark::Line, color, points.to_vec()), ("", Mark::Dots, color, points.to_vec())]);
    }
    plot("convergence", "Order of convergence", ["log₁₀ of the cells along a side", "log₁₀ of the L1 error"], series);
}

/// The outflow in m³/s at each minute of the V-catchment, as a kinematic wave down each plane and then the channel.
fn kinematic_v_catchment() -> Vec<f64> {
    let route = |depths: &mut [f64], length: f64, conveyance: f64, gain: f64| {
        let cell = length / depths.len() as f64;
        depths.iter_mut().fold(0.0, |inflow, depth| {
            let outflow = conveyance * depth.powf(5.0 / 3.0);
            *depth += gain + (inflow - outflow) / cell;
            outflow
        })
    };
    let (mut plane, mut channel) = ([0.0; 400], [0.0; 400]);
    let second = |time: u32| {
        let rain = if time < 5400 { 3e-6 } else { 0.0 };
        let lateral = route(&mut plane, 800.0, 0.05f64.sqrt() / 0.015, rain);
        20.0 * route(&mut channel, 1000.0, 0.02f64.sqrt() / 0.15, rain + 2.0 * lateral / 20.0)
    };
    (0..=10_800).map(second).collect::<Vec<_>>().into_iter().step_by(60).collect()
}

#[test]
#[ignore = "a long check"]
fn the_tilted_v_catchment_drains_as_a_kinematic_wave() {
    let water =
        "rain = [[5400, 10.8], [5400, 0]]\ngauge_interval = 60\nedges.south = { normal = 0.02, from = 800, to = 820 }
                 manning = { expression = 'mix(0.015, 0.15, abs(x - 810) < 10)' }";
    let bed = |x: f64, y: f64| (x - 40.0).abs() - 0.4 * y - f64::from(x == 40.0);
    let outflow = discharge(&after(10_800.0, water_on([81, 50], 20.0, bed, water)), "outflow").flows;
    let kinematic = kinematic_v_catchment();
    let by_minute = |flows: &[f64]| (0..).zip(flows).map(|(minute, flow)| [f64::from(minute), *flow]).collect();
    let series = vec![
        ("kinematic wave", Mark::Line, 1, by_minute(&kinematic)),
        ("simulated", Mark::Line, 0, by_minute(&outflow)),
    ];
    plot("v-catchment", "The tilted V-catchment", ["Time (min)", "Outflow (m³/s)"], series);
    assert_under("the peak, against the rain's 4.86 m³/s", outflow.iter().copied().greatest() / 4.86 - 1.0, 0.02);
    assert_under("the hydrograph", relative_error(&outflow, &kinematic), 0.1);
}
