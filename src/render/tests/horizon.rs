//! The land beyond the map.

use super::*;
use crate::raster::cells;
use crate::testing::Extremes;

/// Hills of 30 m around a summit of 300 m, with the sea along the south edge.
fn peak_by_the_sea(tables: &str) -> World {
    let hills = |x: f32, y: f32| 40.0 + 15.0 * ((x / 37.0).sin() + (y / 23.0 + x / 90.0).sin());
    let peak = |x: f32, y: f32| 260.0 * (-((x - 300.0).powi(2) + (y - 250.0).powi(2)) / 900.0).exp();
    sculpted(
        |x, y| hills(x, y) + peak(x, y) - 0.8 * (y - 380.0).max(0.0),
        &format!("water.level = 0\npicture.surround = 'horizon'\n{tables}"),
    )
}

#[test]
fn the_horizon_joins_the_map_keeps_its_sea_and_repeats_neither_its_summit_nor_itself() {
    let world = peak_by_the_sea("");
    let (horizon, terrain) = (world.horizon(), world.terrain());
    let height = |x: f32, y: f32| horizon.height_at(terrain, Vec2::new(x, y));
    for along in (0..60).map(|step| 10.0 * step as f32 + 5.0) {
        assert!((height(2.0, along) - terrain.height_near(2.5, along)).abs() < 1.0);
        assert!((height(along, 300.0) - terrain.height_near(along, 300.0)).abs() < 0.01);
    }
    let north = || cells([300, 120]).map(|[x, y]| Vec2::new(10.0 * x as f32 - 1200.0, -10.0 * y as f32 - 100.0));
    let heights = || north().map(|point| height(point.x, point.y));
    assert!(heights().greatest() < 110.0 && heights().greatest() - heights().least() > 40.0);
    assert!(north().all(|point| height(point.x, 700.0 - point.y) < 0.0), "the sea goes on");
    // Mirror images would repeat after two maps.
    let differences = north().map(|point| (height(point.x, point.y) - height(point.x + 1270.0, point.y)).abs());
    assert!(differences.sum::<f32>() / 36_000.0 > 8.0);
}

#[test]
fn the_horizon_is_drawn_at_the_height_that_the_camera_keeps_above() {
    let world = peak_by_the_sea(
        "camera = { target = [-500, 1100], distance = 300, pitch = 90, heading = 0, field_of_view = 70 }",
    );
    let pixels = Renderer::new(world.gpu()).render_linear(&world, 200, 200).unwrap();
    let camera = ViewCamera::of(&world, &world.settings().camera, 1.0);
    let error = |[x, y]: [u32; 2]| {
        let [eye, ray] = camera.ray(Vec2::new(x as f32 - 99.5, 99.5 - y as f32) / 100.0);
        let point = eye + ray * pixels[(200 * y + x) as usize][3] / ray.dot(camera.forward());
        (point.y - world.horizon().height_at(world.terrain(), Vec2::new(point.x, point.z)).max(0.0)).abs()
    };
    let mean = cells([200; 2]).map(error).sum::<f32>() / 40_000.0;
    assert!(mean < 1.0, "{mean}");
}
