//! Infiltration, against Green and Ampt's equation and the curve number's.

use landform::{Layer, World};

use crate::support::*;

fn level_ground(cell: f64, tables: &str) -> World {
    water_on([3, 2], cell, |_, _| 0.0, tables)
}

/// The millimetres that ponded ground takes in, by iterating F = K t + S ln(1 + F / S).
fn green_ampt(drawn: f64, suction: f64) -> f64 {
    (0..5000).fold(drawn, |intake, _| drawn + suction * (1.0 + intake / suction).ln())
}

#[test]
fn ponded_ground_takes_in_what_green_and_ampt_give() {
    for (conductivity, suction, deficit, cell) in
        [(3.4, 89.0, 0.3, 5.0), (0.3, 316.0, 0.2, 30.0), (118.0, 50.0, 0.4, 2.0)]
    {
        let soil = format!("conductivity = {conductivity}\nsuction = {suction}\ndeficit = {deficit}");
        let mut world = level_ground(cell, &format!("depth = 0.3\n[infiltration]\nmethod = 'green-ampt'\n{soil}"));
        for seconds in [600.0, 3000.0] {
            world.advance(seconds).unwrap();
            let expected = green_ampt(conductivity * world.time() / 3600.0, suction * deficit);
            let found = 1e3 * (0.3 - layer(&world, Layer::Water)[0]);
            assert_under(&format!("the intake of {conductivity} mm/h soil"), found / expected - 1.0, 0.01);
            assert_under("the layer", 1e3 * named_layer(&world, "infiltration")[0] / found - 1.0, 1e-3);
        }
        assert_balanced(&world, 1e-5);
    }
}

#[test]
fn rain_ponds_at_the_time_that_mein_and_larson_give() {
    // Ponding starts at F = S K / (i − K) = 7.5 mm, which takes 540 s.
    let soil = "[infiltration]\nconductivity = 10\nsuction = 100\ndeficit = 0.3";
    let world = after(480.0, level_ground(5.0, &format!("rain = 50\n{soil}")));
    assert_under("the water before ponding", layer(&world, Layer::Water)[0], 1e-5);
    let head_start = 7.5 - 30.0 * (1.0 + 7.5 / 30.0f64).ln();
    let expected = 50.0 - green_ampt(10.0 * (3600.0 - 540.0) / 3600.0 + head_start, 30.0);
    assert_under("the excess", 1e3 * layer(&after(3120.0, world), Layer::Water)[0] / expected - 1.0, 0.01);
}

#[test]
fn a_curve_number_leaves_its_runoff() {
    for number in [55.0, 80.0, 98.0] {
        let soil = format!("[infiltration]\nmethod = 'curve-number'\ncurve_number = {number}");
        let world = after(4000.0, level_ground(5.0, &format!("rain = [[0, 0], [900, 200], [3600, 0]]\n{soil}")));
        let retention = 25_400.0 / number - 254.0;
        let runoff = f64::powi(100.0 - 0.2 * retention, 2) / (100.0 + 0.8 * retention);
        assert_under("the runoff of 100 mm", 1e3 * layer(&world, Layer::Water)[0] / runoff - 1.0, 0.01);
        assert_balanced(&world, 1e-5);
    }
}

#[test]
fn full_soil_takes_water_in_at_its_conductivity() {
    let soil = "[moisture]\nsaturation = 1\nconductivity = 12\ndrying = 0\nseepage = 0\n[weather]\ntime_lapse = 1";
    let world = after(3600.0, level_ground(5.0, &format!("rain = 30\n{soil}")));
    assert_under("the excess, against 18 mm", layer(&world, Layer::Water)[0] / 0.018 - 1.0, 0.02);
    assert_balanced(&world, 1e-5);
}

#[test]
fn a_curve_number_that_is_unused_or_a_class_code_is_warned_of() {
    assert!(warns(&level_ground(5.0, "[infiltration]\ncurve_number = 98"), "not used"));
    assert!(warns(&level_ground(5.0, "[infiltration]\nmethod = 'curve-number'\ncurve_number = 2"), "class codes"));
}
