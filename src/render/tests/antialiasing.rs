//! Temporal anti-aliasing, against the supersampled picture.

use super::*;
use crate::scene::Quality;
use crate::testing::Extremes;

const SIDE: u32 = 64;
/// Plain red ground that the eye sees from low down, against a blue sky.
const RED_LAND: &str = "surface.types = [{ name = 'a', color = '#d02010' }]
    sky = { haze = 0, hour = 12 }
    camera = { target = [320, 320], target_height = 40, distance = 300, pitch = 2, heading = 20 }
    picture = { quality = 'medium', supersampling = 4, bloom = 0 }";

fn cone(x: f32, y: f32) -> f32 {
    (110.0 - 2.2 * (x - 320.0).hypot(y - 320.0)).max(0.0)
}

fn quality() -> QualitySettings {
    QualitySettings::live(Quality::Medium, false)
}

fn shot(world: &World, drawn_side: u32) -> Shot {
    Shot::whole([drawn_side; 2], ViewCamera::of(world, &world.settings().camera, 1.0), 0.0)
}

fn live(renderer: &mut Renderer, world: &World, shot: &Shot, repeats: u32) -> Picture {
    Picture(renderer.draw_live(world, shot, quality(), [SIDE; 2], repeats).unwrap().read(world.gpu()).unwrap())
}

fn aliased(world: &World, shot: &Shot) -> Picture {
    Picture(Renderer::new(world.gpu()).draw(world, shot, quality()).unwrap().read(world.gpu()).unwrap())
}

impl Picture {
    /// The root mean square difference of the channels, in which a few wrong pixels along an edge count.
    fn rms_distance(&self, other: &Self) -> f32 {
        let codes = self.0.as_flattened().iter().zip(other.0.as_flattened());
        (codes.map(|(a, b)| f32::from(a.abs_diff(*b)).powi(2)).sum::<f32>() / (3 * self.0.len()) as f32).sqrt()
    }

    /// The most codes by which a pixel lies outside the range of the nine around it in `exact`.
    fn ghost(&self, exact: &Self) -> f32 {
        let inner = crate::raster::cells([SIDE - 2; 2]).map(|cell| cell.map(|side| side as usize));
        let excess = |[x, y]: [usize; 2], channel: usize| {
            let around = || (0..9).map(|index| exact.at(x + index % 3, y + index / 3)[channel]);
            let found = self.at(x + 1, y + 1)[channel];
            (found - found.clamp(around().min().unwrap(), around().max().unwrap())).abs() as f32
        };
        inner.flat_map(|pixel| [0, 1, 2].map(|channel| excess(pixel, channel))).greatest()
    }
}

#[test]
fn a_still_view_converges_to_the_supersampled_picture() {
    let world = sculpted(cone, RED_LAND);
    let (exact, shot) = (Picture::of(&world, SIDE), shot(&world, SIDE));
    let mut renderer = Renderer::new(world.gpu());
    let repeats = 0..=Renderer::repeats_to_converge(&world, quality());
    let errors: Vec<_> =
        repeats.map(|repeats| live(&mut renderer, &world, &shot, repeats).rms_distance(&exact)).collect();
    let unfiltered = aliased(&world, &shot).rms_distance(&exact);
    assert!(errors[errors.len() - 1] < 0.3 * unfiltered, "{errors:?} against {unfiltered}");
}

#[test]
fn an_edge_leaves_no_ghost_when_the_camera_or_the_land_moves() {
    let mut world = sculpted(cone, RED_LAND);
    let mut renderer = Renderer::new(world.gpu());
    let mut shot = shot(&world, SIDE);
    // The cone crosses about two pixels in a frame.
    let pictures: Vec<_> = (0..10)
        .map(|_| {
            shot.camera.target += 7.0 * shot.camera.right();
            live(&mut renderer, &world, &shot, 0)
        })
        .collect();
    let mut camera = world.settings().camera.clone();
    shot.camera.store(world.terrain(), &mut camera);
    let exact = |world: &World| Picture(Renderer::new(world.gpu()).render_at(world, &camera, [SIDE; 2], 0.0).unwrap());
    // The earlier frame shows what a ghost would score.
    let [earlier, last] = [8, 9].map(|frame| pictures[frame].ghost(&exact(&world)));
    assert!(last < 16.0 && earlier > 60.0, "{last} {earlier}");
    // Reprojection keeps the edge where it belongs, and smoother than one frame can draw it.
    let errors = [&pictures[9], &aliased(&world, &shot)].map(|picture| picture.rms_distance(&exact(&world)));
    assert!(errors[0] < 0.8 * errors[1], "{errors:?}");

    world.brush(crate::Brush::Raise(-70.0), [320.0, 320.0], 90.0).unwrap();
    let [before, after] =
        [&pictures[9], &live(&mut renderer, &world, &shot, 0)].map(|picture| picture.ghost(&exact(&world)));
    assert!(after < 24.0 && before > 60.0, "{after} {before}");
}

#[test]
fn upscaling_recovers_detail_that_one_small_frame_lacks() {
    let world = sculpted(cone, RED_LAND);
    let (exact, half) = (Picture::of(&world, SIDE), shot(&world, SIDE / 2));
    let mut renderer = Renderer::new(world.gpu());
    let errors: Vec<_> = (0..40).map(|_| live(&mut renderer, &world, &half, 0).rms_distance(&exact)).collect();
    assert!(errors[39] < 0.6 * errors[0], "{errors:?}");
}
