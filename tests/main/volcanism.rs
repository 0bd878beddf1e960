//! Volcanoes against their volume, the shape of a cinder cone, and the thickness at which lava stops.

use landform::Layer;

use crate::support::*;

const FLAT: &str = "terrain = { generator = 'flat', cells = [64, 64], cell_size = 10 }";

#[test]
fn the_ground_gains_what_is_erupted() {
    let vents = "{ at = [300, 250], rate = 1e5 }, { at = [2, 478], rate = 3e4, since = 2.5, until = 6 }";
    let land = "terrain = { cells = [61, 48], cell_size = 10, height_range = [1000, 1060] }";
    for (table, volume) in [(format!("vents = [{vents}]"), 1e6 + 1.05e5), (String::new(), 1e6)] {
        let mut world = Folder::new().world(&format!("{land}\nvolcanism = {{ {table} }}"));
        let before = sum(&layer(&world, Layer::Height));
        world.evolve(10.0).unwrap();
        let gained = 100.0 * (sum(&layer(&world, Layer::Height)) - before);
        assert_under("ground gained off the volume erupted", (gained / volume - 1.0).abs(), 1e-4);
        assert!((world.mass_balance().unwrap().ground.added / volume - 1.0).abs() < 1e-6);
    }
}

#[test]
fn a_cinder_cone_is_as_high_as_real_ones_and_has_a_crater() {
    let mut world = Folder::new().world(&format!("{FLAT}\nvolcanism.tephra = 1"));
    world.evolve(50.0).unwrap();
    let row = &layer(&world, Layer::Height)[32 * 64..33 * 64];
    let (height, width) =
        (row.iter().copied().greatest(), 10.0 * row.iter().filter(|height| **height > 0.0).count() as f64);
    assert!((0.15..0.2).contains(&(height / width)) && row[32] < 0.7 * height, "{height} m over {width} m");
}

#[test]
fn lava_that_never_cools_stops_at_its_yield_thickness() {
    for (slope, strength, heading) in [(0.2f64, 2e4, 0f64), (0.3, 1.5e4, 35.0)] {
        let (sine, cosine) = heading.to_radians().sin_cos();
        let folder = Folder::new();
        folder.raster("plane.tif", [96, 96], |x, y| 600.0 - 10.0 * slope * (x * cosine + y * sine));
        let mut world = folder.world(&format!(
            "terrain = {{ file = 'plane.tif', cell_size = 10 }}
            [volcanism]
            vents = [{{ at = [100, 700], rate = 1e5, until = 1.5 }}]
            tephra = 0
            variation = 0
            viscosity = 1e3
            cooling_time = 1e12
            yield_strength = {strength}"
        ));
        world.evolve(30.0).unwrap();
        let before = named_layer(&world, "lava");
        world.evolve(5.0).unwrap();
        let lava = named_layer(&world, "lava");
        assert_under("the lava's last change, in metres", greatest_difference(&lava, &before), 0.05);
        let expected = strength / (2600.0 * 9.81 * slope);
        let axis = (8..20).map(|step| bilinear(&lava, [9.5 + f64::from(step) * cosine, 25.5 + f64::from(step) * sine]));
        let found = median(axis.collect());
        assert_under(
            &format!("a flow {found:.2} m thick, off {expected:.2} m by"),
            (found / expected - 1.0).abs(),
            0.1,
        );
    }
}

#[test]
fn lava_sets_and_dams_a_river() {
    let folder = Folder::new();
    folder.raster("valley.tif", [48, 96], |x, y| 30.0 - 0.2 * y + 2.0 * (x - 23.5).abs());
    let mut world = folder.world(
        "terrain = { file = 'valley.tif', cell_size = 10 }
        water = { sources = [{ at = [240, 940], flow = 1 }], edges.south = 'open' }
        volcanism = { vents = [{ at = [330, 400], until = 3 }], tephra = 0, cooling_time = 5 }",
    );
    world.evolve(30.0).unwrap();
    assert_eq!(sum(&named_layer(&world, "lava")), 0.0);
    assert!((100.0 * sum(&named_layer(&world, "volcanic_rock")) / 3e5 - 1.0).abs() < 1e-4);
    assert!(layer(&world, Layer::Water)[..56 * 48].iter().copied().greatest() > 3.0, "there is no lake above the flow");
    assert_balanced(&world, 1e-4);
}

#[test]
fn molten_lava_sets_light_to_the_plants_beside_it() {
    let burnt = |years: f64| {
        let mut world =
            Folder::new().world(&format!("{FLAT}\nvolcanism = {{}}\nfire.too_moist = 100\nweather.lightning = 0"));
        world.evolve(years).unwrap();
        world.advance(60.0).unwrap();
        sum(&layer(&world, Layer::Burn))
    };
    assert!(burnt(0.0) == 0.0 && burnt(2.0) > 20.0);
}
