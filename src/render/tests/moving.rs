//! A moving picture updates a bounded part of its maps, and they catch up.

use super::*;
use crate::gpu::Counters;
use crate::render::still::place_camera;
use crate::render::{QualitySettings, Shot};
use crate::scene::Quality;

const SIZE: [u32; 2] = [64, 36];

/// Draft quality, with a budget of 100 × 100 cells.
fn thrifty() -> QualitySettings {
    let mut quality = QualitySettings::live(Quality::Draft, true);
    quality.lags.cells = 100 * 100;
    quality.shadow_side = 64;
    quality
}

fn flood(side: u32) -> World {
    let land = format!("terrain = {{ cells = [{side}, {}], width = 1000, height_range = [0, 90] }}", side - 9);
    world(&format!("{land}\nwater.pools = [{{ from = [100, 100], to = [600, 800], level = 100 }}]\n[fire]"))
}

fn draw(renderer: &mut Renderer, world: &World, is_moving: bool) -> Vec<[u8; 4]> {
    let camera = place_camera(world, &world.settings().camera, SIZE).unwrap();
    let shot = Shot { is_moving, ..Shot::whole(SIZE, camera, 0.0) };
    renderer.draw(world, &shot, thrifty()).unwrap().read(world.gpu()).unwrap()
}

#[test]
fn a_playing_picture_runs_about_as_many_threads_on_sixteen_times_the_cells() {
    let [small, large] = [100, 400].map(|side| {
        let mut world = flood(side);
        let mut renderer = Renderer::new(world.gpu());
        draw(&mut renderer, &world, true);
        let frame = |_| {
            world.step(1).unwrap();
            Counters::during(|| drop(draw(&mut renderer, &world, true))).threads
        };
        (0..6).map(frame).sum::<u64>() as f64
    });
    assert!(large < 1.5 * small, "{large} threads against {small}");
}

#[test]
fn the_maps_of_a_moving_picture_catch_up_and_a_still_one_has_them_whole() {
    let mut world = flood(131);
    let mut renderers = [(); 2].map(|()| Renderer::new(world.gpu()));
    renderers.iter_mut().for_each(|renderer| drop(draw(renderer, &world, true)));
    world.step(60).unwrap();
    world.brush(crate::Brush::Raise(200.0), [800.0, 200.0], 150.0).unwrap();
    let exact = draw(&mut Renderer::new(world.gpu()), &world, false);
    let [moving, stopping] = &mut renderers;
    assert!(draw(stopping, &world, true) != exact && draw(stopping, &world, false) == exact);
    (0..70).for_each(|_| drop(draw(moving, &world, true)));
    assert!(draw(moving, &world, true) == exact);
}
