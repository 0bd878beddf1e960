//! Rain that changes with time, and fields from classes and features.

use landform::{Layer, World};
use serde_json::json;

use crate::support::*;

/// Four level basins of 10 m cells, which no water leaves: the ground at columns 0, 2, 4 and 6, between walls.
fn rain_gauges() -> Folder {
    let folder = Folder::new();
    folder.grid("bed.asc", [8, 2], [0.0, 0.0], 10.0, |x, _| if x % 2.0 == 0.0 { 0.0 } else { -9999.0 });
    folder
}

fn rained_on(folder: &Folder, rain: &str) -> World {
    folder.world(&format!("terrain = {{ file = 'bed.asc', nodata = 'wall' }}\nwater.rain = {rain}"))
}

#[track_caller]
fn assert_caught(world: &World, millimetres: [f64; 4]) {
    let caught: Vec<_> = layer(world, Layer::Water)[..8].iter().step_by(2).map(|depth| 1e3 * depth).collect();
    assert_under("the rain caught", relative_error(&caught, &millimetres), 1e-4);
}

#[test]
fn a_storm_delivers_its_depth_on_time_in_every_form() {
    let folder = rain_gauges();
    folder
        .write("depths.csv", "minutes,rain (mm)\n10,5\n20,10\n")
        .write("blocks.csv", "time (min);Intensity (mm/h)\r\n0;30\r\n10;60\r\n");
    for rain in [
        "[[0, 30], [600, 30], [600, 60], [1200, 60], [1200, 0]]",
        "'depths.csv'",
        "{ series = 'blocks.csv', shape = 'blocks' }",
    ] {
        let world = after(900.0, rained_on(&folder, rain));
        assert_caught(&world, [10.0; 4]);
        assert_caught(&after(900.0, world), [15.0; 4]);
    }
}

#[test]
fn a_burst_shorter_than_a_step_all_falls() {
    assert_caught(&after(900.0, rained_on(&rain_gauges(), "[[500, 0], [500.5, 7200], [501, 0]]")), [1.0; 4]);
}

#[test]
fn a_pattern_multiplies_a_storm() {
    let folder = rain_gauges();
    folder.grid("share.asc", [8, 2], [0.0, 0.0], 10.0, |x, _| 0.25 * x);
    let world = rained_on(&folder, "{ series = [[0, 0], [300, 120], [600, 0]], pattern = 'share.asc' }");
    assert_caught(&after(700.0, world), [0.0, 5.0, 10.0, 15.0]);
}

#[test]
fn radar_frames_fall_where_and_when_they_show() {
    let folder = rain_gauges();
    folder.grid("a.asc", [8, 2], [0.0, 0.0], 10.0, |x, _| 60.0 * f64::from(x < 4.0));
    folder.grid("b.asc", [8, 2], [0.0, 0.0], 10.0, |x, _| 12.0 * x);
    let world = after(300.0, rained_on(&folder, "{ frames = ['a.asc', 'b.asc'], interval = 300 }"));
    assert_caught(&world, [5.0, 5.0, 0.0, 0.0]);
    assert_caught(&after(600.0, world), [5.0, 7.0, 4.0, 6.0]);
}

#[test]
fn classes_and_features_give_any_field_its_values() {
    let folder = rain_gauges();
    let zones = [
        ("Polygon", rectangle([0.0, 0.0], [40.0, 20.0]), json!({ "rain": 6, "cover": "wood" })),
        ("Polygon", rectangle([60.0, 0.0], [80.0, 20.0]), json!({ "rain": 18, "cover": "town" })),
    ];
    folder
        .grid("cover.asc", [4, 1], [0.0, 0.0], 20.0, |x, _| [11.0, 11.0, 90.0, 42.0][x as usize])
        .write("classes.csv", "code,name,rain\n11,wood,6\n42,town,18\n90,bog,12\n")
        .write("zones.geojson", geojson(&zones));
    for rain in [
        "{ file = 'cover.asc', classes = { 11 = 6, 42 = 18 }, elsewhere = 12 }",
        "{ file = 'cover.asc', classes = 'classes.csv' }",
        "{ file = 'zones.geojson', elsewhere = 12 }",
        "{ file = 'zones.geojson', property = 'cover', classes = { wood = 6, town = 18 }, elsewhere = 12 }",
    ] {
        assert_caught(&after(600.0, rained_on(&folder, rain)), [1.0, 1.0, 2.0, 3.0]);
    }
}
