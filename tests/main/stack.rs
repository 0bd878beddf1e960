//! The kinds of the terrain stack, against the shapes and the laws that they promise.

use std::f64::consts::TAU;

use landform::{Layer, Raster, World};

use crate::geomorphometry::terrain_statistics;
use crate::support::*;
use crate::testing::Extremes;

const FLAT: &str = "terrain = { generator = 'flat', cells = [100, 100], height_range = [50, 50] }";
const HILLS: &str = "terrain = { cells = [100, 100], height_range = [0, 120], hurst = 1.1 }";

fn built(terrain: &str, entries: &str) -> World {
    Folder::new().world(&format!("{terrain}\nstack = [{entries}]"))
}

fn heights(terrain: &str, entries: &str) -> Raster {
    built(terrain, entries).layer(Layer::Height).unwrap()
}

/// A raster's value at a map point, by bilinear interpolation.
pub fn at(raster: &Raster, [x, y]: [f64; 2]) -> f64 {
    let [width, height] = raster.cell_size().unwrap();
    let last = [raster.width(), raster.height()].map(|side| f64::from(side - 1));
    let [column, row] = [(x / width - 0.5).clamp(0.0, last[0]), (last[1] + 0.5 - y / height).clamp(0.0, last[1])];
    let value =
        |column: f64, row: f64| f64::from(raster.values()[row as usize * raster.width() as usize + column as usize]);
    let in_row = |row: f64| value(column, row) + column.fract() * (value(column.ceil(), row) - value(column, row));
    in_row(row) + row.fract() * (in_row(row.ceil()) - in_row(row))
}

/// `count` even steps from one point to another, with both ends.
pub fn line(from: [f64; 2], to: [f64; 2], count: u32) -> impl Iterator<Item = [f64; 2]> + Clone {
    (0..=count)
        .map(move |step| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(step) / f64::from(count)))
}

fn ring(raster: &Raster, centre: [f64; 2], radius: f64) -> Vec<f64> {
    let point = |angle: f64| [centre[0] + radius * angle.cos(), centre[1] + radius * angle.sin()];
    (0..120).map(|step| at(raster, point(TAU * f64::from(step) / 120.0))).collect()
}

/// The steepest slope between two cells that share a side.
fn steepest_degrees(raster: &Raster) -> f64 {
    let (all, columns) = (values(raster), raster.width() as usize);
    let inner = (0..all.len() - columns).filter(|index| index % columns + 1 < columns);
    let rises = inner.map(|index| (all[index + 1] - all[index]).abs().max((all[index + columns] - all[index]).abs()));
    (rises.greatest() / raster.cell_size().unwrap()[0]).atan().to_degrees()
}

pub fn rms_difference(a: &[f64], b: &[f64]) -> f64 {
    (a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / a.len() as f64).sqrt()
}

#[test]
fn a_mountain_has_its_summit_where_it_was_put_and_ridges_all_around_and_moves_whole() {
    for seed in 0..4 {
        let entry = |x| format!("{{ kind = 'mountain', at = [{x}, 505], radius = 400, height = 300, seed = {seed} }}");
        let [land, moved] = [455, 555].map(|x| heights(FLAT, &entry(x)));
        assert_under("misfit of the summit", (at(&land, [455.0, 505.0]) - 350.0).abs(), 1.0);
        assert!(ring(&land, [455.0, 505.0], 415.0).iter().all(|height| *height == 50.0));
        let around = ring(&land, [455.0, 505.0], 220.0);
        let crests =
            (0..120).filter(|index| [117, 119, 1, 3].iter().all(|step| around[*index] > around[(index + step) % 120]));
        assert!(
            crests.count() >= 4 && around.iter().copied().greatest() > 30.0 + around.iter().copied().least(),
            "{around:.0?}"
        );
        assert_under("change of shape", greatest_difference(&around, &ring(&moved, [555.0, 505.0], 220.0)), 0.01);
    }
}

#[test]
fn each_shape_has_its_height_and_each_blend_its_meaning() {
    let shape =
        |kind: &str, keys: &str| format!("{{ kind = '{kind}', at = [505, 505], radius = 300, height = 80, {keys} }}");
    for (kind, keys, centre) in [
        ("plateau", "base = 10", 90.0),
        ("plateau", "blend = 'max', base = -90", 50.0),
        ("plateau", "blend = 'min', base = -90", -10.0),
        ("plateau", "blend = 'add', base = -90, strength = 0.5", 90.0),
        ("basin", "seed = 1", -30.0),
        ("crater", "mask = 0.25", 30.0),
        ("volcano", "crater = 0", 130.0),
        ("noise", "generator = 'flat'", 130.0),
    ] {
        assert_under(keys, (at(&heights(FLAT, &shape(kind, keys)), [505.0; 2]) - centre).abs(), 0.01);
    }
    let top = ring(&heights(HILLS, &shape("plateau", "base = 100")), [505.0; 2], 100.0);
    assert_under("unevenness of a plateau on hills", greatest_difference(&top, &[180.0; 120]), 0.01);
}

#[test]
fn a_stamp_keeps_its_metres_and_turns_clockwise() {
    let folder = Folder::new();
    folder.raster("north.tif", [21, 41], |_, row| 1000.0 + 2.0 * (40.0 - row));
    for (rotation, high, low, beside) in
        [(0, [500.0, 700.0], [500.0, 300.0], [750.0, 500.0]), (90, [700.0, 500.0], [300.0, 500.0], [500.0, 750.0])]
    {
        let stamp =
            format!("{{ kind = 'stamp', file = 'north.tif', radius = 210, edge = 0.1, rotation = {rotation} }}");
        let land = folder.world(&format!("{FLAT}\nstack = [{stamp}]")).layer(Layer::Height).unwrap();
        assert_under(
            "misfit",
            greatest_difference(&[high, low, beside].map(|point| at(&land, point)), &[110.0, 70.0, 50.0]),
            0.1,
        );
    }
}

#[test]
fn a_valley_runs_from_a_v_to_a_u() {
    for (shape, exponent) in [(0, 1.0), (1, 2.6)] {
        let valley = format!(
            "{{ kind = 'valley', path = [[0, 205], [1000, 705]], shape = {shape}, roughness = 0, heights = [-50, -50] }}"
        );
        let land = heights(FLAT, &valley);
        let [near, far] =
            [80.0, 160.0].map(|away| at(&land, [500.0 - away / 5f64.sqrt(), 455.0 + 2.0 * away / 5f64.sqrt()]) + 50.0);
        assert_under("misfit of the exponent", ((far / near).log2() - exponent).abs(), 0.03);
    }
}

#[test]
fn a_cliff_raises_its_left_side_at_its_angle_and_keeps_that_through_erosion_if_it_is_protected() {
    let cliff = |protect| {
        format!(
            "{{ kind = 'cliff', path = [[-300, 500], [1300, 500]], height = 150, angle = 74, roughness = 0, protect = {protect} }}"
        )
    };
    let land = heights(FLAT, &cliff(false));
    assert!(at(&land, [500.0, 545.0]) > 199.0 && at(&land, [500.0, 455.0]) == 50.0);
    assert_under("misfit of the angle", (steepest_degrees(&land) - 74.0).abs(), 1.0);
    let face = |protect| {
        let land = heights(
            FLAT,
            &format!("{}, {{ kind = 'carve', years = 2e4, uplift = 0 }}, {{ kind = 'thermal' }}", cliff(protect)),
        );
        ((at(&land, [500.0, 515.0]) - at(&land, [500.0, 485.0])) / 30.0).atan().to_degrees()
    };
    assert!((face(true) - 74.0).abs() < 0.5 && face(false) < 45.0);
}

#[test]
fn a_road_keeps_its_grade_and_is_level_across_in_any_direction_and_later_entries_leave_it() {
    for (seed, from, to) in
        [(1, [50.0, 80.0], [930.0, 900.0]), (2, [900.0, 300.0], [60.0, 520.0]), (3, [510.0, 950.0], [500.0, 40.0])]
    {
        let terrain = format!("seed = {seed}\n{HILLS}");
        let road =
            format!("{{ kind = 'road', name = 'way', path = [{from:?}, {to:?}], max_grade = 7, protect = true }}");
        let land = heights(&terrain, &road);
        let profile: Vec<_> = line(from, to, 100).map(|point| at(&land, point)).collect();
        let step = (to[0] - from[0]).hypot(to[1] - from[1]) / 100.0;
        assert_under(
            "grade",
            profile[2..99].windows(2).map(|pair| (pair[1] - pair[0]).abs() / step).greatest(),
            0.0701,
        );

        let later = "{ kind = 'mountain', radius = 500 }, { kind = 'carve', years = 1e4 }, { kind = 'warp' }, { kind = 'detail' }";
        let buried = heights(&terrain, &format!("{road}, {later}"));
        assert_eq!(
            greatest_difference(&profile, &line(from, to, 100).map(|point| at(&buried, point)).collect::<Vec<_>>()),
            0.0
        );
        assert!(greatest_difference(&values(&land), &values(&buried)) > 50.0);
    }
    let steep = built(FLAT, "{ kind = 'road', path = [[100, 500], [900, 500]], heights = [0, 200] }");
    assert!(warns(&steep, "a grade of 25.0%"));
}

#[test]
fn a_rivers_bed_only_falls_whatever_comes_later_and_its_water_reaches_its_mouth() {
    let (from, to) = ([120.0, 880.0], [1000.0, 250.0]);
    for seed in 1..4 {
        let river = format!("{{ kind = 'river', path = [{from:?}, {to:?}], flow = 6 }}");
        let later = "{ kind = 'volcano', radius = 300 }, { kind = 'carve', years = 2e4 }, { kind = 'detail' }";
        let mut world = built(
            &format!("seed = {seed}\n{HILLS}\nwater = {{ flowing = true, edges = 'open' }}"),
            &format!("{river}, {later}"),
        );
        let land = world.layer(Layer::Height).unwrap();
        let bed: Vec<_> = line(from, to, 25).map(|point| at(&land, point)).collect();
        // A bed three cells wide is sampled partly on its banks.
        assert_under("rise of the bed", bed.windows(2).map(|pair| pair[1] - pair[0]).greatest(), 0.5);
        world.advance(600.0).unwrap();
        let (water, channel) = (world.layer(Layer::Water).unwrap(), world.layer_named("mask_rivers").unwrap());
        assert!(line(from, to, 25).all(|point| at(&water, point) > 0.02), "seed {seed}");
        let inside =
            values(&water).iter().zip(values(&channel)).map(|(depth, share)| depth * share.ceil()).sum::<f64>();
        assert!(inside > 0.9 * sum(&values(&water)), "seed {seed}");
    }
}

#[test]
fn later_erosion_drains_into_a_river() {
    let river = "{ kind = 'river', path = [[500, 1000], [500, 0]], depth = 20 }";
    for erosion in
        ["{ kind = 'carve', years = 3e5, edges = 'closed' }", "{ kind = 'evolve', years = 3e5, edges = 'closed' }"]
    {
        let land = heights(FLAT, &format!("{river}, {erosion}"));
        let mean_at = |x: f64| line([x, 100.0], [x, 900.0], 40).map(|point| at(&land, point)).sum::<f64>() / 41.0;
        let [channel, near, far] = [500.0, 620.0, 900.0].map(mean_at);
        assert!(channel < 31.0 && near > channel + 20.0 && far > near + 20.0, "{erosion}: {channel}, {near}, {far}");
    }
}

#[test]
fn a_pad_in_a_hollow_is_level_and_stays_dry_only_with_its_ditch() {
    let terrain = "terrain = { generator = 'slope', cells = [80, 80], height_range = [0, 60], heading = 30 }";
    let deepest = |ditch: f64| {
        let entries = format!(
            "{{ kind = 'basin', radius = 220, height = 12 }}, {{ kind = 'pad', name = 'site', radius = 60, ditch = {ditch} }}"
        );
        let mut world = built(&format!("{terrain}\nwater = {{ rain = 60, edges = 'open' }}"), &entries);
        world.advance(3600.0).unwrap();
        let site = values(&world.layer_named("mask_site").unwrap());
        let on_site = |each| {
            layer(&world, each).into_iter().zip(&site).filter(|(_, share)| **share > 0.5).map(|(value, _)| value)
        };
        assert_under("unevenness", on_site(Layer::Height).greatest() - on_site(Layer::Height).least(), 1e-3);
        on_site(Layer::Water).greatest()
    };
    assert_under("water on the pad", deepest(1.5), 0.02);
    assert!(deepest(0.0) > 0.2);
}

#[test]
fn thermal_erosion_conserves_the_ground_and_relaxes_it_to_a_field_of_angles() {
    let tower = "{ kind = 'plateau', radius = 150, height = 120, sides = 0.05, roughness = 0 }";
    let before = heights(FLAT, tower);
    let after = heights(FLAT, &format!("{tower}, {{ kind = 'thermal', talus_angle = 30, reach = 300 }}"));
    assert_under("ground made or lost", (sum(&values(&after)) / sum(&values(&before)) - 1.0).abs(), 1e-6);
    assert_under("excess over the talus angle", steepest_degrees(&after) - 30.0, 1.0);
    let around = ring(&after, [500.0; 2], 190.0);
    assert_under(
        "difference between directions",
        around.iter().copied().greatest() - around.iter().copied().least(),
        4.0,
    );
    let half = heights(
        FLAT,
        &format!("{tower}, {{ kind = 'thermal', talus_angle = {{ expression = '30 + 60 * (x > 500)' }} }}"),
    );
    assert!(at(&half, [330.0, 500.0]) > 70.0 && at(&half, [670.0, 500.0]) == 50.0);
}

#[test]
fn the_filters_follow_their_formulas() {
    let ramp = "terrain = { generator = 'slope', cells = [8, 101], height_range = [0, 100] }";
    let column = |entry: &str| values(&heights(ramp, entry)).into_iter().step_by(8).rev().collect::<Vec<_>>();
    let terraced = column("{ kind = 'terrace', height = 20, flatness = 1, roughness = 0 }");
    assert_under(
        "terrace",
        greatest_difference(&[terraced[15], terraced[26], terraced[50]], &[20.0, 20.0, 50.0]),
        1e-3,
    );
    let curved = column("{ kind = 'curve', points = [[10, 0], [50, 10], [80, 100]] }");
    assert_under("curve", greatest_difference(&[curved[0], curved[50], curved[90]], &[-10.0, 10.0, 110.0]), 1e-3);
    assert!(curved.windows(2).all(|pair| pair[1] >= pair[0]));

    // A Gaussian multiplies a wave of wavenumber k by exp(−k²σ²/2).
    let folder = Folder::new();
    folder.raster("wave.tif", [401, 4], |column, _| (TAU * column / 100.0).cos());
    for sigma in [3.0, 20.0] {
        let scene = format!(
            "terrain = {{ file = 'wave.tif', cell_size = 1 }}\nstack = [{{ kind = 'smooth', radius = {} }}]",
            2.0 * sigma
        );
        let expected = (-0.5 * (TAU / 100.0 * sigma).powi(2)).exp();
        assert_under("smooth", (layer(&folder.world(&scene), Layer::Height)[200] - expected).abs(), 0.005);
    }
}

#[test]
fn detail_keeps_the_shape_is_local_and_closes_few_hollows() {
    let terrain = "terrain = { generator = 'slope', cells = [256, 256], width = 2000, height_range = [0, 100] }";
    let mountain = "{ kind = 'mountain', radius = 900, height = 500 }";
    let plain = heights(terrain, mountain);
    let [first, second] =
        [1, 2].map(|seed| heights(terrain, &format!("{mountain}, {{ kind = 'detail', seed = {seed} }}")));
    let reseeded = rms_difference(&values(&first), &values(&second)) / 550.0;
    assert_under("change with the seed, over the relief", reseeded, 0.01);
    assert!(reseeded > 0.001);
    assert_under("mean change", ((sum(&values(&first)) - sum(&values(&plain))) / 65536.0).abs(), 0.5);
    assert_under("per cent in depressions", terrain_statistics(&first).depression_percent, 0.5);

    let dented = heights(
        terrain,
        &format!("{mountain}, {{ kind = 'crater', at = [700, 700], radius = 50 }}, {{ kind = 'detail', seed = 1 }}"),
    );
    assert_eq!(ring(&first, [700.0; 2], 150.0), ring(&dented, [700.0; 2], 150.0));
}

#[test]
fn strokes_replay_alike_at_any_size() {
    let strokes = "{ kind = 'sculpt', strokes = [
        { path = [[200, 300], [700, 300], [700, 800]], radius = 120, amount = 40 },
        { tool = 'lower', path = [[300, 700]], radius = 150, amount = 30, falloff = 0.5 },
        { tool = 'roughen', path = [[200, 300], [400, 300]], radius = 150, amount = 5 },
        { path = [] },
        { tool = 'smooth', path = [[700, 500]], radius = 150 },
        { tool = 'flatten', path = [[700, 800], [900, 800]], radius = 80, falloff = 0.5 },
    ] }";
    let [coarse, fine] = [100, 300]
        .map(|side| heights(&FLAT.replace("[100, 100]", &format!("[{side}, {side}], width = 1000")), strokes));
    let found = [[600.0, 300.0], [300.0, 700.0], [880.0, 800.0], [950.0, 50.0]].map(|point| at(&fine, point));
    assert_under("misfit of the amounts", greatest_difference(&found, &[90.0, 20.0, 90.0, 50.0]), 0.1);
    assert!(at(&fine, [700.0, 500.0]) < 87.0);
    let [a, b] = [&coarse, &fine]
        .map(|land| line([5.0, 5.0], [995.0, 995.0], 99).map(|point| at(land, point)).collect::<Vec<_>>());
    assert_under("difference between the sizes", greatest_difference(&a, &b), 0.6);
}
