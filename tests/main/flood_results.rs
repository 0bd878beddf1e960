//! Hydrographs, peak maps, rasters at intervals and the report.

use landform::{Layer, Scene, World};

use crate::support::*;

/// A scene with a storm, losses, every kind of structure and every result.
const STUDY: &str = "
    terrain = { generator = 'slope', cells = [24, 30], cell_size = 5, height_range = [0, 3] }
    infiltration.conductivity = 5
    [water]
    rain = [[0, 0], [60, 400], [200, 0]]
    buildings = { expression = '5 * (abs(x - 30) < 6) * (abs(y - 100) < 6)' }
    edges = { north = { flow = [[0, 0], [50, 9], [200, 1]], from = 50, to = 80 }, south = 'normal' }
    levees = [{ line = [[0, 70], [120, 50]], crest = 1.6, breach = { time = 150, duration = 30 } }]
    culverts = [{ from = [60, 72], to = [60, 45] }]
    sections = [{ name = '<b>\"weir\", & co', line = [[0, 30], [120, 30]], observed = [[0, 0], [200, 4]] }]
    gauges = [{ name = '</svg><script>', at = [60, 80], observed = [[0, 1.6], [100, 1.8]] }]
    maps = true";

#[test]
fn a_sections_hydrograph_integrates_to_the_water_that_crossed_it() {
    // The line runs through the centre of no cell, and the cells to its right are those with x − y/2 > 60 m.
    let water = "pools = [{ from = [0, 0], to = [40, 100], level = 4 }]\nedges.east = 'open'
                 sections = [{ line = [[60, 0], [110, 100]] }]";
    for interval in [0.3, 45.0] {
        let bed = |x: f64, y: f64| 0.4 * (0.9 * x).sin() * (0.7 * y).cos() - 0.03 * x;
        let world = after(100.0, water_on([30, 20], 5.0, bed, &format!("{water}\ngauge_interval = {interval}")));
        let is_beyond = |index: &usize| {
            let [x, y] = world.map_point([(index % 30) as f64 + 0.5, (index / 30) as f64 + 0.5]);
            x - 0.5 * y > 60.0
        };
        let depths = layer(&world, Layer::Water);
        let stored: f64 = (0..600).filter(is_beyond).map(|index| 25.0 * depths[index]).sum();
        let left = world.mass_balance().unwrap().water.removed;
        assert_under("the outflow's volume", volume_of(&discharge(&world, "outflow")) / left - 1.0, 1e-3);
        assert_under("the section's volume", volume_of(&discharge(&world, "section")) / (stored + left) - 1.0, 1e-3);
    }
}

#[test]
fn peak_maps_miss_no_pulse() {
    let water = "maps = true\nmanning = 0.01\narrival_depth = 0.1\npools = [{ from = [0, 0], to = [3, 3], level = 2 }]";
    let start = || water_on([40, 6], 1.0, |x, _| -0.02 * x, &format!("{water}\nedges.east = 'open'"));
    let mut watched = start();
    let mut peaks = vec![[0.0; 3]; 240];
    let mut arrivals = vec![None; 240];
    for _ in 0..=150 {
        let cells = layer(&watched, Layer::Water).into_iter().zip(named_layer(&watched, "speed"));
        for ((depth, speed), (peak, arrival)) in cells.zip(peaks.iter_mut().zip(&mut arrivals)) {
            *peak = [depth.max(peak[0]), speed.max(peak[1]), (depth * speed).max(peak[2])];
            *arrival = arrival.or((depth > 0.1).then_some(watched.time()));
        }
        if watched.steps() < 150 {
            watched.step(1).unwrap();
        }
    }
    let mut unwatched = start();
    unwatched.step(150).unwrap();
    for (index, name) in ["water_max", "speed_max", "hazard_max"].into_iter().enumerate() {
        let seen: Vec<_> = peaks.iter().map(|peak| peak[index]).collect();
        assert_under(name, greatest_difference(&named_layer(&unwatched, name), &seen), 1e-5);
    }
    let seen: Vec<_> = arrivals.iter().map(|time| time.unwrap_or(f64::NAN)).collect();
    assert!(seen.iter().any(|time| time.is_nan()));
    // Arrival is interpolated within a step, and none is longer than this.
    assert_under("arrival", greatest_difference(&named_layer(&unwatched, "arrival"), &seen), 0.2);
}

#[test]
fn a_study_resumes_exactly_and_comes_out_the_same_asleep() {
    let folder = Folder::new();
    let results = |world: &World| {
        let layers = ["water", "hazard_max", "arrival", "infiltration"].map(|name| named_layer(world, name));
        format!("{layers:?} {:?} {:?}", world.discharges().unwrap(), world.gauges().unwrap())
    };
    let mut whole = folder.world(STUDY);
    whole.step(101).unwrap();
    whole.save(folder.path("half.landform")).unwrap();
    whole.step(300).unwrap();
    assert!(whole.time() > 180.0 && last_flow(&whole, "culvert") > 0.0);
    assert_balanced(&whole, 1e-5);

    let mut resumed = World::new(gpu(), &Scene::open(folder.path("half.landform")).unwrap()).unwrap();
    resumed.step(300).unwrap();
    assert!(results(&resumed) == results(&whole));
    let mut awake = folder.world(&format!("{STUDY}\nsleep = false"));
    awake.step(401).unwrap();
    assert!(results(&awake) == results(&whole));
}

#[test]
fn the_outflow_never_replaces_an_inflow_of_the_same_name() {
    let folder = Folder::new();
    let inflow = "time,flow\n0,1\n";
    folder.write("discharge.csv", inflow);
    folder.write("scene.toml", "terrain.cells = [4, 4]\nwater.edges.west.flow = 'discharge.csv'");
    assert!(folder.warnings("run scene.toml --out . --steps 1").contains("outflow is not written"));
    assert_eq!(folder.read("discharge.csv"), inflow.as_bytes());
}

#[test]
fn one_command_writes_a_whole_study_and_names_stay_text() {
    let folder = Folder::new();
    folder.run(STUDY, "--time 250 --every 100");
    let names = folder.names("out");
    let maps = ["speed", "speed_max", "hazard_max", "arrival", "velocity_x", "velocity_y", "water_0001", "water_0002"];
    assert!(maps.iter().all(|map| names.contains(&format!("{map}.tif"))), "{names:?}");
    assert!(!names.contains(&"water_0003.tif".into()));
    let discharges = String::from_utf8(folder.read("out/discharge.csv")).unwrap();
    assert_eq!(discharges.lines().next(), Some("time,outflow,\"<b>\"\"weir\"\", & co\""));

    let page = String::from_utf8(folder.read("out/report.html")).unwrap();
    for shown in ["Hazard", "Mass balance", "Nash–Sutcliffe", "&lt;b&gt;&quot;weir&quot;, &amp; co", "&lt;script&gt;"]
    {
        assert!(page.contains(shown), "{shown}");
    }
    assert!(!page.contains("<script") && !page.contains("://") && !page.contains("NaN<"));

    folder.succeed("run scene.toml --out first --time 100");
    assert_eq!(folder.read("first/water.tif"), folder.read("out/water_0001.tif"));
}
