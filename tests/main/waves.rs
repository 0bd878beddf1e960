//! Water against closed forms and symmetries.

use landform::Layer;

use crate::support::*;
use crate::testing::Extremes;

const CELLS: u32 = 500;

/// The depth at `x / t` after a dam breaks between two depths (Stoker; Ritter when `shallow` is 0).
fn dam_break_depth(deep: f64, shallow: f64, x_over_t: f64) -> f64 {
    let celerity = |depth: f64| (GRAVITY * depth).sqrt();
    let plateau_speed = |depth: f64| 2.0 * (celerity(deep) - celerity(depth));
    let mut low = shallow;
    let mut high = deep;
    for _ in 0..100 {
        let depth = f64::midpoint(low, high);
        let behind_bore = (depth - shallow) * (GRAVITY * (depth + shallow) / (2.0 * depth * shallow)).sqrt();
        if plateau_speed(depth) > behind_bore { low = depth } else { high = depth }
    }
    let fan = ((2.0 * celerity(deep) - x_over_t).max(0.0) / 3.0).powi(2) / GRAVITY;
    if shallow > 0.0 && x_over_t > low * plateau_speed(low) / (low - shallow) { shallow } else { fan.clamp(low, deep) }
}

#[test]
fn dam_breaks_follow_ritter_and_stoker_in_every_direction_and_at_every_scale() {
    for (deep, length) in [(0.005, 10.0), (10.0, 1000.0), (100.0, 50_000.0)] {
        for (name, shallow) in [("Ritter", 0.0), ("Stoker", 0.2 * deep)] {
            for (axis, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
                let cell = length / f64::from(CELLS);
                let time = 0.2 * length / (GRAVITY * deep).sqrt();
                let size = if axis == 0 { [CELLS, 3] } else { [3, CELLS] };
                let past_dam = |x: f64, y: f64| sign * (([x, y][axis] + 0.5) * cell - length / 2.0);
                let folder = Folder::new();
                folder.raster("depth.tif", size, |x, y| if past_dam(x, y) < 0.0 { deep } else { shallow });
                folder.raster("exact.tif", size, |x, y| dam_break_depth(deep, shallow, past_dam(x, y) / time));
                let mut world = folder.world(&format!("terrain = {{ generator = 'flat', cells = {size:?}, cell_size = {cell} }}\nwater = {{ depth = 'depth.tif', manning = 0 }}"));
                world.advance(time).unwrap();
                let error = relative_error(&layer(&world, Layer::Water), &folder.values("exact.tif"));
                assert_under(&format!("{name}, {deep} m, axis {axis}"), error, 0.007);
            }
        }
    }
}

#[test]
fn a_round_dam_break_stays_round() {
    for outside in [0.0, 0.5] {
        let folder = Folder::new();
        folder.raster("depth.tif", [201, 201], |x, y| {
            outside + (2.5 - outside) * (25.5 - (x - 100.0).hypot(y - 100.0)).clamp(0.0, 1.0)
        });
        let mut world = folder.world("terrain = { generator = 'flat', cells = [201, 201], cell_size = 1 }\nwater = { depth = 'depth.tif', manning = 0 }");
        world.advance(7.0).unwrap();
        let depths = layer(&world, Layer::Water);
        let along = |degrees: f64| -> Vec<f64> {
            let sample = |radius: f64| {
                let x = 100.0 + radius * degrees.to_radians().cos();
                let y = 100.0 + radius * degrees.to_radians().sin();
                let row = |y: usize| {
                    depths[y * 201 + x as usize] * (1.0 - x.fract()) + depths[y * 201 + x as usize + 1] * x.fract()
                };
                row(y as usize) * (1.0 - y.fract()) + row(y as usize + 1) * y.fract()
            };
            (0..990).map(|tenths| sample(f64::from(tenths) / 10.0)).collect()
        };
        let front = |profile: &[f64]| profile.iter().rposition(|depth| *depth > outside + 0.05).unwrap() as f64;
        let east = along(0.0);
        let others = [22.5, 45.0, 90.0, 135.0, 200.0, 270.0].map(along);
        let worst = |error: &dyn Fn(&Vec<f64>) -> f64| others.iter().map(error).greatest();
        assert_under("round front's radius", worst(&|other| (front(other) / front(&east) - 1.0).abs()), 0.04);
        assert_under("round depth profile", worst(&|other| relative_error(other, &east)), 0.04);
    }
}

#[test]
fn a_lake_at_3000_m_stays_still_among_islands() {
    let mut world = Folder::new().world(
        "terrain = { cells = [97, 64], cell_size = 5, height_range = [2960, 3025], hurst = 0.5 }\nwater.level = 3000.3",
    );
    let before = layer(&world, Layer::Water);
    assert!(before.contains(&0.0) && sum(&before) > 10_000.0);
    world.advance(300.0).unwrap();
    let moved = greatest_difference(&before, &layer(&world, Layer::Water))
        .max(greatest_difference(&before, &layer(&world, Layer::WaterMax)));
    assert_under("a lake's movement in metres", moved, 0.002);
}

#[test]
fn a_map_that_wraps_has_no_seam() {
    let run = |shift: f64| {
        let folder = Folder::new();
        folder.raster("depth.tif", [40, 30], |x, y| {
            if (x + shift) % 40.0 < 9.0 && (y + shift) % 30.0 < 7.0 { 3.0 } else { 0.1 }
        });
        let mut world = folder.world(
            "terrain = { generator = 'flat', cells = [40, 30] }\nwater = { depth = 'depth.tif', edges = 'wrap' }",
        );
        world.step(150).unwrap();
        layer(&world, Layer::Water)
    };
    let plain = run(0.0);
    let shifted = run(13.0);
    let shifted_back: Vec<_> =
        (0..1200).map(|index| shifted[(index / 40 + 17) % 30 * 40 + (index % 40 + 27) % 40]).collect();
    assert_under("a seam in metres", greatest_difference(&plain, &shifted_back), 1e-5);
}

#[test]
fn a_wave_from_a_level_edge_keeps_its_height_and_travels_at_the_root_of_gh() {
    let folder = Folder::new();
    folder.write("wave.csv", "time,level\n0,10\n20,10.1\n40,10\n");
    let water = "level = 10\nmanning = 0\nedges.east.level = 'wave.csv'\ngauges = [{ name = 'far', at = [1002.5, 5] }]\ngauge_interval = 0.25";
    folder.run(
        &format!("terrain = {{ generator = 'flat', cells = [400, 2], cell_size = 5 }}\n[water]\n{water}"),
        "--time 160",
    );
    let rows = folder.gauges();
    assert_eq!((rows.len(), rows[0].clone(), rows[640][0]), (641, vec![0.0, 10.0], 160.0));
    let crest = rows.iter().max_by(|a, b| a[1].total_cmp(&b[1])).unwrap();
    assert_under("the crest's lateness", (crest[0] - 20.0) / (1000.0 / (GRAVITY * 10.0).sqrt()) - 1.0, 0.02);
    assert_under("the crest's loss", 1.0 - (crest[1] - 10.0) / 0.1, 0.05);
    assert_under("the greatest depth's miss", folder.values("out/water_max.tif")[200] - crest[1], 0.002);
}
