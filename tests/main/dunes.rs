//! Dunes against the laws of their speed, their slopes and their trend.

use landform::{Layer, World};

use crate::support::*;

const CELL: f64 = 2.0;

fn flat(side: u32, dunes: &str) -> String {
    format!(
        "terrain = {{ generator = 'flat', cells = [{side}, {side}], cell_size = {CELL}, height_range = [900, 901] }}\n[dunes]\n{dunes}"
    )
}

/// The gradient toward the east and the south at each inner cell of a square map.
fn gradients(heights: &[f64]) -> Vec<[f64; 2]> {
    let side = heights.len().isqrt();
    let inner = (1..side - 1).flat_map(|row| (1..side - 1).map(move |column| row * side + column));
    inner.map(|cell| [1, side].map(|step| (heights[cell + step] - heights[cell - step]) / (2.0 * CELL))).collect()
}

/// The height of the tallest dune, and the centroid of the sand above a third of that, in metres.
fn summit(world: &World) -> (f64, [f64; 2]) {
    let sand = named_layer(world, "sand");
    let (side, height) = (sand.len().isqrt(), sand.iter().copied().greatest());
    let weights: Vec<_> = sand.iter().map(|sand| (sand - height / 3.0).max(0.0)).collect();
    let moment = |place: &dyn Fn(usize) -> usize| {
        weights.iter().enumerate().map(|(index, weight)| weight * place(index) as f64).sum::<f64>()
    };
    (height, [moment(&|index| index % side), moment(&|index| index / side)].map(|moment| CELL * moment / sum(&weights)))
}

/// Checks the speed, the course and the slip face of a dune that grows from a mound of this height in metres.
fn check_lone_dune(height: f64, from: f64) {
    let (radius, side) = (6.0 * height / CELL, (28.0 * height / CELL) as u32);
    let downwind = [-from.to_radians().sin(), from.to_radians().cos()];
    let mound = |x: f64, y: f64| {
        let [east, south] = [0, 1].map(|axis| [x, y][axis] - f64::from(side) * (0.5 - 0.25 * downwind[axis]));
        height * (1.0 - (east * east + south * south) / (radius * radius)).max(0.0).powi(2)
    };
    let folder = Folder::new();
    let dunes = format!("sand = 'mound.tif'\nwinds = [{{ from = {from}, flux = 50 }}]");
    let mut world = folder.raster("mound.tif", [side; 2], mound).world(&flat(side, &dunes));
    let volume = sum(&named_layer(&world, "sand"));
    // In this time it moves about its own radius.
    let years = 8.0 * height * height / 50.0;
    world.evolve(years).unwrap();
    let (first_height, start) = summit(&world);
    world.evolve(years).unwrap();
    let (last_height, end) = summit(&world);
    let moved = [0, 1].map(|axis| end[axis] - start[axis]);
    let ratio = (moved[0] * downwind[0] + moved[1] * downwind[1]) / years / (50.0 / first_height.midpoint(last_height));
    let name = format!("a dune of {last_height:.1} m in a wind from {from}°");
    assert_under(&format!("{name}: its speed is {ratio:.2} of flux over height, off by"), (ratio - 1.0).abs(), 0.25);
    let aside = (moved[0] * downwind[1] - moved[1] * downwind[0]) / moved[0].hypot(moved[1]);
    assert_under("  the sine of its course off the wind", aside.abs(), 0.1);

    let slopes = gradients(&layer(&world, Layer::Height)).into_iter();
    let lee = slopes.filter(|[east, south]| east * downwind[0] + south * downwind[1] < 0.0);
    let lee: Vec<_> =
        lee.map(|[east, south]| east.hypot(south).atan().to_degrees()).filter(|slope| *slope > 25.0).collect();
    let (steepest, usual) = (lee.iter().copied().greatest(), median(lee));
    println!("  its slip face stands at {usual:.1}°, and at most {steepest:.1}°");
    assert!(usual >= 30.0 && steepest <= 34.0);
    assert_eq!(sum(&named_layer(&world, "sand")), volume);
}

#[test]
fn a_lone_dune_moves_at_its_flux_over_its_height_in_an_oblique_wind() {
    check_lone_dune(6.0, 243.0);
}

#[test]
#[ignore = "a long check"]
fn dunes_of_three_sizes_move_at_their_flux_over_their_height() {
    for (height, from) in [(5.0, 270.0), (5.0, 117.0), (10.0, 315.0), (10.0, 20.0), (20.0, 243.0), (20.0, 180.0)] {
        check_lone_dune(height, from);
    }
}

#[test]
fn sand_is_conserved_exactly_on_rough_ground_and_is_part_of_the_height() {
    let land = "terrain = { cells = [45, 31], cell_size = 3, height_range = [0, 25] }";
    let bedrock = layer(&Folder::new().world(land), Layer::Height);
    let winds = "winds = [{ from = 200, flux = 80 }, { from = 33, flux = 20 }]";
    let mut world = Folder::new().world(&format!("{land}\ndunes = {{ sand = 1.5, {winds} }}"));
    world.evolve(20.0).unwrap();
    let sand = named_layer(&world, "sand");
    assert!(sand.iter().copied().least() >= 0.0 && sand.iter().copied().greatest() > 3.0);
    assert_eq!(sum(&sand), 1.5 * 45.0 * 31.0);
    let under: Vec<_> = layer(&world, Layer::Height).iter().zip(&sand).map(|(height, sand)| height - sand).collect();
    assert_under("the bedrock's change", greatest_difference(&under, &bedrock), 1e-4);
    let ground = world.mass_balance().unwrap().ground;
    assert_eq!([ground.added, ground.removed], [0.0; 2]);
}

/// The degrees between the crests that two winds leave, and the mean of those winds.
fn trend_off_the_mean(side: u32, mean: f64, apart: f64) -> f64 {
    let [first, second] = [mean - apart / 2.0, mean + apart / 2.0];
    let dunes = format!("sand = 3\nwinds = [{{ from = {first}, flux = 50 }}, {{ from = {second}, flux = 50 }}]");
    let mut world = Folder::new().world(&flat(side, &dunes));
    world.evolve(12.0).unwrap();
    assert!(summit(&world).0 > 5.0, "no dunes grew");
    // The structure tensor's main axis is across the crests.
    let slopes = gradients(&layer(&world, Layer::Height));
    let sine: f64 = slopes.iter().map(|[east, south]| 2.0 * east * south).sum();
    let cosine: f64 = slopes.iter().map(|[east, south]| east * east - south * south).sum();
    let crests = 0.5 * sine.atan2(cosine).to_degrees();
    ((crests - mean + 90.0).rem_euclid(180.0) - 90.0).abs()
}

#[test]
fn winds_far_apart_give_crests_along_their_mean_and_winds_near_each_other_across_it() {
    assert_under("crests off the mean of winds 120° apart, in degrees", trend_off_the_mean(96, 290.0, 120.0), 10.0);
    assert!(trend_off_the_mean(96, 290.0, 40.0) > 80.0);
}

#[test]
#[ignore = "a long check"]
fn linear_dunes_follow_the_mean_wind_in_any_direction() {
    for mean in [0.0, 45.0, 110.0, 205.0] {
        assert_under(
            &format!("crests off a mean wind from {mean}°, in degrees"),
            trend_off_the_mean(192, mean, 120.0),
            10.0,
        );
    }
}

#[test]
fn plants_and_a_mask_hold_the_sand() {
    let relief = |more: &str| {
        let mut world = Folder::new().world(&flat(32, &format!("sand = 2\n{more}")));
        world.evolve(10.0).unwrap();
        summit(&world).0 - 2.0
    };
    assert!(relief("") > 0.5);
    assert_eq!(relief("mobility = 0"), 0.0);
    assert_eq!(relief("[vegetation]\n[[surface.types]]\nname = 'turf'\ngrass = 1"), 0.0);
}
