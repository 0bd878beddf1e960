//! Ice against Halfar's dome, over cliffs, in the sea, and in the valleys that it carves.

use std::f64::consts::PI;

use landform::{Layer, Scene, World};

use crate::support::*;

/// Returns the L1 error of Halfar's dome at nine times its starting age, and how far its thickness near the margin
/// differs between directions, as a fraction.
fn halfar(side: u32, cell: f64, [height, radius]: [f64; 2]) -> [f64; 2] {
    let start_age = (7f64 / 4.0).powi(3) * radius.powi(4) / (18.0 * 2.846e-5 * height.powi(7));
    let middle = f64::from(side - 1) / 2.0;
    let dome = |ages: f64, x: f64, y: f64| {
        let reach = cell * (x - middle).hypot(y - middle) / (radius * ages.powf(1.0 / 18.0));
        height * ages.powf(-1.0 / 9.0) * (1.0 - reach.powf(4.0 / 3.0)).max(0.0).powf(3.0 / 7.0)
    };
    let folder = Folder::new();
    let mut world = folder.raster("dome.tif", [side; 2], |x, y| dome(1.0, x, y)).world(&format!(
        "terrain = {{ generator = 'flat', cells = [{side}, {side}], cell_size = {cell} }}
        glaciers = {{ thickness = 'dome.tif', balance_gradient = 0, sliding = 0 }}"
    ));
    world.evolve(8.0 * start_age).unwrap();
    let ice = named_layer(&world, "ice");
    let exact: Vec<_> = (0..side * side).map(|index| dome(9.0, (index % side).into(), (index / side).into())).collect();
    let error = ice.iter().zip(&exact).map(|(found, exact)| (found - exact).abs()).sum::<f64>() / sum(&exact);
    let ring = (0..16).map(|index| {
        let (sine, cosine) = (f64::from(index) * PI / 8.0).sin_cos();
        bilinear(&ice, [cosine, sine].map(|along| middle + along * radius / cell))
    });
    assert!(layer(&world, Layer::Height).iter().all(|height| *height == 0.0), "frozen ice eroded its bed");
    [error, ring.clone().greatest() / ring.least() - 1.0]
}

#[test]
fn halfars_dome_spreads_as_it_should_and_stays_round() {
    let [error, ellipticity] = halfar(81, 100.0, [300.0, 3000.0]);
    assert_under("Halfar's dome, L1", error, 0.02);
    assert_under("Halfar's dome, spread around a ring", ellipticity, 0.02);
}

#[test]
#[ignore = "a long check"]
fn halfars_dome_is_right_at_every_scale() {
    for (side, cell, dome) in [
        (61, 4e4, [3600.0, 7.5e5]),
        (128, 250.0, [500.0, 1e4]),
        (200, 50.0, [250.0, 3000.0]),
        (515, 20.0, [400.0, 3500.0]),
    ] {
        let [error, ellipticity] = halfar(side, cell, dome);
        assert_under(&format!("Halfar's dome on {side}² cells of {cell} m, L1"), error, 0.02);
        assert_under("  and its spread around a ring", ellipticity, 0.02);
    }
}

#[test]
fn ice_is_conserved_over_cliffs() {
    let folder = Folder::new();
    folder.raster("steps.tif", [50, 41], |x, y| 400.0 * ((x + 0.3 * y) / 17.0).floor());
    for resolution in [128, 17] {
        let mut world = folder.world(&format!(
            "terrain = {{ file = 'steps.tif', cell_size = 100 }}
            glaciers = {{ thickness = 120, balance_gradient = 0, sliding = 0, resolution = {resolution} }}"
        ));
        world.evolve(40.0).unwrap();
        let ice = named_layer(&world, "ice");
        assert!(ice.iter().copied().least() >= 0.0 && ice.iter().copied().greatest() > 160.0, "the ice did not flow");
        assert_under("ice gained or lost over cliffs", (sum(&ice) / (120.0 * 50.0 * 41.0) - 1.0).abs(), 1e-5);
    }
}

/// The exponent b of z ∝ |x|^b up the lowest 150 m of a valley's sides, on a line through `centre` along `across`, which
/// is one cell long. There is none unless both sides rise that far within `reach` cells.
fn section_exponent(heights: &[f64], centre: [f64; 2], across: [f64; 2], reach: i32) -> Option<f64> {
    let height = |step: i32| bilinear(heights, [0, 1].map(|axis| centre[axis] + f64::from(step) * across[axis]));
    let floor = (-reach / 3..=reach / 3).min_by(|a, b| height(*a).total_cmp(&height(*b)))?;
    let mut exponent = 0.0;
    for side in [-1, 1] {
        let rise = |step: i32| height(floor + side * step) - height(floor);
        let top = (1..=reach).find(|step| rise(*step) > 150.0)?;
        // A logarithm would make much of the roughness of the floor.
        let logs = (1..=top).filter(|step| rise(*step) > 10.0).map(|step| [f64::from(step).ln(), rise(step).ln()]);
        let logs: Vec<_> = logs.collect();
        let mean = [0, 1].map(|axis| logs.iter().map(|point| point[axis]).sum::<f64>() / logs.len() as f64);
        let moment =
            |axis: usize| logs.iter().map(|point| (point[0] - mean[0]) * (point[axis] - mean[axis])).sum::<f64>();
        exponent += 0.5 * moment(1) / moment(0);
    }
    exponent.is_finite().then_some(exponent)
}

const VALLEY: &str = "
    terrain = { file = 'valley.tif', cell_size = 60 }
    glaciers = { equilibrium_line = 1350, erodibility = 3e-3, resolution = 32 }";

/// A V-shaped valley that falls toward the south.
fn valley() -> Folder {
    let folder = Folder::new();
    folder.raster("valley.tif", [64, 64], |x, y| 1500.0 - 9.0 * y + (30.0 * (x - 32.0).abs()).min(500.0) - 0.1 * y * y);
    folder
}

#[test]
fn a_glacier_turns_a_v_into_a_u_and_melts_when_the_snow_line_rises() {
    let mut world = valley().world(VALLEY);
    let exponent = |world: &World| {
        let heights = layer(world, Layer::Height);
        median((20..44).filter_map(|row| section_exponent(&heights, [32.0, row.into()], [1.0, 0.0], 28)).collect())
    };
    let before = exponent(&world);
    world.evolve(1000.0).unwrap();
    assert!(before < 1.1 && exponent(&world) >= 1.5, "{before} became {}", exponent(&world));
    assert!(named_layer(&world, "ice")[32 * 64 + 32] > 50.0);
    world.set("glaciers.equilibrium_line=3000").unwrap();
    world.evolve(200.0).unwrap();
    assert_eq!(sum(&named_layer(&world, "ice")), 0.0);
    assert_balanced(&world, 1e-4);
}

#[test]
fn melt_feeds_a_river_and_the_snout_leaves_a_moraine() {
    let folder = valley();
    let mut world = folder.world(&format!("{}\nwater.edges = 'open'", VALLEY.replace("1350", "1720")));
    let before = layer(&world, Layer::Height);
    world.evolve(500.0).unwrap();
    let rises = layer(&world, Layer::Height).into_iter().zip(before).map(|(after, before)| after - before);
    assert!(rises.greatest() > 1.0);
    assert_eq!(sum(&named_layer(&world, "ice")[62 * 64..]), 0.0);
    assert!(layer(&world, Layer::Water)[62 * 64..].iter().copied().greatest() > 1e-3, "no river leaves the valley");
    let mut gain = |seconds: f64| {
        let before = world.mass_balance().unwrap().water.added;
        world.advance(seconds).unwrap();
        world.mass_balance().unwrap().water.added - before
    };
    assert!(gain(60.0) > 0.1);
    world.set("glaciers.enabled=false").unwrap();
    let before = world.mass_balance().unwrap().water.added;
    world.advance(60.0).unwrap();
    assert_eq!(world.mass_balance().unwrap().water.added, before);
}

#[test]
fn ice_calves_where_it_floats() {
    let ice_at_the_mouth = |sea: &str| {
        let mut world = valley().world(&format!("{}\n{sea}", VALLEY.replace("1350", "1000")));
        world.evolve(200.0).unwrap();
        named_layer(&world, "ice")[61 * 64 + 32]
    };
    assert!(ice_at_the_mouth("") > 50.0 && ice_at_the_mouth("water.level = 1000") < 1.0);
}

#[test]
#[ignore = "a long check"]
fn the_main_valleys_of_the_glacier_preset_become_troughs() {
    for seed in 1..=3 {
        let mut scene = Scene::open("glacier").unwrap();
        let years: f64 = scene.get("head_start").unwrap().unwrap().parse().unwrap();
        [&format!("seed={seed}"), "head_start=0"].into_iter().for_each(|key| scene.set(key).unwrap());
        let mut world = World::new(gpu(), &scene).unwrap();
        let (before, drainage) = (layer(&world, Layer::Height), layer(&world, Layer::Drainage));
        world.evolve(years).unwrap();
        let (after, ice) = (layer(&world, Layer::Height), named_layer(&world, "ice"));
        let mut exponents = [Vec::new(), Vec::new()];
        for index in (0..ice.len()).filter(|index| drainage[*index] > 2e6 && ice[*index] > 50.0).step_by(3) {
            let centre = [(index % 512) as f64, (index / 512) as f64];
            let lower_side = |across: &[f64; 2]| {
                [-10.0, 10.0]
                    .map(|step| bilinear(&before, [0, 1].map(|axis| centre[axis] + step * across[axis])))
                    .into_iter()
                    .least()
            };
            let directions = (0..12).map(|index| (f64::from(index) * PI / 12.0).sin_cos().into());
            let across = directions.max_by(|a, b| lower_side(a).total_cmp(&lower_side(b))).unwrap();
            if let [Some(old), Some(new)] =
                [&before, &after].map(|heights| section_exponent(heights, centre, across, 40))
            {
                exponents[0].push(old);
                exponents[1].push(new);
            }
        }
        let count = exponents[0].len();
        let [old, new] = exponents.map(median);
        println!("seed {seed}: the median exponent of {count} sections goes from {old:.2} to {new:.2}");
        assert!(count > 30 && new >= 1.5);
    }
}
