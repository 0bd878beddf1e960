//! Laws of live erosion.

use landform::Layer;

use crate::support::*;
use crate::testing::Extremes;

/// How the ground changes over `seconds`, with `bed.tif` at 5 m cells.
fn change(folder: &Folder, tables: &str, seconds: f64) -> Vec<f64> {
    let mut world = folder.world(&format!("terrain = {{ file = 'bed.tif', cell_size = 5 }}\n{tables}"));
    world.advance(seconds).unwrap();
    layer(&world, Layer::Height).iter().zip(folder.values("bed.tif")).map(|(after, before)| after - before).collect()
}

/// A valley five cells wide that falls eastward onto a plain, in 80 columns and 21 rows.
fn valley() -> Folder {
    let folder = Folder::new();
    folder.raster("bed.tif", [80, 21], |x, y| {
        0.4 * (50.0 - x).max(0.0) + ((y - 10.0).abs() - 2.0).max(0.0) * f64::from(x < 50.0)
    });
    folder
}

const RIVER: &str = "water.edges = { west = { flow = 15 }, east = 'open' }\n[erosion]\n";

fn along_the_river(change: &[f64], columns: std::ops::Range<usize>) -> f64 {
    sum(&change[10 * 80..][columns])
}

#[test]
fn a_river_cuts_its_valley_and_builds_a_fan_where_it_slows() {
    let change = change(&valley(), RIVER, 400.0);
    let over = |columns: std::ops::Range<usize>| change.chunks(80).map(|row| sum(&row[columns.clone()])).sum::<f64>();
    let cut = -over(0..50);
    let fan = over(50..65);
    let far_plain = over(65..80);
    assert!(change[800..830].iter().all(|change| *change < -0.05), "{:?}", &change[800..830]);
    assert!(fan > 0.5 * cut && fan > 2.0 * far_plain, "{cut} cut, {fan} in the fan and {far_plain} beyond");
    let mirrored: Vec<_> = change.chunks(80).rev().flatten().copied().collect();
    assert_under("asymmetry in metres", greatest_difference(&change, &mirrored), 0.01);
}

#[test]
fn bedrock_strata_and_hardness_each_hold_the_river_back() {
    let folder = valley();
    let cut = |settings: &str| -along_the_river(&change(&folder, &format!("{RIVER}{settings}"), 150.0), 5..25);
    let cuts = ["soil = 50", "soil = 0\nstrata_contrast = 0", "soil = 0\nstrata_contrast = 1\nstrata_thickness = 0.5"]
        .map(cut);
    assert!(cuts[0] > 1.5 * cuts[1] && cuts[1] > 1.5 * cuts[2] && cuts[2] > 0.0, "{cuts:?}");
    assert_eq!([cut("hardness = 1"), cut("enabled = false"), cut("time_lapse = 0")], [0.0; 3]);
}

#[test]
fn bank_cutting_wears_the_dry_cell_beside_a_river() {
    let folder = valley();
    let bank = |cutting: f64| change(&folder, &format!("{RIVER}bank_cutting = {cutting}"), 100.0)[7 * 80 + 20];
    assert!(bank(0.0) > -1e-3 && bank(0.1) < -0.05, "{} {}", bank(0.0), bank(0.1));
}

#[test]
fn the_simple_rule_removes_ground_and_counts_it() {
    let folder = valley();
    let report =
        folder.run(&format!("terrain = {{ file = 'bed.tif', cell_size = 5 }}\n{RIVER}rule = 'simple'"), "--time 200");
    let [start, _, removed, end] = balance_terms(&report, "ground");
    assert!(removed > 10.0 && sum(&folder.values("out/sediment.tif")) == 0.0);
    assert_under("the mass balance error", (start - end) / removed - 1.0, 1e-4);
}

#[test]
fn a_heap_slides_to_the_talus_angle_and_stays_round() {
    let folder = Folder::new();
    folder.raster("bed.tif", [61, 61], |x, y| (100.0 - 10.0 * (x - 30.0).hypot(y - 30.0)).max(0.0));
    let change = change(
        &folder,
        "erosion = { talus_angle = 30, rock_angle = 30, sliding = 1, rock_erodibility = 1, strata_contrast = 0 }",
        40_000.0,
    );
    let heights: Vec<_> =
        folder.values("bed.tif").iter().zip(&change).map(|(before, change)| before + change).collect();
    assert_under("ground made", sum(&change) / sum(&heights), 1e-5);
    for (step, run) in [(1, 5.0), (61, 5.0), (62, 5.0 * 2f64.sqrt())] {
        let angle = ((heights[1860 + 2 * step] - heights[1860 + 8 * step]) / (6.0 * run)).atan().to_degrees();
        assert_under("degrees from the talus angle", angle - 30.0, 1.0);
    }
}

#[test]
fn still_water_smooths_its_bed_more_where_it_is_deeper_and_dry_ground_not_at_all() {
    let folder = Folder::new();
    folder.raster("bed.tif", [16, 16], |x, y| 0.1 * ((x + y) % 2.0));
    let worn = |level: f64| -change(&folder, &format!("water.level = {level}\n[erosion]"), 100.0)[8 * 16 + 7];
    assert!(worn(0.0) == 0.0 && worn(0.5) > 1e-3 && worn(2.0) > 2.0 * worn(0.5));
}

/// What a storm did to the ground, from the rasters that `run` wrote before and after it.
pub fn assert_clean_erosion(before: &[f64], after: &[f64], sediment: &[f64], width: usize) {
    let change: Vec<_> = after.iter().zip(before).map(|(after, before)| after - before).collect();
    let moved = change.iter().map(|change| change.abs()).sum::<f64>();
    println!("ground moved: {:.1} mm a cell", 1e3 * moved / change.len() as f64);
    assert!(moved / change.len() as f64 > 0.005);
    assert_under("ground made or lost, over what moved", (sum(&change) + sum(sediment)) / moved, 0.01);

    let inner = || (width..before.len() - width).filter(|index| (1..width - 1).contains(&(index % width)));
    let spike = |heights: &[f64], index: usize| {
        let around =
            [index - 1, index + 1, index - width, index + width].map(|neighbour| heights[neighbour] - heights[index]);
        around.into_iter().least().max(-around.into_iter().greatest()).max(0.0)
    };
    let spikes = |heights: &[f64]| inner().map(|index| spike(heights, index)).sum::<f64>();
    assert_under("pits and peaks, against before", spikes(after) / spikes(before), 1.0);
    // Stripes would add to the finest ripple along rows or along columns.
    for step in [1, width] {
        let ripple = |heights: &[f64]| {
            inner()
                .map(|index| (heights[index - step] - 2.0 * heights[index] + heights[index + step]).powi(2))
                .sum::<f64>()
        };
        assert_under("the finest ripple, against before", (ripple(after) / ripple(before)).sqrt(), 1.05);
    }
}

#[test]
fn a_storm_on_high_ground_moves_it_with_no_loss_spikes_or_stripes() {
    let folder = Folder::new();
    let scene =
        "terrain = { cells = [90, 70], cell_size = 30, height_range = [3000, 3600] }\nwater.rain = 100\n[erosion]";
    folder.run(scene, "");
    let before = folder.values("out/height.tif");
    folder.run(scene, "--time 2400");
    assert_clean_erosion(&before, &folder.values("out/height.tif"), &folder.values("out/sediment.tif"), 90);
}

#[test]
fn a_river_carries_what_the_published_laws_give() {
    let (slope, manning, flow) = (0.002, 0.03, 2.0);
    let depth = (flow * manning / f64::sqrt(slope)).powf(0.6);
    for (rule, grain) in [("meyer-peter-muller", 0.008), ("meyer-peter-muller", 0.05), ("engelund-hansen", 0.0005)] {
        let shields = depth * slope / (1.65 * grain);
        let expected = match rule {
            "engelund-hansen" => 0.05 * (flow / depth).powi(2) * shields.powf(1.5) * (grain / (1.65 * GRAVITY)).sqrt(),
            _ => 8.0 * (shields - 0.047).max(0.0).powf(1.5) * (1.65 * GRAVITY * grain.powi(3)).sqrt(),
        };
        let water = format!("depth = {depth}\nedges = {{ west.flow = {}, east = 'normal' }}", 20.0 * flow);
        let erosion = format!("rule = '{rule}'\ngrain_size = {}\ntime_lapse = 1\nuptake_length = 50", 1e3 * grain);
        let tables = format!("{water}\n[erosion]\n{erosion}\nvariation = 0");
        let world = after(900.0, water_on([60, 2], 10.0, |x, _| -10.0 * slope * x, &tables));
        // The layer is of bulk sediment, which is 40% pores.
        let carried = 0.6 * layer(&world, Layer::Sediment)[45] * flow / depth;
        assert_under(&format!("{rule} for {grain} m"), (carried - expected) / expected.max(1e-9), 0.05);
        assert_balanced(&world, 1e-4);
    }
}
